//! Implements csr2csc, gebsr2gebsc, csr2bsr, csr2gebsr, gebsr2gebsr, bsr2csr, gebsr2csr, nnz, dense2csr, dense2csc,
//! csr2dense, csc2dense, csr2hyb and hyb2csr.

use num_complex::Complex64;

use super::dense::DenseColumns;
use super::matrix::{Rows, base_of, block_shape, expand_offsets};
use super::{report_workspace, use_workspace};
use crate::api::sparse::conversion::NNZ_PER_ROW;
use crate::api::sparse::formats::{
    ACTION, BSR2CSR, COUNT_NONZEROS, CREATE_HYB, CSC2DENSE, CSR2BSR, CSR2BSR_NNZ, CSR2CSC, CSR2CSC_EX2,
    CSR2CSC_EX2_BUFFER_SIZE, CSR2DENSE, CSR2GEBSR, CSR2GEBSR_BUFFER_SIZE, CSR2GEBSR_NNZ, CSR2HYB, DENSE2CSC, DENSE2CSR,
    DESTROY_HYB, ELL_WIDTH, GEBSR2CSR, GEBSR2GEBSC, GEBSR2GEBSC_BUFFER_SIZE, GEBSR2GEBSR, GEBSR2GEBSR_BUFFER_SIZE,
    GEBSR2GEBSR_NNZ, HYB2CSR, PARTITION, SHAPE_A, SHAPE_C,
};
use crate::api::sparse::typed::{DENSE_A, HYB, NB};
use crate::api::sparse::{A, C, DIRECTION, M, MB, N, NNZ_TOTAL};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Action, Direction, Operation, Partition};

pub const TABLE: &[Entry] = &[
    (&CSR2CSC, typed!(to_csc)),
    (&CSR2CSC_EX2_BUFFER_SIZE, report_workspace),
    (&CSR2CSC_EX2, typed!(to_csc)),
    (&GEBSR2GEBSC_BUFFER_SIZE, report_workspace),
    (&GEBSR2GEBSC, typed!(to_csc)),
    (&CSR2BSR_NNZ, to_bsr::<f32>),
    (&CSR2BSR, typed!(to_bsr)),
    (&CSR2GEBSR_BUFFER_SIZE, typed!(csr2gebsr_buffer_size)),
    (&CSR2GEBSR_NNZ, to_bsr::<f32>),
    (&CSR2GEBSR, typed!(to_bsr)),
    (&GEBSR2GEBSR_BUFFER_SIZE, report_workspace),
    (&GEBSR2GEBSR_NNZ, to_bsr::<f32>),
    (&GEBSR2GEBSR, typed!(to_bsr)),
    (&BSR2CSR, typed!(bsr_to_csr)),
    (&GEBSR2CSR, typed!(bsr_to_csr)),
    (&COUNT_NONZEROS, typed!(count_nonzeros)),
    (&DENSE2CSR, typed!(from_dense)),
    (&DENSE2CSC, typed!(from_dense)),
    (&CSR2DENSE, typed!(to_dense)),
    (&CSC2DENSE, typed!(to_dense)),
    (&CREATE_HYB, |context| {
        context.create(Hyb {
            cols: 0,
            rows: Vec::new(),
        })
    }),
    (&DESTROY_HYB, |context| context.destroy()),
    (&CSR2HYB, typed!(to_hyb)),
    (&HYB2CSR, typed!(from_hyb)),
];

/// A HYB matrix. The format is opaque, so the entries need not be split into an ELL part and a COO part.
pub type Hyb = Rows<Complex64>;

fn to_csc<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let [rows, cols] = if context.takes(MB) { [MB, NB] } else { [M, N] };
    let base = base_of(context, A)?;
    let (height, width) = block_shape(context, SHAPE_A)?;
    let cols = context.size(cols)?;
    let row_indices = expand_offsets(&context.load_indices(A.offsets, context.size(rows)? + 1, base)?)?;
    let columns = context.load_indices(A.columns, row_indices.len(), base)?;
    let mut order: Vec<usize> = (0..row_indices.len()).collect();
    order.sort_by_key(|&block| columns[block]);

    let offsets: Vec<usize> = (0..=cols)
        .map(|col| order.partition_point(|&block| columns[block] < col))
        .collect();
    context.store_indices(C.offsets, &offsets, base)?;
    let sorted_rows: Vec<usize> = order.iter().map(|&block| row_indices[block]).collect();
    context.store_indices(C.columns, &sorted_rows, base)?;
    if context.choice::<Action>(ACTION)? == Action::Symbolic {
        return Ok(());
    }
    let block_size = height * width;
    let values = context.load::<T>(A.values, row_indices.len() * block_size)?;
    let sorted: Vec<T> = order
        .iter()
        .flat_map(|block| &values[block * block_size..][..block_size])
        .copied()
        .collect();
    context.store(C.values, &sorted)
}

fn csr2gebsr_buffer_size<T: Element>(context: &mut Context) -> CallResult {
    // The matrix is loaded only so that bad arrays are rejected.
    Rows::<T>::load_a(context, N)?;
    report_workspace(context)
}

fn to_bsr<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let a = Rows::<T>::load_a(context, if context.takes(NB) { NB } else { N })?;
    let base = base_of(context, C)?;
    let (offsets, columns, values) = a.blocks(block_shape(context, SHAPE_C)?, context.choice(DIRECTION)?);
    if context.takes(NNZ_TOTAL) {
        context.store_indices(C.offsets, &offsets, base)?;
        return context.write_result(NNZ_TOTAL, columns.len() as i32);
    }
    context.store_indices(C.columns, &columns, base)?;
    context.store(C.values, &values)
}

fn bsr_to_csr<T: Element>(context: &mut Context) -> CallResult {
    if context.is(&BSR2CSR) && context.int(MB) > 0 && context.int(NB) > 0 {
        require_result_arrays(context)?;
    }
    // This converts directly. Going through `Rows` would take several times the memory of both forms.
    let block_rows = context.size(MB)?;
    let block_cols = context.size(NB)?;
    let base = base_of(context, A)?;
    let (height, width) = block_shape(context, SHAPE_A)?;
    let direction = context.choice::<Direction>(DIRECTION)?;
    let block_offsets = context.load_indices(A.offsets, block_rows + 1, base)?;
    let count = expand_offsets(&block_offsets)?.len();
    let block_columns = context.load_indices(A.columns, count, base)?;
    let base_c = base_of(context, C)?;
    if block_columns.iter().any(|&col| col >= block_cols) {
        return Err(Status::IllegalAddress);
    }
    let rows = || {
        block_offsets
            .windows(2)
            .flat_map(|span| (0..height).map(move |row| (row, span[0]..span[1])))
    };
    let mut offsets = vec![0];
    let mut columns = Vec::with_capacity(count * height * width);
    for (_, blocks) in rows() {
        let firsts = block_columns[blocks].iter().map(|col| col * width + base_c);
        for first in firsts {
            columns.extend((first..first + width).map(|col| col as i32));
        }
        offsets.push(columns.len());
    }
    context.store_indices(C.offsets, &offsets, base_c)?;
    context.store(C.columns, &columns)?;
    drop(columns);

    let elements = context.load::<T>(A.values, count * height * width)?;
    let (row_step, col_step) = if direction == Direction::Row {
        (width, 1)
    } else {
        (1, height)
    };
    let mut values = Vec::with_capacity(elements.len());
    for (row, blocks) in rows() {
        let firsts = blocks.map(|block| block * height * width + row * row_step);
        for first in firsts {
            values.extend((0..width).map(|col| elements[first + col * col_step]));
        }
    }
    context.store(C.values, &values)
}

/// Rejects null result arrays, as some of rocSPARSE's conversions do even if the result will have no entries.
fn require_result_arrays(context: &Context) -> CallResult {
    if context.address(C.values) == 0 || context.address(C.columns) == 0 {
        Err(Status::InvalidPointer)
    } else {
        Ok(())
    }
}

/// Loads the dense matrix with every element as an entry. With `Direction::Column`, loads its transpose.
pub fn load_dense<T: Element>(context: &mut Context, direction: Direction) -> Result<Rows<T>, Status> {
    let operation = if direction == Direction::Row {
        Operation::Transpose
    } else {
        Operation::None
    };
    let shape = operation.shape(context.size(M)?, context.size(N)?);
    let lines = DenseColumns::<T>::load(context, DENSE_A, operation, shape)?.columns;
    Ok(Rows {
        cols: shape.0,
        rows: lines
            .into_iter()
            .map(|line| line.into_iter().enumerate().collect())
            .collect(),
    })
}

fn count_nonzeros<T: Element>(context: &mut Context) -> CallResult {
    let lines = load_dense::<T>(context, context.choice(DIRECTION)?)?.retain(|_, _, value| !value.is_zero());
    context.store_indices(NNZ_PER_ROW, &lines.rows.iter().map(Vec::len).collect::<Vec<_>>(), 0)?;
    context.write_result(NNZ_TOTAL, lines.entries().count() as i32)
}

fn from_dense<T: Element>(context: &mut Context) -> CallResult {
    if context.int(M) > 0 && context.int(N) > 0 {
        require_result_arrays(context)?;
    }
    let direction = if context.is(&DENSE2CSR) {
        Direction::Row
    } else {
        Direction::Column
    };
    let lines = load_dense::<T>(context, direction)?.retain(|_, _, value| !value.is_zero());
    let counts = context.load_indices(NNZ_PER_ROW, lines.rows.len(), 0)?;
    if lines.rows.iter().map(Vec::len).eq(counts) {
        lines.store_result(context)
    } else {
        Err(Status::IllegalAddress)
    }
}

fn to_dense<T: Element>(context: &mut Context) -> CallResult {
    let operation = if context.is(&CSR2DENSE) {
        Operation::Transpose
    } else {
        Operation::None
    };
    let (length, count) = operation.shape(context.size(M)?, context.size(N)?);
    let mut lines = vec![vec![T::zero(); length]; count];
    for (line, index, value) in Rows::<T>::load_csr(context, A, count, length)?.entries() {
        lines[line][index] = value;
    }
    DenseColumns::new(length, lines).store(context, DENSE_A, operation)
}

fn to_hyb<T: Element>(context: &mut Context) -> CallResult {
    let a = Rows::<T>::load_a(context, N)?;
    let width = match context.choice(PARTITION)? {
        Partition::Auto => 0,
        Partition::User => context.int(ELL_WIDTH),
        Partition::Max => a.rows.iter().map(Vec::len).max().unwrap_or(0) as i64,
    };
    let rows = a.rows.len() as i64;
    let nnz = a.entries().count() as i64;
    if rows > 0 && a.cols > 0 && !(0..=(2 * (nnz - 1) / rows + 1).max(0)).contains(&width) {
        return Err(Status::InvalidValue);
    }
    *context.object::<Hyb>(HYB)? = a.cast();
    Ok(())
}

fn from_hyb<T: Element>(context: &mut Context) -> CallResult {
    let matrix = context.object::<Hyb>(HYB)?.cast::<T>();
    if !matrix.rows.is_empty() && matrix.cols > 0 {
        require_result_arrays(context)?;
    }
    matrix.store_result(context)
}
