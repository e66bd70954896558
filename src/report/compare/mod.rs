//! `compare`: what changed from one journal to another.

mod drift;
mod pairs;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use drift::Pace;
use pairs::{Pair, Pairs, State};

use super::error::ReportError;
use super::event::{RunInfo, routine_of};
use super::listed;
use super::tally::Exit;

/// In the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Change {
    #[strum(to_string = "Newly failing, and passed before (regressions)")]
    Regressed,
    #[strum(to_string = "Newly failing, and not checked before")]
    NewAndFailing,
    #[strum(to_string = "No longer checked")]
    Unchecked,
    #[strum(to_string = "Going wrong in another way")]
    FailsOtherwise,
    Fixed,
    #[strum(to_string = "Nearer to their bound")]
    ErrorGrew,
    Slower,
    Faster,
}

impl Change {
    pub fn is_red(self) -> bool {
        self <= Self::Unchecked
    }

    pub fn anchor(self) -> &'static str {
        match self {
            Self::Regressed => "regressions",
            Self::NewAndFailing => "new-failures",
            Self::Unchecked => "unchecked",
            Self::FailsOtherwise => "changed-failures",
            Self::Fixed => "mended",
            Self::ErrorGrew => "accuracy",
            Self::Slower => "slower",
            Self::Faster => "faster",
        }
    }
}

/// The cases that changed in one way.
pub struct Row {
    pub cases: usize,
    pub what: String,
    pub example: String,
    pub rerun: Option<String>,
}

pub struct Section {
    pub change: Change,
    pub rows: Vec<Row>,
}

impl Section {
    pub fn cases(&self) -> usize {
        self.rows.iter().map(|row| row.cases).sum()
    }
}

/// The cases that are in no section, by what they did.
#[derive(Default)]
pub struct Rest {
    pub still_passing: usize,
    pub still_failing: usize,
    pub newly_passing: usize,
    pub never_checked: usize,
}

pub struct Comparison {
    pub old: RunInfo,
    pub new: RunInfo,
    pub sections: Vec<Section>,
    pub rest: Rest,
    /// What a reader should know of the two runs.
    pub notes: Vec<String>,
}

/// A row's words after its routines. A known bug or a reason spans routines, and a cause alone does not.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    change: Change,
    routine: Option<&'a str>,
    words: String,
}

#[derive(Default)]
struct Members<'a> {
    cases: usize,
    routines: BTreeSet<&'a str>,
    example: &'a str,
    rerun: Option<&'a str>,
}

impl Comparison {
    pub fn of(old: &Path, new: &Path) -> Result<Self, ReportError> {
        let (pairs, mut rest, mut groups) = (Pairs::read(old, new)?, Rest::default(), BTreeMap::<_, Members>::new());
        for pair in &pairs.cases {
            let Some(key) = key_of(pair, &pairs, &mut rest) else {
                continue;
            };
            let members = groups.entry(key).or_default();
            let rerun = if let State::Failed(own) = pair.new.state {
                pairs.failures[own as usize].rerun.as_deref()
            } else {
                None
            };
            if members.cases == 0 || members.rerun.is_none() && rerun.is_some() {
                (members.example, members.rerun) = (&pair.name, rerun);
            }
            members.cases += 1;
            members.routines.insert(routine_of(&pair.name));
        }
        let mut sections = BTreeMap::<Change, Vec<Row>>::new();
        for (
            Key { change, words, .. },
            Members {
                cases,
                routines,
                example,
                rerun,
            },
        ) in groups
        {
            let what = format!("{}: {words}", listed(routines));
            sections.entry(change).or_default().push(Row {
                cases,
                what,
                example: example.into(),
                rerun: rerun.map(Into::into),
            });
        }
        sections
            .values_mut()
            .for_each(|rows| rows.sort_by_key(|row| std::cmp::Reverse(row.cases)));
        if has_same_data(&pairs) {
            sections.insert(Change::ErrorGrew, drift::grown_errors(&pairs.cases));
        }
        sections.insert(Change::Slower, drift::changed_speeds(&pairs.cases, Pace::Slower));
        sections.insert(Change::Faster, drift::changed_speeds(&pairs.cases, Pace::Faster));
        let sections = sections.into_iter().filter(|(_, rows)| !rows.is_empty());
        let (sections, notes) = (
            sections.map(|(change, rows)| Section { change, rows }).collect(),
            notes(&pairs),
        );
        Ok(Self {
            old: pairs.old_run,
            new: pairs.new_run,
            sections,
            rest,
            notes,
        })
    }

    /// Two runs that checked nothing do not agree that all is well.
    pub fn exit(&self) -> Exit {
        let Rest {
            still_passing,
            still_failing,
            newly_passing,
            ..
        } = self.rest;
        match () {
            () if self.sections.iter().any(|section| section.change.is_red()) => Exit::Failed,
            () if self.sections.is_empty() && still_passing + still_failing + newly_passing == 0 => Exit::Incomplete,
            () => Exit::Passed,
        }
    }
}

/// `None` for a case that is only counted in `rest`.
fn key_of<'a>(pair: &'a Pair, pairs: &Pairs, rest: &mut Rest) -> Option<Key<'a>> {
    use State::{Absent, Excused, Failed, NotRun, Passed, PassedWithoutValues, Skipped};
    let failure = |place: u32| &pairs.failures[place as usize];
    let excused = |place: u32| &pairs.excuses[place as usize];
    let of_failure = |change, place| match &failure(place).known_bug {
        Some(bug) => Key {
            change,
            routine: None,
            words: format!("{}, the known bug {bug}", failure(place).cause),
        },
        None => Key {
            change,
            routine: Some(routine_of(&pair.name)),
            words: failure(place).cause.to_string(),
        },
    };
    let unchecked = |words: String| {
        Some(Key {
            change: Change::Unchecked,
            routine: None,
            words,
        })
    };
    let counter = match (pair.old.state, pair.new.state) {
        (Passed | PassedWithoutValues, Failed(new)) => return Some(of_failure(Change::Regressed, new)),
        (Failed(old), Failed(new)) if failure(old).cause == failure(new).cause => &mut rest.still_failing,
        (Failed(old), Failed(new)) => {
            let key = of_failure(Change::FailsOtherwise, new);
            return Some(Key {
                words: format!("{}, and {} before", key.words, failure(old).cause),
                ..key
            });
        }
        (Excused(old), Excused(new)) => {
            let (old, new) = (excused(old), excused(new));
            let how = if old.symptoms != new.symptoms {
                format!("{}; before, {}", new.symptoms, old.symptoms)
            } else if has_same_data(pairs) && old.details != new.details {
                "the same symptom, in other elements or with other values".into()
            } else {
                rest.never_checked += 1;
                return None;
            };
            let words = format!("excused as the known bug {}: {how}", new.known_bug);
            return Some(Key {
                change: Change::FailsOtherwise,
                routine: None,
                words,
            });
        }
        (Excused(old), Passed | PassedWithoutValues) => {
            let words = format!("the known bug {}", excused(old).known_bug);
            return Some(Key {
                change: Change::Fixed,
                routine: None,
                words,
            });
        }
        (Absent | NotRun(_) | Skipped(_) | Excused(_), Failed(new)) => {
            return Some(of_failure(Change::NewAndFailing, new));
        }
        (Failed(old), Passed | PassedWithoutValues) => return Some(of_failure(Change::Fixed, old)),
        (Absent | NotRun(_) | Skipped(_), Passed | PassedWithoutValues) => &mut rest.newly_passing,
        (Absent | NotRun(_) | Skipped(_) | Excused(_), _) => &mut rest.never_checked,
        (Passed, PassedWithoutValues) => return unchecked("passed, but compared no values".into()),
        (_, Passed | PassedWithoutValues) => &mut rest.still_passing,
        (_, Skipped(reason)) => return unchecked(format!("skipped: {}", pairs.reasons[reason as usize])),
        (_, Excused(new)) => return unchecked(format!("skipped: {}", pairs.reasons[excused(new).reason as usize])),
        (_, NotRun(reason)) => return unchecked(format!("not run: {}", pairs.reasons[reason as usize])),
        (_, Absent) => return unchecked("gone from the new journal".into()),
    };
    *counter += 1;
    None
}

fn has_same_data(Pairs { old_run, new_run, .. }: &Pairs) -> bool {
    old_run.seed == new_run.seed && old_run.tolerance == new_run.tolerance
}

fn notes(pairs: &Pairs) -> Vec<String> {
    let (old, new) = (&pairs.old_run, &pairs.new_run);
    let (timed, device) = (
        pairs.cases.iter().filter(|pair| drift::is_timed(pair)).count(),
        |run: &RunInfo| run.devices.first().map(|device| device.name.clone()),
    );
    let notes = [
        (
            !has_same_data(pairs),
            "the runs differ in their seed or tolerance, so distances from the bound are not compared".into(),
        ),
        (
            old.shard != new.shard,
            format!(
                "the runs are the shards {} and {}; merge each run's shards first",
                old.shard, new.shard
            ),
        ),
        (
            timed > 0,
            format!("{timed} cases were timed in both runs; a change within their noise is not shown"),
        ),
        (
            timed > 0 && device(old) != device(new),
            "the times are of different devices".into(),
        ),
    ];
    let notes = notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note);
    let first_line = |message: &String| format!("in the new run, {}", message.lines().next().unwrap_or_default());
    notes.chain(pairs.new_faults.iter().map(first_line)).collect()
}
