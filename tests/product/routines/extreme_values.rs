//! Tests that extreme values and pivots near zero are never blamed on the library, and hide none of its faults.

use crate::support::{Journal, Sandbox, blas_suite, matrix_file, sparse_suite, text};

fn on_matrix(fields: &str, matrix: &str, words: &str, status: i32) -> Journal {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite(fields));
    sandbox.write("mine.mtx", matrix);
    sandbox.journal_of(
        &format!("--yaml suite.yaml --matrix mine.mtx --reruns 0 {words}"),
        status,
    )
}

#[track_caller]
fn is_skipped_for(journal: &Journal, words: &str) {
    assert!(
        journal.cases().count() > 0 && journal.cases().all(|case| text(case, "reason").contains(words)),
        "{:#?}",
        journal.0
    );
}

#[test]
fn an_infinite_scalar_must_show_in_the_result() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: axpy, precision: *floats, N: 3, alpha: [.inf, -.inf]"),
    );
    assert_eq!(sandbox.journal_of("--yaml suite.yaml", 0).counts(), [8, 0, 0, 0]);
    assert_eq!(
        sandbox
            .journal_of("--yaml suite.yaml --reruns 0 --inject no-op@*", 1)
            .counts(),
        [0, 8, 0, 0]
    );
}

#[test]
fn an_entry_that_the_type_cannot_hold_is_a_skip_only_in_that_type() {
    let huge = matrix_file("real", 1, &["1 1 1e300"]);
    is_skipped_for(
        &on_matrix("function: spmv_csr, precision: [*f32, *c32]", &huge, "", 4),
        "do not fit the type",
    );
    assert_eq!(
        on_matrix("function: spmv_csr, precision: [*f64, *c64]", &huge, "", 0).counts(),
        [2, 0, 0, 0]
    );
}

#[test]
fn an_odd_entry_leaves_the_other_rows_checked() {
    let fields = "function: spmv_csr, precision: *floats, alpha: 8, beta: 1";
    for entry in ["nan", "inf", "3e38", "1e-42"] {
        let matrix = matrix_file("real", 2, &[&format!("1 1 {entry}"), "2 2 5"]);
        assert_eq!(on_matrix(fields, &matrix, "", 0).counts()[1], 0, "{entry}");
        assert_eq!(
            on_matrix(fields, &matrix, "--inject no-op@*", 1).counts(),
            [0, 4, 0, 0],
            "{entry}"
        );
    }
}

#[test]
fn a_solution_that_overflows_is_a_skip_and_one_that_does_not_is_checked() {
    let entries = Vec::from_iter((1..=100).flat_map(|row| [format!("{row} {row} 1"), format!("{} {row} -5", row + 1)]));
    let growing = matrix_file("real", 101, &Vec::from_iter(entries.iter().map(String::as_str)));
    is_skipped_for(
        &on_matrix("function: csrsv2, precision: *f32", &growing, "", 4),
        "do not fit the type",
    );
    on_matrix("function: csrsv2, precision: *f64", &growing, "", 0);
    on_matrix("function: csrsv2, precision: *f64", &growing, "--inject no-op@*", 1);
}

#[test]
fn a_pivot_within_its_bound_of_zero_may_go_either_way() {
    // Each is the Laplacian of a path, whose last pivot is 0 but for rounding.
    for [first, second] in [[7, 3], [3, 5], [11, 7], [6, 13]] {
        let entries = [
            (1, 1, first),
            (2, 2, first + second),
            (3, 3, second),
            (1, 2, -first),
            (2, 1, -first),
            (2, 3, -second),
            (3, 2, -second),
        ];
        let entries = entries.map(|(row, col, value)| format!("{row} {col} {value}"));
        let matrix = matrix_file("real", 3, &entries.each_ref().map(String::as_str));
        let fields = "function: [csric02, csrilu02, bsric02, bsrilu02], precision: *floats";
        assert_eq!(on_matrix(fields, &matrix, "", 0).counts(), [16, 0, 0, 0]);
    }
}

#[test]
fn a_clear_breakdown_must_still_be_reported() {
    let indefinite = matrix_file("real", 2, &["1 1 1", "2 1 2", "2 2 3"]);
    assert_eq!(
        on_matrix("function: bsric02", &indefinite, "", 0).with_outcome("passed")[0]["no_values"],
        "breakdown"
    );
    let singular = matrix_file("real", 2, &["1 1 0", "2 2 3"]);
    assert_eq!(
        on_matrix("function: csric02", &singular, "", 0).with_outcome("passed")[0]["no_values"],
        "breakdown"
    );
}

#[test]
fn a_negative_pivot_is_a_skip_where_its_report_is_not_promised_or_not_asked_for() {
    let indefinite = matrix_file("real", 3, &["1 1 -1", "2 2 3", "3 3 1"]);
    is_skipped_for(
        &on_matrix("function: csric02", &indefinite, "", 4),
        "reports only zero pivots",
    );
    is_skipped_for(
        &on_matrix("function: bsric02, pivot: numerical_zero", &indefinite, "", 4),
        "before the zero",
    );
}

#[test]
fn cholesky_skips_a_diagonal_that_is_not_real() {
    let matrix = matrix_file("complex", 1, &["1 1 4 0.5"]);
    is_skipped_for(
        &on_matrix("function: csric02, precision: *complexes", &matrix, "", 4),
        "diagonal is not real",
    );
}

#[test]
fn a_descriptor_of_a_matrix_with_no_entries_passes() {
    let fields = "function: [spmat_descr, const_spmat_descr], formatA: [csr, csc, coo]";
    assert_eq!(
        on_matrix(fields, &matrix_file("real", 3, &[]), "", 0).counts(),
        [6, 0, 0, 0]
    );
}

#[test]
fn parameters_that_no_library_takes_are_the_suites_fault() {
    let sandbox = Sandbox::new();
    let tests = [
        "function: [prune_csr2csr_by_percentage, prune_dense2csr_by_percentage], percentage: [-1, 100.5, .NaN]",
        "function: [prune_csr2csr, prune_dense2csr], threshold: -0.5",
        "function: csr2csr_compress, alpha: -2",
        "function: [gtsv2_nopivot, gtsv2_strided_batch], M: 6, pivot: numerical_zero",
        "function: csrilu02, numericboost: 1, boostval: 0",
    ];
    sandbox.write("suite.yaml", tests.map(sparse_suite).concat());
    is_skipped_for(&sandbox.journal_of("--yaml suite.yaml", 4), "the suite");
}

#[test]
fn a_batch_too_large_for_memory_is_skipped_even_if_its_members_overlap() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: dot_strided_batched, N: 5, batch_count: 100000000000, api: C_64"),
    );
    is_skipped_for(&sandbox.journal_of("--yaml suite.yaml", 4), "memory");
}

#[test]
#[ignore = "long"]
fn threads_and_streams_run_in_full_up_to_their_limit_and_may_capture_graphs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "many.yaml",
        blas_suite("function: scal, N: 10, threads: 8, streams: [8, 9]"),
    );
    let journal = sandbox.journal_of("--yaml many.yaml", 0);
    assert_eq!(journal.with_outcome("passed")[0]["values"], 10 * 64 * 2);
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("limit of 64"));
    sandbox.write(
        "graphs.yaml",
        blas_suite("function: gemv, transA: T, M: 20, N: 20, graph_test: true, threads: 4"),
    );
    assert_eq!(
        sandbox.journal_of("--yaml graphs.yaml --gtest_repeat 100", 0).counts(),
        [100, 0, 0, 0]
    );
}

#[test]
fn a_sparse_library_may_multiply_an_infinite_entry_by_a_zero_alpha() {
    let matrix = matrix_file("real", 2, &["1 1 inf", "2 2 5"]);
    let journal = on_matrix("function: [spmv_csr, csrgeam2], alpha: 0, beta: 1", &matrix, "", 4);
    is_skipped_for(&journal, "do not fit the type");
}

#[test]
fn a_product_of_matrices_may_scale_an_entry_first() {
    let matrix = matrix_file("real", 2, &["1 1 1e308", "2 1 1e-200"]);
    let journal = on_matrix("function: spgemm_csr, precision: *f64, alpha: 7", &matrix, "", 4);
    is_skipped_for(&journal, "do not fit the type");
}
