//! SparseToDense and DenseToSparse.

use super::dense::Arrangement;
use super::prelude::*;
use super::sequence::workspace;
use super::signature::takes_any_values;
use crate::reference::upstream::Rule;
use crate::suite::field::Field::{Dense2sparseAlg, OrderA, Sparse2denseAlg};

pub const fn to_dense(name: &'static str) -> Routine {
    generic(name, sparse_to_dense)
        .accepting(takes_any_values)
        .named(|name| indexed(name, &[Field::M, Field::N, OrderA, BaseA, Sparse2denseAlg]))
}

pub const fn to_sparse(name: &'static str) -> Routine {
    to_sparse_by(name, |trial| dense_to_sparse(trial, Pattern::Found))
}

pub const TO_GIVEN_BLOCKS: Routine =
    to_sparse_by("dense_to_sparse_bell_no_set_pointers", |trial| dense_to_sparse(trial, Pattern::Given));

const fn to_sparse_by(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    generic(name, run).accepting(takes_any_values).named(|name| {
        let has_blocks = format_of(name.record) == Format::BlockedEll;
        indexed(name, &[Field::M, Field::N]);
        name.field_if(has_blocks, Field::BlockDim).fields(&[OrderA, BaseA, Dense2sparseAlg]);
    })
}

/// Who works out where a result's entries are.
#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    /// The library.
    Found,
    /// The caller, whose descriptor has its indices from the start.
    Given,
}

fn dense_like(trial: &mut Trial, matrix: &Sparse, content: Content) -> Step<DnOperand> {
    trial.upstream = Rule::Ulps;
    let arrangement = Arrangement::of(trial, (OrderA, Field::Lda))?;
    DnOperand::new(trial, (Y, trial.ty()), (matrix.rows, matrix.cols), Some(arrangement), content)
}

fn sparse_to_dense(trial: &mut Trial) -> Step {
    let (ty, algorithm) = (trial.ty(), trial.case.int(Sparse2denseAlg));
    let matrix = trial.matrix(ty, Field::M, Field::N)?;
    let b = dense_like(trial, &matrix, Content::Unread)?;
    let a = SpMat::new(trial, matrix, ty, BaseA)?;
    let outputs = trial.on_device(|session| {
        a.bind(session, MAT_A)?;
        b.bind(session, DENSE_B, Role::Output)?;
        workspace(session.set(TO_DENSE_ALG, algorithm), &TO_DENSE_BUFFER_SIZE)?;
        session.compute(&TO_DENSE)?;
        session.read(Y)
    })?;
    trial.compare_operand(&b.operand, &outputs, |_| Expected::exactly(a.members[0].to_dense()))
}

fn dense_to_sparse(trial: &mut Trial, pattern: Pattern) -> Step {
    let (ty, algorithm) = (trial.ty(), trial.case.int(Dense2sparseAlg));
    let matrix = trial.matrix(ty, Field::M, Field::N)?.filter(|(_, _, value)| value != ZERO);
    let a = dense_like(trial, &matrix, Content::By(&|row, col, _| matrix.get(row, col).unwrap_or(ZERO)))?;
    let b = SpMat::new(trial, matrix, ty, BaseA)?;
    let [.., values] = &b.arrays;
    let mut results = trial.on_device(|session| {
        if pattern == Pattern::Given {
            b.upload(session, Role::Output)?;
            session.output(VALUES, ty, values.len())?;
            b.describe(session, MAT_B)?;
        } else {
            b.describe_result(session, MAT_B)?;
        }
        a.bind(session, DENSE_A, Role::Input)?;
        workspace(session.set(TO_SPARSE_ALG, algorithm), &TO_SPARSE_BUFFER_SIZE)?;
        session.call(&TO_SPARSE_ANALYSIS)?;
        if pattern == Pattern::Found {
            b.make_room(session, MAT_B)?;
        }
        session.compute(&TO_SPARSE_CONVERT)?;
        b.read(session)
    })?;
    if !trial.profile().conventions.sorts_converted_entries && b.storage.format != Format::BlockedEll {
        results.iter_mut().flatten().for_each(|result| b.sort_lines(result));
    }
    b.compare(trial, &results, &Expected::exactly(Dense::column(values.values())))
}
