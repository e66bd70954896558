//! rot and rotm, which apply a plane rotation to two vectors.

use crate::api::blas::level1::{rocblas_XYrot, rocblas_Xrot, rocblas_Xrotm, rocblas_rot_ex};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Batching;
use crate::data::scalar::{DataType, Value, real};
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Session, Test};
use crate::reference::sums::{ModifiedRotation, Sums};
use crate::reference::tolerance::Precision;
use crate::routines::blas::Typing;
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::{Members, Vector, VectorArguments};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::suite::field::Field;

/// The vectors that are rotated.
struct Plane {
    setup: Setup,
    n: i64,
    x: Vector,
    y: Vector,
    execution_type: DataType,
}

impl Plane {
    fn declare(fields: &mut Fields, x_type: DataType, y_type: DataType, execution_type: DataType) -> Self {
        let setup = Setup::declare(fields, CaptureMode::Either);
        let (x, y) = (Vector::x(fields, &setup, x_type), Vector::y(fields, &setup, y_type));
        Self {
            setup,
            n: fields.integer(Field::N),
            x,
            y,
            execution_type,
        }
    }

    fn is_empty(&self) -> bool {
        self.n <= 0 || self.setup.batch_count <= 0
    }

    /// `call` is to take each (x, y) to `matrix(member) * (x, y)`.
    fn rotate(
        &self,
        inputs: &mut Inputs,
        device: &mut Runner,
        checks: &mut Checks,
        call: impl Fn(&mut Session, VectorArguments, VectorArguments) -> CaseResult<Call> + Sync,
        matrix: impl Fn(usize) -> [[Value; 2]; 2] + Sync,
    ) -> CaseResult {
        let x = self.x.distinct(inputs, self.n, Content::Random)?;
        let y = self.y.distinct(inputs, self.n, Content::Random)?;
        let runs = self.setup.run(inputs, device, |session| {
            let (x, y) = (
                self.x.pass(session, &x, Role::Output)?,
                self.y.pass(session, &y, Role::Output)?,
            );
            let call = call(session, x, y)?;
            self.setup.compute(session, call)?;
            Ok((session.read(x.data)?, session.read(y.data)?))
        })?;
        let precision = Precision {
            input: self.x.ty(),
            compute: self.execution_type,
            output: self.x.ty(),
        };
        let expected = |row: usize, member| {
            let [of_x, of_y] = matrix(member)[row];
            Sums::of(x.values_at(member))
                .update(of_x, of_y, y.values_at(member))
                .within(precision)
        };
        let (new_x, new_y): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        for (row, (operand, outputs)) in [(&x, new_x), (&y, new_y)].into_iter().enumerate() {
            checks.compare_operand_with(
                operand,
                &outputs,
                |member| expected(row, member),
                |deviations, member| {
                    deviations.combination_variant(
                        matrix(member)[row],
                        [x.values_at(member), y.values_at(member)],
                        precision,
                    )
                },
            )?;
        }
        Ok(())
    }
}

pub struct Rot {
    plane: Plane,
    typing: Typing,
    cosine_type: DataType,
    sine_type: DataType,
}

impl Rot {
    pub fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [x_type, y_type, cs_type, execution_type] = typing.types(fields, super::FOUR_TYPES);
        let (cosine_type, sine_type) = match typing {
            Typing::ByLetter => (x_type.real_part(), super::scalar_type(fields, Field::ComputeType)),
            Typing::Ex => (cs_type, cs_type),
        };
        Box::new(Self {
            plane: Plane::declare(fields, x_type, y_type, execution_type),
            typing,
            cosine_type,
            sine_type,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, y: VectorArguments, c: Pointer, s: Pointer) -> Call {
        let Plane {
            n,
            setup: Setup { batch_count, .. },
            execution_type,
            ..
        } = self.plane;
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
            Typing::ByLetter if self.sine_type == self.plane.x.ty() => rocblas_Xrot(arguments),
            Typing::ByLetter => rocblas_XYrot(arguments),
            Typing::Ex => rocblas_rot_ex(rocblas_rot_ex {
                handle,
                n,
                x: x.data,
                x_type: self.plane.x.ty(),
                incx: x.inc,
                stride_x: x.stride,
                y: y.data,
                y_type: self.plane.y.ty(),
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
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let plane = &self.plane;
        if plane.is_empty() {
            return plane
                .setup
                .returns_early(device, checks, Early::QuickReturn, |session| {
                    Ok(self.call(
                        session.handle,
                        plane.x.null(),
                        plane.y.null(),
                        Pointer::NULL,
                        Pointer::NULL,
                    ))
                });
        }
        let [c, s] = [self.cosine_type.real_part(), self.sine_type].map(|ty| inputs.random.value(ty, inputs.kind));
        let call = |session: &mut Session, x, y| {
            let (c, s) = (
                session.scalar("c", self.cosine_type, c)?,
                session.scalar("s", self.sine_type, s)?,
            );
            Ok(self.call(session.handle, x, y, c, s))
        };
        plane.rotate(inputs, device, checks, call, |_| [[c, s], [-s.conj(), c]])
    }
}

/// Each flag in turn, with NaN in the entries of H that the flag implies.
pub struct Rotm {
    plane: Plane,
    param: Members,
}

impl Rotm {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let ty = fields.ty();
        let plane = Plane::declare(fields, ty, ty, ty);
        Box::new(Self {
            param: Members::declare(fields, &plane.setup, "param", ty, Field::StrideC),
            plane,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, y: VectorArguments, param: Pointer, stride_param: i64) -> Call {
        rocblas_Xrotm(rocblas_Xrotm {
            handle,
            n: self.plane.n,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            param,
            stride_param,
            batch_count: self.plane.setup.batch_count,
        })
    }
}

impl Test for Rotm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        const STORED: [(f64, &[usize]); 4] = [(-1.0, &[1, 2, 3, 4]), (0.0, &[2, 3]), (1.0, &[1, 4]), (-2.0, &[])];
        let plane = &self.plane;
        if plane.is_empty() {
            return plane
                .setup
                .returns_early(device, checks, Early::QuickReturn, |session| {
                    Ok(self.call(
                        session.handle,
                        plane.x.null(),
                        plane.y.null(),
                        Pointer::NULL,
                        self.param.stride,
                    ))
                });
        }
        if plane.setup.batching != Batching::Plain {
            // The batched forms are not defined in host pointer mode.
            (device.execution.wants_host_mode, device.execution.wants_device_mode) = (false, true);
        }
        // With the identity's flag, null vectors are no bad arguments.
        for round in 0..if plane.setup.is_bad_arg { 1 } else { STORED.len() } {
            let mut param = self.param.distinct(inputs, View::vector(5, 1), Content::Unread)?;
            for member in 0..param.count {
                let (flag, stored) = STORED[(round + member) % STORED.len()];
                param.set(member, (0, 0), real(flag));
                stored
                    .iter()
                    .for_each(|&row| param.set(member, (row, 0), inputs.random.value(self.param.ty, inputs.kind)));
            }
            let call = |session: &mut Session, x, y| {
                Ok(self.call(
                    session.handle,
                    x,
                    y,
                    param.upload_to(session, Role::Input, session.mode)?,
                    param.stride,
                ))
            };
            plane.rotate(inputs, device, checks, call, |member| {
                ModifiedRotation::decode(&param.values_at(member))
                    .unwrap_or_default()
                    .0
                    .map(|row| row.map(real))
            })?;
        }
        Ok(())
    }
}
