//! Puts a triage into words: what each fault follows, and which run would settle it.

use std::fmt;

use super::diagnosis::Follows;
use super::{FaultHistory, Triage};
use crate::os::quote;
use crate::report::counted;
use crate::report::event::split_name;
use crate::report::table::{Align, Table};

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl FaultHistory {
    /// Says how often the fault showed, as in `in 2 of 8 runs (25%)`.
    fn frequency(&self) -> String {
        let runs = self.history.len();
        let failed_runs = self.failed_runs().count();
        let mut text = format!(
            "in {failed_runs} of {} ({:.0}%)",
            counted(runs, "run"),
            percent(failed_runs, runs)
        );
        let tries = self.tries.total();
        if tries != runs {
            let failed = self.tries.failed;
            text += &format!(
                ", and {failed} of {tries} tries of its cases ({:.1}%)",
                percent(failed, tries)
            );
        }
        text
    }

    /// Returns a command that should show the fault again.
    ///
    /// If the fault moves from case to case, one case is not enough, so the command runs that case's whole test suite.
    pub fn rerun(&self) -> String {
        let Some((name, rerun)) = self.cases.first_key_value() else {
            return String::new();
        };
        let always_hits_every_case = self.tries.failed >= self.failed_runs().count() * self.cases.len();
        if always_hits_every_case || matches!(self.follows, Follows::Build { .. }) {
            return rerun.clone();
        }
        let (test_suite, _) = split_name(name);
        let whole_test_suite = quote(&format!("{test_suite}.*"));
        let mut rerun = rerun.clone();
        for flag in ["--filter ", "--gtest_filter="] {
            rerun = rerun.replace(&format!("{flag}{}", quote(name)), &format!("{flag}{whole_test_suite}"));
        }
        rerun
    }
}

impl Triage {
    /// Returns what `fault` follows, in the words that come after `follows:`.
    pub fn diagnosis(&self, fault: &FaultHistory) -> String {
        let mut bad_machines: Vec<&str> = fault
            .bad_machines()
            .into_iter()
            .map(|machine| self.machines[machine].as_str())
            .collect();
        bad_machines.sort_unstable();
        let bad_machines = bad_machines.join(", ");
        let mut text = match fault.follows {
            Follows::Machine => format!("machine ({bad_machines})"),
            Follows::Build { first_bad } => format!("build (the first bad one is {})", self.builds[first_bad]),
            Follows::Both { first_bad } => format!("both ({bad_machines}, from {} on)", self.builds[first_bad]),
            Follows::Nothing => format!("nothing (flaky); it showed {}", fault.frequency()),
            Follows::NotEnoughRuns => "not enough runs to tell".into(),
            Follows::UnknownOrder => "perhaps the build, but the order of these builds is not known".into(),
        };
        if let Some(build) = fault.fixed_in() {
            text += &format!("; fixed in {}", self.builds[build]);
        }
        text
    }

    /// Says what to run next, in order to confirm the diagnosis or to reach one.
    pub fn next_step(&self, fault: &FaultHistory) -> String {
        let Some(bad) = fault.failed_runs().next_back() else {
            return String::new();
        };
        let on = |build: usize, machine: usize| format!("build {} on {}", self.builds[build], self.machines[machine]);
        let last_failure = on(bad.build, bad.machine);
        if let Some(fixed) = fault.fixed_in() {
            let should_pass = on(fixed, bad.machine);
            return format!("run {should_pass} (it should pass), and {last_failure} (it should not)");
        }
        let last_pass = fault.history.iter().rfind(|run| !run.failed);
        match (fault.follows, last_pass) {
            (Follows::Build { first_bad } | Follows::Both { first_bad }, _)
                if let Some(good) = fault.history.iter().rfind(|run| run.build < first_bad) =>
            {
                let should_pass = on(good.build, bad.machine);
                let should_fail = on(first_bad, bad.machine);
                format!("run {should_pass} (it should pass), then {should_fail} (it should not)")
            }
            (Follows::Machine, Some(good)) => {
                let should_pass = on(bad.build, good.machine);
                let should_fail = on(good.build, bad.machine);
                format!("run {should_pass} (it should pass) and {should_fail} (it should not)")
            }
            (Follows::UnknownOrder, _) => {
                "give --order a file of the builds, newest first, as `git rev-list` prints them".into()
            }
            (Follows::Nothing, _) => format!("run {last_failure} with --gtest_repeat=100"),
            (_, Some(good)) if bad.machine != good.machine && bad.build != good.build => {
                format!(
                    "run {} and {}",
                    on(bad.build, good.machine),
                    on(good.build, bad.machine)
                )
            }
            _ => format!("run {last_failure} again, that build on another machine, and an older build on this one"),
        }
    }

    fn write_fault(&self, out: &mut fmt::Formatter, fault: &FaultHistory) -> fmt::Result {
        let cases = counted(fault.cases.len(), "case");
        let first = fault.cases.keys().next().map_or("", String::as_str);
        writeln!(
            out,
            "\n{}: {} in {cases}; the first is {first}",
            fault.routine, fault.cause
        )?;
        writeln!(out, "  follows: {}", self.diagnosis(fault))?;

        let mut table = Table::with_headings([
            ("build", Align::Left),
            ("runner", Align::Left),
            ("passed", Align::Right),
            ("failed", Align::Right),
        ]);
        for ((build, machine), runs) in fault.runs_by_build_and_machine() {
            table.add_row([
                &self.builds[build],
                &self.machines[machine],
                &runs.passed.to_string(),
                &runs.failed.to_string(),
            ]);
        }
        for line in table.lines() {
            writeln!(out, "    {line}")?;
        }
        writeln!(out, "  to settle it: {}", self.next_step(fault))?;
        writeln!(out, "    {}", fault.rerun())
    }
}

impl fmt::Display for Triage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "{}, {}",
            counted(self.runs, "run"),
            counted(self.faults.len(), "finding")
        )?;
        for fault in &self.faults {
            self.write_fault(out, fault)?;
        }
        Ok(())
    }
}
