//! The operands and the check of a rank-1 or rank-2 update, which ger, syr and their relatives share.

use super::stored_matrix::StoredMatrix;
use crate::api::blas::{Conjugation, Storage};
use crate::api::call::{Call, Object, Pointer};
use crate::data::options::Fill;
use crate::data::view::Structure;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::operands::{MatrixArguments, Vector, VectorArguments};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};

/// The formula of an update. `'` is the transpose or the conjugate transpose.
#[derive(Clone, Copy, PartialEq)]
pub enum UpdateKind {
    /// The update `A += alpha * x * y'` of a general matrix.
    General,
    /// The update `A += alpha * x * x'` of one triangle.
    RankOne(Fill),
    /// The update `A += alpha * x * y' + (alpha * x * y')'` of one triangle.
    RankTwo(Fill),
}

/// The parameters of an update of A by an outer product.
pub struct RankUpdate {
    pub setup: Setup,
    kind: UpdateKind,
    pub conjugation: Conjugation,
    alpha: Scalar,
    pub x: Vector,
    /// The second vector, or `None` if x stands on both sides.
    y: Option<Vector>,
    pub a: StoredMatrix,
}

/// The arguments of a call that differ from session to session.
pub struct UpdateArguments {
    pub handle: Object,
    pub alpha: Pointer,
    pub x: VectorArguments,
    /// The same as `x`, for a function that has no y.
    pub y: VectorArguments,
    pub a: MatrixArguments,
}

impl RankUpdate {
    /// Reads a case's parameters, and returns the routine's test that `wrap` makes of them.
    pub fn declare<T: Test + 'static>(
        fields: &mut Fields,
        storage: Storage,
        conjugation: Conjugation,
        kind: UpdateKind,
        wrap: impl Fn(Self) -> T,
    ) -> Box<dyn Test> {
        let ty = fields.ty();
        let has_y = !matches!(kind, UpdateKind::RankOne(_));
        // A Hermitian matrix stays Hermitian under a rank-1 update only if alpha is real.
        let alpha_type = if conjugation == Conjugation::Conjugate && !has_y {
            ty.real_part()
        } else {
            ty
        };
        let structure = match kind {
            UpdateKind::General => Structure::General,
            UpdateKind::RankOne(uplo) | UpdateKind::RankTwo(uplo) => conjugation.structure(uplo),
        };
        Setup::declare_with_alpha(fields, CaptureMode::Either, |fields, mut setup| {
            setup.handle.declare_batch_alphas(fields);
            wrap(Self {
                setup,
                kind,
                conjugation,
                alpha: Scalar::alpha(fields, &setup, alpha_type),
                x: Vector::x(fields, &setup, ty),
                y: has_y.then(|| Vector::y(fields, &setup, ty)),
                a: StoredMatrix::declare(fields, &setup, ty, storage, structure),
            })
        })
    }

    /// Runs the case with the call that `call` builds.
    pub fn run(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
        call: impl Fn(UpdateArguments) -> Call + Sync,
    ) -> CaseResult {
        let right = self.y.unwrap_or(self.x);
        if let Some(early) = self.a.early_return(&self.setup, &[&self.x, &right]) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                Ok(call(UpdateArguments {
                    handle: session.handle,
                    alpha: self.alpha.placeholder(session)?,
                    x: self.x.null(),
                    y: right.null(),
                    a: self.a.matrix.null(),
                }))
            });
        }

        let content = self.alpha.operand_content(runner);
        let a = self
            .a
            .matrix
            .spec
            .generate_disjoint(inputs, self.a.view(), Content::Random)?;
        let x = self.a.generate_input_vector(inputs, &self.x, self.a.m, content)?;
        let y = match &self.y {
            Some(y) => Some(self.a.generate_input_vector(inputs, y, self.a.n, content)?),
            None => None,
        };
        let outputs = self.setup.run(inputs, runner, |session| {
            let alpha = self.alpha.upload(session)?;
            let x = self.x.upload(session, &x, Role::Input)?;
            let y = match &y {
                Some(y) => right.upload(session, y, Role::Input)?,
                None => x,
            };
            let a = self.a.matrix.upload(session, &a, Role::Output)?;
            let handle = session.handle;
            self.setup
                .compute(session, call(UpdateArguments { handle, alpha, x, y, a }))?;
            session.read(a.data)
        })?;

        let y = y.as_ref().unwrap_or(&x);
        checks.compare_formula(&a, &outputs, |batch_index| {
            let alpha = self.alpha.value_at(batch_index);
            let [x, y] = [&x, y].map(|vector| vector.at(batch_index));
            let transpose = self.conjugation.operation();
            let update = if matches!(self.kind, UpdateKind::RankTwo(_)) {
                Formula::product_and_mirror_image(alpha, x, y, transpose)
            } else {
                Formula::product(x, y.apply(transpose)).scaled(alpha)
            };
            update.plus(Formula::of(a.at(batch_index))).within(self.x.ty())
        })
    }
}
