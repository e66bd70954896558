//! Tests iamax and iamin, which find the largest or the smallest element of a vector.

use super::reduction::Reduction;
use super::{level1, name_one_vector};
use crate::api::blas::level1::{rocblas_Xasum, rocblas_iXamax, rocblas_iXamin};
use crate::api::call::{Call, Object, Pointer};
use crate::data::scalar::Value;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::Routine;
use crate::harness::{CaseResult, Checks, Content, Homogeneity, Inputs, Operand, Runner, Test};
use crate::reference::sums::Extreme;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::suite::field::Field;

pub const IAMAX: Routine = level1("iamax", |fields| ExtremeIndex::declare(fields, Extreme::Largest))
    .named(name_one_vector)
    .scalable(Homogeneity::Invariant);

pub const IAMIN: Routine = level1("iamin", |fields| ExtremeIndex::declare(fields, Extreme::Smallest))
    .named(name_one_vector)
    .scalable(Homogeneity::Invariant);

/// Computes the first index, counted from 1, at which `|re(x[i])| + |im(x[i])|` is largest or smallest.
struct ExtremeIndex {
    reduction: Reduction,
    extreme: Extreme,
    n: i64,
    x: Vector,
}

impl ExtremeIndex {
    fn declare(fields: &mut Fields, extreme: Extreme) -> Box<dyn Test> {
        let ty = fields.ty();
        let index_type = fields.variant().width.integer_type();
        let reduction = Reduction::declare(fields, index_type);
        let n = fields.integer(Field::N);
        let x = Vector::x(fields, &reduction.setup, ty);
        Box::new(Self {
            reduction,
            extreme,
            n,
            x,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, results: Pointer) -> Call {
        let n = self.n;
        let batch_count = self.reduction.setup.batch_count;
        match self.extreme {
            Extreme::Largest => rocblas_iXamax(rocblas_iXamax {
                handle,
                n,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                batch_count,
                result: results,
            }),
            // iamin has the same parameters as asum.
            Extreme::Smallest => rocblas_iXamin(rocblas_Xasum {
                handle,
                n,
                x: x.data,
                incx: x.inc,
                stride_x: x.stride,
                batch_count,
                results,
            }),
        }
    }

    /// Generates a vector with extreme values planted far beyond all others, so that no rounding decides the result.
    fn generate_x(&self, inputs: &mut Inputs) -> CaseResult<Operand> {
        // Each magnitude comes twice, since the first must win. A library that took the modulus would order the
        // complex values the other way round.
        const PLANTED: [Value; 4] = [
            Value::new(3.0, 3.0),
            Value::new(-5.0, 0.0),
            Value::new(-3.0, 3.0),
            Value::new(5.0, 0.0),
        ];
        let scale = if self.extreme == Extreme::Largest {
            4.0
        } else {
            1.0 / 256.0
        };
        let mut x = self.x.generate_disjoint(inputs, self.n, Content::Random)?;
        for batch_index in 0..x.count {
            for value in PLANTED {
                x.set(batch_index, (inputs.random.below(self.n as usize), 0), value * scale);
            }
        }
        Ok(x)
    }
}

impl Test for ExtremeIndex {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // A vector without a positive increment counts as empty.
        if self.n <= 0 || self.x.inc <= 0 || self.reduction.setup.batch_count <= 0 {
            return self.reduction.run_empty(inputs, runner, checks, |session, results| {
                Ok(self.call(session.handle, self.x.null(), results))
            });
        }

        let x = self.generate_x(inputs)?;
        let (results, outputs) = self.reduction.compute(inputs, runner, |session, results| {
            Ok(self.call(session.handle, self.x.upload(session, &x, Role::Input)?, results))
        })?;
        checks.compare_operand(&results, &outputs, |batch_index| {
            self.extreme.position(x.at(batch_index))
        })
    }
}
