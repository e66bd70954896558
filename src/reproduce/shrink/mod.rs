//! Finds the smallest case that shows a fault, and writes the folder for its bug report.
//!
//! `faults` groups a run's failures. For each group, `search` takes one failure as a `candidate`, and keeps every
//! change from `fields` and `matrix` after which it still fails in the same way. The result is written as a suite
//! (`case_file`) and confirmed in a fresh worker. It then gets a C program, a `rule` that sets the fault aside, and a
//! `readme`.

mod candidate;
mod case_file;
pub mod faults;
mod fields;
mod matrix;
mod readme;
mod rule;
mod search;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use candidate::Candidate;
use case_file::{CaseFile, Extent};
use faults::FaultGroup;
use readme::Readme;
use rule::Rule;
use search::{Search, SearchResult};

use super::program::{DATA_FILE, SOURCE_FILE};
use crate::cases::plan::Plan;
use crate::harness::{Instructions, ProgramPurpose, ProgramRequest};
use crate::report::event::{CaseEvent, CaseId, RunInfo};
use crate::run::trials::Trials;
use crate::run::{Job, Options};
use crate::suite::portable::BuiltIn;
use crate::verdict::{Cause, Failure, Outcome, Phase, Recurrence, Verdict};

const CASE_FILE: &str = "case.yaml";

/// The run whose cases are being shrunk or dumped.
pub struct SourceRun<'a> {
    pub plan: &'a Plan,
    /// The records of our own common files, in which cases are written if possible.
    pub built_in: BuiltIn,
    pub options: &'a Options,
    pub info: &'a RunInfo,
}

/// The result of shrinking one fault.
pub struct Shrunk {
    /// The name of the case that was written.
    pub name: String,
    /// The number of cases that the search ran.
    pub trials: usize,
    /// The notes that a reader should know about the result.
    pub remarks: Vec<String>,
    /// A rules file that sets all the fault's failures aside. A known bug needs none.
    pub rule: Option<String>,
}

impl<'a> SourceRun<'a> {
    /// Writes each case unchanged into the folder that is paired with it, for `--dump`.
    pub fn dump<'c>(&self, cases: impl Iterator<Item = (&'c CaseEvent, PathBuf)>) -> io::Result<()> {
        let options = self.options_after_run();
        let mut trials = Trials::new(self.plan, &options, options.devices[0]);
        for (case, folder) in cases {
            let sequence = self.sequence(case);
            let file = CaseFile::write(self, &sequence, Extent::Whole, &folder)?;
            let mut readme = Readme::new(self, &sequence, &file, case, &case.verdict);
            readme.rule = Rule::draft(self, case, &[case.index], &sequence[sequence.len() - 1], &file);
            let jobs = sequence
                .iter()
                .map(|candidate| self.planned_job(candidate.index))
                .collect();
            let heading = readme.program_heading();
            readme.add_program(self.write_program(&mut trials, jobs, &case.verdict, &heading, &folder));
            readme.write(&folder)?;
        }
        Ok(())
    }

    /// Searches for up to `budget` for a smaller case that shows the fault of `group`, and writes it into `folder`.
    /// `progress` receives a description of each step.
    pub fn shrink(
        &self,
        group: &FaultGroup,
        folder: &Path,
        budget: Duration,
        progress: &mut dyn FnMut(String),
    ) -> io::Result<Shrunk> {
        let case = &group.example;
        let failure = case.verdict.failure().expect("only a failure is shrunk");
        let original = self.sequence(case);
        let options = self.trial_options(&case.verdict, failure);
        let workspace = tempfile::tempdir()?;
        let mut remarks = Vec::new();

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
        if failure.recurs != Some(Recurrence::Intermittent) && search.still_fails() {
            search.run();
            if search.is_out_of_time() {
                remarks.push("The time for shrinking ran out, so a smaller case may exist.".into());
            }
        }
        let SearchResult {
            smallest,
            smallest_generated,
            trials,
        } = search.finish();

        // The report describes what the written files do, in a worker that has run nothing else.
        for (sequence, extent) in [(&smallest, Extent::Read), (&original, Extent::Whole)] {
            let file = CaseFile::write(self, sequence, extent, folder)?;
            let mut options = options.clone();
            options.settings.matrix_directories = vec![folder.into()];
            let mut fresh = Trials::new(&file.plan, &options, options.devices[0]);
            let jobs = faults::risking_only_bug_of(&case.verdict, file.jobs(sequence));
            let confirmed = fresh
                .verdict(jobs)
                .filter(|verdict| faults::is_same_fault(verdict, &case.verdict));
            if extent == Extent::Whole {
                remarks.push(why_not_shrunk(confirmed.as_ref()).into());
            } else if confirmed.is_none() {
                file.remove_matrices(folder)?;
                continue;
            }

            let verdict = confirmed.as_ref().unwrap_or(&case.verdict);
            let mut readme = Readme::new(self, sequence, &file, case, verdict);
            readme.remarks = remarks;
            let heading = readme.program_heading();
            readme.add_program(self.write_program(&mut fresh, file.jobs(sequence), verdict, &heading, folder));
            readme.rule = match (&smallest_generated, extent) {
                // An example that needs no matrix file can be pasted into any rules file.
                (Some(example), Extent::Read) => {
                    let file = CaseFile::write(self, std::slice::from_ref(example), extent, workspace.path())?;
                    self.rule_for(group, example, &file, budget)
                }
                _ => self.rule_for(group, &sequence[sequence.len() - 1], &file, budget),
            };
            let rule = readme.rule.as_ref().map(Rule::text);
            return Ok(Shrunk {
                name: file.last_name(),
                trials,
                remarks: readme.write(folder)?,
                rule,
            });
        }
        unreachable!("the original case is written whether or not it fails again")
    }

    /// Returns the run's options, with the backend that it opened and without its deadline.
    fn options_after_run(&self) -> Options {
        let mut options = self.options.clone();
        options.machine.backend = self.info.backend;
        options.deadline = None;
        options
    }

    /// Returns the options for trials of a case that had `verdict`. Candidates carry their own seed and matrix.
    fn trial_options(&self, verdict: &Verdict, failure: &Failure) -> Options {
        let mut options = self.options_after_run();
        options.settings.seed = 0;
        options.settings.trace = false;
        options.settings.bench = false;
        options.settings.given_matrices.clear();
        if failure.cause != Cause::Timeout {
            // A smaller case that hangs must not use up the budget.
            let generous = Duration::from_secs(5) + 4 * Duration::from_micros(verdict.micros.total());
            options.timeout = options.timeout.min(generous);
        }
        options
    }

    /// Returns the earlier cases that the failure of `case` needs, followed by `case` itself.
    fn sequence(&self, case: &CaseEvent) -> Vec<Candidate<'a>> {
        let mut indices = Vec::new();
        if let Some(failure) = case.verdict.failure() {
            indices.extend(failure.earlier_cases().filter_map(|name| self.plan.index_of(name)));
        }
        indices.push(case.index);
        indices.into_iter().map(|index| Candidate::of(self, index)).collect()
    }

    /// Returns a job for the case at `index` in the plan, with the matrix that its run gave it.
    fn planned_job(&self, index: usize) -> Job {
        let given_matrix = self.plan.case(index).given.map_or(0, |given| given.index);
        Job::new(
            CaseId::first(index),
            Instructions {
                given_matrix,
                ..Instructions::default()
            },
        )
    }

    /// Returns a rule that covers all failures of `group`, after trying it on them for up to `budget`.
    fn rule_for(&self, group: &FaultGroup, example: &Candidate, file: &CaseFile, budget: Duration) -> Option<Rule> {
        let mut rule = Rule::draft(self, &group.example, &group.cases, example, file)?;
        let options = Options {
            deadline: Instant::now().checked_add(budget),
            dump: None,
            ..self.options_after_run()
        };
        rule.complete(self, &group.cases, &options);
        Some(rule)
    }

    /// Records `jobs` in a dry run, as a C program in `folder` that shows `verdict`.
    ///
    /// Returns a remark about the program, which may be empty. The error is the reason why there is no program.
    fn write_program(
        &self,
        trials: &mut Trials,
        mut jobs: Vec<Job>,
        verdict: &Verdict,
        heading: &[String],
        folder: &Path,
    ) -> Result<String, String> {
        for file in [SOURCE_FILE, DATA_FILE] {
            // A file that an earlier run left would be mistaken for this one's.
            let _ = fs::remove_file(folder.join(file));
        }
        let purpose = match verdict.failure() {
            Some(failure) if failure.phase != Phase::Library => {
                return Err("the fault is not in the library's calls".into());
            }
            Some(failure) => ProgramPurpose::Fault {
                cause: failure.cause,
                position: failure.call_position,
                timeout_seconds: self.options.timeout.as_secs().max(1),
            },
            None => ProgramPurpose::Pass,
        };
        let count = jobs.len();
        for (index, Job { instructions, .. }) in jobs.iter_mut().enumerate() {
            instructions.program = Some(Box::new(ProgramRequest {
                directory: folder.into(),
                heading: heading.to_vec(),
                purpose: if index + 1 == count {
                    purpose
                } else {
                    ProgramPurpose::Predecessor
                },
            }));
            instructions.is_dry = true;
            instructions.faults.clear();
        }
        let written = if count > 1 {
            trials.verdict_afresh(jobs)
        } else {
            trials.verdict(jobs)
        };
        let written = written.ok_or("no worker could write it")?;
        match written.outcome {
            Outcome::Passed => Ok(written.note),
            Outcome::Skipped { reason } | Outcome::NotRun { reason } => Err(reason),
            Outcome::Failed(failure) => Err(failure.message),
        }
    }
}

/// Returns the remark for a report of the original case. `confirmed` is its verdict, if it showed the fault again.
fn why_not_shrunk(confirmed: Option<&Verdict>) -> &'static str {
    match confirmed {
        Some(_) => "No smaller case failed in a fresh process, so this is the original.",
        None => "The fault did not recur in a fresh process, so the case was not shrunk.",
    }
}
