//! `install` and `parity`: swapping the old binaries out without losing a case.

use crate::support::{Run, Sandbox, identity, shared, sparse_suite};

#[cfg(unix)]
#[test]
#[ignore = "long"]
fn ctest_drives_both_installed_names_over_three_shards() {
    let (Some(ctest), sandbox) = (crate::support::tool("ctest"), Sandbox::outside_the_checkout()) else { return };
    sandbox.run("install --prefix rocm").exits(0);
    std::fs::rename(sandbox.path("rocm"), sandbox.path("moved tree")).unwrap();
    for component in ["hipsparse", "rocblas"] {
        let drive = |index: usize, total: usize| {
            let mut command = sandbox.command_of(&ctest, "-L quick -V --no-tests=error");
            command.current_dir(sandbox.path(&format!("moved tree/bin/{component}")));
            command.env("SPARSE_TEST_RESULTS", sandbox.path(&format!("{index}of{total}.jsonl")));
            command.env("GTEST_SHARD_INDEX", index.to_string()).env("GTEST_TOTAL_SHARDS", total.to_string());
            command.run().exits(0).says(&format!("{component}-test_quick_suite"));
        };
        [(0, 1), (0, 3), (1, 3), (2, 3)].into_iter().for_each(|(index, total)| drive(index, total));
        let merged = sandbox.journal_of("merge 0of3.jsonl 1of3.jsonl 2of3.jsonl", 0).verdicts();
        assert!(merged.len() > 1000 && merged == sandbox.journal("0of1.jsonl").verdicts());
        sandbox.run("merge 0of3.jsonl 2of3.jsonl").exits(4);
        sandbox.run("merge 0of3.jsonl 1of3.jsonl 2of3.jsonl 2of3.jsonl").exits(4);
    }
}

/// A source tree in upstream's newer layout, with a set of suites for each backend.
fn write_source_tree(sandbox: &Sandbox) {
    sandbox.write("clients/include/hipsparse_common.yaml", include_str!("../../suites/sparse/sparse_common.yaml"));
    for (backend, size) in [("rocm", 33), ("cuda/12.8", 2), ("cuda/13", 3)] {
        let test =
            format!("include: hipsparse_common.yaml\nTests:\n- {{category: quick, function: identity, N: {size}}}\n");
        sandbox.write(&format!("clients/tests/{backend}/test_identity.yaml"), test);
        sandbox.write(&format!("clients/tests/{backend}/hipsparse_test.yaml"), "include: test_identity.yaml\n");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "long"]
fn ctest_runs_upstreams_suites_and_ours_under_different_names() {
    let (Some(ctest), sandbox) = (crate::support::tool("ctest"), Sandbox::outside_the_checkout()) else { return };
    write_source_tree(&sandbox);
    sandbox.run("install --prefix rocm --suites clients").exits(0).says("upstream's suites, 1 cases");
    let drive = |component: &str, words: &str| {
        let mut command = sandbox.command_of(&ctest, &format!("{words} --no-tests=error"));
        command
            .current_dir(sandbox.path(&format!("rocm/bin/{component}")))
            .env("SPARSE_TEST_RESULTS", sandbox.path("run.jsonl"));
        command.env("GTEST_SHARD_INDEX", "0").env("GTEST_TOTAL_SHARDS", "20").run().exits(0)
    };
    drive("hipsparse", "-L ^quick$").says("out of 2");
    let names = |file| Vec::from_iter(sandbox.journal(file).verdicts().into_iter().map(|(name, _)| name));
    assert_eq!(names("run.jsonl"), [identity(33)]);
    let ours = names("builtin_quick/run.jsonl");
    assert!(ours.iter().all(|name| name.ends_with("_builtin")) && ours.iter().any(|name| name.contains("_jax.")));
    for label in
        ["ffm-quick", "ffm-full", "emulation-quick", "emulation-full", "pr", "pre-commit", "smoke", "nightly", "weekly"]
    {
        drive("hipsparse", &format!("-N -L ^{label}$")).says("Total Tests: 2");
        drive("rocblas", &format!("-N -L ^{label}$")).says("Total Tests: 1");
    }
}

#[test]
fn the_suites_for_cuda_are_installed_only_if_named() {
    let sandbox = Sandbox::new();
    write_source_tree(&sandbox);
    for (suites, size) in [("clients", 33), ("clients/include --suites clients/tests/cuda/13", 3)] {
        sandbox.run(&format!("install --prefix . --suites {suites}")).exits(0);
        assert_eq!(sandbox.command_as("hipsparse-test", "--list").run().exits(0).lines(), [identity(size)]);
    }
}

#[test]
#[ignore = "long"]
fn upstreams_suites_are_installed_where_the_old_names_find_them() {
    let (Some(suites), sandbox) = (shared("upstream-suites"), Sandbox::new()) else { return };
    sandbox.command("install --prefix . --suites").arg(suites).run().exits(0).says("upstream's suites, 1618518 cases");
    let sparse = sandbox.command_as("hipsparse-test", "--gtest_filter=quick/coo2csr.conversion/f32_c_0_33_1b_0").run();
    sparse.exits(0).says("hipsparse_test.yaml; seed 0");
    assert_eq!(
        sandbox.command_as("rocblas-test", "--list --yaml rocblas_smoke.yaml").run().exits(0).lines().len(),
        1780
    );
}

#[test]
fn upstreams_data_file_is_never_passed_over_unseen() {
    let sandbox = Sandbox::new();
    sandbox.write("bin/rocblas_gtest.data", "rocBLAS");
    sandbox.command_as("rocblas-test", "--list").run().exits(2).says("--embedded");
    sandbox.command_as("rocblas-test", "--embedded --filter _/axpy.*quick*").run().exits(0).says("Suites: built-in");
}

#[test]
fn a_missing_matrix_stops_an_old_name_before_anything_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("suite.yaml", sparse_suite("function: coo2csr, filename: [grid, absent]"));
    sandbox.command_as("hipsparse-test", "--yaml suite.yaml").run().exits(2).says("absent").never_says("[ RUN");
    assert_eq!(sandbox.journal_of("--yaml suite.yaml", 0).counts(), [1, 0, 1, 0]);
}

#[test]
fn parity_counts_what_is_missing_by_routine() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let old = "hipSPARSE version: 4.0\r\n\r\nquick/identity.\r\n  conversion/f32_r_1  # GetParam() = { M: 1 }\r\n";
    sandbox.write("old.txt", old);
    sandbox.run("parity old.txt --yaml tiny.yaml").exits(0);
    sandbox.write("old.txt", format!("{old}  conversion/f32_r_3\r\n"));
    let lines = sandbox.run("parity old.txt --yaml tiny.yaml").exits(1).lines();
    assert_eq!(
        Vec::from_iter(lines[1].split_whitespace()),
        ["identity", "2", "1", "0", "1", "such", "as", &identity(3)]
    );
}

#[test]
fn completions_know_the_flags() {
    Sandbox::new().run("completions bash").exits(0).says("--gtest_filter").says("self-check");
}
