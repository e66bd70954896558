//! The error that ends a command with exit status 2.

use std::error::Error;

use crate::data::matrix_file::MatrixError;
use crate::report::Exit;
use crate::report::error::ReportError;
use crate::suite::SuiteError;
use crate::verdict::rules::RulesError;

/// The result of a command. A run with failed cases is `Ok(Exit::Failed)`, and not an error.
pub type CommandResult = Result<Exit, CliError>;

/// A mistake on the command line, or a problem with a file that it names.
///
/// The message is complete in itself. `Error::source` gives the underlying error, if there is one.
#[derive(Debug, thiserror::Error)]
pub enum CliError {
    /// A flag or an input that the command itself rejects.
    #[error("{0}")]
    Invalid(String),
    /// An error from another module, with what the command was trying to do.
    #[error("{context}: {source}")]
    WithContext { context: String, source: Box<dyn Error> },
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error(transparent)]
    Matrix(#[from] MatrixError),
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Report(#[from] ReportError),
    /// Any other error whose own message says enough.
    #[error(transparent)]
    Other(Box<dyn Error>),
}

impl CliError {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    /// Returns the error for something that would only be a warning without `--strict`.
    pub fn strict(warning: &str) -> Self {
        Self::Invalid(format!("{warning} (refused because of --strict)"))
    }

    pub fn other(error: impl Error + 'static) -> Self {
        Self::Other(Box::new(error))
    }
}

/// Turns an error into a [`CliError`] that says what was being done, and keeps the error as its source.
pub trait Context<T> {
    fn context(self, describe: impl FnOnce() -> String) -> Result<T, CliError>;
}

impl<T, E: Into<Box<dyn Error>>> Context<T> for Result<T, E> {
    fn context(self, describe: impl FnOnce() -> String) -> Result<T, CliError> {
        self.map_err(|source| CliError::WithContext {
            context: describe(),
            source: source.into(),
        })
    }
}
