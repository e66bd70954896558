//! Tests of `hipsparseSparseToDense`.

use super::common::conversion_parameters::{ConversionParameters, conversion_routine};
use super::common::formats::{FixedFormat, indexed};
use super::common::sparse_matrix::SparseMatrix;
use super::common::workspaces::workspace;
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{hipsparseSparseToDense, hipsparseSparseToDense_bufferSize};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::compare::Expected;
use crate::reference::upstream::Rule;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, OrderA, Sparse2denseAlg};

/// Returns the registry entry of SparseToDense for the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    conversion_routine::<F>(name, |fields| SparseToDense::declare(fields, F::FORMAT))
        .named(|name| indexed(name, F::FORMAT, &[Field::M, Field::N, OrderA, BaseA, Sparse2denseAlg]))
}

/// Checks that a sparse matrix is written out as a dense one, with zeros where it has no entry.
struct SparseToDense(ConversionParameters);

impl SparseToDense {
    fn declare(fields: &mut Fields, format: Format) -> Box<dyn Test> {
        let conversion = ConversionParameters::declare(fields, format, Sparse2denseAlg);
        Box::new(Self(ConversionParameters {
            encoding: conversion.encoding.declare_unsorted(fields),
            ..conversion
        }))
    }
}

impl Test for SparseToDense {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let ConversionParameters {
            ref source,
            ref encoding,
            algorithm,
            ..
        } = self.0;
        let matrix = source.matrix(inputs, encoding.value_type)?;
        let dense = self.0.dense_like(inputs, &matrix, Content::Unread)?;
        let sparse = SparseMatrix::new(inputs, runner, encoding, matrix)?;
        let outputs = runner.run(|session| {
            let handle = session.handle;
            let a = sparse.upload_and_describe(session)?;
            let b = dense.upload_and_describe(session, Role::Output)?;
            let buffer = workspace(session, |size| hipsparseSparseToDense_bufferSize {
                handle,
                matA: a,
                matB: b.descr,
                alg: algorithm,
                pBufferSizeInBytes: size,
            })?;
            session.compute(hipsparseSparseToDense {
                handle,
                matA: a,
                matB: b.descr,
                alg: algorithm,
                externalBuffer: buffer,
            })?;
            session.read(b.values)
        })?;
        checks.compare_operand(&dense.operand, &outputs, |_| {
            Expected::exactly(sparse.matrices[0].to_dense())
        })
    }
}
