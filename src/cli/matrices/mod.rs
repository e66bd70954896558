//! `matrices`: lists, describes, converts and fetches matrix files.

mod fetch;

use std::path::{Path, PathBuf};

use super::args::MatricesCommand;
use super::output::print;
use super::program::Program;
use super::reports::refuse_to_overwrite;
use super::usage::{CommandResult, Usage};
use crate::data::matrix_file;
use crate::data::options::Operation;
use crate::data::scalar::ZERO;
use crate::harness::matrices::{self, Location};
use crate::report::output_file::FileKind;
use crate::report::tally::Exit;

pub fn matrices(program: &Program, command: &MatricesCommand) -> CommandResult {
    match command {
        MatricesCommand::List { matrices_dir } => list(&program.matrix_directories(matrices_dir.as_deref())),
        MatricesCommand::Info { file } => info(file),
        MatricesCommand::Convert { input, output } => convert(input, output),
        MatricesCommand::Fetch(args) => fetch::fetch(program, args),
    }
    .map(|()| Exit::Passed)
}

fn convert(input: &PathBuf, output: &Path) -> Result<(), Usage> {
    refuse_to_overwrite(output, &[input])?;
    FileKind::Matrix.check_replaceable(output)?;
    let matrix = matrix_file::read(input)?;
    Ok(matrix_file::write(&matrix, output)?)
}

fn list(directories: &[PathBuf]) -> Result<(), Usage> {
    let built_in = matrices::EMBEDDED
        .iter()
        .filter_map(|(path, _)| path.strip_prefix("matrices/")?.strip_suffix(".mtx"));
    let upstream = fetch::parse_catalogue(fetch::CATALOGUE)?;
    print(|out| {
        built_in
            .chain(upstream.iter().map(|entry| entry.name))
            .try_for_each(|name| match matrices::locate(name, directories) {
                Some(Location::File(path)) => writeln!(out, "{name:18}{}", path.display()),
                Some(Location::Embedded(_)) => writeln!(out, "{name:18}built in"),
                None => writeln!(out, "{name:18}missing"),
            })
    })
}

fn info(path: &Path) -> Result<(), Usage> {
    let matrix = matrix_file::read(path)?;
    let lengths = || (0..matrix.rows).map(|row| matrix.span(row).len());
    let is_own = |operation| matrix.rows == matrix.cols && matrix.apply(operation) == matrix;
    let symmetry = match () {
        () if is_own(Operation::Transpose) => "symmetric",
        () if is_own(Operation::ConjugateTranspose) => "hermitian",
        () => "general",
    };
    let zero_diagonal = (0..matrix.rows.min(matrix.cols))
        .filter(|&row| matrix.get(row, row).is_none_or(|value| value == ZERO))
        .count();
    print(|out| {
        writeln!(
            out,
            "rows: {}\ncolumns: {}\nentries: {}",
            matrix.rows,
            matrix.cols,
            matrix.nnz()
        )?;
        writeln!(
            out,
            "values: {}",
            if matrix.values.iter().any(|value| value.im != 0.0) {
                "complex"
            } else {
                "real"
            }
        )?;
        writeln!(
            out,
            "symmetry: {symmetry}\nlongest row: {}",
            lengths().max().unwrap_or(0)
        )?;
        writeln!(
            out,
            "empty rows: {}\nzeros on the diagonal: {zero_diagonal}",
            lengths().filter(|&len| len == 0).count()
        )
    })
}
