//! Tests that a rocBLAS call is captured as its manual asks, so that a failed capture is the library's fault.

use crate::support::variants::stack_journal;
use crate::support::{Journal, Run, Sandbox, blas_suite, text};

/// C source that keeps `is_capturing` up to date.
const CAPTURE_STATE: &str = "static int is_capturing; static void* captured;
    int hipStreamBeginCapture(void* stream, int mode) { is_capturing = 1; captured = stream; return REAL(hipStreamBeginCapture)(stream, mode); }
    int hipStreamEndCapture(void* stream, void* graph) { is_capturing = 0; return REAL(hipStreamEndCapture)(stream, graph); }
    ";

/// Returns a library whose axpy first runs `body`, which sees `handle` and `n`.
fn axpy_with(declarations: &str, body: &str) -> String {
    format!(
        "{CAPTURE_STATE}{declarations}
        int rocblas_saxpy(void* handle, int n, void* alpha, void* x, int incx, void* y, int incy) {{
            {body};
            return REAL(rocblas_saxpy)(handle, n, alpha, x, incx, y, incy);
        }}"
    )
}

/// Runs a captured axpy with `fields` on a library that cannot be captured in device pointer mode.
fn run_with_layer(layer: &str, fields: &str) -> Journal {
    let source = axpy_with(
        "int rocblas_get_pointer_mode(void* handle, int* mode);",
        "int on_device; rocblas_get_pointer_mode(handle, &on_device); if (on_device && is_capturing) return 6",
    );
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite(&format!("function: axpy, N: 9, graph_test: true, {fields}")),
    );
    let mut command = sandbox.on_stack_variant(&source, "--yaml suite.yaml --reruns 0 --results journal.jsonl");
    command.env("ROCBLAS_LAYER", layer).run();
    sandbox.journal("journal.jsonl")
}

#[test]
fn scalars_on_the_device_are_not_captured_while_rocblas_logs_them() {
    for layer in ["1", "2", "0x7"] {
        let journal = run_with_layer(layer, "");
        assert_eq!(journal.counts(), [1, 0, 0, 0], "{layer}");
        assert!(text(journal.with_outcome("passed")[0], "note").contains("ROCBLAS_LAYER"));
    }
    let journal = run_with_layer("1", "pointer_mode_host: false");
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("ROCBLAS_LAYER"));
}

#[test]
fn a_log_without_scalars_excuses_no_failed_capture() {
    for layer in ["", "0", "4"] {
        assert_eq!(run_with_layer(layer, "").counts(), [0, 1, 0, 0], "{layer}");
    }
}

#[test]
fn a_captured_call_is_given_the_workspace_that_it_asks_for() {
    // This library needs 100 bytes for each element, and cannot allocate them during a capture.
    let declarations = "static void* owner; static size_t given, asked; static int is_querying;
        int rocblas_set_workspace(void* handle, void* address, size_t size) {
            owner = handle, given = size;
            return REAL(rocblas_set_workspace)(handle, address, size);
        }
        int rocblas_start_device_memory_size_query(void* handle) { is_querying = 1; return 0; }
        int rocblas_stop_device_memory_size_query(void* handle, size_t* size) { is_querying = 0; *size = asked; return 0; }";
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: axpy, N: [3, 9, 5], graph_test: [true, false]"),
    );
    for (bytes_asked, counts) in [(100, [6, 0, 0, 0]), (99, [3, 3, 0, 0])] {
        let body = format!(
            "if (is_querying) return asked = {bytes_asked} * n, 9;
            if (is_capturing && (handle != owner || given < 100 * n)) return 5"
        );
        let status = i32::from(counts[1] > 0);
        let journal = stack_journal(&sandbox, &axpy_with(declarations, &body), "--yaml suite.yaml", status);
        assert_eq!(journal.counts(), counts);
    }
}

#[test]
fn the_size_query_leaves_the_result_of_a_captured_call_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: axpy, N: [9, 50000], graph_test: true"),
    );
    assert_eq!(sandbox.journal_of("--yaml suite.yaml", 0).counts(), [2, 0, 0, 0]);
}

#[test]
fn a_library_that_reads_a_scalar_during_the_capture_fails_in_the_second_launch() {
    let declarations = "int rocblas_get_pointer_mode(void* handle, int* mode);
        int rocblas_set_pointer_mode(void* handle, int mode);
        int hipMemcpyAsync(void* target, void* source, size_t bytes, int kind, void* stream);";
    let body = "int on_device;
        rocblas_get_pointer_mode(handle, &on_device);
        if (on_device && is_capturing) {
            float copy;
            hipMemcpyAsync(&copy, alpha, sizeof copy, 2, captured);
            rocblas_set_pointer_mode(handle, 0);
            int status = REAL(rocblas_saxpy)(handle, n, &copy, x, incx, y, incy);
            rocblas_set_pointer_mode(handle, 1);
            return status;
        }";
    let journal = stack_journal(
        &Sandbox::new(),
        &axpy_with(declarations, body),
        "--filter _/axpy.*quick_graph*",
        1,
    );
    let message = text(journal.with_outcome("failed")[0], "message");
    assert!(
        message.contains("device pointer mode after the graph's second launch"),
        "{message}"
    );
}

#[test]
fn a_graph_that_works_only_once_fails() {
    let source = "int hipGraphLaunch(void* graph, void* stream) {
            static void* launched;
            if (graph == launched) return 0;
            return REAL(hipGraphLaunch)(launched = graph, stream);
        }";
    let journal = stack_journal(&Sandbox::new(), source, "--filter _/gemv.*quick_graph*", 1);
    assert!(text(journal.with_outcome("failed")[0], "message").contains("second launch"));
}
