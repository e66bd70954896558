//! Tests that the suite, the exclusions file and the journal of each release still open whole.

use std::fs;
use std::path::Path;

use crate::support::Sandbox;

const WORDS: &str = "--yaml suite.yaml --exclusions exclusions.yaml --inject no-op@*axpy*f64*";

/// Returns a sandbox for each release, with the files of that release.
fn releases() -> Vec<Sandbox> {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored");
    let mut sandboxes = Vec::new();
    for release in ["9b64f9a", "a26f85e", "0.2.0"] {
        let sandbox = Sandbox::new();
        for (name, copy) in [
            ("suite.yaml", "suite.yaml"),
            ("exclusions.yaml", "exclusions.yaml"),
            ("journal.jsonl", "stored.jsonl"),
        ] {
            sandbox.write(copy, fs::read(stored.join(release).join(name)).unwrap());
        }
        sandboxes.push(sandbox);
    }
    sandboxes
}

#[test]
fn a_stored_suite_and_its_exclusions_give_the_verdicts_of_their_release() {
    for sandbox in releases() {
        let journal = sandbox.journal_of(&format!("{WORDS} --strict"), 1);
        assert_eq!(journal.counts(), [4, 1, 1, 0]);
        assert_eq!(journal.verdicts(), sandbox.journal("stored.jsonl").verdicts());
    }
}

#[test]
fn a_stored_journal_merges_compares_and_replays() {
    for sandbox in releases() {
        sandbox.run("merge stored.jsonl --results merged.jsonl").exits(1);
        assert_eq!(
            sandbox.journal("merged.jsonl").verdicts(),
            sandbox.journal("stored.jsonl").verdicts()
        );
        sandbox.journal_of(WORDS, 1);
        sandbox
            .run("compare stored.jsonl journal.jsonl")
            .exits(0)
            .says("4 pass in both");
        assert_eq!(
            sandbox.journal_of("--yaml suite.yaml --from stored.jsonl", 0).counts(),
            [1, 0, 0, 0]
        );
    }
}

#[test]
fn a_journal_of_the_first_release_resumes_with_a_note() {
    let sandbox = releases().remove(0);
    sandbox.write(
        "cut.jsonl",
        String::from_iter(sandbox.read("stored.jsonl").split_inclusive('\n').take(3)),
    );
    sandbox
        .run(&format!("{WORDS} --resume cut.jsonl"))
        .exits(1)
        .says("does not record what it tested");
    assert_eq!(
        sandbox.journal("cut.jsonl").verdicts(),
        sandbox.journal("stored.jsonl").verdicts()
    );
}
