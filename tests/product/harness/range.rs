//! Tests that `data_exponent` finds a library whose intermediate values leave the range, though its result fits.

use crate::support::variants::stack_journal;
use crate::support::{Sandbox, blas_suite, text};

#[test]
fn a_norm_that_squares_unscaled_elements_fails_only_at_the_ends_of_the_range() {
    let source = "int rocblas_get_pointer_mode(void* handle, int* mode);
        int rocblas_snrm2(void* handle, int n, void* x, int incx, float* result) {
            int on_device, status = REAL(rocblas_snrm2)(handle, n, x, incx, result);
            rocblas_get_pointer_mode(handle, &on_device);
            if (!on_device) { volatile float square = *result * *result; *result = square / *result; }
            return status;
        }";
    let sandbox = Sandbox::new();
    // The built-in limit of rocBLAS would skip these cases.
    sandbox.write("rules.yaml", "rules: [{id: rocblas-squares-unscaled, before: 0.0.1}]");
    let filter = "_/nrm2.*quick_huge_f32_r*:_/nrm2.*quick_large_f32_r*:_/nrm2.*quick_tiny_f32_r_7*";
    let journal = stack_journal(&sandbox, source, &format!("--rules rules.yaml --filter {filter}"), 1);
    assert_eq!(journal.counts(), [1, 2, 0, 0]);
    assert!(text(journal.with_outcome("passed")[0], "name").contains("large"));
    assert!(text(journal.with_outcome("failed")[0], "message").contains("in units of 2^"));
}

#[test]
fn a_case_that_cannot_be_scaled_says_why() {
    let solve = "function: trsv, N: 3, uplo: L, transA: N";
    for (test, reason) in [
        ("function: axpy, data_exponent: 9".into(), "only norms and solves"),
        (format!("{solve}, diag: U, data_exponent: 9"), "unit diagonal"),
        (format!("{solve}, diag: N, data_exponent: 120"), "do not fit"),
        (format!("{solve}, diag: N, data_exponent: -2000000000"), "limit of 1000"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("suite.yaml", blas_suite(&test));
        let journal = sandbox.journal_of("--yaml suite.yaml", 4);
        assert!(
            text(journal.with_outcome("skipped")[0], "reason").contains(reason),
            "{test}"
        );
    }
}
