//! The rules that hold on one device.

use super::machine::Machine;
use super::options::Options;
use crate::cases::plan::Case;
use crate::device::backend::BackendKind;
use crate::verdict::expectations::{Expectations, LibraryExpectations};

/// The known bugs, limits and exclusions that apply to one device and its libraries.
pub struct DeviceRules {
    /// The device's number.
    pub device: usize,
    pub backend: BackendKind,
    pub architecture: String,
    pub library_expectations: LibraryExpectations,
}

impl DeviceRules {
    pub fn new(machine: &Machine, device: usize, options: &Options) -> Self {
        Self {
            device,
            backend: machine.backend,
            architecture: machine.device.architecture.clone(),
            library_expectations: machine.library_expectations(options.rules, &options.settings.runner),
        }
    }

    /// Returns the rules for the library that `case` tests.
    pub fn expectations(&self, case: &Case) -> &Expectations {
        self.library_expectations.of(case.target.library)
    }
}
