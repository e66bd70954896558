//! Compiles the kernels in `kernels/` at run time, with hipRTC or NVRTC, and launches them.

use std::ffi::{CStr, CString};

use super::backend::BackendKind;
use super::ffi::c_text;
use super::runtime::{DeviceError, Runtime};
use crate::api::call::{Created, Object, Pointer};
use crate::api::runtime::{
    hipModuleGetFunction, hipModuleLaunchKernel, hipModuleLoadData, hiprtcCompileProgram, hiprtcCreateProgram,
    hiprtcGetCode, hiprtcGetCodeSize, hiprtcGetProgramLog, hiprtcGetProgramLogSize,
};

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

pub(super) const THREADS_PER_BLOCK: usize = 64;

/// Compiles all kernels for `architecture`, and returns the code object. This needs no GPU.
pub fn compile(runtime: &mut Runtime, architecture: &str) -> Result<Vec<u8>, DeviceError> {
    let c_string = |text: String| CString::new(text).map_err(|error| DeviceError::Broken(error.to_string()));
    let source = c_string(SOURCES.iter().map(|(_, text)| *text).collect())?;
    let flag = match runtime.backend().kind() {
        BackendKind::Cuda => "--gpu-architecture",
        BackendKind::Hip | BackendKind::Host => "--offload-arch",
    };
    let option = c_string(format!("{flag}={architecture}"))?;
    let options = [option.as_ptr()];

    let program = runtime.create(hiprtcCreateProgram {
        prog: Created,
        // SAFETY: this is a C string that outlives the call.
        src: unsafe { Pointer::to(source.as_ptr()) },
        // SAFETY: this is a static C string.
        name: unsafe { Pointer::to(c"harness.hip".as_ptr()) },
        numHeaders: 0,
        headers: Pointer::NULL,
        includeNames: Pointer::NULL,
    })?;
    let compiled = runtime.call(hiprtcCompileProgram {
        prog: program,
        numOptions: options.len(),
        // SAFETY: the array holds `numOptions` C strings, all of which outlive the call.
        options: unsafe { Pointer::to(&options) },
    });
    match compiled {
        Ok(()) => read_code(runtime, program),
        Err(error) => Err(DeviceError::Broken(format!("{error}: {}", read_log(runtime, program)?))),
    }
}

fn read_code(runtime: &mut Runtime, prog: Object) -> Result<Vec<u8>, DeviceError> {
    // SAFETY: the function writes one `size_t`.
    let size: usize = unsafe {
        runtime.query(|size| hiprtcGetCodeSize {
            prog,
            codeSizeRet: size,
        })
    }?;
    let mut code = vec![0u8; size];
    // SAFETY: the buffer has the size that the compiler asked for.
    let buffer = unsafe { Pointer::to_mut(code.as_mut_ptr()) };
    runtime.call(hiprtcGetCode { prog, code: buffer })?;
    Ok(code)
}

fn read_log(runtime: &mut Runtime, prog: Object) -> Result<String, DeviceError> {
    // SAFETY: the function writes one `size_t`.
    let size: usize = unsafe { runtime.query(|size| hiprtcGetProgramLogSize { prog, logSizeRet: size }) }?;
    let mut log = vec![0u8; size];
    // SAFETY: the buffer has the size that the compiler asked for.
    let buffer = unsafe { Pointer::to_mut(log.as_mut_ptr()) };
    runtime.call(hiprtcGetProgramLog { prog, log: buffer })?;
    Ok(c_text(&log))
}

/// Loads the kernel `name`. It stays loaded for as long as the device is open.
///
/// # Safety
/// `code` must have come from `compile`.
pub(super) unsafe fn load(runtime: &mut Runtime, code: &[u8], name: &CStr) -> Result<Object, DeviceError> {
    // SAFETY: the caller guarantees a whole code object, so the runtime reads nothing beyond it.
    let image = unsafe { Pointer::to(code.as_ptr()) };
    let module = runtime.create(hipModuleLoadData { module: Created, image })?;
    // SAFETY: this is a C string that outlives the call.
    let kname = unsafe { Pointer::to(name.as_ptr()) };
    runtime.create(hipModuleGetFunction {
        function: Created,
        module,
        kname,
    })
}

/// Launches `kernel` on the stream for copies, with `blocks` blocks of `THREADS_PER_BLOCK` threads.
///
/// # Safety
/// `arguments` must point at one value of the right type for each of the kernel's parameters.
pub(super) unsafe fn launch(
    runtime: &mut Runtime,
    kernel: Object,
    blocks: usize,
    arguments: &[*const ()],
) -> Result<(), DeviceError> {
    let stream = runtime.stream_for_copies();
    runtime.call(hipModuleLaunchKernel {
        f: kernel,
        gridDimX: blocks,
        gridDimY: 1,
        gridDimZ: 1,
        blockDimX: THREADS_PER_BLOCK,
        blockDimY: 1,
        blockDimZ: 1,
        sharedMemBytes: 0,
        stream,
        // SAFETY: the caller guarantees the arguments, and the runtime copies them before it returns.
        kernelParams: unsafe { Pointer::to(arguments.as_ptr()) },
        extra: Pointer::NULL,
    })
}
