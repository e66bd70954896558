//! Turns the flags that all running commands share into a plan, and the options to run it with.
//!
//! `replay` reads the logs of `--from`, and restores the settings of their runs. `rules` reads the files of
//! `--rules`. `cases` builds the plan. `options` builds the options, with `rerun` for the command that repeats a failure.

mod cases;
mod options;
mod replay;
mod rerun;
mod rules;

use cases::ChosenCases;
pub use options::is_library_logging;

use super::args::{ExtentArgs, SetupArgs, SuiteArgs};
use super::environment::new_run_info;
use super::error::CliError;
use super::notes;
use super::program::Program;
use crate::cases::plan::{Plan, Selection};
use crate::harness::matrices;
use crate::report::Sink;
use crate::report::event::{CaseId, RunInfo};
use crate::report::provenance::hexadecimal;
use crate::run::Options;
use crate::run::supervisor::Run;
use crate::suite::filter::Filter;
use crate::suite::source::Input;

/// Everything that is needed to run the selected cases.
pub struct Setup {
    pub plan: Plan,
    pub options: Options,
    /// The `run` line for one repeat of the whole plan.
    pub info: RunInfo,
    /// Notes for the user, such as how the plan differs from what the filter alone selects.
    pub notes: Vec<String>,
}

impl Setup {
    /// Builds the plan and the options. `filter` is used in place of the one in `args`.
    ///
    /// With an `extent`, the selected cases only choose the routines for which `explore` generates cases.
    pub fn new(
        program: &Program,
        args: &SetupArgs,
        filter: &str,
        extent: Option<ExtentArgs>,
    ) -> Result<Self, CliError> {
        let has_seed_flag = args.seed.is_some();
        let mut args = args.clone();
        let mut log = if args.cases.from.is_empty() {
            None
        } else {
            Some(replay::read_logs(&args.cases.from)?)
        };
        let replay_notes = match &log {
            Some(log) => replay::restore_settings(program, &mut args, log)?,
            None => Vec::new(),
        };

        let (rules, rules_files) = rules::read(&args.rules)?;
        let selection = selection(program, &args.suites, Filter::new(filter, args.regex.clone()))?;
        let ChosenCases {
            mut plan,
            mut notes,
            has_nothing_to_rerun,
        } = cases::choose(&args, &selection, log.as_mut(), rules)?;
        if has_seed_flag && cases::all_have_data_seeds(&plan) {
            notes.push("--seed has no effect: every selected case has a `data_seed`".into());
        }
        notes.extend(replay_notes);
        if plan.has_sequences() && extent.is_none() {
            notes.push("a case needs earlier ones, so all run in order, in the first shard, with one job".into());
            args.jobs = Some(1);
            args.device.truncate(1);
        }
        if args.suites.strict {
            let warnings = notes::about_suites(&plan);
            if !warnings.is_empty() {
                return Err(CliError::strict(&warnings.join("\n")));
            }
        }

        let mut options = options::build(program, &args, &plan, rules, rules_files)?;
        if let Some(log) = &log {
            replay::restore_options(&mut options, log);
        }
        let seed = options.settings.seed;
        if let Some(extent) = extent {
            plan.explore(seed, extent.count.map(|count| count as usize));
        }

        let is_open_ended = plan.is_generated() && extent.is_some_and(|extent| extent.time.is_some());
        let total = if is_open_ended { 0 } else { plan.len() };
        let info = RunInfo {
            selected: total,
            total,
            is_generated: plan.is_generated(),
            is_open_ended,
            has_nothing_to_rerun: has_nothing_to_rerun && extent.is_none(),
            selection: hexadecimal(plan.fingerprint),
            suites: describe_sources(&plan, &selection, &args),
            filter: filter.into(),
            given_matrices: args.matrix.iter().map(|path| path.display().to_string()).collect(),
            seed,
            tolerance: options.settings.tolerance,
            ..new_run_info()
        };
        Ok(Self {
            plan,
            options,
            info,
            notes,
        })
    }

    /// Returns whether the matrix `name` is neither built in nor in any of the run's matrix directories.
    pub fn lacks_matrix(&self, name: &str) -> bool {
        matrices::locate(name, &self.options.settings.matrix_directories).is_none()
    }

    /// Runs the cases at these plan indices once, and sends their events only to `sink`.
    pub fn run_once(&self, cases: Vec<usize>, sink: &mut dyn Sink) {
        let run = Run {
            plan: &self.plan,
            options: &self.options,
            info: RunInfo {
                selected: cases.len(),
                ..self.info.clone()
            },
            queue: Box::new(cases.into_iter().map(CaseId::first)),
            earlier: Box::new(std::iter::empty()),
        };
        run.execute(sink);
    }
}

/// Returns the suites to read and the filter to apply to them.
pub fn selection(program: &Program, args: &SuiteArgs, filter: Filter) -> Result<Selection, CliError> {
    Ok(Selection {
        inputs: program.suite_inputs(args)?,
        include_directories: program.include_directories(args),
        filter,
        library: program.library(),
        expands_every_routine: args.strict,
    })
}

/// Names the suites and logs that the plan's cases come from, in one line.
fn describe_sources(plan: &Plan, selection: &Selection, args: &SetupArgs) -> String {
    if plan.is_generated() {
        return "none, as explore generates the cases".into();
    }
    let suites = selection.inputs.iter().map(|input| match input {
        Input::Embedded(_) | Input::Marked(_) => "built-in".into(),
        Input::File(_) | Input::Stdin | Input::Text { .. } => input.name(),
    });
    let logs = args
        .cases
        .from
        .iter()
        .map(|path| format!("from {}", replay::display_name(path)));
    let mut sources: Vec<String> = suites.chain(logs).collect();
    sources.dedup();
    sources.join(", ")
}
