//! Tests the behaviour of the old programs on which ROCm's CI relies. `docs/ci.md` lists it.
//! Those that need a library, a signal or upstream's suites stand with their kind, under the same prefix.

use crate::support::{Dice, Run, Sandbox, axpy, blas_suite, identity, sparse_suite, text};

#[test]
fn an_old_name_selects_its_own_library() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for (program, name) in [("hipsparse-test", identity(1)), ("rocblas-test", axpy(1))] {
        assert_eq!(
            sandbox
                .command_as(program, "--yaml tiny.yaml --list")
                .run()
                .exits(0)
                .lines(),
            [name]
        );
    }
}

#[test]
fn googletests_flags_do_their_jobs() {
    let sandbox = Sandbox::with_tiny_suite(10);
    let order = |words: &str| {
        let journal = sandbox.journal_of(&format!("--yaml tiny.yaml --jobs 1 {words}"), 0);
        journal
            .cases()
            .map(|case| text(case, "name").to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        order("--gtest_repeat=3 -d 1"),
        [order(""), order(""), order("")].concat()
    );
    let shuffled = order("--gtest_shuffle --gtest_random_seed=7");
    assert!(shuffled != order("") && shuffled == order("--gtest_shuffle --gtest_random_seed=7"));
    sandbox
        .run("--yaml tiny.yaml --gtest_color=yes")
        .says("\x1b[0;32m[       OK ]");
    sandbox
        .run("--yaml tiny.yaml --gtest_brief=1")
        .exits(0)
        .never_says("[ RUN");
    let stopped = sandbox.journal_of(
        &format!(
            "--yaml tiny.yaml --jobs 1 --gtest_fail_fast --inject segfault@{}",
            identity(2)
        ),
        1,
    );
    assert_eq!(stopped.counts(), [1, 1, 0, 18]);
    let listed = sandbox
        .run("--yaml tiny.yaml --gtest_list_tests --gtest_filter=*_r_1")
        .lines();
    assert_eq!(listed, ["quick/identity.", "  conversion/f32_r_1"]);
    sandbox.run("-v").exits(0).says(env!("CARGO_PKG_VERSION"));
    sandbox.run("-h").exits(0).says("Examples:");
    sandbox.run("--data rocblas_gtest.data").exits(2).says("--yaml");
}

#[test]
fn a_relative_suite_is_also_sought_beside_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write("bin/rocblas_smoke.yaml", blas_suite("name: tiny, function: axpy"));
    assert_eq!(
        sandbox
            .command_as("rocblas-test", "--yaml rocblas_smoke.yaml --list")
            .run()
            .lines(),
        [axpy(1)]
    );
}

#[test]
fn upstreams_variables_are_honoured() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let with = |name: &str, value: &str, words: &str| sandbox.command(words).env(name, value).run();
    assert_eq!(
        with("GTEST_FILTER", "*identity*2", "--yaml tiny.yaml --list").lines(),
        [identity(2)]
    );
    with("GTEST_OUTPUT", "json:out.json", "--yaml tiny.yaml").exits(0);
    with("GTEST_SHARD_STATUS_FILE", "status", "--yaml tiny.yaml").exits(0);
    assert!(sandbox.path("out.json").exists() && sandbox.path("status").exists());
    with("OMP_NUM_THREADS", "0", "--yaml tiny.yaml").exits(0);
    with(
        "ROCBLAS_TEST_TIMEOUT",
        "1",
        "--yaml tiny.yaml --reruns 0 --inject hang@*identity*1",
    )
    .says("no result after 1s");
    let unshielded = with("ROCBLAS_TEST_NO_SIGACTION", "1", "--yaml tiny.yaml --inject segfault@*");
    assert!(!matches!(unshielded.status, Some(0..=4)));
    sandbox.write("large.yaml", blas_suite("function: axpy, N: 50000000"));
    with("ROCBLAS_CLIENT_RAM_GB_LIMIT", "1", "--yaml large.yaml")
        .exits(4)
        .says("memory cannot hold");
    sandbox.write("file.yaml", sparse_suite("function: coo2csr, filename: one"));
    sandbox.write(
        "elsewhere/one.mtx",
        "%%MatrixMarket matrix array real general\n1 1\n5\n",
    );
    with("HIPSPARSE_CLIENTS_MATRICES_DIR", "elsewhere", "--yaml file.yaml").exits(0);
}

#[test]
fn a_misspelt_flag_is_a_usage_fault() {
    Sandbox::new().run("--gtest_filtr=*").exits(2).says("--gtest_filter");
}

#[test]
fn twins_are_numbered_across_categories_whatever_the_filter() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "twins.yaml",
        sparse_suite("function: identity, N: 4, M: [1, 2], category: [nightly, quick]"),
    );
    let nightly = sandbox.run("--yaml twins.yaml --list --filter nightly/*").lines();
    assert_eq!(
        nightly,
        [
            "nightly/identity.conversion/f32_r_4_t3",
            "nightly/identity.conversion/f32_r_4_t4"
        ]
    );
}

#[test]
fn a_filter_is_cut_at_its_first_dash_and_matches_whole_names() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let list = |filter: &str| {
        sandbox
            .run(&format!("--yaml tiny.yaml --list --gtest_filter={filter}"))
            .lines()
    };
    assert_eq!(list("*identity*:-*_1:-*_2"), [identity(2)]);
    assert_eq!(list("-quick/*:"), [axpy(1), axpy(2)]);
    assert!(list("identity").is_empty());
    assert_eq!(sandbox.run("--yaml tiny.yaml --list --regex r_2_1").lines(), [axpy(2)]);
}

#[test]
fn a_suspicious_filter_is_obeyed_with_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: identity, category: [quick, known_bug]"),
    );
    let doubled = sandbox
        .run("--yaml suite.yaml --gtest_filter=--gtest_filter=*quick*:-known_bug*")
        .exits(0);
    doubled
        .says("pasted into its own value")
        .says("1 known_bug case selected")
        .says("[  PASSED  ] 2 tests");
    let misspelt = sandbox
        .run("--yaml suite.yaml --filter quick/*:*identiti.conv*")
        .exits(0);
    misspelt.says("`*identiti.conv*` matches no case; the nearest names are\n  quick/identity.conversion/f32_r_1");
}

#[test]
fn rocblas_test_leaves_stress_cases_out_unless_asked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bin/rocblas/suites/rocblas_gtest.yaml",
        blas_suite("name: tiny, function: axpy, category: [quick, stress]"),
    );
    for words in ["--list", "--list --gtest_filter=-*known_bug*"] {
        assert_eq!(
            sandbox
                .command_as("rocblas-test", words)
                .run()
                .says("stress cases are left out")
                .lines(),
            [axpy(1)]
        );
    }
    assert_eq!(
        sandbox
            .command_as("rocblas-test", "--list --gtest_filter=*axpy*")
            .run()
            .lines()
            .len(),
        2
    );
}

#[test]
fn shards_are_dealt_in_turn_after_the_filter() {
    let sandbox = Sandbox::with_tiny_suite(5);
    let with = |words: &str, index: &str| {
        let mut command = sandbox.command(&format!("--yaml tiny.yaml --filter *axpy* {words}"));
        command
            .env("GTEST_TOTAL_SHARDS", "3")
            .env("GTEST_SHARD_INDEX", index)
            .run()
    };
    assert_eq!(with("--list", "1").lines(), [axpy(2), axpy(5)]);
    assert_eq!(with("--list --shard 2/3", "1").lines(), [axpy(3)]);
    assert_eq!(with("--gtest_list_tests", "1").lines().len(), 6);
    with("", "3").exits(2);
    with("", "").exits(2).says("only one of");
}

#[test]
fn data_depend_only_on_the_case_and_the_seed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        blas_suite("function: axpy, N: 50..59, alpha: 0.3, initialization: hpl"),
    );
    let verdicts = |words: &str| sandbox.journal_of(&format!("--yaml suite.yaml {words}"), 0).verdicts();
    let whole = verdicts("");
    assert_eq!(verdicts("--gtest_shuffle --jobs 4"), whole);
    assert_eq!(verdicts("--filter *_57_*"), whole[7..8]);
    assert_eq!(verdicts("--shard 4/6"), whole[4..5]);
    assert!(
        verdicts("--seed 1")
            .iter()
            .zip(&whole)
            .all(|(reseeded, original)| reseeded != original)
    );
}

#[test]
fn the_console_keeps_googletests_shapes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: identity, N: [1, 2]") + &sparse_suite("function: coo2csr, filename: absent"),
    );
    let words = "--yaml suite.yaml --filter quick/* --shard 0/1 --jobs 1 --gtest_print_time=0 --inject no-op@*_r_2";
    let lines = sandbox
        .run(words)
        .exits(1)
        .says("Note: Google Test filter = quick/*")
        .says("\n 1 FAILED TEST\n")
        .lines();
    let mut tagged: Vec<&str> = lines
        .iter()
        .filter(|line| line.starts_with('['))
        .filter_map(|line| line.split(" (").next())
        .collect();
    tagged.retain(|line| !line.contains("coo2csr"));
    let failed = "[  FAILED  ] quick/identity.conversion/f32_r_2, where GetParam() = { category: \"quick\", function: \"identity\", N: 2 }";
    let expected = [
        "[==========] Running 3 tests from 2 test suites.",
        "[ RUN      ] quick/identity.conversion/f32_r_1",
        "[       OK ] quick/identity.conversion/f32_r_1",
        "[ RUN      ] quick/identity.conversion/f32_r_2",
        failed,
        "[==========] 3 tests from 2 test suites ran.",
        "[  PASSED  ] 1 test.",
        "[  SKIPPED ] 1 test, by reason:",
        "[  FAILED  ] 1 test, listed below:",
        failed,
    ];
    assert_eq!(tagged, expected);
    sandbox
        .run("--yaml suite.yaml --shard 1/2")
        .says("Note: This is test shard 2 of 2.");
}

#[test]
fn each_old_name_keeps_its_habit_with_pass_lines() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for (program, listener, shows) in [
        ("rocblas-test", "", false),
        ("rocblas-test", "PASS_LINE_IN_LOG", true),
        ("hipsparse-test", "", true),
        ("hipsparse-test", "NO_PASS_LINE_IN_LOG", false),
    ] {
        let ran = sandbox
            .command_as(program, "--yaml tiny.yaml")
            .env("GTEST_LISTENER", listener)
            .run()
            .exits(0);
        assert_eq!(
            ran.stdout.contains("[       OK ]"),
            shows,
            "{program} with `{listener}`"
        );
    }
}

#[test]
fn a_green_run_prints_neither_word() {
    let sandbox = Sandbox::new();
    let suite = blas_suite("name: Failover, function: [axpy, error_norm], xfail: 1");
    sandbox.write(
        "errors.yaml",
        suite + &sparse_suite("function: coo2csr, filename: failing"),
    );
    let mut command =
        sandbox.command("--yaml errors.yaml --gtest_fail_fast --timings --filter *:*error --gtest_output=xml:fail.xml");
    command
        .env("GITHUB_ACTIONS", "true")
        .run()
        .exits(0)
        .says("F*ilover")
        .never_says("error")
        .never_says("fail");
}

#[test]
fn the_xml_report_is_written_after_a_crash_and_a_time_out() {
    let sandbox = Sandbox::with_tiny_suite(3);
    let faults = "--inject segfault@*identity*1 --inject hang@*identity*2 --timeout 2 --reruns 0";
    sandbox
        .run(&format!("--yaml tiny.yaml --gtest_output=xml {faults}"))
        .exits(1);
    let report = sandbox.read("test_detail.xml");
    let document = roxmltree::Document::parse(&report).unwrap();
    assert_eq!(
        ["tests", "failures"].map(|name| document.root_element().attribute(name)),
        [Some("6"), Some("2")]
    );
}

#[test]
fn each_kind_of_ending_has_its_own_status() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for (words, status) in [
        ("", 0),
        ("--inject no-op@*", 1),
        ("--yaml absent.yaml", 2),
        ("--device 99", 3),
        ("--filter x", 4),
    ] {
        sandbox.run(&format!("--yaml tiny.yaml {words}")).exits(status);
    }
}

#[test]
fn checking_nothing_is_not_green_but_an_empty_shard_is() {
    let sandbox = Sandbox::with_tiny_suite(1);
    sandbox
        .run("--yaml tiny.yaml --filter nothing --shard 1/2")
        .exits(4)
        .says("no case matches");
    sandbox
        .run("--yaml tiny.yaml --shard 5/6")
        .exits(0)
        .says("this shard has none of the selected cases");
    sandbox.write("skipped.yaml", sparse_suite("function: coo2csr, filename: absent"));
    sandbox
        .run("--yaml skipped.yaml")
        .exits(4)
        .says("every selected case was skipped");
}

#[test]
fn the_cpu_stands_in_only_openly_and_never_under_an_old_name() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let ran = sandbox.run("--yaml tiny.yaml --backend auto");
    if ran.stdout.contains("Backend: host") {
        assert!(ran.lines().last().unwrap().contains("no GPU was tested"));
        sandbox
            .command_as("rocblas-test", "--yaml tiny.yaml --backend auto")
            .run()
            .exits(3);
    }
    let mut on_a_runner = sandbox.command("--yaml tiny.yaml --backend auto");
    on_a_runner
        .env("AMDGPU_FAMILIES", "gfx110X")
        .run()
        .never_says("Backend: host");
}

#[test]
fn cases_of_an_unknown_routine_are_counted_and_named() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", blas_suite("function: [axpy, axpi], N: 1..3"));
    sandbox
        .run("--yaml suite.yaml")
        .exits(0)
        .says("3 unknown routine `axpi`")
        .says("did you mean `axpy`?");
    sandbox.run("--yaml suite.yaml --strict").exits(2).says("suite.yaml:4");
}

#[test]
#[ignore = "long"]
fn leaving_routines_unexpanded_never_changes_a_list() {
    let sandbox = Sandbox::new();
    let mut dice = Dice(21);
    let functions = "function: [axpy, axpy_batched, axpy_bad_arg, gemm, unheard_of], transA: N, transB: T, N: [1, 2], M: [1, 2], category: [quick, nightly]";
    sandbox.write(
        "suite.yaml",
        blas_suite(functions) + &sparse_suite("function: identity, N: [1, 2], M: [1, 2]"),
    );
    let all = sandbox.run("--yaml suite.yaml --list").lines();
    for _ in 0..40 {
        let name = &all[dice.below(all.len())];
        let prefix = &name[..=dice.below(name.len())];
        let expected: Vec<String> = all.iter().filter(|name| name.starts_with(prefix)).cloned().collect();
        assert_eq!(
            sandbox
                .run(&format!("--yaml suite.yaml --list --filter {prefix}*"))
                .lines(),
            expected
        );
        let filter = dice.filter(&all);
        let (wanted, unwanted) = filter.split_once('-').unwrap_or((&filter, ""));
        let matches = |side: &str, name: &str| {
            let pattern = regex::escape(side)
                .replace(r"\*", ".*")
                .replace(r"\?", ".")
                .replace(':', "|");
            regex::Regex::new(&format!("^({pattern})$")).unwrap().is_match(name)
        };
        let wanted = if filter.starts_with('-') { "*" } else { wanted };
        let expected = Vec::from_iter(
            all.iter()
                .filter(|name| matches(wanted, name) && !matches(unwanted, name))
                .cloned(),
        );
        assert_eq!(
            sandbox
                .run(&format!("--yaml suite.yaml --list --filter={filter}"))
                .lines(),
            expected,
            "{filter}"
        );
    }
}
