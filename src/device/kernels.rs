//! Compiles and launches the harness's own kernels. Without a run-time compiler, plain copies stand in.

use std::ffi::{CStr, CString};

use serde::{Deserialize, Serialize};

use super::backend::BackendKind;
use super::gpu::Device;
use super::info::c_text;
use super::runtime::{DeviceError, Runtime};
use crate::api::call::{Created, Object, Pointer};
use crate::api::runtime::{
    hipModuleGetFunction, hipModuleLaunchKernel, hipModuleLoadData, hiprtcCompileProgram, hiprtcCreateProgram,
    hiprtcGetCode, hiprtcGetCodeSize, hiprtcGetProgramLog, hiprtcGetProgramLogSize,
};

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

/// In a block.
pub(super) const THREADS: usize = 64;
/// In the first page, which no runtime maps.
const UNMAPPED: u64 = 0x100;

/// How a device showed that it works.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Probe {
    #[strum(to_string = "a kernel ran and gave the right values")]
    Kernel,
    #[strum(to_string = "memory copied both ways (no run-time compiler for a kernel)")]
    Copies,
}

pub fn probe(Device { runtime, info, .. }: &mut Device) -> Result<Probe, DeviceError> {
    const SEED: u32 = 0x5eed;
    let expected: Vec<u32> = (SEED..)
        .take(THREADS)
        .map(|number| number.wrapping_mul(2_654_435_761))
        .collect();
    let mut found = vec![0u32; expected.len()];
    let address = runtime.allocate(size_of_val(&*expected))?;
    runtime.fill(address, 0, size_of_val(&*expected))?;
    let check = match compile(runtime, &info.architecture) {
        Ok(code) => launch_once(runtime, &code, c"probe", address, SEED).map(|()| Probe::Kernel),
        Err(_) => runtime
            .upload(address, bytemuck::cast_slice(&expected))
            .map(|()| Probe::Copies),
    }?;
    runtime.download(address, bytemuck::cast_slice_mut(&mut found))?;
    runtime.free(address)?;
    if found == expected {
        Ok(check)
    } else {
        Err(DeviceError::Broken("the probe's values came back wrong".into()))
    }
}

/// Stores to unmapped device memory, and says nothing: the fault must be found the ordinary way.
pub(super) fn store_out_of_bounds(Device { runtime, info, .. }: &mut Device) -> Result<(), DeviceError> {
    match compile(runtime, &info.architecture) {
        Ok(code) => launch_once(runtime, &code, c"fault", UNMAPPED, 1),
        Err(_) => runtime.fill(UNMAPPED, 1, 4),
    }
}

/// It needs no GPU.
pub fn compile(runtime: &mut Runtime, architecture: &str) -> Result<Vec<u8>, DeviceError> {
    let c_string = |text: String| CString::new(text).map_err(|error| DeviceError::Broken(error.to_string()));
    let source = c_string(SOURCES.iter().map(|(_, text)| *text).collect())?;
    let flag = match runtime.backend().kind() {
        BackendKind::Cuda => "--gpu-architecture",
        BackendKind::Hip | BackendKind::Host => "--offload-arch",
    };
    let option = c_string(format!("{flag}={architecture}"))?;
    let options = [option.as_ptr()];

    let prog = runtime.create(hiprtcCreateProgram {
        prog: Created,
        src: Pointer::to(source.as_ptr()),
        name: Pointer::to(c"harness.hip".as_ptr()),
        numHeaders: 0,
        headers: Pointer::NULL,
        includeNames: Pointer::NULL,
    })?;
    if let Err(error) = runtime.call(hiprtcCompileProgram {
        prog,
        numOptions: 1,
        options: Pointer::to(&options),
    }) {
        let mut log = vec![0u8; runtime.query(|size| hiprtcGetProgramLogSize { prog, logSizeRet: size })?];
        runtime.call(hiprtcGetProgramLog {
            prog,
            log: Pointer::to_mut(log.as_mut_ptr()),
        })?;
        return Err(DeviceError::Broken(format!("{error}: {}", c_text(&log))));
    }
    let mut code = vec![
        0u8;
        runtime.query(|size| hiprtcGetCodeSize {
            prog,
            codeSizeRet: size
        })?
    ];
    runtime.call(hiprtcGetCode {
        prog,
        code: Pointer::to_mut(code.as_mut_ptr()),
    })?;
    Ok(code)
}

/// One function of `code`, loaded for as long as the device is open.
pub(super) fn load(runtime: &mut Runtime, code: &[u8], kernel: &CStr) -> Result<Object, DeviceError> {
    let module = runtime.create(hipModuleLoadData {
        module: Created,
        image: Pointer::to(code.as_ptr()),
    })?;
    runtime.create(hipModuleGetFunction {
        function: Created,
        module,
        kname: Pointer::to(kernel.as_ptr()),
    })
}

fn launch_once(runtime: &mut Runtime, code: &[u8], name: &CStr, address: u64, value: u32) -> Result<(), DeviceError> {
    let kernel = load(runtime, code, name)?;
    launch(
        runtime,
        kernel,
        1,
        &[(&raw const address).cast(), (&raw const value).cast()],
    )
}

/// `arguments` has the address of each of the kernel's, in its own type.
pub(super) fn launch(
    runtime: &mut Runtime,
    kernel: Object,
    blocks: usize,
    arguments: &[*const ()],
) -> Result<(), DeviceError> {
    runtime.call(hipModuleLaunchKernel {
        f: kernel,
        gridDimX: blocks,
        gridDimY: 1,
        gridDimZ: 1,
        blockDimX: THREADS,
        blockDimY: 1,
        blockDimZ: 1,
        sharedMemBytes: 0,
        stream: runtime.stream(),
        kernelParams: Pointer::to(arguments.as_ptr()),
        extra: Pointer::NULL,
    })
}
