//! Lays out text for a person: wrapped to the terminal's width, and measured in rows so that it can fit one screen.

use console::{Color, Term, measure_text_width, style, truncate_str};
use textwrap::{Options, WordSplitter};

/// The number of rows that a summary may fill if standard output is not a terminal.
const DEFAULT_HEIGHT: usize = 40;
/// The narrowest width that is wrapped to. A terminal that does not know its size says 0.
const MIN_WIDTH: usize = 40;
const INDENT: &str = "  ";

/// The meaning of a label, which decides its colour.
#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Good,
    Caution,
    Bad,
}

/// Text that is being laid out for standard output.
pub struct Screen {
    /// The width of the terminal, or `None` for a pipe, whose lines are never wrapped or cut.
    width: Option<usize>,
    height: usize,
    is_coloured: bool,
    lines: Vec<String>,
}

impl Screen {
    /// Returns an empty screen of the size that the terminal has now.
    pub fn new(is_coloured: bool) -> Self {
        let size = Term::stdout().size_checked();
        Self {
            width: size.map(|(_, columns)| usize::from(columns).max(MIN_WIDTH)),
            height: size.map_or(DEFAULT_HEIGHT, |(rows, _)| rows.into()),
            is_coloured,
            lines: Vec::new(),
        }
    }

    /// Returns an empty screen like this one.
    pub fn blank(&self) -> Self {
        Self {
            lines: Vec::new(),
            ..*self
        }
    }

    pub fn append(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    /// Adds an empty line, unless the text already ends with one.
    pub fn end_section(&mut self) {
        if self.lines.last().is_none_or(|line| !line.is_empty()) {
            self.lines.push(String::new());
        }
    }

    /// Adds text that is wrapped between words. Its later lines are indented.
    pub fn paragraph(&mut self, text: &str) {
        self.wrap("", &printable(text));
    }

    /// Adds `LABEL: TEXT` as a paragraph.
    pub fn labelled(&mut self, tone: Tone, label: &str, text: &str) {
        let label = style(format!("{label}:")).force_styling(self.is_coloured);
        let label = match tone {
            Tone::Plain => label,
            Tone::Good => label.bold().fg(Color::Green),
            Tone::Caution => label.bold().fg(Color::Yellow),
            Tone::Bad => label.bold().fg(Color::Red),
        };
        self.wrap("", format!("{label} {}", printable(text)).trim_end());
    }

    /// Adds an indented paragraph.
    pub fn detail(&mut self, text: &str) {
        self.wrap(INDENT, &printable(text));
    }

    /// Adds the first line of `text`, indented, and cut to one row.
    pub fn clipped(&mut self, text: &str) {
        let line = format!("{INDENT}{}", printable(text).lines().next().unwrap_or_default());
        self.lines.push(match self.width {
            Some(width) => truncate_str(&line, width, "...").into(),
            None => line,
        });
    }

    /// Adds indented lines that only the terminal wraps, so that a command can be copied and a picture keeps its shape.
    pub fn verbatim(&mut self, text: &str) {
        let text = printable(text);
        self.lines.extend(text.lines().map(|line| format!("{INDENT}{line}")));
    }

    fn wrap(&mut self, first_indent: &str, text: &str) {
        for (index, line) in text.lines().enumerate() {
            // A name or a path is never split, so that it can be copied.
            let options = Options::new(self.width.unwrap_or(usize::MAX))
                .initial_indent(if index == 0 { first_indent } else { INDENT })
                .subsequent_indent(if first_indent.is_empty() { INDENT } else { "    " })
                .word_splitter(WordSplitter::NoHyphenation)
                .break_words(false);
            self.lines
                .extend(textwrap::wrap(line, options).into_iter().map(String::from));
        }
    }

    /// Returns the number of the terminal's rows that the text fills.
    pub fn rows(&self) -> usize {
        let rows_of = |line: &String| {
            self.width
                .map_or(1, |width| measure_text_width(line).div_ceil(width).max(1))
        };
        self.lines.iter().map(rows_of).sum()
    }

    /// Returns the number of rows that would be left beside this text and `other`, with one for the shell's prompt.
    pub fn rows_left_beside(&self, other: &Self) -> usize {
        self.height.saturating_sub(self.rows() + other.rows() + 1)
    }

    /// Returns the text, with a line break after each line.
    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}

/// Replaces the control characters with which a name or a library's output could steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', " ")
}
