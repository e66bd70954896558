//! `triage` on histories of real runs.

use crate::support::{Ran, Sandbox};

/// A word is one build, and a letter in it a run on that machine. A capital one crashes.
fn triage(history: &str) -> Ran {
    let (sandbox, mut journals) = (Sandbox::with_tiny_suite(2), Vec::new());
    for (build, machines) in (1..).zip(history.split(' ')) {
        for machine in machines.chars() {
            let journal = format!("{build}{machine}.jsonl");
            let drill = if machine.is_uppercase() { "--inject segfault@*identity*2" } else { "" };
            let labels = format!("--runner node-{} --build 7.{build}", machine.to_lowercase());
            sandbox.run(&format!("--yaml tiny.yaml --reruns 0 --results {journal} {labels} {drill}"));
            journals.insert(0, journal);
        }
    }
    sandbox.run(&format!("triage {}", journals.join(" "))).exits(0)
}

#[test]
fn crashes_that_alternate_over_builds_and_repeat_on_machines_follow_the_machine() {
    let ran = triage("a B c D e F a G h B i J k L c").says("15 runs, 1 finding").says("identity: crash in 1 case");
    let ran = ran.says("follows: machine (node-b, node-d, node-f, node-g, node-j, node-l)");
    ran.says("to settle it: run build 7.14 on node-c (it should pass) and build 7.15 on node-l (it should not)");
}

#[test]
fn every_machine_failing_from_one_build_on_names_that_build() {
    triage("ab ab ab AB AB").says("follows: build (the first bad one is 7.4)");
}

#[test]
fn one_failure_is_not_enough() {
    triage("a B").says("not enough runs");
}
