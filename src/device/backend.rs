//! What fills the function table.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::function::{Api, Function, Variant};
use super::raw::RawCall;
use super::status::Reply;
use super::vendor::Vendor;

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

/// Why a library cannot make a call: it lacks the symbol, or an enum's member. Always a skip.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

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
