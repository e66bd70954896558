//! The main command: select cases, and list or run them.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use super::args::{ExtentArgs, FaultArgs, RunArgs};
use super::console_style::style;
use super::exploring::{self, Coverage};
use super::output::print;
use super::program::Program;
use super::reports::{moved_under, record_refusal, refuse_to_overwrite, withdraw_journal};
use super::resume::Resumed;
use super::setup::{Setup, selection, variable};
use super::sharding::{shard, share};
use super::usage::{CommandResult, Usage};
use super::{explain, list, notes, provenance, shrinking};
use crate::cases::order::long_cases_first;
use crate::cases::plan::Plan;
use crate::data::random::Random;
use crate::harness::matrices;
use crate::os::{self, ExitGuard};
use crate::report::event::{CaseId, Event, RunInfo};
use crate::report::markup::inert;
use crate::report::tally::Exit;
use crate::report::{Reporter, Sink, journal};
use crate::reproduce::shrink::SourceRun;
use crate::reproduce::shrink::faults::{DumpCollector, FaultCollector};
use crate::run::Options;
use crate::run::supervisor::Run;

/// What `shrink` and `explore` add to a run.
#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    pub shrinking: Option<&'a FaultArgs>,
    pub exploring: Option<ExtentArgs>,
}

pub fn run(program: &Program, args: &RunArgs, extras: Extras) -> CommandResult {
    let runs_cases = !(args.list || args.gtest.gtest_list_tests || args.explain.is_some());
    let mut included = Vec::new();
    list_or_run(program, args, extras, &mut included).inspect_err(|usage| {
        if runs_cases {
            withdraw_reports(program, args, &included, usage);
        }
    })
}

impl RunArgs {
    fn journal_path(&self) -> Option<PathBuf> {
        self.results
            .as_ref()
            .map(|path| moved_under(self.reports_under.as_deref(), path))
    }
}

/// The files that no report may overwrite. `included` are the suites' own.
fn inputs<'a>(args: &'a RunArgs, included: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let setup = &args.setup;
    let libraries = setup.sparse_library.iter().chain(&setup.blas_library);
    let cases = setup.suites.yaml.iter().chain(&setup.cases.from);
    cases
        .chain(included)
        .chain(&setup.rules)
        .chain(&args.balance)
        .chain(&setup.matrix)
        .chain(libraries)
        .collect()
}

/// An earlier run's green reports must not be taken for those of a run that never began.
fn withdraw_reports(program: &Program, args: &RunArgs, included: &[PathBuf], usage: &Usage) {
    let mut kept = inputs(args, included);
    kept.extend(&args.resume);
    let results = args.journal_path();
    results.iter().for_each(|path| withdraw_journal(path, &kept, usage));
    kept.extend(&results);
    if let Ok(Some(report)) = args.output.report(program, args.reports_under.as_deref(), &kept) {
        record_refusal(report, usage);
    }
}

/// Sets `included` to the files that the suites were read from.
fn list_or_run(
    program: &Program,
    args: &RunArgs,
    Extras { shrinking, exploring }: Extras,
    included: &mut Vec<PathBuf>,
) -> CommandResult {
    let (start, mut reporter) = (Instant::now(), Reporter::default());
    if args.data.is_some() {
        return Err(Usage::Refused(
            "--data files are not read; give the suite that they were made from with --yaml".into(),
        ));
    }
    exploring
        .iter()
        .try_for_each(|extent| exploring::check_flags(extent, args))?;
    let EffectiveFilter { filter, mut remarks } = effective_filter(program, args);
    let Setup {
        mut plan,
        mut options,
        mut info,
        remarks: about_plan,
    } = Setup::new(program, &args.setup, &filter, exploring)?;
    remarks.extend(about_plan);
    let built_in = (args.dump.is_some() || shrinking.is_some()).then(|| plan.catalog.add_built_in());
    included.clone_from(&plan.suite_paths);
    remarks.extend(
        notes::about_suites(&plan)
            .into_iter()
            .chain(notes::about_filter(&plan, &filter)),
    );
    let lacks_cases = plan.len() == 0 && !info.has_nothing_to_rerun;
    let listed = |written: Result<(), Usage>, remarks: &[String]| {
        remarks
            .iter()
            .for_each(|note| _ = writeln!(std::io::stderr(), "Note: {}", inert(note)));
        written.map(|()| if lacks_cases { Exit::Incomplete } else { Exit::Passed })
    };
    if args.gtest.gtest_list_tests {
        if let Some((format, path)) =
            args.output
                .request(program, args.reports_under.as_deref(), &inputs(args, included))?
        {
            list::as_report(&plan, format, &path)?;
        }
        return listed(print(|out| list::as_googletest(&plan, out)), &remarks);
    }
    info.shard = shard(args.shard.as_deref())?;
    let cases = share(&plan, info.shard, &args.balance, &mut remarks)?;
    if args.list {
        return listed(print(|out| list::full_names(&plan, &cases, out)), &remarks);
    }

    if let Some(name) = &args.explain {
        let context = explain::Context {
            plan: &plan,
            options: &options,
            shard: info.shard,
            cases: &cases,
        };
        return context.explain(name, selection(program, &args.setup.suites, plan.filter.clone())?);
    }
    remarks.extend(notes::about_rules(&plan, options.rules));
    if program.old_name.is_some() {
        require_matrices(&plan, &cases, &options)?;
    }
    options.deadline = args.deadline.map(|allowed| start + allowed);
    options.in_process = args.in_process || variable("ROCBLAS_TEST_NO_SIGACTION").is_some();
    (options.injections, options.reruns) = (args.inject.clone(), args.reruns);
    options.fail_fast = args.gtest.gtest_fail_fast || args.gtest.gtest_throw_on_failure;
    options.settings.trace = args.trace;
    options.dump = args
        .dump
        .as_deref()
        .map(|path| shrinking::prepare_dump(path, args.dump_passes))
        .transpose()?;
    shrinking
        .into_iter()
        .try_for_each(|shrinking| shrinking::prepare(&shrinking.out))?;
    options.settings.bench |= args.bench;
    options.known_bugs = args.known_bugs.unwrap_or(options.known_bugs);
    describe(&mut info, args, &plan, &cases);
    options.settings.runner.clone_from(&info.runner);

    remarks.extend(notes::about_unread_fields(&plan));
    remarks.extend(notes::about_flags(args, &plan, &options));

    let journal_path = args.journal_path();
    let results = journal_path.as_ref().or(args.resume.as_ref());
    info.provenance = results.map(|_| provenance::of_run(&plan, &cases, &options.settings, options.rules));
    let resumed = args
        .resume
        .as_deref()
        .map(|journal| Resumed::open(journal, &info))
        .transpose()?;
    let mut kept = inputs(args, included);
    results
        .into_iter()
        .try_for_each(|path| refuse_to_overwrite(path, &kept))?;
    kept.extend(journal_path.iter().chain(&args.resume));
    args.output
        .report(program, args.reports_under.as_deref(), &kept)?
        .into_iter()
        .for_each(|report| reporter.add(report));
    if let Some(path) = results {
        reporter.is_holding = resumed.is_some();
        reporter.add(if reporter.is_holding {
            journal::Writer::replace(path)
        } else {
            journal::Writer::create(path)
        }?);
    }
    args.output
        .add_console(&mut reporter, style(program, &args.gtest, exploring.is_some()));
    os::handle_interrupts(Exit::Incomplete as i32);
    let _exit_guard = options.in_process.then(|| ExitGuard::new(Exit::Failed as i32));

    let keeps_order =
        options.settings.threads == 1 || options.in_process || plan.is_drawn() || info.shuffle_seed.is_some();
    let cases = if keeps_order {
        cases
    } else {
        long_cases_first(&plan, &cases, options.settings.threads)
    };
    let in_order: Box<dyn Iterator<Item = CaseId> + Send> = match exploring.and_then(|extent| extent.time) {
        Some(time) if info.is_open_ended => Box::new(exploring::cases_for(time, &plan, info.shard)),
        _ => Box::new(in_each_repeat(&cases, &info)),
    };
    let queue = Box::new(in_order.filter(|id| !resumed.as_ref().is_some_and(|resumed| resumed.finished.contains(id))));
    let carried_over = resumed.as_ref().map(Resumed::events).transpose()?.into_iter().flatten();
    let earlier = Box::new(remarks.into_iter().map(|text| Event::Note { text }).chain(carried_over));
    let run = Run {
        plan: &plan,
        options: &options,
        info,
        queue,
        earlier,
    };
    let (mut faults, mut dumped) = (
        FaultCollector::default(),
        DumpCollector {
            includes_passes: args.dump_passes,
            ..DumpCollector::default()
        },
    );
    let mut coverage = plan.is_drawn().then(|| Coverage::new(&plan));
    let collectors = (
        shrinking.map(|_| &mut faults),
        options.dump.as_ref().map(|_| &mut dumped),
    );
    let mut sinks = (&mut reporter, (collectors, coverage.as_mut()));
    match &resumed {
        Some(resumed) => run
            .resume(&resumed.run, &mut sinks)
            .map_err(|difference| resumed.refusal(difference))?,
        None => run.execute(&mut sinks),
    }
    coverage
        .iter()
        .flat_map(|coverage| coverage.notes(faults.found.len()))
        .for_each(|note| reporter.event(&note));
    let origin = |info| {
        built_in.map(|built_in| SourceRun {
            plan: &plan,
            built_in,
            options: &options,
            info,
        })
    };
    if let Some((origin, dump)) = origin(&dumped.info).zip(options.dump.as_ref()) {
        shrinking::dump(&origin, dump, &dumped)
            .iter()
            .for_each(|fault| reporter.event(fault));
    }
    let exit = reporter.finish(start.elapsed().as_secs_f64());
    match origin(&faults.info)
        .zip(shrinking)
        .map(|(origin, args)| shrinking::shrink(&origin, &faults.found, args))
    {
        // The run's own reports are whole, and stay.
        Some(Err(error)) => {
            let _ = writeln!(std::io::stderr(), "error: {}", inert(&error.to_string()));
            Ok(Exit::Usage)
        }
        Some(Ok(())) | None => Ok(exit),
    }
}

fn in_each_repeat<'a>(cases: &'a [u32], info: &RunInfo) -> impl Iterator<Item = CaseId> + Send + use<'a> {
    let (shuffle_seed, repeats) = (info.shuffle_seed, if info.is_endless { u32::MAX } else { info.repeats });
    (0..repeats).take_while(|_| !cases.is_empty()).flat_map(move |repeat| {
        let mut cases = cases.to_vec();
        shuffle_seed
            .into_iter()
            .for_each(|seed| Random::new(seed.wrapping_add(repeat.into())).shuffle(&mut cases));
        cases.into_iter().map(move |case| CaseId {
            index: case as usize,
            repeat,
        })
    })
}

struct EffectiveFilter {
    filter: String,
    /// How it differs from the one given.
    remarks: Vec<String>,
}

/// `rocblas-test` leaves its stress cases out unless they are asked for.
fn effective_filter(program: &Program, args: &RunArgs) -> EffectiveFilter {
    let given = args.setup.filter.clone().unwrap_or_else(|| "*".into());
    let only_drops_known_bugs = |rest: &str| rest.split(':').all(|pattern| pattern.trim_matches('*') == "known_bug");
    let dropped = given
        .trim_start_matches(['*', ':'])
        .strip_prefix('-')
        .filter(|rest| only_drops_known_bugs(rest));
    if !program.old_name.is_some_and(|old| old.leaves_out_stress)
        || !args.setup.suites.yaml.is_empty()
        || (given != "*" && dropped.is_none())
    {
        return EffectiveFilter {
            filter: given,
            remarks: Vec::new(),
        };
    }
    let filter = format!(
        "-*/stress*{}",
        dropped.map(|rest| format!(":{rest}")).unwrap_or_default()
    );
    let remark = "stress cases are left out; select them with --gtest_filter='*stress*'";
    EffectiveFilter {
        filter,
        remarks: vec![remark.into()],
    }
}

/// The old binary would have stopped in mid-run. A skip here would lose its cases unseen.
fn require_matrices(plan: &Plan, cases: &[u32], options: &Options) -> Result<(), Usage> {
    let mut names = plan.matrix_names(cases);
    let directories = &options.settings.matrix_directories;
    names.retain(|name| matrices::locate(name, directories).is_none());
    if names.is_empty() {
        return Ok(());
    }
    let (names, places) = (
        Vec::from_iter(names).join(", "),
        directories
            .iter()
            .map(|path| path.display().to_string())
            .collect::<Vec<_>>(),
    );
    Err(Usage::Refused(format!(
        "selected cases need matrices that are not in {}: {names}\nName their directory with --matrices-dir.",
        places.join(" or ")
    )))
}

fn describe(info: &mut RunInfo, args: &RunArgs, plan: &Plan, cases: &[u32]) {
    info.is_endless = args.gtest.gtest_repeat < 0;
    info.repeats = u32::try_from(args.gtest.gtest_repeat).unwrap_or(1);
    info.selected = if info.is_open_ended {
        0
    } else {
        cases.len() * info.repeats as usize
    };
    info.test_suites = plan.count_test_suites(cases);
    info.allow_flaky = args.allow_flaky;
    info.runner = args.runner.clone().unwrap_or_else(|| info.host.clone());
    info.build = args.build.clone().unwrap_or_default();
    let chosen = Some(args.gtest.gtest_random_seed).filter(|&seed| seed != 0);
    let shuffles = args.gtest.gtest_shuffle && !plan.has_sequences();
    info.shuffle_seed = shuffles.then(|| chosen.unwrap_or(info.started as u64 % 99_999 + 1));
}
