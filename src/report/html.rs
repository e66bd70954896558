//! `report --html`: one page with no script and no other file. Its size follows the routines, not the cases.

use std::fmt::{self, Display, Formatter};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::console::attribution;
use super::digest::{Digest, Fault, Group, RATIO_BINS};
use super::error::{ReportError, cannot_write};
use super::event::Event;
use super::journal::create_file;
use super::markup::Escaped;
use super::tally::{Exit, Summary};
use super::{Sink, counted};
use crate::verdict::{Mismatch, Timings};

const MAX_REASONS: usize = 200;
/// Failures shown in full. Beyond this, each group shows only its first.
const MAX_SHOWN: usize = 500;
const MAX_OUTPUT: usize = 4000;

/// Writes the page when the stream ends.
pub struct Report {
    path: PathBuf,
    digest: Digest,
    result: Result<(), ReportError>,
}

impl Report {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), digest: Digest::default(), result: Ok(()) }
    }
}

impl Sink for Report {
    fn event(&mut self, event: &Event) {
        self.digest.event(event);
        if let Event::Summary(_) = event {
            let page = Page(&self.digest).to_string();
            let write =
                |mut file: File| file.write_all(page.as_bytes()).map_err(|error| cannot_write(&self.path, error));
            self.result = create_file(&self.path).and_then(write);
        }
    }

    fn fault(&mut self) -> Option<ReportError> {
        std::mem::replace(&mut self.result, Ok(())).err()
    }
}

/// A paragraph on the passes that compared no values, if there are any.
pub(super) fn without_values_in_html(digest: &Digest) -> String {
    let passes = digest.summary.passed_without_values;
    let Some(text) = passes.describe() else { return String::new() };
    let routines = Vec::from_iter(digest.routines_without_values().map(|(routine, _)| routine)).join(", ");
    let only = if routines.is_empty() { routines } else { format!(". No other kind of pass: {}", Escaped(&routines)) };
    format!("<p>{} {text}{only}</p>\n", passes.total())
}

pub struct Page<'a>(pub &'a Digest);

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let style = include_str!("html.css");
        writeln!(
            out,
            "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>"
        )?;
        writeln!(
            out,
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        )?;
        writeln!(out, "<title>sparse-test: {}</title><style>{style}</style>", Escaped(&self.0.verdict()))?;
        self.header(out)?;
        self.failures(out)?;
        self.reasons(out)?;
        self.ratios(out)?;
        self.times(out)?;
        writeln!(out, "</html>")
    }
}

impl Page<'_> {
    fn header(&self, out: &mut Formatter) -> fmt::Result {
        let Digest { run, summary: Summary { passed, failed, skipped, not_run, exit, .. }, faults, .. } = self.0;
        let colour = if *exit == Exit::Passed { "green" } else { "red" };
        writeln!(out, "<h1 class={colour}>sparse-test: {}</h1>", Escaped(&self.0.verdict()))?;
        writeln!(out, "<p id=counts>{passed} passed, {failed} failed, {skipped} skipped, {not_run} not run</p>")?;
        out.write_str(&without_values_in_html(self.0))?;
        faults.iter().try_for_each(|Fault { message, .. }| writeln!(out, "<pre>{}</pre>", Escaped(message)))?;
        let devices: Vec<String> =
            run.devices.iter().map(|device| format!("{} ({})", device.name, device.architecture)).collect();
        let (devices, started) = (devices.join(", "), super::timestamp(run.started));
        let facts = [
            ("Library", &run.library),
            ("Device", &devices),
            ("Machine", &run.runner),
            ("Suites", &run.suites),
            ("Started", &started),
            ("Command", &run.command),
        ];
        writeln!(out, "<table>")?;
        facts.iter().try_for_each(|(label, value)| writeln!(out, "<tr><th>{label}<td>{}", Escaped(value)))?;
        writeln!(out, "</table>")
    }

    fn failures(&self, out: &mut Formatter) -> fmt::Result {
        let Digest { groups, flaky, .. } = self.0;
        if !groups.is_empty() {
            writeln!(out, "<h2>Failures, first fault first</h2>")?;
        }
        for (place, group) in groups.iter().enumerate() {
            write_group(out, group, (MAX_SHOWN / groups.len()).max(1), place == 0)?;
        }
        if !flaky.is_empty() {
            writeln!(
                out,
                "<h2>Intermittent, and allowed by --allow-flaky</h2><pre>{}</pre>",
                Escaped(&flaky.join("\n"))
            )?;
        }
        Ok(())
    }

    fn reasons(&self, out: &mut Formatter) -> fmt::Result {
        for (title, reasons) in [("Not run", &self.0.not_run), ("Skipped", &self.0.skips)]
            .into_iter()
            .filter(|(_, reasons)| !reasons.is_empty())
        {
            let mut rows = Vec::from_iter(reasons);
            rows.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
            writeln!(out, "<h2>{title}, by reason</h2><table>")?;
            rows.iter()
                .take(MAX_REASONS)
                .try_for_each(|(reason, count)| writeln!(out, "<tr><td class=n>{count}<td>{}", Escaped(reason)))?;
            if rows.len() > MAX_REASONS {
                writeln!(
                    out,
                    "<tr><td class=n>{}<td>for other reasons",
                    rows[MAX_REASONS..].iter().map(|row| row.1).sum::<usize>()
                )?;
            }
            writeln!(out, "</table>")?;
        }
        Ok(())
    }

    fn ratios(&self, out: &mut Formatter) -> fmt::Result {
        let mut all = [0; RATIO_BINS.len()];
        self.0
            .routines
            .values()
            .for_each(|totals| all.iter_mut().zip(totals.ratios).for_each(|(sum, count)| *sum += count));
        let most = all.into_iter().max().unwrap_or(0);
        writeln!(
            out,
            "<section class=ratio><h2>Worst error over its bound</h2><p class=aside>Cases that compared values. Up to 1 passes.</p><table>"
        )?;
        for (bin, (label, count)) in RATIO_BINS.iter().zip(all).enumerate() {
            writeln!(out, "<tr><th>{label}<td class=n>{count}<td>{}", bar([(bin, count as f64)], most as f64))?;
        }
        writeln!(out, "</table><details><summary>By routine</summary><table>")?;
        for (routine, totals) in &self.0.routines {
            let (cases, parts) = (totals.ratios.iter().sum::<usize>(), totals.ratios.map(|count| count as f64));
            writeln!(
                out,
                "<tr><td>{}<td class=n>{cases}<td>{}",
                Escaped(routine),
                bar(parts.into_iter().enumerate(), cases as f64)
            )?;
        }
        writeln!(out, "</table></details></section>")
    }

    fn times(&self, out: &mut Formatter) -> fmt::Result {
        let rows = self.0.by_time();
        let longest = rows.first().map_or(0, |(_, totals)| totals.micros.total()) as f64 / 1e6;
        writeln!(out, "<section class=time><h2>Time by routine and phase</h2><p class=key>")?;
        Timings::PHASES
            .iter()
            .enumerate()
            .try_for_each(|(place, phase)| writeln!(out, "<i class=c{place}></i>{phase}"))?;
        writeln!(out, "<table><tr><th>routine<th class=n>cases<th class=n>seconds")?;
        for (routine, totals) in rows {
            let (seconds, phases) =
                (totals.micros.total() as f64 / 1e6, totals.micros.seconds().into_iter().enumerate());
            writeln!(
                out,
                "<tr><td>{}<td class=n>{}<td class=n>{seconds:.3}<td>{}",
                Escaped(routine),
                totals.cases,
                bar(phases, longest)
            )?;
        }
        writeln!(out, "</table></section>")
    }
}

/// Parts side by side, each with its colour's number and its size.
fn bar(parts: impl IntoIterator<Item = (usize, f64)>, whole: f64) -> String {
    let part = |(colour, size): (usize, f64)| {
        format!("<i class=c{colour} style='width:{:.1}%'></i>", (100.0 * size / whole).max(0.3))
    };
    format!("<div class=bar>{}</div>", parts.into_iter().filter(|(_, size)| *size > 0.0).map(part).collect::<String>())
}

fn write_group(out: &mut Formatter, group: &Group, most: usize, is_open: bool) -> fmt::Result {
    let (open, cases) = (if is_open { " open" } else { "" }, counted(group.count, "case"));
    writeln!(out, "<details{open}><summary><b>{}</b>: {} in {cases}</summary>", Escaped(&group.routine), group.cause)?;
    for (case, failure) in group.failures().take(most) {
        let (name, message) = (Escaped(&case.name), Escaped(&failure.message));
        writeln!(
            out,
            "<article><h3>{name}</h3><p>{}</p><pre>{message}\n{}</pre>",
            Escaped(&attribution(failure)),
            Escaped(&failure.parameters)
        )?;
        failure.mismatch.iter().try_for_each(|mismatch| write_picture(out, mismatch))?;
        let output = &case.verdict.output;
        if !output.is_empty() {
            let end = &output[output.floor_char_boundary(output.len().saturating_sub(MAX_OUTPUT))..];
            writeln!(out, "<p class=aside>The worker printed:</p><pre>{}</pre>", Escaped(end))?;
        }
        writeln!(out, "<pre class=rerun>{}</pre></article>", Escaped(&failure.rerun))?;
    }
    match group.count - group.first.len().min(most) {
        0 => writeln!(out, "</details>"),
        more => writeln!(out, "<p class=aside>and {more} more, which the journal lists</p></details>"),
    }
}

fn write_picture(out: &mut Formatter, Mismatch { picture, rows, cols, wrong, .. }: &Mismatch) -> fmt::Result {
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
        let path: String =
            cells.filter(|(_, cell)| *cell == b'0' + shade).map(|((x, y), _)| format!("M{x} {y}h1v1h-1z")).collect();
        if !path.is_empty() {
            writeln!(out, "<path opacity={:.2} d='{path}'/>", 0.46 + 0.06 * f64::from(shade))?;
        }
    }
    writeln!(out, "</svg><figcaption>Where the wrong elements lie: {wrong} of {rows} × {cols}</figcaption></figure>")
}
