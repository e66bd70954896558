//! Tests that each unusual way of calling reaches the library, and fails only the cases that ask for it.

use crate::support::stand_in::{on_architecture, rocblas_of_version};
use crate::support::variants::stack_journal;
use crate::support::{Run, Sandbox, blas_suite, text};

/// Checks that the cases which fail are exactly those that ran and have `word` in their names.
fn fails_only(word: &str, filter: &str, source: &str) {
    let journal = stack_journal(&Sandbox::new(), source, &format!("--filter {filter}"), 1);
    for case in journal.cases().filter(|case| case["outcome"] != "skipped") {
        assert_eq!(case["outcome"] == "failed", text(case, "name").contains(word), "{case}");
    }
}

#[test]
fn no_built_in_name_has_a_word_that_a_green_run_must_mask() {
    Sandbox::new()
        .command("--list")
        .run()
        .exits(0)
        .never_says("error")
        .never_says("fail");
}

#[test]
fn an_input_is_misaligned() {
    let source = "int rocblas_scopy(void* handle, int n, void* x, int incx, void* y, int incy) {
        return (size_t) x % 16 ? 6 : REAL(rocblas_scopy)(handle, n, x, incx, y, incy);
    }";
    fails_only("offset_all", "_/copy.*quick_offset*f32_r*", source);
}

#[test]
fn the_runtime_still_holds_an_earlier_error() {
    let source = "static __thread int last;
        int hipGetLastError(void) { int error = last; last = 0; return error; }
        int hipSetDevice(int device) { int status = REAL(hipSetDevice)(device); return status ? last = status : 0; }
        int hipsparseXcsr2coo(void* handle, int* offsets, int nnz, int m, int* rows, int base) {
            return last ? 7 : REAL(hipsparseXcsr2coo)(handle, offsets, nnz, m, rows, base);
        }";
    fails_only("after_refusal", "quick/csr2coo.*", source);
}

#[test]
fn a_buffer_is_given_where_none_was_asked_for() {
    let source = "int hipsparseSparseToDense_bufferSize(void* handle, void* a, void* b, int algorithm, size_t* size) {
            return *size = 0;
        }
        int hipMalloc(void* address, size_t bytes);
        int hipsparseSparseToDense(void* handle, void* a, void* b, int algorithm, void* buffer) {
            static void* own;
            if (!own) hipMalloc(&own, 1 << 16);
            return buffer ? 3 : REAL(hipsparseSparseToDense)(handle, a, b, algorithm, own);
        }";
    fails_only("spare_buffer", "quick/sparse_to_dense_csr.*_36_34_*", source);
}

#[test]
fn a_product_has_null_offsets_at_first() {
    let source = "int hipsparseCreateCsr(void* descr, long rows, long cols, long nnz, void* offsets, void* columns,
                                         void* values, int offset_type, int index_type, int base, int type) {
        if (!offsets) return 3;
        return REAL(hipsparseCreateCsr)(descr, rows, cols, nnz, offsets, columns, values, offset_type, index_type, base, type);
    }";
    fails_only("null_offsets", "quick/spgemm_csr.*_36_32_*", source);
}

#[test]
fn only_gfx12_before_4_4_may_refuse_a_large_batch_and_only_through_the_32_bit_interface() {
    let refusal = "int rocblas_sscal_batched(void* h, int n, void* alpha, void* x, int incx, int count) { return 4; }
        int rocblas_sscal_batched_64(void* h, long n, void* alpha, void* x, long incx, long count) { return 4; }";
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: scal_batched, batch_count: [65536, 65537], api: [C, C_64]"),
    );
    for (architecture, version, counts) in [
        ("gfx1201", "4.3.0", [0, 3, 1, 0]),
        ("gfx1201", "4.4.0", [0, 4, 0, 0]),
        ("gfx1100", "4.3.0", [0, 4, 0, 0]),
    ] {
        let source = on_architecture(architecture) + &rocblas_of_version(version) + refusal;
        assert_eq!(
            stack_journal(&sandbox, &source, "--yaml suite.yaml", 1).counts(),
            counts
        );
    }
}

#[test]
fn blocking_copies_and_logged_scalars_are_in_order_with_a_stream_on_the_cpu_library() {
    let sandbox = Sandbox::new();
    let suites = [
        "function: set_get_vector, N: 5, ldd: 1",
        "function: set_get_matrix, M: 3, N: 5, lda: 3, ldb: 3, ldd: 3",
        "function: logging",
    ]
    .map(|fields| blas_suite(&format!("{fields}, own_stream: true")));
    sandbox.write("suite.yaml", suites.concat());
    assert_eq!(sandbox.journal_of("--yaml suite.yaml", 0).counts(), [3, 0, 0, 0]);
}
