//! Tests `--from` on each kind of log that a user may have of a failed run, or of an application's calls.

use crate::support::{Run, Sandbox, as_utf16, axpy, identity};

/// Returns a sandbox with the `run.jsonl` and `console.log` of a run in which two cases fail.
fn red_run() -> Sandbox {
    let sandbox = Sandbox::with_tiny_suite(3);
    let faults = format!("--inject no-op@{} --inject segfault@{}", identity(2), axpy(3));
    let ran = sandbox.run(&format!(
        "--yaml tiny.yaml --seed 7 --reruns 0 --gtest_color=yes --results run.jsonl {faults}"
    ));
    let stamped = ran
        .exits(1)
        .lines()
        .into_iter()
        .map(|line| format!("2026-01-31T02:03:04.5678901Z 1: {line}\n"));
    sandbox.write("console.log", String::from_iter(stamped));
    sandbox
}

fn listed(text: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("log", text);
    sandbox.run("--from log --list").exits(0).lines()
}

#[test]
#[ignore = "long"]
fn a_journal_or_a_console_log_gives_its_failures_with_their_seed() {
    let sandbox = red_run();
    sandbox.write("saved.log", as_utf16(&sandbox.read("console.log")));
    for file in ["run.jsonl", "console.log", "saved.log"] {
        assert_eq!(
            sandbox
                .run(&format!("--yaml tiny.yaml --from {file} --list"))
                .exits(0)
                .lines(),
            [identity(2), axpy(3)]
        );
        sandbox
            .run(&format!("--from {file}"))
            .exits(0)
            .says("seed 7")
            .says("[  PASSED  ] 2 tests");
    }
}

#[test]
fn names_may_lack_their_test_suite() {
    let sandbox = Sandbox::with_tiny_suite(3);
    sandbox.write(
        "names",
        format!("{}\n{}\n", identity(3), axpy(1).split_once('.').unwrap().1),
    );
    assert_eq!(
        sandbox.run("--yaml tiny.yaml --from names --list").exits(0).lines(),
        [identity(3), axpy(1)]
    );
}

#[test]
fn one_call_is_one_case_in_each_of_rocblass_notations() {
    let notations = [
        "rocblas_sgemv,T,5,4,2,0x7f0010,6,0x7f0020,1,3,0x7f0030,-1,atomics_allowed\n",
        "./rocblas-bench -f gemv -r f32_r --transposeA T -m 5 -n 4 --alpha 2 --lda 6 --incx 1 --beta 3 --incy -1\n",
        "- { rocblas_function: \"rocblas_sgemv\", transA: 'T', M: 5, N: 4, alpha: 2, lda: 6, incx: 1, beta: 3, incy: -1, call_count: 9 }\n",
    ];
    for notation in notations {
        let names = listed(&format!("epoch 1, loss 0.5\n{notation}{notation}"));
        assert!(
            matches!(&names[..], [only] if only.ends_with("f32_r_T_5_4_2_6_1_3_n1")),
            "{notation}: {names:?}"
        );
    }
}

#[test]
fn rocblass_slips_of_the_pen_are_read_as_they_are_meant() {
    let lines = [
        (
            "rocblas-bench -f copy_batched -r f32_r -n 5 --incx 2 --incy 1 batch_count 3",
            "f32_r_5_2_1_3",
        ),
        (
            "rocblas-bench --api 1-f rot --a_type f32_c --b_type f32_r --c_type f32_c -n 64 --incx 1 --incy 1",
            "_I64",
        ),
        (
            "./rocblas-bench-f rot --a_type f64_r --b_type f64_r --c_type f64_r -n 7 --incx 1 --incy 2",
            "_7_1_2",
        ),
        ("rocblas-bench --api 1 -f dot_ex_64 -n 8 --incx 1 --incy 1", "_I64"),
        ("sscal_batched,5,2,0x10,3,4,atomics_allowed", "_3_4"),
        (
            "- { rocblas_function: \"rocblas_syrk_ex\", a_type: f32_r, c_type: f64_r, compute_type: f64_r, N: 3, K: 2 }",
            "_U",
        ),
        (
            "rocblas_batched_strsm_64,L,U,C,N,3,2,-5,0x10,4,0x20,5,6,atomics_allowed",
            "_3_2_n5_4_5_6_I64",
        ),
        (
            "rocblas_gemm_ex,N,N,2,2,2,1,0x1,i8_r,2,0x2,i8_r,2,0,0x3,i_r32,2,0x3,i_r32,2,i_r32,0,0,none",
            "i32_ri32_ri32_r",
        ),
        (
            "rocblas_axpy_strided_batched_ex,5,,bf16_r,0x1,bf16_r,1,5,0x2,bf16_r,-3,15,2,f32_r",
            "_n3_15_2",
        ),
    ];
    for (line, part) in lines {
        let names = listed(line);
        assert!(matches!(&names[..], [only] if only.contains(part)), "{line}: {names:?}");
    }
}

#[test]
fn a_logged_inverse_keeps_its_own_layout() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        "rocblas_strtri_strided_batched,U,N,3,0x10,4,12,0x20,8,64,2,atomics_allowed",
    );
    sandbox
        .run("--from log --trace")
        .exits(0)
        .says("lda=4, stride_a=12")
        .says("ldinvA=8, stride_invA=64");
}

#[test]
fn a_gemm_that_only_checks_its_solution_index_is_not_held_to_a_product() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        "rocblas-bench -f gemm_ex -m 2 -n 2 -k 2 --algo 1 --solution_index 7 --flags 8",
    );
    sandbox.run("--from log").exits(4).says("computes nothing");
}

#[test]
fn lines_that_give_no_case_are_shown_and_sink_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        "rocblas-bench -f gemmm -r f32_r -m 2\nrocblas_sgemv,T,5\nrocblas-bench -f scal -r f64_r -n 9 --incx 2\n",
    );
    sandbox
        .run("--from log")
        .exits(0)
        .says("cannot use 2 lines")
        .says("log:1")
        .says("log:2")
        .says("[  PASSED  ] 1 test.");
    sandbox.run("--from log --strict").exits(2);
    sandbox.write("log", "nothing of ours\n");
    sandbox.run("--from log").exits(2).says("gives no case");
}

#[test]
fn a_log_given_as_a_suite_is_pointed_to_from() {
    let sandbox = red_run();
    for file in ["run.jsonl", "console.log"] {
        sandbox.run(&format!("--yaml {file}")).exits(2).says("--from");
    }
    sandbox.run("--from tiny.yaml").exits(2).says("--yaml");
}

#[test]
fn records_on_the_command_line_run_in_their_order() {
    let records = [
        "{ function: scal, N: 2 }",
        "{ function: identity, N: 3 }",
        "{ function: axpy, N: 4 }",
    ];
    let ran = Sandbox::new()
        .command("--list")
        .args(records.into_iter().flat_map(|record| ["--from", record]))
        .run()
        .exits(0);
    let routines = Vec::from_iter(
        ran.lines()
            .iter()
            .map(|name| name.split(['/', '.']).nth(1).unwrap().to_owned()),
    );
    assert_eq!(routines, ["scal", "identity", "axpy"]);
}
