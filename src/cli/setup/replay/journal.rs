//! Adds the failures of a journal to the log that `--from` replays.

use std::io::{self, BufRead};

use crate::cases::replay::{FailedCase, Log, LogError, LogLine, RunSettings, UnusableReason};
use crate::report::error::{LineProblem, ReportError};
use crate::report::event::{CaseEvent, Event, RunInfo, Summary};
use crate::report::journal::Reader;
use crate::report::{Exit, counted};
use crate::run::variables::holds_a_path;
use crate::verdict::{Failure, Recurrence};

/// Reads a journal into `log`. A malformed line is recorded as unusable, and does not stop the reading.
pub fn read(log: &mut Log, name: &str, text: impl BufRead) -> Result<(), LogError> {
    let journal = Reader::new(name.into(), text).map_err(io::Error::other)?;
    let run = journal.run.clone();
    let mut summary = None;
    let mut unconfirmed = 0;
    for event in journal {
        match event {
            Ok(Event::Case(ref case)) if let Some(failure) = case.verdict.failure() => {
                add_failure(log, name, &run, case, failure)?;
                if failure.recurs != Some(Recurrence::Always) && failure.earlier_cases().next().is_none() {
                    unconfirmed += 1;
                }
            }
            Ok(Event::Summary(totals)) => summary = Some(totals),
            Ok(_) => {}
            Err(ReportError::AtLine {
                line,
                problem: problem @ LineProblem::Malformed(_),
                ..
            }) => {
                let line = LogLine::new(format!("{name}:{line}"), "");
                log.unusable.add(&line, &UnusableReason::Journal(problem.to_string()));
            }
            Err(error) => return Err(io::Error::other(error).into()),
        }
    }
    record_ending(log, name, summary);
    if unconfirmed > 0 {
        let cases = counted(unconfirmed, "case");
        log.remarks.push(format!(
            "{name} has {cases} whose fault no rerun confirmed, so a replay may not show it"
        ));
    }
    Ok(())
}

/// Adds a failed case to `log`, together with the earlier cases that it needs in order to fail.
fn add_failure(
    log: &mut Log,
    journal: &str,
    run: &RunInfo,
    case: &CaseEvent,
    failure: &Failure,
) -> Result<(), LogError> {
    let failed = FailedCase {
        name: &case.name,
        record: &failure.parameters,
        seed: Some(run.seed),
        settings: Some(settings_of(run, case, failure)),
    };
    let mut predecessors = Vec::new();
    for (index, name) in failure.earlier_cases().enumerate() {
        let record = failure.predecessor_parameters.get(index).map_or("", String::as_str);
        predecessors.push(FailedCase {
            name,
            record,
            ..failed.clone()
        });
    }
    log.add_failure(LogLine::new(journal.into(), &case.name), failed, predecessors)
}

/// Records that the run passed, or adds a remark if its failed cases are not the whole story.
fn record_ending(log: &mut Log, name: &str, summary: Option<Summary>) {
    match summary {
        Some(summary) if summary.exit == Exit::Passed => log.green_files += 1,
        Some(summary) if summary.not_run == 0 => {
            if summary.failed == 0 {
                let status = summary.exit as u8;
                log.remarks
                    .push(format!("the run of {name} exited {status} with no failed case"));
            }
        }
        _ => log.remarks.push(format!(
            "the run of {name} did not finish; --resume runs the cases that it left"
        )),
    }
}

/// Returns the settings under which a failure was seen.
fn settings_of(run: &RunInfo, case: &CaseEvent, failure: &Failure) -> RunSettings {
    // The rerun command is preferred because its paths are absolute. The `run` line has them as they were typed.
    let mut settings = RunSettings::from_rerun_command(&failure.rerun);
    if settings.matrices.is_empty()
        && let Some(index) = run.given_matrix_of(case)
    {
        settings.matrices.push(run.given_matrices[index].clone().into());
    }
    settings.tolerance = run.tolerance;
    if let Some(provenance) = &run.provenance {
        for (name, value) in &provenance.variables {
            if !holds_a_path(name) {
                settings.variables.insert(name.clone(), value.clone());
            }
        }
    }
    settings
}
