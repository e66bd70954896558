//! The matrix of an incomplete factorisation, and the checks that IC(0) and ILU(0) share.
//!
//! The factors of a BSR matrix are those of the CSR matrix that has every element of its blocks as an entry, so one
//! reference serves both formats.

use std::cell::LazyCell;

use super::factor_calls::{ExpectedPivot, FactorCalls, Factorisation};
use crate::api::sparse::A;
use crate::api::sparse::choices::SolvePolicy;
use crate::data::dense::Dense;
use crate::data::formats::{Blocks, pad_to_blocks};
use crate::data::generate::with_full_diagonal;
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Positions, Session, reserve_blocks};
use crate::reference::pivots::first_uncertain_pivot;
use crate::routines::sparse::common::csr_matrix::{BlockFormat, CsrArrays, CsrParameters, DeviceCsr};
use crate::routines::sparse::common::pivot::{Pivot, with_lasting_zero_pivots, with_zero_pivot};
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, BaseA, DirA};
use crate::suite::name::Name;

/// Writes a factorisation's case name, with the routine's `extra` fields after the size.
pub fn factor_name(name: &mut Name, extra: &[Field]) {
    typed(name, &[Field::M]);
    name.fields(extra).fields(&[DirA, Field::SolvePolicy, BaseA]);
}

/// The reference's factors, or the row of its zero pivot. A residual does not need them, so most cases never compute
/// them.
pub type ReferenceFactors<'a> = LazyCell<Result<Sparse, usize>, Box<dyn FnOnce() -> Result<Sparse, usize> + 'a>>;

/// A function that fills a pattern with values for which a factorisation exists.
type ValueGenerator = fn(&Sparse, DataType, DataKind, &mut Random) -> Sparse;

/// The parts in which IC(0) and ILU(0) differ.
pub trait Factoriser: Sync {
    fn parameters(&self) -> &FactorParameters;

    fn calls(&self) -> &'static dyn FactorCalls;

    /// Returns the case's matrix, as the library is given it.
    fn matrix(&self, inputs: &mut Inputs) -> CaseResult<Sparse>;

    /// Checks the factors of `matrix` in each of `outputs`.
    fn compare(
        &self,
        checks: &mut Checks,
        matrix: &Sparse,
        expected_pivot: ExpectedPivot,
        outputs: &[Output],
    ) -> CaseResult;
}

/// The parameters that all four factorisations have.
pub struct FactorParameters {
    pub csr: CsrParameters,
    policy: SolvePolicy,
    pub format: BlockFormat,
    pub pivot: Pivot,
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

    pub fn bsr(fields: &mut Fields) -> Self {
        Self {
            format: BlockFormat::declare(fields),
            ..Self::csr(fields)
        }
    }

    /// Reads the case's file, or generates a pattern and fills it with `values`. The result has whole blocks, and the
    /// zero pivot that the case asks for.
    pub fn matrix(&self, inputs: &mut Inputs, values: ValueGenerator) -> CaseResult<Sparse> {
        let ty = self.csr.ty;
        let source = &self.csr.source;
        let dim = self.format.dim;
        let regular = match source.generated_shape() {
            None => source.square_with_diagonal(inputs, ty, dim)?,
            Some((rows, _)) => {
                let size = rows.next_multiple_of(dim);
                let pattern = with_full_diagonal(&source.pattern(inputs, ty, size, size)?, size);
                let pattern = self.with_whole_blocks(inputs, pattern)?;
                values(&pattern, ty, inputs.kind, &mut inputs.random)
            }
        };
        let mut faulty = with_zero_pivot(inputs, regular, self.pivot, dim);
        if self.pivot == Pivot::Numerical {
            faulty = with_lasting_zero_pivots(&faulty);
        }
        self.with_whole_blocks(inputs, faulty)
    }

    fn with_whole_blocks(&self, inputs: &mut Inputs, matrix: Sparse) -> CaseResult<Sparse> {
        let shape = self.format.shape();
        let has_whole_blocks = reserve_blocks(inputs, self.csr.ty, &matrix, shape)? == matrix.nnz();
        Ok(if has_whole_blocks {
            matrix
        } else {
            pad_to_blocks(&matrix, shape)
        })
    }

    /// Returns whether the matrix was generated so that no factorisation of it can break down.
    pub fn cannot_break_down(&self) -> bool {
        self.csr.source.generated_shape().is_some() && self.pivot == Pivot::Sound
    }

    pub fn encode(&self, inputs: &mut Inputs, matrix: &Sparse) -> CaseResult<CsrArrays> {
        self.format.encode(inputs, self.csr.ty, matrix, self.csr.base)
    }

    /// Returns the zero-pivot result that the library must report.
    ///
    /// `whole` returns the matrix with both triangles.
    pub fn expected_pivot(&self, reference: &ReferenceFactors, whole: impl FnOnce() -> Sparse) -> ExpectedPivot {
        if self.cannot_break_down() {
            return ExpectedPivot::NoZero;
        }
        let reference = &**reference;
        // Only a file can have a pivot near zero. A generated diagonal entry either dominates its row or is exactly 0.
        let is_file = self.csr.source.generated_shape().is_none();
        let rows_reached = match reference {
            Ok(factors) => factors.rows,
            Err(row) => row + 1,
        };
        let near_zero = if is_file {
            first_uncertain_pivot(&whole(), rows_reached, self.csr.ty)
        } else {
            None
        };
        match (near_zero, reference) {
            (Some(pivot), _) => ExpectedPivot::Uncertain(pivot),
            (None, Ok(_)) => ExpectedPivot::NoZero,
            (None, &Err(row)) => ExpectedPivot::ZeroAt(row),
        }
    }

    /// Uploads the matrix, whose values the factors will overwrite.
    pub fn upload(
        &self,
        session: &mut Session,
        arrays: &CsrArrays,
        size: usize,
        expected_pivot: ExpectedPivot,
    ) -> CaseResult<Factorisation> {
        let a = arrays.upload_with_values_as(session, A, Role::Output)?;
        Ok(self.factorisation(a, size, expected_pivot))
    }

    /// Returns the factorisation of a matrix that is on the device.
    pub fn factorisation(&self, a: DeviceCsr, size: usize, expected_pivot: ExpectedPivot) -> Factorisation {
        Factorisation {
            a,
            size,
            format: self.format,
            base: self.csr.base,
            policy: self.policy,
            boost: None,
            expected_pivot,
        }
    }

    /// Returns `matrix` with each value replaced by its index in the library's array of values.
    pub fn value_indices(&self, matrix: &Sparse) -> Sparse {
        let shape = self.format.shape();
        let direction = self.format.direction;
        Blocks::of(matrix, shape, direction).expand(&Positions::of(0..matrix.nnz()).0.values, shape, direction)
    }

    /// Calls `check` with the factors of each distinct output, decoded into the pattern of `matrix`.
    ///
    /// A case that ended in a zero pivot has no outputs, and still counts as checked.
    pub fn check_each(
        &self,
        checks: &mut Checks,
        matrix: &Sparse,
        outputs: &[Output],
        check: impl Fn(&mut Checks, &Output, &Sparse) -> CaseResult,
    ) -> CaseResult {
        let shape = self.format.shape();
        checks.check_each_output(outputs, |checks, output| {
            let values = output.array.values();
            let factors = if shape == (1, 1) {
                matrix.with_values(values)
            } else {
                let (_, indices) = Blocks::pattern_of(matrix, shape, self.format.direction);
                matrix.with_values(indices.into_iter().map(|index| values[index]).collect())
            };
            check(checks, output, &factors)
        })
    }
}

/// Returns the values that upstream's tolerance rules compare the `returned` factors with.
///
/// If the reference met a zero pivot and the library did not, there are no such values, and the factors are compared
/// with themselves.
pub fn reference_factors(reference: &Result<Sparse, usize>, returned: &Sparse) -> Dense {
    Dense::column(reference.as_ref().unwrap_or(returned).values.clone())
}

/// Checks that every diagonal entry of `factors` is a valid pivot.
///
/// The residual alone cannot tell IC(0)'s factor from its negative, and may miss a zero in the last pivot.
pub fn require_pivots(checks: &mut Checks, factors: &Sparse, is_valid: fn(Value) -> bool) -> CaseResult {
    let invalid_row = (0..factors.rows).find(|&row| !factors.get(row, row).is_some_and(is_valid));
    checks.require(invalid_row.is_none() || checks.is_out_of_range(), || {
        format!(
            "no breakdown was reported, but row {} of the factors has no valid pivot",
            invalid_row.unwrap_or(0)
        )
    })
}
