//! Estimates the time and memory that a case takes, from the fields that its routine reads.
//!
//! The unit is one element of an operand: generating it, moving it and checking it. `explore` keeps its cases within a
//! budget of this unit, and `order` finds the longest cases by it.

use crate::api::param::Choice;
use crate::data::generate::Pattern;
use crate::data::options::Side;
use crate::data::spread::MIN_LONG_GAP;
use crate::harness::parameters::DeclaredFields;
use crate::routines::Form;
use crate::suite::field::Field::{BatchCount, Incx, Incy, K, Kl, Ku, Lda, M, N, Uplo};
use crate::suite::field::{Field, Role};
use crate::suite::record::Record;

/// The number of multiplications that take as long as one element.
const PRODUCTS_PER_ELEMENT: f64 = 16.0;
/// The fixed cost of each problem of a batch, however small it is.
const PROBLEM_OVERHEAD: f64 = 3.0;
/// A bound on the entries of a built-in matrix, and on the sum of its rows and columns.
const BUILT_IN_ENTRIES: f64 = 1000.0;

/// Returns the estimated cost of `record`. `declared` holds the fields that the routine reads of it.
pub fn estimate(form: &Form, declared: &DeclaredFields, record: &Record) -> u64 {
    let batch_count = if declared.reads(BatchCount) {
        record.int(BatchCount).abs().max(1)
    } else {
        1
    };
    let problem = if declared.reads(Field::Pattern) {
        sparse_cost(declared, record)
    } else {
        dense_cost(declared, record)
    };
    ((problem + PROBLEM_OVERHEAD) * batch_count as f64 * form.routine.cost_factor) as u64
}

/// Returns the dimensions of a dense problem. The order of a square matrix is listed twice.
pub fn dense_dimensions(declared: &DeclaredFields, record: &Record) -> Vec<i64> {
    let mut dimensions: Vec<_> = [M, N, K]
        .into_iter()
        .filter(|&dimension| declared.reads(dimension))
        .map(|dimension| record.int(dimension))
        .collect();
    if declared.reads(Uplo) {
        let is_left = declared.reads(Field::Side) && record.choice_key(Field::Side) == Some(Side::Left.key());
        dimensions.push(record.int(if is_left { M } else { N }));
    }
    dimensions
}

fn dense_cost(declared: &DeclaredFields, record: &Record) -> f64 {
    let size = |field| {
        if declared.reads(field) {
            record.int(field).abs() as f64
        } else {
            0.0
        }
    };
    let dimensions: Vec<_> = dense_dimensions(declared, record)
        .into_iter()
        .map(|dimension| dimension.max(1) as f64)
        .collect();
    let longest = dimensions.iter().copied().fold(1.0, f64::max);
    // A long gap between the elements of a vector is not stored.
    let increment = |field| size(field).min(MIN_LONG_GAP as f64);
    let vectors_and_bands = longest * (increment(Incx) + increment(Incy) + size(Kl) + size(Ku));
    let matrices = match dimensions[..] {
        // A routine with a triangle and no vector inverts the triangle.
        [n, _] if declared.reads(Uplo) && !declared.reads(Incx) => n * n + n * n * n / PRODUCTS_PER_ELEMENT,
        [m, n] => m * n,
        [m, n, k] => m * n + m * k + n * k + m * n * k / PRODUCTS_PER_ELEMENT,
        _ => longest,
    };
    vectors_and_bands + matrices
}

fn sparse_cost(declared: &DeclaredFields, record: &Record) -> f64 {
    let size = |field| record.int(field).max(1) as f64;
    let block = Role::BlockDimension
        .fields()
        .filter(|&dimension| declared.reads(dimension))
        .map(size)
        .fold(1.0, f64::max);
    // The dimensions that are not the sparse matrix's belong to dense operands.
    let is_other = |field: &Field| {
        declared.reads(*field) && declared.sparse_dimensions.is_none_or(|sparse| !sparse.contains(field))
    };
    let others: f64 = [M, N, K].into_iter().filter(is_other).map(size).product();
    let Some([rows, cols]) = declared.sparse_dimensions.map(|dimensions| dimensions.map(size)) else {
        return BUILT_IN_ENTRIES * block * others;
    };
    let pattern = Pattern::of_key(record.int(Field::Pattern));
    let all = (rows + block - 1.0) * (cols + block - 1.0);
    let has_dense_copy = declared.reads(Lda) && [M, N, K].iter().all(|dimension| !is_other(dimension));
    let entries = match pattern {
        // The ELL formats pad every row to the longest.
        Some(Pattern::LongRow) | None => all,
        Some(_) if has_dense_copy => all,
        Some(pattern) => all.min(pattern.entries(rows as usize, cols as usize) as f64 * block * block),
    };
    // A solver's matrix is given a diagonal, and a factorisation combines each entry with a row.
    let is_square = declared.sparse_dimensions.is_some_and(|[rows, cols]| rows == cols);
    let entries = if is_square { entries + rows * block } else { entries };
    let products = if is_square { entries * entries / rows } else { 0.0 };
    (entries + rows + cols) * others + products / PRODUCTS_PER_ELEMENT
}
