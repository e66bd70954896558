//! The interface through which calls reach a library, whether a real one or the CPU backend.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::raw::RawCall;
use crate::api::function::{Api, Function, Variant};
use crate::api::status::StatusCode;
use crate::api::vendor::Vendor;

/// The backend that a run uses, as `--backend` and the journal name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum BackendKind {
    Hip,
    Cuda,
    /// The CPU backend.
    Host,
}

/// One variant of a function, as a backend resolved it.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub name: &'static str,
    pub vendor: Vendor,
    /// The function's address or index, which only the backend that resolved it can interpret.
    pub address: usize,
    /// True if the library lacks this batched form, so that the call is made as a loop of plain calls.
    pub looped: bool,
}

/// The reason why a library cannot make a call.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unavailable {
    #[error(transparent)]
    MissingSymbol(MissingSymbol),
    /// The library does not load, or has no equivalent of an enum constant in the call.
    #[error("{0}")]
    Other(String),
}

/// A symbol that a loaded library does not export. The rules decide whether its version should.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the library does not export {symbol}")]
pub struct MissingSymbol {
    pub function: &'static Function,
    pub symbol: String,
}

/// An implementation of the function table.
pub trait Backend: Send + Sync {
    fn kind(&self) -> BackendKind;

    /// Loads the library if necessary. Returns its vendor, and its file if it has one.
    fn library(&self, api: Api) -> Result<(Vendor, Option<PathBuf>), Unavailable>;

    /// Looks up the symbol for one variant of a function.
    fn resolve(&self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable>;

    /// Makes the call, and returns its status code.
    ///
    /// # Safety
    /// `symbol` must have come from this backend's `resolve`, for this call's function and variant. Each host pointer
    /// among the arguments must be null, or valid for what the function does with it.
    unsafe fn invoke(&self, symbol: Symbol, call: &RawCall) -> Result<StatusCode, Unavailable>;
}
