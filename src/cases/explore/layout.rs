//! Generates leading dimensions and strides for a case's dimensions. Each is tight, padded a little, or aligned.

use crate::cases::cost::dense_dimensions;
use crate::data::options::Batching;
use crate::data::random::Random;
use crate::harness::parameters::DeclaredFields;
use crate::routines::{Form, min_leading_dimension};
use crate::suite::field::Field::{
    self, Incx, Incy, K, Lda, Ldb, Ldc, Ldd, M, N, StrideA, StrideB, StrideC, StrideD, StrideX, StrideY, Uplo,
};
use crate::suite::record::Record;

/// The leading dimension and the stride of each matrix.
const MATRICES: [(Field, Field); 4] = [(Lda, StrideA), (Ldb, StrideB), (Ldc, StrideC), (Ldd, StrideD)];
/// The increment and the stride of each vector.
const VECTORS: [(Field, Field); 2] = [(Incx, StrideX), (Incy, StrideY)];
/// The largest dimension for which a sparse case is padded. Only the routine knows which dimension a leading dimension
/// belongs to, so a padded one may be far larger than it needs to be.
const MAX_PADDED_DIMENSION: i64 = 300;
/// The stride of an operand that is neither a matrix nor a vector. It has room for the five numbers of a rotation.
const SCALARS_STRIDE: i64 = 5;

/// Returns `min`, or a slightly larger or aligned value.
fn padded(min: i64, random: &mut Random) -> i64 {
    match random.below(6) {
        0 => min + 1,
        1 => min + 3,
        2 => (min as u64).next_multiple_of(if min > 32 { 64 } else { 4 }) as i64,
        _ => min,
    }
}

/// Sets the leading dimensions and the strides that the routine reads.
pub fn generate(form: &Form, declared: &DeclaredFields, record: &mut Record, random: &mut Random) {
    if record.library().descriptor().has_exact_layout {
        generate_for_blas(form, declared, record, random);
    } else {
        generate_for_sparse(declared, record, random);
    }
}

/// Sets each leading dimension from any of the dimensions. A sparse routine raises one that is too small.
fn generate_for_sparse(declared: &DeclaredFields, record: &mut Record, random: &mut Random) {
    let dimensions: Vec<_> = [M, N, K]
        .into_iter()
        .filter(|&dimension| declared.reads(dimension))
        .map(|dimension| record.int(dimension))
        .collect();
    if dimensions.is_empty() || dimensions.iter().any(|&dimension| dimension > MAX_PADDED_DIMENSION) {
        return;
    }
    for (ld_field, _) in MATRICES.into_iter().filter(|(ld_field, _)| declared.reads(*ld_field)) {
        record.set(ld_field, padded(random.pick(&dimensions).max(1), random));
    }
}

fn generate_for_blas(form: &Form, declared: &DeclaredFields, record: &mut Record, random: &mut Random) {
    let mut dimensions = dense_dimensions(declared, record);
    if declared.reads(K) && declared.reads(Incx) {
        // In a routine with a vector, K is the width of a band, and not a dimension.
        dimensions.retain(|&dimension| dimension == record.int(N));
    }
    let longest = dimensions.iter().copied().max().unwrap_or(1);
    // Each stride, with the number of elements that one problem of the batch spans.
    let mut spans = Vec::new();
    for (ld_field, stride) in MATRICES {
        if !declared.reads(ld_field) {
            let is_packed = stride == StrideA && declared.reads(Uplo);
            let span = if is_packed {
                longest * (longest + 1) / 2
            } else {
                SCALARS_STRIDE
            };
            spans.push((stride, span));
            continue;
        }
        let min = min_leading_dimension(form.routine, record, ld_field).unwrap_or(1);
        record.set(ld_field, padded(min, random));
        // The matrix's columns are one of the dimensions that are not its rows.
        let rows = dimensions.iter().position(|&dimension| dimension.max(1) == min);
        let others = dimensions
            .iter()
            .enumerate()
            .filter(|(index, _)| Some(*index) != rows)
            .map(|(_, &dimension)| dimension);
        spans.push((stride, record.int(ld_field) * others.max().unwrap_or(1)));
    }
    spans.extend(VECTORS.map(|(increment, stride)| (stride, longest * record.int(increment).abs())));
    for (stride, span) in spans.into_iter().filter(|(stride, _)| declared.reads(*stride)) {
        let value = match form.batching {
            // With a stride of 0 the problems share an input. The routine widens the stride of an output.
            Batching::Strided if random.one_in(12) => 0,
            Batching::Strided => padded(span, random),
            Batching::Plain | Batching::Batched => 1 + random.below(3) as i64,
        };
        record.set(stride, value);
    }
}
