//! What a case needs of the process that runs it.
//!
//! A library reads its variables when it starts or creates a handle. A running worker cannot safely change them, since
//! the runtime's threads may be reading the environment. So the supervisor starts another worker for such cases.

use std::env;

/// The state in which a worker must have been started to run a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Environment {
    /// The variables to set, with their values.
    pub variables: &'static [(&'static str, &'static str)],
    /// The variables that must each name an empty file, which the library writes and the case reads.
    pub file_variables: &'static [&'static str],
    /// True if the worker must have run no other case.
    pub is_fresh: bool,
}

impl Environment {
    /// The environment of an ordinary case, which is the one that the program was started in.
    pub const USUAL: Self = Self::with_variables(&[]);

    pub const fn with_variables(variables: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            variables,
            file_variables: &[],
            is_fresh: false,
        }
    }

    /// Returns the same environment, in a worker that has run no other case.
    pub const fn fresh(self) -> Self {
        Self { is_fresh: true, ..self }
    }

    /// Returns the name of a variable that this process does not have as it is needed.
    pub fn missing_variable(self) -> Option<&'static str> {
        for &(name, value) in self.variables {
            if env::var_os(name).is_none_or(|found| found != value) {
                return Some(name);
            }
        }
        let is_unset = |name: &&str| env::var_os(name).is_none();
        self.file_variables.iter().copied().find(is_unset)
    }
}
