//! Defines the verdict of one case.

use serde::{Deserialize, Serialize};
use strum::Display;

use super::failure::Failure;
use super::timing::{Speed, Timings};

/// The four ways in which a selected case can end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed(Box<Failure>),
    /// The case was left out for a stated reason. This does not make the run red.
    Skipped {
        reason: String,
    },
    /// The case should have run, but did not. This makes the run incomplete.
    NotRun {
        #[serde(default)]
        reason: String,
    },
}

/// The reason why a case that passed had no values to compare.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NoValues {
    /// The library had to return an error status, and did.
    Refusal,
    /// The result has no elements, or none that the call must write.
    Empty,
    /// The library had to report a zero pivot, and did.
    Breakdown,
}

/// The part of a device that a case used, and the cases that used the rest meanwhile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sharing {
    /// The index of the case's last slot, or `None` if it had the whole device.
    pub slot: Option<usize>,
    /// The numbers that the other cases have in their worker.
    pub neighbours: Vec<u64>,
}

/// The result of one case, as the journal records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The number of output values and indices that were compared.
    #[serde(default)]
    pub values: u64,
    /// The reason why a pass compared no values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_values: Option<NoValues>,
    /// The largest ratio of an error to its bound.
    #[serde(default)]
    pub error_ratio: f64,
    #[serde(default)]
    pub micros: Timings,
    /// The total size of the inputs and outputs, counted in one pointer mode.
    #[serde(default)]
    pub operand_bytes: u64,
    /// A remark on how the case departed from what its parameters say.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The text that the worker printed while the case ran.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    /// True if an injected fault changed the result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub damaged: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<Speed>,
    /// The id of a known bug that this case met, or whose conditions it meets although it passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_bug: Option<String>,
    /// The ids of the case's other known bugs, if it has several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_known_bugs: Vec<String>,
    /// The case's faults, if every one of them matches a known bug.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The way in which a known bug made this case a skip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excuse: Option<Excuse>,
    /// The symbol that the case needs and the library does not export.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_symbol: Option<String>,
    /// True if the case was skipped because of a limit of the library.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub beyond_limit: bool,
    /// True if the case was skipped because an allocation failed on the device.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_device_memory: bool,
    /// The way in which the case shared the device. The journal does not record it.
    #[serde(skip)]
    pub sharing: Sharing,
}

/// One fault of a case that matches a symptom of a known bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub known_bug: String,
    /// A description of the fault, in words that do not depend on the case's data.
    pub symptom: String,
    /// The number of output elements that showed the fault.
    #[serde(default)]
    pub elements: u64,
    /// Further details, which may depend on the data.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub details: String,
    /// True if the symptom accepts any wrong value.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unchecked: bool,
}

impl Finding {
    pub fn new(known_bug: &str, symptom: String) -> Self {
        Self {
            known_bug: known_bug.into(),
            symptom,
            elements: 0,
            details: String::new(),
            is_unchecked: false,
        }
    }
}

/// The ways in which a known bug can make a case a skip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Excuse {
    /// The case showed exactly the bug's symptoms, and passed every other check.
    Explained,
    /// Some of its wrong values were accepted, because the bug's symptom does not say what they are.
    Unchecked,
    /// The call was not made, because it may take the device down.
    NotRun,
}

impl Verdict {
    /// Returns the ids of all its known bugs.
    pub fn bugs(&self) -> impl Iterator<Item = &String> {
        self.known_bug.iter().chain(&self.other_known_bugs)
    }

    /// Replaces the case's known bugs.
    pub fn name_bugs(&mut self, ids: impl IntoIterator<Item = String>) {
        let mut ids = ids.into_iter();
        self.known_bug = ids.next();
        self.other_known_bugs = ids.collect();
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.outcome {
            Outcome::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            values: 0,
            no_values: None,
            error_ratio: 0.0,
            micros: Timings::default(),
            operand_bytes: 0,
            note: String::new(),
            output: String::new(),
            damaged: false,
            speed: None,
            known_bug: None,
            other_known_bugs: Vec::new(),
            findings: Vec::new(),
            excuse: None,
            missing_symbol: None,
            beyond_limit: false,
            lacks_device_memory: false,
            sharing: Sharing::default(),
        }
    }
}
