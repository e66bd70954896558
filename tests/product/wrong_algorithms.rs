//! Plausible but wrong algorithms, which only telling inputs and well-chosen cases can show.

use std::collections::BTreeSet;

use crate::support::{Journal, Run, Sandbox, blas_suite, shared, sparse_suite, text};

fn library_with(definition: &str) -> String {
    format!(
        "#define {definition}\n{}",
        include_str!("../fixtures/wrong_algorithms.c")
    )
}

/// A run that must fail, on a library with the fault that `definition` switches on.
fn failing(sandbox: &Sandbox, definition: &str, words: &str, suite: Option<&std::path::Path>) -> Journal {
    let mut command = sandbox.on_stack_variant(
        &library_with(definition),
        &format!("{words} --gtest_brief --reruns 0 --results run.jsonl"),
    );
    if let Some(suite) = suite {
        command.arg("--yaml").arg(suite);
    }
    command.run().exits(1);
    sandbox.journal("run.jsonl")
}

fn routines_with_mismatches(journal: &Journal) -> BTreeSet<&str> {
    let mismatches = journal.cases().filter(|case| case["cause"] == "mismatch");
    mismatches
        .filter_map(|case| text(case, "name").split(['/', '.']).nth(1))
        .collect()
}

#[test]
#[ignore = "long"]
fn each_fails_the_quick_tier() {
    for (definition, filter, routines) in [
        (
            "UNORDERED_SOLVER 100",
            "_/t?sv.*quick*f32_r*:_/trsm.*quick*f32_r*:_/trtri.*quick*f32_r*:quick/csrsv2.*/f32_r*",
            &["csrsv2", "tbsv", "tpsv", "trsm", "trsv", "trtri"][..],
        ),
        ("LOST_TAIL", "_/gemm.*quick*f32_r*", &["gemm"]),
        (
            "NARROW_BATCH_INDEX",
            "_/axpy_strided_batched.*quick*f32_r*",
            &["axpy_strided_batched"],
        ),
        (
            "WRONG_CONJUGATE",
            "_/gemv.*quick*f32_c*:quick/csrmv.*/f32_c*",
            &["csrmv", "gemv"],
        ),
        ("STALE_ANALYSIS", "quick/spmv_csr_both_ways.*", &["spmv_csr_both_ways"]),
    ] {
        let journal = failing(&Sandbox::new(), definition, &format!("--filter {filter}"), None);
        assert_eq!(
            Vec::from_iter(routines_with_mismatches(&journal)),
            routines,
            "{definition}"
        );
    }
}

#[test]
#[ignore = "long"]
fn each_fails_upstreams_suites_where_they_have_such_a_case() {
    for (definition, file, filter) in [
        ("UNORDERED_SOLVER 1", "rocblas/trsv_gtest.yaml", "_/trsv.*quick*f32_r*"),
        ("UNORDERED_SOLVER 1", "rocblas/tbsv_gtest.yaml", "_/tbsv.*quick*f32_r*"),
        ("UNORDERED_SOLVER 1", "rocblas/tpsv_gtest.yaml", "_/tpsv.*quick*f32_r*"),
        (
            "UNORDERED_SOLVER 1",
            "rocblas/trsm_gtest.yaml",
            "_/trsm.*quick*small*f32_r*",
        ),
        (
            "UNORDERED_SOLVER 1",
            "rocblas/trtri_gtest.yaml",
            "_/trtri.*quick*f32_r*",
        ),
        ("LOST_TAIL", "rocblas/gemm_gtest.yaml", "_/gemm.*quick*f32_r*"),
        ("WRONG_CONJUGATE", "rocblas/gemv_gtest.yaml", "_/gemv.*quick*f32_c*"),
        ("WRONG_CONJUGATE", "hipsparse/test_csrmv.yaml", "quick/csrmv.*/f32_c*"),
    ] {
        let Some(suite) = shared(&format!("upstream-suites/{file}")) else {
            return;
        };
        let journal = failing(
            &Sandbox::new(),
            definition,
            &format!("--filter {filter} --gtest_fail_fast"),
            Some(&suite),
        );
        assert_eq!(routines_with_mismatches(&journal).len(), 1, "{definition} in {file}");
    }
}

#[test]
#[ignore = "long"]
fn an_unordered_solver_fails_every_case_of_any_size_and_either_kind_of_data() {
    let (kinds, triangles) = (
        "initialization: [rand_int, hpl]",
        "uplo: [L, U], transA: [N, T], diag: [N, U]",
    );
    let suite = [
        blas_suite(&format!(
            "function: [trsv, tpsv], N: [33, 257, 1500], {triangles}, {kinds}"
        )),
        blas_suite(&format!(
            "function: tbsv, N: [33, 1500], K: [1, 2, 30], {triangles}, {kinds}"
        )),
        blas_suite(&format!(
            "function: trsm, side: L, M: [33, 1500], N: 2, alpha: [2, 5], {triangles}, {kinds}"
        )),
        blas_suite(&format!(
            "function: trtri, N: [33, 300], uplo: [L, U], diag: [N, U], {kinds}"
        )),
        sparse_suite(&format!(
            "function: csrsv2, M: [100, 1500], pattern: [half_full, band], fill_mode: [L, U], {kinds}"
        )),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", suite.concat());
    let journal = failing(&sandbox, "UNORDERED_SOLVER 1", "--yaml suite.yaml", None);
    let others = Vec::from_iter(
        journal
            .cases()
            .filter(|case| case["cause"] != "mismatch")
            .map(|case| text(case, "name")),
    );
    assert!(others.is_empty(), "{others:#?}");
}

#[test]
fn the_unordered_solver_is_right_where_no_unknown_waits_for_another_that_waits() {
    let sandbox = Sandbox::new();
    let fields = "function: [trsv, tpsv, tbsv, trsm, trtri], side: L, M: 2, N: 2, K: 1, uplo: [L, U], transA: [N, T]";
    let suite = blas_suite(&format!("{fields}, diag: [N, U]")) + &sparse_suite("function: csrsv2, M: 2, pattern: band");
    sandbox.write("suite.yaml", suite);
    sandbox
        .on_stack_variant(&library_with("UNORDERED_SOLVER 1"), "--yaml suite.yaml")
        .run()
        .exits(0);
}

#[test]
fn poison_that_is_moved_from_one_array_to_another_is_a_stray_write() {
    let sandbox = Sandbox::new();
    let ends = blas_suite("function: [copy, swap], N: [5, 3000000]");
    sandbox.write(
        "suite.yaml",
        ends + &blas_suite("function: copy, precision: *f64, N: 5, incx: 2, incy: 2"),
    );
    let journal = failing(&sandbox, "ONE_TOO_FAR", "--yaml suite.yaml", None);
    assert_eq!(
        Vec::from_iter(journal.cases().map(|case| text(case, "cause"))),
        ["guard"; 5]
    );
}
