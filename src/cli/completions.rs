//! The `completions` subcommand, which prints a shell's completion script.

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Cli;
use super::error::CommandResult;
use super::output::print;
use super::program::{OWN_NAME, Program};
use crate::report::Exit;

pub fn completions(program: &Program, shell: Shell) -> CommandResult {
    let name = program.upstream.map_or(OWN_NAME, |upstream| upstream.name);
    let script = if shell == Shell::Bash {
        // clap_complete spells a dash in the program's name in two ways, so its script would match no subcommand.
        // The name without a dash serves inside the script, and only the `complete` commands get the real one.
        let identifier = name.replace('-', "_");
        script_for(shell, &identifier).replace(&format!(" {identifier}\n"), &format!(" {name}\n"))
    } else {
        script_for(shell, name)
    };
    print(|out| out.write_all(script.as_bytes()))?;
    Ok(Exit::Passed)
}

fn script_for(shell: Shell, name: &str) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), name, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
