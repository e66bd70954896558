//! Tests that no command destroys a user's file with its own output.

use std::fs;
use std::path::PathBuf;

use crate::support::{Run, Sandbox, blas_suite, gzipped, matrix_file, text};

/// Returns a sandbox with two shards' journals, and a file of each other kind that a command writes.
fn with_outputs() -> Sandbox {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox
        .run("--yaml tiny.yaml --shard 0/2 --results shard0 --gtest_output=xml:xml")
        .exits(0);
    sandbox
        .run("--yaml tiny.yaml --shard 1/2 --results shard1 --gtest_output=json:json")
        .exits(0);
    sandbox.run("merge shard0 shard1 --results merged").exits(0);
    sandbox.run("report merged --html html").exits(0);
    sandbox.write("matrix", matrix_file("real", 1, &["1 1 4"]));
    sandbox.write("in.mtx", matrix_file("real", 1, &["1 1 5"]));
    sandbox.write("notes", "Three days of notes.\n");
    sandbox.write("page", "<!doctype html><title>My own page</title>");
    sandbox.write("zipped", gzipped("Older notes.\n"));
    sandbox
}

#[test]
#[ignore = "long"]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let sandbox = with_outputs();
    let commands: [(&str, &[&str]); 11] = [
        ("--yaml tiny.yaml --results out.mtx", &["shard0", "merged"]),
        (
            "--yaml tiny.yaml --resume merged --results out.mtx",
            &["shard0", "merged"],
        ),
        ("--yaml tiny.yaml --gtest_output=xml:out.mtx", &["xml"]),
        (
            "--yaml tiny.yaml --gtest_list_tests --gtest_output=json:out.mtx",
            &["json"],
        ),
        ("shrink --yaml tiny.yaml --gtest_output=json:out.mtx", &["json"]),
        ("merge shard0 shard1 --results out.mtx", &["merged"]),
        ("merge shard0 shard1 --gtest_output=xml:out.mtx", &["xml"]),
        ("report shard1 --html out.mtx", &["html"]),
        ("report shard0 shard1 --html out.mtx", &["html"]),
        ("compare merged merged --html out.mtx", &["html"]),
        ("matrices convert in.mtx out.mtx", &["matrix"]),
    ];
    for (words, replaceable) in commands {
        for file in [
            "shard0", "merged", "xml", "json", "html", "matrix", "notes", "page", "zipped",
        ] {
            let contents = fs::read(sandbox.path(file)).unwrap();
            let output = sandbox.write("out.mtx", &contents);
            let ran = sandbox.run(words);
            if replaceable.contains(&file) {
                ran.exits(0);
            } else {
                assert!(fs::read(output).unwrap() == contents, "`{words}` replaced {file}");
                ran.exits(2).says("so it is kept");
            }
        }
    }
}

#[test]
fn a_command_that_fails_early_writes_its_red_reports_over_no_other_file() {
    let sandbox = with_outputs();
    let before = ["notes", "shard0"].map(|file| sandbox.read(file));
    sandbox
        .run("--yaml absent.yaml --results notes --gtest_output=xml:shard0")
        .exits(2);
    sandbox.run("merge absent --results shard0").exits(2);
    sandbox
        .command("--yaml tiny.yaml --list")
        .env("GTEST_SHARD_STATUS_FILE", "notes")
        .run()
        .exits(0);
    assert_eq!(["notes", "shard0"].map(|file| sandbox.read(file)), before);
}

#[test]
fn merge_keeps_a_journal_that_was_taken_for_its_output() {
    let sandbox = with_outputs();
    sandbox.run("--yaml tiny.yaml --results monday").exits(0);
    sandbox.run("--yaml tiny.yaml --results tuesday").exits(0);
    for (output, input) in [("shard0", "shard1"), ("monday", "tuesday")] {
        let before = sandbox.read(output);
        sandbox
            .run(&format!("merge --results {output} {input}"))
            .exits(2)
            .says("so it is kept");
        assert_eq!(sandbox.read(output), before);
    }
}

#[test]
fn an_empty_file_may_be_replaced_and_a_matrix_not_by_itself() {
    let sandbox = with_outputs();
    sandbox.write("empty", "");
    sandbox.run("merge shard0 shard1 --results empty").exits(0);
    sandbox
        .run("matrices convert in.mtx ./in.mtx")
        .exits(2)
        .says("two purposes");
    sandbox.write("out.bin.part", "mine");
    sandbox.run("matrices convert in.mtx out.bin").exits(0);
    sandbox.run("matrices convert in.mtx out.bin").exits(0);
    assert_eq!(sandbox.read("out.bin.part"), "mine");
}

fn folders_in(sandbox: &Sandbox, directory: &str) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(
        fs::read_dir(sandbox.path(directory))
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    folders.sort();
    folders
}

#[cfg(unix)]
#[test]
fn shrink_and_dump_keep_earlier_folders_and_follow_no_link_in_them() {
    use std::os::unix::fs::symlink;

    for command in ["shrink --out out", "--dump out"] {
        let sandbox = Sandbox::with_tiny_suite(1);
        let words = format!("{command} --yaml tiny.yaml --reruns 0 --inject no-op@*axpy*");
        sandbox.run(&words).exits(1);
        let first = folders_in(&sandbox, "out").remove(0);
        fs::write(first.join("README.md"), "edited").unwrap();
        fs::remove_file(first.join("repro.c")).unwrap();
        symlink(sandbox.write("elsewhere.c", "mine"), first.join("repro.c")).unwrap();
        symlink(sandbox.path("absent"), format!("{}-2", first.display())).unwrap();

        sandbox.run(&words).exits(1);
        assert_eq!(fs::read_to_string(first.join("README.md")).unwrap(), "edited");
        assert_eq!(sandbox.read("elsewhere.c"), "mine");
        assert!(!sandbox.path("absent").exists());
        let third = PathBuf::from(format!("{}-3", first.display()));
        assert!(
            ["README.md", "repro.c", "case.yaml"]
                .iter()
                .all(|file| third.join(file).is_file())
        );
    }
}

#[test]
fn cases_with_unusual_names_are_dumped_apart_and_run_again() {
    let sandbox = Sandbox::new();
    let names = r#"["größe", "grüße", "a\eb", "a\u00a0b", "it's \"x\\\""]"#;
    sandbox.write(
        "suite.yaml",
        blas_suite(&format!("name: {names}, function: axpy, N: 5, alpha: 2")),
    );
    let journal = sandbox.journal_of("--yaml suite.yaml --inject no-op@* --reruns 0 --dump out", 1);
    let mut failed = Vec::from_iter(journal.cases().map(|case| text(case, "name").to_owned()));
    failed.sort();
    let mut dumped = Vec::new();
    for folder in folders_in(&sandbox, "out") {
        dumped.extend(
            sandbox
                .command("--list --yaml")
                .arg(folder.join("case.yaml"))
                .run()
                .exits(0)
                .lines(),
        );
    }
    dumped.sort();
    assert_eq!(dumped, failed);

    fs::remove_file(sandbox.path("suite.yaml")).unwrap();
    let mut replayed = sandbox.run("--from journal.jsonl --list").exits(0).lines();
    replayed.sort();
    assert_eq!(replayed, failed);
}
