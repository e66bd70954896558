//! Builds the plan from the flags that choose cases.
//!
//! They apply in this order: the suites or `--from`, the filter, `--where`, `--function`, `--set`, and `--matrix`.

use super::replay;
use crate::cases::plan::{Plan, Selection};
use crate::cases::replay::Log;
use crate::cli::args::SetupArgs;
use crate::cli::error::CliError;
use crate::harness::declarations;
use crate::report::counted;
use crate::suite::field::Field;
use crate::suite::filter::{Filter, Glob};
use crate::verdict::rules::Rules;

/// A plan, with notes on how the flags shaped it.
pub struct ChosenCases {
    pub plan: Plan,
    pub notes: Vec<String>,
    /// True if the plan is empty because `--from` read only runs that passed.
    pub has_nothing_to_rerun: bool,
}

/// Chooses the cases of `log`, which is what `--from` read, or else those of the suites.
pub fn choose(
    args: &SetupArgs,
    selection: &Selection,
    log: Option<&mut Log>,
    rules: &'static Rules,
) -> Result<ChosenCases, CliError> {
    let mut chosen = match log {
        Some(log) => from_log(args, selection, log)?,
        None => from_suites(selection)?,
    };
    chosen.notes.extend(about_partial_names(&chosen.plan, args, selection));
    chosen.apply_where(args, rules)?;
    chosen.apply_function(args, rules)?;
    chosen.apply_set(args)?;
    chosen.apply_matrix(args);
    Ok(chosen)
}

/// Returns whether the plan has cases and all of them have a `data_seed`, which overrides `--seed`.
pub fn all_have_data_seeds(plan: &Plan) -> bool {
    plan.len() > 0 && (0..plan.len()).all(|index| plan.case(index).record.flag(Field::DataSeed))
}

fn from_suites(selection: &Selection) -> Result<ChosenCases, CliError> {
    let plan = Plan::build(selection);
    let looks_right = plan.as_ref().is_ok_and(|plan| plan.empty_suites.is_empty());
    if !looks_right && let Some(log) = replay::find_log_among_suites(&selection.inputs) {
        let hint = format!(
            "{} is a log or a list of cases, not a suite; read it with --from",
            log.display()
        );
        return Err(CliError::invalid(match plan {
            Ok(_) => hint,
            Err(error) => format!("{error}\n{hint}"),
        }));
    }
    Ok(ChosenCases {
        plan: plan?,
        notes: Vec::new(),
        has_nothing_to_rerun: false,
    })
}

fn from_log(args: &SetupArgs, selection: &Selection, log: &mut Log) -> Result<ChosenCases, CliError> {
    let (mut plan, replayed) = Plan::from_log(selection, log, !args.matrix.is_empty()).map_err(CliError::other)?;
    let unusable = replay::about_unusable_lines(&log.unusable);
    if plan.len() == 0 {
        if unusable.is_none() && log.green_files == args.cases.from.len() {
            return Ok(ChosenCases {
                plan,
                notes: vec!["--from reads only runs that passed, so there is nothing to rerun".into()],
                has_nothing_to_rerun: true,
            });
        }
        let files: Vec<String> = args.cases.from.iter().map(|path| replay::display_name(path)).collect();
        let reason = unusable
            .or(log.remarks.first().cloned())
            .unwrap_or("it holds no failed case, name, record or rocBLAS call".into());
        return Err(CliError::invalid(format!(
            "{} gives no case: {reason}",
            files.join(", ")
        )));
    }
    let mut notes = replay::about_replayed_cases(&replayed);
    if let Some(unusable) = unusable {
        if args.suites.strict {
            return Err(CliError::invalid(format!("{unusable}\n(refused because of --strict)")));
        }
        notes.push(unusable);
    }
    notes.extend(log.remarks.iter().cloned());
    plan.apply_filter(selection.filter.clone());
    Ok(ChosenCases {
        plan,
        notes,
        has_nothing_to_rerun: false,
    })
}

impl ChosenCases {
    fn apply_where(&mut self, args: &SetupArgs, rules: &Rules) -> Result<(), CliError> {
        if args.cases.conditions.is_empty() {
            return Ok(());
        }
        let before = counted(self.plan.len(), "selected case");
        self.plan
            .keep_where(&args.cases.conditions, rules)
            .map_err(CliError::other)?;
        self.notes
            .push(format!("--where keeps {} of {before}", self.plan.len()));
        Ok(())
    }

    fn apply_function(&mut self, args: &SetupArgs, rules: &'static Rules) -> Result<(), CliError> {
        if args.cases.functions.is_empty() {
            return Ok(());
        }
        let before = counted(self.plan.len(), "selected case");
        self.plan
            .keep_callers_of(&args.cases.functions, rules)
            .map_err(CliError::other)?;
        self.notes
            .push(format!("--function keeps {} of {before}", self.plan.len()));
        Ok(())
    }

    fn apply_set(&mut self, args: &SetupArgs) -> Result<(), CliError> {
        if args.cases.set.is_empty() {
            return Ok(());
        }
        let before = counted(self.plan.len(), "selected case");
        self.plan.set_fields(&args.cases.set).map_err(CliError::other)?;
        let after = counted(self.plan.len(), "case");
        self.notes.push(format!("--set makes {after} of {before}"));
        for pair in &args.cases.set {
            if self.plan.len() > 0 && !is_read_by_any_case(&self.plan, &pair.key, !args.matrix.is_empty()) {
                let key = &pair.key;
                self.notes
                    .push(format!("--set {pair} changes no call: no selected case reads `{key}`"));
            }
        }
        Ok(())
    }

    fn apply_matrix(&mut self, args: &SetupArgs) {
        if args.matrix.is_empty() {
            return;
        }
        let selected = self.plan.len();
        let without_matrix = self.plan.use_matrices(&args.matrix);
        let kept = self.plan.len() / args.matrix.len();
        let duplicates = selected - without_matrix - kept;
        self.notes.push(format!(
            "--matrix keeps {kept} of {}: {without_matrix} take no matrix, and {duplicates} would repeat another",
            counted(selected, "selected case")
        ));
    }
}

/// Returns whether the field named `key` affects any case of the plan.
fn is_read_by_any_case(plan: &Plan, key: &str, has_given_matrix: bool) -> bool {
    let Ok(field) = key.parse() else { return false };
    if matches!(field, Field::Function | Field::Category | Field::Name | Field::DataSeed) {
        return true;
    }
    (0..plan.len()).any(|index| {
        let case = plan.case(index);
        let Some(form) = case.target.form() else { return false };
        let declared = declarations(form, &case.record, has_given_matrix);
        declared.iter().any(|declaration| declaration.field == field)
    })
}

/// Warns of each wanted pattern that matches no whole name, but does match the end of one.
///
/// That is a likely mistake, because upstream's logs print names without their test suite.
fn about_partial_names(plan: &Plan, args: &SetupArgs, selection: &Selection) -> Vec<String> {
    let unmatched: Vec<&Glob> = selection
        .filter
        .wanted
        .iter()
        .filter(|glob| plan.unmatched_patterns.contains(&glob.text) && !glob.text.starts_with('*'))
        .collect();
    if unmatched.is_empty() {
        return Vec::new();
    }
    let widened: Vec<Glob> = unmatched
        .iter()
        .map(|glob| Glob::new(&format!("*{}", glob.text)))
        .collect();
    // The plan lacks the routines that its own filter could not match, so the suites are read again.
    let wider_plan = if args.cases.from.is_empty() {
        plan_with_patterns(selection, &widened)
    } else {
        None
    };
    let searched = wider_plan.as_ref().unwrap_or(plan);

    let mut notes = Vec::new();
    for (given, widened) in unmatched.iter().zip(&widened) {
        let mut names = searched.known_cases().map(|case| case.name());
        if let Some(name) = names.find(|name| widened.matches(name)) {
            notes.push(format!(
                "`{}` is only the end of a name, such as {name}; use --filter '{}'",
                given.text, widened.text
            ));
        }
    }
    notes
}

fn plan_with_patterns(selection: &Selection, wanted: &[Glob]) -> Option<Plan> {
    let mut filter = Filter::new("*", None);
    filter.wanted = wanted.to_vec();
    let selection = Selection {
        filter,
        ..selection.clone()
    };
    Plan::build(&selection).ok()
}
