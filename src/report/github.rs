//! Annotations and a step summary for GitHub Actions.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use maud::{Markup, html};

use super::console::masked;
use super::event::Event;
use super::failure_text::attribution;
use super::html::passes_without_values;
use super::run_summary::RunSummary;
use super::{Sink, counted};

/// The number of annotations of one level that GitHub shows for a step.
const MAX_ANNOTATIONS: usize = 10;
// These two limits keep a step summary within the 1 MiB that GitHub accepts.
const MAX_ROWS: usize = 50;
const MAX_TEXT_BYTES: usize = 2000;

/// The sink that prints annotations, and appends to the step summary, when a run ends.
pub struct Actions {
    step_summary_path: Option<PathBuf>,
    summary: RunSummary,
}

impl Actions {
    pub fn new(step_summary_path: Option<PathBuf>) -> Self {
        Self {
            step_summary_path,
            summary: RunSummary::default(),
        }
    }
}

impl Sink for Actions {
    fn event(&mut self, event: &Event) {
        self.summary.event(event);
        if let Event::Summary(_) = event {
            let _ = io::stdout().write_all(annotations(&self.summary).as_bytes());
            if let Some(path) = &self.step_summary_path {
                append_to_step_summary(path, &step_summary(&self.summary));
            }
        }
    }
}

/// Appends `content` to the step summary at `path`, and ignores any error.
///
/// No flag asks for the summary, and a job's container often lacks its file, so it must not affect the verdict.
pub fn append_to_step_summary(path: &Path, content: &Markup) {
    // The file is Markdown, in which a blank line ends a block of HTML. So the block is kept on one line.
    let block = html! { div { (content) } }.into_string();
    let block = block.replace('\n', "&#10;").replace('\r', "&#13;");
    if let Ok(mut file) = File::options().create(true).append(true).open(path) {
        let _ = file.write_all(format!("\n{block}\n\n").as_bytes());
    }
}

fn annotations(summary: &RunSummary) -> String {
    let faults = summary
        .faults
        .iter()
        .map(|fault| annotation("error", "sparse-test", &fault.message));
    let failures = summary.groups.iter().filter_map(|group| {
        let (case, failure) = group.examples().next()?;
        let title = format!("{}: {} in {}", group.routine, group.cause, counted(group.count, "case"));
        let cause = attribution(failure);
        let message = format!("{}\n{}\n{cause}\n{}", case.name, failure.message, failure.rerun);
        Some(annotation("error", &title, &message))
    });
    let errors = faults.chain(failures).take(MAX_ANNOTATIONS);
    let warnings = summary
        .flaky
        .iter()
        .take(MAX_ANNOTATIONS)
        .map(|name| annotation("warning", "intermittent", &masked(name)));
    errors.chain(warnings).collect()
}

/// Returns the workflow command for one annotation.
fn annotation(level: &str, title: &str, message: &str) -> String {
    let title = percent_encode(title).replace(':', "%3A").replace(',', "%2C");
    format!("::{level} title={title}::{}\n", percent_encode(message))
}

fn percent_encode(text: &str) -> String {
    truncate(text)
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn truncate(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}

fn step_summary(summary: &RunSummary) -> Markup {
    let run = &summary.run;
    let bug_skips = summary.known_bugs.values().map(|bug| (&bug.skip_reason, bug.skipped()));
    let other_skips = summary.skips.iter().map(|(reason, &count)| (reason, count));
    let skips = bug_skips.chain(other_skips).filter(|&(_, count)| count > 0);
    html! {
        h3 { "sparse-test, shard " (run.shard) ": " (summary.verdict()) }
        p { (summary.totals) ". " (run.library) " on " (run.host) }
        (passes_without_values(summary))
        @for fault in summary.faults.iter().take(MAX_ROWS) {
            pre { (truncate(&fault.message)) }
        }
        @for group in summary.groups.iter().take(MAX_ROWS) {
            @if let Some((_, failure)) = group.examples().next() {
                p {
                    b { (group.routine) } ": " (group.cause) " in " (counted(group.count, "case"))
                    " (" (truncate(&summary.extent_of(group))) ")"
                }
                pre { (truncate(&failure.message)) }
                pre { (truncate(&failure.rerun)) }
            }
        }
        @for (reason, count) in skips.take(MAX_ROWS) {
            p { (count) " skipped: " (truncate(reason)) }
        }
    }
}
