//! Starts one device's workers, and gives up on a machine where they do not stay alive.

use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::job::{Halt, JobSource};
use super::machine::{Machine, MachineRequest, Probing};
use super::options::Options;
use super::process::{POLL_INTERVAL, Process};
use super::protocol::Reply;
use super::sanitizer;
use super::worker_variables::WorkerVariables;
use crate::harness::{Environment, Settings};
use crate::os::Death;
use crate::suite::record::Catalog;

/// The minimum time that a worker gets to start. A short `--timeout` is meant for cases.
const MIN_START_TIMEOUT: Duration = Duration::from_secs(120);
/// The pauses between tries to restart a worker. After a fault, a driver may need a moment to reset the device.
const RESTART_PAUSES: [Duration; 3] = [
    Duration::from_millis(100),
    Duration::from_millis(400),
    Duration::from_millis(1500),
];
/// The number of deaths in a row that give no case a verdict, after which the machine counts as unusable.
const MAX_DEATHS_WITHOUT_RESULT: u32 = 100;

/// Starts the successive workers of one device.
pub struct Launcher<'a> {
    catalog: &'a Catalog,
    request: MachineRequest,
    settings: Settings,
    device: usize,
    timeout: Duration,
    has_started_one: bool,
    /// True if the last worker died, or was killed, so that the device may be damaged.
    needs_probe: bool,
    /// AddressSanitizer's runtime, once the libraries have turned out to need it.
    sanitizer_runtime: Option<PathBuf>,
    deaths_without_result: u32,
}

/// A worker that is ready for cases.
pub struct Started {
    pub process: Process,
    pub machine: Machine,
}

impl<'a> Launcher<'a> {
    pub fn new(catalog: &'a Catalog, options: &Options, device: usize) -> Self {
        Self {
            catalog,
            request: options.machine.clone(),
            settings: options.settings.clone(),
            device,
            timeout: options.timeout.max(MIN_START_TIMEOUT),
            has_started_one: false,
            needs_probe: false,
            sanitizer_runtime: None,
            deaths_without_result: 0,
        }
    }

    /// Starts a worker and waits until it is ready. If it is killed from outside meanwhile, another is started.
    pub fn start(
        &mut self,
        environment: Environment,
        probing: Probing,
        source: &mut dyn JobSource,
    ) -> Result<Started, Halt> {
        loop {
            let mut process = self
                .spawn(environment, probing)
                .map_err(|error| Halt::Unusable(format!("a worker process cannot be started: {error}")))?;
            match self.first_reply(&process, source)? {
                Ok(Reply::Ready { machine, output }) => {
                    if !self.has_started_one && !output.is_empty() {
                        source.note(output);
                    }
                    self.has_started_one = true;
                    self.needs_probe = true;
                    self.request.backend = Some(machine.backend);
                    process.temporary_paths = None;
                    return Ok(Started {
                        process,
                        machine: *machine,
                    });
                }
                Ok(Reply::Unusable { .. }) | Err(RecvTimeoutError::Disconnected) if self.find_sanitizer() => {}
                Ok(Reply::Unusable { reason }) => return Err(Halt::Unusable(reason)),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Halt::Unusable("the GPU runtime hangs as it starts".into()));
                }
                Ok(Reply::Done(_) | Reply::LateWrite(_) | Reply::Exiting) | Err(RecvTimeoutError::Disconnected) => {
                    let death = process.death();
                    if !death.is_kill {
                        let output = process.unclaimed_output();
                        let reason = format!("the worker died of {} as it started\n{output}", death.name);
                        return Err(Halt::Unusable(reason.trim_end().into()));
                    }
                    self.count_death_without_result(&death)?;
                }
            }
        }
    }

    fn spawn(&self, environment: Environment, probing: Probing) -> std::io::Result<Process> {
        let variables = WorkerVariables::new(environment, self.sanitizer_runtime.as_deref())?;
        Process::spawn(
            &self.request,
            self.device,
            probing,
            &self.settings,
            self.catalog,
            variables,
        )
    }

    /// Looks for a sanitizer's runtime that the libraries need, after a worker has failed to start without one. Returns
    /// whether the next worker will have it.
    fn find_sanitizer(&mut self) -> bool {
        if self.has_started_one || self.sanitizer_runtime.is_some() {
            return false;
        }
        self.sanitizer_runtime = sanitizer::needed_runtime(&self.request);
        self.sanitizer_runtime.is_some()
    }

    /// Waits for a new worker's first reply. The inner error says why none came.
    fn first_reply(
        &self,
        process: &Process,
        source: &mut dyn JobSource,
    ) -> Result<Result<Reply, RecvTimeoutError>, Halt> {
        let start = Instant::now();
        loop {
            match process.replies.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) if source.must_stop() => return Err(Halt::Interrupted),
                Err(RecvTimeoutError::Timeout) if start.elapsed() < self.timeout => {}
                reply => return Ok(reply),
            }
        }
    }

    /// Starts a worker like `start`, with several tries. A worker that replaces a dead one first probes the device.
    pub fn restart(&mut self, environment: Environment, source: &mut dyn JobSource) -> Result<Started, Halt> {
        let probing = if self.needs_probe {
            Probing::First
        } else {
            Probing::Never
        };
        let mut pauses = RESTART_PAUSES.into_iter();
        loop {
            match (self.start(environment, probing, source), pauses.next()) {
                (Err(Halt::Unusable(_)), Some(pause)) if self.deaths_without_result < MAX_DEATHS_WITHOUT_RESULT => {
                    std::thread::sleep(pause);
                }
                (Err(Halt::Unusable(reason)), _) => {
                    return Err(Halt::Unusable(format!("the device did not come back: {reason}")));
                }
                (started, _) => return started,
            }
        }
    }

    /// Records that the worker ended with no case under way.
    pub fn count_clean_exit(&mut self) {
        self.needs_probe = false;
    }

    /// Records that a case got its verdict, so the workers are making progress.
    pub fn count_result(&mut self) {
        self.deaths_without_result = 0;
    }

    /// Records a death that gave no case a verdict. Returns an error if there were too many in a row.
    pub fn count_death_without_result(&mut self, death: &Death) -> Result<(), Halt> {
        self.deaths_without_result += 1;
        if self.deaths_without_result < MAX_DEATHS_WITHOUT_RESULT {
            return Ok(());
        }
        let reason = format!(
            "{MAX_DEATHS_WITHOUT_RESULT} workers in a row died of {} with no result",
            death.name
        );
        Err(Halt::Unusable(reason))
    }
}
