//! Turns SIGINT and SIGTERM into a request to stop the run and finish its reports.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Signals this close to the first are copies of one request. `timeout` signals its child and then the whole process
/// group, and a wrapper script may forward a signal that the terminal has already sent.
const SAME_REQUEST_WINDOW: Duration = Duration::from_secs(1);

/// True once SIGINT or SIGTERM has arrived, or the console's reader has gone away.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes the first signal set `INTERRUPTED`. A later request ends the process at once, with `forced_status`.
pub fn handle_interrupts(forced_status: i32) {
    let mut first_signal: Option<Instant> = None;
    // If no handler can be installed, a signal still ends the process, with a status that is not 0.
    let _ = ctrlc::set_handler(move || {
        INTERRUPTED.store(true, Relaxed);
        if first_signal.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST_WINDOW {
            super::exit_at_once(forced_status);
        }
    });
}
