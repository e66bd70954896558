//! What differs between operating systems, behind one set of names.

mod exit_guard;
mod interrupts;
pub mod parallel;
pub mod simd;
pub mod text;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::Path;

#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub use exit_guard::ExitGuard;
pub use interrupts::{INTERRUPTED, handle_interrupts};
pub use system::{
    address_space_limit, describe_death, file_holding, flush_c_streams, ignore_interrupts, load_library,
    loaded_libraries, make_room_for_frames, open_as_only_writer, print_frames, quote, take_standard_output,
    watch_for_faults,
};

/// Ends the process with `status`, without running any library's exit handlers.
pub fn exit_at_once(status: i32) -> ! {
    exit_guard::allow_exit();
    system::exit_at_once(status)
}

/// Reads an environment variable as C's `strtol` does: in decimal, octal or hexadecimal, and 0 if it is no number.
pub fn integer_variable(name: &str) -> std::ffi::c_long {
    let value = std::env::var_os(name).unwrap_or_default();
    let text = std::ffi::CString::new(value.into_encoded_bytes()).unwrap_or_default();
    // SAFETY: `text` ends with a NUL, and the pointer for the rest of the text may be null.
    unsafe { libc::strtol(text.as_ptr(), std::ptr::null_mut(), 0) }
}

/// For a command that must work from any directory.
pub fn absolute(path: &Path) -> String {
    std::path::absolute(path)
        .unwrap_or_else(|_| path.into())
        .to_string_lossy()
        .into_owned()
}

/// How a process ended.
#[derive(Clone, Debug)]
pub struct Death {
    /// `SIGSEGV`, `0xc0000005 (access violation)`, `exit status 3`.
    pub name: String,
    /// What a fault handler would have been told.
    pub code: u32,
    /// It is how another process ends this one, so it may be nothing that a case did.
    pub is_kill: bool,
    /// It is a fault of a kind that `watch_for_faults` tells its handler of.
    pub is_watched: bool,
}

/// Where a fatal signal or exception came from.
#[derive(Clone, Copy, PartialEq)]
pub enum FaultSource {
    ThisThread,
    #[cfg_attr(windows, expect(dead_code, reason = "only a signal can be sent from outside"))]
    AnotherProcess,
}

/// Starts the lines that `print_frames` writes.
pub const FRAMES_MARK: &str = "\n<frames>\n";

/// Called on the faulting thread, so it may do nothing but store to atomics and call `print_frames`.
pub type FaultHandler = fn(code: u32, source: FaultSource);

static FAULT_HANDLER: std::sync::OnceLock<FaultHandler> = std::sync::OnceLock::new();

/// Bytes that this process could still use, within its container's and its own limits.
pub fn available_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else {
        return u64::MAX;
    };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // The container's "free" counts its page cache as used, though that gives way.
    let in_container = system
        .cgroup_limits()
        .map(|limits| limits.total_memory.saturating_sub(limits.rss));
    [in_container, address_space_limit()]
        .into_iter()
        .flatten()
        .fold(system.available_memory(), u64::min)
}

/// Memory that costs nothing until it is touched.
pub fn map_pages(len: usize) -> std::io::Result<memmap2::MmapRaw> {
    let pages = memmap2::MmapRaw::from(memmap2::MmapMut::map_anon(len)?);
    // Huge pages are faulted in and pinned in under half the time. A kernel without them refuses, which does no harm.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}

/// The segfault drill.
pub fn store_to_unmapped_memory() {
    // SAFETY: the address belongs to no Rust allocation, which a volatile write allows; the processor traps it.
    unsafe { std::ptr::without_provenance_mut::<u8>(16).write_volatile(1) }
}

/// The reference-crash drill. Only x86 traps on it; elsewhere a bad store stands in.
pub fn divide_by_zero() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction touches only the registers that are declared, and traps.
    unsafe {
        std::arch::asm!("div {0:e}", in(reg) 0u32, inout("eax") 1u32 => _, inout("edx") 0u32 => _);
    }
    store_to_unmapped_memory();
}
