//! One run, from opening the machine to the last `case` event.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::lane::{Client, Halt, Job, Lane, Turn};
use super::ledger::{Exclude, Gpu, Ledger, Pending, Slot};
use super::machine::Machine;
use super::{Options, in_process, recurrence};
use crate::report::Sink;
use crate::report::event::{Event, FaultKind, RunInfo};
use crate::select::exclusions::Exclusions;
use crate::select::plan::Plan;
use crate::verdict::Verdict;

pub use super::process::WORKER_COMMAND;

/// Enough cases ahead that a worker never waits for its supervisor.
const WINDOW: usize = 512;

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    /// What is known before the machine is opened.
    pub info: RunInfo,
    pub queue: Box<dyn Iterator<Item = Slot> + Send + 'a>,
    pub exclusions: &'a Exclusions,
    /// Events to report right after the `run` event: notes, and what a resumed journal holds.
    pub earlier: Box<dyn Iterator<Item = Event> + 'a>,
}

/// The ledger, as one lane uses it.
struct LaneClient<'a, 'b> {
    ledger: &'a Mutex<Ledger<'b>>,
    lane: usize,
    gpu: Gpu,
    exclude: Exclude<'a>,
}

impl<'b> LaneClient<'_, 'b> {
    fn ledger(&self) -> MutexGuard<'_, Ledger<'b>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Client for LaneClient<'_, '_> {
    fn next(&mut self) -> Option<Job> {
        self.ledger().next(&self.gpu, self.exclude)
    }

    fn finished(&mut self, job: Job, turn: Turn, verdict: Result<Verdict, String>) {
        self.ledger().finished(&self.gpu, &job, Some((self.lane, turn)), verdict);
    }

    fn idle(&mut self, running: Option<usize>) {
        self.ledger().idle(running);
    }

    fn note(&mut self, text: String) {
        self.ledger().sink.event(&Event::Note { text });
    }

    fn must_stop(&mut self) -> bool {
        self.ledger().stop_reason().is_some()
    }
}

/// Collects what workers print while they start, which is before there is a run to report it in.
struct Starter<'a>(&'a Options, Vec<String>);

impl Client for Starter<'_> {
    fn next(&mut self) -> Option<Job> {
        None
    }

    fn finished(&mut self, _: Job, _: Turn, _: Result<Verdict, String>) {}

    fn note(&mut self, text: String) {
        self.1.push(text);
    }

    fn must_stop(&mut self) -> bool {
        Ledger::out_of_time(self.0).is_some()
    }
}

/// Opens the first device in a worker and proves it with a kernel.
pub fn inspect(plan: &Plan, options: &Options) -> Result<Machine, String> {
    let (mut lane, mut starter) = (Lane::new(plan, options, options.devices[0], 1), Starter(options, Vec::new()));
    let started = lane.start(true, &mut starter);
    lane.close(&mut starter);
    started.map_err(|halt| if let Halt::Unusable(reason) = halt { reason } else { "interrupted".into() })
}

impl Run<'_> {
    pub fn execute(mut self, sink: &mut dyn Sink) {
        let Self { plan, options, .. } = self;
        let window = if options.devices.len() == 1 { WINDOW } else { 2 * options.settings.threads };
        let mut lanes: Vec<Lane> =
            options.devices.iter().map(|&device| Lane::new(plan, options, device, window)).collect();
        let (mut starter, mut own_device) = (Starter(options, Vec::new()), None);
        let opened: Result<Vec<Machine>, Halt> = match () {
            () if self.info.selected == 0 => Ok(Vec::new()),
            () if options.in_process => {
                options.machine.open(options.devices[0], false).map_err(Halt::Unusable).map(|(device, machine)| {
                    own_device = Some(device);
                    vec![machine]
                })
            }
            () => lanes.iter_mut().map(|lane| lane.start(false, &mut starter)).collect(),
        };
        let (machines, mut halts) =
            opened.map_or_else(|halt| (Vec::new(), vec![halt]), |machines| (machines, Vec::new()));
        self.info.describe(&machines);
        let (backend, excluded) = (self.info.backend, self.exclusions.for_machine(machines.first()));
        sink.event(&Event::Run(Box::new(self.info)));

        let mut ledger = Ledger::new(plan, options, self.queue, sink);
        ledger.rerun_words.extend(backend.into_iter().flat_map(|backend| ["--backend".into(), backend.to_string()]));
        for event in starter.1.into_iter().map(|text| Event::Note { text }).chain(self.earlier) {
            ledger.sink.event(&event);
            if let Event::Attempt(event) = event {
                ledger.pending.push(Pending { event, origin: None });
            }
        }
        ledger.sink.flush();

        let mut unfinished = Vec::new();
        if let Some(device) = own_device {
            halts.extend(in_process::run(device, &machines[0], &mut ledger, &excluded).err().map(Halt::Unusable));
        } else {
            let shared = Mutex::new(ledger);
            std::thread::scope(|scope| {
                let work = |(index, (lane, machine)): (usize, (&mut Lane, &Machine))| {
                    let mut client =
                        LaneClient { ledger: &shared, lane: index, gpu: Gpu::of(machine), exclude: &excluded };
                    (lane.run(&mut client).err(), lane.close(&mut client))
                };
                let threads: Vec<_> =
                    lanes.iter_mut().zip(&machines).enumerate().map(|lane| scope.spawn(move || work(lane))).collect();
                for (halt, jobs) in threads
                    .into_iter()
                    .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                {
                    halts.extend(halt);
                    unfinished.extend(jobs);
                }
            });
            ledger = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        }

        let mut reason = ledger.stop_reason();
        let mut budget = if options.in_process { 0 } else { options.reruns };
        for halt in halts {
            if let Halt::Unusable(message) = halt {
                ledger.sink.event(&Event::Fault { kind: FaultKind::Machine, message });
                (reason, budget) = (Some("the machine is unusable"), 0);
            }
        }
        ledger.abandon(unfinished, reason.unwrap_or("the run stopped"));
        let histories = lanes.into_iter().map(|lane| lane.histories).collect();
        recurrence::settle(&mut ledger, backend, &histories, budget);
    }
}
