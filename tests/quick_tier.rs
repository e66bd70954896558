//! The built-in quick tier on the host library, as one trial for each routine.

use libtest_mimic::{Arguments, Failed, Trial};
use std::collections::BTreeSet;
use std::process::{Command, ExitCode};

fn sparse_test(args: &[&str]) -> Result<String, Failed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sparse-test"));
    let output = command.args(["--backend", "host", "--strict", "--shard", "0/1"]).args(args).output()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() { Ok(text) } else { Err((text + &String::from_utf8_lossy(&output.stderr)).into()) }
}

fn trial(test_suite: &str) -> Trial {
    let (name, filter) = match test_suite.strip_prefix("_/") {
        Some(routine) => (format!("blas::{routine}"), format!("{test_suite}.*/quick_*")),
        None => (test_suite.replace("quick/", "sparse::"), format!("{test_suite}.*")),
    };
    Trial::test(name, move || {
        let output = sparse_test(&["--gtest_brief", "--filter", &filter])?;
        // The host library has every routine and no limits, so a skip is a hole in a suite.
        if output.contains("[  SKIPPED ]") { Err(output.into()) } else { Ok(()) }
    })
}

fn main() -> ExitCode {
    let names = sparse_test(&["--list", "--filter", "quick/*:_/*/quick_*"]).expect("the built-in suites expand");
    let test_suites: BTreeSet<&str> = names.lines().filter_map(|name| name.split('.').next()).collect();
    libtest_mimic::run(&Arguments::from_args(), test_suites.into_iter().map(trial).collect()).exit_code()
}
