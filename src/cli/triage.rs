//! The `triage` subcommand, which says whether each fault of many runs follows a machine or a build.

use super::args::TriageArgs;
use super::error::CommandResult;
use super::output::print_text;
use crate::report::copies::without_copies;
use crate::report::triage::Triage;
use crate::report::{Exit, journal};

pub fn triage(args: &TriageArgs) -> CommandResult {
    let journals = without_copies(&journal::find_all(&args.journals)?)?;
    let triage = Triage::read(&journals, args.order.file.as_deref())?;
    print_text(&triage.to_string())?;
    Ok(Exit::Passed)
}
