//! Tests of `hipsparseDenseToSparse`.

use super::common::conversion_parameters::{ConversionParameters, conversion_routine};
use super::common::formats::{BlockedEll, FixedFormat, indexed};
use super::common::generic_dense::GenericDense;
use super::common::sparse_matrix::{SparseMatrix, SparsePointers};
use super::common::sparse_result::{EmptyResult, OffsetsTiming, SparseOutput, compare_sparse};
use super::common::workspaces::workspace;
use crate::api::call::Object;
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{
    hipsparseDenseToSparse_analysis, hipsparseDenseToSparse_bufferSize, hipsparseDenseToSparse_convert,
};
use crate::data::dense::Dense;
use crate::data::scalar::ZERO;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Session, Test};
use crate::reference::compare::Expected;
use crate::reference::upstream::Rule;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA, Dense2sparseAlg, OrderA};

/// Returns the registry entry of DenseToSparse for the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    to_sparse_routine::<F>(name, |fields| {
        DenseToSparse::declare(fields, F::FORMAT, PatternBy::Library)
    })
}

/// The entry for a blocked ELL result whose block indices the caller supplies.
pub const TO_GIVEN_BLOCKS: Routine =
    to_sparse_routine::<BlockedEll>("dense_to_sparse_bell_no_set_pointers", |fields| {
        DenseToSparse::declare(fields, Format::BlockedEll, PatternBy::Caller)
    });

const fn to_sparse_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    conversion_routine::<F>(name, declare).named(|name| {
        indexed(name, F::FORMAT, &[Field::M, Field::N]);
        name.field_if(F::FORMAT == Format::BlockedEll, Field::BlockDim)
            .fields(&[OrderA, BaseA, Dense2sparseAlg]);
    })
}

/// The party that works out the pattern of the result.
#[derive(Clone, Copy)]
enum PatternBy {
    Library,
    /// The descriptor is created with the correct indices already in place.
    Caller,
}

/// Checks that the nonzero elements of a dense matrix become the entries of a sparse one.
struct DenseToSparse {
    conversion: ConversionParameters,
    pattern_by: PatternBy,
}

impl DenseToSparse {
    fn declare(fields: &mut Fields, format: Format, pattern_by: PatternBy) -> Box<dyn Test> {
        Box::new(Self {
            conversion: ConversionParameters::declare(fields, format, Dense2sparseAlg),
            pattern_by,
        })
    }

    /// Queries the workspace and analyses the dense matrix. Returns the call that converts it into the descriptor `b`.
    fn analyse(
        &self,
        session: &mut Session,
        dense: &GenericDense,
        b: Object,
    ) -> CaseResult<hipsparseDenseToSparse_convert> {
        let handle = session.handle;
        let alg = self.conversion.algorithm;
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

impl Test for DenseToSparse {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let ConversionParameters { source, encoding, .. } = &self.conversion;
        let matrix = source
            .matrix(inputs, encoding.value_type)?
            .filter(|(_, _, value)| value != ZERO);
        let content = Content::Entries(&matrix);
        let dense = self.conversion.dense_like(inputs, &matrix, content)?;
        let sparse = SparseMatrix::new(inputs, runner, encoding, matrix)?;
        let mut results = runner.run(|session| {
            let (call, arrays) = match self.pattern_by {
                PatternBy::Library => {
                    let b = EmptyResult::describe(session, &sparse, OffsetsTiming::AtCreation)?;
                    let call = self.analyse(session, &dense, b.descr)?;
                    (call, b.allocate(session)?)
                }
                PatternBy::Caller => {
                    let arrays = SparsePointers {
                        row_data: session.in_out("rowData", &sparse.row_data)?,
                        col_data: session.in_out("colData", &sparse.col_data)?,
                        values: session.output("values", sparse.values.ty, sparse.values.len())?,
                    };
                    let b = sparse.describe(session, arrays)?;
                    (self.analyse(session, &dense, b)?, arrays)
                }
            };
            session.compute(call)?;
            SparseOutput::read(session, &sparse, arrays)
        })?;
        if !runner.conventions().sorts_converted_entries && sparse.layout.format != Format::BlockedEll {
            for result in results.iter_mut().flatten() {
                result.sort_lines(&sparse);
            }
        }
        let values = Expected::exactly(Dense::column(sparse.values.values()));
        compare_sparse(checks, &results, &sparse, &values)
    }
}
