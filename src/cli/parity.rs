//! The `parity` subcommand, which compares an upstream program's list of cases with ours, routine by routine.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use rustc_hash::FxHashSet;

use super::args::ParityArgs;
use super::error::{CliError, CommandResult, Context};
use super::output::print_lines;
use super::program::Program;
use super::setup::selection;
use crate::cases::plan::Plan;
use crate::os::text;
use crate::report::event::routine_of;
use crate::report::table::{Align, Table};
use crate::report::{Exit, entry_or_default};
use crate::suite::filter::Filter;
use crate::suite::library::Library;

const MAX_LINE_BYTES: u64 = 1 << 20;
const MAX_LINES: usize = 50_000_000;

pub fn parity(program: &Program, args: &ParityArgs) -> CommandResult {
    let path = &args.list;
    let filter = Filter::new(&args.filter, None);
    let mut listed = open_list(path).context(|| format!("cannot read {}", path.display()))?;
    listed.retain(|name| filter.selects(name));
    if listed.is_empty() {
        return Err(CliError::invalid(format!(
            "{} lists no selected case; make it with the old binary's --gtest_list_tests",
            path.display()
        )));
    }
    let mut selection = selection(program, &args.suites, filter)?;
    selection.library = only_library(&listed);
    let rows = compare(listed, &Plan::build(&selection)?);
    print_lines(table(&rows).lines())?;
    let is_any_missing = rows.values().any(|row| row.missing > 0);
    Ok(if is_any_missing { Exit::Failed } else { Exit::Passed })
}

fn open_list(path: &Path) -> io::Result<FxHashSet<String>> {
    if path.as_os_str() == "-" {
        read_list(io::stdin().lock())
    } else {
        read_list(File::open(path)?)
    }
}

/// Returns the full names in the output of `--gtest_list_tests`.
///
/// It ignores `# GetParam()` comments, banners, and whatever a library printed in between.
fn read_list(input: impl Read) -> io::Result<FxHashSet<String>> {
    let mut input = BufReader::new(text::decoded(input)?);
    let mut line = String::new();
    let mut names = FxHashSet::default();
    let mut test_suite: Option<String> = None;
    for _ in 0..MAX_LINES {
        line.clear();
        let len = (&mut input).take(MAX_LINE_BYTES).read_line(&mut line)?;
        if len == 0 {
            return Ok(names);
        }
        if len as u64 == MAX_LINE_BYTES {
            return Err(io::Error::other(format!(
                "a line exceeds the limit of {MAX_LINE_BYTES} bytes"
            )));
        }
        let text = line.split('#').next().unwrap_or_default().trim_end();
        let mut words = text.split_whitespace();
        let Some(first_word) = words.next() else { continue };
        let is_only_word = words.next().is_none();
        let is_test = if is_only_word {
            text.starts_with(char::is_whitespace)
        } else {
            // A library's message may start on the same line as a name.
            text.starts_with(' ') && first_word.contains('/')
        };
        if is_test && let Some(test_suite) = &test_suite {
            names.insert(format!("{test_suite}{first_word}"));
        } else if is_only_word && first_word.ends_with('.') {
            test_suite = Some(first_word.to_owned());
        }
    }
    Err(io::Error::other(format!("it exceeds the limit of {MAX_LINES} lines")))
}

/// Returns the library that `names` belong to, unless they could belong to several or to none.
fn only_library(names: &FxHashSet<String>) -> Option<Library> {
    let libraries: Vec<Library> = Library::ALL
        .iter()
        .copied()
        .filter(|library| names.iter().any(|name| library.could_name(name)))
        .collect();
    if let [only] = libraries[..] { Some(only) } else { None }
}

/// The numbers of cases of one routine.
#[derive(Default)]
struct Row {
    /// The cases in upstream's list.
    listed: usize,
    /// The listed cases that we do not have.
    missing: usize,
    /// The listed cases that we have, but skip on every machine.
    never_run: usize,
    only_here: usize,
    /// The missing name that sorts first.
    first_missing: Option<String>,
}

fn compare(mut listed: FxHashSet<String>, plan: &Plan) -> BTreeMap<String, Row> {
    let mut rows = BTreeMap::<String, Row>::new();
    for name in &listed {
        entry_or_default(&mut rows, routine_of(name)).listed += 1;
    }
    for index in 0..plan.len() {
        let case = plan.case(index);
        let row = entry_or_default(&mut rows, &case.target.routine);
        let was_listed = listed.remove(&case.name());
        if !was_listed {
            row.only_here += 1;
        } else if case.unconditional_skip_reason().is_some() {
            row.never_run += 1;
        }
    }
    for name in listed {
        let row = entry_or_default(&mut rows, routine_of(&name));
        row.missing += 1;
        if row.first_missing.as_ref().is_none_or(|first| name < *first) {
            row.first_missing = Some(name);
        }
    }
    rows
}

fn table(rows: &BTreeMap<String, Row>) -> Table {
    let mut table = Table::with_headings([
        ("routine", Align::Left),
        ("old", Align::Right),
        ("missing", Align::Right),
        ("never run", Align::Right),
        ("only here", Align::Right),
        ("", Align::Left),
    ]);
    let mut all = Row::default();
    for (routine, row) in rows {
        table.add_row(cells(routine, row));
        all.listed += row.listed;
        all.missing += row.missing;
        all.never_run += row.never_run;
        all.only_here += row.only_here;
    }
    table.add_row(cells("all", &all));
    table
}

fn cells(label: &str, row: &Row) -> Vec<String> {
    let mut cells = vec![label.to_owned()];
    cells.extend([row.listed, row.missing, row.never_run, row.only_here].map(|count| count.to_string()));
    if let Some(name) = &row.first_missing {
        cells.push(format!("such as {name}"));
    }
    cells
}
