//! The default command, which selects cases and then lists, explains or runs them. `shrink` and `explore` use it too.
//!
//! The steps are the methods of [`RunCommand`], in order:
//!
//! 1. `validate` rejects flags that cannot be obeyed, and `select` builds the plan.
//! 2. `list_or_run` takes this shard's cases. For `--list` or `--explain`, it prints them and stops.
//! 3. `configure` and `describe` apply the remaining flags, and `resume` reads the journal of `--resume`.
//! 4. `run_cases` opens the reports, and hands the cases to the supervisor.
//! 5. `finish` dumps cases, closes the reports, and shrinks the faults.

mod console_style;
mod explain;
mod filter;
mod list;
mod provenance;
mod queue;
mod reports;
mod resume;
mod sharding;

use std::path::PathBuf;
use std::time::Instant;

use resume::Resumed;

use super::args::{ExtentArgs, FaultArgs, RunArgs};
use super::environment::variable;
use super::error::{CliError, CommandResult};
use super::explore::{self, Coverage};
use super::output::{print, print_error, print_note};
use super::program::Program;
use super::setup::{Setup, selection};
use super::{notes, shrink};
use crate::os::{self, ExitGuard};
use crate::report::event::{Event, FaultKind, RunInfo};
use crate::report::{Exit, Reporter, Sink};
use crate::reproduce::shrink::SourceRun;
use crate::reproduce::shrink::faults::{DumpCollector, FaultCollector};
use crate::run::supervisor::Run;
use crate::suite::portable::BuiltIn;

/// The command that a run belongs to.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// The default command, which only runs the selected cases.
    Test,
    /// The `shrink` subcommand, which then shrinks each distinct fault.
    Shrink(&'a FaultArgs),
    /// The `explore` subcommand, which runs generated cases and then shrinks each distinct fault.
    Explore(ExtentArgs, &'a FaultArgs),
}

impl<'a> Mode<'a> {
    fn shrink_args(self) -> Option<&'a FaultArgs> {
        match self {
            Self::Test => None,
            Self::Shrink(args) | Self::Explore(_, args) => Some(args),
        }
    }

    fn explore_extent(self) -> Option<ExtentArgs> {
        match self {
            Self::Test | Self::Shrink(_) => None,
            Self::Explore(extent, _) => Some(extent),
        }
    }
}

/// Lists, explains or runs the cases that `args` select.
pub fn run(program: &Program, args: &RunArgs, mode: Mode) -> CommandResult {
    let mut command = RunCommand {
        program,
        args,
        mode,
        start: Instant::now(),
        suite_files: Vec::new(),
    };
    let result = command.list_or_run();
    if let Err(error) = &result
        && args.runs_cases()
    {
        reports::invalidate_stale(program, args, &command.suite_files, error);
    }
    result
}

/// One invocation of the command.
struct RunCommand<'a> {
    program: &'a Program,
    args: &'a RunArgs,
    mode: Mode<'a>,
    start: Instant,
    /// The files that the suites were read from, which no report may overwrite. It is empty until they are read.
    suite_files: Vec<PathBuf>,
}

impl RunCommand<'_> {
    fn list_or_run(&mut self) -> CommandResult {
        let args = self.args;
        self.validate()?;
        let mut setup = self.select()?;
        if args.gtest.gtest_list_tests {
            return self.list_for_googletest(&setup);
        }

        setup.info.shard = sharding::current_shard(args.shard.as_deref(), &args.gtest)?;
        let cases = sharding::cases_of_shard(&setup.plan, setup.info.shard, &args.balance, &mut setup.notes)?;
        if args.list {
            let printed = print(|out| list::write_full_names(out, &setup.plan, &cases));
            return finish_listing(&setup, printed);
        }
        if let Some(name) = &args.explain {
            let suites = selection(self.program, &args.setup.suites, setup.plan.filter.clone())?;
            return explain::explain(&setup, &cases, name, suites);
        }

        self.configure(&mut setup, &cases)?;
        self.describe(&mut setup, &cases);
        let resumed = self.resume(&setup.info)?;
        self.run_cases(setup, cases, resumed.as_ref())
    }

    fn validate(&self) -> Result<(), CliError> {
        if self.args.data.is_some() {
            return Err(CliError::invalid(
                "--data files are not read; give the suite that they were made from with --yaml",
            ));
        }
        if let Some(extent) = self.mode.explore_extent() {
            explore::check_flags(extent, self.args)?;
        }
        Ok(())
    }

    /// Builds the plan of all shards together, with notes about its suites and its filter.
    fn select(&mut self) -> Result<Setup, CliError> {
        let args = &self.args.setup;
        let without_stress = filter::without_stress_cases(self.program, args);
        let filter = without_stress.as_deref().unwrap_or(args.filter_or_all());
        let mut setup = Setup::new(self.program, args, filter, self.mode.explore_extent())?;
        self.suite_files.clone_from(&setup.plan.suite_paths);
        if without_stress.is_some() {
            setup.notes.insert(0, filter::STRESS_NOTE.into());
        }
        setup.notes.extend(notes::about_own_suites(&setup.plan));
        setup.notes.extend(notes::about_filter(&setup.plan, filter));
        Ok(setup)
    }

    fn list_for_googletest(&self, setup: &Setup) -> CommandResult {
        let args = self.args;
        let inputs = reports::input_files(args, &self.suite_files);
        let subdirectory = args.reports_under.as_deref();
        if let Some((format, path)) = args
            .output
            .googletest_destination(self.program, subdirectory, &inputs)?
        {
            list::write_report(&setup.plan, format, &path)?;
        }
        let printed = print(|out| list::write_by_test_suite(out, &setup.plan));
        finish_listing(setup, printed)
    }

    /// Applies the flags that say how cases run, and checks that the run has what it needs.
    fn configure(&self, setup: &mut Setup, cases: &[u32]) -> Result<(), CliError> {
        let args = self.args;
        if self.program.upstream.is_some() {
            require_matrices(setup, cases)?;
        }
        let options = &mut setup.options;
        options.deadline = args.deadline.map(|allowed| self.start + allowed);
        options.in_process = args.in_process || variable("ROCBLAS_TEST_NO_SIGACTION").is_some();
        options.injections.clone_from(&args.inject);
        options.reruns = args.reruns;
        options.fail_fast = args.gtest.gtest_fail_fast || args.gtest.gtest_throw_on_failure;
        options.known_bugs = args.known_bugs.unwrap_or(options.known_bugs);
        options.settings.trace = args.trace;
        options.settings.bench |= args.bench;
        if let Some(runner) = &args.runner {
            options.settings.runner.clone_from(runner);
        }
        if let Some(directory) = &args.dump {
            options.dump = Some(shrink::prepare_dump(directory, args.dump_passes)?);
        }
        if let Some(shrink_args) = self.mode.shrink_args() {
            shrink::prepare_directory(&shrink_args.out)?;
        }

        setup.notes.extend(notes::about_rules(&setup.plan, options.rules));
        setup.notes.extend(notes::about_unread_fields(&setup.plan));
        setup.notes.extend(notes::about_flags(args, &setup.plan, options));
        Ok(())
    }

    /// Completes the journal's `run` line for this shard's `cases`.
    fn describe(&self, setup: &mut Setup, cases: &[u32]) {
        let args = self.args;
        let Setup {
            plan, options, info, ..
        } = setup;
        info.is_endless = args.gtest.gtest_repeat < 0;
        info.repeats = u32::try_from(args.gtest.gtest_repeat).unwrap_or(1);
        info.selected = if info.is_open_ended {
            0
        } else {
            cases.len() * info.repeats as usize
        };
        info.test_suites = plan.count_test_suites(cases);
        info.allow_flaky = args.allow_flaky;
        info.runner.clone_from(&options.settings.runner);
        info.build = args.build.clone().unwrap_or_default();
        if args.gtest.gtest_shuffle && !plan.has_sequences() {
            // As in GoogleTest, a seed of 0 means one from the clock, between 1 and 99,999.
            info.shuffle_seed = Some(match args.gtest.gtest_random_seed {
                0 => info.started as u64 % 99_999 + 1,
                seed => seed,
            });
        }
        // Hashing the inputs takes time, so it is done only for a run that has a journal.
        if args.results.is_some() || args.resume.is_some() {
            info.provenance = Some(provenance::of_run(plan, cases, options));
        }
    }

    fn resume(&self, info: &RunInfo) -> Result<Option<Resumed<'_>>, CliError> {
        match &self.args.resume {
            Some(journal) => Resumed::open(journal, info).map(Some),
            None => Ok(None),
        }
    }

    fn run_cases(&self, mut setup: Setup, cases: Vec<u32>, resumed: Option<&Resumed>) -> CommandResult {
        let args = self.args;
        let extent = self.mode.explore_extent();
        let is_shrinking = self.mode.shrink_args().is_some();
        // Bug reports need the built-in suites' definitions, which can be added only before the plan is shared.
        let built_in = (is_shrinking || args.dump.is_some()).then(|| setup.plan.catalog.add_built_in());

        let mut reporter = reports::open_files(self.program, args, &self.suite_files)?;
        let style = console_style::style(self.program, args, self.mode);
        args.output.add_console(&mut reporter, style);
        os::handle_interrupts(Exit::Incomplete as i32);
        let _exit_guard = setup.options.in_process.then(|| ExitGuard::new(Exit::Failed as i32));

        let mut collectors = Collectors {
            faults: is_shrinking.then(FaultCollector::default),
            dumped: args.dump.is_some().then(|| DumpCollector {
                includes_passes: args.dump_passes,
                ..DumpCollector::default()
            }),
            coverage: setup.plan.is_generated().then(|| Coverage::new(&setup.plan)),
        };
        let notes = setup.notes.iter().map(|text| Event::Note { text: text.clone() });
        let mut run = Run {
            plan: &setup.plan,
            options: &setup.options,
            info: setup.info.clone(),
            queue: queue::build(&setup, cases, extent.and_then(|extent| extent.time)),
            earlier: Box::new(notes),
        };
        if args.gtest.gtest_fail_if_no_test_selected && setup.info.selected == 0 && !setup.info.is_open_ended {
            run.earlier = Box::new(run.earlier.chain([Event::Fault {
                kind: FaultKind::Incomplete,
                message: "no case is selected, and --gtest_fail_if_no_test_selected is set".into(),
            }]));
        }
        let mut sinks = (&mut reporter, &mut collectors);
        if let Some(resumed) = resumed {
            run.queue = Box::new(run.queue.filter(|id| !resumed.is_finished(id)));
            run.earlier = Box::new(run.earlier.chain(resumed.events()?));
            run.resume(&resumed.run, &mut sinks)
                .map_err(|difference| resumed.mismatch_error(difference))?;
        } else {
            run.execute(&mut sinks);
        }
        Ok(self.finish(&setup, built_in, &collectors, reporter))
    }

    /// Does what follows the last case: the notes of `explore`, `--dump`, the summary, and shrinking.
    fn finish(&self, setup: &Setup, built_in: Option<BuiltIn>, collected: &Collectors, mut reporter: Reporter) -> Exit {
        let origin = |built_in, info| SourceRun {
            plan: &setup.plan,
            built_in,
            options: &setup.options,
            info,
        };
        if let (Some(coverage), Some(faults)) = (&collected.coverage, &collected.faults) {
            for text in coverage.notes(faults.found.len()) {
                reporter.event(&Event::Note { text });
            }
        }
        if let (Some(built_in), Some(dumped), Some(dump)) = (built_in, &collected.dumped, &setup.options.dump) {
            shrink::write_dump(&origin(built_in, &dumped.info), dump, dumped, &mut reporter);
        }
        let exit = reporter.finish(self.start.elapsed().as_secs_f64());

        if let (Some(built_in), Some(faults), Some(args)) = (built_in, &collected.faults, self.mode.shrink_args())
            && let Err(error) = shrink::shrink_all(&origin(built_in, &faults.info), &faults.found, args)
        {
            // The error is not returned, because that would invalidate the run's reports, which are complete.
            print_error(error);
            return Exit::Usage;
        }
        exit
    }
}

/// The sinks that collect what `shrink`, `--dump` and `explore` need after the run.
struct Collectors<'a> {
    faults: Option<FaultCollector>,
    dumped: Option<DumpCollector>,
    coverage: Option<Coverage<'a>>,
}

impl Sink for Collectors<'_> {
    fn event(&mut self, event: &Event) {
        if let Some(faults) = &mut self.faults {
            faults.event(event);
        }
        if let Some(dumped) = &mut self.dumped {
            dumped.event(event);
        }
        if let Some(coverage) = &mut self.coverage {
            coverage.event(event);
        }
    }
}

/// Prints the notes that follow a list of names, and returns the status of the listing.
fn finish_listing(setup: &Setup, printed: Result<(), CliError>) -> CommandResult {
    for note in &setup.notes {
        print_note(note);
    }
    printed?;
    let is_empty = setup.plan.len() == 0 && !setup.info.has_nothing_to_rerun;
    Ok(if is_empty { Exit::Incomplete } else { Exit::Passed })
}

/// Checks that every matrix file of `cases` exists.
///
/// Upstream's programs stop when one is missing. Under their names, skipping such cases would lose them unnoticed.
fn require_matrices(setup: &Setup, cases: &[u32]) -> Result<(), CliError> {
    let mut missing = setup.plan.matrix_names(cases);
    missing.retain(|name| setup.lacks_matrix(name));
    if missing.is_empty() {
        return Ok(());
    }
    let directories = &setup.options.settings.matrix_directories;
    let directories: Vec<String> = directories.iter().map(|path| path.display().to_string()).collect();
    Err(CliError::invalid(format!(
        "selected cases need matrices that are not in {}: {}\nName their directory with --matrices-dir.",
        directories.join(" or "),
        missing.into_iter().collect::<Vec<_>>().join(", ")
    )))
}
