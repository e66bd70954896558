//! Times the rows of docs/performance.md: `cargo bench -- [WORD]` runs those whose title holds WORD.
//!
//! `SPARSE_TEST_BACKEND` chooses the library. On a machine without cargo, copy this program, `sparse-test` and
//! `benches/`, and name the second in `SPARSE_TEST_PROGRAM`.

use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, io};

/// A row is the median of this many runs, or of those that start within its first seconds.
const RUNS: usize = 5;
const SECONDS: u64 = 8;

/// A title and the program's words. `UPSTREAM` is `rocblas_gtest.yaml` from AMD's sources, `RELEASED` is the one of
/// ROCm 7.2.4, and `OUT` is a temporary directory.
const ROWS: &[(&str, &str)] = &[
    ("host: list upstream's rocBLAS suite", "--yaml UPSTREAM --list"),
    (
        "host: one case of it",
        "--backend host --yaml UPSTREAM --filter _/gbmv.blas2/quick_gbmv_small_f32_r_C_2_2_0_0_0_1_0_1_1",
    ),
    ("host: the quick tier", "--backend host --filter *quick*:-*known_bug*"),
    (
        "host: 100,000 tiny cases",
        "--backend host --yaml benches/million.yaml --filter quick/* --results OUT/j --gtest_output=xml:OUT/x",
    ),
    (
        "host: a million tiny cases",
        "--backend host --yaml benches/million.yaml --results OUT/j --gtest_output=xml:OUT/x",
    ),
    (
        "host: SpMV with 400,000 entries",
        "--backend host --yaml benches/large.yaml --filter quick/spmv*",
    ),
    (
        "host: SpMV with 4 million entries",
        "--backend host --yaml benches/large.yaml --filter nightly/spmv*",
    ),
    (
        "host: csrilu02 of order 200,000",
        "--backend host --yaml benches/large.yaml --filter quick/csrilu02*",
    ),
    (
        "host: csrilu02 of order 2 million",
        "--backend host --yaml benches/large.yaml --filter nightly/csrilu02*",
    ),
    (
        "host: csr2csc of order 200,000",
        "--backend host --yaml benches/large.yaml --filter quick/csr2csc*",
    ),
    (
        "host: csr2csc of order 2 million",
        "--backend host --yaml benches/large.yaml --filter nightly/csr2csc*",
    ),
    (
        "host: a conversion of 5.5 million entries",
        "--backend host --yaml benches/large.yaml --filter */gebsr2csr*",
    ),
    (
        "device: one sparse case",
        "--yaml benches/large.yaml --filter pre_checkin/spmv*",
    ),
    (
        "device: the 12 grids",
        "--yaml benches/peer_grids.yaml --filter *-*known_bug*:*csrsort*",
    ),
    (
        "device: the 12 grids on one thread",
        "--yaml benches/peer_grids.yaml --filter *-*known_bug*:*csrsort* --jobs 1",
    ),
    (
        "device: a seventh of rocBLAS's quick",
        "--yaml RELEASED --filter *quick*-*known_bug* --shard 2/7",
    ),
    (
        "device: a shard of its nightly",
        "--yaml RELEASED --filter *nightly*-*known_bug* --shard 5/401",
    ),
    ("device: the quick tier", "--filter *quick*:-*known_bug*"),
    ("device: the pre_checkin tier", "--filter *pre_checkin*:-*known_bug*"),
    ("device: the nightly tier", "--filter *nightly*:-*known_bug*"),
    ("device: tiny SpMV cases", "--yaml benches/tiny_spmv.yaml"),
    (
        "device: a tiny gemm",
        "--yaml benches/large.yaml --filter _/gemm.*quick*",
    ),
    (
        "device: an 8192-cubed gemm",
        "--yaml benches/large.yaml --filter _/gemm.*nightly*",
    ),
];

/// Returns the seconds from spawn to exit, and the peak megabytes of the supervisor and its worker together.
fn measure(command: &mut Command) -> io::Result<(f64, u64)> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let id = child.id().to_string();
    let waiter = std::thread::spawn(move || child.wait().map(|status| (status, start.elapsed().as_secs_f64())));
    let mut peak = 0;
    while !waiter.is_finished() {
        peak = peak.max(peak_kilobytes(&id));
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    match waiter.join().expect("waiting does not panic")? {
        (status, seconds) if status.success() => Ok((seconds, peak / 1000)),
        (status, _) => Err(io::Error::other(status.to_string())),
    }
}

/// Returns the peak memory of a process and its children. It is 0 outside Linux.
fn peak_kilobytes(process: &str) -> u64 {
    let read = |path: String| std::fs::read_to_string(path).unwrap_or_default();
    let status = read(format!("/proc/{process}/status"));
    let of_process = status
        .split_once("VmHWM:")
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    let children = read(format!("/proc/{process}/task/{process}/children"));
    of_process.unwrap_or(0) + children.split_whitespace().map(peak_kilobytes).sum::<u64>()
}

fn main() -> io::Result<()> {
    let program = env::var("SPARSE_TEST_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_sparse-test").into());
    let suite = |variable: &str, folder: &str| {
        env::var(variable).unwrap_or_else(|_| format!("../shared/{folder}/rocblas/rocblas_gtest.yaml"))
    };
    let upstream = suite("ROCBLAS_GTEST_YAML", "upstream-suites");
    let released = suite("ROCBLAS_RELEASED_GTEST_YAML", "rocm-7.2.4-suites");
    let wanted = env::args().skip(1).find(|word| !word.starts_with('-'));
    let out = tempfile::tempdir()?;
    for (title, words) in ROWS
        .iter()
        .filter(|(title, _)| wanted.as_ref().is_none_or(|word| title.contains(word)))
    {
        let words = words.split(' ').map(|word| {
            word.replace("OUT", &out.path().to_string_lossy())
                .replace("UPSTREAM", &upstream)
                .replace("RELEASED", &released)
        });
        let mut command = Command::new(&program);
        command.args(words);
        let start = Instant::now();
        let runs = (0..RUNS)
            .take_while(|_| start.elapsed().as_secs() < SECONDS)
            .map(|_| measure(&mut command));
        match runs.collect::<io::Result<Vec<_>>>() {
            Ok(mut runs) => {
                runs.sort_by(|a, b| a.0.total_cmp(&b.0));
                let (seconds, megabytes) = runs[runs.len() / 2];
                println!("{title:44}{seconds:9.3} s{megabytes:7} MB, of {} runs", runs.len());
            }
            Err(error) => println!("{title:44} not measured: {error}"),
        }
    }
    Ok(())
}
