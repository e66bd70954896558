//! Builds of hipSPARSE with real bugs in them, which the program is told nothing about.

use crate::support::*;

/// A variant whose identity permutation first runs `body`, which sees `n`.
fn identity_with(body: &str) -> String {
    format!(
        "int hipsparseCreateIdentityPermutation(void* handle, int n, int* p) {{
            {body};
            return REAL(hipsparseCreateIdentityPermutation)(handle, n, p);
        }}"
    )
}

fn journal(sandbox: &Sandbox, source: &str, words: &str, status: i32) -> Journal {
    sandbox.on_variant(source, &format!("{words} --results journal.jsonl")).run().exits(status);
    sandbox.journal("journal.jsonl")
}

const SPMV: &str = "int hipsparseSpMV(void* handle, int op, void* alpha, void* a, void* x, void* beta, void* y, \
                    int type, int algorithm, void* buffer)";
const REAL_SPMV: &str = "return REAL(hipsparseSpMV)(handle, op, alpha, a, x, beta, y, type, algorithm, buffer);";
const APPLICATIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/suites/sparse/applications.yaml");

fn failures_in_applications(source: &str) -> Vec<serde_json::Value> {
    let sandbox = Sandbox::new();
    let words = "--filter quick/spmv_* --reruns 0 --results journal.jsonl";
    sandbox.on_variant(source, words).args(["--yaml", APPLICATIONS]).run().exits(1);
    sandbox.journal("journal.jsonl").with_outcome("failed").into_iter().cloned().collect()
}

#[test]
fn a_transposed_product_that_needs_its_size_query_fails_as_jax_calls_it() {
    let failures = failures_in_applications(&format!(
        "static void* prepared;
        int hipsparseSpMV_bufferSize(void* h, int op, void* al, void* a, void* x, void* b, void* y, int t, int g, void* size) {{
            prepared = a;
            return REAL(hipsparseSpMV_bufferSize)(h, op, al, a, x, b, y, t, g, size);
        }}
        int hipsparseDestroySpMat(void* a) {{ prepared = 0; return REAL(hipsparseDestroySpMat)(a); }}
        {SPMV} {{ if (op != 0 && prepared != a) *(volatile int*) 0 = 1; {REAL_SPMV} }}"
    ));
    assert!(failures.iter().any(|case| text(case, "name").starts_with("quick/spmv_csr_jax.generic/f32_r_4_5_T")));
    for case in failures {
        assert!(text(&case, "name").contains("_jax."), "only JAX's sequence meets this bug: {case}");
        assert_eq!([text(&case, "cause"), text(&case, "call")], ["crash", "hipsparseSpMV"]);
    }
}

#[test]
fn a_product_that_reads_its_output_when_beta_is_zero_fails() {
    let failures = failures_in_applications(&format!(
        "static int on_device;
        int hipsparseSetPointerMode(void* h, int mode) {{ on_device = mode; return REAL(hipsparseSetPointerMode)(h, mode); }}
        {SPMV} {{ float nearly_zero = 1e-45f; if (!on_device && type == 0 && *(float*) beta == 0) beta = &nearly_zero; {REAL_SPMV} }}"
    ));
    assert!(failures.iter().any(|case| text(case, "name").starts_with("quick/spmv_csr_jax.generic/f32_r")));
    assert!(failures.iter().all(|case| case["mismatch"]["got"] == "NaN"), "{failures:#?}");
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
    sandbox.write("suite.yaml", sparse_suite("function: coo2csr, shape: [{M: 50, N: 50}, {M: 600000, N: 600000}]"));
    let mut command = sandbox.on_variant(source, "--yaml suite.yaml --reruns 0");
    let ran = command.env("RUNTIME", stand_in::rocm().unwrap().join("lib/libamdhip64.so")).run().exits(1);
    ran.says("the input `rowInd` (50 elements) was written").says("something changed in elements 1048576 to 1199999");
}

#[test]
fn a_fault_that_needs_an_earlier_call_names_that_call() {
    let sandbox = Sandbox::with_tiny_suite(40);
    let source = identity_with("static int stale; if (n == 7) stale = 1; if (n == 29 && stale) return 0");
    let journal = journal(&sandbox, &source, "--yaml tiny.yaml --jobs 1", 1);
    let failure = journal.only_failure();
    assert_eq!([text(failure, "recurs"), text(failure, "predecessor")], ["after_predecessor", &identity(7)]);
    let mut rerun = sandbox.command_of("sh", "-c");
    rerun.arg(text(failure, "rerun")).env("ROCM_PATH", stand_in::rocm().unwrap());
    rerun.run().exits(1).says("Running 2 tests");
}

#[test]
fn what_a_dying_library_printed_belongs_to_its_case() {
    let source = identity_with(r#"if (n == 5) { printf("last words\n"); abort(); }"#);
    let journal = journal(&Sandbox::with_tiny_suite(10), &source, "--yaml tiny.yaml", 1);
    let failure = journal.only_failure();
    assert_eq!(["name", "signal", "output"].map(|key| text(failure, key)), [&identity(5), "SIGABRT", "last words\n"]);
}

#[test]
fn a_library_that_exits_with_success_is_a_crash() {
    let journal = journal(&Sandbox::with_tiny_suite(10), &identity_with("if (n == 5) exit(0)"), "--yaml tiny.yaml", 1);
    assert_eq!(["name", "cause"].map(|key| text(journal.only_failure(), key)), [&identity(5), "crash"]);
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
    assert_eq!(journal(&Sandbox::with_tiny_suite(10), &source, "--yaml tiny.yaml --jobs 1", 3).counts(), [4, 1, 0, 15]);
}

#[test]
fn c14_a_green_run_masks_what_a_library_prints_and_the_journal_keeps_it() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let source = identity_with(r#"puts("ERROR: failover"); fputs("hipErrorNotReady\n", stderr)"#);
    let ran = sandbox.on_variant(&source, "--yaml tiny.yaml --results failures.jsonl").run().exits(0);
    ran.says("| E*ROR: f*ilover").never_says("error").never_says("fail");
    assert!(sandbox.read("failures.jsonl").contains(r"ERROR: failover\nhipErrorNotReady"));
}

#[test]
fn c18_a_fault_or_hang_at_shutdown_leaves_the_verdict() {
    for ending in ["abort()", "for (;;) pause()"] {
        let source = format!("__attribute__((destructor)) static void end(void) {{ {ending}; }}");
        assert_eq!(journal(&Sandbox::with_tiny_suite(2), &source, "--yaml tiny.yaml", 0).counts(), [4, 0, 0, 0]);
    }
}

#[test]
fn c22_one_worker_serves_every_case_until_a_fault() {
    let source = identity_with(r#"printf("%d", getpid()); if (n == 50) abort()"#);
    let journal = journal(&Sandbox::with_tiny_suite(100), &source, "--yaml tiny.yaml --filter *identity* --jobs 1", 1);
    let workers: std::collections::BTreeSet<&str> = journal.cases().map(|case| text(case, "output")).collect();
    assert_eq!(workers.len(), 2, "{workers:?}");
}

#[test]
fn c23_one_case_at_a_time_holds_the_device() {
    let source = identity_with("static _Atomic int inside; if (inside++) abort(); usleep(1000); inside--");
    assert_eq!(
        journal(&Sandbox::with_tiny_suite(100), &source, "--yaml tiny.yaml --jobs 8", 0).counts(),
        [200, 0, 0, 0]
    );
}

#[test]
fn c04_other_variables_reach_the_library() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let source = identity_with(r#"puts(getenv("HIP_VISIBLE_DEVICES"))"#);
    sandbox.on_variant(&source, "--yaml tiny.yaml").env("HIP_VISIBLE_DEVICES", "3,1").run().exits(0).says("| 3,1");
}
