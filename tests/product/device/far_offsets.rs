//! Tests that operands whose offsets pass 32 bits cost little, and that a library which cuts an offset or a batch count
//! is caught.

use crate::support::{Sandbox, blas_suite, sparse_suite};

fn with_suite(suite: String) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", suite);
    sandbox
}

#[test]
fn far_operands_of_every_layout_pass_although_they_span_more_than_the_memory() {
    let far = "M: 3, N: 3, K: 1, batch_count: 2, stride_scale: 1, api: C_64, transA: N, transB: T, uplo: U, beta: 2";
    for fields in [
        "function: [axpy, axpy_batched, axpy_strided_batched], incx: 4294967304, incy: -4294967304",
        "function: [gemv, sbmv_batched, gemm_strided_batched], lda: 4294967304, graph_test: [false, true]",
        "function: gemm_grouped_batched, stride_x: 2, ldc: 4294967304",
        "function: set_get_matrix, lda: 4294967304, ldb: 4294967304, ldd: 4294967304",
    ] {
        let journal = with_suite(blas_suite(&format!("{far}, {fields}"))).journal_of("--yaml suite.yaml", 0);
        assert_eq!(journal.counts()[1..], [0; 3], "{fields}");
    }
}

#[test]
fn a_span_that_no_device_holds_is_a_skip() {
    let sandbox = with_suite(blas_suite(
        "function: scal, api: C_64, N: 3, incx: [1, 1099511627776, 9223372036854775807]",
    ));
    assert_eq!(sandbox.journal_of("--yaml suite.yaml", 0).counts(), [1, 0, 2, 0]);
}

#[test]
fn every_injected_fault_is_caught_in_a_far_case() {
    let blas = blas_suite("function: axpy, N: 3, incx: -1073741832, incy: 1073741832, alpha: 2");
    let sparse =
        sparse_suite("function: csrmm, M: 4, N: 3, K: 4, ldb: 1073741832, ldc: 1073741832, pattern: half_full");
    for suite in [blas, sparse] {
        let sandbox = with_suite(suite);
        for (fault, cause) in [
            ("no-op", "mismatch"),
            ("wrong-element", "mismatch"),
            ("guard", "guard"),
            ("writes-input", "guard"),
        ] {
            let journal = sandbox.journal_of(&format!("--yaml suite.yaml --reruns 0 --inject {fault}@*"), 1);
            assert_eq!(journal.only_failure()["cause"], cause, "{fault}");
        }
    }
}

#[test]
fn a_dump_gives_each_stored_element_its_offset() {
    let sandbox = with_suite(blas_suite("function: dot, precision: *f16, N: 3, incx: 1073741832"));
    sandbox.run("--yaml suite.yaml --inject no-op@* --dump dumped").exits(1);
    let files = walkdir::WalkDir::new(sandbox.path("dumped")).into_iter().flatten();
    let files: Vec<_> = files.filter(|entry| entry.file_type().is_file()).collect();
    assert!(files.iter().all(|file| file.metadata().unwrap().len() < 100_000));

    let x = files.iter().find(|file| file.file_name() == "argument-x.mtx").unwrap();
    let written = std::fs::read_to_string(x.path()).unwrap();
    let numbers = written.lines().skip(2).filter(|line| !line.ends_with("NaN"));
    let columns: Vec<&str> = numbers.map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert_eq!(columns, ["1", "1073741833", "2147483665"]);
}

#[cfg(target_os = "linux")]
mod on_faulty_libraries {
    use super::*;
    use crate::support::variants::{far_axpy_with, stack_journal};
    use crate::support::{Run, text};

    /// The element of y after the first lies 1,000 elements past 2^32 bytes, and so wraps to beyond any margin.
    const FAR_AXPY: &str = "function: axpy, N: 2, incx: 1073742824, incy: 1073742824, alpha: 2";

    fn failure_with(fault: &str) -> (String, String) {
        let sandbox = with_suite(blas_suite(FAR_AXPY));
        let journal = stack_journal(&sandbox, &far_axpy_with(fault), "--yaml suite.yaml", 1);
        let failure = journal.only_failure();
        (text(failure, "cause").into(), text(failure, "message").into())
    }

    #[test]
    fn the_library_without_a_fault_passes() {
        let sandbox = with_suite(blas_suite(FAR_AXPY));
        let journal = stack_journal(&sandbox, &far_axpy_with(""), "--yaml suite.yaml", 0);
        assert_eq!(journal.counts(), [1, 0, 0, 0]);
    }

    #[test]
    fn waiting_cases_of_one_size_share_their_memory_and_the_last_frees_it() {
        let logs_far_memory = r#"static void* far;
            static void note(const char* what) { FILE* log = fopen("memory.log", "a"); fputs(what, log); fclose(log); }
            int hipMalloc(void** pointer, size_t bytes) {
                int status = REAL(hipMalloc)(pointer, bytes);
                if (bytes >> 32) far = *pointer, note("+");
                return status;
            }
            int hipFree(void* pointer) {
                if (pointer == far) note("-");
                return REAL(hipFree)(pointer);
            }"#;
        // Each case lasts long enough for the others to queue up.
        let source = far_axpy_with("usleep(50000)") + logs_far_memory;
        let sandbox = with_suite(blas_suite("function: axpy, N: 2, incx: 1073742824, alpha: [1..8]"));
        let journal = stack_journal(&sandbox, &source, "--yaml suite.yaml --jobs 4", 0);
        assert_eq!(journal.counts(), [8, 0, 0, 0]);
        let log = sandbox.read("memory.log");
        assert!(
            log.len() < 16 && log == "+-".repeat(log.len() / 2) && !log.is_empty(),
            "{log}"
        );
    }

    #[test]
    fn a_wrapped_read_gives_nan() {
        let (cause, message) = failure_with("from = (unsigned) from");
        assert!(cause == "mismatch" && message.contains("index 1, got NaN"), "{message}");
    }

    #[test]
    fn a_stray_store_is_placed_by_its_offset() {
        for (address, description) in [
            (
                "(char*) y + (unsigned) to",
                "a gap of `y` (1073742825 elements) was written: 4 bytes changed, from element 1000,",
            ),
            (
                "(char*) x + (unsigned) from",
                "a gap of `x` (1073742825 elements) was written",
            ),
            (
                "(char*) y + to - 400",
                "in the gaps of `y` were written in host pointer mode, from offset 1073742724",
            ),
            (
                "(char*) x + from - 4",
                "the input `x` (1073742825 elements) was written: 4 bytes changed, from element 1073742823",
            ),
            ("(char*) y + to + 4", "the guard after `y`"),
            ("y - 1", "the guard before `y`"),
        ] {
            let (cause, message) = failure_with(&format!("if (i == 1) hipMemsetAsync({address}, 0, 4, 0)"));
            assert!(
                cause == "guard" && message.contains(description),
                "{address}: {message}"
            );
        }
    }

    #[test]
    fn an_offset_that_wraps_to_before_the_buffer_loses_the_device() {
        let sandbox = with_suite(blas_suite("function: axpy, N: 3, incx: 1073741832"));
        let source = far_axpy_with("from = (int) (i * incx) * 4L");
        let journal = stack_journal(&sandbox, &source, "--yaml suite.yaml", 1);
        assert_eq!(journal.only_failure()["cause"], "device_lost");
    }

    #[test]
    fn the_built_in_cases_catch_a_wrapped_offset_in_either_operand() {
        for fault in ["from = (unsigned) from", "to = (unsigned) to"] {
            let words = "--filter _/axpy.*_past_4_gib_f32_r*";
            let journal = stack_journal(&Sandbox::new(), &far_axpy_with(fault), words, 1);
            assert_eq!(journal.counts(), [1, 1, 0, 0], "{fault}");
        }
    }

    #[test]
    fn a_built_in_case_catches_a_batch_count_that_is_cut_to_16_bits() {
        let source = "int rocblas_scopy_strided_batched(void* h, int n, void* x, int incx, long sx, void* y, int incy,
                                                        long sy, int count) {
            return REAL(rocblas_scopy_strided_batched)(h, n, x, incx, sx, y, incy, sy, (unsigned short) count);
        }";
        let words = "--filter _/copy_strided_batched.*batch_past_16_bits*";
        let journal = stack_journal(&Sandbox::new(), source, words, 1);
        assert!(text(journal.only_failure(), "message").contains("of batch 3 "));
    }

    #[test]
    fn a_case_that_the_device_cannot_hold_is_a_skip() {
        let source = "int hipMemGetInfo(size_t* free, size_t* total) { *free = *total = 3L << 30; return 0; }";
        let sandbox = with_suite(blas_suite(
            "function: dot, precision: *f16, N: [2, 3], incx: 1073741832",
        ));
        let journal = stack_journal(&sandbox, source, "--yaml suite.yaml", 0);
        assert_eq!(journal.counts(), [1, 0, 1, 0]);
        assert!(text(journal.with_outcome("skipped")[0], "reason").contains("the device's memory cannot hold"));
    }

    #[test]
    fn shrinking_writes_a_small_program() {
        let sandbox = with_suite(blas_suite(FAR_AXPY));
        let source = far_axpy_with("from = (unsigned) from");
        let words = "shrink --yaml suite.yaml --jobs 1 --out .";
        sandbox.on_stack_variant(&source, words).run().exits(1);
        assert!(sandbox.read("axpy-mismatch/repro.c").contains("scatter(&d_x_far"));
        for file in std::fs::read_dir(sandbox.path("axpy-mismatch")).unwrap() {
            assert!(file.unwrap().metadata().unwrap().len() < 100_000);
        }
    }
}
