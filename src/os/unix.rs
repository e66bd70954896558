//! The Unix implementation: signals, file descriptors and `dlopen`.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::fs::{File, TryLockError};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use super::{Death, FAULT_HANDLER, FaultHandler, FaultSource};

/// The signals that a faulting process raises.
const FAULTS: [(c_int, &str); 7] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGABRT, "SIGABRT"),
    (libc::SIGTRAP, "SIGTRAP"),
    (libc::SIGSYS, "SIGSYS"),
];
/// The signals by which another process ends this one.
const KILLS: [(c_int, &str); 5] = [
    (libc::SIGKILL, "SIGKILL"),
    (libc::SIGTERM, "SIGTERM"),
    (libc::SIGINT, "SIGINT"),
    (libc::SIGHUP, "SIGHUP"),
    (libc::SIGQUIT, "SIGQUIT"),
];

/// Describes how a child process ended.
pub fn describe_death(status: ExitStatus) -> Death {
    let Some(signal) = status.signal() else {
        return Death {
            name: format!("exit status {}", status.code().unwrap_or(-1)),
            code: 0,
            is_kill: false,
            is_watched: false,
            is_trap: false,
        };
    };
    let name = FAULTS
        .iter()
        .chain(&KILLS)
        .find(|(number, _)| *number == signal)
        .map(|(_, name)| (*name).into());
    let is_kill = KILLS.iter().any(|(number, _)| *number == signal);
    let is_watched = FAULTS.iter().any(|(number, _)| *number == signal);
    Death {
        name: name.unwrap_or_else(|| format!("signal {signal}")),
        code: signal as u32,
        is_kill,
        is_watched,
        is_trap: is_watched && signal != libc::SIGABRT,
    }
}

/// Installs `handler` for fatal signals. After the handler returns, the signal ends the process as usual.
///
/// # Safety
///
/// `handler` must be async-signal-safe: it may not allocate, lock or panic.
pub unsafe fn watch_for_faults(handler: FaultHandler) {
    extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // SAFETY: the kernel passes a valid `info`, which has a sender if its code is not positive.
        let is_sent = unsafe { (*info).si_code <= 0 && (*info).si_pid() != libc::getpid() };
        if let Some(handler) = FAULT_HANDLER.get() {
            let source = if is_sent {
                FaultSource::AnotherProcess
            } else {
                FaultSource::ThisThread
            };
            handler(signal as u32, source);
        }
        // SAFETY: `raise` may be called in a handler, and SA_RESETHAND has restored the default action.
        unsafe { libc::raise(signal) };
    }
    FAULT_HANDLER.get_or_init(|| handler);
    // SAFETY: all zeros is a valid `sigaction`, and `on_signal` has the signature that SA_SIGINFO calls.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND;
        for (signal, _) in FAULTS {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

/// Prepares the current thread for a call of `print_backtrace` from a signal handler.
///
/// It installs a larger signal stack, since the one that Rust provides is too small for the unwinder.
pub fn prepare_backtrace() {
    let stack = vec![0u8; 128 << 10].leak();
    let stack = libc::stack_t {
        ss_sp: stack.as_mut_ptr().cast(),
        ss_flags: 0,
        ss_size: stack.len(),
    };
    // SAFETY: the memory is never freed or used for anything else.
    unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    // The first backtrace loads the unwinder, which is not safe to do in a signal handler.
    #[cfg(target_env = "gnu")]
    // SAFETY: the array has room for the one address that is asked for.
    unsafe {
        libc::backtrace([std::ptr::null_mut()].as_mut_ptr(), 1)
    };
}

/// Writes this thread's backtrace to standard error, as `file(function+offset)[address]`. It does not allocate.
#[cfg(target_env = "gnu")]
pub fn print_backtrace() {
    let mut frames = [std::ptr::null_mut(); 48];
    // SAFETY: each call gets a valid buffer, and a length that does not exceed it.
    unsafe {
        let count = libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int);
        libc::write(
            2,
            super::BACKTRACE_MARKER.as_ptr().cast(),
            super::BACKTRACE_MARKER.len(),
        );
        libc::backtrace_symbols_fd(frames.as_ptr(), count, 2);
    }
}

/// Does nothing, because only glibc can walk the stack from a signal handler.
#[cfg(not(target_env = "gnu"))]
pub fn print_backtrace() {}

/// Ignores SIGINT. Ctrl-C reaches the whole process group, but only the supervisor may stop a worker.
pub fn ignore_interrupts() {
    // SAFETY: ignoring a signal has no precondition.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
}

/// Keeps a crash from writing a core file. ROCm's runtime obeys the same limit for its dumps of the GPU's memory.
pub fn forbid_core_files() {
    let none = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: `none` is valid for reading.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &none) };
}

/// Returns the original standard output, and redirects all later printing to standard error, unbuffered.
pub fn take_standard_output() -> io::Result<File> {
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and descriptor 1 stays open for whoever else uses it.
    if unsafe { libc::dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    #[cfg(target_os = "linux")]
    {
        unsafe extern "C" {
            static stdout: *mut libc::FILE;
        }
        // SAFETY: C's `stdout` is a valid stream that nothing has used yet.
        unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
    }
    Ok(original.into())
}

/// Does nothing, because [`take_standard_output`] has turned C's buffering off.
pub fn flush_c_streams() {}

/// Ends the process without running any library's exit handlers.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(status) }
}

/// Loads a shared library, and runs its initialisers.
///
/// # Safety
///
/// The library's initialisers and finalisers run in this process, so the caller must trust it.
pub unsafe fn load_library(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller trusts the library.
    unsafe { libloading::Library::new(path) }
}

/// Returns the path of the shared library that contains `address`.
pub fn library_containing(address: usize) -> Option<PathBuf> {
    // SAFETY: `Dl_info` holds only raw pointers, for which all zeros is valid.
    let mut info: libc::Dl_info = unsafe { std::mem::zeroed() };
    // SAFETY: `dladdr` does not dereference the address, and `info` is valid for writing.
    let is_found = unsafe { libc::dladdr(std::ptr::with_exposed_provenance(address), &mut info) } != 0;
    if !is_found || info.dli_fname.is_null() {
        return None;
    }
    // SAFETY: the name is a C string that the loader keeps while the library is loaded.
    let name = unsafe { CStr::from_ptr(info.dli_fname) };
    Path::new(OsStr::from_bytes(name.to_bytes())).canonicalize().ok()
}

/// Returns the path of each shared library in this process.
#[cfg(target_os = "linux")]
pub fn loaded_libraries() -> Vec<PathBuf> {
    unsafe extern "C" fn add(info: *mut libc::dl_phdr_info, _: usize, files: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid `info` whose name is null or a string, and `files` is the vector below.
        unsafe {
            if !(*info).dlpi_name.is_null() {
                let name = OsStr::from_bytes(CStr::from_ptr((*info).dlpi_name).to_bytes());
                (*files.cast::<Vec<PathBuf>>()).push(name.into());
            }
        }
        0
    }
    let mut files = Vec::<PathBuf>::new();
    // SAFETY: `add` has the callback's signature, and `files` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut files).cast()) };
    files
}

/// Returns no libraries, since ROCm runs on no Unix but Linux.
#[cfg(not(target_os = "linux"))]
pub fn loaded_libraries() -> Vec<PathBuf> {
    Vec::new()
}

/// Returns the bytes that C's `malloc` has handed out, modulo 2^32, if the C library says.
///
/// On Linux this program's own allocations are not among them, since it has another allocator.
pub fn heap_bytes() -> Option<u32> {
    #[cfg(target_env = "gnu")]
    {
        // `mallinfo2` has wider fields, but the glibc of enterprise distributions is too old for it.
        // SAFETY: the function takes no argument, and locks each arena that it reads.
        let heap = unsafe { libc::mallinfo() };
        Some(heap.uordblks.wrapping_add(heap.hblkhd) as u32)
    }
    #[cfg(not(target_env = "gnu"))]
    None
}

/// Returns the memory that the limit on the address space leaves for data, taken as half of that limit.
pub fn address_space_limit() -> Option<u64> {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: `limit` is valid for writing.
    let is_known = unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) } == 0;
    is_known.then_some(limit.rlim_cur / 2)
}

/// Quotes `word` as one argument for a POSIX shell.
pub fn quote(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-+./:=@,".contains(&byte));
    if is_plain {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Opens or creates a file without truncating it. Returns `None` if another process has opened it in the same way.
pub fn open_as_only_writer(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    // Any number of runs may write to `/dev/null`, and a network file system may not support locks.
    let is_taken = file.metadata()?.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}
