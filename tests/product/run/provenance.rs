//! Tests that a journal records what it tested, and is never joined with a run of anything else.

use std::process::Command;

use crate::support::{Run, Sandbox, as_utf16, sparse_suite};

const MATRIX: &str = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 4\n2 2 5\n";
const WORDS: &str = "--yaml suite.yaml --matrices-dir . --exclusions muted.yaml";

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: csrmv, filename: mine, alpha: [1, 2, 3, 4], N: 1"),
    );
    sandbox.write("mine.mtx", MATRIX);
    sandbox.write("muted.yaml", "rules:\n- {pattern: '*nothing*', reason: first}\n");
    sandbox
}

type Change = fn(&Sandbox, &mut Command);

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    sandbox.write(file, sandbox.read(file).replace(old, new));
}

/// Changes to a run that leave every case's name as it is.
const CHANGES: [(&str, Change); 6] = [
    ("text of the suites", |sandbox, _| {
        edit(sandbox, "suite.yaml", "N: 1", "N: 1, nnz: 3");
    }),
    ("matrix mine", |sandbox, _| edit(sandbox, "mine.mtx", "2 2 5", "2 2 6")),
    ("matrix mine", |sandbox, _| {
        std::fs::remove_file(sandbox.path("mine.mtx")).unwrap();
    }),
    ("list of exclusions", |sandbox, _| {
        edit(sandbox, "muted.yaml", "nothing", "csrmv");
    }),
    ("value of ROCBLAS_USE_HIPBLASLT", |_, command| {
        _ = command.env("ROCBLAS_USE_HIPBLASLT", "1");
    }),
    ("build", |_, command| _ = command.args(["--build", "other"])),
];

#[test]
fn resume_refuses_a_run_of_anything_else_and_keeps_the_journal() {
    for (what, change) in CHANGES {
        let sandbox = with_inputs();
        sandbox.run(&format!("{WORDS} --results j")).exits(0);
        let journal = sandbox.read("j");
        let mut resume = sandbox.command(&format!("{WORDS} --resume j"));
        change(&sandbox, &mut resume);
        resume.run().exits(2).says(&format!("another {what}"));
        assert_eq!(sandbox.read("j"), journal);
    }
}

#[test]
fn merge_refuses_shards_that_differ_in_more_than_their_machine() {
    for (what, change) in CHANGES {
        let sandbox = with_inputs();
        sandbox.run(&format!("{WORDS} --shard 0/2 --results a")).exits(0);
        let mut second = sandbox.command(&format!("{WORDS} --shard 1/2 --results b"));
        change(&sandbox, &mut second);
        second.run();
        sandbox
            .run("merge a b")
            .exits(2)
            .says(&format!("differ in their {what}"));
    }
}

#[test]
fn another_machine_or_way_of_saving_the_files_is_the_same_run() {
    let sandbox = with_inputs();
    sandbox
        .run(&format!("{WORDS} --shard 0/2 --results a --runner one"))
        .exits(0);
    sandbox.write("suite.yaml", sandbox.read("suite.yaml").replace('\n', "\r\n"));
    for file in ["muted.yaml", "a"] {
        sandbox.write(file, as_utf16(&sandbox.read(file)));
    }
    let mut second = sandbox.command(&format!("{WORDS} --shard 1/2 --results b --runner two --device 1"));
    second
        .env("HIP_VISIBLE_DEVICES", "1")
        .env("ROCBLAS_LOG_TRACE_PATH", "b.log")
        .env("AMD_TOKEN", "secret")
        .run()
        .exits(0);
    sandbox.run("merge a b").exits(0).says("[  PASSED  ] 4 tests");
    assert!(!sandbox.read("b").contains("secret"));
}

#[test]
fn a_journal_of_another_operating_system_is_refused() {
    let sandbox = with_inputs();
    sandbox.run(&format!("{WORDS} --results j")).exits(0);
    edit(
        &sandbox,
        "j",
        &format!(r#""os":"{}""#, std::env::consts::OS),
        r#""os":"plan9""#,
    );
    sandbox
        .run(&format!("{WORDS} --resume j"))
        .exits(2)
        .says("another operating system");
}

#[test]
fn a_journal_that_does_not_record_it_resumes_with_a_note_and_its_skips_are_tried_again() {
    let sandbox = with_inputs();
    let matrix = sandbox.path("mine.mtx");
    std::fs::remove_file(&matrix).unwrap();
    let mut journal = sandbox.journal_of(WORDS, 4);
    journal.0[0].as_object_mut().unwrap().remove("provenance").unwrap();
    sandbox.write(
        "old",
        String::from_iter(journal.0.iter().map(|line| format!("{line}\n"))),
    );
    sandbox.write("mine.mtx", MATRIX);
    sandbox
        .run(&format!("{WORDS} --resume old"))
        .exits(0)
        .says("does not record what it tested");
    assert_eq!(sandbox.journal("old").counts(), [4, 0, 0, 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_of_the_same_name_and_version_is_known_by_its_contents() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let words = "--yaml tiny.yaml";
    sandbox
        .on_variant("int build = 1;", &format!("{words} --results j"))
        .run()
        .exits(0);
    // A machine that cannot be opened must not cut the verdicts loose from their library.
    sandbox
        .on_variant("int build = 1;", &format!("{words} --resume j --device 99"))
        .run()
        .exits(3);
    sandbox
        .on_variant("int build = 2;", &format!("{words} --resume j"))
        .run()
        .exits(2)
        .says("library file variant.so");
    sandbox
        .on_variant("int build = 1;", &format!("{words} --resume j"))
        .run()
        .exits(0);
}

#[test]
fn resume_shows_the_variables_of_the_run_that_it_refuses() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let mut first = sandbox.command("--yaml tiny.yaml --results journal.jsonl");
    first.env("HSA_XNACK", "1").run().exits(0);
    let resumed = sandbox.run("--yaml tiny.yaml --resume journal.jsonl");
    resumed.exits(2).says("with HSA_XNACK=1");
}
