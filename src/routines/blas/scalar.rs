//! Alpha and beta: one for the call, or with `alpha_beta_stride` one for each member of a batch.

use super::setup::Setup;
use super::sums::factor_content;
use crate::api::call::Pointer;
use crate::data::array::Array;
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Content, Inputs, Runner, Session};
use crate::reference::tolerance::Arithmetic;
use crate::suite::field::Field;

#[derive(Clone, Copy)]
enum Letter {
    Alpha,
    Beta,
}

#[derive(Clone, Copy)]
pub struct Scalar {
    pub ty: DataType,
    /// The case's. A member's own is `of(member)`.
    pub value: Value,
    letter: Letter,
    member_stride: Option<usize>,
    batch_count: i64,
}

impl Scalar {
    pub fn alpha(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        let value = if setup.has_zero_alpha {
            ZERO
        } else {
            fields.scalar(ty, Field::Alpha, Field::Alphai)
        };
        Self {
            ty,
            value,
            letter: Letter::Alpha,
            member_stride: setup.handle.alpha_stride,
            batch_count: setup.batch_count,
        }
    }

    pub fn beta(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        let value = fields.scalar(ty, Field::Beta, Field::Betai);
        Self {
            ty,
            value,
            letter: Letter::Beta,
            member_stride: setup.handle.beta_stride,
            batch_count: setup.batch_count,
        }
    }

    fn name(&self) -> &'static str {
        match self.letter {
            Letter::Alpha => "alpha",
            Letter::Beta => "beta",
        }
    }

    /// A member's own is the case's times a weight that keeps exact data exact.
    pub fn of(&self, member: usize) -> Value {
        let weights: &[f64] = match (self.member_stride, self.letter) {
            (None | Some(0), _) => return self.value,
            (Some(_), Letter::Alpha) => &[1.0, -1.0, 0.0, 0.5, -0.5],
            (Some(_), Letter::Beta) => &[1.0, 0.5, -1.0, 0.0],
        };
        self.ty.round(self.value * weights[member % weights.len()])
    }

    pub fn pass(&self, session: &mut Session) -> CaseResult<Pointer> {
        match (self.member_stride, self.letter) {
            (None, Letter::Alpha) => session.scalar(self.name(), self.ty, self.value),
            (None, Letter::Beta) => session.beta(self.ty, self.value),
            (Some(stride), _) => {
                let count = self.batch_count as usize;
                let mut array = Array::poisoned(self.ty, (count - 1) * stride + 1);
                (0..count).for_each(|member| array.set(member * stride, self.of(member)));
                session.buffer_by_mode(self.name(), &array, Role::Input)
            }
        }
    }

    /// For a call that ends early: null if the library allows that, else a value for which none has a short cut.
    pub fn unneeded(&self, session: &mut Session) -> CaseResult<Pointer> {
        match session.conventions().skips_unneeded_reads {
            true => Ok(Pointer::NULL),
            false => session.scalar(self.name(), self.ty, real(2.0)),
        }
    }

    /// For an operand that only this multiplies, where this is not the beta of an update.
    pub fn multiplies(&self, device: &Runner) -> Content<'static> {
        if device.conventions().skips_unneeded_reads {
            Content::unless_zero(self.value)
        } else {
            Content::Random
        }
    }

    /// As `multiplies`, for one factor of sums of `terms` products.
    pub fn multiplies_sums(&self, inputs: &Inputs, device: &Runner, terms: i64, of: Arithmetic) -> Content<'static> {
        if self.value == ZERO {
            self.multiplies(device)
        } else {
            factor_content(inputs, terms, of)
        }
    }
}
