//! A triage in words.

use std::fmt;

use super::diagnosis::Follows;
use super::{Finding, Triage, Verdicts};
use crate::os::quote;
use crate::report::counted;
use crate::report::event::split_name;

impl Finding {
    fn rate(&self) -> String {
        let percent = |failed: usize, all: usize| 100.0 * failed as f64 / all.max(1) as f64;
        let (runs, failed_runs) = (
            self.history.len(),
            self.history.iter().filter(|seen| seen.failed).count(),
        );
        let in_runs = format!(
            "in {failed_runs} of {} ({:.0}%)",
            counted(runs, "run"),
            percent(failed_runs, runs)
        );
        let Verdicts { passed, failed } = self.tries;
        match passed + failed {
            tries if tries == runs => in_runs,
            tries => format!(
                "{in_runs}, and {failed} of {tries} tries of its cases ({:.1}%)",
                percent(failed, tries)
            ),
        }
    }

    /// One case would not do where the fault moves among them, so then it is for the first one's whole test suite.
    pub fn rerun(&self) -> String {
        let Some((name, rerun)) = self.cases.first_key_value() else {
            return String::new();
        };
        let failed_runs = self.history.iter().filter(|seen| seen.failed).count();
        let moves =
            self.tries.failed < failed_runs * self.cases.len() && !matches!(self.follows, Follows::Build { .. });
        let filter = |pattern: &str| format!("--filter {}", quote(pattern));
        if moves {
            rerun.replace(&filter(name), &filter(&format!("{}.*", split_name(name).0)))
        } else {
            rerun.clone()
        }
    }
}

impl Triage {
    /// What follows the word "follows".
    pub fn diagnosis(&self, finding: &Finding) -> String {
        let mut bad = Vec::from_iter(
            finding
                .bad_machines()
                .into_iter()
                .map(|machine| self.machines[machine].as_str()),
        );
        bad.sort_unstable();
        let bad = bad.join(", ");
        let mended = finding
            .mended_in()
            .map(|build| format!("; mended in {}", self.builds[build]))
            .unwrap_or_default();
        match finding.follows {
            Follows::Machine => format!("machine ({bad})"),
            Follows::Build { first_bad } => format!("build (the first bad one is {}){mended}", self.builds[first_bad]),
            Follows::Both { first_bad } => format!("both ({bad}, from {} on){mended}", self.builds[first_bad]),
            Follows::Nothing => format!("nothing (flaky); it showed {}", finding.rate()),
            Follows::NotEnoughRuns => "not enough runs to tell".into(),
            Follows::UnknownOrder => "perhaps the build, but the order of these builds is not known".into(),
        }
    }

    pub fn next_step(&self, finding: &Finding) -> String {
        let history = &finding.history;
        let last = |failed| history.iter().rfind(|seen| seen.failed == failed);
        let on = |build: usize, machine: usize| format!("build {} on {}", self.builds[build], self.machines[machine]);
        match (finding.follows, last(true), last(false)) {
            (_, Some(bad), _) if let Some(good) = finding.mended_in() => {
                format!(
                    "run {} (it should pass), and {} (it should not)",
                    on(good, bad.machine),
                    on(bad.build, bad.machine)
                )
            }
            (Follows::Build { first_bad } | Follows::Both { first_bad }, Some(bad), _)
                if let Some(good) = history.iter().rfind(|seen| seen.build < first_bad) =>
            {
                let (good, bad) = (on(good.build, bad.machine), on(first_bad, bad.machine));
                format!("run {good} (it should pass), then {bad} (it should not)")
            }
            (Follows::Machine, Some(bad), Some(good)) => {
                format!(
                    "run {} (it should pass) and {} (it should not)",
                    on(bad.build, good.machine),
                    on(good.build, bad.machine)
                )
            }
            (Follows::UnknownOrder, ..) => {
                "give --order a file of the builds, newest first, as `git rev-list` prints them".into()
            }
            (Follows::Nothing, Some(bad), _) => format!("run {} with --gtest_repeat=100", on(bad.build, bad.machine)),
            (_, Some(bad), Some(good)) if bad.machine != good.machine && bad.build != good.build => {
                format!(
                    "run {} and {}",
                    on(bad.build, good.machine),
                    on(good.build, bad.machine)
                )
            }
            (_, Some(bad), _) => {
                format!(
                    "run {} again, that build on another machine, and an older build on this one",
                    on(bad.build, bad.machine)
                )
            }
            (_, None, _) => String::new(),
        }
    }

    fn write_finding(&self, out: &mut fmt::Formatter, finding: &Finding) -> fmt::Result {
        let Finding {
            routine, cause, cases, ..
        } = finding;
        let first = cases.keys().next().map_or("", String::as_str);
        writeln!(
            out,
            "\n{routine}: {cause} in {}; the first is {first}",
            counted(cases.len(), "case")
        )?;
        writeln!(out, "  follows: {}", self.diagnosis(finding))?;
        let [wide, wider] = [&self.builds, &self.machines]
            .map(|labels| labels.iter().map(|label| label.chars().count()).fold(7, usize::max));
        writeln!(out, "    {:wide$}  {:wider$}  passed  failed", "build", "runner")?;
        for ((build, machine), Verdicts { passed, failed }) in finding.cells() {
            writeln!(
                out,
                "    {:wide$}  {:wider$}  {passed:6}  {failed:6}",
                self.builds[build], self.machines[machine]
            )?;
        }
        writeln!(
            out,
            "  to settle it: {}\n    {}",
            self.next_step(finding),
            finding.rerun()
        )
    }
}

impl fmt::Display for Triage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "{}, {}",
            counted(self.runs, "run"),
            counted(self.findings.len(), "finding")
        )?;
        self.findings
            .iter()
            .try_for_each(|finding| self.write_finding(out, finding))
    }
}
