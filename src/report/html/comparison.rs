//! The page of `compare`, which shows every group of cases that changed.

use maud::{Markup, html};

use super::{Page, Section, element_id, permalink, with_links};
use crate::report::compare::{ChangeList, Comparison};
use crate::report::{Exit, counted};

impl Page {
    /// Builds the page that compares two runs.
    pub fn of_comparison(comparison: &Comparison) -> Self {
        let introduction = html! {
            p id="counts" { "From " (comparison.old.label()) " to " (comparison.new.label()) }
            p class="aside" { "Other cases: " (comparison.other_cases.describe()) }
            @for note in &comparison.notes {
                p class="aside" { "Note: " (note) }
            }
        };
        let sections = comparison.changes.iter().map(|list| {
            let title = format!("{}: {}", list.change, list.cases());
            Section::new(list.change.html_id(), title, groups(list))
        });
        Self {
            title: comparison.headline(),
            headline: comparison.headline(),
            is_red: comparison.exit() != Exit::Passed,
            introduction,
            sections: sections.collect(),
        }
    }
}

fn groups(list: &ChangeList) -> Markup {
    html! {
        @for group in &list.groups {
            @let id = element_id(&format!("{}-{}", list.change.html_id(), group.example));
            details class="row" id=(id) {
                summary {
                    (permalink(&id)) " "
                    b { (counted(group.cases, "case")) } " of " (with_links(&group.description))
                }
                h3 { (group.example) }
                @if let Some(rerun) = &group.rerun {
                    pre class="rerun" { (rerun) }
                }
            }
        }
    }
}
