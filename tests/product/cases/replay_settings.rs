//! Tests that a replay or a rerun command keeps everything that its failure needs.

use crate::support::variants::identity_with;
use crate::support::{Ran, Run, Sandbox, identity, matrix_file, sparse_suite, stand_in, text};

/// Runs on a hipSPARSE whose identity permutation starts with the C statements `body`.
fn run_on(sandbox: &Sandbox, body: &str, words: &str) -> Ran {
    sandbox.on_variant(&identity_with(body), words).run()
}

/// Runs the rerun line of the only failure in the journal `j`.
fn rerun(sandbox: &Sandbox) -> Ran {
    let mut shell = sandbox.command_of("sh", "-c");
    shell
        .arg(text(sandbox.journal("j").only_failure(), "rerun"))
        .env("ROCM_PATH", stand_in::rocm())
        .run()
}

/// A fault by which size 2 gets no result once size 4, which is later in the suite, has run.
const NEEDS_A_PREDECESSOR: &str = "static int stale; if (n == 4) stale = 1; if (n == 2 && stale) return 0";

/// Returns a sandbox with the journal `j` and the console log `log` of a run in which size 2 fails after size 4.
fn failed_after_predecessor() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite("function: identity, N: 1..4"));
    let is_late = |seed: &u32| {
        let ran = sandbox.run(&format!(
            "--yaml suite.yaml --jobs 1 --gtest_shuffle --gtest_random_seed {seed}"
        ));
        ran.stdout.find(&identity(4)) < ran.stdout.find(&identity(2))
    };
    let seed = (1..).find(is_late).unwrap();
    let words = format!("--yaml suite.yaml --jobs 1 --gtest_shuffle --gtest_random_seed {seed} --results j");
    sandbox.write(
        "log",
        run_on(&sandbox, NEEDS_A_PREDECESSOR, &words)
            .exits(1)
            .says("after_predecessor")
            .stdout,
    );
    sandbox
}

#[test]
fn a_failure_that_needs_an_earlier_case_is_replayed_after_it() {
    let sandbox = failed_after_predecessor();
    rerun(&sandbox).exits(1).says("Running 2 tests");
    let only_the_failure = format!("--from j --filter {}", identity(2));
    for words in [
        "--from j",
        "--from log",
        "--from j --jobs 8 --shard 0/2 --gtest_shuffle",
        &only_the_failure,
    ] {
        run_on(&sandbox, NEEDS_A_PREDECESSOR, words)
            .exits(1)
            .says("Running 2 tests");
    }
    run_on(&sandbox, "", "--from j").exits(0);
}

#[test]
fn a_pasted_rerun_command_keeps_the_order_of_its_cases_or_is_refused() {
    let sandbox = failed_after_predecessor();
    sandbox.write("pasted", text(sandbox.journal("j").only_failure(), "rerun"));
    sandbox.run("--from pasted").exits(2).says("needs earlier cases");

    let changed = format!("sparse-test --seed 0 --shard 0/1 --filter {} --set N=9", identity(2));
    sandbox.write("pasted", changed);
    sandbox.run("--yaml suite.yaml --from pasted").exits(2).says("or --set");

    let in_suite_order = "static int stale; if (n == 1) stale = 1; if (n == 3 && stale) return 0";
    let words = "--yaml suite.yaml --jobs 1 --format human";
    sandbox.write("pasted", run_on(&sandbox, in_suite_order, words).exits(1).stdout);
    let replay = run_on(&sandbox, in_suite_order, "--from pasted --jobs 8")
        .exits(1)
        .stdout;
    assert!(replay.find(&identity(1)).unwrap() < replay.find(&identity(3)).unwrap());
    assert!(replay.contains("after_predecessor"), "{replay}");
}

#[test]
fn without_its_suite_a_predecessor_comes_from_the_journal_or_the_replay_is_refused() {
    let sandbox = failed_after_predecessor();
    sandbox.write("suite.yaml", sparse_suite("function: identity, N: 9"));
    run_on(&sandbox, NEEDS_A_PREDECESSOR, "--from j")
        .exits(1)
        .says("Running 2 tests");
    run_on(&sandbox, NEEDS_A_PREDECESSOR, "--from log")
        .exits(2)
        .says("which the suites lack");
}

#[test]
fn a_variable_that_changes_the_verdict_is_in_the_rerun_line_the_replay_and_the_bug_report() {
    const BODY: &str = r#"if (getenv("ROCSPARSE_LAYER")) return 0"#;
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite("function: identity, N: 3"));
    let mut command = sandbox.on_variant(&identity_with(BODY), "--yaml suite.yaml --results j --dump dump");
    command
        .env("ROCSPARSE_LAYER", "1")
        .env("HSA_TOOLS_LIB", "it's mine.so")
        .env("AMD_TOKEN", "secret");
    command.env("ROCBLAS_TENSILE_LIBPATH", "kernels");
    sandbox.write(
        "log",
        command.run().exits(1).never_says("secret").never_says("LIBPATH").stdout,
    );

    rerun(&sandbox).exits(1);
    for words in ["--from j", "--from log"] {
        run_on(&sandbox, BODY, words)
            .exits(1)
            .says("HSA_TOOLS_LIB=it's mine.so, which is not set");
    }
    run_on(&sandbox, BODY, "--yaml suite.yaml").exits(0);
    assert!(
        sandbox
            .read("dump/quick-identity-conversion-f32_r_3/README.md")
            .contains(" ROCSPARSE_LAYER=1 sparse-test")
    );
}

#[test]
fn a_replay_has_the_tolerance_and_the_time_limit_of_its_run_unless_others_are_given() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let failing = "--yaml tiny.yaml --reruns 0 --inject no-op@*identity*";
    sandbox.write(
        "log",
        sandbox
            .run(&format!("{failing} --tolerance upstream --timeout 77 --results j"))
            .stdout,
    );
    for (words, tolerance) in [
        ("j", "upstream"),
        ("log", "upstream"),
        ("j --tolerance derived", "derived"),
    ] {
        let journal = sandbox.journal_of(&format!("--from {words} --inject no-op@*"), 1);
        assert_eq!(journal.0[0]["tolerance"], tolerance, "{words}");
        assert!(
            text(journal.only_failure(), "rerun").contains(" --timeout 77 "),
            "{words}"
        );
    }
    sandbox.run(&format!("{failing} --timeout 77 --results other")).exits(1);
    sandbox
        .run("--from j --from other")
        .exits(2)
        .says("differ in --tolerance");
}

#[test]
fn a_replay_finds_the_matrices_of_its_run() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite("function: csrmv, filename: mine, alpha: 2"));
    sandbox.write("far away/mine.mtx", matrix_file("real", 2, &["1 1 4", "2 2 5"]));
    let mut command = sandbox.command("--yaml suite.yaml --inject no-op@* --results j --matrices-dir");
    command.arg("far away").run().exits(1);
    assert_eq!(sandbox.journal_of("--from j", 0).counts(), [1, 0, 0, 0]);
}

#[test]
fn a_green_run_leaves_nothing_to_rerun() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.write("log", sandbox.run("--yaml tiny.yaml --results j").exits(0).stdout);
    for words in [
        "--from log",
        "--from j --from log --filter quick/csrmv*",
        "shrink --from j",
    ] {
        sandbox.run(words).exits(0).says("Verdict: nothing to rerun");
    }
    assert!(sandbox.run("--from j --list").exits(0).lines().is_empty());
    sandbox.run("--from j --results next --gtest_output=xml:x").exits(0);
    assert!(sandbox.read("x").contains(r#"tests="0" failures="0""#));
    sandbox.run("--from next").exits(0);
    sandbox.run("--from j --results j").exits(2).says("two purposes");
}

#[test]
fn a_run_that_has_no_failure_but_did_not_pass_is_never_taken_for_green() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let whole = sandbox.run("--yaml tiny.yaml --results green").exits(0).stdout;
    sandbox.write("killed.log", &whole[..whole.rfind("[==========]").unwrap()]);
    let journal = sandbox.read("green");
    sandbox.write("killed", &journal[..journal.trim_end().rfind('\n').unwrap()]);
    sandbox.write(
        "empty.log",
        sandbox
            .run("--yaml tiny.yaml --filter nothing --results empty")
            .exits(4)
            .stdout,
    );
    sandbox.write(
        "unusable.log",
        sandbox
            .run("--yaml tiny.yaml --device 9 --results unusable")
            .exits(3)
            .stdout,
    );
    for file in ["killed", "killed.log", "empty", "empty.log", "unusable", "unusable.log"] {
        sandbox.run(&format!("--from {file}")).exits(2).says("gives no case");
        sandbox.run(&format!("--from green --from {file}")).exits(2);
    }
}
