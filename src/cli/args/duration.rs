//! Parses the values of flags that give a length of time.

use std::time::Duration;

/// Longer times are cut to a year, so that adding one to the clock cannot overflow.
const MAX_SECONDS: f64 = 365.0 * 86_400.0;

/// The error for a value that is not a positive length of time.
#[derive(Debug, thiserror::Error)]
pub enum DurationError {
    #[error("expected a number of seconds above 0")]
    NotSeconds,
    #[error("expected a time above 0, such as 90s, 10m or 2h")]
    NotDuration,
}

/// Parses a positive number of seconds.
pub fn parse_seconds(text: &str) -> Result<Duration, DurationError> {
    let seconds = text.trim().parse().ok();
    seconds.and_then(positive_duration).ok_or(DurationError::NotSeconds)
}

/// Parses a positive time with a unit, such as `10m`. A bare number is in seconds, as it is for every other flag.
pub fn parse_duration(text: &str) -> Result<Duration, DurationError> {
    let duration = match humantime::parse_duration(text) {
        Ok(duration) => positive_duration(duration.as_secs_f64()),
        Err(_) => parse_seconds(text).ok(),
    };
    duration.ok_or(DurationError::NotDuration)
}

fn positive_duration(seconds: f64) -> Option<Duration> {
    (seconds > 0.0).then(|| Duration::from_secs_f64(seconds.min(MAX_SECONDS)))
}
