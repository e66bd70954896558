//! The options of a run, and the instructions that they give each case.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::dump_folders::DumpOptions;
use super::injection::Injection;
use super::machine::MachineRequest;
use crate::cases::plan::Case;
use crate::harness::{Instructions, Risk, Settings};
use crate::os::INTERRUPTED;
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::Field;
use crate::verdict::judge::KnownBugs;
use crate::verdict::rules::Rules;

/// The options that say how the cases of a run are executed.
#[derive(Clone)]
pub struct Options {
    pub machine: MachineRequest,
    /// The numbers of the devices to use. Each gets one worker.
    pub devices: Vec<usize>,
    pub settings: Settings,
    /// The time limit for one case.
    pub timeout: Duration,
    /// The time at which the whole run stops.
    pub deadline: Option<Instant>,
    pub injections: Vec<Injection>,
    /// The maximum number of failed cases that are rerun to learn whether they recur.
    pub reruns: usize,
    pub rules: &'static Rules,
    pub known_bugs: KnownBugs,
    /// True if the filter names the category `known_bug`. Its cases then run even if they endanger the device.
    pub asks_for_known_bugs: bool,
    pub fail_fast: bool,
    /// True if the run stops after a hang, a few crashes or some dozens of other failures.
    pub stops_when_broken: bool,
    pub in_process: bool,
    pub dump: Option<DumpOptions>,
    /// The start of a command that reruns a case: the program, and whatever decides its cases and their data.
    pub rerun_words: Vec<String>,
}

impl Options {
    /// Returns the reason why no more time may be spent, not even on reruns, if there is one.
    pub(super) fn out_of_time(&self) -> Option<&'static str> {
        if INTERRUPTED.load(Relaxed) {
            Some("the run was interrupted")
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some("the run reached its deadline")
        } else {
            None
        }
    }
}

/// Returns whether `case` is in the category `known_bug`.
pub(super) fn is_in_known_bug_category(case: &Case) -> bool {
    case.record.text(Field::Category) == KNOWN_BUG
}

/// Returns the instructions that `options` give for the first attempt at `case`, or for a rerun.
pub fn instructions_for(case: &Case, options: &Options, is_rerun: bool) -> Instructions {
    let may_risk_device =
        options.known_bugs == KnownBugs::Run || (options.asks_for_known_bugs && is_in_known_bug_category(case));
    let mut instructions = Instructions {
        is_rerun,
        given_matrix: case.given.map_or(0, |given| given.index),
        risk: if may_risk_device { Risk::Any } else { Risk::None },
        ..Instructions::default()
    };
    // Building a case's name is costly, and most runs do not need it here.
    if options.injections.is_empty() && options.dump.is_none() {
        return instructions;
    }
    let name = case.name();
    for injection in &options.injections {
        if !(injection.once && is_rerun) && injection.cases.matches(&name) {
            instructions.faults.push(injection.fault_kind);
        }
    }
    if let Some(dump) = &options.dump {
        instructions.dump = Some(dump.folder_of(&name));
        instructions.dumps_pass = dump.includes_passes;
    }
    instructions
}
