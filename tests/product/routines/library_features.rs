//! Tests that the cases for rocBLAS's features fail on a library that gets them wrong.

use crate::support::variants::{COPIES, stack_journal};
use crate::support::{Journal, Run, Sandbox, blas_suite, text};

/// Runs the cases of `fields` on a stack in which `source` replaces some functions.
fn journal(source: &str, fields: &str, status: i32) -> Journal {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", blas_suite(fields));
    stack_journal(&sandbox, source, "--yaml suite.yaml", status)
}

/// Checks that the one case of `fields` fails on that stack, with this cause and these words.
#[track_caller]
fn assert_fails(source: &str, fields: &str, cause: &str, words: &str) {
    let journal = journal(source, fields, 1);
    let failure = journal.only_failure();
    assert_eq!(text(failure, "cause"), cause, "{failure}");
    assert!(text(failure, "message").contains(words), "{failure}");
}

/// Returns a saxpy that runs `body`, in which `CALL` makes the real call.
fn saxpy_with(body: &str) -> String {
    format!(
        "{COPIES}
        #define CALL REAL(rocblas_saxpy)(handle, n, alpha, x, incx, y, incy)
        int rocblas_saxpy(void* handle, int n, float* alpha, float* x, int incx, float* y, int incy) {{ {body} }}"
    )
}

const SOLUTIONS: &str = "function: gemm_ex_get_solutions, transA: N, transB: N, M: 4, N: 4, K: 4, lda: 4, ldb: 4, \
                         ldc: 4, ldd: 4";
const GEMM_PARAMETERS: &str = "void* h, int ta, int tb, int m, int n, int k, void* alpha, void* a, int at, int lda, \
                               void* b, int bt, int ldb, void* beta, void* c, int ct, int ldc, void* d, int dt, \
                               int ldd, int compute, int algo";
const GEMM_ARGUMENTS: &str =
    "h, ta, tb, m, n, k, alpha, a, at, lda, b, bt, ldb, beta, c, ct, ldc, d, dt, ldd, compute, algo";

/// Returns a query for solutions that runs `fault` after it has filled a list.
fn listing_with(fault: &str) -> String {
    format!(
        "int rocblas_gemm_ex_get_solutions({GEMM_PARAMETERS}, unsigned flags, int* list, int* size) {{
            int status = REAL(rocblas_gemm_ex_get_solutions)({GEMM_ARGUMENTS}, flags, list, size);
            if (list) {{ {fault} }}
            return status;
        }}"
    )
}

#[test]
fn a_list_of_solutions_must_stay_within_its_array() {
    assert_fails(
        &listing_with("list[*size] = 0;"),
        SOLUTIONS,
        "guard",
        "element 1 of `list_array` was written",
    );
    assert_fails(
        &listing_with("if (*size > 2) list[2] = 1;"),
        SOLUTIONS,
        "mismatch",
        "goes on with solution 1",
    );
    // rocBLAS 5.2 fills the rest of the array with the default index.
    let padded = listing_with("for (int i = 2; i < *size; i++) list[i] = 0;");
    assert_eq!(journal(&padded, SOLUTIONS, 0).counts(), [1, 0, 0, 0]);
}

#[test]
fn gemm_ex_must_accept_exactly_the_listed_solutions() {
    assert_fails(&listing_with("list[0] = 7;"), SOLUTIONS, "status", "solution_index: 7");
    let takes_any = format!(
        "int rocblas_gemm_ex({GEMM_PARAMETERS}, int index, unsigned flags) {{
            return REAL(rocblas_gemm_ex)({GEMM_ARGUMENTS}, 0, flags);
        }}"
    );
    assert_fails(&takes_any, SOLUTIONS, "status", "solution_index: 3");
    let lacks_one =
        "int rocblas_gemm_ex_get_solutions_by_type(void* h, int in, int out, int c, unsigned f, int* list, int* size) {
        if (!list) *size = 1; else if (*size > 0) list[0] = 1;
        return 0;
    }";
    assert_fails(
        lacks_one,
        SOLUTIONS,
        "mismatch",
        "solution 2 is listed for this problem, but not for its types",
    );
}

#[test]
fn a_wrong_a_missing_and_a_doubled_log_line_each_fail() {
    let logging = "function: logging";
    assert_fails(
        &saxpy_with("incx = 1; return CALL;"),
        logging,
        "mismatch",
        "trace log; value 5 should be 9",
    );
    assert_fails(
        &saxpy_with("x = y; return CALL;"),
        logging,
        "mismatch",
        "value 4 should be the operand's address",
    );
    assert_fails(
        &saxpy_with("return 0;"),
        logging,
        "mismatch",
        "wrote 0 lines to the trace log",
    );
    assert_fails(&saxpy_with("CALL; return CALL;"), logging, "mismatch", "wrote 2 lines");
    let wrong_bench_line = saxpy_with(
        r#"int status = CALL;
        FILE* log = fopen(getenv("ROCBLAS_LOG_BENCH_PATH"), "r+");
        fseek(log, -2, SEEK_END), fputc('9', log), fclose(log);
        return status;"#,
    );
    assert_fails(
        &wrong_bench_line,
        logging,
        "mismatch",
        "bench log; it should have `--incy 10`",
    );
}

#[test]
fn numerics_checking_that_misses_a_value_fails() {
    let ignores_the_check = "int rocblas_dot_ex(void* h, int n, void* x, int xt, int incx, void* y, int yt, int incy,
                                                void* result, int rt, int et) {
        int status = REAL(rocblas_dot_ex)(h, n, x, xt, incx, y, yt, incy, result, rt, et);
        return status == 13 ? 0 : status;
    }";
    assert_fails(
        ignores_the_check,
        "function: check_numerics_vector, N: 3",
        "status",
        "with NaN",
    );
}

#[test]
fn under_numerics_checking_poison_is_finite_and_cases_that_need_nan_are_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: axpy, N: 5, incx: 3, alpha: [2, 0, .NaN]"),
    );
    // Like rocBLAS, this library checks x even if alpha is 0.
    let checks_all_of_x = saxpy_with(
        "float copy[13];
        hipMemcpyAsync(copy, x, sizeof copy, TO_HOST, 0);
        for (int i = 0; i < 13; i++) if (copy[i] != copy[i]) return 13;
        return CALL;",
    );
    for value in ["4", "6"] {
        let mut command = sandbox.on_stack_variant(&checks_all_of_x, "--yaml suite.yaml --results journal.jsonl");
        command.env("ROCBLAS_CHECK_NUMERICS", value).run().exits(0);
        assert_eq!(sandbox.journal("journal.jsonl").counts(), [2, 0, 1, 0]);
    }
    let always_objects = saxpy_with("CALL; return 13;");
    let mut command = sandbox.on_stack_variant(&always_objects, "--yaml suite.yaml --reruns 0");
    command.env("ROCBLAS_CHECK_NUMERICS", "4").run().exits(1);
}

/// Returns a saxpy that runs `fault` on the second device, after its call.
fn on_second_device(fault: &str) -> String {
    let saxpy = saxpy_with(&format!(
        "int status = CALL; if (device == 1) {{ {fault} }} return status;"
    ));
    format!(
        "static __thread int device;
        int hipSetDevice(int index) {{ device = index; return REAL(hipSetDevice)(index); }}
        {saxpy}"
    )
}

/// Returns C that flips these bits of the first element of `y`.
fn flip(bits: u32) -> String {
    format!(
        "unsigned word;
        hipMemcpyAsync(&word, y, 4, TO_HOST, 0), word ^= {bits}, hipMemcpyAsync(y, &word, 4, TO_DEVICE, 0);"
    )
}

#[test]
fn a_result_that_differs_on_the_second_device_fails() {
    let axpy = "function: axpy, N: 9, alpha: 0.3, initialization: hpl";
    let wrong = on_second_device(&flip(1 << 22));
    assert_eq!(journal(&wrong, axpy, 0).counts(), [1, 0, 0, 0]);
    assert_fails(&wrong, &format!("{axpy}, devices: 2"), "mismatch", "device 1");
    assert_fails(
        &on_second_device(&flip(1)),
        &format!("{axpy}, devices: 4, repeatability_check: true"),
        "not_repeatable",
        "different bits on device 1 than on device 0",
    );
}

#[test]
fn with_one_device_repeatability_runs_there_and_a_case_for_several_is_skipped() {
    let one_device = "int hipGetDeviceCount(int* count) { *count = 1; return 0; }";
    let fields = "function: axpy, N: 9, devices: 4, repeatability_check: [false, true]";
    let journal = journal(one_device, fields, 0);
    assert_eq!(journal.counts(), [1, 0, 1, 0]);
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("needs 4 devices"));
}

#[test]
fn a_case_for_managed_memory_keeps_its_operands_there() {
    let saxpy = saxpy_with("return (char*) y >= managed && (char*) y < managed + managed_bytes ? 6 : CALL;");
    let fails_on_managed_memory = format!(
        "static char* managed;
        static size_t managed_bytes;
        int hipMallocManaged(char** pointer, size_t bytes, unsigned flags) {{
            int status = REAL(hipMallocManaged)(pointer, bytes, flags);
            managed = *pointer, managed_bytes = bytes;
            return status;
        }}
        {saxpy}"
    );
    let journal = journal(&fails_on_managed_memory, "function: axpy, N: 9, HMM: [false, true]", 1);
    assert_eq!(journal.counts(), [1, 1, 0, 0]);
    assert!(text(journal.only_failure(), "parameters").contains("HMM: true"));
}

#[test]
fn a_fortran_case_calls_the_c_symbol_and_keeps_its_name() {
    let journal = journal(
        &saxpy_with("return 0;"),
        "function: axpy, N: 9, api: [FORTRAN, FORTRAN_64]",
        1,
    );
    assert!(text(journal.only_failure(), "name").ends_with("_1_F"));
    assert!(text(journal.with_outcome("passed")[0], "name").ends_with("_I64_F"));
}

#[test]
fn a_canary_finds_a_write_past_the_workspace_that_the_library_asked_for() {
    let overruns = format!(
        "{COPIES}
        static char* workspace;
        int rocblas_stop_device_memory_size_query(void* h, size_t* size) {{
            int status = REAL(rocblas_stop_device_memory_size_query)(h, size);
            return *size = 256, status;
        }}
        int rocblas_set_workspace(void* h, char* address, size_t size) {{ workspace = address; return 0; }}
        int rocblas_ssyrk_batched(void* h, int uplo, int op, int n, int k, void* alpha, void* a, int lda, void* beta,
                                  void* c, int ldc, int count) {{
            if (workspace) hipMemcpyAsync(workspace + 256, \"x\", 1, TO_DEVICE, 0);
            return REAL(rocblas_ssyrk_batched)(h, uplo, op, n, k, alpha, a, lda, beta, c, ldc, count);
        }}"
    );
    assert_fails(
        &overruns,
        "function: syrk_batched_workspace_canary, N: 2, K: 5, batch_count: 3",
        "guard",
        "workspace",
    );
}
