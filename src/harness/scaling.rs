//! Moves a case's data towards an end of their type's range, as the field `data_exponent` asks.
//!
//! Every floating-point array is multiplied by the same power of two on its way to the device. That is exact. It leaves
//! the solution of a system as it is, and multiplies a norm by the same power, which is taken out again when the norm is
//! read. So the routine, its reference and its bounds are those of the unscaled case, and nothing is excused.

use super::case_error::{CaseError, CaseResult};
use super::parameters::Fields;
use crate::api::blas::variables::rejects_abnormal_values;
use crate::data::array::Array;
use crate::data::scalar::ZERO;
use crate::reference::range::largest;
use crate::suite::field::Field;
use crate::suite::record::Record;

/// The largest `data_exponent` in magnitude. Twice as much would fit no type.
const MAX_EXPONENT: u64 = 1000;
/// The factor by which the scaled values must stay inside the range. Sums of them then do not overflow, and their rounding
/// errors do not underflow.
const HEADROOM: f64 = (1u64 << 32) as f64;

/// The effect that multiplying all of a routine's arrays by one factor has on its result.
#[derive(Clone, Copy, PartialEq)]
pub enum Homogeneity {
    /// The result stays, as the solution of a system or the position of a maximum does.
    Invariant,
    /// The result is multiplied by the same factor, as a norm is.
    Linear,
}

/// The powers of two by which a case's inputs are multiplied, and its results are.
#[derive(Clone, Copy, Default)]
pub(super) struct Scaling {
    inputs: i32,
    pub results: i32,
}

impl Scaling {
    /// Reads `data_exponent` for a routine. `homogeneity` is `None` if the routine cannot be scaled.
    pub fn declare(fields: &mut Fields, record: &Record, homogeneity: Option<Homogeneity>) -> Self {
        if !record.flag(Field::DataExponent) {
            return Self::default();
        }
        let exponent = fields.integer(Field::DataExponent);
        let has_unit_diagonal = record.letter(Field::Diag) == 'U' || record.flag(Field::DiagType);
        let has_file = fields.context.has_given_matrix || record.matrix_name().is_some();
        fields.require(homogeneity.is_some(), "only norms and solves take a `data_exponent`");
        fields.require(!has_unit_diagonal, "a `data_exponent` cannot scale a unit diagonal");
        fields.require(!has_file, "a `data_exponent` scales only generated matrices");
        fields.require(
            exponent.unsigned_abs() <= MAX_EXPONENT,
            "`data_exponent` is beyond the limit of 1000",
        );
        fields.require(!rejects_abnormal_values(), CaseError::ABNORMAL_DATA);
        let inputs = exponent as i32;
        Self {
            inputs,
            results: if homogeneity == Some(Homogeneity::Linear) {
                inputs
            } else {
                0
            },
        }
    }

    /// Returns `array` as the library is given it, or `None` if that is `array` itself.
    pub fn input(self, array: &Array) -> CaseResult<Option<Array>> {
        if self.inputs == 0 || array.ty.is_integer() {
            return Ok(None);
        }
        let factor = 2f64.powi(self.inputs);
        let range = array.ty.smallest_normal() * HEADROOM..=largest(array.ty) / HEADROOM;
        let mut values = (0..array.len()).map(|index| array.get(index));
        if values.any(|value| value.is_finite() && value != ZERO && !range.contains(&(value.l1_norm() * factor))) {
            return Err(CaseError::out_of_range());
        }
        let mut scaled = array.clone();
        multiply(&mut scaled, factor);
        Ok(Some(scaled))
    }

    /// Turns a result of the library's into that of the unscaled case.
    pub fn undo(self, result: &mut Array) {
        if self.results != 0 {
            multiply(result, 2f64.powi(-self.results));
        }
    }
}

/// Multiplies the finite elements of `array` by `factor`. The others may be poison, whose bits must stay.
fn multiply(array: &mut Array, factor: f64) {
    for index in 0..array.len() {
        let value = array.get(index);
        if value.is_finite() {
            array.set(index, value * factor);
        }
    }
}
