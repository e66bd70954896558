//! Implements SparseToDense and DenseToSparse. They only move values, so the widest type serves for all.

use num_complex::Complex64;

use super::require_matching_sizes;
use crate::api::sparse::descriptors::{BLOCK_HEIGHT, COL_DATA, ELL_COLS, Format, NNZ};
use crate::api::sparse::generic::{
    DENSE_A, DENSE_B, MAT_A, MAT_B, TO_DENSE, TO_DENSE_BUFFER_SIZE, TO_SPARSE_ANALYSIS, TO_SPARSE_BUFFER_SIZE,
    TO_SPARSE_CONVERT,
};
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::sparse::descriptors::{Descriptor, DnMat, SpMat};
use crate::cpu_backend::sparse::matrix::Rows;
use crate::cpu_backend::sparse::{report_workspace, use_workspace};
use crate::data::options::Operation;

pub const TABLE: &[Entry] = &[
    (&TO_DENSE_BUFFER_SIZE, report_workspace),
    (&TO_DENSE, to_dense),
    (&TO_SPARSE_BUFFER_SIZE, report_workspace),
    (&TO_SPARSE_ANALYSIS, analyse),
    (&TO_SPARSE_CONVERT, to_sparse),
];

fn to_dense(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let a = SpMat::of(context, MAT_A, 0)?;
    let mut b = DnMat::<Complex64>::load(context, DENSE_B, 0)?;
    require_matching_sizes((a.rows, a.cols) == (b.rows, b.cols))?;
    b.values.fill(Complex64::ZERO);
    for (row, col, value) in a.entries(context)? {
        *b.at(row, col) = value;
    }
    b.store(context)
}

/// Returns the result's descriptor, and the non-zero elements of the dense matrix.
fn operands(context: &mut Context) -> Result<(SpMat, Rows<Complex64>), Status> {
    use_workspace(context)?;
    let a = DnMat::<Complex64>::load(context, DENSE_A, 0)?;
    let b = SpMat::of(context, MAT_B, 0)?;
    let block = b.properties.size(BLOCK_HEIGHT).unwrap_or(1);
    require_matching_sizes((a.rows.next_multiple_of(block), a.cols.next_multiple_of(block)) == (b.rows, b.cols))?;
    let all = (0..a.rows).flat_map(|row| (0..a.cols).map(move |col| (row, col)));
    let entries = all.map(|(row, col)| (row, col, a.get(Operation::None, row, col)));
    Ok((
        b,
        Rows::from_entries(
            a.rows,
            a.cols,
            entries.filter(|&(_, _, value)| value != Complex64::ZERO),
        )?,
    ))
}

/// Returns, for each block row, the block columns that hold an entry.
fn block_columns(matrix: &Rows<Complex64>, block: usize) -> Vec<Vec<usize>> {
    let columns = |rows: &[Vec<(usize, Complex64)>]| {
        let distinct: std::collections::BTreeSet<usize> = rows.iter().flatten().map(|(col, _)| col / block).collect();
        distinct.into_iter().collect()
    };
    matrix.rows.chunks(block).map(columns).collect()
}

fn analyse(context: &mut Context) -> CallResult {
    let (b, matrix) = operands(context)?;
    if b.format != Some(Format::BlockedEll) {
        return Descriptor::update(context, MAT_B, NNZ, matrix.entries().count());
    }
    let block = b.properties.size(BLOCK_HEIGHT)?;
    let widest = block_columns(&matrix, block).iter().map(Vec::len).max().unwrap_or(0);
    Descriptor::update(context, MAT_B, ELL_COLS, widest * block)
}

fn to_sparse(context: &mut Context) -> CallResult {
    let (b, matrix) = operands(context)?;
    match b.format {
        Some(Format::Csr | Format::Coo) => b.store(context, &matrix),
        Some(Format::Csc) => b.store(context, &matrix.apply(Operation::Transpose)),
        Some(Format::BlockedEll) => store_blocks(context, &b, &matrix),
        _ => Err(Status::NotSupported),
    }
}

fn store_blocks(context: &mut Context, b: &SpMat, matrix: &Rows<Complex64>) -> CallResult {
    let block = b.properties.size(BLOCK_HEIGHT)?;
    let width = b.properties.size(ELL_COLS)?;
    let columns = block_columns(matrix, block);
    require_matching_sizes(columns.iter().all(|row| row.len() * block <= width))?;
    let mut values = vec![Complex64::ZERO; b.rows * width];
    for (row, col, value) in matrix.entries() {
        let slot = columns[row / block].partition_point(|&other| other < col / block);
        values[((slot * columns.len() + row / block) * block + col % block) * block + row % block] = value;
    }
    let padded = (0..width / block).flat_map(|slot| columns.iter().map(move |row| row.get(slot).copied()));
    b.store_indices(context, COL_DATA, padded)?;
    b.store_values(context, &values)
}
