//! Splits a log into lines, and undoes what terminals, log viewers and editors have done to them.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::LazyLock;

use regex::Regex;

use super::{bench, key_values, pattern};
use crate::report::output_file::{HEAD_BYTES, starts_as_journal};

/// The most bytes of a line that are read.
const MAX_LINE_LENGTH: u64 = 1 << 20;
/// The length from which a line is no longer continued on the next one.
const MAX_CONTINUED_LENGTH: usize = 4096;
/// The ends of a line after which a command goes on, in a Unix shell, in cmd.exe and in PowerShell.
const CONTINUATIONS: [&str; 3] = ["\\", " ^", " `"];

/// A terminal's colour code, also as some log viewers spell it.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\x1b|\^\[|␛)\[[0-9;?]*[A-Za-z]"));
/// The marks before a line of a quoted reply, which are also those of a shell that asks for a command's next line.
static QUOTE_MARKS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:>+ )+"));
/// The start of a record that stands in a string of JSON or Python, where its quotes are escaped.
static ESCAPED_RECORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\{[^"{]*: \\""#));

/// A line of a log, without colours and trailing space.
pub struct Line {
    /// The number of the line, or of the first one if it was joined from several.
    pub number: usize,
    pub text: String,
    /// True if the line's end is missing, because it is too long or the log ends where it should continue.
    pub is_cut: bool,
}

/// An iterator over a log's lines. A command or a record that is spread over several lines is one item.
pub struct Lines<R> {
    /// The log, which need not be valid UTF-8 throughout.
    input: R,
    lines_read: usize,
    /// The lines that were read in search of a record's end, and have not been returned.
    ahead: VecDeque<Line>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            lines_read: 0,
            ahead: VecDeque::new(),
        }
    }

    fn read_one(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        if (&mut self.input).take(MAX_LINE_LENGTH).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.lines_read += 1;
        Ok(Some(Line {
            number: self.lines_read,
            is_cut: !bytes.ends_with(b"\n") && self.input.skip_until(b'\n')? > 0,
            text: plain_text(&String::from_utf8_lossy(&bytes)),
        }))
    }

    fn take_one(&mut self) -> io::Result<Option<Line>> {
        match self.ahead.pop_front() {
            Some(line) => Ok(Some(line)),
            None => self.read_one(),
        }
    }

    /// Appends the lines on which a command of rocblas-bench goes on.
    fn continue_command(&mut self, line: &mut Line) -> io::Result<()> {
        while !line.is_cut
            && line.text.len() < MAX_CONTINUED_LENGTH
            && let Some(start) = CONTINUATIONS.iter().find_map(|end| line.text.strip_suffix(end))
            && bench::find(&line.text).is_some()
        {
            match self.take_one()? {
                Some(next) => {
                    line.text = format!("{start} {}", next.text);
                    line.is_cut = next.is_cut;
                }
                None => line.is_cut = true,
            }
        }
        Ok(())
    }

    /// Appends the lines onto which a record was wrapped, but only if that makes the record whole.
    fn continue_record(&mut self, line: &mut Line) -> io::Result<()> {
        let Some(brace) = line.text.rfind('{') else {
            return Ok(());
        };
        if line.is_cut || line.text[brace..].contains('}') {
            return Ok(());
        }
        let mut joined = line.text.clone();
        let mut used = 0;
        while joined.len() < MAX_CONTINUED_LENGTH {
            if used == self.ahead.len() {
                let Some(next) = self.read_one()? else { break };
                self.ahead.push_back(next);
            }
            let next = &self.ahead[used].text;
            used += 1;
            if next.is_empty() || next.contains('{') {
                break;
            }
            joined += next;
            if next.contains('}') {
                if key_values::parse(&joined[brace..]).is_ok() {
                    line.text = joined;
                    self.ahead.drain(..used);
                }
                break;
            }
        }
        Ok(())
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        let Some(mut line) = self.take_one()? else {
            return Ok(None);
        };
        self.continue_command(&mut line)?;
        self.continue_record(&mut line)?;
        Ok(Some(line))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_line().transpose()
    }
}

/// Returns whether `text` is a journal, and a reader of all of it.
///
/// The input may be a pipe, so the start that tells its kind is kept and read again from memory.
pub fn peek_for_journal(mut text: impl Read) -> io::Result<(bool, impl BufRead)> {
    let mut head = Vec::new();
    (&mut text).take(HEAD_BYTES).read_to_end(&mut head)?;
    let is_journal = starts_as_journal(&String::from_utf8_lossy(&head));
    Ok((is_journal, BufReader::new(io::Cursor::new(head).chain(text))))
}

/// Removes colours, quote marks and trailing space, and restores the spaces and quotes that the program wrote.
fn plain_text(line: &str) -> String {
    let mut text = COLOUR.replace_all(line, "").into_owned();
    if !text.is_ascii() {
        text = text
            .replace('\u{a0}', " ")
            .replace(['\u{201c}', '\u{201d}'], "\"")
            .replace(['\u{2018}', '\u{2019}'], "'");
    }
    if let Some(marks) = QUOTE_MARKS.find(&text) {
        text.drain(..marks.end());
    }
    if ESCAPED_RECORD.is_match(&text) {
        text = text.replace("\\\"", "\"").replace("\\'", "'");
    }
    text.truncate(text.trim_end().len());
    text
}
