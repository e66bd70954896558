//! Groups the cases whose verdict changed between two runs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::pairs::{ExcuseDetails, FailureDetails, Pair, Pairs, State};
use super::{Change, ChangeGroup, OtherCases};
use crate::report::event::routine_of;
use crate::report::wording::short_list;

/// The properties that the cases of one group share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GroupKey<'a> {
    change: Change,
    /// The routine, if the group is limited to one. A known bug or a skip reason may span routines; a cause may not.
    routine: Option<&'a str>,
    description: String,
}

/// The cases that have been found for one key.
#[derive(Default)]
struct GroupCases<'a> {
    count: usize,
    routines: BTreeSet<&'a str>,
    example: &'a str,
    rerun: Option<&'a str>,
}

/// The change from a case's old verdict to its new one.
enum Transition<'a> {
    Changed(GroupKey<'a>),
    StillPassing,
    StillFailing,
    NewlyPassing,
    NeverChecked,
}

/// Returns the groups of each kind of change, largest first, and the counts of all other cases.
pub fn group_changes(pairs: &Pairs) -> (BTreeMap<Change, Vec<ChangeGroup>>, OtherCases) {
    let mut others = OtherCases::default();
    let mut found = BTreeMap::<GroupKey, GroupCases>::new();
    for pair in &pairs.cases {
        match classify(pair, pairs) {
            Transition::Changed(key) => found.entry(key).or_default().add(pair, pairs),
            Transition::StillPassing => others.still_passing += 1,
            Transition::StillFailing => others.still_failing += 1,
            Transition::NewlyPassing => others.newly_passing += 1,
            Transition::NeverChecked => others.never_checked += 1,
        }
    }
    let mut changes = BTreeMap::<Change, Vec<ChangeGroup>>::new();
    for (key, cases) in found {
        changes.entry(key.change).or_default().push(ChangeGroup {
            cases: cases.count,
            description: format!("{}: {}", short_list(cases.routines), key.description),
            example: cases.example.into(),
            rerun: cases.rerun.map(Into::into),
        });
    }
    for groups in changes.values_mut() {
        groups.sort_by_key(|group| Reverse(group.cases));
    }
    (changes, others)
}

impl<'a> GroupCases<'a> {
    /// Adds a case. The example is the first case that has a rerun command, or else the first case.
    fn add(&mut self, pair: &'a Pair, pairs: &'a Pairs) {
        let rerun = match pair.new.state {
            State::Failed(index) => pairs.failure(index).rerun.as_deref(),
            _ => None,
        };
        if self.count == 0 || (self.rerun.is_none() && rerun.is_some()) {
            self.example = &pair.name;
            self.rerun = rerun;
        }
        self.count += 1;
        self.routines.insert(routine_of(&pair.name));
    }
}

fn classify<'a>(pair: &'a Pair, pairs: &Pairs) -> Transition<'a> {
    use State::{Absent, Excused, Failed, NotRun, Passed, PassedWithoutValues, Skipped};
    let with_failure = |change, index| Transition::Changed(failure_key(change, pair, pairs.failure(index)));
    let unchecked = |description| across_routines(Change::Unchecked, description);
    match (pair.old.state, pair.new.state) {
        (Passed | PassedWithoutValues, Failed(new)) => with_failure(Change::Regressed, new),
        (Absent | NotRun(_) | Skipped(_) | Excused(_), Failed(new)) => with_failure(Change::NewAndFailing, new),
        (Failed(old), Failed(new)) => compare_failures(pair, pairs.failure(old), pairs.failure(new)),
        (Excused(old), Excused(new)) => compare_excuses(pairs, pairs.excuse(old), pairs.excuse(new)),

        (Failed(old), Passed | PassedWithoutValues) => with_failure(Change::Fixed, old),
        (Excused(old), Passed | PassedWithoutValues) => {
            across_routines(Change::Fixed, format!("the known bug {}", pairs.excuse(old).known_bug))
        }
        (Absent | NotRun(_) | Skipped(_), Passed | PassedWithoutValues) => Transition::NewlyPassing,
        (Absent | NotRun(_) | Skipped(_) | Excused(_), _) => Transition::NeverChecked,

        (Passed, PassedWithoutValues) => unchecked("passed, but compared no values".into()),
        (_, Passed | PassedWithoutValues) => Transition::StillPassing,
        (_, Skipped(reason)) => unchecked(format!("skipped: {}", pairs.reason(reason))),
        (_, Excused(new)) => unchecked(format!("skipped: {}", pairs.reason(pairs.excuse(new).reason))),
        (_, NotRun(reason)) => unchecked(format!("not run: {}", pairs.reason(reason))),
        (_, Absent) => unchecked("gone from the new journal".into()),
    }
}

fn compare_failures<'a>(pair: &'a Pair, old: &FailureDetails, new: &FailureDetails) -> Transition<'a> {
    if old.cause == new.cause {
        return Transition::StillFailing;
    }
    let mut key = failure_key(Change::FailsDifferently, pair, new);
    key.description += &format!(", and {} before", old.cause);
    Transition::Changed(key)
}

fn compare_excuses(pairs: &Pairs, old: &ExcuseDetails, new: &ExcuseDetails) -> Transition<'static> {
    let difference = if old.symptoms != new.symptoms {
        format!("{}; before, {}", new.symptoms, old.symptoms)
    } else if pairs.have_same_data() && old.details_hash != new.details_hash {
        "the same symptom, in other elements or with other values".into()
    } else {
        return Transition::NeverChecked;
    };
    let description = format!("excused as the known bug {}: {difference}", new.known_bug);
    across_routines(Change::FailsDifferently, description)
}

fn failure_key<'a>(change: Change, pair: &'a Pair, failure: &FailureDetails) -> GroupKey<'a> {
    match &failure.known_bug {
        Some(bug) => GroupKey {
            change,
            routine: None,
            description: format!("{}, the known bug {bug}", failure.cause),
        },
        None => GroupKey {
            change,
            routine: Some(routine_of(&pair.name)),
            description: failure.cause.to_string(),
        },
    }
}

/// Returns a change whose group may hold cases of any routine.
fn across_routines(change: Change, description: String) -> Transition<'static> {
    Transition::Changed(GroupKey {
        change,
        routine: None,
        description,
    })
}
