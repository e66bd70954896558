//! `matrices fetch`: downloads archives of the SuiteSparse collection, checks them, and converts them.

use std::fs;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::read::GzDecoder;
use indicatif::{ProgressBar, ProgressStyle};
use md5::{Digest, Md5};

use crate::cli::args::FetchArgs;
use crate::cli::output::print;
use crate::cli::program::Program;
use crate::cli::usage::Usage;
use crate::data::sparse::Sparse;
use crate::data::{market, matrix_file};
use crate::os::text;
use crate::suite::suggestion;

pub const CATALOGUE: &str = include_str!("../../../matrices/catalogue.txt");
const COLLECTION: &str = "https://sparse.tamu.edu/MM";
const MAX_CATALOGUE: usize = 16 << 20;
const MAX_ARCHIVE: u64 = 2 << 30;

#[derive(Debug, thiserror::Error)]
enum FetchError {
    #[error(transparent)]
    Download(#[from] io::Error),
    #[error("the download's checksum is {found}, not {expected}; nothing was kept")]
    Checksum { found: String, expected: String },
    #[error(transparent)]
    Archive(#[from] matrix_file::Problem),
    #[error(transparent)]
    Write(#[from] matrix_file::MatrixError),
}

pub struct Entry<'a> {
    group: &'a str,
    pub name: &'a str,
    md5: &'a str,
}

pub fn parse_catalogue(text: &str) -> Result<Vec<Entry<'_>>, Usage> {
    let is_plain = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    lines
        .map(|(number, line)| {
            match line
                .split(['/', ' ', '\t'])
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()[..]
            {
                [group, name, md5] if is_plain(group) && is_plain(name) => Ok(Entry { group, name, md5 }),
                _ => Err(Usage::Refused(format!(
                    "line {number} of the catalogue is not `GROUP/NAME MD5`"
                ))),
            }
        })
        .collect()
}

pub fn fetch(program: &Program, args: &FetchArgs) -> Result<(), Usage> {
    let read = |path: &PathBuf| {
        fs::File::open(path)
            .and_then(|file| text::read(file, MAX_CATALOGUE))
            .map_err(|error| format!("cannot read {}: {error}", path.display()))
    };
    let text = args.catalogue.as_ref().map_or(Ok(CATALOGUE.into()), read)?;
    let catalogue = parse_catalogue(&text)?;
    if let Some(unknown) = args
        .names
        .iter()
        .find(|name| catalogue.iter().all(|entry| entry.name != *name))
    {
        return Err(Usage::Refused(format!(
            "the catalogue has no `{unknown}`{}",
            suggestion(unknown, catalogue.iter().map(|entry| entry.name))
        )));
    }
    let directory = program.matrix_directories(args.matrices_dir.as_deref()).swap_remove(0);
    fs::create_dir_all(&directory).map_err(|error| format!("cannot create {}: {error}", directory.display()))?;
    let mut problems = Vec::new();
    for entry in catalogue
        .iter()
        .filter(|entry| args.names.is_empty() || args.names.iter().any(|name| name == entry.name))
    {
        let path = directory.join(format!("{}.bin", entry.name));
        match if path.exists() {
            Ok("already there")
        } else {
            fetch_one(entry, args.mirror.as_deref(), &path).map(|()| "fetched")
        } {
            Ok(state) => print(|out| writeln!(out, "{}: {state}", path.display()))?,
            Err(cause) => problems.push(format!("{}: {cause}", entry.name)),
        }
    }
    if problems.is_empty() {
        Ok(())
    } else {
        Err(Usage::Refused(problems.join("\n")))
    }
}

fn fetch_one(entry: &Entry, mirror: Option<&str>, path: &Path) -> Result<(), FetchError> {
    let Entry { group, name, md5 } = entry;
    let base = mirror.unwrap_or(COLLECTION).trim_end_matches('/');
    // Upstream's mirrors are flat; the collection has a directory for each group.
    let downloaded = download(&format!("{base}/{group}/{name}.tar.gz"), name)
        .or_else(|error| mirror.map_or(Err(error), |_| download(&format!("{base}/{name}.tar.gz"), name)));
    let archive = downloaded?;
    let found: String = Md5::digest(&archive).iter().map(|byte| format!("{byte:02x}")).collect();
    if !found.eq_ignore_ascii_case(md5) {
        return Err(FetchError::Checksum {
            found,
            expected: (*md5).into(),
        });
    }
    let matrix = extract(&archive, name)?;
    Ok(matrix_file::write(&matrix, path)?)
}

/// curl knows the machine's proxies and certificates.
fn download(url: &str, label: &str) -> io::Result<Vec<u8>> {
    let mut curl = Command::new("curl");
    curl.args([
        "--fail",
        "--silent",
        "--show-error",
        "--location",
        "--globoff",
        "--connect-timeout",
        "30",
        "--speed-time",
        "60",
        "--url",
        url,
    ]);
    let started = curl
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut curl = started.map_err(|error| io::Error::other(format!("curl cannot be started: {error}")))?;
    let style = ProgressStyle::with_template("{spinner} {msg} {bytes} {bytes_per_sec}").map_err(io::Error::other)?;
    let (bar, mut archive) = (
        ProgressBar::no_length()
            .with_style(style)
            .with_message(label.to_owned()),
        Vec::new(),
    );
    let copied = curl.stdout.take().map_or(Ok(0), |body| {
        bar.wrap_read(body).take(MAX_ARCHIVE).read_to_end(&mut archive)
    });
    bar.finish_and_clear();
    let ended = curl.wait_with_output()?;
    if copied.is_ok() && !ended.status.success() {
        return Err(io::Error::other(format!(
            "{url}: {}",
            String::from_utf8_lossy(&ended.stderr).trim()
        )));
    }
    copied.map(|_| archive)
}

fn extract(archive: &[u8], name: &str) -> Result<Sparse, matrix_file::Problem> {
    for member in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let member = member?;
        if member.path()?.ends_with(format!("{name}.mtx")) {
            return market::parse(BufReader::new(member));
        }
    }
    Err(matrix_file::Problem::Content(format!("the archive has no {name}.mtx")))
}
