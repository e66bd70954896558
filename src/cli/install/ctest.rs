//! Writes the CTest entries that ROCm's CI selects by label.
//!
//! Every label that it uses must exist, because a label that selects nothing gives a green job there.

use crate::cli::program::UpstreamProgram;
use crate::suite::library::Library;

/// One CTest entry.
struct Tier {
    /// The labels that select the entry. The first is also part of its name.
    labels: &'static [&'static str],
    /// The wanted patterns of the filter. Every tier also leaves out the known bugs.
    filter: &'static str,
    /// The time after which CTest kills the run.
    timeout_seconds: u32,
}

const SPARSE_TIERS: &[Tier] = &[
    Tier {
        labels: &["quick", "pre-commit", "smoke"],
        filter: "quick/*",
        timeout_seconds: 300,
    },
    Tier {
        labels: &["standard", "pr", "precheckin"],
        filter: "quick/*:pre_checkin/*",
        timeout_seconds: 1800,
    },
    Tier {
        labels: &["comprehensive", "nightly", "extended"],
        filter: "quick/*:pre_checkin/*:nightly/*",
        timeout_seconds: 14_400,
    },
    Tier {
        labels: &["full", "weekly", "stress"],
        filter: "quick/*:pre_checkin/*:nightly/*:stress/*",
        timeout_seconds: 28_800,
    },
    Tier {
        labels: &["ffm-quick", "emulation-quick"],
        filter: "quick/*.level1*:quick/*.level2*:quick/spmv_csr*:quick/spmv_coo*:\
                 quick/spsv_csr*:quick/spsv_coo*:quick/spsv_csc*",
        timeout_seconds: 7200,
    },
    Tier {
        labels: &["ffm-full", "emulation-full"],
        filter: "quick/*.level?*:quick/*.conversion*:quick/spmv_csr*:quick/spmv_coo*:\
                 quick/spsv_csr*:quick/spsv_coo*:quick/spsv_csc*",
        timeout_seconds: 7200,
    },
];
const BLAS_TIERS: &[Tier] = &[
    Tier {
        labels: &["quick", "pre-commit", "smoke"],
        filter: "*quick*",
        timeout_seconds: 1800,
    },
    Tier {
        labels: &["standard", "pr", "precheckin"],
        filter: "*quick*:*pre_checkin*",
        timeout_seconds: 7200,
    },
    Tier {
        labels: &["comprehensive", "nightly", "extended"],
        filter: "*quick*:*pre_checkin*:*nightly*",
        timeout_seconds: 7200,
    },
    Tier {
        labels: &["full", "weekly", "stress"],
        filter: "*quick*:*pre_checkin*:*nightly*",
        timeout_seconds: 28_800,
    },
    Tier {
        labels: &["ffm-quick", "emulation-quick"],
        filter: "*.blas1*/quick*",
        timeout_seconds: 7200,
    },
    Tier {
        labels: &["ffm-full", "emulation-full"],
        filter: "*.blas1*/quick*",
        timeout_seconds: 7200,
    },
];

/// The only one of upstream's suites that rocBLAS's quick tier runs.
pub const SMOKE_SUITE: &str = "rocblas_smoke.yaml";
/// The filter that goes with the smoke suite. It selects all of that, and the quick cases of the built-in suites.
const SMOKE_FILTER: &str = "*-*/pre_checkin_*_builtin:*/nightly_*_builtin:*known_bug*_builtin";
/// The first line of the CTest file. `install` recognises its own files by it, so it must not change.
pub const HEADER: &str = "# Written by `sparse-test install`.\n";

/// The suites that a tree's CTest entries run.
#[derive(Clone, Copy, PartialEq)]
pub enum SuiteChoice<'a> {
    /// The built-in suites, unless the tree turns out to have upstream's cases.
    Default,
    /// The built-in suites, whatever the tree has.
    BuiltIn,
    /// Upstream's suites and the built-in ones, as one selection.
    Both {
        /// The directory of upstream's suites, relative to that of the CTest file.
        directory: &'a str,
        has_smoke_suite: bool,
    },
}

/// Returns the text of the CTest file. Paths in it are relative, so that the tree can be packed and moved.
///
/// Each label has exactly one entry. TheRock gives a shard every sixth entry of a label as well as GoogleTest's shard
/// variables, so a second entry would run in only some of the shards.
pub fn test_file(upstream: &UpstreamProgram, suites: SuiteChoice) -> String {
    let tiers = match upstream.library {
        Library::Sparse => SPARSE_TIERS,
        Library::Blas => BLAS_TIERS,
    };
    let program = format!("../{}{}", upstream.name, std::env::consts::EXE_SUFFIX);
    let mut text = String::from(HEADER);
    for tier in tiers {
        let name = format!("{}_{}_suite", upstream.name, tier.labels[0]);
        let labels = tier.labels.join(";");
        text += &format!("add_test({name} \"{program}\" {})\n", arguments(upstream, tier, suites));
        text += &format!(
            "set_tests_properties({name} PROPERTIES LABELS \"{labels}\" TIMEOUT {})\n",
            tier.timeout_seconds
        );
    }
    text
}

/// Returns whether `contents` are what `install` writes for some choice of suites in their usual place.
pub fn is_as_written(upstream: &UpstreamProgram, contents: &[u8]) -> bool {
    let directory = &format!("../{}", upstream.suite_directory);
    let both = |has_smoke_suite| SuiteChoice::Both {
        directory,
        has_smoke_suite,
    };
    let choices = [SuiteChoice::Default, SuiteChoice::BuiltIn, both(false), both(true)];
    choices
        .iter()
        .any(|&suites| test_file(upstream, suites).as_bytes() == contents)
}

/// Returns the arguments of a tier's entry, quoted for CMake.
fn arguments(upstream: &UpstreamProgram, tier: &Tier, suites: SuiteChoice) -> String {
    let name = tier.labels[0];
    let with_built_in = |directory: &str, suite: &str| format!(" --yaml \"{directory}/{suite}\" --embedded");
    let tier_filter = format!("{}-*known_bug*", tier.filter);
    let (filter, suite_flags) = match suites {
        SuiteChoice::Default => (tier_filter, String::new()),
        SuiteChoice::BuiltIn => (tier_filter, " --embedded".into()),
        SuiteChoice::Both {
            directory,
            has_smoke_suite: true,
        } if name == "quick" => (SMOKE_FILTER.into(), with_built_in(directory, SMOKE_SUITE)),
        SuiteChoice::Both { directory, .. } => (tier_filter, with_built_in(directory, upstream.root_suite)),
    };
    // The deadline ends the run with complete reports, shortly before CTest would kill it.
    let deadline = tier.timeout_seconds / 20 * 19;
    // `ctest -L quick` also runs `ffm-quick`, which must not overwrite the reports of `quick`.
    let reports = if name.starts_with("ffm-") {
        format!(" --reports-under {name}")
    } else {
        String::new()
    };
    format!("\"--gtest_filter={filter}\"{suite_flags} --deadline {deadline}{reports}")
}
