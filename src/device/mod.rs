//! The function table, the backends that fill it from real libraries, and guarded buffers.
//!
//! Each module imports only those above it in this list.

pub mod raw;

pub mod backend;

mod ffi;
pub mod libraries;

pub mod native;

pub mod runtime;

pub mod buffers;
pub mod handles;
pub mod info;
pub mod objects;

pub mod gpu;

pub mod kernels;

pub mod scope;

pub mod call_text;
