//! `x' * y`

use super::reduction::Reduction;
use crate::api::blas::Conjugation;
use crate::api::blas::level1::{rocblas_Xdot, rocblas_Xdotc, rocblas_Xdotu, rocblas_dot_ex, rocblas_dotc_ex};
use crate::api::call::{Call, Object, Pointer};
use crate::data::dense::Dense;
use crate::data::random::DataKind;
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Session, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::Typing;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::sums::{SumOfProducts, factor_content};
use crate::suite::field::Field;

pub struct Dot {
    reduction: Reduction,
    typing: Typing,
    conjugation: Conjugation,
    n: i64,
    x: Vector,
    y: Vector,
    /// y is x itself, for which rocBLAS has a kernel of its own.
    is_square: bool,
    sums: SumOfProducts,
}

impl Dot {
    pub fn declare(fields: &mut Fields, typing: Typing, conjugation: Conjugation) -> Box<dyn Test> {
        let [x_type, y_type, result_type, execution_type] = typing.types(fields, super::FOUR_TYPES);
        let execution_type = match (typing, x_type) {
            (Typing::ByLetter, DataType::BF16) => DataType::F32,
            _ => execution_type,
        };
        let reduction = Reduction::declare(fields, result_type);
        Box::new(Self {
            typing,
            conjugation,
            n: fields.integer(Field::N),
            x: Vector::x(fields, &reduction.setup, x_type),
            y: Vector::y(fields, &reduction.setup, y_type),
            is_square: fields.flag(Field::Algo),
            sums: SumOfProducts::declare(fields, x_type, execution_type, result_type),
            reduction,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, y: VectorArguments, result: Pointer) -> Call {
        let (n, batch_count) = (self.n, self.reduction.setup.batch_count);
        let by_letter = rocblas_Xdot {
            handle,
            n,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
            result,
        };
        let ex = rocblas_dot_ex {
            handle,
            n,
            x: x.data,
            x_type: self.x.ty(),
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            y_type: self.y.ty(),
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
            result,
            result_type: self.reduction.result_type,
            execution_type: self.sums.precision.compute,
        };
        match (self.typing, self.conjugation) {
            (Typing::ByLetter, Conjugation::Plain) if self.x.ty().is_complex() => rocblas_Xdotu(by_letter),
            (Typing::ByLetter, Conjugation::Plain) => rocblas_Xdot(by_letter),
            (Typing::ByLetter, Conjugation::Conjugate) => rocblas_Xdotc(by_letter),
            (Typing::Ex, Conjugation::Plain) => rocblas_dot_ex(ex),
            (Typing::Ex, Conjugation::Conjugate) => rocblas_dotc_ex(ex),
        }
    }
}

impl Test for Dot {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.reduction.setup.batch_count <= 0 {
            return self
                .reduction
                .run_on_nothing(inputs, device, checks, |session, result| {
                    Ok(self.call(session.handle, self.x.null(), self.y.null(), result))
                });
        }
        let arithmetic = self.sums.on(device);
        let x = self
            .x
            .shared(inputs, self.n, factor_content(inputs, self.n, arithmetic))?;
        let y = (!self.is_square)
            .then(|| self.y.shared(inputs, self.n, Content::Random))
            .transpose()?;
        let call = |session: &mut Session, result| {
            let x = self.x.pass(session, &x, Role::Input)?;
            let y = y.as_ref().map_or(Ok(x), |y| self.y.pass(session, y, Role::Input))?;
            Ok(self.call(session.handle, x, y, result))
        };
        let (results, outputs) = self.reduction.compute(inputs, device, call)?;
        let (y, is_bare) = (y.as_ref().unwrap_or(&x), inputs.kind == DataKind::Integers);
        let bare = |member| {
            let [x, y] = [&x, y].map(|own| own.stored(&own.array, member, self.conjugation.operation()));
            is_bare.then(|| Dense::column(vec![x.dot(&y)]))
        };
        let expected = |member| {
            let mut left = x.values_at(member);
            if self.conjugation == Conjugation::Conjugate {
                left.values.iter_mut().for_each(|value| *value = value.conj());
            }
            Sums::of(left)
                .times_each(&y.values_at(member))
                .total()
                .within(arithmetic)
        };
        checks.compare_operand_exact_first(&results, &outputs, bare, expected, |_, _| None)
    }
}
