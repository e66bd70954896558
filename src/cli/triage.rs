//! The `triage` subcommand, which says whether each fault of many runs follows a machine or a build.

use super::args::TriageArgs;
use super::error::CommandResult;
use super::output::{print_note, print_text};
use crate::report::Exit;
use crate::report::triage::{Inputs, LabelPatterns, Triage};

pub fn triage(args: &TriageArgs) -> CommandResult {
    let patterns = LabelPatterns {
        runner: args.runner_pattern.clone(),
        build: args.build_pattern.clone(),
    };
    let inputs = Inputs::find(&args.runs, &patterns)?;
    for note in &inputs.notes {
        print_note(note);
    }
    let triage = Triage::of(&inputs, args.order.file.as_deref())?;
    print_text(&triage.to_string())?;
    Ok(Exit::Passed)
}
