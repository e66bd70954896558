//! The auxiliary functions: copies between the host and the device, a handle's modes, and a handle's lifetime.

mod handle_lifetime;
mod pointer_atomics_modes;
mod set_get_vector_matrix;

use crate::harness::routine::Routine;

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

/// The routines that rocblas-test lacks. Their cases run after all of upstream's.
pub const OUR_ROUTINES: &[&Routine] = &[&handle_lifetime::HANDLE];
