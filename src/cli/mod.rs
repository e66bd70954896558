//! Flags and subcommands.

mod args;
mod doctor;
mod expand;
mod explain;
mod install;
mod list;
mod matrices;
mod notes;
mod parity;
mod program;
mod reports;
mod run;
mod self_check;
mod setup;

use std::io::{self, Write};
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use program::Program;

use crate::report::tally::Exit;
use crate::run::supervisor::WORKER_COMMAND;

/// A fault of the user's: a flag, a suite or another input file. It ends the program with status 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl From<String> for Usage {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<crate::suite::SuiteError> for Usage {
    fn from(error: crate::suite::SuiteError) -> Self {
        Self(error.to_string())
    }
}

impl From<crate::data::matrix_file::MatrixError> for Usage {
    fn from(error: crate::data::matrix_file::MatrixError) -> Self {
        Self(error.to_string())
    }
}

type Outcome = Result<Exit, Usage>;

/// Runs the program on this process's arguments.
pub fn main() -> ExitCode {
    let outcome = match std::env::args_os().nth(1) {
        // Before any parsing, so that no variable meant for the supervisor can upset a worker.
        Some(first) if first == WORKER_COMMAND => crate::run::worker::serve()
            .map(|()| Exit::Passed)
            .map_err(|error| Usage(format!("the worker cannot start: {error}"))),
        _ => args::with_flag_files(std::env::args_os()).and_then(|words| dispatch(Cli::parse_from(words))),
    };
    let exit = outcome.unwrap_or_else(|Usage(message)| {
        let _ = writeln!(io::stderr(), "error: {message}");
        Exit::Usage
    });
    ExitCode::from(exit as u8)
}

fn dispatch(cli: Cli) -> Outcome {
    let program = Program::current();
    match cli.command {
        None => run::run(&program, &cli.run),
        Some(Command::Expand(args)) => expand::expand(&program, &args),
        Some(Command::Doctor(args)) => doctor::doctor(&program, &args),
        Some(Command::SelfCheck(args)) => self_check::self_check(&program, &args),
        Some(Command::Merge(args)) => reports::merge(&program, &args),
        Some(Command::Report(args)) => reports::report(&program, &args),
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

/// Writes a command's output. A closed pipe ends it quietly.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Usage> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
