//! `parity`: compares an old binary's list of cases with ours, by routine.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};

use rustc_hash::FxHashSet;

use super::args::ParityArgs;
use super::output::print_inert;
use super::program::Program;
use super::setup::selection;
use super::usage::{CommandResult, Usage};
use crate::cases::plan::Plan;
use crate::os::text;
use crate::report::event::routine_of;
use crate::report::run_summary::slot;
use crate::report::tally::Exit;
use crate::suite::filter::Filter;
use crate::suite::schema::Library;

#[derive(Default)]
struct Row {
    old: usize,
    missing: usize,
    /// Listed under the same name, but skipped on every machine.
    never_run: usize,
    new: usize,
    first_missing: Option<String>,
}

const MAX_LINE: u64 = 1 << 20;
const MAX_LINES: usize = 50_000_000;

/// The full names in GoogleTest's listing. `# GetParam()` comments are passed over, and so are banners and what a
/// library printed, wherever they fall.
fn read_list(input: impl Read) -> io::Result<FxHashSet<String>> {
    let (mut input, mut line) = (BufReader::new(text::decoded(input)?), String::new());
    let (mut names, mut suite) = (FxHashSet::default(), None::<String>);
    for _ in 0..MAX_LINES {
        line.clear();
        match (&mut input).take(MAX_LINE).read_line(&mut line)? as u64 {
            0 => return Ok(names),
            MAX_LINE => return Err(io::Error::other(format!("a line passes the limit of {MAX_LINE} bytes"))),
            _ => {}
        }
        let text = line.split('#').next().unwrap_or_default().trim_end();
        let mut words = text.split_whitespace();
        match (words.next(), words.next(), &suite) {
            (Some(test), None, Some(suite)) if test != text => drop(names.insert(format!("{suite}{test}"))),
            (Some(word), None, _) if word.ends_with('.') => suite = Some(word.to_owned()),
            // A library's message may start on the line of a name.
            (Some(test), Some(_), Some(suite)) if test.contains('/') && text.starts_with(' ') => {
                names.insert(format!("{suite}{test}"));
            }
            _ => {}
        }
    }
    Err(io::Error::other(format!("it passes the limit of {MAX_LINES} lines")))
}

pub fn parity(program: &Program, args: &ParityArgs) -> CommandResult {
    let path = &args.list;
    let read = || {
        if path.as_os_str() == "-" {
            read_list(io::stdin().lock())
        } else {
            read_list(std::fs::File::open(path)?)
        }
    };
    let mut old = read().map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let filter = Filter::new(&args.filter, None);
    old.retain(|name| filter.selects(name));
    if old.is_empty() {
        return Err(Usage::Refused(format!(
            "{} lists no selected case; make it with the old binary's --gtest_list_tests",
            path.display()
        )));
    }
    let mut selection = selection(program, &args.suites, filter)?;
    let named: Vec<Library> = Library::ALL
        .iter()
        .copied()
        .filter(|library| old.iter().any(|name| library.could_name(name)))
        .collect();
    selection.library = if let [only] = named[..] { Some(only) } else { None };
    let (plan, mut rows) = (Plan::build(&selection)?, BTreeMap::<String, Row>::new());
    old.iter().for_each(|name| slot(&mut rows, routine_of(name)).old += 1);
    for case in (0..plan.len()).map(|index| plan.case(index)) {
        let (row, is_old) = (slot(&mut rows, &case.target.routine), old.remove(&case.name()));
        row.new += usize::from(!is_old);
        row.never_run += usize::from(is_old && case.never_runs().is_some());
    }
    for name in old {
        let row = slot(&mut rows, routine_of(&name));
        row.missing += 1;
        row.first_missing = row.first_missing.take().into_iter().chain([name]).min();
    }
    let total = |count: fn(&Row) -> usize| rows.values().map(count).sum::<usize>();
    let missing = total(|row| row.missing);
    print_inert(|out| {
        writeln!(
            out,
            "{:36}{:>9}{:>9}{:>11}{:>11}",
            "routine", "old", "missing", "never run", "only here"
        )?;
        for (
            routine,
            Row {
                old,
                missing,
                never_run,
                new,
                first_missing,
            },
        ) in &rows
        {
            let example = first_missing
                .as_ref()
                .map(|name| format!("  such as {name}"))
                .unwrap_or_default();
            writeln!(out, "{routine:36}{old:9}{missing:9}{never_run:11}{new:11}{example}")?;
        }
        writeln!(
            out,
            "{:36}{:9}{missing:9}{:11}{:11}",
            "all",
            total(|row| row.old),
            total(|row| row.never_run),
            total(|row| row.new)
        )
    })?;
    Ok(if missing == 0 { Exit::Passed } else { Exit::Failed })
}
