//! The `self-check` subcommand, which injects faults into every routine's results to show that its checks can fail.
//!
//! The selected cases run once for each kind of fault. The result is a table with a row for each routine and type.

use std::collections::BTreeMap;

use super::args::SetupArgs;
use super::error::CommandResult;
use super::output::{print_error, print_lines};
use super::program::Program;
use super::setup::Setup;
use crate::cases::plan::Plan;
use crate::harness::fault_injection::InjectedFault;
use crate::report::event::{CaseEvent, Event, FaultKind};
use crate::report::run_summary::RunFault;
use crate::report::table::{Align, Table};
use crate::report::{Exit, Sink};
use crate::routines::types_of;
use crate::run::injection::Injection;
use crate::suite::filter::Glob;
use crate::verdict::Outcome;

const QUICK_TIER_FILTER: &str = "quick/*:_/*/quick_*";

pub fn self_check(program: &Program, args: &SetupArgs) -> CommandResult {
    let filter = args.filter.as_deref().unwrap_or(QUICK_TIER_FILTER);
    let mut setup = Setup::new(program, args, filter, None)?;
    let mut rows = Rows::new();
    for (column, injected) in InjectedFault::CORRUPTING.into_iter().enumerate() {
        setup.options.injections = vec![Injection {
            fault_kind: injected,
            once: false,
            cases: Glob::new("*"),
        }];
        let mut scorer = Scorer {
            plan: &setup.plan,
            rows: &mut rows,
            column,
            run_fault: None,
        };
        setup.run_once((0..setup.plan.len()).collect(), &mut scorer);
        if let Some(fault) = scorer.run_fault {
            print_error(fault.message);
            return Ok(match fault.kind {
                FaultKind::Input | FaultKind::Output => Exit::Usage,
                FaultKind::Library => Exit::Failed,
                FaultKind::Machine | FaultKind::Incomplete => Exit::Machine,
            });
        }
    }

    let problems = problems(&rows);
    let has_caught_any = rows.values().flat_map(|row| &row.scores).any(|score| score.caught > 0);
    let exit = if !problems.is_empty() {
        Exit::Failed
    } else if has_caught_any {
        Exit::Passed
    } else {
        Exit::Incomplete
    };
    let mut lines = table(&rows).lines();
    lines.extend(problems);
    lines.push(format!(
        "Rows caught under --tolerance {}: {}",
        setup.info.tolerance,
        totals(&rows)
    ));
    print_lines(lines)?;
    Ok(exit)
}

/// The rows of the table, by routine and types.
type Rows = BTreeMap<(String, String), Row>;

#[derive(Default)]
struct Row {
    /// A score for each injected fault, in the order of `InjectedFault::CORRUPTING`.
    scores: [Score; InjectedFault::CORRUPTING.len()],
    /// The name of a case that failed although no fault was injected into it.
    unexplained_failure: Option<String>,
}

/// The results of one row's cases against one injected fault.
#[derive(Default)]
struct Score {
    caught: usize,
    missed: usize,
    /// The name of a case that missed the fault.
    missed_example: String,
}

impl Score {
    fn total(&self) -> usize {
        self.caught + self.missed
    }

    /// Returns whether the row's checks are too weak for `injected`.
    ///
    /// The bound of a long sum can hide the loss of half a significand, so one catch is enough for that fault.
    fn is_miss(&self, injected: InjectedFault) -> bool {
        self.missed > 0 && (injected != InjectedFault::LowPrecision || self.caught == 0)
    }
}

/// The sink that fills in one column of the table.
struct Scorer<'a> {
    plan: &'a Plan,
    rows: &'a mut Rows,
    column: usize,
    run_fault: Option<RunFault>,
}

impl Scorer<'_> {
    fn score(&mut self, case: &CaseEvent) {
        let has_failed = match case.verdict.outcome {
            Outcome::Passed => false,
            Outcome::Failed(_) => true,
            Outcome::Skipped { .. } | Outcome::NotRun { .. } => return,
        };
        let planned = self.plan.case(case.index);
        let key = (planned.target.routine.clone(), types_of(&planned.record));
        let row = self.rows.entry(key).or_default();
        let score = &mut row.scores[self.column];
        if case.verdict.damaged && has_failed {
            score.caught += 1;
        } else if case.verdict.damaged {
            score.missed += 1;
            score.missed_example.clone_from(&case.name);
        } else if has_failed {
            row.unexplained_failure = Some(case.name.clone());
        }
    }
}

impl Sink for Scorer<'_> {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Case(case) => self.score(case),
            Event::Fault { kind, message } => {
                self.run_fault = Some(RunFault {
                    kind: *kind,
                    message: message.clone(),
                });
            }
            _ => {}
        }
    }
}

fn table(rows: &Rows) -> Table {
    let mut headings = vec!["routine".to_owned(), "type".to_owned()];
    headings.extend(InjectedFault::CORRUPTING.map(|injected| injected.to_string()));
    let mut table = Table::with_headings(headings.iter().map(|heading| (heading.as_str(), Align::Left)));
    for ((routine, types), row) in rows {
        let mut cells = vec![routine.clone(), types.clone()];
        for (score, injected) in row.scores.iter().zip(InjectedFault::CORRUPTING) {
            cells.push(match score.total() {
                0 => "not applicable".into(),
                total if score.is_miss(injected) => format!("missed {}/{total}", score.missed),
                total => format!("caught {}/{total}", score.caught),
            });
        }
        table.add_row(cells);
    }
    table
}

/// Names a case for each fault that a row missed, and for each row that failed with no fault injected.
fn problems(rows: &Rows) -> Vec<String> {
    let mut problems = Vec::new();
    for row in rows.values() {
        if let Some(name) = &row.unexplained_failure {
            problems.push(format!("{name} fails with no fault injected"));
        }
        for (score, injected) in row.scores.iter().zip(InjectedFault::CORRUPTING) {
            if score.is_miss(injected) {
                problems.push(format!("{injected} got past {}", score.missed_example));
            }
        }
    }
    problems
}

/// Says for each fault how many rows caught it, out of those that it applies to.
fn totals(rows: &Rows) -> String {
    let mut totals = Vec::new();
    for (column, injected) in InjectedFault::CORRUPTING.into_iter().enumerate() {
        let scores = rows.values().map(|row| &row.scores[column]);
        let applicable: Vec<&Score> = scores.filter(|score| score.total() > 0).collect();
        let caught = applicable.iter().filter(|score| !score.is_miss(injected)).count();
        totals.push(format!("{injected} {caught}/{}", applicable.len()));
    }
    totals.join(", ")
}
