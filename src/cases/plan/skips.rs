//! The reasons to skip a case that are known without trying it.

use super::{Case, Plan};
use crate::routines::{self, Body};
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;

/// The bits of a record's `os_flags`.
const LINUX: i64 = 1;
const WINDOWS: i64 = 2;

impl Plan {
    /// Whether the filter would not select this case, were its category `known_bug`.
    fn leaves_out_as_known_bug(&self, case: &Case) -> bool {
        // `-known_bug*` is meant for both libraries, although no name of rocBLAS's starts that way.
        let is_unwanted = self
            .filter
            .unwanted
            .iter()
            .any(|glob| glob.text.trim_matches('*') == KNOWN_BUG);
        self.is_drawn() || is_unwanted || !self.filter.selects(&case.name_in(KNOWN_BUG))
    }

    /// Why a case is not run on a GPU of this architecture, where that is known without trying it.
    pub fn skip_reason(&self, case: &Case, architecture: &str, runs_known_bugs: bool) -> Option<String> {
        let record = &case.record;
        let host_os = if cfg!(windows) { WINDOWS } else { LINUX };
        let (wanted, mut platforms) = (
            record.text(Field::GpuArch),
            record.text(Field::KnownBugPlatforms).split_whitespace(),
        );
        let fits = |rest: &str| {
            wanted.len() <= rest.len() && wanted.bytes().zip(rest.bytes()).all(|(w, r)| w == b'?' || w == r)
        };
        if let Some(reason) = case.never_runs() {
            Some(reason)
        } else if record.has(Field::OsFlags) && record.int(Field::OsFlags) & host_os == 0 {
            Some("platform restriction: another operating system".into())
        } else if !wanted.is_empty() && !architecture.strip_prefix("gfx").is_some_and(fits) {
            Some(format!("platform restriction: only on gfx{wanted}"))
        } else if platforms.any(|platform| platform.eq_ignore_ascii_case(architecture))
            && !runs_known_bugs
            && self.leaves_out_as_known_bug(case)
        {
            Some(format!(
                "a known bug on {architecture}, and the filter leaves those out"
            ))
        } else {
            None
        }
    }
}

impl Case<'_> {
    /// Why no routine takes this record.
    fn unclaimed(&self) -> Option<String> {
        match self.target.form() {
            None => Some(format!("unknown routine `{}`", self.target.routine)),
            Some(form) if !form.accepts(&self.record) => Some("the routine does not take these types".into()),
            Some(_) => None,
        }
    }

    /// Why upstream drops this record on every machine.
    fn dropped(&self) -> Option<String> {
        let category = self.record.text(Field::Category);
        let is_unregistered = self.category_rank().is_none();
        self.unclaimed()
            .or_else(|| is_unregistered.then(|| format!("hipsparse-test never runs the category `{category}`")))
    }

    fn out_of_scope(&self) -> Option<String> {
        match self.target.form()?.routine.body {
            Body::OutOfScope(reason) => Some(reason.into()),
            Body::Run(_) => routines::out_of_scope(&self.record).map(String::from),
        }
    }

    /// Why this case is skipped on every machine.
    pub fn never_runs(&self) -> Option<String> {
        self.dropped().or_else(|| self.out_of_scope())
    }

    /// As `never_runs`, for the example of a known bug, whose category means nothing.
    pub fn never_runs_as_example(&self) -> Option<String> {
        self.unclaimed().or_else(|| self.out_of_scope())
    }

    pub(super) fn may_be_dropped(&self) -> bool {
        let record = &self.record;
        let is_os_bound = record.has(Field::OsFlags) && record.int(Field::OsFlags) != LINUX | WINDOWS;
        is_os_bound || !record.text(Field::GpuArch).is_empty() || self.dropped().is_some()
    }
}
