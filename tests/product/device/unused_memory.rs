//! Tests that a store beyond every guard, into device memory that no buffer uses, fails its case or else the run.

use crate::support::variants::{identity_with, stack_journal};
use crate::support::{Journal, Run, Sandbox, identity, sparse_suite, text};

/// Returns a library that stores one element at `p[offset]` in the case of `size` elements.
fn storing(size: usize, offset: i64) -> String {
    let store = identity_with(&format!("if (n == {size}) hipMemsetAsync(p + {offset}, 0, 4, 0)"));
    format!("int hipMemsetAsync(void*, int, size_t, void*);\n{store}")
}

fn sandbox_with_sizes(sizes: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite(&format!("function: identity, N: {sizes}")));
    sandbox
}

/// Returns the name and message of each failure, and the message of each fault. Whether a store in a long run is
/// found with its own case depends on the clock.
fn findings(journal: &Journal) -> Vec<String> {
    let mut findings = Vec::new();
    for line in &journal.0 {
        if line["type"] == "fault" {
            findings.push(text(line, "message").to_owned());
        } else if line["type"] == "case" && line["outcome"] == "failed" {
            findings.push(format!(
                "{} {}\n{}",
                text(line, "cause"),
                text(line, "name"),
                text(line, "message")
            ));
        }
    }
    findings
}

#[test]
fn a_far_store_in_a_short_run_fails_its_own_case() {
    let sandbox = sandbox_with_sizes("[1, 2, 3, 100000]");
    for (size, offset) in [(2, 1000), (2, 100_000), (2, 1_000_000), (100_000, -100_000)] {
        let journal = stack_journal(&sandbox, &storing(size, offset), "--yaml suite.yaml --jobs 1", 1);
        let failure = journal.only_failure();
        assert_eq!(
            [text(failure, "name"), text(failure, "cause")],
            [&identity(size), "guard"]
        );
        assert!(
            text(failure, "message").contains("outside every buffer was written: 4 bytes"),
            "{failure}"
        );
    }
}

#[test]
fn a_store_just_past_the_guards_fails_its_own_case_in_a_long_run() {
    let journal = stack_journal(
        &sandbox_with_sizes("1..100"),
        &storing(90, 1000),
        "--yaml suite.yaml --jobs 1",
        1,
    );
    assert_eq!(text(journal.only_failure(), "name"), identity(90));
}

#[test]
fn a_far_store_in_a_long_run_is_found_and_its_case_is_named() {
    // In the second suite, the last case's buffer covers the place of the store.
    for sizes in ["1..100", "[1..100, 30000]"] {
        let sandbox = sandbox_with_sizes(sizes);
        let words = "--yaml suite.yaml --jobs 1 --results journal.jsonl";
        sandbox.on_stack_variant(&storing(98, 20_000), words).run().exits(1);
        let findings = findings(&sandbox.journal("journal.jsonl"));
        let [finding] = &findings[..] else {
            panic!("expected one finding: {findings:?}")
        };
        assert!(
            finding.contains("guard") && finding.contains(&format!("{}\n", identity(98))),
            "{finding}"
        );
    }
}

#[test]
fn a_far_store_fails_a_long_run_without_a_worker() {
    let sandbox = sandbox_with_sizes("1..100");
    let journal = stack_journal(&sandbox, &storing(98, 20_000), "--yaml suite.yaml --in-process", 1);
    let findings = findings(&journal);
    assert!(
        findings.len() == 1 && findings[0].contains("outside every buffer"),
        "{findings:?}"
    );
}

#[test]
fn an_overrun_that_goes_on_past_its_guard_is_one_failure() {
    let overrun = identity_with("if (n == 90) hipMemsetAsync(p + n, 0, 100000, 0)");
    let source = format!("int hipMemsetAsync(void*, int, size_t, void*);\n{overrun}");
    let journal = stack_journal(&sandbox_with_sizes("1..100"), &source, "--yaml suite.yaml --jobs 1", 1);
    let findings = findings(&journal);
    assert!(
        findings.len() == 1 && findings[0].contains("the guard after"),
        "{findings:?}"
    );
}
