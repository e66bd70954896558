//! The interface to the operating system and the processor.
//!
//! `unix` and `windows` define the same functions, and this module re-exports the set for the target. They cover crash
//! handling, exit statuses, standard output, shared libraries, file locks and shell quoting.
//!
//! The other modules are portable. `exit_guard` and `interrupts` control how the process ends, [`parallel`] and
//! [`simd`] speed up large CPU loops, and [`text`] decodes input files.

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
    address_space_limit, describe_death, flush_c_streams, forbid_core_files, heap_bytes, ignore_interrupts,
    library_containing, load_library, loaded_libraries, open_as_only_writer, prepare_backtrace, print_backtrace, quote,
    take_standard_output, watch_for_faults,
};

/// Ends the process with `status`, without running any library's exit handlers.
pub fn exit_at_once(status: i32) -> ! {
    exit_guard::allow_exit();
    system::exit_at_once(status)
}

/// Reads an environment variable as C's `strtol` does: in decimal, octal or hexadecimal, and as 0 if it is not a
/// number.
pub fn integer_variable(name: &str) -> std::ffi::c_long {
    let value = std::env::var_os(name).unwrap_or_default();
    let text = std::ffi::CString::new(value.into_encoded_bytes()).unwrap_or_default();
    // SAFETY: `text` ends with a NUL, and the pointer for the rest of the text may be null.
    unsafe { libc::strtol(text.as_ptr(), std::ptr::null_mut(), 0) }
}

/// Returns `path` as an absolute path, for a printed command that must work from any directory.
pub fn absolute(path: &Path) -> String {
    std::path::absolute(path)
        .unwrap_or_else(|_| path.into())
        .to_string_lossy()
        .into_owned()
}

/// A description of how a process ended.
#[derive(Clone, Debug)]
pub struct Death {
    /// The cause as users see it, such as `SIGSEGV`, `0xc0000005 (access violation)` or `exit status 3`.
    pub name: String,
    /// The signal number or exception code, as a [`FaultHandler`] receives it.
    pub code: u32,
    /// True if the process was probably ended by another one, so that no case need be at fault.
    pub is_kill: bool,
    /// True if [`watch_for_faults`] reports this kind of fault to its handler.
    pub is_watched: bool,
    /// True if the processor refused an instruction. Otherwise some code chose to end the process, or it was killed.
    pub is_trap: bool,
}

/// The origin of a fatal signal or exception.
#[derive(Clone, Copy, PartialEq)]
pub enum FaultSource {
    ThisThread,
    #[cfg_attr(windows, expect(dead_code, reason = "only a signal can be sent from outside"))]
    AnotherProcess,
}

/// The text that precedes the lines that `print_backtrace` writes.
pub const BACKTRACE_MARKER: &str = "\n<frames>\n";

/// A callback for fatal signals and exceptions.
///
/// It runs in a signal handler on the faulting thread, so it may only store to atomics and call `print_backtrace`.
pub type FaultHandler = fn(code: u32, source: FaultSource);

static FAULT_HANDLER: std::sync::OnceLock<FaultHandler> = std::sync::OnceLock::new();

/// Returns the number of bytes that this process could still use, within its container's limit and its own.
pub fn available_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else {
        return u64::MAX;
    };
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // A container's free memory counts the page cache as used, although the kernel can reclaim it.
    let in_container = system
        .cgroup_limits()
        .map(|limits| limits.total_memory.saturating_sub(limits.rss));
    [in_container, address_space_limit()]
        .into_iter()
        .flatten()
        .fold(system.available_memory(), u64::min)
}

/// Maps `len` bytes of zeroed memory, which cost nothing until they are touched.
pub fn map_pages(len: usize) -> std::io::Result<memmap2::MmapRaw> {
    let pages = memmap2::MmapRaw::from(memmap2::MmapMut::map_anon(len)?);
    // Huge pages are faulted in and pinned in under half the time. A kernel without them returns a harmless error.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}

/// Maps `len` bytes of zeroed memory of which little will be touched. It may be more than the machine has.
pub fn map_sparse_pages(len: usize) -> std::io::Result<memmap2::MmapMut> {
    let pages = memmap2::MmapOptions::new().len(len).no_reserve_swap().map_anon()?;
    // A kernel that uses huge pages everywhere would commit 2 MiB for each element that is touched.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::NoHugePage);
    Ok(pages)
}

/// Crashes the process with a segmentation fault, for fault injection.
pub fn store_to_unmapped_memory() {
    // SAFETY: the address belongs to no Rust allocation, which a volatile write allows; the processor traps it.
    unsafe { std::ptr::without_provenance_mut::<u8>(16).write_volatile(1) }
}

/// Crashes the process with an integer division by zero, for fault injection.
///
/// Only x86 traps on that, so other processors get a segmentation fault instead.
pub fn divide_by_zero() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the instruction touches only the registers that are declared, and traps.
    unsafe {
        std::arch::asm!("div {0:e}", in(reg) 0u32, inout("eax") 1u32 => _, inout("edx") 0u32 => _);
    }
    store_to_unmapped_memory();
}
