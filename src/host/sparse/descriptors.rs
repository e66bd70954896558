//! Descriptors, and loading what the generic ones describe.

use super::matrix::{Rows, expand_offsets};
use crate::data::options::{Base, Diagonal, Fill, Order};
use crate::data::scalar::DataType;
use crate::device::api::sparse::BASE;
use crate::device::api::sparse::descriptors::*;
use crate::device::param::Param;
use crate::device::status::Status;
use crate::host::Entry;
use crate::host::context::{Context, Done};
use crate::host::element::Element;

pub const TABLE: &[Entry] = &[
    (&CREATE_MAT_DESCR, |context| context.create(MatDescr { base: 0, fill: Fill::Lower, diagonal: Diagonal::NonUnit })),
    (&DESTROY_MAT_DESCR, |context| context.destroy()),
    (&SET_MAT_INDEX_BASE, |context| {
        context.object::<MatDescr>(DESCR)?.base = context.choice::<Base>(BASE)?.offset();
        Ok(())
    }),
    (&SET_MAT_FILL_MODE, |context| {
        context.object::<MatDescr>(DESCR)?.fill = context.choice(FILL)?;
        Ok(())
    }),
    (&SET_MAT_DIAG_TYPE, |context| {
        context.object::<MatDescr>(DESCR)?.diagonal = context.choice(DIAGONAL)?;
        Ok(())
    }),
    (&CREATE_CSR, |context| create_sparse(context, Format::Csr, COL_TYPE)),
    (&CREATE_COO, |context| create_sparse(context, Format::Coo, ROW_TYPE)),
    (&DESTROY_SP_MAT, |context| context.destroy()),
    (&CREATE_DN_VEC, create_vector),
    (&DESTROY_DN_VEC, |context| context.destroy()),
    (&CREATE_DN_MAT, create_matrix),
    (&DESTROY_DN_MAT, |context| context.destroy()),
];

#[derive(Clone, Copy)]
pub struct MatDescr {
    pub base: usize,
    pub fill: Fill,
    pub diagonal: Diagonal,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csr,
    Coo,
}

/// An array in device memory.
#[derive(Clone, Copy)]
struct Stored {
    address: u64,
    ty: DataType,
}

impl Stored {
    fn of(context: &Context, data: Param, ty: Param) -> Result<Self, Status> {
        Ok(Self { address: context.address(data), ty: context.choice(ty)? })
    }
}

#[derive(Clone, Copy)]
pub struct SpMat {
    format: Format,
    rows: usize,
    cols: usize,
    nnz: usize,
    base: usize,
    row_data: Stored,
    col_data: Stored,
    values: Stored,
}

fn create_sparse(context: &mut Context, format: Format, col_type: Param) -> Done {
    context.create(SpMat {
        format,
        rows: context.size(ROWS)?,
        cols: context.size(COLS)?,
        nnz: context.size(NNZ)?,
        base: context.choice::<Base>(BASE)?.offset(),
        row_data: Stored::of(context, ROW_DATA, ROW_TYPE)?,
        col_data: Stored::of(context, COL_DATA, col_type)?,
        values: Stored::of(context, VALUES, VALUE_TYPE)?,
    })
}

impl SpMat {
    pub fn load<T: Element>(context: &mut Context, param: Param) -> Result<Rows<T>, Status> {
        let Self { format, rows, cols, nnz, base, row_data, col_data, values } = *context.object(param)?;
        let memory = &mut context.machine.memory;
        let owners = match format {
            _ if nnz == 0 => Vec::new(),
            Format::Csr => expand_offsets(&memory.load_indices(row_data.address, row_data.ty, rows + 1, base)?)?,
            Format::Coo => memory.load_indices(row_data.address, row_data.ty, nnz, base)?,
        };
        let columns = memory.load_indices(col_data.address, col_data.ty, nnz, base)?;
        let values = memory.load_as::<T>(values.address, values.ty, nnz)?;
        Rows::of_entries(
            rows,
            cols,
            owners.into_iter().zip(columns).zip(values).map(|((row, col), value)| (row, col, value)),
        )
    }
}

/// A dense matrix, or a vector as its one column.
#[derive(Clone, Copy)]
pub struct DnMat {
    pub rows: usize,
    pub cols: usize,
    leading: usize,
    order: Order,
    values: Stored,
}

fn create_vector(context: &mut Context) -> Done {
    let (rows, values) = (context.size(SIZE)?, Stored::of(context, VALUES, VALUE_TYPE)?);
    context.create(DnMat { rows, cols: 1, leading: rows, order: Order::Column, values })
}

fn create_matrix(context: &mut Context) -> Done {
    let (rows, cols, leading) = (context.size(ROWS)?, context.size(COLS)?, context.size(LEADING)?);
    let matrix =
        DnMat { rows, cols, leading, order: context.choice(ORDER)?, values: Stored::of(context, VALUES, VALUE_TYPE)? };
    if leading < matrix.lines().1 { Err(Status::InvalidSize) } else { context.create(matrix) }
}

impl DnMat {
    /// How many contiguous runs the storage has, and the length of each.
    fn lines(&self) -> (usize, usize) {
        if self.order == Order::Column { (self.cols, self.rows) } else { (self.rows, self.cols) }
    }

    fn line_address(&self, line: usize) -> u64 {
        self.values.address + (line * self.leading * self.values.ty.size()) as u64
    }

    /// Where element (`row`, `col`) is in what `load` returns.
    pub fn index(&self, row: usize, col: usize) -> usize {
        if self.order == Order::Column { col * self.rows + row } else { row * self.cols + col }
    }

    pub fn load<T: Element>(&self, context: &mut Context) -> Result<Vec<T>, Status> {
        let (count, len) = self.lines();
        let mut values = Vec::with_capacity(count * len);
        for line in 0..count {
            values.extend(context.machine.memory.load_as::<T>(self.line_address(line), self.values.ty, len)?);
        }
        Ok(values)
    }

    pub fn store<T: Element>(&self, context: &mut Context, values: &[T]) -> Done {
        let mut lines = values.chunks(self.lines().1.max(1)).enumerate();
        lines.try_for_each(|(line, values)| {
            context.machine.memory.store_as(self.line_address(line), self.values.ty, values)
        })
    }
}
