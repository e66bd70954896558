//! `expand`: the records of suites, before any name is given or any case is dropped.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::args::ExpandArgs;
use super::output::print;
use super::program::Program;
use super::usage::{CommandResult, Usage};
use crate::report::tally::Exit;
use crate::routines;
use crate::suite::expand::{Case, Consumer, Expander, Route};
use crate::suite::field::Field;
use crate::suite::record::Catalog;
use crate::suite::schema::Library;

struct Records<'a> {
    /// `None` when only counting.
    out: Option<&'a mut dyn Write>,
    written: io::Result<()>,
    /// By the numbers of the function's and the category's text.
    counts: BTreeMap<[u64; 2], usize>,
    unknown: Option<String>,
}

impl Consumer for Records<'_> {
    fn route(&mut self, library: Library, function: &str) -> Option<Route> {
        if routines::find(library, function).is_none() {
            self.unknown
                .get_or_insert_with(|| format!("unknown routine `{function}`"));
        }
        Some(Route {
            target: 0,
            strides: routines::stride_rule(library, function),
            tight: routines::tight_rule(library, function),
        })
    }

    fn take(&mut self, case: Case, catalog: &Catalog) {
        let word = |field| {
            catalog.schemas[case.schema]
                .slot(field)
                .map_or(0, |slot| case.words[slot])
        };
        *self
            .counts
            .entry([Field::Function, Field::Category].map(word))
            .or_default() += 1;
        if let (Some(out), Ok(())) = (&mut self.out, &self.written) {
            let mut packed = Vec::new();
            catalog.pack(case.schema, case.words, &mut packed);
            self.written = writeln!(out, "- {}", catalog.unpack(&packed).0);
        }
    }
}

pub fn expand(program: &Program, args: &ExpandArgs) -> CommandResult {
    let (inputs, includes) = (program.inputs(&args.suites)?, program.include_directories(&args.suites));
    let mut outcome = Ok(Exit::Passed);
    print(|out| {
        let mut expander = Expander::default();
        let mut records = Records {
            out: (!args.count).then_some(&mut *out),
            written: Ok(()),
            counts: BTreeMap::new(),
            unknown: None,
        };
        if let Err(error) = inputs
            .iter()
            .try_for_each(|input| expander.expand(input, &includes, &mut records))
        {
            outcome = Err(error.into());
            return Ok(());
        }
        let Records {
            written,
            counts,
            unknown,
            ..
        } = records;
        let ignored = expander
            .ignored_keys
            .iter()
            .map(|(key, found)| format!("{}: unknown key `{key}`{}", found.first_place, found.suggestion));
        for note in ignored.chain(expander.describe_losses()).chain(unknown) {
            if args.suites.strict {
                outcome = Err(Usage::Refused(format!("{note} (refused because of --strict)")));
                return Ok(());
            }
            let _ = writeln!(io::stderr(), "Note: {note}");
        }
        let named = counts
            .into_iter()
            .map(|(texts, count)| (texts.map(|text| expander.catalog.strings.get(text)), count));
        let mut rows = named.filter(|_| args.count).collect::<BTreeMap<_, _>>().into_iter();
        written.and_then(|()| {
            rows.try_for_each(|([function, category], count)| writeln!(out, "{function}\t{category}\t{count}"))
        })
    })?;
    outcome
}
