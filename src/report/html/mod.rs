//! The pages of `--html`. Each is one file that loads nothing, and grows with the number of routines, not of cases.
//!
//! `run`, `comparison` and `history` each build a [`Page`]; `faults` and `charts` are sections of a run's page. All
//! markup comes from `maud` templates, which escape every value that they are given.

mod charts;
mod comparison;
mod faults;
mod history;
mod run;

use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

pub use charts::passes_without_values;
use maud::{Markup, PreEscaped, html};
use regex::Regex;
pub use run::Report;

use super::error::{ReportError, cannot_write};
use super::output_file::{FileKind, HTML_DOCTYPE};

/// The page's Content Security Policy. It lets only `search.js` run, by the hash that `build.rs` computes.
const SECURITY_POLICY: &str = concat!(
    "default-src 'none'; style-src 'unsafe-inline'; script-src '",
    env!("SEARCH_SCRIPT_HASH"),
    "'"
);

/// A part of a page that the menu links to. It is left out if its content is empty.
struct Section {
    id: &'static str,
    title: String,
    content: Markup,
}

impl Section {
    fn new(id: &'static str, title: impl Into<String>, content: Markup) -> Self {
        Self {
            id,
            title: title.into(),
            content,
        }
    }
}

/// A whole page, which `Display` renders as HTML.
pub struct Page {
    title: String,
    headline: String,
    is_red: bool,
    /// The paragraphs under the headline.
    introduction: Markup,
    sections: Vec<Section>,
}

impl Page {
    pub fn write(&self, path: &Path) -> Result<(), ReportError> {
        let mut file = FileKind::HtmlReport.create(path)?;
        file.write_all(self.to_string().as_bytes())
            .map_err(|error| cannot_write(path, error))
    }

    fn body(&self) -> Markup {
        let sections: Vec<&Section> = self
            .sections
            .iter()
            .filter(|section| !section.content.0.is_empty())
            .collect();
        html! {
            header {
                h1 class=(if self.is_red { "red" } else { "green" }) { (self.headline) }
                (self.introduction)
            }
            nav {
                @for section in &sections {
                    a href={ "#" (section.id) } { (section.title) }
                }
                input id="search" type="search" placeholder="Search" aria-label="Search" hidden;
            }
            p id="found" class="aside" role="status" {}
            @for section in &sections {
                section id=(section.id) {
                    h2 { (section.title) }
                    (section.content)
                }
            }
            script { (PreEscaped(include_str!("search.js"))) }
        }
    }
}

impl Display for Page {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let page = html! {
            (PreEscaped(HTML_DOCTYPE))
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    meta http-equiv="Content-Security-Policy" content=(SECURITY_POLICY);
                    title { "sparse-test: " (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { (self.body()) }
            }
        };
        writeln!(out, "{}", page.into_string())
    }
}

/// Renders text with its web addresses as links, such as the ticket in an exclusion's reason.
fn with_links(text: &str) -> Markup {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"https?://[\w./?=&%#+~:-]*[\w/]").expect("the pattern is valid"));
    let mut addresses = ADDRESS.find_iter(text).map(|address| address.as_str());
    html! {
        @for plain_text in ADDRESS.split(text) {
            (plain_text)
            @if let Some(address) = addresses.next() {
                a rel="noreferrer" href=(address) { (address) }
            }
        }
    }
}

/// Turns `words` into an element id that is also valid in a link.
fn element_id(words: &str) -> String {
    words.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
}

/// Renders the `#` by which a row can be linked to.
fn permalink(id: &str) -> Markup {
    html! { a class="anchor" href={ "#" (id) } aria-label="Link" { "#" } }
}
