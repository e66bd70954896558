//! Compiles and launches the harness's own kernels. Without a run-time compiler, plain copies stand in.

use std::ffi::{CStr, CString};

use serde::{Deserialize, Serialize};

use super::api::runtime::*;
use super::backend::BackendKind;
use super::call::Arg;
use super::gpu::{Device, DeviceError, c_text};

pub const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

const THREADS: u32 = 64;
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

impl Device {
    pub fn probe(&mut self) -> Result<Probe, DeviceError> {
        const SEED: u32 = 0x5eed;
        let expected: Vec<u32> = (0..THREADS).map(|thread| (SEED + thread).wrapping_mul(2_654_435_761)).collect();
        let mut found = vec![0u32; expected.len()];
        let address = self.allocate(size_of_val(&*expected))?;
        self.fill(address, 0, size_of_val(&*expected))?;
        let probe = match self.compile() {
            Ok(code) => self.launch(&code, c"probe", address, SEED).map(|()| Probe::Kernel),
            Err(_) => self.upload(address, bytemuck::cast_slice(&expected)).map(|()| Probe::Copies),
        }?;
        self.download(address, bytemuck::cast_slice_mut(&mut found))?;
        self.free(address)?;
        if found == expected {
            Ok(probe)
        } else {
            Err(DeviceError::Broken("the probe's values came back wrong".into()))
        }
    }

    /// Stores to unmapped device memory, and says nothing: the fault must be found the ordinary way.
    pub fn store_out_of_bounds(&mut self) -> Result<(), DeviceError> {
        match self.compile() {
            Ok(code) => self.launch(&code, c"fault", UNMAPPED, 1),
            Err(_) => self.fill(UNMAPPED, 1, 4),
        }
    }

    pub fn compile(&mut self) -> Result<Vec<u8>, DeviceError> {
        let c_string = |text: String| CString::new(text).map_err(|error| DeviceError::Broken(error.to_string()));
        let source = c_string(SOURCES.iter().map(|(_, text)| *text).collect())?;
        let flag = if self.backend().kind() == BackendKind::Cuda { "--gpu-architecture" } else { "--offload-arch" };
        let option = c_string(format!("{flag}={}", self.info.architecture))?;
        let options = [option.as_ptr()];

        let texts = [(TEXT, Arg::to(source.as_ptr())), (NAME, Arg::to(c"harness.hip".as_ptr()))];
        let no_headers = [(COUNT, Arg::Int(0)), (HEADERS, Arg::NULL), (HEADER_NAMES, Arg::NULL)];
        let program = (PROGRAM, self.create(&CREATE_PROGRAM, &[&texts[..], &no_headers].concat())?);
        if let Err(error) = self.call(&COMPILE_PROGRAM, &[program, (COUNT, Arg::Int(1)), (OPTIONS, Arg::to(&options))])
        {
            let mut log = vec![0u8; self.query(&GET_LOG_SIZE, TOTAL, &[program])?];
            self.call(&GET_LOG, &[program, (TEXT, Arg::to_mut(log.as_mut_ptr()))])?;
            return Err(DeviceError::Broken(format!("{error}: {}", c_text(&log))));
        }
        let mut code = vec![0u8; self.query(&GET_CODE_SIZE, TOTAL, &[program])?];
        self.call(&GET_CODE, &[program, (TEXT, Arg::to_mut(code.as_mut_ptr()))])?;
        Ok(code)
    }

    fn launch(&mut self, code: &[u8], kernel: &CStr, address: u64, value: u32) -> Result<(), DeviceError> {
        let module = self.create(&MODULE_LOAD, &[(SOURCE, Arg::to(code.as_ptr()))])?;
        let kernel = self.create(&MODULE_GET_FUNCTION, &[(MODULE, module), (NAME, Arg::to(kernel.as_ptr()))])?;
        let pointers: [*const (); 2] = [(&raw const address).cast(), (&raw const value).cast()];
        let args = [
            (KERNEL, kernel),
            (SINGLE, Arg::Int(1)),
            (THREAD_COUNT, Arg::Int(THREADS.into())),
            (SHARED_BYTES, Arg::Int(0)),
            (STREAM, self.stream()),
            (KERNEL_ARGS, Arg::to(&pointers)),
            (EXTRA, Arg::NULL),
        ];
        self.call(&LAUNCH_KERNEL, &args)
    }
}
