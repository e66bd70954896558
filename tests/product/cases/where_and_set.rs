//! Tests `--where` and `--set`, which choose and change cases by their fields.

#[cfg(unix)]
use crate::support::Run;
use crate::support::{Sandbox, blas_suite, identity, text};

#[test]
fn where_keeps_the_cases_with_such_a_field() {
    let sandbox = Sandbox::with_tiny_suite(12);
    let list = |words: &str| sandbox.run(&format!("--yaml tiny.yaml --list --filter *identity* {words}"));
    assert_eq!(list("--where N=1?").exits(0).lines(), [10, 11, 12].map(identity));
    assert_eq!(list("--where N=1? --where N=*2").exits(0).lines(), [identity(12)]);
    list("--where N=99").exits(4);
    list("--where filenam=grid").exits(2).says("filename");
}

#[test]
fn set_takes_values_lists_and_ranges() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let list = |words: &str| sandbox.run(&format!("--yaml tiny.yaml --list --filter *identity* {words}"));
    assert_eq!(
        list("--set N=[7,30..32]").exits(0).lines(),
        [7, 30, 31, 32].map(identity)
    );
    list("--set N=many").exits(2).says("--set N=many");
    list("--set N=1..9000000").exits(2).says("limit");
    list("--set beta=2").exits(0).says("no selected case reads `beta`");
}

#[test]
fn a_changed_size_keeps_its_case_valid() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: gemv, transA: N, M: 4, N: 3, lda: 6"),
    );
    let journal = sandbox.journal_of("--yaml suite.yaml --set M=50", 0);
    assert!(
        journal
            .cases()
            .all(|case| text(case, "name").contains("_N_50_3_1_52_") && case["values"] == 100)
    );
}

#[test]
fn shards_of_changed_cases_add_up_only_with_their_like() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for (file, words) in [
        ("0", "0/2 --set own_stream=true"),
        ("1", "1/2 --set own_stream=true"),
        ("other", "1/2 --set own_stream=false"),
    ] {
        sandbox
            .run(&format!(
                "--yaml tiny.yaml --filter *axpy* --set N=5..8 --results {file} --shard {words}"
            ))
            .exits(0);
    }
    sandbox.run("merge 0 1").exits(0);
    sandbox.run("merge 0 other").exits(2);
}

#[cfg(unix)]
#[test]
fn a_changed_case_has_a_rerun_line_that_fails_alike() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let journal = sandbox.journal_of(
        "--yaml tiny.yaml --filter *axpy* --set N=9 --seed 4 --inject wrong-element@*",
        1,
    );
    let rerun = format!("{} --results again", text(journal.only_failure(), "rerun"));
    sandbox.command_of("sh", "-c").arg(rerun).run().exits(1);
    assert_eq!(
        sandbox.journal("again").only_failure()["message"],
        journal.only_failure()["message"]
    );
}

#[test]
fn a_filter_that_is_only_the_end_of_a_name_says_so() {
    let ran = Sandbox::with_tiny_suite(2)
        .run("--yaml tiny.yaml --filter blas1/quick_tiny_f32_r_2_1_0_1_1")
        .exits(4);
    ran.says("is only the end of a name, such as _/axpy.blas1/quick_tiny_f32_r_2_1_0_1_1");
}
