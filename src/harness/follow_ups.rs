//! The second attempts that a case may get: alone on the device, with the workarounds of its known bugs, or to be timed.

use super::case_error::BadMatrixFile;
use super::declare::declarations;
use super::executor::Harness;
use super::parameters::Declaration;
use super::progress::Monitor;
use super::routine::Form;
use super::settings::Instructions;
use crate::suite::record::Record;
use crate::verdict::rules::KnownBug;
use crate::verdict::{Outcome, Verdict};

impl Harness {
    /// Makes an attempt at a case. If that fails while other cases are on the device, it makes another alone.
    ///
    /// The second attempt can only clear those cases of suspicion. It never turns the failure into a pass.
    pub(super) fn confirmed_attempt(
        &self,
        form: &Form,
        record: &Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        let mut verdict = self.attempt(form, record.clone(), instructions, monitor)?;
        let is_in_doubt = !verdict.sharing.neighbours.is_empty() && verdict.findings.is_empty();
        let Outcome::Failed(failure) = &mut verdict.outcome else {
            return Ok(verdict);
        };
        if !is_in_doubt || failure.cause.ends_worker() {
            return Ok(verdict);
        }
        let alone = Instructions {
            is_alone: true,
            ..instructions.clone()
        };
        let mut confirmation = self.attempt(form, record.clone(), &alone, monitor)?;
        if confirmation.failure().is_some() && confirmation.findings.is_empty() {
            confirmation.micros.add(&verdict.micros);
            return Ok(confirmation);
        }
        failure.message += "\nthis did not recur when the case had the device to itself";
        Ok(verdict)
    }

    /// Runs a case that passed again for `--bench`, and adds its speed to `verdict`.
    pub(super) fn add_timing(
        &self,
        mut verdict: Verdict,
        form: &Form,
        record: Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        let timing = Instructions {
            is_timed: true,
            given_matrix: instructions.given_matrix,
            risk: instructions.risk.clone(),
            ..Instructions::default()
        };
        let timed = self.attempt(form, record, &timing, monitor)?;
        match timed.failure() {
            Some(failure) if failure.cause.ends_worker() => return Ok(timed),
            // A call may keep state in an object of the library's, and then nothing promises that it can be repeated.
            Some(failure) => verdict.note = format!("not timed: repeating the call gave a {}", failure.cause),
            None => verdict.speed = timed.speed,
        }
        Ok(verdict)
    }

    /// Runs a case that met known bugs again with their workarounds, so that what a bug hides is checked another way.
    pub(super) fn retry_with_workarounds(
        &self,
        mut verdict: Verdict,
        form: &Form,
        record: &Record,
        instructions: &Instructions,
        monitor: &dyn Monitor,
    ) -> Result<Verdict, BadMatrixFile> {
        if verdict.failure().is_some_and(|failure| failure.cause.ends_worker()) {
            return Ok(verdict);
        }
        let expectations = self.library_expectations.of(record.library());
        let bugs: Vec<&KnownBug> = verdict.bugs().filter_map(|id| expectations.bug(id)).collect();
        let declared = declarations(form, record, self.has_given_matrix());
        let mut changed = record.clone();
        let changes = apply_workarounds(&mut changed, &bugs, &declared);
        // A workaround that needs other variables cannot be tried in this worker.
        let environment = form.routine.environment;
        if changes.is_empty() || environment(&changed) != environment(record) {
            return Ok(verdict);
        }

        let mut retry = self.confirmed_attempt(form, &changed, instructions, monitor)?;
        retry.micros.add(&verdict.micros);
        if let Outcome::Failed(failure) = &mut retry.outcome
            && retry.findings.is_empty()
        {
            failure.message += &format!(
                "\nthis is with {}, the workaround for the known bug {} that the case meets",
                changes.join(", "),
                bugs[0].id
            );
            return Ok(retry);
        }
        // The retry may meet another bug, whose example must then be run too.
        for finding in retry.findings {
            if !verdict.bugs().any(|id| *id == finding.known_bug) {
                verdict.other_known_bugs.push(finding.known_bug.clone());
            }
            verdict.findings.push(finding);
        }
        verdict.values += retry.values;
        verdict.operand_bytes += retry.operand_bytes;
        verdict.micros = retry.micros;
        Ok(verdict)
    }
}

/// Sets the `declared` fields for which `bugs` have a workaround. Returns each change as `field: value`.
fn apply_workarounds(record: &mut Record, bugs: &[&KnownBug], declared: &[Declaration]) -> Vec<String> {
    let mut changes = Vec::new();
    for &(field, value) in bugs.iter().flat_map(|bug| &bug.alternative) {
        let before = record.int(field);
        if declared.iter().any(|declaration| declaration.field == field) {
            record.set_float(field, value);
        }
        if record.int(field) != before {
            changes.push(format!("{field}: {}", record.value(field)));
        }
    }
    changes
}
