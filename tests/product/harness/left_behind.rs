//! Tests the checks of what a library leaves behind: an error in the runtime, or a fault in its exit handlers.

use crate::support::variants::{identity_with, stack_journal};
use crate::support::{Run, Sandbox, identity, text};

const CASES: &str = "--yaml tiny.yaml --filter *identity*";

/// Returns a stack on which `identity(3)` succeeds, but leaves an error in the runtime.
fn leaves_an_error() -> String {
    format!(
        "static __thread int last;
        int hipGetLastError(void) {{ int error = last; last = 0; return error; }}
        {}",
        identity_with("if (n == 3) last = 101")
    )
}

/// Returns a stack whose first identity permutation registers an exit handler that runs `effect`.
fn at_exit(effect: &str) -> String {
    let register = identity_with("static _Atomic int calls; if (!calls++) atexit(on_exit_of_worker)");
    format!("static void on_exit_of_worker(void) {{ {effect}; }}\n{register}")
}

#[test]
fn an_error_that_a_successful_call_leaves_fails_that_call() {
    let journal = stack_journal(&Sandbox::with_tiny_suite(6), &leaves_an_error(), CASES, 1);
    assert_eq!(journal.counts(), [5, 1, 0, 0]);
    assert_eq!(
        ["name", "cause", "call"].map(|key| text(journal.only_failure(), key)),
        [&identity(3), "runtime_error", "hipsparseCreateIdentityPermutation"]
    );
}

#[test]
fn a_known_bug_excuses_only_the_error_that_it_describes() {
    for (status, counts, exit) in [("leaves_error", [5, 0, 1, 0], 0), ("internal_error", [5, 1, 0, 0], 1)] {
        let sandbox = Sandbox::with_tiny_suite(6);
        sandbox.write(
            "rules.yaml",
            format!(
                "rules:
                - {{id: left, kind: bug, library: hipSPARSE, reason: it is left, when: {{function: identity}},
                   expect: {{call: hipsparseCreateIdentityPermutation, status: {status}}}, example: {{N: 3}}}}"
            ),
        );
        let journal = stack_journal(
            &sandbox,
            &leaves_an_error(),
            &format!("{CASES} --rules rules.yaml"),
            exit,
        );
        assert_eq!(journal.counts(), counts, "{status}");
    }
}

#[test]
fn a_crash_in_an_exit_handler_fails_the_run() {
    for effect in ["abort()", "*(volatile int*) 0 = 1", "_exit(3)"] {
        let sandbox = Sandbox::with_tiny_suite(3);
        let run = sandbox.on_stack_variant(&at_exit(effect), CASES).run();
        run.exits(1).says("as the libraries shut down");
    }
}

#[test]
fn a_crash_in_a_destructor_fails_the_run_and_no_case() {
    let source = "__attribute__((destructor)) static void end(void) { abort(); }";
    let journal = stack_journal(&Sandbox::with_tiny_suite(3), source, CASES, 1);
    assert_eq!(journal.counts(), [3, 0, 0, 0]);
}

#[test]
fn a_slow_exit_handler_runs_to_its_end() {
    let source = at_exit("usleep(2200000); fputs(\"the profile is written\", stderr)");
    let sandbox = Sandbox::with_tiny_suite(3);
    let run = sandbox.on_stack_variant(&source, CASES).run();
    run.exits(0).says("the profile is written");
}

#[test]
#[ignore = "long"]
fn a_hang_in_an_exit_handler_fails_the_run() {
    let words = format!("{CASES} --timeout 1");
    let sandbox = Sandbox::with_tiny_suite(3);
    let run = sandbox.on_stack_variant(&at_exit("for (;;) pause()"), &words).run();
    run.exits(1).says("a worker hung for 5 s as the libraries shut down");
}
