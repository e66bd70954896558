//! Tests that the suites catch plausible but wrong algorithms, which only well-chosen inputs can show.

use crate::support::variants::{journal_with_wrong_algorithm, routines_with_mismatches, with_wrong_algorithm};
use crate::support::{Run, Sandbox, blas_suite, sparse_suite, text};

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
        let journal = journal_with_wrong_algorithm(&Sandbox::new(), definition, &format!("--filter {filter}"), None);
        assert_eq!(
            Vec::from_iter(routines_with_mismatches(&journal)),
            routines,
            "{definition}"
        );
    }
}

#[test]
#[ignore = "long"]
fn an_unordered_solver_fails_every_case_of_any_size_and_either_kind_of_data() {
    let kinds = "initialization: [rand_int, hpl]";
    let triangles = "uplo: [L, U], transA: [N, T], diag: [N, U]";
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
    let journal = journal_with_wrong_algorithm(&sandbox, "UNORDERED_SOLVER 1", "--yaml suite.yaml", None);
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
        .on_stack_variant(&with_wrong_algorithm("UNORDERED_SOLVER 1"), "--yaml suite.yaml")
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
    let journal = journal_with_wrong_algorithm(&sandbox, "ONE_TOO_FAR", "--yaml suite.yaml", None);
    assert_eq!(
        Vec::from_iter(journal.cases().map(|case| text(case, "cause"))),
        ["guard"; 5]
    );
}
