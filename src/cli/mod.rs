//! The command line: flags, subcommands, and the steps that turn them into a run.
//!
//! `args` declares every flag for clap, and [`main`] hands the parsed command to the module of the same name. A command
//! returns an [`Exit`] status, or a [`CliError`] that is printed and ends the program with status 2.
//!
//! | Part | Modules |
//! |---|---|
//! | Running cases | `run` is the default command; `shrink` and `explore` add steps to it |
//! | Checking the machine and the checks | `doctor`, `known_bugs`, `self_check` |
//! | Reading journals | `merge`, `report`, `compare`, `triage` |
//! | Suites and files | `expand`, `parity`, `install`, `matrices` |
//! | Describing the program | `completions`, `man` |
//! | From flags to a plan and its options | `setup`, for every command that runs cases; `notes` warns about them |
//! | Shared by the commands | `program`, `layout`, `environment`, `output`, `output_files`, `error` |
//!
//! Commands import the shared modules, and not the other way round.

mod args;
mod compare;
mod completions;
mod doctor;
mod environment;
mod error;
mod expand;
mod explore;
mod install;
mod known_bugs;
mod layout;
mod man;
mod matrices;
mod merge;
mod notes;
mod output;
mod output_files;
mod parity;
mod program;
mod report;
mod run;
mod self_check;
mod setup;
mod shrink;
mod triage;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use error::{CliError, CommandResult, Context};
use output::print_error;
use program::Program;
use run::Mode;

use crate::report::Exit;
use crate::run::supervisor::WORKER_COMMAND;

/// Runs the program on this process's arguments.
pub fn main() -> ExitCode {
    // A worker starts before any parsing, so that no variable meant for the supervisor can affect it.
    let is_worker = std::env::args_os().nth(1).is_some_and(|first| first == WORKER_COMMAND);
    let result = if is_worker { serve_as_worker() } else { dispatch() };
    let exit = result.unwrap_or_else(|error: CliError| {
        print_error(error);
        Exit::Usage
    });
    ExitCode::from(exit as u8)
}

fn serve_as_worker() -> CommandResult {
    crate::run::worker::serve().context(|| "the worker cannot start".into())?;
    Ok(Exit::Passed)
}

fn dispatch() -> CommandResult {
    let program = Program::current()?;
    let cli = Cli::parse_from(args::expand_flag_files(std::env::args_os())?);
    let Some(command) = cli.command else {
        return run::run(&program, &cli.run, Mode::Test);
    };
    match command {
        Command::Shrink(args) => run::run(&program, &args.run, Mode::Shrink(&args.faults)),
        Command::Explore(args) => run::run(&program, &args.run, Mode::Explore(args.extent, &args.faults)),
        Command::Doctor(args) => doctor::doctor(&program, &args),
        Command::KnownBugs(args) => known_bugs::known_bugs(&program, &args),
        Command::SelfCheck(args) => self_check::self_check(&program, &args),
        Command::Expand(args) => expand::expand(&program, &args),
        Command::Merge(args) => merge::merge(&program, &args),
        Command::Report(args) => report::report(&program, &args),
        Command::Compare(args) => compare::compare(&args),
        Command::Triage(args) => triage::triage(&args),
        Command::Install(args) => install::install(&args),
        Command::Parity(args) => parity::parity(&program, &args),
        Command::Matrices(command) => matrices::matrices(&program, &command),
        Command::Completions { shell } => completions::completions(&program, shell),
        Command::Man => man::man(),
    }
}
