//! Tests that the built-in sequences find state which a library wrongly keeps in an object, and that they shrink.

use crate::support::variants::stack_journal;
use crate::support::{Run, Sandbox, sparse_suite, text};

/// A library whose SpSV refuses a descriptor that has served an SpMV.
const SOLVE_AFTER_PRODUCT: &str = "static __thread void* multiplied;
    int hipsparseSpMV(void* handle, int op, void* alpha, void* a, void* x, void* beta, void* y, int type, int alg, void* w) {
        multiplied = a;
        return REAL(hipsparseSpMV)(handle, op, alpha, a, x, beta, y, type, alg, w);
    }
    int hipsparseSpSV_solve(void* handle, int op, void* alpha, void* a, void* x, void* y, int type, int alg, void* descr) {
        return a == multiplied ? 6 : REAL(hipsparseSpSV_solve)(handle, op, alpha, a, x, y, type, alg, descr);
    }";

/// Returns the steps in the names of the built-in cases that fail with `source`, sorted.
fn failing_steps(source: &str, filter: &str) -> Vec<String> {
    let journal = stack_journal(&Sandbox::new(), source, &format!("--filter {filter}"), 1);
    let steps = |name: &str| name.split_once("_12_").unwrap().1.replace("_half_full", "");
    let failed = journal.with_outcome("failed");
    let mut names: Vec<String> = failed.iter().map(|case| steps(text(case, "name"))).collect();
    names.sort();
    names
}

#[test]
fn a_descriptor_that_remembers_another_routine_fails() {
    assert_eq!(
        failing_steps(SOLVE_AFTER_PRODUCT, "quick/spmat_coo_sequence.*_spmv_*"),
        ["spmv_spsv"]
    );
}

#[test]
fn a_descriptor_that_keeps_its_old_arrays_fails() {
    let source = "int hipsparseCsrSetPointers(void* a, void* offsets, void* columns, void* values) { return 0; }";
    assert_eq!(
        failing_steps(source, "quick/spmat_csr_sequence.*_spmv_*"),
        ["spmv_move_arrays", "spmv_new_pattern"]
    );
}

#[test]
fn an_info_object_that_keeps_its_zero_pivot_fails() {
    let source = "static __thread void* singular;
        int hipsparseXcsrilu02_zeroPivot(void* handle, void* info, int* position) {
            int status = REAL(hipsparseXcsrilu02_zeroPivot)(handle, info, position);
            if (status) singular = info;
            return info == singular ? 9 : 0;
        }";
    let steps = ["move_arrays", "move_values", "new_pattern", "new_values"].map(|step| format!("zero_pivot_{step}"));
    assert_eq!(
        failing_steps(source, "quick/csrilu02_sequence.* --known-bugs run"),
        steps
    );
}

#[test]
fn a_write_to_values_that_a_later_step_overwrites_is_seen() {
    let source = "int hipMemsetAsync(void* address, int byte, size_t bytes, void* stream);
        int hipsparseSpMatGetValues(void* a, void** values);
        int hipsparseSpMV(void* handle, int op, void* alpha, void* a, void* x, void* beta, void* y, int type, int alg, void* w) {
            static int calls;
            int status = REAL(hipsparseSpMV)(handle, op, alpha, a, x, beta, y, type, alg, w);
            void* values;
            hipsparseSpMatGetValues(a, &values);
            if (++calls == DAMAGED_CALL) hipMemsetAsync(values, 0, 4, 0);
            return status;
        }";
    let sandbox = Sandbox::new();
    let test = "function: spmat_csr_sequence, M: 3, step1: spmv, step2: new_values, step3: new_values";
    sandbox.write("suite.yaml", sparse_suite(test));
    for call in ["1", "2", "3"] {
        let journal = stack_journal(&sandbox, &source.replace("DAMAGED_CALL", call), "--yaml suite.yaml", 1);
        assert_eq!(text(journal.with_outcome("failed")[0], "cause"), "guard", "{call}");
    }
}

#[test]
fn a_long_sequence_shrinks_to_the_steps_that_matter() {
    let steps = [
        "spmm",
        "transpose",
        "spmv",
        "new_values",
        "transpose",
        "spsm",
        "refusal",
        "spsv",
        "compute",
    ];
    let fields: Vec<String> = (1..)
        .zip(steps)
        .map(|(number, step)| format!("step{number}: {step}"))
        .collect();
    let sandbox = Sandbox::new();
    let test = format!("function: spmat_csr_sequence, M: 3, {}", fields.join(", "));
    sandbox.write("suite.yaml", sparse_suite(&test));
    let arguments = "shrink --yaml suite.yaml --reruns 0 --out faults";
    sandbox.on_stack_variant(SOLVE_AFTER_PRODUCT, arguments).run();
    let program = sandbox.read("faults/spmat_csr_sequence-status/repro.c");
    let calls = [
        "hipsparseSpMV(",
        "hipsparseSpSV_solve(",
        "hipsparseSpMM(",
        "hipsparseSpSM_solve(",
    ];
    assert_eq!(
        calls.map(|call| program.matches(call).count()),
        [1, 1, 0, 0],
        "{program}"
    );
}

#[test]
fn an_object_that_serves_only_once_fails() {
    let source = "int hipsparseScsr2hyb(void* handle, int m, int n, void* descr, void* values, void* offsets, void* columns,
                                  void* hyb, int width, int partition) {
            static __thread void* filled;
            if (hyb == filled) return 6;
            return REAL(hipsparseScsr2hyb)(handle, m, n, descr, values, offsets, columns, filled = hyb, width, partition);
        }";
    let journal = stack_journal(&Sandbox::new(), source, "--filter quick/hybmv.*f32_r_12_10*", 1);
    assert!(text(journal.only_failure(), "name").ends_with("reuse_objects"));
}
