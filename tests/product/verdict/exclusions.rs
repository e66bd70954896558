//! Tests exclusions and `--explain`, which decide and say why a case is in or out of a run.

use crate::support::{Sandbox, axpy, blas_suite};

fn skipped(rule: &str) -> usize {
    let sandbox = Sandbox::with_tiny_suite(3);
    sandbox.write(
        "muted.yaml",
        format!("version: 1\nrules:\n- {{pattern: '*identity*', reason: flaky, {rule}}}\n"),
    );
    sandbox
        .journal_of("--yaml tiny.yaml --runner Node-7 --exclusions muted.yaml", 0)
        .counts()[2]
}

#[test]
fn a_rule_holds_only_where_all_its_conditions_do() {
    let [own, other] = if cfg!(windows) {
        ["Windows", "linux"]
    } else {
        ["Linux", "windows"]
    };
    assert_eq!(skipped(&format!("os: {own}, architecture: 'c?u', since: 99.10")), 3);
    assert_eq!(
        skipped("runner: 'node-?', driver: '*', until: 2999-12-31, kind: skip"),
        3
    );
    let others = [
        "architecture: gfx11*",
        "before: 99",
        "before: 0",
        "runner: node-8",
        "driver: 580*",
        "until: 2020-01-31",
    ];
    for condition in others.into_iter().chain([format!("os: {other}").as_str()]) {
        assert_eq!(skipped(condition), 0, "{condition}");
    }
}

#[test]
fn skips_carry_their_ticket_and_idle_rules_are_reported() {
    let sandbox = Sandbox::with_tiny_suite(3);
    let rules =
        "\u{feff}rules:\r\n- {pattern: '*axpy*', reason: hangs, ticket: 1234}\r\n- {pattern: '*gone*', reason: old}";
    sandbox.write("muted.yaml", rules);
    let ran = sandbox.run("--yaml tiny.yaml --exclusions muted.yaml").exits(0);
    ran.says("3 excluded: hangs (1234)")
        .says("the exclusion `*gone*` matches no selected case");
}

#[test]
fn a_part_of_a_pattern_that_matches_nothing_is_noted() {
    let sandbox = Sandbox::with_tiny_suite(3);
    sandbox.write(
        "muted.yaml",
        "rules: [{pattern: '*identity*-*_1: *_2', reason: two sizes still run}]",
    );
    sandbox
        .run("--yaml tiny.yaml --exclusions muted.yaml")
        .exits(0)
        .says("` *_2`");
}

#[test]
fn a_misspelt_condition_is_refused_since_it_would_mute_everywhere() {
    let sandbox = Sandbox::with_tiny_suite(1);
    sandbox.write("muted.yaml", "rules:\n- {pattern: '*', reason: x, arch: gfx90a}\n");
    sandbox
        .run("--yaml tiny.yaml --exclusions muted.yaml")
        .exits(2)
        .says("unknown field `arch`")
        .says("line 2");
}

#[test]
fn explain_gives_the_source_and_the_reason() {
    let sandbox = Sandbox::with_tiny_suite(3);
    let explain = |words: &str| {
        sandbox
            .run(&format!("--yaml tiny.yaml --explain {} {words}", axpy(2)))
            .exits(0)
    };
    explain("")
        .says("tiny.yaml:8")
        .says("N: 2")
        .says("in: the filter's pattern `*`");
    explain("--filter -*axpy*").says("out: the filter's unwanted pattern `*axpy*`");
    explain("--shard 1/2").says("another shard");
}

#[test]
fn a_known_bug_of_one_gpu_is_left_out_only_there_and_reported_when_it_passes() {
    let sandbox = Sandbox::new();
    let bugs = "Known bugs:\n- {function: 'ax*', N: 1, known_bug_platforms: 'gfx90a, cpu'}\n\
                - {function: axpy, N: 2, known_bug_platforms: gfx90a}\n- {function: axpy, N: 3}\n";
    sandbox.write("suite.yaml", blas_suite("function: axpy, N: 1..4") + bugs);
    assert_eq!(
        sandbox
            .journal_of("--yaml suite.yaml --filter -*known_bug*", 0)
            .counts(),
        [2, 0, 1, 0]
    );
    sandbox
        .run("--yaml suite.yaml")
        .exits(0)
        .says("[  PASSED  ] 4 tests")
        .says("Note: 1 known bug passed here");
}

#[test]
fn a_rule_past_its_date_is_reported_and_a_bad_date_refused() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for (until, status, words) in [
        ("2020-01-31", 0, "ended on 2020-01-31"),
        ("31/01/2020", 2, "not a date"),
        ("", 2, "blank"),
    ] {
        sandbox.write(
            "muted.yaml",
            format!("rules:\n- pattern: '*'\n  reason: x\n  until: {until}\n"),
        );
        sandbox
            .run("--yaml tiny.yaml --exclusions muted.yaml")
            .exits(status)
            .says(words);
    }
}

#[test]
fn a_tolerated_case_runs_and_only_its_own_failure_is_forgiven() {
    let sandbox = Sandbox::with_tiny_suite(3);
    sandbox.write(
        "muted.yaml",
        "rules: [{pattern: '*identity*', kind: tolerate, reason: under repair}]",
    );
    let words = "--yaml tiny.yaml --exclusions muted.yaml --gtest_fail_fast --inject no-op@*identity*_1";
    let ran = sandbox
        .run(&format!("{words} --results j --gtest_output=xml:x"))
        .exits(0);
    ran.says("1 under repair").never_says("fail").never_says("error");
    assert_eq!(sandbox.journal("j").counts(), [5, 1, 0, 0]);
    assert_eq!(sandbox.journal("j").only_failure()["tolerated"], "under repair");
    assert!(
        sandbox.read("x").contains("a mismatch is tolerated: under repair") && !sandbox.read("x").contains("<failure")
    );
    sandbox.run("merge j").exits(0);
    sandbox.run(&format!("{words} --inject no-op@*axpy*")).exits(1);
}
