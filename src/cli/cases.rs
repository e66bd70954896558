//! From the flags that choose cases to a plan: the suites or `--from`, the filter, `--where`, `--set`, then `--matrix`.

use std::path::PathBuf;

use super::args::SetupArgs;
use super::from;
use super::usage::Usage;
use crate::cases::plan::{Plan, Selection};
use crate::cases::replay::Log;
use crate::harness::declarations;
use crate::report::counted;
use crate::suite::field::Field;
use crate::suite::filter::{Filter, Glob};

pub struct Chosen {
    pub plan: Plan,
    pub seed: u64,
    /// Those of `--matrix`, or of the run that `--from` reads.
    pub matrices: Vec<PathBuf>,
    pub remarks: Vec<String>,
    /// Whether the plan is empty because `--from` read only runs that passed.
    pub has_nothing_to_rerun: bool,
}

impl Chosen {
    /// Chooses the cases of `log`, which is what `--from` read, or else those of the suites.
    pub fn new(args: &SetupArgs, selection: &Selection, log: Option<&mut Log>) -> Result<Self, Usage> {
        let mut chosen = match log {
            Some(log) => Self::of_log(args, selection, log)?,
            None => Self::of_suites(args, selection)?,
        };
        chosen.remarks.extend(about_endings(&chosen.plan, args, selection));
        chosen.apply_fields(args)?;
        chosen.apply_matrices();
        let plan = &chosen.plan;
        let is_pinned = |index| plan.case(index).record.flag(Field::DataSeed);
        if args.seed.is_some() && plan.len() > 0 && (0..plan.len()).all(is_pinned) {
            chosen
                .remarks
                .push("--seed has no effect: every selected case has a `data_seed`".into());
        }
        Ok(chosen)
    }

    fn of_suites(args: &SetupArgs, selection: &Selection) -> Result<Self, Usage> {
        let built = Plan::build(selection);
        if built.as_ref().map_or(true, |plan| !plan.empty_suites.is_empty())
            && let Some(pointer) = from::pointer_for_logs(&selection.inputs)
        {
            return Err(built.err().map(|error| format!("{error}\n")).unwrap_or_default() + &pointer)?;
        }
        Ok(Self {
            plan: built?,
            seed: args.seed.unwrap_or(0),
            matrices: args.matrix.clone(),
            remarks: Vec::new(),
            has_nothing_to_rerun: false,
        })
    }

    fn of_log(args: &SetupArgs, selection: &Selection, log: &mut Log) -> Result<Self, Usage> {
        let (seed, matrices) = (seed_of(args, log)?, matrices_of(args, log)?);
        let (mut plan, replay) =
            Plan::from_log(selection, log, !matrices.is_empty()).map_err(|error| error.to_string())?;
        let unusable = from::about_unusable(&log.unusable);
        if plan.len() == 0 && unusable.is_none() && log.green_files == args.cases.from.len() {
            let remarks = vec!["--from reads only runs that passed, so there is nothing to rerun".into()];
            return Ok(Self {
                plan,
                seed,
                matrices,
                remarks,
                has_nothing_to_rerun: true,
            });
        }
        if plan.len() == 0 {
            let files = Vec::from_iter(args.cases.from.iter().map(|path| from::name_of(path))).join(", ");
            let why = unusable.or(log.remarks.first().cloned());
            let why = why.unwrap_or("it holds no failed case, name, record or call of rocBLAS's".into());
            return Err(Usage::Refused(format!("{files} gives no case: {why}")));
        }
        if let Some(unusable) = unusable.as_ref().filter(|_| args.suites.strict) {
            return Err(Usage::Refused(format!("{unusable}\n(refused because of --strict)")));
        }
        plan.apply_filter(selection.filter.clone());
        let remarks = from::about_replay(&replay)
            .into_iter()
            .chain(unusable)
            .chain(log.remarks.clone())
            .collect();
        Ok(Self {
            plan,
            seed,
            matrices,
            remarks,
            has_nothing_to_rerun: false,
        })
    }

    fn apply_fields(&mut self, args: &SetupArgs) -> Result<(), Usage> {
        let (plan, conditions, changes) = (&mut self.plan, &args.cases.conditions, &args.cases.set);
        if !conditions.is_empty() {
            let selected = counted(plan.len(), "selected case");
            plan.keep_where(conditions).map_err(|error| error.to_string())?;
            self.remarks.push(format!("--where keeps {} of {selected}", plan.len()));
        }
        if !changes.is_empty() {
            let selected = counted(plan.len(), "selected case");
            plan.set_fields(changes).map_err(|error| error.to_string())?;
            self.remarks
                .push(format!("--set makes {} of {selected}", counted(plan.len(), "case")));
        }
        let unread = changes
            .iter()
            .filter(|pair| plan.len() > 0 && !is_read(plan, &pair.key, !self.matrices.is_empty()));
        self.remarks
            .extend(unread.map(|pair| format!("--set {pair} changes no call: no selected case reads `{}`", pair.key)));
        Ok(())
    }

    fn apply_matrices(&mut self) {
        if self.matrices.is_empty() {
            return;
        }
        let (selected, unused) = (self.plan.len(), self.plan.use_matrices(&self.matrices));
        let (kept, of) = (
            self.plan.len() / self.matrices.len(),
            counted(selected, "selected case"),
        );
        let repeats = selected - unused - kept;
        self.remarks.push(format!(
            "--matrix keeps {kept} of {of}: {unused} take no matrix, and {repeats} would repeat another"
        ));
    }
}

fn seed_of(args: &SetupArgs, log: &Log) -> Result<u64, Usage> {
    match (args.seed, &Vec::from_iter(&log.seeds)[..]) {
        (None, [first, second, ..]) => Err(Usage::Refused(format!(
            "--from reads runs with the seeds {first} and {second}; replay them apart, or choose one with --seed"
        ))),
        (given, _) => Ok(given.or(log.seeds.first().copied()).unwrap_or(0)),
    }
}

fn matrices_of(args: &SetupArgs, log: &Log) -> Result<Vec<PathBuf>, Usage> {
    if !args.matrix.is_empty() || log.matrices.is_empty() {
        return Ok(args.matrix.clone());
    }
    if log.on_matrices < log.mentions.len() {
        return Err(Usage::Refused(
            "--from reads runs with and without --matrix; replay them apart".into(),
        ));
    }
    match log.matrices.iter().find(|path| !path.exists()) {
        Some(path) => Err(Usage::Refused(format!(
            "--from reads a run on {}, which is not here; give that matrix with --matrix",
            path.display()
        ))),
        None => Ok(log.matrices.clone()),
    }
}

fn is_read(plan: &Plan, key: &str, has_given_matrix: bool) -> bool {
    use Field::{Category, DataSeed, Function, Name};
    let Ok(field) = key.parse() else { return false };
    let reads = |index| {
        let case = plan.case(index);
        let declared = case
            .target
            .form()
            .map(|form| declarations(form, &case.record, has_given_matrix));
        declared.is_some_and(|declared| declared.iter().any(|own| own.field == field))
    };
    [Function, Category, Name, DataSeed].contains(&field) || (0..plan.len()).any(reads)
}

/// The wanted patterns that match no name, but do match the end of one. Old logs print names without their test suite.
fn about_endings(plan: &Plan, args: &SetupArgs, selection: &Selection) -> Vec<String> {
    let idle = selection
        .filter
        .wanted
        .iter()
        .filter(|glob| plan.idle_patterns.contains(&glob.text));
    let mut filter = Filter::new("*", None);
    filter.wanted = idle
        .filter(|glob| !glob.text.starts_with('*'))
        .map(|glob| Glob::new(&format!("*{}", glob.text)))
        .collect();
    let widened = filter.wanted.clone();
    // The plan lacks the routines that its own filter could not match.
    let rebuilt = (!widened.is_empty() && args.cases.from.is_empty()).then(|| {
        let (inputs, include_directories) = (selection.inputs.clone(), selection.include_directories.clone());
        Plan::build(&Selection {
            inputs,
            include_directories,
            filter,
            library: selection.library,
        })
        .ok()
    });
    let searched = rebuilt.as_ref().and_then(Option::as_ref).unwrap_or(plan);
    let note = |glob: &Glob| {
        let name = searched
            .known_cases()
            .map(|case| case.name())
            .find(|name| glob.matches(name))?;
        Some(format!(
            "`{}` is only the end of a name, such as {name}; use --filter '{}'",
            &glob.text[1..],
            glob.text
        ))
    };
    widened.iter().filter_map(note).collect()
}
