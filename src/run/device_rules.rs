//! The rules that hold on one device.

use super::machine::Machine;
use super::options::Options;
use crate::cases::plan::Case;
use crate::device::backend::BackendKind;
use crate::verdict::expectations::{Profile, Profiles};

/// The known bugs, limits and exclusions that apply to one device and its libraries.
pub struct DeviceRules {
    /// The device's number.
    pub device: usize,
    pub backend: BackendKind,
    pub architecture: String,
    pub profiles: Profiles,
}

impl DeviceRules {
    pub fn new(machine: &Machine, device: usize, options: &Options) -> Self {
        Self {
            device,
            backend: machine.backend,
            architecture: machine.device.architecture.clone(),
            profiles: machine.profiles(options.rules, &options.settings.runner),
        }
    }

    /// Returns the rules for the library that `case` tests.
    pub fn profile(&self, case: &Case) -> &Profile {
        self.profiles.of(case.target.library)
    }
}
