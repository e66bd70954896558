//! Exposes the internals that this package's own tests and fixtures need. This is not a stable interface.

pub mod c_source;
pub mod findings;
pub mod headers;
pub mod inventory;
pub mod parsers;

use crate::api::function::Api;
use c_source::forwarding_library;

pub use crate::cpu_backend::exported::host_call;

/// Returns the name of each of AMD's libraries, with C that exports the CPU backend's functions under AMD's names.
pub fn stand_in_libraries() -> [(&'static str, String); 3] {
    let libraries = [
        ("amdhip64", Api::Runtime),
        ("hipsparse", Api::Sparse),
        ("rocblas", Api::Blas),
    ];
    libraries.map(|(name, api)| (name, forwarding_library(api, crate::cpu_backend::implements)))
}
