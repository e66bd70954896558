//! rotg and rotmg, which make a plane rotation. All of their operands are a few numbers where the pointer mode says.

use crate::api::blas::level1::{rocblas_Xrotg, rocblas_Xrotmg};
use crate::api::call::{Call, Object, Pointer};
use crate::data::random::Random;
use crate::data::scalar::{Value, real};
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, Runner, Session, Test};
use crate::reference::sums::{ModifiedRotation, givens};
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::Members;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

#[derive(Clone, Copy)]
struct Numbers {
    data: Pointer,
    stride: i64,
}

impl Numbers {
    fn pass(session: &mut Session, operand: &Operand, role: Role) -> CaseResult<Self> {
        Ok(Self {
            data: operand.upload_to(session, role, session.mode)?,
            stride: operand.stride,
        })
    }

    fn null(members: Members) -> Self {
        Self {
            data: Pointer::NULL,
            stride: members.stride,
        }
    }
}

/// One number for each member, which `adjust` makes of a random one.
fn drawn(inputs: &mut Inputs, members: &Members, adjust: impl Fn(Value) -> Value) -> CaseResult<Operand> {
    let kind = inputs.kind;
    let value = |_, _, random: &mut Random| adjust(random.value(members.ty, kind));
    members.distinct(inputs, View::vector(1, 1), Content::FromFn(&value))
}

/// From what each run read, to what all runs read of each output.
fn by_output<const COUNT: usize>(runs: Vec<[Output; COUNT]>) -> [Vec<Output>; COUNT] {
    let mut outputs = std::array::from_fn(|_| Vec::new());
    for run in runs {
        outputs
            .iter_mut()
            .zip(run)
            .for_each(|(outputs, output)| outputs.push(output));
    }
    outputs
}

pub struct Rotg {
    setup: Setup,
    a: Members,
    b: Members,
    c: Members,
    s: Members,
}

impl Rotg {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let (setup, ty) = (Setup::declare(fields, CaptureMode::Device), fields.ty());
        Box::new(Self {
            setup,
            a: Members::declare(fields, &setup, "A", ty, Field::StrideA),
            b: Members::declare(fields, &setup, "B", ty, Field::StrideB),
            c: Members::declare(fields, &setup, "c", ty.real_part(), Field::StrideC),
            s: Members::declare(fields, &setup, "s", ty, Field::StrideD),
        })
    }

    fn call(&self, handle: Object, [a, b, c, s]: [Numbers; 4]) -> Call {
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        // Factors of a and b: either may be the larger, or zero.
        const ROUNDS: [[f64; 2]; 6] = [[1.0, 1.0], [32.0, 1.0], [1.0, 32.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0]];
        if self.setup.batch_count <= 0 {
            return self.setup.returns_early(device, checks, Early::QuickReturn, |session| {
                Ok(self.call(session.handle, [self.a, self.b, self.c, self.s].map(Numbers::null)))
            });
        }
        // Editions of BLAS differ on a complex rotation with a = 0, and on what becomes of a complex b.
        let (ty, is_real) = (self.a.ty, !self.a.ty.is_complex());
        for [of_a, of_b] in ROUNDS.into_iter().filter(|[of_a, _]| is_real || *of_a != 0.0) {
            let a = drawn(inputs, &self.a, |value| value * of_a)?;
            let b = drawn(inputs, &self.b, |value| value * of_b)?;
            let c = self.c.distinct(inputs, View::vector(1, 1), Content::Unread)?;
            let s = self.s.distinct(inputs, View::vector(1, 1), Content::Unread)?;
            let runs = self.setup.run(inputs, device, |session| {
                let a = Numbers::pass(session, &a, Role::Output)?;
                let b = Numbers::pass(session, &b, if is_real { Role::Output } else { Role::Workspace })?;
                let (c, s) = (
                    Numbers::pass(session, &c, Role::Output)?,
                    Numbers::pass(session, &s, Role::Output)?,
                );
                self.setup.compute(session, self.call(session.handle, [a, b, c, s]))?;
                let new_b = is_real.then(|| session.read(b.data)).transpose()?;
                Ok((
                    [session.read(a.data)?, session.read(c.data)?, session.read(s.data)?],
                    new_b,
                ))
            })?;
            let (runs, new_b): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
            let ([new_a, new_c, new_s], new_b) = (by_output(runs), Vec::from_iter(new_b.into_iter().flatten()));
            for (place, (operand, outputs)) in [(&a, new_a), (&b, new_b), (&c, new_c), (&s, new_s)].iter().enumerate() {
                let expected =
                    |member| givens(a.values_at(member).values[0], b.values_at(member).values[0], ty)[place].clone();
                checks.compare_operand(operand, outputs, expected)?;
            }
        }
        Ok(())
    }
}

pub struct Rotmg {
    setup: Setup,
    d1: Members,
    d2: Members,
    x: Members,
    y: Members,
    param: Members,
}

impl Rotmg {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let (setup, ty) = (Setup::declare(fields, CaptureMode::Device), fields.ty());
        Box::new(Self {
            setup,
            d1: Members::declare(fields, &setup, "d1", ty, Field::StrideA),
            d2: Members::declare(fields, &setup, "d2", ty, Field::StrideB),
            x: Members::declare(fields, &setup, "x", ty, Field::StrideX),
            y: Members::declare(fields, &setup, "y", ty, Field::StrideY),
            param: Members::declare(fields, &setup, "param", ty, Field::StrideC),
        })
    }

    fn call(&self, handle: Object, [d1, d2, x, y, param]: [Numbers; 5]) -> Call {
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
}

impl Test for Rotmg {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        // Factors of d1 and y: x leads or y does, y is zero already, and a weight must be rescaled.
        const ROUNDS: [[f64; 2]; 5] = [
            [1.0, 1.0],
            [1.0, 1.0 / 128.0],
            [1.0, 128.0],
            [1.0, 0.0],
            [(1u64 << 30) as f64, 1.0],
        ];
        if self.setup.batch_count <= 0 {
            return self.setup.returns_early(device, checks, Early::QuickReturn, |session| {
                Ok(self.call(
                    session.handle,
                    [self.d1, self.d2, self.x, self.y, self.param].map(Numbers::null),
                ))
            });
        }
        for [of_d1, of_y] in ROUNDS {
            let d1 = drawn(inputs, &self.d1, |value| real(value.re.abs() * of_d1))?;
            let d2 = drawn(inputs, &self.d2, |value| real(value.re.abs()))?;
            let x = drawn(inputs, &self.x, |value| value)?;
            let y = drawn(inputs, &self.y, |value| value * of_y)?;
            let param = self.param.distinct(inputs, View::vector(5, 1), Content::Unread)?;
            let outputs = by_output(self.setup.run(inputs, device, |session| {
                let y = Numbers::pass(session, &y, Role::Input)?;
                let mut pass = |operand| Numbers::pass(session, operand, Role::Output);
                let (d1, d2, x, param) = (pass(&d1)?, pass(&d2)?, pass(&x)?, pass(&param)?);
                self.setup
                    .compute(session, self.call(session.handle, [d1, d2, x, y, param]))?;
                Ok([
                    session.read(d1.data)?,
                    session.read(d2.data)?,
                    session.read(x.data)?,
                    session.read(param.data)?,
                ])
            })?);
            [&d1, &d2, &x, &param]
                .iter()
                .zip(&outputs)
                .try_for_each(|(operand, outputs)| checks.check_gaps(operand, outputs))?;

            let [new_d1, new_d2, new_x, new_param] = &outputs;
            for (run, output) in new_param.iter().enumerate() {
                for member in 0..param.count {
                    let found = param.values_after(output, member);
                    let rotation = ModifiedRotation::decode(&found);
                    checks.require(rotation.is_some(), || {
                        format!("the flag in `param` is {}", found.values[0].re)
                    })?;
                    let before = [&d1, &d2, &x, &y].map(|operand| operand.values_at(member).values[0].re);
                    let after = [(&d1, new_d1), (&d2, new_d2), (&x, new_x)]
                        .map(|(operand, outputs)| operand.values_after(&outputs[run], member).values[0].re);
                    let residual = rotation.unwrap_or_default().residual(before, after, self.x.ty);
                    checks.compare_values(param.part(output, member), &residual.rebuilt, &residual.expected)?;
                }
            }
        }
        Ok(())
    }
}
