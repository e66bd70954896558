//! Tests what a rocBLAS case may ask for beside its problem, such as a workspace or a particular kernel.

use crate::support::{Sandbox, blas_suite, text};

#[test]
fn an_added_argument_changes_the_data_only_off_its_default() {
    let sandbox = Sandbox::new();
    let error_ratio = |added: &str, fields: &str| {
        let suite = format!(
            "Arguments: [{{function: c_char*64, category: c_char*64, N: c_int64, incx: c_int64, incy: c_int64}},
               {{a_type: c_int32}}]\nAdded arguments: [{added}]\n\
             Defaults: {{category: quick, a_type: 151, incx: 1, incy: 1, iters: 7}}\n\
             Tests: [{{function: dot, N: 50, {fields}}}]\n"
        );
        sandbox.write("suite.yaml", suite);
        let journal = sandbox.journal_of("--yaml suite.yaml", 0);
        journal.with_outcome("passed")[0]["error_ratio"].as_f64().unwrap()
    };
    let before = error_ratio("", "");
    assert!(before > 0.0);
    assert_eq!(error_ratio("iters: c_int32", ""), before);
    assert_eq!(error_ratio("iters: c_int32", "iters: 7"), before);
    assert_ne!(error_ratio("iters: c_int32", "iters: 8"), before);
    assert_eq!(error_ratio("{N: c_int64, no_default: c_int32}", ""), before);
}

#[test]
fn a_field_that_we_do_not_know_skips_its_case_unless_it_is_at_its_default() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        axpy_with("emulation: c_int32", "emulation: 0", "N: 5, emulation: [0, 1]"),
    );
    let journal = sandbox.journal_of("--yaml suite.yaml", 0);
    assert_eq!(journal.counts(), [1, 0, 1, 0]);
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("`emulation`"));
}

#[test]
fn each_scan_replaces_its_own_mark() {
    let sandbox = Sandbox::new();
    let suite = axpy_with(
        "scan: c_int64, scan_2: c_int64",
        "scan: -999, scan_2: -998",
        "N: -999, incx: -998, scan: 5, scan_2: [2, 3]",
    );
    sandbox.write("suite.yaml", suite);
    assert_eq!(
        sandbox.run("--yaml suite.yaml --list").lines(),
        [
            "_/axpy.blas1/quick_x_f32_r_5_1_0_2_1",
            "_/axpy.blas1/quick_x_f32_r_5_1_0_3_1"
        ]
    );
}

/// Returns a suite for axpy whose schema has the further `arguments`, with these `defaults`.
fn axpy_with(arguments: &str, defaults: &str, fields: &str) -> String {
    format!(
        "Datatypes: [{{rocblas_datatype: {{attr: {{f32_r: 151}}}}}}]\n\
         Arguments: [{{function: c_char*64, name: c_char*64, category: c_char*64, a_type: rocblas_datatype}},
           {{N: c_int64, incx: c_int64, incy: c_int64, alpha: c_double, alphai: c_double, {arguments}}}]\n\
         Defaults: {{name: x, category: quick, a_type: f32_r, incx: 1, incy: 1, alpha: 1, alphai: 0, {defaults}}}\n\
         Tests: [{{function: axpy, {fields}}}]\n"
    )
}

#[test]
fn the_newer_routines_have_upstreams_names() {
    let sandbox = Sandbox::new();
    let cases = [
        (
            "function: syrk_ex, precision: *f16_to_f32, uplo: L, transA: T, N: 4, K: 3, lda: 5, ldc: 6",
            "_/syrk_ex.blas3_tensile/quick_x_f16_rf32_rf32_r_LT_4_3_1_5_0_6",
        ),
        (
            "function: herk_ex_bad_arg, a_type: f32_c, c_type: f32_c, compute_type: f64_c",
            "_/herk_ex.blas3_tensile/quick_x_f32_cf32_cf64_c_bad_arg",
        ),
        (
            "function: gemm_grouped_batched, transA: N, transB: T, M: 2, N: 3, K: 4, batch_count: 5, stride_x: 6",
            "_/gemm_grouped_batched.blas3_tensile/quick_x_f32_r_NT_2_3_4_1_2_3_0_2_5_6",
        ),
        (
            "function: gemm_grouped_batched_ex_bad_arg, stride_x: 2, api: C_64",
            "_/gemm_grouped_batched_ex.blas3_tensile/quick_x_f32_r_bad_arg_2_I64",
        ),
        (
            "function: axpy_batched, N: 9, batch_count: 2, stride_c: 3, alpha_beta_stride: true",
            "_/axpy_batched.blas1/quick_x_f32_r_9_1_0_1_1_2_3",
        ),
    ];
    for (fields, name) in cases {
        sandbox.write("suite.yaml", blas_suite(&format!("name: x, {fields}")));
        assert_eq!(
            text(
                sandbox.journal_of("--yaml suite.yaml", 0).with_outcome("passed")[0],
                "name"
            ),
            name
        );
    }
}

#[test]
fn a_suite_of_rocm_7_has_the_names_of_rocm_7() {
    let sandbox = Sandbox::new();
    let names = |fields: &str| {
        let suite = format!(
            "Arguments: [{{function: c_char*64, category: c_char*64, N: c_int64, incx: c_int64, incy: c_int64}},
               {{batch_count: c_int64, scan: c_int64, use_hipblaslt: c_int32, {fields}}}]\n\
             Tests: [{{category: quick, function: dotc_batched_ex, N: 9, incx: 1, incy: 2, batch_count: 3, scan: 0,
               use_hipblaslt: -1, composite_compute_type: 0}}]\n"
        );
        sandbox.write("suite.yaml", suite);
        sandbox.run("--yaml suite.yaml --list").exits(0).lines()
    };
    assert_eq!(
        names("composite_compute_type: c_int32"),
        ["_/dotc_batched_ex.blas1_ex/quick_9_1_2"]
    );
    assert_eq!(names(""), ["_/dotc_batched_ex.blas1_ex/quick_9_1_2_3"]);
}

/// Builds of rocBLAS in which some functions are replaced.
#[cfg(target_os = "linux")]
mod variants {
    use crate::support::{Journal, Run, Sandbox, blas_suite, stand_in, text};

    /// Runs a test of these `fields` against `source`. `REAL(name)` is the function replaced.
    fn run(source: &str, fields: &str) -> Journal {
        const PRELUDE: &str = "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <stddef.h>\n\
            #define REAL(name) ((__typeof__(&name)) dlsym(RTLD_NEXT, #name))\n";
        let sandbox = Sandbox::new();
        let rocm = stand_in::rocm();
        sandbox.write("variant.c", format!("{PRELUDE}{source}"));
        let mut compiler = sandbox.command_of("cc", "-shared -fPIC -Wl,--no-as-needed -o variant.so variant.c");
        compiler.arg(rocm.join("lib/librocblas.so")).run().exits(0);
        sandbox.write("suite.yaml", blas_suite(fields));
        sandbox
            .on_hip(
                rocm,
                "--yaml suite.yaml --blas-library variant.so --reruns 0 --results journal.jsonl",
            )
            .run();
        sandbox.journal("journal.jsonl")
    }

    /// Returns a solver that wants 100 bytes. Given a workspace, it returns `status` after running `body`.
    fn solver(body: &str, status: i32) -> String {
        format!(
            "static __thread void* owner; static __thread int querying;
            int rocblas_set_workspace(void* handle, void* address, size_t size) {{
                owner = handle;
                return REAL(rocblas_set_workspace)(handle, address, size + EXCESS);
            }}
            int rocblas_start_device_memory_size_query(void* handle) {{ querying = 1; return 0; }}
            int rocblas_stop_device_memory_size_query(void* handle, size_t* size) {{ querying = 0; *size = 100; return 0; }}
            #define SOLVE REAL(rocblas_strsm)(handle, side, uplo, op, diag, m, n, alpha, a, lda, b, ldb)
            int rocblas_strsm(void* handle, int side, int uplo, int op, int diag, int m, int n, void* alpha,
                              void* a, int lda, void* b, int ldb) {{
                if (querying) return 9;
                if (handle != owner) return SOLVE;
                {body};
                return {status};
            }}"
        )
    }

    #[test]
    fn only_a_workspace_that_is_too_small_excuses_a_status() {
        let memory_error = 5;
        let perf_degraded = 7;
        let solve = "function: trsm, side: L, uplo: L, transA: N, diag: N, M: 4, N: 4, lda: 4, ldb: 4";
        let outcomes = |excess: usize, body, status| {
            let source = format!("#define EXCESS {excess}\n{}", solver(body, status));
            let journal = run(&source, &format!("{solve}, user_allocated_workspace: [8, 100, 0]"));
            let mut cases = Vec::from_iter(journal.cases());
            cases.sort_by_key(|case| text(case, "name"));
            Vec::from_iter(
                cases
                    .iter()
                    .map(|case| case["cause"].as_str().unwrap_or(text(case, "outcome")).to_owned()),
            )
        };
        assert_eq!(outcomes(0, "SOLVE", 0), ["passed", "passed", "passed"]);
        assert_eq!(outcomes(0, "", memory_error), ["skipped", "out_of_memory", "passed"]);
        assert_eq!(outcomes(0, "SOLVE", perf_degraded), ["passed", "status", "passed"]);
        assert_eq!(outcomes(0, "", perf_degraded), ["mismatch", "status", "passed"]);
        assert_eq!(outcomes(1, "SOLVE", 0), ["guard", "guard", "passed"]);
    }

    #[test]
    fn one_wrong_solution_fails_and_is_named() {
        let source = "int rocblas_gemm_ex(void* h, int ta, int tb, int m, int n, int k, void* alpha,
                void* a, int at, int lda, void* b, int bt, int ldb, void* beta, void* c, int ct, int ldc,
                void* d, int dt, int ldd, int type, int algo, int index, unsigned flags) {
            if (algo == 1 && index == 2) k -= 1;
            return REAL(rocblas_gemm_ex)(h, ta, tb, m, n, k, alpha, a, at, lda, b, bt, ldb, beta, c, ct, ldc,
                d, dt, ldd, type, algo, index, flags);
        }";
        let journal = run(
            source,
            "function: gemm_ex, transA: N, transB: N, M: 8, N: 8, K: 8, algo: 1, solution_index: [1, -2]",
        );
        assert_eq!(journal.counts(), [1, 1, 0, 0]);
        assert!(text(journal.only_failure(), "message").contains("solution_index: 2"));
    }

    #[test]
    fn a_library_that_ignores_the_stride_of_a_scalar_fails() {
        let gemv = "function: gemv_batched, transA: N, M: 8, N: 8, lda: 8, beta: 2, batch_count: 2, stride_c: 1, \
                    stride_d: 1, alpha_beta_stride: [false, true]";
        for scalar in ["alpha", "beta"] {
            let source = format!("int rocblas_set_batch_{scalar}_stride(void* handle, long stride) {{ return 0; }}");
            assert_eq!(run(&source, gemv).counts(), [1, 1, 0, 0], "{scalar}");
        }
    }

    #[test]
    #[ignore = "long"]
    fn a_grouped_product_that_leaves_out_its_last_group_fails() {
        let source = "int rocblas_sgemm_grouped_batched(void* h, void* ta, void* tb, void* m, void* n, void* k,
                void* alpha, void* a, void* lda, void* b, void* ldb, void* beta, void* c, void* ldc, int count, void* size) {
            return REAL(rocblas_sgemm_grouped_batched)(h, ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                count > 2 ? 2 : count, size);
        }";
        let journal = run(
            source,
            "function: gemm_grouped_batched, transA: N, transB: N, lda: 9, ldb: 9, stride_x: [2, 3]",
        );
        assert_eq!(journal.counts(), [1, 1, 0, 0]);
    }
}
