//! Ranks every routine by our own time for each byte of its operands: `cargo bench --bench ranking -- [JOURNAL...]`.
//!
//! Our own time is that for inputs and checks. Small and large cases are ranked apart, and each routine's median is
//! set against that of its family. Without journals, the quick and pre_checkin tiers run on `host` with one thread.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::Deserialize;

/// The size of a case's operands below which its time is all fixed cost, so that a time for each byte means nothing.
const MIN_SMALL_BYTES: u64 = 1 << 10;
const MIN_LARGE_BYTES: u64 = 256 << 10;
/// The multiple of its family's median that no routine should exceed.
const MAX_RATIO: f64 = 5.0;
/// The number of routines that are listed for each size.
const LISTED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Small,
    Large,
}

#[derive(Default, Deserialize)]
struct Micros {
    setup: u64,
    reference: u64,
}

/// The fields of a journal's line that are needed here. Only a `case` event has them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    name: String,
    outcome: String,
    values: u64,
    micros: Micros,
    operand_bytes: u64,
}

/// The nanoseconds for each byte of each case, by size and family, and then by routine.
type Families = BTreeMap<(Size, String), BTreeMap<String, Vec<f64>>>;

/// Returns the median, which one case that the system interrupted cannot move.
fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Returns the routine and the family of a case such as `quick/csrmv.level2/...` or `_/gemm.blas3_tensile/...`.
fn routine_and_family(name: &str) -> Option<(&str, &str)> {
    let (routine, group) = name.split('/').nth(1)?.split_once('.')?;
    Some((routine, group.split('_').next()?))
}

fn add_journal(journal: File, families: &mut Families) -> io::Result<()> {
    for text in BufReader::new(journal).lines() {
        let line: Line = serde_json::from_str(&text?)?;
        if line.outcome != "passed" || line.values == 0 || line.operand_bytes < MIN_SMALL_BYTES {
            continue;
        }
        let Some((routine, family)) = routine_and_family(&line.name) else {
            continue;
        };
        let size = if line.operand_bytes < MIN_LARGE_BYTES {
            Size::Small
        } else {
            Size::Large
        };
        let rates = families
            .entry((size, family.into()))
            .or_default()
            .entry(routine.into())
            .or_default();
        rates.push(1e3 * (line.micros.setup + line.micros.reference) as f64 / line.operand_bytes as f64);
    }
    Ok(())
}

fn print_ranking(families: &Families, size: Size) {
    let mut rows = Vec::new();
    for ((_, family), routines) in families.iter().filter(|((of_size, _), _)| *of_size == size) {
        let rates: Vec<f64> = routines.values().map(|cases| median(cases.iter().copied())).collect();
        let of_family = median(rates.iter().copied());
        for (routine, rate) in routines.keys().zip(rates) {
            rows.push((rate / of_family, rate, routine, family));
        }
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let too_slow = rows.iter().filter(|row| row.0 > MAX_RATIO).count();
    println!(
        "{size:?} cases: {too_slow} of {} routines take over {MAX_RATIO} times their family's median",
        rows.len()
    );
    for (ratio, rate, routine, family) in rows.into_iter().take(LISTED.max(too_slow)) {
        println!("  {routine:32}{family:12}{rate:8.2} ns a byte{ratio:7.1} times");
    }
}

fn main() -> io::Result<()> {
    let mut journals: Vec<PathBuf> = std::env::args_os()
        .skip(1)
        .filter(|word| word != "--bench")
        .map(Into::into)
        .collect();
    let out = tempfile::tempdir()?;
    if journals.is_empty() {
        let journal = out.path().join("results.jsonl");
        let status = Command::new(env!("CARGO_BIN_EXE_sparse-test"))
            .args([
                "--backend",
                "host",
                "--jobs",
                "1",
                "--filter",
                "*quick*:*pre_checkin*:-*known_bug*",
                "--results",
            ])
            .arg(&journal)
            .stdout(Stdio::null())
            .status()?;
        if !status.success() {
            return Err(io::Error::other(format!("the run ended with {status}")));
        }
        journals.push(journal);
    }
    let mut families = Families::new();
    for journal in journals {
        add_journal(File::open(journal)?, &mut families)?;
    }
    for size in [Size::Small, Size::Large] {
        print_ranking(&families, size);
    }
    Ok(())
}
