//! `parity`: compares an old binary's list of cases with ours, by routine.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};

use rustc_hash::FxHashSet;

use super::args::ParityArgs;
use super::output::print;
use super::program::Program;
use super::setup::selection;
use super::usage::{CommandResult, Usage};
use crate::report::digest::slot;
use crate::report::event::routine_of;
use crate::report::tally::Exit;
use crate::select::filter::Filter;
use crate::select::plan::Plan;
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

/// The full names in GoogleTest's listing. Banners and `# GetParam()` comments are passed over.
fn read_list(input: impl BufRead) -> io::Result<FxHashSet<String>> {
    let (mut names, mut suite) = (FxHashSet::default(), None::<String>);
    for line in input.lines() {
        let line = line?;
        let text = line.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default().trim_end();
        match (text.strip_prefix("  "), &suite) {
            _ if text.is_empty() => {}
            (Some(test), Some(suite)) if !test.contains(' ') => drop(names.insert(format!("{suite}{test}"))),
            _ => suite = Some(text.to_owned()).filter(|text| text.ends_with('.') && !text.contains(' ')),
        }
    }
    Ok(names)
}

pub fn parity(program: &Program, args: &ParityArgs) -> CommandResult {
    let path = &args.list;
    let read = || {
        if path.as_os_str() == "-" {
            read_list(io::stdin().lock())
        } else {
            read_list(BufReader::new(std::fs::File::open(path)?))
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
    let named: Vec<Library> =
        Library::ALL.iter().copied().filter(|library| old.iter().any(|name| library.could_name(name))).collect();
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
    print(|out| {
        writeln!(out, "{:36}{:>9}{:>9}{:>11}{:>11}", "routine", "old", "missing", "never run", "only here")?;
        for (routine, Row { old, missing, never_run, new, first_missing }) in &rows {
            let example = first_missing.as_ref().map(|name| format!("  such as {name}")).unwrap_or_default();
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
