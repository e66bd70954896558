//! Tests that `doctor` tells a sound installation from a broken one, and says what is broken.

use crate::support::stand_in::{REFUSES_TRANSPOSES, on_architecture, rocm};
use crate::support::terminal::Terminal;
use crate::support::{Run, Sandbox, blas_suite, sparse_suite};

/// Returns C source for a `rocblas_dgemm` that runs `statement` first.
fn dgemm_that(statement: &str) -> String {
    format!(
        "int rocblas_dgemm(void* h, int ta, int tb, int m, int n, int k, void* alpha, void* a, int lda, void* b,
                           int ldb, void* beta, void* c, int ldc) {{
            {statement};
            return REAL(rocblas_dgemm)(h, ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
        }}"
    )
}

/// Returns a sandbox whose `suite.yaml` has cases of two routines, of which only a few are small and compute.
fn with_suite() -> Sandbox {
    let sandbox = Sandbox::new();
    let gemm = "name: t, function: gemm, precision: *reals, M: [0, 1, 20, 90000], N: 19, K: 9, alpha: [0, 2], \
                transA: [N, T, C], transB: [N, T, C]";
    let csrmv = "function: csrmv, precision: *floats, M: [0, 30], N: 30, pattern: [no_entries, half_full]";
    sandbox.write("suite.yaml", sparse_suite(csrmv) + &blas_suite(gemm));
    sandbox
}

#[test]
fn a_sound_installation() {
    let sandbox = with_suite();
    insta::assert_snapshot!(Terminal::after(sandbox.on_hip(rocm(), "doctor --yaml suite.yaml"), 0).redacted());
}

#[test]
fn a_gemm_that_is_wrong_for_one_pair_of_transposes() {
    let sandbox = with_suite();
    let source = dgemm_that("if (ta == 112 && tb == 111) k -= 1");
    let command = sandbox.on_stack_variant(&source, "doctor --yaml suite.yaml");
    let screen = Terminal::after(command, 1).redacted();
    insta::assert_snapshot!(&screen[screen.find("Checked: ").unwrap()..]);
}

#[test]
#[ignore = "long"]
fn every_routine_with_a_result_is_checked_on_one_screen() {
    let screen = Terminal::after(Sandbox::new().on_hip(rocm(), "doctor"), 0).screen;
    assert!(screen.starts_with("sparse-test "), "{screen}");
    let details = Sandbox::new().run("doctor").exits(0).stdout;
    let unchecked = details.lines().find(|line| line.starts_with("No result was compared"));
    for routine in ["gemm", "trsm", "spmv", "csr2", "axpy"] {
        assert!(!unchecked.unwrap_or_default().contains(routine), "{details}");
    }
}

#[test]
fn missing_kernel_files_are_named_and_repeated_crashes_are_cut_short() {
    let sandbox = with_suite();
    let doctor = |statement: &str| {
        let source = on_architecture("gfx1030") + &dgemm_that(statement);
        let mut command = sandbox.on_stack_variant(&source, "doctor --yaml suite.yaml --filter *gemm* --jobs 1");
        command.env("ROCBLAS_TENSILE_LIBPATH", "kernels").run().exits(1)
    };
    sandbox.write("kernels/TensileLibrary_lazy_gfx942.dat", "an index");
    doctor("abort()")
        .says("8 failed, 1 not run")
        .says("Likely cause: rocBLAS has no Tensile kernels for gfx1030 in kernels, only for gfx942");

    // No case needs the part that is missing here.
    let part = "TensileLibrary_Type_HH_Contraction_gfx1030";
    let index = [&[0xd9, part.len() as u8], part.as_bytes()].concat();
    sandbox.write("kernels/TensileLibrary_lazy_gfx1030.dat", index);
    sandbox.write("kernels/Kernels.so-000-gfx1030.hsaco", "code");
    sandbox.write(&format!("kernels/{part}.dat"), "solutions");
    doctor("")
        .says("18 passed")
        .says(&format!("{part}.co. Reinstall rocBLAS"));
}

#[test]
fn a_library_whose_calls_all_fail_probably_has_no_kernels() {
    let sandbox = with_suite();
    sandbox.write("kernels/TensileLibrary_gfx1151.co", "code");
    let source = on_architecture("gfx1151") + &dgemm_that("return 6");
    sandbox
        .on_stack_variant(&source, "doctor --yaml suite.yaml --filter *gemm*f64*")
        .envs([
            ("ROCBLAS_TENSILE_LIBPATH", "kernels"),
            ("HSA_OVERRIDE_GFX_VERSION", "11.5.1"),
        ])
        .run()
        .exits(1)
        .says("probably has no kernels for gfx1151")
        .says("HSA_OVERRIDE_GFX_VERSION is 11.5.1");
}

#[test]
fn a_library_that_does_not_load_is_told_from_a_gpu_that_does_not_work() {
    let sandbox = with_suite();
    sandbox.write("broken.so", "not a library");
    sandbox
        .on_hip(rocm(), "doctor --yaml suite.yaml --blas-library broken.so")
        .run()
        .exits(3)
        .says("Likely cause: the GPU works, but a library");
}

#[test]
fn a_workload_gets_only_the_known_bugs_that_it_meets() {
    let sandbox = Sandbox::new();
    let doctor = |operation: &str| {
        let record = format!("{{ function: spmv_csr, M: 5, N: 4, beta: 2, transA: {operation} }}");
        let mut command = sandbox.on_variant(REFUSES_TRANSPOSES, "doctor");
        command.args(["--from", &record]).run().exits(0)
    };
    let ran = doctor("T")
        .says("Known bug: transposed-spmv (1 case)")
        .says("  workaround: ");
    let ran = ran.says("but this workload meets known bugs");
    assert_eq!(ran.stdout.matches("Known bug").count(), 1, "{}", ran.stdout);
    doctor("NT").says("Known bugs: these cases meet none").says("1 passed");
}

#[test]
fn an_installation_on_which_nothing_was_checked_is_not_called_sound() {
    let sandbox = with_suite();
    sandbox.write("rules.yaml", "rules: [{pattern: '*', reason: muted}]");
    let ran = sandbox.run("doctor --yaml suite.yaml --rules rules.yaml").exits(4);
    ran.says("nothing was checked")
        .says("No result was compared for 2 routines: csrmv, gemm");
}
