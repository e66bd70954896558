//! What a user should know about their suites, filter and exclusions, although all are obeyed as given.

use crate::report::counted;
use crate::routines::FORMS;
use crate::select::exclusions::Exclusions;
use crate::select::plan::{CATEGORIES, Plan, UnknownCategory};
use crate::suite::suggestion;

/// Whatever could lose cases unseen: unknown keys, routines and categories, and suites with no test.
pub fn about_suites(plan: &Plan) -> Vec<String> {
    let keys = plan.ignored_keys.iter().map(|(key, found)| {
        format!(
            "{}: the unknown key `{key}` is ignored ({}){}",
            found.first_place,
            counted(found.uses, "use"),
            found.suggestion
        )
    });
    let routines = plan.targets.iter().filter(|target| target.form.is_none()).map(|target| {
        let known = FORMS.iter().filter(|form| form.routine.library == target.library).map(|form| form.name.as_str());
        let (place, routine, cases) = (&target.first_place, &target.routine, counted(target.records, "case"));
        format!("{place}: the unknown routine `{routine}` is skipped ({cases}){}", suggestion(routine, known))
    });
    let categories = plan.unknown_categories.iter().map(|(category, UnknownCategory { first_place: place, cases })| {
        format!(
            "{place}: the category `{category}` is in no tier ({}){}",
            counted(*cases, "case"),
            suggestion(category, CATEGORIES)
        )
    });
    let empty = plan.empty_suites.iter().map(|suite| format!("{suite} holds no test"));
    keys.chain(routines).chain(categories).chain(empty).collect()
}

pub fn about_filter(plan: &Plan, filter: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(flag) = ["--gtest_filter=", "--filter="].iter().find(|flag| filter.contains(*flag)) {
        notes.push(format!("the filter holds `{flag}`, as if the flag were pasted into its own value; all that follows its first dash is excluded"));
    }
    // Leaving out known bugs is a habit worth keeping even while there are none.
    for pattern in
        plan.idle_patterns.iter().filter(|pattern| !["*", "known_bug*", "*known_bug*"].contains(&pattern.as_str()))
    {
        notes.push(format!("the pattern `{pattern}` matches no case{}", nearest(plan, pattern)));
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
    if names.is_empty() { String::new() } else { format!("; the nearest names are\n  {}", names.join("\n  ")) }
}

pub fn about_exclusions(plan: &Plan, exclusions: &Exclusions) -> Vec<String> {
    let mut idle: Vec<_> = exclusions.rules.iter().collect();
    for index in 0..plan.len() {
        if idle.is_empty() {
            break;
        }
        let name = plan.case(index).name();
        idle.retain(|rule| !rule.filter.selects(&name));
    }
    idle.iter()
        .map(|rule| format!("the exclusion `{}` matches no selected case: {}", rule.pattern, rule.reason))
        .collect()
}
