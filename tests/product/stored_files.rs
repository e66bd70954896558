//! What users stored with a release opens whole: a suite, an exclusions file, and the journal that the release wrote.

use crate::support::Sandbox;

const JOURNAL: &str = include_str!("../fixtures/stored/journal.jsonl");
const WORDS: &str = "--yaml suite.yaml --exclusions exclusions.yaml --inject no-op@*axpy*f64*";

fn with_stored_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", include_str!("../fixtures/stored/suite.yaml"));
    sandbox.write("exclusions.yaml", include_str!("../fixtures/stored/exclusions.yaml"));
    sandbox.write("stored.jsonl", JOURNAL);
    sandbox
}

#[test]
fn a_stored_suite_and_its_exclusions_give_the_verdicts_of_their_release() {
    let sandbox = with_stored_files();
    let journal = sandbox.journal_of(&format!("{WORDS} --strict"), 1);
    assert_eq!(journal.counts(), [4, 1, 1, 0]);
    assert_eq!(journal.verdicts(), sandbox.journal("stored.jsonl").verdicts());
}

#[test]
fn a_stored_journal_merges_and_resumes() {
    let sandbox = with_stored_files();
    let stored = sandbox.journal("stored.jsonl").verdicts();
    sandbox.run("merge stored.jsonl --results merged.jsonl").exits(1);
    assert_eq!(sandbox.journal("merged.jsonl").verdicts(), stored);

    sandbox.write("cut.jsonl", String::from_iter(JOURNAL.split_inclusive('\n').take(3)));
    sandbox.run(&format!("{WORDS} --resume cut.jsonl")).exits(1).says("does not record what it tested");
    assert_eq!(sandbox.journal("cut.jsonl").verdicts(), stored);
}
