//! rocBLAS's routines.
//!
//! `level1`, `level2`, `level3` and `auxiliary` hold a file for each routine or close family, named after it. The file
//! has the routine's test and its registry entry. One test serves the plain, batched and strided-batched forms, every
//! type, and both integer widths. `out_of_scope` has the entries of what rocblas-test covers and this program does not.
//!
//! A test is built from these shared parts:
//!
//! | File | Contents |
//! |---|---|
//! | `setup` | What every routine reads: the batch count and the pointer modes. `Setup::run` opens the sessions. |
//! | `handle_settings` | The modes, the workspace and the scalar strides that a case sets on its handle |
//! | `operands`, `scalar` | Vectors, matrices, alpha and beta: how each is declared, generated and uploaded |
//! | `early_return` | Cases with an empty or invalid problem, which only check a status |
//! | `sum_of_products` | The arithmetic of dot and matrix products, and data that keep long sums checkable |
//! | `triangular` | Well-conditioned triangular matrices, and the check of a solution |
//! | `case_names` | The pieces of rocblas-test's case names |
//!
//! A test's `run` has four steps: return early if the call must, generate the operands, upload them and call, and
//! compare. `level1/axpy.rs` is a short example.
//!
//! The order in which a test reads its fields, and the order in which it generates its operands, decide the data of
//! released cases. Neither may change.

mod auxiliary;
mod case_names;
mod early_return;
mod handle_settings;
mod level1;
mod level2;
mod level3;
mod operands;
mod out_of_scope;
mod scalar;
mod setup;
mod sum_of_products;
mod triangular;

use crate::api::blas::types::TypeSets;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Body, Declare, Routine};
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::record::Record;

pub use case_names::write_name;
pub use out_of_scope::out_of_scope_reason;

/// Returns the entries of rocBLAS's routines, in the order in which their cases run.
pub fn routines() -> impl Iterator<Item = &'static Routine> {
    let groups = [
        auxiliary::ROUTINES,
        level1::ROUTINES,
        level2::ROUTINES,
        level3::ROUTINES,
        &[&out_of_scope::GEMM_EX3, &level3::GET_SOLUTIONS],
        out_of_scope::OPERATORS,
        auxiliary::CHECKING_AND_LOGGING,
        &[&out_of_scope::OSTREAM_THREADSAFETY, &auxiliary::MULTIHEADED],
        auxiliary::OUR_ROUTINES,
        auxiliary::NEWER_ROUTINES,
        level1::CHUNK_ROUTINES,
        level3::CANARY_ROUTINES,
    ];
    groups.into_iter().flatten().copied()
}

// The bits of a suite's `api` field.
const API_64: i64 = 1;
const API_FORTRAN: i64 = 2;
const API_INTERNAL: i64 = 4;

/// The way in which a function is told its types.
#[derive(Clone, Copy, PartialEq)]
enum Typing {
    /// A letter in the function's name gives its one type, as in `rocblas_saxpy`.
    ByLetter,
    /// Arguments give a type for each operand, as in `rocblas_axpy_ex`.
    Ex,
}

impl Typing {
    /// Reads the types in `type_fields` for an `_ex` function. Any other function has the case's main type throughout.
    fn types<const COUNT: usize>(self, fields: &mut Fields, type_fields: [Field; COUNT]) -> [DataType; COUNT] {
        match self {
            Self::ByLetter => [fields.ty(); COUNT],
            Self::Ex => type_fields.map(|field| fields.data_type(field)),
        }
    }
}

/// Returns the entry of a routine that has all three forms and takes the four float types.
const fn routine(name: &'static str, group: &'static str, declare: Declare) -> Routine {
    Routine::new(Library::Blas, name, group, Body::Run(declare))
        .forms(Batching::ALL)
        .named(case_names::type_only)
        .accepting(has_float_type)
        .environment(handle_settings::hipblaslt_environment)
}

fn has_float_type(record: &Record) -> bool {
    record.has_type(Field::AType, DataType::FLOATS)
}

fn has_real_type(record: &Record) -> bool {
    record.has_type(Field::AType, DataType::REAL_FLOATS)
}

fn has_complex_type(record: &Record) -> bool {
    record.has_type(Field::AType, DataType::COMPLEX_FLOATS)
}

fn has_float_or_half_type(record: &Record) -> bool {
    has_float_type(record) || record.has_type(Field::AType, &[DataType::F16])
}

/// Returns whether `fields` hold one of the combinations of types in `sets`.
fn has_types(record: &Record, fields: &[Field], sets: TypeSets) -> bool {
    sets.iter().any(|set| {
        fields
            .iter()
            .zip(*set)
            .all(|(&field, &ty)| record.data_type(field) == Some(ty))
    })
}
