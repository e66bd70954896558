//! The `install` subcommand, which puts this program into a ROCm tree under its own name and both of upstream's.
//!
//! It deletes only what an earlier `install` wrote. Anything else that is in the way is renamed, and the user is told.
//! `suites` gathers upstream's suite files, `suite_directory` installs them, and `ctest` writes the CTest entries.

mod ctest;
mod suite_directory;
mod suites;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ctest::SuiteChoice;

use super::args::InstallArgs;
use super::error::{CliError, CommandResult, Context};
use super::output::print_lines;
use super::program::{OWN_NAME, UPSTREAM_PROGRAMS, UpstreamProgram};
use crate::report::Exit;
use crate::report::output_file::unused_path;

pub fn install(args: &InstallArgs) -> CommandResult {
    // All suites are read and checked first, so that a broken one changes nothing in the tree.
    let mut gathered = Vec::new();
    for upstream in &UPSTREAM_PROGRAMS {
        let files = suites::gather(upstream, &args.suites)?;
        let cases = if files.is_empty() {
            0
        } else {
            suites::count_cases(upstream, &files)?
        };
        gathered.push((upstream, files, cases));
    }
    if !args.suites.is_empty() && gathered.iter().all(|(_, files, _)| files.is_empty()) {
        return Err(CliError::invalid(
            "--suites holds neither hipSPARSE's nor rocBLAS's suites",
        ));
    }

    let bin = args.prefix.join("bin");
    let cannot_install = |name: &str| format!("cannot install {name} in {}", bin.display());
    let moved = install_own_name(&bin).context(|| cannot_install(OWN_NAME))?;
    print_installed(&bin.join(OWN_NAME), "this program", moved)?;
    for (upstream, files, cases) in gathered {
        let moved = install_program(upstream, &files, &bin, args.embedded).context(|| cannot_install(upstream.name))?;
        let what_it_runs = describe_suites(upstream, &bin, cases, args.embedded);
        print_installed(&bin.join(upstream.name), &what_it_runs, moved)?;
    }
    Ok(Exit::Passed)
}

fn print_installed(
    program: &Path,
    description: &str,
    moved: impl IntoIterator<Item = PathBuf>,
) -> Result<(), CliError> {
    let mut lines = vec![format!("{}: {description}", program.display())];
    for path in moved {
        lines.push(format!("  what was in the way is kept as {}", path.display()));
    }
    print_lines(lines)
}

/// Copies this program to `bin`. Returns the new path of a file that was in the way.
fn install_own_name(bin: &Path) -> io::Result<Option<PathBuf>> {
    fs::create_dir_all(bin)?;
    install_executable(&env::current_exe()?, bin, OWN_NAME, copy)
}

/// Gives the installed program another name. Returns the new path of a file that was in the way.
///
/// The name is a hard link, or a copy where the file system has none. A symbolic link would dangle on ROCm's test
/// machines, which receive only the files with the old names.
fn install_old_name(bin: &Path, name: &str) -> io::Result<Option<PathBuf>> {
    install_executable(&executable_path(bin, OWN_NAME), bin, name, |source, target| {
        fs::remove_file(target)?;
        fs::hard_link(source, target).or_else(|_| copy(source, target))
    })
}

/// Installs the program `source` under `name` by means of `duplicate`, unless it is that file already.
fn install_executable(
    source: &Path,
    bin: &Path,
    name: &str,
    duplicate: fn(&Path, &Path) -> io::Result<()>,
) -> io::Result<Option<PathBuf>> {
    // Windows cannot replace a program that is running, as one that installs itself again would have to.
    let path = executable_path(bin, name);
    if !path.is_symlink() && same_file::is_same_file(source, &path).unwrap_or(false) {
        return Ok(None);
    }
    let origin_of = |contents: &[u8]| {
        if has_our_header(contents) {
            Origin::Installed
        } else {
            Origin::Amd
        }
    };
    install_file(bin, name, env::consts::EXE_SUFFIX, origin_of, |target| {
        duplicate(source, target)
    })
}

fn executable_path(bin: &Path, name: &str) -> PathBuf {
    bin.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

fn copy(source: &Path, target: &Path) -> io::Result<()> {
    fs::copy(source, target)?;
    Ok(())
}

/// Says which suites an installed program will run. `new_cases` counts the cases that were just installed.
fn describe_suites(upstream: &UpstreamProgram, bin: &Path, new_cases: usize, is_embedded: bool) -> String {
    if new_cases > 0 {
        format!("upstream's suites, {new_cases} cases, and under CTest the built-in ones too")
    } else if is_embedded {
        "the built-in suites".into()
    } else if upstream.installed_root_suite(bin).is_some() {
        "the suites that were installed before".into()
    } else if let Some(data) = upstream.data_file(bin) {
        format!(
            "it will refuse to run, since the cases of {} would be lost; install with --suites or --embedded",
            data.display()
        )
    } else {
        "the built-in suites".into()
    }
}

/// Installs one program with its suites and CTest entries. Returns the new paths of the files that were in the way.
fn install_program(
    upstream: &UpstreamProgram,
    files: &suites::Files,
    bin: &Path,
    is_embedded: bool,
) -> io::Result<Vec<PathBuf>> {
    let ctest_directory = bin.join(upstream.component);
    let installed = bin.join(upstream.suite_directory);
    fs::create_dir_all(&ctest_directory)?;

    let mut moved = Vec::new();
    moved.extend(install_old_name(bin, upstream.name)?);
    if !files.is_empty() {
        moved.extend(suite_directory::replace(&installed, files)?);
    }
    let root_suite = upstream.installed_root_suite(bin);
    let suite_directory = root_suite.as_deref().and_then(Path::parent);
    let relative_directory = suite_directory.map(|directory| from_ctest_directory(bin, directory));
    let suites = match (is_embedded, suite_directory.zip(relative_directory.as_deref())) {
        (true, _) => SuiteChoice::BuiltIn,
        (false, None) => SuiteChoice::Default,
        (false, Some((found, directory))) => SuiteChoice::Both {
            directory,
            has_smoke_suite: found.join(ctest::SMOKE_SUITE).exists(),
        },
    };
    let entries = ctest::test_file(upstream, suites);
    let origin_of = |contents: &[u8]| {
        if contents == entries.as_bytes() || ctest::is_as_written(upstream, contents) {
            Origin::Installed
        } else if has_our_header(contents) {
            Origin::Earlier
        } else {
            Origin::Amd
        }
    };
    let write_entries = |path: &Path| fs::write(path, &entries);
    moved.extend(install_file(
        &ctest_directory,
        "CTestTestfile",
        ".cmake",
        origin_of,
        write_entries,
    )?);
    Ok(moved)
}

/// Returns the path of `directory`, which is under `bin` or its parent, as a CTest entry in `bin/LIBRARY` writes it.
fn from_ctest_directory(bin: &Path, directory: &Path) -> String {
    let prefix = bin.parent().unwrap_or(bin);
    let path = match directory.strip_prefix(bin) {
        Ok(under_bin) => Path::new("..").join(under_bin),
        Err(_) => Path::new("../..").join(directory.strip_prefix(prefix).unwrap_or(directory)),
    };
    path.to_string_lossy().replace('\\', "/")
}

/// The origin of a file that is in the way.
enum Origin {
    /// It is as `install` writes it, so nothing is lost with it.
    Installed,
    /// An earlier `install` wrote it, but it may have been edited since.
    Earlier,
    Amd,
}

/// Installs the file that `write` fills.
///
/// If another file has that name and must be kept, its origin is added to its stem, and its new path is returned.
///
/// The new file is renamed into place, so that a link is not written through and a running program can be replaced.
fn install_file(
    directory: &Path,
    stem: &str,
    extension: &str,
    origin_of: impl FnOnce(&[u8]) -> Origin,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<Option<PathBuf>> {
    let temporary = tempfile::Builder::new()
        .make_in(directory, |path| fs::File::create_new(path))?
        .into_temp_path();
    write(&temporary)?;
    let path = directory.join(format!("{stem}{extension}"));
    let mut moved = None;
    let existing = path.is_file().then(|| fs::read(&path)).transpose()?;
    let label = match existing.as_deref().map(origin_of) {
        None | Some(Origin::Installed) => None,
        Some(Origin::Earlier) => Some("earlier"),
        Some(Origin::Amd) => Some("amd"),
    };
    if let Some(label) = label {
        let new_path = unused_path(directory, &format!("{stem}-{label}"), extension);
        fs::rename(&path, &new_path)?;
        moved = Some(new_path);
    }
    temporary.persist(path)?;
    Ok(moved)
}

/// Returns whether a file is a CTest file that `install` wrote, or any release of this program. Both hold the header.
fn has_our_header(contents: &[u8]) -> bool {
    memchr::memmem::find(contents, ctest::HEADER.as_bytes()).is_some()
}
