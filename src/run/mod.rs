//! Runs the cases of a plan, and survives whatever the library under test does.
//!
//! # Two kinds of process
//!
//! The *supervisor* is the process that the user starts. It never loads a GPU library. It starts one long-lived
//! *worker* for each device, which is this same program with a hidden subcommand. The worker runs several cases at once
//! through the `harness`. If it crashes, hangs or loses its device, the supervisor fails the case that is to blame,
//! starts another worker, and goes on. `--in-process` does without workers, for debugging (`in_process`).
//!
//! # The life of a run
//!
//! 1. `supervisor` starts a worker on each device (`launcher`, `process`), and reports the machine that they found.
//! 2. `scheduler` hands out cases as jobs, and reports those that are skipped without running.
//! 3. Each device's `dispatcher` keeps its worker supplied, enforces the time limit, and asks `blame` about each death.
//!    Cases that need variables of their own (`worker_variables`), or a new process, get further workers in turn.
//! 4. `scheduler` reports each pass at once. A failure that known bugs explain waits until their examples have run
//!    (`bug_confirmation`, `examples`). Any other failure waits for step 5.
//! 5. `late_writes` and `reruns` run cases again in fresh workers (`trials`), to find the author of a stray store and
//!    to learn whether each failure recurs. Then the failures are reported.
//!
//! # The protocol
//!
//! A supervisor and its worker share three channels:
//!
//! - The worker's standard input and output carry one JSON value on each line (`protocol`). The supervisor sends
//!   `Setup`, and the worker replies `Ready` or `Unusable`. Each `Request` then gets a `Done`, in any order. The worker
//!   exits when its input ends.
//! - The `status_table` is a file that both map. It shows each thread's case, stage and last calls, even after SIGKILL.
//! - The `worker_log` is a file that collects whatever the worker and its libraries print.
//!
//! # Invariants
//!
//! - Every case that is handed out ends in exactly one `case` event, however many workers die.
//! - A case is failed for a death only if `blame` is certain, or after the suspects have run again one at a time.
//! - A worker whose device may be damaged runs no more cases, and its replacement first probes the device.
//! - Nothing here prints. All results go to the run's `Sink` as events.
//!
//! # Threads and locks
//!
//! The supervisor has a dispatcher thread for each device, a thread that reads each worker's replies, and a thread for
//! each device on which examples run. The dispatchers share the `Scheduler`, and through it the `Sink`, under one
//! mutex. They never wait for a worker while they hold it.
//!
//! A worker has a thread that reads requests, and `--jobs` threads that run cases. These take a brief lock each for the
//! queue of requests, the replies and the log. `harness` describes the locks that a case holds.

mod blame;
mod bug_confirmation;
pub mod delta_debugging;
mod device_rules;
mod dispatcher;
mod dump_folders;
pub mod examples;
mod failure_budget;
mod history;
mod in_process;
pub mod injection;
mod job;
mod late_writes;
mod launcher;
mod leak_confirmation;
pub mod machine;
mod options;
mod process;
mod protocol;
mod rerun_command;
mod reruns;
mod sampler;
mod sanitizer;
mod scheduler;
mod status_table;
pub mod supervisor;
pub mod trials;
pub mod variables;
pub mod worker;
mod worker_log;
mod worker_variables;

pub use dump_folders::DumpOptions;
pub use job::Job;
pub use options::{Options, instructions_for};
pub use status_table::MAX_THREADS;
