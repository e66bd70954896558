//! The context that all parts of one attempt at a case share.

use super::bug_matcher::BugMatcher;
use super::caller::Caller;
use super::comparison::Comparator;
use super::observer::Observer;
use super::progress::Monitor;
use super::settings::{Instructions, Risk};
use crate::suite::library::Library;
use crate::verdict::expectations::Expectations;
use crate::verdict::rules::Case;

/// One attempt at a case. Its sessions may share it between threads.
pub(super) struct Attempt<'a> {
    pub case: Case<'a>,
    /// The rules and conventions of the library under test.
    pub expectations: &'a Expectations,
    pub bugs: &'a BugMatcher<'a>,
    pub instructions: &'a Instructions,
    pub monitor: &'a dyn Monitor,
    pub caller: &'a dyn Caller,
    pub comparator: &'a dyn Comparator,
    pub observers: &'a [Box<dyn Observer + 'a>],
    /// True if each call is printed, for `--trace`.
    pub is_traced: bool,
}

impl Attempt<'_> {
    pub fn library(&self) -> Library {
        self.case.record.library()
    }

    /// Returns whether the attempt is observed, timed or traced, or may take the device down.
    pub fn needs_whole_device(&self) -> bool {
        let instructions = self.instructions;
        let may_lose_device = instructions.risk != Risk::None && self.bugs.has_candidates();
        instructions.is_alone
            || instructions.is_timed
            || self.is_traced
            || !self.observers.is_empty()
            || may_lose_device
    }
}
