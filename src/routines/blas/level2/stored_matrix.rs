//! The matrix of a level-2 function, in full, band or packed storage.

use crate::api::blas::Storage;
use crate::data::options::Fill;
use crate::data::scalar::DataType;
use crate::data::view::{Structure, View};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Content, Inputs, Operand};
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{Matrix, OperandSpec, Vector};
use crate::routines::blas::setup::Setup;
use crate::suite::field::Field;

/// The parameters of the matrix A. A square matrix has `m == n`.
pub struct StoredMatrix {
    pub matrix: Matrix,
    pub storage: Storage,
    pub structure: Structure,
    pub m: i64,
    pub n: i64,
    /// The number of diagonals below the main one in band storage, and otherwise 0.
    pub kl: i64,
    /// The number of diagonals above the main one in band storage, and otherwise 0.
    pub ku: i64,
}

impl StoredMatrix {
    pub fn declare(fields: &mut Fields, setup: &Setup, ty: DataType, storage: Storage, structure: Structure) -> Self {
        let matrix = match storage {
            Storage::Full | Storage::Band => Matrix::a(fields, setup, ty),
            Storage::Packed => Matrix {
                spec: OperandSpec::declare(fields, setup, "A", ty, Field::StrideA),
                ld: 0,
            },
        };
        let rows_field = if structure == Structure::General {
            Field::M
        } else {
            Field::N
        };
        let m = fields.integer(rows_field);
        let (kl, ku) = match (storage, structure.fill()) {
            (Storage::Full | Storage::Packed, _) => (0, 0),
            (Storage::Band, None) => (fields.integer(Field::Kl), fields.integer(Field::Ku)),
            (Storage::Band, Some(Fill::Lower)) => (fields.integer(Field::K), 0),
            (Storage::Band, Some(Fill::Upper)) => (0, fields.integer(Field::K)),
        };
        Self {
            matrix,
            storage,
            structure,
            m,
            n: fields.integer(Field::N),
            kl,
            ku,
        }
    }

    /// Returns the number of diagonals beside the main one, for a band that lies in one triangle.
    pub fn k(&self) -> i64 {
        self.kl + self.ku
    }

    /// Returns why a call on this matrix and `vectors` must return early, if it must.
    pub fn early_return(&self, setup: &Setup, vectors: &[&Vector]) -> Option<EarlyReturn> {
        let has_invalid_layout = match self.storage {
            Storage::Full => self.matrix.ld < self.m.max(1),
            Storage::Band => self.kl < 0 || self.ku < 0 || self.matrix.ld <= self.kl.saturating_add(self.ku),
            Storage::Packed => false,
        };
        let has_zero_increment = vectors.iter().any(|vector| vector.inc == 0);
        setup.early_return(&[self.m, self.n], has_invalid_layout || has_zero_increment)
    }

    pub fn view(&self) -> View {
        let [m, n, kl, ku, ld] = [self.m, self.n, self.kl, self.ku, self.matrix.ld].map(|size| size as usize);
        match self.storage {
            Storage::Full => View::matrix(m, n, ld).with(self.structure),
            Storage::Band => View::band(m, n, kl, ku, ld).with(self.structure),
            Storage::Packed => View::packed(n, self.structure),
        }
    }

    /// Generates the matrix for a call that only reads it.
    pub fn generate_input(&self, inputs: &mut Inputs, content: Content) -> CaseResult<Operand> {
        match self.structure {
            Structure::General => self.matrix.spec.generate(inputs, self.view(), content),
            _ => self.matrix.spec.generate_disjoint(inputs, self.view(), content),
        }
    }

    /// Generates a vector that a call on this matrix only reads.
    pub fn generate_input_vector(
        &self,
        inputs: &mut Inputs,
        vector: &Vector,
        len: i64,
        content: Content,
    ) -> CaseResult<Operand> {
        match self.structure {
            Structure::General => vector.generate(inputs, len, content),
            _ => vector.generate_disjoint(inputs, len, content),
        }
    }
}
