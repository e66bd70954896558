//! `install`: lays out both old names, their suites and their CTest entries where ROCm's packing keeps them.
//!
//! It deletes only what an earlier `install` wrote. Anything else that is in the way is renamed, and the user is told.

mod ctest;
mod suite_directory;
mod suites;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ctest::Suites;

use super::args::InstallArgs;
use super::output::print;
use super::program::{OLD_NAMES, OldName};
use super::usage::{CommandResult, Usage};
use crate::report::output_file::unused_path;
use crate::report::tally::Exit;

pub fn install(args: &InstallArgs) -> CommandResult {
    let mut gathered = Vec::new();
    for old in &OLD_NAMES {
        let files = suites::gather(old, &args.suites)?;
        let cases = (!files.is_empty())
            .then(|| suites::count_cases(old, &files))
            .transpose()?;
        gathered.push((old, files, cases));
    }
    if !args.suites.is_empty() && gathered.iter().all(|(_, files, _)| files.is_empty()) {
        return Err(Usage::Refused(
            "--suites holds neither hipSPARSE's nor rocBLAS's suites".into(),
        ));
    }
    let bin = args.prefix.join("bin");
    for (old, files, cases) in gathered {
        let kept = lay_out(old, &files, &bin, args.embedded)
            .map_err(|error| format!("cannot install {} in {}: {error}", old.program, bin.display()))?;
        let runs = match (cases, old.data_file(&bin)) {
            (Some(cases), _) => format!("upstream's suites, {cases} cases, and under CTest the built-in ones too"),
            _ if args.embedded => "the built-in suites".into(),
            _ if bin.join(old.suites).join(old.root_suite).exists() => "the suites that were installed before".into(),
            (_, Some(data)) => format!(
                "it will refuse to run, since the cases of {} would be lost; install with --suites or --embedded",
                data.display()
            ),
            (None, None) => "the built-in suites".into(),
        };
        print(|out| {
            writeln!(out, "{}: {runs}", bin.join(old.program).display())?;
            kept.iter()
                .try_for_each(|path| writeln!(out, "  what was in the way is kept as {}", path.display()))
        })?;
    }
    Ok(Exit::Passed)
}

/// Installs one old name. Returns the new paths of the files that were in the way.
fn lay_out(old: &OldName, files: &suites::Files, bin: &Path, is_embedded: bool) -> io::Result<Vec<PathBuf>> {
    let tests = bin.join(old.component);
    let installed = bin.join(old.suites);
    fs::create_dir_all(&tests)?;

    let mut kept = Vec::new();
    kept.extend(put_in_place(bin, old.program, env::consts::EXE_SUFFIX, |draft| {
        fs::copy(env::current_exe()?, draft).map(drop)
    })?);
    if !files.is_empty() {
        kept.extend(suite_directory::replace(&installed, files)?);
    }
    let suites = if is_embedded {
        Suites::Ours
    } else if installed.join(old.root_suite).exists() {
        Suites::Both {
            has_smoke_suite: installed.join(ctest::SMOKE_SUITE).exists(),
        }
    } else {
        Suites::Unstated
    };
    let entries = ctest::test_file(old, suites);
    kept.extend(put_in_place(&tests, "CTestTestfile", ".cmake", |draft| {
        fs::write(draft, entries)
    })?);
    Ok(kept)
}

/// Installs the file that `write` fills. One of that name that is not ours gets `-amd` after its stem, and its new path
/// is returned.
///
/// The new file is renamed into place, so that a link is not written through and a running program is no obstacle.
fn put_in_place(
    directory: &Path,
    stem: &str,
    extension: &str,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<Option<PathBuf>> {
    let draft = tempfile::Builder::new()
        .make_in(directory, |path| fs::File::create_new(path))?
        .into_temp_path();
    write(&draft)?;
    let path = directory.join(format!("{stem}{extension}"));
    let mut kept = None;
    if path.is_file() && !is_ours(&path)? {
        let new_path = unused_path(directory, &format!("{stem}-amd"), extension);
        fs::rename(&path, &new_path)?;
        kept = Some(new_path);
    }
    draft.persist(path)?;
    Ok(kept)
}

/// Returns whether a file is a CTest file that `install` wrote, or any release of this program. Both hold the header.
fn is_ours(path: &Path) -> io::Result<bool> {
    Ok(memchr::memmem::find(&fs::read(path)?, ctest::HEADER.as_bytes()).is_some())
}
