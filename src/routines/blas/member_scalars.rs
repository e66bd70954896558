//! `alpha_beta_stride`: each member of a batch has its own alpha and beta, on the device.

use super::problem::Problem;
use crate::data::array::Array;
use crate::data::scalar::{DataType, Value};
use crate::device::api::blas::{
    ALPHA, ALPHA_STRIDE, ALPHA_TYPE, BETA, BETA_STRIDE, COMPUTE_TYPE, SET_ALPHA_STRIDE, SET_BETA_STRIDE, X,
};
use crate::device::buffers::Role;
use crate::device::function::{Batching, Function};
use crate::device::param::Param;
use crate::routines::harness::{Session, Step, Trial};
use crate::suite::field::Field;

/// How the members' values of one scalar are made and handed over.
struct Scalar {
    param: Param,
    /// The parameter that would name its type.
    tag: Param,
    /// Upstream borrows the strides of C and D, which levels 1 and 2 lack.
    stride_field: Field,
    stride_param: Param,
    set_stride: &'static Function,
    /// Each member's value is the case's times the next of these, so that exact data stay exact.
    weights: &'static [f64],
}

static ALPHAS: Scalar = Scalar {
    param: ALPHA,
    tag: ALPHA_TYPE,
    stride_field: Field::StrideC,
    stride_param: ALPHA_STRIDE,
    set_stride: &SET_ALPHA_STRIDE,
    weights: &[1.0, -1.0, 0.0, 0.5, -0.5],
};
static BETAS: Scalar = Scalar {
    param: BETA,
    tag: COMPUTE_TYPE,
    stride_field: Field::StrideD,
    stride_param: BETA_STRIDE,
    set_stride: &SET_BETA_STRIDE,
    weights: &[1.0, 0.5, -1.0, 0.0],
};

/// Only the batched forms of levels 1 and 2 have them, and only in device pointer mode.
pub fn has_member_scalars(trial: &Trial, function: &Function) -> bool {
    trial.case.flag(Field::AlphaBetaStride)
        && trial.wants_mode(Field::PointerModeDevice)
        && trial.variant.batching != Batching::Plain
        && function.takes(ALPHA)
        && function.takes(X.data)
        && !trial.is_probing
}

/// The members' values of one scalar, with poison between them.
pub struct StridedScalars {
    of: &'static Scalar,
    stride: usize,
    array: Array,
}

impl StridedScalars {
    pub fn bind(&self, session: &mut Session) -> Step {
        session.by_mode(self.of.param, &self.array, Role::Input)?;
        session.set(self.of.stride_param, self.stride).call_plainly(self.of.set_stride)
    }
}

/// The alpha and beta of each member. One that the function lacks is 1.
#[derive(Clone, Copy)]
pub struct MemberFactors {
    alpha: Factor,
    beta: Factor,
}

#[derive(Clone, Copy)]
struct Factor {
    value: Value,
    ty: DataType,
    weights: &'static [f64],
}

impl Factor {
    fn of(self, member: usize) -> Value {
        match self.weights {
            [] => self.value,
            weights => self.ty.round(self.value * weights[member % weights.len()]),
        }
    }
}

impl MemberFactors {
    pub fn alpha(self, member: usize) -> Value {
        self.alpha.of(member)
    }

    pub fn beta(self, member: usize) -> Value {
        self.beta.of(member)
    }
}

impl Problem<'_, '_> {
    pub(super) fn has_member_scalars(&self) -> bool {
        has_member_scalars(self, self.function) && !self.omits_unread
    }

    pub fn member_factors(&self) -> MemberFactors {
        let factor = |scalar: &Scalar, value| {
            let varies = self.has_member_scalars() && self.takes(scalar.param) && self.case.flag(scalar.stride_field);
            let weights = if varies { scalar.weights } else { &[] };
            Factor { value, ty: self.type_at(scalar.param, scalar.tag), weights }
        };
        let (alpha, beta) = self.factors();
        MemberFactors { alpha: factor(&ALPHAS, alpha), beta: factor(&BETAS, beta) }
    }

    /// None, unless the case asks for them.
    pub(super) fn strided_scalars(&mut self) -> Step<Vec<StridedScalars>> {
        if !self.has_member_scalars() {
            return Ok(Vec::new());
        }
        let (MemberFactors { alpha, beta }, count) = (self.member_factors(), self.batch_count() as usize);
        let mut all = Vec::new();
        for (of, factor) in [(&ALPHAS, alpha), (&BETAS, beta)] {
            if self.takes(of.param) {
                let stride = self.size(of.stride_field)?;
                let len = count.saturating_sub(1).saturating_mul(stride).saturating_add(1);
                self.reserve(factor.ty, len, 0)?;
                let mut array = Array::poisoned(factor.ty, len);
                (0..count).for_each(|member| array.set(member * stride, factor.of(member)));
                all.push(StridedScalars { of, stride, array });
            }
        }
        Ok(all)
    }
}
