//! AMD's own suites, unchanged.

use crate::support::{Run, Sandbox, shared, text};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// By suite file, its rows of `function`, `category` and `cases`.
fn expected_counts(directory: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let mut files = BTreeMap::<_, BTreeSet<_>>::new();
    for row in fs::read_to_string(directory.join("expected.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let cells: Vec<&str> = row.split('\t').collect();
        files
            .entry(cells[0].to_owned())
            .or_default()
            .insert(cells[1..4].join("\t"));
    }
    files
}

fn counts_are_upstreams(library: &str) {
    let Some(directory) = shared(&format!("upstream-suites/{library}")) else {
        return;
    };
    let (files, sandbox) = (expected_counts(&directory), Sandbox::new());
    assert!(files.len() >= 18);
    for (file, expected) in files {
        let counted = sandbox
            .command("expand --count --yaml")
            .arg(directory.join(&file))
            .run()
            .exits(0);
        assert_eq!(BTreeSet::from_iter(counted.lines()), expected, "{file}");
    }
}

#[test]
fn hipsparse_suites_expand_to_upstreams_counts() {
    counts_are_upstreams("hipsparse");
}

#[test]
#[ignore = "long"]
fn rocblas_suites_expand_to_upstreams_counts() {
    counts_are_upstreams("rocblas");
}

#[test]
#[ignore = "long"]
fn c06_names_from_ci_logs_each_select_their_case() {
    let (Some(suites), sandbox) = (shared("upstream-suites"), Sandbox::new()) else {
        return;
    };
    let trmm = "_/trmm_strided_batched.blas3_tensile/pre_checkin_trmm_strided_batched_medium_inplace_f64_c_LLTU_800_900_2r3i_\
                801_640800_901_810900_901_810900_2_inplace";
    for (file, name, parameter) in [
        (
            "hipsparse/test_prune_csr2csr_by_percentage",
            "quick/prune_csr2csr_by_percentage.conversion/f64_r_500_623_50_0b_0b",
            "M: 500",
        ),
        (
            "hipsparse/test_prune_csr2csr",
            "quick/prune_csr2csr.conversion/f32_r_10_33_1p7_0b_0b",
            "threshold: 1.7",
        ),
        (
            "hipsparse/test_coo2csr",
            "quick/coo2csr.conversion/f32_c_0_33_1b_0",
            "N: 33",
        ),
        (
            "hipsparse/test_csrsort",
            "quick/csrsort.conversion/f32_r_0_1000_1_1b",
            "permute: 1",
        ),
        (
            "hipsparse/test_csric02",
            "known_bug/csric02.precond/f64_r_1_row_no_level_0b_t6",
            "bmwcra_1",
        ),
        (
            "hipsparse/test_csric02",
            "known_bug/csric02.precond/f64_r_1_row_use_level_0b_t7",
            "shipsec1",
        ),
        (
            "rocblas/rocblas_smoke",
            "_/gbmv.blas2/quick_gbmv_f32_r_N_20_30_14_14_0p5_50_1_n1_1",
            "KL: 14",
        ),
        ("rocblas/trmm_gtest", trmm, "M: 800"),
    ] {
        let run = |words: &str| {
            sandbox
                .command(words)
                .arg("--yaml")
                .arg(suites.join(format!("{file}.yaml")))
                .run()
        };
        run(&format!("--explain {name}")).exits(0).says(parameter);
        let alone = run(&format!("--filter {name}")).says("Running 1 test from");
        // The two known bugs are on matrices too large to keep at hand.
        if name.starts_with("known_bug") {
            alone.says(&format!("{parameter}.bin"))
        } else {
            alone.exits(0)
        };
    }
}

#[test]
#[ignore = "long"]
fn quick_and_pre_checkin_cases_of_hipsparses_suites_pass() {
    let (Some(suites), Some(matrices)) = (shared("upstream-suites/hipsparse"), shared("matrices")) else {
        return;
    };
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command("--filter quick/*:pre_checkin/* --gtest_brief --results journal.jsonl --matrices-dir");
    command.arg(matrices).args(
        expected_counts(&suites)
            .keys()
            .flat_map(|file| ["--yaml".into(), suites.join(file)]),
    );
    command.run().exits(0);
    for case in sandbox.journal("journal.jsonl").with_outcome("skipped") {
        assert!(
            text(case, "reason").starts_with("the matrix file") && !text(case, "reason").contains(" nos"),
            "{case}"
        );
    }
}

#[test]
#[ignore = "long"]
fn every_bsrsv2_case_on_the_nos_matrices_compares_a_solution() {
    let (Some(suite), Some(matrices)) = (shared("upstream-suites/hipsparse/test_bsrsv2.yaml"), shared("matrices"))
    else {
        return;
    };
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("--filter */f??_?_1_* --gtest_brief --results journal.jsonl --yaml");
    command
        .arg(suite)
        .arg("--matrices-dir")
        .arg(matrices)
        .run()
        .exits(0)
        .says("Note: 256 known bugs passed here");
    for case in sandbox.journal("journal.jsonl").cases() {
        assert!(
            case["values"].as_u64() >= Some(100)
                || !text(case, "reason").contains(" nos") && case["outcome"] == "skipped",
            "{case}"
        );
    }
}

#[test]
#[ignore = "long"]
fn the_smoke_suite_passes_but_for_what_rocblas_does_not_have() {
    let (Some(suite), sandbox) = (shared("upstream-suites/rocblas/rocblas_smoke.yaml"), Sandbox::new()) else {
        return;
    };
    let ran = sandbox
        .command("--gtest_brief --results journal.jsonl --yaml")
        .arg(suite)
        .run();
    ran.exits(0)
        .says("9 unknown routine `gemm_ex_batched`")
        .says("9 unknown routine `gemm_ex_strided_batched`");
    let journal = sandbox.journal("journal.jsonl");
    assert_eq!(journal.counts(), [1741, 0, 39, 0]);
    // rocBLAS has no complex rotm or rotmg, and no axpy_ex whose x and y differ in type. Upstream drops these too.
    let untyped = journal
        .cases()
        .filter(|case| case["reason"] == "the routine does not take these types");
    let untyped = Vec::from_iter(untyped.map(|case| text(case, "name")));
    assert_eq!(untyped.len(), 21);
    assert!(untyped.iter().all(|name| name.contains("_f16_r_f16_r_f32_r_f32_r_") || name.starts_with("_/rotm") && name.contains("_c")));
}

#[test]
fn a_bare_list_of_logged_calls_takes_the_template() {
    let (Some(suites), sandbox) = (shared("upstream-suites/rocblas"), Sandbox::new()) else {
        return;
    };
    let log = sandbox.write(
        "log.yaml",
        "- { rocblas_function: rocblas_daxpy, N: 12, alpha: 2.0, incx: 1, incy: 1 }\n",
    );
    sandbox
        .run("--yaml log.yaml")
        .exits(2)
        .says("log.yaml:1")
        .says("rocblas_template.yaml");
    let mut piped = sandbox.command("--yaml - -I");
    piped
        .arg(suites)
        .stdin(fs::File::open(log).unwrap())
        .run()
        .exits(0)
        .says("f64_r_12_2_0_1_1");
}
