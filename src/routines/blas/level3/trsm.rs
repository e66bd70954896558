//! Tests trsm and trsm_ex, which solve a triangular system for several right-hand sides.

use super::sided_dimensions::{SidedDimensions, sided_ld, sided_strides};
use super::{INPUT_FIELDS, TENSILE};
use crate::api::blas::level3::{INVERTED_BLOCK, rocblas_Xtrsm, rocblas_trsm_ex};
use crate::api::blas::types::TRSM_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Operation;
use crate::data::scalar::{ONE, ZERO};
use crate::data::sparse::Sparse;
use crate::data::tile::Tile;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{INTERNAL_SUFFIX, LogRules, Routine};
use crate::harness::{CaseResult, Checks, Content, Homogeneity, Inputs, Operand, Runner, Test};
use crate::reference::formula::Formula;
use crate::reference::solve::TriangularSystem;
use crate::routines::blas::operands::{Matrix, MatrixArguments, OperandSpec};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::triangular::{RightHandSide, Triangle, TriangularEquation, identity};
use crate::routines::blas::{Typing, has_types, routine};
use crate::suite::field::Field::{self, AType, Alpha, BatchCount, ComputeType, Diag, M, N, TransA, Uplo};
use crate::suite::name::Name;

pub const TRSM: Routine = routine("trsm", TENSILE, |fields| Trsm::declare(fields, Typing::ByLetter))
    .strides(sided_strides)
    .leading_dimensions(sided_ld)
    .named(name_trsm)
    .scalable(Homogeneity::Invariant);

pub const TRSM_EX: Routine = routine("trsm_ex", TENSILE, |fields| Trsm::declare(fields, Typing::Ex))
    .accepting(|record| has_types(record, &[ComputeType], TRSM_TYPES))
    .strides(sided_strides)
    .leading_dimensions(sided_ld)
    .named(name_trsm)
    .log(LogRules::EX);

fn name_trsm(name: &mut Name) {
    if name.record.text(Field::Function).ends_with(INTERNAL_SUFFIX) {
        name.field(AType).omit_separator().word(INTERNAL_SUFFIX);
    } else {
        name.main_type().concatenated(&[Field::Side, Uplo, TransA, Diag]);
        name.fields(&[M, N, Alpha])
            .form_fields(INPUT_FIELDS)
            .form_fields(&[BatchCount]);
    }
}

/// Solves `op(A) * X = alpha * B`, or `X * op(A) = alpha * B` with A on the right, and overwrites B with X.
struct Trsm {
    setup: Setup,
    typing: Typing,
    dimensions: SidedDimensions,
    triangle: Triangle,
    operation: Operation,
    alpha: Scalar,
    a: Matrix,
    b: Matrix,
    /// The inverses of A's diagonal blocks, one beside the other. Only trsm_ex takes them.
    inverses: Matrix,
}

impl Trsm {
    fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [ty] = typing.types(fields, [ComputeType]);
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            typing,
            dimensions: SidedDimensions::declare(fields),
            triangle: Triangle::declare(fields),
            operation: fields.choice(TransA),
            alpha: Scalar::alpha(fields, &setup, ty),
            a: Matrix::a(fields, &setup, ty),
            b: Matrix::b(fields, &setup, ty),
            inverses: Matrix {
                spec: OperandSpec::declare(fields, &setup, "invA", ty, Field::StrideA),
                ld: INVERTED_BLOCK as i64,
            },
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, [a, b, inverses]: [MatrixArguments; 3]) -> Call {
        let SidedDimensions { side, m, n } = self.dimensions;
        let Triangle { uplo, diag } = self.triangle;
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
                invA_size: self.dimensions.order().saturating_mul(inverses.ld),
                stride_invA: inverses.stride,
                compute_type: self.a.ty(),
            }),
        }
    }

    /// Computes the inverses of the diagonal blocks of `a`, for trsm_ex.
    fn block_inverses(&self, inputs: &mut Inputs, checks: &Checks, a: &Operand) -> CaseResult<Operand> {
        let order = a.view.rows;
        let fill = self.triangle.uplo;
        let mut inverses = self.inverses.generate_disjoint(
            inputs,
            (self.inverses.ld, order as i64),
            Content::FromFn(&|_, _, _| ZERO),
        )?;
        checks.reference(|| {
            for batch_index in 0..a.count {
                for first in (0..order).step_by(INVERTED_BLOCK) {
                    let size = INVERTED_BLOCK.min(order - first);
                    let block = a
                        .at(batch_index)
                        .tile(&Tile::new(first..first + size, first..first + size));
                    let system = TriangularSystem {
                        matrix: &Sparse::from_dense(&block),
                        fill,
                        block: size,
                        alpha: ONE,
                        right: &identity(size),
                    };
                    let inverse = system.solution();
                    View::matrix(size, size, size)
                        .for_each(|row, col, _| inverses.set(batch_index, (row, first + col), inverse[(row, col)]));
                }
            }
        });
        Ok(inverses)
    }
}

impl Test for Trsm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SidedDimensions { side, m, n } = self.dimensions;
        let shape = self.dimensions.shape();
        let square = self.dimensions.square();
        let has_short_ld = self.a.has_short_ld(square) || self.b.has_short_ld(shape);
        if let Some(early) = self.setup.early_return(&[m, n], has_short_ld) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                let alpha = self.alpha.placeholder(session)?;
                Ok(self.call(
                    session.handle,
                    alpha,
                    [self.a.null(), self.b.null(), self.inverses.null()],
                ))
            });
        }

        let view = self.a.view(square).with(self.triangle.structure());
        let alpha = self.alpha.value;
        let content = self.alpha.operand_content(runner);
        let b = self.b.generate_disjoint(inputs, shape, content)?;
        let a = match content {
            Content::Unread => self.a.spec.generate_disjoint(inputs, view, content)?,
            _ => self.triangle.generate_solvable(inputs, &self.a.spec, view, alpha)?,
        };
        let has_inverses = self.typing == Typing::Ex && alpha != ZERO;
        let inverses = if has_inverses {
            Some(self.block_inverses(inputs, checks, &a)?)
        } else {
            None
        };
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let a = self.a.upload(session, &a, Role::Input)?;
            let inverses = match &inverses {
                Some(inverses) => self.inverses.upload(session, inverses, Role::Input)?,
                None => self.inverses.null(),
            };
            let b = self.b.upload(session, &b, Role::Output)?;
            self.setup
                .compute(session, self.call(session.handle, alpha, [a, b, inverses]))?;
            session.read(b.data)
        })?;

        if alpha == ZERO {
            return checks.compare_formula(&b, &outputs, |batch_index| {
                Formula::of(b.at(batch_index)).scaled(ZERO).within(b.array.ty)
            });
        }
        let equation = TriangularEquation {
            side,
            uplo: self.triangle.uplo,
            operation: self.operation,
            alpha,
            a: &a,
            x: &b,
            right: RightHandSide::OldContents,
        };
        equation.compare(checks, &outputs)
    }
}
