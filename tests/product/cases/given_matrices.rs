//! Tests `--matrix`, which runs the selected cases on a user's matrices.

use crate::support::{Sandbox, blas_suite, matrix_file, sparse_suite, text};

fn with_matrices() -> Sandbox {
    let sandbox = Sandbox::new();
    let suites = [
        sparse_suite("function: [csrmv, csrsv2], M: [5, 50], pattern: [half_full, long_row], diag_type: [ND, UD]"),
        sparse_suite("function: [csrsv2_bad_arg, gtsv2, identity], M: 5"),
        blas_suite("function: axpy, N: 3"),
    ];
    sandbox.write("suite.yaml", suites.concat());
    sandbox.write("gappy.mtx", matrix_file("real", 3, &["1 1 4", "3 1 1", "3 3 2"]));
    sandbox.write(
        "wide.mtx",
        "%%MatrixMarket matrix coordinate real general\n1 2 1\n1 2 3\n",
    );
    sandbox
}

#[test]
fn only_cases_that_use_it_run_and_each_only_once() {
    let sandbox = with_matrices();
    let ran = sandbox.run("--yaml suite.yaml --matrix gappy.mtx --results j").exits(0);
    let ran = ran.says("keeps 3 of 20 selected cases: 4 take no matrix, and 13 would repeat another");
    assert_eq!(sandbox.journal("j").counts(), [3, 0, 0, 0]);
    let table = Vec::from_iter(
        ran.lines()
            .into_iter()
            .skip_while(|line| line != "Cases on gappy.mtx:")
            .skip(2)
            .take(4),
    );
    let words = Vec::from_iter(
        table
            .iter()
            .map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
    );
    let filled = "missing diagonal entries were filled in with 1";
    assert_eq!(
        words,
        [
            "csrmv 1 0 0 0",
            "csrsv2 2 0 0 0",
            filled,
            "rows were scaled to a unit diagonal"
        ]
    );
}

#[test]
fn a_matrix_on_which_nothing_was_computed_is_not_green() {
    let sandbox = with_matrices();
    let run = |words| sandbox.run(&format!("--yaml suite.yaml {words}"));
    run("--filter *csrsv2* --matrix wide.mtx")
        .exits(4)
        .says("needs a square matrix");
    run("--filter *csrsv2* --matrix gappy.mtx --matrix wide.mtx")
        .exits(4)
        .says("one of the matrices");
    run("--filter *gtsv2*:*axpy* --matrix gappy.mtx")
        .exits(4)
        .says("no selected case takes a matrix");
    run("--matrix absent.mtx --matrix gappy.mtx")
        .exits(2)
        .says("absent.mtx");
}

#[test]
fn each_file_has_its_own_cases_which_shard_and_rerun() {
    let sandbox = with_matrices();
    let words = "--yaml suite.yaml --filter *csrmv* --matrix gappy.mtx --matrix wide.mtx";
    for shard in 0..2 {
        sandbox
            .run(&format!("{words} --shard {shard}/2 --results {shard}.jsonl"))
            .exits(0);
    }
    sandbox
        .run("merge 0.jsonl 1.jsonl --results all")
        .exits(0)
        .says("Cases on gappy.mtx")
        .says("Cases on wide.mtx");
    assert_eq!(
        Vec::from_iter(sandbox.journal("all").cases().map(|case| case["values"].clone())),
        [6, 2]
    );

    let journal = sandbox.journal_of(&format!("{words} --inject no-op@*_on_2_wide"), 1);
    let rerun = text(journal.only_failure(), "rerun");
    assert!(rerun.contains("wide.mtx") && !rerun.contains("gappy"), "{rerun}");
    let (_, rerun_words) = rerun.split_once(' ').unwrap();
    assert_eq!(
        sandbox.journal_of(&rerun_words.replace('\'', ""), 1).counts(),
        [0, 1, 0, 0]
    );
}
