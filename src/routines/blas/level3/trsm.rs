//! Solves `op(A) * X = alpha * B` in place, or with A on the right. trsm_ex is also given inverses of A's blocks.

use super::sided::Sided;
use crate::api::blas::level3::{INVERTED_BLOCK, rocblas_Xtrsm, rocblas_trsm_ex};
use crate::api::call::{Call, Object, Pointer};
use crate::data::dense::Dense;
use crate::data::options::Operation;
use crate::data::scalar::{ONE, ZERO};
use crate::data::sparse::Sparse;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Runner, Test};
use crate::reference::compare::Expected;
use crate::reference::solve::TriangularSystem;
use crate::routines::blas::Typing;
use crate::routines::blas::operands::{Matrix, MatrixArguments, Members};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::solving::{Equation, Triangle, identity};
use crate::suite::field::Field;

pub struct Trsm {
    setup: Setup,
    typing: Typing,
    sizes: Sided,
    triangle: Triangle,
    operation: Operation,
    alpha: Scalar,
    a: Matrix,
    b: Matrix,
    /// Those of A's diagonal blocks, side by side.
    inverses: Matrix,
}

impl Trsm {
    pub fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [ty] = typing.types(fields, [Field::ComputeType]);
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            typing,
            sizes: Sided::declare(fields),
            triangle: Triangle::declare(fields),
            operation: fields.choice(Field::TransA),
            alpha: Scalar::alpha(fields, &setup, ty),
            a: Matrix::a(fields, &setup, ty),
            b: Matrix::b(fields, &setup, ty),
            inverses: Matrix {
                members: Members::declare(fields, &setup, "invA", ty, Field::StrideA),
                ld: INVERTED_BLOCK as i64,
            },
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, [a, b, inverses]: [MatrixArguments; 3]) -> Call {
        let (Sided { side, m, n }, Triangle { uplo, diag }) = (self.sizes, self.triangle);
        let batch_count = self.setup.batch_count;
        match self.typing {
            Typing::ByLetter => rocblas_Xtrsm(rocblas_Xtrsm {
                handle,
                side,
                uplo,
                transA: self.operation,
                diag,
                m,
                n,
                alpha,
                A: a.data,
                lda: a.ld,
                stride_a: a.stride,
                B: b.data,
                ldb: b.ld,
                stride_b: b.stride,
                batch_count,
            }),
            Typing::Ex => rocblas_trsm_ex(rocblas_trsm_ex {
                handle,
                side,
                uplo,
                transA: self.operation,
                diag,
                m,
                n,
                alpha,
                A: a.data,
                lda: a.ld,
                stride_a: a.stride,
                B: b.data,
                ldb: b.ld,
                stride_b: b.stride,
                batch_count,
                invA: inverses.data,
                invA_size: self.sizes.order().saturating_mul(inverses.ld),
                stride_invA: inverses.stride,
                compute_type: self.a.ty(),
            }),
        }
    }

    fn block_inverses(&self, inputs: &mut Inputs, checks: &Checks, a: &Operand) -> CaseResult<Operand> {
        let (order, fill) = (a.view.rows, self.triangle.uplo);
        let mut inverses = self.inverses.distinct(
            inputs,
            (self.inverses.ld, order as i64),
            Content::FromFn(&|_, _, _| ZERO),
        )?;
        checks.reference(|| {
            for member in 0..a.count {
                let values = a.values_at(member);
                for first in (0..order).step_by(INVERTED_BLOCK) {
                    let size = INVERTED_BLOCK.min(order - first);
                    let matrix = &Sparse::from_dense(&Dense::from_fn(size, size, |row, col| {
                        values[(first + row, first + col)]
                    }));
                    let inverse = TriangularSystem {
                        matrix,
                        fill,
                        block: size,
                        alpha: ONE,
                        right: &identity(size),
                    }
                    .solution();
                    View::matrix(size, size, size)
                        .for_each(|row, col, _| inverses.set(member, (row, first + col), inverse[(row, col)]));
                }
            }
        });
        Ok(inverses)
    }
}

impl Test for Trsm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (Sided { side, m, n }, shape, square) = (self.sizes, self.sizes.shape(), self.sizes.square());
        if let Some(early) = self.setup.early(
            &[m, n],
            self.a.is_too_short_for(square) || self.b.is_too_short_for(shape),
        ) {
            return self.setup.returns_early(device, checks, early, |session| {
                let alpha = self.alpha.unneeded(session)?;
                Ok(self.call(
                    session.handle,
                    alpha,
                    [self.a.null(), self.b.null(), self.inverses.null()],
                ))
            });
        }
        let (view, alpha) = (self.a.view(square).with(self.triangle.structure()), self.alpha.value);
        let content = self.alpha.multiplies(device);
        let b = self.b.distinct(inputs, shape, content)?;
        let a = match content {
            Content::Unread => self.a.members.distinct(inputs, view, content)?,
            _ => self.triangle.solvable(inputs, &self.a.members, view, alpha)?,
        };
        let has_inverses = self.typing == Typing::Ex && alpha != ZERO;
        let inverses = has_inverses
            .then(|| self.block_inverses(inputs, checks, &a))
            .transpose()?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (alpha, a) = (self.alpha.pass(session)?, self.a.pass(session, &a, Role::Input)?);
            let inverses = match &inverses {
                Some(inverses) => self.inverses.pass(session, inverses, Role::Input)?,
                None => self.inverses.null(),
            };
            let b = self.b.pass(session, &b, Role::Output)?;
            self.setup
                .compute(session, self.call(session.handle, alpha, [a, b, inverses]))?;
            session.read(b.data)
        })?;
        if alpha == ZERO {
            return checks.compare_operand(&b, &outputs, |_| {
                Expected::exactly(Dense::zeros(b.view.rows, b.view.cols))
            });
        }
        Equation {
            side,
            uplo: self.triangle.uplo,
            operation: self.operation,
            alpha,
            a: &a,
            b: &b,
        }
        .compare(checks, &outputs)
    }
}
