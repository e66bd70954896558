//! Tests that cases share a device in slots, and that a fault is still charged to the right one.

use crate::support::variants::identity_with;
use crate::support::{Journal, Run, Sandbox, blas_suite, identity, sparse_suite, text};

/// C source for a runtime that exits with 9 if one thread keeps the other out of the library while it waits for the
/// device or copies an operand. It exits with 8 if two threads are in the library at once.
///
/// The first thread to open a session is watched. The other opens one only when the watched thread lets it.
const WATCHES_THE_LOCK: &str = "#include <stdatomic.h>
    enum { WATCHED_SESSIONS = 2, MIN_OPERAND_BYTES = 4000 };
    static atomic_int threads, sessions, tickets, other_calls, callers;
    static __thread int thread;
    static int is_watching(void) { return sessions <= WATCHED_SESSIONS; }

    int hipSetDevice(int device) {
        REAL(hipSetDevice)(device);
        if (gettid() == getpid()) return 0;
        if (!thread) thread = ++threads;
        if (thread == 1) { sessions++; return 0; }
        while (is_watching() && !tickets) usleep(100);
        tickets = 0;
        return 0;
    }
    static void let_the_other_call(void) {
        if (thread != 1 || !is_watching()) return;
        for (int before = other_calls, waited = 0; other_calls == before; waited++, usleep(1000)) {
            if (waited == MAX_WAIT_MILLISECONDS) _exit(9);
            if (waited % 20 == 0) tickets = 1;
        }
    }
    int hipStreamSynchronize(void* stream) { let_the_other_call(); return REAL(hipStreamSynchronize)(stream); }
    int hipDeviceSynchronize(void) { let_the_other_call(); return REAL(hipDeviceSynchronize)(); }
    int hipMemcpyAsync(void* target, void* source, size_t bytes, int kind, void* stream) {
        if (bytes >= MIN_OPERAND_BYTES) let_the_other_call();
        return REAL(hipMemcpyAsync)(target, source, bytes, kind, stream);
    }

    static void compute(void) {
        if (callers++) _exit(8);
        usleep(1000);
        callers--;
        other_calls += thread != 1;
    }
    int hipsparseSpMV(void* h, int op, void* alpha, void* a, void* x, void* beta, void* y, int type, int alg, void* w) {
        compute();
        return REAL(hipsparseSpMV)(h, op, alpha, a, x, beta, y, type, alg, w);
    }
    int rocblas_sgemm(void* h, int opA, int opB, int m, int n, int k, void* alpha, void* a, int lda, void* b, int ldb,
                      void* beta, void* c, int ldc) {
        compute();
        return REAL(rocblas_sgemm)(h, opA, opB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    }";

#[test]
#[ignore = "long"]
fn no_wait_and_no_copy_of_an_operand_keeps_other_cases_out_of_the_library() {
    let suites = [
        sparse_suite("function: spmv_csr, M: 1000..1150, N: 1000"),
        blas_suite("function: gemm, transA: N, transB: N, M: 40000..40150, N: 1, K: 1"),
    ];
    for suite in suites {
        let sandbox = Sandbox::new();
        sandbox.write("suite.yaml", suite);
        let run = |milliseconds: u32, words: &str| {
            let source = format!("#define MAX_WAIT_MILLISECONDS {milliseconds}\n{WATCHES_THE_LOCK}");
            let words = format!("--yaml suite.yaml --jobs 2 --reruns 0 {words}");
            sandbox.on_stack_variant(&source, &words).run()
        };
        run(30_000, "").exits(0).never_says("died");
        run(100, "--slots 1 --gtest_fail_fast").exits(1).says("status 9");
    }
}

/// Returns a stack on which the kernel of `identity(77)` makes every later wait run `effect`. That case is slow to
/// wait, so another meets the effect first.
fn with_bad_kernel(effect: &str) -> String {
    let kernel = identity_with("if (n == 77) is_culprit = has_faulted = 1");
    format!(
        "static _Atomic int has_faulted;
        static __thread int is_culprit;
        {kernel}
        static int wait(void) {{ if (is_culprit) usleep(300000); if (has_faulted) {{ {effect}; }} return 0; }}
        int hipStreamSynchronize(void* stream) {{ return wait() ?: REAL(hipStreamSynchronize)(stream); }}
        int hipDeviceSynchronize(void) {{ return wait() ?: REAL(hipDeviceSynchronize)(); }}"
    )
}

/// Runs 200 identity permutations on four threads, and requires that the 77th alone fails.
fn run_with_one_failure(source: &str, words: &str) -> Journal {
    let sandbox = Sandbox::with_tiny_suite(200);
    let words = format!("--yaml tiny.yaml --filter *identity* --jobs 4 --results journal.jsonl {words}");
    sandbox.on_stack_variant(source, &words).run().exits(1);
    let journal = sandbox.journal("journal.jsonl");
    assert_eq!(journal.counts(), [199, 1, 0, 0]);
    assert_eq!(text(journal.only_failure(), "name"), identity(77));
    journal
}

fn a_bad_kernel_fails_its_own_case(effect: &str, cause: &str, words: &str) {
    let journal = run_with_one_failure(&with_bad_kernel(effect), &format!("--reruns 0 {words}"));
    let failure = journal.only_failure();
    assert_eq!([text(failure, "cause"), text(failure, "phase")], [cause, "library"]);
    assert!(failure["neighbours"].is_null(), "{failure}");
}

#[test]
fn a_lost_device_that_another_case_meets_first_is_charged_to_its_own() {
    a_bad_kernel_fails_its_own_case("return 700", "device_lost", "");
}

#[test]
fn an_abort_on_the_thread_of_another_case_is_charged_to_its_own() {
    a_bad_kernel_fails_its_own_case("abort()", "crash", "");
}

#[test]
#[ignore = "long"]
fn a_hang_that_other_cases_wait_for_is_charged_to_its_own() {
    a_bad_kernel_fails_its_own_case("pause()", "timeout", "--timeout 3");
}

#[test]
fn a_failure_that_does_not_recur_alone_stays_a_failure_and_names_its_neighbours() {
    let once = identity_with(r#"if (n == 77 && mkdir("once", 0700) == 0) { usleep(300000); return 0; }"#);
    let journal = run_with_one_failure(&format!("#include <sys/stat.h>\n{once}"), "");
    let failure = journal.only_failure();
    assert_eq!(text(failure, "recurs"), "intermittent");
    assert!(text(failure, "message").contains("did not recur when the case had the device to itself"));
    let neighbours = failure["neighbours"].as_array().unwrap();
    let is_another_case = |name: &serde_json::Value| (1..=200).any(|size| size != 77 && *name == identity(size));
    assert!(
        !neighbours.is_empty() && neighbours.iter().all(is_another_case),
        "{failure}"
    );
}

#[test]
fn a_failure_that_recurs_alone_names_no_neighbours() {
    let always = identity_with("if (n == 77) { usleep(300000); return 0; }");
    let journal = run_with_one_failure(&always, "--reruns 0");
    assert!(journal.only_failure()["neighbours"].is_null());
}
