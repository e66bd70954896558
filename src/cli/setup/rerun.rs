//! Builds the start of the `rerun:` command that is printed with each failure.

use std::path::{Path, PathBuf};

use crate::cli::args::{DEFAULT_TIMEOUT, SetupArgs};
use crate::cli::environment::{MATRICES_DIR_VARIABLE, variable};
use crate::cli::program::Program;
use crate::os::absolute;
use crate::suite::source::Input;
use crate::verdict::Tolerance;
use crate::verdict::rules::Rules;

/// Returns the words that every rerun command of this run starts with, not yet quoted for a shell.
///
/// Paths are absolute, so that the command works from any directory.
pub fn command_words(program: &Program, args: &SetupArgs, rules: &Rules) -> Vec<String> {
    let command = Path::new(&program.command);
    let has_directory = command.components().count() > 1;
    let mut words = vec![if has_directory {
        absolute(command)
    } else {
        program.command.clone()
    }];
    for (flag, value) in flags_with_values(program, args) {
        words.extend([flag.into(), value]);
    }
    if args.suites.embedded {
        words.push("--embedded".into());
    }
    if args.suites.beside_upstream {
        words.push("--beside-upstream".into());
    }
    if rules.changes_verdicts {
        for path in &args.rules {
            words.extend(["--rules".into(), absolute(path)]);
        }
    }
    words
}

fn flags_with_values(program: &Program, args: &SetupArgs) -> Vec<(&'static str, String)> {
    let mut flags = Vec::new();
    for input in program.yaml_inputs(&args.suites) {
        match input {
            Input::File(path) => flags.push(("--yaml", absolute(&path))),
            Input::Stdin => flags.push(("--yaml", "-".into())),
            Input::Embedded(_) | Input::Marked(_) | Input::Text { .. } => {}
        }
    }
    for directory in &args.suites.include {
        flags.push(("-I", absolute(directory)));
    }
    let matrices_dir = args
        .matrices_dir
        .clone()
        .or_else(|| variable(MATRICES_DIR_VARIABLE).map(PathBuf::from));
    if let Some(directory) = matrices_dir.filter(|directory| directory.is_dir()) {
        flags.push(("--matrices-dir", absolute(&directory)));
    }
    if let Some(path) = &args.sparse_library {
        flags.push(("--sparse-library", absolute(path)));
    }
    if let Some(path) = &args.blas_library {
        flags.push(("--blas-library", absolute(path)));
    }
    if args.device != [0] {
        flags.push(("--device", args.device[0].to_string()));
    }
    if let Some(tolerance) = args.tolerance.filter(|&tolerance| tolerance != Tolerance::default()) {
        flags.push(("--tolerance", tolerance.to_string()));
    }
    if let Some(timeout) = args.timeout.filter(|&timeout| timeout != DEFAULT_TIMEOUT) {
        flags.push(("--timeout", timeout.as_secs_f64().to_string()));
    }
    flags.push(("--seed", args.seed.unwrap_or(0).to_string()));
    // This overrides GoogleTest's shard variables, which could otherwise hide the case.
    flags.push(("--shard", "0/1".into()));
    flags
}
