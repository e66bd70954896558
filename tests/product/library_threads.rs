//! A fault on a thread that the library started is the library's, whatever the cases are doing.

use std::process::Command;

use crate::support::{Run, Sandbox, identity, sparse_suite, text};

/// A hipSPARSE whose identity permutation runs `before`, and starts a thread that runs `wait` and then faults.
fn faulting_later(before: &str, wait: &str) -> String {
    format!(
        "#include <fcntl.h>\n#include <pthread.h>\n#include <signal.h>\n#include <sys/stat.h>
        static void* fault(void* unused) {{ {wait}; return *(void* volatile*) 0; }}
        int hipsparseCreateIdentityPermutation(void* handle, int n, int* p) {{
            static pthread_t thread;
            if (!thread) {{ {before}; pthread_create(&thread, 0, fault, 0); }}
            return REAL(hipsparseCreateIdentityPermutation)(handle, n, p);
        }}"
    )
}

const AS_IT_IS: &str = "";
/// No handler then hears of the fault.
const BLOCKING_SIGNALS: &str = "sigset_t all; sigfillset(&all); pthread_sigmask(SIG_BLOCK, &all, 0);";

#[test]
fn the_case_that_held_the_device_last_is_charged_although_it_is_in_our_reference() {
    for mask in [AS_IT_IS, BLOCKING_SIGNALS] {
        let sandbox = Sandbox::new();
        sandbox.write("suite.yaml", sparse_suite("function: identity, N: 5"));
        // The case is made to fail, and then waits for ever to write its dump into a pipe.
        let pipe = sandbox.write(&format!("dump/{}/case.yaml", identity(5).replace(['/', '.'], "-")), "");
        std::fs::remove_file(&pipe).unwrap();
        Command::new("mkfifo").arg(pipe).run().exits(0);
        let words = "--yaml suite.yaml --inject no-op@* --dump dump --reruns 0 --results journal.jsonl";
        sandbox.on_variant(&faulting_later("", &format!("{mask} sleep(2)")), words).run().exits(1);
        let journal = sandbox.journal("journal.jsonl");
        let failure = journal.only_failure();
        assert_eq!(["cause", "phase", "signal"].map(|key| text(failure, key)), ["crash", "library", "SIGSEGV"]);
        assert!(text(failure, "message").contains("the last to hold the device"), "{failure}");
    }
}

#[test]
fn the_run_fails_if_the_last_holder_has_its_verdict() {
    // The first case turns the matrix file into a pipe, so the fault comes just as the second one opens it.
    let before = r#"rename("matrix.mtx", "kept.mtx"); mkfifo("matrix.mtx", 0600)"#;
    let wait = r#"open("matrix.mtx", O_WRONLY); rename("kept.mtx", "matrix.mtx")"#;
    for mask in [AS_IT_IS, BLOCKING_SIGNALS] {
        let sandbox = Sandbox::new();
        let tests = ["function: identity, N: 5", "function: csr2csc, filename: matrix"];
        sandbox.write("suite.yaml", tests.map(sparse_suite).concat());
        sandbox.write("matrix.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 3\n2 1 4\n");
        let run = "--yaml suite.yaml --matrices-dir . --jobs 1 --timeout 60 --allow-flaky";
        let source = faulting_later(before, &format!("{mask} {wait}"));
        let ran = sandbox.on_variant(&source, &format!("{run} --results j.jsonl --gtest_output=xml")).run().exits(1);
        ran.says(&format!("the last to hold it was {}", identity(5))).says("the library crashed outside any case");
        let journal = sandbox.journal("j.jsonl");
        assert_eq!(journal.counts(), [2, 0, 0, 0]);
        assert!(journal.0.iter().any(|line| line["type"] == "fault" && line["kind"] == "library"));
        assert!(sandbox.read("test_detail.xml").contains("on a thread of the library"));
        sandbox.run("merge j.jsonl").exits(1);
        sandbox.on_variant("", &format!("{run} --resume j.jsonl")).run().exits(1);
    }
}
