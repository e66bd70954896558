//! Warnings about a run's suites, filter, rules and flags. All of those are still obeyed as they were given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::args::{DEFAULT_TIMEOUT, RunArgs};
use crate::cases::plan::{CATEGORIES, Plan};
use crate::harness::declarations;
use crate::report::counted;
use crate::routines::FORMS;
use crate::run::Options;
use crate::suite::expand::IgnoredKey;
use crate::suite::field::{Field, Role};
use crate::suite::filter::{Filter, Glob};
use crate::suite::library::Library;
use crate::suite::suggestion;
use crate::verdict::rules::{Exclusion, Rules};

/// The names of the common files that upstream's suites lie beside.
const UPSTREAM_COMMON_FILES: [&str; 2] = ["hipsparse_common.yaml", "rocblas_common.yaml"];
/// The names that upstream gives its suites and the files that they include.
const UPSTREAM_FILE_NAMES: &str = "*_gtest.yaml:test_*.yaml:rocblas_*.yaml:hipsparse_*.yaml:known_bugs.yaml";

/// Warns of whatever in the suites could lose cases unnoticed.
///
/// That is an unknown key, routine or category, a value that is not taken as written, or a suite with no test.
pub fn about_suites(plan: &Plan) -> Vec<String> {
    let mut notes = about_ignored_keys(plan);
    notes.extend(about_lost_cases(plan));
    notes
}

/// Returns the warnings of `about_suites`, without those about upstream's own files, which its users cannot correct.
pub fn about_own_suites(plan: &Plan) -> Vec<String> {
    let upstream_files: Vec<&PathBuf> = plan.suite_paths.iter().filter(|path| is_upstream_file(path)).collect();
    let starts: Vec<String> = upstream_files
        .iter()
        .map(|path| format!("{}:", path.display()))
        .collect();
    let is_own = |note: &String| !starts.iter().any(|start| note.starts_with(start));
    let mut notes = about_ignored_keys(plan);
    notes.retain(is_own);
    // One warning stands for every place with the same mistake, and names only the first.
    let has_own_file = upstream_files.len() < plan.suite_paths.len();
    notes.extend(
        about_lost_cases(plan)
            .into_iter()
            .filter(|note| has_own_file || is_own(note)),
    );
    notes
}

fn is_upstream_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Filter::new(UPSTREAM_FILE_NAMES, None).selects(&name)
        && UPSTREAM_COMMON_FILES
            .iter()
            .any(|common| path.with_file_name(common).is_file())
}

fn about_ignored_keys(plan: &Plan) -> Vec<String> {
    let keys = plan.ignored_keys.iter();
    keys.map(|(key, ignored)| about_ignored_key(key, ignored)).collect()
}

fn about_lost_cases(plan: &Plan) -> Vec<String> {
    let mut notes = plan.warnings.clone();
    for target in plan.targets.iter().filter(|target| target.form.is_none()) {
        let known_routines = FORMS
            .iter()
            .filter(|form| form.routine.library == target.library)
            .map(|form| form.name.as_str());
        notes.push(format!(
            "{}: the unknown routine `{}` is skipped ({}){}",
            target.first_location,
            target.routine,
            counted(target.records, "case"),
            suggestion(&target.routine, known_routines)
        ));
    }
    for (category, unknown) in &plan.unknown_categories {
        notes.push(format!(
            "{}: the category `{category}` is in no tier ({}){}",
            unknown.first_location,
            counted(unknown.cases, "case"),
            suggestion(category, CATEGORIES)
        ));
    }
    for suite in &plan.empty_suites {
        notes.push(format!("{suite} holds no test"));
    }
    notes
}

/// Warns of a key that is not a field.
pub fn about_ignored_key(key: &str, ignored: &IgnoredKey) -> String {
    format!(
        "{}: the unknown key `{key}` is ignored ({}){}",
        ignored.first_location,
        counted(ignored.uses, "use"),
        ignored.suggestion
    )
}

/// Warns of each field that a test in the user's own suites sets, and that none of its selected cases reads.
pub fn about_unread_fields(plan: &Plan) -> Vec<String> {
    // A sample is enough, because the fields that a routine reads hardly vary from case to case.
    const MAX_SAMPLES_PER_ROUTINE: usize = 1000;
    if plan.written_fields.is_empty() {
        return Vec::new();
    }
    // Element types are exempt, because they come in bundles that serve every routine.
    let is_exempt = |field: Field| matches!(field.role(), Role::Selection | Role::ElementType);
    let mut unread_by_test = BTreeMap::new();
    let mut sample_counts = FxHashMap::<_, usize>::default();
    for index in 0..plan.len() {
        let test = plan.entry_of(index);
        let target = plan.target_of(index);
        let (Some(written), Some(form)) = (plan.written_fields.get(&test), target.form()) else {
            continue;
        };
        let samples = sample_counts.entry((test, target.form)).or_default();
        *samples += 1;
        if *samples > MAX_SAMPLES_PER_ROUTINE {
            continue;
        }
        let case = plan.case(index);
        if case.unconditional_skip_reason().is_some() {
            continue;
        }
        let read: Vec<String> = declarations(form, &case.record, case.given.is_some())
            .iter()
            .map(|declaration| declaration.field.to_string())
            .collect();
        let (_, unread) = unread_by_test
            .entry(test)
            .or_insert_with(|| (&target.routine, written.clone()));
        unread.retain(|field| !read.contains(&field.name) && !field.name.parse().is_ok_and(is_exempt));
    }

    let mut notes = Vec::new();
    for (routine, fields) in unread_by_test.into_values() {
        for field in fields {
            notes.push(format!(
                "{}: `{}` has no effect on these cases of {routine}",
                field.location, field.name
            ));
        }
    }
    notes
}

/// Warns of likely mistakes in `filter`, such as a pattern that matches nothing.
pub fn about_filter(plan: &Plan, filter: &str) -> Vec<String> {
    // Leaving out known bugs is a good habit even while there are none, so these patterns get no warning.
    const HABITUAL_PATTERNS: [&str; 3] = ["*", "known_bug*", "*known_bug*"];
    let mut notes = Vec::new();
    if let Some(flag) = ["--gtest_filter=", "--filter="]
        .into_iter()
        .find(|flag| filter.contains(flag))
    {
        notes.push(format!(
            "the filter holds `{flag}`, as if the flag were pasted into its own value; \
             all that follows its first dash is excluded"
        ));
    }
    for pattern in &plan.unmatched_patterns {
        if !HABITUAL_PATTERNS.contains(&pattern.as_str()) {
            let nearest = nearest_names(plan, pattern);
            notes.push(format!("the pattern `{pattern}` matches no case{nearest}"));
        }
    }
    if plan.known_bugs > 0 {
        let cases = counted(plan.known_bugs, "known_bug case");
        notes.push(format!(
            "{cases} selected; end the filter with -*known_bug* to leave them out"
        ));
    }
    notes
}

/// Returns the end of a sentence that suggests names similar to `pattern`, and other suites. It may be empty.
pub fn nearest_names(plan: &Plan, pattern: &str) -> String {
    let mut text = String::new();
    let names = plan.nearest_names(pattern);
    if !names.is_empty() {
        text += &format!("; the nearest names are\n  {}", names.join("\n  "));
    }
    if let Some(pointer) = plan.pointer_to_yaml(pattern) {
        text += &format!("\n{pointer}");
    }
    text
}

/// Warns of exclusions, and of parts of their patterns, that match no selected case, and of rules that have expired.
pub fn about_rules(plan: &Plan, rules: &Rules) -> Vec<String> {
    let mut unused_rules: Vec<&Exclusion> = rules.exclusions().iter().collect();
    let mut unused_parts: Vec<(&Exclusion, &Glob)> = Vec::new();
    for rule in rules.exclusions() {
        if let Some(pattern) = &rule.pattern {
            let parts = pattern.patterns().filter(|part| part.text != rule.label);
            unused_parts.extend(parts.map(|part| (rule, part)));
        }
    }
    for index in 0..plan.len() {
        if unused_rules.is_empty() && unused_parts.is_empty() {
            break;
        }
        let case = plan.case(index);
        let name = case.name();
        let name_in_suite = case.name_in_suite();
        unused_rules.retain(|rule| !rule.may_hold_for(&case, &name));
        unused_parts.retain(|(_, part)| !part.matches(&name) && !part.matches(&name_in_suite));
    }
    // A rule that matches nothing gets one note, and not another for each of its parts.
    unused_parts.retain(|(rule, _)| !unused_rules.iter().any(|unused| std::ptr::eq(*unused, *rule)));

    let mut notes = Vec::new();
    for rule in unused_rules {
        notes.push(format!(
            "the exclusion `{}` matches no selected case: {}",
            rule.label, rule.reason
        ));
    }
    for (rule, part) in unused_parts {
        notes.push(format!(
            "the pattern `{}` matches no selected case, in the exclusion `{}`",
            part.text, rule.label
        ));
    }
    for rule in rules.expired() {
        notes.push(format!(
            "the rule `{}` ended on {}, and has no effect any more: {}",
            rule.label, rule.last_day, rule.reason
        ));
    }
    notes
}

/// Warns of the flags that have no effect on this run, or less effect than was asked for.
pub fn about_flags(args: &RunArgs, plan: &Plan, options: &Options) -> Vec<String> {
    let mut notes = Vec::new();
    let mut no_effect = |flag: &str, reason: &str| notes.push(format!("{flag} has no effect: {reason}"));
    check_input_flags(args, plan, options, &mut no_effect);
    check_execution_flags(args, options, &mut no_effect);

    let max_threads = crate::run::worker::max_threads();
    if let Some(jobs) = args.setup.jobs
        && usize::from(jobs) / args.setup.device.len() > max_threads
    {
        notes.push(format!(
            "--jobs is cut to {max_threads}, which is all that the limit on the address space allows"
        ));
    }
    notes
}

fn check_input_flags(args: &RunArgs, plan: &Plan, options: &Options, no_effect: &mut impl FnMut(&str, &str)) {
    let setup = &args.setup;
    let needed = &options.machine.needed;
    if setup.sparse_library.is_some() && !needed.contains(&Library::Sparse) {
        no_effect("--sparse-library", "no sparse case is selected");
    }
    if setup.blas_library.is_some() && !needed.contains(&Library::Blas) {
        no_effect("--blas-library", "no BLAS case is selected");
    }
    if setup.matrices_dir.is_some() {
        let all_cases: Vec<u32> = (0..plan.len() as u32).collect();
        if plan.matrix_names(&all_cases).is_empty() {
            no_effect("--matrices-dir", "no selected case names a matrix");
        }
    }
    if !setup.suites.include.is_empty() && plan.suite_paths.is_empty() && setup.suites.yaml.is_empty() {
        no_effect("-I", "the built-in suites include only each other");
    }
}

fn check_execution_flags(args: &RunArgs, options: &Options, no_effect: &mut impl FnMut(&str, &str)) {
    if args.allow_flaky && (args.reruns == 0 || options.in_process) {
        no_effect("--allow-flaky", "no case is rerun");
    }
    if options.in_process {
        if args.setup.device.len() > 1 {
            no_effect("a second --device", "--in-process uses the first");
        }
        if args.setup.jobs.is_some_and(|jobs| jobs > 1) {
            no_effect("--jobs", "--in-process runs one case at a time");
        }
        if options.timeout < DEFAULT_TIMEOUT {
            no_effect("--timeout", "--in-process cannot end a case");
        }
    }
    if args.setup.slots.is_some_and(|slots| slots > 1) {
        if options.in_process || options.settings.threads == 1 {
            no_effect("--slots", "one case runs at a time");
        } else if options.settings.bench {
            no_effect("--slots", "--bench gives each case the whole device");
        }
    }
    let gtest = &args.gtest;
    if gtest.gtest_random_seed != 0 && !gtest.gtest_shuffle {
        no_effect(
            "--gtest_random_seed",
            "it only seeds --gtest_shuffle; --seed chooses the data",
        );
    }
    if gtest.gtest_break_on_failure {
        no_effect("--gtest_break_on_failure", "for a debugger, use --in-process");
    }
    if gtest.gtest_catch_exceptions {
        no_effect(
            "--gtest_catch_exceptions",
            "every crash is contained in a worker process",
        );
    }
    if gtest.gtest_also_run_disabled_tests {
        no_effect("--gtest_also_run_disabled_tests", "the filter alone selects cases");
    }
}
