//! One run, from opening the machine to the last `case` event.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::dispatcher::Dispatcher;
use super::job::{Answer, Halt, Job, JobSource, Turn};
use super::late_writes::{self, Search};
use super::machine::{Machine, Probing};
use super::recurrence::DeviceHistory;
use super::scheduler::{DeviceRules, Origin, Pending, Scheduler};
use super::{Options, in_process, recurrence};
use crate::cases::plan::Plan;
use crate::os::parallel::in_parallel;
use crate::report::Sink;
use crate::report::event::{CaseId, Event, FaultKind, RunInfo};
use crate::report::provenance::hash_of;

pub use super::process::WORKER_COMMAND;

/// Enough cases ahead that a worker never waits for its supervisor.
const WINDOW: usize = 512;

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    /// What is known before the machine is opened.
    pub info: RunInfo,
    pub queue: Box<dyn Iterator<Item = CaseId> + Send + 'a>,
    /// Events to report right after the `run` event: notes, and what a resumed journal holds.
    pub earlier: Box<dyn Iterator<Item = Event> + 'a>,
}

/// The scheduler, as one device uses it.
struct DeviceJobs<'a, 'b> {
    scheduler: &'a Mutex<Scheduler<'b>>,
    /// A place in `Options::devices`.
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
            Some(Origin {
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
        Scheduler::out_of_time(self.options).is_some()
    }
}

/// Opens the first device in a worker and probes it.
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

/// Fills in what is known only once the machine is open.
fn describe(info: &mut RunInfo, machines: &[Machine], options: &Options) {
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
        .profiles(options.rules, &options.settings.runner)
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
        provenance.libraries = in_parallel(&first.library_files, first.library_files.len(), hashed)
            .into_iter()
            .collect();
    }
}

/// A journal that is being resumed is of a run with another of this.
pub struct Difference(pub String);

/// Holds a run to the one that it resumes, once its machine is open or has failed to open.
fn continue_from(earlier: &RunInfo, info: &mut RunInfo) -> Result<(), Difference> {
    let architectures = earlier.devices.first().zip(info.devices.first());
    let gpu = architectures
        .filter(|(earlier, own)| earlier.architecture != own.architecture)
        .map(|_| "kind of GPU".into());
    if let Some(what) = earlier.difference(info).or(gpu) {
        return Err(Difference(what));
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
    pub fn execute(self, sink: &mut dyn Sink) {
        let _always_ok = self.execute_after(None, sink);
    }

    /// If it is no continuation of `earlier`, nothing is run and `sink` gets no event.
    pub fn resume(self, earlier: &RunInfo, sink: &mut dyn Sink) -> Result<(), Difference> {
        self.execute_after(Some(earlier), sink)
    }

    fn execute_after(mut self, resumed: Option<&RunInfo>, sink: &mut dyn Sink) -> Result<(), Difference> {
        let Self { plan, options, .. } = self;
        let window = match options.devices.len() {
            // Cases that are queued can no longer be left out when `explore` moves on, or its time is up.
            1 if plan.is_drawn() => 8 * options.settings.threads,
            1 => WINDOW,
            _ => 2 * options.settings.threads,
        };
        let mut dispatchers: Vec<Dispatcher> = options
            .devices
            .iter()
            .map(|&device| Dispatcher::new(plan, options, device, window))
            .collect();
        let mut startup = StartupNotes {
            options,
            notes: Vec::new(),
        };
        let mut opened_here = None;
        let opened: Result<Vec<Machine>, Halt> = if self.info.selected == 0 && !self.info.is_open_ended {
            Ok(Vec::new())
        } else if options.in_process {
            match options.machine.open(options.devices[0], Probing::Never) {
                Ok(opened) => Ok(vec![opened_here.insert(opened).machine.clone()]),
                Err(error) => Err(Halt::Unusable(error.to_string())),
            }
        } else {
            dispatchers
                .iter_mut()
                .map(|dispatcher| dispatcher.start(Probing::Never, &mut startup))
                .collect()
        };
        let (machines, mut halts) =
            opened.map_or_else(|halt| (Vec::new(), vec![halt]), |machines| (machines, Vec::new()));
        describe(&mut self.info, &machines, options);
        let backend = self.info.backend;
        if let Some(Err(difference)) = resumed.map(|earlier| continue_from(earlier, &mut self.info)) {
            dispatchers
                .iter_mut()
                .for_each(|dispatcher| drop(dispatcher.close(&mut startup)));
            // Unloading a GPU library under its own threads is a common way to crash at the very end.
            std::mem::forget(opened_here);
            return Err(difference);
        }
        sink.event(&Event::Run(Box::new(self.info.clone())));
        let device_rules: Vec<DeviceRules> = machines
            .iter()
            .zip(&options.devices)
            .map(|(machine, &device)| DeviceRules::new(machine, device, options))
            .collect();
        for exclusion in options.rules.exclusions.iter().filter(|_| !machines.is_empty()) {
            if !device_rules.iter().any(|rules| rules.profiles.have(exclusion)) {
                let label = &exclusion.label;
                startup.notes.push(format!(
                    "the exclusion `{label}` is for other machines, and mutes nothing here"
                ));
            }
        }

        let mut scheduler = Scheduler::new(plan, options, self.queue, sink);
        scheduler.rerun_words.extend(
            backend
                .into_iter()
                .flat_map(|backend| ["--backend".into(), backend.to_string()]),
        );
        for event in startup
            .notes
            .into_iter()
            .map(|text| Event::Note { text })
            .chain(self.earlier)
        {
            scheduler.sink.event(&event);
            if let Event::Attempt(event) = event {
                scheduler.pending.push(Pending { event, origin: None });
            }
        }
        scheduler.sink.flush();

        let mut unfinished = Vec::new();
        if let Some(opened) = opened_here {
            halts.extend(in_process::run(opened, &mut scheduler, &device_rules[0]).err());
        } else {
            let shared = Mutex::new(scheduler);
            std::thread::scope(|scope| {
                let mut threads = Vec::new();
                for (device, (dispatcher, rules)) in dispatchers.iter_mut().zip(device_rules).enumerate() {
                    let mut source = DeviceJobs {
                        scheduler: &shared,
                        device,
                        rules,
                    };
                    threads
                        .push(scope.spawn(move || (dispatcher.run(&mut source).err(), dispatcher.close(&mut source))));
                }
                for (halt, jobs) in threads
                    .into_iter()
                    .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                {
                    halts.extend(halt);
                    unfinished.extend(jobs);
                }
            });
            scheduler = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        }

        scheduler.wait_for_witnesses();
        let mut reason = scheduler.stop_reason();
        let mut budget = if options.in_process { 0 } else { options.reruns };
        for halt in halts {
            if let Halt::Unusable(message) = halt {
                scheduler.sink.event(&Event::Fault {
                    kind: FaultKind::Machine,
                    message,
                });
                (reason, budget) = (Some("the machine is unusable"), 0);
            }
        }
        scheduler.abandon(unfinished, reason.unwrap_or("the run stopped"), &self.info);
        scheduler.note_idle_drills();
        let histories: Vec<DeviceHistory> = dispatchers
            .into_iter()
            .map(|dispatcher| DeviceHistory {
                workers: dispatcher.histories,
            })
            .collect();
        let search = if budget > 0 { Search::Allowed } else { Search::Forbidden };
        late_writes::report(&mut scheduler, backend, &histories, search);
        recurrence::rerun_and_report(&mut scheduler, backend, &histories, budget);
        Ok(())
    }
}
