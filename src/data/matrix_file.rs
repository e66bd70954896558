//! Finds, reads and writes matrix files: `hipsparse-test`'s `.bin`, and Matrix Market, plain or gzipped.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::market;
use super::matrix_error::MAX_DIMENSION;
pub use super::matrix_error::{MatrixError, MatrixErrorKind};
use super::scalar::real;
use super::sparse::Sparse;
use crate::os::text;

const EXTENSIONS: [&str; 3] = [".bin", ".mtx", ".mtx.gz"];

/// Returns the file that a suite means by `name`, from the first directory that has one. The extension may be omitted.
pub fn find(name: &str, directories: &[PathBuf]) -> Option<PathBuf> {
    let suffixes = if EXTENSIONS.iter().any(|extension| name.ends_with(extension)) {
        &[""][..]
    } else {
        &EXTENSIONS
    };
    let in_directory = |directory: &PathBuf| {
        suffixes
            .iter()
            .map(|suffix| directory.join(format!("{name}{suffix}")))
            .find(|path| path.is_file())
    };
    directories.iter().find_map(in_directory)
}

/// Reads a matrix. A file whose name does not end in `.bin` is read as Matrix Market, plain or gzipped.
pub fn read(path: &Path) -> Result<Sparse, MatrixError> {
    read_by_extension(path).map_err(|kind| MatrixError {
        path: path.to_owned(),
        kind,
    })
}

fn read_by_extension(path: &Path) -> Result<Sparse, MatrixErrorKind> {
    if lowercase_extension(path) == "bin" {
        parse_bin(&fs::read(path)?)
    } else {
        market::parse(BufReader::new(text::decoded(File::open(path)?)?))
    }
}

/// Writes a matrix in the format that the extension names. An existing file is replaced only by a complete new one.
pub fn write(matrix: &Sparse, path: &Path) -> Result<(), MatrixError> {
    write_by_extension(matrix, path).map_err(|kind| MatrixError {
        path: path.to_owned(),
        kind,
    })
}

fn write_by_extension(matrix: &Sparse, path: &Path) -> Result<(), MatrixErrorKind> {
    let mut bytes = Vec::new();
    match lowercase_extension(path).as_str() {
        "bin" => bytes = to_bin(matrix)?,
        "gz" => market::write(matrix, GzEncoder::new(&mut bytes, Compression::default()))?,
        "mtx" => market::write(matrix, &mut bytes)?,
        _ => {
            let cause = format!("the name must end in one of {}", EXTENSIONS.join(", "));
            return Err(MatrixErrorKind::Content(cause));
        }
    }
    let directory = path.parent().unwrap_or(Path::new(""));
    let mut draft = tempfile::Builder::new().make_in(directory, |draft| File::create_new(draft))?;
    draft.write_all(&bytes)?;
    Ok(draft.into_temp_path().persist(path).map_err(io::Error::from)?)
}

fn lowercase_extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

fn to_bin(matrix: &Sparse) -> Result<Vec<u8>, MatrixErrorKind> {
    if matrix.values.iter().any(|value| value.im != 0.0) || i32::try_from(matrix.nnz()).is_err() {
        return Err(MatrixErrorKind::Content(
            "a .bin file holds only real values, and fewer than 2^31 of them".into(),
        ));
    }
    let sizes = [matrix.rows, matrix.cols, matrix.nnz()];
    let integers = sizes.iter().chain(&matrix.offsets).chain(&matrix.columns);
    let integer_bytes = integers.flat_map(|&integer| (integer as i32).to_ne_bytes());
    let value_bytes = matrix.values.iter().flat_map(|value| value.re.to_ne_bytes());
    Ok(integer_bytes.chain(value_bytes).collect())
}

/// Parses hipSPARSE's `.bin` format.
///
/// It holds the numbers of rows, columns and entries as `i32`, and then zero-based CSR: `i32` offsets, `i32` columns
/// and `f64` values.
pub fn parse_bin(bytes: &[u8]) -> Result<Sparse, MatrixErrorKind> {
    let invalid = |cause: String| Err(MatrixErrorKind::Content(cause));
    if bytes.starts_with(b"#rocALUTION") || bytes.starts_with(b"ROCSPARSEIO") {
        return invalid("this is one of rocSPARSE's matrix files (.csr), not hipSPARSE's .bin format".into());
    }
    let integers = |bytes: &[u8]| -> Vec<i64> {
        bytes
            .chunks_exact(4)
            .map(|word| bytemuck::pod_read_unaligned::<i32>(word).into())
            .collect()
    };
    let [rows, cols, nnz] = integers(bytes.get(..12).unwrap_or_default())[..] else {
        return invalid("the file is cut short: it ends inside the 12-byte header".into());
    };
    if rows < 0 || cols < 0 || nnz < 0 || rows.max(cols) > MAX_DIMENSION as i64 {
        return invalid(format!(
            "the header's sizes are out of range: {rows} by {cols} with {nnz} entries"
        ));
    }
    let needed = 12 + 4 * (rows + 1) + 12 * nnz;
    if bytes.len() as i64 != needed {
        let state = if (bytes.len() as i64) < needed {
            "is cut short"
        } else {
            "is too long"
        };
        let found = bytes.len();
        return invalid(format!(
            "the file {state}: {rows} rows and {nnz} entries take {needed} bytes, it has {found}"
        ));
    }

    let (offsets, rest) = bytes[12..].split_at(4 * (rows as usize + 1));
    let (columns, values) = rest.split_at(4 * nnz as usize);
    let offsets = integers(offsets);
    let columns = integers(columns);
    if offsets[0] != 0 || offsets[rows as usize] != nnz || !offsets.is_sorted() {
        return invalid(format!("the row offsets do not rise from 0 to {nnz}"));
    }
    if let Some(column) = columns.iter().find(|column| !(0..cols).contains(column)) {
        return invalid(format!("column index {column} is out of range for {cols} columns"));
    }
    let entry = |row: usize, position: usize| {
        (
            row,
            columns[position] as usize,
            real(bytemuck::pod_read_unaligned(&values[8 * position..][..8])),
        )
    };
    let in_row = |row: usize| (offsets[row]..offsets[row + 1]).map(move |position| entry(row, position as usize));
    Ok(Sparse::from_entries(
        rows as usize,
        cols as usize,
        (0..rows as usize).flat_map(in_row).collect(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::dense::Dense;

    fn bin(integers: &[i32], values: &[f64]) -> Vec<u8> {
        [bytemuck::cast_slice(integers), bytemuck::cast_slice(values)].concat()
    }

    #[test]
    fn a_bin_file_is_csr() {
        let matrix = parse_bin(&bin(&[2, 2, 2, 0, 1, 2, 1, 0], &[5.0, 7.0])).unwrap();
        assert_eq!(matrix.to_dense(), Dense::from_rows(&[[0.0, 5.0], [7.0, 0.0]]));
    }

    #[test]
    fn a_damaged_bin_file_is_rejected_with_its_cause() {
        let cause = |bytes: &[u8]| parse_bin(bytes).unwrap_err().to_string();
        assert!(cause(&bin(&[2, 2, 2, 0, 1, 2, 1, 0], &[5.0])).contains("cut short"));
        assert!(cause(&bin(&[2, 2, i32::MAX], &[])).contains("cut short"));
        assert!(cause(&bin(&[2, 2, 2, 0, 1, 2, 2, 0], &[5.0, 7.0])).contains("column index 2"));
        assert!(cause(&bin(&[2, 2, 2, 0, 3, 2, 1, 0], &[5.0, 7.0])).contains("row offsets"));
        assert!(cause(b"#rocALUTION binary csr file\n").contains("rocSPARSE"));
    }
}
