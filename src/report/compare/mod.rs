//! Finds what changed from one run to another, for `compare`.
//!
//! `pairs` reads both journals and pairs their cases by name. `verdicts` groups the cases whose verdict changed, and
//! `drift` those that passed both times but changed in accuracy or speed. `text` prints the resulting [`Comparison`].

mod drift;
mod pairs;
mod text;
mod verdicts;

use std::path::Path;

use drift::Direction;
use pairs::Pairs;

use super::Exit;
use super::error::ReportError;
use super::event::RunInfo;

/// A way in which a case can change. The variants are in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Change {
    #[strum(to_string = "Newly failing, and passed before (regressions)")]
    Regressed,
    #[strum(to_string = "Newly failing, and not checked before")]
    NewAndFailing,
    #[strum(to_string = "No longer checked")]
    Unchecked,
    #[strum(to_string = "Going wrong in another way")]
    FailsDifferently,
    Fixed,
    #[strum(to_string = "Nearer to their bound")]
    ErrorGrew,
    Slower,
    Faster,
}

impl Change {
    /// Returns whether this change makes `compare` exit with status 1.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Regressed | Self::NewAndFailing | Self::Unchecked)
    }

    /// Returns the id of this change's section in the HTML page.
    pub fn html_id(self) -> &'static str {
        match self {
            Self::Regressed => "regressions",
            Self::NewAndFailing => "new-failures",
            Self::Unchecked => "unchecked",
            Self::FailsDifferently => "changed-failures",
            Self::Fixed => "fixed",
            Self::ErrorGrew => "accuracy",
            Self::Slower => "slower",
            Self::Faster => "faster",
        }
    }
}

/// Some cases that changed in the same way and for the same reason.
pub struct ChangeGroup {
    pub cases: usize,
    /// The routines, and what happened to their cases.
    pub description: String,
    /// The name of one of the cases.
    pub example: String,
    /// The command that reruns the example, if it failed.
    pub rerun: Option<String>,
}

/// All the groups of one kind of change, with the most important first.
pub struct ChangeList {
    pub change: Change,
    pub groups: Vec<ChangeGroup>,
}

impl ChangeList {
    pub fn cases(&self) -> usize {
        self.groups.iter().map(|group| group.cases).sum()
    }
}

/// The numbers of cases whose verdicts are not worth listing.
#[derive(Default)]
pub struct OtherCases {
    still_passing: usize,
    still_failing: usize,
    newly_passing: usize,
    never_checked: usize,
}

/// The differences between two runs.
pub struct Comparison {
    pub old: RunInfo,
    pub new: RunInfo,
    /// A list for each kind of change that occurred.
    pub changes: Vec<ChangeList>,
    pub other_cases: OtherCases,
    /// Caveats about the two runs.
    pub notes: Vec<String>,
}

impl Comparison {
    /// Reads two journals and compares them.
    pub fn read(old: &Path, new: &Path) -> Result<Self, ReportError> {
        let pairs = Pairs::read(old, new)?;
        let (mut groups, other_cases) = verdicts::group_changes(&pairs);
        if pairs.have_same_data() {
            groups.insert(Change::ErrorGrew, drift::grown_errors(&pairs.cases));
        }
        groups.insert(Change::Slower, drift::changed_speeds(&pairs.cases, Direction::Slower));
        groups.insert(Change::Faster, drift::changed_speeds(&pairs.cases, Direction::Faster));
        let changes = groups
            .into_iter()
            .filter(|(_, groups)| !groups.is_empty())
            .map(|(change, groups)| ChangeList { change, groups })
            .collect();
        Ok(Self {
            notes: notes(&pairs),
            old: pairs.old_run,
            new: pairs.new_run,
            changes,
            other_cases,
        })
    }

    /// Returns the exit status of `compare`. Two runs that checked nothing do not count as a pass.
    pub fn exit(&self) -> Exit {
        let others = &self.other_cases;
        let checked = others.still_passing + others.still_failing + others.newly_passing;
        if self.changes.iter().any(|list| list.change.is_failure()) {
            Exit::Failed
        } else if self.changes.is_empty() && checked == 0 {
            Exit::Incomplete
        } else {
            Exit::Passed
        }
    }
}

fn notes(pairs: &Pairs) -> Vec<String> {
    let old = &pairs.old_run;
    let new = &pairs.new_run;
    let mut notes = Vec::new();
    if !pairs.have_same_data() {
        notes.push("the runs differ in their seed or tolerance, so distances from the bound are not compared".into());
    }
    if old.shard != new.shard {
        notes.push(format!(
            "the runs are the shards {} and {}; merge each run's shards first",
            old.shard, new.shard
        ));
    }
    let timed = pairs.cases.iter().filter(|pair| pair.is_timed()).count();
    if timed > 0 {
        notes.push(format!(
            "{timed} cases were timed in both runs; a change within their noise is not shown"
        ));
        let [old_device, new_device] = [old, new].map(|run| run.devices.first().map(|device| &device.name));
        if old_device != new_device {
            notes.push("the times were measured on different devices".into());
        }
    }
    for message in &pairs.new_run_faults {
        let first_line = message.lines().next().unwrap_or_default();
        notes.push(format!("in the new run, {first_line}"));
    }
    notes
}
