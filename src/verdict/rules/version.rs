//! Parses a library's version, and ranges of versions.

use std::fmt;

/// The first three numbers of a version. Those that are left out are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version([u64; 3]);

impl Version {
    pub const ZERO: Self = Self([0; 3]);
    /// The version of a build that does not say which it is. It is taken to be newer than any release.
    pub const NEWEST: Self = Self([u64::MAX - 1; 3]);

    /// Parses `4`, `4.1` or `4.1.0`. A fourth part, or a suffix such as `-rc1`, is ignored.
    pub fn parse(text: &str) -> Option<Self> {
        let release = text.trim().split(['-', '+']).next()?;
        let mut numbers = [0; 3];
        for (number, part) in numbers.iter_mut().zip(release.split('.')) {
            *number = part.parse().ok()?;
        }
        Some(Self(numbers))
    }

    /// Interprets what a library reports. A developer's own build often reports 0.0.0.
    pub fn reported(text: &str) -> Self {
        Self::parse(text)
            .filter(|&version| version != Self::ZERO)
            .unwrap_or(Self::NEWEST)
    }

    fn successor(self) -> Self {
        let [major, minor, patch] = self.0;
        Self([major, minor, patch.saturating_add(1)])
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(out, "{major}.{minor}.{patch}")
    }
}

/// A range of versions, which may be open at either end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Versions {
    pub first: Option<Version>,
    /// The first version that is no longer in the range.
    pub end: Option<Version>,
}

impl Versions {
    /// Parses comparisons that are joined by commas, such as `>=3.2.0, <4.5.0`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut range = Self::default();
        for comparison in text.split(',') {
            let (operator, version) = comparison.split_at(comparison.find(|letter: char| letter.is_ascii_digit())?);
            // Without this check, `>=3 <4` and `>=3-4` would lose their second half.
            if !version
                .trim_end()
                .chars()
                .all(|letter| letter.is_ascii_digit() || letter == '.')
            {
                return None;
            }
            let version = Version::parse(version)?;
            range = match operator.trim() {
                ">=" => range.since(version),
                ">" => range.since(version.successor()),
                "<" => range.before(version),
                "<=" => range.before(version.successor()),
                "=" | "==" => range.since(version).before(version.successor()),
                _ => return None,
            };
        }
        Some(range)
    }

    /// Narrows the range to `first` and later.
    pub fn since(self, first: Version) -> Self {
        Self {
            first: self.first.max(Some(first)),
            ..self
        }
    }

    /// Narrows the range to the versions before `end`.
    pub fn before(self, end: Version) -> Self {
        Self {
            end: Some(self.end.map_or(end, |earlier| earlier.min(end))),
            ..self
        }
    }

    pub fn contains(self, version: Version) -> bool {
        self.first.is_none_or(|first| version >= first) && self.end.is_none_or(|end| version < end)
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.first, self.end) {
            (None, None) => write!(out, "all versions"),
            (Some(first), None) => write!(out, "{first} and later"),
            (None, Some(end)) => write!(out, "before {end}"),
            (Some(first), Some(end)) => write!(out, "{first}, until {end}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_as_the_libraries_spell_them() {
        let spellings = [
            ("5.2.0.", [5, 2, 0]),
            ("2.47.0.b92aff3-dirty", [2, 47, 0]),
            ("9.0.0-rc1", [9, 0, 0]),
            ("4.10", [4, 10, 0]),
        ];
        for (text, numbers) in spellings {
            assert_eq!(Version::reported(text), Version(numbers));
        }
        for unknown in ["", "0.0.0", "4.x", "built-in", "99999999999999999999999.1.1"] {
            assert_eq!(Version::reported(unknown), Version::NEWEST, "{unknown}");
        }
    }

    #[test]
    fn a_range_holds_its_first_version_but_not_its_end() {
        let range = Versions::parse(">=3.2, < 4.10.0").unwrap();
        let held = ["3.1.9", "3.2.0", "4.9.1", "4.10.0", "0.0.0"].map(|text| range.contains(Version::reported(text)));
        assert_eq!(held, [false, true, true, false, false]);
        assert!(Versions::parse(">4.2").unwrap().contains(Version::NEWEST));
    }

    #[test]
    fn a_range_that_could_be_read_in_two_ways_is_refused() {
        for text in ["4.2", ">=3 <4", ">=3-4", "~4.2", ">=", ">=4.2,"] {
            assert_eq!(Versions::parse(text), None, "{text}");
        }
    }
}
