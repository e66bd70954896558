//! Tests the program on libraries and runtimes that have real bugs, of which it is told nothing.

use crate::support::variants::{POINTER_MODE, gfx11_model, identity_with, stack_journal};
use crate::support::{Journal, Run, Sandbox, blas_suite, identity, sparse_suite, stand_in, text};

fn journal(sandbox: &Sandbox, source: &str, words: &str, status: i32) -> Journal {
    sandbox
        .on_variant(source, &format!("{words} --results journal.jsonl"))
        .run()
        .exits(status);
    sandbox.journal("journal.jsonl")
}

const SPMV: &str = "int hipsparseSpMV(void* handle, int op, void* alpha, void* a, void* x, void* beta, void* y, \
                    int type, int algorithm, void* buffer)";
const REAL_SPMV: &str = "return REAL(hipsparseSpMV)(handle, op, alpha, a, x, beta, y, type, algorithm, buffer);";
const APPLICATIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/suites/sparse/applications.yaml");

fn failures_in_applications(source: &str) -> Vec<serde_json::Value> {
    let sandbox = Sandbox::new();
    let words = "--filter quick/spmv_* --reruns 0 --results journal.jsonl";
    sandbox
        .on_variant(source, words)
        .args(["--yaml", APPLICATIONS])
        .run()
        .exits(1);
    sandbox
        .journal("journal.jsonl")
        .with_outcome("failed")
        .into_iter()
        .cloned()
        .collect()
}

#[test]
#[ignore = "long"]
fn a_transposed_product_that_needs_its_size_query_fails_as_jax_calls_it() {
    let failures = failures_in_applications(&format!(
        "static __thread void* prepared;
        int hipsparseSpMV_bufferSize(void* h, int op, void* al, void* a, void* x, void* b, void* y, int t, int g, void* size) {{
            prepared = a;
            return REAL(hipsparseSpMV_bufferSize)(h, op, al, a, x, b, y, t, g, size);
        }}
        int hipsparseDestroySpMat(void* a) {{ prepared = 0; return REAL(hipsparseDestroySpMat)(a); }}
        {SPMV} {{ if (op != 0 && prepared != a) *(volatile int*) 0 = 1; {REAL_SPMV} }}"
    ));
    assert!(
        failures
            .iter()
            .any(|case| text(case, "name").starts_with("quick/spmv_csr_jax.generic/f32_r_4_5_T"))
    );
    for case in failures {
        assert!(
            text(&case, "name").contains("_jax."),
            "only JAX's sequence meets this bug: {case}"
        );
        assert_eq!([text(&case, "cause"), text(&case, "call")], ["crash", "hipsparseSpMV"]);
    }
}

#[test]
fn a_product_that_reads_its_output_when_beta_is_zero_fails() {
    let failures = failures_in_applications(&format!(
        "{POINTER_MODE}
        {SPMV} {{ float nearly_zero = 1e-45f; if (!is_device_mode(handle) && type == 0 && *(float*) beta == 0) beta = &nearly_zero; {REAL_SPMV} }}"
    ));
    assert!(
        failures
            .iter()
            .any(|case| text(case, "name").starts_with("quick/spmv_csr_jax.generic/f32_r"))
    );
    assert!(
        failures.iter().all(|case| case["mismatch"]["got"] == "NaN"),
        "{failures:#?}"
    );
}

#[test]
fn a_write_to_the_end_of_an_input_is_found_whatever_its_size() {
    let source = "int hipMemsetAsync(void*, int, size_t, void*);
        int hipsparseXcoo2csr(void* handle, int* rows, int nnz, int m, int* offsets, int base) {
            int status = REAL(hipsparseXcoo2csr)(handle, rows, nnz, m, offsets, base);
            __typeof__(&hipMemsetAsync) fill = dlsym(dlopen(getenv(\"RUNTIME\"), RTLD_NOW), \"hipMemsetAsync\");
            return status + fill(rows + nnz - 1, 255, 4, 0);
        }";
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: coo2csr, shape: [{M: 50, N: 50}, {M: 600000, N: 600000}]"),
    );
    let mut command = sandbox.on_variant(source, "--yaml suite.yaml --reruns 0");
    let ran = command
        .env("RUNTIME", stand_in::rocm().join("lib/libamdhip64.so"))
        .run()
        .exits(1);
    ran.says("the input `rowInd` (50 elements) was written")
        .says("4 bytes changed, from element 1199999");
}

#[test]
fn a_fault_that_needs_an_earlier_call_names_that_call() {
    let sandbox = Sandbox::with_tiny_suite(40);
    let source = identity_with("static int stale; if (n == 7) stale = 1; if (n == 29 && stale) return 0");
    let journal = journal(&sandbox, &source, "--yaml tiny.yaml --jobs 1", 1);
    let failure = journal.only_failure();
    assert_eq!(
        [text(failure, "recurs"), text(failure, "predecessor")],
        ["after_predecessor", &identity(7)]
    );
    let mut rerun = sandbox.command_of("sh", "-c");
    rerun.arg(text(failure, "rerun")).env("ROCM_PATH", stand_in::rocm());
    rerun.run().exits(1).says("Running 2 tests");
}

#[test]
fn what_a_dying_library_printed_belongs_to_its_case() {
    let source = identity_with(r#"if (n == 5) { printf("last words\n"); abort(); }"#);
    let journal = journal(&Sandbox::with_tiny_suite(10), &source, "--yaml tiny.yaml", 1);
    let failure = journal.only_failure();
    assert_eq!(
        ["name", "signal", "output"].map(|key| text(failure, key)),
        [&identity(5), "SIGABRT", "last words\n"]
    );
}

#[test]
fn a_library_that_exits_with_success_is_a_crash() {
    let journal = journal(
        &Sandbox::with_tiny_suite(10),
        &identity_with("if (n == 5) exit(0)"),
        "--yaml tiny.yaml",
        1,
    );
    assert_eq!(
        ["name", "cause"].map(|key| text(journal.only_failure(), key)),
        [&identity(5), "crash"]
    );
}

#[test]
fn a_library_that_exits_with_success_fails_a_run_without_a_worker() {
    let sandbox = Sandbox::with_tiny_suite(10);
    for ending in ["exit(0)", "quick_exit(0)", "_exit(0)", "_Exit(0)"] {
        let source = identity_with(&format!("if (n == 5) {ending}"));
        let ran = sandbox.on_variant(&source, "--yaml tiny.yaml --in-process").run();
        ran.exits(1).says("the library ended the process");
    }
    let source = "__attribute__((constructor)) static void start(void) { exit(0); }";
    sandbox
        .on_variant(source, "--yaml tiny.yaml --in-process")
        .run()
        .exits(1)
        .says("the library ended the process");
}

#[test]
fn a_child_of_the_library_keeps_its_exit_status_in_a_run_without_a_worker() {
    let body = "int status; if (!fork()) _exit(0); wait(&status); if (status) return 7";
    let source = format!("#include <sys/wait.h>\n{}", identity_with(body));
    Sandbox::with_tiny_suite(2)
        .on_variant(&source, "--yaml tiny.yaml --in-process")
        .run()
        .exits(0);
}

#[test]
fn a_session_that_cannot_open_leaks_no_device_memory() {
    let source = r#"int hipMalloc(void* address, size_t bytes) {
            FILE* log = fopen("allocations", "a");
            fprintf(log, "%zu\n", bytes);
            fclose(log);
            return REAL(hipMalloc)(address, bytes);
        }
        int hipsparseSetStream(void* handle, void* stream) { return 7; }"#;
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: identity, N: 1..10, own_stream: [true, false]"),
    );
    let journal = stack_journal(&sandbox, source, "--yaml suite.yaml --jobs 1", 1);
    assert_eq!(journal.counts(), [10, 10, 0, 0]);
    assert_eq!(sandbox.read("allocations").lines().count(), 1);
}

#[test]
fn a_refused_allocation_and_not_supported_are_failures_not_skips() {
    for (status, cause) in [(2, "out_of_memory"), (10, "status")] {
        let source = identity_with(&format!("if (n == 5) return {status}"));
        assert_eq!(
            journal(&Sandbox::with_tiny_suite(10), &source, "--yaml tiny.yaml", 1).only_failure()["cause"],
            cause
        );
    }
}

#[test]
fn a_device_that_stays_dead_stops_the_run() {
    let source = identity_with(r#"if (n == 5) { fopen("dead", "w"); abort(); }"#)
        + r#"int hipsparseCreate(void* handle) { return access("dead", F_OK) ? REAL(hipsparseCreate)(handle) : 1; }"#;
    assert_eq!(
        journal(&Sandbox::with_tiny_suite(10), &source, "--yaml tiny.yaml --jobs 1", 3).counts(),
        [4, 1, 0, 15]
    );
}

#[test]
fn a_green_run_masks_what_a_library_prints_and_the_journal_keeps_it() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let source = identity_with(r#"puts("ERROR: failover"); fputs("hipErrorNotReady\n", stderr)"#);
    let ran = sandbox
        .on_variant(&source, "--yaml tiny.yaml --results failures.jsonl")
        .run()
        .exits(0);
    ran.says("| E*ROR: f*ilover").never_says("error").never_says("fail");
    assert!(
        sandbox
            .read("failures.jsonl")
            .contains(r"ERROR: failover\nhipErrorNotReady")
    );
}

#[test]
fn one_worker_serves_every_case_until_a_fault() {
    let source = identity_with(r#"printf("%d", getpid()); if (n == 50) abort()"#);
    let journal = journal(
        &Sandbox::with_tiny_suite(100),
        &source,
        "--yaml tiny.yaml --filter *identity* --jobs 1",
        1,
    );
    let workers: std::collections::BTreeSet<&str> = journal.cases().map(|case| text(case, "output")).collect();
    assert_eq!(workers.len(), 2, "{workers:?}");
}

#[test]
fn one_case_at_a_time_holds_the_device() {
    let source = identity_with("static _Atomic int inside; if (inside++) abort(); usleep(1000); inside--");
    assert_eq!(
        journal(&Sandbox::with_tiny_suite(100), &source, "--yaml tiny.yaml --jobs 8", 0).counts(),
        [200, 0, 0, 0]
    );
}

#[test]
fn other_variables_reach_the_library() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let source = identity_with(r#"puts(getenv("HIP_VISIBLE_DEVICES"))"#);
    sandbox
        .on_variant(&source, "--yaml tiny.yaml")
        .env("HIP_VISIBLE_DEVICES", "3,1")
        .run()
        .exits(0)
        .says("| 3,1");
}

#[test]
#[ignore = "long"]
fn gfx11s_inexact_sums_pass_on_gfx11_and_nowhere_else() {
    let sandbox = Sandbox::new();
    let words = "--filter _/gemm*quick*f16_r*:_/dot_ex*quick*f16_r*";
    let [passed, ..] = stack_journal(&sandbox, &gfx11_model("gfx1100"), words, 0).counts();
    assert!(passed > 500, "{passed}");
    let elsewhere = stack_journal(&sandbox, &gfx11_model("gfx1030"), words, 1);
    // The first is hgemm, whose accumulator is f16.
    for group in [
        ["_batched.blas3_tensile/", "_f16_r_"],
        ["_/gemm_ex.", "_f16_r"],
        ["_/gemm_ex.", "_bf16_r"],
    ] {
        let is_in_group = |case: &&serde_json::Value| group.iter().all(|part| text(case, "name").contains(part));
        assert!(elsewhere.with_outcome("failed").iter().any(is_in_group), "{group:?}");
    }
    assert!(
        elsewhere
            .with_outcome("failed")
            .iter()
            .all(|case| case["cause"] == "mismatch")
    );
}

#[test]
fn gfx11s_bound_holds_for_a_sparse_dot_product_of_16_bit_inputs_only() {
    let last_bit_off = POINTER_MODE.to_owned()
        + "int hipsparseSpVV(void* handle, int op, void* x, void* y, float* result, int type, void* buffer) {
            int status = REAL(hipsparseSpVV)(handle, op, x, y, result, type, buffer);
            if (!is_device_mode(handle) && *result != 0) *result = nextafterf(*result, 0);
            return status;
        }";
    for (architecture, input, status) in [
        ("gfx1100", "f16_r", 0),
        ("gfx1030", "f16_r", 1),
        ("gfx1100", "f32_r", 1),
    ] {
        let sandbox = Sandbox::new();
        let fields = "function: spvv, N: 40, nnz: 20..24, initialization: rand_int";
        sandbox.write(
            "suite.yaml",
            sparse_suite(&format!("{fields}, x_type: {input}, y_type: {input}")),
        );
        stack_journal(
            &sandbox,
            &(gfx11_model(architecture) + &last_bit_off),
            "--yaml suite.yaml",
            status,
        );
    }
}

#[test]
#[ignore = "long"]
fn gfx11s_bound_hides_no_dropped_term_at_any_length() {
    let gemm = "function: gemm_ex, transA: N, transB: T, M: 4, N: 4, alpha: -1.5, beta: 2";
    let entries = [
        format!("{gemm}, precision: [*f16, *f16_in_f32, *bf16_in_f32], K: [1, 2, 33, 64]"),
        format!("{gemm}, precision: [*f16_to_f32, *bf16_to_f32], K: [1, 2, 33, 1500, 20000, 26214, 100000]"),
        "function: dot_ex, precision: [*f16, *f16_in_f32, *bf16_in_f32], N: [1, 2, 3, 4, 33, 64]".into(),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", entries.map(|fields| blas_suite(&fields)).concat());
    let model = gfx11_model("gfx1100");
    let sound = stack_journal(&sandbox, &model, "--yaml suite.yaml", 0);
    assert_eq!(sound.counts(), [44, 0, 0, 0]);
    // Only the two longest sums have other data than elsewhere.
    assert_eq!(
        sound
            .cases()
            .filter(|case| text(case, "note").contains("mostly zeros"))
            .count(),
        2
    );
    let dropping = stack_journal(
        &sandbox,
        &format!("#define DROPS_A_TERM 1\n{model}"),
        "--yaml suite.yaml",
        1,
    );
    assert_eq!(dropping.counts(), [0, 44, 0, 0]);
}

#[test]
fn a_failed_capture_fails_one_case_though_its_stream_stays_invalid() {
    let source = "static void *invalid, *handle_on_invalid, *last_handle;
        static int is_corrupt;
        int hipStreamEndCapture(void* stream, void* graph) {
            int status = REAL(hipStreamEndCapture)(stream, graph);
            if (!is_corrupt) return status;
            is_corrupt = 0, invalid = stream, handle_on_invalid = last_handle;
            return 901;
        }
        int hipStreamSynchronize(void* stream) { return stream && stream == invalid ? 900 : REAL(hipStreamSynchronize)(stream); }"
        .to_owned()
        + &identity_with("if (handle == handle_on_invalid) return 7; last_handle = handle; is_corrupt = n == 5");
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: identity, N: 1..12, graph_test: true"),
    );
    let journal = stack_journal(&sandbox, &source, "--yaml suite.yaml --jobs 1", 1);
    assert_eq!(
        ["name", "cause"].map(|key| text(journal.only_failure(), key)),
        [&identity(5), "status"]
    );
}

#[test]
fn no_runtime_error_is_left_for_a_later_call_to_find() {
    let last_error = "static __thread int last;
        int hipGetLastError(void) { int error = last; last = 0; return error; }\n";
    let refused_pinning = "int hipHostRegister(void* bytes, size_t count, unsigned flags) { return last = 1; }";
    let failed_capture = "int hipStreamEndCapture(void* stream, void* graph) {
            static int captures;
            int status = REAL(hipStreamEndCapture)(stream, graph);
            return ++captures == 5 ? last = 901 : status;
        }";
    let refused_allocation = "int hipMalloc(void* address, size_t bytes) {
            return bytes > 8000000 ? last = 2 : REAL(hipMalloc)(address, bytes);
        }";
    for (runtime, library, fields, failures) in [
        (refused_pinning, "", "function: identity, N: 1..40", 0),
        (failed_capture, "", "function: identity, N: 1..9, graph_test: true", 1),
        (refused_allocation, "", "function: identity, N: [1, 2100000, 2, 3]", 0),
        ("", "if (n < 0) last = 1", "function: identity_bad_arg", 0),
        ("", "if (n == 3) last = 1", "function: identity, N: 1..9", 1),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("suite.yaml", sparse_suite(fields));
        let checks = identity_with(&format!("if (last) return last = 0, 7; {library}"));
        let source = [last_error, runtime, &checks].concat();
        let journal = stack_journal(&sandbox, &source, "--yaml suite.yaml --jobs 1", failures);
        assert_eq!(journal.with_outcome("failed").len(), failures as usize, "{fields}");
    }
}

#[test]
fn each_way_in_which_the_runtime_aborts_for_the_gpu_is_a_lost_device() {
    for words in [
        "Memory access fault by GPU node-1",
        "HW Exception by GPU node-1 (Agent handle: 0x1) reason :GPU Hang",
        "Callback: Queue 0x1 aborting with error : HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION",
    ] {
        let source = identity_with(&format!(r#"if (n == 2) {{ fputs("{words}", stderr); abort(); }}"#));
        let journal = journal(&Sandbox::with_tiny_suite(3), &source, "--yaml tiny.yaml --reruns 0", 1);
        assert_eq!(
            ["name", "cause"].map(|key| text(journal.only_failure(), key)),
            [&identity(2), "device_lost"]
        );
    }
}

#[test]
#[ignore = "long"]
fn a_handle_that_cannot_be_destroyed_or_takes_the_others_with_it_fails() {
    let takes_the_others = "static int is_gone;
        int hipsparseDestroy(void* handle) { is_gone = 1; return REAL(hipsparseDestroy)(handle); }
        int hipsparseXcsr2coo(void* handle, int* offsets, int nnz, int m, int* rows, int base) {
            return is_gone ? 0 : REAL(hipsparseXcsr2coo)(handle, offsets, nnz, m, rows, base);
        }";
    let accepts_null =
        "int rocblas_destroy_handle(void* handle) { return handle ? REAL(rocblas_destroy_handle)(handle) : 0; }";
    for (source, filter, cause) in [
        (
            "int hipsparseDestroy(void* handle) { return 7; }",
            "quick/handle.*",
            "status",
        ),
        (
            "int rocblas_destroy_handle(void* handle) { return 6; }",
            "_/handle.*quick*",
            "status",
        ),
        (takes_the_others, "quick/handle.*255*", "mismatch"),
        (accepts_null, "_/handle.*bad_arg*", "status"),
    ] {
        let journal = stack_journal(&Sandbox::new(), source, &format!("--filter {filter}"), 1);
        assert!(journal.cases().all(|case| case["cause"] == cause), "{source}");
    }
}

#[test]
fn csrilusv_fails_if_a_solve_reads_the_diagonal_that_belongs_to_the_other_factor() {
    let source =
        "int hipsparseSetMatDiagType(void* descr, int type) { return REAL(hipsparseSetMatDiagType)(descr, 0); }";
    let journal = journal(&Sandbox::new(), source, "--filter quick/csrilusv.*_33_* --reruns 0", 1);
    assert!(
        journal
            .cases()
            .all(|case| text(case, "message").contains("the residual of `z`"))
    );
}
