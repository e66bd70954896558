//! Checks the files from which rocBLAS loads the kernels of its matrix products, which Tensile generates.
//!
//! For each GPU there is an index, `TensileLibrary_lazy_ARCH.dat`, which names one part for each combination of types
//! and transposes. A part is a `.dat` file and a code object. rocBLAS opens them only when a call needs them, and if one
//! is missing it crashes or returns an internal error without a word. A few cases cannot reach every part.
//!
//! A layout that is not recognised here is never held against an installation.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;

use crate::cli::environment::variable;
use crate::device::backend::BackendKind;
use crate::report::console::{Screen, Tone};
use crate::report::{abbreviated_list, counted};
use crate::run::machine::Machine;
use crate::suite::library::Library;

/// The variable that tells rocBLAS where the files are.
const DIRECTORY_VARIABLE: &str = "ROCBLAS_TENSILE_LIBPATH";

/// What was found of the kernel files for one GPU.
pub struct KernelFiles {
    architecture: String,
    directory: PathBuf,
    state: State,
}

#[derive(Debug, PartialEq)]
enum State {
    /// The index names this many parts, and all have their files.
    Complete(usize),
    /// The index needs these files, which are missing or empty.
    Incomplete(Vec<String>),
    /// There are parts, but no index that can be read here.
    NoIndex,
    /// There are files for the GPU, but they are not divided into parts.
    NotLazy,
    /// There is no file for the GPU. This holds the architectures that do have files.
    Absent(BTreeSet<String>),
}

impl KernelFiles {
    /// Examines the files of the machine's rocBLAS. Returns `None` if it has loaded no such library.
    pub fn of(machine: &Machine) -> Option<Self> {
        let is_rocblas = machine.backend == BackendKind::Hip
            && machine
                .libraries
                .iter()
                .any(|library| library.family() == Library::Blas);
        if !is_rocblas {
            return None;
        }
        let architecture = machine.device.architecture.clone();
        let mut directory = match variable(DIRECTORY_VARIABLE) {
            Some(directory) => directory.into(),
            None => default_directory(machine)?,
        };
        if directory.join(&architecture).is_dir() {
            directory.push(&architecture);
        }
        Some(Self {
            state: examine(&directory, &architecture),
            architecture,
            directory,
        })
    }

    /// Returns whether some call is certain to fail for want of a file.
    pub fn is_incomplete(&self) -> bool {
        matches!(self.state, State::Incomplete(_))
    }

    /// Adds a line about the files, if there is an index to judge them by.
    pub fn describe(&self, screen: &mut Screen) {
        let place = format!("for {} in {}", self.architecture, self.directory.display());
        match &self.state {
            State::Complete(parts) => screen.paragraph(&format!("Kernel files: all {parts} parts {place}")),
            State::Incomplete(missing) => {
                screen.labelled(Tone::Bad, "Kernel files", &format!("{} missing {place}", missing.len()));
            }
            State::NoIndex | State::NotLazy | State::Absent(_) => {}
        }
    }

    /// Says what is wrong with the files, if anything is, and what to do.
    ///
    /// `has_failed` is true if a call that needs them has failed. Otherwise rocBLAS may have its kernels elsewhere.
    pub fn problem(&self, has_failed: bool) -> Option<String> {
        let Self { architecture, .. } = self;
        let directory = self.directory.display();
        Some(match &self.state {
            State::Incomplete(missing) => format!(
                "rocBLAS lacks {} of its Tensile kernels for {architecture}: {}. Reinstall rocBLAS.",
                counted(missing.len(), "file"),
                abbreviated_list(missing, 2)
            ),
            State::Absent(others) if has_failed && others.is_empty() => format!(
                "rocBLAS's Tensile kernel files are missing from {directory}. Reinstall rocBLAS, or set \
                 {DIRECTORY_VARIABLE} to their directory."
            ),
            State::Absent(others) if has_failed => format!(
                "rocBLAS has no Tensile kernels for {architecture} in {directory}, only for {}. Install a build for \
                 this GPU.",
                abbreviated_list(others, usize::MAX)
            ),
            State::NoIndex if has_failed => format!(
                "the index of rocBLAS's Tensile kernels, {}, is missing from {directory} or damaged. Reinstall rocBLAS.",
                index_name(architecture)
            ),
            State::Absent(_) | State::Complete(_) | State::NoIndex | State::NotLazy => return None,
        })
    }
}

/// Returns `rocblas/library` beside the loaded rocBLAS, or `rocblas/VERSION/library`, which is Debian's layout.
fn default_directory(machine: &Machine) -> Option<PathBuf> {
    let is_rocblas = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.trim_start_matches("lib").starts_with("rocblas.")
    };
    let root = machine.library_files.iter().find(is_rocblas)?.with_file_name("rocblas");
    let versioned: Vec<PathBuf> = file_names(&root)
        .iter()
        .map(|name| root.join(name).join("library"))
        .filter(|directory| directory.is_dir())
        .collect();
    match &versioned[..] {
        [] => Some(root.join("library")),
        [only] => Some(only.clone()),
        // Only the library knows which of several versions is its own.
        _ => None,
    }
}

/// Returns the names in `directory`, without those of empty files and of links that lead nowhere.
fn file_names(directory: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries
        .filter(|entry| fs::metadata(entry.path()).is_ok_and(|file| file.is_dir() || file.len() > 0))
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}

fn index_name(architecture: &str) -> String {
    format!("TensileLibrary_lazy_{architecture}.dat")
}

fn examine(directory: &Path, architecture: &str) -> State {
    let files = file_names(directory);
    let pattern = regex::Regex::new("gfx[0-9a-f]+").expect("the pattern is valid");
    let architecture_of = |name: &str| pattern.find(name).map(|found| found.as_str().to_owned());
    let architectures: BTreeSet<String> = files.iter().filter_map(|name| architecture_of(name)).collect();
    if !architectures.contains(architecture) {
        return State::Absent(architectures);
    }
    let parts = parts_in(&fs::read(directory.join(index_name(architecture))).unwrap_or_default());
    if parts.is_empty() {
        // Without lazy loading there is one large file for each GPU, or for all, and no parts.
        let has_parts = files.iter().any(|name| name.starts_with("TensileLibrary_Type_"));
        return if has_parts { State::NoIndex } else { State::NotLazy };
    }

    // A code object's name may go on with a feature, as in `-xnack+`, and any file's with the suffix of a compression.
    let has = |start: &str, extension: &str| {
        let mut names = files
            .range(start.to_owned()..)
            .take_while(|name| name.starts_with(start));
        names.any(|name| name[start.len()..].starts_with(['.', '-']) && name.contains(extension))
    };
    let mut needed = vec![(format!("Kernels.so-000-{architecture}"), ".hsaco")];
    for part in &parts {
        needed.push((part.clone(), ".dat"));
        // The kernels of a fallback are compiled from one source for each GPU.
        needed.push(if part.ends_with("_fallback") {
            (format!("{part}_{architecture}"), ".hsaco")
        } else {
            (part.clone(), ".co")
        });
    }
    needed.retain(|(start, extension)| !has(start, extension));
    if needed.is_empty() {
        State::Complete(parts.len())
    } else {
        State::Incomplete(needed.into_iter().map(|(start, extension)| start + extension).collect())
    }
}

/// Returns the parts that an index names. It is in MessagePack, where such a name follows 0xd9 and its length.
fn parts_in(index: &[u8]) -> BTreeSet<String> {
    let pattern = Regex::new(r"(?s-u)\xd9(.)(TensileLibrary_Type_[\w+-]+)").expect("the pattern is valid");
    let names = pattern.captures_iter(index).filter_map(|found| {
        let (_, [length, text]) = found.extract();
        Some(String::from_utf8_lossy(text.get(..length[0].into())?).into_owned())
    });
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TUNED: &str = "TensileLibrary_Type_SS_Contraction_l_Ailk_Bljk_Cijk_Dijk_gfx90a";
    const FALLBACK: &str = "TensileLibrary_Type_ZZ_Contraction_l_Alik_Bljk_Cijk_Dijk_fallback";
    const INDEX: &str = "TensileLibrary_lazy_gfx90a.dat";

    /// Examines a complete directory for gfx90a, from which the files that have `removed` in their names are gone.
    fn state_without(removed: &str) -> State {
        let directory = tempfile::tempdir().unwrap();
        let mut index = Vec::new();
        for part in [TUNED, FALLBACK] {
            index.extend([0xd9, part.len() as u8]);
            // The byte after a string may look like one more letter of it.
            index.extend(part.bytes().chain(*b"A"));
        }
        for name in [
            INDEX.into(),
            "TensileLibrary_lazy_gfx906.dat".into(),
            "Kernels.so-000-gfx90a-xnack-.hsaco".into(),
            format!("{TUNED}.dat"),
            format!("{TUNED}.co"),
            format!("{FALLBACK}.dat"),
            format!("{FALLBACK}_gfx90a-xnack-.hsaco"),
            format!("{FALLBACK}_gfx906.hsaco"),
        ] {
            if !name.contains(removed) {
                fs::write(directory.path().join(name), &index).unwrap();
            }
        }
        examine(directory.path(), "gfx90a")
    }

    #[test]
    fn each_file_that_the_gpu_needs_is_missed_and_no_other() {
        assert_eq!(state_without("gfx906"), State::Complete(2));
        for (removed, missing) in [
            (".co", format!("{TUNED}.co")),
            ("fallback.dat", format!("{FALLBACK}.dat")),
            ("fallback_gfx90a", format!("{FALLBACK}_gfx90a.hsaco")),
            ("Kernels", "Kernels.so-000-gfx90a.hsaco".into()),
        ] {
            assert_eq!(state_without(removed), State::Incomplete(vec![missing]));
        }
        assert_eq!(state_without("gfx90a"), State::Absent(["gfx906".into()].into()));
        assert_eq!(state_without(INDEX), State::NoIndex);
        assert_eq!(state_without("TensileLibrary"), State::NotLazy);
    }
}
