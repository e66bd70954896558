//! The observer that injects faults into an attempt. No code that detects a fault knows that it was injected.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::case_error::CaseResult;
use super::fault_injection::InjectedFault;
use super::observer::{Observer, OpenedSession, OutputKind, SessionEvent, SessionInfo, SessionObserver};
use super::output::Output;
use super::settings::Instructions;
use crate::api::call::BufferId;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::random::Random;
use crate::data::scalar::{DataType, ZERO};
use crate::device::buffers::{Contents, Placement, Role};
use crate::device::runtime::DeviceError;
use crate::device::scope::Scope;
use crate::verdict::Verdict;

/// Injects the faults that an attempt's instructions ask for.
pub(super) struct FaultInjector<'a> {
    faults: &'a [InjectedFault],
    /// True in a dry run, which has no library call to crash, hang or write out of bounds.
    is_dry: bool,
    /// The random number that picks the output, element or byte to corrupt.
    random_bits: u64,
    /// True during the session that only counts the outputs.
    is_rehearsing: AtomicBool,
    /// The number of non-empty outputs that a session reads.
    output_count: AtomicUsize,
    has_corrupted_output: AtomicBool,
}

impl<'a> FaultInjector<'a> {
    pub fn new(instructions: &'a Instructions, seed: u64) -> Self {
        Self {
            faults: &instructions.faults,
            is_dry: instructions.is_dry,
            random_bits: Random::new(!seed).bits(),
            is_rehearsing: AtomicBool::new(false),
            output_count: AtomicUsize::new(0),
            has_corrupted_output: AtomicBool::new(false),
        }
    }

    /// Returns which of a session's non-empty outputs gets the wrong element.
    fn output_with_wrong_element(&self) -> usize {
        (self.random_bits >> 32) as usize % self.output_count.load(Relaxed).max(1)
    }
}

impl Observer for FaultInjector<'_> {
    fn before_sessions(&self, rehearse: &mut dyn FnMut() -> CaseResult) -> CaseResult {
        if !self.faults.contains(&InjectedFault::WrongElement) {
            return Ok(());
        }
        // To pick one output at random, we must first know how many there are.
        self.output_count.store(0, Relaxed);
        self.is_rehearsing.store(true, Relaxed);
        let result = rehearse();
        self.is_rehearsing.store(false, Relaxed);
        result
    }

    fn needs_initial_contents(&self) -> bool {
        true
    }

    fn open_session(&self, _: &mut Scope, info: SessionInfo) -> OpenedSession<'_> {
        if self.is_rehearsing.load(Relaxed) {
            return Ok(Some(Box::new(OutputCounter(&self.output_count))));
        }
        assert!(
            !self.faults.contains(&InjectedFault::SetupPanic),
            "injected while the case holds the device"
        );
        Ok(Some(Box::new(SessionInjector {
            injector: self,
            placement: info.execution.placement,
            has_injected: false,
            beta_is_zero: false,
            outputs_read: 0,
        })))
    }

    fn after_device(&self) {
        if self.faults.contains(&InjectedFault::ReferenceCrash) {
            crate::os::divide_by_zero();
        }
    }

    fn finish(&self, verdict: &mut Verdict) {
        verdict.damaged = self.has_corrupted_output.load(Relaxed);
    }
}

/// Counts the non-empty outputs of a rehearsal.
struct OutputCounter<'a>(&'a AtomicUsize);

impl SessionObserver for OutputCounter<'_> {
    fn output_read(&mut self, _: BufferId, _: OutputKind, output: &mut Output) {
        if !output.array.bytes.is_empty() {
            self.0.fetch_add(1, Relaxed);
        }
    }
}

/// Injects faults into one session.
struct SessionInjector<'a> {
    injector: &'a FaultInjector<'a>,
    placement: Placement,
    /// True once the faults that act on the process or the device have been injected.
    has_injected: bool,
    beta_is_zero: bool,
    /// The number of non-empty outputs so far.
    outputs_read: usize,
}

impl SessionObserver for SessionInjector<'_> {
    fn event(&mut self, event: SessionEvent) {
        if let SessionEvent::BetaGiven(beta) = event {
            self.beta_is_zero |= beta == ZERO;
        }
    }

    fn work_submitted(&mut self, scope: &mut Scope) -> CaseResult {
        if self.injector.is_dry || self.has_injected {
            return Ok(());
        }
        self.has_injected = true;
        for fault in self.injector.faults {
            match fault {
                InjectedFault::Segfault => crate::os::store_to_unmapped_memory(),
                InjectedFault::DeviceLost => scope.store_out_of_bounds()?,
                InjectedFault::Hang => loop {
                    std::thread::park();
                },
                InjectedFault::Guard => overrun_output(scope, self.placement)?,
                InjectedFault::WritesInput => corrupt_input(scope, self.injector.random_bits)?,
                InjectedFault::ReferenceCrash
                | InjectedFault::SetupPanic
                | InjectedFault::NoOp
                | InjectedFault::WrongElement
                | InjectedFault::LowPrecision
                | InjectedFault::ReadsOutput => {}
            }
        }
        Ok(())
    }

    fn output_read(&mut self, _: BufferId, kind: OutputKind, output: &mut Output) {
        let injector = self.injector;
        let original = output.array.clone();
        for &fault in injector.faults {
            let applies = match fault {
                InjectedFault::WrongElement => self.outputs_read == injector.output_with_wrong_element(),
                InjectedFault::ReadsOutput => self.beta_is_zero,
                _ => InjectedFault::CORRUPTING.contains(&fault),
            };
            if applies && let Some(initial) = &output.initial {
                fault.corrupt(initial, &mut output.array, injector.random_bits);
            }
        }
        if output.array != original {
            injector.has_corrupted_output.store(true, Relaxed);
        }
        if kind == OutputKind::Labels && injector.faults.contains(&InjectedFault::WrongElement) {
            poison_changed_label(&original, &mut output.array);
        }
        self.outputs_read += usize::from(!output.array.bytes.is_empty());
    }
}

/// Makes the first label that differs from `original` look unwritten. A different label need not be a wrong one.
fn poison_changed_label(original: &Array, labels: &mut Array) {
    if let Some(index) = (0..original.len()).find(|&index| original.element(index) != labels.element(index)) {
        let poison = Array::poisoned(original.ty, original.len());
        labels.set(index, poison.get(index));
    }
}

/// Changes one byte of the largest input on the device.
fn corrupt_input(scope: &mut Scope, random_bits: u64) -> Result<(), DeviceError> {
    let largest = scope
        .buffers()
        .filter(|(_, buffer)| buffer.role == Role::Input && buffer.location == PointerMode::Device)
        .filter(|(_, buffer)| buffer.byte_count() > 0)
        .max_by_key(|(_, buffer)| buffer.byte_count());
    match largest {
        Some((id, _)) => scope.corrupt_byte(id, random_bits),
        None => Ok(()),
    }
}

/// Writes one element past the end of an output. If no output has a guard there, it overruns a spare buffer.
fn overrun_output(scope: &mut Scope, placement: Placement) -> Result<(), DeviceError> {
    let on_device = || {
        scope
            .buffers()
            .filter(|(_, buffer)| buffer.location == PointerMode::Device)
    };
    let has_output = on_device().any(|(_, buffer)| buffer.role == Role::Output);
    let target = if has_output && placement != Placement::PageEnd {
        on_device()
            .rfind(|(_, buffer)| buffer.role != Role::Input)
            .map(|(id, _)| id)
    } else {
        let contents = Contents::Poison(DataType::I8, 1);
        scope
            .add("spare", contents, Role::Workspace, PointerMode::Device)?
            .buffer()
    };
    scope.flush_uploads()?;
    match target {
        Some(id) => scope.overrun(id),
        None => Ok(()),
    }
}
