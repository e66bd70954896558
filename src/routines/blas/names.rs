//! The parts of rocblas-test's case names that several routines share.

use super::{API_64, API_FORTRAN};
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::routines::Form;
use crate::suite::field::Field::{
    self, AType, Alpha, AlphaBetaStride, Alphai, Api, BType, BatchCount, Beta, Betai, CompositeComputeType, Scan,
    StrideA, StrideB, StrideC, StrideD, StrideX, StrideY, UseHipblaslt,
};
use crate::suite::name::Name;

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

pub fn type_only(name: &mut Name) {
    name.typed();
}

impl Name<'_> {
    /// The usual start: the type, and in a bad-argument case nothing else.
    pub(super) fn typed(&mut self) -> &mut Self {
        self.field(AType).mute_if_bad_arg()
    }

    /// The start for level 1's `_ex` functions, whose bad-argument cases show no type.
    pub(super) fn mixed(&mut self, types: &[Field]) -> &mut Self {
        self.word_if(self.is_bad_arg(), "").mute_if_bad_arg().fields(types)
    }

    /// Whether the suite is upstream's, of ROCm 7 or later. Those no longer declare gemm_ex3's type.
    pub(super) fn is_of_rocm_7(&self) -> bool {
        self.record.has(Scan) && self.record.has(UseHipblaslt) && !self.record.has(CompositeComputeType)
    }

    pub(super) fn is_batched(&self) -> bool {
        self.batching != Batching::Plain
    }

    pub(super) fn is_strided(&self) -> bool {
        self.batching == Batching::Strided
    }

    /// Those of `fields` that the case's form has: strides if it is strided, the batch count if it is batched.
    pub(super) fn listed(&mut self, fields: &[Field]) -> &mut Self {
        let (is_batched, is_strided) = (self.is_batched(), self.is_strided());
        fields.iter().fold(self, |name, &field| match field {
            StrideA | StrideB | StrideC | StrideD | StrideX | StrideY => name.field_if(is_strided, field),
            _ => name.field_if(field != BatchCount || is_batched, field),
        })
    }

    /// As `listed`, for the routines whose strided form upstream names without the batch count, which is last.
    pub(super) fn listed_uncounted(&mut self, fields: &[Field]) -> &mut Self {
        self.listed(&fields[..fields.len() - usize::from(self.is_strided())])
    }

    /// The strides of a batch's scalars, where it has one for each member.
    pub(super) fn scalar_strides(&mut self, fields: &[Field]) -> &mut Self {
        if self.record.flag(AlphaBetaStride) && self.is_batched() {
            self.fields(fields)
        } else {
            self
        }
    }

    /// A scalar through `float`, with NaN as 0.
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

    /// Ends a name that marks no interface but the 32-bit Fortran one.
    pub(super) fn without_width(&mut self) {
        let is_fortran = self.record.int(Api) == API_FORTRAN;
        self.unmute().word_if(is_fortran, "F").close();
    }
}
