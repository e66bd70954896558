//! A worker process, from its supervisor's side.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::log::read_log;
use super::machine::{Choice, Probing};
use super::protocol::{Reply, Request, SHUTDOWN_GRACE, Setup, write_line};
use super::status_table::StatusTable;
use crate::harness::Settings;
use crate::os::{self, Death};
use crate::suite::record::Catalog;

/// The hidden subcommand that makes this program a worker.
pub const WORKER_COMMAND: &str = "worker";
/// A process stuck inside a driver cannot be killed. It is left behind, not waited for.
const KILL_PATIENCE: Duration = Duration::from_secs(5);
/// How long a supervisor waits for a reply before it looks at the worker and the clock.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Process {
    child: Child,
    requests: Option<BufWriter<ChildStdin>>,
    /// Disconnects when the worker is gone.
    pub replies: Receiver<Reply>,
    pub status: StatusTable,
    log: File,
    /// The names of the status table and the log, needed only until the worker has opened them.
    pub paths: Option<[TempPath; 2]>,
}

impl Process {
    pub fn spawn(
        choice: &Choice,
        device: usize,
        probing: Probing,
        settings: &Settings,
        catalog: &Catalog,
    ) -> io::Result<Self> {
        let temporary = |appends| {
            tempfile::Builder::new()
                .prefix("sparse-test-")
                .append(appends)
                .tempfile()
        };
        let ((status, status_path), (appender, log_path)) =
            (temporary(false)?.into_parts(), temporary(true)?.into_parts());
        let (status, log) = (StatusTable::create(&status)?, File::open(&log_path)?);
        let mut command = Command::new(std::env::current_exe()?);
        if os::address_space_limit().is_some() {
            // The allocator would reserve a gibibyte at a time, and leave no room for the threads' stacks.
            command.env("MIMALLOC_ARENA_RESERVE", "32MiB");
        }
        let mut child = command
            .arg(WORKER_COMMAND)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(appender)
            .spawn()?;

        let (sender, replies) = mpsc::channel();
        let lines = child
            .stdout
            .take()
            .map(|output| BufReader::with_capacity(1 << 16, BatchingReader(output)).lines());
        std::thread::spawn(move || {
            let replies = lines
                .into_iter()
                .flatten()
                .map_while(Result::ok)
                .filter_map(|line| serde_json::from_str(&line).ok());
            replies.into_iter().try_for_each(|reply| sender.send(reply).ok())
        });
        let (choice, settings, catalog) = (choice.clone(), settings.clone(), Cow::Borrowed(catalog));
        let setup = Setup {
            choice,
            device,
            probing,
            settings,
            catalog,
            status_table: status_path.to_path_buf(),
            log: log_path.to_path_buf(),
        };
        let setup = serde_json::to_vec(&setup);
        let requests = child.stdin.take().map(|input| BufWriter::with_capacity(1 << 16, input));
        let mut process = Self {
            child,
            requests,
            replies,
            status,
            log,
            paths: Some([status_path, log_path]),
        };
        let setup = setup?;
        process.write(|out| out.write_all(&setup).and_then(|()| out.write_all(b"\n")));
        process.flush();
        Ok(process)
    }

    /// A worker that cannot be written to is dead, which its replies will show.
    fn write(&mut self, write: impl FnOnce(&mut BufWriter<ChildStdin>) -> io::Result<()>) {
        let _ = self.requests.as_mut().map(write);
    }

    pub fn send(&mut self, request: &Request) {
        self.write(|out| write_line(out, request));
    }

    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    /// Asked now and then, since a child of the worker could keep its replies' pipe open.
    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        while !self.has_exited() && start.elapsed() < patience {
            std::thread::sleep(Duration::from_micros(500));
        }
        self.child.try_wait().ok().flatten()
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        let _ = self.child.kill();
        self.wait(KILL_PATIENCE)
    }

    /// How a worker whose replies have ended died.
    pub fn death(&mut self) -> Death {
        let unknown = || Death {
            name: "an unknown cause".into(),
            code: 0,
            is_kill: false,
            is_watched: false,
        };
        self.wait(KILL_PATIENCE)
            .or_else(|| self.kill())
            .map_or_else(unknown, os::describe_death)
    }

    /// Lets the worker exit. How it does so is nobody's verdict.
    pub fn finish(&mut self) -> String {
        self.requests = None;
        self.wait(2 * SHUTDOWN_GRACE).or_else(|| self.kill());
        self.unclaimed_output()
    }

    /// What the worker printed that it has not handed over with a verdict.
    pub fn unclaimed_output(&mut self) -> String {
        let _ = self.log.seek(SeekFrom::Start(self.status.log_taken.load(Relaxed)));
        read_log(&mut self.log).text
    }
}

/// Lets replies gather before each read. Waking two threads for every tiny case would cost more than the case.
struct BatchingReader(ChildStdout);

impl Read for BatchingReader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        std::thread::sleep(Duration::from_millis(1));
        self.0.read(bytes)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
