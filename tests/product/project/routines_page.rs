//! Generates `docs/routines.md` from the registry, and tests that the page is current.

use crate::support::NEWER_THAN_THE_HEADERS;
use crate::support::{Journal, Sandbox, text};
use sparse_test::testing::inventory::{Row, routines};
use std::{env, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/routines.md");
const OPENING: &str = "# Routines

Generated from the registry; [contributing](contributing.md#adding-a-routine) says how.

- **Types** are those of the routine's quick cases: s, d, c and z are f32, f64 and their complex types.
  Where one case has several, `/` joins them.
- **host**: the tests pass its quick cases on the CPU library, with no skip.
- **Headers**: whether AMD's headers (ROCm 6.4) confirm the type of every function that its quick cases call.
- **H100**: its quick and pre_checkin cases on cuSPARSE or cuBLAS. A skip is a function or a type that NVIDIA lacks, a limit, or a known bug.

No routine has run on an AMD GPU. Each has run on AMD's libraries under a simulator, unless ROCm 7.2.4 lacks its functions.
";

const TOO_LARGE_FOR_QUICK: [&str; 3] = [
    "multiheaded",
    "dot_ilp64_single_block_chunk",
    "rot_ilp64_negative_inc_chunk",
];

fn on_gpu(row: &Row, journal: &Journal) -> String {
    let is_own = |name: &str| {
        let routine = name
            .split('.')
            .next()
            .and_then(|suite| suite.rsplit('/').next())
            .unwrap();
        // Several routines may share one test suite, and then each case's name holds its function.
        let is_in_shared_suite = row.test_suite == Some(routine)
            && (!name.contains("_canary") || row.forms.iter().any(|form| name.contains(&format!("_{form}"))));
        name.starts_with("_/") == (row.library == "rocBLAS") && (row.forms.contains(&routine) || is_in_shared_suite)
    };
    let count = |outcome| {
        journal
            .with_outcome(outcome)
            .iter()
            .filter(|case| is_own(text(case, "name")))
            .count()
    };
    let counts = ["passed", "failed", "skipped", "not_run"].map(|outcome| (count(outcome), outcome));
    Vec::from_iter(
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, outcome)| format!("{count} {outcome}")),
    )
    .join(", ")
}

fn short(ty: &str) -> &str {
    let letters = [("f32_r", "s"), ("f64_r", "d"), ("f32_c", "c"), ("f64_c", "z")];
    letters
        .iter()
        .find(|(long, _)| *long == ty)
        .map_or(ty.trim_end_matches("_r"), |(_, letter)| letter)
}

fn line(row: &Row, old_table: &str, journal: Option<&Journal>) -> String {
    let start = format!(
        "| {}{} | {} |",
        row.forms[0],
        if row.is_ours { " (ours)" } else { "" },
        row.group
    );
    let forms = if row.library == "rocBLAS" {
        format!(" {} |", row.batchings)
    } else {
        String::new()
    };
    if let Some(reason) = row.skip {
        return format!("{start}{forms} | {reason} | | |\n");
    }
    if TOO_LARGE_FOR_QUICK.contains(&row.forms[0]) {
        return format!("{start}{forms} | its one problem is too large for the quick tier | | |\n");
    }
    assert!(
        !row.symbols.is_empty() || row.needs_own_worker,
        "{} has no quick case that calls the library",
        row.forms[0]
    );
    let newer = Vec::from_iter(
        NEWER_THAN_THE_HEADERS
            .iter()
            .copied()
            .filter(|name| row.symbols.contains(*name)),
    );
    let headers = if newer.is_empty() {
        "checked".into()
    } else {
        format!("all but {}", newer.join(", "))
    };
    let recorded = old_table
        .lines()
        .find(|line| line.starts_with(&start))
        .and_then(|line| line.rsplit('|').nth(1));
    let gpu = journal.map_or_else(
        || recorded.unwrap_or("not run").trim().into(),
        |journal| on_gpu(row, journal),
    );
    let mut types = Vec::from_iter(
        row.types
            .iter()
            .map(|types| types.split(',').map(short).collect::<Vec<_>>().join("/")),
    );
    types.sort_by_key(|types| (types.len(), types.clone()));
    let types = types.join(", ");
    format!("{start}{forms} {types} | passes | {headers} | {gpu} |\n")
}

#[test]
#[ignore = "long"]
fn the_page_of_routines_is_current() {
    let old = fs::read_to_string(PAGE).unwrap_or_default();
    let rewrite = env::var("SPARSE_TEST_REWRITE").ok();
    let journal = rewrite
        .as_ref()
        .filter(|value| value.ends_with(".jsonl"))
        .map(|path| Sandbox::new().journal(path));
    let mut page = String::from(OPENING);
    for rows in routines().chunk_by(|a, b| a.library == b.library) {
        let heading = format!("\n## {}\n\n", rows[0].library);
        let forms = usize::from(rows[0].library == "rocBLAS");
        page += &format!(
            "{heading}| Routine | Group |{} Types | host | Headers | H100 |\n",
            " Forms |".repeat(forms)
        );
        page += &format!("|{}\n", "---|".repeat(6 + forms));
        let old_table = old.split_once(&heading).map_or("", |(_, rest)| rest);
        page.extend(rows.iter().map(|row| line(row, old_table, journal.as_ref())));
    }
    match rewrite {
        Some(_) => fs::write(PAGE, page).unwrap(),
        None => assert!(
            page == old,
            "docs/routines.md is out of date; run this test with SPARSE_TEST_REWRITE=1"
        ),
    }
}
