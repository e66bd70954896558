//! Tests `triage` on histories of real runs, and on console logs like those of the old programs.

use crate::support::{Ran, Sandbox, gzipped, identity};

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

const GEMV: &str = "_/gemv.blas2/quick_small_f32_r_N_3";
const WRONG_VALUE: &str = "unit.hpp:41: Failure\nExpected equality of these values:";

/// Returns the console of a rocblas-test that prints no line for a pass. `notes` come before the run, and the case
/// `GEMV` fails with `message` if there is one.
fn rocblas_log(version: &str, notes: &str, message: Option<&str>) -> String {
    let verdict = format!("[  FAILED  ] {GEMV}, where GetParam() = {{ function: \"gemv\", M: 3 }}\n");
    let (failure, closing_list) = match message {
        Some(message) => (format!("{message}\n{verdict} (4 ms)\n"), verdict),
        None => Default::default(),
    };
    format!(
        "rocBLAS version: {version}\n\nDevice ID 0 : Some GPU gfx942\n{notes}\n\
         [==========] Running 9 tests from 1 test suite.\n[----------] 9 tests from _/gemv\n{failure}\
         [----------] 9 tests from _/gemv (31 ms total)\n[==========] 9 tests from 1 test suite ran. (33 ms total)\n\
         [  PASSED  ] 8 tests.\n{closing_list}rocBLAS version: {version}\n\ncommand line: rocblas-test\n"
    )
}

#[test]
fn old_logs_show_a_bad_runner_although_they_name_no_pass() {
    let sandbox = Sandbox::new();
    for (day, version) in [(1, "5.1.0.ffe1a2b3"), (2, "5.1.0.00c4d5e6")] {
        for (runner, message) in [("node-a", None), ("node-b", Some(WRONG_VALUE))] {
            let log = format!("Runner name: '{runner}'\n{}", rocblas_log(version, "", message));
            let stamped = log
                .lines()
                .map(|line| format!("2026-03-0{day}T01:02:03.4567890Z 2: {line}\r\n"));
            sandbox.write(&format!("logs/{version}-{runner}.txt"), String::from_iter(stamped));
        }
    }
    sandbox.write(
        "logs/copy.log.gz",
        gzipped(&sandbox.read("logs/5.1.0.00c4d5e6-node-b.txt")),
    );
    sandbox.write("logs/set-up.txt", "apt-get update\n");
    sandbox
        .run("triage logs")
        .exits(0)
        .says("4 runs, 1 finding")
        .says("gemv: mismatch in 1 case")
        .says("follows: machine (node-b)")
        .says("run build rocBLAS 5.1.0.00c4d5e6 on node-a (it should pass)")
        .says(&format!("rocblas-test --gtest_filter={GEMV}"));
    sandbox.run("triage logs/set-up.txt").exits(2).says("nor a console log");
}

#[test]
fn old_logs_without_times_are_ordered_by_version_and_labelled_by_patterns() {
    let sandbox = Sandbox::new();
    for (version, message) in [("5.9.0.a1", None), ("5.10.0.9f", Some(WRONG_VALUE))] {
        for runner in ["east", "west"] {
            sandbox.write(
                &format!("logs/{runner}/{version}.log"),
                rocblas_log(version, runner, message),
            );
        }
    }
    sandbox
        .run("triage logs")
        .exits(0)
        .says("the first bad one is rocBLAS 5.10.0.9f")
        .says("Some GPU gfx942")
        .says("4 logged runs: no machine is named");
    sandbox
        .run(r"triage logs --runner-pattern logs/(\w+) --build-pattern version:.(\d+\.\d+)")
        .exits(0)
        .says("the first bad one is 5.10)")
        .says("run build 5.9 on west")
        .never_says("no machine is named");
}

#[test]
fn an_old_log_counts_as_a_pass_only_if_its_run_must_have_tried_the_case() {
    const SHARD: &str = "Note: This is test shard 2 of 6.";
    let green = rocblas_log("5.2.0.b", SHARD, None);
    for (log, is_pass) in [
        (green.clone(), true),
        (
            green.replace(SHARD, "Note: Google Test filter = *quick*-*known_bug*"),
            true,
        ),
        (green.replace(SHARD, "Note: Google Test filter = *nightly*"), false),
        (green.replace("shard 2", "shard 3"), false),
        (green.replace("_/gemv", "_/gbmv"), false),
        (
            green.replace("line: rocblas-test", "line: rocblas-test --yaml bin/rocblas_smoke.yaml"),
            false,
        ),
        (
            green.replace("rocBLAS version", &format!("[  SKIPPED ] {GEMV}\nrocBLAS version")),
            false,
        ),
        (green[..green.rfind("[----------]").unwrap()].into(), false),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("red.log", rocblas_log("5.1.0.a", SHARD, Some(WRONG_VALUE)));
        sandbox.write("other.log", &log);
        let triage = sandbox.run("triage red.log other.log").exits(0).stdout;
        assert_eq!(triage.contains("5.2.0.b"), is_pass, "{log}\n{triage}");
    }
}

#[test]
fn an_old_log_gives_the_cause_that_its_messages_show() {
    let signal = format!("SIGNAL raised in: {}", GEMV.split_once('.').unwrap().1);
    let until_death = |messages: &str| {
        let log = rocblas_log("5.1.0", "", Some(messages));
        log[..log.find("[  FAILED").unwrap()].to_owned()
    };
    let whole = |message: &str| rocblas_log("5.1.0", "", Some(message));
    for (log, cause) in [
        (
            whole(&format!("{signal}\nhelpers.cpp:9: Failure\nReceived Bus error signal")),
            "crash",
        ),
        (
            whole("test.hpp:7: Failure\ngot rocblas_status_internal_error"),
            "status",
        ),
        (
            until_death(&format!("{signal}\n\nAborting tests due to an alarm timeout.")),
            "timeout",
        ),
        (
            until_death(&format!("Memory access fault by GPU node-1\n{signal}")),
            "device_lost",
        ),
        (
            format!("[  FAILED  ] 1 test, listed below:\n[  FAILED  ] {GEMV}\n"),
            "failure",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("ci.log", log);
        let finding = format!("gemv: {cause} in 1 case; the first is {GEMV}\n");
        sandbox.run("triage ci.log").exits(0).says(&finding);
    }
}

#[test]
fn the_history_goes_on_from_hipsparse_tests_logs_into_journals() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let name = identity(2);
    let start = |runner, version| {
        format!(
            "Running on node-{runner} in /var/jenkins/tests\nhipSPARSE version: v{version}- (rocSPARSE {version}-)\n\
             [==========] Running 1 test from 1 test suite.\n[ RUN      ] {name}\n"
        )
    };
    let end = format!("[       OK ] {name} (0 ms)\n[==========] 1 test from 1 test suite ran. (0 ms total)\n");
    sandbox.write("nights/a.log", start('a', "4.1.0") + &end);
    sandbox.write(
        "nights/b.log",
        start('b', "4.1.0") + "Segmentation fault (core dumped)\n",
    );
    sandbox.night('a', "7.2", "");
    sandbox.night('b', "7.2", CRASH);
    let own_log = sandbox
        .run(&format!("--yaml tiny.yaml --reruns 0 {CRASH}"))
        .exits(1)
        .stdout;
    sandbox.write("nights/own.log", own_log);
    sandbox
        .run("triage nights")
        .exits(0)
        .says("4 runs, 1 finding")
        .says("follows: machine (node-b)")
        .says("hipSPARSE 4.1.0 (rocSPARSE 4.1.0)")
        .says("1 logged run: left out");
    sandbox
        .run("triage nights/own.log")
        .exits(0)
        .says("identity: crash in 1 case");
}
