//! An operand as it is stored, for the fast paths that do not decode whole matrices.

use crate::data::array::Array;
use crate::data::options::Operation;
use crate::data::view::View;

/// A borrowed operand with its transpose operation: a vector, or a general matrix in column-major order.
#[derive(Clone, Copy)]
pub struct MatrixRef<'a> {
    pub array: &'a Array,
    /// The index in `array` at which the operand starts.
    pub start: usize,
    pub view: View,
    pub operation: Operation,
}
