//! Bars for how near a run came to its bounds, and for where its time went.

use std::fmt::{self, Formatter};

use super::without_values_in_html;
use crate::report::markup::Escaped;
use crate::report::run_summary::{Digest, RATIO_BINS};
use crate::verdict::Timings;

/// Of the routines that took longest. The others are folded away.
const SHOWN_ROUTINES: usize = 10;

/// Parts side by side, each with its colour's number and its size.
fn bar(parts: impl IntoIterator<Item = (usize, f64)>, whole: f64) -> String {
    let part = |(colour, size): (usize, f64)| {
        format!(
            "<i class=c{colour} style='width:{:.1}%'></i>",
            (100.0 * size / whole).max(0.3)
        )
    };
    format!(
        "<div class=bar>{}</div>",
        parts
            .into_iter()
            .filter(|(_, size)| *size > 0.0)
            .map(part)
            .collect::<String>()
    )
}

pub fn write_ratios(out: &mut Formatter, digest: &Digest) -> fmt::Result {
    let all: [usize; RATIO_BINS.len()] =
        std::array::from_fn(|bin| digest.routines.values().map(|own| own.ratios[bin]).sum());
    let most = all.into_iter().max().unwrap_or(0);
    writeln!(
        out,
        "<p class=aside>Each case's worst error over its bound. Up to 1 passes.</p><table>"
    )?;
    for (bin, (label, count)) in RATIO_BINS.iter().zip(all).enumerate() {
        writeln!(
            out,
            "<tr><th>{label}<td class=n>{count}<td>{}",
            bar([(bin, count as f64)], most as f64)
        )?;
    }
    writeln!(
        out,
        "</table>{}<details><summary>By routine</summary><table>",
        without_values_in_html(digest)
    )?;
    for (routine, totals) in &digest.routines {
        let (cases, parts) = (
            totals.ratios.iter().sum::<usize>(),
            totals.ratios.map(|count| count as f64),
        );
        let bar = bar(parts.into_iter().enumerate(), cases as f64);
        writeln!(
            out,
            "<tr class=row><td>{}<td class=n>{cases}<td>{bar}",
            Escaped(routine)
        )?;
    }
    writeln!(out, "</table></details>")
}

pub fn write_times(out: &mut Formatter, digest: &Digest) -> fmt::Result {
    const HEAD: &str = "<table><tr><th>routine<th class=n>cases<th class=n>seconds";
    let rows = digest.by_time();
    let longest = rows.first().map_or(0, |(_, totals)| totals.micros.total()) as f64 / 1e6;
    writeln!(out, "<p class=key>")?;
    Timings::PHASES
        .iter()
        .enumerate()
        .try_for_each(|(place, phase)| writeln!(out, "<i class=c{place}></i>{phase}"))?;
    writeln!(out, "{HEAD}")?;
    for (place, (routine, totals)) in rows.iter().enumerate() {
        if place == SHOWN_ROUTINES {
            writeln!(out, "</table><details><summary>The other routines</summary>{HEAD}")?;
        }
        let (seconds, bar) = (
            totals.micros.total() as f64 / 1e6,
            bar(totals.micros.seconds().into_iter().enumerate(), longest),
        );
        writeln!(
            out,
            "<tr class=row><td>{}<td class=n>{}<td class=n>{seconds:.3}<td>{bar}",
            Escaped(routine),
            totals.cases
        )?;
    }
    writeln!(
        out,
        "</table>{}",
        if rows.len() > SHOWN_ROUTINES { "</details>" } else { "" }
    )
}
