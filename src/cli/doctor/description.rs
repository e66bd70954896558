//! The sections of what `doctor` prints. Those that take `is_detailed` otherwise fit in a line or two.

use std::collections::BTreeSet;

use super::checkup::Checkup;
use crate::cli::setup::Setup;
use crate::device::backend::BackendKind;
use crate::report::console::{Screen, Tone, describe_skips};
use crate::report::{abbreviated_list, counted, nonzero_counts};
use crate::run::machine::Machine;
use crate::verdict::expectations::LibraryExpectations;

/// Joins all of `names`, or only the first few.
fn list(names: impl IntoIterator<Item = impl AsRef<str>>, is_detailed: bool) -> String {
    abbreviated_list(names, if is_detailed { usize::MAX } else { 2 })
}

pub fn of_selection(screen: &mut Screen, setup: &Setup) {
    let info = &setup.info;
    screen.paragraph(&format!("{} on {}", info.program, info.host));
    let cases = counted(setup.plan.len(), "case");
    screen.paragraph(&format!("Suites: {}, {cases} selected", info.suites));
    for note in &setup.notes {
        screen.labelled(Tone::Caution, "Note", note);
    }
}

pub fn of_machine(screen: &mut Screen, machine: &Machine) {
    let caveat = match machine.backend {
        BackendKind::Host => " (no GPU would be tested)",
        BackendKind::Hip | BackendKind::Cuda => "",
    };
    screen.paragraph(&format!("Backend: {}{caveat}", machine.backend));
    let device = &machine.device;
    let [total, free] = [device.memory, device.free_memory].map(|bytes| bytes as f64 / f64::from(1 << 30));
    screen.paragraph(&format!(
        "Device: {} ({}), {free:.1} of {total:.1} GiB free, {}",
        device.name,
        device.architecture,
        device.versions()
    ));
    if let Some(probe) = machine.probe {
        screen.paragraph(&format!("Probe: {probe}"));
    }
    for library in &machine.libraries {
        let mut line = format!("Library: {} {}", library.name, library.version);
        if let Some(path) = &library.path {
            line += &format!(" from {}", path.display());
        }
        screen.paragraph(&line);
    }
}

/// Lists each known bug and limit that applies on this machine with its source, or only counts them.
pub fn of_rules(screen: &mut Screen, setup: &Setup, expectations: &LibraryExpectations, is_detailed: bool) {
    let with_source = |reason: &str, source: &Option<String>| match source {
        Some(source) => format!("{reason} [{source}]"),
        None => reason.into(),
    };
    let mut bugs = Vec::new();
    let mut limits = Vec::new();
    for &library in &setup.options.machine.needed {
        let rules = expectations.of(library);
        for bug in &rules.bugs {
            bugs.push(format!(
                "Known bug: {}: {}",
                bug.id,
                with_source(&bug.reason, &bug.source)
            ));
        }
        for limit in &rules.limits {
            limits.push(format!("Limit: {}", with_source(&limit.reason, &limit.source)));
        }
    }
    limits.dedup();
    if is_detailed {
        for line in bugs.iter().chain(&limits) {
            screen.paragraph(line);
        }
    } else if !bugs.is_empty() || !limits.is_empty() {
        let [bugs, limits] = [counted(bugs.len(), "known bug"), counted(limits.len(), "limit")];
        screen.paragraph(&format!(
            "Rules: these versions have {bugs} and {limits}, which --verbose lists"
        ));
    }
}

pub fn of_missing_symbols(screen: &mut Screen, checkup: &Checkup, is_detailed: bool) {
    let by_routine = &checkup.missing_symbols;
    if by_routine.is_empty() && checkup.summary.totals.not_run > 0 {
        screen.paragraph("Missing symbols: none in the cases that ran");
    } else if by_routine.is_empty() {
        screen.paragraph("Missing symbols: none");
    } else if is_detailed {
        screen.paragraph("Missing symbols:");
        for (routine, symbols) in by_routine {
            screen.detail(&format!("{routine}: {}", list(symbols, true)));
        }
    } else {
        let missing = by_routine.values().flatten().collect::<BTreeSet<_>>().len();
        let lost: usize = checkup.libraries.values().map(|totals| totals.lost_symbols.len()).sum();
        screen.paragraph(&match lost {
            0 => format!("Missing symbols: {missing}, as expected of these versions"),
            _ => format!("Missing symbols: {missing}, of which these versions should have {lost}"),
        });
    }
}

pub fn of_missing_matrices(screen: &mut Screen, setup: &Setup, is_detailed: bool) {
    let names: BTreeSet<&str> = (0..setup.plan.len())
        .filter_map(|index| setup.plan.case(index).record.matrix_name())
        .collect();
    let missing: Vec<&str> = names.into_iter().filter(|name| setup.lacks_matrix(name)).collect();
    if missing.is_empty() {
        screen.paragraph("Missing matrices: none");
    } else {
        screen.labelled(Tone::Caution, "Missing matrices", &list(missing, is_detailed));
    }
}

/// Says how the cases ended, and for which routines none gave a result to check.
pub fn of_checkup(screen: &mut Screen, checkup: &Checkup, is_detailed: bool) {
    let totals = &checkup.summary.totals;
    let counts = nonzero_counts(&[
        (totals.passed, "passed"),
        (totals.failed, "failed"),
        (totals.skipped, "skipped"),
        (totals.not_run, "not run"),
    ]);
    let (checked, unchecked): (Vec<_>, Vec<_>) = checkup.routines.iter().partition(|&(_, &is_checked)| is_checked);
    screen.paragraph(&format!(
        "Checked: {} in {:.1} s; cases: {}",
        counted(checked.len(), "routine"),
        totals.seconds,
        counts.unwrap_or("none".into())
    ));
    if !unchecked.is_empty() {
        let names = list(unchecked.iter().map(|((_, routine), _)| routine), is_detailed);
        let routines = counted(unchecked.len(), "routine");
        screen.paragraph(&format!("No result was compared for {routines}: {names}"));
    }
    if is_detailed {
        describe_skips(screen, &checkup.summary, true);
    }
}

/// Names each known bug whose conditions a case met, with its workaround.
pub fn of_bugs_met(screen: &mut Screen, checkup: &Checkup, expectations: &LibraryExpectations) {
    if checkup.bugs.is_empty() {
        screen.paragraph("Known bugs: these cases meet none");
    }
    for bug in expectations.bugs() {
        let extent = match checkup.bugs.get(&bug.id) {
            None => continue,
            Some(0) => "did not show with this data".into(),
            Some(&cases) => counted(cases, "case"),
        };
        screen.labelled(
            Tone::Caution,
            "Known bug",
            &format!("{} ({extent}): {}", bug.id, bug.reason),
        );
        screen.detail(&format!(
            "workaround: {}",
            bug.workaround.as_deref().unwrap_or("none is known")
        ));
    }
}
