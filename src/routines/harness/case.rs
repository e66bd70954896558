//! Reads a record's fields as the types that routines use.

use super::{Step, Stop, Trial};
use crate::data::options::{Diagonal, Fill, Operation, Side};
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, Value};
use crate::device::api::{blas, sparse};
use crate::device::backend::Vendor;
use crate::device::call::Choice;
use crate::device::function::{Batching, Variant, Width};
use crate::reference::upstream::Rule;
use crate::routines::Routine;
use crate::suite::field::Field::{self, *};
use crate::suite::record::{FieldValue, Record};
use crate::suite::schema::Library;

/// A fault that a solver's matrix is given on purpose. The discriminants are those of a suite's `pivot` field.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Pivot {
    Sound,
    /// A diagonal entry is missing.
    Structural,
    /// A diagonal entry is zero.
    Numerical,
}
crate::device::call::choices!(Pivot);

impl<'a> Record<'a> {
    /// `None` for a type that no routine here takes.
    pub fn data_type(&self, field: Field) -> Option<DataType> {
        let choices = match (self.library(), field) {
            (_, IndexTypeI | IndexTypeJ) => &sparse::choices::INDEX_TYPES,
            (Library::Sparse, _) => &sparse::choices::DATA_TYPES,
            (Library::Blas, _) => &blas::choices::DATA_TYPES,
        };
        DataType::of_key(choices.key_of(Vendor::Amd, self.int(field))?)
    }

    pub fn has_type(&self, field: Field, types: &[DataType]) -> bool {
        self.data_type(field).is_some_and(|ty| types.contains(&ty))
    }

    /// The matrix that the record names, if it names one.
    pub fn matrix_name(&self) -> Option<&'a str> {
        Some(self.text(Filename)).filter(|name| !["", "*"].contains(name))
    }

    /// hipSPARSE's suites have no `initialization`. Their sums are short, so full significands show the most.
    pub fn data_kind(&self) -> DataKind {
        match self.value(Initialization) {
            FieldValue::Enum(_, Some(label))
                if ["rand_int", "denorm", "zero"].iter().any(|start| label.name.starts_with(start)) =>
            {
                DataKind::Integers
            }
            _ => DataKind::Full,
        }
    }

    /// The key of an enum's member, whether the suite gives a number (hipSPARSE) or a letter (rocBLAS).
    pub fn choice_key(&self, field: Field) -> Option<i64> {
        let FieldValue::Letter(_) = self.value(field) else { return Some(self.int(field)) };
        Some(match (field, self.letter(field)) {
            (TransA | TransB, 'N') => Operation::None.key(),
            (TransA | TransB, 'T') => Operation::Transpose.key(),
            (TransA | TransB, 'C') => Operation::ConjugateTranspose.key(),
            (Uplo, 'L') => Fill::Lower.key(),
            (Uplo, 'U') => Fill::Upper.key(),
            (Diag, 'N') => Diagonal::NonUnit.key(),
            (Diag, 'U') => Diagonal::Unit.key(),
            (Field::Side, 'L') => Side::Left.key(),
            (Field::Side, 'R') => Side::Right.key(),
            _ => return None,
        })
    }
}

impl Trial<'_> {
    fn unusable(&self, field: Field) -> Stop {
        Stop::Skip(format!("the suite gives `{field}` a value that this routine cannot use"))
    }

    pub fn choice<C: Choice>(&self, field: Field) -> Step<C> {
        self.case.choice_key(field).and_then(C::of_key).ok_or_else(|| self.unusable(field))
    }

    pub fn data_type(&self, field: Field) -> Step<DataType> {
        self.case.data_type(field).ok_or_else(|| self.unusable(field))
    }

    pub fn size(&self, field: Field) -> Step<usize> {
        usize::try_from(self.case.int(field)).map_err(|_| self.unusable(field))
    }

    /// A size that may not be 0, such as a block's.
    pub fn positive(&self, field: Field) -> Step<usize> {
        self.size(field).ok().filter(|&size| size > 0).ok_or_else(|| self.unusable(field))
    }

    /// A scalar as `ty` holds it. In rocBLAS's suites NaN means "zero, with NaN in what it multiplies",
    /// which is what zero always means here.
    pub fn scalar(&self, ty: DataType, re: Field, im: Field) -> Value {
        let value = Value::new(self.case.float(re), self.case.float(im));
        if value.is_nan() && self.case.library() == Library::Blas { Value::ZERO } else { ty.round(value) }
    }

    pub fn alpha(&self) -> Value {
        self.scalar(self.ty(), Alpha, Alphai)
    }

    pub fn beta(&self) -> Value {
        self.scalar(self.ty(), Beta, Betai)
    }

    /// As the suite gives it, so possibly negative; 1 for a plain form.
    pub fn batch_count(&self) -> i64 {
        if self.variant.batching == Batching::Plain { 1 } else { self.case.int(BatchCount) }
    }
}

pub(super) fn variant(case: &Record, batching: Batching) -> Variant {
    let main_type = if case.library() == Library::Blas { AType } else { ComputeType };
    let width = if case.int(Api) & 1 == 1 { Width::Bits64 } else { Width::Bits32 };
    Variant { ty: case.data_type(main_type).unwrap_or(Variant::PLAIN.ty), batching, width }
}

pub(super) fn upstream_rule(routine: &Routine, kind: DataKind) -> Rule {
    match routine.library {
        Library::Sparse if routine.group == "conversion" => Rule::Ulps,
        Library::Sparse => Rule::Relative,
        Library::Blas if kind == DataKind::Full => Rule::Absolute,
        Library::Blas => Rule::Ulps,
    }
}

/// A bad-argument case gives only its types, so its problem is set here: valid, and with nothing empty or zero.
pub(super) fn make_small_and_valid(case: &mut Record) {
    let groups: [(&[Field], i64); 7] = [
        (&[M, N, K], 8),
        (&[Nnz], 4),
        (&[Kl, Ku, BatchCount, Alpha, Beta], 2),
        (&[Lda, Ldb, Ldc, Ldd], 20),
        (&[Incx, Incy], 1),
        (&[StrideA, StrideB, StrideC, StrideD, StrideX, StrideY], 200),
        (&[Threads, Streams, GraphTest, RepeatabilityCheck], 0),
    ];
    for (fields, value) in groups {
        fields.iter().for_each(|&field| case.set(field, value));
    }
    for (field, letter) in [(TransA, b'N'), (TransB, b'N'), (Uplo, b'L'), (Diag, b'N'), (Field::Side, b'L')] {
        if case.choice_key(field).is_none() {
            case.set(field, letter.into());
        }
    }
    if case.library() == Library::Sparse {
        // Below most values of either kind, so that pruning leaves a result.
        case.set(Threshold, 0);
    }
}
