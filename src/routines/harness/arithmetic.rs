//! How the device under test may add.

use super::Trial;
use crate::reference::tolerance::{Adder, Arithmetic, Precision};

impl Trial<'_> {
    /// For a routine that adds up products of its inputs, which a device may give to its dot or matrix instructions.
    pub fn sum_of_products(&self, precision: Precision) -> Arithmetic {
        Arithmetic { precision, adder: Adder::of(&self.workshop.info.architecture, precision.input) }
    }
}
