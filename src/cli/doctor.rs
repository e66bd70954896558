//! The `doctor` subcommand, which says whether a run could work on this machine, and what it would have to skip.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::args::SetupArgs;
use super::error::CommandResult;
use super::output::print_lines;
use super::program::Program;
use super::setup::Setup;
use crate::cases::plan::Plan;
use crate::device::backend::BackendKind;
use crate::report::console::USE_CPU_BACKEND_HINT;
use crate::report::event::{Event, routine_of};
use crate::report::{Exit, Sink};
use crate::routines::split_bad_arg;
use crate::run::Options;
use crate::run::machine::Machine;
use crate::run::supervisor;
use crate::suite::field::Field;

pub fn doctor(program: &Program, args: &SetupArgs) -> CommandResult {
    let setup = Setup::new(program, args, args.filter_or_all(), None)?;
    let mut lines = vec![
        format!("{} on {}", setup.info.program, setup.info.host),
        format!("Suites: {}, {} cases selected", setup.info.suites, setup.plan.len()),
    ];
    let exit = match supervisor::inspect(&setup.plan, &setup.options) {
        Ok(machine) => {
            lines.extend(describe_machine(&machine));
            lines.extend(describe_bugs_and_limits(&machine, &setup.options));
            lines.extend(describe_missing_symbols(&setup));
            Exit::Passed
        }
        Err(reason) => {
            lines.push(format!("A run could not work: {reason}"));
            lines.push(USE_CPU_BACKEND_HINT.into());
            Exit::Machine
        }
    };
    lines.push(describe_missing_matrices(&setup));
    print_lines(lines)?;
    Ok(exit)
}

fn describe_machine(machine: &Machine) -> Vec<String> {
    let caveat = match machine.backend {
        BackendKind::Host => " (no GPU would be tested)",
        BackendKind::Hip | BackendKind::Cuda => "",
    };
    let device = &machine.device;
    let [total, free] = [device.memory, device.free_memory].map(|bytes| bytes as f64 / f64::from(1 << 30));
    let mut lines = vec![
        format!("Backend: {}{caveat}", machine.backend),
        format!(
            "Device: {} ({}), {free:.1} of {total:.1} GiB free, {}",
            device.name,
            device.architecture,
            device.versions()
        ),
    ];
    if let Some(probe) = machine.probe {
        lines.push(format!("Probe: {probe}"));
    }
    for library in &machine.libraries {
        let mut line = format!("Library: {} {}", library.name, library.version);
        if let Some(path) = &library.path {
            line += &format!(" from {}", path.display());
        }
        lines.push(line);
    }
    lines
}

/// Lists each known bug and limit that applies on this machine, with its source.
fn describe_bugs_and_limits(machine: &Machine, options: &Options) -> Vec<String> {
    let with_source = |reason: &str, source: &Option<String>| match source {
        Some(source) => format!("{reason} [{source}]"),
        None => reason.into(),
    };
    let library_expectations = machine.library_expectations(options.rules, &options.settings.runner);
    let mut lines = Vec::new();
    for &library in &options.machine.needed {
        let expectations = library_expectations.of(library);
        for bug in &expectations.bugs {
            lines.push(format!(
                "Known bug: {}: {}",
                bug.id,
                with_source(&bug.reason, &bug.source)
            ));
        }
        for limit in &expectations.limits {
            lines.push(format!("Limit: {}", with_source(&limit.reason, &limit.source)));
        }
    }
    lines.dedup();
    lines
}

/// Runs a sample of the cases, and lists the symbols that they need and the libraries lack.
fn describe_missing_symbols(setup: &Setup) -> Vec<String> {
    let mut missing = MissingSymbols::default();
    setup.run_once(sample_cases(&setup.plan), &mut missing);
    if missing.by_routine.is_empty() {
        return vec!["Missing symbols: none".into()];
    }
    let mut lines = vec!["Missing symbols:".into()];
    for (routine, symbols) in missing.by_routine {
        let symbols: Vec<String> = symbols.into_iter().collect();
        lines.push(format!("  {routine}: {}", symbols.join(", ")));
    }
    lines
}

/// Returns one bad-argument case for each routine, type and integer width. Those cases are small, and make every call.
fn sample_cases(plan: &Plan) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let mut samples = Vec::new();
    for index in 0..plan.len() {
        let record = plan.case(index).record;
        let (routine, is_bad_arg) = split_bad_arg(record.text(Field::Function));
        if !is_bad_arg {
            continue;
        }
        let variant = record.ints([Field::AType, Field::ComputeType, Field::Api]);
        if seen.insert((record.library(), routine, variant)) {
            samples.push(index);
        }
    }
    samples
}

/// The sink that collects the symbols which cases need and the libraries do not export.
#[derive(Default)]
struct MissingSymbols {
    by_routine: BTreeMap<String, BTreeSet<String>>,
}

impl Sink for MissingSymbols {
    fn event(&mut self, event: &Event) {
        if let Event::Case(case) = event
            && let Some(symbol) = &case.verdict.missing_symbol
        {
            let symbols = self.by_routine.entry(routine_of(&case.name).into()).or_default();
            symbols.insert(symbol.clone());
        }
    }
}

fn describe_missing_matrices(setup: &Setup) -> String {
    let names: BTreeSet<&str> = (0..setup.plan.len())
        .filter_map(|index| setup.plan.case(index).record.matrix_name())
        .collect();
    let missing: Vec<&str> = names.into_iter().filter(|name| setup.lacks_matrix(name)).collect();
    if missing.is_empty() {
        "Missing matrices: none".into()
    } else {
        format!("Missing matrices: {}", missing.join(", "))
    }
}
