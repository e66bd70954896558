//! The CTest entries that ROCm's CI selects by label. A label that selected nothing would be a green job there.

use crate::cli::program::OldName;
use crate::suite::schema::Library;

struct Tier {
    /// The first names the entry.
    labels: &'static [&'static str],
    /// Without the known bugs, which every tier leaves out.
    filter: &'static str,
    /// CTest's limit.
    seconds: u32,
}

const SPARSE_TIERS: &[Tier] = &[
    Tier {
        labels: &["quick", "pre-commit", "smoke"],
        filter: "quick/*",
        seconds: 300,
    },
    Tier {
        labels: &["standard", "pr", "precheckin"],
        filter: "quick/*:pre_checkin/*",
        seconds: 1800,
    },
    Tier {
        labels: &["comprehensive", "nightly", "extended"],
        filter: "quick/*:pre_checkin/*:nightly/*",
        seconds: 14_400,
    },
    Tier {
        labels: &["full", "weekly", "stress"],
        filter: "quick/*:pre_checkin/*:nightly/*:stress/*",
        seconds: 28_800,
    },
    Tier {
        labels: &["ffm-quick", "emulation-quick"],
        filter: "quick/*.level1*:quick/*.level2*:quick/spmv_csr*:quick/spmv_coo*:quick/spsv_csr*:quick/spsv_coo*:quick/spsv_csc*",
        seconds: 7200,
    },
    Tier {
        labels: &["ffm-full", "emulation-full"],
        filter: "quick/*.level?*:quick/*.conversion*:quick/spmv_csr*:quick/spmv_coo*:quick/spsv_csr*:quick/spsv_coo*:quick/spsv_csc*",
        seconds: 7200,
    },
];
const BLAS_TIERS: &[Tier] = &[
    Tier {
        labels: &["quick", "pre-commit", "smoke"],
        filter: "*quick*",
        seconds: 1800,
    },
    Tier {
        labels: &["standard", "pr", "precheckin"],
        filter: "*quick*:*pre_checkin*",
        seconds: 7200,
    },
    Tier {
        labels: &["comprehensive", "nightly", "extended"],
        filter: "*quick*:*pre_checkin*:*nightly*",
        seconds: 7200,
    },
    Tier {
        labels: &["full", "weekly", "stress"],
        filter: "*quick*:*pre_checkin*:*nightly*",
        seconds: 28_800,
    },
    Tier {
        labels: &["ffm-quick", "emulation-quick"],
        filter: "*.blas1*/quick*",
        seconds: 7200,
    },
    Tier {
        labels: &["ffm-full", "emulation-full"],
        filter: "*.blas1*/quick*",
        seconds: 7200,
    },
];
/// The file that is upstream's whole part of rocBLAS's quick tier.
pub const SMOKE_SUITE: &str = "rocblas_smoke.yaml";
/// The filter that goes with the smoke suite. It selects all of that, and the quick cases of the built-in suites.
const SMOKE_FILTER: &str = "*-*/pre_checkin_*_builtin:*/nightly_*_builtin:*known_bug*_builtin";
/// The first line of the CTest file. `install` recognises its own files by it, so it must not change.
pub const HEADER: &str = "# Written by `sparse-test install`.\n";

/// Whose suites a tree's entries run.
#[derive(Clone, Copy, PartialEq)]
pub enum Suites {
    /// Ours, unless the tree turns out to have upstream's cases.
    Unstated,
    Ours,
    /// Upstream's and ours, as one selection.
    Both {
        has_smoke_suite: bool,
    },
}

/// Returns the text of the CTest file. Paths in it are relative, so that the tree can be packed and moved.
///
/// Each label has exactly one entry. TheRock gives a shard every sixth entry of a label as well as GoogleTest's shard
/// variables, so a second entry would run in only some of the shards.
pub fn test_file(old: &OldName, suites: Suites) -> String {
    let tiers = match old.library {
        Library::Sparse => SPARSE_TIERS,
        Library::Blas => BLAS_TIERS,
    };
    let program = format!("../{}{}", old.program, std::env::consts::EXE_SUFFIX);
    let mut text = String::from(HEADER);
    for tier in tiers {
        let name = format!("{}_{}_suite", old.program, tier.labels[0]);
        let labels = tier.labels.join(";");
        text += &format!("add_test({name} \"{program}\" {})\n", arguments(old, tier, suites));
        text += &format!(
            "set_tests_properties({name} PROPERTIES LABELS \"{labels}\" TIMEOUT {})\n",
            tier.seconds
        );
    }
    text
}

/// Returns the arguments of a tier's entry, quoted for CMake.
fn arguments(old: &OldName, tier: &Tier, suites: Suites) -> String {
    let name = tier.labels[0];
    let with_built_in = |suite: &str| format!(" --yaml \"../{}/{suite}\" --embedded", old.suites);
    let tier_filter = format!("{}-*known_bug*", tier.filter);
    let (filter, suite_flags) = match suites {
        Suites::Unstated => (tier_filter, String::new()),
        Suites::Ours => (tier_filter, " --embedded".into()),
        Suites::Both { has_smoke_suite: true } if name == "quick" => (SMOKE_FILTER.into(), with_built_in(SMOKE_SUITE)),
        Suites::Both { .. } => (tier_filter, with_built_in(old.root_suite)),
    };
    // The deadline ends the run with its reports whole, before CTest would kill it.
    let deadline = tier.seconds / 20 * 19;
    // `ctest -L quick` also runs `ffm-quick`, which must not overwrite the reports of `quick`.
    let reports = if name.starts_with("ffm-") {
        format!(" --reports-under {name}")
    } else {
        String::new()
    };
    format!("\"--gtest_filter={filter}\"{suite_flags} --deadline {deadline}{reports}")
}
