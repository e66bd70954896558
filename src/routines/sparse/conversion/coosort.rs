//! Tests of `hipsparseXcoosortByRow` and `hipsparseXcoosortByColumn`.

use super::sorting::{ShuffledMatrix, SortParameters, read_permutation, upload_permutation};
use crate::api::call::{Call, Pointer};
use crate::api::sparse::conversion::{
    hipsparseXcoosort_bufferSizeExt, hipsparseXcoosortByColumn, hipsparseXcoosortByRow,
};
use crate::data::options::{Direction, Operation};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, Permute, TransA};

pub const COOSORT: Routine = routine("coosort", "conversion", Coosort::declare)
    .named(|name| typed(name, &[Field::M, Field::N, TransA, Permute, BaseA]));

struct CooOutputs {
    rows: Output,
    cols: Output,
    permutation: Option<Output>,
}

/// Checks that the entries of a COO matrix are sorted in place, by row or by column.
struct Coosort(SortParameters);

impl Coosort {
    /// Reads the parameters. A transposed `transA` selects the sort by column.
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let direction = match fields.choice(TransA) {
            Operation::None => Direction::Row,
            Operation::Transpose | Operation::ConjugateTranspose => Direction::Column,
        };
        Box::new(Self(SortParameters::declare(fields, direction)))
    }
}

impl Test for Coosort {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let mut shuffled = ShuffledMatrix::new(&self.0.a, inputs, self.0.direction)?;
        // In COO, an entry can move anywhere, and not only within its row or column.
        inputs.random.shuffle(&mut shuffled.permutation);
        let m = shuffled.m;
        let n = shuffled.n;
        let nnz = shuffled.lines.nnz();
        let major = &shuffled.lines.row_indices();
        let minor = &shuffled.lines.columns;
        let (rows, cols, sort): (_, _, fn(_) -> Call) = match self.0.direction {
            Direction::Row => (major, minor, hipsparseXcoosortByRow),
            Direction::Column => (minor, major, hipsparseXcoosortByColumn),
        };
        let row_ind = shuffled.shuffled_indices(rows);
        let col_ind = shuffled.shuffled_indices(cols);
        let identity = self.0.identity(nnz);
        let runs = runner.run(|session| {
            let rows = session.in_out("rowInd", &row_ind)?;
            let cols = session.in_out("colIndA", &col_ind)?;
            let handle = session.handle;
            let permutation = upload_permutation(session, &identity)?;
            let buffer = session.workspace(|size| hipsparseXcoosort_bufferSizeExt {
                handle,
                m,
                n,
                nnz,
                cooRows: rows,
                cooCols: cols,
                pBufferSizeInBytes: size,
            })?;
            session.compute(sort(hipsparseXcoosortByRow {
                handle,
                m,
                n,
                nnz,
                cooRows: rows,
                cooCols: cols,
                P: permutation.unwrap_or(Pointer::NULL),
                pBuffer: buffer,
            }))?;
            Ok(CooOutputs {
                rows: session.read(rows)?,
                cols: session.read(cols)?,
                permutation: read_permutation(session, permutation)?,
            })
        })?;
        for outputs in &runs {
            checks.compare_indices(&outputs.rows, rows, shuffled.base)?;
            checks.compare_indices(&outputs.cols, cols, shuffled.base)?;
            shuffled.compare_permutation(checks, &outputs.permutation)?;
        }
        Ok(())
    }
}
