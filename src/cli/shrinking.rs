//! What follows a run under `shrink` or `--dump`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::ProgressBar;

use super::args::FaultArgs;
use super::usage::Usage;
use crate::os::INTERRUPTED;
use crate::report::counted;
use crate::report::event::{Event, FaultKind};
use crate::report::markup::inert;
use crate::report::output_file::unused_path;
use crate::reproduce::shrink::SourceRun;
use crate::reproduce::shrink::faults::{DumpCollector, FaultGroup};
use crate::run::DumpOptions;

/// More than these are a sign of one cause, and shrinking them all could take hours.
const MAX_FAULTS: usize = 100;

/// Before the run, so that no run is spent on a directory that cannot be written.
pub fn prepare(directory: &Path) -> Result<(), Usage> {
    let created = std::fs::create_dir_all(directory).and_then(|()| tempfile::tempfile_in(directory));
    created
        .map(drop)
        .map_err(|error| Usage::Refused(cannot_write_into(directory, &error)))
}

/// Sets up `--dump` so that it keeps whatever `directory` already holds.
pub fn prepare_dump(directory: &Path, includes_passes: bool) -> Result<DumpOptions, Usage> {
    DumpOptions::new(directory, includes_passes).map_err(|error| Usage::Refused(cannot_write_into(directory, &error)))
}

fn cannot_write_into(directory: &Path, error: &io::Error) -> String {
    format!("cannot write into {}: {error}", directory.display())
}

/// Gives the run's fault if that could not be done.
pub fn dump(origin: &SourceRun, dump: &DumpOptions, dumped: &DumpCollector) -> Option<Event> {
    let error = origin
        .dump(dumped.cases.values().map(|case| (case, dump.folder_of(&case.name))))
        .err()?;
    Some(Event::Fault {
        kind: FaultKind::Output,
        message: cannot_write_into(&dump.directory, &error),
    })
}

fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{}", inert(line));
}

pub fn shrink(origin: &SourceRun, faults: &[FaultGroup], args: &FaultArgs) -> Result<(), Usage> {
    if faults.is_empty() {
        say("There is no fault to shrink.");
    }
    for (place, found) in faults.iter().enumerate() {
        let FaultGroup {
            fault, count, example, ..
        } = found;
        if place == MAX_FAULTS || INTERRUPTED.load(Relaxed) {
            say(&format!(
                "{} left unshrunk.",
                counted(faults.len() - place, "more fault")
            ));
            break;
        }
        let folder = unused_path(&args.out, &fault.label(), "");
        say(&format!(
            "\nFault {} of {}, in {}: shrinking {}",
            place + 1,
            faults.len(),
            counted(*count, "case"),
            example.name
        ));
        let spinner = if std::io::stdout().is_terminal() {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        spinner.enable_steady_tick(Duration::from_millis(100));
        let shrunk = origin.shrink(found, &folder, args.budget, &mut |step| {
            spinner.suspend(|| say(&format!("  {step}")))
        });
        spinner.finish_and_clear();
        let shrunk = shrunk.map_err(|error| cannot_write_into(&folder, &error))?;
        say(&format!("  after {}: {}", counted(shrunk.trials, "trial"), shrunk.name));
        shrunk.remarks.iter().for_each(|remark| say(&format!("  {remark}")));
        if let Some(rule) = &shrunk.rule {
            say(&format!(
                "  a rule for --rules that sets aside {}:",
                counted(*count, "case")
            ));
            for line in rule.lines() {
                say(&format!("    {line}"));
            }
        }
        say(&format!("  written to {}", folder.display()));
    }
    Ok(())
}
