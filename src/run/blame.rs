//! Decides what is to blame for a worker's death, and describes it. Everything here is a pure function.

use super::status_table::{Activity, FaultOrigin};
use crate::harness::Stage;
use crate::os::Death;
use crate::verdict::{Cause, Failure, Phase};

/// The number of times in a row that a worker must be killed while one case runs alone, before that case is blamed.
const KILLS_BEFORE_BLAME: u32 = 4;
/// The messages that ROCm's runtime prints before it aborts: for a bad address, a hung or reset GPU, and a queue error.
const DEVICE_FAULT_MESSAGES: [&str; 3] = [
    "Memory access fault by GPU",
    "HW Exception by GPU",
    "aborting with error",
];
/// The message that Rust's allocator prints before it aborts.
const ALLOCATION_FAILURE_MESSAGE: &str = "memory allocation of";

/// The evidence that is available once a worker is dead.
pub struct Evidence<'a> {
    pub death: &'a Death,
    /// The thread that faulted, or `None` if the worker's fault handler recorded nothing about this death.
    pub origin: Option<FaultOrigin>,
    /// The cases that a thread had taken and that have no verdict.
    pub unanswered: &'a [Activity],
    /// The turn of the case that was the last to take the device, or 0 if none did.
    pub last_turn: u64,
    /// The largest number of earlier deaths during which one of those cases was under way.
    pub earlier_deaths: u32,
}

/// A case that is blamed, and the phase that its failure is reported in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    pub case: Activity,
    pub phase: Phase,
}

/// The party that caused a death.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Culprit {
    Case(Charge),
    /// The library, at a time when no case can be failed for it. The run fails instead.
    Library,
}

/// The conclusion about a death.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blame {
    Certain(Culprit),
    /// The cases under way run again, one at a time. If none of them dies again, `otherwise` is to blame.
    Uncertain {
        otherwise: Option<Culprit>,
    },
}

/// Decides what is to blame for a death.
pub fn blame(evidence: &Evidence) -> Blame {
    let Evidence {
        death,
        origin,
        unanswered,
        last_turn,
        earlier_deaths,
    } = *evidence;
    let under_way: Vec<Activity> = unanswered
        .iter()
        .copied()
        .filter(|case| case.stage != Stage::Idle)
        .collect();
    let on_thread = |thread| under_way.iter().copied().find(|case| case.thread == thread);
    let holders = || under_way.iter().copied().filter(|case| case.stage == Stage::Library);
    let holder = holders().min_by_key(Activity::queue_order);
    let last_holder = unanswered
        .iter()
        .copied()
        .find(|case| case.turn != 0 && case.turn == last_turn);

    let in_phase = |case, phase| Culprit::Case(Charge { case, phase });
    let in_current_phase = |case: Activity| in_phase(case, case.stage.phase());
    let library = holder
        .or(last_holder)
        .map_or(Culprit::Library, |case| in_phase(case, Phase::Library));
    // A runtime may abort for the fault of one case's kernel on any thread, even on that of another case.
    let certain_if_alone = |culprit| match culprit {
        Culprit::Case(Charge {
            phase: Phase::Library, ..
        }) if holders().count() > 1 => Blame::Uncertain {
            otherwise: Some(culprit),
        },
        Culprit::Case(_) | Culprit::Library => Blame::Certain(culprit),
    };
    let certain_if_known = |culprit: Option<Culprit>| match culprit {
        Some(culprit) => certain_if_alone(culprit),
        None => Blame::Uncertain {
            otherwise: holder.map(in_current_phase),
        },
    };
    let killed = match under_way[..] {
        [only] if earlier_deaths + 1 >= KILLS_BEFORE_BLAME => Blame::Certain(in_current_phase(only)),
        _ => Blame::Uncertain { otherwise: None },
    };

    if death.is_kill {
        return killed;
    }
    match origin {
        Some(FaultOrigin::AnotherProcess) => killed,
        Some(FaultOrigin::CaseThread(thread)) => match on_thread(thread).map(in_current_phase) {
            Some(culprit) if death.is_trap => Blame::Certain(culprit),
            culprit => certain_if_known(culprit),
        },
        // A pool thread never calls the library, even while its case holds the device.
        Some(FaultOrigin::PoolThread(thread)) => {
            certain_if_known(on_thread(thread).map(|case| match case.stage.phase() {
                Phase::Setup | Phase::Library => in_phase(case, Phase::Setup),
                Phase::Reference => in_phase(case, Phase::Reference),
            }))
        }
        Some(FaultOrigin::LibraryThread) => certain_if_alone(library),
        // A library's thread may block signals, or have no stack left for a handler. Our own threads go
        // unrecorded only when two of them fault at once.
        None if death.is_watched && under_way.len() > 1 => Blame::Uncertain {
            otherwise: Some(library),
        },
        None if death.is_watched => Blame::Certain(library),
        None => match under_way[..] {
            [only] => Blame::Certain(in_current_phase(only)),
            _ => certain_if_known(None),
        },
    }
}

/// Returns the failure of the case that is charged with `death`. `output` is what the worker printed last.
pub fn crash(death: &Death, charge: Charge, output: &str) -> Box<Failure> {
    let (cause, how) = if output.contains(ALLOCATION_FAILURE_MESSAGE) {
        (Cause::OutOfMemory, "when an allocation was refused")
    } else if DEVICE_FAULT_MESSAGES.iter().any(|message| output.contains(message)) {
        (Cause::DeviceLost, "after a fault on the GPU")
    } else if death.is_kill {
        (
            Cause::Crash,
            "each time that it ran this case alone; the system may be short of memory",
        )
    } else {
        let location = match charge.phase {
            Phase::Setup => "in our setup",
            Phase::Library if charge.case.stage == Stage::Library => "in the library",
            Phase::Library => "on a thread of the library's; this case was the last to hold the device",
            Phase::Reference => "in our reference",
        };
        (Cause::Crash, location)
    };
    // The allocator that aborted is Rust's, which no library uses.
    let is_ours = cause == Cause::OutOfMemory && charge.phase == Phase::Library;
    let phase = if is_ours { Phase::Setup } else { charge.phase };
    let mut failure = Failure::new(cause, phase, format!("the worker died of {} {how}", death.name));
    failure.signal = Some(death.name.clone());
    failure
}

/// Returns the message for `Culprit::Library`. `last_holder` is the name of the last case that held the device.
pub fn library_fault(death: &Death, last_holder: Option<&str>) -> String {
    let when = match last_holder {
        Some(name) => format!("while no case held the device; the last to hold it was {name}, which has its verdict"),
        None => "before any case held the device".into(),
    };
    format!("a worker died of {} on a thread of the library's, {when}", death.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case(thread: usize, stage: Stage, turn: u64) -> Activity {
        Activity {
            thread,
            request: 10 + thread as u64,
            stage,
            turn,
            submission: None,
        }
    }

    #[test]
    fn each_death_is_blamed_on_the_right_party() {
        use FaultOrigin::{AnotherProcess, CaseThread, LibraryThread, PoolThread};
        let death = |is_kill, is_watched| Death {
            name: String::new(),
            code: 0,
            is_kill,
            is_watched,
            is_trap: false,
        };
        let fault = &death(false, true);
        let trap = &Death {
            is_trap: true,
            ..fault.clone()
        };
        let kill = &death(true, false);
        let exit = &death(false, false);
        let setup = case(0, Stage::Setup, 0);
        let waiting = case(1, Stage::Waiting, 0);
        let holder = case(2, Stage::Library, 7);
        let checking = case(3, Stage::Reference, 6);
        let replying = case(4, Stage::Idle, 5);
        let charge = |case, phase| Culprit::Case(Charge { case, phase });
        let fails = |case, phase| Blame::Certain(charge(case, phase));
        let unless_it_recurs = |culprit| Blame::Uncertain {
            otherwise: Some(culprit),
        };
        let run_fails = Blame::Certain(Culprit::Library);
        let nobody = Blame::Uncertain { otherwise: None };
        let check = |death, origin, unanswered: &[Activity], last_turn, earlier_deaths, expected| {
            let found = blame(&Evidence {
                death,
                origin,
                unanswered,
                last_turn,
                earlier_deaths,
            });
            assert_eq!(
                found, expected,
                "{death:?} on {origin:?} with {unanswered:?} after turn {last_turn}"
            );
        };
        let all = [setup, waiting, holder, checking, replying];

        check(fault, Some(CaseThread(0)), &all, 7, 0, fails(setup, Phase::Setup));
        check(fault, Some(CaseThread(2)), &all, 7, 0, fails(holder, Phase::Library));
        check(
            fault,
            Some(CaseThread(3)),
            &all,
            7,
            0,
            fails(checking, Phase::Reference),
        );
        check(fault, Some(CaseThread(9)), &[setup], 7, 0, nobody);

        check(fault, Some(PoolThread(0)), &all, 7, 0, fails(setup, Phase::Setup));
        check(fault, Some(PoolThread(2)), &all, 7, 0, fails(holder, Phase::Setup));
        check(
            fault,
            Some(PoolThread(3)),
            &all,
            7,
            0,
            fails(checking, Phase::Reference),
        );

        check(fault, Some(LibraryThread), &all, 7, 0, fails(holder, Phase::Library));
        check(
            fault,
            Some(LibraryThread),
            &[checking],
            6,
            0,
            fails(checking, Phase::Library),
        );
        check(
            fault,
            Some(LibraryThread),
            &[setup, replying, checking],
            6,
            0,
            fails(checking, Phase::Library),
        );
        check(
            fault,
            Some(LibraryThread),
            &[setup, replying],
            5,
            0,
            fails(replying, Phase::Library),
        );
        check(fault, Some(LibraryThread), &[checking], 7, 0, run_fails);
        check(fault, Some(LibraryThread), &[setup], 7, 0, run_fails);
        check(fault, Some(LibraryThread), &[setup], 0, 0, run_fails);
        check(fault, Some(LibraryThread), &[], 7, 0, run_fails);

        check(fault, None, &[checking], 6, 0, fails(checking, Phase::Library));
        check(fault, None, &[], 7, 0, run_fails);
        check(
            fault,
            None,
            &all,
            7,
            0,
            unless_it_recurs(charge(holder, Phase::Library)),
        );
        check(fault, None, &[setup, waiting], 7, 0, unless_it_recurs(Culprit::Library));

        check(exit, None, &[holder], 7, 0, fails(holder, Phase::Library));
        check(exit, None, &all, 7, 0, unless_it_recurs(charge(holder, Phase::Library)));
        check(exit, None, &[setup, waiting], 7, 0, nobody);

        let queued = Activity {
            submission: 1.try_into().ok(),
            ..case(5, Stage::Library, 8)
        };
        let shared = [setup, holder, queued];
        check(fault, Some(CaseThread(0)), &shared, 8, 0, fails(setup, Phase::Setup));
        check(trap, Some(CaseThread(2)), &shared, 8, 0, fails(holder, Phase::Library));
        check(
            fault,
            Some(CaseThread(2)),
            &shared,
            8,
            0,
            unless_it_recurs(charge(holder, Phase::Library)),
        );
        check(
            fault,
            Some(LibraryThread),
            &shared,
            8,
            0,
            unless_it_recurs(charge(queued, Phase::Library)),
        );

        check(kill, None, &all, 7, 3, nobody);
        check(kill, None, &[holder], 7, 2, nobody);
        check(kill, None, &[holder], 7, 3, fails(holder, Phase::Library));
        check(fault, Some(AnotherProcess), &[holder], 7, 0, nobody);
        check(fault, Some(AnotherProcess), &[setup], 7, 3, fails(setup, Phase::Setup));
    }
}
