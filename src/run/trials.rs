//! Runs cases one at a time, outside any run's accounts, to rerun, shrink or record them.

use super::dispatcher::Dispatcher;
use super::history::Turn;
use super::job::{Job, JobSource};
use super::options::Options;
use super::protocol::Answer;
use crate::cases::plan::Plan;
use crate::verdict::Verdict;

const MAX_IN_FLIGHT: usize = 256;

/// A source that hands out a fixed list of jobs, and keeps the verdict of the last.
struct JobList<'a> {
    options: &'a Options,
    jobs: std::vec::IntoIter<Job>,
    unanswered: usize,
    verdict: Option<Verdict>,
    has_library_faulted: bool,
}

impl<'a> JobList<'a> {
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

impl JobSource for JobList<'_> {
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
        self.options.out_of_time().is_some()
    }
}

/// Runs jobs in a worker with one thread. The worker is kept from one trial to the next, for as long as it lives.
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

    /// Returns whether the run was interrupted or has reached its deadline.
    pub fn is_out_of_time(&self) -> bool {
        self.options.out_of_time().is_some()
    }

    /// Runs `jobs` in order, and returns the verdict of the last, or `None` if it got none.
    pub fn verdict(&mut self, mut jobs: Vec<Job>) -> Option<Verdict> {
        for job in &mut jobs {
            job.instructions.sweeps_pool = true;
        }
        let dispatcher = self
            .dispatcher
            .get_or_insert_with(|| Dispatcher::new(self.plan, &self.options, self.device, MAX_IN_FLIGHT));
        let mut list = JobList::new(&self.options, jobs);
        if dispatcher.run(&mut list).is_err() {
            dispatcher.close(&mut list);
        }
        // A pass beside a crash does not show that the failure is gone.
        list.verdict
            .filter(|verdict| verdict.failure().is_some() || !list.has_library_faulted)
    }

    /// Runs `jobs` like `verdict`, but in a new worker.
    pub fn verdict_afresh(&mut self, jobs: Vec<Job>) -> Option<Verdict> {
        self.end_worker();
        self.verdict(jobs)
    }

    fn end_worker(&mut self) {
        if let Some(mut dispatcher) = self.dispatcher.take() {
            dispatcher.close(&mut JobList::new(&self.options, Vec::new()));
        }
    }
}

impl Drop for Trials<'_> {
    fn drop(&mut self) {
        self.end_worker();
    }
}
