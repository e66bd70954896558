//! `--inject KIND@GLOB`: which drills strike which cases.

use std::fmt;
use std::str::FromStr;

use strum::VariantNames;

use crate::harness::fault_injection::Drill;
use crate::suite::filter::Glob;

#[derive(Clone, Debug)]
pub struct Injection {
    pub drill: Drill,
    /// It strikes only a case's first attempt.
    pub once: bool,
    pub cases: Glob,
}

#[derive(Debug, thiserror::Error)]
pub enum InjectionError {
    #[error("expected KIND@GLOB or KIND:once@GLOB")]
    NoGlob,
    #[error("`{0}` is not one of {kinds}", kinds = Drill::VARIANTS.join(", "))]
    UnknownKind(String),
}

impl FromStr for Injection {
    type Err = InjectionError;

    fn from_str(text: &str) -> Result<Self, InjectionError> {
        let (kind, glob) = text.split_once('@').ok_or(InjectionError::NoGlob)?;
        let (kind, once) = kind.strip_suffix(":once").map_or((kind, false), |kind| (kind, true));
        let drill = kind.parse().map_err(|_| InjectionError::UnknownKind(kind.into()))?;
        Ok(Self {
            drill,
            once,
            cases: Glob::new(glob),
        })
    }
}

impl fmt::Display for Injection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{}{}@{}",
            self.drill,
            if self.once { ":once" } else { "" },
            self.cases.text
        )
    }
}
