//! A worker process, from its supervisor's side.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::machine::{MachineRequest, Probing};
use super::protocol::{Reply, Request, SHUTDOWN_GRACE, Setup, write_line};
use super::status_table::StatusTable;
use super::worker_log::read_log;
use super::worker_variables::WorkerVariables;
use crate::harness::Settings;
use crate::os::{self, Death};
use crate::suite::record::Catalog;

/// The hidden subcommand that makes this program a worker.
pub const WORKER_COMMAND: &str = "worker";
/// The time to wait for a killed worker. One that is stuck inside a driver cannot be killed, and is left behind.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);
/// The time for which a supervisor waits for a reply before it checks the worker and the clock.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);
const PIPE_BUFFER_BYTES: usize = 1 << 16;

/// The way in which a worker ended that had answered all of its jobs.
pub enum WorkerExit {
    Clean,
    /// It was killed, from outside or because the run must stop, which says nothing about the libraries.
    Killed,
    Crashed(Death),
    Hung,
}

/// A running worker. Dropping this kills it.
pub struct Process {
    child: Child,
    requests: Option<BufWriter<ChildStdin>>,
    /// The worker's replies. The channel disconnects when the worker is gone.
    pub replies: Receiver<Reply>,
    pub status: StatusTable,
    log: File,
    /// The paths of the status table and the log. Dropping them deletes the files, once the worker has opened them.
    pub temporary_paths: Option<[TempPath; 2]>,
    /// The worker's own variables, which are kept because they own files that it uses.
    _variables: WorkerVariables,
}

impl Process {
    /// Starts a worker and sends it its `Setup`. It does not wait for the worker to be ready.
    pub fn spawn(
        machine: &MachineRequest,
        device: usize,
        probing: Probing,
        settings: &Settings,
        catalog: &Catalog,
        variables: WorkerVariables,
    ) -> io::Result<Self> {
        let temporary = |appends| {
            tempfile::Builder::new()
                .prefix("sparse-test-")
                .append(appends)
                .tempfile()
        };
        let (status_file, status_path) = temporary(false)?.into_parts();
        let (log_appender, log_path) = temporary(true)?.into_parts();
        let status = StatusTable::create(&status_file)?;
        let log = File::open(&log_path)?;
        let setup = Setup {
            machine: machine.clone(),
            device,
            probing,
            settings: settings.clone(),
            catalog: Cow::Borrowed(catalog),
            status_table: status_path.to_path_buf(),
            log: log_path.to_path_buf(),
        };
        let mut setup_line = Vec::new();
        write_line(&mut setup_line, &setup)?;

        let mut command = Command::new(std::env::current_exe()?);
        variables.add_to(&mut command);
        command
            .arg(WORKER_COMMAND)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log_appender);
        let mut child = command.spawn()?;
        let input = child.stdin.take().expect("standard input is piped");
        let output = child.stdout.take().expect("standard output is piped");
        let mut process = Self {
            child,
            requests: Some(BufWriter::with_capacity(PIPE_BUFFER_BYTES, input)),
            replies: read_replies(output),
            status,
            log,
            temporary_paths: Some([status_path, log_path]),
            _variables: variables,
        };
        process.write(|out| out.write_all(&setup_line));
        process.flush();
        Ok(process)
    }

    /// Writes to the worker. An error means that it is dead, which the end of its replies will show.
    fn write(&mut self, write: impl FnOnce(&mut BufWriter<ChildStdin>) -> io::Result<()>) {
        if let Some(requests) = &mut self.requests {
            let _ = write(requests);
        }
    }

    /// Queues a request. `flush` sends it.
    pub fn send(&mut self, request: &Request) {
        self.write(|out| write_line(out, request));
    }

    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    /// Returns whether the worker has exited. Its replies need not end then, since a child of it may hold their pipe
    /// open.
    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn wait(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        while !self.has_exited() && start.elapsed() < timeout {
            std::thread::sleep(Duration::from_micros(500));
        }
        self.child.try_wait().ok().flatten()
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        let _ = self.child.kill();
        self.wait(KILL_TIMEOUT)
    }

    /// Returns how the worker died. Call it once its replies have ended.
    pub fn death(&mut self) -> Death {
        match self.wait(KILL_TIMEOUT).or_else(|| self.kill()) {
            Some(status) => os::describe_death(status),
            None => Death {
                name: "an unknown cause".into(),
                code: 0,
                is_kill: false,
                is_watched: false,
                is_trap: false,
            },
        }
    }

    /// Lets the worker run its libraries' exit handlers, for at most `timeout`, and returns how that went.
    ///
    /// Once `must_stop` says so, the worker only gets a moment more.
    pub fn finish(&mut self, timeout: Duration, must_stop: &mut dyn FnMut() -> bool) -> WorkerExit {
        self.requests = None;
        let start = Instant::now();
        loop {
            match self.wait(SHUTDOWN_GRACE) {
                Some(status) if status.success() => return WorkerExit::Clean,
                Some(status) => {
                    let death = os::describe_death(status);
                    return if death.is_kill {
                        WorkerExit::Killed
                    } else {
                        WorkerExit::Crashed(death)
                    };
                }
                None if start.elapsed() >= timeout => {
                    self.kill();
                    return WorkerExit::Hung;
                }
                None if must_stop() => {
                    self.kill();
                    return WorkerExit::Killed;
                }
                None => {}
            }
        }
    }

    /// Returns what the worker printed and has not sent with a verdict.
    pub fn unclaimed_output(&mut self) -> String {
        let _ = self.log.seek(SeekFrom::Start(self.status.log_taken.load(Relaxed)));
        read_log(&mut self.log).text
    }
}

/// Starts a thread that parses a worker's replies. A line that is not a reply is ignored.
fn read_replies(output: ChildStdout) -> Receiver<Reply> {
    let (sender, replies) = mpsc::channel();
    std::thread::spawn(move || {
        let reader = BufReader::with_capacity(PIPE_BUFFER_BYTES, BatchingReader(output));
        for line in reader.lines().map_while(Result::ok) {
            if let Ok(reply) = serde_json::from_str(&line)
                && sender.send(reply).is_err()
            {
                return;
            }
        }
    });
    replies
}

/// A reader that lets replies gather before each read. Waking two threads for every tiny case would cost more than the
/// case.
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
