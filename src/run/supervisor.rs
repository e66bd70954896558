//! Carries out one run, from opening the machine to the last `case` event.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::device_rules::DeviceRules;
use super::dispatcher::Dispatcher;
use super::history::{DeviceHistory, DeviceTurn, Turn};
use super::job::{Halt, Job, JobSource};
use super::late_writes::{self, Search};
use super::machine::{Machine, Opened, Probing};
use super::options::Options;
use super::protocol::Answer;
use super::scheduler::{PendingFailure, Scheduler};
use super::{in_process, reruns};
use crate::cases::plan::Plan;
use crate::os::parallel::parallel_map;
use crate::report::Sink;
use crate::report::event::{CaseId, Event, FaultKind, RunInfo};
use crate::report::provenance::hash_of;

pub use super::process::WORKER_COMMAND;

/// The number of cases that a single worker is sent ahead, so that it never waits for its supervisor.
const MAX_IN_FLIGHT: usize = 512;

/// A run that is ready to start.
pub struct Run<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    /// The part of the run's description that is known before the machine is opened.
    pub info: RunInfo,
    /// The cases to run, in order.
    pub queue: Box<dyn Iterator<Item = CaseId> + Send + 'a>,
    /// The events to report right after the `run` event: notes, and the contents of a resumed journal.
    pub earlier: Box<dyn Iterator<Item = Event> + 'a>,
}

/// One device's access to the shared scheduler.
struct DeviceJobs<'a, 'b> {
    scheduler: &'a Mutex<Scheduler<'b>>,
    /// An index into `Options::devices`.
    device: usize,
    rules: DeviceRules,
}

impl<'b> DeviceJobs<'_, 'b> {
    fn scheduler(&self) -> MutexGuard<'_, Scheduler<'b>> {
        self.scheduler.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl JobSource for DeviceJobs<'_, '_> {
    fn next(&mut self) -> Option<Job> {
        self.scheduler().next(&self.rules)
    }

    fn finished(&mut self, job: Job, turn: Turn, answer: Answer) {
        self.scheduler().finished(
            &job,
            &self.rules,
            Some(DeviceTurn {
                device: self.device,
                turn,
            }),
            answer,
        );
    }

    fn library_fault(&mut self, message: String) {
        self.scheduler().fault(FaultKind::Library, &message);
    }

    fn idle(&mut self, running: Option<usize>) {
        self.scheduler().idle(running);
    }

    fn note(&mut self, text: String) {
        self.scheduler().sink.event(&Event::Note { text });
    }

    fn must_stop(&mut self) -> bool {
        self.scheduler().stop_reason().is_some()
    }
}

/// Collects what workers print while they start, which is before there is a run to report it in.
struct StartupNotes<'a> {
    options: &'a Options,
    notes: Vec<String>,
}

impl JobSource for StartupNotes<'_> {
    fn next(&mut self) -> Option<Job> {
        None
    }

    fn finished(&mut self, _: Job, _: Turn, _: Answer) {}

    fn library_fault(&mut self, _: String) {}

    fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    fn must_stop(&mut self) -> bool {
        self.options.out_of_time().is_some()
    }
}

/// Opens and probes the first device in a worker, and returns its description. It runs no case.
pub fn inspect(plan: &Plan, options: &Options) -> Result<Machine, Halt> {
    let mut dispatcher = Dispatcher::new(plan, options, options.devices[0], 1);
    let mut startup = StartupNotes {
        options,
        notes: Vec::new(),
    };
    let started = dispatcher.start(Probing::First, &mut startup);
    dispatcher.close(&mut startup);
    started
}

/// Adds to `info` what is known only once the devices are open.
fn add_machines(info: &mut RunInfo, machines: &[Machine], options: &Options) {
    let Some(first) = machines.first() else { return };
    let versions: Vec<String> = first
        .libraries
        .iter()
        .map(|library| format!("{} {}", library.name, library.version))
        .collect();
    info.backend = Some(first.backend);
    info.library = versions.join(", ");
    info.libraries.clone_from(&first.libraries);
    info.devices = machines.iter().map(|machine| machine.device.clone()).collect();
    info.known_bugs = first
        .library_expectations(options.rules, &options.settings.runner)
        .bugs()
        .map(|bug| bug.id.clone())
        .collect();
    if info.build.is_empty() {
        info.build.clone_from(&info.library);
    }
    if let Some(provenance) = &mut info.provenance {
        let hashed = |path: &PathBuf| {
            (
                path.file_name().unwrap_or_default().to_string_lossy().into(),
                hash_of(path),
            )
        };
        provenance.libraries = parallel_map(&first.library_files, first.library_files.len(), hashed)
            .into_iter()
            .collect();
    }
}

/// The name of the setting that differs between this run and the journal being resumed.
pub struct ChangedSetting(pub String);

/// Checks that the run of `info` can continue the `earlier` one. Call it once the machine is open, or has failed to
/// open.
fn continue_from(earlier: &RunInfo, info: &mut RunInfo) -> Result<(), ChangedSetting> {
    let has_other_gpu = match (earlier.devices.first(), info.devices.first()) {
        (Some(before), Some(now)) => before.architecture != now.architecture,
        _ => false,
    };
    let gpu = has_other_gpu.then(|| "kind of GPU".into());
    if let Some(setting) = earlier.difference(info).or(gpu) {
        return Err(ChangedSetting(setting));
    }
    if info.backend.is_none() {
        // The verdicts that are carried over must stay tied to the libraries that gave them.
        *info = RunInfo {
            command: info.command.clone(),
            ..earlier.clone()
        };
    }
    Ok(())
}

impl Run<'_> {
    /// Runs every case, and sends the events to `sink`.
    pub fn execute(self, sink: &mut dyn Sink) {
        let devices = Devices::open(self.plan, self.options, &self.info);
        let info = self.info_with(&devices);
        self.run_on(devices, &info, sink);
    }

    /// Runs like `execute`, as a continuation of `earlier`. If the two runs differ, nothing runs and `sink` gets no
    /// event.
    pub fn resume(self, earlier: &RunInfo, sink: &mut dyn Sink) -> Result<(), ChangedSetting> {
        let devices = Devices::open(self.plan, self.options, &self.info);
        let mut info = self.info_with(&devices);
        if let Err(difference) = continue_from(earlier, &mut info) {
            devices.close();
            return Err(difference);
        }
        self.run_on(devices, &info, sink);
        Ok(())
    }

    fn info_with(&self, devices: &Devices) -> RunInfo {
        let mut info = self.info.clone();
        add_machines(&mut info, &devices.machines, self.options);
        info
    }

    fn run_on(self, mut devices: Devices, info: &RunInfo, sink: &mut dyn Sink) {
        let options = self.options;
        let backend = devices.machines.first().map(|machine| machine.backend);
        sink.event(&Event::Run(Box::new(info.clone())));
        let device_rules = devices.rules();

        let mut scheduler = Scheduler::new(self.plan, options, self.queue, sink);
        if let Some(backend) = backend {
            scheduler.rerun_words.extend(["--backend".into(), backend.to_string()]);
        }
        let mut notes = std::mem::take(&mut devices.startup.notes);
        notes.extend(unused_exclusion_notes(options, &device_rules));
        for text in notes {
            scheduler.sink.event(&Event::Note { text });
        }
        for event in self.earlier {
            scheduler.sink.event(&event);
            if let Event::Attempt(event) = event {
                scheduler.pending.push(PendingFailure { event, ran_at: None });
            }
        }
        scheduler.sink.flush();

        let mut scheduler = devices.run_cases(scheduler, device_rules);
        scheduler.wait_for_examples();
        scheduler.confirm_leaks();
        let mut reason = scheduler.stop_reason();
        let mut max_reruns = if options.in_process { 0 } else { options.reruns };
        for halt in devices.halts {
            if let Halt::Unusable(message) = halt {
                scheduler.sink.event(&Event::Fault {
                    kind: FaultKind::Machine,
                    message,
                });
                reason = Some("the machine is unusable");
                max_reruns = 0;
            }
        }
        scheduler.abandon(devices.unfinished, reason.unwrap_or("the run stopped"), info);
        scheduler.note_ineffective_injections();

        let histories: Vec<DeviceHistory> = devices
            .dispatchers
            .into_iter()
            .map(|dispatcher| DeviceHistory {
                workers: dispatcher.histories,
            })
            .collect();
        let search = if max_reruns > 0 {
            Search::Allowed
        } else {
            Search::Forbidden
        };
        late_writes::report(&mut scheduler, backend, &histories, search);
        reruns::rerun_and_report(&mut scheduler, backend, &histories, max_reruns);
    }
}

/// Returns a note for each exclusion that applies to none of the open devices.
fn unused_exclusion_notes(options: &Options, device_rules: &[DeviceRules]) -> Vec<String> {
    let mut notes = Vec::new();
    if device_rules.is_empty() {
        return notes;
    }
    for exclusion in options.rules.exclusions() {
        if !device_rules
            .iter()
            .any(|rules| rules.library_expectations.have(exclusion))
        {
            let label = &exclusion.label;
            notes.push(format!(
                "the exclusion `{label}` is for other machines, and mutes nothing here"
            ));
        }
    }
    notes
}

/// The devices of a run, and what became of their work.
struct Devices<'a> {
    options: &'a Options,
    /// The dispatcher of each device, whether or not it has a worker.
    dispatchers: Vec<Dispatcher<'a>>,
    /// The device that `--in-process` opened in this process.
    in_process: Option<Opened>,
    /// The description of each device. It is empty if the run has no cases, or if a device could not be opened.
    machines: Vec<Machine>,
    startup: StartupNotes<'a>,
    /// The reasons why devices stopped early.
    halts: Vec<Halt>,
    /// The jobs that were handed out and got no answer.
    unfinished: Vec<Job>,
}

impl<'a> Devices<'a> {
    /// Opens each device, unless the run has no cases.
    fn open(plan: &'a Plan, options: &'a Options, info: &RunInfo) -> Self {
        let max_in_flight = match options.devices.len() {
            // Cases that are queued can no longer be left out when `explore` moves on, or its time is up.
            1 if plan.is_generated() => 8 * options.settings.threads,
            1 => MAX_IN_FLIGHT,
            _ => 2 * options.settings.threads,
        };
        let new_dispatcher = |&device: &usize| Dispatcher::new(plan, options, device, max_in_flight);
        let mut devices = Self {
            options,
            dispatchers: options.devices.iter().map(new_dispatcher).collect(),
            in_process: None,
            machines: Vec::new(),
            startup: StartupNotes {
                options,
                notes: Vec::new(),
            },
            halts: Vec::new(),
            unfinished: Vec::new(),
        };
        if info.selected > 0 || info.is_open_ended {
            match devices.start() {
                Ok(machines) => devices.machines = machines,
                Err(halt) => devices.halts.push(halt),
            }
        }
        devices
    }

    fn start(&mut self) -> Result<Vec<Machine>, Halt> {
        if self.options.in_process {
            let opened = self.options.machine.open(self.options.devices[0], Probing::Never);
            let opened = opened.map_err(|error| Halt::Unusable(error.to_string()))?;
            let machine = opened.machine.clone();
            self.in_process = Some(opened);
            return Ok(vec![machine]);
        }
        self.dispatchers
            .iter_mut()
            .map(|dispatcher| dispatcher.start(Probing::Never, &mut self.startup))
            .collect()
    }

    fn rules(&self) -> Vec<DeviceRules> {
        let machines = self.machines.iter().zip(&self.options.devices);
        machines
            .map(|(machine, &device)| DeviceRules::new(machine, device, self.options))
            .collect()
    }

    /// Runs the scheduler's cases on the open devices, each on a thread of its own, and gives the scheduler back.
    fn run_cases<'s>(&mut self, mut scheduler: Scheduler<'s>, rules: Vec<DeviceRules>) -> Scheduler<'s> {
        if let Some(opened) = self.in_process.take() {
            if let Err(halt) = in_process::run(opened, &mut scheduler, &rules[0]) {
                self.halts.push(halt);
            }
            return scheduler;
        }
        let shared = Mutex::new(scheduler);
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for (device, (dispatcher, rules)) in self.dispatchers.iter_mut().zip(rules).enumerate() {
                let mut source = DeviceJobs {
                    scheduler: &shared,
                    device,
                    rules,
                };
                threads.push(scope.spawn(move || {
                    let result = dispatcher.run(&mut source);
                    (result, dispatcher.close(&mut source))
                }));
            }
            for thread in threads {
                let (result, unfinished) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                if let Err(halt) = result {
                    self.halts.push(halt);
                }
                self.unfinished.extend(unfinished);
            }
        });
        shared.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends the workers without running a case.
    fn close(mut self) {
        for dispatcher in &mut self.dispatchers {
            dispatcher.close(&mut self.startup);
        }
        // Unloading a GPU library under its own threads is a common way to crash at the very end.
        std::mem::forget(self.in_process);
    }
}
