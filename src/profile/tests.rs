use super::{Implementation, cublas, cusparse, hipsparse, rocblas};
use crate::report::console::masked;
use crate::routines::FORMS;
use crate::suite::embedded;

static IMPLEMENTATIONS: [&Implementation; 4] =
    [&hipsparse::HIPSPARSE, &rocblas::ROCBLAS, &cusparse::CUSPARSE, &cublas::CUBLAS];

#[test]
fn each_bug_names_real_routines_and_has_a_smallest_case_and_a_finding() {
    let findings = include_str!("../../docs/findings.md");
    for bug in IMPLEMENTATIONS.iter().flat_map(|implementation| implementation.bugs).copied().flatten() {
        for routine in bug.routines {
            assert!(FORMS.iter().any(|form| form.routine.name == *routine), "{}: no routine {routine}", bug.name);
        }
        let entries = [bug.name.into(), bug.name.replace('-', "_")].map(|name: String| format!("{{name: {name},"));
        let has_case = embedded::suites().any(|(_, text)| entries.iter().any(|entry| text.contains(entry)));
        assert!(has_case, "{} has no case in the known_bug tier", bug.name);
        assert!(findings.contains(&format!("`{}` | {} |", bug.name, bug.versions)), "{}: {}", bug.name, bug.versions);
    }
}

#[test]
fn what_a_green_run_prints_needs_no_masking() {
    for implementation in IMPLEMENTATIONS {
        let reasons = implementation.limits.iter().copied().flatten().map(|limit| limit.reason);
        for text in implementation.bugs.iter().copied().flatten().flat_map(|bug| [bug.name, bug.summary]).chain(reasons)
        {
            assert_eq!(masked(text), text);
        }
    }
}
