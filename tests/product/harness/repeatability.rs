//! Tests that sparse results must repeat bit for bit, and only where the library promises that.

use crate::support::variants::{POINTER_MODE, stack_journal};
use crate::support::{Sandbox, sparse_suite, text};

/// An SpMV of which every other call is off by one unit in the last place of alpha, which is within any long row's
/// bound.
const VARYING_SPMV: &str = "
    int hipsparseSpMV(void* h, int op, void* alpha, void* a, void* x, void* beta, void* y, int type, int alg, void* w) {
        static __thread int calls;
        if (is_device_mode(h)) return REAL(hipsparseSpMV)(h, op, alpha, a, x, beta, y, type, alg, w);
        int bits = *(int*) alpha + calls++ % 2;
        return REAL(hipsparseSpMV)(h, op, &bits, a, x, beta, y, type, alg, w);
    }";

fn varying_spmv() -> String {
    [POINTER_MODE, VARYING_SPMV].concat()
}

#[test]
fn a_built_in_case_fails_a_product_that_varies_within_its_bounds() {
    let words = "--filter quick/spmv_csr.*f32_r_70_66*repeatability_check";
    let journal = stack_journal(&Sandbox::new(), &varying_spmv(), words, 1);
    assert!(journal.cases().all(|case| text(case, "cause") == "not_repeatable"));
}

#[test]
fn only_an_algorithm_that_is_promised_to_repeat_must_do_so() {
    for (fields, counts, exit) in [
        (
            "spmv_alg: csr_alg2, repeatability_check: [false, true]",
            [1, 1, 0, 0],
            1,
        ),
        (
            "spmv_alg: csr_alg1, repeatability_check: [false, true]",
            [1, 0, 1, 0],
            0,
        ),
    ] {
        let sandbox = Sandbox::new();
        let case = format!("function: spmv_csr, M: 70, N: 70, pattern: half_full, {fields}");
        sandbox.write("suite.yaml", sparse_suite(&case));
        let journal = stack_journal(&sandbox, &varying_spmv(), "--yaml suite.yaml", exit);
        assert_eq!(journal.counts(), counts, "{fields}");
    }
}

#[test]
fn a_known_bug_excuses_results_that_vary_only_within_their_bounds() {
    let fields = "M: 70, N: 70, pattern: half_full, spmv_alg: csr_alg2, repeatability_check: true";
    let far_off = varying_spmv().replace("calls++ % 2", "(calls++ % 2 << 20)");
    for (library, counts, exit) in [(&varying_spmv(), [0, 0, 1, 0], 4), (&far_off, [0, 1, 0, 0], 1)] {
        let sandbox = Sandbox::new();
        sandbox.write("suite.yaml", sparse_suite(&format!("function: spmv_csr, {fields}")));
        sandbox.write(
            "rules.yaml",
            format!(
                "rules:
                - {{id: varies, kind: bug, library: hipSPARSE, reason: it varies, when: {{function: spmv_csr}},
                   expect: not_repeatable, example: {{{fields}}}}}"
            ),
        );
        let journal = stack_journal(&sandbox, library, "--yaml suite.yaml --rules rules.yaml", exit);
        assert_eq!(journal.counts(), counts);
        assert!(exit == 4 || journal.cases().all(|case| text(case, "cause") == "mismatch"));
    }
}
