//! Writes a rule that sets a fault aside. It covers all the failures that the fault had in its run, and not only the
//! shrunk case, which becomes the rule's example.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::candidate::Candidate;
use super::case_file::{CaseFile, list_item};
use super::{SourceRun, faults};
use crate::harness::parameters::{Declaration, Domain};
use crate::report::event::{CaseEvent, CaseId};
use crate::routines::read_rules;
use crate::run::trials::Trials;
use crate::run::{Job, Options, instructions_for};
use crate::suite::field::Field;
use crate::suite::record::{FieldValue, Record};
use crate::verdict::rules::{Implementation, RulesFile, Symptom, Version, WrongStatus, quoted};
use crate::verdict::{Cause, Failure, Phase, Recurrence};

const RULE_FILE: &str = "rule.yaml";
/// The maximum number of values that a condition lists for one field.
const MAX_LISTED_VALUES: usize = 4;
/// The maximum number of the routine's other cases that are examined, to learn which fields set the failures apart.
const MAX_OTHER_CASES: usize = 5000;
/// The maximum number of times that the rule is tried. A failure shows only its first fault, so each round can find one
/// more symptom.
const MAX_TRIAL_ROUNDS: usize = 4;

/// A rule for one fault.
pub struct Rule {
    id: String,
    reason: String,
    /// The lines that name the library and its versions.
    library: Vec<String>,
    /// The lines of the rule's `when`.
    conditions: Vec<String>,
    /// The items of the rule's `expect`. If the fault has no symptom that a known bug can have, this is empty and the
    /// rule skips its cases.
    symptoms: BTreeSet<String>,
    example: Vec<(Field, String)>,
    /// The matrix files that the example needs.
    matrices: Vec<String>,
}

/// Returns a failure's symptom as a rule states it, or `None` if a known bug cannot have it.
pub fn symptom_of(failure: &Failure) -> Option<String> {
    if failure.phase != Phase::Library {
        return None;
    }
    let call = quoted(failure.call.as_deref()?);
    Some(match (failure.cause, &failure.mismatch, &failure.stray_write) {
        (Cause::Status, ..) => format!("{{call: {call}, status: {}}}", failure.status?),
        (Cause::RuntimeError, ..) => format!("{{call: {call}, status: {}}}", WrongStatus::LEAVES_ERROR),
        (Cause::Crash, ..) => format!("{{call: {call}, signal: {}}}", quoted(failure.signal.as_ref()?)),
        (Cause::Guard, _, Some(write)) => format!("{{stray_write: {}, side: {}}}", quoted(&write.buffer), write.side),
        (Cause::Guard | Cause::DeviceLost, ..) => format!("{{device_fault: {call}}}"),
        (Cause::Mismatch, Some(mismatch), _) => {
            let holds = mismatch.holds.map_or("anything".into(), |holds| holds.to_string());
            let mode = mismatch
                .mode
                .map(|mode| format!(", pointer_mode: {mode}"))
                .unwrap_or_default();
            format!("{{output: {}, holds: {holds}{mode}}}", quoted(&mismatch.output))
        }
        (Cause::Mismatch, None, _) => "{output: \"*\", holds: anything}".into(),
        (Cause::NotRepeatable, ..) => Symptom::NOT_REPEATABLE.into(),
        (Cause::Leak, ..) => {
            let memories: Vec<String> = failure.leak?.losses().map(|(memory, _)| memory.to_string()).collect();
            format!("{{leak: [{}]}}", memories.join(", "))
        }
        (Cause::Timeout | Cause::OutOfMemory, ..) => return None,
    })
}

impl Rule {
    /// Drafts the rule for the failures at the indices `failed` in the plan, or returns `None` for a known bug.
    ///
    /// `case` is one of those failures. `smallest` is its shrunk form, which `file` holds.
    pub fn draft(
        run: &SourceRun,
        case: &CaseEvent,
        failed: &[usize],
        smallest: &Candidate,
        file: &CaseFile,
    ) -> Option<Self> {
        let failure = case.verdict.failure()?;
        if case.verdict.known_bug.is_some() {
            return None;
        }
        let family = smallest.record.library();
        let loaded = run.info.libraries.iter().find(|library| library.family() == family);
        let mut library = Vec::new();
        if let Some(loaded) = loaded.filter(|loaded| loaded.name.parse::<Implementation>().is_ok()) {
            library.push(format!("library: {}", loaded.name));
            let version = Version::reported(&loaded.version);
            if version != Version::NEWEST {
                library.push(format!("versions: \">={version}\""));
            }
        }
        // A known bug needs an example that shows it alone, and every time.
        let has_example = !file.last_fields.is_empty() && failure.recurs.is_none_or(|how| how == Recurrence::Always);
        let mut symptoms = BTreeSet::new();
        if has_example && let Some(symptom) = symptom_of(failure) {
            symptoms.insert(symptom);
        }
        Some(Self {
            id: faults::Fault::of(case)?.label().replace('_', "-"),
            reason: failure.message.lines().next().unwrap_or_default().into(),
            library,
            conditions: conditions(run, failed, smallest),
            symptoms,
            example: file
                .last_fields
                .iter()
                .filter(|(field, _)| ![Field::Category, Field::Name].contains(field))
                .cloned()
                .collect(),
            matrices: file.matrices.clone(),
        })
    }

    /// Adds the symptoms that the original failures show once the first ones are explained. It runs them with the
    /// rule, until none fails unexplained or `options` has no more time.
    pub fn complete(&mut self, run: &SourceRun, failed: &[usize], options: &Options) {
        let mut unexplained = failed.to_vec();
        for _ in 0..MAX_TRIAL_ROUNDS {
            if self.symptoms.is_empty() || unexplained.is_empty() {
                return;
            }
            let mut options = options.clone();
            options.settings.rules_files.push(RulesFile {
                name: RULE_FILE.into(),
                text: self.text(),
            });
            let Ok(rules) = read_rules(&options.settings.rules_files) else {
                return;
            };
            options.rules = rules;
            let mut trials = Trials::new(run.plan, &options, options.devices[0]);
            let mut still_unexplained = Vec::new();
            for index in unexplained {
                if trials.is_out_of_time() {
                    break;
                }
                let instructions = instructions_for(&run.plan.case(index), &options, true);
                if let Some(verdict) = trials.verdict(vec![Job::new(CaseId::first(index), instructions)])
                    && verdict.findings.is_empty()
                    && let Some(failure) = verdict.failure()
                {
                    if let Some(symptom) = symptom_of(failure) {
                        self.symptoms.insert(symptom);
                    }
                    still_unexplained.push(index);
                }
            }
            unexplained = still_unexplained;
        }
    }

    /// Returns the text of a rules file that holds this rule.
    pub fn text(&self) -> String {
        let kind = if self.symptoms.is_empty() { "skip" } else { "bug" };
        let mut lines = vec![format!("id: {}", self.id), format!("kind: {kind}")];
        lines.extend(self.library.iter().cloned());
        lines.push("when:".into());
        lines.extend(self.conditions.iter().map(|condition| format!("  {condition}")));
        lines.push(format!("reason: {}", quoted(&self.reason)));
        if !self.symptoms.is_empty() {
            lines.push("expect:".into());
            lines.extend(self.symptoms.iter().map(|symptom| format!("- {symptom}")));
            if !self.matrices.is_empty() {
                lines.push("# Keep the example's matrix file beside this file.".into());
            }
            lines.push("example:".into());
            lines.extend(list_item(&self.example).lines().map(String::from));
        }
        format!("rules:\n- {}\n", lines.join("\n  "))
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        std::fs::write(folder.join(RULE_FILE), self.text())
    }

    /// Returns the instructions for using the file that `write` makes.
    pub fn usage() -> String {
        format!("Give `{RULE_FILE}` to `--rules`. Drop the conditions on which the fault does not depend.")
    }
}

/// Returns what all the failures and the smallest case have in common, as the lines of a `when`.
fn conditions(run: &SourceRun, failed: &[usize], smallest: &Candidate) -> Vec<String> {
    let record_of = |index| Candidate::of(run, index).record;
    let failing: Vec<Record> = failed
        .iter()
        .copied()
        .map(record_of)
        .chain([smallest.record.clone()])
        .collect();
    let failed: BTreeSet<usize> = failed.iter().copied().collect();
    let is_other = |index: &usize| {
        !failed.contains(index)
            && run
                .plan
                .target_of(*index)
                .form()
                .is_some_and(|form| std::ptr::eq(form, smallest.form))
    };
    // The cases that `explore` generates have no end.
    let selected = if run.plan.is_generated() { 0 } else { run.plan.len() };
    let others: Vec<Record> = (0..selected)
        .filter(is_other)
        .take(MAX_OTHER_CASES)
        .map(record_of)
        .collect();

    let mut lines = vec![format!("function: {}", smallest.form.name)];
    for declaration in smallest.declarations() {
        if let Some(test) = condition(declaration, &failing, &others) {
            lines.push(format!("{}: {test}", declaration.field));
        }
    }
    lines
}

/// Returns a test of one field that all the `failing` records pass.
///
/// Returns `None` unless the test rules out one of the `others`, or the failing records agree on a value that is not
/// the default.
fn condition(Declaration { field, domain }: Declaration, failing: &[Record], others: &[Record]) -> Option<String> {
    if !failing.iter().all(|record| record.has(field)) || field == Field::DataSeed {
        return None;
    }
    let spelling = |record: &Record| spelling_in_rule(record, field);
    let values = failing.iter().map(spelling).collect::<Option<BTreeSet<String>>>()?;
    if matches!(domain, Domain::Size | Domain::Positive | Domain::Integer) && values.len() > 1 {
        let min = failing.iter().map(|record| record.int(field)).min()?;
        return others
            .iter()
            .any(|record| record.int(field) < min)
            .then(|| format!("{{at_least: {min}}}"));
    }
    let rules_out_another = others
        .iter()
        .any(|record| spelling(record).is_none_or(|value| !values.contains(&value)));
    let is_unusual = values.len() == 1 && spelling(&failing[0].defaults()).is_none_or(|value| !values.contains(&value));
    if values.len() > MAX_LISTED_VALUES || !(rules_out_another || is_unusual) {
        return None;
    }
    let values: Vec<String> = values.into_iter().collect();
    match &values[..] {
        [only] => Some(only.clone()),
        several => Some(format!("[{}]", several.join(", "))),
    }
}

/// Returns the value of `field` as a rule spells it, or `None` if a rule cannot test it for equality.
fn spelling_in_rule(record: &Record, field: Field) -> Option<String> {
    // A rule compares a scalar as a whole, so only a real one can be spelt.
    let real_scalar = |imaginary_part| {
        let scalar = record.scalar(field, imaginary_part);
        (scalar.im == 0.0).then(|| scalar.re.to_string())
    };
    match (field, record.value(field)) {
        (Field::Alpha, _) => real_scalar(Field::Alphai),
        (Field::Beta, _) => real_scalar(Field::Betai),
        (_, FieldValue::Float(_) | FieldValue::Text(_)) => None,
        (_, FieldValue::Enum(_, Some(label))) => Some(label.short.clone()),
        (_, FieldValue::Letter(letter)) => letter
            .is_ascii_alphabetic()
            .then(|| letter.to_ascii_uppercase().to_string()),
        (_, value) => Some(value.to_string()),
    }
}
