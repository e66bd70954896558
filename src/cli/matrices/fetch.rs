//! Implements `matrices fetch`, which downloads archives of the SuiteSparse collection, and checks and converts them.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use flate2::read::GzDecoder;
use indicatif::{ProgressBar, ProgressStyle};
use md5::{Digest, Md5};

use super::catalogue::{self, Entry};
use crate::cli::args::FetchArgs;
use crate::cli::error::{CliError, Context};
use crate::cli::output::print_lines;
use crate::cli::program::Program;
use crate::data::sparse::Sparse;
use crate::data::{market, matrix_file};
use crate::os::text;
use crate::suite::suggestion;

const COLLECTION_URL: &str = "https://sparse.tamu.edu/MM";
const MAX_CATALOGUE_BYTES: usize = 16 << 20;
const MAX_ARCHIVE_BYTES: u64 = 2 << 30;

#[derive(Debug, thiserror::Error)]
enum FetchError {
    #[error(transparent)]
    Download(#[from] io::Error),
    #[error("the download's checksum is {found}, not {expected}; nothing was kept")]
    Checksum { found: String, expected: String },
    #[error(transparent)]
    Archive(#[from] matrix_file::MatrixErrorKind),
    #[error(transparent)]
    Write(#[from] matrix_file::MatrixError),
}

/// Fetches each requested matrix that is missing. One that fails does not stop the others.
pub fn fetch(program: &Program, args: &FetchArgs) -> Result<(), CliError> {
    let text = match &args.catalogue {
        Some(path) => File::open(path)
            .and_then(|file| text::read(file, MAX_CATALOGUE_BYTES))
            .context(|| format!("cannot read {}", path.display()))?,
        None => catalogue::BUILT_IN.into(),
    };
    let entries = requested_entries(catalogue::parse(&text)?, &args.names)?;
    let directory = program.matrix_directories(args.matrices_dir.as_deref()).swap_remove(0);
    fs::create_dir_all(&directory).context(|| format!("cannot create {}", directory.display()))?;

    let mut problems = Vec::new();
    for entry in entries {
        let path = directory.join(format!("{}.bin", entry.name));
        if path.exists() {
            print_lines([format!("{}: already there", path.display())])?;
            continue;
        }
        match fetch_one(&entry, args.mirror.as_deref(), &path) {
            Ok(()) => print_lines([format!("{}: fetched", path.display())])?,
            Err(error) => problems.push(format!("{}: {error}", entry.name)),
        }
    }
    if problems.is_empty() {
        Ok(())
    } else {
        Err(CliError::invalid(problems.join("\n")))
    }
}

/// Returns the entries with the given `names`, or all of them if there are no names.
fn requested_entries<'a>(mut entries: Vec<Entry<'a>>, names: &[String]) -> Result<Vec<Entry<'a>>, CliError> {
    if let Some(unknown) = names
        .iter()
        .find(|name| entries.iter().all(|entry| entry.name != *name))
    {
        let hint = suggestion(unknown, entries.iter().map(|entry| entry.name));
        return Err(CliError::invalid(format!("the catalogue has no `{unknown}`{hint}")));
    }
    if !names.is_empty() {
        entries.retain(|entry| names.iter().any(|name| name == entry.name));
    }
    Ok(entries)
}

fn fetch_one(entry: &Entry, mirror: Option<&str>, path: &Path) -> Result<(), FetchError> {
    let &Entry { group, name, md5 } = entry;
    let base = mirror.unwrap_or(COLLECTION_URL).trim_end_matches('/');
    let mut archive = download(&format!("{base}/{group}/{name}.tar.gz"), name);
    // The collection has a directory for each group, but upstream's mirrors are flat.
    if archive.is_err() && mirror.is_some() {
        archive = download(&format!("{base}/{name}.tar.gz"), name);
    }
    let archive = archive?;
    let found: String = Md5::digest(&archive).iter().map(|byte| format!("{byte:02x}")).collect();
    if !found.eq_ignore_ascii_case(md5) {
        return Err(FetchError::Checksum {
            found,
            expected: md5.into(),
        });
    }
    let matrix = extract(&archive, name)?;
    Ok(matrix_file::write(&matrix, path)?)
}

/// Downloads `url` into memory. It uses curl, which already knows the machine's proxies and certificates.
fn download(url: &str, label: &str) -> io::Result<Vec<u8>> {
    let mut curl = Command::new("curl")
        .args(["--fail", "--silent", "--show-error", "--location", "--globoff"])
        .args(["--connect-timeout", "30", "--speed-time", "60"])
        .args(["--url", url])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| io::Error::other(format!("curl cannot be started: {error}")))?;
    let body = curl.stdout.take().expect("curl's output is piped");
    let archive = read_with_progress(body, label);
    let output = curl.wait_with_output()?;
    let archive = archive?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{url}: {}", message.trim())));
    }
    Ok(archive)
}

fn read_with_progress(body: impl Read, label: &str) -> io::Result<Vec<u8>> {
    let style = ProgressStyle::with_template("{spinner} {msg} {bytes} {bytes_per_sec}").expect("the template is valid");
    let bar = ProgressBar::no_length()
        .with_style(style)
        .with_message(label.to_owned());
    let mut bytes = Vec::new();
    let result = bar.wrap_read(body).take(MAX_ARCHIVE_BYTES).read_to_end(&mut bytes);
    bar.finish_and_clear();
    result.map(|_| bytes)
}

/// Parses the file `NAME.mtx` in a gzipped tar archive.
fn extract(archive: &[u8], name: &str) -> Result<Sparse, matrix_file::MatrixErrorKind> {
    for file in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let file = file?;
        if file.path()?.ends_with(format!("{name}.mtx")) {
            return market::parse(BufReader::new(file));
        }
    }
    Err(matrix_file::MatrixErrorKind::Content(format!(
        "the archive has no {name}.mtx"
    )))
}
