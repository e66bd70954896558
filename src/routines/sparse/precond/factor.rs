//! IC(0) and ILU(0), in place. Those of a matrix of blocks are those of all its blocks' elements.

use super::factor_calls::{BoostSetting, Calls, Ended, Factorisation, Outlook, bsric02, bsrilu02, csric02, csrilu02};
use crate::api::sparse::A;
use crate::api::sparse::choices::SolvePolicy;
use crate::data::dense::Dense;
use crate::data::formats::{Blocks, pad_to_blocks};
use crate::data::generate::{diagonally_dominant, positive_definite, with_full_diagonal};
use crate::data::options::{Diagonal, Fill, Operation};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{
    CaseError, CaseResult, Checks, Inputs, Output, OutputDetails, Positions, Runner, Session, Test, reserve_blocks,
};
use crate::reference::compare::Expected;
use crate::reference::deviation::{Deviation, Deviations};
use crate::reference::factor::{self, Boost};
use crate::reference::factor_error::{expected_cholesky, expected_lu};
use crate::reference::pivots::first_uncertain_pivot;
use crate::routines::Routine;
use crate::routines::sparse::csr::{BlockFormat, CsrArrays, CsrParameters};
use crate::routines::sparse::pivot::{Pivot, with_pivot};
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA, BlockDim, Boosttol, Boostval, Boostvali, DirA, Numericboost};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("csric02", "precond", |fields| {
        Cholesky::declare(fields, CholeskyFunction::Csric02)
    })
    .named(|name| factor_name(name, &[])),
    &routine("bsric02", "precond", |fields| {
        Cholesky::declare(fields, CholeskyFunction::Bsric02)
    })
    .named(|name| factor_name(name, &[BlockDim])),
    &routine("csrilu02", "precond", |fields| {
        Lu::declare(FactorParameters::csr(fields), fields, csrilu02)
    })
    .named(|name| factor_name(name, &[Numericboost, Boosttol, Boostval, Boostvali])),
    &routine("bsrilu02", "precond", |fields| {
        Lu::declare(FactorParameters::bsr(fields), fields, bsrilu02)
    })
    .named(|name| factor_name(name, &[BlockDim, Numericboost, Boosttol, Boostval, Boostvali])),
];

fn factor_name(name: &mut Name, own: &[Field]) {
    typed(name, &[Field::M]);
    name.fields(own).fields(&[DirA, Field::SolvePolicy, BaseA]);
}

/// Gives a pattern values for which a factorisation exists.
type Values = fn(&Sparse, DataType, DataKind, &mut Random) -> Sparse;

pub struct FactorParameters {
    pub csr: CsrParameters,
    policy: SolvePolicy,
    format: BlockFormat,
    pivot: Pivot,
}

/// What the library returned.
struct Factored {
    output: Output,
    matrix: Sparse,
}

impl FactorParameters {
    pub fn csr(fields: &mut Fields) -> Self {
        Self {
            csr: CsrParameters::declare(fields, Field::M, Field::M),
            policy: fields.choice(Field::SolvePolicy),
            format: BlockFormat::CSR,
            pivot: fields.choice(Field::Pivot),
        }
    }

    fn bsr(fields: &mut Fields) -> Self {
        Self {
            format: BlockFormat::declare(fields),
            ..Self::csr(fields)
        }
    }

    /// The case's file, or a generated pattern with `values`, in whole blocks and with the case's pivot.
    pub fn matrix(&self, inputs: &mut Inputs, values: Values) -> CaseResult<Sparse> {
        let (ty, source, dim) = (self.csr.ty, &self.csr.source, self.format.dim);
        let sound = match source.generated_shape() {
            None => source.square_with_diagonal(inputs, ty, dim)?,
            Some((rows, _)) => {
                let size = rows.next_multiple_of(dim);
                let pattern = with_full_diagonal(&source.pattern(inputs, ty, size, size)?, size);
                values(
                    &self.with_whole_blocks(inputs, &pattern)?,
                    ty,
                    inputs.kind,
                    &mut inputs.random,
                )
            }
        };
        let faulty = with_pivot(inputs, &sound, self.pivot, dim);
        // A zero on the diagonal stays one only if nothing is eliminated from its row.
        let stays_zero = |row| self.pivot == Pivot::Numerical && faulty.get(row, row) == Some(ZERO);
        let faulty = faulty.map(|(row, col, value)| if col < row && stays_zero(row) { ZERO } else { value });
        self.with_whole_blocks(inputs, &faulty)
    }

    fn with_whole_blocks(&self, inputs: &mut Inputs, matrix: &Sparse) -> CaseResult<Sparse> {
        reserve_blocks(inputs, self.csr.ty, matrix, self.format.shape())?;
        Ok(pad_to_blocks(matrix, self.format.shape()))
    }

    pub fn encode(&self, inputs: &mut Inputs, matrix: &Sparse) -> CaseResult<CsrArrays> {
        self.format.encode(inputs, self.csr.ty, matrix, self.csr.base)
    }

    /// `reference` has the factors, or else the row in which it broke down. `whole` gives the matrix with both triangles.
    pub fn outlook(&self, reference: &Result<Sparse, usize>, whole: impl FnOnce() -> Sparse) -> Outlook {
        // A generated matrix's diagonal outweighs the rest, unless it is exactly 0.
        let doubt = self
            .csr
            .source
            .generated_shape()
            .is_none()
            .then(whole)
            .and_then(|matrix| {
                first_uncertain_pivot(
                    &matrix,
                    reference.as_ref().map_or_else(|row| row + 1, |factors| factors.rows),
                    self.csr.ty,
                )
            });
        match (doubt, reference) {
            (Some(doubt), _) => Outlook::Open(doubt),
            (None, Ok(_)) => Outlook::Sound,
            (None, &Err(row)) => Outlook::BreaksDown(row),
        }
    }

    pub fn upload(
        &self,
        session: &mut Session,
        arrays: &CsrArrays,
        size: usize,
        outlook: Outlook,
    ) -> CaseResult<Factorisation> {
        let a = arrays.upload_with_values_as(session, A, Role::Output)?;
        Ok(Factorisation {
            a,
            size,
            format: self.format,
            base: self.csr.base,
            policy: self.policy,
            boost: None,
            outlook,
        })
    }

    /// `matrix`, with each entry's index in the library's array of values for its value.
    fn places(&self, matrix: &Sparse) -> Sparse {
        let (shape, direction) = (self.format.shape(), self.format.direction);
        Blocks::of(matrix, shape, direction).expand(&Positions::of(0..matrix.nnz()).0.values, shape, direction)
    }

    /// The outputs of the runs that had any, each decoded to the pattern of `matrix`.
    fn decode(&self, matrix: &Sparse, runs: Vec<Option<Output>>) -> Vec<Factored> {
        let (shape, direction) = (self.format.shape(), self.format.direction);
        let blocks = Blocks::of(matrix, shape, direction);
        let decode = |output: Output| Factored {
            matrix: blocks.expand(&output.array.values(), shape, direction),
            output,
        };
        runs.into_iter().flatten().map(decode).collect()
    }
}

/// After a breakdown there are none.
fn factorise(session: &mut Session, calls: Calls, factorisation: Factorisation) -> CaseResult<Option<Output>> {
    (calls(session, factorisation)? == Ended::Factored)
        .then(|| session.read(factorisation.a.values))
        .transpose()
}

/// What upstream's rules hold the `returned` factors to. Where only the reference broke down, they have nothing.
pub fn reference_factors(reference: &Result<Sparse, usize>, returned: &Sparse) -> Dense {
    Dense::column(reference.as_ref().unwrap_or(returned).values.clone())
}

/// The residual cannot tell IC(0)'s factor from its negative, and need not see a last pivot of 0.
pub fn require_pivots(checks: &mut Checks, factors: &Sparse, is_sound: fn(Value) -> bool) -> CaseResult {
    let unsound = (0..factors.rows).find(|&row| !factors.get(row, row).is_some_and(is_sound));
    checks.require(unsound.is_none() || checks.is_out_of_range(), || {
        format!(
            "no breakdown was reported, but row {} of the factors has no valid pivot",
            unsound.unwrap_or(0)
        )
    })
}

/// `A = L * L^H`
struct Cholesky {
    a: FactorParameters,
    function: CholeskyFunction,
}

#[derive(Clone, Copy, PartialEq)]
enum CholeskyFunction {
    Csric02,
    Bsric02,
}

impl Cholesky {
    fn declare(fields: &mut Fields, function: CholeskyFunction) -> Box<dyn Test> {
        let a = match function {
            CholeskyFunction::Csric02 => FactorParameters::csr(fields),
            CholeskyFunction::Bsric02 => FactorParameters::bsr(fields),
        };
        Box::new(Self { a, function })
    }

    fn calls(&self) -> Calls {
        match self.function {
            CholeskyFunction::Csric02 => csric02,
            CholeskyFunction::Bsric02 => bsric02,
        }
    }

    /// For a matrix that has such a pivot: the case runs only if it is about that, and the library promises to report it.
    fn require_report_of_negative_pivot(&self, device: &Runner) -> CaseResult {
        if self.a.pivot != Pivot::Sound {
            return Err(CaseError::unrunnable(
                "the matrix has a negative pivot before the zero that the case asks for",
            ));
        }
        if self.function == CholeskyFunction::Csric02 && !device.conventions().csric02_reports_negative_pivots {
            return Err(CaseError::unrunnable(
                "the matrix has a negative pivot, and this routine reports only one of 0",
            ));
        }
        Ok(())
    }
}

impl Test for Cholesky {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let is_unread = |row: usize, col: usize| row / self.a.format.dim < col / self.a.format.dim;
        let matrix = self.a.matrix(inputs, positive_definite)?;
        let matrix = matrix.map(|(row, col, value)| if is_unread(row, col) { real(f64::NAN) } else { value });
        let lower = matrix.triangle(Fill::Lower, Diagonal::NonUnit);
        if lower.entries().any(|(row, col, value)| row == col && value.im != 0.0) {
            return Err(CaseError::unrunnable(
                "the routine needs a Hermitian matrix, and this one's diagonal is not real",
            ));
        }
        let reference = checks.reference(|| factor::cholesky(&lower));
        let is_negative = reference.as_ref().is_err_and(|breakdown| breakdown.is_negative);
        let reference = reference.map_err(|breakdown| breakdown.row);
        let outlook = checks.reference(|| self.a.outlook(&reference, || hermitian(&lower)));
        if is_negative && matches!(outlook, Outlook::BreaksDown(_)) {
            self.require_report_of_negative_pivot(device)?;
        }
        let arrays = self.a.encode(inputs, &matrix)?;

        let runs = device.run(|session| {
            let factorisation = self.a.upload(session, &arrays, matrix.rows, outlook)?;
            factorise(session, self.calls(), factorisation)
        })?;

        checks.count_checked(0);
        for Factored {
            output,
            matrix: returned,
        } in self.a.decode(&matrix, runs)
        {
            let factor = returned.triangle(Fill::Lower, Diagonal::NonUnit);
            let mut residual = factor::residual(&lower, &factor, &factor, self.a.csr.ty);
            if let Outlook::Open(doubt) = outlook {
                factor::allow_negative_pivots(&mut residual, &lower, &factor, doubt.row);
            }
            let variants = |deviations: Deviations| {
                let is_offered = deviations.is_only(Deviation::ConjugatesOtherFactor);
                is_offered.then(|| factor::residual_conjugating_other_factor(&lower, &factor, self.a.csr.ty))
            };
            let data = OutputDetails {
                positions: Some(&|| {
                    let lower = self.a.places(&matrix).triangle(Fill::Lower, Diagonal::NonUnit);
                    Positions(Dense::column(lower.values))
                }),
                factors: Some(&|| Some(expected_cholesky(&lower, reference.as_ref().ok()?, self.a.csr.ty))),
                residual_variants: Some(&variants),
                ..OutputDetails::default()
            };
            let direct = || reference_factors(&reference, &factor);
            checks.compare_residual(&output, &factor.values, &residual, direct, data)?;
            require_pivots(checks, &factor, |pivot| pivot.re > 0.0)?;
            let upper = |matrix: &Sparse| matrix.filter(|(row, col, _)| row < col).values;
            let unchanged = Expected::exactly(Dense::column(upper(&matrix)));
            let details = OutputDetails {
                positions: Some(&|| Positions(Dense::column(upper(&self.a.places(&matrix))))),
                ..OutputDetails::default()
            };
            checks.compare_values_with(&output, &upper(&returned), &unchanged, details)?;
        }
        Ok(())
    }
}

fn hermitian(lower: &Sparse) -> Sparse {
    let upper = lower
        .apply(Operation::ConjugateTranspose)
        .filter(|(row, col, _)| row < col);
    Sparse::from_entries(lower.rows, lower.cols, lower.entries().chain(upper.entries()).collect())
}

/// `A = L * U`
struct Lu {
    a: FactorParameters,
    boost: BoostSetting,
    calls: Calls,
}

impl Lu {
    fn declare(a: FactorParameters, fields: &mut Fields, calls: Calls) -> Box<dyn Test> {
        let ty = a.csr.ty;
        // The arguments of a boost are checked only where it is on.
        let is_enabled = fields.flag(Numericboost) || fields.context.is_bad_arg;
        let boost = Boost {
            tolerance: fields.real(Boosttol),
            value: fields.scalar(ty, Boostval, Boostvali),
        };
        let can_replace = boost.tolerance >= 0.0 && boost.value != ZERO && boost.value.is_finite();
        fields.require(
            !is_enabled || can_replace,
            "the suite's boost needs a `boosttol` of 0 or more, and a finite `boostval` other than 0",
        );
        Box::new(Self {
            a,
            boost: BoostSetting { ty, is_enabled, boost },
            calls,
        })
    }
}

impl Test for Lu {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.a.matrix(inputs, diagonally_dominant)?;
        let boost = self.boost.is_enabled.then_some(self.boost.boost);
        let reference = checks.reference(|| factor::lu(&matrix, boost));
        let outlook = match (boost, &reference) {
            (None, _) => checks.reference(|| self.a.outlook(&reference, || matrix.clone())),
            // A boost replaces whatever pivot is in doubt.
            (Some(_), Ok(_)) => Outlook::Sound,
            (Some(_), &Err(row)) => Outlook::BreaksDown(row),
        };
        let arrays = self.a.encode(inputs, &matrix)?;

        let runs = device.run(|session| {
            let factorisation = self.a.upload(session, &arrays, matrix.rows, outlook)?;
            factorise(
                session,
                self.calls,
                Factorisation {
                    boost: Some(self.boost),
                    ..factorisation
                },
            )
        })?;

        checks.count_checked(0);
        for Factored {
            output,
            matrix: factors,
        } in self.a.decode(&matrix, runs)
        {
            let direct = || reference_factors(&reference, &factors);
            let (residual, unboosted) = factor::lu_residual(&matrix, &factors, boost, self.a.csr.ty);
            if let Some(row) = unboosted {
                let message = format!("the pivot of row {row} is within the tolerance, but was not boosted");
                checks.fail_by_deviation(&output, Deviation::SkipsBoost, message)?;
            }
            let details = OutputDetails {
                positions: Some(&|| Positions(Dense::column(self.a.places(&matrix).values))),
                factors: Some(&|| Some(expected_lu(&matrix, reference.as_ref().ok()?, self.a.csr.ty))),
                ..OutputDetails::default()
            };
            checks.compare_residual(&output, &factors.values, &residual, direct, details)?;
            require_pivots(checks, &factors, |pivot| pivot != ZERO)?;
        }
        Ok(())
    }
}
