//! Holds the jobs that must wait for another worker than the one that is running.

use std::collections::BTreeMap;

use crate::harness::Environment;
use crate::run::job::Job;

/// The number of postponed jobs at which they are run. Fewer would start more workers, and more would delay results.
const MAX_JOBS: usize = 4096;

/// The jobs that wait for a worker, by the environment that it must have.
#[derive(Default)]
pub struct PostponedJobs {
    batches: BTreeMap<Environment, Vec<Job>>,
    count: usize,
    /// The repeat of all jobs in `batches`.
    repeat: u32,
    /// The first job of a later repeat, which must not overtake the others.
    next_repeat: Option<(Environment, Job)>,
}

impl PostponedJobs {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Returns whether these jobs must run before any more are taken from the source.
    pub fn is_due(&self) -> bool {
        self.count >= MAX_JOBS || self.next_repeat.is_some() || self.batches.contains_key(&Environment::USUAL)
    }

    /// Returns whether `job` belongs to a later repeat than the postponed jobs.
    pub fn precedes(&self, job: &Job) -> bool {
        !self.is_empty() && job.id.repeat > self.repeat
    }

    pub fn push(&mut self, environment: Environment, job: Job) {
        if self.precedes(&job) && self.next_repeat.is_none() {
            self.next_repeat = Some((environment, job));
            return;
        }
        if self.is_empty() {
            self.repeat = job.id.repeat;
        }
        self.count += 1;
        self.batches.entry(environment).or_default().push(job);
    }

    /// Removes the jobs for one worker, and returns them with its environment. The usual environment comes last.
    pub fn take_batch(&mut self) -> Option<(Environment, Vec<Job>)> {
        let (environment, mut jobs) = self.batches.pop_last()?;
        if environment.is_fresh && jobs.len() > 1 {
            self.batches.insert(environment, jobs.split_off(1));
        }
        self.count -= jobs.len();
        if self.is_empty()
            && let Some((environment, job)) = self.next_repeat.take()
        {
            self.push(environment, job);
        }
        Some((environment, jobs))
    }

    pub fn take_all(&mut self) -> impl Iterator<Item = Job> + use<> {
        let all = std::mem::take(self);
        all.batches
            .into_values()
            .flatten()
            .chain(all.next_repeat.map(|(_, job)| job))
    }
}
