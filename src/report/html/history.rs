//! The page of several runs, which shows each fault by build and machine.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{Page, Section, element_id, permalink};
use crate::report::counted;
use crate::report::triage::{FaultHistory, Triage};

const MAX_NAMES: usize = 10;

impl Page {
    /// Builds the page of several runs.
    pub fn of_history(triage: &Triage) -> Self {
        let faults = counted(triage.faults.len(), "distinct fault");
        let headline = format!("{faults} in {}", counted(triage.runs, "run"));
        let rows = html! {
            @for fault in &triage.faults {
                (fault_row(triage, fault))
            }
        };
        Self {
            title: headline.clone(),
            headline,
            is_red: !triage.faults.is_empty(),
            introduction: html! { p class="aside" { "Builds, oldest first: " (triage.builds.join("; ")) } },
            sections: vec![Section::new("faults", "Faults by build and machine", rows)],
        }
    }
}

fn fault_row(triage: &Triage, fault: &FaultHistory) -> Markup {
    let id = element_id(&format!("{}-{}", fault.routine, fault.cause));
    let names: Vec<&str> = fault.cases.keys().take(MAX_NAMES).map(String::as_str).collect();
    html! {
        details open class="row" id=(id) {
            summary {
                (permalink(&id)) " "
                b { (fault.routine) } ": " (fault.cause) " in " (counted(fault.cases.len(), "case")) "; "
                em { "follows: " (triage.diagnosis(fault)) }
            }
            div class="grid" { (grid(triage, fault)) }
            pre { (names.join("\n")) }
            p { "To settle it: " (triage.next_step(fault)) }
            pre class="rerun" { (fault.rerun()) }
        }
    }
}

/// Renders a table with a row for each machine and a column for each build.
fn grid(triage: &Triage, fault: &FaultHistory) -> Markup {
    let cells = fault.runs_by_build_and_machine();
    let builds: BTreeSet<usize> = cells.keys().map(|&(build, _)| build).collect();
    let machines: BTreeSet<_> = cells
        .keys()
        .map(|&(_, machine)| (&triage.machines[machine], machine))
        .collect();
    html! {
        table {
            tr {
                td class="aside" { "runs that failed" }
                @for &build in &builds {
                    th { (triage.builds[build]) }
                }
            }
            @for (label, machine) in machines {
                tr {
                    th { (label) }
                    @for &build in &builds {
                        @if let Some(runs) = cells.get(&(build, machine)) {
                            td class=(if runs.failed > 0 { "red" } else { "green" }) {
                                (runs.failed) " of " (runs.total())
                            }
                        } @else {
                            td {}
                        }
                    }
                }
            }
        }
    }
}
