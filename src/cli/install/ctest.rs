//! The CTest entries that ROCm's CI selects by label: one for each tier.

use std::fmt::Write;

use crate::cli::program::OldName;
use crate::suite::schema::Library;

struct Tier {
    label: &'static str,
    filter: &'static str,
    /// CTest's limit.
    seconds: u32,
}

const SPARSE_TIERS: &[Tier] = &[
    Tier { label: "quick", filter: "quick/*-*known_bug*", seconds: 300 },
    Tier { label: "standard", filter: "quick/*:pre_checkin/*-*known_bug*", seconds: 1800 },
    Tier { label: "comprehensive", filter: "quick/*:pre_checkin/*:nightly/*-*known_bug*", seconds: 14_400 },
    Tier { label: "full", filter: "quick/*:pre_checkin/*:nightly/*:stress/*-*known_bug*", seconds: 28_800 },
];
const BLAS_TIERS: &[Tier] = &[
    Tier { label: "quick", filter: "*quick*-*known_bug*", seconds: 1800 },
    Tier { label: "standard", filter: "*quick*:*pre_checkin*-*known_bug*", seconds: 7200 },
    Tier { label: "comprehensive", filter: "*nightly*-*known_bug*", seconds: 7200 },
    Tier { label: "full", filter: "*quick*:*pre_checkin*:*nightly*-*known_bug*", seconds: 28_800 },
];
/// With upstream's suites, this file is the whole of rocBLAS's quick tier.
pub const SMOKE_SUITE: &str = "rocblas_smoke.yaml";

/// Paths in it are relative, so that the tree can be packed and moved.
pub fn test_file(old: &OldName, has_smoke_suite: bool, is_embedded: bool) -> String {
    let mut text = String::from("# Written by `sparse-test install`.\n");
    let tiers = match old.library {
        Library::Sparse => SPARSE_TIERS,
        Library::Blas => BLAS_TIERS,
    };
    for &Tier { label: tier, filter, seconds: limit } in tiers {
        let selection = if has_smoke_suite && tier == "quick" {
            format!("--yaml \"../{}/{SMOKE_SUITE}\"", old.suites)
        } else {
            format!("\"--gtest_filter={filter}\"")
        };
        let (name, embedded) = (format!("{}_{tier}_suite", old.program), if is_embedded { " --embedded" } else { "" });
        // The deadline ends the run with its reports whole, before CTest would kill it.
        let _ = writeln!(
            text,
            "add_test({name} \"../{}{}\" {selection} --deadline {}{embedded})",
            old.program,
            std::env::consts::EXE_SUFFIX,
            limit / 20 * 19
        );
        let _ = writeln!(text, "set_tests_properties({name} PROPERTIES LABELS {tier} TIMEOUT {limit})");
    }
    text
}
