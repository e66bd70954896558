//! The `man` subcommand, which prints one manual page for the program and all its subcommands.
//!
//! The page is made from the declarations in `args`, so it says what `--help` says.

use std::io::{self, Write};

use clap::{Arg, Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::{Cli, EXAMPLES, EXIT_STATUSES};
use super::error::CommandResult;
use super::output::print;
use super::program::OWN_NAME;
use crate::report::Exit;

const DESCRIPTION: [&str; 3] = [
    "sparse-test expands YAML suites into cases, runs each case against hipSPARSE or rocBLAS, and compares the result \
     with a CPU reference. With no command, it runs the selected cases. With no GPU library on the machine, it tests a \
     built-in CPU implementation of the same API, and says so.",
    "Under the name hipsparse-test or rocblas-test, it stands in for that program of AMD's: it tests only that \
     library, and runs the suites that `sparse-test install` has put beside it.",
    "The manual, which also describes suites, rules and journals, is the docs directory of the release.",
];

pub fn man() -> CommandResult {
    print(write_page)?;
    Ok(Exit::Passed)
}

fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true).mut_args(as_on_page);
    program.build();
    let source = format!("{OWN_NAME} {}", env!("CARGO_PKG_VERSION"));
    // An empty field would be left out of the title line, and move the next one into its place.
    let page = Man::new(program.clone()).date("\"\"").source(source);
    page.render_title(out)?;
    page.render_name_section(out)?;

    let commands = leaf_commands(&program);
    introduction(&commands).to_writer(out)?;
    page.render_options_section(out)?;
    for command in commands {
        Man::new(with_own_arguments(command, &program)).render_options_section(out)?;
    }
    closing_sections().to_writer(out)
}

/// Returns the synopsis, the description and the list of commands.
fn introduction(commands: &[Command]) -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]);
    roff.text([bold(OWN_NAME), roman(" [OPTIONS]")]).control("br", []);
    roff.text([bold(OWN_NAME), roman(" COMMAND [OPTIONS] [ARGUMENTS]")]);
    roff.control("SH", ["DESCRIPTION"]);
    for paragraph in DESCRIPTION {
        roff.text([roman(paragraph)]).control("PP", []);
    }
    roff.control("SH", ["COMMANDS"]);
    roff.text([roman(
        "A command's own options have a section below. `sparse-test COMMAND --help` also lists those that it shares \
         with a run.",
    )]);
    for command in commands {
        let usage = command.clone().render_usage().to_string();
        let about = command.get_long_about().or(command.get_about());
        roff.control("TP", []).text([bold(usage.trim_start_matches("Usage: "))]);
        roff.text([roman(about.map(ToString::to_string).unwrap_or_default())]);
    }
    roff
}

fn closing_sections() -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", ["EXIT STATUS"]);
    for (exit, meaning) in EXIT_STATUSES {
        let status = (exit as u8).to_string();
        roff.control("TP", []).text([bold(status)]).text([roman(meaning)]);
    }
    roff.control("SH", ["EXAMPLES"]);
    for (arguments, purpose) in EXAMPLES {
        let command = format!("{OWN_NAME} {arguments}");
        roff.control("TP", []).text([bold(command)]).text([roman(purpose)]);
    }
    roff
}

/// Returns the subcommands of `parent` at any depth, apart from those that only group others.
fn leaf_commands(parent: &Command) -> Vec<Command> {
    let mut leaves = Vec::new();
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            leaves.extend(leaf_commands(command));
        } else {
            leaves.push(command.clone());
        }
    }
    leaves
}

/// Hides the arguments that `command` shares with `program`, and puts the others under a heading with its name.
fn with_own_arguments(command: Command, program: &Command) -> Command {
    let name = command.get_bin_name().unwrap_or_default().trim_start_matches(OWN_NAME);
    let heading: &'static str = format!("Options of{name}").leak();
    command.mut_args(|arg| {
        let is_same = |other: &Arg| other.get_id() == arg.get_id() && other.get_help() == arg.get_help();
        if arg.get_id() == "help" || program.get_arguments().any(is_same) {
            arg.hide(true)
        } else {
            as_on_page(arg).help_heading(heading)
        }
    })
}

/// Makes clap_mangen print the text of a flag that `-h` leaves out, and gives the page only one section `OPTIONS`.
fn as_on_page(arg: Arg) -> Arg {
    let arg = arg.hide_short_help(false);
    if arg.get_help_heading() == Some("Options") {
        arg.help_heading(None)
    } else {
        arg
    }
}
