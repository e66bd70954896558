//! Makes the calls of the function table on a device, and manages the memory and objects that they use.
//!
//! The modules form layers. Each imports only from its own layer and those listed before it.
//!
//! 1. **Backends.** A [`backend::Backend`] resolves an entry of the table to a symbol, and invokes it with a
//!    [`raw::RawCall`]. [`native`] is the backend for real GPUs: [`libraries`] finds the shared libraries, and `ffi`
//!    calls into them. The other backend is `cpu_backend`.
//! 2. **The runtime.** [`runtime::Runtime`] wraps one device's memory, streams, events and graphs. [`jit`] compiles and
//!    launches our own kernels with it, and [`info`] describes the device and its libraries.
//! 3. **Resources.** [`buffers`] has the guarded buffers, [`handles`] the library handles that cases share, and
//!    [`objects`] the descriptors that a case creates.
//! 4. **The device.** [`gpu::Device`] owns everything that outlives a case. [`kernels`] probes it.
//! 5. **The scope.** A [`scope::Scope`] borrows the device for one session, which is one run of a case's calls. It owns
//!    that session's buffers and objects, and turns a `Call` into addresses. [`call_text`] formats its calls.
//!
//! Nothing here takes a lock. The harness gives a `Device` to one thread at a time, and other cases wait meanwhile, so
//! this code avoids copies and waits wherever it can.

pub mod backend;
pub mod buffers;
pub mod call_text;
mod ffi;
pub mod gpu;
pub mod handles;
pub mod info;
pub mod jit;
pub mod kernels;
pub mod libraries;
pub mod native;
pub mod objects;
pub mod raw;
pub mod runtime;
pub mod scope;
