//! Opens the files that a run writes: GoogleTest's report and the journal.

use std::path::PathBuf;

use crate::cli::args::RunArgs;
use crate::cli::error::CliError;
use crate::cli::output_files::{check_not_overwriting, in_subdirectory, invalidate_stale_journal, report_failed_start};
use crate::cli::program::Program;
use crate::report::{Reporter, journal};

/// Returns the files that a run reads, which no report may overwrite. `suite_files` are the suites with their includes.
pub fn input_files<'a>(args: &'a RunArgs, suite_files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let setup = &args.setup;
    let mut files = Vec::new();
    files.extend(&setup.suites.yaml);
    files.extend(&setup.cases.from);
    files.extend(suite_files);
    files.extend(&setup.rules);
    files.extend(&args.balance);
    files.extend(&setup.matrix);
    files.extend(&setup.sparse_library);
    files.extend(&setup.blas_library);
    files
}

/// Returns the path of `--results`, after `--reports-under` has moved it.
fn results_path(args: &RunArgs) -> Option<PathBuf> {
    let path = args.results.as_ref()?;
    Some(in_subdirectory(args.reports_under.as_deref(), path))
}

/// Returns a reporter that writes the files which `args` ask for.
///
/// A resumed run writes its journal in place of the earlier one, unless `--results` names another file.
pub fn open_files(program: &Program, args: &RunArgs, suite_files: &[PathBuf]) -> Result<Reporter<'static>, CliError> {
    let results = results_path(args);
    let journal_path = results.as_ref().or(args.resume.as_ref());
    let mut protected = input_files(args, suite_files);
    if let Some(path) = journal_path {
        check_not_overwriting(path, &protected)?;
    }
    protected.extend(&results);
    protected.extend(&args.resume);

    let mut reporter = Reporter::default();
    let subdirectory = args.reports_under.as_deref();
    if let Some(report) = args
        .output
        .create_googletest_report(program, subdirectory, &protected)?
    {
        reporter.add(report);
    }
    if let Some(path) = journal_path {
        if args.resume.is_some() {
            reporter.defer_flush();
            reporter.add(journal::Writer::replace(path)?);
        } else {
            reporter.add(journal::Writer::create(path)?);
        }
    }
    Ok(reporter)
}

/// Records `error` in the reports of a run that could not start, so that earlier green ones are not mistaken for them.
pub fn invalidate_stale(program: &Program, args: &RunArgs, suite_files: &[PathBuf], error: &CliError) {
    let results = results_path(args);
    let mut protected = input_files(args, suite_files);
    protected.extend(&args.resume);
    if let Some(path) = &results {
        invalidate_stale_journal(path, &protected, error);
        protected.push(path);
    }
    let subdirectory = args.reports_under.as_deref();
    if let Ok(Some(report)) = args.output.create_googletest_report(program, subdirectory, &protected) {
        report_failed_start(report, error);
    }
}
