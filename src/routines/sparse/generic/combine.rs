//! SpGEMM and SpGEAM: products and sums of sparse matrices, whose pattern the library works out.

use super::prelude::*;
use super::sequence::workspace;
use crate::reference::combine::{Combination, product_terms};
use crate::suite::field::Field::{BaseB, BaseC, SpgemmAlg};

pub const SPGEAM_ROUTINE: Routine = generic("spgeam_csr", spgeam)
    .named(|name| typed(name, &[Field::M, Field::N, Alpha, Alphai, Beta, Betai, BaseA, BaseB, BaseC]));
pub const SPGEMM_ROUTINE: Routine = generic("spgemm_csr", |trial| product(trial, spgemm)).named(product_name);
pub const SPGEMM_REUSE: Routine = generic("spgemmreuse_csr", |trial| product(trial, spgemm_reuse)).named(product_name);

fn product_name(name: &mut Name) {
    indexed(name, &[Field::M, Field::K, Alpha, Alphai, BaseA, BaseB, BaseC, SpgemmAlg]);
}

/// Runs `calls`, which get the expected result, once its descriptor and all else but a workspace are bound.
fn combine(
    trial: &mut Trial,
    [a, b]: [Sparse; 2],
    beta: Value,
    Combination { pattern, sums }: Combination,
    calls: &(dyn Fn(&mut Session, &SpMat) -> Step + Sync),
) -> Step {
    let (ty, alpha) = (trial.ty(), trial.alpha());
    let (a, b) = (SpMat::new(trial, a, ty, BaseA)?, SpMat::new(trial, b, ty, BaseB)?);
    let c = SpMat::new(trial, pattern, ty, BaseC)?;
    let results = trial.on_device(|session| {
        a.bind(session, MAT_A)?;
        session.alias(BASE_OF_A, BASE);
        b.bind(session, MAT_B)?;
        session.alias(BASE_OF_B, BASE);
        c.describe_result(session, MAT_C)?;
        session.set(OP_A, Operation::None).set(OP_B, Operation::None).set(COMPUTE_TYPE, ty);
        session.scalar(ALPHA, ty, alpha)?;
        session.scalar(BETA, ty, beta)?;
        calls(session, &c)?;
        c.read(session)
    })?;
    c.compare(trial, &results, &sums.within(ty))
}

/// `alpha * A + beta * B`. An operand whose scalar is zero is left out, pattern and all.
fn spgeam(trial: &mut Trial) -> Step {
    let (alpha, beta) = (trial.alpha(), trial.beta());
    let a = trial.matrix(trial.ty(), Field::M, Field::N)?;
    let b = trial.random_matrix(trial.ty(), a.rows, a.cols)?;
    let term = |matrix: &Sparse, scalar: Value| Combination::of(&matrix.filter(|_| scalar != ZERO)).scaled(scalar);
    let sum = trial.reference(|| term(&a, alpha).plus(term(&b, beta)));
    combine(trial, [a, b], beta, sum, &|session, c| {
        session.set(SPGEAM_ALG, ONLY_SPGEAM_ALGORITHM).create(
            SPGEAM_DESCR,
            &SPGEAM_CREATE_DESCR,
            &SPGEAM_DESTROY_DESCR,
        )?;
        workspace(session, &SPGEAM_BUFFER_SIZE)?;
        session.call(&SPGEAM_NNZ)?;
        c.make_room(session, MAT_C)?;
        session.compute(&SPGEAM)
    })
}

/// `alpha * A * B`. Where the case names a file or gives no `N`, as upstream's do, `B` is the transpose of `A`.
fn product(trial: &mut Trial, calls: fn(&mut Session, &SpMat) -> Step) -> Step {
    let (ty, alpha, algorithm) = (trial.ty(), trial.alpha(), trial.case.int(SpgemmAlg));
    let a = trial.matrix(ty, Field::M, Field::K)?;
    let b = match trial.size(Field::N) {
        Ok(cols) if trial.case.matrix_name().is_none() => trial.random_matrix(ty, a.cols, cols)?,
        _ => a.apply(Operation::Transpose),
    };
    let most = product_terms(&a, &b).min(a.rows.saturating_mul(b.cols));
    trial.reserve(ty, 0, most)?;
    let product = trial.reference(|| Combination::product(&a, &b).scaled(alpha));
    combine(trial, [a, b], ZERO, product, &|session, c| {
        session.set(SPGEMM_ALG, algorithm).create(SPGEMM_DESCR, &SPGEMM_CREATE_DESCR, &SPGEMM_DESTROY_DESCR)?;
        calls(session, c)
    })
}

fn spgemm(session: &mut Session, c: &SpMat) -> Step {
    with_workspaces(session, &SPGEMM_WORK_ESTIMATION, 1)?;
    with_workspaces(session, &SPGEMM_COMPUTE, 1)?;
    c.make_room(session, MAT_C)?;
    session.compute(&SPGEMM_COPY)
}

/// The point of this sequence is that its last step can be repeated. A first product with another alpha must
/// leave no trace.
fn spgemm_reuse(session: &mut Session, c: &SpMat) -> Step {
    with_workspaces(session, &REUSE_WORK_ESTIMATION, 1)?;
    with_workspaces(session, &REUSE_NNZ, 3)?;
    c.make_room(session, MAT_C)?;
    with_workspaces(session, &REUSE_COPY, 1)?;
    let alpha = session.get(ALPHA);
    session.scalar(ALPHA, session.variant.ty, Value::new(7.0, 0.0))?;
    session.call(&REUSE_COMPUTE)?;
    session.set(ALPHA, alpha).compute(&REUSE_COMPUTE)
}

/// Calls `step` to learn the sizes of its `count` workspaces, and again to do its work.
fn with_workspaces(session: &mut Session, step: &'static Function, count: usize) -> Step {
    for &(size, buffer) in &SPGEMM_WORKSPACES[..count] {
        session.buffer(size, &Array::of_values(DataType::I64, &[ZERO]), Role::Workspace, PointerMode::Host)?;
        session.set(buffer, Arg::NULL);
    }
    session.call(step)?;
    for &(size, buffer) in &SPGEMM_WORKSPACES[..count] {
        let bytes = session.integer(size)?;
        session.scratch(buffer, bytes as usize)?;
    }
    session.call(step)
}
