use strum::VariantArray;

use super::{Facts, Platform, RuleSet, Rules, RulesFile, Truth, Version};
use crate::cases::plan::{Plan, Selection};
use crate::report::console::masked;
use crate::routines::{read_rules, routine_names};
use crate::run::examples::Examples;
use crate::suite::source::Input;
use crate::verdict::rules::Implementation;

fn read(text: &str) -> Result<&'static Rules, String> {
    read_rules(&[RulesFile {
        name: "mine.yaml".into(),
        text: text.into(),
    }])
    .map_err(|error| error.to_string())
}

fn plan_of(common_file: &str, fields: &str) -> Plan {
    let text = format!("include: {common_file}\nTests: [{{category: quick, {fields}}}]");
    let inputs = vec![Input::Text {
        name: String::new(),
        text,
    }];
    Plan::build(&Selection::all_of(inputs)).unwrap()
}

/// Evaluates `when` for the one case of a suite, on a gfx942.
fn truth(when: &str, common_file: &str, fields: &str) -> Truth {
    let example = "example: {function: gemm}, expect: {output: y, holds: nan}";
    let rules = read(&format!(
        "rules: [{{id: a, kind: bug, reason: b, {example}, when: {{{when}}}}}]"
    ))
    .unwrap();
    let plan = plan_of(common_file, fields);
    let platform = Platform {
        architecture: "gfx942".into(),
        ..Platform::default()
    };
    let case = plan.case(0);
    let facts = Facts {
        case: Some(&case.for_rules()),
        ..Facts::of_machine(&platform)
    };
    rules.user_defined_bugs().last().unwrap().scope.when.truth(&facts)
}

#[test]
fn conditions_on_a_sparse_case() {
    let table = [
        ("function: gemmi, ldc: {greater_than: M}", Truth::True),
        ("ldc: {at_most: M}", Truth::False),
        ("any: [{alpha: 0}, {K: 0}]", Truth::True),
        ("alpha: 2", Truth::False),
        ("beta: {not: [0, 1]}", Truth::True),
        ("not: {M: 3, transA: T}", Truth::False),
        (
            "transA: HIPSPARSE_OPERATION_TRANSPOSE, compute_type: [f32_c, f64_c]",
            Truth::True,
        ),
        (
            "ldc: {multiple_of: 4, less_than: 9}, wave_size: 64, architecture: GFX9*",
            Truth::True,
        ),
        ("matrix.nnz: 0", Truth::Unknown),
        ("not: {matrix.nnz: 0}", Truth::Unknown),
        ("matrix.nnz: 0, M: 4", Truth::False),
        ("any: [{matrix.nnz: 0}, {M: 3}]", Truth::True),
    ];
    let case = "function: gemmi, precision: *c32, M: 3, K: 0, ldc: 8, alpha: 2, alphai: 1, betai: 1, transA: T";
    for (when, expected) in table {
        assert_eq!(truth(when, "sparse_common.yaml", case), expected, "{when}");
    }
}

#[test]
fn conditions_on_a_blas_case() {
    let table = [
        ("function: trsm", Truth::True),
        ("function: trsm_batched, batching: batched", Truth::True),
        ("function: trsm_strided_batched", Truth::False),
        // In rocBLAS's suites a NaN scalar means 0.
        ("alpha: 0", Truth::True),
        ("last_offset.N.incx: 4294967296", Truth::True),
        ("last_offset.M.incx: {greater_than: 0}", Truth::False),
        (
            "side: L, transA: {not: N}, index_width: 64, data: integers",
            Truth::True,
        ),
    ];
    let case = "function: trsm_batched, alpha: .NaN, side: l, transA: C, api: C_64, N: 3, incx: -2147483648";
    for (when, expected) in table {
        assert_eq!(truth(when, "blas_common.yaml", case), expected, "{when}");
    }
}

#[test]
fn unaligned_coo_arrays_are_a_known_bug_of_cusparse_in_every_product() {
    let bug = read("").unwrap().bugs().find(|bug| bug.id == "coo-misaligned").unwrap();
    for (placement, expected) in [("offset_all", true), ("aligned", false)] {
        let fields = format!("function: [spmv_coo, spmm_coo], transA: [NT, T], placement: {placement}");
        let plan = plan_of("sparse_common.yaml", &fields);
        assert!(
            (0..4).all(|index| bug.scope.may_hold_for(&plan.case(index).for_rules()) == expected),
            "{placement}"
        );
    }
}

#[test]
fn each_mistake_names_its_line() {
    let bug = "id: a\n  kind: bug\n  reason: b\n  when: {function: gemv}\n  example: {M: 1}\n  expect:";
    let table = [
        ("pattern: '*'\n  reason: a\n  arch: b", "line 4: unknown field `arch`"),
        (
            "reason: a\n  when: {function: spmv_crs}",
            "line 3: `spmv_crs` matches no routine; did you mean `spmv_csr`?",
        ),
        (
            "reason: a\n  when: {lad: 3}",
            "line 3: unknown key `lad`; did you mean `lda`?",
        ),
        (
            "reason: a\n  when: {transA: X}",
            "line 3: `X` is not a value of `transA`",
        ),
        ("reason: a\n  when: {M: many}", "line 3: `M` takes a number"),
        ("reason: a\n  when:\n    M:", "line 4: `M` is blank"),
        ("reason: a\n  when:\n    M: 1\n    M: 2", "line 4: `M` is given twice"),
        (
            "reason: a\n  when: {M: {over: 1}}",
            "line 3: `over` is none of not, equals",
        ),
        (
            "reason: a\n  when: {matrix.nnz: 0}",
            "line 3: `matrix.nnz` describes the case's matrix",
        ),
        (
            "reason: a\n  pattern: '*'\n  versions: 4.2",
            "line 4: `4.2` is not a range",
        ),
        (
            "id: transposed-spvm\n  before: 4",
            "line 2: there is no rule `transposed-spvm` to change; did you mean",
        ),
        (
            "kind: unsupported\n  reason: a\n  expect: undefined\n  calls: hipsparseSpVM",
            "line 5: `hipsparseSpVM` matches no",
        ),
        (
            "kind: unsupported\n  reason: a\n  expect: undefined\n  when: {arg.opA: T}",
            "line 5: `T` is not a value of",
        ),
        (
            "kind: unsupported\n  reason: a\n  expect: undefined\n  when: {arg.opQ: 1}",
            "line 5: no function has a",
        ),
        (
            &format!("{bug} mismatch"),
            "line 7: `expect` must say exactly what goes wrong",
        ),
        (&format!("{bug} {{output: y}}"), "line 7: this symptom needs `holds`"),
        (
            &format!("{bug} {{output: y, holds: garbage}}"),
            "line 7: `garbage` is not a value of `holds`",
        ),
        (
            &format!("{bug} {{stray_write: y}}"),
            "line 7: this symptom needs `side`",
        ),
    ];
    for (rule, expected) in table {
        let message = read(&format!("rules:\n- {rule}\n")).err().unwrap_or_default();
        assert!(
            message.starts_with(&format!("mine.yaml, {expected}")),
            "{rule}\n{message}"
        );
    }
}

#[test]
fn a_rule_with_a_known_id_changes_its_keys_or_with_a_kind_replaces_it() {
    let find = |rules: &'static Rules| rules.bugs().find(|bug| bug.id == "sddmm-reads-c");
    let ended = find(read("rules: [{id: sddmm-reads-c, before: 4.10}]").unwrap()).unwrap();
    assert_eq!(
        (ended.scope.versions.end, ended.symptoms.len()),
        (Version::parse("4.10.0"), 1)
    );

    let replaced = read("rules: [{id: sddmm-reads-c, kind: skip, pattern: '*sddmm*', reason: a}]").unwrap();
    assert!(find(replaced).is_none() && replaced.exclusions().len() == 1 && replaced.changes_verdicts);
    assert!(!read("rules: [{pattern: '*', reason: a}]").unwrap().changes_verdicts);
}

#[test]
fn each_built_in_example_can_run_and_meets_its_own_conditions() {
    let rules = read("").unwrap();
    let examples = Examples::of(rules.bugs().collect()).unwrap();
    assert!(examples.plan.ignored_keys.is_empty());
    for bug in rules.bugs() {
        let cases = examples.cases_of(bug);
        assert_eq!(cases.len(), bug.examples.len(), "{}", bug.id);
        for case in cases.into_iter().map(|index| examples.plan.case(index)) {
            assert!(
                case.example_skip_reason().is_none() && bug.scope.may_hold_for(&case.for_rules()),
                "{}",
                bug.id
            );
        }
        assert!(bug.source.is_some(), "{} names no promise", bug.id);
    }
}

#[test]
fn what_a_green_run_prints_needs_no_masking() {
    let rules = read("").unwrap();
    let of_bugs = rules.bugs().flat_map(|bug| [&bug.id, &bug.reason]);
    let limits = rules.sets_for(Implementation::VARIANTS).flat_map(|set| &set.limits);
    for text in of_bugs.chain(limits.map(|limit| &limit.reason)) {
        assert_eq!(masked(text), *text);
    }
}

#[test]
fn each_librarys_file_has_only_its_bugs_and_limits() {
    let mut count = 0;
    for &library in Implementation::VARIANTS {
        let set = RuleSet::built_in(library, &routine_names());
        let of_bugs = set.bugs.iter().map(|bug| &bug.scope);
        for scope in of_bugs.chain(set.limits.iter().map(|limit| &limit.scope)) {
            assert_eq!(scope.library, Some(library));
            count += 1;
        }
    }
    let count_in = |(path, text)| super::files::written_rules(path, text).unwrap().len();
    assert_eq!(count, crate::suite::embedded::rules().map(count_in).sum::<usize>());
}

#[test]
fn a_librarys_rules_are_read_only_when_it_is_asked_about() {
    let rules = read("rules: [{id: only-mine, kind: skip, pattern: '*', reason: a}]").unwrap();
    let are_read = || rules.built_in.each_ref().map(|set| set.get().is_some());
    assert_eq!(
        rules.candidate_bugs(None).count() + rules.candidate_limits(None).count(),
        0
    );
    assert_eq!(are_read(), [false; 4]);
    assert!(rules.candidate_bugs(Some(Implementation::Rocblas)).count() > 0);
    assert_eq!(are_read(), [false, true, false, false]);
}

#[test]
fn changing_one_built_in_rule_keeps_each_of_the_others_once() {
    let sorted_ids = |text: &str| {
        let mut ids: Vec<&str> = read(text).unwrap().bugs().map(|bug| bug.id.as_str()).collect();
        ids.sort_unstable();
        ids
    };
    let mut ids = sorted_ids("");
    assert!(
        ids.is_sorted_by(|first, second| first < second),
        "two libraries share an id"
    );
    ids.retain(|&id| id != "sddmm-reads-c");
    assert_eq!(
        sorted_ids("rules: [{id: sddmm-reads-c, kind: skip, pattern: a, reason: b}]"),
        ids
    );
}
