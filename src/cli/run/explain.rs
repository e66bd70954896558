//! Implements `--explain`, which shows a case's parameters, where it comes from, and why a run includes it or not.

use crate::cases::plan::{Case, Origin, Plan, Selection, Step};
use crate::cli::error::{CliError, CommandResult};
use crate::cli::notes;
use crate::cli::output::print_lines;
use crate::cli::setup::Setup;
use crate::harness::declarations;
use crate::report::Exit;
use crate::suite::filter::Filter;
use crate::verdict::rules::ExclusionKind;

const MAX_EXPLAINED_CASES: usize = 20;

/// Explains the cases that match `pattern`, with respect to the run that the other flags describe.
///
/// `shard_cases` holds the plan indices of this shard's cases, in ascending order.
pub fn explain(setup: &Setup, shard_cases: &[u32], pattern: &str, suites: Selection) -> CommandResult {
    let explainer = Explainer { setup, shard_cases };
    let filter = Filter::new(pattern, None);
    // Flags such as --set and --from make cases that no suite has, so the run's own plan is searched first.
    if !setup.plan.steps.is_empty() {
        let known_cases = setup.plan.known_cases();
        let matching: Vec<Case> = known_cases.filter(|case| filter.selects(&case.name())).collect();
        if !matching.is_empty() {
            return explainer.print(matching.into_iter());
        }
    }
    let found = Plan::build(&Selection { filter, ..suites })?;
    if found.len() == 0 {
        let nearest = notes::nearest_names(&found, pattern);
        print_lines([format!("No case is named {pattern}{nearest}")])?;
        return Ok(Exit::Incomplete);
    }
    explainer.print((0..found.len()).map(|index| found.case(index)))
}

struct Explainer<'a> {
    setup: &'a Setup,
    shard_cases: &'a [u32],
}

impl Explainer<'_> {
    fn print<'case>(&self, cases: impl ExactSizeIterator<Item = Case<'case>>) -> CommandResult {
        let count = cases.len();
        if count > MAX_EXPLAINED_CASES {
            return Err(CliError::invalid(format!(
                "--explain matches {count} cases; name at most {MAX_EXPLAINED_CASES}"
            )));
        }
        print_lines(cases.flat_map(|case| self.describe(&case)))?;
        Ok(Exit::Passed)
    }

    fn describe(&self, case: &Case) -> Vec<String> {
        let name = case.name_in_suite();
        let mut lines = vec![
            name.clone(),
            format!("  from: {}", case.location),
            format!("  parameters: {}", case.record),
        ];
        // The filter sees a case under the name that it had before --set changed it.
        let mut filtered_name = &name;
        if let Some(Origin::Changed { original, assignments }) = case.origin {
            let assignments = assignments.join(" --set ");
            lines.push(format!("  changed: by --set {assignments} from {original}"));
            filtered_name = original;
        }
        if let Some(fields) = self.fields_read(case) {
            lines.push(format!("  reads: {fields}"));
        }
        lines.push(format!("  {}", self.why_in_or_out(case, &name, filtered_name)));
        lines.extend(self.skips_and_exclusions(case, &name));
        lines
    }

    /// Lists the fields that the case reads, with their domains. Returns `None` if its routine is unknown.
    fn fields_read(&self, case: &Case) -> Option<String> {
        let has_given_matrix = !self.setup.plan.given.is_empty();
        let fields: Vec<String> = declarations(case.target.form()?, &case.record, has_given_matrix)
            .iter()
            // A field that the suite does not define cannot be set in it.
            .filter(|declaration| case.record.has(declaration.field))
            .map(|declaration| format!("{} ({})", declaration.field, declaration.domain))
            .collect();
        Some(fields.join(", "))
    }

    fn why_in_or_out(&self, case: &Case, name: &str, filtered_name: &str) -> String {
        let plan = &self.setup.plan;
        let Some(wanted) = plan.filter.wanted.iter().find(|glob| glob.matches(filtered_name)) else {
            return "out: no wanted pattern of the filter matches it".into();
        };
        if let Some(unwanted) = plan.filter.unwanted.iter().find(|glob| glob.matches(filtered_name)) {
            return format!("out: the filter's unwanted pattern `{}` matches it", unwanted.text);
        }
        let index = (0..plan.len()).find(|&index| {
            plan.target_of(index).routine == case.target.routine && plan.case(index).name_in_suite() == name
        });
        let Some(index) = index else {
            return format!("out: {}", self.why_not_planned(filtered_name));
        };
        if self.shard_cases.binary_search(&(index as u32)).is_err() {
            let shard = self.setup.info.shard;
            return format!("out: it is selected, but belongs to another shard than {shard}");
        }
        format!("in: the filter's pattern `{}` matches it", wanted.text)
    }

    /// Says why the plan lacks a case that the filter's patterns select.
    fn why_not_planned(&self, filtered_name: &str) -> String {
        let plan = &self.setup.plan;
        let has_given_matrix = !plan.given.is_empty();
        if !plan.steps.is_empty() && plan.filter.selects(filtered_name) {
            let mut flags: Vec<String> = plan.steps.iter().map(Step::to_string).collect();
            if has_given_matrix {
                flags.push("--matrix".into());
            }
            format!("it is not among the cases that result from {}", flags.join(" and "))
        } else if has_given_matrix {
            "--matrix has no use for it, or --regex does not match it".into()
        } else {
            "--regex does not match it".into()
        }
    }

    fn skips_and_exclusions(&self, case: &Case, name: &str) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(reason) = self.setup.plan.skip_reason(case, "", false) {
            lines.push(format!("  skipped: {reason}"));
        }
        if let Some(matrix) = case.record.matrix_name()
            && self.setup.lacks_matrix(matrix)
        {
            lines.push(format!("  skipped: the matrix file {matrix} was not found"));
        }
        for rule in self.setup.options.rules.exclusions() {
            if rule.may_hold_for(case, name) {
                let effect = if rule.muting == ExclusionKind::Tolerate {
                    "tolerated"
                } else {
                    "excluded"
                };
                lines.push(format!(
                    "  {effect} wherever the rule `{}` holds: {}",
                    rule.label, rule.reason
                ));
            }
        }
        lines
    }
}
