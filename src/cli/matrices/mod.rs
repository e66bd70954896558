//! The `matrices` subcommand, which lists, describes, converts and fetches matrix files.
//!
//! `catalogue` names the matrices that upstream's suites use, and `fetch` downloads them.

mod catalogue;
mod fetch;

use std::path::{Path, PathBuf};

use super::args::MatricesCommand;
use super::error::{CliError, CommandResult};
use super::output::print_lines;
use super::output_files::check_not_overwriting;
use super::program::Program;
use crate::data::matrix_file;
use crate::data::options::Operation;
use crate::data::scalar::ZERO;
use crate::harness::matrices::{self, Location};
use crate::report::Exit;
use crate::report::output_file::FileKind;
use crate::report::table::{Align, Table};

pub fn matrices(program: &Program, command: &MatricesCommand) -> CommandResult {
    match command {
        MatricesCommand::List { matrices_dir } => list(&program.matrix_directories(matrices_dir.as_deref()))?,
        MatricesCommand::Info { file } => info(file)?,
        MatricesCommand::Convert { input, output } => convert(input, output)?,
        MatricesCommand::Fetch(args) => fetch::fetch(program, args)?,
    }
    Ok(Exit::Passed)
}

fn list(directories: &[PathBuf]) -> Result<(), CliError> {
    let built_in = matrices::EMBEDDED
        .iter()
        .filter_map(|(path, _)| path.strip_prefix("matrices/")?.strip_suffix(".mtx"));
    let upstream = catalogue::parse(catalogue::BUILT_IN)?;
    let mut table = Table::new([Align::Left, Align::Left]);
    for name in built_in.chain(upstream.iter().map(|entry| entry.name)) {
        let location = match matrices::locate(name, directories) {
            Some(Location::File(path)) => path.display().to_string(),
            Some(Location::Embedded(_)) => "built in".into(),
            None => "missing".into(),
        };
        table.add_row([name, &location]);
    }
    print_lines(table.lines())
}

fn info(path: &Path) -> Result<(), CliError> {
    let matrix = matrix_file::read(path)?;
    let is_unchanged_by = |operation| matrix.rows == matrix.cols && matrix.apply(operation) == matrix;
    let symmetry = if is_unchanged_by(Operation::Transpose) {
        "symmetric"
    } else if is_unchanged_by(Operation::ConjugateTranspose) {
        "hermitian"
    } else {
        "general"
    };
    let is_complex = matrix.values.iter().any(|value| value.im != 0.0);
    let row_lengths = || (0..matrix.rows).map(|row| matrix.span(row).len());
    let diagonal_zeros = (0..matrix.rows.min(matrix.cols))
        .filter(|&row| matrix.get(row, row).is_none_or(|value| value == ZERO))
        .count();
    print_lines([
        format!("rows: {}", matrix.rows),
        format!("columns: {}", matrix.cols),
        format!("entries: {}", matrix.nnz()),
        format!("values: {}", if is_complex { "complex" } else { "real" }),
        format!("symmetry: {symmetry}"),
        format!("longest row: {}", row_lengths().max().unwrap_or(0)),
        format!("empty rows: {}", row_lengths().filter(|&len| len == 0).count()),
        format!("zeros on the diagonal: {diagonal_zeros}"),
    ])
}

fn convert(input: &PathBuf, output: &Path) -> Result<(), CliError> {
    check_not_overwriting(output, &[input])?;
    FileKind::Matrix.check_replaceable(output)?;
    let matrix = matrix_file::read(input)?;
    Ok(matrix_file::write(&matrix, output)?)
}
