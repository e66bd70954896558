//! The matrix of a level-2 function, in full, band or packed storage.

use crate::api::blas::Storage;
use crate::data::options::Fill;
use crate::data::scalar::DataType;
use crate::data::view::{Structure, View};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Content, Inputs, Operand};
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::{Matrix, Members, Vector};
use crate::routines::blas::setup::Setup;
use crate::suite::field::Field;

pub struct StoredMatrix {
    pub matrix: Matrix,
    pub storage: Storage,
    pub structure: Structure,
    pub m: i64,
    pub n: i64,
    /// A band's diagonals below and above the main one.
    pub kl: i64,
    pub ku: i64,
}

impl StoredMatrix {
    pub fn declare(fields: &mut Fields, setup: &Setup, ty: DataType, storage: Storage, structure: Structure) -> Self {
        let matrix = match storage {
            Storage::Full | Storage::Band => Matrix::a(fields, setup, ty),
            Storage::Packed => Matrix {
                members: Members::declare(fields, setup, "A", ty, Field::StrideA),
                ld: 0,
            },
        };
        let m = fields.integer(if structure == Structure::General {
            Field::M
        } else {
            Field::N
        });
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

    /// Of a band in one triangle, the diagonals beside the main one.
    pub fn k(&self) -> i64 {
        self.kl + self.ku
    }

    pub fn early<'a>(&self, setup: &Setup, vectors: impl IntoIterator<Item = &'a Vector>) -> Option<Early> {
        let is_misshapen = match self.storage {
            Storage::Full => self.matrix.ld < self.m.max(1),
            Storage::Band => self.kl < 0 || self.ku < 0 || self.matrix.ld <= self.kl.saturating_add(self.ku),
            Storage::Packed => false,
        };
        let has_zero_increment = vectors.into_iter().any(|vector| vector.inc == 0);
        setup.early(&[self.m, self.n], is_misshapen || has_zero_increment)
    }

    pub fn view(&self) -> View {
        let [m, n, kl, ku, ld] = [self.m, self.n, self.kl, self.ku, self.matrix.ld].map(|size| size as usize);
        match self.storage {
            Storage::Full => View::matrix(m, n, ld).with(self.structure),
            Storage::Band => View::band(m, n, kl, ku, ld).with(self.structure),
            Storage::Packed => View::packed(n, self.structure),
        }
    }

    /// The matrix itself, where the call only reads it.
    pub fn input(&self, inputs: &mut Inputs, content: Content) -> CaseResult<Operand> {
        match self.structure {
            Structure::General => self.matrix.members.shared(inputs, self.view(), content),
            _ => self.matrix.members.distinct(inputs, self.view(), content),
        }
    }

    /// A vector that the call only reads.
    pub fn input_beside(
        &self,
        inputs: &mut Inputs,
        vector: &Vector,
        len: i64,
        content: Content,
    ) -> CaseResult<Operand> {
        match self.structure {
            Structure::General => vector.shared(inputs, len, content),
            _ => vector.distinct(inputs, len, content),
        }
    }
}
