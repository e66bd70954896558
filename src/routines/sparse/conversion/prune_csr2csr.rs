//! Tests of `hipsparseXpruneCsr2csr` and `hipsparseXpruneCsr2csrByPercentage`.

use super::pruning::{AcceptedResults, Cutoff, Pruned, Pruning, require_no_nan};
use crate::api::call::Created;
use crate::api::sparse::A;
use crate::api::sparse::conversion::{
    hipsparseCreatePruneInfo, hipsparseXpruneCsr2csr, hipsparseXpruneCsr2csr_bufferSizeExt,
    hipsparseXpruneCsr2csrByPercentage, hipsparseXpruneCsr2csrByPercentage_bufferSizeExt, hipsparseXpruneCsr2csrNnz,
    hipsparseXpruneCsr2csrNnzByPercentage,
};
use crate::data::options::Base;
use crate::data::scalar::Value;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Session, Test};
use crate::reference::prune;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::{CsrParameters, DeviceCsr};
use crate::routines::sparse::{routine, takes_real, typed};
use crate::suite::field::Field::{self, BaseA, BaseB};

pub const PRUNE_CSR2CSR: Routine = routine("prune_csr2csr", "conversion", |fields| {
    PruneCsr::declare(Cutoff::threshold(fields), fields)
})
.named(|name| typed(name, &[Field::M, Field::N, Field::Threshold, BaseA, BaseB]))
.accepting(takes_real);

pub const PRUNE_CSR2CSR_BY_PERCENTAGE: Routine = routine("prune_csr2csr_by_percentage", "conversion", |fields| {
    PruneCsr::declare(Cutoff::percentage(fields), fields)
})
.named(|name| typed(name, &[Field::M, Field::N, Field::Percentage, BaseA, BaseB]))
.accepting(takes_real);

/// Checks that C keeps exactly the entries of the CSR matrix A with `|a| > threshold`. A percentage selects the
/// threshold from A's entries.
struct PruneCsr {
    cutoff: Cutoff,
    a: CsrParameters,
    base_c: Base,
}

impl PruneCsr {
    fn declare(cutoff: Cutoff, fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            cutoff,
            a: CsrParameters::declare(fields, Field::M, Field::N),
            base_c: fields.choice(BaseB),
        })
    }
}

impl Test for PruneCsr {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.a.ty;
        let matrix = require_no_nan(self.a.matrix(inputs)?)?;
        let arrays = self.a.encode(inputs, &matrix);
        let results = checks.reference(|| {
            let thresholds = match self.cutoff {
                Cutoff::Threshold(threshold) => vec![threshold.re],
                Cutoff::Percentage(percentage) => prune::percentile_thresholds(&matrix.values, percentage.re),
            };
            AcceptedResults::new(&matrix, thresholds, ty, self.base_c)
        });
        let pruning = Pruning {
            ty,
            m: matrix.rows,
            n: matrix.cols,
            results: &results,
        };
        runner.execution.values_decide_sizes = true;
        let runs = runner.run(|session| {
            let a = arrays.upload(session, A)?;
            match self.cutoff {
                Cutoff::Threshold(threshold) => by_threshold(session, pruning, a, threshold),
                Cutoff::Percentage(percentage) => by_percentage(session, pruning, a, percentage),
            }
        })?;
        for pruned in &runs {
            pruned.compare(checks)?;
        }
        Ok(())
    }
}

fn by_threshold(session: &mut Session, pruning: Pruning, a: DeviceCsr, threshold: Value) -> CaseResult<Pruned> {
    let handle = session.handle;
    let Pruning { ty, m, n, results } = pruning;
    let threshold = session.scalar("threshold", ty, threshold)?;
    let c = results.allocate_row_ptr(session)?;
    let buffer = session.workspace(|size| hipsparseXpruneCsr2csr_bufferSizeExt {
        handle,
        m,
        n,
        nnzA: a.nnz,
        descrA: a.descr,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        threshold,
        descrC: c.descr,
        csrValC: c.values,
        csrRowPtrC: c.row_ptr,
        csrColIndC: c.col_ind,
        pBufferSizeInBytes: size,
    })?;
    let expected = results.choose(session, |nnz| hipsparseXpruneCsr2csrNnz {
        handle,
        m,
        n,
        nnzA: a.nnz,
        descrA: a.descr,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        threshold,
        descrC: c.descr,
        csrRowPtrC: c.row_ptr,
        nnzTotalDevHostPtr: nnz,
        buffer,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXpruneCsr2csr {
        handle,
        m,
        n,
        nnzA: a.nnz,
        descrA: a.descr,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        threshold,
        descrC: c.descr,
        csrValC: c.values,
        csrRowPtrC: c.row_ptr,
        csrColIndC: c.col_ind,
        buffer,
    })?;
    Ok(Pruned {
        outputs: expected.read(session, c)?,
        expected,
    })
}

fn by_percentage(session: &mut Session, pruning: Pruning, a: DeviceCsr, percentage: Value) -> CaseResult<Pruned> {
    let handle = session.handle;
    let Pruning { m, n, results, .. } = pruning;
    let c = results.allocate_row_ptr(session)?;
    let info = session.create(hipsparseCreatePruneInfo { info: Created })?;
    let buffer = session.workspace(|size| hipsparseXpruneCsr2csrByPercentage_bufferSizeExt {
        handle,
        m,
        n,
        nnzA: a.nnz,
        descrA: a.descr,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        percentage,
        descrC: c.descr,
        csrValC: c.values,
        csrRowPtrC: c.row_ptr,
        csrColIndC: c.col_ind,
        info,
        pBufferSizeInBytes: size,
    })?;
    let expected = results.choose(session, |nnz| hipsparseXpruneCsr2csrNnzByPercentage {
        handle,
        m,
        n,
        nnzA: a.nnz,
        descrA: a.descr,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        percentage,
        descrC: c.descr,
        csrRowPtrC: c.row_ptr,
        nnzTotalDevHostPtr: nnz,
        info,
        buffer,
    })?;
    let c = expected.allocate_entries(session, c)?;
    session.compute(hipsparseXpruneCsr2csrByPercentage {
        handle,
        m,
        n,
        nnzA: a.nnz,
        descrA: a.descr,
        csrValA: a.values,
        csrRowPtrA: a.row_ptr,
        csrColIndA: a.col_ind,
        percentage,
        descrC: c.descr,
        csrValC: c.values,
        csrRowPtrC: c.row_ptr,
        csrColIndC: c.col_ind,
        info,
        buffer,
    })?;
    Ok(Pruned {
        outputs: expected.read(session, c)?,
        expected,
    })
}
