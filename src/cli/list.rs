//! `--list` and `--gtest_list_tests`.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use crate::cases::plan::{Case, Plan, naming_threads};
use crate::os::parallel::in_parallel;
use crate::report::error::{ReportError, cannot_write};
use crate::report::event::split_name;
use crate::report::googletest::Format;
use crate::report::markup::Escaped;

pub fn full_names(plan: &Plan, cases: &[u32], out: &mut dyn Write) -> io::Result<()> {
    for_each_name(plan, cases, |name| writeln!(out, "{name}"))
}

/// Each test suite on a line of its own, then its tests, indented.
pub fn as_googletest(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let mut current = String::new();
    for_each_name(plan, &Vec::from_iter(0..plan.len() as u32), |name| {
        let (suite, test) = split_name(name);
        if suite != current {
            current = suite.into();
            writeln!(out, "{suite}.")?;
        }
        writeln!(out, "  {test}")
    })
}

/// GoogleTest's XML or JSON of a list, which has names and places but no results.
pub fn as_report(plan: &Plan, format: Format, path: &Path) -> Result<(), ReportError> {
    let mut out = io::BufWriter::new(format.file_kind().create(path)?);
    let mut write = || {
        let mut suites = Vec::<(String, Vec<usize>)>::new();
        for index in 0..plan.len() {
            let name = plan.case(index).name();
            let suite = split_name(&name).0;
            match suites.iter_mut().rfind(|(own, _)| own == suite) {
                Some((_, cases)) => cases.push(index),
                None => suites.push((suite.into(), vec![index])),
            }
        }
        match format {
            Format::Xml => write_xml(plan, &suites, &mut out),
            Format::Json => write_json(plan, &suites, &mut out),
        }?;
        out.flush()
    };
    write().map_err(|error| cannot_write(path, error))
}

/// The file and the line of a case's test.
fn source_of<'a>(case: &Case<'a>) -> (&'a str, u32) {
    case.place
        .rsplit_once(':')
        .and_then(|(file, line)| Some((file, line.parse().ok()?)))
        .unwrap_or((case.place, 0))
}

fn write_xml(plan: &Plan, suites: &[(String, Vec<usize>)], out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"{}\" name=\"AllTests\">",
        plan.len()
    )?;
    for (suite, cases) in suites {
        writeln!(
            out,
            "  <testsuite name=\"{}\" tests=\"{}\">",
            Escaped(suite),
            cases.len()
        )?;
        for case in cases.iter().map(|&index| plan.case(index)) {
            let (name, record, (file, line)) = (case.name(), case.record.to_string(), source_of(&case));
            let [name, record, file] = [split_name(&name).1, &record, file].map(Escaped);
            writeln!(
                out,
                "    <testcase name=\"{name}\" value_param=\"{record}\" file=\"{file}\" line=\"{line}\" />"
            )?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn write_json(plan: &Plan, suites: &[(String, Vec<usize>)], out: &mut dyn Write) -> io::Result<()> {
    let comma = |place: usize| if place > 0 { "," } else { "" };
    write!(
        out,
        "{{\"tests\": {}, \"name\": \"AllTests\", \"testsuites\": [",
        plan.len()
    )?;
    for (place, (suite, cases)) in suites.iter().enumerate() {
        write!(
            out,
            "{}\n  {{\"name\": {}, \"tests\": {}, \"testsuite\": [",
            comma(place),
            json!(suite),
            cases.len()
        )?;
        for (place, case) in cases.iter().map(|&index| plan.case(index)).enumerate() {
            let (name, (file, line)) = (case.name(), source_of(&case));
            let test = json!({"name": split_name(&name).1, "value_param": case.record.to_string(), "file": file, "line": line});
            write!(out, "{}\n    {test}", comma(place))?;
        }
        write!(out, "]}}")?;
    }
    writeln!(out, "]}}")
}

fn for_each_name(plan: &Plan, cases: &[u32], mut visit: impl FnMut(&str) -> io::Result<()>) -> io::Result<()> {
    const PIECE: usize = 4096;
    let names = |piece: &[u32]| Vec::from_iter(piece.iter().map(|&index| plan.case(index as usize).name()));
    let mut batches = cases
        .chunks(8 * PIECE)
        .map(|batch| in_parallel(batch.chunks(PIECE), naming_threads(), names));
    batches.try_for_each(|batch| batch.iter().flatten().try_for_each(|name| visit(name)))
}
