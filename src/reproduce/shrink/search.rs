//! Tries simpler cases, and keeps each that still shows the fault.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::candidate::Candidate;
use super::{SourceRun, faults};
use crate::run::trials::Trials;
use crate::run::{Job, Options};
use crate::suite::field::Field;
use crate::verdict::Verdict;

/// The state of the search for a smaller case. `fields` and `matrix` add the changes that it tries.
pub struct Search<'a, 'b> {
    pub run: &'b SourceRun<'a>,
    /// The verdict whose fault a smaller case must show.
    pub original: &'b Verdict,
    /// The cases to run, in order. The last is the one that fails.
    sequence: Vec<Candidate<'a>>,
    /// The index in `sequence` of the case that is being simplified.
    focus: usize,
    trials: Trials<'a>,
    trial_count: usize,
    /// The record and matrix of each case that has been tried since the focus last moved.
    tried: FxHashSet<(Vec<u64>, Option<PathBuf>)>,
    improvements: usize,
    /// The smallest failing case whose matrix is generated, and so needs no file.
    smallest_generated: Option<Candidate<'a>>,
    /// A temporary directory for matrix files.
    workspace: &'b Path,
    progress: &'b mut dyn FnMut(String),
}

/// The result of a search.
pub struct SearchResult<'a> {
    /// The smallest failing case, after the earlier cases that it needs.
    pub smallest: Vec<Candidate<'a>>,
    /// The case as it was before the search edited its generated matrix, if it did.
    pub smallest_generated: Option<Candidate<'a>>,
    pub trials: usize,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(
        run: &'b SourceRun<'a>,
        options: &Options,
        sequence: Vec<Candidate<'a>>,
        original: &'b Verdict,
        workspace: &'b Path,
        progress: &'b mut dyn FnMut(String),
    ) -> Self {
        let mut options = options.clone();
        if sequence.iter().any(|case| !case.record.has(Field::DataSeed)) {
            // Such a case takes its data from the run's seed.
            options.settings.seed = run.options.settings.seed;
        }
        Self {
            run,
            original,
            focus: sequence.len() - 1,
            sequence,
            trials: Trials::new(run.plan, &options, options.devices[0]),
            trial_count: 0,
            tried: FxHashSet::default(),
            improvements: 0,
            smallest_generated: None,
            workspace,
            progress,
        }
    }

    /// Simplifies each case of the sequence, starting with the last.
    pub fn run(&mut self) {
        for focus in (0..self.sequence.len()).rev() {
            self.focus = focus;
            self.tried.clear();
            self.generate_matrix();
            self.shrink_fields();
            let before = self.current().clone();
            if self.shrink_matrix() {
                let is_generated = before.matrix.is_none() && before.record.matrix_name().is_none();
                self.smallest_generated = (is_generated && self.sequence.len() == 1).then_some(before);
                self.shrink_fields();
            }
            self.shorten_seed();
        }
    }

    /// Simplifies the fields until no change keeps the fault.
    fn shrink_fields(&mut self) {
        loop {
            let before = self.improvements;
            self.shrink_steps();
            self.shrink_sizes();
            self.simplify_options();
            if self.improvements == before {
                return;
            }
        }
    }

    pub fn finish(mut self) -> SearchResult<'a> {
        let cases = self.sequence.iter_mut().chain(&mut self.smallest_generated);
        for case in cases.filter(|case| !case.record.has(Field::DataSeed)) {
            case.seed = case.record.data_seed(self.run.options.settings.seed);
        }
        SearchResult {
            smallest: self.sequence,
            smallest_generated: self.smallest_generated,
            trials: self.trial_count,
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.trials.is_out_of_time()
    }

    /// Returns the case that is being simplified.
    pub fn current(&self) -> &Candidate<'a> {
        &self.sequence[self.focus]
    }

    /// Returns a path that no earlier trial has used, since a worker caches a matrix by its path.
    pub fn new_file(&self, extension: &str) -> PathBuf {
        self.workspace
            .join(format!("{}.{extension}", self.trial_count + self.tried.len()))
    }

    /// Returns whether the current case shows the fault when it is run again.
    pub fn still_fails(&mut self) -> bool {
        self.shows_fault(&self.current().clone())
    }

    /// Runs `jobs` as one trial, and returns the verdict of the last.
    pub fn verdict(&mut self, jobs: Vec<Job>) -> Option<Verdict> {
        self.trial_count += 1;
        let jobs = faults::risking_only_bug_of(self.original, jobs);
        // What an earlier trial left behind would stand in for a predecessor.
        if self.sequence.len() > 1 {
            self.trials.verdict_afresh(jobs)
        } else {
            self.trials.verdict(jobs)
        }
    }

    fn shows_fault(&mut self, candidate: &Candidate) -> bool {
        let plan = self.run.plan;
        let mut jobs: Vec<Job> = self.sequence.iter().map(|case| case.job(plan)).collect();
        jobs[self.focus] = candidate.job(plan);
        let can_run = jobs[self.focus].case(plan).unconditional_skip_reason().is_none();
        can_run
            && self
                .verdict(jobs)
                .is_some_and(|verdict| faults::is_same_fault(&verdict, self.original))
    }

    /// Applies `change` to the current case, and keeps the result if it shows the fault. Returns whether it was kept.
    pub fn try_change(&mut self, change: impl FnOnce(&mut Candidate<'a>)) -> bool {
        let mut candidate = self.current().clone();
        change(&mut candidate);
        let key = |case: &Candidate| (case.record.words().to_vec(), case.matrix.clone());
        let is_new = key(&candidate) != key(self.current()) && self.tried.insert(key(&candidate));
        if !is_new || self.is_out_of_time() || !self.shows_fault(&candidate) {
            return false;
        }
        let changes = changed_fields(self.current(), &candidate);
        if !changes.is_empty() {
            self.report_step(changes.join(", "));
        }
        self.improvements += 1;
        self.sequence[self.focus] = candidate;
        true
    }

    /// Goes back to an earlier case that showed the fault.
    pub fn restore(&mut self, earlier: Candidate<'a>) {
        self.sequence[self.focus] = earlier;
    }

    pub fn report_step(&mut self, step: String) {
        (self.progress)(step);
    }
}

/// Describes each field that the routine reads and that differs between two cases, as `name: old -> new`.
fn changed_fields(before: &Candidate, after: &Candidate) -> Vec<String> {
    let mut changes = Vec::new();
    for ((name, old), (_, new)) in before.record.columns().zip(after.record.columns()) {
        let old = old.to_string();
        let new = new.to_string();
        if old != new
            && name
                .parse()
                .is_ok_and(|field| field != Field::Filename && after.reads(field))
        {
            changes.push(format!("{name}: {old} -> {new}"));
        }
    }
    changes
}
