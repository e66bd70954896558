//! Reads lists of case names: one on each line, or in GoogleTest's layout, with tests indented under their test suite.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use crate::cases::plan::CATEGORIES;
use crate::routines::FORMS;

/// A line of a list. It has time stamps or CTest's numbers, the indentation, one word, and GoogleTest's comment.
static LISTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:(?:\[[^\]]*\]|\d[\w:.+-]*) )*",
        r#"(\s*)(?:- )?["']?([^\s,"']+)["']?,?"#,
        r"(?: \(\d+ ms\),?)?(?:\s+#.*| where .*)?$",
    ))
});

/// The state of reading a list.
#[derive(Default)]
pub struct NameList {
    /// The name of the last test suite, with its dot.
    test_suite: Option<String>,
}

impl NameList {
    /// Returns the case name on `line`, if it has one. Old logs print some names without their test suite.
    pub fn read(&mut self, line: &str) -> Option<String> {
        let [indentation, word] = LISTED.captures(line)?.extract().1;
        let is_group = |word: &str| FORMS.iter().any(|form| form.routine.group == word);
        let starts_with_group = |word: &str| word.split_once('/').is_some_and(|(group, _)| is_group(group));
        let has_category = word
            .split_once('/')
            .is_some_and(|(first, _)| first == "_" || CATEGORIES.contains(&first));
        match (word.split_once('.'), &self.test_suite) {
            (Some((_, "")), _) => {
                self.test_suite = Some(word.into());
                None
            }
            (Some((_, test)), _) => (has_category || starts_with_group(test)).then(|| word.into()),
            (None, Some(test_suite)) if !indentation.is_empty() => Some(format!("{test_suite}{word}")),
            (None, _) => starts_with_group(word).then(|| word.into()),
        }
    }
}

/// Returns `name` without the suffix that it has in a run on several files of `--matrix`.
pub fn without_matrix(name: &str) -> &str {
    static ENDING: LazyLock<Regex> = LazyLock::new(|| pattern(r"_on_\d+_\w*$"));
    ENDING.find(name).map_or(name, |ending| &name[..ending.start()])
}
