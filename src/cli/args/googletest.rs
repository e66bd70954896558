//! GoogleTest's own flags, most of which can also be given as a `GTEST_*` variable.

use std::convert::Infallible;

use clap::{Arg, ArgAction, Args, ValueEnum};

/// A value of `--gtest_color`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ColourArg {
    Auto,
    #[value(aliases = ["true", "t", "1"])]
    Yes,
    #[value(aliases = ["false", "f", "0"])]
    No,
}

fn is_googletest_flag(arg: &Arg) -> bool {
    arg.get_id().as_str().starts_with("gtest")
}

/// Makes a boolean flag accept GoogleTest's forms: `--flag`, `--flag=1` and `--flag=false`. Others are left alone.
fn accept_googletest_booleans(arg: Arg) -> Arg {
    if !is_googletest_flag(&arg) || arg.get_action().takes_values() {
        return arg;
    }
    let is_on = |text: &str| Ok::<_, Infallible>(!text.starts_with(['0', 'f', 'F']));
    arg.action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("1")
        .value_parser(is_on)
        .value_name("0|1")
}

/// Leaves GoogleTest's flags to `--help`, so that `-h` stays short.
fn leave_out_of_short_help(arg: Arg) -> Arg {
    if is_googletest_flag(&arg) {
        arg.hide_short_help(true)
    } else {
        arg
    }
}

/// GoogleTest's flags, apart from its filter and its report.
#[derive(Args)]
#[command(
    next_help_heading = "GoogleTest's flags",
    rename_all = "verbatim",
    rename_all_env = "SCREAMING_SNAKE_CASE"
)]
#[command(mut_args = accept_googletest_booleans, mut_args = leave_out_of_short_help)]
pub struct GtestArgs {
    /// Print the names of all shards' cases in GoogleTest's layout
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_list_tests: bool,
    /// Run the selection this many times; -1 repeats it until the run is stopped
    #[arg(
        long,
        env,
        value_name = "N",
        default_value_t = 1,
        hide_default_value = true,
        allow_negative_numbers = true
    )]
    #[arg(value_parser = clap::value_parser!(i64).range(..=i64::from(u32::MAX)))]
    pub gtest_repeat: i64,
    /// Run the cases in a random order
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_shuffle: bool,
    /// The seed of --gtest_shuffle; 0 takes one from the clock
    #[arg(long, env, value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub gtest_random_seed: u64,
    /// Stop at the first failure
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_fail_fast: bool,
    /// Stop at the first failure, as --gtest_fail_fast does
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_throw_on_failure: bool,
    /// Print nothing for cases that pass [also: GTEST_LISTENER=NO_PASS_LINE_IN_LOG]
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_brief: bool,
    /// Colour the console
    #[arg(long, env, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    pub gtest_color: ColourArg,
    /// Print each case's time
    #[arg(long, env, default_value = "1")]
    pub gtest_print_time: bool,
    /// Run the shard with this index, counted from 0
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub gtest_shard_index: Option<String>,
    /// The number of shards
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub gtest_total_shards: Option<String>,
    /// Fail even a shard that has none of the selected cases
    #[arg(long, env, default_value = "0", hide_default_value = true)]
    pub gtest_fail_if_no_test_selected: bool,
    // The rest are accepted, but have no effect.
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_fail_if_no_test_linked: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_recreate_environments_when_repeating: bool,
    #[arg(long, hide = true)]
    pub gtest_death_test_style: Option<String>,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_death_test_use_fork: bool,
    #[arg(long, hide = true, allow_negative_numbers = true)]
    pub gtest_stack_trace_depth: Option<i32>,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_show_internal_stack_frames: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_install_failure_signal_handler: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_print_utf8: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_break_on_failure: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_catch_exceptions: bool,
    #[arg(long, hide = true, default_value = "0")]
    pub gtest_also_run_disabled_tests: bool,
}
