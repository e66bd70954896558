//! The reasons to skip a case that are known without trying it.

use super::Plan;
use super::case::Case;
use crate::routines;
use crate::routines::Body;
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;
use crate::suite::filter::Glob;

// The bits of a record's `os_flags`.
const LINUX: i64 = 1;
const WINDOWS: i64 = 2;

impl Plan {
    /// Returns why a case is skipped on a GPU of this architecture, if that is known without trying it.
    pub fn skip_reason(&self, case: &Case, architecture: &str, runs_known_bugs: bool) -> Option<String> {
        let record = &case.record;
        let host_os = if cfg!(windows) { WINDOWS } else { LINUX };
        let wanted = record.text(Field::GpuArch);
        let mut platforms = record.text(Field::KnownBugPlatforms).split_whitespace();
        if let Some(reason) = case.unconditional_skip_reason() {
            Some(reason)
        } else if record.has(Field::OsFlags) && record.int(Field::OsFlags) & host_os == 0 {
            Some("platform restriction: another operating system".into())
        } else if !wanted.is_empty() && !matches_gpu_arch(wanted, architecture) {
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

    /// Returns whether the filter would leave this case out as a known bug, that is, in the category `known_bug`.
    fn leaves_out_as_known_bug(&self, case: &Case) -> bool {
        // `-known_bug*` is meant for both libraries, although none of rocBLAS's names starts that way.
        let is_unwanted = self
            .filter
            .unwanted
            .iter()
            .any(|glob| glob.text.trim_matches('*') == KNOWN_BUG);
        self.is_generated() || is_unwanted || !self.filter.selects(&case.name_in(KNOWN_BUG))
    }
}

/// Returns whether `architecture` starts with `gfx` and a record's `gpu_arch`, in which only `?` is a wildcard.
fn matches_gpu_arch(gpu_arch: &str, architecture: &str) -> bool {
    !gpu_arch.contains('*') && Glob::new(&format!("gfx{gpu_arch}*")).matches(architecture)
}

impl Case<'_> {
    /// Returns why this case is skipped on every machine, if it is.
    pub fn unconditional_skip_reason(&self) -> Option<String> {
        self.upstream_drop_reason().or_else(|| self.out_of_scope_reason())
    }

    /// Returns why the example of a known bug is skipped on every machine, if it is. Its category does not matter.
    pub fn example_skip_reason(&self) -> Option<String> {
        self.no_routine_reason().or_else(|| self.out_of_scope_reason())
    }

    /// Returns whether upstream drops this record on some machine.
    pub(super) fn may_be_dropped(&self) -> bool {
        let record = &self.record;
        let is_for_one_os = record.has(Field::OsFlags) && record.int(Field::OsFlags) != LINUX | WINDOWS;
        is_for_one_os || !record.text(Field::GpuArch).is_empty() || self.upstream_drop_reason().is_some()
    }

    /// Returns why no routine takes this record, if none does.
    fn no_routine_reason(&self) -> Option<String> {
        match self.target.form() {
            None => Some(format!("unknown routine `{}`", self.target.routine)),
            Some(form) if !form.accepts(&self.record) => Some("the routine does not take these types".into()),
            Some(_) => None,
        }
    }

    /// Returns why upstream drops this record on every machine, if it does.
    fn upstream_drop_reason(&self) -> Option<String> {
        let category = self.record.text(Field::Category);
        let is_unregistered = self.category_rank().is_none();
        self.no_routine_reason()
            .or_else(|| is_unregistered.then(|| format!("hipsparse-test never runs the category `{category}`")))
    }

    fn out_of_scope_reason(&self) -> Option<String> {
        let reason = match self.target.form()?.routine.body {
            Body::OutOfScope(reason) => Some(reason),
            Body::Run(_) => routines::out_of_scope(&self.record),
        };
        if let Some(reason) = reason {
            return Some(reason.into());
        }
        let field = self.record.unknown_field_in_use()?;
        Some(format!(
            "the case sets `{field}`, a field that this program does not know"
        ))
    }
}
