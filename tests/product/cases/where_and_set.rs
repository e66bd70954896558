//! Tests `--where`, `--function` and `--set`, which choose and change cases by their fields and calls.

use crate::support::{Run, Sandbox, blas_suite, identity, sparse_suite, text};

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
fn where_takes_comparisons_ranges_and_lists() {
    let sandbox = Sandbox::with_tiny_suite(12);
    let list = |words: &str| sandbox.run(&format!("--yaml tiny.yaml --list --filter *identity* {words}"));
    assert_eq!(
        list("--where N>=3,N<6 --where N!=4").exits(0).lines(),
        [3, 5].map(identity)
    );
    assert_eq!(list("--where N=[2,11..40]").exits(0).lines(), [2, 11, 12].map(identity));
    list("--where N>=many").exits(2).says("must compare with a number");
    list("--where filename>3").exits(2).says("only a number");
    list("--where f46_r").exits(2).says("no type, pattern or flag");
}

#[test]
fn where_selects_the_cases_of_a_known_bug_on_any_machine() {
    let sandbox = Sandbox::new();
    let suite = sparse_suite("function: [spmv_csr, csrmv], M: 5, N: 4, transA: [NT, T]");
    sandbox.write("suite.yaml", suite + &blas_suite("function: gemv, transA: T"));
    let list = |condition: &str| sandbox.run(&format!("--yaml suite.yaml --list --where {condition}"));
    let names = list("known_bug=transposed-spmv").exits(0).lines();
    assert!(
        matches!(&names[..], [only] if only.contains("spmv_csr") && only.contains("_T_")),
        "{names:?}"
    );
    assert_eq!(list("known_bug!=transposed-*").exits(0).lines().len(), 4);
    list("known_bug=transposed-smpv")
        .exits(2)
        .says("did you mean `transposed-spmv`?");
}

#[test]
fn what_a_summary_says_that_failures_share_selects_exactly_them() {
    let sandbox = Sandbox::new();
    let sparse = "function: csrmv, precision: *reals, M: [3, 9], N: 7, transA: [NT, T], beta: [0, 2], \
                  pattern: [half_full, band]";
    let blas = "name: t, function: gemm_ex, precision: [*i8_to_i32, *f32, *c32, *c64], M: 4, N: 4, K: 4, transA: N, \
                transB: [N, T, C], outofplace: [false, true]";
    sandbox.write("sparse.yaml", sparse_suite(sparse));
    sandbox.write("blas.yaml", blas_suite(blas));
    for (suite, faulty, shared) in [
        ("sparse", "transA=NT,M=9", "M = 9, not transposed"),
        (
            "sparse",
            "compute_type=f64_r,beta=2,pattern=band",
            "f64_r, beta = 2, band",
        ),
        ("blas", "a_type=*_c,transB!=N", "complex, B transposed"),
        ("blas", "a_type=i8_r,outofplace=true", "i8_r,i32_r, outofplace"),
        ("blas", "a_type=*_r,transB=T", "real, transB = T"),
    ] {
        let mut run = sandbox.command(&format!("--yaml {suite}.yaml --reruns 0"));
        let list = |conditions: &str| {
            let mut list = sandbox.command(&format!("--yaml {suite}.yaml --list --where"));
            list.arg(conditions).run().exits(0).lines()
        };
        let names = list(faulty);
        run.args(names.iter().map(|name| format!("--inject=wrong-element@{name}")));
        let summary = run.run().exits(1).stdout;
        let (_, pasted) = summary.lines().find_map(|line| line.split_once(" that ran; ")).unwrap();
        assert!(shared.split(", ").all(|factor| pasted.contains(factor)), "{pasted}");
        assert_eq!(list(pasted), names, "{pasted}");
    }
}

#[test]
fn function_keeps_the_cases_that_call_it() {
    let sandbox = Sandbox::new();
    let suites = [
        sparse_suite("function: [spmv_csr, spmv_coo, csrmv], M: 2000000000, N: 4, call_preprocess: [false, true]"),
        blas_suite(
            "name: t, function: [gemm, gemm_batched, gemm_bad_arg], precision: *reals, transA: N, transB: N, \
             api: [C, C_64]",
        ),
    ];
    sandbox.write("suite.yaml", suites.concat());
    let list = |words: &str| sandbox.run(&format!("--yaml suite.yaml --list {words}"));
    for (functions, same_cases) in [
        ("hipsparseSpMV", "--filter *spmv_c*"),
        ("cusparseSpMV_preprocess", "--filter *spmv_c* --where call_preprocess"),
        (
            "hipsparseCreateCoo --function hipsparseScsrmv",
            "--filter *spmv_coo*:*csrmv*",
        ),
        ("rocblas_?gemm", "--where function=[gemm,gemm_bad_arg],api=C"),
        (
            "rocblas_dgemm_batched_64",
            "--where function=gemm_batched,api=C_64,types=f64_r",
        ),
    ] {
        assert_eq!(
            list(&format!("--function {functions}")).exits(0).lines(),
            list(same_cases).exits(0).lines(),
            "{functions}"
        );
    }
    list("--function rocblas_zgemm").exits(4).says("--function keeps 0 of");
    list("--function hipsparseSpmv")
        .exits(2)
        .says("did you mean `hipsparseSpMV`?");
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
