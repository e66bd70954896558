//! The environment variables that steer a GPU library, and so may change a verdict.

use std::collections::BTreeMap;
use std::path::Path;

use crate::os::{absolute, quote};

/// The prefixes of the libraries' own variables.
const STEERING_PREFIXES: [&str; 9] = [
    "ROCBLAS_",
    "ROCSPARSE_",
    "HIPSPARSE_",
    "HIPBLASLT_",
    "TENSILE_",
    "HSA_",
    "CUBLAS_",
    "CUBLASLT_",
    "CUSPARSE_",
];
/// The runtimes' variables, listed in full. Their prefixes are too common: a journal must not copy a job's `AMD_TOKEN`.
const STEERING_NAMES: [&str; 11] = [
    "HIP_LAUNCH_BLOCKING",
    "HIP_FORCE_DEV_KERNARG",
    "HIP_HOST_COHERENT",
    "AMD_SERIALIZE_KERNEL",
    "AMD_SERIALIZE_COPY",
    "AMD_DIRECT_DISPATCH",
    "GPU_MAX_HW_QUEUES",
    "CUDA_LAUNCH_BLOCKING",
    "CUDA_MODULE_LOADING",
    "CUDA_FORCE_PTX_JIT",
    "NVIDIA_TF32_OVERRIDE",
];
/// The parts of a name that mark a variable as one for this program, or one that only says where a log goes.
const NOT_STEERING: [&str; 3] = ["_TEST_", "_CLIENT", "_LOG"];

/// Returns whether the variable with this name steers a GPU library.
pub fn is_steering(name: &str) -> bool {
    let is_portable = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_of_a_library =
        STEERING_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || STEERING_NAMES.contains(&name);
    is_portable && is_of_a_library && !NOT_STEERING.iter().any(|part| name.contains(part))
}

/// Returns whether the variable with this name holds the path of a file or a directory.
pub fn holds_a_path(name: &str) -> bool {
    name.ends_with("PATH")
}

/// Returns the steering variables that are set in this process, with their values.
pub fn steering_variables() -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for (name, value) in std::env::vars_os() {
        if let Some(name) = name.to_str().filter(|name| is_steering(name)) {
            variables.insert(name.to_owned(), value.to_string_lossy().into_owned());
        }
    }
    variables
}

/// Returns `words` as a shell command that runs with the steering variables as they are set now.
pub fn shell_command(words: &[String]) -> String {
    let quoted: Vec<String> = words.iter().map(|word| quote(word)).collect();
    command_prefix() + &quoted.join(" ")
}

/// Returns the start of a shell command that sets the steering variables as they are set now. It is empty if none is.
///
/// The variables that say where a library's kernels are installed are left out, like `LD_LIBRARY_PATH`. On another
/// machine that directory would be missing, and rocBLAS would abort.
fn command_prefix() -> String {
    let mut prefix = String::new();
    for (name, value) in steering_variables() {
        if name.ends_with("_LIBPATH") {
            continue;
        }
        let is_a_path = holds_a_path(&name) && Path::new(&value).exists();
        let value = if is_a_path { absolute(Path::new(&value)) } else { value };
        let assignment = quote(&format!("{name}={value}"));
        if cfg!(windows) {
            prefix += &format!("set {assignment} && ");
        } else if prefix.is_empty() {
            prefix = format!("env {assignment} ");
        } else {
            prefix += &format!("{assignment} ");
        }
    }
    prefix
}
