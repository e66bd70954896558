//! Tests `install` and `parity`, which replace the old programs without losing a case.

use std::path::PathBuf;

use crate::support::source_trees::write_source_trees;
use crate::support::{PROGRAM, Run, Sandbox, axpy, blas_suite, identity, sparse_suite};

/// Writes a source tree in upstream's newer layout, with a set of suites for each backend.
fn write_source_tree(sandbox: &Sandbox) {
    sandbox.write(
        "clients/include/hipsparse_common.yaml",
        include_str!("../../../suites/sparse/sparse_common.yaml"),
    );
    for (backend, size) in [("rocm", 33), ("cuda/12.8", 2), ("cuda/13", 3)] {
        let test =
            format!("include: hipsparse_common.yaml\nTests:\n- {{category: quick, function: identity, N: {size}}}\n");
        sandbox.write(&format!("clients/tests/{backend}/test_identity.yaml"), test);
        sandbox.write(
            &format!("clients/tests/{backend}/hipsparse_test.yaml"),
            "include: test_identity.yaml\n",
        );
    }
}

#[test]
fn suites_are_gathered_by_following_their_includes() {
    let sandbox = Sandbox::new();
    write_source_trees(&sandbox);
    sandbox.write(
        "rocblas/gtest/blas1_gtest.yaml",
        "include: blas1/axpy_gtest.yaml\ninclude: ../../beyond/more.yml\n",
    );
    sandbox.write(
        "beyond/more.yml",
        "---\ninclude: rocblas_common.yaml\nTests:\n- {category: quick, function: dot, N: 3}\n",
    );
    sandbox.write("rocblas/unrelated.yaml", "jobs: []\n");
    let names = sandbox
        .run("--list --yaml rocblas/gtest/rocblas_gtest.yaml -I rocblas/include")
        .exits(0)
        .lines();
    sandbox
        .run("install --prefix . --suites rocblas")
        .exits(0)
        .says("upstream's suites, 41 cases");
    assert_eq!(
        sandbox
            .command_as("rocblas-test", "--list --filter _/*")
            .run()
            .exits(0)
            .lines(),
        names
    );
    assert!(!sandbox.path("bin/rocblas/suites/unrelated.yaml").exists());
}

#[test]
fn a_second_install_leaves_only_the_new_suites_and_keeps_the_users_edits() {
    let sandbox = Sandbox::new();
    write_source_trees(&sandbox);
    sandbox.run("install --prefix . --suites rocblas").exits(0);
    sandbox.write("bin/rocblas/suites/blas1_gtest.yaml", "# edited\n");
    std::fs::remove_file(sandbox.path("rocblas/include/rocblas_smoke.yaml")).unwrap();
    sandbox
        .run("install --prefix . --suites rocblas")
        .exits(0)
        .says("earlier-suites");
    assert!(!sandbox.path("bin/rocblas/suites/rocblas_smoke.yaml").exists());
    assert!(
        !sandbox
            .read("bin/rocblas/CTestTestfile.cmake")
            .contains("rocblas_smoke.yaml")
    );
    assert_eq!(
        sandbox.read("bin/rocblas/earlier-suites/blas1_gtest.yaml"),
        "# edited\n"
    );
    assert_eq!(
        std::fs::read_dir(sandbox.path("bin/rocblas/earlier-suites"))
            .unwrap()
            .count(),
        1
    );

    sandbox.write("rocblas/include/rocblas_smoke.yaml", "include: absent.yaml\n");
    sandbox
        .run("install --prefix . --suites rocblas")
        .exits(2)
        .says("absent.yaml");
    assert!(!sandbox.path("bin/rocblas/suites/rocblas_smoke.yaml").exists());
}

#[cfg(unix)]
#[test]
fn install_writes_through_no_link() {
    let sandbox = Sandbox::new();
    write_source_trees(&sandbox);
    std::fs::create_dir_all(sandbox.path("bin/rocblas")).unwrap();
    let links = [
        (
            sandbox
                .write("mine/rocblas_gtest.yaml", "mine")
                .parent()
                .unwrap()
                .to_owned(),
            "bin/rocblas/suites",
        ),
        (sandbox.write("mine/entries", "mine"), "bin/rocblas/CTestTestfile.cmake"),
        (sandbox.write("mine/program", "mine"), "bin/rocblas-test"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    sandbox.run("install --prefix . --suites rocblas").exits(0);
    for file in ["rocblas_gtest.yaml", "entries", "program"] {
        assert_eq!(sandbox.read(&format!("mine/{file}")), "mine");
    }
}

#[test]
fn amds_programs_and_ctest_files_are_kept_however_often_ours_are_installed() {
    let sandbox = Sandbox::new();
    let program = |stem: &str| format!("bin/{stem}{}", std::env::consts::EXE_SUFFIX);
    sandbox.write(&program("rocblas-test"), "AMD's program");
    sandbox.write("bin/rocblas/CTestTestfile.cmake", "AMD's entries");
    sandbox.run("install --prefix .").exits(0).says("rocblas-test-amd");
    sandbox.run("install --prefix .").exits(0).never_says("is kept");
    sandbox.write(&program("rocblas-test"), "AMD's next program");
    sandbox.run("install --prefix .").exits(0).says("rocblas-test-amd-2");
    assert_eq!(sandbox.read(&program("rocblas-test-amd")), "AMD's program");
    assert_eq!(sandbox.read(&program("rocblas-test-amd-2")), "AMD's next program");
    assert_eq!(sandbox.read("bin/rocblas/CTestTestfile-amd.cmake"), "AMD's entries");
}

#[test]
fn an_edited_ctest_file_is_kept_and_the_new_one_follows_suites_that_have_moved() {
    const ENTRIES: &str = "bin/rocblas/CTestTestfile.cmake";
    let sandbox = Sandbox::new();
    write_source_trees(&sandbox);
    sandbox.run("install --prefix .").exits(0);
    let with_suites = sandbox.run("install --prefix . --suites rocblas");
    with_suites.exits(0).never_says("is kept");
    let edited = sandbox.read(ENTRIES) + "add_test(mine true)\n";
    sandbox.write(ENTRIES, &edited);
    std::fs::create_dir_all(sandbox.path("share/rocblas/test")).unwrap();
    std::fs::rename(
        sandbox.path("bin/rocblas/suites"),
        sandbox.path("share/rocblas/test/suites"),
    )
    .unwrap();

    sandbox.run("install --prefix .").exits(0).says("CTestTestfile-earlier");
    assert_eq!(sandbox.read("bin/rocblas/CTestTestfile-earlier.cmake"), edited);
    let moved = r#"--yaml "../../share/rocblas/test/suites/rocblas_gtest.yaml" --embedded"#;
    assert!(sandbox.read(ENTRIES).contains(moved));
    sandbox.run("install --prefix .").exits(0).never_says("is kept");
}

#[test]
fn the_suites_for_cuda_are_installed_only_if_named() {
    let sandbox = Sandbox::new();
    write_source_tree(&sandbox);
    for (suites, size) in [("clients", 33), ("clients/include --suites clients/tests/cuda/13", 3)] {
        sandbox.run(&format!("install --prefix . --suites {suites}")).exits(0);
        assert_eq!(
            sandbox.command_as("hipsparse-test", "--list").run().exits(0).lines(),
            [identity(size)]
        );
    }
}

#[test]
fn upstreams_data_file_is_never_passed_over_unseen() {
    let sandbox = Sandbox::new();
    sandbox.write("bin/rocblas_gtest.data", "rocBLAS");
    sandbox
        .command_as("rocblas-test", "--list")
        .run()
        .exits(2)
        .says("--embedded");
    sandbox
        .command_as("rocblas-test", "--embedded --filter _/axpy.*quick*")
        .run()
        .exits(0)
        .says("Suites: built-in");
}

#[test]
fn a_missing_matrix_stops_an_old_name_before_anything_runs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: coo2csr, filename: [grid, absent]"),
    );
    sandbox
        .command_as("hipsparse-test", "--yaml suite.yaml")
        .run()
        .exits(2)
        .says("absent")
        .never_says("[ RUN");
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

fn program_in(sandbox: &Sandbox, directory: &str, name: &str) -> PathBuf {
    sandbox.path(&format!("{directory}/{name}{}", std::env::consts::EXE_SUFFIX))
}

#[test]
fn the_three_names_are_one_file_and_each_works_without_the_others() {
    let sandbox = Sandbox::new();
    write_source_tree(&sandbox);
    sandbox.run("install --prefix . --suites clients").exits(0);
    let [own, sparse, blas] =
        ["sparse-test", "hipsparse-test", "rocblas-test"].map(|name| program_in(&sandbox, "bin", name));
    sandbox
        .command_of(&own, "install --prefix .")
        .run()
        .exits(0)
        .never_says("is kept");
    for old_name in [&sparse, &blas] {
        assert!(same_file::is_same_file(&own, old_name).unwrap());
    }
    assert_eq!(std::fs::read_dir(sandbox.path("bin")).unwrap().count(), 5);
    let listed = sandbox.command_of(&own, "--yaml hipsparse_test.yaml --list").run();
    assert_eq!(listed.exits(0).lines(), [identity(33)]);

    std::fs::remove_file(own).unwrap();
    assert_eq!(
        sandbox.command_of(sparse, "--list").run().exits(0).lines(),
        [identity(33)]
    );
}

#[test]
fn suites_and_upstreams_data_file_are_found_in_a_distributions_layout() {
    const DEBIAN: &str = "usr/libexec/rocm/librocblas5-tests";
    for (programs, files) in [
        ("usr/bin", "usr/share/rocblas/test/suites"),
        ("usr/lib/x86_64-linux-gnu/rocm", "usr/share/rocblas/test/suites"),
        (DEBIAN, "usr/share/librocblas5-tests/data"),
        (DEBIAN, "usr/bin/rocblas/suites"),
    ] {
        let sandbox = Sandbox::new();
        let program = program_in(&sandbox, programs, "rocblas-test");
        std::fs::create_dir_all(sandbox.path(programs)).unwrap();
        std::fs::hard_link(PROGRAM, &program).unwrap();
        if programs == DEBIAN {
            sandbox.write("usr/share/librocblas5-tests/data/rocblas_gtest.data", "rocBLAS");
            sandbox.command_of(&program, "--list").run().exits(2).says("--embedded");
        }
        for (suite, size) in [("rocblas_gtest.yaml", 1), ("rocblas_smoke.yaml", 2)] {
            let test = format!("name: tiny, function: axpy, N: {size}");
            sandbox.write(&format!("{files}/{suite}"), blas_suite(&test));
        }
        for (words, size) in [("--list", 1), ("--list --yaml rocblas_smoke.yaml", 2)] {
            assert_eq!(sandbox.command_of(&program, words).run().exits(0).lines(), [axpy(size)]);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_linked_old_name_finds_suites_beside_the_link_and_then_beside_the_program() {
    let sandbox = Sandbox::new();
    write_source_tree(&sandbox);
    sandbox.run("install --prefix opt --suites clients").exits(0);
    let link = sandbox.path("usr/bin/hipsparse-test");
    std::fs::create_dir_all(sandbox.path("usr/bin")).unwrap();
    std::os::unix::fs::symlink("../../opt/bin/sparse-test", &link).unwrap();
    let assert_lists = |size| {
        for command in [&link, &PathBuf::from("hipsparse-test")] {
            let listed = sandbox
                .command_of(command, "--list")
                .env("PATH", sandbox.path("usr/bin"))
                .run();
            assert_eq!(listed.exits(0).lines(), [identity(size)]);
        }
    };
    assert_lists(33);
    sandbox.write(
        "usr/share/hipsparse/test/suites/hipsparse_test.yaml",
        sparse_suite("function: identity, N: 4"),
    );
    assert_lists(4);
}
