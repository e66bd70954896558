//! `self-check`: damages every routine's results on purpose, to show that its checks can fail.

use std::collections::BTreeMap;

use super::args::SetupArgs;
use super::output::print;
use super::program::Program;
use super::setup::Setup;
use super::usage::CommandResult;
use crate::cases::plan::Plan;
use crate::harness::fault_injection::InjectedFault;
use crate::report::Sink;
use crate::report::event::{CaseId, Event, FaultKind};
use crate::report::run_summary::Fault;
use crate::report::tally::Exit;
use crate::routines::types_of;
use crate::run::injection::Injection;
use crate::run::supervisor::Run;
use crate::suite::filter::Glob;
use crate::verdict::Outcome;

const QUICK: &str = "quick/*:_/*/quick_*";

#[derive(Clone, Copy, Default)]
struct Score {
    caught: usize,
    missed: usize,
}

impl Score {
    /// Half a significand can be lost within the bound of a long sum, so one catch in a routine's cases will do.
    fn is_miss(self, fault_kind: InjectedFault) -> bool {
        self.missed > 0 && (fault_kind != InjectedFault::LowPrecision || self.caught == 0)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    routine: String,
    types: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Remark {
    row: Row,
    /// The place in `InjectedFault::CORRUPTING` of the drill that was missed. `None` for a failure with no damage done.
    fault_kind: Option<usize>,
}

struct Scores<'a> {
    plan: &'a Plan,
    /// The place in `InjectedFault::CORRUPTING` of the drill that is on.
    fault_kind: usize,
    rows: BTreeMap<Row, [Score; InjectedFault::CORRUPTING.len()]>,
    /// A case that each missed drill got past, and any case that went wrong without a drill's help.
    remarks: BTreeMap<Remark, String>,
    fault: Option<Fault>,
}

impl Sink for Scores<'_> {
    fn event(&mut self, event: &Event) {
        let case = match event {
            Event::Case(case) if matches!(case.verdict.outcome, Outcome::Passed | Outcome::Failed(_)) => case,
            Event::Fault { kind, message } => {
                return self.fault = Some(Fault {
                    kind: *kind,
                    message: message.clone(),
                });
            }
            _ => return,
        };
        let planned = self.plan.case(case.index);
        let row = Row {
            routine: planned.target.routine.clone(),
            types: types_of(&planned.record),
        };
        let score = &mut self.rows.entry(row.clone()).or_default()[self.fault_kind];
        match (case.verdict.damaged, case.verdict.failure().is_some()) {
            (true, true) => score.caught += 1,
            (true, false) => {
                score.missed += 1;
                self.remarks.insert(
                    Remark {
                        row,
                        fault_kind: Some(self.fault_kind),
                    },
                    case.name.clone(),
                );
            }
            (false, true) => drop(self.remarks.insert(Remark { row, fault_kind: None }, case.name.clone())),
            (false, false) => {}
        }
    }
}

pub fn self_check(program: &Program, args: &SetupArgs) -> CommandResult {
    let Setup {
        plan,
        mut options,
        info,
        ..
    } = Setup::new(program, args, args.filter.as_deref().unwrap_or(QUICK), None)?;
    let mut scores = Scores {
        plan: &plan,
        fault_kind: 0,
        rows: BTreeMap::new(),
        remarks: BTreeMap::new(),
        fault: None,
    };
    for (place, fault_kind) in InjectedFault::CORRUPTING.into_iter().enumerate() {
        (scores.fault_kind, options.injections) = (
            place,
            vec![Injection {
                fault_kind,
                once: false,
                cases: Glob::new("*"),
            }],
        );
        let (queue, earlier) = (
            Box::new((0..plan.len()).map(CaseId::first)),
            Box::new(std::iter::empty()),
        );
        Run {
            plan: &plan,
            options: &options,
            info: info.clone(),
            queue,
            earlier,
        }
        .execute(&mut scores);
        if let Some(Fault { kind, message }) = scores.fault {
            eprintln!("error: {message}");
            return Ok(match kind {
                FaultKind::Input | FaultKind::Output => Exit::Usage,
                FaultKind::Library => Exit::Failed,
                FaultKind::Machine | FaultKind::Incomplete => Exit::Machine,
            });
        }
    }

    let mut complaints = Vec::new();
    for (Remark { row, fault_kind }, name) in &scores.remarks {
        match fault_kind.map(|place| (InjectedFault::CORRUPTING[place], scores.rows[row][place])) {
            Some((fault_kind, score)) if score.is_miss(fault_kind) => {
                complaints.push(format!("{fault_kind} got past {name}"))
            }
            Some(_) => {}
            None => complaints.push(format!("{name} fails with no damage done")),
        }
    }
    print(|out| {
        writeln!(
            out,
            "{:<36}{:<26}{}",
            "routine",
            "type",
            InjectedFault::CORRUPTING
                .map(|fault_kind| format!("{fault_kind:<19}"))
                .concat()
                .trim_end()
        )?;
        for (Row { routine, types }, row) in &scores.rows {
            let cells = row.iter().zip(InjectedFault::CORRUPTING).map(|(score, fault_kind)| {
                match score.caught + score.missed {
                    0 => "not applicable".into(),
                    all if score.is_miss(fault_kind) => format!("missed {}/{all}", score.missed),
                    all => format!("caught {}/{all}", score.caught),
                }
            });
            writeln!(
                out,
                "{routine:<35} {types:<25} {}",
                cells
                    .map(|cell: String| format!("{cell:<19}"))
                    .collect::<String>()
                    .trim_end()
            )?;
        }
        complaints
            .iter()
            .try_for_each(|complaint| writeln!(out, "{complaint}"))?;
        let totals = InjectedFault::CORRUPTING
            .into_iter()
            .enumerate()
            .map(|(place, fault_kind)| {
                let struck: Vec<Score> = scores
                    .rows
                    .values()
                    .map(|row| row[place])
                    .filter(|score| score.caught + score.missed > 0)
                    .collect();
                format!(
                    "{fault_kind} {}/{}",
                    struck.iter().filter(|score| !score.is_miss(fault_kind)).count(),
                    struck.len()
                )
            });
        writeln!(
            out,
            "Rows caught under --tolerance {}: {}",
            info.tolerance,
            totals.collect::<Vec<_>>().join(", ")
        )
    })?;
    Ok(match () {
        () if !complaints.is_empty() => Exit::Failed,
        () if scores.rows.values().flatten().all(|score| score.caught == 0) => Exit::Incomplete,
        () => Exit::Passed,
    })
}
