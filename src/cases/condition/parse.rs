//! Parses an argument of `--where`, which is a list of conditions separated by commas.

use std::str::FromStr;

use super::{Alternative, Condition, Conditions, Steps, Subject};

/// The phrases of a summary's common factors, each with the condition that it stands for.
const PHRASES: [(&str, &str); 8] = [
    ("complex", "types=*_c*"),
    ("real", "types!=*_c*"),
    ("transposed", "transA=[T, C, CT]"),
    ("not transposed", "transA=[N, NT]"),
    ("conjugate-transposed", "transA=[C, CT]"),
    ("B transposed", "transB=[T, C, CT]"),
    ("B not transposed", "transB=[N, NT]"),
    ("B conjugate-transposed", "transB=[C, CT]"),
];

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Equal,
    NotEqual,
    AtLeast,
    AtMost,
    Greater,
    Less,
}

/// The spellings of the operators. One that starts with another comes before it.
const OPERATORS: [(&str, Operator); 8] = [
    (">=", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("!=", Operator::NotEqual),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    (">", Operator::Greater),
    ("<", Operator::Less),
    (" not ", Operator::NotEqual),
];

/// The ways in which the text of a condition can be wrong.
#[derive(Debug, thiserror::Error)]
pub enum ConditionError {
    #[error("`{0}` is not a condition, such as N=33, N>=64, N=8..32 or transA=[T, C]")]
    Malformed(String),
    #[error("`{0}` must compare with a number")]
    NotANumber(String),
    #[error("the range `{0}` is empty")]
    EmptyRange(String),
}

impl FromStr for Conditions {
    type Err = ConditionError;

    fn from_str(text: &str) -> Result<Self, ConditionError> {
        // Text that is copied from a web page has no-break spaces.
        let text = text.replace(char::is_whitespace, " ");
        let text = text.trim();
        let conditions = split_conditions(text.strip_prefix("all ").unwrap_or(text));
        let parsed = conditions.iter().map(|condition| parse_condition(condition.trim()));
        parsed.collect::<Result<_, _>>().map(Self)
    }
}

/// Splits `text` at each comma that starts a new condition. Other commas are within a list of values or of types.
fn split_conditions(text: &str) -> Vec<String> {
    let mut conditions: Vec<String> = Vec::new();
    for piece in text.split(',') {
        let word = piece.trim();
        let starts_condition = phrase(word).is_some()
            || split_at_operator(word).is_some()
            || (piece.starts_with(' ') && word.starts_with(char::is_alphabetic));
        match conditions.last_mut() {
            Some(last) if !starts_condition || last.rfind('[') > last.rfind(']') => last.extend([",", piece]),
            _ => conditions.push(piece.into()),
        }
    }
    conditions
}

fn phrase(text: &str) -> Option<&'static str> {
    let (_, meaning) = PHRASES.iter().find(|(phrase, _)| *phrase == text)?;
    Some(meaning)
}

/// Splits a condition at its first operator, into the key and the value.
fn split_at_operator(text: &str) -> Option<(&str, Operator, &str)> {
    let found = OPERATORS
        .iter()
        .filter_map(|&(spelling, operator)| Some((text.find(spelling)?, spelling, operator)));
    let (start, spelling, operator) = found.min_by_key(|&(start, ..)| start)?;
    Some((text[..start].trim(), operator, text[start + spelling.len()..].trim()))
}

fn parse_condition(text: &str) -> Result<Condition, ConditionError> {
    let malformed = || ConditionError::Malformed(text.into());
    let Some((key, operator, value)) = split_at_operator(phrase(text).unwrap_or(text)) else {
        if text.is_empty() || text.contains(' ') {
            return Err(malformed());
        }
        return Ok(Condition {
            text: text.into(),
            subject: Subject::Word,
            alternatives: vec![Alternative::value(text)],
            is_negated: false,
            is_comparison: false,
        });
    };
    if key.is_empty() || value.starts_with(['<', '>', '=']) || value.starts_with('[') != value.ends_with(']') {
        return Err(malformed());
    }

    let bound = || number(value).ok_or_else(|| ConditionError::NotANumber(text.into()));
    let between = |min, max| vec![Alternative::Range { min, max, steps: None }];
    let alternatives = match operator {
        Operator::Equal | Operator::NotEqual => parse_alternatives(value)?,
        Operator::AtLeast => between(bound()?, f64::INFINITY),
        Operator::Greater => between(bound()?.next_up(), f64::INFINITY),
        Operator::AtMost => between(f64::NEG_INFINITY, bound()?),
        Operator::Less => between(f64::NEG_INFINITY, bound()?.next_down()),
    };
    Ok(Condition {
        text: text.into(),
        subject: match key {
            "types" => Subject::Types,
            "known_bug" => Subject::KnownBug,
            _ => Subject::Field(key.into()),
        },
        alternatives,
        is_negated: operator == Operator::NotEqual,
        is_comparison: !matches!(operator, Operator::Equal | Operator::NotEqual),
    })
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| !number.is_nan())
}

/// Parses a value, a range, or a list of those with or without brackets.
fn parse_alternatives(text: &str) -> Result<Vec<Alternative>, ConditionError> {
    // A name or a file may itself hold commas or brackets.
    let mut alternatives = vec![Alternative::value(text)];
    let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    for item in list.unwrap_or(text).split(',').map(str::trim) {
        alternatives.push(parse_range(item)?.unwrap_or_else(|| Alternative::value(item)));
    }
    Ok(alternatives)
}

/// Parses `FIRST..LAST` or `FIRST..LAST..STEP`, or returns `None` if `text` is neither. An end may be left out.
fn parse_range(text: &str) -> Result<Option<Alternative>, ConditionError> {
    let end = |text: &str, open: f64| {
        if text.trim().is_empty() {
            Some(open)
        } else {
            number(text)
        }
    };
    let parts = match text.split("..").collect::<Vec<_>>()[..] {
        [first, last] => (end(first, f64::NEG_INFINITY), end(last, f64::INFINITY), None),
        [first, last, step] if let Some(step) = number(step) => (number(first), number(last), Some(step)),
        _ => return Ok(None),
    };
    let (Some(first), Some(last), step) = parts else {
        return Ok(None);
    };
    let is_descending = step.is_some_and(|step| step < 0.0);
    let (min, max) = if is_descending { (last, first) } else { (first, last) };
    if min > max || step == Some(0.0) {
        return Err(ConditionError::EmptyRange(text.into()));
    }
    let steps = step.map(|size| Steps { start: first, size });
    Ok(Some(Alternative::Range { min, max, steps }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::record::FieldValue;

    /// Returns the integers from -2 to 9 that meet all the conditions in `text`.
    fn selected(text: &str) -> Vec<i64> {
        let Conditions(conditions) = text.parse().unwrap();
        let holds =
            |number, condition: &Condition| condition.names_value(FieldValue::Int(number)) != condition.is_negated;
        (-2..10)
            .filter(|&number| conditions.iter().all(|condition| holds(number, condition)))
            .collect()
    }

    #[test]
    fn comparisons_ranges_and_lists_select_their_numbers() {
        for (text, numbers) in [
            ("N>=8", &[8, 9][..]),
            ("N > 8", &[9]),
            ("N<=-1", &[-2, -1]),
            ("N<-1", &[-2]),
            ("N==3", &[3]),
            ("N=3..5", &[3, 4, 5]),
            ("N=8..", &[8, 9]),
            ("N=..-1.5", &[-2]),
            ("N=1..8..3", &[1, 4, 7]),
            ("N=8..1..-3", &[2, 5, 8]),
            ("N=[1, 7..8]", &[1, 7, 8]),
            ("N=1,-2", &[-2, 1]),
            ("N=1, 3", &[1, 3]),
            ("N!=[-2..6, 8]", &[7, 9]),
            ("N>2,N<5", &[3, 4]),
            ("all N\u{a0}<= 1, N not 0", &[-2, -1, 1]),
        ] {
            assert_eq!(selected(text), numbers, "{text}");
        }
    }

    #[test]
    fn a_comma_between_types_or_within_brackets_starts_no_condition() {
        assert_eq!(
            split_conditions("i8_r,i32_r, uplo = U, half_full, side=[L, R],transposed"),
            ["i8_r,i32_r", " uplo = U", " half_full", " side=[L, R]", "transposed"]
        );
    }

    #[test]
    fn a_mistake_is_refused() {
        for text in [
            "",
            "=3",
            "N>=many",
            "N>nan",
            "N=>3",
            "N=5..3",
            "N=1..5..0",
            "N=[1, 2",
            "N 3",
        ] {
            assert!(text.parse::<Conditions>().is_err(), "{text}");
        }
    }
}
