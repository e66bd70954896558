//! Pruning, which drops a matrix's small entries: those up to a threshold, or a percentage of them all.

use super::prune_calls::{Pruning, Results};
use crate::api::sparse::A;
use crate::data::options::Base;
use crate::data::scalar::{DataType, Value, real};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseError, CaseResult, Checks, Inputs, Runner, Test};
use crate::reference::prune;
use crate::routines::Routine;
use crate::routines::sparse::csr::CsrParameters;
use crate::routines::sparse::dense::{DenseOperand, Storage};
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, takes_real, typed};
use crate::suite::field::Field::{self, BaseA, BaseB, Lda};

pub const ROUTINES: &[&Routine] = &[
    &routine("prune_csr2csr", "conversion", |fields| {
        PruneCsr::declare(Cutoff::threshold(fields), fields)
    })
    .named(|name| typed(name, &[Field::M, Field::N, Field::Threshold, BaseA, BaseB]))
    .accepting(takes_real),
    &routine("prune_csr2csr_by_percentage", "conversion", |fields| {
        PruneCsr::declare(Cutoff::percentage(fields), fields)
    })
    .named(|name| typed(name, &[Field::M, Field::N, Field::Percentage, BaseA, BaseB]))
    .accepting(takes_real),
    &routine("prune_dense2csr", "conversion", |fields| {
        PruneDense::declare(Cutoff::threshold(fields), fields)
    })
    .named(|name| typed(name, &[Field::M, Field::N, Lda, Field::Threshold, BaseA]))
    .accepting(takes_real),
    &routine("prune_dense2csr_by_percentage", "conversion", |fields| {
        PruneDense::declare(Cutoff::percentage(fields), fields)
    })
    .named(|name| typed(name, &[Field::M, Field::N, Lda, Field::Percentage, BaseA]))
    .accepting(takes_real),
];

/// As the case's type holds it.
#[derive(Clone, Copy)]
enum Cutoff {
    Threshold(Value),
    Percentage(Value),
}

impl Cutoff {
    fn threshold(fields: &mut Fields) -> Self {
        let threshold = fields.real(Field::Threshold);
        fields.require(threshold >= 0.0, "the suite's `threshold` must be 0 or more");
        Self::Threshold(fields.ty().round(real(threshold)))
    }

    fn percentage(fields: &mut Fields) -> Self {
        let percentage = fields.real(Field::Percentage);
        fields.require(
            (0.0..=100.0).contains(&percentage),
            "the suite's `percentage` must be from 0 to 100",
        );
        Self::Percentage(fields.ty().round(real(percentage)))
    }
}

/// The API does not say whether a NaN is above a threshold.
pub fn orderable(matrix: Sparse) -> CaseResult<Sparse> {
    match matrix.values.iter().any(|value| value.is_nan()) {
        true => Err(CaseError::unrunnable(
            "the routine orders entries by size, and this matrix has a NaN",
        )),
        false => Ok(matrix),
    }
}

fn results(matrix: &Sparse, thresholds: Vec<f64>, ty: DataType, base: Base) -> Results {
    Results(
        thresholds
            .into_iter()
            .map(|threshold| ExpectedCsr::new(ty, prune::above(matrix, threshold), base))
            .collect(),
    )
}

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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (ty, matrix) = (self.a.ty, orderable(self.a.matrix(inputs)?)?);
        let arrays = self.a.encode(inputs, &matrix);
        let results = checks.reference(|| {
            let thresholds = match self.cutoff {
                Cutoff::Threshold(threshold) => vec![threshold.re],
                Cutoff::Percentage(percentage) => prune::percentile_thresholds(&matrix.values, percentage.re),
            };
            results(&matrix, thresholds, ty, self.base_c)
        });
        let pruning = Pruning {
            ty,
            m: matrix.rows,
            n: matrix.cols,
            results: &results,
        };
        let runs = device.run(|session| {
            let a = arrays.upload(session, A)?;
            match self.cutoff {
                Cutoff::Threshold(threshold) => pruning.csr_by_threshold(session, a, threshold),
                Cutoff::Percentage(percentage) => pruning.csr_by_percentage(session, a, percentage),
            }
        })?;
        runs.iter().try_for_each(|pruned| pruned.compare(checks))
    }
}

struct PruneDense {
    cutoff: Cutoff,
    /// The matrix, and the base of the result.
    matrix: CsrParameters,
    storage: Storage,
}

impl PruneDense {
    fn declare(cutoff: Cutoff, fields: &mut Fields) -> Box<dyn Test> {
        let matrix = CsrParameters::declare(fields, Field::M, Field::N);
        Box::new(Self {
            cutoff,
            matrix,
            storage: Storage::column_major(fields, Lda),
        })
    }
}

impl Test for PruneDense {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (ty, matrix) = (self.matrix.ty, orderable(self.matrix.matrix(inputs)?)?);
        let dense = DenseOperand::of_sparse(inputs, ty, &matrix, self.storage)?;
        inputs.register_matrix("matrix", &matrix);
        let results = checks.reference(|| {
            let thresholds = match self.cutoff {
                Cutoff::Threshold(threshold) => vec![threshold.re],
                // The zeros count too.
                Cutoff::Percentage(percentage) => prune::percentile_thresholds(&dense.given().values, percentage.re),
            };
            results(&matrix, thresholds, ty, self.matrix.base)
        });
        let pruning = Pruning {
            ty,
            m: matrix.rows,
            n: matrix.cols,
            results: &results,
        };
        let runs = device.run(|session| {
            let a = dense.upload(session, Role::Input)?;
            match self.cutoff {
                Cutoff::Threshold(threshold) => pruning.dense_by_threshold(session, a, dense.ld, threshold),
                Cutoff::Percentage(percentage) => pruning.dense_by_percentage(session, a, dense.ld, percentage),
            }
        })?;
        runs.iter().try_for_each(|pruned| pruned.compare(checks))
    }
}
