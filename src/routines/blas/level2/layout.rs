//! The matrix of a level-2 function: full, band or packed, as its parameters show.

use crate::routines::blas::prelude::*;

impl Problem<'_, '_> {
    /// The matrix's rows and columns.
    pub(super) fn extent(&self) -> (i64, i64) {
        let [m, n] = self.ints([M, N]);
        (if self.takes(M) { m } else { n }, n)
    }

    /// The view of A, unless the call ends early.
    pub(super) fn layout(&self, structure: Structure) -> Result<View, Early> {
        let ((m, n), [k, kl, ku, lda], storage) =
            (self.extent(), self.ints([K, KL, KU, A.step]), Storage::of(self.function));
        let (below, above) = match structure.fill() {
            None => (kl, ku),
            Some(Fill::Lower) => (k, 0),
            Some(Fill::Upper) => (0, k),
        };
        let is_misshapen = match storage {
            Storage::Full => lda < m.max(1),
            Storage::Band => below < 0 || above < 0 || lda <= below.saturating_add(above),
            Storage::Packed => false,
        };
        let stands_still = [X, Y].iter().any(|vector| self.takes(vector.step) && self.ints([vector.step]) == [0]);
        if let Some(early) = self.early(&[m, n], is_misshapen || stands_still) {
            return Err(early);
        }
        Ok(match storage {
            Storage::Full => self.matrix(A, (m, n)).with(structure),
            Storage::Band => {
                View::band(m as usize, n as usize, below as usize, above as usize, lda as usize).with(structure)
            }
            Storage::Packed => View::packed(n as usize, structure),
        })
    }
}
