//! Tests trmm, which multiplies a triangular matrix and a general one.

use super::sided_dimensions::{SidedDimensions, sided_ld_with_c, sided_strides};
use super::{INPUT_FIELDS, OUTPUT_FIELDS, TENSILE};
use crate::api::blas::level3::rocblas_Xtrmm;
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Operation;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, OutOfPlace, Routine, TraceLayout};
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::reference::upstream::Rule;
use crate::routines::blas::operands::{Matrix, MatrixArguments};
use crate::routines::blas::routine;
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::triangular::Triangle;
use crate::suite::field::Field::{self, Diag, Ldc, M, N, Outofplace, StrideC, TransA, Uplo};
use crate::suite::name::Name;

pub const TRMM: Routine = routine("trmm", TENSILE, Trmm::declare)
    .strides(|strides| sided_strides(strides.product(StrideC, N, Ldc)))
    .leading_dimensions(sided_ld_with_c)
    .named(name_trmm)
    .log(LogRules {
        // Before ROCm 6, trmm had no C, and the product replaced B.
        trace_layouts: |_| &[TraceLayout::Without(&["C", "ldc", "stride_c"])],
        out_of_place: Some(OutOfPlace {
            addresses: ("B", "C"),
            layout: [("ldb", "ldc"), ("stride_b", "stride_c")],
            may_omit_result_layout: true,
        }),
        ..LogRules::DEFAULT
    });

fn name_trmm(name: &mut Name) {
    let placement = if name.record.flag(Outofplace) {
        "outofplace"
    } else {
        "inplace"
    };
    name.main_type().concatenated(&[Field::Side, Uplo, TransA, Diag]);
    name.fields(&[M, N])
        .alpha()
        .form_fields(INPUT_FIELDS)
        .form_fields(OUTPUT_FIELDS);
    name.unmute().word(placement);
}

/// Computes `C = alpha * op(A) * B`, or `C = alpha * B * op(A)` with A on the right, where A is triangular.
struct Trmm {
    setup: Setup,
    dimensions: SidedDimensions,
    triangle: Triangle,
    operation: Operation,
    alpha: Scalar,
    a: Matrix,
    b: Matrix,
    c: Matrix,
    /// True if C is an array of its own. Otherwise B is passed as C too.
    is_out_of_place: bool,
}

impl Trmm {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let ty = fields.ty();
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            dimensions: SidedDimensions::declare(fields),
            triangle: Triangle::declare(fields),
            operation: fields.choice(TransA),
            alpha: Scalar::alpha(fields, &setup, ty),
            a: Matrix::a(fields, &setup, ty),
            b: Matrix::b(fields, &setup, ty),
            c: Matrix::c(fields, &setup, ty),
            is_out_of_place: fields.flag(Outofplace),
        })
    }

    fn call(&self, handle: Object, alpha: Pointer, [a, b, c]: [MatrixArguments; 3]) -> Call {
        let SidedDimensions { side, m, n } = self.dimensions;
        let Triangle { uplo, diag } = self.triangle;
        rocblas_Xtrmm(rocblas_Xtrmm {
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
            C: c.data,
            ldc: c.ld,
            stride_c: c.stride,
            batch_count: self.setup.batch_count,
        })
    }
}

impl Test for Trmm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SidedDimensions { side, m, n } = self.dimensions;
        let shape = self.dimensions.shape();
        let square = self.dimensions.square();
        let has_short_ld = self.a.has_short_ld(square) || self.b.has_short_ld(shape) || self.c.has_short_ld(shape);
        if let Some(early) = self.setup.early_return(&[m, n], has_short_ld) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                Ok(self.call(
                    session.handle,
                    self.alpha.placeholder(session)?,
                    [self.a.null(), self.b.null(), self.c.null()],
                ))
            });
        }

        let view = self.a.view(square).with(self.triangle.structure());
        let a = self
            .a
            .spec
            .generate_disjoint(inputs, view, self.alpha.operand_content(runner))?;
        let b = self
            .b
            .generate_disjoint(inputs, shape, self.alpha.operand_content(runner))?;
        let c = if self.is_out_of_place {
            Some(self.c.generate_disjoint(inputs, shape, Content::Unread)?)
        } else {
            None
        };
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let a = self.a.upload(session, &a, Role::Input)?;
            let b_role = if self.is_out_of_place {
                Role::Input
            } else {
                Role::Output
            };
            let b = self.b.upload(session, &b, b_role)?;
            let c = match &c {
                Some(c) => self.c.upload(session, c, Role::Output)?,
                None => b,
            };
            self.setup
                .compute(session, self.call(session.handle, alpha, [a, b, c]))?;
            session.read(c.data)
        })?;

        checks.upstream = Rule::Ulps;
        checks.compare_formula(c.as_ref().unwrap_or(&b), &outputs, |batch_index| {
            let a = a.at(batch_index).apply(self.operation);
            Formula::sided_product(side, a, b.at(batch_index))
                .scaled(self.alpha.value)
                .within(self.c.ty())
        })
    }
}
