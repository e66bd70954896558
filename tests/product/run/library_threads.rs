//! Tests that a fault on one of the library's own threads is charged to the library.

use crate::support::{Run, Sandbox, matrix_file, sparse_suite, text};

/// Returns a hipSPARSE whose very first csr2coo runs `before`, and starts a thread that runs `wait` and then faults.
fn faulting_later(before: &str, wait: &str) -> String {
    format!(
        "#include <fcntl.h>\n#include <pthread.h>\n#include <signal.h>\n#include <sys/stat.h>
        static void* fault(void* unused) {{ {wait}; return *(void* volatile*) 0; }}
        int hipsparseXcsr2coo(void* handle, int* offsets, int nnz, int m, int* rows, int base) {{
            pthread_t thread;
            if (mkdir(\"started\", 0700) == 0) {{ {before}; pthread_create(&thread, 0, fault, 0); }}
            return REAL(hipsparseXcsr2coo)(handle, offsets, nnz, m, rows, base);
        }}"
    )
}

const TEST: &str = "function: csr2coo, M: 5, N: 5, pattern: half_full";
const CASE: &str = "quick/csr2coo.conversion/f32_r_5_5_0b_0_half_full";

const AS_IT_IS: &str = "";
/// C source that blocks signals, so that no handler hears of the fault.
const BLOCKING_SIGNALS: &str = "sigset_t all; sigfillset(&all); pthread_sigmask(SIG_BLOCK, &all, 0);";

#[test]
#[ignore = "long"]
fn the_case_that_held_the_device_last_is_charged_although_it_is_in_our_reference() {
    for mask in [AS_IT_IS, BLOCKING_SIGNALS] {
        let sandbox = Sandbox::new();
        sandbox.write("suite.yaml", sparse_suite(TEST));
        // The case is made to fail, and then waits for ever to write its dump into a pipe. The library makes the pipe,
        // since a folder that exists beforehand is not used.
        let folder = format!("dump/{}", CASE.replace(['/', '.'], "-"));
        let make_pipe =
            format!(r#"mkdir("dump", 0700); mkdir("{folder}", 0700); mkfifo("{folder}/reference.mtx", 0600)"#);
        let words = "--yaml suite.yaml --inject no-op@* --dump dump --reruns 0 --results journal.jsonl";
        sandbox
            .on_variant(&faulting_later(&make_pipe, &format!("{mask} sleep(2)")), words)
            .run()
            .exits(1);
        let journal = sandbox.journal("journal.jsonl");
        let failure = journal.only_failure();
        assert_eq!(
            ["cause", "phase", "signal"].map(|key| text(failure, key)),
            ["crash", "library", "SIGSEGV"]
        );
        assert!(
            text(failure, "message").contains("the last to hold the device"),
            "{failure}"
        );
    }
}

#[test]
fn the_run_fails_if_the_last_holder_has_its_verdict() {
    // The first case turns the second's matrix file into a pipe, so the fault comes just as that is opened.
    let before = r#"rename("matrix.mtx", "kept.mtx"); mkfifo("matrix.mtx", 0600)"#;
    let wait = r#"open("matrix.mtx", O_WRONLY); rename("kept.mtx", "matrix.mtx")"#;
    for mask in [AS_IT_IS, BLOCKING_SIGNALS] {
        let sandbox = Sandbox::new();
        sandbox.write("suite.yaml", sparse_suite(TEST));
        for name in ["first.mtx", "matrix.mtx"] {
            sandbox.write(name, matrix_file("real", 2, &["1 1 3", "2 1 4"]));
        }
        let run = "--yaml suite.yaml --matrix first.mtx --matrix matrix.mtx --jobs 1 --timeout 60 --allow-flaky";
        let source = faulting_later(before, &format!("{mask} {wait}"));
        let ran = sandbox
            .on_variant(&source, &format!("{run} --results j.jsonl --gtest_output=xml"))
            .run()
            .exits(1);
        ran.says(&format!("the last to hold it was {CASE}_on_1_first"))
            .says("the library crashed outside any case");
        let journal = sandbox.journal("j.jsonl");
        assert_eq!(journal.counts(), [2, 0, 0, 0]);
        assert!(
            journal
                .0
                .iter()
                .any(|line| line["type"] == "fault" && line["kind"] == "library")
        );
        assert!(sandbox.read("test_detail.xml").contains("on a thread of the library"));
        sandbox.run("merge j.jsonl").exits(1);
        sandbox
            .on_variant(&source, &format!("{run} --resume j.jsonl"))
            .run()
            .exits(1);
    }
}
