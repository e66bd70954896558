//! Tests `--from` on what people paste from bug reports: messages, tables, and parts of logs.

use crate::support::{Ran, Sandbox, axpy, blas_suite, identity, text};

fn replay(text: &str, words: &str) -> Ran {
    let sandbox = Sandbox::with_tiny_suite(3);
    let twins = blas_suite("name: twin, function: [asum, nrm2], N: 5");
    sandbox.write("tiny.yaml", sandbox.read("tiny.yaml") + &twins);
    sandbox.write("pasted", text);
    sandbox.run(&format!("--yaml tiny.yaml --from pasted {words}"))
}

/// Returns the names of the cases that `text` gives, and requires that every line of it about a case was used.
#[track_caller]
fn listed(text: &str) -> Vec<String> {
    replay(text, "--list").exits(0).never_says("cannot use").lines()
}

/// Returns a 6 x 5 x 4 product as rocBLAS prints it in a message.
fn problem(ty: &str, alpha: &str, batching: &str) -> String {
    let types = ["a", "b", "c", "d", "compute"].map(|operand| format!("{operand}_type: \"{ty}\""));
    format!(
        "{{ {}, transA: 'N', transB: 'T', M: 6, N: 5, K: 4, alpha: {alpha}, row_stride_a: 1, col_stride_a: 9, \
         row_stride_b: 1, col_stride_b: 8, row_stride_c: 1, col_stride_c: 7, row_stride_d: 1, col_stride_d: 7, \
         beta: 0, {batching}, stride_a: 40, stride_b: 50, stride_c: 60, stride_d: 60, \
         atomics_mode: atomics_not_allowed }}",
        types.join(", ")
    )
}

const STRIDED: &str = "batch_count: 3, strided_batch: true";

#[test]
fn a_problem_of_tensiles_is_the_form_of_gemm_ex_that_makes_it() {
    let forms = [
        ("batch_count: 1, strided_batch: true", "rocblas_gemm_ex(", "lda=9"),
        (
            "batch_count: 3, strided_batch: false",
            "rocblas_gemm_batched_ex(",
            "batch_count=3",
        ),
        (STRIDED, "rocblas_gemm_strided_batched_ex(", "ldb=8, stride_b=50"),
    ];
    for (batching, function, arguments) in forms {
        let problem = problem("f64_c", "'(2,-3)'", batching);
        let message = format!("rocBLAS error: No Tensile solution found for {problem}\n");
        replay(&message, "--trace")
            .exits(0)
            .says("_NT_6_5_4_2_9_8_0_7_7")
            .says("alpha=&{2, -3}")
            .says(function)
            .says(arguments)
            .says("[  PASSED  ] 1 test.")
            .never_says("unknown key");
    }
}

#[test]
fn a_problem_is_read_however_it_was_wrapped_or_quoted() {
    let problem = problem("f32_r", "1", STRIDED);
    let message = format!("rocBLAS error: exception thrown for {problem}");
    let characters: Vec<char> = message.chars().collect();
    let wrapped: Vec<String> = characters.chunks(80).map(String::from_iter).collect();
    let expected = listed(&message);
    assert_eq!(expected.len(), 1);
    for text in [
        problem.clone(),
        wrapped.join("\n"),
        message.replace(", ", ",\n    "),
        format!("> > {}", wrapped.join("\n> > ")),
        format!("> {message}hipErrorNoBinaryForGpu"),
        format!("{{\"log\": \"{}\\n\"}}", message.replace('"', "\\\"")),
        message.replace(": \"", ": \u{201c}").replace('"', "\u{201d}"),
        message.replace("a_type", "a: 0x10, b: 0x20, c: 0x30, d: 0x30, a_type"),
    ] {
        assert_eq!(listed(&text), expected, "{text}");
    }
}

#[test]
fn a_command_goes_on_over_several_lines_as_in_any_shell() {
    let command = "rocblas-bench -f axpy -r f32_r -n 7 --incx 2 --incy 3";
    let expected = listed(command);
    assert_eq!(expected.len(), 1);
    for line_break in [" \\\n  ", " \\\n> ", " ^\r\n  ", " `\r\n>> "] {
        let text = command.replace(" --", &format!("{line_break}--"));
        assert_eq!(listed(&text), expected, "{text}");
    }
}

#[test]
fn a_problem_that_is_cut_short_is_reported_and_swallows_no_other_line() {
    let cut = &problem("f32_r", "1", STRIDED)[..60];
    let text = format!(
        "No Tensile solution found for {cut}\n{}\n{{ function: scal, N: 2 }}\n",
        axpy(1)
    );
    let ran = replay(&text, "--list").exits(0).says("pasted:1: it is cut short");
    assert_eq!(ran.lines().len(), 2);
}

#[test]
fn a_problem_adds_nothing_to_the_log_of_a_librarys_own_tests() {
    let message = format!("exception thrown for {}", problem("f32_r", "1", STRIDED));
    let failure = |name: &str| format!("[ RUN      ] {name}\n{message}\n[  FAILED  ] {name} (3 ms)\n");
    assert_eq!(listed(&failure(&axpy(2))), [axpy(2)]);
    replay(&failure("Layers.Dense"), "--list")
        .exits(0)
        .says("_/gemm_strided_batched_ex.");
    let green = format!("[==========] Running 1 test from 1 test suite.\n{message}\n[  PASSED  ] 1 test.\n");
    replay(&green, "").exits(0).says("nothing to rerun");
}

#[test]
fn a_signal_names_the_case_of_the_test_suite_that_was_running() {
    let test = "blas1/quick_twin_f32_r_5_1";
    let [asum, nrm2] = ["asum", "nrm2"].map(|routine| format!("_/{routine}.{test}"));
    let heading = "7: [----------] 4 tests from _/nrm2\n";
    let signal = format!("7: SIGNAL raised in: {test}\n7: Received Aborted signal\n");
    let start = "7: [==========] Running 8 tests from 2 test suites.\n";
    for text in [
        format!("{heading}{signal}"),
        format!("{start}{heading}{signal}"),
        format!("{start}[ RUN      ] {nrm2}\n{signal}"),
        format!("{signal}[  FAILED  ] {nrm2} (9 ms)\n"),
        format!("{heading}hipGetLastError at end of test: {test}\n"),
    ] {
        assert_eq!(listed(&text), [&*nrm2], "{text}");
    }
    let after_its_end = format!("{heading}[----------] 4 tests from _/nrm2 (2 ms total)\n{signal}");
    for text in [&signal, &after_its_end] {
        assert_eq!(listed(text), [&*asum, &*nrm2], "{text}");
    }
}

#[test]
fn names_are_found_in_tables_lists_commands_and_sentences() {
    let [first, second] = [identity(2), axpy(3)];
    let escaped = second.replace('_', "\\_");
    let (without_category, parameters) = (&second[2..], second.rsplit('/').next().unwrap());
    for text in [
        format!("| Test | Runs |\n|:--|--:|\n| `{first}` | 3 |\n|{escaped}|1|\n"),
        format!("1. **{first}**\n2) _/see also_ <code>{second}</code>\n"),
        format!("name;status\n{first};failed\n\"{second}\",2\n"),
        format!("Since Monday {first} crashes (as does {second}).\n"),
        format!("./rocblas-test --gtest_filter={first}:{second}\n"),
        format!("{first}:{second}\n"),
        format!("+{first}\n+{second}\n"),
        format!("{first}.\n`{without_category}`\n"),
        format!("[\"{first}\", \"{parameters}\"]\n"),
        format!("| `[  FAILED  ] {first}` | gfx942 |\n| [  FAILED  ] {second} (4 ms) | gfx90a |\n"),
        format!("| {first} |\n\n```\n[  FAILED  ] {second}\n```\n"),
    ] {
        assert_eq!(listed(&text), [&*first, &*second], "{text}");
    }
}

#[test]
fn paths_and_reports_are_not_taken_for_lists_of_names() {
    let prose = "See library/src/blas2/gemv.cpp, the generic/legacy split, and nightly/build.log, in quick_start.\n";
    replay(prose, "").exits(2).says("it holds no failed case");
    let sandbox = Sandbox::with_tiny_suite(1);
    for format in ["xml", "json"] {
        sandbox
            .run(&format!("--yaml tiny.yaml --gtest_output={format}"))
            .exits(0);
        sandbox
            .run(&format!("--yaml tiny.yaml --from test_detail.{format}"))
            .exits(2)
            .says("it is a GoogleTest report");
    }
}

#[test]
fn a_record_is_run_whatever_shape_its_name_has() {
    let records = [
        (
            "pre_checkin/gemv.blas2/f64_r_T_7_3_2_8_1_0_1",
            "function: \"testing_gemv\", a_type: f64_r, transA: 'T', M: 7, N: 3, lda: 8, incx: 1, incy: 1, incd: 0, \
             alpha: 2.0, beta: 0.0, name: \"old\", category: \"pre_checkin\", initialization: 111, c_noalias_d: false",
            "_/gemv.blas2/pre_checkin_old_f64_r_T_7_3_2_8_1_0_1",
        ),
        (
            "quick/rot.blas1/f32_r_9_1_1",
            "function: \"rot\", N: 9, incx: 1, incy: 1, name: \"old\", category: \"quick\"",
            "_/rot.blas1/quick_old_f32_r_9_1_1",
        ),
    ];
    for (name, record, expected) in records {
        let line = format!("[  FAILED  ] {name}, where GetParam() = {{ {record} }}");
        replay(&line, "")
            .exits(0)
            .says(&format!("OK ] {expected} "))
            .never_says("does not match")
            .never_says("unknown key");
    }
    replay("rocblas-bench -f csrmv -m 2", "")
        .exits(2)
        .never_says("mean `csrmv`");
}

#[test]
fn the_calls_of_other_libraries_are_named_and_not_replayed() {
    let text = "rocblas-bench -f scal -r f32_r -n 4 --incx 1\n\
        ./hipblaslt-bench --api_method c -m 8 -n 8 -k 8\n\
        [2026-03-04 05:06:07][HIPBLASLT][41][Trace][rocblaslt_matmul] A=0x10\n\
        rocsparse_create_handle,0x10\n\
        rocsparse_scsrmv,0x10,111,4,4,9\n\
        rocsolver-bench -f getrf -r s -m 3\n";
    let ran = replay(text, "--list").exits(0).says("cannot use 4 lines");
    assert_eq!(ran.lines().len(), 1);
    for (line, library) in [(2, "hipBLASLt"), (3, "hipBLASLt"), (5, "rocSPARSE"), (6, "rocSOLVER")] {
        let note = format!("pasted:{line}: only rocBLAS's calls can be replayed, and this is a call of {library}:");
        assert!(ran.stderr.contains(&note), "{}", ran.stderr);
    }
}

#[test]
fn a_name_that_the_built_in_suites_lack_is_pointed_to_yaml() {
    let sandbox = Sandbox::with_tiny_suite(1);
    sandbox.write("names", axpy(1));
    sandbox.run("--from names").exits(2).says("--yaml rocblas_gtest.yaml");
    sandbox.run("--from names --yaml tiny.yaml").exits(0);
    replay(&identity(4), "").exits(2).never_says("not built in");
    replay(
        "[  FAILED  ] gthr/parameterized_gthr.gthr_float/2, where GetParam() = (5, 0)",
        "",
    )
    .exits(2)
    .says("no suite has it");
}

#[test]
fn a_rerun_command_on_its_own_keeps_its_seed_and_its_suite() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let words = format!("--yaml tiny.yaml --seed 7 --reruns 0 --inject no-op@{}", axpy(2));
    let journal = sandbox.journal_of(&words, 1);
    let command = text(journal.only_failure(), "rerun");
    for pasted in [format!("rerun: {command}"), format!("    {command}")] {
        sandbox.write("pasted", pasted);
        let replayed = sandbox.journal_of("--from pasted", 0);
        assert_eq!(replayed.0[0]["seed"], 7);
        assert_eq!(
            Vec::from_iter(replayed.cases().map(|case| text(case, "name"))),
            [axpy(2)]
        );
    }
}

#[test]
fn a_human_log_is_replayed_only_if_it_names_every_failure() {
    let log_of = |words: &str, status| {
        let ran = Sandbox::with_tiny_suite(3).run(&format!("--yaml tiny.yaml --format human --jobs 1 {words}"));
        ran.exits(status).lines().join("\n")
    };
    let every_identity = "--inject no-op@*identity*";
    let abridged = log_of(every_identity, 1);
    let unfinished = &abridged[..abridged.find("Fault: ").unwrap()];
    for text in [&abridged, unfinished] {
        replay(text, "").exits(2).says("may not name every failure");
    }
    assert_eq!(
        listed(&log_of(&format!("{every_identity} --verbose"), 1)),
        [1, 2, 3].map(identity)
    );

    let one_failure = log_of("--inject no-op@*identity*_2", 1);
    let last_screen = &one_failure[one_failure.find("Fault: ").unwrap()..];
    for text in [&one_failure, last_screen] {
        assert_eq!(listed(text), [identity(2)]);
    }
    let green = log_of(&format!("--filter {}", identity(2)), 0);
    replay(&green, "").exits(0).says("nothing to rerun");
}
