//! Tests reading and converting matrix files, and refusing damaged ones.

use crate::support::{SMALL_MATRIX, Sandbox, dense_matrix, sparse_suite};

#[test]
fn a_matrix_survives_every_format() {
    let sandbox = Sandbox::new();
    sandbox.write("a.mtx", SMALL_MATRIX);
    for step in ["a.mtx b.bin", "b.bin c.mtx.gz", "c.mtx.gz d.mtx"] {
        sandbox.run(&format!("matrices convert {step}")).exits(0);
    }
    let values = [4.0, 0.0, -1.5, 0.0, 5.0, 0.0, -1.5, 0.0, 6.0].map(|value| [value, 0.0]);
    assert_eq!(dense_matrix(&sandbox.read("d.mtx")), (3, 3, values.into()));
    sandbox
        .run("matrices info b.bin")
        .exits(0)
        .says("entries: 5\nvalues: real\nsymmetry: symmetric");
    sandbox
        .run("matrices list")
        .exits(0)
        .says("built in")
        .says("nos7             missing");
}

#[test]
fn a_users_matrix_replaces_the_cases_own() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.mtx", SMALL_MATRIX);
    sandbox.write("suite.yaml", sparse_suite("function: coo2csr, M: 100, N: 100"));
    assert_eq!(
        sandbox
            .journal_of("--yaml suite.yaml --matrix mine.mtx", 0)
            .with_outcome("passed")[0]["values"],
        4
    );
}

#[test]
fn a_damaged_matrix_is_the_users_fault_and_never_the_librarys() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: coo2csr, filename: [cut, renamed, grid]"),
    );
    sandbox.write("cut.mtx", &SMALL_MATRIX[..SMALL_MATRIX.len() - 9]);
    sandbox.write("renamed.bin", "#rocALUTION binary csr file\n\0\0\0\0");
    let ran = sandbox
        .run("--yaml suite.yaml --matrices-dir . --results journal.jsonl")
        .exits(2);
    ran.says("declares 4 entries and has 3").says("rocSPARSE");
    assert_eq!(sandbox.journal("journal.jsonl").counts(), [1, 0, 0, 2]);
    sandbox
        .run("--yaml suite.yaml --matrix cut.mtx")
        .exits(2)
        .never_says("[ RUN");
}
