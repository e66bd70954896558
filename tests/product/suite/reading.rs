//! Tests suites as people type them, the errors for their mistakes, and the stated limits.

use crate::support::{PROGRAM, Ran, Run, Sandbox, blas_suite, sparse_suite};

const CLEAN: &str = "include: sparse_common.yaml\nTests:\n- function: spmv_csr\n  category: quick\n  alpha: 1.0e-5\n  \
                     transA: [HIPSPARSE_OPERATION_NON_TRANSPOSE]\n  baseA: HIPSPARSE_INDEX_BASE_ONE\n  compute_type: f64_r\n";

fn expand(suite: impl AsRef<[u8]>) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", suite);
    sandbox.run("expand --yaml suite.yaml")
}

#[test]
fn a_suite_as_people_save_it_equals_the_clean_one() {
    let clean = expand(CLEAN).exits(0).says("alpha: 1e-5").stdout;
    for typed in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.trim_end().into(),
        CLEAN.replace("1.0e-5", "1e-5"),
        CLEAN
            .replace("HIPSPARSE_OPERATION_NON_TRANSPOSE", "NT")
            .replace("HIPSPARSE_INDEX_BASE_ONE", "1b"),
        CLEAN
            .replace("HIPSPARSE_INDEX_BASE_ONE", "hipsparse_index_base_one")
            .replace("f64_r", "F64_R"),
        CLEAN.replace(".yaml\n", ".yaml  # the record\n"),
    ] {
        assert_eq!(expand(&typed).exits(0).stdout, clean, "{typed}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("mes données/défaut commun.yaml", CLEAN);
    let path = sandbox.write("mes données/été.yaml", "include: défaut commun.yaml");
    assert_eq!(sandbox.command("expand --yaml").arg(path).run().exits(0).stdout, clean);
}

#[test]
fn a_mistake_has_its_place_a_caret_the_includes_and_the_nearest_word() {
    let sandbox = Sandbox::new();
    sandbox.write("inner.yaml", CLEAN.replace("f64_r", "f46_r"));
    sandbox.write("outer.yaml", "# Everything.\ninclude: inner.yaml\n");
    let expected = "error: inner.yaml:8:17: `f46_r` is not a value of `compute_type`; did you mean `f16_r`?\n  \
                    |   compute_type: f46_r\n  |                 ^\n  included from outer.yaml:2\n";
    assert_eq!(sandbox.run("--yaml outer.yaml").exits(2).stderr, expected);
    expand(CLEAN.replace("]\n", "\n")).exits(2).says("suite.yaml:7");
    expand(CLEAN.replace("Tests", "tests"))
        .exits(2)
        .says("did you mean `Tests`?");
    expand(CLEAN.replace("sparse_common", "common"))
        .exits(2)
        .says("suite.yaml:1:10: cannot find");
    expand(b"Tests: \xff").exits(2).says("UTF-8");
}

#[test]
fn an_unknown_key_is_a_note_with_a_count_and_refused_when_strict() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite("function: identity, alhpa: 1").repeat(2));
    sandbox
        .run("--yaml suite.yaml")
        .exits(0)
        .says("`alhpa` is ignored (2 uses); did you mean `alpha`?");
    sandbox.run("--yaml suite.yaml --strict").exits(2).says("suite.yaml:4");
}

#[test]
fn a_misspelt_category_or_an_empty_suite_is_never_lost_silently() {
    let sandbox = Sandbox::with_tiny_suite(1);
    sandbox.write("empty.yaml", "");
    sandbox.write(
        "typed.yaml",
        blas_suite("function: axpy, N: 1..3").replace("quick", "Quick"),
    );
    let typed = "typed.yaml:4: the category `Quick` is in no tier (3 cases); did you mean `quick`?";
    for (suite, note) in [("empty.yaml", "empty.yaml holds no test"), ("typed.yaml", typed)] {
        sandbox
            .run(&format!("--yaml tiny.yaml --yaml {suite} --filter *quick*"))
            .exits(0)
            .says(note);
        sandbox
            .run(&format!("--yaml tiny.yaml --yaml {suite} --strict"))
            .exits(2)
            .says(note);
    }
}

#[test]
fn gtsv_is_another_name_of_gtsv2() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: [gtsv, gtsv_bad_arg, gtsv2], M: 9"),
    );
    assert_eq!(
        sandbox.journal_of("--yaml suite.yaml --strict", 0).counts(),
        [3, 0, 0, 0]
    );
}

#[test]
#[ignore = "long"]
fn every_built_in_case_can_run_and_is_in_a_tier() {
    let sandbox = Sandbox::new();
    let outside = sandbox.run(r"--strict --list --filter -quick/*:pre_checkin/*:nightly/*:known_bug/*:_/*/quick_*:_/*/pre_checkin_*:_/*/nightly_*:_/*/known_bug_*");
    assert_eq!(outside.exits(4).stdout, "");
    sandbox.write("ours.txt", sandbox.run("--gtest_list_tests").exits(0).stdout);
    let table = sandbox.run("parity ours.txt").exits(0).lines();
    assert_eq!(
        table.last().unwrap().split_whitespace().nth(3),
        Some("0"),
        "some never run:\n{}",
        table.join("\n")
    );
}

#[test]
fn past_a_limit_a_suite_is_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    for depth in 0..40 {
        sandbox.write(
            &format!("deep{depth}.yaml"),
            format!("include: deep{}.yaml\n", depth + 1),
        );
    }
    for depth in 0..30 {
        sandbox.write(
            &format!("wide{depth}.yaml"),
            format!("include: wide{}.yaml\n", depth + 1).repeat(9),
        );
    }
    sandbox.write("wide30.yaml", "");
    let bomb: String = (1..30)
        .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9)))
        .collect();
    for (suite, cause) in [
        ("include: suite.yaml".into(), "includes itself"),
        ("include: deep0.yaml".into(), "limit of 32 levels"),
        ("include: wide0.yaml".into(), "10000 files"),
        (format!("a0: &a0 1\n{bomb}"), "aliases expanded"),
        (format!("a: {}{}", "[".repeat(200), "]".repeat(200)), "nesting"),
        (
            sparse_suite("function: identity, N: 1..9000000000"),
            "ranges pass the limit",
        ),
        (
            sparse_suite("function: identity, N: 1..2000, M: 1..2000, K: 1..2000"),
            "8000000000 cases",
        ),
        (sparse_suite("function: identity, N: 1..5..0"), "step"),
    ] {
        sandbox.write("suite.yaml", suite);
        let mut command = sandbox.command("--yaml suite.yaml --list");
        if cfg!(target_os = "linux") {
            command = sandbox.command_of("sh", "-c");
            command.args(["ulimit -v 500000 && exec \"$0\" --yaml suite.yaml --list", PROGRAM]);
        }
        command.run().exits(2).says(cause);
    }
}
