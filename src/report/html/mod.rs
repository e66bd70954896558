//! The pages of `--html`. Each is one file that loads nothing, and its size follows the routines, not the cases.

mod charts;
mod comparison;
mod faults;
mod history;
mod run;

use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
pub use run::{Report, without_values_in_html};

use super::error::{ReportError, cannot_write};
use super::markup::Escaped;
use super::output_file::FileKind;

/// The page's policy lets only `search.js` run, by its SHA-256. A browser's console gives the new one after a change.
const SCRIPT_HASH: &str = "sha256-1l6J03hIORuqu11h7aXO0bCPbO8+06tts1W8NC6Sow0=";

/// A heading that the page's menu links to, and what is under it.
pub struct Chapter {
    anchor: &'static str,
    title: String,
    /// A chapter with none is left out.
    html: String,
}

impl Chapter {
    fn new(anchor: &'static str, title: impl Display, write: impl Fn(&mut Formatter) -> fmt::Result) -> Self {
        Self {
            anchor,
            title: title.to_string(),
            html: fmt::from_fn(write).to_string(),
        }
    }
}

pub struct Page {
    title: String,
    headline: String,
    is_red: bool,
    /// HTML for under the headline.
    lead: String,
    chapters: Vec<Chapter>,
}

impl Page {
    pub fn write(&self, path: &Path) -> Result<(), ReportError> {
        let mut file = FileKind::HtmlReport.create(path)?;
        file.write_all(self.to_string().as_bytes())
            .map_err(|error| cannot_write(path, error))
    }
}

impl Display for Page {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let policy = format!("default-src 'none'; style-src 'unsafe-inline'; script-src '{SCRIPT_HASH}'");
        writeln!(
            out,
            "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>"
        )?;
        writeln!(out, "<meta http-equiv=Content-Security-Policy content=\"{policy}\">")?;
        writeln!(
            out,
            "<title>sparse-test: {}</title><style>{}</style>",
            Escaped(&self.title),
            include_str!("page.css")
        )?;
        let colour = if self.is_red { "red" } else { "green" };
        writeln!(
            out,
            "<header><h1 class={colour}>{}</h1>\n{}</header><nav>",
            Escaped(&self.headline),
            self.lead
        )?;
        let chapters = || self.chapters.iter().filter(|chapter| !chapter.html.is_empty());
        chapters().try_for_each(|Chapter { anchor, title, .. }| writeln!(out, "<a href=#{anchor}>{title}</a>"))?;
        writeln!(
            out,
            "<input id=search type=search placeholder=Search aria-label=Search hidden></nav>"
        )?;
        writeln!(out, "<p id=found class=aside role=status></p>")?;
        for Chapter { anchor, title, html } in chapters() {
            writeln!(out, "<section id={anchor}><h2>{title}</h2>\n{html}</section>")?;
        }
        writeln!(out, "<script>{}</script></html>", include_str!("search.js"))
    }
}

/// Text in which web addresses, such as an exclusion's ticket, are links.
fn linked(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"https?://[\w./?=&%#+~:-]*[\w/]").expect("the pattern is valid"));
    let (mut html, mut end) = (String::new(), 0);
    for found in ADDRESS.find_iter(text) {
        let (before, address) = (Escaped(&text[end..found.start()]), Escaped(found.as_str()));
        html += &format!("{before}<a rel=noreferrer href=\"{address}\">{address}</a>");
        end = found.end();
    }
    html + &Escaped(&text[end..]).to_string()
}

/// An `id` of `words` that is safe in an attribute and in an address.
fn anchor(words: &str) -> String {
    words.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-")
}

fn tag(class: &str, text: impl Display) -> String {
    format!(" <span class='tag {class}'>{}</span>", Escaped(&text.to_string()))
}

/// Labels and their values, less those that are empty.
fn write_facts(out: &mut Formatter, facts: &[(&str, &str)]) -> fmt::Result {
    let mut facts = facts.iter().filter(|(_, value)| !value.is_empty());
    writeln!(out, "<table>")?;
    facts.try_for_each(|(label, value)| writeln!(out, "<tr><th>{label}<td>{}", linked(value)))?;
    writeln!(out, "</table>")
}
