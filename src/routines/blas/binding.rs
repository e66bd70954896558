//! Binds a rocBLAS case to a call. Sizes, options and steps come straight from the record.

use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::api::blas::{self as api, *};
use crate::device::buffers::Role;
use crate::device::call::Arg;
use crate::device::function::{Function, Width};
use crate::device::param::{Choices, Kind, Param};
use crate::device::status::Status;
use crate::routines::harness::{Content, Operand, Output, Session, Step, Stop, Trial};
use crate::suite::field::Field;
use crate::suite::record::Record;

const INTEGERS: &[(Param, Field)] = &[
    (M, Field::M),
    (N, Field::N),
    (K, Field::K),
    (BATCH_COUNT, Field::BatchCount),
    (A.step, Field::Lda),
    (B.step, Field::Ldb),
    (C.step, Field::Ldc),
    (X.step, Field::Incx),
    (Y.step, Field::Incy),
    (A.stride, Field::StrideA),
    (B.stride, Field::StrideB),
    (C.stride, Field::StrideC),
    (X.stride, Field::StrideX),
    (Y.stride, Field::StrideY),
];
const LETTERS: &[(Param, Field)] = &[
    (TRANS_A, Field::TransA),
    (TRANS_B, Field::TransB),
    (SIDE, Field::Side),
    (UPLO, Field::Uplo),
    (DIAG, Field::Diag),
];

/// The record's value for one of the parameters above.
fn value_of(case: &Record, param: Param) -> i64 {
    INTEGERS.iter().find(|(own, _)| own.id == param.id).map_or(0, |(_, field)| case.int(*field))
}

/// Binds every parameter of `function` that a field of the record gives.
pub fn bind_case(session: &mut Session, case: &Record, function: &Function) -> Step {
    for param in function.params {
        let field_in =
            |table: &[(Param, Field)]| table.iter().find(|(own, _)| own.id == param.id).map(|(_, field)| *field);
        if let Some(field) = field_in(LETTERS) {
            session.set(*param, case.choice_key(field).unwrap_or(Choices::UNKNOWN));
        } else if let Some(value) = field_in(INTEGERS).map(|field| case.int(field)) {
            if matches!(param.kind, Kind::Int)
                && session.variant.width == Width::Bits32
                && i32::try_from(value).is_err()
            {
                return Err(Stop::Skip(format!("`{}` does not fit the 32-bit interface", param.name)));
            }
            session.set(*param, value);
        }
    }
    let allows_atomics = case.flag(Field::AtomicsMode) && !case.flag(Field::RepeatabilityCheck);
    session.set(ATOMICS_MODE, i64::from(allows_atomics)).call_plainly(&SET_ATOMICS_MODE)
}

/// An operand with the parameters that describe it.
pub struct Bound {
    params: api::Operand,
    operand: Operand,
}

impl std::ops::Deref for Bound {
    type Target = Operand;

    fn deref(&self) -> &Operand {
        &self.operand
    }
}

impl Bound {
    pub fn bind(&self, session: &mut Session, role: Role) -> Step {
        session.set(self.params.stride, self.stride).operand(self, role)
    }
}

/// What a call must do before it looks at any pointer.
#[derive(Clone, Copy)]
pub enum Early {
    InvalidSize,
    QuickReturn,
}

impl Trial<'_> {
    /// Whether the case's call ends early: it has a size that `is_invalid`, or one of `sizes` is 0.
    /// Negative `sizes` and batch counts are invalid too.
    pub(super) fn early(&self, sizes: &[i64], is_invalid: bool) -> Option<Early> {
        match sizes.iter().fold(self.batch_count(), |least, &size| least.min(size)) {
            least if least < 0 || is_invalid => Some(Early::InvalidSize),
            least => (least == 0).then_some(Early::QuickReturn),
        }
    }

    /// Makes the call with every pointer null.
    pub(super) fn returns_early(&mut self, function: &'static Function, early: Early) -> Step {
        let case = self.case.clone();
        self.on_device(|session| {
            bind_case(session, &case, function)?;
            for param in
                function.params.iter().filter(|param| matches!(param.kind, Kind::Pointer(_) | Kind::Operand(_)))
            {
                session.set(*param, Arg::NULL);
            }
            session.expect(function, if let Early::InvalidSize = early { Status::InvalidSize } else { Status::Success })
        })?;
        self.nothing_to_compare()
    }

    /// A vector of `len` at the case's increment.
    pub(super) fn vector_view(&self, params: api::Operand, len: i64) -> View {
        View::vector(len as usize, value_of(&self.case, params.step))
    }

    /// A matrix at the case's leading dimension.
    pub(super) fn matrix_view(&self, params: api::Operand, (rows, cols): (i64, i64)) -> View {
        View::matrix(rows as usize, cols as usize, value_of(&self.case, params.step) as usize)
    }

    /// An operand that the call only reads. Its members may overlap.
    pub(super) fn input(&mut self, params: api::Operand, ty: DataType, view: View, content: Content) -> Step<Bound> {
        let layout = (self.variant.batching, self.batch_count() as usize, value_of(&self.case, params.stride));
        Ok(Bound { params, operand: self.batch(params.data, ty, view, content, layout)? })
    }

    /// An operand whose elements must each have a place of their own: an output, or a solver's matrix.
    pub(super) fn distinct(&mut self, params: api::Operand, ty: DataType, view: View, content: Content) -> Step<Bound> {
        if view.rows > 1 && view.offset(0, 0) == view.offset(1, 0) {
            return Err(Stop::Skip("an output with an increment of 0 has no defined result".into()));
        }
        let bound = self.input(params, ty, view, content)?;
        if bound.count < 2 || bound.stride.unsigned_abs() as usize >= view.span() || !bound.overlaps_itself() {
            return Ok(bound);
        }
        self.note("a stride that made the members of a batch overlap was widened");
        let layout = (self.variant.batching, bound.count, view.span() as i64);
        Ok(Bound { params, operand: self.batch(params.data, ty, view, content, layout)? })
    }
}

/// The whole of a usual call: the case's scalars, `inputs`, and one output, which is read back.
pub fn call(trial: &mut Trial, function: &'static Function, inputs: &[&Bound], output: &Bound) -> Step<Vec<Output>> {
    call_with(trial, function, inputs, output, |_| Ok(()))
}

/// As `call`, with a last chance to change what is bound.
pub fn call_with(
    trial: &mut Trial,
    function: &'static Function,
    inputs: &[&Bound],
    output: &Bound,
    adjust: impl Fn(&mut Session) -> Step + Sync,
) -> Step<Vec<Output>> {
    let (case, ty, scalars) = (trial.case.clone(), trial.ty(), [(ALPHA, trial.alpha()), (BETA, trial.beta())]);
    trial.on_device(|session| {
        bind_case(session, &case, function)?;
        for (param, value) in scalars {
            if function.params.iter().any(|own| own.id == param.id) {
                session.scalar(param, ty, value)?;
            }
        }
        inputs.iter().try_for_each(|input| input.bind(session, Role::Input))?;
        output.bind(session, Role::Output)?;
        adjust(session)?;
        session.compute(function)?;
        session.read(output.param)
    })
}
