//! Reads one of this program's rerun commands, where it stands without a GoogleTest log around it.

use std::sync::LazyLock;

use regex::Regex;

use super::log::{FailedCase, Log, LogError, LogLine};
use super::pattern;
use super::settings::RunSettings;

/// The seed in a rerun command.
static SEED: LazyLock<Regex> = LazyLock::new(|| pattern(r" --seed (\d+) (?:.* )?--shard 0/1 "));

/// The cases and the settings of a rerun command.
pub struct PastedRerun {
    line: LogLine,
    names: Vec<String>,
    /// True if the last of its cases fails only after the others.
    is_sequence: bool,
    /// True if its names alone give the cases that it runs.
    is_replayable: bool,
    seed: Option<u64>,
    settings: RunSettings,
}

impl PastedRerun {
    /// Returns the command in `text` if there is one. `names` are the case names on that line.
    pub fn find(line: &dyn Fn() -> LogLine, text: &str, names: &[String], has_records: bool) -> Option<Self> {
        let seed = SEED.captures(text)?[1].parse().ok();
        let is_sequence = text.contains(" --jobs 1 ");
        let lacks_names = is_sequence && (has_records || names.len() < 2);
        Some(Self {
            line: line(),
            names: names.to_vec(),
            is_sequence,
            is_replayable: !lacks_names && !text.contains(" --set "),
            seed,
            settings: RunSettings::from_rerun_command(text),
        })
    }

    /// Adds its cases to `log` as failures, or as one failure and the earlier cases that it needs.
    pub fn add_to(&self, log: &mut Log) -> Result<(), LogError> {
        if !self.is_replayable {
            return Err(LogError::UnusableRerun);
        }
        log.seeds.extend(self.seed);
        let cases = self.names.iter().map(|name| FailedCase {
            name,
            settings: Some(self.settings.clone()),
            ..FailedCase::default()
        });
        let mut cases: Vec<FailedCase> = cases.collect();
        if self.is_sequence {
            let failure = cases.remove(cases.len() - 1);
            return log.add_failure(self.line.clone(), failure, cases);
        }
        for case in cases {
            log.add_failure(self.line.clone(), case, Vec::new())?;
        }
        Ok(())
    }
}
