//! Builds the CPU backend as a ROCm tree that holds the HIP runtime, hipSPARSE and rocBLAS.

use super::{PROGRAM, Run, Sandbox};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// Builds the tree, and returns its root. Tests under wine cannot start a compiler, so `.ci/windows` builds their tree
/// beforehand, from the C that this leaves.
fn tree() -> PathBuf {
    if cfg!(windows) {
        return env::var_os("SPARSE_TEST_STAND_IN")
            .map(PathBuf::from)
            .unwrap_or_default();
    }
    let built = Path::new(PROGRAM).parent().unwrap();
    let profile = built.file_name().unwrap().to_str().unwrap().replace("debug", "dev");
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stand-in").join(&profile);
    let lib = root.join("lib");
    let examples = built.join("examples");
    // `cargo test --test product` builds no example, and a stale one would answer the wrong calls.
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--offline", "--example", "stand_in"]);
    cargo.args(["--profile", &profile]).run().exits(0);
    fs::create_dir_all(&lib).unwrap();
    // Under nextest each test is a process of its own.
    let lock = fs::File::create(root.join("lock")).unwrap();
    lock.lock().unwrap();
    for (name, source) in sparse_test::testing::stand_in_libraries() {
        let c_file = root.join(format!("{name}.c"));
        let library = lib.join(format!("lib{name}.so"));
        if !library.exists() || fs::read_to_string(&c_file).ok().as_ref() != Some(&source) {
            fs::write(&c_file, source).unwrap();
            link(&c_file, &library, &examples, &["stand_in"]);
        }
    }
    root
}

fn link(source: &Path, output: &Path, directory: &Path, needed: &[&str]) {
    let mut compiler = Command::new("cc");
    compiler
        .args(["-shared", "-fPIC", "-Wl,--no-as-needed", "-o"])
        .args([output, source]);
    compiler
        .arg("-L")
        .arg(directory)
        .args(["-Xlinker", "-rpath", "-Xlinker"])
        .arg(directory);
    compiler
        .args(needed.iter().map(|name| format!("-l{name}")))
        .run()
        .exits(0);
}

/// Returns the tree's root, for `ROCM_PATH`.
pub fn rocm() -> &'static Path {
    static TREE: LazyLock<PathBuf> = LazyLock::new(tree);
    assert!(
        TREE.exists(),
        "SPARSE_TEST_STAND_IN must name a tree that .ci/windows has built"
    );
    &TREE
}

/// Returns C source by which the runtime reports a GPU of this architecture.
#[cfg(target_os = "linux")]
pub fn on_architecture(architecture: &str) -> String {
    format!(
        r#"int hipGetDevicePropertiesR0600(char* properties, int device) {{
            int status = REAL(hipGetDevicePropertiesR0600)(properties, device);
            sprintf(properties + 1160, "{architecture}");
            return status;
        }}"#
    )
}

/// Returns C source by which rocBLAS reports this version.
#[cfg(target_os = "linux")]
pub fn rocblas_of_version(version: &str) -> String {
    format!(
        r#"int rocblas_get_version_string(char* text, size_t bytes) {{ snprintf(text, bytes, "{version}"); return 0; }}"#
    )
}

/// C source for a hipSPARSE 4.2 that has the known bug `transposed-spmv`.
#[cfg(target_os = "linux")]
pub const REFUSES_TRANSPOSES: &str =
    "int hipsparseGetVersion(void* handle, int* version) { *version = 400200; return 0; }
    int hipsparseSpMV(void* h, int op, void* alpha, void* a, void* x, void* beta, void* y, int t, int g, void* buffer) {
        return op && !g ? 10 : REAL(hipsparseSpMV)(h, op, alpha, a, x, beta, y, t, g, buffer);
    }";

impl Sandbox {
    /// Returns a command that runs on the `hip` backend.
    pub fn on_hip(&self, rocm: &Path, words: &str) -> Command {
        let mut command = self.command(words);
        command
            .env("SPARSE_TEST_BACKEND", "hip")
            .env("ROCM_PATH", rocm)
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Returns a command that runs on a hipSPARSE in which `source` replaces some functions. In that source,
    /// `REAL(name)` is the replaced function. Cases on several threads use their handles at once, so a variable that
    /// stands for the state of a case's descriptor must be `__thread`. A shared handle outlives a case, and its mode
    /// needs `variants::POINTER_MODE`.
    #[cfg(target_os = "linux")]
    pub fn on_variant(&self, source: &str, words: &str) -> Command {
        self.build_library("variant.so", source, &["hipsparse"]);
        self.on_hip(rocm(), &format!("{words} --sparse-library variant.so"))
    }

    /// Works like `on_variant`, but `source` may also replace functions of the runtime and of rocBLAS.
    #[cfg(target_os = "linux")]
    pub fn on_stack_variant(&self, source: &str, words: &str) -> Command {
        const FILE: &str = "variant/lib/libamdhip64.so";
        self.build_library(FILE, source, &["amdhip64", "hipsparse", "rocblas", "m"]);
        self.on_hip(
            &self.path("variant"),
            &format!("{words} --sparse-library {FILE} --blas-library {FILE}"),
        )
    }

    /// Compiles `source` to the shared object `name`, linked to the `needed` libraries of the stand-in tree.
    #[cfg(target_os = "linux")]
    pub fn build_library(&self, name: &str, source: &str, needed: &[&str]) {
        const PRELUDE: &str = "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
            #include <unistd.h>\n#define REAL(name) ((__typeof__(&name)) dlsym(RTLD_NEXT, #name))\n";
        let c_file = self.write(
            &format!("{}.c", name.trim_end_matches(".so")),
            format!("{PRELUDE}{source}"),
        );
        link(&c_file, &self.path(name), &rocm().join("lib"), needed);
    }
}
