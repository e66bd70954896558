//! SparseToDense and DenseToSparse. They only move values, so the widest type serves for all.

use num_complex::Complex64;

use super::conform;
use crate::api::sparse::descriptors::{BLOCK_HEIGHT, COL_DATA, ELL_COLS, Format, NNZ};
use crate::api::sparse::generic::{
    DENSE_A, DENSE_B, MAT_A, MAT_B, TO_DENSE, TO_DENSE_BUFFER_SIZE, TO_SPARSE_ANALYSIS, TO_SPARSE_BUFFER_SIZE,
    TO_SPARSE_CONVERT,
};
use crate::api::status::Status;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::sparse::descriptors::{Described, DnMat, SpMat};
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

fn to_dense(context: &mut Context) -> Done {
    use_workspace(context)?;
    let (a, mut b) = (
        SpMat::of(context, MAT_A, 0)?,
        DnMat::<Complex64>::load(context, DENSE_B, 0)?,
    );
    conform((a.rows, a.cols) == (b.rows, b.cols))?;
    b.values.fill(Complex64::ZERO);
    a.entries(context)?
        .into_iter()
        .for_each(|(row, col, value)| *b.at(row, col) = value);
    b.store(context)
}

/// The result's descriptor, and the dense matrix's elements that are not zero.
fn operands(context: &mut Context) -> Result<(SpMat, Rows<Complex64>), Status> {
    use_workspace(context)?;
    let (a, b) = (
        DnMat::<Complex64>::load(context, DENSE_A, 0)?,
        SpMat::of(context, MAT_B, 0)?,
    );
    let block = b.described.size(BLOCK_HEIGHT).unwrap_or(1);
    conform((a.rows.next_multiple_of(block), a.cols.next_multiple_of(block)) == (b.rows, b.cols))?;
    let all = (0..a.rows).flat_map(|row| (0..a.cols).map(move |col| (row, col)));
    let entries = all.map(|(row, col)| (row, col, a.get(Operation::None, row, col)));
    Ok((
        b,
        Rows::of_entries(a.rows, a.cols, entries.filter(|entry| entry.2 != Complex64::ZERO))?,
    ))
}

/// For each row of blocks, the block columns that hold an entry.
fn block_columns(matrix: &Rows<Complex64>, block: usize) -> Vec<Vec<usize>> {
    let columns = |rows: &[Vec<(usize, Complex64)>]| {
        let distinct: std::collections::BTreeSet<usize> = rows.iter().flatten().map(|(col, _)| col / block).collect();
        distinct.into_iter().collect()
    };
    matrix.rows.chunks(block).map(columns).collect()
}

fn analyse(context: &mut Context) -> Done {
    let (b, matrix) = operands(context)?;
    if b.format != Some(Format::BlockedEll) {
        return Described::update(context, MAT_B, NNZ, matrix.entries().count());
    }
    let block = b.described.size(BLOCK_HEIGHT)?;
    let widest = block_columns(&matrix, block).iter().map(Vec::len).max().unwrap_or(0);
    Described::update(context, MAT_B, ELL_COLS, widest * block)
}

fn to_sparse(context: &mut Context) -> Done {
    let (b, matrix) = operands(context)?;
    match b.format {
        Some(Format::Csr | Format::Coo) => b.store(context, &matrix),
        Some(Format::Csc) => b.store(context, &matrix.apply(Operation::Transpose)),
        Some(Format::BlockedEll) => store_blocks(context, &b, &matrix),
        _ => Err(Status::NotSupported),
    }
}

fn store_blocks(context: &mut Context, b: &SpMat, matrix: &Rows<Complex64>) -> Done {
    let (block, width) = (b.described.size(BLOCK_HEIGHT)?, b.described.size(ELL_COLS)?);
    let columns = block_columns(matrix, block);
    conform(columns.iter().all(|row| row.len() * block <= width))?;
    let mut values = vec![Complex64::ZERO; b.rows * width];
    for (row, col, value) in matrix.entries() {
        let slot = columns[row / block].partition_point(|&other| other < col / block);
        values[((slot * columns.len() + row / block) * block + col % block) * block + row % block] = value;
    }
    let padded = (0..width / block).flat_map(|slot| columns.iter().map(move |row| row.get(slot).copied()));
    b.store_indices(context, COL_DATA, padded)?;
    b.store_values(context, &values)
}
