//! What fills the function table.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::raw::RawCall;
use crate::api::function::{Api, Function, Variant};
use crate::api::status::Reply;
use crate::api::vendor::Vendor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum BackendKind {
    Hip,
    Cuda,
    Host,
}

/// One variant of a function, as a backend found it.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    pub name: &'static str,
    pub vendor: Vendor,
    /// Only the backend that made it can read this.
    pub address: usize,
    /// The library lacks this batched form, so it is a loop of plain calls.
    pub looped: bool,
}

/// Why a library cannot make a call.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unavailable {
    #[error(transparent)]
    MissingSymbol(MissingSymbol),
    /// The library does not load, or has nothing like an enum constant of the call.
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

pub trait Backend: Send + Sync {
    fn kind(&self) -> BackendKind;

    /// Loads the library if need be. Gives its vendor, and its file if it has one.
    fn library(&self, api: Api) -> Result<(Vendor, Option<PathBuf>), Unavailable>;

    fn resolve(&self, function: &'static Function, variant: Variant) -> Result<Symbol, Unavailable>;

    /// # Safety
    /// `symbol` came from this backend's `resolve` for this call's function and variant, and each
    /// host pointer among the arguments is null or valid for what the function does with it.
    unsafe fn invoke(&self, symbol: Symbol, call: &RawCall) -> Result<Reply, Unavailable>;
}
