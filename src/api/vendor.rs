//! The two vendors whose libraries can be tested.

/// The vendor whose symbol names, enum values and status codes a library uses. The CPU backend uses AMD's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Nvidia,
}
