//! Provides a directory to run the program in, and readers of what the program leaves there.

#![allow(dead_code, reason = "each of the two test programs uses only a part of this")]

pub mod hostile_text;
pub mod source_trees;
pub mod stand_in;
#[cfg(target_os = "linux")]
pub mod terminal;
#[cfg(target_os = "linux")]
pub mod variants;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_sparse-test");

/// The prefixes of environment variables, of a developer's or a CI job's, that would change what the program does.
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

    /// Returns a sandbox whose `tiny.yaml` has `count` cases that [`identity`] names, then as many that [`axpy`] names.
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

    /// Returns a command whose arguments are `words`, split at spaces. The backend is `host` unless they name another.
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

    /// Returns the numbers of cases that passed, failed, were skipped and were not run.
    pub fn counts(&self) -> [usize; 4] {
        ["passed", "failed", "skipped", "not_run"].map(|outcome| self.with_outcome(outcome).len())
    }

    #[track_caller]
    pub fn only_failure(&self) -> &Value {
        let failures = self.with_outcome("failed");
        assert_eq!(failures.len(), 1, "{failures:#?}");
        failures[0]
    }

    /// Returns each case's name with the parts of its verdict that must not vary from run to run, sorted by name.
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

/// A seeded random number generator, so that a test that fails can be repeated.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) % limit as u64) as usize
    }

    /// Returns a filter of patterns cut from `names`, with stray separators and wildcards.
    pub fn filter(&mut self, names: &[String]) -> String {
        let mut filter = String::new();
        for _ in 0..=self.below(4) {
            let name = &names[self.below(names.len())];
            let start = self.below(name.len()) * self.below(2);
            let end = self.below(name.len());
            let piece = if self.below(4) == 0 {
                name
            } else {
                &name[start.min(end)..end]
            };
            let piece: String = piece
                .chars()
                .map(|letter| ['?', '*'].get(self.below(40)).copied().unwrap_or(letter))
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

/// Encodes `text` as PowerShell 5's `>` saves it.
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

/// Returns a square matrix in Matrix Market's format.
pub fn matrix_file(field: &str, size: usize, entries: &[&str]) -> String {
    format!(
        "%%MatrixMarket matrix coordinate {field} general\n{size} {size} {}\n{}\n",
        entries.len(),
        entries.join("\n")
    )
}

/// The names in the function table that ROCm 6.4's headers lack. Put newer headers first in `SPARSE_TEST_AMD_HEADERS`.
pub const NEWER_THAN_THE_HEADERS: &[&str] = &[
    "HIPSPARSE_SPGEAM_ALG1",
    "HIPSPARSE_SPMM_BSR_ALG1",
    "HIPSPARSE_SPMV_BSR_ALG1",
    "HIPSPARSE_SPMV_CSR_ALG3",
    "HIPSPARSE_SPMV_SELL_ALG1",
    "hipsparseBlockedEllSetPointers",
    "hipsparseCreateBsr",
    "hipsparseCreateSlicedEll",
    "hipsparseSpGEAM",
    "hipsparseSpGEAM_bufferSize",
    "hipsparseSpGEAM_createDescr",
    "hipsparseSpGEAM_destroyDescr",
    "hipsparseSpGEAM_nnz",
    "hipsparseSpSM_solve_ex",
    "rocblas_dgemm_grouped_batched",
    "rocblas_dgemm_grouped_batched_64",
    "rocblas_emulation_strategy_default",
    "rocblas_emulation_strategy_eager",
    "rocblas_emulation_strategy_performant",
    "rocblas_gemm_grouped_batched_ex",
    "rocblas_gemm_grouped_batched_ex_64",
    "rocblas_get_batch_alpha_stride",
    "rocblas_get_batch_beta_stride",
    "rocblas_get_emulation_strategy",
    "rocblas_herk_ex",
    "rocblas_set_batch_alpha_stride",
    "rocblas_set_batch_beta_stride",
    "rocblas_set_emulation_strategy",
    "rocblas_sgemm_grouped_batched",
    "rocblas_sgemm_grouped_batched_64",
    "rocblas_syrk_ex",
];

pub const SMALL_MATRIX: &str =
    "%%MatrixMarket matrix coordinate real symmetric\n3 3 4\n1 1 4\n2 2 5\n3 3 6\n3 1 -1.5\n";

/// Parses a file that `convert` wrote into its numbers of rows and columns, and its values row by row.
pub fn dense_matrix(written: &str) -> (usize, usize, Vec<[f64; 2]>) {
    let mut lines = written
        .lines()
        .skip(1)
        .map(|line| Vec::from_iter(line.split(' ').map(|word| word.parse::<f64>().unwrap())));
    let sizes = lines.next().unwrap();
    let rows = sizes[0] as usize;
    let cols = sizes[1] as usize;
    let mut values = vec![[0.0; 2]; rows * cols];
    for entry in lines {
        values[(entry[0] as usize - 1) * cols + entry[1] as usize - 1] =
            [entry[2], entry.get(3).copied().unwrap_or(0.0)];
    }
    (rows, cols, values)
}
