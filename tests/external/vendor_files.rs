//! Checks the function table and the kernels against AMD's and NVIDIA's own headers and AMD's compiler.

use crate::requirements::{Missing, variable};
use crate::support::{NEWER_THAN_THE_HEADERS, Ran, Run, Sandbox};
use crate::test_list::{Test, quick};
use regex::Regex;
use sparse_test::testing::headers::{Claim, Vendor, claims, compile_kernels};
use std::collections::BTreeSet;
use std::env;

pub const TESTS: &[Test] = &[
    quick!(the_table_agrees_with_amds_headers),
    quick!(the_table_agrees_with_nvidias_headers),
    quick!(a_wrong_parameter_or_number_is_found),
    quick!(the_real_hiprtc_compiles_the_kernels),
    quick!(the_real_hip_runtime_without_a_device_is_an_unusable_machine),
];

/// The functions that are in the table only for NVIDIA's libraries.
const NOT_AMDS: &[&str] = &["cublasGetVersion"];

struct Headers {
    sandbox: Sandbox,
    flags: Vec<String>,
    includes: String,
    declared: BTreeSet<String>,
}

impl Headers {
    /// Opens `files`. The environment variable `name` lists include directories as `PATH` does.
    fn open(name: &'static str, files: &[&str]) -> Result<Self, Missing> {
        let directories = variable(name)?;
        let flags = env::split_paths(&directories)
            .map(|directory| format!("-I{}", directory.display()))
            .collect();
        let includes = ["stddef.h", "stdint.h"]
            .iter()
            .chain(files)
            .map(|file| format!("#include <{file}>\n"))
            .collect();
        let mut headers = Self {
            sandbox: Sandbox::new(),
            flags,
            includes,
            declared: BTreeSet::new(),
        };
        let text = headers.preprocess("-dD", "");
        headers.declared = Regex::new(r"\w+")
            .unwrap()
            .find_iter(&text)
            .map(|word| word.as_str().into())
            .collect();
        Ok(headers)
    }

    fn preprocess(&self, words: &str, source: &str) -> String {
        self.sandbox.write("check.c", format!("{}{source}", self.includes));
        let defines = "-D__HIP_PLATFORM_AMD__ -DROCBLAS_BETA_FEATURES_API -DCUBLASAPI=";
        let mut compiler = self
            .sandbox
            .command_of("cc", &format!("-E -P -w {defines} {words} check.c"));
        compiler.args(&self.flags).run().exits(0).stdout
    }

    fn check<'a>(&self, claims: impl IntoIterator<Item = &'a Claim>) -> Ran {
        let assertion = |claim: &Claim| format!("_Static_assert({}, \"{}\");\n", claim.holds, claim.name);
        let text = self.preprocess("", &claims.into_iter().map(assertion).collect::<String>());
        // Neither `const` nor the second `long` changes how an argument is passed.
        let text = Regex::new(r"\bconst\b")
            .unwrap()
            .replace_all(&text, "")
            .replace("long long", "long");
        self.sandbox.write("plain.i", text);
        self.sandbox
            .command_of("cc", "-fsyntax-only -w -fno-diagnostics-show-caret plain.i")
            .run()
    }

    /// Checks what the headers declare, and gives the names that they do not.
    fn undeclared(&self, vendor: Vendor) -> BTreeSet<String> {
        let all = claims(vendor, &|name| self.declared.contains(name));
        let (present, absent): (Vec<&Claim>, _) = all.iter().partition(|claim| self.declared.contains(&claim.name));
        let checked = self.check(present.iter().copied());
        assert!(checked.status == Some(0), "{}", checked.stderr);
        assert!(
            present.len() > 2 * all.len() / 5,
            "the headers declare only {} of {} names",
            present.len(),
            all.len()
        );
        absent.into_iter().map(|claim| claim.name.clone()).collect()
    }
}

fn amd() -> Result<Headers, Missing> {
    let files = [
        "hip/hip_runtime_api.h",
        "hip/hiprtc.h",
        "hipsparse/hipsparse.h",
        "rocblas/rocblas.h",
    ];
    Headers::open("SPARSE_TEST_AMD_HEADERS", &files)
}

fn the_table_agrees_with_amds_headers() -> Result<(), Missing> {
    let headers = amd()?;
    let mut absent = headers.undeclared(Vendor::Amd);
    absent.retain(|name| !NOT_AMDS.contains(&name.as_str()));
    eprintln!("not in these headers: {absent:?}");
    absent.retain(|name| !NEWER_THAN_THE_HEADERS.contains(&name.as_str()));
    assert!(absent.is_empty(), "misspelt, or newer than the headers: {absent:?}");
    Ok(())
}

fn the_table_agrees_with_nvidias_headers() -> Result<(), Missing> {
    let files = ["cuda.h", "cuda_runtime_api.h", "nvrtc.h", "cusparse.h", "cublas_api.h"];
    let headers = Headers::open("SPARSE_TEST_NVIDIA_HEADERS", &files)?;
    // A function that NVIDIA lacks is a counted skip, but a constant must exist.
    let absent = Vec::from_iter(
        headers
            .undeclared(Vendor::Nvidia)
            .into_iter()
            .filter(|name| name.starts_with("CU")),
    );
    // cuSPARSE has SpGEAM only from CUDA 13.3.
    assert!(absent.iter().all(|name| name.contains("_SPGEAM_")), "{absent:?}");
    Ok(())
}

fn a_wrong_parameter_or_number_is_found() -> Result<(), Missing> {
    let headers = amd()?;
    let all = claims(Vendor::Amd, &|_| true);
    for (name, right, wrong) in [
        (
            "hipsparseDpruneCsr2csrByPercentage",
            "double /* percentage",
            "float /* percentage",
        ),
        ("rocblas_sgemm", "rocblas_operation /* transB", "rocblas_fill /* transB"),
        ("HIPSPARSE_ORDER_ROW", "2", "1"),
    ] {
        let claim = all.iter().find(|claim| claim.name == name).unwrap();
        headers.check([claim]).exits(0);
        headers
            .check([&Claim {
                name: name.into(),
                holds: claim.holds.replace(right, wrong),
            }])
            .exits(1)
            .says(name);
    }
    Ok(())
}

fn the_real_hiprtc_compiles_the_kernels() -> Result<(), Missing> {
    let rocm = variable("SPARSE_TEST_HIP_RUNTIME")?;
    for architecture in ["gfx1100", "gfx1151"] {
        let code = String::from_utf8_lossy(&compile_kernels(rocm.as_ref(), architecture).unwrap()).into_owned();
        assert!(
            code.starts_with("\x7fELF")
                && ["probe.kd", "fault.kd", architecture]
                    .iter()
                    .all(|name| code.contains(name))
        );
    }
    Ok(())
}

fn the_real_hip_runtime_without_a_device_is_an_unusable_machine() -> Result<(), Missing> {
    let rocm = variable("SPARSE_TEST_HIP_RUNTIME")?;
    let sandbox = Sandbox::with_tiny_suite(1);
    let ran = sandbox
        .on_hip(rocm.as_ref(), "--yaml tiny.yaml")
        .env("HIP_VISIBLE_DEVICES", "-1")
        .run();
    ran.exits(3)
        .says("hipGetDeviceCount returned no device (100)")
        .says("--backend host");
    Ok(())
}
