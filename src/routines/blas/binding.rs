//! Binds a rocBLAS case to a call. Sizes, options and steps come straight from the record.

use super::handle::HandleSetup;
use super::problem::{Bound, Problem};
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, real};
use crate::device::api::blas::choices::MathMode;
use crate::device::api::blas::level1::{COSINE, D1, D2, ROTATION, SINE};
use crate::device::api::blas::level3::{ALGORITHM, GEMM_FLAGS, INVERSE, SEMIRING, SOLUTION_INDEX};
use crate::device::api::blas::*;
use crate::device::buffers::Role;
use crate::device::call::Arg;
use crate::device::function::{Function, Width};
use crate::device::param::{Choices, Kind, Param};
use crate::device::status::Status;
use crate::routines::harness::{Output, Session, Step, Stop, Trial};
use crate::suite::field::Field;
use crate::suite::record::Record;

#[rustfmt::skip]
const INTEGERS: &[(Param, Field)] = &[
    (M, Field::M), (N, Field::N), (K, Field::K), (KL, Field::Kl), (KU, Field::Ku), (BATCH_COUNT, Field::BatchCount),
    (A.step, Field::Lda), (A.stride, Field::StrideA), (B.step, Field::Ldb), (B.stride, Field::StrideB),
    (C.step, Field::Ldc), (C.stride, Field::StrideC), (D.step, Field::Ldd), (D.stride, Field::StrideD),
    (X.step, Field::Incx), (X.stride, Field::StrideX), (Y.step, Field::Incy), (Y.stride, Field::StrideY),
    (INVERSE.step, Field::Lda), (INVERSE.stride, Field::StrideA),
    (COSINE.stride, Field::StrideC), (SINE.stride, Field::StrideD),
    (D1.stride, Field::StrideA), (D2.stride, Field::StrideB), (ROTATION.stride, Field::StrideC),
    (ALGORITHM, Field::Algo), (SOLUTION_INDEX, Field::SolutionIndex), (GEMM_FLAGS, Field::Flags),
    (SEMIRING, Field::GeamOp),
];

const LETTERS: &[(Param, Field)] = &[
    (TRANS_A, Field::TransA),
    (TRANS_B, Field::TransB),
    (SIDE, Field::Side),
    (UPLO, Field::Uplo),
    (DIAG, Field::Diag),
];

fn field_in(table: &[(Param, Field)], param: Param) -> Option<Field> {
    table.iter().find(|(own, _)| own.id == param.id).map(|(_, field)| *field)
}

/// The record's value for an integer parameter.
pub fn value_of(case: &Record, param: Param) -> i64 {
    field_in(INTEGERS, param).map_or(0, |field| case.int(field))
}

/// Binds every parameter of `function` that a field of the record gives.
pub fn bind_case(session: &mut Session, case: &Record, function: &Function) -> Step {
    let is_narrow = function.variant(session.variant).width == Width::Bits32;
    for &param in function.params {
        if let Some(field) = field_in(LETTERS, param) {
            session.set(param, case.choice_key(field).unwrap_or(Choices::UNKNOWN));
        } else if let Some(value) = field_in(INTEGERS, param).map(|field| case.int(field)) {
            if matches!(param.kind, Kind::Int | Kind::BatchCount) && is_narrow && i32::try_from(value).is_err() {
                return Err(Stop::Skip(format!("`{}` does not fit the 32-bit interface", param.name)));
            }
            session.set(param, value);
        }
    }
    for param in function.type_params() {
        session.set(param, case.named_type(function, param).map_or(Arg::Int(Choices::UNKNOWN), Arg::from));
    }
    // Handles outlive cases, so each case sets every mode.
    let math_mode = case.int(Field::MathMode);
    match session.set(MATH_MODE, math_mode).call_plainly(&SET_MATH_MODE) {
        Err(Stop::Skip(_)) if math_mode == MathMode::Default as i64 => {}
        other => other?,
    }
    let allows_atomics = case.flag(Field::AtomicsMode) && !case.flag(Field::RepeatabilityCheck);
    session.set(ATOMICS_MODE, i64::from(allows_atomics)).call_plainly(&SET_ATOMICS_MODE)
}

impl Bound {
    pub fn bind(&self, session: &mut Session, role: Role) -> Step {
        let place = if self.follows_mode { session.mode } else { PointerMode::Device };
        session.set(self.params.stride, self.stride).operand_in(self, role, place)
    }
}

/// Makes `operand` the same array as `other`.
pub fn share(session: &mut Session, operand: Operand, other: Operand) -> Step {
    session.alias(operand.data, other.data).alias(operand.step, other.step).alias(operand.stride, other.stride);
    Ok(())
}

/// What a call must do before it looks at any operand.
#[derive(Clone, Copy, PartialEq)]
pub enum Early {
    InvalidValue,
    InvalidSize,
    QuickReturn,
}

/// A last chance to change what is bound.
pub type Adjustment<'a> = &'a (dyn Fn(&mut Session) -> Step + Sync);

impl Problem<'_, '_> {
    /// Whether the case's call ends early: it has a size that `is_invalid`, or one of `sizes` is 0.
    /// Negative `sizes` and batch counts are invalid too.
    pub fn early(&self, sizes: &[i64], is_invalid: bool) -> Option<Early> {
        match sizes.iter().fold(self.batch_count(), |least, &size| least.min(size)) {
            least if least < 0 || is_invalid => Some(Early::InvalidSize),
            least => (least == 0).then_some(Early::QuickReturn),
        }
    }

    /// Makes the call with every pointer null that the library allows to be.
    pub fn returns_early(&mut self, early: Early) -> Step {
        self.returns_early_with(early, &|_| Ok(()))
    }

    /// As `returns_early`, for a function that would take a null `output` and a null input to be one array.
    pub fn returns_early_apart(&mut self, early: Early, output: Operand) -> Step {
        self.returns_early_with(early, &|session| session.scratch(output.data, 1))
    }

    pub fn returns_early_with(&mut self, early: Early, adjust: Adjustment) -> Step {
        let (case, function) = (self.case.clone(), self.function);
        let status = match early {
            Early::InvalidValue => Status::InvalidValue,
            Early::InvalidSize => Status::InvalidSize,
            Early::QuickReturn => Status::Success,
        };
        // Values for which no library has a short cut.
        let scalars = if self.spares_unneeded() { Vec::new() } else { self.scalar_arguments((real(2.0), real(2.0))) };
        self.on_device(|session| {
            bind_pointers_to_null(session, function);
            bind_case(session, &case, function)?;
            scalars.iter().try_for_each(|&(param, ty, value)| session.scalar(param, ty, value))?;
            adjust(session)?;
            session.expect(function, status)
        })?;
        self.nothing_to_compare()
    }

    /// The whole of a usual call: the case's scalars, `inputs`, and one output, which is read back.
    pub fn call(&mut self, inputs: &[&Bound], output: &Bound) -> Step<Vec<Output>> {
        self.call_with(inputs, [output], &|_| Ok(())).map(|[output]| output)
    }

    /// For each of `outputs`, what each run of the call left in it. Pointers that are not given are null.
    pub fn call_with<const N: usize>(
        &mut self,
        inputs: &[&Bound],
        outputs: [&Bound; N],
        adjust: Adjustment,
    ) -> Step<[Vec<Output>; N]> {
        let mut runs: Vec<_> = self.runs(inputs, &outputs, adjust)?.into_iter().map(Vec::into_iter).collect();
        Ok(outputs.map(|_| runs.iter_mut().flat_map(Iterator::next).collect()))
    }

    pub(super) fn scalar_arguments(&self, (alpha, beta): (Value, Value)) -> Vec<(Param, DataType, Value)> {
        let taken =
            [(ALPHA, ALPHA_TYPE, alpha), (BETA, COMPUTE_TYPE, beta)].into_iter().filter(|own| self.takes(own.0));
        taken.map(|(param, tag, value)| (param, self.type_at(param, tag), value)).collect()
    }

    fn runs(&mut self, inputs: &[&Bound], outputs: &[&Bound], adjust: Adjustment) -> Step<Vec<Vec<Output>>> {
        let (case, function, omits_unread) = (self.case.clone(), self.function, self.omits_unread);
        let (scalars, strided) = (self.scalar_arguments(self.factors()), self.strided_scalars()?);
        let handle = HandleSetup::of(self, function)?;
        let calls = |session: &mut Session| {
            handle.apply(session)?;
            bind_pointers_to_null(session, function);
            bind_case(session, &case, function)?;
            scalars.iter().try_for_each(|&(param, ty, value)| session.scalar(param, ty, value))?;
            strided.iter().try_for_each(|scalars| scalars.bind(session))?;
            for input in inputs.iter().filter(|input| !(omits_unread && input.is_unread)) {
                input.bind(session, Role::Input)?;
            }
            outputs.iter().try_for_each(|output| output.bind(session, Role::Output))?;
            adjust(session)?;
            handle.compute(session, function)?;
            outputs.iter().map(|output| session.read(output.param)).collect()
        };
        // A result on the host needs a wait, which a graph cannot hold.
        let waits_in_graph = case.flag(Field::GraphTest) && outputs.iter().any(|output| output.follows_mode);
        match () {
            // Only on the host can rocBLAS see in time that alpha is zero.
            () if omits_unread => self.on_device_in(&[PointerMode::Host], calls),
            () if self.needs_device_mode || waits_in_graph || !strided.is_empty() => {
                self.on_device_in(&[PointerMode::Device], calls)
            }
            () => self.in_each_mode(calls),
        }
    }

    /// As `on_device`, but where a graph cannot hold the call in device pointer mode, it is made directly.
    pub(super) fn in_each_mode<R: Send>(&mut self, calls: impl Fn(&mut Session) -> Step<R> + Sync) -> Step<Vec<R>> {
        let is_split = self.case.flag(Field::GraphTest) && is_captured_only_in_host_mode(self.function);
        if !is_split || !self.wants_mode(Field::PointerModeDevice) {
            return self.on_device(calls);
        }
        let mut runs = Vec::new();
        if self.wants_mode(Field::PointerModeHost) {
            runs = self.on_device_in(&[PointerMode::Host], &calls)?;
        }
        self.case.set(Field::GraphTest, 0);
        let direct = self.on_device_in(&[PointerMode::Device], &calls);
        self.case.set(Field::GraphTest, 1);
        runs.extend(direct?);
        Ok(runs)
    }
}

impl Trial<'_> {
    /// Whether the case is to run in the pointer mode that `field` switches.
    pub(super) fn wants_mode(&self, field: Field) -> bool {
        !self.case.has(field) || self.case.flag(field)
    }
}

pub fn bind_pointers_to_null(session: &mut Session, function: &Function) {
    for param in function.params.iter().filter(|param| matches!(param.kind, Kind::Pointer(_) | Kind::Operand(_))) {
        session.set(*param, Arg::NULL);
    }
}
