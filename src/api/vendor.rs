//! Whose names, enum numbers and statuses a library has. The host library has AMD's.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Nvidia,
}
