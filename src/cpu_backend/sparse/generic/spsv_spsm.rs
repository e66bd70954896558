//! Implements SpSV and SpSM.

use super::{Steps, require_matching_sizes};
use crate::api::param::Param;
use crate::api::sparse::descriptors::{DIAGONAL, FILL};
use crate::api::sparse::generic::{
    DENSE_B, DENSE_C, MAT_A, SPSM_ANALYSIS, SPSM_BUFFER_SIZE, SPSM_CREATE_DESCR, SPSM_DESCR, SPSM_DESTROY_DESCR,
    SPSM_SOLVE, SPSM_SOLVE_EX, SPSV_ANALYSIS, SPSV_BUFFER_SIZE, SPSV_CREATE_DESCR, SPSV_DESCR, SPSV_DESTROY_DESCR,
    SPSV_SOLVE, VEC_X, VEC_Y,
};
use crate::api::sparse::{ALPHA, OP_A, OP_B};
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::sparse::descriptors::{Descriptor, DnMat, SpMat};
use crate::cpu_backend::sparse::{report_workspace, use_workspace};
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Fill, Operation};

pub const TABLE: &[Entry] = &[
    (&SPSV_CREATE_DESCR, Steps::create),
    (&SPSV_DESTROY_DESCR, |context| context.destroy()),
    (&SPSV_BUFFER_SIZE, report_workspace),
    (&SPSV_ANALYSIS, |context| analyse(context, SPSV_DESCR)),
    (&SPSV_SOLVE, typed!(spsv)),
    (&SPSM_CREATE_DESCR, Steps::create),
    (&SPSM_DESTROY_DESCR, |context| context.destroy()),
    (&SPSM_BUFFER_SIZE, report_workspace),
    (&SPSM_ANALYSIS, |context| analyse(context, SPSM_DESCR)),
    (&SPSM_SOLVE, typed!(spsm)),
    (&SPSM_SOLVE_EX, typed!(spsm)),
];

fn analyse(context: &mut Context, descriptor: Param) -> CallResult {
    use_workspace(context)?;
    Steps::advance(context, descriptor, 0)
}

fn spsv<T: Element>(context: &mut Context) -> CallResult {
    Steps::advance(context, SPSV_DESCR, 1)?;
    solve::<T>(context, VEC_X, Operation::None, VEC_Y)
}

fn spsm<T: Element>(context: &mut Context) -> CallResult {
    Steps::advance(context, SPSM_DESCR, 1)?;
    solve::<T>(context, DENSE_B, context.choice(OP_B)?, DENSE_C)
}

fn solve<T: Element>(context: &mut Context, input: Param, op_b: Operation, output: Param) -> CallResult {
    let alpha = context.scalar::<T>(ALPHA)?;
    let op_a = context.choice(OP_A)?;
    let properties = Descriptor::of(context, MAT_A)?;
    let fill = properties.choice::<Fill>(FILL)?.after(op_a);
    let diagonal = properties.choice(DIAGONAL)?;
    let a = SpMat::load::<T>(context, MAT_A, 0)?.apply(op_a);
    let b = DnMat::<T>::load(context, input, 0)?;
    let mut c = DnMat::<T>::load(context, output, 0)?;
    require_matching_sizes(
        (a.rows.len(), a.cols) == (c.rows, c.rows) && op_b.shape(b.rows, b.cols) == (c.rows, c.cols),
    )?;
    for col in 0..c.cols {
        let mut x: Vec<T> = (0..c.rows).map(|row| alpha * b.get(op_b, row, col)).collect();
        a.solve(fill, diagonal, &mut x);
        for (row, value) in x.into_iter().enumerate() {
            *c.at(row, col) = value;
        }
    }
    c.store(context)
}
