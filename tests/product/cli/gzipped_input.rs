//! Tests that gzipped input is read as plain input is, from a file or from standard input.

use std::fs::File;

use crate::support::{Run, Sandbox, gzipped, identity};

#[test]
fn standard_input_may_be_gzipped() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox
        .run(&format!(
            "--yaml tiny.yaml --reruns 0 --results j --inject no-op@{}",
            identity(2)
        ))
        .exits(1);
    let list = sandbox.run("--yaml tiny.yaml --gtest_list_tests").stdout;
    let inputs = [
        ("--from - --list", sandbox.read("j"), identity(2)),
        ("--yaml - --list", sandbox.read("tiny.yaml"), identity(1)),
        ("parity - --yaml tiny.yaml", list, "identity".into()),
    ];
    for (words, text, expected) in inputs {
        let input = File::open(sandbox.write("input", gzipped(&text))).unwrap();
        sandbox.command(words).stdin(input).run().exits(0).says(&expected);
    }
}

#[test]
fn a_gzipped_journal_that_was_cut_short_is_read_up_to_the_cut() {
    let sandbox = Sandbox::with_tiny_suite(60);
    let run = format!("--yaml tiny.yaml --jobs 1 --reruns 0 --inject no-op@{}", identity(1));
    sandbox.run(&format!("{run} --results j")).exits(1);
    let zipped = gzipped(&sandbox.read("j"));
    sandbox.write("cut.gz", &zipped[..zipped.len() * 3 / 4]);
    sandbox.run("report cut.gz").exits(0).says("NOT RUN");
    sandbox.run("merge cut.gz").exits(1).says("no journal has a verdict");
    sandbox.run("triage cut.gz").exits(0).says("1 finding");
    sandbox.run("compare j cut.gz").exits(1);
    assert_eq!(sandbox.run("--from cut.gz --list").exits(0).lines(), [identity(1)]);
    sandbox.run(&format!("{run} --resume cut.gz")).exits(1);
    assert_eq!(sandbox.journal("cut.gz").counts(), [119, 1, 0, 0]);
}

#[test]
fn a_gzipped_suite_that_was_cut_short_is_refused() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let zipped = gzipped(&sandbox.read("tiny.yaml"));
    sandbox.write("cut.yaml.gz", &zipped[..zipped.len() - 12]);
    sandbox
        .run("--yaml cut.yaml.gz")
        .exits(2)
        .says("cannot read cut.yaml.gz");
}
