//! A run's distinct faults. A closed row says enough to choose which to open.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use super::{anchor, tag};
use crate::report::event::CaseEvent;
use crate::report::failure_text::{attribution, calls_and_frames};
use crate::report::markup::Escaped;
use crate::report::run_summary::{Digest, Group};
use crate::report::{counted, listed};
use crate::verdict::{Failure, Mismatch, Phase, Recurrence};

/// Failures shown in full. Beyond this, each group shows only its first.
const MAX_SHOWN: usize = 500;
const MAX_OUTPUT: usize = 4000;

/// A known bug is one fault, in however many routines. New faults come before those, and otherwise the first fault first.
pub fn distinct(digest: &Digest) -> Vec<Vec<&Group>> {
    let mut faults: Vec<Vec<&Group>> = Vec::new();
    for group in &digest.groups {
        match faults
            .iter_mut()
            .find(|fault| group.known_bug.is_some() && fault[0].known_bug == group.known_bug)
        {
            Some(fault) => fault.push(group),
            None => faults.push(vec![group]),
        }
    }
    faults.sort_by_key(|fault| fault[0].known_bug.is_some());
    faults
}

pub fn write_all(out: &mut Formatter, digest: &Digest) -> fmt::Result {
    let most = (MAX_SHOWN / digest.groups.len().max(1)).max(1);
    for fault in distinct(digest) {
        if let [only] = fault[..] {
            write_group(out, digest, only, most)?;
            continue;
        }
        let routines = listed(BTreeSet::from_iter(fault.iter().map(|group| &group.routine)));
        let cases = counted(fault.iter().map(|group| group.count).sum(), "case");
        writeln!(
            out,
            "<details class=row><summary><b>{}</b>: {cases}",
            Escaped(&routines)
        )?;
        writeln!(out, "<span class=tags>{}</span></summary>", tags(fault[0]))?;
        fault
            .iter()
            .try_for_each(|group| write_group(out, digest, group, most))?;
        writeln!(out, "</details>")?;
    }
    Ok(())
}

fn tags(group: &Group) -> String {
    let whose = match group.phase {
        Phase::Library => tag("red", "the library's fault"),
        Phase::Setup | Phase::Reference => tag("amber", format_args!("sparse-test's own {}", group.phase)),
    };
    let recurs = group.recurrences.iter().map(|recurs| match recurs {
        Recurrence::Always => tag("", "recurs always"),
        Recurrence::Intermittent => tag("amber", "intermittent"),
        Recurrence::AfterPredecessor => tag("amber", "recurs after another case"),
    });
    let not_rerun = group.recurrences.is_empty().then(|| tag("", "not rerun"));
    let bug = group
        .known_bug
        .iter()
        .map(|bug| format!(" <a class=tag href=#bug-{}>known bug {}</a>", anchor(bug), Escaped(bug)));
    let runners = (!group.runners.is_empty()).then(|| tag("", format_args!("on {}", listed(&group.runners))));
    [whose]
        .into_iter()
        .chain(recurs)
        .chain(not_rerun)
        .chain(bug)
        .chain(runners)
        .collect()
}

fn write_group(out: &mut Formatter, digest: &Digest, group: &Group, most: usize) -> fmt::Result {
    let Group {
        routine,
        cause,
        phase,
        known_bug,
        ..
    } = group;
    let id = anchor(&format!(
        "{routine}-{cause}-{}",
        known_bug.clone().unwrap_or_else(|| phase.to_string())
    ));
    let contrast = digest
        .contrast_of(group)
        .map(|words| format!("; <em>{}</em>", Escaped(&words)))
        .unwrap_or_default();
    writeln!(
        out,
        "<details class=row id={id}><summary><a class=anchor href=#{id} aria-label=Link>#</a>"
    )?;
    writeln!(
        out,
        "<b>{}</b>: {cause} in {}{contrast}",
        Escaped(routine),
        digest.share_of(group)
    )?;
    writeln!(out, "<span class=tags>{}</span></summary>", tags(group))?;
    group
        .failures()
        .take(most)
        .try_for_each(|(case, failure)| write_failure(out, case, failure))?;
    match group.count - group.first.len().min(most) {
        0 => writeln!(out, "</details>"),
        more => writeln!(
            out,
            "<p class=aside>and {more} more, which the journal lists</p></details>"
        ),
    }
}

fn write_failure(out: &mut Formatter, case: &CaseEvent, failure: &Failure) -> fmt::Result {
    let runner = case
        .runner
        .as_ref()
        .map(|runner| format!(", runner: {runner}"))
        .unwrap_or_default();
    let details = format!(
        "{}\n{}{runner}\n{}",
        failure.message,
        attribution(failure),
        calls_and_frames(failure)
    );
    writeln!(
        out,
        "<article><h3>{}</h3><pre>{}{}</pre>",
        Escaped(&case.name),
        Escaped(&details),
        Escaped(&failure.parameters)
    )?;
    failure
        .mismatch
        .iter()
        .try_for_each(|mismatch| write_picture(out, mismatch))?;
    let output = &case.verdict.output;
    if !output.is_empty() {
        let end = &output[output.floor_char_boundary(output.len().saturating_sub(MAX_OUTPUT))..];
        writeln!(out, "<p class=aside>The worker printed:</p><pre>{}</pre>", Escaped(end))?;
    }
    writeln!(out, "<pre class=rerun>{}</pre></article>", Escaped(&failure.rerun))
}

fn write_picture(
    out: &mut Formatter,
    Mismatch {
        picture,
        rows,
        cols,
        wrong,
        ..
    }: &Mismatch,
) -> fmt::Result {
    const CELL: usize = 8;
    // A vector lies on its side, to save the page's height.
    let place = |row, col| if *cols == 1 { (row, col) } else { (col, row) };
    let (wide, high) = place(picture.len(), picture.first().map_or(0, String::len));
    writeln!(
        out,
        "<figure><svg class=picture role=img viewBox='0 0 {wide} {high}' width={} height={}>",
        wide * CELL,
        high * CELL
    )?;
    for shade in 1..=9 {
        let cells = picture
            .iter()
            .enumerate()
            .flat_map(|(row, line)| line.bytes().enumerate().map(move |(col, cell)| (place(row, col), cell)));
        let path: String = cells
            .filter(|(_, cell)| *cell == b'0' + shade)
            .map(|((x, y), _)| format!("M{x} {y}h1v1h-1z"))
            .collect();
        if !path.is_empty() {
            writeln!(out, "<path opacity={:.2} d='{path}'/>", 0.46 + 0.06 * f64::from(shade))?;
        }
    }
    writeln!(
        out,
        "</svg><figcaption>Where the wrong elements lie: {wrong} of {rows} × {cols}</figcaption></figure>"
    )
}
