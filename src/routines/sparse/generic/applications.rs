//! Operations called the way applications call them, which upstream's tests never do.

use super::multiply::{Operands, Product, matrix_operands, vector_operands};
use super::prelude::*;
use super::sequence::{Calls, Problem, in_turn, workspace};
use super::solve::{self, Solve};
use super::sparse::ARRAYS;

pub const fn jax_vector(name: &'static str) -> Routine {
    generic(name, |trial| as_jax(trial, vector_operands))
        .ours()
        .named(|name| typed(name, &[Field::M, Field::N, TransA]))
}

pub const fn jax_matrix(name: &'static str) -> Routine {
    generic(name, |trial| as_jax(trial, matrix_operands))
        .ours()
        .named(|name| typed(name, &[Field::M, Field::N, Field::K, TransA]))
}

pub const BOTH_WAYS: Routine = generic("spmv_csr_both_ways", both_ways)
    .ours()
    .named(|name| typed(name, &[Field::M, Field::N, TransA, Field::SpmvAlg, Field::CallPreprocess]));
pub const SPSV_RECREATED: Routine = generic("spsv_csr_recreated", |trial| recreated(trial, &solve::VECTOR))
    .ours()
    .named(|name| typed(name, &[Field::M, TransA, Field::FillMode]));
pub const SPSM_RECREATED: Routine = generic("spsm_csr_recreated", |trial| recreated(trial, &solve::MATRIX))
    .ours()
    .named(|name| typed(name, &[Field::M, Field::K, TransA, Field::FillMode]));

fn destroy_operands(session: &mut Session, calls: &Calls) -> Step {
    [calls.sparse, calls.dense[0], calls.dense[1]].into_iter().try_for_each(|descriptor| session.destroy(descriptor))
}

/// JAX sizes the workspace while it compiles, before any array exists, and later runs on a stream of its own
/// with new descriptors and no preprocessing. The rest of the sequence is fixed, whatever the suite says.
fn as_jax(trial: &mut Trial, operands: Operands) -> Step {
    // As wide as any element, since cuSPARSE checks the alignment even of a pointer that it will not follow.
    static PLACEHOLDER: u128 = 0;
    let zeros = [Alphai, Beta, Betai, BaseA, TransB, Field::SpmvAlg, Field::SpmmAlg];
    zeros.into_iter().for_each(|field| trial.case.set(field, 0));
    [Alpha, Field::OwnStream].into_iter().for_each(|field| trial.case.set(field, 1));
    [Field::OrderB, Field::OrderC].into_iter().for_each(|field| trial.case.set(field, Order::Row as i64));

    let (options, a) = operands(trial, 1)?;
    let (product, calls) = (Product::new(trial, &a, options)?, options.calls);
    let outputs = trial.on_device_in(&[PointerMode::Host], |session| {
        let placeholder = Arg::to(&raw const PLACEHOLDER);
        session.set(ROW_DATA, placeholder).set(COL_DATA, placeholder).set(VALUES, placeholder);
        a.describe(session, calls.sparse)?;
        product.x.describe(session, calls.dense[0], placeholder)?;
        product.y.describe(session, calls.dense[1], placeholder)?;
        options.bind(session)?;
        workspace(session, calls.buffer_size)?;
        destroy_operands(session, calls)?;

        a.bind(session, calls.sparse)?;
        product.bind(session)?;
        options.compute(session)
    })?;
    product.compare(trial, &outputs)
}

/// One matrix descriptor, used plain and then with the case's operation, as an iterative solver does.
fn both_ways(trial: &mut Trial) -> Step {
    let (options, a) = vector_operands(trial, 1)?;
    let mut plain = options;
    plain.operations[0] = Operation::None;
    let (plain, transposed) = (Product::new(trial, &a, plain)?, Product::new(trial, &a, options)?);
    in_turn(trial, &a, &[&plain, &transposed])
}

/// A solver that keeps only the analysis, and describes the same arrays anew for each solve.
fn recreated(trial: &mut Trial, calls: &'static Calls) -> Step {
    let (options, a, triangle) = solve::operands(trial, calls)?;
    let solve = Solve::new(trial, &a, triangle, options)?;
    let outputs = trial.on_device(|session| {
        a.bind(session, calls.sparse)?;
        let addresses = ARRAYS.map(|param| (param, session.get(param)));
        options.bind(session)?;
        solve.bind(session)?;
        workspace(session, calls.buffer_size)?;
        options.prepare(session)?;
        destroy_operands(session, calls)?;

        for (param, address) in addresses {
            session.set(param, address);
        }
        a.describe(session, calls.sparse)?;
        solve.set_attributes(session)?;
        solve.x.describe(session, calls.dense[0], session.get(X))?;
        solve.y.describe(session, calls.dense[1], session.get(Y))?;
        options.compute(session)
    })?;
    solve.compare(trial, &outputs)
}
