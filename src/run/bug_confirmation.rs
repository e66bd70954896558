//! Holds back the cases that a known bug would excuse, until that bug's example has run on the same device.
//!
//! Each device gets a thread for its examples when it first needs one. The run goes on meanwhile, and each example
//! runs once. One that cannot run then is tried again at the end, since the run's own cases may have held the memory
//! that it needs.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use super::device_rules::DeviceRules;
use super::examples::Examples;
use super::job::FinishedCase;
use super::options::Options;
use crate::harness::Risk;
use crate::verdict::judge::{self, BugStatus};
use crate::verdict::rules::KnownBug;

/// A device's number, and a bug's id.
type BugOnDevice = (usize, &'static str);

/// The status that a bug's example has shown on a device.
type ExampleResult = (BugOnDevice, BugStatus);

/// A failure that `bugs` explain.
struct WaitingCase {
    case: FinishedCase,
    device: usize,
    bugs: Vec<&'static KnownBug>,
}

/// The thread that runs examples on one device.
struct ExampleThread {
    /// The bugs whose examples are to run. The thread ends when this is dropped.
    requests: Sender<&'static KnownBug>,
    handle: JoinHandle<()>,
}

/// Confirms known bugs by their examples, and holds the cases that wait for that.
pub struct BugConfirmation {
    /// The status of each bug that was asked about, or `None` while its example is under way.
    statuses: BTreeMap<BugOnDevice, Option<BugStatus>>,
    waiting: Vec<WaitingCase>,
    /// The threads, by the number of their device.
    threads: BTreeMap<usize, ExampleThread>,
    result_sender: Sender<ExampleResult>,
    results: Receiver<ExampleResult>,
}

impl BugConfirmation {
    pub fn new() -> Self {
        let (result_sender, results) = mpsc::channel();
        Self {
            statuses: BTreeMap::new(),
            waiting: Vec::new(),
            threads: BTreeMap::new(),
            result_sender,
            results,
        }
    }

    /// Takes a failure that `bugs` explain. Returns it with its final verdict at once, if their examples have all run.
    pub fn submit(
        &mut self,
        case: FinishedCase,
        bugs: Vec<&'static KnownBug>,
        rules: &DeviceRules,
        options: &Options,
    ) -> Option<FinishedCase> {
        for &bug in &bugs {
            let key = (rules.device, bug.id.as_str());
            if self.statuses.contains_key(&key) {
                continue;
            }
            self.statuses.insert(key, None);
            let thread = self
                .threads
                .entry(rules.device)
                .or_insert_with(|| start_thread(rules, options, self.result_sender.clone()));
            // If the thread has died, `finish` passes its panic on.
            let _ = thread.requests.send(bug);
        }
        self.settle(WaitingCase {
            case,
            device: rules.device,
            bugs,
        })
    }

    /// Returns the cases whose examples have all run since the last call.
    pub fn take_settled(&mut self) -> Vec<FinishedCase> {
        let mut has_news = false;
        for (key, status) in self.results.try_iter() {
            self.statuses.insert(key, Some(status));
            has_news = true;
        }
        if !has_news {
            return Vec::new();
        }
        std::mem::take(&mut self.waiting)
            .into_iter()
            .filter_map(|waiting| self.settle(waiting))
            .collect()
    }

    /// Waits for the remaining examples, and returns all the cases that are left. Call it once the devices are idle.
    pub fn finish(&mut self) -> Vec<FinishedCase> {
        for ExampleThread { requests, handle } in std::mem::take(&mut self.threads).into_values() {
            drop(requests);
            if let Err(panic) = handle.join() {
                std::panic::resume_unwind(panic);
            }
        }
        self.take_settled()
    }

    /// Returns the case with its final verdict if all its examples have run, and otherwise keeps it waiting.
    fn settle(&mut self, waiting: WaitingCase) -> Option<FinishedCase> {
        let with_status =
            |&bug: &&'static KnownBug| Some((bug, self.statuses.get(&(waiting.device, &bug.id))?.as_ref()?));
        let Some(statuses) = waiting.bugs.iter().map(with_status).collect::<Option<Vec<_>>>() else {
            self.waiting.push(waiting);
            return None;
        };
        Some(FinishedCase {
            verdict: judge::excuse(waiting.case.verdict, &statuses),
            ..waiting.case
        })
    }
}

/// Starts the thread that runs examples on one device.
fn start_thread(rules: &DeviceRules, options: &Options, results: Sender<ExampleResult>) -> ExampleThread {
    let (sender, requests) = mpsc::channel::<&'static KnownBug>();
    let device = rules.device;
    let bugs = rules.library_expectations.bugs().collect();
    let mut options = options.clone();
    options.machine.backend = Some(rules.backend);
    let handle = std::thread::spawn(move || {
        let examples = Examples::of(bugs);
        let mut runner = examples.as_ref().map(|examples| examples.runner(&options, device));
        let mut status_of = |bug| match &mut runner {
            Ok(runner) => runner.status(bug, &Risk::None),
            Err(error) => BugStatus::NotRun(error.to_string()),
        };
        let report = |bug: &'static KnownBug, status| {
            // The receiver outlives this thread.
            let _ = results.send(((device, &bug.id), status));
        };
        let mut postponed = Vec::new();
        for bug in requests {
            match status_of(bug) {
                BugStatus::NotRun(_) => postponed.push(bug),
                status => report(bug, status),
            }
        }
        for bug in postponed {
            report(bug, status_of(bug));
        }
    });
    ExampleThread {
        requests: sender,
        handle,
    }
}
