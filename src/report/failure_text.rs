//! A failure in words, as the console and every report give it.

use crate::verdict::{Failure, Recurrence};

/// Set off, so that nothing a library prints can pass for one of our lines or for a CI engine's command.
pub fn quoted(output: &str) -> String {
    output
        .trim_end()
        .split(['\n', '\r'])
        .filter(|line| !line.is_empty())
        .map(|line| format!("| {line}\n"))
        .collect()
}

/// Whose fault a failure is, in one line.
pub fn attribution(failure: &Failure) -> String {
    let mut text = format!("cause: {}, phase: {}", failure.cause, failure.phase);
    let details = [
        ("call", failure.call.clone()),
        ("signal", failure.signal.clone()),
        ("recurs", failure.recurs.map(|r| r.to_string())),
    ];
    details
        .into_iter()
        .for_each(|(label, value)| text.extend(value.map(|value| format!(", {label}: {value}"))));
    let earlier = Vec::from_iter(failure.earlier_cases().map(String::as_str));
    if failure.recurs == Some(Recurrence::AfterPredecessor) && !earlier.is_empty() {
        text += &format!(" ({})", earlier.join(", then "));
    }
    if failure.library_implicated == Some(false) {
        text += "; it recurs with no library call made, so the library is not implicated";
    }
    text
}

/// Everything known of a failure but its parameters.
pub fn failure_text(failure: &Failure, output: &str) -> String {
    let printed = if output.is_empty() {
        String::new()
    } else {
        format!("the worker printed:\n{}", quoted(output))
    };
    format!(
        "{}\n{}\n{}{printed}rerun: {}",
        failure.message,
        attribution(failure),
        calls_and_frames(failure),
        failure.rerun
    )
}

/// Whole lines, or nothing.
pub fn calls_and_frames(failure: &Failure) -> String {
    let listed = |title: &str, lines: &[String]| match lines {
        [] => String::new(),
        _ => format!(
            "{title}:\n{}",
            String::from_iter(lines.iter().map(|line| format!("  {line}\n")))
        ),
    };
    let mode = failure
        .call_position
        .map(|position| format!(", in {} pointer mode", position.mode));
    listed(&format!("the last calls{}", mode.unwrap_or_default()), &failure.calls)
        + &listed("the library's frames", &failure.frames)
}
