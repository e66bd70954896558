//! Keeps a library that ends the process from choosing its exit status.
//!
//! A supervisor notices when its worker exits early. With `--in-process` there is no supervisor, and a library that
//! called `exit(0)` would make an unfinished run look green.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU32};

const MESSAGE: &str = "error: the library ended the process before the run was over; \
                       run again without --in-process to find the case\n";
const NO_PROCESS: u32 = 0;

/// The ID of the guarded process. A child that a library forks inherits this value, and exits as it likes.
static GUARDED_PROCESS: AtomicU32 = AtomicU32::new(NO_PROCESS);
static FAILURE_STATUS: AtomicI32 = AtomicI32::new(1);

/// A guard that, while it lives, makes a call of `exit` print an error and end the process with a failure status.
///
/// With glibc, it also catches `quick_exit`, `_exit` and `_Exit`.
pub struct ExitGuard(());

impl ExitGuard {
    pub fn new(failure_status: i32) -> Self {
        FAILURE_STATUS.store(failure_status, Relaxed);
        GUARDED_PROCESS.store(std::process::id(), Relaxed);
        // SAFETY: the handler is a function of this program, so it stays loaded until the process ends.
        unsafe { libc::atexit(fail_if_guarded) };
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        glibc::watch_quick_exit();
        Self(())
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        allow_exit();
    }
}

/// Lets the process end with whatever status it is given.
pub(super) fn allow_exit() {
    GUARDED_PROCESS.store(NO_PROCESS, Relaxed);
}

/// Ends a guarded process with the failure status. It takes no lock, since `_exit` may be called in a signal handler.
extern "C" fn fail_if_guarded() {
    if GUARDED_PROCESS.load(Relaxed) == std::process::id() {
        // SAFETY: the pointer and the length describe the same static string.
        unsafe { libc::write(2, MESSAGE.as_ptr().cast(), MESSAGE.len() as _) };
        super::exit_at_once(FAILURE_STATUS.load(Relaxed));
    }
}

/// Covers the ways to exit that run no `atexit` handler.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_int;

    use super::fail_if_guarded;

    unsafe extern "C" {
        fn at_quick_exit(handler: extern "C" fn()) -> c_int;
    }

    pub fn watch_quick_exit() {
        // SAFETY: the handler is a function of this program, so it stays loaded until the process ends.
        unsafe { at_quick_exit(fail_if_guarded) };
    }

    /// Replaces glibc's `_exit`: the dynamic linker binds a library to the program's definition first.
    // SAFETY: it has the signature of the function that it replaces, and makes the same system call.
    #[unsafe(no_mangle)]
    extern "C" fn _exit(status: c_int) -> ! {
        fail_if_guarded();
        loop {
            // SAFETY: `exit_group` takes one integer and has no precondition.
            unsafe { libc::syscall(libc::SYS_exit_group, status) };
        }
    }

    /// Replaces `_Exit`, which is the C standard's name for `_exit`.
    // SAFETY: it has the signature of the function that it replaces, and the same effect.
    #[unsafe(no_mangle)]
    extern "C" fn _Exit(status: c_int) -> ! {
        _exit(status)
    }
}
