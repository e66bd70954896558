//! Tests that `compare` shows every case that gets worse, or stops being checked.

use serde_json::{Value, json};

use crate::support::{Ran, Run, Sandbox, identity, text};

/// Compares a green run of the tiny suite with one that has these `words` too.
fn after(words: &str) -> (Sandbox, Ran) {
    let sandbox = Sandbox::with_tiny_suite(4);
    sandbox.write(
        "muted.yaml",
        "rules: [{pattern: '*axpy*', reason: '<b>slow</b> https://example.org/7'}]",
    );
    sandbox.run("--yaml tiny.yaml --results old").exits(0);
    sandbox.run(&format!("--yaml tiny.yaml --reruns 0 --results new {words}"));
    let variables = [("GITHUB_ACTIONS", "true"), ("GITHUB_STEP_SUMMARY", "summary.md")];
    let ran = sandbox
        .command("compare old new --html page.html")
        .envs(variables)
        .run();
    (sandbox, ran)
}

#[test]
fn equal_runs_are_green() {
    after("").1.exits(0).says("8 pass in both").never_says("fail");
}

#[test]
fn a_new_failure_is_red_and_its_fix_green() {
    let (sandbox, ran) = after("--inject no-op@*identity*_3 --inject segfault@*axpy*");
    ran.exits(1)
        .says("(regressions): 5 cases")
        .says("4 axpy: crash")
        .says("1 identity: mismatch")
        .says(&identity(3));
    assert!(sandbox.read("summary.md").contains("5 newly failing") && sandbox.read("page.html").contains("--inject"));
    sandbox.run("compare new old").exits(0).says("Fixed: 5 cases");
    sandbox.run("compare new new").exits(0).says("5 go wrong in both");
}

#[test]
fn a_case_that_is_newly_skipped_or_gone_is_red() {
    let (sandbox, ran) = after("--exclusions muted.yaml");
    ran.exits(1).says("4 axpy: skipped: excluded: <b>slow</b>");
    let page = sandbox.read("page.html");
    assert!(
        page.contains("href=\"https://example.org/7\"") && !(page + &sandbox.read("summary.md")).contains("<b>slow")
    );
    let (sandbox, ran) = after("--filter *axpy*");
    ran.exits(1).says("4 identity: gone from the new journal");
    sandbox
        .run("compare new old")
        .exits(0)
        .says("4 pass and were not checked before");
}

/// The old journal's cases have been through `before`, and the new one's through `after`.
fn edited(before: impl Fn(&mut Value), after: impl Fn(&mut Value)) -> Ran {
    let sandbox = Sandbox::with_tiny_suite(4);
    let mut journal = sandbox.journal_of("--yaml tiny.yaml", 0);
    for (file, edit) in [("old", &before as &dyn Fn(&mut Value)), ("new", &after)] {
        for case in journal.0.iter_mut().filter(|line| line["type"] == "case") {
            edit(case);
        }
        sandbox.write(
            file,
            String::from_iter(journal.0.iter().map(|line| format!("{line}\n"))),
        );
    }
    sandbox.run("compare old new").exits(0)
}

#[test]
fn an_error_that_grew_toward_its_bound_is_shown() {
    let grow =
        |case: &mut Value| case["error_ratio"] = json!(if text(case, "name") == identity(2) { 0.8 } else { 0.06 });
    edited(|case| case["error_ratio"] = json!(0.01), grow)
        .says("1 identity: at worst from 0.010 of the bound to 0.800")
        .never_says("axpy");
}

#[test]
fn a_slowdown_is_shown_only_beyond_its_noise() {
    let timed = |seconds: f64| {
        move |case: &mut Value| {
            let spread = if text(case, "name").contains("axpy") { 0.3 } else { 0.01 };
            case["speed"] = json!({"seconds": seconds, "spread": spread, "bytes": 8, "operations": 0.0});
        }
    };
    edited(timed(1.0), timed(1.5))
        .says("4 identity: 1.50 times as slow")
        .never_says("axpy");
    edited(timed(1.5), timed(1.0)).says("4 identity: 1.50 times as fast");
    edited(timed(1.0), timed(1.05)).never_says("times as");
}

#[test]
fn what_is_no_journal_or_checked_nothing_is_not_green() {
    let (sandbox, _) = after("--filter nothing");
    sandbox.run("compare new new").exits(4);
    sandbox.run("compare old tiny.yaml").exits(2);
    sandbox.run("compare old new --html old").exits(2).says("two purposes");
}
