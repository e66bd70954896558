//! Tells the user what became of the lines that `--from` read.

use crate::cases::replay::{ReplaySummary, UnusableLines};
use crate::report::{abbreviated_list, counted};

const MAX_LISTED_FUNCTIONS: usize = 12;

/// Lists the lines that gave no case, or returns `None` if there are none.
pub fn about_unusable_lines(unusable: &UnusableLines) -> Option<String> {
    if unusable.count == 0 {
        return None;
    }
    let lines = counted(unusable.count, "line");
    let mut note = format!("--from cannot use {lines}:\n  {}", unusable.shown.join("\n  "));
    if unusable.count > unusable.shown.len() {
        note += &format!("\n  and {} more", unusable.count - unusable.shown.len());
    }
    for advice in &unusable.advice {
        note += &format!("\n{advice}");
    }
    Some(note)
}

/// Says where the replayed cases come from, and how they may differ from the original calls.
pub fn about_replayed_cases(replay: &ReplaySummary) -> Vec<String> {
    let mut notes = vec![format!(
        "--from gives {}: {} of the suites, {} from records and calls",
        counted(replay.from_suites + replay.from_records, "case"),
        replay.from_suites,
        replay.from_records
    )];
    if replay.not_in_suites > 0 {
        notes.push(format!(
            "the suites lack {}, or differ in the parameters; the log's record is run, perhaps on other data \
             (--yaml names other suites)",
            counted(replay.not_in_suites, "named case")
        ));
    }
    for (remark, affected) in &replay.remarks {
        let calls = counted(affected.calls, "call");
        let functions = abbreviated_list(&affected.functions, MAX_LISTED_FUNCTIONS);
        notes.push(format!("{remark} ({calls} of {functions})"));
    }
    notes
}
