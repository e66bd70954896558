//! Tests that one fault gives one failure, which is charged to the right case and party.

use crate::support::{Sandbox, axpy, blas_suite, identity, sparse_suite, text};

/// Each fault that ends a worker or breaks a guard, with the cause and phase that it must be given.
const DRILLS: [(&str, &str, &str); 7] = [
    ("segfault", "crash", "library"),
    ("device-lost", "device_lost", "library"),
    ("hang", "timeout", "library"),
    ("reference-crash", "crash", "reference"),
    ("setup-panic", "crash", "setup"),
    ("guard", "guard", "library"),
    ("writes-input", "guard", "library"),
];

fn one_injected_fault_changes_one_verdict(jobs: usize) {
    let sandbox = Sandbox::with_tiny_suite(500);
    let run = format!("--yaml tiny.yaml --jobs {jobs} --reruns 0");
    let clean = sandbox.journal_of(&run, 0).verdicts();
    assert_eq!(clean.len(), 1000);
    for (kind, cause, phase) in DRILLS {
        let victim = axpy(77);
        let timeout = if kind == "hang" { 3 } else { 600 };
        let journal = sandbox.journal_of(&format!("{run} --timeout {timeout} --inject {kind}@{victim}"), 1);
        let failure = journal.only_failure();
        assert_eq!(
            ["name", "cause", "phase"].map(|key| text(failure, key)),
            [&victim, cause, phase],
            "{kind}"
        );
        let others = |verdicts: &[(String, String)]| {
            Vec::from_iter(verdicts.iter().filter(|(name, _)| *name != victim).cloned())
        };
        assert_eq!(others(&journal.verdicts()), others(&clean), "{kind}");
    }
}

#[test]
#[ignore = "long"]
fn one_injected_fault_changes_one_verdict_on_one_thread() {
    one_injected_fault_changes_one_verdict(1);
}

#[test]
#[ignore = "long"]
fn one_injected_fault_changes_one_verdict_on_eight_threads() {
    one_injected_fault_changes_one_verdict(8);
}

#[test]
#[ignore = "long"]
fn two_hundred_injected_faults_are_two_hundred_failures() {
    let faults = "--inject segfault@*identity*0 --inject device-lost@*identity*3 \
                  --inject reference-crash@*axpy*5_1_0_1_1 --inject guard@*axpy*6_1_0_1_1";
    let journal =
        Sandbox::with_tiny_suite(500).journal_of(&format!("--yaml tiny.yaml --jobs 8 --reruns 0 {faults}"), 1);
    assert_eq!(journal.counts(), [800, 200, 0, 0]);
    let failed = journal.with_outcome("failed");
    let mut failed: Vec<&str> = failed.iter().map(|case| text(case, "name")).collect();
    let mut injected: Vec<String> = (0..50)
        .flat_map(|tens| {
            [
                identity(10 * tens + 10),
                identity(10 * tens + 3),
                axpy(10 * tens + 5),
                axpy(10 * tens + 6),
            ]
        })
        .collect();
    failed.sort_unstable();
    injected.sort_unstable();
    assert_eq!(failed, injected);
    assert!(journal.verdicts().windows(2).all(|pair| pair[0].0 != pair[1].0));
}

#[test]
fn the_guard_of_a_large_buffer_is_checked_too() {
    let sandbox = Sandbox::new();
    sandbox.write("large.yaml", sparse_suite("function: identity, N: 3000000"));
    let ran = sandbox.run("--yaml large.yaml --reruns 0 --inject guard@*").exits(1);
    ran.says("(3000000 elements) was written: 4 bytes changed, from element 3000000");
}

#[test]
fn one_changed_bit_of_a_large_input_is_found() {
    let sandbox = Sandbox::new();
    sandbox.write("large.yaml", blas_suite("function: asum, N: 1000000"));
    let ran = sandbox
        .run("--yaml large.yaml --reruns 0 --inject writes-input@*")
        .exits(1);
    ran.says("the input `x` (1000000 elements) was written: ")
        .says(" bytes changed, from element ");
}

/// The second pointer mode takes over the first one's allocations, and y would otherwise be updated twice.
#[test]
fn a_large_output_starts_afresh_in_the_second_pointer_mode() {
    let sandbox = Sandbox::new();
    sandbox.write("large.yaml", blas_suite("function: axpy, N: 1000000, alpha: 2"));
    assert_eq!(
        sandbox.journal_of("--yaml large.yaml", 0).cases().next().unwrap()["values"],
        2_000_000
    );
}

#[test]
#[ignore = "long"]
fn a_batch_that_is_spread_over_threads_gets_the_verdict_that_one_thread_gives() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "batch.yaml",
        blas_suite("function: axpy_batched, N: 3000, batch_count: 400, alpha: 0.3"),
    );
    for (fault, status) in [("", 0), (" --inject wrong-element@*", 1)] {
        let [alone, spread] = [1, 4].map(|jobs| {
            let journal = sandbox.journal_of(&format!("--yaml batch.yaml --reruns 0 --jobs {jobs}{fault}"), status);
            ["values", "error_ratio", "message"].map(|key| journal.cases().next().unwrap()[key].clone())
        });
        assert_eq!(alone, spread);
    }
}

#[test]
fn a_crash_in_the_library_names_its_call_and_signal() {
    let journal = Sandbox::with_tiny_suite(3).journal_of(&format!("--yaml tiny.yaml --inject segfault@{}", axpy(2)), 1);
    let failure = journal.only_failure();
    assert_eq!(
        [text(failure, "call"), text(failure, "recurs")],
        ["rocblas_saxpy", "always"]
    );
    assert_eq!(
        failure["signal"],
        if cfg!(windows) {
            "0xc0000005 (access violation)"
        } else {
            "SIGSEGV"
        }
    );
}

#[test]
fn a_crash_in_the_reference_clears_the_library() {
    let sandbox = Sandbox::with_tiny_suite(3);
    let ran = sandbox.run(&format!("--yaml tiny.yaml --inject reference-crash@{}", axpy(2)));
    let ran = ran.exits(1).says("the library is not implicated");
    if cfg!(target_arch = "x86_64") {
        ran.says(if cfg!(windows) {
            "0xc0000094 (integer division by zero)"
        } else {
            "SIGFPE"
        });
    }
}

#[test]
fn a_panic_while_the_device_is_held_clears_the_library() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("name: tiny, function: axpy, N: 1..3, threads: [0, 2]"),
    );
    let journal = sandbox.journal_of("--yaml suite.yaml --inject setup-panic@*_r_2_*", 1);
    assert_eq!(journal.counts(), [4, 2, 0, 0]);
    for failure in journal.with_outcome("failed") {
        assert_eq!([text(failure, "cause"), text(failure, "phase")], ["crash", "setup"]);
        assert_eq!(failure["library_implicated"], false);
    }
}

#[test]
fn a_fault_that_does_not_recur_is_intermittent_and_red_unless_allowed() {
    let sandbox = Sandbox::with_tiny_suite(20);
    let victim = identity(9);
    let run = format!("--yaml tiny.yaml --inject segfault:once@{victim}");
    assert_eq!(sandbox.journal_of(&run, 1).only_failure()["recurs"], "intermittent");
    let allowed = sandbox.run(&format!("{run} --allow-flaky")).exits(0);
    allowed
        .says(&format!("[  FLAKY   ] {victim}"))
        .never_says("fail")
        .never_says("error");
}

#[test]
fn reruns_keep_to_their_budget_and_start_with_each_kind_of_fault() {
    let journal = Sandbox::with_tiny_suite(50).journal_of("--yaml tiny.yaml --jobs 1 --reruns 2 --inject no-op@*", 1);
    let rerun: Vec<&str> = journal
        .cases()
        .filter(|case| case["recurs"] == "always")
        .map(|case| text(case, "name"))
        .collect();
    assert_eq!(rerun, [identity(1), axpy(1)]);
    assert_eq!(journal.counts(), [0, 100, 0, 0]);
}

#[test]
fn a_deadline_leaves_the_rest_not_run() {
    let run = format!("--yaml tiny.yaml --jobs 1 --deadline 2 --inject hang@{}", identity(4));
    let [passed, failed, _, not_run] = Sandbox::with_tiny_suite(10).journal_of(&run, 4).counts();
    assert!(passed <= 3);
    assert_eq!((failed, passed + not_run), (0, 20));
}

#[test]
fn a_case_too_large_for_memory_is_skipped_before_it_allocates() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "large.yaml",
        blas_suite("function: gemm, transA: N, transB: N, M: [2, 2000000], N: 20000, K: 2"),
    );
    let journal = sandbox.journal_of("--yaml large.yaml", 0);
    assert_eq!(journal.counts(), [1, 0, 1, 0]);
    assert!(text(journal.with_outcome("skipped")[0], "reason").contains("memory"));
}

#[test]
fn a_journal_cut_in_mid_line_is_resumed_with_only_the_rest() {
    let sandbox = Sandbox::with_tiny_suite(50);
    let whole = sandbox.journal_of("--yaml tiny.yaml", 0).verdicts();
    let journal = sandbox.read("journal.jsonl");
    sandbox.write(
        "cut.jsonl",
        &journal[..journal.match_indices('\n').nth(30).unwrap().0 + 20],
    );
    sandbox
        .run("report cut.jsonl")
        .says("[  PASSED  ] 30 tests")
        .says("[ NOT RUN  ] 70 tests");
    sandbox
        .run("--yaml tiny.yaml --resume cut.jsonl --seed 1")
        .exits(2)
        .says("another seed");
    sandbox.write("faulted.jsonl", sandbox.read("cut.jsonl"));
    assert_eq!(
        sandbox
            .journal_of("--yaml tiny.yaml --resume faulted.jsonl --inject no-op@* --reruns 0", 1)
            .counts(),
        [30, 70, 0, 0]
    );
    sandbox.run("--yaml tiny.yaml --resume cut.jsonl").exits(0);
    assert_eq!(sandbox.journal("cut.jsonl").verdicts(), whole);
}

#[test]
fn in_process_gives_the_same_verdicts_and_contains_nothing() {
    let sandbox = Sandbox::with_tiny_suite(20);
    let in_process = sandbox.journal_of("--yaml tiny.yaml --in-process", 0).verdicts();
    assert_eq!(in_process, sandbox.journal_of("--yaml tiny.yaml", 0).verdicts());
    let crashed = sandbox.run("--yaml tiny.yaml --in-process --inject segfault@*");
    assert!(!matches!(crashed.status, Some(0..=4)), "{}", crashed.text());
}
