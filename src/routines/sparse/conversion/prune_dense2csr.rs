//! Tests of `hipsparseXpruneDense2csr` and `hipsparseXpruneDense2csrByPercentage`.

use super::pruning::{AcceptedResults, Cutoff, Pruned, Pruning, require_no_nan};
use crate::api::call::{Created, Pointer};
use crate::api::sparse::conversion::{
    hipsparseCreatePruneInfo, hipsparseXpruneDense2csr, hipsparseXpruneDense2csr_bufferSizeExt,
    hipsparseXpruneDense2csrByPercentage, hipsparseXpruneDense2csrByPercentage_bufferSizeExt,
    hipsparseXpruneDense2csrNnz, hipsparseXpruneDense2csrNnzByPercentage,
};
use crate::data::scalar::Value;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::reference::prune;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::common::dense_operand::{DenseLayout, DenseOperand};
use crate::routines::sparse::{routine, takes_real, typed};
use crate::suite::field::Field::{self, BaseA, Lda};

pub const PRUNE_DENSE2CSR: Routine = routine("prune_dense2csr", "conversion", |fields| {
    PruneDense::declare(Cutoff::threshold(fields), fields)
})
.named(|name| typed(name, &[Field::M, Field::N, Lda, Field::Threshold, BaseA]))
.accepting(takes_real);

pub const PRUNE_DENSE2CSR_BY_PERCENTAGE: Routine = routine("prune_dense2csr_by_percentage", "conversion", |fields| {
    PruneDense::declare(Cutoff::percentage(fields), fields)
})
.named(|name| typed(name, &[Field::M, Field::N, Lda, Field::Percentage, BaseA]))
.accepting(takes_real);

/// Checks that C keeps exactly the elements of the dense matrix A with `|a| > threshold`. A percentage selects the
/// threshold from A's elements.
struct PruneDense {
    cutoff: Cutoff,
    /// The parameters of the matrix. Its index base is used for the result.
    matrix: CsrParameters,
    layout: DenseLayout,
}

impl PruneDense {
    fn declare(cutoff: Cutoff, fields: &mut Fields) -> Box<dyn Test> {
        let matrix = CsrParameters::declare(fields, Field::M, Field::N);
        Box::new(Self {
            cutoff,
            matrix,
            layout: DenseLayout::column_major(fields, Lda),
        })
    }
}

impl Test for PruneDense {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.matrix.ty;
        let matrix = require_no_nan(self.matrix.matrix(inputs)?)?;
        let dense = DenseOperand::of_sparse(inputs, ty, &matrix, self.layout)?;
        inputs.register_matrix("matrix", &matrix);
        let results = checks.reference(|| {
            let thresholds = match self.cutoff {
                Cutoff::Threshold(threshold) => vec![threshold.re],
                // The percentage counts the zeros of the dense matrix too.
                Cutoff::Percentage(percentage) => {
                    prune::percentile_thresholds(&dense.values_before().values, percentage.re)
                }
            };
            AcceptedResults::new(&matrix, thresholds, ty, self.matrix.base)
        });
        let pruning = Pruning {
            ty,
            m: matrix.rows,
            n: matrix.cols,
            results: &results,
        };
        runner.execution.values_decide_sizes = true;
        let runs = runner.run(|session| {
            let a = dense.upload(session, Role::Input)?;
            match self.cutoff {
                Cutoff::Threshold(threshold) => by_threshold(session, pruning, a, dense.ld, threshold),
                Cutoff::Percentage(percentage) => by_percentage(session, pruning, a, dense.ld, percentage),
            }
        })?;
        for pruned in &runs {
            pruned.compare(checks)?;
        }
        Ok(())
    }
}

fn by_threshold(
    session: &mut Session,
    pruning: Pruning,
    a: Pointer,
    lda: usize,
    threshold: Value,
) -> CaseResult<Pruned> {
    let handle = session.handle;
    let Pruning { ty, m, n, results } = pruning;
    let threshold = session.scalar("threshold", ty, threshold)?;
    let c = results.allocate_row_ptr(session)?;
    let buffer = session.workspace(|size| hipsparseXpruneDense2csr_bufferSizeExt {
        handle,
        m,
        n,
        A: a,
        lda,
        threshold,
        descr: c.descr,
        csrVal: c.values,
        csrRowPtr: c.row_ptr,
        csrColInd: c.col_ind,
        pBufferSizeInBytes: size,
    })?;
    let expected = results.choose(session, |nnz| hipsparseXpruneDense2csrNnz {
        handle,
        m,
        n,
        A: a,
        lda,
        threshold,
        descr: c.descr,
        csrRowPtr: c.row_ptr,
        nnzTotalDevHostPtr: nnz,
        buffer,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXpruneDense2csr {
        handle,
        m,
        n,
        A: a,
        lda,
        threshold,
        descr: c.descr,
        csrVal: c.values,
        csrRowPtr: c.row_ptr,
        csrColInd: c.col_ind,
        buffer,
    })?;
    Ok(Pruned {
        outputs: expected.read(session, c)?,
        expected,
    })
}

fn by_percentage(
    session: &mut Session,
    pruning: Pruning,
    a: Pointer,
    lda: usize,
    percentage: Value,
) -> CaseResult<Pruned> {
    let handle = session.handle;
    let Pruning { m, n, results, .. } = pruning;
    let c = results.allocate_row_ptr(session)?;
    let info = session.create(hipsparseCreatePruneInfo { info: Created })?;
    let buffer = session.workspace(|size| hipsparseXpruneDense2csrByPercentage_bufferSizeExt {
        handle,
        m,
        n,
        A: a,
        lda,
        percentage,
        descr: c.descr,
        csrVal: c.values,
        csrRowPtr: c.row_ptr,
        csrColInd: c.col_ind,
        info,
        pBufferSizeInBytes: size,
    })?;
    let expected = results.choose(session, |nnz| hipsparseXpruneDense2csrNnzByPercentage {
        handle,
        m,
        n,
        A: a,
        lda,
        percentage,
        descr: c.descr,
        csrRowPtr: c.row_ptr,
        nnzTotalDevHostPtr: nnz,
        info,
        buffer,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXpruneDense2csrByPercentage {
        handle,
        m,
        n,
        A: a,
        lda,
        percentage,
        descr: c.descr,
        csrVal: c.values,
        csrRowPtr: c.row_ptr,
        csrColInd: c.col_ind,
        info,
        buffer,
    })?;
    Ok(Pruned {
        outputs: expected.read(session, c)?,
        expected,
    })
}
