//! The function table, the backends that fill it from real libraries, and guarded buffers.

pub mod api;
pub mod backend;
pub mod buffers;
pub mod c_source;
pub mod call;
mod ffi;
pub mod function;
pub mod gpu;
pub mod kernels;
pub mod libraries;
pub mod native;
pub mod param;
pub mod status;
