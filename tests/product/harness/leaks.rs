//! Tests that memory which a library loses is reported, and that a cache or another process is not.

use crate::support::variants::{POINTER_MODE, stack_journal};
use crate::support::{Journal, Sandbox, sparse_suite, text};

const RUNTIME: &str = "#include <stdlib.h>
    int hipMalloc(void** address, size_t bytes);
    static void* volatile kept;
    ";

/// Runs a leak check of csrsv2 on a library that runs `statement` whenever it creates an info object.
fn run(definitions: &str, statement: &str, flags: &str, status: i32) -> Journal {
    let source = format!(
        "{RUNTIME}{definitions}
        int hipsparseCreateCsrsv2Info(void** info) {{
            static int calls;
            calls++;
            {statement};
            return REAL(hipsparseCreateCsrsv2Info)(info);
        }}"
    );
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite("function: csrsv2, M: 2, leak_check: true"));
    sandbox.write(
        "rules.yaml",
        "rules:
        - {id: info-leaks, kind: bug, when: {function: csrsv2}, expect: {leak: host, at_most: 200}, reason: it leaks,
           example: {leak_check: true}}",
    );
    stack_journal(&sandbox, &source, &format!("--yaml suite.yaml {flags}"), status)
}

#[test]
fn a_leak_on_the_device_is_reported_with_its_bytes() {
    let journal = run("", "void* lost; hipMalloc(&lost, 1 << 20)", "", 1);
    let failed = journal.with_outcome("failed")[0];
    assert_eq!(text(failed, "cause"), "leak");
    assert_eq!(failed["leak"]["device_bytes"], 1 << 20);
    assert_eq!(text(failed, "recurs"), "always");
}

#[test]
#[ignore = "long"]
fn a_leak_on_the_host_is_reported_unless_a_known_bug_is_as_large() {
    let journal = run("", "kept = malloc(1000)", "--rules rules.yaml", 1);
    let leak = &journal.with_outcome("failed")[0]["leak"];
    assert_eq!(leak["device_bytes"], 0);
    assert!((1000..1040).contains(&leak["host_bytes"].as_u64().unwrap()), "{leak}");

    let journal = run("", "kept = malloc(100)", "--rules rules.yaml", 4);
    assert_eq!(text(journal.with_outcome("skipped")[0], "known_bug"), "info-leaks");
}

#[test]
fn a_cache_that_fills_is_no_leak() {
    let cache = "if (calls < 100) { void* cached; hipMalloc(&cached, 4096); kept = malloc(100); }";
    assert_eq!(run("", cache, "", 0).counts(), [1, 0, 0, 0]);
}

#[test]
fn growth_that_a_fresh_worker_does_not_show_is_no_leak() {
    let in_first_worker = r#"static int is_first = -1;
        if (is_first < 0) is_first = mkdir("started", 0700) == 0;
        void* lost;
        if (is_first) hipMalloc(&lost, 1 << 20)"#;
    let journal = run("#include <sys/stat.h>\n", in_first_worker, "", 0);
    assert!(text(journal.with_outcome("passed")[0], "note").contains("fresh worker"));
}

#[test]
fn memory_that_another_process_takes_is_neither_a_leak_nor_a_pass() {
    let other_process = "int hipMemGetInfo(size_t* free, size_t* total) {
            static size_t taken;
            int status = REAL(hipMemGetInfo)(free, total);
            *free -= taken += 4096;
            return status;
        }";
    let journal = run(other_process, "", "", 4);
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("another process"));
}

#[test]
fn a_repeat_that_gives_the_same_bits_is_not_kept() {
    let sandbox = Sandbox::new();
    let fields = "function: [spmv_csr, csrsv2_sequence], M: 4, N: 4, step1: compute, leak_check: [false, true]";
    sandbox.write("suite.yaml", sparse_suite(fields));
    let journal = sandbox.journal_of("--yaml suite.yaml", 0);
    assert_eq!(journal.counts(), [4, 0, 0, 0]);
    for routine in ["spmv_csr", "csrsv2_sequence"] {
        let cases = journal.cases().filter(|case| text(case, "name").contains(routine));
        let values: Vec<_> = cases.map(|case| case["values"].as_u64().unwrap()).collect();
        assert!(values[0] > 0 && values[0] == values[1], "{routine}: {values:?}");
    }
}

/// Runs a leak check of an SpMV whose `calls`th call in host pointer mode has `change` added to the bits of alpha.
fn run_spmv(change: &str, status: i32) -> Journal {
    let source = format!(
        "{POINTER_MODE}
        int hipsparseSpMV(void* h, int op, void* alpha, void* a, void* x, void* beta, void* y, int type, int alg, void* w) {{
            static int calls;
            if (is_device_mode(h)) return REAL(hipsparseSpMV)(h, op, alpha, a, x, beta, y, type, alg, w);
            calls++;
            int bits = *(int*) alpha + ({change});
            return REAL(hipsparseSpMV)(h, op, &bits, a, x, beta, y, type, alg, w);
        }}"
    );
    let sandbox = Sandbox::new();
    let fields = "function: spmv_csr, M: 10, N: 400, pattern: half_full, alpha: 1.1, leak_check: true";
    sandbox.write("suite.yaml", sparse_suite(fields));
    stack_journal(&sandbox, &source, "--yaml suite.yaml", status)
}

#[test]
fn a_product_that_is_wrong_only_in_a_late_repeat_fails() {
    let journal = run_spmv("(calls == 30) << 22", 1);
    assert_eq!(text(journal.only_failure(), "cause"), "mismatch");
}

#[test]
fn few_outputs_are_kept_of_a_product_whose_bits_always_vary() {
    let journal = run_spmv("calls", 0);
    // There are eight outputs of ten values in host pointer mode, and one in device pointer mode.
    assert_eq!(journal.with_outcome("passed")[0]["values"], 90);
}
