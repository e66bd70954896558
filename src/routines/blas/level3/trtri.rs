//! The inverse of a triangular matrix. Its other triangle may be cleared or left alone.

use crate::api::blas::level3::rocblas_Xtrtri;
use crate::api::call::{Call, Object};
use crate::data::scalar::{ONE, ZERO};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::solve::TriangularSystem;
use crate::routines::blas::operands::{Matrix, MatrixArguments, Members};
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::solving::{Triangle, compare_solutions, identity};
use crate::suite::field::Field;

pub struct Trtri {
    setup: Setup,
    triangle: Triangle,
    n: i64,
    a: Matrix,
    inverse: Matrix,
}

impl Trtri {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let (setup, ty) = (Setup::declare(fields, CaptureMode::Host), fields.ty());
        let a = Matrix::a(fields, &setup, ty);
        let or_as_a = |own: i64, of_a: i64| if own == 0 { of_a } else { own };
        let mut members = Members::declare(fields, &setup, "invA", ty, Field::StrideInverse);
        members.stride = or_as_a(members.stride, a.members.stride);
        let inverse = Matrix {
            members,
            ld: or_as_a(fields.integer(Field::LdInverse), a.ld),
        };
        Box::new(Self {
            setup,
            triangle: Triangle::declare(fields),
            n: fields.integer(Field::N),
            a,
            inverse,
        })
    }

    fn call(&self, handle: Object, a: MatrixArguments, inverse: MatrixArguments) -> Call {
        let Triangle { uplo, diag } = self.triangle;
        rocblas_Xtrtri(rocblas_Xtrtri {
            handle,
            uplo,
            diag,
            n: self.n,
            A: a.data,
            lda: a.ld,
            stride_a: a.stride,
            invA: inverse.data,
            ldinvA: inverse.ld,
            stride_invA: inverse.stride,
            batch_count: self.setup.batch_count,
        })
    }
}

impl Test for Trtri {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (shape, fill) = ((self.n, self.n), self.triangle.uplo);
        let is_misshapen = self.a.is_too_short_for(shape) || self.inverse.is_too_short_for(shape);
        if let Some(early) = self.setup.early(&[self.n], is_misshapen) {
            return self.setup.returns_early(device, checks, early, |session| {
                Ok(self.call(session.handle, self.a.null(), self.inverse.null()))
            });
        }
        let inverse = self.inverse.distinct(inputs, shape, Content::Unread)?;
        let a = self.triangle.solvable(
            inputs,
            &self.a.members,
            self.a.view(shape).with(self.triangle.structure()),
            ONE,
        )?;
        let outputs = self.setup.run(inputs, device, |session| {
            let (a, inverse) = (
                self.a.pass(session, &a, Role::Input)?,
                self.inverse.pass(session, &inverse, Role::Output)?,
            );
            self.setup.compute(session, self.call(session.handle, a, inverse))?;
            session.read(inverse.data)
        })?;
        checks.check_gaps(&inverse, &outputs)?;
        let right = &identity(a.view.rows);
        (0..a.count).try_for_each(|member| {
            let solution = |output| {
                let mut found = inverse.values_after(output, member);
                inverse.view.for_each(|row, col, _| {
                    if !fill.holds(row, col) && inverse.is_untouched(output, member, (row, col)) {
                        found[(row, col)] = ZERO;
                    }
                });
                (inverse.part(output, member), found)
            };
            let matrix = &Sparse::from_dense(&a.values_at(member));
            let system = TriangularSystem {
                matrix,
                fill,
                block: matrix.rows,
                alpha: ONE,
                right,
            };
            // The other triangle may be zeroed, or left as it was.
            let positions = || inverse.positions(member).filter(|row, col| fill.holds(row, col));
            let before = || inverse.values_at(member);
            compare_solutions(
                checks,
                &system,
                self.a.ty(),
                outputs.iter().map(solution),
                &before,
                &positions,
            )
        })
    }
}
