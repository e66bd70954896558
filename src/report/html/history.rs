//! The page of several runs: each fault by build and machine.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use super::{Chapter, Page, anchor};
use crate::report::counted;
use crate::report::markup::Escaped;
use crate::report::triage::{Finding, Triage, Verdicts};

const MAX_NAMES: usize = 10;

impl Page {
    pub fn of_history(triage: &Triage) -> Self {
        let headline = format!(
            "{} in {}",
            counted(triage.findings.len(), "distinct fault"),
            counted(triage.runs, "run")
        );
        let lead = format!(
            "<p class=aside>Builds, oldest first: {}</p>",
            Escaped(&triage.builds.join("; "))
        );
        let faults = |out: &mut Formatter| {
            triage
                .findings
                .iter()
                .try_for_each(|finding| write_finding(out, triage, finding))
        };
        let chapters = vec![Chapter::new("faults", "Faults by build and machine", faults)];
        Self {
            title: headline.clone(),
            headline,
            is_red: !triage.findings.is_empty(),
            lead,
            chapters,
        }
    }
}

fn write_finding(out: &mut Formatter, triage: &Triage, finding: &Finding) -> fmt::Result {
    let Finding {
        routine, cause, cases, ..
    } = finding;
    let (id, diagnosis) = (anchor(&format!("{routine}-{cause}")), triage.diagnosis(finding));
    writeln!(
        out,
        "<details open class=row id={id}><summary><a class=anchor href=#{id} aria-label=Link>#</a>"
    )?;
    writeln!(
        out,
        "<b>{}</b>: {cause} in {};",
        Escaped(routine),
        counted(cases.len(), "case")
    )?;
    writeln!(out, "<em>follows: {}</em></summary>", Escaped(&diagnosis))?;
    let cells = finding.cells();
    let builds = BTreeSet::from_iter(cells.keys().map(|(build, _)| *build));
    let machines = BTreeSet::from_iter(cells.keys().map(|&(_, machine)| (&triage.machines[machine], machine)));
    writeln!(out, "<div class=grid><table><tr><td class=aside>runs that failed")?;
    builds
        .iter()
        .try_for_each(|&build| write!(out, "<th>{}", Escaped(&triage.builds[build])))?;
    for (label, machine) in machines {
        write!(out, "\n<tr><th>{}", Escaped(label))?;
        builds
            .iter()
            .try_for_each(|&build| match cells.get(&(build, machine)) {
                Some(&Verdicts { passed, failed }) => {
                    write!(
                        out,
                        "<td class={}>{failed} of {}",
                        if failed > 0 { "red" } else { "green" },
                        passed + failed
                    )
                }
                None => write!(out, "<td>"),
            })?;
    }
    let names = Vec::from_iter(cases.keys().take(MAX_NAMES).map(String::as_str)).join("\n");
    writeln!(out, "</table></div><pre>{}</pre>", Escaped(&names))?;
    let (step, rerun) = (triage.next_step(finding), finding.rerun());
    writeln!(
        out,
        "<p>To settle it: {}</p><pre class=rerun>{}</pre></details>",
        Escaped(&step),
        Escaped(&rerun)
    )
}
