//! Parses `--inject KIND@GLOB`, which says which faults are injected into which cases.

use std::fmt;
use std::str::FromStr;

use strum::VariantNames;

use crate::harness::fault_injection::InjectedFault;
use crate::suite::filter::Glob;

/// A fault, and the cases to inject it into.
#[derive(Clone, Debug)]
pub struct Injection {
    pub fault_kind: InjectedFault,
    /// True if the fault is injected only into a case's first attempt, and not into its reruns.
    pub once: bool,
    pub cases: Glob,
}

/// A mistake in the value of `--inject`.
#[derive(Debug, thiserror::Error)]
pub enum InjectionError {
    #[error("expected KIND@GLOB or KIND:once@GLOB")]
    NoGlob,
    #[error("`{0}` is not one of {kinds}", kinds = InjectedFault::VARIANTS.join(", "))]
    UnknownKind(String),
}

impl FromStr for Injection {
    type Err = InjectionError;

    fn from_str(text: &str) -> Result<Self, InjectionError> {
        let (kind, glob) = text.split_once('@').ok_or(InjectionError::NoGlob)?;
        let once = kind.ends_with(":once");
        let kind = kind.strip_suffix(":once").unwrap_or(kind);
        let fault_kind = kind.parse().map_err(|_| InjectionError::UnknownKind(kind.into()))?;
        Ok(Self {
            fault_kind,
            once,
            cases: Glob::new(glob),
        })
    }
}

impl fmt::Display for Injection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let once = if self.once { ":once" } else { "" };
        write!(out, "{}{once}@{}", self.fault_kind, self.cases.text)
    }
}
