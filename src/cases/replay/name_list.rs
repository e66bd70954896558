//! Finds case names in text that is not a program's console.
//!
//! A name may stand on a line of its own, under its test suite as in GoogleTest's listing, or anywhere in a table, a
//! command or a sentence.

use std::sync::LazyLock;

use regex::Regex;

use super::googletest_line::qualified;
use super::pattern;
use crate::cases::plan::CATEGORIES;
use crate::routines::FORMS;

/// A line of a list. It has time stamps or CTest's numbers, the indentation, one word, and GoogleTest's comment.
static LISTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:(?:\[[^\]]*\]|\d[\w:.+-]*) )*",
        r#"(\s*)(?:- )?["']?(\w[^\s,"'`|;]*)["']?,?"#,
        r"(?: \(\d+ ms\),?)?(?:\s+#.*| where .*)?$",
    ))
});
/// A run of the characters that names have. Names spell `-`, `,` and brackets as letters.
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w/.*+]+"));
/// A whole name, or its end. The groups are the category or `_`, the routine, its group, and the parameters.
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:(?:(?:(\w*)/)?(\w+)\.)?(\w+)/)?([\w*+]+|\w+/\d+)$"));
/// The label of an element type or an index type among the parameters of a name.
static TYPE_LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|_)(?:b?f|i|u)\d+_"));

/// The state of reading names.
#[derive(Default)]
pub struct NameList {
    /// The test suite that a console's heading says is running. A name that lacks a test suite is one of its cases.
    pub test_suite: Option<String>,
    /// The last test suite of a listing, with its dot.
    listed_test_suite: Option<String>,
}

impl NameList {
    /// Returns the case names on `line`. Old logs print some names without their test suite.
    pub fn read(&mut self, line: &str) -> Vec<String> {
        let embedded = self.find_embedded(line);
        if embedded.len() < 2
            && let Some(listed) = self.read_listed(line)
        {
            return vec![listed];
        }
        embedded
    }

    /// Reads a line that has one word. Since nothing else is on the line, the name may have unusual characters.
    fn read_listed(&mut self, line: &str) -> Option<String> {
        let [indentation, word] = LISTED.captures(line)?.extract().1;
        let starts_with_group = |word: &str| word.split_once('/').is_some_and(|(group, _)| is_group(group));
        let has_category = word.split_once('/').is_some_and(|(first, _)| is_category(first));
        match (word.split_once('.'), &self.listed_test_suite) {
            (Some((_, "")), _) => {
                self.listed_test_suite = Some(word.into());
                None
            }
            (Some((test_suite, test)), _) => {
                let is_name = has_category || (starts_with_group(test) && !test_suite.contains(['=', ':']));
                is_name.then(|| word.trim_end_matches(['.', ':']).into())
            }
            (None, Some(test_suite)) if !indentation.is_empty() => Some(format!("{test_suite}{word}")),
            (None, _) => starts_with_group(word).then(|| qualified(self.test_suite.as_deref(), word)),
        }
    }

    /// Returns the words of `line` that have the shape of a name, without the markup and punctuation around them.
    fn find_embedded(&self, line: &str) -> Vec<String> {
        let line = line.replace("\\_", "_").replace("\\*", "*");
        let mut names = Vec::new();
        for word in WORD.find_iter(&line).filter(|word| word.as_str().contains('_')) {
            let word = word.as_str().trim_matches(['*', '.']).trim_start_matches(['/', '+']);
            let Some(parts) = NAME.captures(word) else { continue };
            let [category, routine, group] = [1, 2, 3].map(|index| parts.get(index).map(|part| part.as_str()));
            let parameters = &parts[4];
            let starts_with_category = CATEGORIES.iter().any(|category| {
                parameters
                    .strip_prefix(category)
                    .is_some_and(|rest| rest.starts_with('_'))
            });
            let has_type = TYPE_LABEL.is_match(parameters);
            match (routine, group) {
                (Some(_), Some(group)) if is_group(group) || category.is_some_and(is_category) => {
                    names.push(word.into());
                }
                (Some(routine), _) if is_compiled_in(routine) => names.push(word.into()),
                (None, Some(group)) if is_group(group) && (starts_with_category || has_type) => {
                    names.push(qualified(self.test_suite.as_deref(), word));
                }
                (None, None) if starts_with_category && has_type => names.push(word.into()),
                _ => {}
            }
        }
        names
    }
}

fn is_group(word: &str) -> bool {
    FORMS.iter().any(|form| form.routine.group == word)
}

fn is_category(word: &str) -> bool {
    word == "_" || CATEGORIES.contains(&word)
}

/// Returns whether `name` is, or is part of, the name of a case that hipsparse-test has in its code and in no suite.
pub fn is_compiled_in(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with("parameterized_"))
}

/// Returns whether a name of GoogleTest's may be that of one of this program's cases, and not of another program's.
pub fn is_case_name(name: &str) -> bool {
    !NameList::default().read(name).is_empty()
}

/// Returns `name`, and then each shorter form by which people and logs refer to its case.
pub fn endings(name: &str) -> impl Iterator<Item = &str> {
    let cuts = name.match_indices(['/', '.']).take(3);
    std::iter::once(name).chain(cuts.map(|(position, _)| &name[position + 1..]))
}

/// Returns `name` without the suffix that it has in a run on several files of `--matrix`.
pub fn without_matrix(name: &str) -> &str {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| pattern(r"_on_\d+_\w*$"));
    ENDING.find(name).map_or(name, |ending| &name[..ending.start()])
}
