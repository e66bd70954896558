//! Tests that nothing in a suite is dropped without a warning.

use crate::support::{Sandbox, as_utf16, axpy, blas_suite, identity, matrix_file, sparse_suite, text};

#[test]
fn a_filter_on_one_routine_hides_no_mistake_of_another_when_strict() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for mistaken in [sparse_suite("function: csrmv"), blas_suite("function: scal")] {
        sandbox.write("mistaken.yaml", mistaken.replace("quick", "quik"));
        for name in [identity(1), axpy(1)] {
            sandbox
                .run(&format!(
                    "--yaml tiny.yaml --yaml mistaken.yaml --filter {name} --strict"
                ))
                .exits(2)
                .says("the category `quik` is in no tier");
        }
    }
}

#[test]
fn a_misspelt_routine_or_size_in_a_name_gets_the_nearest_names() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for name in [identity(1).replace("identity", "identiti"), identity(7)] {
        sandbox
            .run(&format!("--yaml tiny.yaml --filter {name}"))
            .says(&format!("the nearest names are\n  {}", identity(1)));
    }
}

#[test]
fn what_expanding_loses_is_a_note_and_refused_when_strict() {
    let sandbox = Sandbox::new();
    let sound = sparse_suite("function: identity, N: 3");
    for (suite, note) in [
        (
            sparse_suite("function: csrmv, precision: f64_c"),
            "`precision` takes a map",
        ),
        (sparse_suite("function: csrmv, M: 7..2"), "range of `M` is empty"),
        (
            sparse_suite("function: csrmv, transA: []"),
            "range of `transA` is empty",
        ),
        (sparse_suite("function: csrmv, M: 4294967299"), "4294967299 becomes 3"),
        (
            sparse_suite("function: spmv_csr, call_preprocess: 'false'"),
            "without quotes",
        ),
        (
            sparse_suite("function: spmv_csr, spmv_alg: HIPSPARSE_SPMM_COO_ALG2"),
            "of another enum",
        ),
        (
            format!("{sound}- category: quick\n  function: csrmv\n  function: coosort\n"),
            "is a `-` missing?",
        ),
        (
            format!("{sound}tests:\n- {{category: quick, function: csrmv}}\n"),
            "did you mean `Tests`?",
        ),
        (
            format!("{sound}Tests:\n- {{category: quick, function: csrmv}}\n"),
            "this `Tests` is lost",
        ),
    ] {
        sandbox.write("suite.yaml", suite + &sound);
        sandbox.run("--yaml suite.yaml").exits(0).says(note);
        sandbox.run("--yaml suite.yaml --strict").exits(2).says(note);
    }
}

#[test]
fn a_mistake_in_a_file_of_upstream_is_mentioned_only_when_strict() {
    let sandbox = Sandbox::new();
    let suite = sparse_suite("function: [identity, idnetity], N: 3, colour: red");
    sandbox.write("upstream/hipsparse_common.yaml", "# Only its name matters here.\n");
    for path in [
        "upstream/test_identity.yaml",
        "upstream/mine.yaml",
        "test_identity.yaml",
    ] {
        sandbox.write(path, &suite);
    }
    let ran = sandbox.run("--yaml upstream/test_identity.yaml").exits(0);
    ran.never_says("Note:").says("1 unknown routine `idnetity`");
    let ran = sandbox.run("--yaml upstream/test_identity.yaml --strict").exits(2);
    ran.says("unknown key `colour`").says("unknown routine `idnetity`");
    for own in ["upstream/mine.yaml", "test_identity.yaml"] {
        let ran = sandbox.run(&format!("--yaml {own}")).exits(0);
        ran.says("unknown key `colour`").says("did you mean `identity`?");
    }
}

#[test]
fn an_empty_list_ends_a_huge_product_at_once() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: csrmv, M: 1..9999, N: 1..9999, K: 1..9999, transB: []"),
    );
    sandbox.run("--yaml suite.yaml --list").exits(4).says("is empty");
}

#[test]
fn a_field_that_means_nothing_to_its_routine_gets_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: csrmv, precision: *f64, M: 5, N: 5, block_dim: 3"),
    );
    let ran = sandbox
        .run("--yaml suite.yaml")
        .exits(0)
        .says("`block_dim` has no effect on these cases of csrmv");
    assert_eq!(ran.text().matches("has no effect").count(), 1);
}

#[test]
fn a_leading_dimension_that_is_left_out_is_tight_in_every_routine() {
    let sandbox = Sandbox::new();
    let functions = "gemv, gbmv, ger, symv, sbmv, syr, syr2, trmv, tbmv, trsv, tbsv, gemm, gemmt, gemm_ex, geam, dgmm, symm, \
                     syrk, syr2k, syrkx, trmm, trsm, trsm_ex, trtri, set_get_matrix, set_get_matrix_async";
    let fields = "M: 9, N: 7, K: 5, KL: 1, KU: 2, uplo: U, diag: N, side: [L, R], transA: [N, T], transB: [N, T]";
    sandbox.write("suite.yaml", blas_suite(&format!("function: [{functions}], {fields}")));
    let journal = sandbox.journal_of("--yaml suite.yaml", 0);
    let unchecked = Vec::from_iter(
        journal
            .cases()
            .filter(|case| case["values"] == 0)
            .map(|case| text(case, "name")),
    );
    assert_eq!(unchecked, [""; 0]);
}

#[test]
fn a_known_bug_sees_only_the_default_of_stride_scale() {
    let sandbox = Sandbox::new();
    let test = blas_suite("name: mine, function: axpy_strided_batched, N: 4, batch_count: 2, stride_scale: 2");
    sandbox.write(
        "suite.yaml",
        test + "Known bugs:\n- {function: axpy_strided_batched, stride_scale: 2}\n",
    );
    sandbox
        .run("--yaml suite.yaml --list")
        .exits(0)
        .says("/quick_mine")
        .says("sees only the default");
}

#[test]
fn every_kind_of_file_is_read_as_powershell_saves_it() {
    every_kind_of_file_is_read(as_utf16);
}

#[test]
fn every_kind_of_file_is_read_with_lone_carriage_returns() {
    every_kind_of_file_is_read(|text| text.replace('\n', "\r").into_bytes());
}

fn every_kind_of_file_is_read(saved: fn(&str) -> Vec<u8>) {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", saved(&sparse_suite("function: [csrmv, coosort]")));
    sandbox.write("mine.mtx", saved(&matrix_file("real", 3, &["1 1 4", "3 2 1"])));
    sandbox.write("muted.yaml", saved("rules:\n- pattern: '*coosort*'\n  reason: why\n"));
    let journal = sandbox.journal_of("--yaml suite.yaml --matrix mine.mtx --exclusions muted.yaml", 0);
    assert_eq!(journal.counts(), [1, 0, 1, 0]);
    sandbox.write("saved.jsonl", saved(&sandbox.read("journal.jsonl")));
    sandbox.run("merge saved.jsonl --results merged.jsonl").exits(0);
    assert_eq!(sandbox.journal("merged.jsonl").verdicts(), journal.verdicts());
}

#[test]
fn no_break_spaces_and_quoted_numbers_change_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: identity, N: ['31', 33]").replace(' ', "\u{a0}"),
    );
    sandbox.write("muted.yaml", "rules:\n- pattern:\u{a0}'*_31'\n\u{a0} reason: why\n");
    assert_eq!(
        sandbox
            .journal_of("--yaml suite.yaml --strict --exclusions muted.yaml", 0)
            .counts(),
        [1, 0, 1, 0]
    );
    sandbox.write("octal.yaml", sparse_suite("function: identity, N: '010'"));
    sandbox.run("--yaml octal.yaml").exits(2).says("`N` takes an integer");
}

#[test]
fn matrices_that_scipy_reads_are_read() {
    let sandbox = Sandbox::new();
    let plain = matrix_file("integer", 2, &["1 1 7", "2 1 9"]);
    let described = |text: &str| {
        sandbox.write("mine.mtx", text);
        sandbox.run("matrices info mine.mtx").exits(0).stdout
    };
    assert_eq!(
        described(&plain.replace("integer", "unsigned-integer")),
        described(&plain)
    );
    assert_eq!(described(&plain[1..]), described(&plain));
    assert_eq!(described(&format!("\u{feff}{plain}")), described(&plain));
}
