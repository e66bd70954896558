//! `self-check`: damages every routine's results on purpose, to show that its checks can fail.

use std::collections::BTreeMap;

use super::args::SetupArgs;
use super::output::print;
use super::program::Program;
use super::setup::Setup;
use super::usage::CommandResult;
use crate::cases::plan::Plan;
use crate::harness::fault_injection::Drill;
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
    fn is_miss(self, drill: Drill) -> bool {
        self.missed > 0 && (drill != Drill::LowPrecision || self.caught == 0)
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
    /// The place in `Drill::DAMAGING` of the drill that was missed. `None` for a failure with no damage done.
    drill: Option<usize>,
}

struct Scores<'a> {
    plan: &'a Plan,
    /// The place in `Drill::DAMAGING` of the drill that is on.
    drill: usize,
    rows: BTreeMap<Row, [Score; Drill::DAMAGING.len()]>,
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
        let score = &mut self.rows.entry(row.clone()).or_default()[self.drill];
        match (case.verdict.damaged, case.verdict.failure().is_some()) {
            (true, true) => score.caught += 1,
            (true, false) => {
                score.missed += 1;
                self.remarks.insert(
                    Remark {
                        row,
                        drill: Some(self.drill),
                    },
                    case.name.clone(),
                );
            }
            (false, true) => drop(self.remarks.insert(Remark { row, drill: None }, case.name.clone())),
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
        drill: 0,
        rows: BTreeMap::new(),
        remarks: BTreeMap::new(),
        fault: None,
    };
    for (place, drill) in Drill::DAMAGING.into_iter().enumerate() {
        (scores.drill, options.injections) = (
            place,
            vec![Injection {
                drill,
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
    for (Remark { row, drill }, name) in &scores.remarks {
        match drill.map(|place| (Drill::DAMAGING[place], scores.rows[row][place])) {
            Some((drill, score)) if score.is_miss(drill) => complaints.push(format!("{drill} got past {name}")),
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
            Drill::DAMAGING.map(|drill| format!("{drill:<19}")).concat().trim_end()
        )?;
        for (Row { routine, types }, row) in &scores.rows {
            let cells = row
                .iter()
                .zip(Drill::DAMAGING)
                .map(|(score, drill)| match score.caught + score.missed {
                    0 => "not applicable".into(),
                    all if score.is_miss(drill) => format!("missed {}/{all}", score.missed),
                    all => format!("caught {}/{all}", score.caught),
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
        let totals = Drill::DAMAGING.into_iter().enumerate().map(|(place, drill)| {
            let struck: Vec<Score> = scores
                .rows
                .values()
                .map(|row| row[place])
                .filter(|score| score.caught + score.missed > 0)
                .collect();
            format!(
                "{drill} {}/{}",
                struck.iter().filter(|score| !score.is_miss(drill)).count(),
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
