//! Tests that a known bug excuses its own symptom and hides nothing else.
//!
//! Each library here has a bug of ROCm's, written afresh, and on request one more fault in the same cases.

use super::known_bugs::{journal, of_version, with_suite};
use crate::support::stand_in::rocblas_of_version;
use crate::support::variants::{COPIES, POINTER_MODE, stack_journal};
use crate::support::{Journal, Run, Sandbox, blas_suite, text};

const ROCM_7_2: i32 = 400_200;

fn sparse_journal(sandbox: &Sandbox, source: &str, status: i32) -> Journal {
    stack_journal(
        sandbox,
        &of_version(ROCM_7_2, &[COPIES, source].concat()),
        "--yaml suite.yaml",
        status,
    )
}

#[track_caller]
fn assert_excused(journal: &Journal, id: &str) {
    let skipped = journal.with_outcome("skipped");
    assert_eq!(
        [text(skipped[0], "known_bug"), text(skipped[0], "excuse")],
        [id, "explained"]
    );
}

/// Returns a complex IC(0) that conjugates the wrong factor, and then runs `fault` on its result `v`.
fn wrongly_conjugated_ic0(fault: &str) -> String {
    format!(
        "#include <complex.h>
        int hipsparseCcsric02(void* h, int m, int nnz, void* descr, void* values, void* offsets, void* columns, void* info,
                              int policy, void* buffer) {{
            float complex v[nnz];
            int start[m + 1], col[nnz], diagonal[m];
            hipMemcpyAsync(v, values, sizeof v, TO_HOST, 0);
            hipMemcpyAsync(start, offsets, sizeof start, TO_HOST, 0);
            hipMemcpyAsync(col, columns, sizeof col, TO_HOST, 0);
            int status = REAL(hipsparseCcsric02)(h, m, nnz, descr, values, offsets, columns, info, policy, buffer);
            for (int i = 0; i < m; i++) {{
                for (int at = start[i]; at < start[i + 1] && col[at] <= i; at++) {{
                    int j = col[at];
                    for (int a = start[i]; a < at; a++)
                        for (int b = start[j]; col[b] < j; b++)
                            if (col[a] == col[b]) v[at] -= v[b] * conjf(v[a]);
                    if (j < i) v[at] /= v[diagonal[j]];
                    else v[diagonal[i] = at] = sqrtf(crealf(v[at]));
                }}
            }}
            {fault};
            return status + hipMemcpyAsync(values, v, sizeof v, TO_DEVICE, 0);
        }}"
    )
}

#[test]
fn a_second_fault_in_complex_ic0_is_a_failure() {
    let sandbox = with_suite("function: csric02, precision: *c32, M: [1, 9], pattern: half_full");
    assert_excused(
        &sparse_journal(&sandbox, &wrongly_conjugated_ic0(""), 0),
        "complex-ic0-conjugate",
    );
    for fault in ["if (m == 9) v[nnz - 1] *= 1.01f", "if (m == 9) v[start[m - 1]] *= -1"] {
        let journal = sparse_journal(&sandbox, &wrongly_conjugated_ic0(fault), 1);
        assert_eq!(journal.only_failure()["cause"], "mismatch", "{fault}");
    }
}

/// Returns an SpMV whose default algorithm keeps a NaN of y where `condition` holds. That sees `n`, the matrix's columns.
fn spmv_reading_y(condition: &str) -> String {
    format!(
        "{POINTER_MODE}
        int hipMalloc(void** address, size_t bytes);
        static __thread long n;
        int hipsparseCreateCsr(void* a, long m, long k, long nnz, void* p, void* c, void* v, int pt, int ct, int base, int t) {{
            return REAL(hipsparseCreateCsr)(a, m, n = k, nnz, p, c, v, pt, ct, base, t);
        }}
        int hipsparseSpMV(void* h, int op, void* alpha, void* a, void* x, void* beta, void* y, int t, int alg, void* buffer) {{
            float nearly_zero = 1e-45f;
            if (!alg && ({condition})) {{
                beta = &nearly_zero;
                if (is_device_mode(h) && !hipMalloc(&beta, 4)) hipMemcpyAsync(beta, &nearly_zero, 4, TO_DEVICE, 0);
            }}
            return REAL(hipsparseSpMV)(h, op, alpha, a, x, beta, y, t, alg, buffer);
        }}"
    )
}

#[test]
fn a_bug_of_long_rows_excuses_no_shorter_row() {
    let sandbox = with_suite("function: spmv_csr, M: 1, N: [3000, 3100], pattern: long_row");
    assert_excused(
        &sparse_journal(&sandbox, &spmv_reading_y("n > 3072"), 0),
        "long-row-reads-y",
    );
    assert!(text(sparse_journal(&sandbox, &spmv_reading_y("1"), 1).only_failure(), "name").contains("_1_3000_"));

    // This library keeps the NaN in the short rows of such a matrix too.
    let sandbox = with_suite("function: spmv_csr, M: 3, N: 3100, pattern: long_row");
    let failure = sparse_journal(&sandbox, &spmv_reading_y("n > 3072"), 1)
        .only_failure()
        .clone();
    assert!(
        text(&failure, "message").contains("beside this, the known bug long-row-reads-y showed"),
        "{failure}"
    );
}

/// Returns a gemmi that takes C for one array when alpha is 0. It is given C from element `first` on.
fn gemmi_ignoring_ldc(first: &str) -> String {
    format!(
        "int hipsparseSgemmi(void* h, int m, int n, int k, int nnz, void* alpha, void* a, int lda, void* values,
                             void* offsets, void* rows, void* beta, float* c, int ldc) {{
            return REAL(hipsparseSgemmi)(h, m, n, k, nnz, alpha, a, lda, values, offsets, rows, beta, c + ({first}), m);
        }}"
    )
}

#[test]
fn a_bug_that_writes_padding_excuses_no_write_elsewhere() {
    let sandbox = with_suite("function: gemmi, M: 3, N: 2, K: 2, ldc: [3, 4], alpha: 0, beta: 2, pattern: half_full");
    assert_excused(
        &sparse_journal(&sandbox, &gemmi_ignoring_ldc("0"), 0),
        "gemmi-ignores-ldc",
    );
    let journal = sparse_journal(&sandbox, &gemmi_ignoring_ldc("ldc == 4 ? -1 : 0"), 1);
    assert_eq!(journal.only_failure()["cause"], "guard");
}

#[test]
fn a_small_sort_is_not_excused_by_the_overrun_of_large_ones() {
    let wipes_columns = "int hipMemsetAsync(void*, int, size_t, void*);
        int hipsparseXcoosortByRow(void* h, int m, int n, int nnz, void* rows, void* columns, void* p, void* buffer) {
            return REAL(hipsparseXcoosortByRow)(h, m, n, nnz, rows, columns, p, buffer) + hipMemsetAsync(columns, 0, 4 * nnz, 0);
        }";
    let sandbox = with_suite("function: coosort, M: [128, 127], N: 64, pattern: half_full");
    assert_eq!(sparse_journal(&sandbox, wipes_columns, 1).counts(), [0, 2, 0, 0]);
}

#[test]
fn a_bad_argument_case_that_meets_a_known_bug_is_a_skip() {
    let ignores_beta = format!(
        "{POINTER_MODE}
        int hipsparseAxpby(void* h, void* alpha, void* x, float* beta, void* y) {{
            float one = 1;
            return REAL(hipsparseAxpby)(h, alpha, x, h && !is_device_mode(h) && beta && *beta != 0 ? &one : beta, y);
        }}"
    );
    let types = "x_type: bf16_r, y_type: bf16_r, compute_type: f32_r";
    let sandbox = with_suite(&format!(
        "function: [axpby_bad_arg, axpby], {types}, N: 8, nnz: 4, alpha: 2, beta: [0, 2]"
    ));
    assert_excused(
        &journal(&sandbox, &of_version(ROCM_7_2, &ignores_beta), "", 0),
        "bf16-axpby-ignores-beta",
    );
}

fn blas_journal(fields: &str, version: &str, source: &str, status: i32) -> Journal {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", blas_suite(fields));
    stack_journal(
        &sandbox,
        &(rocblas_of_version(version) + source),
        "--yaml suite.yaml",
        status,
    )
}

#[test]
fn a_rounding_bug_excuses_no_larger_error() {
    let ten_percent_off = "int rocblas_get_pointer_mode(void* handle, int* is_on_device);
        int rocblas_tstgemv_batched(void* h, int op, int m, int n, float* alpha, void* a, int lda, void* x, int incx,
                                    void* beta, void* y, int incy, int count) {
            int is_on_device;
            rocblas_get_pointer_mode(h, &is_on_device);
            float larger = is_on_device ? 0 : 1.1f * *alpha;
            return REAL(rocblas_tstgemv_batched)(h, op, m, n, is_on_device ? alpha : &larger, a, lda, x, incx, beta, y, incy, count);
        }";
    let fields = "function: gemv_batched, precision: *bf16_in_f32, transA: N, M: 20, N: 9, lda: 20, beta: -1.7";
    assert!(blas_journal(fields, "5.2.0", ten_percent_off, 1).only_failure()["known_bug"].is_null());
}

#[test]
fn a_bug_of_one_pointer_mode_excuses_nothing_else_in_a_later_version() {
    let garbage = "int hipMemsetAsync(void*, int, size_t, void*);
        int rocblas_strtri(void* h, int uplo, int diag, int n, void* a, int lda, float* inverse, int ldinv) {
            return REAL(rocblas_strtri)(h, uplo, diag, n, a, lda, inverse, ldinv) + hipMemsetAsync(inverse + n - 1, 66, 4, 0);
        }";
    let fields = "function: trtri, precision: *f32, uplo: L, diag: N, N: 40, lda: 40";
    assert!(blas_journal(fields, "9.0.0", garbage, 1).only_failure()["known_bug"].is_null());
}

#[test]
fn an_exclusion_for_old_versions_does_not_mute_a_developers_build() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", blas_suite("function: axpy, N: [1, 2]"));
    sandbox.write(
        "old.yaml",
        "rules: [{pattern: '*_2_*', before: 4.0, reason: an old bug}]",
    );
    for (version, status) in [("3.9.0", 0), ("0.0.0", 1), ("9.0.0-rc1", 1)] {
        let words = "--yaml suite.yaml --exclusions old.yaml --inject no-op@*_2_* --reruns 0";
        sandbox
            .on_stack_variant(&rocblas_of_version(version), words)
            .run()
            .exits(status);
    }
}

#[test]
fn compare_shows_an_excused_case_that_goes_wrong_in_another_way() {
    let sandbox = with_suite("function: spmv_csr, M: 1, N: [5, 3100], pattern: long_row");
    for (file, mode) in [("old", "!is_device_mode(h)"), ("new", "is_device_mode(h)")] {
        sparse_journal(&sandbox, &spmv_reading_y(&format!("n > 3072 && {mode}")), 0);
        sandbox.write(file, sandbox.read("journal.jsonl"));
    }
    sandbox.run("compare old old").exits(0).never_says("long-row-reads-y");
    sandbox
        .run("compare old new")
        .exits(0)
        .says("excused as the known bug long-row-reads-y")
        .says("device pointer mode");
}

#[test]
fn an_endless_kernel_is_started_only_on_request_and_explains_only_a_timeout() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", crate::support::sparse_suite("function: identity, N: 3"));
    sandbox.write(
        "rules.yaml",
        "rules:
        - {id: spins, kind: bug, when: {function: identity}, expect: {endless_kernel: hipsparseCreateIdentityPermutation},
           reason: it spins, example: {N: 3}}",
    );
    let run = |body: &str, flags: &str, status| {
        let source =
            format!("#include <unistd.h>\nint hipsparseCreateIdentityPermutation(void) {{ {body}; return 0; }}");
        let words = format!("--yaml suite.yaml --rules rules.yaml --timeout 1 {flags}");
        let journal = crate::support::variants::stack_journal(&sandbox, &source, &words, status);
        let case = journal.cases().next().unwrap();
        [&case["known_bug"], &case["excuse"], &case["findings"][0]["symptom"]]
            .map(|value| value.as_str().unwrap_or("").to_owned())
    };
    assert_eq!(run("pause()", "", 4), ["spins", "not_run", ""]);
    assert_eq!(run("pause()", "--known-bugs run", 1)[2], "a kernel did not end");
    assert_eq!(run("", "--known-bugs run", 1)[2], "");
}
