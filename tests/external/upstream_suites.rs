//! Runs AMD's own suites, unchanged.

use crate::requirements::{Missing, shared};
use crate::support::{Run, Sandbox, text};
use crate::test_list::{Test, long, quick};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

pub const TESTS: &[Test] = &[
    quick!(hipsparse_suites_expand_to_upstreams_counts),
    long!(rocblas_suites_expand_to_upstreams_counts),
    long!(names_from_ci_logs_each_select_their_case),
    long!(quick_and_pre_checkin_cases_of_hipsparses_suites_pass),
    long!(every_bsrsv2_case_on_the_nos_matrices_compares_a_solution),
    long!(the_smoke_suite_passes_but_for_what_rocblas_does_not_have),
    quick!(a_bare_list_of_logged_calls_takes_the_template),
    quick!(a_line_of_a_profile_log_runs_its_own_sizes),
    quick!(routines_newer_than_upstreams_common_file_run_with_it),
    long!(upstreams_suites_are_installed_where_the_old_names_find_them),
];

/// Returns each suite file's rows of `function`, `category` and `cases`.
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

fn counts_are_upstreams(library: &str) -> Result<(), Missing> {
    let directory = shared(&format!("upstream-suites/{library}"))?;
    let files = expected_counts(&directory);
    let sandbox = Sandbox::new();
    assert!(files.len() >= 18);
    for (file, expected) in files {
        let counted = sandbox
            .command("expand --count --yaml")
            .arg(directory.join(&file))
            .run()
            .exits(0);
        assert_eq!(BTreeSet::from_iter(counted.lines()), expected, "{file}");
    }
    Ok(())
}

fn hipsparse_suites_expand_to_upstreams_counts() -> Result<(), Missing> {
    counts_are_upstreams("hipsparse")?;
    Ok(())
}

fn rocblas_suites_expand_to_upstreams_counts() -> Result<(), Missing> {
    counts_are_upstreams("rocblas")?;
    Ok(())
}

fn names_from_ci_logs_each_select_their_case() -> Result<(), Missing> {
    let suites = shared("upstream-suites")?;
    let sandbox = Sandbox::new();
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
    Ok(())
}

fn quick_and_pre_checkin_cases_of_hipsparses_suites_pass() -> Result<(), Missing> {
    let suites = shared("upstream-suites/hipsparse")?;
    let matrices = shared("matrices")?;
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
    Ok(())
}

fn every_bsrsv2_case_on_the_nos_matrices_compares_a_solution() -> Result<(), Missing> {
    let suite = shared("upstream-suites/hipsparse/test_bsrsv2.yaml")?;
    let matrices = shared("matrices")?;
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
    Ok(())
}

fn the_smoke_suite_passes_but_for_what_rocblas_does_not_have() -> Result<(), Missing> {
    let suite = shared("upstream-suites/rocblas/rocblas_smoke.yaml")?;
    let sandbox = Sandbox::new();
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
    Ok(())
}

fn a_bare_list_of_logged_calls_takes_the_template() -> Result<(), Missing> {
    let suites = shared("upstream-suites/rocblas")?;
    let sandbox = Sandbox::new();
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
    Ok(())
}

fn a_line_of_a_profile_log_runs_its_own_sizes() -> Result<(), Missing> {
    let suites = shared("upstream-suites/rocblas")?;
    let sandbox = Sandbox::new();
    let line = "- { rocblas_function: \"rocblas_strsm\", side: 'R', uplo: 'U', transA: 'N', diag: 'N', m: 6, n: 3, lda: 3, \
                ldb: 6, call_count: 2 }\n";
    sandbox.write("log.yaml", line);
    sandbox
        .command("--yaml log.yaml --strict --results j -I")
        .arg(suites)
        .run()
        .exits(0);
    assert_eq!(sandbox.journal("j").with_outcome("passed")[0]["values"], 6 * 3 * 2);
    Ok(())
}

fn routines_newer_than_upstreams_common_file_run_with_it() -> Result<(), Missing> {
    let suites = shared("upstream-suites/rocblas")?;
    let sandbox = Sandbox::new();
    let tests = [
        "syrk_ex, precision: *hpa_half_precision",
        "herk_ex, a_type: f32_c, b_type: f32_c, c_type: f32_c, d_type: f32_c, compute_type: f64_c",
        "gemm_grouped_batched_ex, precision: *single_precision, stride_x: 2",
    ];
    let shape = "M: 3, N: 4, K: 5, lda: 9, ldb: 9, ldc: 9, ldd: 9, uplo: L, transA: N, transB: N";
    let tests = tests
        .map(|test| format!("- {{category: quick, {shape}, function: {test}}}\n"))
        .concat();
    sandbox.write(
        "suite.yaml",
        format!("---\ninclude: rocblas_common.yaml\nTests:\n{tests}"),
    );
    sandbox
        .command("--yaml suite.yaml --strict --results j -I")
        .arg(suites)
        .run()
        .exits(0);
    assert_eq!(
        sandbox.journal("j").cases().filter(|case| case["values"] != 0).count(),
        3
    );
    Ok(())
}

fn upstreams_suites_are_installed_where_the_old_names_find_them() -> Result<(), Missing> {
    let suites = shared("upstream-suites")?;
    let sandbox = Sandbox::new();
    sandbox
        .command("install --prefix . --suites")
        .arg(suites)
        .run()
        .exits(0)
        .says("upstream's suites, 1618518 cases");
    let sparse = sandbox
        .command_as(
            "hipsparse-test",
            "--gtest_filter=quick/coo2csr.conversion/f32_c_0_33_1b_0",
        )
        .run();
    sparse.exits(0).says("hipsparse_test.yaml; seed 0");
    assert_eq!(
        sandbox
            .command_as("rocblas-test", "--list --yaml rocblas_smoke.yaml")
            .run()
            .exits(0)
            .lines()
            .len(),
        1780
    );
    Ok(())
}
