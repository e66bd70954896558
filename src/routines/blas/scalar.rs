//! The scalars alpha and beta: one for the whole call, or with `alpha_beta_stride` one for each problem of a batch.

use super::setup::Setup;
use super::sum_of_products::factor_content;
use crate::api::call::Pointer;
use crate::data::array::Array;
use crate::data::scalar::{DataType, Value, ZERO, real};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Content, Inputs, Runner, Session};
use crate::reference::tolerance::Arithmetic;
use crate::suite::field::Field;

#[derive(Clone, Copy)]
enum ScalarKind {
    Alpha,
    Beta,
}

/// A case's alpha or beta.
#[derive(Clone, Copy)]
pub struct Scalar {
    pub ty: DataType,
    /// The value that the case gives. `value_at` returns the value for one problem of the batch.
    pub value: Value,
    kind: ScalarKind,
    /// The distance between the scalars, in elements, if each problem of the batch has its own.
    batch_stride: Option<usize>,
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
            kind: ScalarKind::Alpha,
            batch_stride: setup.handle.alpha_stride,
            batch_count: setup.batch_count,
        }
    }

    pub fn beta(fields: &mut Fields, setup: &Setup, ty: DataType) -> Self {
        let value = fields.scalar(ty, Field::Beta, Field::Betai);
        Self {
            ty,
            value,
            kind: ScalarKind::Beta,
            batch_stride: setup.handle.beta_stride,
            batch_count: setup.batch_count,
        }
    }

    fn name(&self) -> &'static str {
        match self.kind {
            ScalarKind::Alpha => "alpha",
            ScalarKind::Beta => "beta",
        }
    }

    /// Returns the value for one problem of the batch.
    ///
    /// If each problem has its own, that is the case's value times a weight that keeps exact data exact.
    pub fn value_at(&self, batch_index: usize) -> Value {
        let weights: &[f64] = match (self.batch_stride, self.kind) {
            (None | Some(0), _) => return self.value,
            (Some(_), ScalarKind::Alpha) => &[1.0, -1.0, 0.0, 0.5, -0.5],
            (Some(_), ScalarKind::Beta) => &[1.0, 0.5, -1.0, 0.0],
        };
        self.ty.round(self.value * weights[batch_index % weights.len()])
    }

    /// Puts the scalar, or the batch's scalars, where the session's pointer mode says.
    pub fn upload(&self, session: &mut Session) -> CaseResult<Pointer> {
        match (self.batch_stride, self.kind) {
            (None, ScalarKind::Alpha) => session.scalar(self.name(), self.ty, self.value),
            (None, ScalarKind::Beta) => session.beta(self.ty, self.value),
            (Some(stride), _) => {
                let count = self.batch_count as usize;
                let mut array = Array::poisoned(self.ty, (count - 1) * stride + 1);
                for batch_index in 0..count {
                    array.set(batch_index * stride, self.value_at(batch_index));
                }
                session.buffer_by_mode(self.name(), &array, Role::Input)
            }
        }
    }

    /// Returns the argument for a call that must return early.
    ///
    /// It is null if the library allows that. Otherwise it points to a value for which no library has a shortcut.
    pub fn placeholder(&self, session: &mut Session) -> CaseResult<Pointer> {
        if session.conventions().skips_unneeded_reads {
            Ok(Pointer::NULL)
        } else {
            session.scalar(self.name(), self.ty, real(2.0))
        }
    }

    /// Returns the content for an operand that this scalar multiplies, and that the library need not read if it is 0.
    ///
    /// The output that beta scales does not use this, since no library may read it when beta is 0.
    pub fn operand_content(&self, runner: &Runner) -> Content<'static> {
        if runner.conventions().skips_unneeded_reads {
            Content::unless_zero(self.value)
        } else {
            Content::Random
        }
    }

    /// Returns the content like `operand_content`, for one factor of sums that each have `terms` products.
    pub fn factor_content(
        &self,
        inputs: &Inputs,
        runner: &Runner,
        terms: i64,
        arithmetic: Arithmetic,
    ) -> Content<'static> {
        if self.value == ZERO {
            self.operand_content(runner)
        } else {
            factor_content(inputs, terms, arithmetic)
        }
    }
}
