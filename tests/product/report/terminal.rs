//! Tests what a person sees on a terminal of 100 by 40. After an intended change, run with `INSTA_UPDATE=always`.

use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;
use regex::Regex;
use serde_json::Value;

use crate::support::stand_in::REFUSES_TRANSPOSES;
use crate::support::terminal::{ROWS, Terminal};
use crate::support::{Run, Sandbox, blas_suite, sparse_suite, text};

/// C source for a library that prints a line in each call of one function.
const COMPLAINS: &str = r#"int hipsparseCreateIdentityPermutation(void* handle, int n, int* p) {
    fprintf(stderr, "\033[2J** a complaint about %d\n", n);
    return REAL(hipsparseCreateIdentityPermutation)(handle, n, p);
}"#;

#[test]
fn a_green_run() {
    let sandbox = Sandbox::new();
    let suites = [
        sparse_suite("function: identity, N: 0..50"),
        sparse_suite("function: spmv_csr, M: [5, 6], N: 4, pattern: half_full, transA: [NT, T]"),
        sparse_suite("function: [coo2csr, csr2coo], filename: absent"),
    ];
    sandbox.write("suite.yaml", suites.concat());
    sandbox.write(
        "rules.yaml",
        "rules:
        - {kind: unsupported, calls: '*Permutation', when: {N: [1, 2]}, expect: undefined, reason: too short}
        - {kind: unsupported, calls: '*Permutation', when: {N: 50}, expect: undefined, reason: too long}",
    );
    let source = format!("{REFUSES_TRANSPOSES}\n{COMPLAINS}");
    let command = |words: &str| sandbox.on_variant(&source, &format!("--yaml suite.yaml --rules rules.yaml {words}"));
    let terminal = Terminal::after(command(""), 0);
    assert!(terminal.written.contains("/57 in "), "there was no progress bar");
    insta::assert_snapshot!(terminal.redacted());

    let verbose = Terminal::after(command("--verbose"), 0).written;
    assert!(verbose.contains("2  too short") && verbose.contains("|  [2J** a complaint about 3"));
}

#[test]
#[ignore = "long"]
fn the_quick_tier() {
    let terminal = Terminal::after(Sandbox::new().command("--filter *quick*:-known_bug*"), 0);
    // The counts and the routines in the note change whenever the suites do.
    let varying = Regex::new(r"(?s)\d{2,}|\d+ routines? passed.*?\n(  [a-z][^\n]*\n)*").unwrap();
    let screen = terminal.redacted();
    let redact = |found: &regex::Captures| if found[0].ends_with('\n') { "ROUTINES\n" } else { "N" };
    insta::assert_snapshot!(varying.replace_all(&screen, redact));
}

/// The fixture is the journal of a real run, in which a routine's cases of one verdict are one line with a `count`.
#[test]
fn the_quick_tier_of_an_h100() {
    let condensed = GzDecoder::new(&include_bytes!("../../fixtures/h100_quick.jsonl.gz")[..]);
    let mut journal = String::new();
    let mut index = 0;
    for line in BufReader::new(condensed).lines() {
        let mut event: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let Some(count) = event["count"].as_u64() else {
            journal += &format!("{event}\n");
            continue;
        };
        let name = text(&event, "name").to_owned();
        for number in 0..count {
            event["name"] = format!("{name}_{number}").into();
            event["index"] = index.into();
            index += 1;
            journal += &format!("{event}\n");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("journal.jsonl", journal);
    insta::assert_snapshot!(Terminal::after(sandbox.command("report journal.jsonl"), 0).redacted());
}

#[test]
fn a_run_with_two_faults() {
    let sandbox = Sandbox::new();
    let suites = [
        sparse_suite("function: csrmv, precision: *floats, M: [8, 9], N: 7, transA: [NT, T], pattern: half_full"),
        blas_suite("name: tiny, function: axpy, N: 1..4"),
    ];
    sandbox.write("suite.yaml", suites.concat());
    let faults = "--inject no-op@*f64_c*_T_* --inject segfault@*axpy*_3_*";
    let terminal = Terminal::after(
        sandbox.command(&format!("--yaml suite.yaml --jobs 1 --reruns 2 {faults}")),
        1,
    );
    assert_eq!(
        terminal.written.matches("parameters: ").count(),
        2,
        "a fault is printed once"
    );
    // What is left of the failures above the summary depends on the length of this machine's paths.
    let screen = terminal.redacted();
    insta::assert_snapshot!(&screen[screen.find("Fault: csrmv").unwrap()..]);
}

#[test]
fn a_summary_of_many_faults_still_fits_and_counts_them_all() {
    let sandbox = Sandbox::new();
    let routines = "axpy, copy, swap, scal, dot, nrm2, asum, gemv, ger, symv, syr, syr2, trmv, trsv, gemm, geam, symm";
    let functions: Vec<String> = routines
        .split(", ")
        .map(|name| format!("{name}, {name}_batched"))
        .collect();
    let fields = "M: 3, N: 3, K: 3, alpha: 2, uplo: U, diag: N, side: L, transA: N, transB: N";
    sandbox.write(
        "suite.yaml",
        blas_suite(&format!("function: [{}], {fields}", functions.join(", "))),
    );
    let words = "--yaml suite.yaml --reruns 0 --inject wrong-element@*";
    let screen = Terminal::after(sandbox.command(words), 1).screen;
    let number = |pattern| {
        Regex::new(pattern).unwrap().captures(&screen).unwrap()[1]
            .parse::<usize>()
            .unwrap()
    };
    assert_eq!(
        screen.matches("Fault: ").count() + number(r"Also: (\d+) other"),
        34,
        "{screen}"
    );
    assert!(screen.ends_with("(--backend host)"), "{screen}");
}

#[test]
fn a_pipe_and_an_old_name_keep_googletest_lines_unless_the_format_is_given() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let is_googletest = |text: &str| text.contains("[  PASSED  ]");
    let on_terminal = |command| is_googletest(&Terminal::after(command, 0).screen);
    assert!(!on_terminal(sandbox.command("--yaml tiny.yaml --results journal")));
    assert!(!on_terminal(sandbox.command("report journal")));
    assert!(on_terminal(sandbox.command("--yaml tiny.yaml --format gtest")));
    assert!(on_terminal(sandbox.command_as("rocblas-test", "--yaml tiny.yaml")));
    assert!(!on_terminal(
        sandbox.command_as("rocblas-test", "--yaml tiny.yaml --format human")
    ));
    assert!(is_googletest(&sandbox.run("--yaml tiny.yaml").exits(0).stdout));
    let piped = sandbox.run("--yaml tiny.yaml --format human").exits(0);
    piped.says("Summary: 2 passed").never_says("\x1b");
}

#[test]
fn a_brief_log_has_what_the_library_printed_only_for_failures() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let run = |words: &str| {
        let words = format!("--yaml tiny.yaml --filter *identity* --reruns 0 --inject no-op@*_2 {words}");
        let ran = sandbox.on_variant(COMPLAINS, &words).run();
        ran.exits(1).says("complaint about 2")
    };
    run("--gtest_brief").never_says("complaint about 1");
    run("--format human").never_says("complaint about 1");
    run("--gtest_brief --verbose").says("complaint about 1");
    run("").says("complaint about 1");
}

#[test]
fn the_short_help_fits_on_two_screens() {
    let sandbox = Sandbox::new();
    let help = Terminal::after(sandbox.command("-h"), 0).written;
    assert!(help.lines().count() <= 2 * usize::from(ROWS), "{help}");
    sandbox.run("--help").exits(0).says("--gtest_repeat").says("--inject");
}
