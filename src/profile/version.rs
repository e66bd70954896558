//! A library's version, and ranges of them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    major: u32,
    minor: u32,
    patch: u32,
}

impl Version {
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self { major, minor, patch }
    }

    /// The first three numbers of what a library reports. A build that was given no version reports 0.0.0.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).map(|digits| digits.parse().ok());
        let version = Self::new(numbers.next()??, numbers.next()??, numbers.next()??);
        (version != Self::new(0, 0, 0)).then_some(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Versions {
    pub first: Option<Version>,
    /// The first version that is known to differ.
    pub end: Option<Version>,
}

impl Versions {
    pub const ALL: Self = Self { first: None, end: None };

    pub const fn since(first: Version) -> Self {
        Self { first: Some(first), end: None }
    }

    pub const fn before(end: Version) -> Self {
        Self { first: None, end: Some(end) }
    }

    pub const fn until(self, end: Version) -> Self {
        Self { end: Some(end), ..self }
    }

    /// An unknown version is only in the range of all: nothing is excused on a guess.
    pub fn contains(self, version: Option<Version>) -> bool {
        let is_from_first = self.first.is_none_or(|first| version.is_some_and(|version| version >= first));
        is_from_first && self.end.is_none_or(|end| version.is_some_and(|version| version < end))
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.first, self.end) {
            (None, None) => write!(out, "all"),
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
        assert_eq!(Version::parse("5.2.0."), Some(Version::new(5, 2, 0)));
        assert_eq!(Version::parse("2.47.0.b92aff3-dirty"), Some(Version::new(2, 47, 0)));
        for unknown in ["", "0.0.0", "4.2", "built-in", "99999999999.1.1"] {
            assert_eq!(Version::parse(unknown), None, "{unknown}");
        }
    }

    #[test]
    fn a_range_holds_its_first_version_but_not_its_end_or_an_unknown_one() {
        let range = Versions::since(Version::new(3, 2, 0)).until(Version::new(4, 10, 0));
        let held = ["3.1.9", "3.2.0", "4.9.1", "4.10.0", ""].map(|text| range.contains(Version::parse(text)));
        assert_eq!(held, [false, true, true, false, false]);
        assert!(Versions::ALL.contains(None) && !Versions::before(Version::new(3, 0, 0)).contains(None));
    }
}
