//! The page of `compare`, with every group that changed.

use std::fmt::{self, Formatter, Write};

use super::{Chapter, Page, anchor, linked};
use crate::report::compare::{Comparison, Row, Section};
use crate::report::counted;
use crate::report::markup::Escaped;
use crate::report::tally::Exit;

impl Page {
    pub fn of_comparison(comparison: &Comparison) -> Self {
        let (old, new) = (comparison.old.label(), comparison.new.label());
        let mut lead = format!("<p id=counts>From {} to {}</p>\n", Escaped(&old), Escaped(&new));
        let _ = writeln!(lead, "<p class=aside>Other cases: {}</p>", comparison.rest_in_words());
        comparison
            .notes
            .iter()
            .for_each(|note| _ = writeln!(lead, "<p class=aside>Note: {}</p>", Escaped(note)));
        let chapter = |section: &Section| {
            let title = format!("{}: {}", section.change, section.cases());
            Chapter::new(section.change.anchor(), title, |out| write_rows(out, section))
        };
        let (headline, chapters) = (comparison.headline(), comparison.sections.iter().map(chapter).collect());
        Self {
            title: headline.clone(),
            headline,
            is_red: comparison.exit() != Exit::Passed,
            lead,
            chapters,
        }
    }
}

fn write_rows(out: &mut Formatter, section: &Section) -> fmt::Result {
    for Row {
        cases,
        what,
        example,
        rerun,
    } in &section.rows
    {
        let id = anchor(&format!("{}-{example}", section.change.anchor()));
        writeln!(
            out,
            "<details class=row id={id}><summary><a class=anchor href=#{id} aria-label=Link>#</a>"
        )?;
        writeln!(
            out,
            "<b>{}</b> of {}</summary><h3>{}</h3>",
            counted(*cases, "case"),
            linked(what),
            Escaped(example)
        )?;
        rerun
            .iter()
            .try_for_each(|rerun| writeln!(out, "<pre class=rerun>{}</pre>", Escaped(rerun)))?;
        writeln!(out, "</details>")?;
    }
    Ok(())
}
