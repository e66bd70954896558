//! The format of a routine's sparse matrix, and the index types that go with it.

use crate::api::sparse::descriptors::Format;
use crate::data::scalar::DataType;
use crate::harness::routine::Declare;
use crate::routines::Routine;
use crate::routines::sparse::generic::GROUP;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, ComputeType, IndexTypeI, IndexTypeJ};
use crate::suite::name::Name;
use crate::suite::record::Record;

/// A format as a type parameter. A `Routine` holds function pointers, which cannot capture a value, so an entry gets
/// its format this way.
pub trait FixedFormat {
    const FORMAT: Format;
}

pub struct Csr;

pub struct Csc;

pub struct Coo;

pub struct CooAos;

pub struct Bsr;

pub struct BlockedEll;

pub struct SlicedEll;

impl FixedFormat for Csr {
    const FORMAT: Format = Format::Csr;
}

impl FixedFormat for Csc {
    const FORMAT: Format = Format::Csc;
}

impl FixedFormat for Coo {
    const FORMAT: Format = Format::Coo;
}

impl FixedFormat for CooAos {
    const FORMAT: Format = Format::CooAos;
}

impl FixedFormat for Bsr {
    const FORMAT: Format = Format::Bsr;
}

impl FixedFormat for BlockedEll {
    const FORMAT: Format = Format::BlockedEll;
}

impl FixedFormat for SlicedEll {
    const FORMAT: Format = Format::SlicedEll;
}

/// Returns a registry entry that accepts the format's index types and the four floating-point types.
pub const fn matrix_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    routine(name, GROUP, declare)
        .accepting(|case| takes_indices(case, F::FORMAT) && case.has_type(ComputeType, DataType::FLOATS))
}

/// Returns the fields that give the type of the offsets and, if the format has a second type, of the indices.
pub fn index_fields(format: Format) -> &'static [Field] {
    match format {
        Format::Coo | Format::CooAos | Format::BlockedEll => &[IndexTypeI],
        Format::Csr | Format::Csc | Format::Bsr | Format::SlicedEll => &[IndexTypeI, IndexTypeJ],
    }
}

/// Returns whether the case has valid index types for `format`. Offsets may be wider than indices, but not narrower.
pub fn takes_indices(case: &Record, format: Format) -> bool {
    let width = |&field: &Field| Some(case.data_type(field)?.size());
    let widths: Option<Vec<usize>> = index_fields(format).iter().map(width).collect();
    widths.is_some_and(|widths| widths.is_sorted_by(|wider, narrower| wider >= narrower))
}

/// Writes the usual parameter part of a case's name: the index types, the compute type, then `fields`.
pub fn indexed(name: &mut Name, format: Format, fields: &[Field]) {
    typed(name.fields(index_fields(format)), fields);
}
