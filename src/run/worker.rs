//! The worker process: opens one device and runs the cases that it is sent, on several threads.

use std::fs::File;
use std::io::{self, BufRead, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::job::ends_worker;
use super::log::read_log;
use super::machine::Opened;
use super::protocol::{Done, LateWriteReport, Reply, Request, SHUTDOWN_GRACE, Setup, write_line};
use super::status_table::{FaultOrigin, StatusTable};
use crate::data::options::PointerMode;
use crate::device::buffers::LateWrite;
use crate::harness::{Harness, Monitor, Stage};
use crate::os::parallel::{THREAD_ROLE, ThreadRole};
use crate::os::{self, FaultSource};
use crate::routines::{FORMS, read_rules};
use crate::suite::record::Catalog;

/// Some vendor routines keep large arrays on the stack.
const STACK_BYTES: usize = 16 << 20;

/// The most threads that leave the cases room, under a limit on the address space. Each takes a stack, and a region
/// of the allocator's that is twice as large.
pub fn most_threads() -> usize {
    os::address_space_limit().map_or(usize::MAX, |bytes| (bytes as usize / (6 * STACK_BYTES)).max(1))
}

static STATUS_TABLE: OnceLock<StatusTable> = OnceLock::new();

struct Channel {
    status: &'static StatusTable,
    replies: Mutex<File>,
    log: Mutex<File>,
}

impl Channel {
    fn reply(&self, reply: &Reply) {
        let mut line = Vec::with_capacity(256);
        let mut replies =
            write_line(&mut line, reply).map(|()| self.replies.lock().unwrap_or_else(PoisonError::into_inner));
        if !replies.as_mut().is_ok_and(|replies| replies.write_all(&line).is_ok()) {
            os::exit_at_once(0);
        }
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

struct ThreadMonitor<'a> {
    channel: &'a Channel,
    thread: usize,
}

impl Monitor for ThreadMonitor<'_> {
    fn enter(&self, stage: Stage) {
        self.channel.status.enter(self.thread, stage);
    }

    fn open_session(&self, mode: PointerMode) {
        self.channel.status.threads[self.thread].open_session(mode);
    }

    fn calling(&self, line: &str) {
        self.channel.status.threads[self.thread].add_call(line);
    }

    fn take_output(&self) -> String {
        self.channel.take_output()
    }

    fn report_late_write(&self, write: LateWrite) {
        self.channel.report_late_write(write);
    }
}

/// Returns only if the worker could not start.
pub fn serve() -> io::Result<()> {
    os::ignore_interrupts();
    let replies = Mutex::new(os::take_standard_output()?);
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let setup: Setup = serde_json::from_str(&line)?;
    let status = StatusTable::open(&File::options().read(true).write(true).open(&setup.status_table)?)?;
    let channel = Channel {
        status: STATUS_TABLE.get_or_init(|| status),
        replies,
        log: Mutex::new(File::open(&setup.log)?),
    };
    let requests = Mutex::new(listen());
    let rules = read_rules(&setup.settings.rules_files).map_err(io::Error::other)?;

    let Opened { device, machine } = match setup.choice.open(setup.device, setup.probing) {
        Ok(opened) => opened,
        Err(reason) => {
            channel.reply(&Reply::Unusable {
                reason: format!("{reason}\n{}", channel.take_output()).trim_end().into(),
            });
            os::exit_at_once(0);
        }
    };
    // After the libraries have loaded, since some install handlers of their own.
    os::watch_for_faults(record_fault);
    let profiles = machine.profiles(rules, &setup.settings.runner);

    let harness = Harness::new(device, profiles, setup.settings.clone());
    std::thread::scope(|scope| {
        for thread in 0..setup.settings.threads {
            let (monitor, harness, catalog, requests) = (
                ThreadMonitor {
                    channel: &channel,
                    thread,
                },
                &harness,
                &setup.catalog,
                &requests,
            );
            let work = move || work(&monitor, harness, catalog, requests);
            if let Err(error) = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
            {
                let reason = format!(
                    "thread {} of the worker cannot start: {error}; ask for fewer with --jobs",
                    thread + 1
                );
                channel.reply(&Reply::Unusable { reason });
                os::exit_at_once(0);
            }
        }
        // Only now, so that no case is under way if a thread cannot start.
        channel.reply(&Reply::Ready {
            machine: Box::new(machine),
            output: channel.take_output(),
        });
    });
    if let Some(write) = harness.find_late_write() {
        channel.report_late_write(write);
    }
    // An ordinary exit, so that profilers and sanitisers get to write their reports.
    std::process::exit(0)
}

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
        os::print_frames();
    }
}

/// Standard input ends when the supervisor is done or dead. Either way this process follows, hung or not.
fn listen() -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let _ = io::stdin()
            .lock()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line));
        drop(sender);
        std::thread::sleep(SHUTDOWN_GRACE);
        os::exit_at_once(0);
    });
    receiver
}

fn work(monitor: &ThreadMonitor, harness: &Harness, catalog: &Catalog, requests: &Mutex<Receiver<String>>) {
    THREAD_ROLE.set(ThreadRole::Case(monitor.thread));
    os::make_room_for_frames();
    let own_status = &monitor.channel.status.threads[monitor.thread];
    let next = || requests.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    while let Some(Request {
        number,
        form,
        record,
        instructions,
    }) = next().and_then(|line| serde_json::from_str(&line).ok())
    {
        own_status.begin(number);
        let answer = harness.run(&FORMS[form], catalog.unpack(&record).0, &instructions, monitor);
        let is_fatal = ends_worker(&answer);
        monitor.enter(Stage::Idle);
        monitor.channel.reply(&Reply::Done(Box::new(Done {
            request: number,
            turn: own_status.turn(),
            answer,
        })));
        if is_fatal {
            os::exit_at_once(0);
        }
    }
}
