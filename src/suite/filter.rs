//! Selects cases by name, with GoogleTest's filter syntax and an optional regular expression.

use memchr::memmem::Finder;
use regex::Regex;

/// A pattern with `*` and `?` that must match the whole name.
#[derive(Clone, Debug)]
pub struct Glob {
    pub text: String,
    /// The text before, between and after the stars.
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
struct Piece {
    finder: Finder<'static>,
    has_wildcard: bool,
}

impl Piece {
    fn len(&self) -> usize {
        self.finder.needle().len()
    }

    fn matches(&self, text: &[u8]) -> bool {
        let mut pairs = self.finder.needle().iter().zip(text);
        self.len() == text.len() && pairs.all(|(&wanted, &found)| wanted == found || wanted == b'?')
    }

    fn leftmost_in(&self, text: &[u8]) -> Option<usize> {
        if self.has_wildcard {
            text.windows(self.len()).position(|window| self.matches(window))
        } else {
            self.finder.find(text)
        }
    }
}

impl Glob {
    pub fn new(text: &str) -> Self {
        let piece = |text: &str| Piece {
            finder: Finder::new(text).into_owned(),
            has_wildcard: text.contains('?'),
        };
        Self {
            text: text.into(),
            pieces: text.split('*').map(piece).collect(),
        }
    }

    /// Returns whether the pattern matches all of `name`.
    ///
    /// Each piece between stars takes its leftmost match, so no pattern can cause backtracking.
    pub fn matches(&self, name: &str) -> bool {
        let [first, inner @ .., last] = &self.pieces[..] else {
            return self.pieces[0].matches(name.as_bytes());
        };
        let Some(spare) = name.len().checked_sub(first.len() + last.len()) else {
            return false;
        };
        let (head, rest) = name.as_bytes().split_at(first.len());
        let (mut middle, tail) = rest.split_at(spare);
        if !first.matches(head) || !last.matches(tail) {
            return false;
        }
        for piece in inner {
            let Some(start) = piece.leftmost_in(middle) else {
                return false;
            };
            middle = &middle[start + piece.len()..];
        }
        true
    }

    /// Returns whether any name that starts with `prefix` could match.
    pub fn could_match_after(&self, prefix: &str) -> bool {
        let fixed = self.text.bytes().take_while(|&byte| byte != b'*');
        fixed
            .zip(prefix.bytes())
            .all(|(wanted, found)| wanted == b'?' || wanted == found)
    }
}

/// A filter such as `wanted:wanted-unwanted:unwanted`, and a regular expression that names must also match.
#[derive(Clone, Debug)]
pub struct Filter {
    pub wanted: Vec<Glob>,
    pub unwanted: Vec<Glob>,
    regex: Option<Regex>,
}

impl Filter {
    /// Parses a filter. The first dash starts the unwanted patterns, and later dashes are ordinary characters.
    pub fn new(text: &str, regex: Option<Regex>) -> Self {
        let globs = |patterns: &str| patterns.split(':').map(Glob::new).collect();
        let (wanted, unwanted) = match text.split_once('-') {
            None => (globs(text), Vec::new()),
            Some(("", unwanted)) => (globs("*"), globs(unwanted)),
            Some((wanted, unwanted)) => (globs(wanted), globs(unwanted)),
        };
        Self {
            wanted,
            unwanted,
            regex,
        }
    }

    pub fn selects(&self, name: &str) -> bool {
        self.wanted.iter().any(|glob| glob.matches(name))
            && !self.unwanted.iter().any(|glob| glob.matches(name))
            && self.regex.as_ref().is_none_or(|regex| regex.is_match(name))
    }

    /// Returns every pattern that is not empty, wanted or unwanted.
    pub fn patterns(&self) -> impl Iterator<Item = &Glob> {
        self.wanted
            .iter()
            .chain(&self.unwanted)
            .filter(|glob| !glob.text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_dash_divides() {
        let filter = Filter::new("--gtest_filter=*quick*:-known_bug*:*spmm*", None);
        assert!(filter.selects("known_bug/csric02.precond/x"));
        assert!(!filter.selects("quick/spmm_csr.generic/x"));
    }

    #[test]
    fn an_empty_pattern_matches_no_name() {
        assert!(!Filter::new("", None).selects("a"));
        assert!(!Filter::new("b:", None).selects("a"));
        assert!(Filter::new("-", None).selects("a"));
    }

    #[test]
    fn the_ends_of_a_pattern_do_not_share_characters() {
        assert!(!Glob::new("ab*ba").matches("aba"));
        assert!(Glob::new("a?*b*a").matches("abba"));
    }

    #[test]
    fn many_stars_do_not_backtrack() {
        assert!(!Glob::new(&("*a".repeat(5000) + "*b")).matches(&"a".repeat(10_000)));
    }
}
