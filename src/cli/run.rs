//! The main command: select cases, and list or run them.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::args::{ColourArg, GtestArgs, RunArgs};
use super::output::print;
use super::program::Program;
use super::reports::refuse_to_overwrite;
use super::setup::{Setup, selection, variable};
use super::usage::{CommandResult, Usage};
use super::{explain, list, notes};
use crate::data::random::Random;
use crate::os::INTERRUPTED;
use crate::report::console::Style;
use crate::report::event::{CaseId, Event, FaultKind, RunInfo};
use crate::report::tally::Exit;
use crate::report::{Reporter, journal};
use crate::routines::harness::matrices;
use crate::run::Options;
use crate::run::supervisor::Run;
use crate::select::balance::{Costs, Share};
use crate::select::exclusions::Exclusions;
use crate::select::plan::Plan;
use crate::select::shard::Shard;
use crate::verdict::Outcome;

pub fn run(program: &Program, args: &RunArgs) -> CommandResult {
    let (start, mut reporter) = (Instant::now(), Reporter::default());
    if args.data.is_some() {
        return Err(Usage::Refused(
            "--data files are not read; give the suite that they were made from with --yaml".into(),
        ));
    }
    let EffectiveFilter { filter, mut remarks } = effective_filter(program, args);
    let Setup { plan, mut options, mut info } = Setup::new(program, &args.setup, &filter)?;
    remarks.extend(notes::about_suites(&plan).into_iter().chain(notes::about_filter(&plan, &filter)));
    let listed = |written: Result<(), Usage>, remarks: &[String]| {
        remarks.iter().for_each(|note| _ = writeln!(std::io::stderr(), "Note: {note}"));
        written.map(|()| if plan.len() == 0 { Exit::Incomplete } else { Exit::Passed })
    };
    if args.gtest.gtest_list_tests {
        return listed(print(|out| list::as_googletest(&plan, out)), &remarks);
    }
    info.shard = shard(args.shard.as_deref())?;
    let cases = share(&plan, info.shard, &args.balance, &mut remarks)?;
    if args.list {
        return listed(print(|out| list::full_names(&plan, &cases, out)), &remarks);
    }

    let exclusions = args.exclusions.as_deref().map(Exclusions::read).transpose()?.unwrap_or_default();
    if let Some(name) = &args.explain {
        let context = explain::Context {
            plan: &plan,
            options: &options,
            shard: info.shard,
            cases: &cases,
            exclusions: &exclusions,
        };
        return context.explain(name, selection(program, &args.setup.suites, plan.filter.clone())?);
    }
    remarks.extend(notes::about_exclusions(&plan, &exclusions));
    if program.old_name.is_some() {
        require_matrices(&plan, &cases, &options)?;
    }
    options.deadline = args.deadline.map(|allowed| start + allowed);
    options.in_process = args.in_process || variable("ROCBLAS_TEST_NO_SIGACTION").is_some();
    (options.injections, options.reruns) = (args.inject.clone(), args.reruns);
    (options.fail_fast, options.dump) = (args.gtest.gtest_fail_fast, args.dump.clone());
    (options.settings.bench, options.known_bugs) = (args.bench, args.known_bugs);
    describe(&mut info, args, &plan, &cases);

    let finished = args.resume.as_deref().map(|journal| resumable(journal, &info)).transpose()?.unwrap_or_default();
    let mut kept = Vec::from_iter(args.setup.suites.yaml.iter().chain(&args.exclusions).chain(&args.setup.matrix));
    if let Some(path) = args.results.as_ref().or(args.resume.as_ref()) {
        refuse_to_overwrite(path, &kept)?;
        kept.push(path);
        reporter.is_holding = args.resume.is_some();
        reporter.add(if reporter.is_holding { journal::Writer::replace(path) } else { journal::Writer::create(path) }?);
    }
    args.output.add_to(&mut reporter, program, style(program, &args.gtest), &kept)?;
    // A second signal is the user insisting.
    let _ = ctrlc::set_handler(|| {
        _ = INTERRUPTED.swap(true, Relaxed).then(|| crate::os::exit_at_once(Exit::Incomplete as i32))
    });

    let shuffle_seed = info.shuffle_seed;
    let in_order = (0..info.repeats).flat_map(|repeat| {
        let mut cases = cases.clone();
        shuffle_seed.into_iter().for_each(|seed| Random::new(seed.wrapping_add(repeat.into())).shuffle(&mut cases));
        cases.into_iter().map(move |case| CaseId { index: case as usize, repeat })
    });
    let queue = Box::new(in_order.filter(|id| !finished.contains(id)));
    let resumed = args
        .resume
        .as_deref()
        .map(journal::Reader::open)
        .transpose()?
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(carried_over);
    let earlier = Box::new(remarks.into_iter().map(|text| Event::Note { text }).chain(resumed));
    Run { plan: &plan, options: &options, info, queue, exclusions: &exclusions, earlier }.execute(&mut reporter);
    Ok(reporter.finish(start.elapsed().as_secs_f64())?)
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
    let dropped = given.trim_start_matches(['*', ':']).strip_prefix('-').filter(|rest| only_drops_known_bugs(rest));
    if !program.old_name.is_some_and(|old| old.leaves_out_stress)
        || !args.setup.suites.yaml.is_empty()
        || (given != "*" && dropped.is_none())
    {
        return EffectiveFilter { filter: given, remarks: Vec::new() };
    }
    let filter = format!("-*/stress*{}", dropped.map(|rest| format!(":{rest}")).unwrap_or_default());
    let remark = "stress cases are left out; select them with --gtest_filter='*stress*'";
    EffectiveFilter { filter, remarks: vec![remark.into()] }
}

fn shard(flag: Option<&str>) -> Result<Shard, Usage> {
    if let Some(path) = variable("GTEST_SHARD_STATUS_FILE") {
        journal::create_file(Path::new(&path))?;
    }
    let shard = match (flag, variable("GTEST_SHARD_INDEX"), variable("GTEST_TOTAL_SHARDS")) {
        (Some("slurm"), ..) => Shard::of_slurm_array(variable).map_err(|error| error.to_string()),
        (Some(text), ..) => text.parse().map_err(|cause| format!("--shard {text}: {cause}")),
        (None, None, None) => Ok(Shard::WHOLE),
        (None, Some(index), Some(total)) => {
            Shard::new(&index, &total).map_err(|cause| format!("GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS: {cause}"))
        }
        (None, ..) => Err("only one of GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS is set".into()),
    };
    Ok(shard?)
}

/// The shard's places in the plan.
fn share(plan: &Plan, shard: Shard, journals: &[PathBuf], remarks: &mut Vec<String>) -> Result<Vec<u32>, Usage> {
    if journals.is_empty() {
        return Ok((0..plan.len()).filter(|&index| shard.holds(index)).map(|index| index as u32).collect());
    }
    let mut costs = Costs::default();
    for journal in journals {
        for event in journal::Reader::open(journal)? {
            if let Event::Case(case) = event?
                && !matches!(case.verdict.outcome, Outcome::NotRun { .. })
            {
                costs.record(&case.name, case.verdict.micros.total());
            }
        }
    }
    let Share { positions: cases, untimed: unknown } =
        costs.share((0..plan.len()).map(|index| plan.case(index).name()), shard);
    remarks.extend(
        (unknown > 0).then(|| {
            format!("--balance has no time for {unknown} of the selected cases; each counts as an average one")
        }),
    );
    Ok(cases)
}

/// The old binary would have stopped in mid-run. A skip here would lose its cases unseen.
fn require_matrices(plan: &Plan, cases: &[u32], options: &Options) -> Result<(), Usage> {
    let sparse = cases
        .iter()
        .map(|&index| index as usize)
        .filter(|&index| plan.target_of(index).library.dialect().reads_matrix_files);
    let mut names: std::collections::BTreeSet<&str> =
        sparse.filter_map(|index| plan.case(index).record.matrix_name()).collect();
    let directories = &options.settings.matrix_directories;
    names.retain(|name| options.settings.matrix.is_none() && matrices::locate(name, directories).is_none());
    if names.is_empty() {
        return Ok(());
    }
    let (names, places) = (
        Vec::from_iter(names).join(", "),
        directories.iter().map(|path| path.display().to_string()).collect::<Vec<_>>(),
    );
    Err(Usage::Refused(format!(
        "selected cases need matrices that are not in {}: {names}\nName their directory with --matrices-dir.",
        places.join(" or ")
    )))
}

fn describe(info: &mut RunInfo, args: &RunArgs, plan: &Plan, cases: &[u32]) {
    info.repeats = args.gtest.gtest_repeat;
    info.selected = cases.len() * info.repeats as usize;
    info.test_suites = plan.count_test_suites(cases);
    info.allow_flaky = args.allow_flaky;
    info.runner = args.runner.clone().unwrap_or_else(|| info.host.clone());
    info.build = args.build.clone().unwrap_or_default();
    let chosen = Some(args.gtest.gtest_random_seed).filter(|&seed| seed != 0);
    info.shuffle_seed = args.gtest.gtest_shuffle.then(|| chosen.unwrap_or(info.started as u64 % 99_999 + 1));
}

fn style(program: &Program, args: &GtestArgs) -> Style {
    let shows_passes = match variable("GTEST_LISTENER").as_deref() {
        Some("PASS_LINE_IN_LOG") => true,
        Some("NO_PASS_LINE_IN_LOG") => false,
        _ => program.old_name.is_none_or(|old| old.shows_passes),
    };
    let by_default = std::io::stdout().is_terminal() && variable("NO_COLOR").is_none();
    let is_coloured = args.gtest_color == ColourArg::Yes || (args.gtest_color == ColourArg::Auto && by_default);
    Style {
        shows_passes: shows_passes && !args.gtest_brief,
        shows_times: args.gtest_print_time,
        is_coloured,
        ..Style::BRIEF
    }
}

/// What a resumed run takes over from its journal. A failure that was never rerun goes back to being an attempt.
fn carried_over(event: Event) -> Option<Event> {
    let case = match event {
        Event::Case(case) => case,
        // No case that is left to run would show it again.
        Event::Fault { kind: FaultKind::Library, .. } => return Some(event),
        _ => return None,
    };
    match &case.verdict.outcome {
        Outcome::NotRun { .. } => None,
        Outcome::Failed(failure) if failure.recurs.is_none() => Some(Event::Attempt(case)),
        _ => Some(Event::Case(case)),
    }
}

/// The cases and repeats that `path` has verdicts for.
fn resumable(path: &Path, info: &RunInfo) -> Result<FxHashSet<CaseId>, Usage> {
    let journal = journal::Reader::open(path)?;
    let difference = journal.run.difference(info).or((journal.run.shard != info.shard).then_some("shard"));
    if let Some(what) = difference {
        return Err(Usage::Refused(format!(
            "{} is of a run with another {what}; resume it with the flags of\n  {}",
            path.display(),
            journal.run.command
        )));
    }
    let mut finished = FxHashSet::default();
    for event in journal {
        if let Some(Event::Case(case) | Event::Attempt(case)) = carried_over(event?)
            && (case.index >= info.total || !finished.insert(case.id()))
        {
            return Err(Usage::Refused(format!(
                "{} is damaged: {} is in it twice, or is no case of this run",
                path.display(),
                case.name
            )));
        }
    }
    Ok(finished)
}
