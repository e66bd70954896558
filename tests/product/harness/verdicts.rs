//! Tests that every corrupted result is caught, and that a failure says enough to be reproduced.

use crate::support::{Run, Sandbox, blas_suite, sparse_suite, text};

#[test]
#[ignore = "long"]
fn self_check_misses_nothing() {
    Sandbox::new().run("self-check").exits(0).never_says("missed");
}

#[test]
fn self_check_shows_what_upstreams_rules_let_through() {
    let ran =
        Sandbox::new().run("self-check --tolerance upstream --filter quick/spmv_csr.*f32_r_f32_r_f32_r_f32_r_31_*");
    ran.exits(1).says("low-precision got past");
}

#[test]
fn a_mismatch_gives_its_worst_element_and_both_verdicts() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: spmv_csr, M: 30, N: 8, pattern: half_full"),
    );
    let run = "--yaml suite.yaml --inject low-precision@*";
    let ran = sandbox
        .run(run)
        .exits(1)
        .says("of 30 elements are off in `y`")
        .says("worst element: index ");
    ran.says(", got ")
        .says(", expected ")
        .says(", bound ")
        .says("--tolerance upstream would accept this output");
    sandbox.run(&format!("{run} --tolerance upstream")).exits(0);
}

#[cfg(unix)]
#[test]
fn the_rerun_line_runs_one_case_from_anywhere_under_a_shards_variables() {
    let sandbox = Sandbox::new();
    let suite = sandbox.write(
        "it's $HOME/suite.yaml",
        blas_suite("name: 'a*b', function: axpy, N: 1..6, initialization: hpl"),
    );
    let shard = [
        ("GTEST_SHARD_INDEX", "1"),
        ("GTEST_TOTAL_SHARDS", "2"),
        ("GTEST_FILTER", "*axpy*"),
    ];
    sandbox
        .command("--seed 9 --inject no-op@*_r_4_* --results first.jsonl --yaml")
        .arg(suite)
        .envs(shard)
        .run()
        .exits(1);
    let first = sandbox.journal("first.jsonl");
    let mut shell = sandbox.command_of("sh", "-c");
    shell
        .arg(text(first.only_failure(), "rerun"))
        .current_dir("/")
        .envs(shard)
        .env_remove("SPARSE_TEST_BACKEND");
    shell
        .run()
        .exits(1)
        .says("Running 1 test from")
        .says(text(first.only_failure(), "message"));
}

#[test]
fn a_dump_holds_the_data_and_a_suite_that_fails_alike() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: spmv_csr, M: 7, N: 5, pattern: half_full"),
    );
    let first = sandbox.journal_of("--yaml suite.yaml --inject wrong-element@* --dump dump", 1);
    let folder = std::fs::read_dir(sandbox.path("dump"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    for (file, shape) in [
        ("input-matrix.mtx", "rows: 7\ncolumns: 5"),
        ("output.mtx", "rows: 7"),
        ("reference.mtx", "rows: 7"),
    ] {
        sandbox
            .command("matrices info")
            .arg(folder.join(file))
            .run()
            .exits(0)
            .says(shape);
    }
    let again = sandbox
        .command("--strict --inject wrong-element@* --yaml")
        .arg(folder.join("case.yaml"))
        .run();
    again
        .exits(1)
        .says(text(first.only_failure(), "name"))
        .says(text(first.only_failure(), "message"));
}

#[test]
fn bench_times_only_what_passed_and_restores_what_a_call_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: [gemm, gemm_bad_arg], transA: N, transB: N, M: [10, 11], N: 20, K: 30, beta: 2"),
    );
    let journal = sandbox.journal_of("--yaml suite.yaml --bench --inject no-op@*_11_20_*", 1);
    let timed = Vec::from_iter(journal.cases().filter_map(|case| case.get("speed")));
    let [speed] = timed[..] else {
        panic!("expected one timed case: {timed:?}")
    };
    assert_eq!(speed["bytes"], 4 * (10 * 30 + 30 * 20 + 10 * 20 + 2));
    assert_eq!(speed["operations"], 2.0 * 10.0 * 20.0 * 31.0);
    assert!(speed["seconds"].as_f64() > Some(0.0));
}

#[test]
fn no_scalar_of_a_suite_breaks_a_bad_argument_case() {
    let sandbox = Sandbox::new();
    let mut suite = String::new();
    for field in ["alpha", "alphai", "beta", "betai"] {
        let values = format!("precision: [*f32, *c32], {field}: [.nan, .inf]");
        suite += &blas_suite(&format!(
            "function: [gemv_bad_arg, axpy_bad_arg, gemm_bad_arg], {values}"
        ));
        suite += &sparse_suite(&format!("function: csrmv_bad_arg, {values}"));
    }
    suite += &sparse_suite("function: roti_bad_arg, c: .nan, s: .inf");
    suite += &sparse_suite("function: csrilu02_bad_arg, boostval: .nan, boosttol: .nan");
    sandbox.write("suite.yaml", suite);
    let journal = sandbox.journal_of("--yaml suite.yaml", 0);
    assert!(journal.cases().all(|case| case["outcome"] == "passed"));
}

#[test]
fn no_algorithm_of_a_suite_breaks_a_bad_argument_case() {
    let sandbox = Sandbox::new();
    let gemm = blas_suite("function: gemm_ex_bad_arg, algo: 1, solution_index: 99");
    sandbox.write(
        "suite.yaml",
        gemm + &sparse_suite("function: gtsv_interleaved_batch_bad_arg, gtsv_alg: 9"),
    );
    let journal = sandbox.journal_of("--yaml suite.yaml", 0);
    assert_eq!(journal.counts(), [1, 0, 1, 0]);
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("`gtsv_alg`"));
}
