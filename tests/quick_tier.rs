//! Runs the built-in quick tier on the CPU backend: one trial for a sample of it, and a long one for each routine.

use libtest_mimic::{Arguments, Failed, Trial};
use std::collections::BTreeSet;
use std::process::{Command, ExitCode};

const QUICK: &str = "quick/*:_/*/quick_*";

fn sparse_test(args: &[&str]) -> Result<String, Failed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sparse-test"));
    let output = command.args(["--backend", "host", "--strict"]).args(args).output()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err((text + &String::from_utf8_lossy(&output.stderr)).into())
    }
}

fn trial(name: String, filter: String, shard: &'static str) -> Trial {
    Trial::test(name, move || {
        let output = sparse_test(&["--gtest_brief", "--filter", &filter, "--shard", shard])?;
        // The CPU backend has every routine and no limits, so a skip is a hole in a suite.
        if output.contains("[  SKIPPED ]") {
            Err(output.into())
        } else {
            Ok(())
        }
    })
}

fn trial_of_routine(test_suite: &str) -> Trial {
    let (name, filter) = match test_suite.strip_prefix("_/") {
        Some(routine) => (format!("blas::{routine}"), format!("{test_suite}.*/quick_*")),
        None => (test_suite.replace("quick/", "sparse::"), format!("{test_suite}.*")),
    };
    trial(name, filter, "0/1").with_ignored_flag(true)
}

fn main() -> ExitCode {
    let names = sparse_test(&["--list", "--filter", QUICK, "--shard", "0/1"]).expect("the built-in suites expand");
    let test_suites: BTreeSet<&str> = names.lines().filter_map(|name| name.split('.').next()).collect();
    let mut trials = vec![trial("sample".into(), QUICK.into(), "0/41")];
    trials.extend(test_suites.into_iter().map(trial_of_routine));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
