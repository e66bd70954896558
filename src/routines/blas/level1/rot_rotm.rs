//! Tests rot, rot_ex and rotm, which apply a plane rotation to two vectors.

use super::{FOUR_TYPES, TWO_VECTORS, level1, level1_ex, name_two_ex_vectors, scalar_type};
use crate::api::blas::level1::{rocblas_XYrot, rocblas_Xrot, rocblas_Xrotm, rocblas_rot_ex};
use crate::api::blas::types::ROT_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Batching;
use crate::data::scalar::{DataType, Value, real};
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Runner, Session, Test};
use crate::reference::formula::Formula;
use crate::reference::sums::ModifiedRotation;
use crate::reference::tolerance::Precision;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{OperandSpec, Vector, VectorArguments};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::{Typing, has_real_type, has_types};
use crate::suite::field::Field::{BType, BatchCount, ComputeType, Incx, Incy, N, StrideC, StrideX, StrideY};

pub const ROT: Routine = level1("rot", |fields| Rot::declare(fields, Typing::ByLetter))
    .named(|name| {
        name.main_type().type_if_different(BType).type_if_different(ComputeType);
        name.field(N).form_fields(TWO_VECTORS);
    })
    .log(LogRules {
        // The cosine is real, and the sine may be.
        types: Some(|types| [types.real_a, types.scalar(types.c), types.scalar(types.c)]),
        ..LogRules::DEFAULT
    });

pub const ROT_EX: Routine = level1_ex("rot_ex", |fields| Rot::declare(fields, Typing::Ex))
    .accepting(|record| has_types(record, &FOUR_TYPES, ROT_TYPES))
    .named(name_two_ex_vectors);

pub const ROTM: Routine = level1("rotm", Rotm::declare)
    .accepting(has_real_type)
    .named(|name| {
        name.main_type()
            .form_fields(&[N, Incx, StrideX, Incy, StrideY, StrideC, BatchCount]);
    })
    .log(LogRules {
        trace_layouts: |batching| match batching {
            Batching::Strided => &[TraceLayout::Without(&["stride_param"])],
            Batching::Plain | Batching::Batched => &[],
        },
        ..LogRules::DEFAULT
    });

/// The two vectors that rot and rotm rotate.
struct RotatedVectors {
    setup: Setup,
    n: i64,
    x: Vector,
    y: Vector,
    execution_type: DataType,
}

impl RotatedVectors {
    fn declare(fields: &mut Fields, x_type: DataType, y_type: DataType, execution_type: DataType) -> Self {
        let setup = Setup::declare(fields, CaptureMode::Either);
        let x = Vector::x(fields, &setup, x_type);
        let y = Vector::y(fields, &setup, y_type);
        Self {
            setup,
            n: fields.integer(N),
            x,
            y,
            execution_type,
        }
    }

    fn is_empty(&self) -> bool {
        self.n <= 0 || self.setup.batch_count <= 0
    }

    /// Checks that the call which `call` builds replaces each pair `(x[i], y[i])` with `matrix(batch_index)` times it.
    fn rotate(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
        call: impl Fn(&mut Session, VectorArguments, VectorArguments) -> CaseResult<Call> + Sync,
        matrix: impl Fn(usize) -> [[Value; 2]; 2] + Sync,
    ) -> CaseResult {
        let x = self.x.generate_disjoint(inputs, self.n, Content::Random)?;
        let y = self.y.generate_disjoint(inputs, self.n, Content::Random)?;
        let runs = self.setup.run(inputs, runner, |session| {
            let x = self.x.upload(session, &x, Role::Output)?;
            let y = self.y.upload(session, &y, Role::Output)?;
            let call = call(session, x, y)?;
            self.setup.compute(session, call)?;
            Ok((session.read(x.data)?, session.read(y.data)?))
        })?;

        let precision = Precision {
            input: self.x.ty(),
            compute: self.execution_type,
            output: self.x.ty(),
        };
        let (new_x, new_y): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        for (row, (operand, outputs)) in [(&x, new_x), (&y, new_y)].into_iter().enumerate() {
            let expected = |batch_index| {
                let [x_factor, y_factor] = matrix(batch_index)[row];
                Formula::of(x.at(batch_index))
                    .update(x_factor, y_factor, y.at(batch_index))
                    .within(precision)
            };
            checks.compare_formula_with(operand, &outputs, &expected, &|deviations, batch_index| {
                let vectors = [x.values_at(batch_index), y.values_at(batch_index)];
                deviations.combination_variant(matrix(batch_index)[row], vectors, precision)
            })?;
        }
        Ok(())
    }
}

/// Computes `(x, y) = (c * x + s * y, c * y - conj(s) * x)`.
pub struct Rot {
    vectors: RotatedVectors,
    typing: Typing,
    cosine_type: DataType,
    sine_type: DataType,
}

impl Rot {
    pub fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [x_type, y_type, cs_type, execution_type] = typing.types(fields, FOUR_TYPES);
        let (cosine_type, sine_type) = match typing {
            Typing::ByLetter => (x_type.real_part(), scalar_type(fields, ComputeType)),
            Typing::Ex => (cs_type, cs_type),
        };
        Box::new(Self {
            vectors: RotatedVectors::declare(fields, x_type, y_type, execution_type),
            typing,
            cosine_type,
            sine_type,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, y: VectorArguments, c: Pointer, s: Pointer) -> Call {
        let n = self.vectors.n;
        let batch_count = self.vectors.setup.batch_count;
        let execution_type = self.vectors.execution_type;
        let arguments = rocblas_Xrot {
            handle,
            n,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            c,
            s,
            batch_count,
        };
        match self.typing {
            Typing::ByLetter if self.sine_type == self.vectors.x.ty() => rocblas_Xrot(arguments),
            Typing::ByLetter => rocblas_XYrot(arguments),
            Typing::Ex => rocblas_rot_ex(rocblas_rot_ex {
                handle,
                n,
                x: x.data,
                x_type: self.vectors.x.ty(),
                incx: x.inc,
                stride_x: x.stride,
                y: y.data,
                y_type: self.vectors.y.ty(),
                incy: y.inc,
                stride_y: y.stride,
                c,
                s,
                cs_type: self.sine_type,
                batch_count,
                execution_type,
            }),
        }
    }
}

impl Test for Rot {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = &self.vectors;
        if vectors.is_empty() {
            return vectors
                .setup
                .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                    Ok(self.call(
                        session.handle,
                        vectors.x.null(),
                        vectors.y.null(),
                        Pointer::NULL,
                        Pointer::NULL,
                    ))
                });
        }
        let [c, s] = [self.cosine_type.real_part(), self.sine_type].map(|ty| inputs.random.value(ty, inputs.kind));
        let call = |session: &mut Session, x, y| {
            let c = session.scalar("c", self.cosine_type, c)?;
            let s = session.scalar("s", self.sine_type, s)?;
            Ok(self.call(session.handle, x, y, c, s))
        };
        vectors.rotate(inputs, runner, checks, call, |_| [[c, s], [-s.conj(), c]])
    }
}

/// Computes `(x, y) = H * (x, y)`, where `param` encodes the 2 by 2 matrix H.
///
/// A case tries each flag of `param` in turn, with NaN in the entries of H that the flag implies.
struct Rotm {
    vectors: RotatedVectors,
    param: OperandSpec,
}

impl Rotm {
    /// Each value of the flag in `param[0]`, with the elements of `param` that the library reads for it.
    const FLAGS: [(f64, &[usize]); 4] = [(-1.0, &[1, 2, 3, 4]), (0.0, &[2, 3]), (1.0, &[1, 4]), (-2.0, &[])];

    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let ty = fields.ty();
        let vectors = RotatedVectors::declare(fields, ty, ty, ty);
        Box::new(Self {
            param: OperandSpec::declare(fields, &vectors.setup, "param", ty, StrideC),
            vectors,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, y: VectorArguments, param: Pointer, stride_param: i64) -> Call {
        rocblas_Xrotm(rocblas_Xrotm {
            handle,
            n: self.vectors.n,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            param,
            stride_param,
            batch_count: self.vectors.setup.batch_count,
        })
    }

    /// Generates `param` for one round. The problems of a batch get different flags.
    fn generate_param(&self, inputs: &mut Inputs, round: usize) -> CaseResult<Operand> {
        let mut param = self
            .param
            .generate_disjoint(inputs, View::vector(5, 1), Content::Unread)?;
        for batch_index in 0..param.count {
            let (flag, stored) = Self::FLAGS[(round + batch_index) % Self::FLAGS.len()];
            param.set(batch_index, (0, 0), real(flag));
            for &row in stored {
                param.set(batch_index, (row, 0), inputs.random.value(self.param.ty, inputs.kind));
            }
        }
        Ok(param)
    }
}

impl Test for Rotm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = &self.vectors;
        if vectors.is_empty() {
            return vectors
                .setup
                .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                    Ok(self.call(
                        session.handle,
                        vectors.x.null(),
                        vectors.y.null(),
                        Pointer::NULL,
                        self.param.stride,
                    ))
                });
        }
        if vectors.setup.batching != Batching::Plain {
            // The batched forms are not defined in host pointer mode.
            runner.execution.wants_host_mode = false;
            runner.execution.wants_device_mode = true;
        }
        // A bad-argument case tries only the first flag. With the flag of the identity, null vectors are valid.
        let rounds = if vectors.setup.is_bad_arg { 1 } else { Self::FLAGS.len() };
        for round in 0..rounds {
            let param = self.generate_param(inputs, round)?;
            let call = |session: &mut Session, x, y| {
                let pointer = param.upload_to(session, Role::Input, session.mode)?;
                Ok(self.call(session.handle, x, y, pointer, param.stride))
            };
            vectors.rotate(inputs, runner, checks, call, |batch_index| {
                let values = std::array::from_fn(|row| param.element_of(&param.array, batch_index, row).re);
                let rotation = ModifiedRotation::decode(values).unwrap_or_default();
                rotation.0.map(|row| row.map(real))
            })?;
        }
        Ok(())
    }
}
