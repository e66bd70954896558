//! SpSV and SpSM.

use super::{Progress, conform};
use crate::api::param::Param;
use crate::api::sparse::descriptors::{DIAGONAL, FILL};
use crate::api::sparse::generic::{
    DENSE_B, DENSE_C, MAT_A, SPSM_ANALYSIS, SPSM_BUFFER_SIZE, SPSM_CREATE_DESCR, SPSM_DESCR, SPSM_DESTROY_DESCR,
    SPSM_SOLVE, SPSM_SOLVE_EX, SPSV_ANALYSIS, SPSV_BUFFER_SIZE, SPSV_CREATE_DESCR, SPSV_DESCR, SPSV_DESTROY_DESCR,
    SPSV_SOLVE, VEC_X, VEC_Y,
};
use crate::api::sparse::{ALPHA, OP_A, OP_B};
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::sparse::descriptors::{Described, DnMat, SpMat};
use crate::cpu_backend::sparse::{report_workspace, use_workspace};
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Fill, Operation};

pub const TABLE: &[Entry] = &[
    (&SPSV_CREATE_DESCR, Progress::create),
    (&SPSV_DESTROY_DESCR, |context| context.destroy()),
    (&SPSV_BUFFER_SIZE, report_workspace),
    (&SPSV_ANALYSIS, |context| analyse(context, SPSV_DESCR)),
    (&SPSV_SOLVE, typed!(spsv)),
    (&SPSM_CREATE_DESCR, Progress::create),
    (&SPSM_DESTROY_DESCR, |context| context.destroy()),
    (&SPSM_BUFFER_SIZE, report_workspace),
    (&SPSM_ANALYSIS, |context| analyse(context, SPSM_DESCR)),
    (&SPSM_SOLVE, typed!(spsm)),
    (&SPSM_SOLVE_EX, typed!(spsm)),
];

fn analyse(context: &mut Context, descriptor: Param) -> Done {
    use_workspace(context)?;
    Progress::take(context, descriptor, 0)
}

fn spsv<T: Element>(context: &mut Context) -> Done {
    Progress::take(context, SPSV_DESCR, 1)?;
    solve::<T>(context, VEC_X, Operation::None, VEC_Y)
}

fn spsm<T: Element>(context: &mut Context) -> Done {
    Progress::take(context, SPSM_DESCR, 1)?;
    solve::<T>(context, DENSE_B, context.choice(OP_B)?, DENSE_C)
}

fn solve<T: Element>(context: &mut Context, input: Param, op_b: Operation, output: Param) -> Done {
    let (alpha, op_a, described) = (
        context.scalar::<T>(ALPHA)?,
        context.choice(OP_A)?,
        Described::of(context, MAT_A)?,
    );
    let (fill, diagonal) = (described.choice::<Fill>(FILL)?.after(op_a), described.choice(DIAGONAL)?);
    let a = SpMat::load::<T>(context, MAT_A, 0)?.apply(op_a);
    let (b, mut c) = (
        DnMat::<T>::load(context, input, 0)?,
        DnMat::<T>::load(context, output, 0)?,
    );
    conform((a.rows.len(), a.cols) == (c.rows, c.rows) && op_b.shape(b.rows, b.cols) == (c.rows, c.cols))?;
    for col in 0..c.cols {
        let mut x: Vec<T> = (0..c.rows).map(|row| alpha * b.get(op_b, row, col)).collect();
        a.solve(fill, diagonal, &mut x);
        x.into_iter()
            .enumerate()
            .for_each(|(row, value)| *c.at(row, col) = value);
    }
    c.store(context)
}
