//! Tests of `hipsparseXnnz`.

use super::compressed_by;
use super::dense_conversion::nonzeros;
use crate::api::sparse::formats::hipsparseXnnz;
use crate::data::options::{Base, Direction};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::create_descr;
use crate::routines::sparse::common::dense_operand::{DenseLayout, DenseOperand};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, DirA, Lda};

pub const NNZ: Routine =
    routine("nnz", "conversion", Nnz::declare).named(|name| typed(name, &[Field::M, Field::N, Lda, DirA]));

/// Checks the number of nonzero elements in each row or column of a dense matrix, and their total.
struct Nnz {
    ty: DataType,
    source: MatrixSource,
    layout: DenseLayout,
    direction: Direction,
}

impl Nnz {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            ty: fields.ty(),
            source: MatrixSource::declare(fields, Field::M, Field::N),
            layout: DenseLayout::column_major(fields, Lda),
            direction: fields.choice(DirA),
        })
    }
}

impl Test for Nnz {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = nonzeros(&self.source, inputs, self.ty)?;
        let dense = DenseOperand::of_sparse(inputs, self.ty, &matrix, self.layout)?;
        let counts = compressed_by(&matrix, self.direction).row_lengths();
        let runs = runner.run(|session| {
            let call = hipsparseXnnz {
                handle: session.handle,
                dirA: self.direction,
                m: matrix.rows,
                n: matrix.cols,
                descrA: create_descr(session, Base::Zero)?,
                A: dense.upload(session, Role::Input)?,
                lda: dense.ld,
                nnzPerRowColumn: session.output("nnzPerRow", DataType::I32, counts.len())?,
                nnzTotalDevHostPtr: session.result("nnzTotal", DataType::I32, 1)?,
            };
            session.compute(call)?;
            // If the matrix has no elements, a library may return early and write only the total.
            let has_elements = matrix.rows > 0 && matrix.cols > 0;
            let per_line = if has_elements {
                Some(session.read(call.nnzPerRowColumn)?)
            } else {
                None
            };
            Ok((session.read(call.nnzTotalDevHostPtr)?, per_line))
        })?;
        for (total, per_line) in &runs {
            checks.compare_indices(total, &[matrix.nnz()], 0)?;
            if let Some(per_line) = per_line {
                checks.compare_indices(per_line, &counts, 0)?;
            }
        }
        Ok(())
    }
}
