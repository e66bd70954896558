//! From a failure to what a bug report needs: the smallest case that shows it, as a suite and as a C program.

mod case_file;
pub mod faults;
mod fields;
mod matrix;
mod readme;
mod rule;
mod search;
mod specimen;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use case_file::{CaseFile, Extent};
use faults::Found;
use readme::Readme;
use rule::Rule;
use search::Search;
use specimen::Specimen;

use super::program::{self, Order, Purpose};
use crate::cases::plan::Plan;
use crate::harness::Instructions;
use crate::report::event::{CaseEvent, CaseId, RunInfo};
use crate::run::trials::Trials;
use crate::run::{Job, Options};
use crate::suite::portable::BuiltIn;
use crate::verdict::{Cause, Outcome, Phase, Recurrence, Verdict};

const CASE_FILE: &str = "case.yaml";

/// The run whose cases are being written.
pub struct Origin<'a> {
    pub plan: &'a Plan,
    pub built_in: BuiltIn,
    pub options: &'a Options,
    pub info: &'a RunInfo,
}

/// What became of one fault.
pub struct Shrunk {
    /// The name of the case that was written.
    pub name: String,
    pub trials: usize,
    /// What a reader should know of the result.
    pub remarks: Vec<String>,
    /// A rules file that sets all the fault's failures aside. A known bug needs none.
    pub rule: Option<String>,
}

impl<'a> Origin<'a> {
    /// For cases that carry their own seed and matrix.
    fn trial_options(&self) -> Options {
        let mut options = self.options.clone();
        (options.settings.seed, options.settings.trace, options.settings.bench) = (0, false, false);
        (options.machine.backend, options.deadline) = (self.info.backend, None);
        options.settings.given_matrices.clear();
        options
    }

    /// With the earlier cases that its failure needs.
    fn sequence(&self, case: &CaseEvent) -> Vec<Specimen<'a>> {
        let earlier = case
            .verdict
            .failure()
            .into_iter()
            .flat_map(|failure| failure.earlier_cases());
        let earlier = earlier.filter_map(|name| self.plan.index_of(name));
        earlier
            .chain([case.index])
            .map(|index| Specimen::of(self, index))
            .collect()
    }

    /// Writes each case as it is, into the folder that goes with it.
    pub fn dump<'c>(&self, cases: impl Iterator<Item = (&'c CaseEvent, PathBuf)>) -> io::Result<()> {
        let mut options = self.options.clone();
        (options.machine.backend, options.deadline) = (self.info.backend, None);
        let mut trials = Trials::new(self.plan, &options, options.devices[0]);
        for (case, folder) in cases {
            let sequence = self.sequence(case);
            let file = CaseFile::write(self, &sequence, Extent::Whole, &folder)?;
            let job = |specimen: &Specimen| {
                let given_matrix = self.plan.case(specimen.index).given.map_or(0, |given| given.place);
                Job::new(
                    CaseId::first(specimen.index),
                    Instructions {
                        given_matrix,
                        ..Instructions::default()
                    },
                )
            };
            let rule = Rule::draft(self, case, &[case.index], &sequence[sequence.len() - 1], &file);
            let readme = Readme::new(self, &sequence, &file, case, &case.verdict).with_rule(rule);
            readme
                .with_program(self.write_program(&mut trials, sequence.iter().map(job).collect(), &folder))
                .write(&folder)?;
        }
        Ok(())
    }

    /// Looks for up to `budget` for a smaller case that shows the fault, and writes it into `folder`. `progress`
    /// is told of each step.
    pub fn shrink(
        &self,
        Found {
            example: case,
            cases: failed,
            ..
        }: &Found,
        folder: &Path,
        budget: Duration,
        progress: &mut dyn FnMut(String),
    ) -> io::Result<Shrunk> {
        let (original, mut options) = (self.sequence(case), self.trial_options());
        let failure = case.verdict.failure().expect("only a failure is shrunk");
        if failure.cause != Cause::Timeout {
            // A smaller case that hangs must not use up the budget.
            options.timeout = options
                .timeout
                .min(Duration::from_secs(5) + 4 * Duration::from_micros(case.verdict.micros.total()));
        }
        let workspace = tempfile::tempdir()?;
        let limited = Options {
            deadline: Instant::now().checked_add(budget),
            ..options.clone()
        };
        let mut search = Search::new(
            self,
            &limited,
            original.clone(),
            &case.verdict,
            workspace.path(),
            progress,
        );
        let mut remarks = Vec::new();
        if failure.recurs != Some(Recurrence::Intermittent) && search.still_fails() {
            search.run();
            remarks.extend(
                search
                    .is_out_of_time()
                    .then(|| "The time for shrinking ran out, so a smaller case may exist.".into()),
            );
        }
        let search::SearchResult {
            smallest,
            smallest_generated,
            trials,
        } = search.finish();

        // What is reported is what the files do, in a worker that has run nothing else.
        for (sequence, extent) in [(&smallest, Extent::Read), (&original, Extent::Whole)] {
            let file = CaseFile::write(self, sequence, extent, folder)?;
            let mut options = options.clone();
            options.settings.matrix_directories = vec![folder.into()];
            let mut confirming = Trials::new(&file.plan, &options, options.devices[0]);
            let jobs = faults::risking_only_bug_of(&case.verdict, file.jobs(sequence));
            let verdict = confirming
                .verdict(jobs)
                .filter(|verdict| faults::is_same(verdict, &case.verdict));
            match (&verdict, extent) {
                (Some(_), Extent::Read) => {}
                (None, Extent::Read) => {
                    file.remove_matrices(folder)?;
                    continue;
                }
                (Some(_), Extent::Whole) => {
                    remarks.push("No smaller case failed in a fresh process, so this is the original.".into())
                }
                (None, Extent::Whole) => {
                    remarks.push("The fault did not recur in a fresh process, so the case was not shrunk.".into())
                }
            }
            let readme = Readme::new(self, sequence, &file, case, verdict.as_ref().unwrap_or(&case.verdict));
            let readme = readme.with_program(self.write_program(&mut confirming, file.jobs(sequence), folder));
            // An example that needs no matrix file can be pasted into any rules file.
            let mut rule = match (&smallest_generated, extent) {
                (Some(example), Extent::Read) => {
                    let file = CaseFile::write(self, std::slice::from_ref(example), extent, workspace.path())?;
                    Rule::draft(self, case, failed, example, &file)
                }
                _ => Rule::draft(self, case, failed, &sequence[sequence.len() - 1], &file),
            };
            if let Some(rule) = &mut rule {
                let mut options = Options {
                    deadline: Instant::now().checked_add(budget),
                    ..self.options.clone()
                };
                options.machine.backend = self.info.backend;
                options.dump = None;
                rule.complete(self, failed, &options);
            }
            let rule_text = rule.as_ref().map(Rule::text);
            remarks = readme.with_remarks(remarks).with_rule(rule).write(folder)?;
            return Ok(Shrunk {
                name: file.last_name(),
                trials,
                remarks,
                rule: rule_text,
            });
        }
        unreachable!("the original is written whatever comes of it")
    }

    /// A function from a verdict and a heading to a program of `jobs`. Either way it gives a remark, perhaps empty.
    fn write_program<'t>(
        &self,
        trials: &'t mut Trials,
        mut jobs: Vec<Job>,
        folder: &'t Path,
    ) -> impl FnOnce(&Verdict, Vec<String>) -> Result<String, String> {
        let timeout_seconds = self.options.timeout.as_secs().max(1);
        move |verdict, heading| {
            for file in [program::SOURCE_FILE, program::DATA_FILE] {
                // Left by an earlier run, it would pass for this one's.
                let _ = fs::remove_file(folder.join(file));
            }
            let purpose = match verdict.failure() {
                Some(failure) if failure.phase != Phase::Library => {
                    return Err("the fault is not in the library's calls".into());
                }
                Some(failure) => Purpose::Fault {
                    cause: failure.cause,
                    position: failure.call_position,
                    timeout_seconds,
                },
                None => Purpose::Pass,
            };
            let count = jobs.len();
            for (place, Job { instructions, .. }) in (1..).zip(&mut jobs) {
                let purpose = if place == count { purpose } else { Purpose::Predecessor };
                instructions.program = Some(Box::new(Order {
                    directory: folder.into(),
                    heading: heading.clone(),
                    purpose,
                }));
                instructions.is_dry = true;
                instructions.drills.clear();
            }
            let written = if count > 1 {
                trials.verdict_afresh(jobs)
            } else {
                trials.verdict(jobs)
            };
            match written.ok_or("no worker could write it")? {
                Verdict {
                    outcome: Outcome::Passed,
                    note,
                    ..
                } => Ok(note),
                Verdict {
                    outcome: Outcome::Skipped { reason } | Outcome::NotRun { reason },
                    ..
                } => Err(reason),
                Verdict {
                    outcome: Outcome::Failed(failure),
                    ..
                } => Err(failure.message),
            }
        }
    }
}
