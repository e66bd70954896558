//! Tests that a run says so when something that was asked for did not happen.

use crate::support::{Sandbox, as_utf16, blas_suite, sparse_suite, text};

#[test]
fn passes_without_values_are_counted_apart_in_every_report() {
    let sandbox = Sandbox::new();
    let suites = [
        blas_suite("function: gemv, transA: N, M: 4, N: 4, lda: 2"),
        sparse_suite("function: identity, N: [0, 3]"),
        sparse_suite("function: csrsv2, M: 6, pivot: numerical_zero"),
    ];
    sandbox.write("suite.yaml", suites.concat());
    let counts = "3 of the passes compared no values: refusal 1, empty 1, breakdown 1";
    let ran = sandbox
        .run("--yaml suite.yaml --results j --gtest_output=xml:x")
        .exits(0)
        .says(counts);
    ran.says("gemv passed 1 case here, but compared no value")
        .never_says("identity passed");

    let journal = sandbox.journal("j");
    let why = |routine| {
        text(
            journal
                .cases()
                .find(|case| text(case, "name").contains(routine))
                .unwrap(),
            "no_values",
        )
    };
    assert_eq!(
        ["gemv", "csrsv2", "f32_r_0", "f32_r_3"].map(why),
        ["refusal", "breakdown", "empty", ""]
    );
    let in_summary = serde_json::json!({"refusal": 1, "empty": 1, "breakdown": 1, "unstated": 0});
    assert_eq!(journal.0.last().unwrap()["passed_without_values"], in_summary);
    assert_eq!(sandbox.read("x").matches(r#"<property name="no_values""#).count(), 3);
    sandbox
        .run("report j --html page --gtest_output=json:k")
        .exits(0)
        .says(counts);
    assert!(sandbox.read("page").contains(counts) && sandbox.read("k").contains(r#""no_values":"breakdown""#));
}

#[test]
fn an_injected_fault_or_a_flag_without_effect_gets_a_note() {
    let sandbox = Sandbox::with_tiny_suite(2);
    for (words, note) in [
        (
            "--inject segfault@identity*",
            "--inject segfault@identity* had no effect",
        ),
        (
            "--inject reads-output@*identity*",
            "--inject reads-output@*identity* had no effect",
        ),
        ("--gtest_random_seed 5", "--gtest_random_seed has no effect"),
        ("--allow-flaky --reruns 0", "--allow-flaky has no effect"),
        ("--matrices-dir .", "--matrices-dir has no effect"),
        ("--in-process --timeout 5", "--timeout has no effect"),
        ("--slots 2 --jobs 1", "--slots has no effect"),
    ] {
        sandbox.run(&format!("--yaml tiny.yaml {words}")).exits(0).says(note);
    }
    sandbox
        .run("--yaml tiny.yaml --inject no-op@*")
        .exits(1)
        .never_says("no effect");
}

#[test]
fn an_exclusion_with_a_blank_condition_is_refused_and_one_for_another_machine_is_noted() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let with_rule = |condition: &str| {
        sandbox.write(
            "muted.yaml",
            format!("rules:\n- pattern: '*identity*'\n  {condition}\n  reason: why\n"),
        );
        sandbox.run("--yaml tiny.yaml --exclusions muted.yaml")
    };
    for blank in ["architecture:", "os: ~", "since: ''", "before: null"] {
        with_rule(blank).exits(2).says("is blank");
    }
    with_rule("architecture: gfx90a")
        .exits(0)
        .says("is for other machines")
        .says("[  PASSED  ] 4 tests");
}

#[test]
fn parity_loses_no_name_to_a_stray_line() {
    let sandbox = Sandbox::with_tiny_suite(2);
    for stray in ["WARNING: from a library\n", "  an indented warning\n", "stray\n", "\n"] {
        let list = format!("quick/identity.\n  conversion/f32_r_1\n{stray}  conversion/f32_r_99999\n");
        for saved in [
            list.clone().into_bytes(),
            as_utf16(&list),
            list.replace('\n', "\r").into_bytes(),
        ] {
            sandbox.write("list", saved);
            sandbox
                .run("parity list --yaml tiny.yaml")
                .exits(1)
                .says("such as quick/identity.conversion/f32_r_99999");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_gets_fewer_threads() {
    use crate::support::Run;

    let sandbox = Sandbox::with_tiny_suite(200);
    let script = format!(
        "ulimit -v 1200000; exec '{}' --yaml tiny.yaml --jobs 64 --gtest_brief",
        crate::support::PROGRAM
    );
    sandbox
        .command_of("sh", "-c")
        .arg(script)
        .run()
        .exits(0)
        .says("--jobs is cut to");
}

#[test]
#[ignore = "long"]
fn a_filter_for_a_name_that_is_not_built_in_is_pointed_to_yaml() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let filter = "--filter _/axpy.blas1/quick_upstream_f32_r_7";
    sandbox.run(filter).exits(4).says("--yaml rocblas_gtest.yaml");
    sandbox
        .run(&format!("{filter} --yaml tiny.yaml"))
        .exits(4)
        .never_says("not built in");
}
