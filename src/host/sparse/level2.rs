//! Level 2: a sparse matrix and dense vectors.

use super::descriptors::MatDescr;
use super::matrix::Rows;
use super::{SolverInfo, report_workspace, use_workspace};
use crate::data::options::Diagonal;
use crate::device::api::sparse::level2::*;
use crate::device::api::sparse::*;
use crate::device::status::Status;
use crate::host::context::{Context, Done};
use crate::host::element::Element;
use crate::host::{Entry, typed};

pub const TABLE: &[Entry] = &[
    (&CREATE_BSRSV2_INFO, SolverInfo::create),
    (&DESTROY_BSRSV2_INFO, |context| context.destroy()),
    (&BSRSV2_BUFFER_SIZE, report_workspace),
    (&BSRSV2_ANALYSIS, typed!(bsrsv2_analysis)),
    (&BSRSV2_SOLVE, typed!(bsrsv2_solve)),
    (&BSRSV2_ZERO_PIVOT, SolverInfo::report_pivot),
];

/// Loads the matrix, and records the first block row whose diagonal `is_zero`.
fn load_noting_pivot<T: Element>(context: &mut Context, is_zero: fn(Option<T>) -> bool) -> Result<Rows<T>, Status> {
    use_workspace(context)?;
    let (blocks, dim, descr) = (context.size(MB)?, context.size(BLOCK_DIM)?, *context.object::<MatDescr>(A.descr)?);
    let a = Rows::<T>::load_bsr(context, A, (blocks, blocks), (dim, dim), context.choice(DIRECTION)?)?;
    let pivot = (0..blocks * dim).find(|&row| descr.diagonal == Diagonal::NonUnit && is_zero(a.diagonal(row)));
    *context.object(BSRSV2_INFO)? =
        SolverInfo { is_analysed: true, zero_pivot: pivot.map(|row| row / dim + descr.base) };
    Ok(a)
}

fn bsrsv2_analysis<T: Element>(context: &mut Context) -> Done {
    load_noting_pivot::<T>(context, |pivot| pivot.is_none()).map(drop)
}

fn bsrsv2_solve<T: Element>(context: &mut Context) -> Done {
    SolverInfo::analysed(context, BSRSV2_INFO)?;
    let a = load_noting_pivot::<T>(context, |pivot| pivot.is_none_or(|pivot| pivot.is_zero()))?;
    let (alpha, operation, descr) =
        (context.scalar::<T>(ALPHA)?, context.choice(OP_A)?, *context.object::<MatDescr>(A.descr)?);
    let mut y: Vec<T> = context.load::<T>(X, a.cols)?.into_iter().map(|x| alpha * x).collect();
    a.apply(operation).solve(descr.fill.after(operation), descr.diagonal, &mut y);
    context.store(Y, &y)
}
