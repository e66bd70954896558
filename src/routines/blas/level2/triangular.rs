//! `x = op(A) * x`, and solving `op(A) * x = b` in place.

use super::matrix::StoredMatrix;
use crate::api::blas::Storage;
use crate::api::blas::level2::{
    rocblas_Xtbmv, rocblas_Xtbsv, rocblas_Xtpmv, rocblas_Xtpsv, rocblas_Xtrmv, rocblas_Xtrsv,
};
use crate::api::call::{Call, Object};
use crate::data::options::{Operation, Side};
use crate::data::scalar::ONE;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::operands::{MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::solving::{Equation, Triangle};
use crate::suite::field::Field;

#[derive(Clone, Copy)]
pub enum Task {
    Multiply,
    Solve,
}

pub struct Triangular {
    setup: Setup,
    task: Task,
    triangle: Triangle,
    operation: Operation,
    a: StoredMatrix,
    x: Vector,
}

impl Triangular {
    pub fn declare(fields: &mut Fields, storage: Storage, task: Task) -> Box<dyn Test> {
        let (setup, ty, triangle) = (
            Setup::declare(fields, CaptureMode::Either),
            fields.ty(),
            Triangle::declare(fields),
        );
        Box::new(Self {
            setup,
            task,
            triangle,
            operation: fields.choice(Field::TransA),
            a: StoredMatrix::declare(fields, &setup, ty, storage, triangle.structure()),
            x: Vector::x(fields, &setup, ty),
        })
    }

    fn call(&self, handle: Object, a: MatrixArguments, x: VectorArguments) -> Call {
        let (Triangle { uplo, diag }, trans) = (self.triangle, self.operation);
        let (n, k, batch_count) = (self.a.n, self.a.k(), self.setup.batch_count);
        let MatrixArguments {
            data: a,
            ld: lda,
            stride: stride_a,
        } = a;
        let VectorArguments {
            data: x,
            inc: incx,
            stride: stride_x,
        } = x;
        let full = rocblas_Xtrmv {
            handle,
            uplo,
            transA: trans,
            diag,
            n,
            A: a,
            lda,
            stride_a,
            x,
            incx,
            stride_x,
            batch_count,
        };
        match (self.a.storage, self.task) {
            (Storage::Full, Task::Multiply) => rocblas_Xtrmv(full),
            (Storage::Full, Task::Solve) => rocblas_Xtrsv(full),
            (Storage::Band, Task::Multiply) => rocblas_Xtbmv(rocblas_Xtbmv {
                handle,
                uplo,
                trans,
                diag,
                n,
                k,
                A: a,
                lda,
                stride_a,
                x,
                incx,
                stride_x,
                batch_count,
            }),
            (Storage::Band, Task::Solve) => rocblas_Xtbsv(rocblas_Xtbsv {
                handle,
                uplo,
                transA: trans,
                diag,
                n,
                k,
                A: a,
                lda,
                stride_a,
                x,
                incx,
                stride_x,
                batch_count,
            }),
            (Storage::Packed, Task::Multiply) => rocblas_Xtpmv(rocblas_Xtpmv {
                handle,
                uplo,
                transA: trans,
                diag,
                n,
                A: a,
                stride_a,
                x,
                incx,
                stride_x,
                batch_count,
            }),
            (Storage::Packed, Task::Solve) => rocblas_Xtpsv(rocblas_Xtpsv {
                handle,
                uplo,
                transA: trans,
                diag,
                n,
                AP: a,
                stride_a,
                x,
                incx,
                stride_x,
                batch_count,
            }),
        }
    }

    fn compute(&self, inputs: &mut Inputs, device: &mut Runner, a: &Operand, x: &Operand) -> CaseResult<Vec<Output>> {
        self.setup.run(inputs, device, |session| {
            let (a, x) = (
                self.a.matrix.pass(session, a, Role::Input)?,
                self.x.pass(session, x, Role::Output)?,
            );
            self.setup.compute(session, self.call(session.handle, a, x))?;
            session.read(x.data)
        })
    }
}

impl Test for Triangular {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        if let Some(early) = self.a.early(&self.setup, [&self.x]) {
            return self.setup.returns_early(device, checks, early, |session| {
                Ok(self.call(session.handle, self.a.matrix.null(), self.x.null()))
            });
        }
        match self.task {
            Task::Multiply => {
                let a = self.a.input(inputs, Content::Random)?;
                let x = self.x.distinct(inputs, self.a.n, Content::Random)?;
                let outputs = self.compute(inputs, device, &a, &x)?;
                checks.compare_operand(&x, &outputs, |member| {
                    Sums::product(&a.values_at(member).apply(self.operation), &x.values_at(member)).within(self.x.ty())
                })
            }
            Task::Solve => {
                let b = self.x.distinct(inputs, self.a.n, Content::Random)?;
                let a = self
                    .triangle
                    .solvable(inputs, &self.a.matrix.members, self.a.view(), ONE)?;
                let outputs = self.compute(inputs, device, &a, &b)?;
                let (uplo, operation) = (self.triangle.uplo, self.operation);
                Equation {
                    side: Side::Left,
                    uplo,
                    operation,
                    alpha: ONE,
                    a: &a,
                    b: &b,
                }
                .compare(checks, &outputs)
            }
        }
    }
}
