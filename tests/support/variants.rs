//! Provides C source for variants of the libraries that have particular faults, and runs the program on them.

use std::collections::BTreeSet;

use super::{Journal, Run, Sandbox, text};

/// Returns a variant whose identity permutation first runs `body`, which sees `n`.
pub fn identity_with(body: &str) -> String {
    format!(
        "int hipsparseCreateIdentityPermutation(void* handle, int n, int* p) {{
            {body};
            return REAL(hipsparseCreateIdentityPermutation)(handle, n, p);
        }}"
    )
}

pub fn stack_journal(sandbox: &Sandbox, source: &str, words: &str, status: i32) -> Journal {
    sandbox
        .on_stack_variant(source, &format!("{words} --reruns 0 --results journal.jsonl"))
        .run()
        .exits(status);
    sandbox.journal("journal.jsonl")
}

/// Returns a rocBLAS that adds 16-bit products as gfx11 does, on a device that says it is `architecture`.
pub fn gfx11_model(architecture: &str) -> String {
    let model = include_str!("../fixtures/gfx11.c");
    format!("#define ARCHITECTURE \"{architecture}\"\n#ifndef DROPS_A_TERM\n#define DROPS_A_TERM 0\n#endif\n{model}")
}

/// C source for the copies that a test's library makes.
pub const COPIES: &str = "#include <string.h>
    enum { TO_DEVICE = 1, TO_HOST };
    int hipMemcpyAsync(void* target, const void* source, size_t bytes, int kind, void* stream);
    ";

/// C source for `is_device_mode(handle)`, which says whether a hipSPARSE handle takes its scalars from the device.
pub const POINTER_MODE: &str = include_str!("../fixtures/pointer_mode.c");

/// Returns a csrmv that runs `fault` first, and then the real one unless that returns.
pub fn csrmv_with(fault: &str) -> String {
    format!(
        "int hipsparseScsrmv(void* h, int op, int m, int n, int nnz, float* alpha, void* descr, void* values, void* offsets,
                             void* columns, void* x, void* beta, void* y) {{
            {fault}
            return REAL(hipsparseScsrmv)(h, op, m, n, nnz, alpha, descr, values, offsets, columns, x, beta, y);
        }}"
    )
}

pub fn with_csrmv(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", super::sparse_suite(&format!("function: csrmv, {fields}")));
    sandbox
}

pub fn with_wrong_algorithm(definition: &str) -> String {
    format!(
        "#define {definition}\n{POINTER_MODE}{}",
        include_str!("../fixtures/wrong_algorithms.c")
    )
}

/// Returns the journal of a run that must fail, on a library with the fault that `definition` switches on.
pub fn journal_with_wrong_algorithm(
    sandbox: &Sandbox,
    definition: &str,
    words: &str,
    suite: Option<&std::path::Path>,
) -> Journal {
    let mut command = sandbox.on_stack_variant(
        &with_wrong_algorithm(definition),
        &format!("{words} --gtest_brief --reruns 0 --results run.jsonl"),
    );
    if let Some(suite) = suite {
        command.arg("--yaml").arg(suite);
    }
    command.run().exits(1);
    sandbox.journal("run.jsonl")
}

pub fn routines_with_mismatches(journal: &Journal) -> BTreeSet<&str> {
    let mismatches = journal.cases().filter(|case| case["cause"] == "mismatch");
    mismatches
        .filter_map(|case| text(case, "name").split(['/', '.']).nth(1))
        .collect()
}

/// C source for a device of 64 GiB, whatever memory this machine has, and for the fills that a test's library makes.
pub const LARGE_DEVICE: &str = "int hipMemsetAsync(void*, int, size_t, void*);
    int hipMemGetInfo(size_t* free, size_t* total) { *free = *total = 64L << 30; return 0; }
    ";

/// Returns a large device whose saxpy takes one element at a time. Before element `i` it runs `fault`, which may
/// change the byte offsets `from` and `to`. The increments must be positive.
pub fn far_axpy_with(fault: &str) -> String {
    format!(
        "{LARGE_DEVICE}
        int rocblas_saxpy(void* h, int n, float* alpha, float* x, int incx, float* y, int incy) {{
            int status = 0;
            for (int i = 0; i < n && !status; i++) {{
                long from = 4L * i * incx, to = 4L * i * incy;
                {fault};
                status = REAL(rocblas_saxpy)(h, 1, alpha, x + from / 4, 1, y + to / 4, 1);
            }}
            return status;
        }}"
    )
}
