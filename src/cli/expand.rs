//! The `expand` subcommand, which prints the records of suites before any case is named or filtered out.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::args::ExpandArgs;
use super::error::{CliError, CommandResult};
use super::output::{print, print_note};
use super::program::Program;
use crate::report::Exit;
use crate::routines;
use crate::suite::expand::{Case, Consumer, Expander, Route};
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::record::Catalog;

pub fn expand(program: &Program, args: &ExpandArgs) -> CommandResult {
    // A mistake in a suite is kept apart from an error in writing, which `print` handles.
    let mut expanded = Ok(());
    print(|out| {
        let mut printer = RecordPrinter::new(out, args.count);
        expanded = expand_into(&mut printer, program, args);
        printer.written
    })?;
    expanded?;
    Ok(Exit::Passed)
}

fn expand_into(printer: &mut RecordPrinter, program: &Program, args: &ExpandArgs) -> Result<(), CliError> {
    let include_directories = program.include_directories(&args.suites);
    let mut expander = Expander::default();
    for input in program.suite_inputs(&args.suites)? {
        expander.expand(&input, &include_directories, printer)?;
    }

    let mut warnings = Vec::new();
    for (key, ignored) in &expander.ignored_keys {
        warnings.push(format!(
            "{}: unknown key `{key}`{}",
            ignored.first_location, ignored.suggestion
        ));
    }
    warnings.extend(expander.describe_warnings());
    if let Some(routine) = &printer.first_unknown_routine {
        warnings.push(format!("unknown routine `{routine}`"));
    }
    for warning in &warnings {
        if args.suites.strict {
            return Err(CliError::strict(warning));
        }
        print_note(warning);
    }

    if args.count {
        printer.written = printer.write_counts(&expander.catalog);
    }
    Ok(())
}

/// Prints each record as it is expanded, or only counts it.
struct RecordPrinter<'a> {
    out: &'a mut dyn Write,
    only_counts: bool,
    /// The first error in writing. Nothing is written after it.
    written: io::Result<()>,
    /// The number of records for each function and category. The key holds their ids in the catalog's strings.
    counts: BTreeMap<[u64; 2], usize>,
    first_unknown_routine: Option<String>,
}

impl<'a> RecordPrinter<'a> {
    fn new(out: &'a mut dyn Write, only_counts: bool) -> Self {
        Self {
            out,
            only_counts,
            written: Ok(()),
            counts: BTreeMap::new(),
            first_unknown_routine: None,
        }
    }

    fn write_counts(&mut self, catalog: &Catalog) -> io::Result<()> {
        let by_name: BTreeMap<_, _> = self
            .counts
            .iter()
            .map(|(ids, count)| (ids.map(|id| catalog.strings.get(id)), count))
            .collect();
        for ([function, category], count) in by_name {
            writeln!(self.out, "{function}\t{category}\t{count}")?;
        }
        Ok(())
    }
}

impl Consumer for RecordPrinter<'_> {
    fn route(&mut self, library: Library, function: &str) -> Option<Route> {
        if self.first_unknown_routine.is_none() && routines::find(library, function).is_none() {
            self.first_unknown_routine = Some(function.into());
        }
        Some(Route {
            target: 0,
            strides: routines::stride_rule(library, function),
            min_leading: routines::leading_dimension_rule(library, function),
        })
    }

    fn take(&mut self, case: Case, catalog: &Catalog) {
        if self.only_counts {
            let schema = &catalog.schemas[case.schema];
            let id_of = |field| schema.slot(field).map_or(0, |slot| case.words[slot]);
            let key = [Field::Function, Field::Category].map(id_of);
            *self.counts.entry(key).or_default() += 1;
        } else if self.written.is_ok() {
            let mut packed = Vec::new();
            catalog.pack(case.schema, case.words, &mut packed);
            self.written = writeln!(self.out, "- {}", catalog.unpack(&packed).0);
        }
    }
}
