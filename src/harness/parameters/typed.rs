//! A record's fields as the types that routines use.

use crate::api::param::Choice;
use crate::api::vendor::Vendor;
use crate::api::{blas, sparse};
use crate::data::options::{Diagonal, Fill, Operation, Side};
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::record::{FieldValue, Record};

impl<'a> Record<'a> {
    /// `None` for a type that no routine here takes.
    pub fn data_type(&self, field: Field) -> Option<DataType> {
        let choices = match (self.library(), field) {
            (_, Field::IndexTypeI | Field::IndexTypeJ) => &sparse::choices::INDEX_TYPES,
            (Library::Sparse, _) => &sparse::choices::DATA_TYPES,
            (Library::Blas, _) => &blas::choices::DATA_TYPES,
        };
        DataType::of_key(choices.key_of(Vendor::Amd, self.int(field))?)
    }

    /// What a field of element types holds for `ty`, if the suite has a label for it.
    pub fn number_of(&self, ty: DataType) -> Option<i64> {
        let mut trial = self.clone();
        self.labels(Field::ComputeType)
            .iter()
            .map(|label| label.number)
            .find(|&number| {
                trial.set(Field::ComputeType, number);
                trial.data_type(Field::ComputeType) == Some(ty)
            })
    }

    pub fn has_type(&self, field: Field, types: &[DataType]) -> bool {
        self.data_type(field).is_some_and(|ty| types.contains(&ty))
    }

    /// Returns the scalar with these two parts. In rocBLAS's suites NaN means "zero, with NaN in what it multiplies",
    /// which is what zero always means here.
    pub fn scalar(&self, re: Field, im: Field) -> Value {
        let value = Value::new(self.float(re), self.float(im));
        if value.is_nan() && self.library().descriptor().nan_scalar_means_zero {
            ZERO
        } else {
            value
        }
    }

    /// Unless one of its types is complex.
    pub fn drop_imaginary_parts(&mut self) {
        if !Field::TYPES
            .iter()
            .any(|&field| self.has(field) && self.has_type(field, DataType::COMPLEX_FLOATS))
        {
            [Field::Alphai, Field::Betai, Field::Boostvali]
                .into_iter()
                .for_each(|field| self.set(field, 0));
        }
    }

    /// The matrix that the record names, if it names one.
    pub fn matrix_name(&self) -> Option<&'a str> {
        Some(self.text(Field::Filename)).filter(|name| !["", "*"].contains(name))
    }

    /// hipSPARSE's suites have no `initialization`. Their sums are short, so full significands show the most.
    pub fn data_kind(&self) -> DataKind {
        match self.value(Field::Initialization) {
            FieldValue::Enum(_, Some(label))
                if ["rand_int", "denorm", "zero"]
                    .iter()
                    .any(|start| label.name.starts_with(start)) =>
            {
                DataKind::Integers
            }
            _ => DataKind::Full,
        }
    }

    /// For a record of our own common files.
    pub fn set_data_kind(&mut self, kind: DataKind) {
        const RAND_INT: i64 = 111;
        const HPL: i64 = 333;
        self.set(
            Field::Initialization,
            if kind == DataKind::Integers { RAND_INT } else { HPL },
        );
    }

    /// The key of an enum's member, whether the suite gives a number (hipSPARSE) or a letter (rocBLAS).
    pub fn choice_key(&self, field: Field) -> Option<i64> {
        let FieldValue::Letter(_) = self.value(field) else {
            return Some(self.int(field));
        };
        Some(match (field, self.letter(field)) {
            (Field::TransA | Field::TransB, 'N') => Operation::None.key(),
            (Field::TransA | Field::TransB, 'T') => Operation::Transpose.key(),
            (Field::TransA | Field::TransB, 'C') => Operation::ConjugateTranspose.key(),
            (Field::Uplo, 'L') => Fill::Lower.key(),
            (Field::Uplo, 'U') => Fill::Upper.key(),
            (Field::Diag, 'N') => Diagonal::NonUnit.key(),
            (Field::Diag, 'U') => Diagonal::Unit.key(),
            (Field::Side, 'L') => Side::Left.key(),
            (Field::Side, 'R') => Side::Right.key(),
            _ => return None,
        })
    }
}
