//! The Windows implementation: exceptions, handles and DLLs.

use std::ffi::{OsString, c_void};
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetConsoleCtrlHandler, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS,
    SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

use super::{Death, FAULT_HANDLER, FaultHandler, FaultSource};

const FAULTS: [(u32, &str); 7] = [
    (0xc000_0005, "access violation"),
    (0xc000_001d, "illegal instruction"),
    (0xc000_0094, "integer division by zero"),
    (0xc000_00fd, "stack overflow"),
    (0xc000_0135, "a DLL was not found"),
    (0xc000_0374, "heap corruption"),
    (0xc000_0409, "abort or stack buffer overrun"),
];
/// The faults that always reach a vectored handler. An abort does not.
const WATCHED: [u32; 4] = [0xc000_0005, 0xc000_001d, 0xc000_0094, 0xc000_00fd];
/// The exit codes that `taskkill /F`, `Stop-Process` and Ctrl-C produce.
const KILLS: [u32; 3] = [1, u32::MAX, 0xc000_013a];

/// Describes how a child process ended.
pub fn describe_death(status: ExitStatus) -> Death {
    let code = status.code().unwrap_or(-1) as u32;
    let name = match FAULTS.iter().find(|(known, _)| *known == code) {
        Some((_, name)) => format!("{code:#010x} ({name})"),
        None if code > 0xffff => format!("{code:#010x}"),
        None => format!("exit status {code}"),
    };
    Death {
        name,
        code,
        is_kill: KILLS.contains(&code),
        is_watched: WATCHED.contains(&code),
        is_trap: WATCHED.contains(&code),
    }
}

/// Installs `handler` for severe exceptions.
///
/// It also sees exceptions that a driver goes on to handle. That is harmless, because the supervisor trusts the
/// handler's record only if the process ends with the same code.
///
/// # Safety
///
/// `handler` must be async-signal-safe: it may not allocate, lock or panic.
pub unsafe fn watch_for_faults(handler: FaultHandler) {
    unsafe extern "system" fn on_exception(exception: *mut EXCEPTION_POINTERS) -> i32 {
        // SAFETY: the system passes valid pointers.
        let code = unsafe { (*(*exception).ExceptionRecord).ExceptionCode } as u32;
        if let (0xc, Some(handler)) = (code >> 28, FAULT_HANDLER.get()) {
            handler(code, FaultSource::ThisThread);
        }
        EXCEPTION_CONTINUE_SEARCH
    }
    FAULT_HANDLER.get_or_init(|| {
        // SAFETY: neither call has a precondition. The first keeps a crash from waiting on a dialog.
        unsafe {
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            AddVectoredExceptionHandler(1, Some(on_exception));
        }
        handler
    });
}

/// Ignores Ctrl-C. It reaches every process on the console, but only the supervisor may stop a worker.
pub fn ignore_interrupts() {
    // SAFETY: a null handler only sets a flag of the process.
    unsafe { SetConsoleCtrlHandler(None, 1) };
}

/// Does nothing, because a crash writes no core file on Windows.
pub fn forbid_core_files() {}

/// Returns the original standard output, and redirects all later printing to standard error.
pub fn take_standard_output() -> io::Result<File> {
    let original = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: descriptors 1 and 2 are open, and the handle of standard error is never closed.
    if unsafe { libc::dup2(2, 1) < 0 || SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) == 0 } {
        return Err(io::Error::last_os_error());
    }
    Ok(original.into())
}

/// Flushes what a library has printed through C's buffered streams.
pub fn flush_c_streams() {
    // SAFETY: a null stream means all of them.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Ends the process without running any DLL's exit handlers.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: a process may always terminate itself.
    unsafe { TerminateProcess(GetCurrentProcess(), status as u32) };
    std::process::abort()
}

/// Loads a DLL, and runs its initialisers.
///
/// The full path is used, so that the DLL's dependencies are searched for beside it before System32.
///
/// # Safety
///
/// The library's initialisers and finalisers run in this process, so the caller must trust it.
pub unsafe fn load_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    // SAFETY: the caller trusts the library.
    unsafe { Library::load_with_flags(&path, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into)
}

/// Returns `None`. A DLL is loaded by its full path, so the caller already knows its file.
pub fn library_containing(_: usize) -> Option<PathBuf> {
    None
}

/// Returns the path of each DLL in this process.
pub fn loaded_libraries() -> Vec<PathBuf> {
    const MAX_MODULES: usize = 4096;
    const MAX_PATH_LEN: usize = 1 << 15;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn K32EnumProcessModules(process: *mut c_void, modules: *mut *mut c_void, bytes: u32, needed: *mut u32) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, name: *mut u16, capacity: u32) -> u32;
    }
    let mut modules = vec![std::ptr::null_mut::<c_void>(); MAX_MODULES];
    let bytes = size_of_val(&*modules) as u32;
    let mut needed = 0u32;
    // SAFETY: `modules` has room for `bytes`, and `needed` is valid for writing.
    unsafe { K32EnumProcessModules(GetCurrentProcess(), modules.as_mut_ptr(), bytes, &mut needed) };
    modules.truncate(needed as usize / size_of::<*mut c_void>());
    let mut name = vec![0u16; MAX_PATH_LEN];
    let file_of = |module| {
        // SAFETY: `name` has the capacity given. A module that has been unloaded since gives a length of 0.
        let len = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), MAX_PATH_LEN as u32) };
        PathBuf::from(OsString::from_wide(&name[..len as usize]))
    };
    modules.into_iter().map(file_of).collect()
}

/// Returns nothing, since the libraries share their heap with this program's own threads.
pub fn heap_bytes() -> Option<u32> {
    None
}

/// Returns `None`, since Windows has no such limit.
pub fn address_space_limit() -> Option<u64> {
    None
}

/// Quotes `word` as one argument for `cmd`.
pub fn quote(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-+./:\\".contains(&byte));
    if is_plain {
        return word.into();
    }
    // Backslashes before the closing quote would escape it, and `%` is expanded even inside quotes.
    let quoted = |part: &str| {
        format!(
            "\"{}{}\"",
            part.replace('"', "\"\""),
            &part[part.trim_end_matches('\\').len()..]
        )
    };
    word.split('%').map(quoted).collect::<Vec<_>>().join("^%")
}

/// Opens or creates a file without truncating it. Returns `None` if another process has it open for writing.
pub fn open_as_only_writer(path: &Path) -> io::Result<Option<File>> {
    // A share mode is used because a lock would keep readers out too.
    const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
    const SHARING_VIOLATION: i32 = 32;
    match File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(SHARE_READ_AND_DELETE)
        .open(path)
    {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Does nothing, since no backtrace is printed on Windows.
pub fn prepare_backtrace() {}

/// Does nothing, because a DLL's frames have no names without its PDB file.
pub fn print_backtrace() {}
