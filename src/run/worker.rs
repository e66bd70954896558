//! The worker process: opens one device and runs the cases that it is sent, on several threads.

use std::fs::File;
use std::io::{self, BufRead, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::machine::Opened;
use super::protocol::{Done, LateWriteReport, Reply, Request, SHUTDOWN_GRACE, Setup, ends_worker, write_line};
use super::status_table::{FaultOrigin, StatusTable};
use super::worker_log::read_log;
use crate::data::options::PointerMode;
use crate::device::buffers::LateWrite;
use crate::harness::{Harness, Monitor, Stage};
use crate::os::parallel::{THREAD_ROLE, ThreadRole};
use crate::os::{self, FaultSource};
use crate::reproduce::Recorders;
use crate::routines::{FORMS, read_rules};
use crate::suite::record::Catalog;

/// The stack size of a case thread. Some vendor routines keep large arrays on the stack.
const STACK_BYTES: usize = 16 << 20;

/// Returns the maximum number of threads that leaves room for the cases, under a limit on the address space.
///
/// Each thread takes a stack, and a region of the allocator's that is twice as large.
pub fn max_threads() -> usize {
    os::address_space_limit().map_or(usize::MAX, |bytes| (bytes as usize / (6 * STACK_BYTES)).max(1))
}

/// The status table. It is global so that the fault handler can reach it.
static STATUS_TABLE: OnceLock<StatusTable> = OnceLock::new();

/// The worker's ends of the channels to its supervisor.
struct SupervisorLink {
    status: &'static StatusTable,
    replies: Mutex<File>,
    log: Mutex<File>,
}

impl SupervisorLink {
    /// Sends a reply. If the supervisor is gone, the process exits.
    fn reply(&self, reply: &Reply) {
        let mut line = Vec::with_capacity(256);
        let sent = write_line(&mut line, reply).and_then(|()| {
            let mut replies = self.replies.lock().unwrap_or_else(PoisonError::into_inner);
            replies.write_all(&line)
        });
        if sent.is_err() {
            os::exit_at_once(0);
        }
    }

    /// Tells the supervisor why this worker cannot run cases, and exits.
    fn give_up(&self, reason: String) -> ! {
        self.reply(&Reply::Unusable { reason });
        os::exit_at_once(0)
    }

    fn report_late_write(&self, write: LateWrite) {
        self.reply(&Reply::LateWrite(LateWriteReport {
            write,
            turn: self.status.last_turn(),
        }));
    }

    fn take_output(&self) -> String {
        os::flush_c_streams();
        let printed = read_log(&mut self.log.lock().unwrap_or_else(PoisonError::into_inner));
        self.status.log_taken.fetch_add(printed.bytes, Relaxed);
        printed.text
    }
}

/// Shows what one case thread is doing in the status table.
struct ThreadMonitor<'a> {
    link: &'a SupervisorLink,
    thread: usize,
}

impl Monitor for ThreadMonitor<'_> {
    fn enter(&self, stage: Stage) {
        self.link.status.enter(self.thread, stage);
    }

    fn case_number(&self) -> u64 {
        self.link.status.threads[self.thread].request()
    }

    fn submitting(&self) {
        self.link.status.begin_submission(self.thread);
    }

    fn finished_waiting(&self) {
        self.link.status.threads[self.thread].end_submission();
    }

    fn open_session(&self, mode: PointerMode) {
        self.link.status.threads[self.thread].open_session(mode);
    }

    fn calling(&self, line: &str) {
        self.link.status.threads[self.thread].add_call(line);
    }

    fn take_output(&self) -> String {
        self.link.take_output()
    }

    fn report_late_write(&self, write: LateWrite) {
        self.link.report_late_write(write);
    }
}

/// Runs this process as a worker. It returns only if the worker could not start.
pub fn serve() -> io::Result<()> {
    os::ignore_interrupts();
    os::forbid_core_files();
    let replies = Mutex::new(os::take_standard_output()?);
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let setup: Setup = serde_json::from_str(&line)?;
    let status = StatusTable::open(&File::options().read(true).write(true).open(&setup.status_table)?)?;
    let link: &SupervisorLink = Box::leak(Box::new(SupervisorLink {
        status: STATUS_TABLE.get_or_init(|| status),
        replies,
        log: Mutex::new(File::open(&setup.log)?),
    }));
    let requests = Mutex::new(listen(link));

    let Opened { device, machine } = match setup.machine.open(setup.device, setup.probing) {
        Ok(opened) => opened,
        Err(error) => link.give_up(format!("{error}\n{}", link.take_output()).trim_end().into()),
    };
    // Our handlers are installed after the libraries have loaded, since some of those install their own.
    // SAFETY: `record_fault` only stores to atomics and prints a backtrace, whose first use was prepared.
    unsafe { os::watch_for_faults(record_fault) };
    let rules = read_rules(&setup.settings.rules_files).map_err(io::Error::other)?;
    let library_expectations = machine.library_expectations(rules, &setup.settings.runner);

    let harness =
        Harness::new(device, library_expectations, setup.settings.clone()).with_observers(Recorders::default());
    std::thread::scope(|scope| {
        let harness = &harness;
        let catalog = &setup.catalog;
        let requests = &requests;
        for thread in 0..setup.settings.threads {
            let monitor = ThreadMonitor { link, thread };
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(error) = builder.spawn_scoped(scope, move || run_cases(&monitor, harness, catalog, requests)) {
                let number = thread + 1;
                link.give_up(format!(
                    "thread {number} of the worker cannot start: {error}; ask for fewer with --jobs"
                ));
            }
        }
        // This comes last, so that no case is under way if a thread cannot start.
        link.reply(&Reply::Ready {
            machine: Box::new(machine),
            output: link.take_output(),
        });
    });
    for write in harness.find_late_writes() {
        link.report_late_write(write);
    }
    // This is an ordinary exit, which tests the libraries' exit handlers, and lets profilers write their reports.
    std::process::exit(0)
}

/// Records which thread took a fatal signal, and prints a backtrace. It runs in the signal handler.
fn record_fault(code: u32, source: FaultSource) {
    let origin = match (source, THREAD_ROLE.get()) {
        (FaultSource::AnotherProcess, _) => FaultOrigin::AnotherProcess,
        (FaultSource::ThisThread, ThreadRole::Case(thread)) => FaultOrigin::CaseThread(thread),
        (FaultSource::ThisThread, ThreadRole::Pool(thread)) => FaultOrigin::PoolThread(thread),
        (FaultSource::ThisThread, ThreadRole::Unknown) => FaultOrigin::LibraryThread,
    };
    if let Some(status) = STATUS_TABLE.get() {
        status.record_fault(origin, code);
    }
    if matches!(origin, FaultOrigin::CaseThread(_) | FaultOrigin::LibraryThread) {
        os::print_backtrace();
    }
}

/// Starts the thread that reads requests.
///
/// Standard input ends when the supervisor is done or dead. A living supervisor times the exit. Otherwise this thread
/// ends the process, even if a case or an exit handler has hung.
fn listen(link: &'static SupervisorLink) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for line in io::stdin().lock().lines().map_while(Result::ok) {
            if sender.send(line).is_err() {
                break;
            }
        }
        drop(sender);
        loop {
            std::thread::sleep(SHUTDOWN_GRACE);
            link.reply(&Reply::Exiting);
        }
    });
    receiver
}

/// Runs requests on this thread until there are no more. The process exits after a case that may have damaged the
/// device.
fn run_cases(monitor: &ThreadMonitor, harness: &Harness, catalog: &Catalog, requests: &Mutex<Receiver<String>>) {
    THREAD_ROLE.set(ThreadRole::Case(monitor.thread));
    os::prepare_backtrace();
    let status = &monitor.link.status.threads[monitor.thread];
    while let Some(request) = next_request(requests) {
        status.begin(request.number);
        let (record, _) = catalog.unpack(&request.record);
        let mut answer = harness.run(&FORMS[request.form], record, &request.instructions, monitor);
        let is_fatal = ends_worker(&answer);
        monitor.enter(Stage::Idle);
        let done = Done {
            request: request.number,
            turn: status.turn(),
            sharing: answer
                .as_mut()
                .map(|verdict| std::mem::take(&mut verdict.sharing))
                .unwrap_or_default(),
            answer,
        };
        monitor.link.reply(&Reply::Done(Box::new(done)));
        if is_fatal {
            os::exit_at_once(0);
        }
    }
}

fn next_request(requests: &Mutex<Receiver<String>>) -> Option<Request<'static>> {
    let line = requests.lock().unwrap_or_else(PoisonError::into_inner).recv().ok()?;
    serde_json::from_str(&line).ok()
}
