//! The progress bar of a run on a terminal.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::report::event::RunInfo;

/// Starts the bar for `run`, or returns `None` if the output is not a terminal.
pub fn start_progress_bar(run: &RunInfo) -> Option<ProgressBar> {
    if !io::stderr().is_terminal() || !io::stdout().is_terminal() {
        return None;
    }
    let template = if run.is_open_ended || run.is_endless {
        "{pos} cases in {elapsed}{prefix} {wide_msg}"
    } else {
        "{bar:20} {pos}/{len} in {elapsed}, about {eta} left{prefix} {wide_msg}"
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(run.selected as u64).with_style(style);
    // The clock must go on during a long case.
    bar.enable_steady_tick(Duration::from_millis(200));
    Some(bar)
}
