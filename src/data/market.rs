//! Reads and writes Matrix Market files. The reader takes the coordinate and array formats, with every field and every
//! symmetry.

use std::io::{self, BufRead, Read, Write};
use std::str::FromStr;

use strum::{EnumString, VariantNames};

use super::matrix_error::{MAX_DIMENSION, MatrixErrorKind};
use super::scalar::{ONE, Value, ZERO};
use super::sparse::{Entry, Sparse};

/// The longest line that is accepted, in bytes.
const MAX_LINE: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Format {
    Coordinate,
    Array,
}

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
enum Field {
    Real,
    Double,
    Complex,
    #[strum(to_string = "integer", serialize = "unsigned-integer")]
    Integer,
    Pattern,
}

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
enum Symmetry {
    General,
    Symmetric,
    SkewSymmetric,
    Hermitian,
}

/// The first line of a file.
struct Banner {
    format: Format,
    field: Field,
    symmetry: Symmetry,
}

/// The banner and the line of sizes.
struct Header {
    format: Format,
    field: Field,
    symmetry: Symmetry,
    rows: usize,
    cols: usize,
    entries: usize,
}

/// A reader that holds the current line and its number.
struct Lines<R> {
    reader: R,
    bytes: Vec<u8>,
    text: String,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// Moves to the next line. Returns false at the end of the file.
    fn advance(&mut self) -> Result<bool, MatrixErrorKind> {
        self.bytes.clear();
        self.number += 1;
        let length = (&mut self.reader).take(MAX_LINE).read_until(b'\n', &mut self.bytes)?;
        if length as u64 == MAX_LINE {
            return Err(self.error(format!("the line is longer than the limit of {MAX_LINE} bytes")));
        }
        self.text.clear();
        self.text.push_str(String::from_utf8_lossy(&self.bytes).trim());
        Ok(length > 0)
    }

    /// Moves to the next line that is neither blank nor a comment. Returns false at the end of the file.
    fn advance_to_data(&mut self) -> Result<bool, MatrixErrorKind> {
        while self.advance()? {
            if !self.text.is_empty() && !self.text.starts_with('%') {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn error(&self, cause: String) -> MatrixErrorKind {
        MatrixErrorKind::AtLine {
            line: self.number,
            cause,
        }
    }
}

/// Parses a Matrix Market file. Symmetric storage is expanded, and duplicate entries are summed.
pub fn parse(reader: impl BufRead) -> Result<Sparse, MatrixErrorKind> {
    let mut lines = Lines {
        reader,
        bytes: Vec::new(),
        text: String::new(),
        number: 0,
    };
    let header = read_header(&mut lines)?;
    let first_row = |col: usize| match header.symmetry {
        Symmetry::General => 0,
        Symmetry::SkewSymmetric => col + 1,
        Symmetry::Symmetric | Symmetry::Hermitian => col,
    };
    let mut array_positions = (0..header.cols).flat_map(|col| (first_row(col)..header.rows).map(move |row| (row, col)));

    let mut entries = Vec::new();
    for found in 0..header.entries {
        if !lines.advance_to_data()? {
            let cause = format!(
                "the file is cut short: it declares {} entries and has {found}",
                header.entries
            );
            return Err(MatrixErrorKind::Content(cause));
        }
        let implied = if header.format == Format::Array {
            array_positions.next()
        } else {
            None
        };
        let (row, col, value) = parse_entry(&lines, implied, &header)?;
        if header.format == Format::Array && value == ZERO {
            continue;
        }
        entries.push((row, col, value));
        match header.symmetry {
            _ if row == col => {}
            Symmetry::General => {}
            Symmetry::Symmetric => entries.push((col, row, value)),
            Symmetry::SkewSymmetric => entries.push((col, row, -value)),
            Symmetry::Hermitian => entries.push((col, row, value.conj())),
        }
    }
    if lines.advance_to_data()? {
        return Err(lines.error(format!(
            "more entries than the {} that the file declares",
            header.entries
        )));
    }
    Ok(Sparse::from_entries(header.rows, header.cols, entries))
}

fn read_header(lines: &mut Lines<impl BufRead>) -> Result<Header, MatrixErrorKind> {
    while lines.advance()? && lines.text.is_empty() {}
    let Banner {
        format,
        field,
        symmetry,
    } = parse_banner(lines)?;
    if !lines.advance_to_data()? {
        return Err(MatrixErrorKind::Content(
            "the file is cut short: it has no line of sizes".into(),
        ));
    }
    let sizes: Result<Vec<usize>, _> = lines.text.split_whitespace().map(str::parse).collect();
    let (rows, cols, declared) = match (format, sizes.as_deref()) {
        (Format::Coordinate, Ok(&[rows, cols, entries])) => (rows, cols, Some(entries)),
        (Format::Array, Ok(&[rows, cols])) => (rows, cols, None),
        (Format::Coordinate, _) => return Err(lines.error("expected rows, columns and entries".into())),
        (Format::Array, _) => return Err(lines.error("expected rows and columns".into())),
    };
    if rows.max(cols) > MAX_DIMENSION {
        return Err(lines.error(format!(
            "{rows} by {cols} is beyond the limit of {MAX_DIMENSION} rows or columns"
        )));
    }
    if symmetry != Symmetry::General && rows != cols {
        return Err(lines.error(format!(
            "a matrix that is not `general` must be square, not {rows} by {cols}"
        )));
    }
    let entries = declared.unwrap_or(match symmetry {
        Symmetry::General => rows * cols,
        Symmetry::SkewSymmetric => rows * rows.saturating_sub(1) / 2,
        Symmetry::Symmetric | Symmetry::Hermitian => rows * (rows + 1) / 2,
    });
    Ok(Header {
        format,
        field,
        symmetry,
        rows,
        cols,
        entries,
    })
}

fn parse_banner(lines: &Lines<impl BufRead>) -> Result<Banner, MatrixErrorKind> {
    fn keyword<T: FromStr + VariantNames>(word: &str, lines: &Lines<impl BufRead>) -> Result<T, MatrixErrorKind> {
        word.parse()
            .map_err(|_| lines.error(format!("`{word}` is not one of {}", T::VARIANTS.join(", "))))
    }
    let text = &lines.text;
    let is = |word: &str, expected| word.eq_ignore_ascii_case(expected);
    // Some public collections write one percent sign, and SciPy reads them.
    let is_tag = |word| is(word, "%%MatrixMarket") || is(word, "%MatrixMarket");
    let words: Vec<&str> = text.split_whitespace().collect();
    let (format, field, symmetry) = match words[..] {
        [tag, object, format, field, symmetry] if is_tag(tag) && is(object, "matrix") => (format, field, symmetry),
        _ => {
            let cause = "expected a banner such as `%%MatrixMarket matrix coordinate real general`";
            return Err(lines.error(cause.into()));
        }
    };
    let banner = Banner {
        format: keyword(format, lines)?,
        field: keyword(field, lines)?,
        symmetry: keyword(symmetry, lines)?,
    };
    if banner.format == Format::Array && banner.field == Field::Pattern {
        return Err(lines.error("an array cannot have the field `pattern`".into()));
    }
    Ok(banner)
}

/// Parses the current line as an entry. `implied` is its position if the format is an array, whose lines have none.
fn parse_entry(
    lines: &Lines<impl BufRead>,
    implied: Option<(usize, usize)>,
    header: &Header,
) -> Result<Entry, MatrixErrorKind> {
    let mut words = lines.text.split_whitespace();
    let mut next = |what: &str| {
        words
            .next()
            .ok_or_else(|| lines.error(format!("the line ends before its {what}")))
    };
    let mut index = |what: &str, limit: usize| {
        let word = next(what)?;
        let valid = word.parse().ok().filter(|index| (1..=limit).contains(index));
        valid
            .map(|index: usize| index - 1)
            .ok_or_else(|| lines.error(format!("{what} index `{word}` is out of range: 1 to {limit}")))
    };
    let (row, col) = match implied {
        Some(position) => position,
        None => (index("row", header.rows)?, index("column", header.cols)?),
    };
    let mut number = |what: &str| {
        let word = next(what)?;
        // Fortran writes the exponent of a double with a D.
        word.parse()
            .or_else(|_| word.replace(['D', 'd'], "e").parse())
            .map_err(|_| lines.error(format!("`{word}` is not a number")))
    };
    let value = match header.field {
        Field::Pattern => ONE,
        Field::Complex => Value::new(number("real part")?, number("imaginary part")?),
        Field::Real | Field::Double | Field::Integer => Value::new(number("value")?, 0.0),
    };
    match words.next() {
        Some(extra) => Err(lines.error(format!("unexpected `{extra}` after the entry"))),
        None => Ok((row, col, value)),
    }
}

/// Writes the coordinate format, with values that read back exactly.
pub fn write(matrix: &Sparse, mut out: impl Write) -> io::Result<()> {
    let complex = matrix.values.iter().any(|value| value.im != 0.0);
    writeln!(
        out,
        "%%MatrixMarket matrix coordinate {} general",
        if complex { "complex" } else { "real" }
    )?;
    writeln!(out, "{} {} {}", matrix.rows, matrix.cols, matrix.nnz())?;
    for (row, col, value) in matrix.entries() {
        write!(out, "{} {} {:?}", row + 1, col + 1, value.re)?;
        if complex {
            write!(out, " {:?}", value.im)?;
        }
        writeln!(out)?;
    }
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    #[test]
    fn a_skew_array_is_mirrored_with_its_sign() {
        let text = "%%MatrixMarket matrix array real skew-symmetric\r\n% note\r\n2 2\r\n\r\n 1.5D1";
        assert_eq!(
            parse(text.as_bytes()).unwrap().to_dense(),
            Dense::from_rows(&[[0.0, -15.0], [15.0, 0.0]])
        );
    }

    #[test]
    fn what_is_written_reads_back() {
        let matrix = Sparse::from_entries(2, 3, vec![(1, 2, Value::new(0.1, -1e-300)), (0, 0, ZERO)]);
        let mut text = Vec::new();
        write(&matrix, &mut text).unwrap();
        assert_eq!(parse(&text[..]).unwrap(), matrix);
    }

    #[test]
    fn a_damaged_file_is_rejected_with_its_cause() {
        let cause = |body: &str| {
            parse(format!("%%MatrixMarket matrix coordinate real general\n{body}").as_bytes())
                .unwrap_err()
                .to_string()
        };
        assert_eq!(
            cause("2 2 1\n3 1 1.0\n"),
            "line 3: row index `3` is out of range: 1 to 2"
        );
        assert_eq!(cause("2 2 1\n1 1 1,5\n"), "line 3: `1,5` is not a number");
        assert!(cause("2 2 99999999999\n1 1 1.0\n").contains("cut short"));
        assert!(cause("99999999999 2 0\n").contains("limit"));
    }
}
