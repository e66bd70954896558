//! The reference for SDDMM, a product of dense matrices of which only some elements are computed.

use super::range::Scaling;
use super::sums::Sums;
use super::tolerance::Grain;
use crate::data::dense::Dense;
use crate::data::scalar::{ZERO, modulus};

/// Returns the elements of `a * b` at `positions`, as one column.
pub fn sampled_product(a: &Dense, b: &Dense, positions: &[(usize, usize)]) -> Sums {
    assert_eq!(a.cols, b.rows, "the operands of a product must conform");
    let element = |&(row, col): &(usize, usize)| {
        let terms = (0..a.cols).map(|inner| a[(row, inner)] * b[(inner, col)]);
        terms.fold((ZERO, 0.0), |(sum, magnitude), term| {
            (sum + term, magnitude + modulus(term))
        })
    };
    let (values, magnitudes) = positions.iter().map(element).unzip();
    Sums {
        values: Dense::column(values),
        magnitudes,
        terms: vec![a.cols as u32; positions.len()],
        multiplications: 1,
        scaling: Scaling::NONE,
        products: (a.cols * positions.len()) as u64,
        grain: Grain::of(&a.values).times(Grain::of(&b.values)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scalar::real;

    #[test]
    fn a_sampled_product_worked_by_hand() {
        let a = Dense::from_rows(&[[1.0, -2.0], [0.0, 3.0]]);
        let b = Dense::from_rows(&[[4.0, 1.0], [5.0, 2.0]]);
        let sums = sampled_product(&a, &b, &[(1, 1), (0, 0)]);
        assert_eq!(sums.values.values, [6.0, -6.0].map(real));
        assert_eq!((sums.magnitudes, sums.terms), (vec![6.0, 14.0], vec![2, 2]));
    }
}
