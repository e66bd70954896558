//! Compiles the C programs that `shrink` writes against AMD's headers, and runs them.

use std::path::Path;

use crate::requirements::{Missing, variable};
use crate::support::stand_in;
use crate::support::variants::{LARGE_DEVICE, POINTER_MODE, csrmv_with};
use crate::support::{Run, Sandbox, sparse_suite};
use crate::test_list::{Test, long, quick};

pub const TESTS: &[Test] = &[
    quick!(a_program_shows_a_wrong_result),
    quick!(a_program_shows_a_crash),
    quick!(a_program_shows_padding_that_is_written_in_only_one_pointer_mode),
    quick!(a_program_shows_a_wrapped_read_of_a_far_matrix),
    quick!(a_program_shows_a_wrapped_store_into_a_far_matrix),
    long!(a_program_shows_a_failure_that_needs_an_earlier_case),
];

/// The stand-in runtime has only the functions that the product itself calls.
const BLOCKING_COPY: &str = "#include <hip/hip_runtime_api.h>
    hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
        return hipMemcpyAsync(to, from, bytes, kind, 0);
    }";

/// Shrinks the failure that the library `source` has in a suite with these `fields`, into `folder`. Checks that its
/// program exits with 1 on that library, and with 0 on the right one.
fn check_program(fields: &str, source: &str, folder: &str) -> Result<(), Missing> {
    let headers = variable("SPARSE_TEST_AMD_HEADERS")?;
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite(&format!("{fields}, pattern: half_full")));
    sandbox
        .on_stack_variant(source, "shrink --yaml suite.yaml --jobs 1 --out .")
        .run()
        .exits(1)
        .says(folder);

    let libraries = stand_in::rocm().join("lib");
    sandbox.write("copy.c", BLOCKING_COPY);
    let flags = "-Wall -Wextra -Werror -D__HIP_PLATFORM_AMD__";
    let mut compiler = sandbox.command_of("cc", &format!("{flags} {folder}/repro.c copy.c -o repro"));
    for directory in std::env::split_paths(&headers) {
        compiler.arg("-isystem").arg(directory);
    }
    compiler
        .arg("-L")
        .arg(&libraries)
        .args(["-lhipsparse", "-lamdhip64", "-lm"])
        .run()
        .exits(0);

    for (preloaded, status) in [(&*sandbox.path("variant/lib/libamdhip64.so"), 1), (Path::new(""), 0)] {
        let mut program = sandbox.command_of(sandbox.path("repro"), "repro.c.data");
        program.current_dir(sandbox.path(folder));
        program.env("LD_LIBRARY_PATH", &libraries).env("LD_PRELOAD", preloaded);
        program.run().exits(status);
    }
    Ok(())
}

fn a_program_shows_a_wrong_result() -> Result<(), Missing> {
    let fields = "function: csrmv, M: 300, N: 250, transA: T, baseA: 1b, alpha: -1.5, beta: 2";
    check_program(fields, &csrmv_with("if (m > 6) return 0;"), "csrmv-mismatch")?;
    Ok(())
}

fn a_program_shows_a_crash() -> Result<(), Missing> {
    let source = csrmv_with("if (n > 2) *(volatile int*) 0 = 1;");
    check_program("function: csrmv, M: 200, N: 100", &source, "csrmv-crash")?;
    Ok(())
}

fn a_program_shows_padding_that_is_written_in_only_one_pointer_mode() -> Result<(), Missing> {
    let gemmi = "int hipsparseSgemmi(void* h, int m, int n, int k, int nnz, void* alpha, void* a, int lda, void* values,
                            void* offsets, void* rows, void* beta, float* c, int ldc) {
            if (!is_device_mode(h)) REAL(hipsparseSgemmi)(h, m, n, k, nnz, alpha, a, lda, values, offsets, rows, beta, c, m);
            return REAL(hipsparseSgemmi)(h, m, n, k, nnz, alpha, a, lda, values, offsets, rows, beta, c, ldc);
        }";
    let source = &[POINTER_MODE, gemmi].concat();
    check_program("function: gemmi, M: 9, N: 8, K: 7, ldc: 200", source, "gemmi-guard")?;
    Ok(())
}

/// Checks the program of a far gemmi that runs `fault` before the real one. Its columns lie just over 2^32 bytes apart.
fn check_far_program(fault: &str, folder: &str) -> Result<(), Missing> {
    let source = format!(
        "{LARGE_DEVICE}
        int hipsparseSgemmi(void* h, int m, int n, int k, int nnz, void* alpha, void* a, int lda, void* values,
                            void* offsets, void* rows, void* beta, char* c, int ldc) {{
            {fault};
            return REAL(hipsparseSgemmi)(h, m, n, k, nnz, alpha, a, lda, values, offsets, rows, beta, c, ldc);
        }}"
    );
    let far = "lda: 1073742824, ldc: 1073742824";
    check_program(&format!("function: gemmi, M: 3, N: 2, K: 2, {far}"), &source, folder)
}

fn a_program_shows_a_wrapped_read_of_a_far_matrix() -> Result<(), Missing> {
    check_far_program("lda = lda * 4u / 4 > m ? lda * 4u / 4 : m", "gemmi-mismatch")
}

fn a_program_shows_a_wrapped_store_into_a_far_matrix() -> Result<(), Missing> {
    check_far_program(
        "if (n > 1 && ldc >> 30) hipMemsetAsync(c + ldc * 4u, 0, 4, 0)",
        "gemmi-guard",
    )
}

fn a_program_shows_a_failure_that_needs_an_earlier_case() -> Result<(), Missing> {
    let source = csrmv_with("static int is_corrupt; if (m > 20) is_corrupt = 1; else if (is_corrupt) return 0;");
    check_program(
        "function: csrmv, M: [3, 40, 4, 5], N: 6, beta: 2",
        &source,
        "csrmv-mismatch",
    )?;
    Ok(())
}
