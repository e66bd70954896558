//! Tests that a user can add and retire a known bug with no rebuild, by the rules that `docs/rules.md` shows.

use super::known_bugs::{NOT_SUPPORTED, of_version, plain_and_transposed, refusing_transposes, with_suite};
use crate::support::{Run, Sandbox, text};

/// Returns the `yaml` block of the manual that opens with `# NAME`.
fn file_in_manual(name: &str) -> &'static str {
    let blocks = include_str!("../../../docs/rules.md")
        .split("```")
        .filter_map(|block| block.strip_prefix("yaml\n"));
    blocks
        .into_iter()
        .find(|block| block.starts_with(&format!("# {name}\n")))
        .unwrap()
}

/// Returns a hipSPARSE of this version whose csrmv runs `fault` first.
fn csrmv_with(version: i32, fault: &str) -> String {
    let source = format!(
        "int hipsparseScsrmv(void* h, int op, int m, int n, int nnz, void* alpha, void* descr, void* values, void* offsets,
                             void* columns, void* x, void* beta, void* y) {{
            {fault};
            return REAL(hipsparseScsrmv)(h, op, m, n, nnz, alpha, descr, values, offsets, columns, x, beta, y);
        }}"
    );
    of_version(version, &source)
}

const REFUSES_TALL_TRANSPOSES: &str = "if (op && m > 100) return 7";

fn with_csrmv_cases() -> Sandbox {
    with_suite("function: csrmv, M: [50, 150, 200], N: 9, transA: [NT, T], beta: 2, pattern: half_full")
}

#[test]
#[ignore = "long"]
fn a_user_adds_a_known_bug_and_retires_it_once_it_is_fixed() {
    let sandbox = with_csrmv_cases();
    sandbox.write("ours.yaml", file_in_manual("ours.yaml"));
    let faulty = csrmv_with(400_200, REFUSES_TALL_TRANSPOSES);
    sandbox
        .on_variant(&faulty, "--yaml suite.yaml --reruns 0")
        .run()
        .exits(1);
    sandbox
        .on_variant(&faulty, "--yaml suite.yaml --rules ours.yaml")
        .run()
        .exits(0)
        .says("2 for the known bug tall-csrmv-refused: ");
    let check = "known-bugs tall-csrmv-refused --rules ours.yaml --check";
    sandbox
        .on_variant(&faulty, check)
        .run()
        .exits(0)
        .says("present  tall-csrmv-refused");

    let fixed = csrmv_with(400_300, "");
    sandbox
        .on_variant(&fixed, &format!("{check} --write fixed.yaml"))
        .run()
        .exits(0)
        .says("fixed    tall-csrmv-refused");
    let retired = "--yaml suite.yaml --reruns 0 --rules ours.yaml --rules fixed.yaml";
    sandbox.on_variant(&faulty, retired).run().exits(0);
    sandbox
        .on_variant(&csrmv_with(400_300, REFUSES_TALL_TRANSPOSES), retired)
        .run()
        .exits(1);
}

#[test]
fn a_user_retires_a_built_in_bug() {
    let sandbox = plain_and_transposed();
    sandbox.write("retired.yaml", file_in_manual("retired.yaml"));
    let source = refusing_transposes(400_300, NOT_SUPPORTED);
    sandbox.on_variant(&source, "--yaml suite.yaml").run().exits(0);
    sandbox
        .on_variant(&source, "--yaml suite.yaml --rules retired.yaml --results j")
        .run()
        .exits(1);
    assert!(text(sandbox.journal("j").only_failure(), "rerun").contains("retired.yaml"));
}

#[test]
fn write_keeps_a_file_that_holds_other_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.yaml", file_in_manual("ours.yaml"));
    let words = "known-bugs transposed-spmv --check --write mine.yaml";
    sandbox
        .on_variant(&of_version(400_200, ""), words)
        .run()
        .exits(2)
        .says("replaces no file");
    assert_eq!(sandbox.read("mine.yaml"), file_in_manual("ours.yaml"));
}

#[test]
#[ignore = "long"]
fn known_bugs_lists_versions_and_workarounds_and_runs_no_dangerous_example_unasked() {
    let sandbox = plain_and_transposed();
    let source = of_version(400_200, "");
    let listed = sandbox
        .on_variant(&source, "known-bugs --yaml suite.yaml")
        .run()
        .exits(0);
    listed
        .says("4.2.0, until 4.5.0")
        .says("workaround: ask for HIPSPARSE_SPMV_CSR_ALG2")
        .never_says("sddmm");
    let check = "known-bugs empty-bsrxmv-faults --check";
    sandbox
        .on_variant(&source, check)
        .run()
        .exits(0)
        .says("not run  empty-bsrxmv-faults");
    sandbox
        .on_variant(&source, &format!("{check} --known-bugs run"))
        .run()
        .exits(0)
        .says("fixed    empty-bsrxmv-faults");
    sandbox
        .on_variant(&source, "known-bugs transposed-spvm")
        .run()
        .exits(2)
        .says("did you mean `transposed-spmv`");
}

#[test]
fn the_rule_that_shrink_writes_covers_the_original_failures_and_no_passing_size() {
    let sandbox = with_csrmv_cases();
    let faulty = csrmv_with(400_200, REFUSES_TALL_TRANSPOSES);
    sandbox
        .on_variant(&faulty, "shrink --yaml suite.yaml --out out")
        .run()
        .exits(1)
        .says("kind: bug");
    let words = "--yaml suite.yaml --reruns 0 --rules out/csrmv-status/rule.yaml --results j";
    sandbox.on_variant(&faulty, words).run().exits(0);
    assert_eq!(sandbox.journal("j").counts(), [4, 0, 2, 0]);
    sandbox
        .on_variant(&csrmv_with(400_200, "if (op) return 7"), words)
        .run()
        .exits(1);
    assert_eq!(sandbox.journal("j").counts(), [3, 1, 2, 0]);
}

#[test]
fn shrink_does_not_slide_from_one_bug_to_another() {
    let sandbox = with_suite("function: csrmv, M: 40, N: 9, beta: 2, pattern: half_full");
    // Large matrices write before y. Small ones meet another bug, which writes after it.
    let two_bugs = "y = (float*) y + (m > 20 ? -1 : 1)";
    sandbox
        .on_variant(&csrmv_with(400_200, two_bugs), "shrink --yaml suite.yaml --out out")
        .run()
        .exits(1);
    let rule = sandbox.read("out/csrmv-guard/rule.yaml");
    assert!(rule.contains("M: 21,") && rule.contains("side: before"), "{rule}");
    assert!(
        sandbox
            .read("out/csrmv-guard/repro.c")
            .contains("NON_TRANSPOSE, 21, 1,")
    );
}

#[test]
fn a_mistake_in_a_rules_file_is_exit_2_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ours.yaml",
        "rules:\n- pattern: '*'\n  reason: x\n  when: {function: crsmv}\n",
    );
    for command in ["", "known-bugs", "doctor", "shrink", "explore --cases 1"] {
        sandbox
            .run(&format!("{command} --rules ours.yaml"))
            .exits(2)
            .says("ours.yaml, line 4")
            .says("`csrmv`");
    }
}
