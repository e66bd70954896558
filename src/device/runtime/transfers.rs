//! Copies bytes to, from and within a device, and fills its memory.
//!
//! Copies are asynchronous, so host memory must outlive them. `start_upload` ensures that by holding its bytes until
//! the next wait, and every download waits before it returns.

use std::ops::Range;

use super::{DeviceError, Runtime, device_pointer};
use crate::api::call::{Object, Pointer};
use crate::api::runtime::{CopyKind, hipHostRegister, hipMemcpyAsync, hipMemsetAsync};
use crate::data::bytes::Bytes;

impl Runtime {
    /// Pins host memory, so that copies to and from it are direct. An error is ignored, since copies work anyway.
    ///
    /// # Safety
    /// `start` must point at `len` bytes that are never freed.
    pub(in crate::device) unsafe fn pin(&mut self, start: *mut u8, len: usize) {
        // SAFETY: the caller guarantees that the memory stays valid for ever.
        let memory = unsafe { Pointer::to_mut(start) };
        let _ = self.call(hipHostRegister {
            hostPtr: memory,
            sizeBytes: len,
            flags: 0,
        });
    }

    /// Calls `copy` with each range of `bytes` that one copy can move. Ranges in the arena are pinned first.
    fn copy_in_parts(
        &mut self,
        bytes: &Bytes,
        mut copy: impl FnMut(&mut Self, Range<usize>) -> Result<(), DeviceError>,
    ) -> Result<(), DeviceError> {
        if bytes.is_empty() {
            return Ok(());
        }
        let Some(lease) = bytes.lease() else {
            return copy(self, 0..bytes.len());
        };
        for part in lease.parts(bytes.len()) {
            // SAFETY: the arena never frees its memory.
            part.pinning
                .call_once(|| unsafe { self.pin(part.piece_start, part.piece_len) });
            copy(self, part.bytes)?;
        }
        Ok(())
    }

    /// Starts to copy `bytes` to device memory that the library is not using. The caller is free to change or drop them
    /// at once.
    pub(in crate::device) fn start_upload(&mut self, address: u64, bytes: &Bytes) -> Result<(), DeviceError> {
        if bytes.lease().is_some() {
            let stream = self.stream_for_copies();
            self.uploading.push((stream, bytes.clone()));
        }
        self.copy_in_parts(bytes, |runtime, part| {
            // SAFETY: the copy reads exactly this part. A `Bytes` is pinned only if it is in the arena, and then
            // `uploading` holds it until a wait. Both runtimes have finished with pageable memory when they return.
            let source = unsafe { Pointer::to(bytes[part.clone()].as_ptr()) };
            let target = device_pointer(address + part.start as u64);
            runtime.start_copy(target, source, part.len(), CopyKind::ToDevice)
        })
    }

    /// Starts to copy `bytes` to the device on the library's stream, so that the library's next call needs no wait.
    ///
    /// # Safety
    /// If `bytes` are pinned, they must stay allocated until the next `synchronize` or download, and the device may
    /// receive any change made to them before then. Both runtimes have finished with pageable memory when this returns.
    pub(in crate::device) unsafe fn start_upload_in_order(
        &mut self,
        address: u64,
        bytes: &[u8],
    ) -> Result<(), DeviceError> {
        self.note_library_work();
        // SAFETY: the copy reads exactly these bytes, and the caller keeps them valid for as long as it does.
        let source = unsafe { Pointer::to(bytes.as_ptr()) };
        self.start_copy_on(
            self.stream,
            device_pointer(address),
            source,
            bytes.len(),
            CopyKind::ToDevice,
        )
    }

    /// Starts to copy `len` bytes from one device address to another.
    pub(in crate::device) fn start_device_copy(
        &mut self,
        target: u64,
        source: u64,
        len: usize,
    ) -> Result<(), DeviceError> {
        self.start_copy(device_pointer(target), device_pointer(source), len, CopyKind::OnDevice)
    }

    /// Fills `bytes` from the device once the library's work has finished, and waits for that.
    pub(in crate::device) fn download(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), DeviceError> {
        let stream = if self.downloads_in_order(bytes.len()) {
            self.stream
        } else {
            self.order_copies_after_library()?;
            self.stream_for_copies()
        };
        // SAFETY: the copy writes exactly these bytes, which stay borrowed until the wait below.
        let target = unsafe { Pointer::to_mut(bytes.as_mut_ptr()) };
        self.start_copy_on(stream, target, device_pointer(address), bytes.len(), CopyKind::ToHost)?;
        self.wait_for_stream(stream)
    }

    /// Fills each of `targets` from its device address like `download`, and waits once for them all.
    pub(in crate::device) fn download_all<'a>(
        &mut self,
        targets: impl IntoIterator<Item = (u64, &'a mut Bytes)>,
    ) -> Result<(), DeviceError> {
        self.order_copies_after_library()?;
        let mut started = Ok(());
        for (address, bytes) in targets {
            let start = bytes.as_mut_ptr();
            started = self.copy_in_parts(bytes, |runtime, part| {
                // SAFETY: the part lies within `bytes`, which stay borrowed until the wait below.
                let target = unsafe { Pointer::to_mut(start.add(part.start)) };
                let source = device_pointer(address + part.start as u64);
                runtime.start_copy(target, source, part.len(), CopyKind::ToHost)
            });
            if started.is_err() {
                break;
            }
        }
        // Wait even after an error, since earlier copies may still be writing.
        let waited = self.synchronize();
        started.and(waited)
    }

    /// Returns a copy of the `len` bytes at a device address.
    pub(in crate::device) fn read(&mut self, address: u64, len: usize) -> Result<Bytes, DeviceError> {
        let mut bytes = Bytes::for_transfer(len);
        self.download_all([(address, &mut bytes)])?;
        Ok(bytes)
    }

    fn start_copy(&mut self, dst: Pointer, src: Pointer, len: usize, kind: CopyKind) -> Result<(), DeviceError> {
        let stream = self.stream_for_copies();
        self.start_copy_on(stream, dst, src, len, kind)
    }

    fn start_copy_on(
        &mut self,
        stream: Object,
        dst: Pointer,
        src: Pointer,
        len: usize,
        kind: CopyKind,
    ) -> Result<(), DeviceError> {
        self.call(hipMemcpyAsync {
            dst,
            src,
            sizeBytes: len,
            kind,
            stream,
        })
    }

    /// Starts to set `len` bytes of device memory to `byte`.
    pub(in crate::device) fn fill(&mut self, address: u64, byte: u8, len: usize) -> Result<(), DeviceError> {
        let stream = self.stream_for_copies();
        self.call(hipMemsetAsync {
            dst: device_pointer(address),
            value: byte.into(),
            sizeBytes: len,
            stream,
        })
    }
}
