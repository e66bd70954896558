//! SparseToDense and DenseToSparse.

use super::dense::{Arrangement, DenseOperand};
use super::format::{BlockedEll, FixedFormat, indexed, matrix_routine, takes_indices};
use super::sequence::workspace;
use super::sparse_matrix::{Encoding, SparseMatrix, SparsePointers};
use super::sparse_result::{EmptyResult, Offsets, SparseOutput, compare_sparse};
use super::types::takes_any_values;
use crate::api::call::{Algorithm, Object};
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{
    hipsparseDenseToSparse_analysis, hipsparseDenseToSparse_bufferSize, hipsparseDenseToSparse_convert,
    hipsparseSparseToDense, hipsparseSparseToDense_bufferSize,
};
use crate::data::dense::Dense;
use crate::data::scalar::ZERO;
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Content, Inputs, MatrixSource, Runner, Session, Test};
use crate::reference::compare::Expected;
use crate::reference::upstream::Rule;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, Dense2sparseAlg, OrderA, Sparse2denseAlg};

pub const fn to_dense<F: FixedFormat>(name: &'static str) -> Routine {
    conversion::<F>(name, |fields| ToDense::declare(fields, F::FORMAT))
        .named(|name| indexed(name, F::FORMAT, &[Field::M, Field::N, OrderA, BaseA, Sparse2denseAlg]))
}

pub const fn to_sparse<F: FixedFormat>(name: &'static str) -> Routine {
    to_sparse_routine::<F>(name, |fields| ToSparse::declare(fields, F::FORMAT, PatternBy::Library))
}

pub const TO_GIVEN_BLOCKS: Routine =
    to_sparse_routine::<BlockedEll>("dense_to_sparse_bell_no_set_pointers", |fields| {
        ToSparse::declare(fields, Format::BlockedEll, PatternBy::Caller)
    });

const fn to_sparse_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    conversion::<F>(name, declare).named(|name| {
        indexed(name, F::FORMAT, &[Field::M, Field::N]);
        name.field_if(F::FORMAT == Format::BlockedEll, Field::BlockDim)
            .fields(&[OrderA, BaseA, Dense2sparseAlg]);
    })
}

const fn conversion<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare).accepting(|case| takes_indices(case, F::FORMAT) && takes_any_values(case))
}

struct Conversion {
    source: MatrixSource,
    encoding: Encoding,
    arrangement: Arrangement,
    algorithm: Algorithm,
}

impl Conversion {
    fn declare(fields: &mut Fields, format: Format, algorithm: Field) -> Self {
        let ty = fields.ty();
        Self {
            source: MatrixSource::declare(fields, Field::M, Field::N),
            encoding: Encoding::declare(fields, format, ty, BaseA),
            arrangement: Arrangement::declare(fields, OrderA, Field::Lda),
            algorithm: fields.algorithm(algorithm),
        }
    }

    fn dense_like(&self, inputs: &mut Inputs, matrix: &Sparse, content: Content) -> CaseResult<DenseOperand> {
        let shape = self.arrangement.shape((matrix.rows, matrix.cols), 1);
        DenseOperand::new(inputs, "y", self.encoding.value_type, shape, content)
    }
}

struct ToDense(Conversion);

impl ToDense {
    fn declare(fields: &mut Fields, format: Format) -> Box<dyn Test> {
        let conversion = Conversion::declare(fields, format, Sparse2denseAlg);
        Box::new(Self(Conversion {
            encoding: conversion.encoding.in_declared_order(fields),
            ..conversion
        }))
    }
}

impl Test for ToDense {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let Conversion {
            ref source,
            ref encoding,
            algorithm,
            ..
        } = self.0;
        let matrix = source.matrix(inputs, encoding.value_type)?;
        let dense = self.0.dense_like(inputs, &matrix, Content::Unread)?;
        let sparse = SparseMatrix::new(inputs, device, encoding, matrix)?;
        let outputs = device.run(|session| {
            let (handle, a) = (session.handle, sparse.upload_and_describe(session)?);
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
            Expected::exactly(sparse.members[0].to_dense())
        })
    }
}

/// Who works out where a result's entries are.
#[derive(Clone, Copy)]
enum PatternBy {
    Library,
    /// Its descriptor has the indices from the start.
    Caller,
}

struct ToSparse {
    conversion: Conversion,
    pattern_by: PatternBy,
}

impl ToSparse {
    fn declare(fields: &mut Fields, format: Format, pattern_by: PatternBy) -> Box<dyn Test> {
        Box::new(Self {
            conversion: Conversion::declare(fields, format, Dense2sparseAlg),
            pattern_by,
        })
    }

    /// Makes the calls before the conversion into the descriptor `b`, and gives that last call.
    fn analyse(
        &self,
        session: &mut Session,
        dense: &DenseOperand,
        b: Object,
    ) -> CaseResult<hipsparseDenseToSparse_convert> {
        let (handle, alg) = (session.handle, self.conversion.algorithm);
        let a = dense.upload_and_describe(session, Role::Input)?.descr;
        let buffer = workspace(session, |size| hipsparseDenseToSparse_bufferSize {
            handle,
            matA: a,
            matB: b,
            alg,
            pBufferSizeInBytes: size,
        })?;
        let call = hipsparseDenseToSparse_convert {
            handle,
            matA: a,
            matB: b,
            alg,
            externalBuffer: buffer,
        };
        session.call(hipsparseDenseToSparse_analysis(call))?;
        Ok(call)
    }
}

impl Test for ToSparse {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let Conversion { source, encoding, .. } = &self.conversion;
        let matrix = source
            .matrix(inputs, encoding.value_type)?
            .filter(|(_, _, value)| value != ZERO);
        let content = Content::FromFn(&|row, col, _| matrix.get(row, col).unwrap_or(ZERO));
        let dense = self.conversion.dense_like(inputs, &matrix, content)?;
        let sparse = SparseMatrix::new(inputs, device, encoding, matrix)?;
        let mut results = device.run(|session| {
            let (call, arrays);
            match self.pattern_by {
                PatternBy::Library => {
                    let b = EmptyResult::describe(session, &sparse, Offsets::FromTheStart)?;
                    call = self.analyse(session, &dense, b.descr)?;
                    arrays = b.allocate(session)?;
                }
                PatternBy::Caller => {
                    arrays = SparsePointers {
                        row_data: session.in_out("rowData", &sparse.row_data)?,
                        col_data: session.in_out("colData", &sparse.col_data)?,
                        values: session.output("values", sparse.values.ty, sparse.values.len())?,
                    };
                    let b = sparse.describe(session, arrays)?;
                    call = self.analyse(session, &dense, b)?;
                }
            }
            session.compute(call)?;
            SparseOutput::read(session, &sparse, arrays)
        })?;
        if !device.conventions().sorts_converted_entries && sparse.storage.format != Format::BlockedEll {
            results
                .iter_mut()
                .flatten()
                .for_each(|result| result.sort_lines(&sparse));
        }
        compare_sparse(
            checks,
            &results,
            &sparse,
            &Expected::exactly(Dense::column(sparse.values.values())),
        )
    }
}
