//! The generic API's operations.

use num_complex::{Complex32, Complex64};

use super::descriptors::{DnMat, SpMat};
use super::{report_workspace, use_workspace};
use crate::data::options::Operation;
use crate::device::api::sparse::generic::*;
use crate::device::api::sparse::{ALPHA, BETA, OP_A, OP_B};
use crate::device::param::Param;
use crate::device::status::Status;
use crate::host::context::{Context, Done};
use crate::host::element::Element;
use crate::host::{Entry, typed};

pub fn table() -> Vec<Entry> {
    [super::descriptors::TABLE, TABLE].concat()
}

const TABLE: &[Entry] = &[
    (&SPMV_BUFFER_SIZE, report_workspace),
    (&SPMV_PREPROCESS, use_workspace),
    (&SPMV, typed!(spmv: f32, f64, Complex32, Complex64, i32)),
    (&SPMM_BUFFER_SIZE, report_workspace),
    (&SPMM_PREPROCESS, use_workspace),
    (&SPMM, typed!(spmm: f32, f64, Complex32, Complex64, i32)),
];

fn spmv<T: Element>(context: &mut Context) -> Done {
    multiply::<T>(context, VEC_X, Operation::None, VEC_Y)
}

fn spmm<T: Element>(context: &mut Context) -> Done {
    multiply::<T>(context, DENSE_B, context.choice(OP_B)?, DENSE_C)
}

fn multiply<T: Element>(context: &mut Context, input: Param, op_b: Operation, output: Param) -> Done {
    use_workspace(context)?;
    let (alpha, beta) = (context.scalar::<T>(ALPHA)?, context.scalar::<T>(BETA)?);
    let a = SpMat::load::<T>(context, MAT_A)?.apply(context.choice(OP_A)?);
    let (b, c) = (*context.object::<DnMat>(input)?, *context.object::<DnMat>(output)?);
    if op_b.shape(b.rows, b.cols) != (a.cols, c.cols) || c.rows != a.rows.len() {
        return Err(Status::InvalidSize);
    }
    let (b_values, mut c_values) = (b.load::<T>(context)?, c.load::<T>(context)?);
    for col in 0..c.cols {
        let b_element = |inner| {
            let (row, col) = op_b.shape(inner, col);
            b_values[b.index(row, col)].conj_if(op_b == Operation::ConjugateTranspose)
        };
        for row in 0..c.rows {
            let element = &mut c_values[c.index(row, col)];
            *element = element.updated(alpha, a.dot(row, b_element), beta);
        }
    }
    c.store(context, &c_values)
}
