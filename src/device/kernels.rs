//! Runs the kernels that probe a device and that inject a device fault.
//!
//! Without a run-time compiler, a plain copy or fill takes the place of each kernel.

use std::ffi::CStr;

use serde::{Deserialize, Serialize};

use super::gpu::Device;
use super::jit::{self, THREADS_PER_BLOCK};
use super::runtime::{DeviceError, MemoryKind, Runtime};

/// An address in the first page, which no runtime maps.
const UNMAPPED: u64 = 0x100;

/// The way in which a device showed that it works.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Probe {
    #[strum(to_string = "a kernel ran and gave the right values")]
    Kernel,
    #[strum(to_string = "memory copied both ways (no run-time compiler for a kernel)")]
    Copies,
}

/// Checks that the device works, by having it write known values and reading them back.
pub fn probe(Device { runtime, info, .. }: &mut Device) -> Result<Probe, DeviceError> {
    const SEED: u32 = 0x5eed;
    let expected: Vec<u32> = (SEED..)
        .take(THREADS_PER_BLOCK)
        .map(|number| number.wrapping_mul(2_654_435_761))
        .collect();
    let expected: &[u8] = bytemuck::cast_slice(&expected);
    let address = runtime.allocate(expected.len(), MemoryKind::Device)?;
    runtime.fill(address, 0, expected.len())?;
    let probe = if let Ok(code) = jit::compile(runtime, &info.architecture) {
        // SAFETY: the code was just compiled, and `probe` takes a pointer and an `unsigned`.
        unsafe { launch_one_block(runtime, &code, c"probe", address, SEED) }?;
        Probe::Kernel
    } else {
        // SAFETY: the bytes are not pinned.
        unsafe { runtime.start_upload_in_order(address, expected) }?;
        Probe::Copies
    };
    let mut found = vec![0; expected.len()];
    runtime.download(address, &mut found)?;
    runtime.free(address)?;
    if found == expected {
        Ok(probe)
    } else {
        Err(DeviceError::Broken("the probe's values came back wrong".into()))
    }
}

/// Starts a store to unmapped device memory. It does not wait, so that the fault is found as a real one would be.
pub(super) fn store_out_of_bounds(Device { runtime, info, .. }: &mut Device) -> Result<(), DeviceError> {
    match jit::compile(runtime, &info.architecture) {
        // SAFETY: the code was just compiled, and `fault` takes a pointer and an `unsigned`.
        Ok(code) => unsafe { launch_one_block(runtime, &code, c"fault", UNMAPPED, 1) },
        Err(_) => runtime.fill(UNMAPPED, 1, 4),
    }
}

/// Loads the kernel `name`, and launches one block of it.
///
/// # Safety
/// `code` must have come from `jit::compile`, and the kernel must take a pointer and an `unsigned`.
unsafe fn launch_one_block(
    runtime: &mut Runtime,
    code: &[u8],
    name: &CStr,
    address: u64,
    value: u32,
) -> Result<(), DeviceError> {
    let arguments = [(&raw const address).cast(), (&raw const value).cast()];
    // SAFETY: the caller guarantees the code, and that the kernel takes these two arguments.
    unsafe {
        let kernel = jit::load(runtime, code, name)?;
        jit::launch(runtime, kernel, 1, &arguments)
    }
}
