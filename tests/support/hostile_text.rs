//! Makes a journal whose names and output would break any report that did not escape them.

use super::{Sandbox, blas_suite, sparse_suite};

pub const HOSTILE: &str = "<img id=planted src=x onerror=\"document.title='taken'\">]]>&'\u{1}\n::error::planted";

/// Returns a sandbox whose `run.jsonl` has a pass, a skip, and a mismatch during which the library printed `HOSTILE`.
pub fn hostile_run() -> Sandbox {
    let sandbox = Sandbox::new();
    let suite = blas_suite("name: '<b>&\"', function: [gemm, unheard_of], M: 40, N: 30, transA: N, transB: N");
    sandbox.write("suite.yaml", suite + &sparse_suite("function: identity"));
    let mut journal = sandbox.journal_of("--yaml suite.yaml --inject wrong-element@*gemm*", 1);
    for line in journal.0.iter_mut().filter(|line| line["outcome"] == "failed") {
        line["output"] = HOSTILE.into();
    }
    sandbox.write(
        "run.jsonl",
        journal.0.iter().map(|line| format!("{line}\n")).collect::<String>(),
    );
    sandbox
}
