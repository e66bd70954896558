//! What a user should know about their suites, filter, flags and exclusions, although all are obeyed as given.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::args::RunArgs;
use crate::cases::plan::{CATEGORIES, Plan, UnknownCategory};
use crate::harness::declarations;
use crate::report::counted;
use crate::routines::FORMS;
use crate::run::Options;
use crate::suite::expand::{IgnoredKey, WrittenField};
use crate::suite::field::{Field, Role};
use crate::suite::filter::Glob;
use crate::suite::library::Library;
use crate::suite::suggestion;
use crate::verdict::rules::{Exclusion, Expired, Rules};

/// Whatever could lose cases unseen: unknown keys, routines and categories, values that are not taken as written, and
/// suites with no test.
pub fn about_suites(plan: &Plan) -> Vec<String> {
    let keys = plan.ignored_keys.iter().map(about_ignored_key);
    let routines = plan
        .targets
        .iter()
        .filter(|target| target.form.is_none())
        .map(|target| {
            let known = FORMS
                .iter()
                .filter(|form| form.routine.library == target.library)
                .map(|form| form.name.as_str());
            let (place, routine, cases) = (&target.first_place, &target.routine, counted(target.records, "case"));
            format!(
                "{place}: the unknown routine `{routine}` is skipped ({cases}){}",
                suggestion(routine, known)
            )
        });
    let categories = plan.unknown_categories.iter().map(
        |(
            category,
            UnknownCategory {
                first_place: place,
                cases,
            },
        )| {
            format!(
                "{place}: the category `{category}` is in no tier ({}){}",
                counted(*cases, "case"),
                suggestion(category, CATEGORIES)
            )
        },
    );
    let empty = plan.empty_suites.iter().map(|suite| format!("{suite} holds no test"));
    keys.chain(plan.losses.iter().cloned())
        .chain(routines)
        .chain(categories)
        .chain(empty)
        .collect()
}

pub fn about_ignored_key((key, found): (&String, &IgnoredKey)) -> String {
    let IgnoredKey {
        first_place,
        uses,
        suggestion,
        ..
    } = found;
    format!(
        "{first_place}: the unknown key `{key}` is ignored ({}){suggestion}",
        counted(*uses, "use")
    )
}

/// The fields of the user's own tests that no selected case of theirs reads.
pub fn about_unread_fields(plan: &Plan) -> Vec<String> {
    /// What a routine reads hardly varies from case to case.
    const SAMPLES: usize = 1000;
    // Element types come in bundles that serve every routine.
    let is_read_elsewhere = |field: Field| matches!(field.role(), Role::Selection | Role::ElementType);
    let (mut unread, mut sampled) = (BTreeMap::new(), FxHashMap::<_, usize>::default());
    for index in (0..plan.len()).take_while(|_| !plan.written_fields.is_empty()) {
        let (entry, target) = (plan.entry_of(index), plan.target_of(index));
        let (Some(written), Some(form)) = (plan.written_fields.get(&entry), target.form()) else {
            continue;
        };
        let samples = sampled.entry((entry, target.form)).or_default();
        *samples += 1;
        let Some(case) = (*samples <= SAMPLES)
            .then(|| plan.case(index))
            .filter(|case| case.never_runs().is_none())
        else {
            continue;
        };
        let declared = Vec::from_iter(
            declarations(form, &case.record, case.given.is_some())
                .iter()
                .map(|own| own.field.to_string()),
        );
        let is_read = |name: &String| declared.contains(name) || name.parse().is_ok_and(is_read_elsewhere);
        unread
            .entry(entry)
            .or_insert_with(|| (&target.routine, written.clone()))
            .1
            .retain(|field| !is_read(&field.name));
    }
    let notes = unread.into_values().flat_map(|(routine, fields)| {
        fields.into_iter().map(move |WrittenField { name, place }| {
            format!("{place}: `{name}` has no effect on these cases of {routine}")
        })
    });
    notes.collect()
}

pub fn about_filter(plan: &Plan, filter: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(flag) = ["--gtest_filter=", "--filter="]
        .iter()
        .find(|flag| filter.contains(*flag))
    {
        notes.push(format!("the filter holds `{flag}`, as if the flag were pasted into its own value; all that follows its first dash is excluded"));
    }
    // Leaving out known bugs is a habit worth keeping even while there are none.
    for pattern in plan
        .idle_patterns
        .iter()
        .filter(|pattern| !["*", "known_bug*", "*known_bug*"].contains(&pattern.as_str()))
    {
        notes.push(format!(
            "the pattern `{pattern}` matches no case{}",
            nearest(plan, pattern)
        ));
    }
    if plan.known_bugs > 0 {
        notes.push(format!(
            "{} selected; end the filter with -*known_bug* to leave them out",
            counted(plan.known_bugs, "known_bug case")
        ));
    }
    notes
}

pub fn nearest(plan: &Plan, pattern: &str) -> String {
    let names = plan.nearest_names(pattern);
    if names.is_empty() {
        String::new()
    } else {
        format!("; the nearest names are\n  {}", names.join("\n  "))
    }
}

/// Returns notes on the exclusions, and the parts of their patterns, that match nothing, and on expired rules.
pub fn about_rules(plan: &Plan, rules: &Rules) -> Vec<String> {
    let mut idle_rules: Vec<&Exclusion> = rules.exclusions.iter().collect();
    let mut idle_parts: Vec<(&Exclusion, &Glob)> = Vec::new();
    for rule in &rules.exclusions {
        let parts = rule.pattern.iter().flat_map(|pattern| pattern.patterns());
        idle_parts.extend(parts.filter(|part| part.text != rule.label).map(|part| (rule, part)));
    }
    for index in 0..plan.len() {
        if idle_rules.is_empty() && idle_parts.is_empty() {
            break;
        }
        let case = plan.case(index);
        let (name, plain_name) = (case.name(), case.name_in_suite());
        idle_rules.retain(|rule| !rule.may_hold_for(&case, &name));
        idle_parts.retain(|(_, part)| !part.matches(&name) && !part.matches(&plain_name));
    }
    idle_parts.retain(|(rule, _)| idle_rules.iter().all(|idle| !std::ptr::eq(*idle, *rule)));

    let mut notes = Vec::new();
    for Exclusion { label, reason, .. } in idle_rules {
        notes.push(format!("the exclusion `{label}` matches no selected case: {reason}"));
    }
    for (Exclusion { label, .. }, part) in idle_parts {
        notes.push(format!(
            "the pattern `{}` matches no selected case, in the exclusion `{label}`",
            part.text
        ));
    }
    for Expired {
        label,
        last_day,
        reason,
    } in &rules.expired
    {
        notes.push(format!(
            "the rule `{label}` ended on {last_day}, and has no effect any more: {reason}"
        ));
    }
    notes
}

/// The flags that have no effect on this run.
pub fn about_flags(args: &RunArgs, plan: &Plan, options: &Options) -> Vec<String> {
    let (setup, gtest) = (&args.setup, &args.gtest);
    let lacks = |library| !options.machine.needed.contains(&library);
    let names_no_matrix = || plan.matrix_names(&Vec::from_iter(0..plan.len() as u32)).is_empty();
    let is_in_process = options.in_process;
    let idle = [
        (
            setup.sparse_library.is_some() && lacks(Library::Sparse),
            "--sparse-library",
            "no sparse case is selected",
        ),
        (
            setup.blas_library.is_some() && lacks(Library::Blas),
            "--blas-library",
            "no BLAS case is selected",
        ),
        (
            setup.matrices_dir.is_some() && names_no_matrix(),
            "--matrices-dir",
            "no selected case names a matrix",
        ),
        (
            !setup.suites.include.is_empty() && plan.suite_paths.is_empty() && setup.suites.yaml.is_empty(),
            "-I",
            "the built-in suites include only each other",
        ),
        (
            args.allow_flaky && (args.reruns == 0 || is_in_process),
            "--allow-flaky",
            "no case is rerun",
        ),
        (
            is_in_process && setup.device.len() > 1,
            "a second --device",
            "--in-process uses the first",
        ),
        (
            is_in_process && setup.jobs.is_some_and(|jobs| jobs > 1),
            "--jobs",
            "--in-process runs one case at a time",
        ),
        (
            is_in_process && options.timeout.as_secs() < 600,
            "--timeout",
            "--in-process cannot end a case",
        ),
        (
            gtest.gtest_random_seed != 0 && !gtest.gtest_shuffle,
            "--gtest_random_seed",
            "it orders --gtest_shuffle, and --seed makes the data",
        ),
        (
            gtest.gtest_break_on_failure,
            "--gtest_break_on_failure",
            "for a debugger, use --in-process",
        ),
        (
            gtest.gtest_catch_exceptions,
            "--gtest_catch_exceptions",
            "a worker contains every crash",
        ),
        (
            gtest.gtest_also_run_disabled_tests,
            "--gtest_also_run_disabled_tests",
            "the filter alone selects cases",
        ),
    ];
    let idle = idle
        .into_iter()
        .filter(|(is_idle, ..)| *is_idle)
        .map(|(_, flag, why)| format!("{flag} has no effect: {why}"));
    let most = crate::run::worker::max_threads();
    let is_cut = setup
        .jobs
        .is_some_and(|jobs| usize::from(jobs) / setup.device.len() > most);
    idle.chain(is_cut.then(|| format!("--jobs is cut to {most}, which is what the limit on the address space holds")))
        .collect()
}
