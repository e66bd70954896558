//! Tests that no report is lost, is left stale, or gives another exit status than the program's.

use crate::support::{Run, Sandbox, identity, text};

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.write("outer.yaml", "include: tiny.yaml\n");
    sandbox.run("--yaml outer.yaml --results j").exits(0);
    std::fs::hard_link(sandbox.path("j"), sandbox.path("link")).unwrap();
    let before = ["j", "tiny.yaml"].map(|file| sandbox.read(file));
    for words in [
        "--yaml outer.yaml --resume j --results k --gtest_output=xml:j",
        "--yaml outer.yaml --resume j --gtest_output=xml:link",
        "--yaml outer.yaml --balance j --gtest_output=json:./j",
        "--yaml outer.yaml --shard 0/2 --balance j --results j",
        "--yaml outer.yaml --shard 0/2 --balance link --results ./j",
        "--yaml outer.yaml --balance j --resume j",
        "merge j --results link",
        "--yaml outer.yaml --results tiny.yaml",
        "--yaml outer.yaml --gtest_output=xml:tiny.yaml",
        "--yaml outer.yaml --results new --gtest_output=xml:new",
        "merge j --gtest_output=xml:j",
        "report j --html page --gtest_output=xml:page",
    ] {
        sandbox.run(words).exits(2).says("two purposes");
        assert_eq!(["j", "tiny.yaml"].map(|file| sandbox.read(file)), before, "{words}");
    }
}

#[test]
fn a_second_run_on_one_journal_is_refused() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.run("--yaml tiny.yaml --shard 0/2 --results shard").exits(0);
    let mut first = sandbox.command(&format!(
        "--yaml tiny.yaml --jobs 1 --results j --inject hang@{}",
        identity(2)
    ));
    let mut first = first.stdout(std::process::Stdio::null()).spawn().unwrap();
    while !std::fs::read_to_string(sandbox.path("j")).is_ok_and(|journal| journal.contains(&identity(1))) {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let seconds = [
        "--yaml tiny.yaml --results j",
        "--yaml tiny.yaml --resume j",
        "merge shard --results j",
    ]
    .map(|words| sandbox.run(words));
    first.kill().and_then(|()| first.wait()).unwrap();
    for second in seconds {
        second.exits(2).says("another run is writing it");
    }
    assert_eq!(sandbox.journal("j").counts(), [1, 0, 0, 0]);
}

#[test]
fn green_reports_do_not_outlive_a_run_that_never_began() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.write("broken.yaml", "Tests: [");
    for mistake in [
        "--yaml broken.yaml",
        "--yaml tiny.yaml --shard 5/2",
        "--yaml tiny.yaml --exclusions absent",
    ] {
        sandbox
            .run("--yaml tiny.yaml --results j --gtest_output=xml:x")
            .exits(0);
        sandbox
            .run(&format!("{mistake} --results j --gtest_output=xml:x"))
            .exits(2);
        assert_eq!(
            text(sandbox.journal("j").0.last().unwrap(), "exit"),
            "usage",
            "{mistake}"
        );
        assert!(sandbox.read("x").contains(r#"tests="1" failures="1""#), "{mistake}");
    }
    sandbox.run("--yaml tiny.yaml --results j").exits(0);
    sandbox.run("--yaml broken.yaml --results j --list").exits(2);
    assert_eq!(sandbox.journal("j").counts(), [4, 0, 0, 0]);
    sandbox.run("merge absent --results j").exits(2);
    assert_eq!(sandbox.journal("j").counts(), [0; 4]);
}

#[test]
fn the_last_line_gives_the_exit_status() {
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.run("--yaml tiny.yaml --results red --inject no-op@*").exits(1);
    let mut commands = vec![
        ("report red", 0),
        ("merge red", 1),
        ("report red --html tiny.yaml/page", 2),
    ];
    if cfg!(target_os = "linux") {
        commands.push(("--yaml tiny.yaml --results /dev/full", 2));
    }
    for (words, status) in commands {
        let lines = sandbox.run(words).exits(status).lines();
        assert!(
            lines.last().unwrap().contains(&format!("(exit {status})")),
            "{words}: {lines:?}"
        );
    }
}

#[test]
fn a_case_that_hangs_has_the_time_that_it_took() {
    let words = format!(
        "--yaml tiny.yaml --timeout 1 --reruns 0 --inject hang@* --filter {}",
        identity(1)
    );
    let journal = Sandbox::with_tiny_suite(1).journal_of(&words, 1);
    assert!(journal.only_failure()["micros"]["library"].as_u64().unwrap() >= 1_000_000);
}

#[test]
fn repeats_that_never_began_are_counted_and_not_listed() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let journal = sandbox.journal_of(
        "--yaml tiny.yaml --gtest_brief --gtest_repeat 1000000000 --deadline 0.5",
        4,
    );
    let (summary, [passed, ..]) = (journal.0.last().unwrap(), journal.counts());
    assert_eq!(summary["not_run"], 4_000_000_000 - passed as u64);
}

#[test]
#[ignore = "long"]
fn a_negative_count_repeats_until_the_run_is_stopped() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let [passed, _, _, not_run] = sandbox
        .journal_of("--yaml tiny.yaml --gtest_brief --gtest_repeat=-1 --deadline 5", 0)
        .counts();
    assert!(passed > 8 && not_run == 0);
    sandbox
        .run("--yaml tiny.yaml --gtest_repeat -1 --gtest_fail_fast --inject no-op@*")
        .exits(1);
    sandbox
        .run("--yaml tiny.yaml --gtest_repeat -1 --filter nothing")
        .exits(4);
}

#[test]
fn a_users_text_is_never_a_command_to_a_ci_engine() {
    const TEXT: &str = "::warning::a\n::warning::b ##[error]c\n[  PASSED  ] 99 tests.";
    let sandbox = Sandbox::with_tiny_suite(2);
    sandbox.write(
        "muted.yaml",
        format!("rules:\n- {{pattern: '*identity*_1', reason: {TEXT:?}}}\n"),
    );
    let mut run = sandbox.command("--yaml tiny.yaml --exclusions muted.yaml --results j --inject no-op@*_2");
    let run = run
        .args(["--runner", TEXT, "--build", TEXT])
        .env("GITHUB_ACTIONS", "true")
        .run()
        .exits(1);
    let explained = sandbox.run(&format!(
        "--yaml tiny.yaml --exclusions muted.yaml --explain {}",
        identity(1)
    ));
    let refused = sandbox.command("--yaml").arg(format!("a\n{TEXT}")).run().exits(2);
    assert!(!run.lines().contains(&"[  PASSED  ] 99 tests.".into()));
    for ran in [
        run,
        explained,
        refused,
        sandbox.run("triage j"),
        sandbox.run("report j"),
    ] {
        for line in ran.text().lines().filter(|line| !line.starts_with("::error title=")) {
            assert!(!line.trim_start().starts_with("::") && !line.contains("##["), "{line}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_endless_input_is_refused_at_its_limit() {
    for words in [
        "parity /dev/zero",
        "--exclusions /dev/zero",
        "--gtest_flagfile=/dev/zero",
        "report /dev/zero",
    ] {
        Sandbox::new().run(words).exits(2).says("limit");
    }
}
