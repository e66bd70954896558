//! Leaves out the stress cases by default, as `rocblas-test` does.

use crate::cli::args::SetupArgs;
use crate::cli::program::Program;

/// The note for a run whose filter was changed by [`without_stress_cases`].
pub const STRESS_NOTE: &str = "stress cases are left out; select them with --gtest_filter='*stress*'";

/// Returns a filter that also leaves out the stress cases, or `None` if the user's own filter should be used.
///
/// It applies only under the name `rocblas-test`, with no `--yaml`, to a filter that drops at most the known bugs.
pub fn without_stress_cases(program: &Program, args: &SetupArgs) -> Option<String> {
    if !program.upstream?.leaves_out_stress || !args.suites.yaml.is_empty() {
        return None;
    }
    let given = args.filter_or_all();
    if given == "*" {
        return Some("-*/stress*".into());
    }
    let unwanted = given.trim_start_matches(['*', ':']).strip_prefix('-')?;
    let only_drops_known_bugs = unwanted
        .split(':')
        .all(|pattern| pattern.trim_matches('*') == "known_bug");
    only_drops_known_bugs.then(|| format!("-*/stress*:{unwanted}"))
}
