//! Writes small stand-ins for the source trees of AMD's two libraries.

use super::Sandbox;

/// Writes a small source tree of each library, into `hipsparse` and `rocblas`, with a case in every tier.
///
/// As upstream's do, rocBLAS's root reaches its tests through a file that holds only includes.
pub fn write_source_trees(sandbox: &Sandbox) {
    let tests = |common: &str, fields: &str| {
        let categories = ["quick", "pre_checkin", "nightly", "stress", "known_bug"]
            .into_iter()
            .zip(1..);
        let tests =
            categories.map(|(category, tens)| format!("- {{category: {category}, {fields}: {tens}0..{tens}7}}\n"));
        format!(
            "---\ninclude: {common}_common.yaml\nTests:\n{}",
            String::from_iter(tests)
        )
    };
    sandbox.write(
        "hipsparse/include/hipsparse_common.yaml",
        include_str!("../../suites/sparse/sparse_common.yaml"),
    );
    sandbox.write(
        "hipsparse/tests/test_axpyi.yaml",
        tests("hipsparse", "function: axpyi, nnz: 3, N"),
    );
    sandbox.write(
        "rocblas/include/rocblas_common.yaml",
        include_str!("../../suites/blas/blas_common.yaml"),
    );
    sandbox.write(
        "rocblas/include/rocblas_smoke.yaml",
        tests("rocblas", "name: smoke, function: scal, N"),
    );
    sandbox.write("rocblas/gtest/rocblas_gtest.yaml", "include: blas1_gtest.yaml\n");
    sandbox.write("rocblas/gtest/blas1_gtest.yaml", "include: blas1/axpy_gtest.yaml\n");
    sandbox.write(
        "rocblas/gtest/blas1/axpy_gtest.yaml",
        tests("rocblas", "name: old, function: axpy, N"),
    );
}
