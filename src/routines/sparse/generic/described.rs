//! Operands of the generic API, and the descriptors that present them to the library.

use crate::data::view::View;
use crate::device::api::sparse::descriptors::*;
use crate::device::buffers::Role;
use crate::device::call::Arg;
use crate::device::param::Param;
use crate::routines::harness::{Content, Operand};
use crate::routines::sparse::prelude::*;
use crate::suite::record::Record;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Csr,
    Coo,
}

impl Format {
    /// The fields that give its index types, which are also the first parts of a case's name.
    pub fn index_fields(self) -> &'static [Field] {
        if self == Self::Coo { &[Field::IndexTypeI] } else { &[Field::IndexTypeI, Field::IndexTypeJ] }
    }

    /// Offsets may be wider than indices, but not narrower.
    pub fn takes_indices(self, case: &Record) -> bool {
        let widths: Option<Vec<usize>> =
            self.index_fields().iter().map(|&field| Some(case.data_type(field)?.size())).collect();
        widths.is_some_and(|widths| widths.is_sorted_by(|wider, narrower| wider >= narrower))
    }
}

/// A sparse matrix, encoded before the device is taken.
pub struct SpMat {
    format: Format,
    base: Base,
    shape: (usize, usize),
    row_data: Array,
    col_data: Array,
    values: Array,
}

impl SpMat {
    pub fn new(trial: &mut Trial, matrix: &Sparse, format: Format, ty: DataType, base: Base) -> Step<Self> {
        trial.keep("matrix", matrix);
        let fields = format.index_fields();
        let (row_type, col_type) = (trial.data_type(fields[0])?, trial.data_type(fields[fields.len() - 1])?);
        let row_data = match format {
            Format::Csr => Array::of_indices(row_type, &matrix.offsets, base.offset()),
            Format::Coo => Array::of_indices(row_type, &matrix.row_indices(), base.offset()),
        };
        let (col_data, values) =
            (Array::of_indices(col_type, &matrix.columns, base.offset()), Array::of_values(ty, &matrix.values));
        Ok(Self { format, base, shape: (matrix.rows, matrix.cols), row_data, col_data, values })
    }

    /// Uploads the arrays, and binds a descriptor of them to `param`.
    pub fn bind(&self, session: &mut Session, param: Param) -> Step {
        session.input(ROW_DATA, &self.row_data)?;
        session.input(COL_DATA, &self.col_data)?;
        session.input(VALUES, &self.values)?;
        self.describe(session, param)
    }

    /// Binds a descriptor of whatever `ROW_DATA`, `COL_DATA` and `VALUES` are bound to.
    pub fn describe(&self, session: &mut Session, param: Param) -> Step {
        session.set(ROWS, self.shape.0).set(COLS, self.shape.1).set(NNZ, self.values.len()).set(BASE, self.base);
        session.set(ROW_TYPE, self.row_data.ty).set(COL_TYPE, self.col_data.ty).set(VALUE_TYPE, self.values.ty);
        session.set(generic::SPARSE_TYPE, self.values.ty);
        session.create(param, if self.format == Format::Csr { &CREATE_CSR } else { &CREATE_COO }, &DESTROY_SP_MAT)
    }
}

/// A dense vector or matrix.
pub struct DnOperand {
    pub operand: Operand,
    /// The order and the leading dimension; `None` for a vector.
    layout: Option<(Order, usize)>,
}

impl DnOperand {
    pub fn vector(trial: &mut Trial, data: Param, ty: DataType, len: usize, content: Content) -> Step<Self> {
        Ok(Self { operand: trial.dense(data, ty, View::vector(len, 1), content)?, layout: None })
    }

    /// Its leading dimension is `least_leading` or, if that is too small, tight.
    pub fn matrix(
        trial: &mut Trial,
        data: Param,
        ty: DataType,
        (rows, cols): (usize, usize),
        (order, least_leading): (Order, usize),
        content: Content,
    ) -> Step<Self> {
        let leading = least_leading.max(if order == Order::Column { rows } else { cols }).max(1);
        let operand = trial.dense(data, ty, View::ordered(rows, cols, leading, order), content)?;
        Ok(Self { operand, layout: Some((order, leading)) })
    }

    /// Uploads the values, and binds a descriptor of them to `param`.
    pub fn bind(&self, session: &mut Session, param: Param, role: Role) -> Step {
        session.operand(&self.operand, role)?;
        self.describe(session, param, session.get(self.operand.param))
    }

    pub fn describe(&self, session: &mut Session, param: Param, values: Arg) -> Step {
        let View { rows, cols, .. } = self.operand.view;
        session.set(VALUES, values).set(VALUE_TYPE, self.operand.array.ty);
        let Some((order, leading)) = self.layout else {
            return session.set(SIZE, rows).create(param, &CREATE_DN_VEC, &DESTROY_DN_VEC);
        };
        session.set(ROWS, rows).set(COLS, cols).set(LEADING, leading).set(ORDER, order);
        session.create(param, &CREATE_DN_MAT, &DESTROY_DN_MAT)
    }
}
