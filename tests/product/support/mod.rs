//! A directory to run the program in, and readers of what it leaves.

pub mod stand_in;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_sparse-test");

/// Variables of a developer's or a CI job's that would change what the program does.
const STEERING: &[&str] = &[
    "GTEST_",
    "GITHUB_",
    "SLURM_",
    "SPARSE_TEST_",
    "ROCBLAS_",
    "HIPSPARSE_",
    "OMP_",
    "ROCM_",
    "HIP_",
    "CUDA_",
    "AMDGPU_",
];

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        // Beside the program, so that it can be hard-linked here.
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    #[cfg(unix)]
    pub fn outside_the_checkout() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `tiny.yaml`: `count` cases named by `identity`, then as many named by `axpy`.
    pub fn with_tiny_suite(count: usize) -> Self {
        let sandbox = Self::new();
        let sparse = sparse_suite(&format!("function: identity, N: 1..{count}"));
        sandbox.write(
            "tiny.yaml",
            sparse + &blas_suite(&format!("name: tiny, function: axpy, N: 1..{count}")),
        );
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `words` are split at spaces. The backend is `host` unless they say otherwise.
    pub fn command_of(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        for (name, _) in env::vars_os() {
            if STEERING.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command
            .env("SPARSE_TEST_BACKEND", "host")
            .current_dir(self.path(""))
            .stdin(Stdio::null());
        command.args(words.split_whitespace());
        command
    }

    pub fn command(&self, words: &str) -> Command {
        self.command_of(PROGRAM, words)
    }

    pub fn run(&self, words: &str) -> Ran {
        self.command(words).run()
    }

    /// The program under one of the old binaries' names, in `bin/`.
    pub fn command_as(&self, name: &str, words: &str) -> Command {
        let path = self.path(&format!("bin/{name}{}", env::consts::EXE_SUFFIX));
        if !path.exists() {
            fs::create_dir_all(self.path("bin")).unwrap();
            fs::hard_link(PROGRAM, &path).unwrap();
        }
        self.command_of(path, words)
    }

    pub fn journal(&self, name: &str) -> Journal {
        Journal(
            self.read(name)
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect(),
        )
    }

    /// Runs with a journal, and requires this exit status.
    #[track_caller]
    pub fn journal_of(&self, words: &str, status: i32) -> Journal {
        self.run(&format!("{words} --results journal.jsonl")).exits(status);
        self.journal("journal.jsonl")
    }
}

pub fn sparse_suite(fields: &str) -> String {
    format!("---\ninclude: sparse_common.yaml\nTests:\n- {{category: quick, {fields}}}\n")
}

pub fn blas_suite(fields: &str) -> String {
    format!("---\ninclude: blas_common.yaml\nTests:\n- {{category: quick, {fields}}}\n")
}

pub fn identity(size: usize) -> String {
    format!("quick/identity.conversion/f32_r_{size}")
}

pub fn axpy(size: usize) -> String {
    format!("_/axpy.blas1/quick_tiny_f32_r_{size}_1_0_1_1")
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    fn run(&mut self) -> Ran;
}

impl Run for Command {
    fn run(&mut self) -> Ran {
        let output = self.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }
}

impl Ran {
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    fn tail(&self) -> String {
        let text = self.text();
        text[text.floor_char_boundary(text.len().saturating_sub(6000))..].into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.tail());
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words), "`{words}` is not in:\n{}", self.tail());
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(
            !self.text().to_lowercase().contains(&words.to_lowercase()),
            "`{words}` is in:\n{}",
            self.tail()
        );
        self
    }

    pub fn lines(&self) -> Vec<String> {
        self.stdout.lines().map(String::from).collect()
    }
}

pub struct Journal(pub Vec<Value>);

impl Journal {
    pub fn cases(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(|line| line["type"] == "case")
    }

    pub fn with_outcome(&self, outcome: &str) -> Vec<&Value> {
        self.cases().filter(|case| case["outcome"] == outcome).collect()
    }

    /// Passed, failed, skipped and not run.
    pub fn counts(&self) -> [usize; 4] {
        ["passed", "failed", "skipped", "not_run"].map(|outcome| self.with_outcome(outcome).len())
    }

    #[track_caller]
    pub fn only_failure(&self) -> &Value {
        let failures = self.with_outcome("failed");
        assert_eq!(failures.len(), 1, "{failures:#?}");
        failures[0]
    }

    /// Each case's name with all of its verdict that must not vary from run to run, sorted.
    pub fn verdicts(&self) -> Vec<(String, String)> {
        let verdict = |case: &Value| format!("{} {} {}", case["outcome"], case["values"], case["error_ratio"]);
        let mut verdicts: Vec<_> = self
            .cases()
            .map(|case| (text(case, "name").to_owned(), verdict(case)))
            .collect();
        verdicts.sort();
        verdicts
    }
}

pub fn text<'a>(line: &'a Value, key: &str) -> &'a str {
    line[key].as_str().unwrap_or_default()
}

/// `None`, with a message, where a clone lacks something optional. CI requires everything.
pub fn optional<T>(found: Option<T>, what: &str) -> Option<T> {
    if found.is_none() {
        assert!(env::var_os("SPARSE_TEST_SKIP_NOTHING").is_none(), "{what} is missing");
        // Not `eprintln!`, which the test harness would hide.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {what} is missing\n").as_bytes(),
        );
    }
    found
}

/// Upstream's suites and public matrices, which are no part of this project.
pub fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    optional(path.exists().then_some(path), &format!("../shared/{name}"))
}

pub fn tool(name: &str) -> Option<PathBuf> {
    let (directories, file) = (
        env::var_os("PATH").unwrap_or_default(),
        format!("{name}{}", env::consts::EXE_SUFFIX),
    );
    optional(
        env::split_paths(&directories)
            .map(|directory| directory.join(&file))
            .find(|path| path.is_file()),
        name,
    )
}

/// Seeded, so that a test that fails can be repeated.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) % limit as u64) as usize
    }

    /// A filter of patterns cut from `names`, with stray separators and wildcards.
    pub fn filter(&mut self, names: &[String]) -> String {
        let mut filter = String::new();
        for _ in 0..=self.below(4) {
            let name = &names[self.below(names.len())];
            let (start, end) = (self.below(name.len()) * self.below(2), self.below(name.len()));
            let piece = if self.below(4) == 0 {
                name
            } else {
                &name[start.min(end)..end]
            };
            let piece: String = piece
                .chars()
                .map(|own| ['?', '*'].get(self.below(40)).copied().unwrap_or(own))
                .collect();
            let [before, after] = [["", "*"][self.below(2)], ["*", "*", ""][self.below(3)]];
            filter += &[before, &piece, after, [":", ":", "-", ":-", "::", ""][self.below(6)]].concat();
        }
        if self.below(8) == 0 {
            format!("-{filter}")
        } else {
            filter
        }
    }
}

/// As PowerShell 5's `>` saves text.
pub fn as_utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Compresses `text` as `gzip` does.
pub fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// A square matrix in Matrix Market's format.
pub fn matrix_file(field: &str, size: usize, entries: &[&str]) -> String {
    format!(
        "%%MatrixMarket matrix coordinate {field} general\n{size} {size} {}\n{}\n",
        entries.len(),
        entries.join("\n")
    )
}
