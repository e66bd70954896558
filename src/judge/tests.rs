use super::{Checked, Damage, Ending, KnownBugs, Observation, Refusal, bug_to_withhold, decide};
use crate::data::sparse::Summary;
use crate::device::backend::BackendKind;
use crate::device::function::Api;
use crate::device::info::LibraryInfo;
use crate::device::status::{Reply, Status};
use crate::device::vendor::Vendor;
use crate::profile::{Case, Limit, Profiles, Response, Versions};
use crate::select::filter::Filter;
use crate::select::plan::{Plan, Selection};
use crate::suite::embedded;
use crate::suite::library::Library;
use crate::suite::source::Input;
use crate::verdict::{Cause, Failure, NoValues, Outcome, Phase, Verdict};

static REFUSED: Limit = Limit {
    reason: "refused",
    versions: Versions::ALL,
    functions: Limit::EVERY_FUNCTION,
    applies: |_| true,
    response: Response::Returns(Status::NotSupported),
    source: "",
};
static UNDEFINED: Limit = Limit { reason: "undefined", response: Response::Undefined, ..REFUSED };

const SOUND: &str = "quick/identity.conversion/f32_r_33";
const TRANSPOSED: &str = "known_bug/spmv_csr.*_T_0b_default_1_half_full";
const LOSES_DEVICE: &str = "known_bug/bsrxmv.*";
const SECOND_ANALYSIS: &str = "known_bug/spsm_csr_recreated.*";
const EMPTY_BELL: &str = "known_bug/spmm_bell.*_no_entries";

/// Gives the first of our cases that `filter` selects to `test`, with hipSPARSE of this version.
fn with_case<R>(filter: &str, version: &str, test: impl FnOnce(&crate::profile::Profile, &Case) -> R) -> R {
    let (inputs, filter) = (embedded::suites().map(Input::Embedded).collect(), Filter::new(filter, None));
    let library = Some(Library::Sparse);
    let plan = Plan::build(&Selection { inputs, include_directories: Vec::new(), filter, library }).unwrap();
    let loaded = LibraryInfo { name: "hipSPARSE".into(), version: version.into(), path: None };
    test(Profiles::new(BackendKind::Hip, &[loaded], "gfx1030").of(Library::Sparse), &plan.case(0).profiled())
}

fn refused(status: Status, limits: &[&'static Limit]) -> Observation {
    let [returned, expected] = [status, Status::Success].map(|status| Reply::new(Api::Sparse, Vendor::Amd, status));
    let (limits, circumstances) = (limits.into(), String::new());
    Ending::Refused(Box::new(Refusal { call: "hipsparseSpMV", returned, expected, limits, circumstances })).into()
}

fn completed() -> Observation {
    Ending::Completed(Checked::Values).into()
}

fn fault(cause: Cause, phase: Phase, last_call: &'static str) -> Observation {
    Observation { last_call: Some(last_call), ..Ending::Fault(Failure::new(cause, phase, "")).into() }
}

fn with_stray_write(observed: Observation) -> Observation {
    Observation { damage: Damage { stray_write: Some(String::new()), ..observed.damage }, ..observed }
}

fn with_lost_device(observed: Observation) -> Observation {
    Observation { damage: Damage { lost_device: Some(String::new()), ..observed.damage }, ..observed }
}

fn in_short(verdict: &Verdict) -> String {
    let outcome = match &verdict.outcome {
        Outcome::Passed => verdict.no_values.map_or("passed".into(), |why| format!("passed: {why}")),
        Outcome::Skipped { reason } => format!("skipped: {}", reason.split(':').next().unwrap()),
        Outcome::Failed(failure) => format!("{} in {}", failure.cause, failure.phase),
        Outcome::NotRun { .. } => "not run".into(),
    };
    verdict.known_bug.as_ref().map_or(outcome.clone(), |bug| format!("{outcome} [{bug}]"))
}

#[test]
fn a_case_with_no_known_bug() {
    let table = [
        (completed(), "passed"),
        (Ending::Completed(Checked::StatusOnly(NoValues::Refusal)).into(), "passed: refusal"),
        (Ending::Completed(Checked::Nothing).into(), "mismatch in reference"),
        (Ending::Unrunnable("no file".into()).into(), "skipped: no file"),
        (Ending::BeyondLimit(&UNDEFINED).into(), "skipped: undefined"),
        (refused(Status::NotSupported, &[]), "status in library"),
        (refused(Status::NotSupported, &[&REFUSED]), "skipped: refused"),
        (refused(Status::NotSupported, &[&UNDEFINED]), "status in library"),
        (refused(Status::InvalidValue, &[&REFUSED]), "status in library"),
        (refused(Status::OutOfMemory, &[&REFUSED]), "out_of_memory in library"),
        (fault(Cause::Crash, Phase::Reference, ""), "crash in reference"),
        (fault(Cause::Timeout, Phase::Library, ""), "timeout in library"),
        (with_stray_write(completed()), "guard in library"),
        (with_stray_write(refused(Status::NotSupported, &[&REFUSED])), "guard in library"),
        (with_stray_write(Ending::BeyondLimit(&UNDEFINED).into()), "guard in library"),
        (with_stray_write(Ending::Unrunnable(String::new()).into()), "guard in library"),
        (with_lost_device(refused(Status::NotSupported, &[&REFUSED])), "device_lost in library"),
        (with_lost_device(with_stray_write(completed())), "device_lost in library"),
    ];
    with_case(SOUND, "4.2.0", |profile, case| {
        for (row, (observed, expected)) in table.into_iter().enumerate() {
            assert_eq!(in_short(&decide(observed, profile, case, KnownBugs::Skip)), expected, "row {row}");
        }
    });
}

#[test]
#[ignore = "long"]
fn a_case_that_may_meet_a_known_bug() {
    use KnownBugs::{Run, Skip};
    let refusal = || refused(Status::NotSupported, &[]);
    let crash = |phase, call| fault(Cause::Crash, phase, call);
    let wrong_with = |entries| Observation {
        matrix: Some(Summary { entries, ..Summary::default() }),
        ..fault(Cause::Mismatch, Phase::Library, "")
    };
    let table = [
        (TRANSPOSED, "4.2.0", Skip, refusal(), "skipped: known bug transposed-spmv [transposed-spmv]"),
        (TRANSPOSED, "9.0.0", Skip, refusal(), "skipped: known bug transposed-spmv [transposed-spmv]"),
        (TRANSPOSED, "4.2.0", Run, refusal(), "status in library [transposed-spmv]"),
        (TRANSPOSED, "3.2.0", Skip, refusal(), "status in library"),
        (TRANSPOSED, "4.2.0", Skip, refused(Status::InvalidValue, &[]), "status in library"),
        (TRANSPOSED, "4.2.0", Skip, with_stray_write(refusal()), "guard in library"),
        (TRANSPOSED, "4.2.0", Skip, completed(), "passed [transposed-spmv]"),
        (
            SECOND_ANALYSIS,
            "4.2.0",
            Skip,
            crash(Phase::Library, "hipsparseSpSM_solve"),
            "skipped: known bug spsm-second-analysis [spsm-second-analysis]",
        ),
        (SECOND_ANALYSIS, "4.2.0", Skip, crash(Phase::Library, "hipsparseSpSM_analysis"), "crash in library"),
        (SECOND_ANALYSIS, "4.2.0", Skip, crash(Phase::Reference, "hipsparseSpSM_solve"), "crash in reference"),
        (EMPTY_BELL, "4.2.0", Run, wrong_with(0), "mismatch in library [empty-bell-ignores-beta]"),
        (EMPTY_BELL, "4.2.0", Skip, wrong_with(1), "mismatch in library"),
    ];
    for (row, (filter, version, known_bugs, observed, expected)) in table.into_iter().enumerate() {
        let verdict = with_case(filter, version, |profile, case| decide(observed, profile, case, known_bugs));
        assert_eq!(in_short(&verdict), expected, "row {row}");
    }
}

#[test]
#[ignore = "long"]
fn only_a_bug_that_endangers_the_device_keeps_a_case_from_starting() {
    let table = [
        (LOSES_DEVICE, KnownBugs::Skip, Some("empty-bsrxmv-faults")),
        (LOSES_DEVICE, KnownBugs::Run, None),
        (SECOND_ANALYSIS, KnownBugs::Skip, None),
    ];
    for (filter, known_bugs, expected) in table {
        let withheld = with_case(filter, "4.2.0", |profile, case| bug_to_withhold(profile, case, known_bugs));
        assert_eq!(withheld.map(|bug| bug.name), expected, "{filter}");
    }
}
