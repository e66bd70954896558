//! `--explain`: a case's parameters, where it comes from, and why it is in or out of a run.

use std::io::{self, Write};

use super::output::print_inert;
use super::usage::{CommandResult, Usage};
use crate::cases::plan::{Case, Origin, Plan, Selection, Step};
use crate::cases::shard::Shard;
use crate::harness::parameters::Declaration;
use crate::harness::{declarations, matrices};
use crate::report::tally::Exit;
use crate::run::Options;
use crate::suite::filter::Filter;
use crate::verdict::rules::ExclusionKind;

const MAX_EXPLAINED: usize = 20;

/// The run that the other flags describe.
pub struct Context<'a> {
    pub plan: &'a Plan,
    pub options: &'a Options,
    pub shard: Shard,
    /// The shard's places in the plan, ascending.
    pub cases: &'a [u32],
}

impl Context<'_> {
    pub fn explain(&self, name: &str, suites: Selection) -> CommandResult {
        let filter = Filter::new(name, None);
        let own = self.plan.known_cases().filter(|case| filter.selects(&case.name()));
        let own = Vec::from_iter(own.take_while(|_| !self.plan.steps.is_empty()));
        if !own.is_empty() {
            return self.write_all(own.len(), own.into_iter());
        }
        let found = Plan::build(&Selection {
            filter: filter.clone(),
            ..suites
        })?;
        if found.len() == 0 {
            print_inert(|out| writeln!(out, "No case is named {name}{}", super::notes::nearest(&found, name)))?;
            return Ok(Exit::Incomplete);
        }
        self.write_all(found.len(), (0..found.len()).map(|index| found.case(index)))
    }

    fn write_all<'c>(&self, count: usize, mut cases: impl Iterator<Item = Case<'c>>) -> CommandResult {
        if count > MAX_EXPLAINED {
            return Err(Usage::Refused(format!(
                "--explain matches {count} cases; name at most {MAX_EXPLAINED}"
            )));
        }
        print_inert(|out| cases.try_for_each(|case| self.write(out, &case))).map(|()| Exit::Passed)
    }

    fn write(&self, out: &mut dyn Write, case: &Case) -> io::Result<()> {
        let (name, filter) = (case.name_in_suite(), &self.plan.filter);
        writeln!(out, "{name}\n  from: {}\n  parameters: {}", case.place, case.record)?;
        // The filter chose the case by the name that it had.
        let mut filtered_name = &name;
        if let Some(Origin::Changed { original, assignments }) = case.origin {
            writeln!(
                out,
                "  changed: by --set {} from {original}",
                assignments.join(" --set ")
            )?;
            filtered_name = original;
        }
        if let Some(form) = case.target.form() {
            // A field that the suite lacks cannot be set in it.
            let declared = declarations(form, &case.record, !self.plan.given.is_empty());
            let fields = declared.iter().filter(|declaration| case.record.has(declaration.field));
            let fields = Vec::from_iter(fields.map(|Declaration { field, domain }| format!("{field} ({domain})")));
            writeln!(out, "  reads: {}", fields.join(", "))?;
        }
        let is_it = |index: &usize| {
            self.plan.target_of(*index).routine == case.target.routine && self.plan.case(*index).name_in_suite() == name
        };
        let wanted = filter.wanted.iter().find(|glob| glob.matches(filtered_name));
        let unwanted = filter.unwanted.iter().find(|glob| glob.matches(filtered_name));
        match (wanted, unwanted, (0..self.plan.len()).find(is_it)) {
            (None, ..) => writeln!(out, "  out: no wanted pattern of the filter matches it"),
            (_, Some(glob), _) => writeln!(out, "  out: the filter's unwanted pattern `{}` matches it", glob.text),
            (_, _, None) if !self.plan.steps.is_empty() && filter.selects(filtered_name) => {
                let steps = self.plan.steps.iter().map(Step::to_string);
                let flags = Vec::from_iter(steps.chain(self.plan.given.first().map(|_| "--matrix".into())));
                writeln!(
                    out,
                    "  out: it is not among the cases that come of {}",
                    flags.join(" and ")
                )
            }
            (_, _, None) if !self.plan.given.is_empty() => {
                writeln!(out, "  out: --matrix has no use for it, or --regex does not match it")
            }
            (_, _, None) => writeln!(out, "  out: --regex does not match it"),
            (_, _, Some(index)) if self.cases.binary_search(&(index as u32)).is_err() => {
                writeln!(
                    out,
                    "  out: it is selected, but belongs to another shard than {}",
                    self.shard
                )
            }
            (Some(glob), ..) => writeln!(out, "  in: the filter's pattern `{}` matches it", glob.text),
        }?;
        let directories = &self.options.settings.matrix_directories;
        let absent = case
            .record
            .matrix_name()
            .filter(|matrix| matrices::locate(matrix, directories).is_none());
        let skips = self
            .plan
            .skip_reason(case, "", false)
            .into_iter()
            .chain(absent.map(|matrix| format!("the matrix file {matrix} was not found")));
        skips
            .into_iter()
            .try_for_each(|reason| writeln!(out, "  skipped: {reason}"))?;
        for rule in self
            .options
            .rules
            .exclusions
            .iter()
            .filter(|rule| rule.may_hold_for(case, &name))
        {
            let effect = if rule.muting == ExclusionKind::Tolerate {
                "tolerated"
            } else {
                "excluded"
            };
            writeln!(
                out,
                "  {effect} wherever the rule `{}` holds: {}",
                rule.label, rule.reason
            )?;
        }
        Ok(())
    }
}
