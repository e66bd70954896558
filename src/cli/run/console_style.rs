//! Chooses what the console shows of a run, from GoogleTest's flags and variables and the program's name.

use std::io::IsTerminal;

use crate::cli::args::{ColourArg, GtestArgs};
use crate::cli::environment::variable;
use crate::cli::program::Program;
use crate::report::console::Style;

pub fn style(program: &Program, args: &GtestArgs, is_exploring: bool) -> Style {
    let shows_passes = match variable("GTEST_LISTENER").as_deref() {
        Some("PASS_LINE_IN_LOG") => true,
        Some("NO_PASS_LINE_IN_LOG") => false,
        _ => !is_exploring && program.upstream.is_none_or(|upstream| upstream.shows_passes),
    };
    let is_coloured = match args.gtest_color {
        ColourArg::Yes => true,
        ColourArg::No => false,
        ColourArg::Auto => std::io::stdout().is_terminal() && variable("NO_COLOR").is_none(),
    };
    Style {
        shows_passes: shows_passes && !args.gtest_brief,
        shows_case_times: args.gtest_print_time,
        is_coloured,
        ..Style::BRIEF
    }
}
