//! The steps that `shrink` and `--dump` add to a run. Both write bug reports once the last case has finished.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::ProgressBar;

use super::args::FaultArgs;
use super::error::{CliError, Context};
use super::output::print_lines;
use crate::os::INTERRUPTED;
use crate::report::event::{Event, FaultKind};
use crate::report::output_file::unused_path;
use crate::report::{Sink, counted};
use crate::reproduce::shrink::SourceRun;
use crate::reproduce::shrink::faults::{DumpCollector, FaultGroup};
use crate::run::DumpOptions;

/// The number of faults that are shrunk. More than this probably have one cause, and could take hours to shrink.
const MAX_FAULTS: usize = 100;

/// Creates `directory` and checks that it is writable, so that a long run is not wasted.
pub fn prepare_directory(directory: &Path) -> Result<(), CliError> {
    std::fs::create_dir_all(directory).context(|| cannot_write_into(directory))?;
    tempfile::tempfile_in(directory).context(|| cannot_write_into(directory))?;
    Ok(())
}

/// Sets up `--dump` so that it keeps whatever `directory` already holds.
pub fn prepare_dump(directory: &Path, includes_passes: bool) -> Result<DumpOptions, CliError> {
    DumpOptions::new(directory, includes_passes).context(|| cannot_write_into(directory))
}

fn cannot_write_into(directory: &Path) -> String {
    format!("cannot write into {}", directory.display())
}

/// Writes the bug report of each dumped case. If that fails, it reports a fault of the run to `sink`.
pub fn write_dump(origin: &SourceRun, dump: &DumpOptions, dumped: &DumpCollector, sink: &mut dyn Sink) {
    let cases = dumped.cases.values().map(|case| (case, dump.folder_of(&case.name)));
    if let Err(error) = origin.dump(cases) {
        sink.event(&Event::Fault {
            kind: FaultKind::Output,
            message: format!("{}: {error}", cannot_write_into(&dump.directory)),
        });
    }
}

/// Shrinks each fault in turn, and writes its bug report to a new folder.
pub fn shrink_all(origin: &SourceRun, faults: &[FaultGroup], args: &FaultArgs) -> Result<(), CliError> {
    if faults.is_empty() {
        print_progress("There is no fault to shrink.");
    }
    for (index, found) in faults.iter().enumerate() {
        if index == MAX_FAULTS || INTERRUPTED.load(Relaxed) {
            print_progress(format!(
                "{} left unshrunk.",
                counted(faults.len() - index, "more fault")
            ));
            break;
        }
        print_progress(format!(
            "\nFault {} of {}, in {}: shrinking {}",
            index + 1,
            faults.len(),
            counted(found.count, "case"),
            found.example.name
        ));
        shrink_one(origin, found, args)?;
    }
    Ok(())
}

fn shrink_one(origin: &SourceRun, found: &FaultGroup, args: &FaultArgs) -> Result<(), CliError> {
    let folder = unused_path(&args.out, &found.fault.label(), "");
    let spinner = if io::stdout().is_terminal() {
        ProgressBar::new_spinner()
    } else {
        ProgressBar::hidden()
    };
    spinner.enable_steady_tick(Duration::from_millis(100));
    let shrunk = origin.shrink(found, &folder, args.budget, &mut |step| {
        spinner.suspend(|| print_progress(format!("  {step}")));
    });
    spinner.finish_and_clear();
    let shrunk = shrunk.context(|| cannot_write_into(&folder))?;

    print_progress(format!("  after {}: {}", counted(shrunk.trials, "trial"), shrunk.name));
    for remark in &shrunk.remarks {
        print_progress(format!("  {remark}"));
    }
    if let Some(rule) = &shrunk.rule {
        print_progress(format!(
            "  a rule for --rules that sets aside {}:",
            counted(found.count, "case")
        ));
        for line in rule.lines() {
            print_progress(format!("    {line}"));
        }
    }
    print_progress(format!("  written to {}", folder.display()));
    Ok(())
}

/// Prints a line at once. Errors are ignored, because the bug reports are still worth writing.
fn print_progress(line: impl Into<String>) {
    let _ = print_lines([line.into()]);
}
