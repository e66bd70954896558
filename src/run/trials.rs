//! Tries cases one at a time, outside any run's accounts: to rerun, shrink or transcribe them.

use super::Options;
use super::dispatcher::Dispatcher;
use super::job::{Answer, Job, JobSource, Turn};
use super::scheduler::Scheduler;
use crate::cases::plan::Plan;
use crate::verdict::Verdict;

/// Runs a fixed list of jobs, and keeps the verdict of the last.
struct Replay<'a> {
    options: &'a Options,
    jobs: std::vec::IntoIter<Job>,
    unanswered: usize,
    verdict: Option<Verdict>,
    has_library_faulted: bool,
}

impl<'a> Replay<'a> {
    fn new(options: &'a Options, jobs: Vec<Job>) -> Self {
        Self {
            options,
            unanswered: jobs.len(),
            jobs: jobs.into_iter(),
            verdict: None,
            has_library_faulted: false,
        }
    }
}

impl JobSource for Replay<'_> {
    fn next(&mut self) -> Option<Job> {
        self.jobs.next()
    }

    fn finished(&mut self, _: Job, _: Turn, answer: Answer) {
        self.unanswered -= 1;
        self.verdict = answer.ok().filter(|_| self.unanswered == 0);
    }

    fn library_fault(&mut self, _: String) {
        self.has_library_faulted = true;
    }

    fn must_stop(&mut self) -> bool {
        Scheduler::out_of_time(self.options).is_some()
    }
}

/// Keeps its worker from one trial to the next, for as long as that lives.
pub struct Trials<'a> {
    plan: &'a Plan,
    options: Options,
    device: usize,
    dispatcher: Option<Dispatcher<'a>>,
}

impl<'a> Trials<'a> {
    pub fn new(plan: &'a Plan, options: &Options, device: usize) -> Self {
        let mut options = options.clone();
        options.settings.threads = 1;
        Self {
            plan,
            options,
            device,
            dispatcher: None,
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        Scheduler::out_of_time(&self.options).is_some()
    }

    /// The verdict of the last of `jobs`, which run in order. `None` if it got none.
    pub fn verdict(&mut self, mut jobs: Vec<Job>) -> Option<Verdict> {
        for job in &mut jobs {
            job.instructions.sweeps_pool = true;
        }
        let dispatcher = self
            .dispatcher
            .get_or_insert_with(|| Dispatcher::new(self.plan, &self.options, self.device, 256));
        let mut replay = Replay::new(&self.options, jobs);
        if dispatcher.run(&mut replay).is_err() {
            dispatcher.close(&mut replay);
        }
        // A pass beside a crash does not show that the failure is gone.
        replay
            .verdict
            .filter(|verdict| verdict.failure().is_some() || !replay.has_library_faulted)
    }

    /// As `verdict`, in a worker that has run nothing else.
    pub fn verdict_afresh(&mut self, jobs: Vec<Job>) -> Option<Verdict> {
        self.end_worker();
        self.verdict(jobs)
    }

    fn end_worker(&mut self) {
        if let Some(mut dispatcher) = self.dispatcher.take() {
            dispatcher.close(&mut Replay::new(&self.options, Vec::new()));
        }
    }
}

impl Drop for Trials<'_> {
    fn drop(&mut self) {
        self.end_worker();
    }
}
