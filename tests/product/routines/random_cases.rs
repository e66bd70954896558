//! Tests that no suite or matrix, however odd or invalid, fails a case on the CPU backend, which is right.

use std::collections::BTreeSet;

use crate::support::{Dice, Journal, Sandbox, text};

/// A field, its usual values, and the odd or invalid ones. An empty value leaves the field out.
type Pool = (
    &'static [&'static str],
    &'static [&'static str],
    &'static [&'static str],
);

const SIZES: &[&str] = &["1", "2", "3", "4", "5", "7", "8", "16", "17", "33"];
const SCALARS: &[&str] = &["1", "0", "-1", "2", "-1.5", "0.3", "7"];
const ODD_SCALARS: &[&str] = &[
    ".inf", "-.inf", ".NaN", "1e30", "3e38", "1e300", "1.7e308", "1e-30", "1e-42", "1e-320", "60000",
];
const OFTEN_OFF: &[&str] = &["", "", "", "", "true"];

const IN_BOTH: &[Pool] = &[
    (&["M", "N", "K"], SIZES, &["0", "0", "-1", "130"]),
    (&["alpha", "beta"], SCALARS, ODD_SCALARS),
    (&["alphai", "betai"], &["0", "0", "0.5", "-2"], &["1e30", ".inf"]),
    (&["batch_count"], &["1", "2", "3"], &["0", "-1"]),
    (&["initialization"], &["hpl", "rand_int"], &[""]),
    (&["placement"], &["", "", "offset", "page_end", "offset_all"], &[""]),
    (&["after_refusal"], OFTEN_OFF, &[""]),
    (&["graph_test", "own_stream"], OFTEN_OFF, &[""]),
];

const SPARSE: &[Pool] = &[
    (
        &["precision"],
        &["*f32", "*f64", "*c32", "*c64"],
        &["*f16", "*bf16", "*i8"],
    ),
    (
        &["indextype"],
        &["", "", "*wide"],
        &["*wide_offsets", "{index_type_I: i32, index_type_J: i64}"],
    ),
    (&["nnz"], &["1", "2", "3"], &["0", "-1", "500"]),
    (&["lda", "ldb", "ldc"], &["", "", "40"], &["0", "-1", "2"]),
    (
        &[
            "block_dim",
            "row_block_dimA",
            "col_block_dimA",
            "row_block_dimB",
            "col_block_dimB",
            "slice_size",
        ],
        &["1", "2", "3", "5"],
        &["0", "-1", "33"],
    ),
    (&["c", "s", "boostval"], SCALARS, ODD_SCALARS),
    (
        &["threshold", "boosttol"],
        &["0", "0.25", "1", "3"],
        &["-1", ".NaN", ".inf", "1e300"],
    ),
    (&["percentage"], &["0", "10", "33.3", "100"], &["-1", "101", ".NaN"]),
    (&["numericboost", "permute"], &["0", "0", "1"], &["2", "-1"]),
    (&["transA", "transB"], &["NT", "NT", "T", "CT"], &[""]),
    (&["baseA", "baseB", "baseC", "baseD"], &["0b", "1b"], &[""]),
    (&["diag_type"], &["ND", "UD"], &[""]),
    (&["fill_mode"], &["L", "U"], &[""]),
    (&["solve_policy"], &["no_level", "use_level"], &[""]),
    (&["dirA"], &["row", "column"], &[""]),
    (&["action"], &["sym", "num"], &[""]),
    (&["orderA", "orderB", "orderC"], &["row", "col"], &[""]),
    (&["part"], &["auto", "user", "max"], &[""]),
    (&["ell_width"], &["0", "1", "-33"], &["-1", "1000"]),
    (
        &["spmv_alg"],
        &[""],
        &["coo_alg1", "coo_alg2", "csr_alg1", "csr_alg2", "sell_alg1"],
    ),
    (
        &["spmm_alg"],
        &[""],
        &[
            "coo_alg1",
            "coo_alg3",
            "coo_alg4",
            "csr_alg1",
            "csr_alg2",
            "csr_alg3",
            "bell_alg1",
        ],
    ),
    (
        &["spgemm_alg"],
        &[""],
        &["csr_alg_deterministic", "csr_alg_nondeterministic", "alg1"],
    ),
    (
        &["csr2csc_alg", "gtsv_alg", "gpsv_alg"],
        &["0"],
        &["1", "2", "3", "4", "99", "-1"],
    ),
    (&["formatA"], &["csr", "csc", "coo", "coo_aos", "bell"], &[""]),
    (&["call_preprocess"], &["true", "false"], &[""]),
    (
        &["pattern"],
        &["scattered", "half_full", "half_full", "empty_rows", "long_row", "band"],
        &["no_entries"],
    ),
    (&["unsorted", "null_offsets", "spare_buffer"], OFTEN_OFF, &[""]),
    (&["pivot"], &[""], &["structural_zero", "numerical_zero"]),
    (&["reuse_objects"], OFTEN_OFF, &[""]),
    (
        &["step1", "step2", "step3"],
        &[
            "compute",
            "analyse",
            "refusal",
            "new_values",
            "move_arrays",
            "new_pattern",
        ],
        &["zero_pivot", "transpose", "other_triangle", "spsv", "spsm", "spmm"],
    ),
];

const BLAS: &[Pool] = &[
    (
        &["precision"],
        &["*f32", "*f64", "*c32", "*c64"],
        &["*f16", "*f16_in_f32", "*bf16_in_f32", "*f16_to_f32", "*i8_to_i32"],
    ),
    (&["KL", "KU"], &["0", "1", "3"], &["-1", "40"]),
    (&["lda", "ldb", "ldc", "ldd"], &["", "", "45"], &["0", "-1", "2"]),
    (&["incx", "incy"], &["1", "1", "2", "-1", "-3"], &["0"]),
    (&["stride_scale"], &["1", "1.5"], &["", "0.5"]),
    (
        &["stride_a", "stride_b", "stride_c", "stride_d", "stride_x", "stride_y"],
        &["", "", "2100"],
        &["0", "3", "-2100"],
    ),
    (&["transA", "transB"], &["N", "N", "T", "C"], &["X", ""]),
    (&["side"], &["L", "R"], &["B"]),
    (&["uplo"], &["L", "U"], &["F"]),
    (&["diag"], &["N", "U"], &["X"]),
    (&["api"], &["C", "C", "C_64"], &[""]),
    (&["geam_op"], &["", "rocblas_geam_ex_operation_plus_min"], &[""]),
    (&["atomics_mode"], &["", "atomics_not_allowed"], &[""]),
    (&["algo"], &["0"], &["1", "9"]),
    (&["solution_index"], &["0"], &["-2", "-1", "1", "999"]),
    (&["user_allocated_workspace"], &[""], &["8", "100000"]),
    (
        &["outofplace", "repeatability_check", "alpha_beta_stride"],
        OFTEN_OFF,
        &[""],
    ),
    (&["pad"], &[""], &["0", "1"]),
    (&["threads", "streams"], &[""], &["2", "3", "100"]),
];

const ENTRIES: &[&str] = &["1", "-1", "2", "4", "-3", "0.1", "7.25", "-1e-3", "250"];
const ODD_ENTRIES: &[&str] = &[
    "0", "inf", "-inf", "nan", "1e18", "-1e25", "3e38", "1e200", "1e308", "1e-18", "1e-30", "1e-41", "1e-200", "1e-320",
];
const MATRICES: usize = 40;

fn pick(dice: &mut Dice, usual: &[&'static str], odd: &[&'static str], one_in: usize) -> &'static str {
    let values = if dice.below(one_in) == 0 { odd } else { usual };
    values[dice.below(values.len())]
}

fn matrix(dice: &mut Dice) -> String {
    let rows = 1 + dice.below(9);
    let cols = if dice.below(4) == 0 { 1 + dice.below(9) } else { rows };
    let is_complex = dice.below(5) == 0;
    let fifths = dice.below(6);
    let odd_one_in = [3, 15, 1000][dice.below(3)];
    let mut entries = Vec::new();
    for (row, col) in (1..=rows).flat_map(|row| (1..=cols).map(move |col| (row, col))) {
        if dice.below(5) < fifths * if row == col { 3 } else { 1 } {
            let parts =
                Vec::from_iter((0..1 + usize::from(is_complex)).map(|_| pick(dice, ENTRIES, ODD_ENTRIES, odd_one_in)));
            entries.push(format!("{row} {col} {}\n", parts.join(" ")));
        }
    }
    let field = if is_complex { "complex" } else { "real" };
    format!(
        "%%MatrixMarket matrix coordinate {field} general\n{rows} {cols} {}\n{}",
        entries.len(),
        entries.concat()
    )
}

fn test(dice: &mut Dice, function: &str, pools: &[Pool], more: &str) -> String {
    let odd_one_in = [6, 25, 1000][dice.below(3)];
    let mut line = format!("- {{category: quick, function: {function}{more}");
    for &(fields, usual, odd) in IN_BOTH.iter().chain(pools) {
        for field in fields {
            let value = pick(dice, usual, odd, odd_one_in);
            line.extend((!value.is_empty()).then(|| format!(", {field}: {value}")));
        }
    }
    line + "}\n"
}

/// syrk_ex and herk_ex take only types that are computed in a wider one.
fn with_wider_sums(test: &str) -> String {
    let complex = "{a_type: f32_c, c_type: f32_c, compute_type: f64_c}";
    test.replace("*f32", "*f16_to_f32")
        .replace("*f64", "*bf16_in_f32")
        .replace("*c32", complex)
        .replace("*c64", complex)
}

/// Returns a `function` whose cases belong to this GoogleTest suite. Nearly every suite is named after its function.
fn function_of(test_suite: &str) -> &str {
    match test_suite {
        "axpy_ilp64_chunk_gtest" => "axpy_strided_batched_ilp64_chunk",
        "device_malloc" => "device_malloc_count_alloc_failure",
        "syrk_herk_workspace_gtest" => "syrk_batched_workspace_canary",
        function => function,
    }
}

fn run_random_suite(seed: u64, cases_of_each: usize) -> Journal {
    let sandbox = Sandbox::new();
    let dice = &mut Dice(seed << 32);
    for number in 0..MATRICES {
        sandbox.write(&format!("odd{number}.mtx"), matrix(dice));
    }
    let names = sandbox.run("--list --filter *quick*").exits(0).lines();
    let suites = BTreeSet::from_iter(names.iter().filter_map(|name| name.split_once('.')?.0.split_once('/')));
    let [mut sparse, mut blas] =
        ["sparse", "blas"].map(|library| format!("---\ninclude: {library}_common.yaml\nTests:\n"));
    for (prefix, test_suite) in suites.into_iter().flat_map(|suite| vec![suite; cases_of_each]) {
        let suffix = if dice.below(20) == 0 { "_bad_arg" } else { "" };
        let function = format!("{}{suffix}", function_of(test_suite));
        if prefix == "_" {
            let test = test(dice, &function, BLAS, ", name: random");
            blas += &if function.ends_with("rk_ex") {
                with_wider_sums(&test)
            } else {
                test
            };
        } else {
            let file = if dice.below(2) == 0 {
                format!(", filename: odd{}", dice.below(MATRICES))
            } else {
                String::new()
            };
            sparse += &test(dice, &function, SPARSE, &file);
        }
    }
    sandbox.write("suite.yaml", sparse + &blas);
    sandbox
        .run("--yaml suite.yaml --matrices-dir . --timeout 60 --reruns 0 --gtest_brief --results journal")
        .says("Verdict");
    sandbox.journal("journal")
}

/// `SPARSE_TEST_RANDOM_SUITES=100` tries that many suites.
#[test]
#[ignore = "long"]
fn no_random_case_fails_on_the_cpu_library() {
    let suites = std::env::var("SPARSE_TEST_RANDOM_SUITES").map_or(2, |count| count.parse().unwrap());
    let mut complaints = Vec::new();
    let mut routines = BTreeSet::new();
    let mut checked = BTreeSet::new();
    for seed in 0..suites {
        for case in run_random_suite(seed, 20).cases() {
            let routine = text(case, "name").split('.').next().unwrap().to_owned();
            let outcome = text(case, "outcome");
            if !["passed", "skipped"].contains(&outcome) {
                complaints.push(format!(
                    "suite {seed}, {routine}: {:?} {}",
                    text(case, "message"),
                    text(case, "parameters")
                ));
            }
            checked.extend((outcome == "passed").then(|| routine.clone()));
            routines.insert(routine);
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert_eq!(
        Vec::from_iter(routines.difference(&checked)),
        [""; 0],
        "no case of these routines passed"
    );
}
