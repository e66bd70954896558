//! Tests runs and workers that receive signals from outside.

use crate::support::variants::identity_with;
use crate::support::{Dice, PROGRAM, Run, Sandbox, identity};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

fn workers(supervisor: &Child) -> Vec<i32> {
    let tasks = fs::read_dir(format!("/proc/{}/task", supervisor.id()))
        .into_iter()
        .flatten()
        .flatten();
    let lists = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
    lists
        .collect::<String>()
        .split_whitespace()
        .map(|id| id.parse().unwrap())
        .collect()
}

fn signal(process: i32, signal: i32) {
    // SAFETY: `kill` has no precondition.
    unsafe { libc::kill(process, signal) };
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let held = (0..12_000).any(|_| holds() || (thread::sleep(Duration::from_millis(5)), false).1);
    assert!(held, "waited for a minute");
}

/// Starts a run of 20 cases whose first three are in the journal, and whose fourth hangs.
fn stuck_run(sandbox: &Sandbox) -> Child {
    let words = format!(
        "--yaml tiny.yaml --jobs 1 --results stuck.jsonl --gtest_output=xml --inject hang@{}",
        identity(4)
    );
    let run = sandbox
        .command(&words)
        .stdout(fs::File::create(sandbox.path("console.txt")).unwrap())
        .spawn()
        .unwrap();
    wait_until(|| {
        sandbox
            .read("console.txt")
            .contains(&format!("[       OK ] {}", identity(3)))
    });
    run
}

#[test]
fn an_interrupted_run_ends_with_whole_reports() {
    for kind in [libc::SIGINT, libc::SIGTERM] {
        let sandbox = Sandbox::with_tiny_suite(10);
        let mut run = stuck_run(&sandbox);
        signal(run.id() as i32, kind);
        assert_eq!(run.wait().unwrap().code(), Some(4));
        assert_eq!(sandbox.journal("stuck.jsonl").counts(), [3, 0, 0, 17]);
        assert_eq!(
            sandbox
                .read("test_detail.xml")
                .matches("not run: the run was interrupted</skipped>")
                .count(),
            17
        );
    }
}

/// Starts a run that cannot end before the file `go` exists, and waits until the library has been called.
fn held_run(sandbox: &Sandbox) -> Child {
    let source = identity_with(r#"fopen("called", "w"); while (access("go", F_OK)) usleep(1000)"#);
    let mut command = sandbox.on_variant(&source, "--yaml tiny.yaml --in-process --results held.jsonl");
    let run = command.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.path("called").exists());
    run
}

#[test]
fn a_signal_that_arrives_twice_still_leaves_whole_reports() {
    let sandbox = Sandbox::with_tiny_suite(10);
    let mut run = held_run(&sandbox);
    for _ in 0..2 {
        signal(run.id() as i32, libc::SIGTERM);
        thread::sleep(Duration::from_millis(100));
    }
    sandbox.write("go", "");
    assert_eq!(run.wait().unwrap().code(), Some(4));
    let journal = sandbox.journal("held.jsonl");
    assert_eq!(journal.counts(), [1, 0, 0, 19]);
    assert_eq!(journal.0.last().unwrap()["type"], "summary");
}

#[test]
fn a_later_signal_ends_a_run_that_cannot_stop() {
    let sandbox = Sandbox::with_tiny_suite(10);
    let mut run = held_run(&sandbox);
    wait_until(|| {
        signal(run.id() as i32, libc::SIGINT);
        run.try_wait().unwrap().is_some()
    });
    assert_eq!(run.wait().unwrap().code(), Some(4));
}

#[test]
fn results_survive_a_kill_and_the_run_resumes() {
    let sandbox = Sandbox::with_tiny_suite(10);
    let mut run = stuck_run(&sandbox);
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(sandbox.journal("stuck.jsonl").counts(), [3, 0, 0, 0]);
    assert!(sandbox.read("test_detail.xml").contains("the run did not finish"));
    sandbox.run("--yaml tiny.yaml --resume stuck.jsonl").exits(0);
    assert_eq!(sandbox.journal("stuck.jsonl").counts(), [20, 0, 0, 0]);
}

#[test]
#[ignore = "long"]
fn a_quiet_run_names_the_case_under_way() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let ran = sandbox.run("--yaml tiny.yaml --gtest_brief --jobs 1 --deadline 34 --inject hang@*identity*");
    ran.says(&format!("[ RUNNING  ] {}", identity(1)));
}

#[test]
fn a_worker_is_the_same_executable_and_dies_with_its_parent() {
    let sandbox = Sandbox::with_tiny_suite(10);
    let mut run = stuck_run(&sandbox);
    let [worker] = workers(&run)[..] else {
        panic!("expected one worker")
    };
    let executable = || fs::read_link(format!("/proc/{worker}/exe")).ok();
    assert_eq!(executable(), fs::canonicalize(PROGRAM).ok());
    run.kill().and_then(|()| run.wait()).unwrap();
    wait_until(|| executable().is_none());
}

#[test]
#[ignore = "long"]
fn workers_killed_at_random_moments_lose_no_case() {
    let sandbox = Sandbox::with_tiny_suite(2000);
    let mut dice = Dice(3);
    let clean = sandbox.journal_of("--yaml tiny.yaml", 0).verdicts();
    let mut kills = 0;
    for jobs in [1, 8, 1, 8].into_iter().cycle() {
        let mut command = sandbox.command(&format!("--yaml tiny.yaml --jobs {jobs} --results killed.jsonl"));
        let mut run = command.stdout(Stdio::null()).spawn().unwrap();
        // Four kills in a row within one case would rightly be charged to it.
        for _ in 0..3 {
            thread::sleep(Duration::from_millis(dice.below(60) as u64));
            kills += workers(&run)
                .into_iter()
                .map(|worker| signal(worker, libc::SIGKILL))
                .count();
        }
        assert_eq!(run.wait().unwrap().code(), Some(0));
        assert_eq!(sandbox.journal("killed.jsonl").verdicts(), clean);
        if kills >= 20 {
            break;
        }
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with_tiny_suite(5000);
    for words in ["--yaml tiny.yaml --list", "--yaml tiny.yaml", "expand --yaml tiny.yaml"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = sandbox.command(words).stdout(writer).run();
        assert!(
            matches!(ran.status, Some(0 | 4)) && ran.stderr.is_empty(),
            "{words}: {}",
            ran.stderr
        );
    }
}

#[test]
fn a_worker_that_exits_after_a_fatal_answer_fails_no_other_case() {
    const ALLOC_FAILED: i32 = 2;
    // The supervisor is stopped while its worker answers and exits, so that it finds both at once when it goes on.
    let fault = format!(
        "if (n % 4 == 1) {{
            int supervisor = getppid();
            usleep(20000);
            kill(supervisor, SIGSTOP);
            if (!fork()) {{ closefrom(0); usleep(100000); kill(supervisor, SIGCONT); _exit(0); }}
            return {ALLOC_FAILED};
        }}"
    );
    let source = format!("#include <signal.h>\n{}", identity_with(&fault));
    let sandbox = Sandbox::with_tiny_suite(32);
    let words = "--yaml tiny.yaml --filter *identity* --jobs 2 --reruns 0 --results j";
    sandbox.on_variant(&source, words).run().exits(1);
    assert_eq!(sandbox.journal("j").counts(), [24, 8, 0, 0]);
}
