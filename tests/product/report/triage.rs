//! Tests `triage` on histories of real runs.

use crate::support::{Ran, Sandbox, gzipped};

const CRASH: &str = "--inject segfault@*identity*2";

impl Sandbox {
    fn night(&self, machine: char, build: &str, words: &str) {
        let number = std::fs::read_dir(self.path("nights")).map_or(0, Iterator::count);
        let labels = format!("--runner node-{machine} --build {build} --results nights/{number}.jsonl");
        self.run(&format!("--yaml tiny.yaml --reruns 0 {labels} {words}"));
    }
}

/// Writes a history of runs. Each word is one build, each letter a run on that machine, and a capital letter a crash.
fn nights(history: &str) -> Sandbox {
    let sandbox = Sandbox::with_tiny_suite(2);
    for (build, machines) in (1..).zip(history.split(' ')) {
        for machine in machines.chars() {
            sandbox.night(
                machine.to_ascii_lowercase(),
                &format!("7.{build}"),
                if machine.is_uppercase() { CRASH } else { "" },
            );
        }
    }
    sandbox
}

fn triage(history: &str) -> Ran {
    nights(history).run("triage nights").exits(0)
}

#[test]
fn crashes_that_alternate_over_builds_and_repeat_on_machines_follow_the_machine() {
    let ran = triage("a B c D e F a G h B i J k L c")
        .says("15 runs, 1 finding")
        .says("identity: crash in 1 case");
    let ran = ran.says("follows: machine (node-b, node-d, node-f, node-g, node-j, node-l)");
    ran.says("to settle it: run build 7.14 on node-c (it should pass) and build 7.15 on node-l (it should not)");
}

#[test]
fn every_machine_failing_from_one_build_on_names_that_build() {
    triage("ab ab ab AB AB")
        .says("follows: build (the first bad one is 7.4)")
        .never_says("fixed");
}

#[test]
fn one_failure_is_not_enough() {
    triage("a B").says("not enough runs");
}

#[test]
fn a_fault_that_hits_another_case_each_night_is_one_finding() {
    let sandbox = Sandbox::with_tiny_suite(3);
    for (build, bad_cases) in [("7.1", [1, 2]), ("7.2", [1, 3]), ("7.3", [1, 2])] {
        sandbox.night('a', build, "");
        for (machine, case) in ['b', 'c'].into_iter().zip(bad_cases) {
            sandbox.night(machine, build, &format!("--inject device-lost@*identity*{case}"));
        }
    }
    let ran = sandbox
        .run("triage nights")
        .exits(0)
        .says("9 runs, 1 finding")
        .says("identity: device_lost in 3 cases");
    ran.says("follows: machine (node-b, node-c)")
        .says("on node-a (it should pass)")
        .says("quick/identity.*");
}

#[test]
fn a_bisection_is_a_regression_once_its_commits_are_in_order() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let commits = [
        "f3a91c07", "0b77e2d1", "9c04ab55", "e1d2c3b4", "47aa90fe", "b5e6f708", "2d3c4b5a",
    ];
    for place in [0, 6, 3, 5, 4] {
        sandbox.night('a', commits[place], if place >= 5 { CRASH } else { "" });
    }
    sandbox
        .run("triage nights")
        .exits(0)
        .says("give --order")
        .never_says("flaky");
    sandbox.write(
        "commits",
        String::from_iter(commits.iter().rev().map(|commit| format!("{}\r\n", commit.repeat(5)))),
    );
    sandbox
        .run("triage nights --order commits")
        .exits(0)
        .says("follows: build (the first bad one is b5e6f708)")
        .never_says("fixed");
    sandbox.write("commits", "f3a91c07\n");
    sandbox
        .run("triage nights --order commits")
        .exits(2)
        .says("does not list the build `2d3c4b5a`");
}

#[test]
fn a_fixed_regression_says_so() {
    triage("ab AB AB ab ab").says("follows: build (the first bad one is 7.2); fixed in 7.4");
}

#[test]
fn a_flaky_fault_has_its_rate() {
    triage("aB Ab ab ab").says("nothing (flaky); it showed in 2 of 8 runs (25%)");
}

#[test]
fn gzipped_journals_in_directories_are_read_and_shown_by_build_and_machine() {
    let sandbox = nights("ab aB aB");
    let plain = sandbox.run("triage nights").exits(0).stdout;
    sandbox.write("nights/older/3.jsonl.gz", gzipped(&sandbox.read("nights/3.jsonl")));
    std::fs::rename(sandbox.path("nights/3.jsonl"), sandbox.path("nights/notes.txt")).unwrap();
    assert_eq!(sandbox.run("triage nights").exits(0).stdout, plain);
    sandbox.run("report nights --html page.html").exits(0);
    let row = r#"<th>node-b</th><td class="green">0 of 1</td><td class="red">1 of 1</td><td class="red">1 of 1</td>"#;
    assert!(sandbox.read("page.html").contains(row));
    sandbox.write("empty/notes.txt", "");
    sandbox.run("triage empty").exits(2).says("holds no file");
}

#[test]
fn a_run_counts_once_beside_its_copies_and_what_was_merged_or_resumed_from_it() {
    let sandbox = nights("a B");
    let once = sandbox
        .run("triage nights")
        .exits(0)
        .says("2 runs")
        .says("not enough runs")
        .stdout;
    let journal = sandbox.read("nights/1.jsonl");
    sandbox.write("nights/1.jsonl.gz", gzipped(&journal));
    sandbox.write(
        "nights/0-cut.jsonl",
        &journal[..journal.find("\n{\"type\":\"case\"").unwrap() + 1],
    );
    sandbox
        .run("merge nights/1.jsonl --results nights/merged.jsonl")
        .exits(1);
    let labels = "--runner node-a --build 7.1";
    sandbox
        .run(&format!(
            "--yaml tiny.yaml {labels} --resume nights/0.jsonl --results nights/00.jsonl"
        ))
        .exits(0);
    for command in ["triage nights", "triage nights nights/1.jsonl", "report nights"] {
        assert_eq!(sandbox.run(command).exits(0).stdout, once, "{command}");
    }
}

#[test]
fn shards_count_once_beside_their_merged_journal_and_a_second_run_counts_again() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.night('a', "7.1", &format!("--shard 0/2 {CRASH}"));
    sandbox.night('b', "7.1", &format!("--shard 1/2 {CRASH}"));
    sandbox
        .run("merge nights/0.jsonl nights/1.jsonl --results nights/all.jsonl")
        .exits(1);
    assert_eq!(
        sandbox.run("triage nights").exits(0).stdout,
        sandbox.run("triage nights/all.jsonl").stdout
    );
    sandbox.night('b', "7.1", &format!("--shard 1/2 {CRASH}"));
    sandbox.run("triage nights").exits(0).says("2 runs");
}
