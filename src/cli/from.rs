//! Reads the files of `--from`, and says what became of their lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::usage::Usage;
use crate::cases::plan::{Affected, Replay};
use crate::cases::replay::{Failed, Line, Log, LogError, Problem, RunSettings, Unusable};
use crate::os::text;
use crate::report::counted;
use crate::report::error::{LineProblem, ReportError};
use crate::report::event::{CaseEvent, Event, RunInfo};
use crate::report::journal::Reader;
use crate::report::output_file::{HEAD_BYTES, starts_as_journal};
use crate::report::tally::Exit;
use crate::run::variables::holds_a_path;
use crate::suite::source::Input;
use crate::verdict::{Failure, Recurrence};

/// A record given in place of a file, as in a `rerun:` line.
fn inline_record(path: &Path) -> Option<&str> {
    path.to_str()
        .filter(|text| text.contains('{') && text.contains("function") && !path.exists())
}

pub fn name_of(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "standard input".into(),
        _ if inline_record(path).is_some() => "the command line".into(),
        _ => path.display().to_string(),
    }
}

pub fn read(paths: &[PathBuf]) -> Result<Log, Usage> {
    let mut log = Log::default();
    log.is_sequence = paths.iter().all(|path| inline_record(path).is_some());
    for path in paths {
        let name = name_of(path);
        let refusal = |cause: LogError| Usage::Refused(format!("--from {name}: {cause}"));
        let bytes: Box<dyn Read> = match inline_record(path) {
            Some(record) => Box::new(record.as_bytes()),
            None if path.as_os_str() == "-" => Box::new(io::stdin()),
            None => Box::new(File::open(path).map_err(|error| refusal(error.into()))?),
        };
        read_one(&mut log, &name, bytes).map_err(refusal)?;
    }
    Ok(log)
}

fn read_one(log: &mut Log, name: &str, bytes: impl Read) -> Result<(), LogError> {
    let mut rest = text::decoded_log(bytes)?;
    let mut head = Vec::new();
    (&mut rest).take(HEAD_BYTES).read_to_end(&mut head)?;
    let text = BufReader::new(head.chain(rest));
    if starts_as_journal(&String::from_utf8_lossy(&head)) {
        read_journal(log, name, text)
    } else {
        log.read(name, text)
    }
}

fn read_journal(log: &mut Log, name: &str, text: impl BufRead) -> Result<(), LogError> {
    let journal = Reader::new(name.into(), text).map_err(io::Error::other)?;
    let run = journal.run.clone();
    let mut summary = None;
    let mut unexplained = 0;
    for event in journal {
        match event {
            Ok(Event::Case(ref case)) if let Some(failure) = case.verdict.failure() => {
                let settings = Some(settings_of(&run, case, failure));
                let failed = Failed {
                    name: &case.name,
                    record: &failure.parameters,
                    seed: Some(run.seed),
                    settings,
                };
                let mut predecessors = Vec::new();
                for (index, name) in failure.earlier_cases().enumerate() {
                    let record = failure.predecessor_parameters.get(index).map_or("", String::as_str);
                    predecessors.push(Failed {
                        name,
                        record,
                        ..failed.clone()
                    });
                }
                unexplained += usize::from(failure.recurs != Some(Recurrence::Always) && predecessors.is_empty());
                log.add_failure(Line::new(name.into(), &case.name), failed, predecessors)?;
            }
            Ok(Event::Summary(last)) => summary = Some(last),
            Ok(_) => {}
            Err(ReportError::AtLine {
                line,
                problem: problem @ LineProblem::Malformed(_),
                ..
            }) => {
                let line = Line::new(format!("{name}:{line}"), "");
                log.unusable.add(&line, &Problem::Journal(problem.to_string()));
            }
            Err(other) => return Err(io::Error::other(other).into()),
        }
    }
    match summary {
        Some(summary) if summary.exit == Exit::Passed => log.green_files += 1,
        Some(summary) if summary.not_run == 0 && summary.failed > 0 => {}
        Some(summary) if summary.not_run == 0 => {
            log.remarks.push(format!(
                "the run of {name} exited {} with no failed case",
                summary.exit as u8
            ));
        }
        _ => log.remarks.push(format!(
            "the run of {name} did not finish; --resume runs the cases that it left"
        )),
    }
    if unexplained > 0 {
        let cases = counted(unexplained, "case");
        log.remarks.push(format!(
            "{name} has {cases} whose fault no rerun confirmed, so a replay may not show it"
        ));
    }
    Ok(())
}

/// Returns the settings that a failure in a journal was seen with.
fn settings_of(run: &RunInfo, case: &CaseEvent, failure: &Failure) -> RunSettings {
    // The `run` line has the paths as they were typed, and the rerun command has them whole.
    let mut settings = RunSettings::of_rerun(&failure.rerun);
    if settings.matrices.is_empty() {
        settings.matrices.extend(
            run.given_matrix_of(case)
                .map(|place| run.given_matrices[place].clone().into()),
        );
    }
    settings.tolerance = run.tolerance;
    if let Some(provenance) = &run.provenance {
        let values = provenance.variables.iter().filter(|(name, _)| !holds_a_path(name));
        settings
            .variables
            .extend(values.map(|(name, value)| (name.clone(), value.clone())));
    }
    settings
}

/// For the files of `--yaml`, where they gave no test.
pub fn pointer_for_logs(inputs: &[Input]) -> Option<String> {
    inputs.iter().find_map(|input| {
        let Input::File(path) = input else { return None };
        // A suite that declares its own record has lines that would pass for a log's.
        let text = path
            .is_file()
            .then(|| io::read_to_string(text::decoded(File::open(path)?)?.take(1 << 20)))?;
        let is_suite = text.is_ok_and(|text| text.lines().any(|line| line.starts_with("Tests:")));
        let log = read(std::slice::from_ref(path)).ok().filter(|_| !is_suite)?;
        let is_journal = Reader::open(path).is_ok();
        (is_journal || log.is_console || !log.mentions.is_empty() || log.unusable.count > 0).then(|| {
            format!(
                "{} is a log or a list of cases, not a suite; read it with --from",
                path.display()
            )
        })
    })
}

pub fn about_unusable(Unusable { count, shown }: &Unusable) -> Option<String> {
    let more = if *count > shown.len() {
        format!("\n  and {} more", count - shown.len())
    } else {
        String::new()
    };
    (*count > 0).then(|| {
        format!(
            "--from cannot use {}:\n  {}{more}",
            counted(*count, "line"),
            shown.join("\n  ")
        )
    })
}

pub fn about_replay(replay: &Replay) -> Vec<String> {
    const MAX_LISTED: usize = 12;
    let Replay {
        from_suites,
        from_records,
        not_in_suites,
        remarks,
    } = replay;
    let cases = counted(from_suites + from_records, "case");
    let mut notes = vec![format!(
        "--from gives {cases}: {from_suites} of the suites, {from_records} from records and calls"
    )];
    if *not_in_suites > 0 {
        notes.push(format!(
            "the suites lack {}, or differ in the parameters; the log's record is run, perhaps on other data",
            counted(*not_in_suites, "named case")
        ));
    }
    for (remark, Affected { calls, functions }) in remarks {
        let listed = Vec::from_iter(functions.iter().take(MAX_LISTED).map(String::as_str)).join(", ");
        let others = functions.len().saturating_sub(MAX_LISTED);
        let more = if others > 0 {
            format!(" and {others} more")
        } else {
            String::new()
        };
        notes.push(format!("{remark} ({} of {listed}{more})", counted(*calls, "call")));
    }
    notes
}
