//! Annotations and a step summary for GitHub Actions.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console::masked;
use super::event::Event;
use super::failure_text::attribution;
use super::html::without_values_in_html;
use super::markup::Escaped;
use super::run_summary::{Digest, Fault};
use super::tally::Summary;
use super::{Sink, counted};

/// GitHub shows ten annotations of a kind for each step, and takes a summary of up to 1 MiB.
const MAX_ANNOTATIONS: usize = 10;
const MAX_ROWS: usize = 50;
const MAX_CHARACTERS: usize = 2000;

pub struct Actions {
    step_summary: Option<PathBuf>,
    digest: Digest,
}

fn annotation(level: &str, title: &str, message: &str) -> String {
    let encode = |text: &str| cut(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    format!(
        "::{level} title={}::{}\n",
        encode(title).replace(':', "%3A").replace(',', "%2C"),
        encode(message)
    )
}

/// No flag asks for it, and a job's container often lacks the file, so it may not cost the verdict.
pub fn add_to_step_summary(path: &Path, html: &str) {
    let _ = File::options()
        .create(true)
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(html.as_bytes()));
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_CHARACTERS)]
}

impl Actions {
    pub fn new(step_summary: Option<PathBuf>) -> Self {
        Self {
            step_summary,
            digest: Digest::default(),
        }
    }

    fn annotations(&self) -> String {
        let faults = self
            .digest
            .faults
            .iter()
            .map(|Fault { message, .. }| annotation("error", "sparse-test", message));
        let failures = self.digest.groups.iter().filter_map(|group| {
            let (case, failure) = group.failures().next()?;
            let title = format!("{}: {} in {}", group.routine, group.cause, counted(group.count, "case"));
            Some(annotation(
                "error",
                &title,
                &[&case.name, &failure.message, &attribution(failure), &failure.rerun]
                    .map(String::as_str)
                    .join("\n"),
            ))
        });
        let flaky = self
            .digest
            .flaky
            .iter()
            .take(MAX_ANNOTATIONS)
            .map(|name| annotation("warning", "intermittent", &masked(name)));
        faults.chain(failures).take(MAX_ANNOTATIONS).chain(flaky).collect()
    }

    /// One HTML block with no blank line in it, so that nothing in it is read as Markdown.
    fn summary(&self) -> String {
        let Digest {
            run,
            summary:
                Summary {
                    passed,
                    failed,
                    skipped,
                    not_run,
                    ..
                },
            ..
        } = &self.digest;
        let mut text = format!(
            "\n<div><h3>sparse-test, shard {}: {}</h3>\n",
            run.shard,
            Escaped(&self.digest.verdict())
        );
        let _ = writeln!(
            text,
            "<p>{passed} passed, {failed} failed, {skipped} skipped, {not_run} not run. {} on {}</p>",
            Escaped(&run.library),
            Escaped(&run.host)
        );
        text += &without_values_in_html(&self.digest);
        self.digest
            .faults
            .iter()
            .take(MAX_ROWS)
            .for_each(|Fault { message, .. }| _ = writeln!(text, "<pre>{}</pre>", Escaped(cut(message))));
        for group in self.digest.groups.iter().take(MAX_ROWS) {
            let Some((_, failure)) = group.failures().next() else {
                continue;
            };
            let (routine, message, rerun) = (
                Escaped(&group.routine),
                Escaped(cut(&failure.message)),
                Escaped(cut(&failure.rerun)),
            );
            let _ = writeln!(
                text,
                "<p><b>{routine}</b>: {} in {} ({})</p><pre>{message}</pre><pre>{rerun}</pre>",
                group.cause,
                counted(group.count, "case"),
                Escaped(cut(&self.digest.extent_of(group)))
            );
        }
        for (reason, count) in self.digest.skips.iter().take(MAX_ROWS) {
            let _ = writeln!(text, "<p>{count} skipped: {}</p>", Escaped(cut(reason)));
        }
        text + "</div>\n\n"
    }
}

impl Sink for Actions {
    fn event(&mut self, event: &Event) {
        self.digest.event(event);
        if let Event::Summary(_) = event {
            let _ = io::stdout().write_all(self.annotations().as_bytes());
            self.step_summary
                .iter()
                .for_each(|path| add_to_step_summary(path, &self.summary()));
        }
    }
}
