//! The auxiliary functions: copies between the host and the device, a handle's settings and lifetime, and the
//! library's logging and numerics checking.

mod check_numerics;
mod device_malloc;
mod handle_lifetime;
mod logging;
mod multiheaded;
mod pointer_atomics_modes;
mod set_get_vector_matrix;
mod strides_and_strategy;

use crate::harness::routine::Routine;

pub use multiheaded::MULTIHEADED;

/// The routines that rocblas-test has too, in the order in which their cases run.
pub const ROUTINES: &[&Routine] = &[
    &pointer_atomics_modes::SET_GET_POINTER_MODE,
    &pointer_atomics_modes::SET_GET_ATOMICS_MODE,
    &pointer_atomics_modes::ATOMICS_MODE,
    &set_get_vector_matrix::SET_GET_VECTOR,
    &set_get_vector_matrix::SET_GET_VECTOR_ASYNC,
    &set_get_vector_matrix::SET_GET_MATRIX,
    &set_get_vector_matrix::SET_GET_MATRIX_ASYNC,
];

/// The routines for the features that environment variables turn on.
pub const CHECKING_AND_LOGGING: &[&Routine] = &[
    &check_numerics::CHECK_NUMERICS_VECTOR,
    &check_numerics::CHECK_NUMERICS_MATRIX,
    &logging::LOGGING,
];

/// The routines that came to rocblas-test after ROCm 7.2.
pub const NEWER_ROUTINES: &[&Routine] = &[
    &strides_and_strategy::SET_GET_ALPHA_BETA_STRIDE,
    &strides_and_strategy::SET_GET_EMULATION_STRATEGY,
    &device_malloc::ALLOCATION_FAILURE,
];

/// The routines that rocblas-test lacks.
pub const OUR_ROUTINES: &[&Routine] = &[&handle_lifetime::HANDLE];
