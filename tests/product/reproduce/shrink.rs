//! Tests `--trace`, `--dump` and `shrink` on libraries with real faults.

use crate::support::variants::{POINTER_MODE, csrmv_with, with_csrmv};
use crate::support::{Ran, Run, Sandbox, matrix_file, sparse_suite, text};

fn shrink(sandbox: &Sandbox, fault: &str, words: &str) -> Ran {
    sandbox
        .on_variant(
            &csrmv_with(fault),
            &format!("shrink --yaml suite.yaml --out out {words}"),
        )
        .run()
        .exits(1)
}

#[test]
fn a_wrong_result_shrinks_to_its_edge() {
    let sandbox = with_csrmv("M: [300, 400], N: 250, transA: T, baseA: 1b, alpha: -1.5, beta: 2, pattern: half_full");
    shrink(&sandbox, "if (m > 6) return 0;", "").says("Fault 1 of 1, in 2 cases");
    let case = sandbox.read("out/csrmv-mismatch/case.yaml");
    assert!(
        case.contains("M: 7,") && case.contains("N: 1,") && !case.contains("transA") && !case.contains("baseA"),
        "{case}"
    );
    sandbox
        .on_variant(
            &csrmv_with("if (m > 6) return 0;"),
            "--yaml out/csrmv-mismatch/case.yaml --seed 9",
        )
        .run()
        .exits(1);
    assert!(
        sandbox
            .read("out/csrmv-mismatch/README.md")
            .starts_with("# hipsparseScsrmv gives a wrong result")
    );
    assert!(sandbox.read("out/csrmv-mismatch/repro.c").lines().count() <= 120);
}

#[test]
fn padding_that_is_written_in_the_first_pointer_mode_shrinks_in_that_mode() {
    let gemmi = "int hipsparseSgemmi(void* h, int m, int n, int k, int nnz, void* alpha, void* a, int lda, void* values,
                            void* offsets, void* rows, void* beta, float* c, int ldc) {
            if (!is_device_mode(h)) REAL(hipsparseSgemmi)(h, m, n, k, nnz, alpha, a, lda, values, offsets, rows, beta, c, m);
            return REAL(hipsparseSgemmi)(h, m, n, k, nnz, alpha, a, lda, values, offsets, rows, beta, c, ldc);
        }";
    let source = &[POINTER_MODE, gemmi].concat();
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: gemmi, M: 9, N: 8, K: 7, ldc: 200, pattern: half_full"),
    );
    let ran = sandbox
        .on_variant(source, "shrink --yaml suite.yaml --out out")
        .run()
        .exits(1);
    ran.says("the last calls, in host pointer mode");
    assert!(sandbox.read("out/gemmi-guard/case.yaml").contains("ldc: 2,"));
}

#[test]
fn a_sequence_on_one_descriptor_is_cut_to_the_turns_that_it_needs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: spmv_csr_reuse_descr, M: 9, N: 8, beta: 2"),
    );
    sandbox
        .run("shrink --yaml suite.yaml --inject segfault@* --out out")
        .exits(1);
    assert!(
        sandbox
            .read("out/spmv_csr_reuse_descr-crash/case.yaml")
            .contains("turns: 1")
    );
}

#[test]
fn a_crash_shows_its_call_and_frames_and_shrinks() {
    let sandbox = with_csrmv("M: 200, N: 100, pattern: half_full");
    let ran = shrink(&sandbox, "if (n > 2) *(volatile int*) 0 = 1;", "");
    ran.says("m=200, n=100")
        .says("the library's frames:\n  variant.so(hipsparseScsrmv+");
    assert!(sandbox.read("out/csrmv-crash/case.yaml").contains("N: 3,"));
}

#[test]
#[ignore = "long"]
fn a_failure_that_needs_an_earlier_case_keeps_only_that_one() {
    let sandbox = with_csrmv("M: [3, 40, 4, 5], N: [6], pattern: half_full, beta: 2");
    let fault = "static int is_corrupt; if (m > 20) is_corrupt = 1; else if (is_corrupt) return 0;";
    shrink(&sandbox, fault, "--jobs 1").says("recurs: after_predecessor");
    let case = sandbox.read("out/csrmv-mismatch/case.yaml");
    assert!(case.matches("function: csrmv").count() == 2, "{case}");
    assert!(
        sandbox
            .read("out/csrmv-mismatch/repro.c")
            .contains("NON_TRANSPOSE, 21, 1,")
    );
}

#[test]
fn a_dumped_case_has_the_data_of_its_seed_and_matrix() {
    let sandbox = with_csrmv("M: 9, N: 9, alpha: 2");
    sandbox.write("mine.mtx", matrix_file("real", 3, &["1 1 4", "2 1 -1", "3 3 0.5"]));
    let first = sandbox.journal_of(
        "--yaml suite.yaml --matrix mine.mtx --seed 8 --inject no-op@* --dump dump",
        1,
    );
    std::fs::remove_file(sandbox.path("mine.mtx")).unwrap();
    let folder = std::fs::read_dir(sandbox.path("dump"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    sandbox
        .command("--inject no-op@* --results again --yaml")
        .arg(folder.join("case.yaml"))
        .run()
        .exits(1);
    assert_eq!(
        text(sandbox.journal("again").only_failure(), "message"),
        text(first.only_failure(), "message")
    );
}

#[test]
fn the_trace_survives_a_crash() {
    let sandbox = with_csrmv("M: 5, N: 4, pattern: half_full");
    let ran = sandbox
        .on_variant(&csrmv_with("abort();"), "--yaml suite.yaml --trace --reruns 0")
        .run()
        .exits(1);
    ran.says("|   hipsparseCreateMatDescr(")
        .says("|   hipsparseScsrmv(handle, transA=HIPSPARSE_OPERATION_NON_TRANSPOSE, m=5, n=4");
}

#[test]
fn a_green_run_has_nothing_to_shrink() {
    with_csrmv("M: 5, N: 4")
        .run("shrink --yaml suite.yaml --out out")
        .exits(0)
        .says("There is no fault to shrink.");
}
