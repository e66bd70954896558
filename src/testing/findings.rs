//! Writes the tables of `docs/findings.md` from the built-in rules.

use crate::cases::plan::{Plan, Selection};
use crate::routines::read_rules;
use crate::suite::filter::Filter;
use crate::suite::source::Input;
use crate::verdict::rules::examples::built_in_suites;
use crate::verdict::rules::{Grade, Implementation, KnownBug, Symptom};

const LIBRARIES: [Implementation; 4] = [
    Implementation::Hipsparse,
    Implementation::Rocblas,
    Implementation::Cusparse,
    Implementation::Cublas,
];

/// Returns a section for each library that has known bugs.
pub fn sections() -> String {
    let rules = read_rules(&[]).expect("the built-in rules are valid");
    let inputs = built_in_suites().map(Input::Embedded).collect();
    let filter = Filter::new("known_bug/*:_/*/known_bug_*", None);
    let tier = Plan::build(&Selection {
        filter,
        ..Selection::all_of(inputs)
    })
    .expect("our suites expand");
    let mut text = String::new();
    for library in LIBRARIES {
        let bugs: Vec<&KnownBug> = rules.bugs().filter(|bug| bug.scope.library == Some(library)).collect();
        if bugs.is_empty() {
            continue;
        }
        let counts = [Grade::Confirmed, Grade::Arguable, Grade::Observed]
            .into_iter()
            .filter_map(|grade| {
                let count = bugs.iter().filter(|bug| bug.grade == grade).count();
                (count > 0).then(|| format!("{count} {grade}"))
            });
        text += &format!(
            "\n## {library}\n\nIn all versions together: {}.\n",
            counts.collect::<Vec<_>>().join(", ")
        );
        text.extend(bugs.iter().map(|bug| entry(bug, &tier)));
    }
    text
}

fn entry(bug: &KnownBug, tier: &Plan) -> String {
    let mut text = format!("\n### `{}`\n\n{}.\n\n", bug.id, escaped(&bug.reason));
    text += &format!("- Versions: {}\n- Grade: {}\n", bug.scope.versions, bug.grade);
    let symptoms: Vec<String> = bug.symptoms.iter().map(Symptom::to_string).collect();
    let details = [
        ("Symptom", &Some(symptoms.join("; "))),
        ("Promise", &bug.source),
        ("Cause", &bug.cause),
        ("Workaround", &bug.workaround),
    ];
    for (label, detail) in details {
        if let Some(detail) = detail {
            text += &format!("- {label}: {}\n", escaped(detail));
        }
    }
    for example in &bug.examples {
        let place = format!("{}:{}", example.file, example.line);
        let case = (0..tier.len())
            .map(|index| tier.case(index))
            .find(|case| case.location == place);
        text += &format!(
            "- Example: `{}`\n",
            case.unwrap_or_else(|| panic!("{place} is in no tier")).name()
        );
    }
    text
}

/// Keeps a pattern's stars from being read as emphasis.
fn escaped(text: &str) -> String {
    text.replace('*', "\\*")
}
