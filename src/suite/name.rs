//! Builds the parameter part of a case's name, character for character as upstream does.

use std::fmt::Write;

use super::field::Field;
use super::record::{FieldValue, Record};
use crate::data::options::Batching;

/// A builder that appends the parts of a case's name to a string, separated by `_`.
///
/// Each routine lists its own parts. Upstream's names are irregular, so the builder can also be *muted*: it then
/// ignores parts until `unmute` is called.
pub struct Name<'a> {
    pub record: &'a Record<'a>,
    pub batching: Batching,
    text: &'a mut String,
    /// The length that `text` had before the first part.
    start: usize,
    bad_arg: bool,
    /// True while parts are ignored.
    muted: bool,
    /// True once the builder is muted for good.
    closed: bool,
}

impl<'a> Name<'a> {
    /// Starts a name at the end of `text`.
    pub fn new(record: &'a Record<'a>, batching: Batching, bad_arg: bool, text: &'a mut String) -> Self {
        Self {
            record,
            batching,
            start: text.len(),
            text,
            bad_arg,
            muted: false,
            closed: false,
        }
    }

    pub fn is_bad_arg(&self) -> bool {
        self.bad_arg
    }

    fn part(&mut self, write: impl FnOnce(&Record, &mut String)) -> &mut Self {
        if !self.muted {
            write(self.record, self.text);
            self.text.push('_');
        }
        self
    }

    /// Appends `word`, with its punctuation replaced by letters as upstream does.
    pub fn word(&mut self, word: &str) -> &mut Self {
        self.part(|_, text| push_mapped(word, text))
    }

    pub fn word_if(&mut self, wanted: bool, word: &str) -> &mut Self {
        if wanted { self.word(word) } else { self }
    }

    /// Appends the value of `field`.
    ///
    /// A field that the suite does not declare is omitted, as it is by the version of upstream that the suite belongs
    /// to.
    pub fn field(&mut self, field: Field) -> &mut Self {
        if self.record.has(field) {
            self.concatenated(&[field])
        } else {
            self
        }
    }

    pub fn field_if(&mut self, wanted: bool, field: Field) -> &mut Self {
        if wanted { self.field(field) } else { self }
    }

    pub fn fields(&mut self, fields: &[Field]) -> &mut Self {
        for &field in fields {
            self.field(field);
        }
        self
    }

    /// Appends the values of `fields` as one part with no separators, such as `LNN`.
    pub fn concatenated(&mut self, fields: &[Field]) -> &mut Self {
        self.part(|record, text| {
            for &field in fields {
                push_value(record.value(field), text);
            }
        })
    }

    pub fn number(&mut self, value: f64) -> &mut Self {
        self.part(|_, text| push_float(value, text))
    }

    /// Appends a complex number, such as `2r3i` for 2 + 3i.
    pub fn complex(&mut self, re: f64, im: f64) -> &mut Self {
        self.part(|_, text| {
            push_float(re, text);
            text.push('r');
            push_float(im, text);
            text.push('i');
        })
    }

    /// Appends `bad_arg` if this is a bad-argument case, and then ignores the parts that follow, until `unmute`.
    pub fn mute_if_bad_arg(&mut self) -> &mut Self {
        self.word_if(self.bad_arg, "bad_arg");
        self.muted = self.bad_arg;
        self
    }

    /// Accepts parts again after `mute_if_bad_arg`, unless the name is closed.
    pub fn unmute(&mut self) -> &mut Self {
        self.muted = self.closed;
        self
    }

    /// Ignores every part that follows, even after `unmute`.
    pub fn close(&mut self) {
        self.muted = true;
        self.closed = true;
    }

    /// Removes the parts that were appended so far.
    pub fn clear(&mut self) -> &mut Self {
        self.text.truncate(self.start);
        self
    }

    /// Omits the `_` between the last part and the next one.
    pub fn omit_separator(&mut self) -> &mut Self {
        if !self.muted && self.text.len() > self.start {
            self.text.pop();
        }
        self
    }

    /// Ends the name, and removes its trailing `_`.
    pub fn finish(self) {
        if self.text.len() > self.start {
            self.text.pop();
        }
    }
}

fn push_value(value: FieldValue, text: &mut String) {
    match value {
        FieldValue::Int(number) => push_int(number, text),
        FieldValue::Float(number) => push_float(number, text),
        FieldValue::Bool(flag) => push_int(flag.into(), text),
        FieldValue::Letter(letter) => text.push(letter.to_ascii_uppercase()),
        FieldValue::Text(word) => push_mapped(word, text),
        FieldValue::Enum(_, label) => text.push_str(label.map_or("invalid", |label| &label.short)),
    }
}

/// Appends an integer, with `n` as its minus sign.
pub fn push_int(number: i64, text: &mut String) {
    if number < 0 {
        text.push('n');
    }
    text.push_str(itoa::Buffer::new().format(number.unsigned_abs()));
}

/// Appends a float in the form of C's `%g`, with six significant digits and no trailing zeros.
fn push_float(number: f64, text: &mut String) {
    if number.is_sign_negative() {
        text.push('n');
    }
    let size = number.abs();
    if size < 1e6 && size == f64::from(size as u32) {
        return push_int(size as i64, text);
    }
    if !size.is_finite() {
        return text.push_str(if size.is_nan() { "nan" } else { "inf" });
    }
    let scientific = format!("{size:.5e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    let push_trimmed = |digits: &str, text: &mut String| {
        let significant = if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        };
        push_mapped(significant, text);
    };
    if (-4..6).contains(&exponent) {
        push_trimmed(&format!("{size:.*}", (5 - exponent) as usize), text);
    } else {
        push_trimmed(digits, text);
        let _ = write!(text, "e{}{:02}", if exponent < 0 { 'n' } else { '+' }, exponent.abs());
    }
}

/// Appends `word`, with upstream's letters for the punctuation that a test's name cannot contain.
fn push_mapped(word: &str, text: &mut String) {
    const MAPPED: &[u8] = b"-.,()";
    if !word.bytes().any(|byte| MAPPED.contains(&byte)) {
        return text.push_str(word);
    }
    text.extend(word.chars().filter(|&c| c != '(').map(|c| match c {
        '-' => 'n',
        '.' => 'p',
        ',' => 'r',
        ')' => 'i',
        other => other,
    }));
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats_print_as_percent_g() {
        let cases = [
            (2.0, "2"),
            (-1.7, "n1p7"),
            (0.08736, "0p08736"),
            (1e-5, "1en05"),
            (0.0001, "0p0001"),
            (1.0 / 3.0, "0p333333"),
            (999_999.5, "1e+06"),
            (1_234_567.0, "1p23457e+06"),
            (100_000.4, "100000"),
            (-0.0, "n0"),
            (-f64::NAN, "nnan"),
        ];
        for (number, expected) in cases {
            let mut text = String::new();
            super::push_float(number, &mut text);
            assert_eq!(text, expected);
        }
    }
}
