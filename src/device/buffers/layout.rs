//! Places a buffer between its two guards.

use std::ops::Range;

use super::Contents;
use crate::data::array::{PoisonMark, fill_with_poison};
use crate::data::bytes::Bytes;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::device::runtime::MemoryKind;

/// The alignment that `hipMalloc` gives, and that libraries may therefore assume.
const ALIGNMENT: usize = 256;
/// The largest page that a device maps.
pub(super) const PAGE: usize = 2 << 20;
/// The size in bytes of each guard of a host buffer.
const HOST_GUARD: usize = 32;

/// The position of an array in its allocation. The discriminants are the values of a suite's `placement` field.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum Placement {
    Aligned,
    /// Outputs start one element past an aligned address.
    Offset,
    /// Each array ends where its allocation does, so that even a stray read may fault.
    PageEnd,
    /// Inputs too start one element past an aligned address.
    OffsetAll,
}
crate::api::param::choices!(Placement);

/// The use that a library makes of a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The library must not change the buffer.
    Input,
    Output,
    Workspace,
}

/// The settings for all buffers of a session.
#[derive(Clone, Copy)]
pub struct BufferLayout {
    pub guard_elements: usize,
    pub placement: Placement,
    pub memory: MemoryKind,
    /// True if each buffer keeps a copy of its initial contents, which fault injection and some rules need.
    pub keeps_initial: bool,
}

impl BufferLayout {
    /// Returns the sizes in bytes of the guards before and after a device array of `len` bytes.
    pub fn guards(&self, ty: DataType, len: usize, role: Role) -> (usize, usize) {
        let guard = (self.guard_elements * ty.size()).max(ALIGNMENT);
        match (self.placement, role) {
            (Placement::Offset, Role::Output) | (Placement::OffsetAll, Role::Input | Role::Output) => {
                (guard.next_multiple_of(ALIGNMENT) + ty.size(), guard)
            }
            (Placement::PageEnd, Role::Input | Role::Output) => {
                // Libraries may ask for 16-byte alignment, so up to 15 bytes of guard remain.
                let padded = len.next_multiple_of(16);
                ((guard + padded).next_multiple_of(PAGE) - padded, padded - len)
            }
            _ => (guard.next_multiple_of(ALIGNMENT), guard),
        }
    }

    /// Lays out the buffer with this number, and its guards.
    pub(super) fn spec_for(&self, number: usize, contents: Contents, role: Role, location: PointerMode) -> BufferSpec {
        let len = contents.byte_count();
        let ((before, after), alignment) = match location {
            PointerMode::Host => ((HOST_GUARD, HOST_GUARD), size_of::<u128>()),
            PointerMode::Device => (self.guards(contents.ty(), len, role), ALIGNMENT),
        };
        BufferSpec {
            ty: contents.ty(),
            role,
            guard_mark: PoisonMark::for_guards(number),
            data: before..before + len,
            total: (before + len + after).next_multiple_of(alignment),
        }
    }
}

/// A buffer's type, role and layout, without its contents.
#[derive(Clone, PartialEq)]
pub(super) struct BufferSpec {
    pub ty: DataType,
    pub role: Role,
    /// The tag in the poison that fills the guards.
    pub guard_mark: PoisonMark,
    /// The byte range between the guards.
    pub data: Range<usize>,
    /// The length in bytes, including both guards.
    pub total: usize,
}

impl BufferSpec {
    pub fn guards(&self) -> [Range<usize>; 2] {
        [0..self.data.start, self.data.end..self.total]
    }

    pub fn poison(&self, len: usize, mark: PoisonMark) -> Bytes {
        let mut bytes = Bytes::for_transfer(len);
        fill_with_poison(&mut bytes, self.ty, mark);
        bytes
    }
}
