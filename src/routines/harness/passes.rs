//! Takes the device for a case, and runs its calls in each pointer mode, thread and stream that it asks for.

use std::sync::{LockResult, MutexGuard};
use std::time::Duration;

use super::bench::Repetitions;
use super::drill::Drill;
use super::session::{Report, lost};
use super::trial::{Monitor, Order, Stage};
use super::{Session, Step, Stop, Trial, Workshop};
use crate::data::options::PointerMode;
use crate::device::buffers::{Layout, Placement};
use crate::device::function::{Api, Variant};
use crate::device::gpu::Device;
use crate::profile::{Case, Profile};
use crate::suite::field::Field;
use crate::suite::record::Record;
use crate::suite::schema::Library;
use crate::verdict::Cause;

const SPARSE_GUARD_ELEMENTS: usize = 64;
const MAX_GUARD_ELEMENTS: usize = 8192;
const MAX_CONCURRENT: usize = 16;
const REPEATS: usize = 3;

/// How one session is to run.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub api: Api,
    pub profile: &'a Profile,
    pub case: Case<'a>,
    pub variant: Variant,
    pub mode: PointerMode,
    pub own_stream: bool,
    pub is_captured: bool,
    pub is_probing: bool,
    pub must_repeat: bool,
    pub keeps_inputs: bool,
    pub repetitions: Option<Repetitions>,
    pub layout: Layout,
    pub order: &'a Order,
    pub monitor: &'a dyn Monitor,
    pub drills: &'a [Drill],
    /// Which output the wrong-element drill strikes, and a random number that picks the element.
    pub wrong_read: usize,
    pub choice: u64,
}

impl Pass<'_> {
    fn run<R>(&self, device: &mut Device, calls: &impl Fn(&mut Session) -> Step<R>) -> (Step<R>, Report) {
        match Session::open(device, self) {
            Ok(mut session) => {
                let result = calls(&mut session);
                session.close(result)
            }
            Err(stop) => (Err(device.check_alive().map_or_else(lost, |()| stop)), Report::default()),
        }
    }
}

impl<'a> Trial<'a> {
    /// Runs `calls` on the device, and gives what each run of it returned. There is one run for each pointer
    /// mode that makes a difference. Keep CPU work out of `calls`: other cases wait meanwhile.
    pub fn on_device<R: Send>(&mut self, calls: impl Fn(&mut Session) -> Step<R> + Sync) -> Step<Vec<R>> {
        let modes = [(PointerMode::Host, Field::PointerModeHost), (PointerMode::Device, Field::PointerModeDevice)];
        let wanted = modes.into_iter().filter(|(_, field)| !self.case.has(*field) || self.case.flag(*field));
        let modes: Vec<PointerMode> = wanted.map(|(mode, _)| mode).collect();
        // A suite that turns both modes off is checked all the same.
        self.on_device_in(if modes.is_empty() { &[PointerMode::Host] } else { &modes }, calls)
    }

    /// As `on_device`, for a call sequence that is defined in these modes only.
    pub fn on_device_in<R: Send>(
        &mut self,
        modes: &[PointerMode],
        calls: impl Fn(&mut Session) -> Step<R> + Sync,
    ) -> Step<Vec<R>> {
        if self.order.is_rerun && !self.order.is_dry {
            // A failure to write shows when the case concludes, if it lives that long.
            let _ = self.dump.write();
        }
        self.enter(Stage::Waiting);
        let Ok(mut devices) = self.take_devices() else {
            // Another case panicked on the device. The worker is about to end, and this case will be run again.
            loop {
                std::thread::park();
            }
        };
        self.enter(Stage::Library);
        let results = self.run_passes(&mut devices, modes, &calls);
        self.output.push_str(&self.monitor.take_output());
        self.enter(Stage::Reference);
        match &results {
            // No other case may meet a device in this state, and be blamed for it.
            Err(Stop::Fail(failure)) if failure.cause.ends_worker() => std::mem::forget(devices),
            _ => drop(devices),
        }
        if results.is_ok() && self.order.drills.contains(&Drill::ReferenceCrash) {
            crate::os::divide_by_zero();
        }
        results
    }

    /// Handing the device to another core costs more than a tiny case does. So such a case does not queue for it, but
    /// looks again later, and meanwhile one thread runs case after case.
    fn take_devices(&self) -> LockResult<MutexGuard<'a, Vec<Device>>> {
        const TINY_MICROS: u64 = 100;
        const LOOKS: usize = 10;
        let Workshop { devices, settings, .. } = self.workshop;
        for _ in 0..if self.micros.setup < TINY_MICROS { LOOKS } else { 0 } {
            if let Ok(devices) = devices.try_lock() {
                return Ok(devices);
            }
            std::thread::sleep(Duration::from_micros(500 * settings.threads.min(32) as u64));
        }
        devices.lock()
    }

    fn first_pass<'p>(&self, case: &'p Record) -> Pass<'p>
    where
        'a: 'p,
    {
        let is_blas = case.library() == Library::Blas;
        let is_captured = case.flag(Field::GraphTest);
        Pass {
            api: if is_blas { Api::Blas } else { Api::Sparse },
            profile: self.profile(),
            case: Case { routine: self.routine, batching: self.variant.batching, record: case },
            variant: self.variant,
            mode: PointerMode::Host,
            own_stream: is_captured || case.flag(Field::OwnStream) || case.flag(Field::Streams),
            is_captured,
            is_probing: self.is_probing,
            must_repeat: case.flag(Field::RepeatabilityCheck),
            keeps_inputs: self.order.dump.is_some(),
            repetitions: self.order.is_timed.then(|| Repetitions::of(case)),
            layout: Layout {
                guard_elements: if is_blas {
                    (case.int(Field::Pad) as usize).min(MAX_GUARD_ELEMENTS)
                } else {
                    SPARSE_GUARD_ELEMENTS
                },
                placement: Placement::from_repr(case.int(Field::Placement) as u8).unwrap_or(Placement::Aligned),
                keeps_initial: !self.order.drills.is_empty(),
                threads: self.threads(),
            },
            order: self.order,
            monitor: self.monitor,
            drills: &self.order.drills,
            wrong_read: 0,
            choice: self.random.clone().bits(),
        }
    }

    fn run_passes<R: Send>(
        &mut self,
        devices: &mut Vec<Device>,
        modes: &[PointerMode],
        calls: &(impl Fn(&mut Session) -> Step<R> + Sync),
    ) -> Step<Vec<R>> {
        let case = self.case.clone();
        let mut pass = Pass { mode: modes[0], ..self.first_pass(&case) };
        if self.order.is_timed {
            let (result, report) = pass.run(&mut devices[0], calls);
            self.absorb(report);
            return Ok(vec![result?]);
        }
        if pass.drills.contains(&Drill::WrongElement) {
            let (result, report) = Pass { drills: &[], ..pass }.run(&mut devices[0], calls);
            pass.wrong_read = result.map(|_| (pass.choice >> 32) as usize % report.reads.max(1))?;
        }
        let [threads, streams] = [Field::Threads, Field::Streams].map(|field| self.case.int(field).max(1) as usize);
        let concurrent = (threads * streams).min(MAX_CONCURRENT);
        while devices.len() < concurrent {
            devices.push(devices[0].sibling()?);
        }

        let (mut results, mut probes) = (Vec::new(), 0);
        for &mode in modes {
            let pass = Pass { mode, ..pass };
            let runs: Vec<_> = if concurrent > 1 {
                std::thread::scope(|scope| {
                    let threads: Vec<_> =
                        devices[..concurrent].iter_mut().map(|d| scope.spawn(|| pass.run(d, calls))).collect();
                    threads
                        .into_iter()
                        .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                        .collect()
                })
            } else {
                (0..if pass.must_repeat { REPEATS } else { 1 }).map(|_| pass.run(&mut devices[0], calls)).collect()
            };
            let (digest, uses_mode) = (runs[0].1.digest, runs[0].1.uses_mode);
            for (result, report) in runs {
                let repeats = report.digest == digest;
                probes += report.probes;
                self.absorb(report);
                results.push(result.map_err(|stop| in_mode(stop, mode))?);
                if !repeats {
                    return Err(Stop::library(Cause::Mismatch, "the same call gave different bits when repeated"));
                }
            }
            if pass.api == Api::Sparse && !uses_mode {
                break;
            }
        }
        if pass.is_probing && probes == 0 && !self.order.is_dry {
            return Err(Stop::Skip("this library documents a refusal of none of the bad arguments".into()));
        }
        Ok(results)
    }

    fn absorb(&mut self, report: Report) {
        self.micros.library += report.library_time.as_micros() as u64;
        self.is_damaged |= report.is_damaged;
        self.speed = self.speed.or(report.speed);
        self.last_call = report.last_call.or(self.last_call);
        if report.is_looped {
            self.note("the library lacks this batched form, so it ran as a loop of plain calls");
        }
        for (name, array) in report.inputs {
            self.dump.keep_column(&format!("argument-{name}"), || array.values());
        }
    }
}

fn in_mode(mut stop: Stop, mode: PointerMode) -> Stop {
    if let (Stop::Fail(failure), PointerMode::Device) = (&mut stop, mode) {
        failure.message += " (device pointer mode)";
    }
    stop
}
