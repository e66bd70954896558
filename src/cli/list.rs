//! `--list` and `--gtest_list_tests`.

use std::io::{self, Write};

use crate::report::event::split_name;
use crate::select::plan::Plan;

pub fn full_names(plan: &Plan, cases: &[u32], out: &mut dyn Write) -> io::Result<()> {
    cases.iter().try_for_each(|&index| writeln!(out, "{}", plan.case(index as usize).name()))
}

/// Each test suite on a line of its own, then its tests, indented.
pub fn as_googletest(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let mut current = String::new();
    for index in 0..plan.len() {
        let name = plan.case(index).name();
        let (suite, test) = split_name(&name);
        if suite != current {
            current = suite.into();
            writeln!(out, "{suite}.")?;
        }
        writeln!(out, "  {test}")?;
    }
    Ok(())
}
