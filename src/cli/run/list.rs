//! Implements `--list` and `--gtest_list_tests`.

use std::io::{self, Write};
use std::path::Path;

use crate::cases::plan::{Plan, naming_threads};
use crate::os::parallel::parallel_map;
use crate::report::error::ReportError;
use crate::report::event::split_name;
use crate::report::googletest::{self, Format, ListedSuite, ListedTest};

/// Writes the full name of each of `cases` on a line of its own.
pub fn write_full_names(out: &mut dyn Write, plan: &Plan, cases: &[u32]) -> io::Result<()> {
    for_each_name(plan, cases, |name| writeln!(out, "{name}"))
}

/// Writes all names in GoogleTest's layout: each test suite on a line of its own, and then its tests, indented.
pub fn write_by_test_suite(out: &mut dyn Write, plan: &Plan) -> io::Result<()> {
    let all_cases: Vec<u32> = (0..plan.len() as u32).collect();
    let mut current_suite = String::new();
    for_each_name(plan, &all_cases, |name| {
        let (suite, test) = split_name(name);
        if suite != current_suite {
            current_suite = suite.into();
            writeln!(out, "{suite}.")?;
        }
        writeln!(out, "  {test}")
    })
}

/// Writes all cases to `path`, as GoogleTest's XML or JSON list of tests.
pub fn write_report(plan: &Plan, format: Format, path: &Path) -> Result<(), ReportError> {
    let mut suites: Vec<ListedSuite> = Vec::new();
    for index in 0..plan.len() {
        let name = plan.case(index).name();
        let (suite_name, _) = split_name(&name);
        match suites.iter_mut().rfind(|suite| suite.name == suite_name) {
            Some(suite) => suite.tests.push(index),
            None => suites.push(ListedSuite {
                name: suite_name.into(),
                tests: vec![index],
            }),
        }
    }
    googletest::write_list(format, path, &suites, &|index| listed_test(plan, index))
}

fn listed_test(plan: &Plan, index: usize) -> ListedTest<'_> {
    let case = plan.case(index);
    let (file, line) = split_file_and_line(case.location).unwrap_or((case.location, 0));
    ListedTest {
        name: split_name(&case.name()).1.into(),
        value_param: case.record.to_string(),
        file,
        line,
    }
}

fn split_file_and_line(location: &str) -> Option<(&str, u32)> {
    let (file, line) = location.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}

/// Calls `visit` with the name of each case, in order. The names are made in parallel, a batch at a time.
fn for_each_name(plan: &Plan, cases: &[u32], mut visit: impl FnMut(&str) -> io::Result<()>) -> io::Result<()> {
    const CHUNK_SIZE: usize = 4096;
    const CHUNKS_PER_BATCH: usize = 8;
    let names_of =
        |chunk: &[u32]| -> Vec<String> { chunk.iter().map(|&index| plan.case(index as usize).name()).collect() };
    for batch in cases.chunks(CHUNKS_PER_BATCH * CHUNK_SIZE) {
        let names = parallel_map(batch.chunks(CHUNK_SIZE), naming_threads(), names_of);
        for name in names.iter().flatten() {
            visit(name)?;
        }
    }
    Ok(())
}
