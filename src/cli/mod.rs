//! Flags and subcommands.

mod args;
mod cases;
mod console_style;
mod doctor;
mod expand;
mod explain;
mod exploring;
mod from;
mod install;
mod known_bugs;
mod list;
mod matrices;
mod notes;
mod output;
mod parity;
mod program;
mod provenance;
mod replay;
mod reports;
mod resume;
mod rules;
mod run;
mod self_check;
mod setup;
mod sharding;
mod shrinking;
mod usage;

use std::io::{self, Write};
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use output::print;
use program::Program;
use run::Extras;
use usage::{CommandResult, Usage};

use crate::report::markup::inert;
use crate::report::tally::Exit;
use crate::run::supervisor::WORKER_COMMAND;

/// Runs the program on this process's arguments.
pub fn main() -> ExitCode {
    let outcome = match std::env::args_os().nth(1) {
        // Before any parsing, so that no variable meant for the supervisor can upset a worker.
        Some(first) if first == WORKER_COMMAND => crate::run::worker::serve()
            .map(|()| Exit::Passed)
            .map_err(|error| Usage::Refused(format!("the worker cannot start: {error}"))),
        _ => dispatch(),
    };
    let exit = outcome.unwrap_or_else(|message| {
        let _ = writeln!(io::stderr(), "error: {}", inert(&message.to_string()));
        Exit::Usage
    });
    ExitCode::from(exit as u8)
}

fn dispatch() -> CommandResult {
    let program = Program::current()?;
    let cli = Cli::parse_from(args::with_flag_files(std::env::args_os())?);
    match cli.command {
        None => run::run(&program, &cli.run, Extras::default()),
        Some(Command::Shrink(args)) => run::run(
            &program,
            &args.run,
            Extras {
                shrinking: Some(&args.faults),
                exploring: None,
            },
        ),
        Some(Command::Explore(args)) => run::run(
            &program,
            &args.run,
            Extras {
                shrinking: Some(&args.faults),
                exploring: Some(args.extent),
            },
        ),
        Some(Command::Expand(args)) => expand::expand(&program, &args),
        Some(Command::Doctor(args)) => doctor::doctor(&program, &args),
        Some(Command::KnownBugs(args)) => known_bugs::known_bugs(&program, &args),
        Some(Command::SelfCheck(args)) => self_check::self_check(&program, &args),
        Some(Command::Merge(args)) => reports::merge(&program, &args),
        Some(Command::Report(args)) => reports::report(&program, &args),
        Some(Command::Compare(args)) => reports::compare(&args),
        Some(Command::Triage(args)) => reports::triage(&args),
        Some(Command::Install(args)) => install::install(&args),
        Some(Command::Parity(args)) => parity::parity(&program, &args),
        Some(Command::Matrices(command)) => matrices::matrices(&program, &command),
        Some(Command::Completions { shell }) => {
            let (name, mut script) = (program.old_name.map_or("sparse-test", |old| old.program), Vec::new());
            clap_complete::generate(shell, &mut Cli::command(), name, &mut script);
            print(|out| out.write_all(&script)).map(|()| Exit::Passed)
        }
    }
}
