//! Tests `--yaml FILE --embedded`, which runs a user's suites and the built-in ones as one selection.

#[cfg(unix)]
use crate::support::{Run, text};
use crate::support::{Sandbox, identity, sparse_suite};

/// Returns a sandbox whose `mine.yaml` has a case with the name and the record of a built-in one, and that name.
fn with_clash() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let explained = sandbox.run(&format!("--explain {}", identity(33))).exits(0).lines();
    let record = explained
        .iter()
        .find_map(|line| line.trim().strip_prefix("parameters: "))
        .unwrap();
    let copy = format!("---\ninclude: sparse_common.yaml\nTests:\n- {record}\n");
    sandbox.write("mine.yaml", copy + &sparse_suite("function: identity, N: 777"));
    (sandbox, identity(33))
}

const BOTH: &str = "--yaml mine.yaml --embedded --filter quick/identity.*";

#[test]
#[ignore = "long"]
fn each_set_keeps_all_of_its_cases_and_their_names() {
    let (sandbox, clash) = with_clash();
    let list = |words: &str| sandbox.run(&format!("{words} --list")).exits(0).lines();
    let marked = Vec::from_iter(
        list("--filter quick/identity.*")
            .into_iter()
            .map(|name| name + "_builtin"),
    );
    assert!(marked.contains(&format!("{clash}_builtin")));
    assert_eq!(list("--beside-upstream --filter quick/identity.*"), marked);
    assert_eq!(list(BOTH), [vec![clash, identity(777)], marked].concat());
}

#[test]
#[ignore = "long"]
fn shards_of_both_sets_merge_with_each_other_only() {
    let (sandbox, _) = with_clash();
    sandbox
        .run(&format!("{BOTH} --shard 0/2 --results a"))
        .exits(0)
        .says("Suites: mine.yaml, built-in;");
    sandbox.run(&format!("{BOTH} --shard 1/2 --results b")).exits(0);
    sandbox.run("merge a b").exits(0);
    sandbox
        .run("--yaml mine.yaml --filter quick/identity.* --shard 1/2 --results b")
        .exits(0);
    sandbox.run("merge a b").exits(2);
}

#[cfg(unix)]
#[test]
#[ignore = "long"]
fn a_rerun_line_and_a_replay_tell_the_two_cases_of_one_name_apart() {
    let (sandbox, clash) = with_clash();
    let both = [clash.clone(), format!("{clash}_builtin")];
    for name in &both {
        let journal = sandbox.journal_of(&format!("{BOTH} --reruns 0 --inject no-op@{name}"), 1);
        let rerun = format!("{} --results again", text(journal.only_failure(), "rerun"));
        sandbox
            .command_of("sh", "-c")
            .arg(rerun)
            .run()
            .exits(1)
            .says("Running 1 test ");
        assert_eq!(text(sandbox.journal("again").only_failure(), "name"), name);
        assert_eq!(
            sandbox.run("--from journal.jsonl --list").exits(0).lines(),
            [name.as_str()]
        );
    }

    sandbox.journal_of(
        &format!("{BOTH} --reruns 0 --inject no-op@{clash} --inject no-op@{clash}_builtin"),
        1,
    );
    sandbox.write("names", both.join("\n"));
    for words in [
        "--from journal.jsonl",
        "--from names --yaml mine.yaml",
        "--from names --yaml mine.yaml --embedded",
    ] {
        assert_eq!(
            sandbox.run(&format!("{words} --list")).exits(0).lines(),
            both,
            "{words}"
        );
    }
    std::fs::remove_file(sandbox.path("mine.yaml")).unwrap();
    sandbox
        .run("--from journal.jsonl")
        .exits(0)
        .says("[  PASSED  ] 2 tests");
}
