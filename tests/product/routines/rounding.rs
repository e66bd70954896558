//! Tests that a vendor's documented arithmetic passes where it applies, and nowhere else.

use crate::support::stand_in::on_architecture;
use crate::support::variants::{COPIES, POINTER_MODE, stack_journal};
use crate::support::{Sandbox, blas_suite, sparse_suite, text};

/// Returns a library on a device of `architecture`, whose gemm_ex sums only `terms` products. With 0 it acts as if
/// every subnormal factor of a `denorm` case were flushed.
fn gemm_summing(architecture: &str, terms: &str) -> String {
    let device = on_architecture(architecture);
    format!(
        r#"{COPIES}
        {device}
        int rocblas_gemm_ex(void* h, int ta, int tb, int m, int n, int k, void* alpha,
                void* a, int at, int lda, void* b, int bt, int ldb, void* beta, void* c, int ct, int ldc,
                void* d, int dt, int ldd, int type, int algo, int index, unsigned flags) {{
            return REAL(rocblas_gemm_ex)(h, ta, tb, m, n, {terms}, alpha, a, at, lda, b, bt, ldb, beta, c, ct, ldc,
                d, dt, ldd, type, algo, index, flags);
        }}"#
    )
}

#[test]
fn gfx90a_may_flush_subnormal_factors_unless_asked_to_keep_them() {
    let sandbox = Sandbox::new();
    // Our own suites have no name for these data.
    let common = include_str!("../../../suites/blas/blas_common.yaml");
    sandbox.write(
        "common.yaml",
        common.replace("hpl: 333", "hpl: 333, denorm: 444, denorm2: 555"),
    );
    let gemm = "function: gemm_ex, precision: *f16_in_f32, transA: N, transB: N, M: 8, N: 8, K: 8, beta: 2";
    let subnormal = "initialization: [denorm, denorm2]";
    for (architecture, terms, fields, status) in [
        ("gfx90a", "0", subnormal, 0),
        ("gfx90a", "k", subnormal, 0),
        ("gfx90a", "k - 1", subnormal, 1),
        ("gfx90a", "0", "initialization: [denorm, denorm2], flags: 4", 1),
        ("gfx90a", "0", "initialization: [rand_int, hpl]", 1),
        ("gfx942", "0", subnormal, 1),
    ] {
        sandbox.write(
            "suite.yaml",
            blas_suite(&format!("{gemm}, {fields}")).replace("blas_common", "common"),
        );
        let journal = stack_journal(
            &sandbox,
            &gemm_summing(architecture, terms),
            "--yaml suite.yaml",
            status,
        );
        let expected = if status == 0 { [2, 0, 0, 0] } else { [0, 2, 0, 0] };
        assert_eq!(journal.counts(), expected, "{architecture}, {terms} terms, {fields}");
    }
}

/// Returns a library whose csrmv, for alpha = 0, sets each element of y to `formula` of `old` and `b`.
fn csrmv_scaling_by(formula: &str) -> String {
    format!(
        "{COPIES}
        {POINTER_MODE}
        int hipsparseScsrmv(void* handle, int op, int m, int n, int nnz, float* alpha, void* descr, void* values,
                            void* offsets, void* columns, void* x, float* beta, float* y) {{
            float b, old;
            if (is_device_mode(handle)) hipMemcpyAsync(&b, beta, 4, TO_HOST, 0); else b = *beta;
            for (int row = 0; row < m; row++) {{
                hipMemcpyAsync(&old, y + row, 4, TO_HOST, 0);
                float updated = {formula};
                hipMemcpyAsync(y + row, &updated, 4, TO_DEVICE, 0);
            }}
            return 0;
        }}"
    )
}

#[test]
fn only_a_long_row_may_apply_beta_as_a_correction_to_y() {
    let sandbox = Sandbox::new();
    let product = "function: csrmv, M: 12, N: [100, 2400], pattern: half_full, alpha: 0, beta: [-0.25, 0.0001]";
    sandbox.write("suite.yaml", sparse_suite(product));
    let journal = stack_journal(
        &sandbox,
        &csrmv_scaling_by("old + (b - 1) * old"),
        "--yaml suite.yaml",
        1,
    );
    assert_eq!(journal.counts(), [2, 2, 0, 0]);
    assert!(
        journal
            .with_outcome("passed")
            .iter()
            .all(|case| text(case, "name").contains("_2400_"))
    );

    let slightly_wrong = csrmv_scaling_by("old + (b - 1.000002f) * old");
    assert_eq!(
        stack_journal(&sandbox, &slightly_wrong, "--yaml suite.yaml", 1).counts(),
        [0, 4, 0, 0]
    );
}
