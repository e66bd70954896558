//! GoogleTest's filter, and a regular expression beside it.

use regex::Regex;

/// A pattern with `*` and `?` that must match the whole name.
#[derive(Clone, Debug)]
pub struct Glob {
    pub text: String,
}

impl Glob {
    pub fn new(text: &str) -> Self {
        Self { text: text.into() }
    }

    /// Takes each piece between stars at its leftmost place, so no pattern can make it backtrack.
    pub fn matches(&self, name: &str) -> bool {
        let mut pieces = self.text.as_bytes().split(|&byte| byte == b'*');
        let (first, name) = (pieces.next().unwrap_or_default(), name.as_bytes());
        let Some(last) = pieces.next_back() else { return fits(first, name) };
        let Some(spare) = name.len().checked_sub(first.len() + last.len()) else { return false };
        let (head, rest) = name.split_at(first.len());
        let (mut middle, tail) = rest.split_at(spare);
        fits(first, head)
            && fits(last, tail)
            && pieces.filter(|piece| !piece.is_empty()).all(|piece| {
                let found = middle.windows(piece.len()).position(|window| fits(piece, window));
                found.inspect(|start| middle = &middle[start + piece.len()..]).is_some()
            })
    }

    /// Whether any name that starts with `prefix` could match.
    pub fn could_match_after(&self, prefix: &str) -> bool {
        let fixed = self.text.bytes().take_while(|&byte| byte != b'*');
        fixed.zip(prefix.bytes()).all(|(wanted, found)| wanted == b'?' || wanted == found)
    }
}

#[inline]
fn fits(piece: &[u8], text: &[u8]) -> bool {
    piece.len() == text.len() && piece.iter().zip(text).all(|(&wanted, &found)| wanted == found || wanted == b'?')
}

#[derive(Clone, Debug)]
pub struct Filter {
    pub wanted: Vec<Glob>,
    pub unwanted: Vec<Glob>,
    regex: Option<Regex>,
}

impl Filter {
    /// `text` is cut at its first dash; later dashes are ordinary characters.
    pub fn new(text: &str, regex: Option<Regex>) -> Self {
        let globs = |side: &str| side.split(':').map(Glob::new).collect();
        match text.split_once('-') {
            None => Self { wanted: globs(text), unwanted: Vec::new(), regex },
            Some(("", unwanted)) => Self { wanted: globs("*"), unwanted: globs(unwanted), regex },
            Some((wanted, unwanted)) => Self { wanted: globs(wanted), unwanted: globs(unwanted), regex },
        }
    }

    pub fn selects(&self, name: &str) -> bool {
        self.wanted.iter().any(|glob| glob.matches(name))
            && !self.unwanted.iter().any(|glob| glob.matches(name))
            && self.regex.as_ref().is_none_or(|regex| regex.is_match(name))
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Glob> {
        self.wanted.iter().chain(&self.unwanted).filter(|glob| !glob.text.is_empty())
    }

    pub fn could_select_after(&self, prefix: &str) -> bool {
        self.wanted.iter().any(|glob| glob.could_match_after(prefix))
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
