//! Implements SpMV, SpMM and SDDMM.

use num_complex::{Complex32, Complex64};

use super::require_matching_sizes;
use crate::api::param::Param;
use crate::api::sparse::descriptors::BATCH_COUNT;
use crate::api::sparse::generic::{
    DENSE_A, DENSE_B, DENSE_C, MAT_A, MAT_C, SDDMM, SDDMM_BUFFER_SIZE, SDDMM_PREPROCESS, SPMM, SPMM_BUFFER_SIZE,
    SPMM_PREPROCESS, SPMV, SPMV_BUFFER_SIZE, SPMV_PREPROCESS, VEC_X, VEC_Y,
};
use crate::api::sparse::{ALPHA, BETA, OP_A, OP_B};
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::sparse::descriptors::{Descriptor, DnMat, SpMat};
use crate::cpu_backend::sparse::{report_workspace, use_workspace};
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Operation;

pub const TABLE: &[Entry] = &[
    (&SPMV_BUFFER_SIZE, report_workspace),
    (&SPMV_PREPROCESS, use_workspace),
    (&SPMV, typed!(spmv: f32, f64, Complex32, Complex64, i32)),
    (&SPMM_BUFFER_SIZE, report_workspace),
    (&SPMM_PREPROCESS, use_workspace),
    (&SPMM, typed!(spmm: f32, f64, Complex32, Complex64, i32)),
    (&SDDMM_BUFFER_SIZE, report_workspace),
    (&SDDMM_PREPROCESS, use_workspace),
    (&SDDMM, typed!(sddmm)),
];

fn spmv<T: Element>(context: &mut Context) -> CallResult {
    multiply::<T>(context, VEC_X, Operation::None, VEC_Y)
}

fn spmm<T: Element>(context: &mut Context) -> CallResult {
    multiply::<T>(context, DENSE_B, context.choice(OP_B)?, DENSE_C)
}

fn multiply<T: Element>(context: &mut Context, input: Param, op_b: Operation, output: Param) -> CallResult {
    use_workspace(context)?;
    let alpha = context.scalar::<T>(ALPHA)?;
    let beta = context.scalar::<T>(BETA)?;
    for batch_index in 0..Descriptor::of(context, output)?.size(BATCH_COUNT)? {
        let a = SpMat::load::<T>(context, MAT_A, batch_index)?.apply(context.choice(OP_A)?);
        let b = DnMat::<T>::load(context, input, batch_index)?;
        let mut c = DnMat::<T>::load(context, output, batch_index)?;
        require_matching_sizes(op_b.shape(b.rows, b.cols) == (a.cols, c.cols) && c.rows == a.rows.len())?;
        for col in 0..c.cols {
            for row in 0..c.rows {
                let element = c.at(row, col);
                *element = element.updated(alpha, a.dot(row, |inner| b.get(op_b, inner, col)), beta);
            }
        }
        c.store(context)?;
    }
    Ok(())
}

fn sddmm<T: Element>(context: &mut Context) -> CallResult {
    use_workspace(context)?;
    let alpha = context.scalar::<T>(ALPHA)?;
    let beta = context.scalar::<T>(BETA)?;
    let op_a: Operation = context.choice(OP_A)?;
    let op_b: Operation = context.choice(OP_B)?;
    for batch_index in 0..Descriptor::of(context, MAT_C)?.size(BATCH_COUNT)? {
        let a = DnMat::<T>::load(context, DENSE_A, batch_index)?;
        let b = DnMat::<T>::load(context, DENSE_B, batch_index)?;
        let c = SpMat::of(context, MAT_C, batch_index)?;
        let (rows, depth) = op_a.shape(a.rows, a.cols);
        require_matching_sizes(rows == c.rows && op_b.shape(b.rows, b.cols) == (depth, c.cols))?;
        let updated = |(row, col, old): (usize, usize, T)| {
            let terms = (0..depth).map(|inner| a.get(op_a, row, inner) * b.get(op_b, inner, col));
            old.updated(alpha, terms.fold(T::zero(), T::add), beta)
        };
        let values: Vec<T> = c.entries(context)?.into_iter().map(updated).collect();
        c.store_values(context, &values)?;
    }
    Ok(())
}
