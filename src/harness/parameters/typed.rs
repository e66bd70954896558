//! Converts a record's fields to the types that routines use.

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
    /// Returns the type in `field`, or `None` if no routine supports it.
    pub fn data_type(&self, field: Field) -> Option<DataType> {
        let choices = match (self.library(), field) {
            (_, Field::IndexTypeI | Field::IndexTypeJ) => &sparse::choices::INDEX_TYPES,
            (Library::Sparse, _) => &sparse::choices::DATA_TYPES,
            (Library::Blas, _) => &blas::choices::DATA_TYPES,
        };
        DataType::of_key(choices.key_of(Vendor::Amd, self.int(field))?)
    }

    /// Returns the number that stands for `ty` in a field of element types, if the suite has a label for it.
    pub fn number_of(&self, ty: DataType) -> Option<i64> {
        let mut trial = self.clone();
        for label in self.labels(Field::ComputeType) {
            trial.set(Field::ComputeType, label.number);
            if trial.data_type(Field::ComputeType) == Some(ty) {
                return Some(label.number);
            }
        }
        None
    }

    /// Returns whether the type in `field` is one of `types`.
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

    /// Sets the imaginary part of each scalar to 0, unless one of the record's types is complex.
    pub fn drop_imaginary_parts(&mut self) {
        let is_complex = |&field: &Field| self.has(field) && self.has_type(field, DataType::COMPLEX_FLOATS);
        if Field::TYPES.iter().any(is_complex) {
            return;
        }
        for field in [Field::Alphai, Field::Betai, Field::Boostvali] {
            self.set(field, 0);
        }
    }

    /// Returns the name of the record's matrix file, if it has one.
    pub fn matrix_name(&self) -> Option<&'a str> {
        Some(self.text(Field::Filename)).filter(|name| !["", "*"].contains(name))
    }

    /// Returns the kind of random values that the record asks for.
    ///
    /// hipSPARSE's suites have no `initialization`. Their sums are short, so full significands find the most.
    pub fn data_kind(&self) -> DataKind {
        const INTEGER_PREFIXES: [&str; 3] = ["rand_int", "denorm", "zero"];
        if let FieldValue::Enum(_, Some(label)) = self.value(Field::Initialization)
            && INTEGER_PREFIXES.iter().any(|prefix| label.name.starts_with(prefix))
        {
            return DataKind::Integers;
        }
        DataKind::Full
    }

    /// Sets `initialization` to ask for `kind`. The record must come from our own common files, whose numbers this
    /// uses.
    pub fn set_data_kind(&mut self, kind: DataKind) {
        const RAND_INT: i64 = 111;
        const HPL: i64 = 333;
        self.set(
            Field::Initialization,
            if kind == DataKind::Integers { RAND_INT } else { HPL },
        );
    }

    /// Returns the key of an enum's value, whether the suite gives a number (hipSPARSE) or a letter (rocBLAS).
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
