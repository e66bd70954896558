//! `doctor`: whether a run could work on this machine, and what it would have to skip.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::args::SetupArgs;
use super::output::print;
use super::program::Program;
use super::setup::Setup;
use super::usage::CommandResult;
use crate::cases::plan::Plan;
use crate::device::backend::BackendKind;
use crate::harness::matrices;
use crate::report::Sink;
use crate::report::event::{CaseId, Event, RunInfo, routine_of};
use crate::report::tally::Exit;
use crate::routines::split_bad_arg;
use crate::run::supervisor::{self, Run};
use crate::suite::field::Field;
use crate::verdict::expectations::Expectations;

/// By routine, the symbols that its cases need and the library lacks.
#[derive(Default)]
struct MissingSymbols(BTreeMap<String, BTreeSet<String>>);

impl Sink for MissingSymbols {
    fn event(&mut self, event: &Event) {
        if let Event::Case(case) = event
            && let Some(symbol) = &case.verdict.missing_symbol
        {
            self.0
                .entry(routine_of(&case.name).into())
                .or_default()
                .insert(symbol.into());
        }
    }
}

/// For each routine, type and integer width, a bad-argument case: those are small, and make every call.
fn samples(plan: &Plan) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let is_first = |&index: &usize| {
        let record = plan.case(index).record;
        let (routine, is_bad_arg) = split_bad_arg(record.text(Field::Function));
        is_bad_arg
            && seen.insert((
                record.library(),
                routine,
                record.ints([Field::AType, Field::ComputeType, Field::Api]),
            ))
    };
    (0..plan.len()).filter(is_first).collect()
}

/// Each known bug and limit that holds here, with how it is known.
fn describe_profile(expectations: &Expectations) -> Vec<String> {
    let with_source = |reason: &str, source: &Option<String>| match source {
        Some(source) => format!("{reason} [{source}]"),
        None => reason.into(),
    };
    let bugs = expectations
        .bugs
        .iter()
        .map(|bug| format!("Known bug: {}: {}", bug.id, with_source(&bug.reason, &bug.source)));
    let limits = expectations
        .limits
        .iter()
        .map(|limit| format!("Limit: {}", with_source(&limit.reason, &limit.source)));
    let mut lines: Vec<String> = bugs.chain(limits).collect();
    lines.dedup();
    lines
}

pub fn doctor(program: &Program, args: &SetupArgs) -> CommandResult {
    let Setup {
        plan, options, info, ..
    } = Setup::new(program, args, args.filter.as_deref().unwrap_or("*"), None)?;
    let mut lines = vec![
        format!("{} on {}", info.program, info.host),
        format!("Suites: {}, {} cases selected", info.suites, plan.len()),
    ];
    let machine = supervisor::inspect(&plan, &options);
    match &machine {
        Err(reason) => lines.push(format!(
            "A run could not work: {reason}\nTo test the built-in CPU library instead, use --backend host."
        )),
        Ok(machine) => {
            let device = &machine.device;
            let caveat = match machine.backend {
                BackendKind::Host => " (no GPU would be tested)",
                BackendKind::Hip | BackendKind::Cuda => "",
            };
            lines.push(format!("Backend: {}{caveat}", machine.backend));
            let [memory, free] = [device.memory, device.free_memory].map(|bytes| bytes as f64 / f64::from(1 << 30));
            lines.push(format!(
                "Device: {} ({}), {free:.1} of {memory:.1} GiB free, driver {}",
                device.name, device.architecture, device.driver
            ));
            lines.extend(machine.probe.map(|probe| format!("Probe: {probe}")));
            for library in &machine.libraries {
                let path = library
                    .path
                    .as_ref()
                    .map(|path| format!(" from {}", path.display()))
                    .unwrap_or_default();
                lines.push(format!("Library: {} {}{path}", library.name, library.version));
            }
            let library_expectations = machine.library_expectations(options.rules, &options.settings.runner);
            for &library in &options.machine.needed {
                lines.extend(describe_profile(library_expectations.of(library)));
            }

            let (cases, mut missing) = (samples(&plan), MissingSymbols::default());
            let info = RunInfo {
                selected: cases.len(),
                ..info
            };
            let (queue, earlier) = (
                Box::new(cases.into_iter().map(CaseId::first)),
                Box::new(std::iter::empty()),
            );
            Run {
                plan: &plan,
                options: &options,
                info,
                queue,
                earlier,
            }
            .execute(&mut missing);
            lines.push(format!(
                "Missing symbols:{}",
                if missing.0.is_empty() { " none" } else { "" }
            ));
            lines.extend(
                missing
                    .0
                    .into_iter()
                    .map(|(routine, symbols)| format!("  {routine}: {}", Vec::from_iter(symbols).join(", "))),
            );
        }
    }
    let mut absent: BTreeSet<&str> = (0..plan.len())
        .filter_map(|index| plan.case(index).record.matrix_name())
        .collect();
    absent.retain(|name| matrices::locate(name, &options.settings.matrix_directories).is_none());
    lines.push(format!(
        "Missing matrices: {}",
        if absent.is_empty() {
            "none".into()
        } else {
            Vec::from_iter(absent).join(", ")
        }
    ));
    print(|out| writeln!(out, "{}", lines.join("\n")))?;
    Ok(if machine.is_ok() { Exit::Passed } else { Exit::Machine })
}
