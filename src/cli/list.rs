//! `--list` and `--gtest_list_tests`.

use std::io::{self, Write};

use crate::data::parallel::in_parallel;
use crate::report::event::split_name;
use crate::select::plan::{Plan, naming_threads};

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

fn for_each_name(plan: &Plan, cases: &[u32], mut visit: impl FnMut(&str) -> io::Result<()>) -> io::Result<()> {
    const PIECE: usize = 4096;
    let names = |piece: &[u32]| Vec::from_iter(piece.iter().map(|&index| plan.case(index as usize).name()));
    let mut batches = cases.chunks(8 * PIECE).map(|batch| in_parallel(batch.chunks(PIECE), naming_threads(), names));
    batches.try_for_each(|batch| batch.iter().flatten().try_for_each(|name| visit(name)))
}
