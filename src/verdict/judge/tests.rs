use super::{BugEvidence, BugStatus, Checked, Damage, Ending, Observation, UnexpectedStatus, decide, excuse};
use crate::api::function::{Api, Function};
use crate::api::sparse::generic::{SPGEAM, SPMV};
use crate::api::status::{Status, StatusCode};
use crate::api::vendor::Vendor;
use crate::cases::plan::{Plan, Selection};
use crate::device::backend::{BackendKind, MissingSymbol};
use crate::device::info::{DeviceInfo, LibraryInfo};
use crate::routines::read_rules;
use crate::suite::library::Library;
use crate::suite::source::Input;
use crate::verdict::expectations::{Expectations, Installation, LibraryExpectations};
use crate::verdict::rules::{Case, Limit, Response};
use crate::verdict::{Cause, Excuse, Failure, Finding, NoValues, Outcome, Phase, Verdict};

/// Calls `test` with the expectations of hipSPARSE 4.2.0 and a case that has these fields.
fn with_case(fields: &str, test: impl FnOnce(&Expectations, &Case)) {
    let text = format!("include: sparse_common.yaml\nTests: [{{category: quick, {fields}}}]");
    let inputs = vec![Input::Text {
        name: String::new(),
        text,
    }];
    let plan = Plan::build(&Selection::all_of(inputs)).unwrap();
    let libraries = &[LibraryInfo {
        name: "hipSPARSE".into(),
        version: "4.2.0".into(),
        path: None,
    }];
    let machine = Installation {
        backend: BackendKind::Hip,
        libraries,
        device: &DeviceInfo::default(),
        runner: "",
    };
    test(
        LibraryExpectations::new(read_rules(&[]).unwrap(), machine).of(Library::Sparse),
        &plan.case(0).for_rules(),
    );
}

fn refused(status: Status, limits: &[&'static Limit]) -> Observation {
    let [returned, expected] =
        [status, Status::Success].map(|status| StatusCode::new(Api::Sparse, Vendor::Amd, status));
    let limits = limits.into();
    let circumstances = String::new();
    Ending::Refused(Box::new(UnexpectedStatus {
        call: "hipsparseSpMV",
        returned,
        expected,
        limits,
        bug: None,
        circumstances,
    }))
    .into()
}

fn completed() -> Observation {
    Ending::Completed(Checked::Values).into()
}

fn fault(cause: Cause, phase: Phase) -> Observation {
    Ending::Fault(Failure::new(cause, phase, "")).into()
}

fn missing(function: &'static Function) -> Observation {
    Ending::MissingSymbol(MissingSymbol {
        function,
        symbol: function.name.into(),
    })
    .into()
}

fn with_stray_write(observed: Observation) -> Observation {
    let stray_write = Some(Failure::new(Cause::Guard, Phase::Library, ""));
    Observation {
        damage: Damage {
            stray_write,
            ..observed.damage
        },
        ..observed
    }
}

fn with_lost_device(observed: Observation) -> Observation {
    Observation {
        damage: Damage {
            lost_device: Some(String::new()),
            ..observed.damage
        },
        ..observed
    }
}

fn in_short(verdict: &Verdict) -> String {
    let outcome = match &verdict.outcome {
        Outcome::Passed => verdict
            .no_values
            .map_or("passed".into(), |why| format!("passed: {why}")),
        Outcome::Skipped { reason } => format!("skipped: {}", reason.split(':').next().unwrap()),
        Outcome::Failed(failure) => format!("{} in {}", failure.cause, failure.phase),
        Outcome::NotRun { .. } => "not run".into(),
    };
    verdict
        .known_bug
        .as_ref()
        .map_or(outcome.clone(), |bug| format!("{outcome} [{bug}]"))
}

#[test]
fn a_case_with_no_known_bug() {
    with_case("function: identity", |expectations, case| {
        let limit = |reason: &str| {
            *expectations
                .limits
                .iter()
                .find(|limit| limit.reason.contains(reason))
                .unwrap()
        };
        let refusing = limit("blocks larger than 1");
        let undefined = limit("entries of each row or column in order");
        assert!(matches!(
            (&refusing.response, &undefined.response),
            (Response::Returns(_), Response::Undefined)
        ));
        let table = [
            (completed(), "passed"),
            (
                Ending::Completed(Checked::StatusOnly(NoValues::Refusal)).into(),
                "passed: refusal",
            ),
            (Ending::Completed(Checked::Nothing).into(), "mismatch in reference"),
            (Ending::Unrunnable("no file".into()).into(), "skipped: no file"),
            (
                Ending::BeyondLimit(undefined).into(),
                &format!("skipped: {}", undefined.reason),
            ),
            (missing(&SPGEAM), "skipped: the library does not export hipsparseSpGEAM"),
            (missing(&SPMV), "status in library"),
            (refused(Status::NotSupported, &[]), "status in library"),
            (
                refused(Status::NotSupported, &[refusing]),
                &format!("skipped: {}", refusing.reason),
            ),
            (refused(Status::NotSupported, &[undefined]), "status in library"),
            (refused(Status::InvalidValue, &[refusing]), "status in library"),
            (refused(Status::OutOfMemory, &[refusing]), "out_of_memory in library"),
            (fault(Cause::Crash, Phase::Reference), "crash in reference"),
            (fault(Cause::Timeout, Phase::Library), "timeout in library"),
            (with_stray_write(completed()), "guard in library"),
            (
                with_stray_write(refused(Status::NotSupported, &[refusing])),
                "guard in library",
            ),
            (
                with_stray_write(Ending::BeyondLimit(undefined).into()),
                "guard in library",
            ),
            (
                with_stray_write(Ending::Unrunnable(String::new()).into()),
                "guard in library",
            ),
            (
                with_lost_device(refused(Status::NotSupported, &[refusing])),
                "device_lost in library",
            ),
            (
                with_lost_device(with_stray_write(completed())),
                "device_lost in library",
            ),
        ];
        for (row, (observed, expected)) in table.into_iter().enumerate() {
            assert_eq!(in_short(&decide(observed, expectations, case)), expected, "row {row}");
        }
    });
}

#[test]
fn a_finding_is_excused_only_if_nothing_else_is_wrong_and_the_example_shows_its_bug() {
    with_case("function: sddmm_csr", |expectations, case| {
        let bug = expectations.bug("sddmm-reads-c").unwrap();
        let with_finding = |observed: Observation| {
            let findings = vec![Finding::new(&bug.id, "a NaN".into())];
            let first_failure = Some(Failure::new(Cause::Mismatch, Phase::Library, ""));
            let bugs = BugEvidence {
                applicable: vec![bug],
                findings,
                first_failure,
                risked: None,
            };
            decide(Observation { bugs, ..observed }, expectations, case)
        };
        assert_eq!(
            in_short(&with_finding(with_stray_write(completed()))),
            "guard in library"
        );
        assert_eq!(
            in_short(&with_finding(refused(Status::InvalidValue, &[]))),
            "status in library"
        );

        let explained = with_finding(completed());
        assert_eq!(in_short(&explained), "mismatch in library [sddmm-reads-c]");
        let table = [
            (BugStatus::Present, "skipped: known bug sddmm-reads-c [sddmm-reads-c]"),
            (BugStatus::Fixed, "mismatch in library"),
            (BugStatus::Changed(String::new()), "mismatch in library"),
            (BugStatus::NotRun(String::new()), "not run"),
        ];
        for (status, expected) in table {
            let verdict = excuse(explained.clone(), &[(bug, &status)]);
            assert_eq!(in_short(&verdict), expected);
            assert_eq!(
                verdict.excuse,
                (status == BugStatus::Present).then_some(Excuse::Explained)
            );
        }
    });
}

#[test]
fn a_crash_matches_only_in_its_call_with_its_signal() {
    with_case("function: spsm_csr_reuse_descr, K: 2", |expectations, case| {
        let table = [
            (
                Phase::Library,
                "hipsparseSpSM_solve",
                "SIGSEGV",
                "crash in library [spsm-second-analysis]",
            ),
            (Phase::Library, "hipsparseSpSM_solve", "SIGABRT", "crash in library"),
            (Phase::Library, "hipsparseSpSM_analysis", "SIGSEGV", "crash in library"),
            (Phase::Reference, "hipsparseSpSM_solve", "SIGSEGV", "crash in reference"),
        ];
        for (phase, call, signal, expected) in table {
            let mut failure = Failure::new(Cause::Crash, phase, "");
            failure.call = Some(call.into());
            failure.signal = Some(signal.into());
            let bugs = BugEvidence::after_death(expectations, case, Some(call), |_| false);
            assert_eq!(
                in_short(&decide(
                    Observation {
                        bugs,
                        ..Ending::Fault(failure).into()
                    },
                    expectations,
                    case
                )),
                expected
            );
        }
    });
}
