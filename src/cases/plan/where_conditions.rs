//! Selects cases by their fields and their known bugs, for `--where`.

use super::editing::Step;
use super::{Case, Plan};
use crate::cases::condition::{Condition, Conditions, Subject};
use crate::harness::parameters::make_small_and_valid;
use crate::routines::split_bad_arg;
use crate::suite::field::Field;
use crate::suite::schema::{FieldType, Schema};
use crate::suite::suggestion;
use crate::verdict::rules::{self, KnownBug, Rules};

/// A condition that cannot be meant for the selected cases.
#[derive(Debug, thiserror::Error)]
#[error("--where {condition}: {problem}")]
pub struct WhereError {
    condition: String,
    problem: String,
}

impl Plan {
    /// Keeps the cases that meet every condition of `arguments`.
    pub fn keep_where(&mut self, arguments: &[Conditions], rules: &Rules) -> Result<(), WhereError> {
        let schemas: Vec<&Schema> = self
            .selected_schemas()
            .into_iter()
            .map(|schema| &self.catalog.schemas[schema])
            .collect();
        let mut conditions = Vec::new();
        for condition in arguments.iter().flat_map(|argument| &argument.0) {
            let mut bugs: Vec<&KnownBug> = Vec::new();
            let problem = if condition.subject == Subject::KnownBug {
                bugs.extend(rules.bugs().filter(|bug| condition.names(&bug.id)));
                bugs.is_empty().then(|| unknown_bug(condition, rules))
            } else {
                problem_with(condition, &schemas)
            };
            if let Some(problem) = problem {
                let condition = condition.text.clone();
                return Err(WhereError { condition, problem });
            }
            conditions.push((condition, bugs));
        }
        self.keep_cases(|case| {
            conditions
                .iter()
                .all(|(condition, bugs)| condition.holds_for(&case.record, || may_meet_any(case, bugs)))
        });
        self.steps.push(Step::Where);
        Ok(())
    }
}

fn unknown_bug(condition: &Condition, rules: &Rules) -> String {
    let id = condition.text.rsplit('=').next().unwrap_or_default().trim();
    let hint = suggestion(id, rules.bugs().map(|bug| bug.id.as_str()));
    format!("there is no such known bug{hint}")
}

/// Says why `condition` has no meaning for any record of `schemas`, if there are some and it has none.
fn problem_with(condition: &Condition, schemas: &[&Schema]) -> Option<String> {
    if schemas.is_empty() {
        return None;
    }
    let columns = || schemas.iter().flat_map(|schema| &schema.columns);
    let is_numeric = match &condition.subject {
        Subject::Field(key) => {
            let Some(column) = columns().find(|column| column.name == *key) else {
                let keys = columns().map(|column| column.name.as_str());
                let hint = suggestion(key, keys.chain(["types", "known_bug"]));
                return Some(format!("no selected case has a field `{key}`{hint}"));
            };
            matches!(
                column.ty,
                FieldType::Integer { .. } | FieldType::Float | FieldType::Enum(_)
            )
        }
        Subject::Word if !schemas.iter().any(|schema| condition.is_word_of(schema)) => {
            return Some("this is no type, pattern or flag; write a condition as N=33, N>=64 or transA=[T, C]".into());
        }
        Subject::Word | Subject::Types | Subject::KnownBug => false,
    };
    (condition.is_comparison && !is_numeric).then(|| "only a number can be compared".into())
}

/// Returns whether the conditions of one of `bugs` can hold for `case`, on some machine and with some matrix.
fn may_meet_any(case: &Case, bugs: &[&KnownBug]) -> bool {
    let mut record = case.record.clone();
    if split_bad_arg(record.text(Field::Function)).1 {
        // Rules are matched with the parameters that a worker really uses.
        make_small_and_valid(&mut record);
    }
    let for_rules = rules::Case {
        record: &record,
        ..case.for_rules()
    };
    bugs.iter()
        .any(|bug| bug.family == record.library() && bug.scope.may_hold_for(&for_rules))
}
