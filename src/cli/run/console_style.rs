//! Chooses what the console shows, from the flags, GoogleTest's variables and the program's name.

use std::io::{self, IsTerminal};

use super::Mode;
use crate::cli::args::{ColourArg, ConsoleArgs, FormatArg, RunArgs};
use crate::cli::environment::variable;
use crate::cli::program::Program;
use crate::cli::setup::is_library_logging;
use crate::report::console::{Format, Style};

impl ConsoleArgs {
    /// Returns the style of a command that takes none of GoogleTest's flags, and prints nothing for a pass.
    pub fn style(&self, program: &Program) -> Style {
        let format = match self.format {
            FormatArg::Auto if io::stdout().is_terminal() && program.upstream.is_none() => Format::Human,
            FormatArg::Human => Format::Human,
            FormatArg::Auto | FormatArg::Gtest => Format::GoogleTest,
        };
        Style {
            format,
            is_verbose: self.verbose,
            shows_all_output: self.verbose,
            is_coloured: io::stdout().is_terminal() && variable("NO_COLOR").is_none(),
            ..Style::BRIEF
        }
    }
}

/// Returns the style of a run.
pub fn style(program: &Program, args: &RunArgs, mode: Mode) -> Style {
    let plain = args.output.console.style(program);
    let gtest = &args.gtest;
    let shows_passes = match variable("GTEST_LISTENER").as_deref() {
        Some("PASS_LINE_IN_LOG") => true,
        Some("NO_PASS_LINE_IN_LOG") => false,
        _ => mode.explore_extent().is_none() && program.upstream.is_none_or(|upstream| upstream.shows_passes),
    };
    let is_whole_log = plain.format == Format::GoogleTest && !gtest.gtest_brief;
    Style {
        shows_passes: shows_passes && !gtest.gtest_brief,
        shows_all_output: plain.shows_all_output || is_whole_log || args.trace || is_library_logging(),
        shows_case_times: gtest.gtest_print_time,
        is_coloured: match gtest.gtest_color {
            ColourArg::Yes => true,
            ColourArg::No => false,
            ColourArg::Auto => plain.is_coloured,
        },
        shrinks_faults: mode.shrink_args().is_some(),
        ..plain
    }
}
