//! The parts of rocblas-test's case names that several routines share.
//!
//! Names match upstream's character for character, irregularities included, so that existing filters keep working.

use super::{API_64, API_FORTRAN};
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::harness::routine::Form;
use crate::suite::field::Field::{
    self, AType, Alpha, AlphaBetaStride, Alphai, Api, BType, BatchCount, Beta, Betai, CompositeComputeType, Scan,
    StrideA, StrideB, StrideC, StrideD, StrideX, StrideY, UseHipblaslt,
};
use crate::suite::name::Name;

/// Writes the parameter part of a case's name. `form` is `None` if the record's routine is unknown.
pub fn write_name(form: Option<&Form>, name: &mut Name) {
    name.field(Field::Name);
    match form {
        Some(form) => (form.routine.name_parts)(name),
        None => type_only(name),
    }
    let api = name.record.int(Api);
    name.unmute()
        .word_if(api & API_64 != 0, "I64")
        .word_if(api & API_FORTRAN != 0, "F");
}

/// Writes a name that shows only the main type.
pub fn type_only(name: &mut Name) {
    name.main_type();
}

impl Name<'_> {
    /// Writes the main type, which starts most names. A bad-argument case then gets `bad_arg` in place of the rest.
    pub(super) fn main_type(&mut self) -> &mut Self {
        self.field(AType).mute_if_bad_arg()
    }

    /// Writes the types of a level-1 `_ex` function. Its bad-argument cases show none.
    pub(super) fn ex_types(&mut self, types: &[Field]) -> &mut Self {
        self.word_if(self.is_bad_arg(), "").mute_if_bad_arg().fields(types)
    }

    /// Writes the type in `field`, unless it is the main type.
    pub(super) fn type_if_different(&mut self, field: Field) -> &mut Self {
        self.field_if(self.record.int(field) != self.record.int(AType), field)
    }

    /// Returns whether the suite is upstream's, from ROCm 7 or later. Those no longer declare gemm_ex3's type.
    pub(super) fn is_rocm_7_suite(&self) -> bool {
        self.record.has(Scan) && self.record.has(UseHipblaslt) && !self.record.has(CompositeComputeType)
    }

    pub(super) fn is_batched(&self) -> bool {
        self.batching != Batching::Plain
    }

    pub(super) fn is_strided(&self) -> bool {
        self.batching == Batching::Strided
    }

    /// Writes those of `fields` that the case's form has: strides if it is strided, and the batch count if batched.
    pub(super) fn form_fields(&mut self, fields: &[Field]) -> &mut Self {
        for &field in fields {
            let is_shown = match field {
                StrideA | StrideB | StrideC | StrideD | StrideX | StrideY => self.is_strided(),
                BatchCount => self.is_batched(),
                _ => true,
            };
            self.field_if(is_shown, field);
        }
        self
    }

    /// Writes `fields` like `form_fields`, but leaves the last one, the batch count, out of the strided form.
    pub(super) fn form_fields_without_strided_count(&mut self, fields: &[Field]) -> &mut Self {
        self.form_fields(&fields[..fields.len() - usize::from(self.is_strided())])
    }

    /// Writes the strides of alpha and beta, if each problem of the batch has its own.
    pub(super) fn scalar_strides(&mut self, fields: &[Field]) -> &mut Self {
        if self.record.flag(AlphaBetaStride) && self.is_batched() {
            self.fields(fields)
        } else {
            self
        }
    }

    /// Writes a scalar as upstream does: rounded to `float`, and with NaN as 0.
    fn scalar(&mut self, parts: [Field; 2], is_complex: bool) -> &mut Self {
        let [re, im] = parts.map(|field| f64::from(self.record.float(field) as f32));
        let [re, im] = if re.is_nan() || (is_complex && im.is_nan()) {
            [0.0; 2]
        } else {
            [re, im]
        };
        if is_complex {
            self.complex(re, im)
        } else {
            self.number(re)
        }
    }

    pub(super) fn alpha(&mut self) -> &mut Self {
        self.scalar([Alpha, Alphai], self.record.has_type(AType, DataType::COMPLEX_FLOATS))
    }

    pub(super) fn beta(&mut self) -> &mut Self {
        self.scalar([Beta, Betai], self.record.has_type(BType, DataType::COMPLEX_FLOATS))
    }

    pub(super) fn real_beta(&mut self) -> &mut Self {
        self.scalar([Beta, Betai], false)
    }

    /// Ends a name that has no `I64` suffix, and has `F` only for the 32-bit Fortran interface.
    pub(super) fn end_without_i64(&mut self) {
        let is_fortran = self.record.int(Api) == API_FORTRAN;
        self.unmute().word_if(is_fortran, "F").close();
    }
}
