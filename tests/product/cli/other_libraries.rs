//! Tests that the suites and program names of ROCm's other libraries are not taken for hipSPARSE's or rocBLAS's.

use crate::support::{Run, Sandbox, blas_suite, sparse_suite};

const NAMING_FIELDS: &str = "function: c_char*64, category: c_char*64";

#[test]
fn another_librarys_suite_is_refused_by_name() {
    let sandbox = Sandbox::new();
    for (library, types, fields) in [
        ("rocSPARSE", "rocsparse_int: c_int", "nnz: c_int, N: rocsparse_int"),
        (
            "hipBLAS",
            "hipDataType: c_int, hipblasComputeType_t: c_int",
            "incx: c_int, a: hipDataType, b: hipblasComputeType_t",
        ),
        ("hipBLAS", "hipblasDatatype_t: c_int", "a_type: hipblasDatatype_t"),
        (
            "hipBLASLt",
            "hipblasComputeType_t: c_int, hipblaslt_init: c_int",
            "a: hipblasComputeType_t, b: hipblaslt_init",
        ),
    ] {
        let suite = format!(
            "Datatypes: [{{{types}}}]\nArguments: [{{{NAMING_FIELDS}, {fields}}}]\n\
             Tests: [{{function: identity, category: quick}}]\n"
        );
        sandbox.write("suite.yaml", suite);
        for command in ["", "expand"] {
            let ran = sandbox.run(&format!("{command} --yaml suite.yaml")).exits(2);
            ran.says("suite.yaml:2:")
                .says(&format!("this is a suite of {library}'s"));
        }
    }
}

#[test]
fn a_type_of_hips_own_names_no_library() {
    let sandbox = Sandbox::new();
    let suite = format!(
        "Datatypes: [hipDataType: c_int]\nArguments: [{{{NAMING_FIELDS}, a_type: hipDataType}}]\n\
         Tests: [{{function: identity, category: quick, a_type: 0}}]\n"
    );
    sandbox.write("suite.yaml", suite);
    sandbox
        .run("--yaml suite.yaml")
        .exits(2)
        .says("neither hipSPARSE's nor rocBLAS's");
}

#[test]
fn a_suite_that_replaces_the_arguments_of_a_common_file_keeps_its_library_and_so_does_its_dump() {
    for (suite, ty, start) in [
        (
            sparse_suite("function: identity, N: 5"),
            "compute_type: hipDataType",
            "quick/identity.",
        ),
        (blas_suite("function: rotg"), "a_type: rocblas_datatype", "_/rotg."),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "suite.yaml",
            format!("{suite}Arguments: [{{{NAMING_FIELDS}, N: c_int, {ty}}}]\n"),
        );
        let names = sandbox.run("--yaml suite.yaml --list").exits(0).lines();
        assert!(names[0].starts_with(start), "{names:?}");
        sandbox
            .run("--yaml suite.yaml --inject guard@* --reruns 0 --dump dump")
            .exits(1);
        let dumped = std::fs::read_dir(sandbox.path("dump"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        assert_eq!(
            sandbox
                .command("--list --yaml")
                .arg(dumped.join("case.yaml"))
                .run()
                .exits(0)
                .lines(),
            names
        );
    }
}

#[test]
fn the_name_of_another_rocm_program_is_refused() {
    let sandbox = Sandbox::with_tiny_suite(1);
    for name in [
        "rocsparse-test",
        "hipblas-test",
        "hipblas_v2-test",
        "ROCSOLVER-TEST",
        "rocblas-bench",
        "hipsparse-bench",
    ] {
        let ran = sandbox.command_as(name, "--yaml tiny.yaml").run().exits(2);
        ran.says(&format!("this program is named {name}")).never_says("passed");
    }
    for name in ["hipsparse-test", "rocblas-test", "nightly-test"] {
        sandbox.command_as(name, "--yaml tiny.yaml").run().exits(0);
    }
}
