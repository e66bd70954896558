//! About what a case costs in time and memory, in elements of its operands. It follows from the fields that it reads.

use crate::api::param::Choice;
use crate::data::generate::Pattern;
use crate::data::options::Side;
use crate::harness::parameters::DeclaredFields;
use crate::routines::Form;
use crate::suite::field::Field::{self, BatchCount, Incx, Incy, K, Kl, Ku, Lda, M, N, Uplo};
use crate::suite::field::Role;
use crate::suite::record::Record;

/// So many products take as long as one element takes to make, move and check.
const PRODUCTS_PER_ELEMENT: f64 = 16.0;
/// What each member of a batch costs, however small.
const MEMBER_COST: f64 = 3.0;
/// No built-in matrix has more entries, or more rows and columns together.
const BUILT_IN_ENTRIES: f64 = 1000.0;

pub fn of(form: &Form, read: &DeclaredFields, record: &Record) -> u64 {
    let size = |field| {
        if read.reads(field) {
            record.int(field).abs().max(1) as f64
        } else {
            1.0
        }
    };
    let member = if read.reads(Field::Pattern) {
        sparse(read, record)
    } else {
        dense(read, record)
    };
    // A grouped product has a few groups, each larger than the last.
    let groups = if form.name.contains("grouped") { 64.0 } else { 1.0 };
    ((member + MEMBER_COST) * size(BatchCount) * groups) as u64
}

/// The sides of a dense problem. That of a square matrix is there twice.
pub fn dense_sides(read: &DeclaredFields, record: &Record) -> Vec<i64> {
    let mut sides = Vec::from_iter(
        [M, N, K]
            .into_iter()
            .filter(|&side| read.reads(side))
            .map(|side| record.int(side)),
    );
    if read.reads(Uplo) {
        let is_left = read.reads(Field::Side) && record.choice_key(Field::Side) == Some(Side::Left.key());
        sides.push(record.int(if is_left { M } else { N }));
    }
    sides
}

fn dense(read: &DeclaredFields, record: &Record) -> f64 {
    let size = |field| {
        if read.reads(field) {
            record.int(field).abs() as f64
        } else {
            0.0
        }
    };
    let sides = Vec::from_iter(dense_sides(read, record).into_iter().map(|side| side.max(1) as f64));
    let longest = sides.iter().copied().fold(1.0, f64::max);
    let vectors_and_bands = longest * (size(Incx) + size(Incy) + size(Kl) + size(Ku));
    let matrices = match sides[..] {
        // With no vector to apply it to, a triangle is inverted.
        [n, _] if read.reads(Uplo) && !read.reads(Incx) => n * n + n * n * n / PRODUCTS_PER_ELEMENT,
        [m, n] => m * n,
        [m, n, k] => m * n + m * k + n * k + m * n * k / PRODUCTS_PER_ELEMENT,
        _ => longest,
    };
    vectors_and_bands + matrices
}

fn sparse(read: &DeclaredFields, record: &Record) -> f64 {
    let size = |field| record.int(field).max(1) as f64;
    let block = Role::BlockDimension
        .fields()
        .filter(|&side| read.reads(side))
        .map(size)
        .fold(1.0, f64::max);
    let is_other = |side: &Field| read.reads(*side) && read.sparse_dimensions.is_none_or(|own| !own.contains(side));
    let others: f64 = [M, N, K].into_iter().filter(is_other).map(size).product();
    let Some([rows, cols]) = read.sparse_dimensions.map(|sides| sides.map(size)) else {
        return BUILT_IN_ENTRIES * block * others;
    };
    let (pattern, all) = (
        Pattern::of_key(record.int(Field::Pattern)),
        (rows + block - 1.0) * (cols + block - 1.0),
    );
    let has_dense_copy = read.reads(Lda) && [M, N, K].iter().all(|side| !is_other(side));
    let entries = match pattern {
        // The ELL formats pad every row to the longest.
        Some(Pattern::LongRow) | None => all,
        Some(_) if has_dense_copy => all,
        Some(pattern) => all.min(pattern.entries(rows as usize, cols as usize) as f64 * block * block),
    };
    // A solver's matrix is given a diagonal, and a factorisation combines each entry with a row.
    let is_square = read.sparse_dimensions.is_some_and(|[rows, cols]| rows == cols);
    let entries = if is_square { entries + rows * block } else { entries };
    let products = if is_square { entries * entries / rows } else { 0.0 };
    (entries + rows + cols) * others + products / PRODUCTS_PER_ELEMENT
}
