//! The `doctor` subcommand, which says whether this installation computes correctly, and if not, why.
//!
//! 1. A worker opens the device and the libraries, and `description` says what it found.
//! 2. `kernel_files` checks that the files from which rocBLAS loads its kernels are complete.
//! 3. `checkup` runs a small case of every routine and type, or every case of `--from`.
//! 4. `causes` names the likely cause of whatever went wrong.

mod causes;
mod checkup;
mod description;
mod kernel_files;

use std::time::Duration;

use checkup::Checkup;
use kernel_files::KernelFiles;

use super::args::{DoctorArgs, SetupArgs};
use super::error::CommandResult;
use super::output::print_screen;
use super::program::Program;
use super::setup::Setup;
use crate::report::Exit;
use crate::report::console::{Format, Screen, Style, Tone, USE_CPU_BACKEND_HINT, describe_faults};
use crate::report::event::FaultKind;
use crate::report::run_summary::NO_GPU_WARNING;
use crate::run::machine::Machine;
use crate::run::supervisor;

/// The time limit of a small case, unless `--timeout` gives another. A library's first call may load its kernels.
const SMALL_CASE_TIMEOUT: Duration = Duration::from_secs(60);

pub fn doctor(program: &Program, args: &DoctorArgs) -> CommandResult {
    let style = args.console.style(program);
    let args = &args.setup;
    let mut setup = Setup::new(program, args, args.filter_or_all(), None)?;
    setup.options.stops_when_broken = true;
    if args.timeout.is_none() && args.cases.from.is_empty() {
        setup.options.timeout = SMALL_CASE_TIMEOUT;
    }

    let mut screen = Screen::new(style.is_coloured);
    description::of_selection(&mut screen, &setup);
    let machine = match supervisor::inspect(&setup.plan, &setup.options) {
        Ok(machine) => machine,
        Err(reason) => {
            screen.labelled(Tone::Bad, "A run could not work", &reason.to_string());
            add_causes(&mut screen, causes::of_unusable_machine(&setup));
            screen.paragraph(USE_CPU_BACKEND_HINT);
            description::of_missing_matrices(&mut screen, &setup, true);
            screen.labelled(Tone::Bad, "Verdict", "this machine is unusable (exit 3)");
            print_screen(&screen)?;
            return Ok(Exit::Machine);
        }
    };
    setup.options.machine.backend = Some(machine.backend);
    description::of_machine(&mut screen, &machine);
    print_screen(&screen)?;
    examine(&setup, args, &machine, style, &screen)
}

/// Runs the cases and prints all that follows the description of the machine, which is in `above`.
fn examine(setup: &Setup, args: &SetupArgs, machine: &Machine, style: Style, above: &Screen) -> CommandResult {
    let is_detailed = style.is_verbose || style.format == Format::GoogleTest;
    let is_workload = !args.cases.from.is_empty();
    let expectations = machine.library_expectations(setup.options.rules, &setup.options.settings.runner);
    let kernel_files = KernelFiles::of(machine);
    let checkup = if is_workload {
        Checkup::of_every_case(setup)
    } else {
        Checkup::of_sample(setup, &expectations)
    };
    let exit = exit_status(&checkup, kernel_files.as_ref());

    let mut screen = above.blank();
    if let Some(files) = &kernel_files {
        files.describe(&mut screen);
    }
    if !is_workload {
        description::of_rules(&mut screen, setup, &expectations, is_detailed);
    }
    description::of_missing_symbols(&mut screen, &checkup, is_detailed);
    description::of_missing_matrices(&mut screen, setup, is_detailed);
    description::of_checkup(&mut screen, &checkup, is_detailed);
    if is_workload {
        description::of_bugs_met(&mut screen, &checkup, &expectations);
    }

    let mut below = above.blank();
    for fault in &checkup.summary.faults {
        below.labelled(Tone::Bad, "Problem", &fault.message);
    }
    if exit == Exit::Failed {
        add_causes(&mut below, causes::of_faults(machine, &checkup, kernel_files.as_ref()));
    }
    add_verdict(&mut below, exit, &checkup, is_workload);
    let rows = screen.rows_left_beside(&below).saturating_sub(above.rows());
    describe_faults(&mut screen, &checkup.summary, (!is_detailed).then_some(rows));
    screen.append(below);
    print_screen(&screen)?;
    Ok(exit)
}

fn exit_status(checkup: &Checkup, kernel_files: Option<&KernelFiles>) -> Exit {
    let summary = &checkup.summary;
    let has_fault = |kind| summary.faults.iter().any(|fault| fault.kind == kind);
    let has_excused = summary.known_bugs.values().any(|bug| bug.excused > 0);
    if has_fault(FaultKind::Input) {
        Exit::Usage
    } else if has_fault(FaultKind::Machine) {
        Exit::Machine
    } else if !summary.groups.is_empty()
        || has_fault(FaultKind::Library)
        || kernel_files.is_some_and(KernelFiles::is_incomplete)
    {
        Exit::Failed
    } else if summary.totals.not_run == 0 && (summary.totals.passed > 0 || has_excused) {
        Exit::Passed
    } else {
        Exit::Incomplete
    }
}

fn add_causes(screen: &mut Screen, causes: Vec<String>) {
    for cause in causes {
        screen.labelled(Tone::Bad, "Likely cause", &cause);
    }
}

fn add_verdict(screen: &mut Screen, exit: Exit, checkup: &Checkup, is_workload: bool) {
    let summary = &checkup.summary;
    if exit == Exit::Passed && !is_workload {
        let step = "`sparse-test --filter '*quick*:-known_bug*'` tests far more sizes and options";
        screen.labelled(Tone::Plain, "Next", step);
    }
    let outcome = match exit {
        Exit::Passed if is_workload && checkup.bugs.values().any(|&shown| shown > 0) => {
            "the installation is sound, but this workload meets known bugs"
        }
        Exit::Passed => "the installation is sound",
        Exit::Failed => "the installation is NOT sound",
        Exit::Usage => "an input file is at fault",
        Exit::Machine => "this machine is unusable",
        Exit::Incomplete if summary.totals.not_run > 0 => "unknown, since some cases were not run",
        Exit::Incomplete => "unknown, since nothing was checked",
    };
    let mut verdict = format!("{outcome} (exit {})", exit as u8);
    if summary.run.is_on_host() {
        verdict += &format!("; {NO_GPU_WARNING}");
    }
    let tone = if exit == Exit::Passed { Tone::Good } else { Tone::Bad };
    screen.labelled(tone, "Verdict", &verdict);
}
