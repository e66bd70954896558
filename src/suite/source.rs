//! Loads a suite's text, replaces each `include:` line by the file that it names, and remembers where each line came
//! from.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::embedded;
use super::error::{ParseError, Position, SuiteError};
use crate::os::text;

const MAX_DEPTH: usize = 32;
const MAX_BYTES: usize = 64 << 20;
const MAX_INCLUDES: usize = 10_000;
/// The file that supplies the sections for a bare list of cases.
const TEMPLATE: &str = "rocblas_template.yaml";

/// The origin of a suite's text.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    File(PathBuf),
    Stdin,
    Embedded(embedded::File),
    /// A built-in suite whose cases get a mark in their names, so that they can run beside those of other suites.
    /// These come after all other inputs.
    Marked(embedded::File),
    /// A suite that this program generated. It can include only built-in files.
    Text {
        name: String,
        text: String,
    },
}

/// The reason why a file cannot become part of a suite.
#[derive(Debug, thiserror::Error)]
enum IncludeError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("cannot find `{0}` beside this file or in a directory given by -I")]
    Missing(String),
    #[error("`{0}` includes itself")]
    Circular(String),
    #[error("includes pass the limit of {MAX_DEPTH} levels or {MAX_INCLUDES} files")]
    TooMany,
}

impl From<IncludeError> for SuiteError {
    fn from(error: IncludeError) -> Self {
        Self(error.to_string())
    }
}

struct Included {
    input: Input,
    text: String,
}

impl Input {
    /// Returns the name that messages use for this input.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stdin => "standard input".into(),
            Self::Embedded((path, _)) | Self::Marked((path, _)) => (*path).into(),
            Self::Text { name, .. } => name.clone(),
        }
    }

    fn read(&self) -> Result<String, IncludeError> {
        let limited = |reader: &mut dyn io::Read| text::read_yaml(reader, MAX_BYTES);
        let text = match self {
            Self::File(path) => fs::File::open(path).and_then(|mut file| limited(&mut file)),
            Self::Stdin => limited(&mut io::stdin()),
            Self::Embedded((_, text)) | Self::Marked((_, text)) => Ok((*text).into()),
            Self::Text { text, .. } => Ok(text.clone()),
        };
        text.map_err(|cause| IncludeError::Unreadable {
            name: self.name(),
            cause,
        })
    }

    /// Returns the directory in which includes are looked up first, or `None` if only built-in files can be included.
    fn directory(&self) -> Option<&Path> {
        match self {
            Self::File(path) => path.parent(),
            Self::Stdin => Some(Path::new("")),
            Self::Embedded(_) | Self::Marked(_) | Self::Text { .. } => None,
        }
    }

    /// Returns a form that is equal for all paths to one file, for detecting circular includes.
    fn identity(&self) -> Self {
        match self {
            Self::File(path) => Self::File(path.canonicalize().unwrap_or_else(|_| path.clone())),
            other => other.clone(),
        }
    }
}

/// A line of one spliced-in file, counted from 1.
#[derive(Clone, Copy)]
struct Origin {
    file: u32,
    line: u32,
}

struct SplicedFile {
    name: String,
    /// The file's directory, or `None` for a built-in file.
    directory: Option<PathBuf>,
    included_from: Option<Origin>,
}

/// The text of a suite with all of its includes spliced in.
pub struct Source<'a> {
    pub text: String,
    /// The origin of each line of `text`.
    origins: Vec<Origin>,
    files: Vec<SplicedFile>,
    /// True if the input has no sections and is only a list of cases, as a library's log is.
    pub is_bare_list: bool,
    /// The files that were read from disk.
    pub paths: Vec<PathBuf>,
    include_directories: &'a [PathBuf],
    /// The inputs that are being spliced at the moment, the outermost first.
    open: Vec<Input>,
}

impl<'a> Source<'a> {
    /// Reads `input` and everything that it includes.
    pub fn load(input: &Input, include_directories: &'a [PathBuf]) -> Result<Self, SuiteError> {
        let mut source = Self {
            text: String::new(),
            origins: Vec::new(),
            files: Vec::new(),
            paths: Vec::new(),
            is_bare_list: false,
            include_directories,
            open: Vec::new(),
        };
        let text = input.read()?;
        if let Some(line) = bare_list_start(&text) {
            let template = source.find(TEMPLATE, input).ok_or_else(|| {
                let location = format!("{}:{line}", input.name());
                SuiteError(format!(
                    "{location}: a bare list of cases needs {TEMPLATE}; name its directory with -I, or read the list \
                     with --from, which needs no template"
                ))
            })?;
            source.is_bare_list = true;
            source.splice(&template, &template.read()?, None)?;
        }
        source.splice(input, &text, None)?;
        Ok(source)
    }

    /// Looks for an included file beside `from`, then in the include directories, and then among the built-in files.
    fn find(&self, name: &str, from: &Input) -> Option<Input> {
        if let Some(directory) = from.directory() {
            let extra = self.include_directories.iter().map(PathBuf::as_path);
            let mut paths = std::iter::once(directory)
                .chain(extra)
                .map(|directory| directory.join(name));
            if let Some(path) = paths.find(|path| path.is_file()) {
                return Some(Input::File(path));
            }
        }
        embedded::find(name).map(Input::Embedded)
    }

    /// Appends `text`, the contents of `input`, and splices in its includes recursively.
    fn splice(&mut self, input: &Input, text: &str, included_from: Option<Origin>) -> Result<(), SuiteError> {
        let file = self.files.len() as u32;
        self.files.push(SplicedFile {
            name: input.name(),
            directory: input.identity().directory().map(Into::into),
            included_from,
        });
        self.open.push(input.identity());
        if let Input::File(path) = input {
            self.paths.push(path.clone());
        }
        for (line, content) in numbered_lines(text) {
            let origin = Origin { file, line };
            if self.text.len() + content.len() >= MAX_BYTES {
                let message = format!("the suite and its includes pass the limit of {} MiB", MAX_BYTES >> 20);
                return Err(self.error(origin, "", 0, &message));
            }
            let Some(name) = included_name(content) else {
                self.text.extend([content, "\n"]);
                self.origins.push(origin);
                continue;
            };
            let column = content.rfind(name).unwrap_or(0);
            let Included { input: included, text } = self
                .open_include(name, input)
                .map_err(|why| self.error(origin, content, column, &why.to_string()))?;
            self.splice(&included, &text, Some(origin))?;
        }
        self.open.pop();
        Ok(())
    }

    fn open_include(&self, name: &str, from: &Input) -> Result<Included, IncludeError> {
        let found = readings_of_include(name)
            .into_iter()
            .find_map(|name| self.find(name, from));
        let found = found.ok_or_else(|| IncludeError::Missing(name.into()))?;
        if self.open.contains(&found.identity()) {
            return Err(IncludeError::Circular(name.into()));
        }
        if self.open.len() >= MAX_DEPTH || self.files.len() >= MAX_INCLUDES {
            return Err(IncludeError::TooMany);
        }
        let text = found.read()?;
        Ok(Included { input: found, text })
    }

    fn origin(&self, at: Position) -> Origin {
        let line = (at.line as usize).min(self.origins.len().saturating_sub(1));
        self.origins.get(line).copied().unwrap_or(Origin { file: 0, line: 1 })
    }

    pub(super) fn is_same_file(&self, first: Position, second: Position) -> bool {
        self.origin(first).file == self.origin(second).file
    }

    /// Returns whether a test is in a suite that a user wrote.
    ///
    /// Upstream's suites and the built-in ones lie in the same directory as the common file that has their `Arguments`.
    pub(super) fn is_user_suite(&self, test: Position, arguments: Position) -> bool {
        let directory = |at| &self.files[self.origin(at).file as usize].directory;
        !self.is_bare_list && directory(test) != directory(arguments)
    }

    /// Returns the `file:line` that a position came from.
    pub fn location(&self, at: Position) -> String {
        let origin = self.origin(at);
        format!("{}:{}", self.files[origin.file as usize].name, origin.line)
    }

    /// Adds the file, the source line and the chain of includes to an error.
    pub(super) fn explain(&self, error: ParseError) -> SuiteError {
        let content = self.text.lines().nth(error.at.line as usize).unwrap_or("");
        self.error(self.origin(error.at), content, error.at.column as usize, &error.message)
    }

    fn error(&self, origin: Origin, content: &str, column: usize, message: &str) -> SuiteError {
        let file = &self.files[origin.file as usize];
        let mut text = format!("{}:{}:{}: {message}", file.name, origin.line, column + 1);
        if !content.is_empty() {
            let skipped = column.saturating_sub(120);
            let shown: String = content.chars().skip(skipped).take(200).collect();
            let _ = write!(
                text,
                "\n  | {}\n  | {}^",
                shown.replace('\t', " "),
                " ".repeat(column - skipped)
            );
        }
        let includers = std::iter::successors(file.included_from, |at| self.files[at.file as usize].included_from);
        for at in includers {
            let _ = write!(
                text,
                "\n  included from {}:{}",
                self.files[at.file as usize].name, at.line
            );
        }
        SuiteError(text)
    }
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines())
}

/// Returns the name that an `include:` line gives, or `None` for any other line.
pub fn included_name(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("include")?.trim_start().strip_prefix(':')?;
    let uncommented = rest.split(" #").next().unwrap_or(rest);
    Some(uncommented.trim().trim_matches(['"', '\'']))
}

/// Returns the two paths that an included name may mean. hipSPARSE takes the whole name, and rocBLAS stops at the first
/// unusual character.
pub fn readings_of_include(name: &str) -> [&str; 2] {
    let plain = name
        .split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c))
        .next()
        .unwrap_or(name);
    [name, plain]
}

/// Returns the number of the first significant line of `text` if that line starts a list, as in a rocBLAS log.
fn bare_list_start(text: &str) -> Option<u32> {
    let mut lines = numbered_lines(text).map(|(number, line)| (number, line.trim()));
    let (number, first) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
    (first.starts_with('-') && !first.starts_with("---")).then_some(number)
}
