//! Runs AMD's own suites on variants of the libraries.

use crate::requirements::{Missing, shared};
use crate::support::variants::{gfx11_model, journal_with_wrong_algorithm, routines_with_mismatches};
use crate::support::{Run, Sandbox};
use crate::test_list::{Test, long};

pub const TESTS: &[Test] = &[
    long!(gfx11s_inexact_sums_pass_upstreams_smoke_suite_by_either_tolerance),
    long!(each_wrong_algorithm_fails_upstreams_suites_where_they_have_such_a_case),
];

fn gfx11s_inexact_sums_pass_upstreams_smoke_suite_by_either_tolerance() -> Result<(), Missing> {
    let suite = shared("upstream-suites/rocblas/rocblas_smoke.yaml")?;
    let sandbox = Sandbox::new();
    for (architecture, words, status) in [
        ("gfx1151", "", 0),
        ("gfx1151", "--filter _/gemm* --tolerance upstream", 0),
        ("gfx1030", "--filter _/gemm*", 1),
    ] {
        let mut command = sandbox.on_stack_variant(&gfx11_model(architecture), words);
        command
            .args(["--gtest_brief", "--reruns", "0", "--yaml"])
            .arg(&suite)
            .run()
            .exits(status);
    }
    Ok(())
}

fn each_wrong_algorithm_fails_upstreams_suites_where_they_have_such_a_case() -> Result<(), Missing> {
    for (definition, file, filter) in [
        ("UNORDERED_SOLVER 1", "rocblas/trsv_gtest.yaml", "_/trsv.*quick*f32_r*"),
        ("UNORDERED_SOLVER 1", "rocblas/tbsv_gtest.yaml", "_/tbsv.*quick*f32_r*"),
        ("UNORDERED_SOLVER 1", "rocblas/tpsv_gtest.yaml", "_/tpsv.*quick*f32_r*"),
        (
            "UNORDERED_SOLVER 1",
            "rocblas/trsm_gtest.yaml",
            "_/trsm.*quick*small*f32_r*",
        ),
        (
            "UNORDERED_SOLVER 1",
            "rocblas/trtri_gtest.yaml",
            "_/trtri.*quick*f32_r*",
        ),
        ("LOST_TAIL", "rocblas/gemm_gtest.yaml", "_/gemm.*quick*f32_r*"),
        ("WRONG_CONJUGATE", "rocblas/gemv_gtest.yaml", "_/gemv.*quick*f32_c*"),
        ("WRONG_CONJUGATE", "hipsparse/test_csrmv.yaml", "quick/csrmv.*/f32_c*"),
    ] {
        let suite = shared(&format!("upstream-suites/{file}"))?;
        let journal = journal_with_wrong_algorithm(
            &Sandbox::new(),
            definition,
            &format!("--filter {filter} --gtest_fail_fast"),
            Some(&suite),
        );
        assert_eq!(routines_with_mismatches(&journal).len(), 1, "{definition} in {file}");
    }
    Ok(())
}
