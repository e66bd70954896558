//! Tells the cause of a failure from the messages that a test program printed before its verdict.

use std::sync::LazyLock;

use regex::RegexSet;

use crate::verdict::Cause;

/// The messages of AMD's programs, of the runtime and of CTest that point to each cause.
///
/// An earlier cause explains the later ones: a GPU fault ends in a signal, and every failed check prints `Failure`.
const SYMPTOMS: [(Cause, &str); 8] = [
    (Cause::Timeout, r"alarm timeout|\*\*\*Timeout"),
    (
        Cause::DeviceLost,
        "Memory access fault|GPU Hang|HSA_STATUS_ERROR|hipError(IllegalAddress|LaunchFailure)|illegal memory access",
    ),
    (Cause::OutOfMemory, "hipErrorOutOfMemory|std::bad_alloc"),
    (
        Cause::Crash,
        "SIGNAL raised in|Received .*signal|uncaught exception|(SEH|C\\+\\+) exception",
    ),
    (Cause::Guard, "m_guard"),
    (Cause::RuntimeError, "hipGetLastError at end of test"),
    (
        Cause::Status,
        "rocblas_status_|status_match|HIPSPARSE_STATUS_|hipError[A-Z]",
    ),
    (Cause::Mismatch, r":\d+: Failure|\(\d+\): error: "),
];

/// Returns the more telling of the cause that is known `so_far` and the one that `line` points to.
pub fn more_telling(so_far: Option<Cause>, line: &str) -> Option<Cause> {
    static PATTERNS: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(SYMPTOMS.map(|(_, pattern)| pattern)).expect("the patterns are valid"));
    let matches = PATTERNS.matches(line);
    let mut causes = SYMPTOMS.iter().enumerate();
    causes
        .find(|&(index, &(cause, _))| matches.matched(index) || so_far == Some(cause))
        .map(|(_, &(cause, _))| cause)
}

/// Returns the cause that this program's console states, as it does under an old program's name too.
pub fn stated_cause(line: &str) -> Option<Cause> {
    let (word, _) = line.split_once("cause: ")?.1.split_once(", phase: ")?;
    serde_json::from_value(word.into()).ok()
}
