//! Tests the workers that are started for particular cases, and for particular libraries.

use std::process::Command;

use crate::support::variants::{identity_with, stack_journal};
use crate::support::{Run, Sandbox, blas_suite, stand_in, text};

/// A saxpy that prints its worker's process id, its `n`, and the value of `ROCBLAS_USE_HIPBLASLT`.
const RECORDS_ITS_WORKER: &str = r#"
    int rocblas_saxpy(void* handle, int n, float* alpha, float* x, int incx, float* y, int incy) {
        FILE* calls = fopen("calls.txt", "a");
        char* choice = getenv("ROCBLAS_USE_HIPBLASLT");
        fprintf(calls, "%d %d %s\n", getpid(), n, choice ? choice : "unset"), fclose(calls);
        return REAL(rocblas_saxpy)(handle, n, alpha, x, incx, y, incy);
    }"#;

/// Returns a sandbox with cases that alternate between the three choices. The size of each tells its choice.
fn with_hipblaslt_choices() -> Sandbox {
    let sandbox = Sandbox::new();
    let choices = "[{N: 1, use_hipblaslt: 1}, {N: 2, use_hipblaslt: -1}, {N: 3, use_hipblaslt: 0}]";
    let fields = format!("function: axpy, pointer_mode_device: false, incx: 1..4, arguments: {choices}");
    sandbox.write("suite.yaml", blas_suite(&fields));
    sandbox
}

/// Returns what each worker saw, in the order in which they ran.
fn workers(sandbox: &Sandbox) -> Vec<String> {
    let calls = sandbox.read("calls.txt");
    let mut lines: Vec<&str> = calls.lines().collect();
    lines.dedup();
    lines
        .iter()
        .map(|line| line.split_once(' ').unwrap().1.to_owned())
        .collect()
}

#[test]
fn cases_that_need_a_variable_share_one_worker_that_has_it() {
    let sandbox = with_hipblaslt_choices();
    let journal = stack_journal(&sandbox, RECORDS_ITS_WORKER, "--yaml suite.yaml", 0);
    assert_eq!(journal.counts(), [12, 0, 0, 0]);
    assert_eq!(workers(&sandbox), ["2 unset", "1 1", "3 0"]);
}

#[test]
fn a_repeat_does_not_overtake_the_postponed_cases_of_the_one_before() {
    let sandbox = with_hipblaslt_choices();
    let journal = sandbox.journal_of("--yaml suite.yaml --gtest_repeat=3 --jobs 1", 0);
    let repeats: Vec<u64> = journal.cases().map(|case| case["repeat"].as_u64().unwrap()).collect();
    assert_eq!(repeats.len(), 36);
    assert!(repeats.is_sorted(), "{repeats:?}");
}

#[test]
fn postponed_cases_are_reported_when_the_run_stops_early_and_are_rerun_in_their_environment() {
    let sandbox = with_hipblaslt_choices();
    let stopped = sandbox.journal_of("--yaml suite.yaml --gtest_fail_fast --inject no-op@*_2_1_0_1_1", 1);
    assert_eq!(stopped.cases().count(), 12);
    assert!(stopped.with_outcome("not_run").len() >= 8);

    let crashed = sandbox.journal_of("--yaml suite.yaml --inject segfault@*_r_1_1_0_2_1", 1);
    assert_eq!(crashed.counts(), [11, 1, 0, 0]);
    assert_eq!(crashed.only_failure()["recurs"], "always");
}

#[test]
fn in_one_process_such_a_case_runs_only_if_the_variable_is_set() {
    let sandbox = with_hipblaslt_choices();
    let mut command = sandbox.command("--yaml suite.yaml --in-process --results journal.jsonl");
    command.env("ROCBLAS_USE_HIPBLASLT", "1").run().exits(0);
    let journal = sandbox.journal("journal.jsonl");
    assert_eq!(journal.counts(), [8, 0, 4, 0]);
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("ROCBLAS_USE_HIPBLASLT"));
}

/// Returns a runtime that refuses an allocation of over 5 MB while `condition` holds. It can test `large_count`.
fn out_of_memory_if(condition: &str) -> String {
    format!(
        "int hipMalloc(void** pointer, size_t bytes) {{
            static int large_count;
            if (bytes > 5000000 && (++large_count, {condition})) return 2;
            return REAL(hipMalloc)(pointer, bytes);
        }}"
    )
}

#[test]
fn a_case_without_device_memory_is_tried_in_a_new_worker_and_then_skipped() {
    let sandbox = Sandbox::new();
    let fields = "function: scal, pointer_mode_device: false, N: [1300000, 5, 2700000]";
    sandbox.write("suite.yaml", blas_suite(fields));
    let words = "--yaml suite.yaml --jobs 1";
    let leaky = stack_journal(&sandbox, &out_of_memory_if("large_count > 1"), words, 0);
    assert_eq!(leaky.counts(), [3, 0, 0, 0]);
    assert!(
        leaky
            .0
            .iter()
            .any(|line| line["type"] == "note" && text(line, "text").contains("tried again"))
    );

    let full = stack_journal(&sandbox, &out_of_memory_if("1"), words, 0);
    assert_eq!(full.counts(), [1, 0, 2, 0]);
    assert!(text(full.with_outcome("skipped")[0], "reason").contains("no memory left"));
}

#[test]
fn a_library_that_says_it_has_no_memory_on_an_empty_device_fails() {
    let sandbox = Sandbox::with_tiny_suite(3);
    let journal = stack_journal(&sandbox, &identity_with("if (n == 2) return 2"), "--yaml tiny.yaml", 1);
    assert_eq!(journal.counts(), [5, 1, 0, 0]);
}

#[test]
fn a_worker_may_write_no_core_file() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let source = identity_with("struct rlimit limit; getrlimit(RLIMIT_CORE, &limit); if (limit.rlim_max) return 7");
    stack_journal(
        &sandbox,
        &format!("#include <sys/resource.h>\n{source}"),
        "--yaml tiny.yaml",
        0,
    );
}

#[test]
fn a_library_built_with_address_sanitizer_runs_and_its_findings_fail_their_cases() {
    let sandbox = Sandbox::with_tiny_suite(3);
    let overflows = identity_with("char* volatile bytes = malloc(1); if (n == 2) bytes[1] = 0; free(bytes)");
    sandbox.build_library("plain.so", &overflows, &["hipsparse"]);
    let lib = stand_in::rocm().join("lib");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-fsanitize=address", "-Wl,--no-as-needed", "-o"]);
    compiler.args([
        sandbox.path("sanitized.so"),
        sandbox.path("plain.c"),
        lib.join("libhipsparse.so"),
    ]);
    compiler.run().exits(0);

    let words = "--yaml tiny.yaml --sparse-library sanitized.so --jobs 1 --results journal.jsonl";
    sandbox
        .on_hip(stand_in::rocm(), words)
        .run()
        .exits(1)
        .says("heap-buffer-overflow");
    assert_eq!(sandbox.journal("journal.jsonl").counts(), [5, 1, 0, 0]);
}
