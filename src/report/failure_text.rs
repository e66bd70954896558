//! Describes a failure in words, the same way for the console and for every report.

use crate::verdict::{Failure, Recurrence};

/// Prefixes each line of a worker's output with `| `, so that none can pass for one of ours or for a CI command.
pub fn quote_output(output: &str) -> String {
    output
        .trim_end()
        .split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .map(|line| format!("| {line}\n"))
        .collect()
}

/// Returns the `cause:` line, which says how a case failed, in whose code, and whether the failure recurs.
pub fn attribution(failure: &Failure) -> String {
    let mut line = format!("cause: {}, phase: {}", failure.cause, failure.phase);
    if let Some(call) = &failure.call {
        line += &format!(", call: {call}");
    }
    if let Some(signal) = &failure.signal {
        line += &format!(", signal: {signal}");
    }
    if let Some(recurs) = failure.recurs {
        line += &format!(", recurs: {recurs}");
    }
    let earlier: Vec<&str> = failure.earlier_cases().map(String::as_str).collect();
    if failure.recurs == Some(Recurrence::AfterPredecessor) && !earlier.is_empty() {
        line += &format!(" ({})", earlier.join(", then "));
    }
    if failure.library_implicated == Some(false) {
        line += "; it recurs with no library call made, so the library is not implicated";
    }
    line
}

/// Returns all that is known of a failure except its parameters. `output` is what the worker printed.
pub fn failure_text(failure: &Failure, output: &str) -> String {
    let mut text = format!("{}\n{}\n", failure.message, attribution(failure));
    text += &titled_list("other cases that were on the device", &failure.neighbours);
    text += &calls_and_frames(failure);
    if !output.is_empty() {
        text += &format!("the worker printed:\n{}", quote_output(output));
    }
    text + "rerun: " + &failure.rerun
}

/// Lists a failure's last calls and its stack frames. The result is empty or ends with a line break.
pub fn calls_and_frames(failure: &Failure) -> String {
    let calls_title = match failure.call_position {
        Some(position) => format!("the last calls, in {} pointer mode", position.mode),
        None => "the last calls".into(),
    };
    titled_list(&calls_title, &failure.calls) + &titled_list("the library's frames", &failure.frames)
}

fn titled_list(title: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    format!("{title}:\n  {}\n", lines.join("\n  "))
}
