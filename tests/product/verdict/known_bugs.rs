//! Tests limits and known bugs, on variants of hipSPARSE that report a real version.

use crate::support::stand_in::{on_architecture, rocblas_of_version};
use crate::support::variants::stack_journal;
use crate::support::{Journal, Run, Sandbox, blas_suite, sparse_suite, text};

const SPMV: &str = "int hipsparseSpMV(void* handle, int op, void* alpha, void* a, void* x, void* beta, void* y, \
                    int type, int algorithm, void* buffer)";
const REAL_SPMV: &str = "return REAL(hipsparseSpMV)(handle, op, alpha, a, x, beta, y, type, algorithm, buffer);";
pub const NOT_SUPPORTED: i32 = 10;
const INTERNAL_ERROR: i32 = 7;

/// Adds to `source` the function by which hipSPARSE reports `version`.
pub fn of_version(version: i32, source: &str) -> String {
    format!("int hipsparseGetVersion(void* handle, int* version) {{ *version = {version}; return 0; }}\n{source}")
}

/// Returns a hipSPARSE whose default SpMV algorithm returns `status` for a transposed matrix.
pub fn refusing_transposes(version: i32, status: i32) -> String {
    of_version(
        version,
        &format!("{SPMV} {{ if (op && !algorithm) return {status}; {REAL_SPMV} }}"),
    )
}

pub fn with_suite(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite(fields));
    sandbox
}

pub fn plain_and_transposed() -> Sandbox {
    with_suite("function: spmv_csr, M: 5, N: 4, pattern: half_full, transA: [NT, T]")
}

#[track_caller]
pub fn journal(sandbox: &Sandbox, source: &str, words: &str, status: i32) -> Journal {
    sandbox
        .on_variant(source, &format!("--yaml suite.yaml --reruns 0 --results j {words}"))
        .run()
        .exits(status);
    sandbox.journal("j")
}

const LEFT_OUT: &str = "--filter *quick*:-known_bug*";

#[test]
fn a_known_bug_is_a_counted_skip_that_the_summary_names() {
    let sandbox = plain_and_transposed();
    let source = refusing_transposes(400_200, NOT_SUPPORTED);
    let ran = sandbox
        .on_variant(&source, &format!("--yaml suite.yaml --results j {LEFT_OUT}"))
        .run()
        .exits(0);
    ran.says("1 known bug still present in hipSPARSE 4.2.0")
        .says("1 for the known bug transposed-spmv: ")
        .never_says("fail");
    assert_eq!(
        text(sandbox.journal("j").with_outcome("skipped")[0], "known_bug"),
        "transposed-spmv"
    );
}

#[test]
fn a_page_counts_a_known_bug_once_in_however_many_routines() {
    let sandbox = with_suite("function: [spmv_csr, spmv_csr_jax], M: 5, N: 4, pattern: half_full, transA: T");
    journal(
        &sandbox,
        &refusing_transposes(400_200, NOT_SUPPORTED),
        "--known-bugs run",
        1,
    );
    sandbox.run("report j --html page.html").exits(0);
    let page = sandbox.read("page.html");
    assert!(page.contains("2 failed, in 1 distinct fault") && page.contains("<b>spmv_csr, spmv_csr_jax</b>: 2 cases"));
}

#[test]
fn the_filter_does_not_decide_whether_a_bug_is_excused() {
    let sandbox = plain_and_transposed();
    let source = refusing_transposes(400_200, NOT_SUPPORTED);
    for words in ["", "--filter *spmv*", "--filter quick/*spmv*", LEFT_OUT] {
        assert_eq!(journal(&sandbox, &source, words, 0).counts(), [1, 0, 1, 0], "{words}");
    }
}

#[test]
fn on_request_or_in_the_known_bug_category_it_is_a_failure_whose_rerun_fails() {
    let sandbox = plain_and_transposed();
    let source = refusing_transposes(400_200, NOT_SUPPORTED);
    let requested = journal(&sandbox, &source, "--known-bugs run", 1);
    sandbox.write("suite.yaml", sandbox.read("suite.yaml").replace("quick", "known_bug"));
    for journal in [requested, journal(&sandbox, &source, "", 1)] {
        assert_eq!(text(journal.only_failure(), "known_bug"), "transposed-spmv");
        assert!(text(journal.only_failure(), "rerun").ends_with("--known-bugs run"));
    }
}

#[test]
fn another_symptom_an_earlier_version_or_other_parameters_are_failures() {
    let sandbox = plain_and_transposed();
    let refusing_all = of_version(
        400_200,
        &format!("{SPMV} {{ if (!algorithm) return {NOT_SUPPORTED}; {REAL_SPMV} }}"),
    );
    for source in [
        refusing_transposes(400_200, INTERNAL_ERROR),
        refusing_transposes(300_200, NOT_SUPPORTED),
        refusing_all,
    ] {
        assert!(journal(&sandbox, &source, LEFT_OUT, 1).only_failure()["known_bug"].is_null());
    }
}

#[test]
fn a_bug_that_returns_after_the_vendors_fix_is_a_failure() {
    let sandbox = plain_and_transposed();
    assert_eq!(
        journal(&sandbox, &refusing_transposes(400_400, NOT_SUPPORTED), "", 0).counts(),
        [1, 0, 1, 0]
    );
    // A build that reports 0.0.0 counts as the newest.
    for version in [400_500, 400_700, 0] {
        assert_eq!(
            journal(&sandbox, &refusing_transposes(version, NOT_SUPPORTED), "", 1).counts(),
            [1, 1, 0, 0]
        );
    }
}

#[test]
fn passing_cases_do_not_make_a_run_say_that_a_bug_is_fixed() {
    let ran = plain_and_transposed()
        .on_variant(&of_version(400_200, ""), "--yaml suite.yaml")
        .run()
        .exits(0);
    ran.says("[  PASSED  ] 2 tests").never_says("transposed-spmv");
}

#[test]
fn a_bug_whose_example_passes_excuses_nothing() {
    // The example's matrix has one row, and this library refuses only the case's.
    let source = format!(
        "static __thread long rows;
        int hipsparseCreateCsr(void* a, long m, long n, long nnz, void* p, void* c, void* v, int pt, int ct, int base, int t) {{
            return REAL(hipsparseCreateCsr)(a, rows = m, n, nnz, p, c, v, pt, ct, base, t);
        }}
        {SPMV} {{ if (op && !algorithm && rows == 5) return {NOT_SUPPORTED}; {REAL_SPMV} }}"
    );
    let journal = journal(&plain_and_transposed(), &of_version(400_200, &source), "", 1);
    assert!(text(journal.only_failure(), "message").contains("the example of transposed-spmv passes"));
}

#[test]
fn a_refused_call_is_checked_through_its_alternative() {
    let does_nothing = format!("{SPMV} {{ if (op) return algorithm ? 0 : {NOT_SUPPORTED}; {REAL_SPMV} }}");
    let journal = journal(&plain_and_transposed(), &of_version(400_200, &does_nothing), "", 1);
    assert_eq!(journal.only_failure()["cause"], "mismatch");
    assert!(text(journal.only_failure(), "message").contains("the workaround for the known bug transposed-spmv"));
}

#[test]
fn a_bug_that_loses_the_device_runs_only_on_request() {
    let sandbox = with_suite("function: bsrxmv, M: 4, N: [0, 4], pattern: half_full");
    for words in [LEFT_OUT, "", "--filter *bsrxmv*"] {
        let journal = journal(&sandbox, &of_version(400_200, ""), words, 0);
        assert_eq!(journal.with_outcome("skipped")[0]["excuse"], "not_run", "{words}");
    }
    assert_eq!(
        journal(&sandbox, &of_version(400_200, ""), "--known-bugs run", 0).counts(),
        [2, 0, 0, 0]
    );
}

#[test]
fn an_example_that_loses_the_device_runs_only_under_a_filter_that_names_known_bugs() {
    let sandbox = Sandbox::new();
    for (filter, outcome) in [
        ("*/bsrxmv.*/f32_r_1_0_2_*", "skipped"),
        ("known_bug/bsrxmv.*/f32_r_1_0_2_*", "passed"),
    ] {
        sandbox
            .on_variant(&of_version(400_200, ""), &format!("--filter {filter} --results j"))
            .run();
        let journal = sandbox.journal("j");
        let example = journal
            .cases()
            .find(|case| text(case, "name").starts_with("known_bug/"))
            .unwrap();
        assert_eq!(example["outcome"], outcome, "{filter}");
    }
}

#[test]
fn a_feature_is_a_skip_until_the_version_that_has_it() {
    let sandbox =
        with_suite("function: sddmm_batched_csr, M: 3, N: 3, K: 2, batch_count: 2, beta: 1, pattern: half_full");
    assert_eq!(
        journal(&sandbox, &of_version(400_700, ""), "", 4).counts(),
        [0, 0, 1, 0]
    );
    assert_eq!(
        journal(&sandbox, &of_version(400_800, ""), "", 0).counts(),
        [1, 0, 0, 0]
    );
}

/// Returns whether the cases of `suite` meet the known bug `id` on this GPU, with ROCm 7.2 or that hipSPARSE `version`.
fn meets(id: &str, architecture: &str, version: i32, suite: String) -> bool {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", suite);
    let source = of_version(
        version,
        &[on_architecture(architecture), rocblas_of_version("5.2.0")].concat(),
    );
    let ran = sandbox
        .on_stack_variant(&source, "known-bugs --yaml suite.yaml")
        .run()
        .exits(0);
    ran.stdout.lines().any(|line| line.starts_with(&format!("{id} (")))
}

#[test]
fn bugs_of_64_lane_waves_hold_only_on_such_gpus() {
    for (id, routine) in [
        ("wave64-bsrmv-reads-y", "bsrmv"),
        ("wave64-bsrxmv-overruns-mask", "bsrxmv"),
    ] {
        for (architecture, block_dim, expected) in [
            ("gfx942", 5, true),
            ("gfx90a", 8, true),
            ("gfx942", 4, false),
            ("gfx1100", 5, false),
        ] {
            let suite = sparse_suite(&format!(
                "function: {routine}, M: 20, N: 20, block_dim: {block_dim}, beta: 0"
            ));
            assert_eq!(
                meets(id, architecture, 400_200, suite),
                expected,
                "{id} {architecture} {block_dim}"
            );
        }
    }
}

#[test]
fn the_bug_of_symv_with_zero_scalars_holds_only_on_gfx90a() {
    let suite = blas_suite("function: symv, precision: *f32, uplo: L, N: 4, lda: 4, alpha: 0, beta: 0");
    assert!(meets("symv-zero-scalars-keep-nan", "gfx90a", 400_200, suite.clone()));
    assert!(!meets("symv-zero-scalars-keep-nan", "gfx942", 400_200, suite));
}

#[test]
fn the_overrun_of_coosort_starts_at_a_size_that_depends_on_the_gpu() {
    for (architecture, entries, expected) in [
        ("gfx1030", 2944, true),
        ("gfx1100", 7744, true),
        ("gfx1100", 7680, false),
        ("gfx942", 7744, false),
    ] {
        let suite = sparse_suite(&format!(
            "function: coosort, M: {}, N: 1, pattern: half_full",
            2 * entries
        ));
        assert_eq!(
            meets("coosort-writes-past-rows", architecture, 400_200, suite),
            expected,
            "{architecture} {entries}"
        );
    }
}

#[test]
fn one_based_gemvi_is_a_bug_of_rocm_5_whatever_beta_is() {
    let suite = sparse_suite("function: gemvi, M: 5, N: 9, nnz: 3, baseA: 1b, beta: 2");
    assert!(meets("gemvi-ignores-base", "gfx1030", 200_308, suite.clone()));
    assert!(!meets("gemvi-ignores-base", "gfx1030", 300_200, suite));
}

#[test]
fn a_type_that_the_version_lacks_is_never_passed() {
    let sandbox = with_suite("function: gather, compute_type: [f32_r, f16_r, bf16_r], N: 5, nnz: 2");
    let source = "int hipsparseCreateSpVec(void* v, long n, long nnz, void* i, void* x, int it, int base, int type) {
        if (type > 1) abort();
        return REAL(hipsparseCreateSpVec)(v, n, nnz, i, x, it, base, type);
    }";
    let journal = journal(&sandbox, &of_version(300_200, source), "", 0);
    let mut reasons: Vec<&str> = journal
        .with_outcome("skipped")
        .into_iter()
        .map(|case| text(case, "reason"))
        .collect();
    reasons.sort_unstable();
    assert_eq!(
        reasons,
        ["hipSPARSE 3.2.0 has no HIP_R_16BF", "hipSPARSE 3.2.0 has no HIP_R_16F"]
    );
}

fn transposed_gemvi(body: &str) -> String {
    let head = "int hipsparseSgemvi(void* h, int op, int m, int n, void* alpha, void* a, int lda, int nnz, void* x, \
                void* places, void* beta, float* y, int base, void* buffer)";
    of_version(
        400_200,
        &format!("int hipMemsetAsync(void*, int, size_t, void*);\n{head} {{ {body} }}"),
    )
}

#[test]
fn a_limit_excuses_only_its_own_status_and_no_stray_write() {
    let sandbox = with_suite("function: gemvi, M: 4, N: 4, nnz: 2, transA: T");
    let refusal = |status| format!("return {status};");
    assert_eq!(
        journal(&sandbox, &transposed_gemvi(&refusal(NOT_SUPPORTED)), "", 4).counts(),
        [0, 0, 1, 0]
    );
    assert_eq!(
        journal(&sandbox, &transposed_gemvi(&refusal(INTERNAL_ERROR)), "", 1).only_failure()["cause"],
        "status"
    );
    for status in [NOT_SUPPORTED, INTERNAL_ERROR] {
        let stray = "((__typeof__(&hipMemsetAsync)) dlsym(dlopen(\"libamdhip64.so\", RTLD_NOW), \"hipMemsetAsync\"))(y - 1, 0, 4, 0);";
        let source = transposed_gemvi(&format!("{stray} {}", refusal(status)));
        assert_eq!(journal(&sandbox, &source, "", 1).only_failure()["cause"], "guard");
    }
}

#[test]
fn the_page_of_findings_is_current() {
    const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/findings.md");
    const MARKER: &str = "<!-- The rest of this page is generated from suites/rules/. -->\n";
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (opening, _) = page.split_once(MARKER).unwrap();
    let current = [opening, MARKER, &sparse_test::testing::findings::sections()].concat();
    if std::env::var_os("SPARSE_TEST_REWRITE").is_some() {
        std::fs::write(PAGE, &current).unwrap();
    } else {
        assert!(
            page == current,
            "docs/findings.md is out of date; run this test with SPARSE_TEST_REWRITE=1"
        );
    }
}

#[test]
fn refusing_an_unaligned_output_is_a_failure_in_either_pointer_mode() {
    let sandbox = with_suite("function: spmv_csr, M: 5, N: 4, pattern: half_full, placement: offset");
    for refused_call in [0, 1] {
        let source = format!(
            "{SPMV} {{ static int calls; if (calls++ >= {refused_call}) return {NOT_SUPPORTED}; {REAL_SPMV} }}"
        );
        let journal = journal(&sandbox, &of_version(400_200, &source), "", 1);
        assert_eq!(journal.only_failure()["cause"], "status");
    }
}

#[test]
fn an_example_that_the_run_leaves_no_memory_for_runs_at_the_end() {
    // The device has room for the large arrays of one process. The last case lasts until the example has been refused.
    let source = r#"#include <fcntl.h>
        #include <sys/file.h>
        int hipMalloc(void** pointer, size_t bytes) {
            static int has_room;
            if (bytes > 5000000 && !has_room) has_room = !flock(open("memory", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB);
            if (bytes <= 5000000 || has_room) return REAL(hipMalloc)(pointer, bytes);
            close(creat("refused", 0600));
            return 2;
        }
        int rocblas_sscal(void* handle, int n, float* alpha, float* x, int incx) {
            if (n > 5) return 6;
            while (access("refused", F_OK)) usleep(10000);
            usleep(1000000);
            return REAL(rocblas_sscal)(handle, n, alpha, x, incx);
        }"#;
    let rules = "rules:
- id: long-scal
  kind: bug
  library: rocBLAS
  when: {function: scal, N: {greater_than: 5}}
  expect: {call: rocblas_sscal, status: 6}
  reason: scal refuses long vectors
  example: {N: 1300000}";
    let sandbox = Sandbox::new();
    sandbox.write("rules.yaml", rules);
    let fields = "function: scal, pointer_mode_device: false, N: [1300000, 5]";
    sandbox.write("suite.yaml", blas_suite(fields));
    let journal = stack_journal(&sandbox, source, "--yaml suite.yaml --rules rules.yaml --jobs 1", 0);
    assert_eq!(journal.counts(), [1, 0, 1, 0]);
    assert_eq!(journal.with_outcome("skipped")[0]["excuse"], "explained");
}
