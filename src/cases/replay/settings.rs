//! The settings that a failure was seen with, as its rerun command states them.
//!
//! That command is the only record of them that both a journal and a console log hold.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use super::command_words;
use crate::verdict::Tolerance;

/// The flags that chose a run's suites.
#[derive(Clone, Default, PartialEq)]
pub struct SuiteChoice {
    pub yaml: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub embedded: bool,
}

/// The settings that a failure may need in order to recur, apart from its case, its seed and its libraries.
#[derive(Clone, Default, PartialEq)]
pub struct RunSettings {
    pub suites: SuiteChoice,
    /// The files of `--matrix` that the case ran on.
    pub matrices: Vec<PathBuf>,
    pub matrices_dir: Option<PathBuf>,
    pub tolerance: Tolerance,
    /// The time limit for one case, unless it was the default.
    pub timeout: Option<Duration>,
    pub runs_known_bugs: bool,
    pub has_bench: bool,
    /// The environment variables that the command sets.
    pub variables: BTreeMap<String, String>,
}

impl RunSettings {
    /// Reads the settings from a rerun command, and ignores the words that it does not know.
    pub fn from_rerun_command(command: &str) -> Self {
        let mut settings = Self::default();
        let mut words = command_words::split(command).into_iter().peekable();
        while let Some(word) = words.next_if(|word| !word.starts_with('-')) {
            if let Some((name, value)) = word.split_once('=') {
                settings.variables.insert(name.into(), value.into());
            }
        }
        while let Some(flag) = words.next() {
            let mut value = || words.next().unwrap_or_default();
            match flag.as_str() {
                "--yaml" => settings.suites.yaml.push(value().into()),
                "-I" => settings.suites.include.push(value().into()),
                "--embedded" => settings.suites.embedded = true,
                "--matrix" => settings.matrices.push(value().into()),
                "--matrices-dir" => settings.matrices_dir = Some(value().into()),
                "--tolerance" => settings.tolerance = Tolerance::from_str(&value(), false).unwrap_or_default(),
                "--timeout" => settings.timeout = parse_timeout(&value()),
                "--known-bugs" => settings.runs_known_bugs = value() == "run",
                "--bench" => settings.has_bench = true,
                _ => {}
            }
        }
        settings
    }
}

fn parse_timeout(text: &str) -> Option<Duration> {
    let seconds: f64 = text.parse().ok()?;
    // A larger value could overflow when it is added to the time of day.
    (seconds > 0.0 && seconds < 1e9).then(|| Duration::from_secs_f64(seconds))
}
