//! Products called the way applications call them, which upstream's tests never do.

use super::described::Format::{self, Coo, Csr};
use super::multiply::{Product, takes_floats};
use crate::device::api::sparse::descriptors::{COL_DATA, ROW_DATA, VALUES};
use crate::device::api::sparse::generic::MAT_A;
use crate::device::call::Arg;
use crate::routines::sparse::prelude::*;

pub const SPMV_CSR_JAX: Routine = application("spmv_csr_jax", |trial| as_jax(trial, Product::vector, Csr));
pub const SPMV_COO_JAX: Routine = application("spmv_coo_jax", |trial| as_jax(trial, Product::vector, Coo));
pub const SPMM_CSR_JAX: Routine = application("spmm_csr_jax", |trial| as_jax(trial, Product::matrix, Csr));
pub const SPMM_COO_JAX: Routine = application("spmm_coo_jax", |trial| as_jax(trial, Product::matrix, Coo));
pub const SPMV_CSR_BOTH_WAYS: Routine = application("spmv_csr_both_ways", both_ways)
    .named(|name| typed(name, &[Field::M, Field::N, Field::TransA, Field::SpmvAlg, Field::CallPreprocess]));

const fn application(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    routine(name, "generic", run).ours().accepting(|case| takes_floats(case, Csr)).named(|name| {
        let is_matrix = name.record.text(Field::Function).starts_with("spmm");
        typed(name, &[Field::M, Field::N]);
        name.field_if(is_matrix, Field::K).field(Field::TransA);
    })
}

/// JAX sizes the workspace while it compiles, before any array exists, and later runs on a stream of its own
/// with new descriptors and no preprocessing. The rest of the sequence is fixed, whatever the suite says.
fn as_jax(trial: &mut Trial, product: fn(&mut Trial, Format) -> Step<Product>, format: Format) -> Step {
    // As wide as any element, since cuSPARSE checks the alignment even of a pointer that it will not follow.
    static PLACEHOLDER: u128 = 0;
    let zeros = [Field::Alphai, Field::Beta, Field::Betai, Field::BaseA, Field::TransB, Field::SpmvAlg, Field::SpmmAlg];
    zeros.into_iter().for_each(|field| trial.case.set(field, 0));
    [Field::Alpha, Field::OwnStream].into_iter().for_each(|field| trial.case.set(field, 1));
    [Field::OrderB, Field::OrderC].into_iter().for_each(|field| trial.case.set(field, Order::Row as i64));
    let product = product(trial, format)?;
    let calls = product.calls;

    let outputs = trial.on_device_in(&[PointerMode::Host], |session| {
        let placeholder = Arg::to(&raw const PLACEHOLDER);
        session.set(ROW_DATA, placeholder).set(COL_DATA, placeholder).set(VALUES, placeholder);
        product.a.describe(session, MAT_A)?;
        product.x.describe(session, calls.input, placeholder)?;
        product.y.describe(session, calls.output, placeholder)?;
        product.bind_options(session)?;
        session.workspace(calls.buffer_size)?;
        [MAT_A, calls.input, calls.output].into_iter().try_for_each(|descriptor| session.destroy(descriptor))?;

        product.a.bind(session, MAT_A)?;
        product.bind_dense(session)?;
        session.compute(calls.compute)?;
        session.read(Y)
    })?;
    product.compare(trial, &outputs)
}

/// One matrix descriptor, used plain and then with the case's operation, as an iterative solver does.
fn both_ways(trial: &mut Trial) -> Step {
    let matrix = trial.matrix(trial.ty(), Field::M, Field::N)?;
    let plain = Product::with_vector(trial, Csr, matrix.clone(), Operation::None)?;
    let transposed = Product::with_vector(trial, Csr, matrix, trial.choice(Field::TransA)?)?;
    let preprocesses = trial.case.flag(Field::CallPreprocess);
    let outputs = trial.on_device(|session| {
        plain.a.bind(session, MAT_A)?;
        Ok((plain.multiply(session, preprocesses)?, transposed.multiply(session, preprocesses)?))
    })?;
    let (first, second): (Vec<Output>, Vec<Output>) = outputs.into_iter().unzip();
    plain.compare(trial, &first)?;
    transposed.compare(trial, &second)
}
