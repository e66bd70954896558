//! Freivalds's check that a large product of small integers is exactly right, in quadratic time.
//!
//! Both sides of `result = alpha * A * B + beta * C` are multiplied by a matrix R of four columns of uniform 16-bit
//! integers, and the right side is computed as `alpha * A * (B * R) + beta * C * R`. Each product is used only if its
//! own error bound in `f64` is 0, so nothing is rounded.
//!
//! Take an element of the result that is wrong. Whatever the rest of a column of R, the 2^16 values of that element's
//! factor give 2^16 different values of its row, of which at most one agrees. The four columns are independent, so a
//! wrong result is confirmed with probability at most 2^-64.

use super::term::Operands;
use super::{BoundedFormula, Formula, Results};
use crate::data::array::Array;
use crate::data::random::Random;
use crate::data::scalar::{DataType, Value, real};
use crate::data::view::{Structure, View};
use crate::reference::matrix_ref::MatrixRef;

const RANDOM_COLUMNS: usize = 4;
const RANDOM_VALUES: usize = 1 << 16;
/// The number of real multiplications of the full reference that take as long as this check spends on one element.
const PRODUCTS_PER_ELEMENT: usize = 64;

/// Returns `array` as a matrix that has as many columns as R.
fn as_matrix(array: &Array) -> MatrixRef<'_> {
    let rows = array.len() / RANDOM_COLUMNS;
    MatrixRef::new(array, 0, View::matrix(rows, RANDOM_COLUMNS, rows))
}

/// Returns the values of `formula`, or `None` if computing them in `ty` may have rounded.
fn exact_values(formula: Formula, ty: DataType) -> Option<Vec<Value>> {
    let expected = formula.within(ty).expected();
    expected
        .bounds
        .iter()
        .all(|&bound| bound == 0.0)
        .then_some(expected.values.values)
}

impl BoundedFormula<'_> {
    /// Returns whether Freivalds's check applies to a result with this layout, and is faster than the full reference.
    pub fn suits_freivalds(&self, result: &View) -> bool {
        let Formula { rows, cols, .. } = self.formula;
        let weight = if self.is_complex() { 3 } else { 1 };
        let is_large_product = |operands: Operands| {
            matches!(operands, Operands::Product(a, _) if {
                let elements = (rows + cols) * a.cols() + 2 * rows * cols;
                (weight * rows * cols).saturating_mul(a.cols()) > PRODUCTS_PER_ELEMENT * elements
            })
        };
        // bf16 holds no odd number beyond 256, so such a result is hardly ever exact.
        result.structure == Structure::General
            && self.arithmetic.output != DataType::BF16
            && self.formula.live_terms().any(|term| is_large_product(term.operands))
    }

    /// Returns whether Freivalds's check shows that all `results` are exactly right. If it does not, they may still be.
    pub fn is_confirmed_by_freivalds(&self, results: &Results, random: &mut Random) -> bool {
        let ty = if self.is_complex() {
            DataType::C64
        } else {
            DataType::F64
        };
        let len = self.formula.cols * RANDOM_COLUMNS;
        let values: Vec<Value> = (0..len).map(|_| real(random.below(RANDOM_VALUES) as f64)).collect();
        let array = Array::from_values(DataType::F64, &values);
        let r = as_matrix(&array);
        let Some(want) = self.times(r, ty) else { return false };
        results.arrays.iter().all(|array| {
            let result = MatrixRef::new(array, results.start, results.view);
            exact_values(Formula::product(result, r), ty).is_some_and(|got| got == want)
        })
    }

    /// Returns the exact product of this formula and `r`, or `None` if it may round or has another kind of term.
    fn times(&self, r: MatrixRef, ty: DataType) -> Option<Vec<Value>> {
        let mut factors = Vec::new();
        for term in self.formula.live_terms() {
            factors.push(match term.operands {
                Operands::Matrix(a) => (a, None),
                Operands::Product(a, b) => (
                    a,
                    Some(Array::from_values(ty, &exact_values(Formula::product(b, r), ty)?)),
                ),
                _ => return None,
            });
        }
        let terms = self.formula.live_terms().zip(&factors).map(|(term, (a, b_times_r))| {
            let product = Formula::product(*a, b_times_r.as_ref().map_or(r, as_matrix));
            match term.factor {
                Some(factor) => product.scaled(factor),
                None => product,
            }
        });
        exact_values(terms.reduce(Formula::plus)?, ty)
    }
}
