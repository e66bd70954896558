//! Tests finding and loading the GPU libraries, with the CPU backend standing in for AMD's.

use crate::support::{Run, Sandbox, sparse_suite, stand_in, text};
use std::fs;

const RUNTIME: &str = if cfg!(windows) {
    "bin/amdhip64_7.dll"
} else {
    "lib/libamdhip64.so"
};

#[test]
#[ignore = "long"]
fn the_quick_tier_passes_through_the_hip_loader_as_on_host() {
    let rocm = stand_in::rocm();
    let sandbox = Sandbox::new();
    // Under wine, a part of it: enough to call most functions.
    let shards = if cfg!(windows) { 7 } else { 1 };
    let words = format!("--filter *quick*:-*known_bug* --known-bugs run --shard 0/{shards}");
    sandbox
        .on_hip(rocm, &format!("{words} --gtest_brief --results hip.jsonl"))
        .run()
        .exits(0)
        .says("Backend: hip");
    let journal = sandbox.journal("hip.jsonl");
    // AMD's limits hold under AMD's names, so a few cases run only on `host`.
    let beyond_limits = journal.cases().filter(|case| !case["beyond_limit"].is_null());
    let limited: Vec<&str> = beyond_limits.map(|case| crate::support::text(case, "name")).collect();
    let loaded = journal.verdicts();
    assert!(limited.len() < loaded.len() / 50, "{}", limited.len());
    let on_host = sandbox.journal_of(&words, 0).verdicts();
    assert_eq!(loaded.len(), on_host.len());
    let differing: Vec<_> = loaded
        .iter()
        .zip(&on_host)
        .filter(|(one, other)| one != other && !limited.contains(&one.0.as_str()))
        .collect();
    assert!(differing.is_empty(), "{:#?}", &differing[..differing.len().min(50)]);
}

#[test]
#[cfg_attr(windows, ignore = "needs SPARSE_TEST_STAND_IN")]
fn the_banner_and_the_tail_say_what_was_tested() {
    let rocm = stand_in::rocm();
    let sandbox = Sandbox::with_tiny_suite(1);
    let ran = sandbox
        .on_hip(rocm, "--yaml tiny.yaml --results run.jsonl")
        .run()
        .exits(0);
    let run = &sandbox.journal("run.jsonl").0[0];
    let lines = ran.lines();
    assert!(lines[0].ends_with(&format!(" on {}", text(run, "host"))));
    assert!(
        lines[lines.len() - 3].ends_with(text(run, "library")) && lines[lines.len() - 2].contains("--yaml tiny.yaml")
    );
    let ran = ran
        .says("Device: CPU (cpu), ")
        .says(" GiB, runtime ")
        .never_says("no GPU was tested");
    let library = &run["libraries"][0];
    assert!(text(library, "path").contains("hipsparse"));
    ran.says(&format!(
        "Library: hipSPARSE {} from {}",
        text(library, "version"),
        text(library, "path")
    ));
}

#[test]
fn a_runtime_that_does_not_load_is_never_replaced_by_the_cpu() {
    let sandbox = Sandbox::with_tiny_suite(1);
    sandbox.write(&format!("rocm/{RUNTIME}"), "not a library");
    let ran = sandbox
        .on_hip(&sandbox.path("rocm"), "--yaml tiny.yaml --backend auto")
        .run();
    // A machine with a working CUDA stack moves on to that.
    if !ran.stdout.contains("Backend: cuda") {
        ran.exits(3).says("does not load").says("--backend host");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs SPARSE_TEST_STAND_IN")]
fn the_programs_own_tree_comes_before_rocm_path() {
    let rocm = stand_in::rocm();
    let sandbox = Sandbox::with_tiny_suite(1);
    let mut command = sandbox.command_as("sparse-test", "--yaml tiny.yaml --backend hip");
    command
        .env("ROCM_PATH", rocm)
        .env_remove("LD_LIBRARY_PATH")
        .run()
        .exits(0);
    sandbox.write(RUNTIME, "not a library");
    command.run().exits(3).says("does not load");
}

#[test]
#[cfg_attr(windows, ignore = "needs SPARSE_TEST_STAND_IN")]
fn an_installed_tree_runs_from_any_directory_with_no_flag() {
    let rocm = stand_in::rocm();
    let sandbox = Sandbox::new();
    let libraries = &RUNTIME[..3];
    fs::create_dir_all(sandbox.path(libraries)).unwrap();
    for library in fs::read_dir(rocm.join(libraries)).unwrap().flatten() {
        fs::copy(library.path(), sandbox.path(libraries).join(library.file_name())).unwrap();
    }
    sandbox.write(
        "share/hipsparse/test/suites/hipsparse_test.yaml",
        sparse_suite("function: coo2csr, filename: [one]"),
    );
    sandbox.write(
        "clients/matrices/one.mtx",
        "%%MatrixMarket matrix array real general\n1 1\n5\n",
    );
    let mut command = sandbox.command_as("hipsparse-test", "");
    command
        .env_remove("SPARSE_TEST_BACKEND")
        .env_remove("LD_LIBRARY_PATH")
        .current_dir(std::env::temp_dir());
    command.run().exits(0).says("Backend: hip").says("[  PASSED  ] 1 test.");
}

#[test]
#[cfg_attr(windows, ignore = "needs SPARSE_TEST_STAND_IN")]
fn doctor_reports_the_machine_and_what_it_lacks() {
    let rocm = stand_in::rocm();
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: [coo2csr, coo2csr_bad_arg], filename: [absent]"),
    );
    let ran = sandbox.on_hip(rocm, "doctor --yaml suite.yaml").run().exits(0);
    ran.says("Library: hipSPARSE")
        .says("Probe: ")
        .says("Missing symbols: none")
        .says("Missing matrices: absent");
    sandbox.write(&format!("rocm/{RUNTIME}"), "not a library");
    sandbox
        .on_hip(&sandbox.path("rocm"), "doctor")
        .run()
        .exits(3)
        .says("A run could not work");
}

#[cfg(target_os = "linux")]
#[test]
fn a_symbol_that_the_version_should_have_is_a_failure_that_doctor_names() {
    let rocm = stand_in::rocm();
    let sandbox = Sandbox::new();
    let mut library = fs::read(rocm.join("lib/libhipsparse.so")).unwrap();
    while let Some(start) = library.windows(8).position(|bytes| bytes == b"Xcoo2csr") {
        library[start] = b'Y';
    }
    sandbox.write("old.so", library);
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: [identity_bad_arg, coo2csr_bad_arg]"),
    );
    let words = "--yaml suite.yaml --sparse-library old.so";
    sandbox
        .on_hip(rocm, words)
        .run()
        .exits(1)
        .says("does not export hipsparseXcoo2csr, which hipSPARSE");
    sandbox
        .on_hip(rocm, &format!("doctor {words}"))
        .run()
        .exits(1)
        .says("  coo2csr: hipsparseXcoo2csr")
        .says("should export hipsparseXcoo2csr");

    sandbox.write(
        "limit.yaml",
        "rules: [{kind: unsupported, calls: '*coo2csr', expect: missing_symbol, reason: removed}]",
    );
    let ran = sandbox
        .on_hip(rocm, &format!("{words} --rules limit.yaml"))
        .run()
        .exits(0);
    ran.says("1 the library does not export hipsparseXcoo2csr");
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_that_is_linked_to_another_runtime_is_refused() {
    let rocm = stand_in::rocm();
    let sandbox = Sandbox::with_tiny_suite(1);
    let linked = rocm.join(RUNTIME);
    let other = sandbox.path(&format!("other/{RUNTIME}"));
    sandbox.write(&format!("other/{RUNTIME}"), fs::read(&linked).unwrap());
    sandbox.build_library("linked.so", "", &["amdhip64", "hipsparse", "rocblas"]);
    for (flag, filter) in [("--sparse-library", "*identity*"), ("--blas-library", "*axpy*")] {
        let words = format!("--yaml tiny.yaml --filter {filter} {flag} linked.so");
        sandbox.on_hip(rocm, &words).run().exits(0);
        let ran = sandbox.on_hip(&sandbox.path("other"), &words).run().exits(3);
        ran.says(&format!("linked.so is linked to the HIP runtime {}", linked.display()))
            .says(&format!("but {} was loaded", other.canonicalize().unwrap().display()));
    }
}
