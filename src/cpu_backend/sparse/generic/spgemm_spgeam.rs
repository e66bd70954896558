//! Implements SpGEMM, SpGEMMreuse and SpGEAM, whose results are sparse.

use std::collections::BTreeMap;

use super::{Steps, require_matching_sizes};
use crate::api::sparse::descriptors::NNZ;
use crate::api::sparse::generic::{
    MAT_A, MAT_B, MAT_C, REUSE_COMPUTE, REUSE_COPY, REUSE_NNZ, REUSE_WORK_ESTIMATION, SPGEAM, SPGEAM_BUFFER_SIZE,
    SPGEAM_CREATE_DESCR, SPGEAM_DESCR, SPGEAM_DESTROY_DESCR, SPGEAM_NNZ, SPGEMM_COMPUTE, SPGEMM_COPY,
    SPGEMM_CREATE_DESCR, SPGEMM_DESCR, SPGEMM_DESTROY_DESCR, SPGEMM_WORK_ESTIMATION, SPGEMM_WORKSPACES,
};
use crate::api::sparse::{ALPHA, BETA, OP_A, OP_B};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::sparse::descriptors::{Descriptor, SpMat};
use crate::cpu_backend::sparse::matrix::Rows;
use crate::cpu_backend::sparse::{WORKSPACE_BYTES, report_workspace, use_workspace};
use crate::cpu_backend::{Entry, typed};
use crate::data::options::Operation;

pub const TABLE: &[Entry] = &[
    (&SPGEMM_CREATE_DESCR, Steps::create),
    (&SPGEMM_DESTROY_DESCR, |context| context.destroy()),
    (&SPGEMM_WORK_ESTIMATION, |context| {
        with_workspaces(context, 0, |_| Ok(()))
    }),
    (&SPGEMM_COMPUTE, |context| with_workspaces(context, 1, count_product)),
    (&SPGEMM_COPY, typed!(spgemm_copy)),
    (&REUSE_WORK_ESTIMATION, |context| {
        with_workspaces(context, 0, |_| Ok(()))
    }),
    (&REUSE_NNZ, |context| with_workspaces(context, 1, count_product)),
    (&REUSE_COPY, |context| with_workspaces(context, 2, |_| Ok(()))),
    (&REUSE_COMPUTE, typed!(reuse_compute)),
    (&SPGEAM_CREATE_DESCR, Steps::create),
    (&SPGEAM_DESTROY_DESCR, |context| context.destroy()),
    (&SPGEAM_BUFFER_SIZE, report_workspace),
    (&SPGEAM_NNZ, typed!(spgeam_nnz)),
    (&SPGEAM, typed!(spgeam)),
];

/// Runs one step of SpGEMM. If every workspace is null, only reports their sizes.
fn with_workspaces(context: &mut Context, step: usize, work: fn(&mut Context) -> CallResult) -> CallResult {
    let function = context.call().function;
    let workspaces = SPGEMM_WORKSPACES
        .iter()
        .filter(|workspace| function.takes(workspace.size));
    if workspaces
        .clone()
        .all(|workspace| context.address(workspace.buffer) == 0)
    {
        for workspace in workspaces {
            context.write_host(workspace.size, WORKSPACE_BYTES)?;
        }
        return Ok(());
    }
    for workspace in workspaces {
        context
            .device
            .memory
            .bytes(context.address(workspace.buffer), WORKSPACE_BYTES)?
            .fill(0);
    }
    Steps::advance(context, SPGEMM_DESCR, step)?;
    work(context)
}

/// Adds up `(col, term)` pairs that come in any order, and returns a sorted row.
fn accumulate<T: Element>(terms: impl Iterator<Item = (usize, T)>) -> Vec<(usize, T)> {
    let mut sums = BTreeMap::new();
    for (col, term) in terms {
        *sums.entry(col).or_insert(T::zero()) += term;
    }
    sums.into_iter().collect()
}

fn operands<T: Element>(context: &mut Context) -> Result<(Rows<T>, Rows<T>), Status> {
    if [context.choice::<Operation>(OP_A)?, context.choice(OP_B)?] != [Operation::None; 2] {
        return Err(Status::NotSupported);
    }
    Ok((SpMat::load(context, MAT_A, 0)?, SpMat::load(context, MAT_B, 0)?))
}

fn product<T: Element>(context: &mut Context, alpha: T) -> Result<Rows<T>, Status> {
    let (a, b) = operands::<T>(context)?;
    require_matching_sizes(a.cols == b.rows.len())?;
    let terms = |&(inner, left): &(usize, T)| {
        b.rows[inner]
            .iter()
            .map(move |&(col, right)| (col, alpha * left * right))
    };
    Ok(Rows {
        cols: b.cols,
        rows: a
            .rows
            .iter()
            .map(|row| accumulate(row.iter().flat_map(terms)))
            .collect(),
    })
}

/// Returns `alpha * A + beta * B`. An operand whose scalar is zero is omitted, including its sparsity pattern.
fn sum<T: Element>(context: &mut Context) -> Result<Rows<T>, Status> {
    use_workspace(context)?;
    let (a, b) = operands::<T>(context)?;
    let scalars = [context.scalar::<T>(ALPHA)?, context.scalar::<T>(BETA)?];
    require_matching_sizes((a.rows.len(), a.cols) == (b.rows.len(), b.cols))?;
    let row = |row: usize| {
        let present = [&a, &b]
            .into_iter()
            .zip(scalars)
            .filter(|(_, scalar)| !scalar.is_zero());
        accumulate(
            present
                .flat_map(|(matrix, scalar)| matrix.rows[row].iter().map(move |&(col, value)| (col, scalar * value))),
        )
    };
    Ok(Rows {
        cols: a.cols,
        rows: (0..a.rows.len()).map(row).collect(),
    })
}

fn count_product(context: &mut Context) -> CallResult {
    let nnz = product(context, 1f32)?.entries().count();
    Descriptor::update(context, MAT_C, NNZ, nnz)
}

fn store<T: Element>(context: &mut Context, result: &Rows<T>) -> CallResult {
    let c = SpMat::of(context, MAT_C, 0)?;
    require_matching_sizes(
        (c.rows, c.cols, c.properties.size(NNZ)?) == (result.rows.len(), result.cols, result.entries().count()),
    )?;
    c.store(context, result)
}

fn finish_product<T: Element>(context: &mut Context, step: usize) -> CallResult {
    Steps::advance(context, SPGEMM_DESCR, step)?;
    if !context.scalar::<T>(BETA)?.is_zero() {
        return Err(Status::NotSupported);
    }
    let alpha = context.scalar::<T>(ALPHA)?;
    let result = product(context, alpha)?;
    store(context, &result)
}

fn spgemm_copy<T: Element>(context: &mut Context) -> CallResult {
    finish_product::<T>(context, 2)
}

fn reuse_compute<T: Element>(context: &mut Context) -> CallResult {
    finish_product::<T>(context, 3)
}

fn spgeam_nnz<T: Element>(context: &mut Context) -> CallResult {
    Steps::advance(context, SPGEAM_DESCR, 0)?;
    let nnz = sum::<T>(context)?.entries().count();
    Descriptor::update(context, MAT_C, NNZ, nnz)
}

fn spgeam<T: Element>(context: &mut Context) -> CallResult {
    Steps::advance(context, SPGEAM_DESCR, 1)?;
    let result = sum::<T>(context)?;
    store(context, &result)
}
