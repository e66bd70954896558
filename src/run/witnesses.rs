//! Holds back the cases that a known bug would excuse, until that bug's example has run on the same device.
//!
//! Each device gets a thread for its examples when it first needs one. The run goes on meanwhile, and each example
//! runs once.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use super::Options;
use super::examples::Examples;
use super::scheduler::{DeviceRules, Ended};
use crate::harness::Risk;
use crate::verdict::judge::{self, BugStatus};
use crate::verdict::rules::KnownBug;

/// A device's number, and a bug's id.
type Subject = (usize, &'static str);

/// What a bug's example has shown on a device.
type Answer = (Subject, BugStatus);

/// A failure that `bugs` explain.
struct Waiting {
    case: Ended,
    device: usize,
    bugs: Vec<&'static KnownBug>,
}

pub struct Witnesses {
    /// `None` while the example is under way.
    statuses: BTreeMap<Subject, Option<BugStatus>>,
    waiting: Vec<Waiting>,
    /// By the number of the device.
    threads: BTreeMap<usize, (Sender<&'static KnownBug>, JoinHandle<()>)>,
    answers: (Sender<Answer>, Receiver<Answer>),
}

impl Witnesses {
    pub fn new() -> Self {
        Self {
            statuses: BTreeMap::new(),
            waiting: Vec::new(),
            threads: BTreeMap::new(),
            answers: mpsc::channel(),
        }
    }

    /// Takes a failure that `bugs` explain. Returns it with its final verdict at once, if their examples have all run.
    pub fn submit(
        &mut self,
        case: Ended,
        bugs: Vec<&'static KnownBug>,
        rules: &DeviceRules,
        options: &Options,
    ) -> Option<Ended> {
        for &bug in &bugs {
            self.statuses.entry((rules.device, &bug.id)).or_insert_with(|| {
                let (requests, _) = self
                    .threads
                    .entry(rules.device)
                    .or_insert_with(|| start(rules, options, self.answers.0.clone()));
                // If the thread has died, `finish` passes its panic on.
                let _ = requests.send(bug);
                None
            });
        }
        self.settle(Waiting {
            case,
            device: rules.device,
            bugs,
        })
    }

    /// Returns the cases whose examples have all run since this was last asked.
    pub fn take_settled(&mut self) -> Vec<Ended> {
        let mut has_news = false;
        for (subject, status) in self.answers.1.try_iter() {
            self.statuses.insert(subject, Some(status));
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

    /// Waits for the examples that are under way, and returns all the cases that are left.
    pub fn finish(&mut self) -> Vec<Ended> {
        for (requests, thread) in std::mem::take(&mut self.threads).into_values() {
            drop(requests);
            if let Err(panic) = thread.join() {
                std::panic::resume_unwind(panic);
            }
        }
        self.take_settled()
    }

    fn settle(&mut self, waiting: Waiting) -> Option<Ended> {
        let with_status =
            |&bug: &&'static KnownBug| Some((bug, self.statuses.get(&(waiting.device, &bug.id))?.as_ref()?));
        let Some(statuses) = waiting.bugs.iter().map(with_status).collect::<Option<Vec<_>>>() else {
            self.waiting.push(waiting);
            return None;
        };
        Some(Ended {
            verdict: judge::excuse(waiting.case.verdict, &statuses),
            ..waiting.case
        })
    }
}

/// Starts the thread that runs examples on one device. It ends when the sender is dropped.
fn start(
    rules: &DeviceRules,
    options: &Options,
    answers: Sender<Answer>,
) -> (Sender<&'static KnownBug>, JoinHandle<()>) {
    let (sender, requests) = mpsc::channel::<&'static KnownBug>();
    let device = rules.device;
    let bugs = rules.profiles.bugs().collect();
    let mut options = options.clone();
    options.machine.backend = Some(rules.backend);
    let thread = std::thread::spawn(move || {
        let examples = Examples::of(bugs);
        let mut runner = examples.as_ref().map(|examples| examples.runner(&options, device));
        for bug in requests {
            let status = match &mut runner {
                Ok(runner) => runner.status(bug, &Risk::None),
                Err(error) => BugStatus::NotRun(error.to_string()),
            };
            // The receiver outlives this thread.
            let _ = answers.send(((device, &bug.id), status));
        }
    });
    (sender, thread)
}
