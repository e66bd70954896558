//! Tries simpler cases, and keeps each that still shows the fault.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::specimen::Specimen;
use super::{Origin, faults};
use crate::run::trials::Trials;
use crate::run::{Job, Options};
use crate::suite::field::Field;
use crate::verdict::Verdict;

pub struct Search<'a, 'b> {
    pub origin: &'b Origin<'a>,
    pub original: &'b Verdict,
    /// The last is the case that fails.
    sequence: Vec<Specimen<'a>>,
    /// The place in it of the case that is being made simpler.
    focus: usize,
    trials: Trials<'a>,
    trial_count: usize,
    /// The cases that were tried in vain since the focus last moved.
    tried: FxHashSet<(Vec<u64>, Option<PathBuf>)>,
    improvements: usize,
    /// The smallest failing case whose matrix is generated, and so needs no file.
    smallest_generated: Option<Specimen<'a>>,
    workspace: &'b Path,
    progress: &'b mut dyn FnMut(String),
}

/// What a search has found.
pub struct SearchResult<'a> {
    /// The smallest failing case, after the earlier cases that it needs.
    pub smallest: Vec<Specimen<'a>>,
    /// If the search went on to edit a generated matrix, this is the case as it was before.
    pub smallest_generated: Option<Specimen<'a>>,
    pub trials: usize,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(
        origin: &'b Origin<'a>,
        options: &Options,
        sequence: Vec<Specimen<'a>>,
        original: &'b Verdict,
        workspace: &'b Path,
        progress: &'b mut dyn FnMut(String),
    ) -> Self {
        let mut options = options.clone();
        if sequence.iter().any(|specimen| !specimen.record.has(Field::DataSeed)) {
            // Such a case takes its data from the run's seed.
            options.settings.seed = origin.options.settings.seed;
        }
        Self {
            origin,
            original,
            focus: sequence.len() - 1,
            sequence,
            trials: Trials::new(origin.plan, &options, options.devices[0]),
            trial_count: 0,
            tried: FxHashSet::default(),
            improvements: 0,
            smallest_generated: None,
            workspace,
            progress,
        }
    }

    pub fn run(&mut self) {
        for focus in (0..self.sequence.len()).rev() {
            (self.focus, self.tried) = (focus, FxHashSet::default());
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

    fn shrink_fields(&mut self) {
        loop {
            let before = self.improvements;
            self.shrink_sizes();
            self.simplify_options();
            if self.improvements == before {
                return;
            }
        }
    }

    pub fn finish(mut self) -> SearchResult<'a> {
        let specimens = self.sequence.iter_mut().chain(&mut self.smallest_generated);
        for specimen in specimens.filter(|specimen| !specimen.record.has(Field::DataSeed)) {
            specimen.seed = specimen.record.data_seed(self.origin.options.settings.seed);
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

    pub fn current(&self) -> &Specimen<'a> {
        &self.sequence[self.focus]
    }

    /// A name that no earlier trial has used, since a worker remembers a matrix by its file.
    pub fn new_file(&self, extension: &str) -> PathBuf {
        self.workspace
            .join(format!("{}.{extension}", self.trial_count + self.tried.len()))
    }

    pub fn still_fails(&mut self) -> bool {
        self.shows_fault(&self.current().clone())
    }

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

    fn shows_fault(&mut self, candidate: &Specimen) -> bool {
        let plan = self.origin.plan;
        let mut jobs = Vec::from_iter(self.sequence.iter().map(|specimen| specimen.job(plan)));
        jobs[self.focus] = candidate.job(plan);
        let can_run = jobs[self.focus].case(plan).never_runs().is_none();
        can_run
            && self
                .verdict(jobs)
                .is_some_and(|verdict| faults::is_same(&verdict, self.original))
    }

    /// Keeps the current case as `change` leaves it, if that shows the fault.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Specimen<'a>)) -> bool {
        let mut candidate = self.current().clone();
        change(&mut candidate);
        let key = |specimen: &Specimen| (specimen.record.words().to_vec(), specimen.matrix.clone());
        let is_new = key(&candidate) != key(self.current()) && self.tried.insert(key(&candidate));
        if !is_new || self.is_out_of_time() || !self.shows_fault(&candidate) {
            return false;
        }
        let columns = candidate.record.columns().zip(self.current().record.columns());
        let is_read = |name: &str| name.parse().is_ok_and(|field| candidate.reads(field));
        let changed = columns.map(|((name, new), (_, old))| (name, old.to_string(), new.to_string()));
        let changed = changed.filter(|(name, old, new)| old != new && is_read(name) && *name != "filename");
        let changes = Vec::from_iter(changed.map(|(name, old, new)| format!("{name}: {old} -> {new}")));
        if !changes.is_empty() {
            self.tell(changes.join(", "));
        }
        self.improvements += 1;
        self.sequence[self.focus] = candidate;
        true
    }

    /// Goes back to an earlier case that showed the fault.
    pub fn restore(&mut self, earlier: Specimen<'a>) {
        self.sequence[self.focus] = earlier;
    }

    pub fn tell(&mut self, step: String) {
        (self.progress)(step);
    }
}
