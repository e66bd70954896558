//! One case of one function: its sizes, types and operands.

use std::ops::{Deref, DerefMut};

use super::binding::value_of;
use crate::data::options::Side;
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, ONE, Value, ZERO};
use crate::data::view::{Structure, View};
use crate::device::api::blas::level1::RESULT;
use crate::device::api::blas::{self as api, *};
use crate::device::function::Function;
use crate::device::param::Param;
use crate::reference::tolerance::{Adder, Arithmetic, Precision, longest_telling_sum};
use crate::reference::upstream::Rule;
use crate::routines::harness::{Content, Operand, Step, Stop, Trial};
use crate::suite::field::Field;
use crate::suite::record::{FieldValue, Record};

pub struct Problem<'t, 'a> {
    trial: &'t mut Trial<'a>,
    pub function: &'static Function,
    /// Inputs that must not be read are null pointers.
    pub(super) omits_unread: bool,
    /// The call is not defined in host pointer mode.
    pub needs_device_mode: bool,
}

impl<'a> Deref for Problem<'_, 'a> {
    type Target = Trial<'a>;

    fn deref(&self) -> &Trial<'a> {
        self.trial
    }
}

impl DerefMut for Problem<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.trial
    }
}

/// An operand with the parameters that describe it.
pub struct Bound {
    pub params: api::Operand,
    pub operand: Operand,
    pub is_unread: bool,
    /// It lies where the pointer mode says, and not always on the device.
    pub follows_mode: bool,
}

impl Deref for Bound {
    type Target = Operand;

    fn deref(&self) -> &Operand {
        &self.operand
    }
}

impl Record<'_> {
    /// Suites give an `_ex` function's types in the order of its parameters.
    pub(super) fn named_type(&self, function: &Function, param: Param) -> Option<DataType> {
        let fields = [Field::AType, Field::BType, Field::CType, Field::DType];
        let (_, field) = function.type_params().zip(fields).find(|(own, _)| own.id == param.id).unzip();
        self.data_type(field.filter(|_| param.id != COMPUTE_TYPE.id).unwrap_or(Field::ComputeType))
    }

    /// Whether an `_ex` function takes the case's types.
    pub(super) fn suits(&self, function: &Function) -> bool {
        function.takes_types(|param| self.named_type(function, param))
    }
}

impl Trial<'_> {
    /// Runs `body` as a test of `function`. A bad-argument case then runs it again with alpha = 0,
    /// to see that what alpha multiplies may be null.
    pub(super) fn test(&mut self, function: &'static Function, body: &dyn Fn(&mut Problem) -> Step) -> Step {
        let mut problem = Problem { trial: self, function, omits_unread: false, needs_device_mode: false };
        if problem.takes(TRANS_B) && problem.takes(K) && problem.precision(A, C).adder != Adder::Ieee {
            problem.trial.upstream = Rule::Gfx11(problem.type_of(A));
        }
        body(&mut problem)?;
        if !problem.is_probing || !function.takes(ALPHA) || !problem.spares_unneeded() {
            return Ok(());
        }
        (problem.trial.is_probing, problem.omits_unread) = (false, true);
        [Field::Alpha, Field::Alphai].into_iter().for_each(|field| problem.case.set(field, 0));
        body(&mut problem)
    }
}

impl Problem<'_, '_> {
    pub fn takes(&self, param: Param) -> bool {
        self.function.takes(param)
    }

    /// The case's sizes, leading dimensions or increments.
    pub fn ints<const N: usize>(&self, params: [Param; N]) -> [i64; N] {
        params.map(|param| value_of(&self.case, param))
    }

    /// Whether a leading dimension is below its matrix's rows. Operands that the function lacks do not count.
    pub fn is_cramped(&self, shapes: &[(api::Operand, (i64, i64))]) -> bool {
        shapes.iter().any(|(operand, (rows, _))| self.takes(operand.step) && self.ints([operand.step])[0] < *rows)
    }

    /// The case's side, its m by n shape, and the shape of a square matrix on that side of it.
    pub fn sided(&self) -> Step<(Side, [(i64, i64); 2])> {
        let (side, [m, n]) = (self.choice(Field::Side)?, self.ints([M, N]));
        Ok((side, [(m, n), if side == Side::Left { (m, m) } else { (n, n) }]))
    }

    /// The type that `data` points at. `tag` is the parameter that would name it.
    pub fn type_at(&self, data: Param, tag: Param) -> DataType {
        self.function.type_at(data, tag, self.variant, |param| self.case.named_type(self.function, param))
    }

    pub fn type_of(&self, operand: api::Operand) -> DataType {
        self.type_at(operand.data, operand.ty)
    }

    pub fn precision(&self, input: api::Operand, output: api::Operand) -> Arithmetic {
        let (input, output) = (self.type_of(input), self.type_of(output));
        let compute = match input {
            _ if self.takes(COMPUTE_TYPE) => self.case.data_type(Field::ComputeType).unwrap_or(input),
            DataType::F16 => self.type_at(ALPHA, ALPHA_TYPE),
            DataType::BF16 => DataType::F32,
            _ => input,
        };
        let precision = Precision { input, compute, output };
        // Matrix products and dot products. The other functions add no two products of their inputs.
        if !(self.takes(BETA) || self.takes(RESULT.data) && self.takes(Y.data)) {
            return precision.into();
        }
        let has_subnormals = matches!(
            self.case.value(Field::Initialization),
            FieldValue::Enum(_, Some(label)) if label.name.starts_with("denorm")
        );
        match self.sum_of_products(precision) {
            Arithmetic { adder: Adder::Gfx11, .. } if has_subnormals => {
                Arithmetic { precision, adder: Adder::Gfx11OnSubnormals }
            }
            arithmetic => arithmetic,
        }
    }

    /// Alpha and beta as the function takes them. One that it lacks is 1.
    pub fn factors(&self) -> (Value, Value) {
        let factor =
            |data, tag, re, im| if self.takes(data) { self.scalar(self.type_at(data, tag), re, im) } else { ONE };
        (factor(ALPHA, ALPHA_TYPE, Field::Alpha, Field::Alphai), factor(BETA, COMPUTE_TYPE, Field::Beta, Field::Betai))
    }

    /// For an operand that only `factor` multiplies, where that is not the beta of an update.
    pub fn multiplied_by(&self, factor: Value) -> Content<'static> {
        if self.spares_unneeded() { Content::unless_zero(factor) } else { Content::Random }
    }

    /// For one factor of sums of `terms` products. Where the sums are too long for a bound to mean anything,
    /// most of it is zero.
    pub fn factor_content(&mut self, terms: i64, arithmetic: Arithmetic) -> Content<'static> {
        let mut longest = longest_telling_sum(arithmetic.compute);
        if self.kind == DataKind::Integers {
            longest = longest.min(arithmetic.adder.longest_integer_sum());
        }
        match (terms as usize).div_ceil(longest) {
            _ if self.factors().0 == ZERO => self.multiplied_by(ZERO),
            0 | 1 => Content::Random,
            places => {
                self.note("the sums are too long for their type, so one operand is mostly zeros");
                Content::OneIn(places)
            }
        }
    }

    /// General, or for a function with a stored triangle, symmetric or Hermitian as `mirror` says.
    pub fn mirrored(&self, mirror: Mirror) -> Step<Structure> {
        Ok(match mirror {
            _ if !self.takes(UPLO) => Structure::General,
            Mirror::Plain => Structure::Symmetric(self.choice(Field::Uplo)?),
            Mirror::Conjugate => Structure::Hermitian(self.choice(Field::Uplo)?),
        })
    }

    /// A vector of `len` at the case's increment.
    pub fn vector(&self, params: api::Operand, len: i64) -> View {
        View::vector(len as usize, value_of(&self.case, params.step))
    }

    /// A matrix at the case's leading dimension.
    pub fn matrix(&self, params: api::Operand, (rows, cols): (i64, i64)) -> View {
        View::matrix(rows as usize, cols as usize, value_of(&self.case, params.step) as usize)
    }

    fn spaced(&mut self, params: api::Operand, view: View, content: Content, stride: i64) -> Step<Bound> {
        let (ty, layout) = (self.type_of(params), (self.variant.batching, self.batch_count() as usize, stride));
        let operand = self.batch(params.data, ty, view, content, layout)?;
        Ok(Bound { params, operand, is_unread: matches!(content, Content::Unread), follows_mode: false })
    }

    /// An operand that the call only reads. Its members may overlap, except in a function with a stored
    /// triangle: one member's unread half could be another's data, and suites leave those strides at 0.
    pub fn input(&mut self, params: api::Operand, view: View, content: Content) -> Step<Bound> {
        match self.takes(UPLO) {
            true => self.distinct(params, view, content),
            false => self.spaced(params, view, content, value_of(&self.case, params.stride)),
        }
    }

    /// An operand whose elements must each have a place of their own, as an output's must.
    pub fn distinct(&mut self, params: api::Operand, view: View, content: Content) -> Step<Bound> {
        if view.rows > 1 && view.cols == 1 && view.span() == 1 && self.ints([params.step]) == [0] {
            return Err(Stop::Skip("an output with an increment of 0 has no defined result".into()));
        }
        let (stride, span) = (value_of(&self.case, params.stride), view.span());
        let bound = self.spaced(params, view, content, stride)?;
        if bound.count < 2 || bound.stride.unsigned_abs() as usize >= span || !bound.overlaps_itself() {
            return Ok(bound);
        }
        self.note("a stride that made the members of a batch overlap was widened");
        self.spaced(params, view, content, span as i64)
    }

    /// A few numbers for each member, where the pointer mode says.
    pub fn scalars(&mut self, params: api::Operand, len: usize, content: Content) -> Step<Bound> {
        Ok(Bound { follows_mode: true, ..self.distinct(params, View::vector(len, 1), content)? })
    }
}
