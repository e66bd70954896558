//! Pins what users read, word for word. After an intended change, run with `INSTA_UPDATE=always` and read the diff.

use regex::Regex;

use crate::support::stand_in::REFUSES_TRANSPOSES;
use crate::support::{PROGRAM, Run, Sandbox, axpy, identity, sparse_suite};

/// Returns `text` without what differs between runs and machines.
fn redacted(sandbox: &Sandbox, text: &str) -> String {
    let directory = sandbox.path("").canonicalize().unwrap();
    let mut text = text
        .replace(PROGRAM, "sparse-test")
        .replace(directory.to_str().unwrap(), "DIRECTORY");
    for (pattern, replacement) in [
        (r"'(sparse-test|DIRECTORY[^']*)'", "$1"),
        (r"(?m)^(sparse-test \S+) on .*$", "$1 on HOST"),
        (
            &regex::escape(concat!("sparse-test ", env!("CARGO_PKG_VERSION"))),
            "sparse-test VERSION",
        ),
        (&regex::escape(env!("CARGO_PKG_VERSION")), "VERSION"),
        (r"\(\d+ ms", "(TIME ms"),
        (r#"(time|timestamp)="[^"]*""#, r#"$1="TIME""#),
        (r"(?m)^(Library: .* from) .*$", "$1 PATH"),
        (r"(?m)^Device: .*$", "Device: DEVICE"),
    ] {
        text = Regex::new(pattern)
            .unwrap()
            .replace_all(&text, replacement)
            .into_owned();
    }
    text
}

fn console(words: &str, status: i32) -> String {
    let sandbox = Sandbox::with_tiny_suite(3);
    redacted(
        &sandbox,
        &sandbox
            .run(&format!("--yaml tiny.yaml --jobs 1 {words}"))
            .exits(status)
            .text(),
    )
}

#[test]
fn a_pass() {
    insta::assert_snapshot!(console(&format!("--filter {}:{}", identity(3), axpy(3)), 0));
}

#[test]
fn a_skip() {
    let sandbox = Sandbox::with_tiny_suite(1);
    sandbox.write(
        "rules.yaml",
        "rules: [{pattern: '*identity*', reason: too slow here, ticket: ABC-1}]",
    );
    let ran = sandbox
        .run("--yaml tiny.yaml --jobs 1 --exclusions rules.yaml")
        .exits(0);
    insta::assert_snapshot!(redacted(&sandbox, &ran.text()));
}

#[test]
fn a_mismatch() {
    insta::assert_snapshot!(console(&format!("--filter {} --inject no-op@*", axpy(3)), 1));
}

#[test]
fn a_crash() {
    insta::assert_snapshot!(console(&format!("--filter {} --inject segfault@*", axpy(3)), 1));
}

#[test]
fn a_known_bug() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: spmv_csr, M: 5, N: 4, pattern: half_full, transA: [NT, T]"),
    );
    let ran = sandbox
        .on_variant(REFUSES_TRANSPOSES, "--yaml suite.yaml --jobs 1 --filter *-known_bug*")
        .run()
        .exits(0);
    insta::assert_snapshot!(redacted(&sandbox, &ran.text()));
}

#[test]
fn the_xml() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.write(
        "rules.yaml",
        format!("rules: [{{pattern: '{}', reason: too slow here}}]", identity(1)),
    );
    let words = format!(
        "--yaml tiny.yaml --jobs 1 --exclusions rules.yaml --inject no-op@{}",
        axpy(2)
    );
    sandbox.run(&format!("{words} --gtest_output=xml")).exits(1);
    insta::assert_snapshot!(redacted(&sandbox, &sandbox.read("test_detail.xml")));
}

#[test]
fn an_explanation() {
    let filter = format!("{}:{}:*axpy*-{}", identity(1), identity(2), axpy(3));
    insta::assert_snapshot!(console(&format!("--filter {filter} --shard 0/2 --explain *"), 0));
}
