//! Tests rotg and rotmg, which construct a plane rotation.
//!
//! All of their operands are scalars or tiny arrays, and lie where the pointer mode says.

use super::level1;
use crate::api::blas::level1::{rocblas_Xrotg, rocblas_Xrotmg};
use crate::api::call::{Call, Object, Pointer};
use crate::data::random::Random;
use crate::data::scalar::{Value, real};
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine};
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, Runner, Session, Test};
use crate::reference::sums::{ModifiedRotation, expected_rotation_value, givens};
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::has_real_type;
use crate::routines::blas::operands::OperandSpec;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field::{BType, BatchCount, StrideA, StrideB, StrideC, StrideD, StrideX, StrideY};

pub const ROTG: Routine = level1("rotg", Rotg::declare)
    .strides(|strides| {
        for stride in [StrideA, StrideB, StrideC, StrideD] {
            strides.suggest(stride, strides.scale);
        }
    })
    .named(|name| {
        name.main_type().type_if_different(BType);
        name.form_fields(&[StrideA, StrideB, StrideC, StrideD, BatchCount]);
    })
    .log(LogRules {
        // The cosine is real.
        types: Some(|types| [types.real_a, types.a, types.a]),
        ..LogRules::DEFAULT
    });

pub const ROTMG: Routine = level1("rotmg", Rotmg::declare)
    .accepting(has_real_type)
    .strides(|strides| {
        let scale = strides.scale.trunc();
        strides
            .suggest(StrideA, scale)
            .suggest(StrideB, scale)
            .suggest(StrideC, 5.0 * scale);
        strides.suggest(StrideX, scale).suggest(StrideY, scale);
    })
    .named(|name| {
        name.main_type().form_fields(&[StrideX, StrideC, BatchCount]);
    });

/// The arguments by which a call takes one of its operands.
#[derive(Clone, Copy)]
struct ScalarArguments {
    data: Pointer,
    stride: i64,
}

impl ScalarArguments {
    fn upload(session: &mut Session, operand: &Operand, role: Role) -> CaseResult<Self> {
        Ok(Self {
            data: operand.upload_to(session, role, session.mode)?,
            stride: operand.stride,
        })
    }

    fn null(spec: OperandSpec) -> Self {
        Self {
            data: Pointer::NULL,
            stride: spec.stride,
        }
    }
}

/// Generates one scalar for each problem of the batch, by passing a random value to `adjust`.
fn generate_scalars(inputs: &mut Inputs, spec: &OperandSpec, adjust: impl Fn(Value) -> Value) -> CaseResult<Operand> {
    let kind = inputs.kind;
    let value = |_, _, random: &mut Random| adjust(random.value(spec.ty, kind));
    spec.generate_disjoint(inputs, View::vector(1, 1), Content::FromFn(&value))
}

/// Turns the outputs of each session into the sessions' versions of each output.
fn by_output<const COUNT: usize>(runs: Vec<[Output; COUNT]>) -> [Vec<Output>; COUNT] {
    let mut outputs = std::array::from_fn(|_| Vec::new());
    for run in runs {
        for (versions, output) in outputs.iter_mut().zip(run) {
            versions.push(output);
        }
    }
    outputs
}

/// Computes the c and s for which `(c * a + s * b, c * b - conj(s) * a) = (r, 0)`, and overwrites a with r.
struct Rotg {
    setup: Setup,
    a: OperandSpec,
    b: OperandSpec,
    c: OperandSpec,
    s: OperandSpec,
}

impl Rotg {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let setup = Setup::declare(fields, CaptureMode::Device);
        let ty = fields.ty();
        Box::new(Self {
            setup,
            a: OperandSpec::declare(fields, &setup, "A", ty, StrideA),
            b: OperandSpec::declare(fields, &setup, "B", ty, StrideB),
            c: OperandSpec::declare(fields, &setup, "c", ty.real_part(), StrideC),
            s: OperandSpec::declare(fields, &setup, "s", ty, StrideD),
        })
    }

    fn call(&self, handle: Object, [a, b, c, s]: [ScalarArguments; 4]) -> Call {
        rocblas_Xrotg(rocblas_Xrotg {
            handle,
            a: a.data,
            stride_a: a.stride,
            b: b.data,
            stride_b: b.stride,
            c: c.data,
            stride_c: c.stride,
            s: s.data,
            stride_s: s.stride,
            batch_count: self.setup.batch_count,
        })
    }
}

impl Test for Rotg {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // Each round scales a and b by these factors, so that either may be the larger, or zero.
        const ROUNDS: [[f64; 2]; 6] = [[1.0, 1.0], [32.0, 1.0], [1.0, 32.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0]];
        if self.setup.batch_count <= 0 {
            return self
                .setup
                .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                    Ok(self.call(
                        session.handle,
                        [self.a, self.b, self.c, self.s].map(ScalarArguments::null),
                    ))
                });
        }
        // Versions of BLAS differ on a complex rotation with a = 0, and on what becomes of a complex b.
        let ty = self.a.ty;
        let is_real = !self.a.ty.is_complex();
        let b_role = if is_real { Role::Output } else { Role::Workspace };
        for [a_factor, b_factor] in ROUNDS {
            if !is_real && a_factor == 0.0 {
                continue;
            }
            let a = generate_scalars(inputs, &self.a, |value| value * a_factor)?;
            let b = generate_scalars(inputs, &self.b, |value| value * b_factor)?;
            let c = self.c.generate_disjoint(inputs, View::vector(1, 1), Content::Unread)?;
            let s = self.s.generate_disjoint(inputs, View::vector(1, 1), Content::Unread)?;
            let runs = self.setup.run(inputs, runner, |session| {
                let a = ScalarArguments::upload(session, &a, Role::Output)?;
                let b = ScalarArguments::upload(session, &b, b_role)?;
                let c = ScalarArguments::upload(session, &c, Role::Output)?;
                let s = ScalarArguments::upload(session, &s, Role::Output)?;
                self.setup.compute(session, self.call(session.handle, [a, b, c, s]))?;
                let new_b = if is_real { Some(session.read(b.data)?) } else { None };
                let others = [session.read(a.data)?, session.read(c.data)?, session.read(s.data)?];
                Ok((others, new_b))
            })?;

            let (runs, new_b): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
            let [new_a, new_c, new_s] = by_output(runs);
            let new_b: Vec<Output> = new_b.into_iter().flatten().collect();
            let rotation = |batch_index| givens(a.value_at(batch_index), b.value_at(batch_index), ty);
            for (index, (operand, outputs)) in [(&a, new_a), (&b, new_b), (&c, new_c), (&s, new_s)].iter().enumerate() {
                checks.compare_operand(operand, outputs, |batch_index| {
                    let value = rotation(batch_index)[index];
                    expected_rotation_value(value, ty)
                })?;
            }
        }
        Ok(())
    }
}

/// Computes the H in `param` that zeroes the second element of `(sqrt(d1) * x, sqrt(d2) * y)`.
///
/// The call also updates d1, d2 and x. Several results are valid, so the check is a residual.
struct Rotmg {
    setup: Setup,
    d1: OperandSpec,
    d2: OperandSpec,
    x: OperandSpec,
    y: OperandSpec,
    param: OperandSpec,
}

impl Rotmg {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let setup = Setup::declare(fields, CaptureMode::Device);
        let ty = fields.ty();
        Box::new(Self {
            setup,
            d1: OperandSpec::declare(fields, &setup, "d1", ty, StrideA),
            d2: OperandSpec::declare(fields, &setup, "d2", ty, StrideB),
            x: OperandSpec::declare(fields, &setup, "x", ty, StrideX),
            y: OperandSpec::declare(fields, &setup, "y", ty, StrideY),
            param: OperandSpec::declare(fields, &setup, "param", ty, StrideC),
        })
    }

    fn call(&self, handle: Object, [d1, d2, x, y, param]: [ScalarArguments; 5]) -> Call {
        rocblas_Xrotmg(rocblas_Xrotmg {
            handle,
            d1: d1.data,
            stride_d1: d1.stride,
            d2: d2.data,
            stride_d2: d2.stride,
            x1: x.data,
            stride_x1: x.stride,
            y1: y.data,
            stride_y1: y.stride,
            param: param.data,
            stride_param: param.stride,
            batch_count: self.setup.batch_count,
        })
    }

    /// Runs one round, in which d1 and y are scaled by the given factors.
    fn run_round(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
        [d1_factor, y_factor]: [f64; 2],
    ) -> CaseResult {
        let d1 = generate_scalars(inputs, &self.d1, |value| real(value.re.abs() * d1_factor))?;
        let d2 = generate_scalars(inputs, &self.d2, |value| real(value.re.abs()))?;
        let x = generate_scalars(inputs, &self.x, |value| value)?;
        let y = generate_scalars(inputs, &self.y, |value| value * y_factor)?;
        let param = self
            .param
            .generate_disjoint(inputs, View::vector(5, 1), Content::Unread)?;
        let runs = self.setup.run(inputs, runner, |session| {
            let y = ScalarArguments::upload(session, &y, Role::Input)?;
            let mut upload = |operand| ScalarArguments::upload(session, operand, Role::Output);
            let d1 = upload(&d1)?;
            let d2 = upload(&d2)?;
            let x = upload(&x)?;
            let param = upload(&param)?;
            self.setup
                .compute(session, self.call(session.handle, [d1, d2, x, y, param]))?;
            Ok([
                session.read(d1.data)?,
                session.read(d2.data)?,
                session.read(x.data)?,
                session.read(param.data)?,
            ])
        })?;

        let outputs = by_output(runs);
        for (operand, versions) in [&d1, &d2, &x, &param].into_iter().zip(&outputs) {
            checks.check_gaps(operand, versions)?;
        }
        let [new_d1, new_d2, new_x, new_param] = &outputs;
        let is_same = |&a: &usize, &b: &usize| outputs.iter().all(|runs| runs[a].array == runs[b].array);
        checks.check_each_distinct(0..new_param.len(), is_same, |checks, &run| {
            let output = &new_param[run];
            for batch_index in 0..param.count {
                let found = std::array::from_fn(|row| param.element_of(&output.array, batch_index, row).re);
                let rotation = ModifiedRotation::decode(found);
                checks.require(rotation.is_some(), || format!("the flag in `param` is {}", found[0]))?;
                let before = [&d1, &d2, &x, &y].map(|operand| operand.value_at(batch_index).re);
                let after = [(&d1, new_d1), (&d2, new_d2), (&x, new_x)]
                    .map(|(operand, outputs)| operand.element_of(&outputs[run].array, batch_index, 0).re);
                let residual = rotation.unwrap_or_default().residual(before, after, self.x.ty);
                checks.compare_values(param.part(output, batch_index), &residual.rebuilt, &residual.expected)?;
            }
            Ok(())
        })
    }
}

impl Test for Rotmg {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        // Each round scales d1 and y by these factors. They cover a dominant x, a dominant y, a y that is already zero,
        // and a weight that must be rescaled.
        const ROUNDS: [[f64; 2]; 5] = [
            [1.0, 1.0],
            [1.0, 1.0 / 128.0],
            [1.0, 128.0],
            [1.0, 0.0],
            [(1u64 << 30) as f64, 1.0],
        ];
        if self.setup.batch_count <= 0 {
            return self
                .setup
                .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                    Ok(self.call(
                        session.handle,
                        [self.d1, self.d2, self.x, self.y, self.param].map(ScalarArguments::null),
                    ))
                });
        }
        for factors in ROUNDS {
            self.run_round(inputs, runner, checks, factors)?;
        }
        Ok(())
    }
}
