//! asum, nrm2, iamax and iamin: a measure of one vector.

use super::reduction::Reduction;
use crate::api::blas::level1::{rocblas_Xasum, rocblas_Xnrm2, rocblas_iXamax, rocblas_iXamin, rocblas_nrm2_ex};
use crate::api::call::{Call, Object, Pointer};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{Value, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Runner, Session, Test};
use crate::reference::deviation::Deviation;
use crate::reference::sums::norm_of_rounded_squares;
use crate::reference::sums::{Extreme, absolute_sum, norm};
use crate::reference::tolerance::Precision;
use crate::routines::blas::Typing;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::sums::factor_content;
use crate::suite::field::Field;

#[derive(Clone, Copy)]
pub enum Quantity {
    AbsoluteSum,
    Norm(Typing),
    PlaceOf(Extreme),
}

pub struct Measure {
    reduction: Reduction,
    quantity: Quantity,
    n: i64,
    x: Vector,
    precision: Precision,
}

impl Measure {
    pub fn declare(fields: &mut Fields, quantity: Quantity) -> Box<dyn Test> {
        let ty = fields.ty();
        let [input, output, compute] = match quantity {
            Quantity::AbsoluteSum | Quantity::Norm(Typing::ByLetter) => [ty, ty.real_part(), ty],
            Quantity::Norm(Typing::Ex) => Typing::Ex.types(fields, super::THREE_TYPES),
            Quantity::PlaceOf(_) => [ty, fields.variant().width.integer_type(), ty],
        };
        let reduction = Reduction::declare(fields, output);
        let (n, x) = (fields.integer(Field::N), Vector::x(fields, &reduction.setup, input));
        Box::new(Self {
            reduction,
            quantity,
            n,
            x,
            precision: Precision { input, compute, output },
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, results: Pointer) -> Call {
        let (n, batch_count) = (self.n, self.reduction.setup.batch_count);
        let VectorArguments {
            data: x,
            inc: incx,
            stride: stride_x,
        } = x;
        let arguments = rocblas_Xasum {
            handle,
            n,
            x,
            incx,
            stride_x,
            batch_count,
            results,
        };
        match self.quantity {
            Quantity::AbsoluteSum => rocblas_Xasum(arguments),
            Quantity::Norm(Typing::ByLetter) => rocblas_Xnrm2(arguments),
            Quantity::Norm(Typing::Ex) => rocblas_nrm2_ex(rocblas_nrm2_ex {
                handle,
                n,
                x,
                x_type: self.precision.input,
                incx,
                stride_x,
                batch_count,
                results,
                result_type: self.precision.output,
                execution_type: self.precision.compute,
            }),
            Quantity::PlaceOf(Extreme::Largest) => rocblas_iXamax(rocblas_iXamax {
                handle,
                n,
                x,
                incx,
                stride_x,
                batch_count,
                result: results,
            }),
            Quantity::PlaceOf(Extreme::Smallest) => rocblas_iXamin(arguments),
        }
    }

    fn vector_for_norm(&self, inputs: &mut Inputs) -> CaseResult<Operand> {
        let content = factor_content(inputs, self.n, self.precision.into());
        let (places, kind) = (
            if let Content::OneIn(places) = content {
                places
            } else {
                1
            },
            inputs.kind,
        );
        let element = |_, _, random: &mut Random| match random.value(self.precision.input, kind) {
            _ if random.below(places) > 0 => ZERO,
            // Powers of two, so that the sum is exact even in a library that scales by one of the elements.
            value if kind == DataKind::Integers => Value::new(value.re.clamp(-2.0, 2.0), value.im.clamp(-2.0, 2.0)),
            value => value,
        };
        self.x.shared(inputs, self.n, Content::FromFn(&element))
    }

    fn vector_with(&self, inputs: &mut Inputs, extreme: Extreme) -> CaseResult<Operand> {
        // Planted beyond all other values, so that no rounding decides. Each size comes twice, since the first must
        // win, and the modulus would order the complex ones the other way round.
        const PLANTED: [Value; 4] = [
            Value::new(3.0, 3.0),
            Value::new(-5.0, 0.0),
            Value::new(-3.0, 3.0),
            Value::new(5.0, 0.0),
        ];
        let scale = if extreme == Extreme::Largest { 4.0 } else { 1.0 / 256.0 };
        let mut x = self.x.distinct(inputs, self.n, Content::Random)?;
        for member in 0..x.count {
            for value in PLANTED {
                x.set(member, (inputs.random.below(self.n as usize), 0), value * scale);
            }
        }
        Ok(x)
    }
}

impl Test for Measure {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        // A vector without a positive increment counts as empty.
        if self.n <= 0 || self.x.inc <= 0 || self.reduction.setup.batch_count <= 0 {
            return self
                .reduction
                .run_on_nothing(inputs, device, checks, |session, results| {
                    Ok(self.call(session.handle, self.x.null(), results))
                });
        }
        let x = match self.quantity {
            Quantity::AbsoluteSum => {
                self.x
                    .shared(inputs, self.n, factor_content(inputs, self.n, self.precision.into()))?
            }
            Quantity::Norm(_) => self.vector_for_norm(inputs)?,
            Quantity::PlaceOf(extreme) => self.vector_with(inputs, extreme)?,
        };
        let call = |session: &mut Session, results| {
            Ok(self.call(session.handle, self.x.pass(session, &x, Role::Input)?, results))
        };
        let (results, outputs) = self.reduction.compute(inputs, device, call)?;
        let expected = |member| match self.quantity {
            Quantity::AbsoluteSum => absolute_sum(&x.values_at(member), self.x.ty()),
            Quantity::Norm(_) => norm(&x.values_at(member), self.precision),
            Quantity::PlaceOf(extreme) => extreme.position(&x.values_at(member)),
        };
        checks.compare_operand_with(&results, &outputs, expected, |deviations, member| {
            let is_offered =
                matches!(self.quantity, Quantity::Norm(_)) && deviations.is_only(Deviation::RoundsEachProduct);
            is_offered.then(|| norm_of_rounded_squares(&x.values_at(member), self.precision))
        })
    }
}
