//! How a command ends.

use crate::data::matrix_file::MatrixError;
use crate::report::error::ReportError;
use crate::report::tally::Exit;
use crate::suite::SuiteError;
use crate::verdict::rules::RulesError;

pub type CommandResult = Result<Exit, Usage>;

/// A fault of the user's: a flag, a suite or another input file. It ends the program with status 2.
#[derive(Debug, thiserror::Error)]
pub enum Usage {
    /// What a command itself refuses, in its own words.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error(transparent)]
    Matrix(#[from] MatrixError),
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Report(#[from] ReportError),
}

impl From<String> for Usage {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}
