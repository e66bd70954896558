//! The `compare` subcommand, which shows what changed from one run to another.

use super::args::CompareArgs;
use super::error::CommandResult;
use super::output::print_text;
use super::output_files::{check_not_overwriting, step_summary_path};
use crate::report::compare::Comparison;
use crate::report::github::append_to_step_summary;
use crate::report::html::Page;

pub fn compare(args: &CompareArgs) -> CommandResult {
    if let Some(path) = &args.html {
        check_not_overwriting(path, &[&args.old, &args.new])?;
    }
    let comparison = Comparison::read(&args.old, &args.new)?;
    if let Some(path) = &args.html {
        Page::of_comparison(&comparison).write(path)?;
    }
    if let Some(path) = step_summary_path() {
        append_to_step_summary(&path, &comparison.step_summary());
    }
    print_text(&comparison.to_string())?;
    Ok(comparison.exit())
}
