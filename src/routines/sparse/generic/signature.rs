//! The format and the types of a case: which are taken, and how they show in its name.

use super::prelude::*;
use crate::data::scalar::DataType::{BF16, C32, C64, F16, F32, F64, I8, I32};
use crate::device::call::Choice;
use crate::suite::field::Field::{AType, BType, CType, ComputeType, IndexTypeI, IndexTypeJ, XType, YType};

/// Types that are only stored: arithmetic on them is done in a wider one.
pub const NARROW: &[DataType] = &[I8, F16, BF16];

/// A routine on a sparse matrix of one of the four float types, unless `accepting` says otherwise.
pub const fn generic(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    routine(name, "generic", run).accepting(|case| takes_indices(case) && case.has_type(ComputeType, DataType::FLOATS))
}

/// The one that the routine's name mentions, or else the case's `formatA`.
pub fn format_of(case: &Record) -> Format {
    use Format::*;
    let words = [
        ("_csr", Csr),
        ("_csc", Csc),
        ("_coo_aos", CooAos),
        ("_coo", Coo),
        ("_bsr", Bsr),
        ("_bell", BlockedEll),
        ("_sell", SlicedEll),
    ];
    let named = words.into_iter().find(|(word, _)| case.text(Field::Function).contains(word));
    named.map(|(_, format)| format).or(Format::of_key(case.int(Field::FormatA))).unwrap_or(Csr)
}

/// The fields that give the type of the offsets and, if the format has a second type, of the indices.
pub fn index_fields(format: Format) -> &'static [Field] {
    match format {
        Format::Coo | Format::CooAos | Format::BlockedEll => &[IndexTypeI],
        Format::Csr | Format::Csc | Format::Bsr | Format::SlicedEll => &[IndexTypeI, IndexTypeJ],
    }
}

/// Offsets may be wider than indices, but not narrower.
pub fn takes_indices(case: &Record) -> bool {
    let width = |&field: &Field| Some(case.data_type(field)?.size());
    let widths: Option<Vec<usize>> = index_fields(format_of(case)).iter().map(width).collect();
    widths.is_some_and(|widths| widths.is_sorted_by(|wider, narrower| wider >= narrower))
}

/// The usual name: the index types, the compute type, then `fields`.
pub fn indexed(name: &mut Name, fields: &[Field]) {
    typed(name.fields(index_fields(format_of(name.record))), fields);
}

/// For a routine that moves values and does no arithmetic.
pub fn takes_any_values(case: &Record) -> bool {
    takes_indices(case) && (case.has_type(ComputeType, DataType::FLOATS) || case.has_type(ComputeType, NARROW))
}

/// Whether the API computes on narrow inputs in this way.
pub fn is_widening(Precision { input, compute, output }: Precision) -> bool {
    match (input, compute) {
        (I8, I32 | F32) => output == compute,
        (F16 | BF16, F32) => output == compute || output == input,
        _ => false,
    }
}

/// SpMV's types: the matrix's, and those of the vectors.
pub fn spmv_types(case: &Record) -> Option<(DataType, Precision)> {
    let [matrix, input, output, compute] = [AType, XType, YType, ComputeType].map(|field| case.data_type(field));
    let (matrix, precision) = (matrix?, Precision { input: input?, compute: compute?, output: output? });
    let is_taken = match (matrix, precision.compute) {
        (F32, F32 | F64 | C32) | (F64, F64 | C64) | (C32, C32 | C64) | (C64, C64) => [input, output] == [compute; 2],
        _ => input == Some(matrix) && is_widening(precision),
    };
    (is_taken && takes_indices(case)).then_some((matrix, precision))
}

/// Upstream's record has no `c_type`, and so no mixed product of matrices.
fn is_mixed(case: &Record) -> bool {
    case.has(CType) && case.has_type(AType, NARROW)
}

/// The types of SpMM and SDDMM, whose two factors have one type.
pub fn product_types(case: &Record) -> Option<Precision> {
    let compute = case.data_type(ComputeType).filter(|_| takes_indices(case))?;
    if !is_mixed(case) {
        return DataType::FLOATS.contains(&compute).then(|| compute.into());
    }
    let precision = Precision { input: case.data_type(AType)?, compute, output: case.data_type(CType)? };
    (case.data_type(BType) == Some(precision.input) && is_widening(precision)).then_some(precision)
}

/// Ends the name of a product of matrices with what only our suites vary.
pub fn with_extras(name: &mut Name) {
    if is_mixed(name.record) {
        name.fields(&[AType, CType]);
    }
    name.word_if(name.record.flag(Field::Permute), "permuted");
}

/// For the result of a function here, in a routine that `accepts` only what the function does.
pub fn taken<T>(types: Option<T>) -> Step<T> {
    types.ok_or_else(|| Stop::Skip("the routine does not take these types".into()))
}
