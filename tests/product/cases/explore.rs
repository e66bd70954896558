//! Tests `explore`, whose random cases must behave as those of any other run.

use crate::support::Sandbox;
#[cfg(unix)]
use crate::support::{Run, text};

const FEW_ROUTINES: &str = "--filter quick/csrmv.*:_/gemv_strided_batched.*:quick/spsm_csr.*";

#[test]
#[ignore = "long"]
fn a_seeded_run_draws_every_routine_and_fails_none_on_the_cpu_library() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .run("explore --cases 2000 --seed 5 --results run.jsonl")
        .exits(0)
        .never_says("fail");
    let summary = regex::Regex::new(r"generated 2000 cases for (\d+) of the (\d+) selected routines; (\d+) ").unwrap();
    let [drawn, selected, with_values] = summary.captures(&ran.stdout).unwrap().extract().1;
    let compared = sandbox
        .journal("run.jsonl")
        .cases()
        .filter(|case| case["values"] != 0)
        .count();
    assert_eq!((drawn, with_values), (selected, compared.to_string().as_str()));
    assert!(drawn.parse::<usize>().unwrap() > 300 && compared >= 1700, "{compared}");
}

#[test]
#[ignore = "long"]
fn a_case_depends_only_on_the_seed_and_its_number() {
    let sandbox = Sandbox::new();
    let list = |words: &str| sandbox.run(&format!("explore --list {words}")).exits(0).lines();
    let few = list("--cases 50");
    let more = list("--cases 3000");
    assert_eq!(few, more[..50]);
    assert!(list("--cases 50 --seed 1").iter().all(|name| !few.contains(name)));
    for edge in [
        "_0_",
        "_1_",
        "_n2_",
        "_63_",
        "_257_",
        "_6553",
        "_no_entries",
        "_long_row",
        "_page_end",
        "_I64",
        "bf16_r",
    ] {
        assert!(more.iter().any(|name| name.contains(edge)), "{edge}");
    }
}

#[test]
#[ignore = "long"]
fn shards_add_up_and_a_run_that_was_cut_off_resumes() {
    let sandbox = Sandbox::new();
    let words = format!("explore --cases 60 {FEW_ROUTINES}");
    let whole = sandbox.journal_of(&words, 0).verdicts();
    for index in 0..2 {
        sandbox
            .run(&format!("{words} --shard {index}/2 --results {index}.jsonl"))
            .exits(0);
    }
    assert_eq!(sandbox.journal_of("merge 0.jsonl 1.jsonl", 0).verdicts(), whole);
    sandbox.run("merge 0.jsonl").exits(4);
    sandbox.write(
        "1.jsonl",
        String::from_iter(sandbox.read("1.jsonl").split_inclusive('\n').take(9)),
    );
    sandbox.run(&format!("{words} --shard 1/2 --resume 1.jsonl")).exits(0);
    assert_eq!(sandbox.journal_of("merge 0.jsonl 1.jsonl", 0).verdicts(), whole);
}

#[cfg(unix)]
#[test]
#[ignore = "long"]
fn the_rerun_line_gives_the_same_data() {
    let sandbox = Sandbox::new();
    let journal = sandbox.journal_of(
        &format!("explore --cases 18 --seed 3 --reruns 0 --budget 0.01 {FEW_ROUTINES} --inject no-op@*"),
        1,
    );
    for case in journal.with_outcome("failed") {
        sandbox
            .command_of("sh", "-c")
            .arg(format!("{} --results again.jsonl", text(case, "rerun")))
            .run()
            .exits(1);
        assert_eq!(
            sandbox.journal("again.jsonl").only_failure()["message"],
            case["message"],
            "{}",
            case["name"]
        );
    }
}

#[test]
#[ignore = "long"]
fn it_moves_on_from_a_routine_that_keeps_failing_and_shrinks_its_fault_once() {
    let sandbox = Sandbox::new();
    let words = "explore --cases 400 --jobs 1 --reruns 1 --out found --filter _/copy.*:_/swap.* --inject wrong-element@_/copy.*";
    let ran = sandbox
        .run(&format!("{words} --results run.jsonl"))
        .exits(1)
        .says("explore moved on")
        .says("1 distinct fault");
    ran.says("Fault 1 of 1");
    let [passed, failed, skipped, _] = sandbox.journal("run.jsonl").counts();
    assert!(
        (20..30).contains(&failed) && skipped > 150 && passed >= 198,
        "{passed} {failed} {skipped}"
    );
    assert!(sandbox.read("found/copy-mismatch/rule.yaml").contains("function: copy"));
}

#[test]
#[ignore = "long"]
fn a_run_for_a_time_ends_green_and_its_shards_merge() {
    let sandbox = Sandbox::new();
    for index in 0..2 {
        let words = format!("explore --for 300ms {FEW_ROUTINES} --shard {index}/2 --results {index}.jsonl");
        sandbox
            .run(&words)
            .exits(0)
            .says("explore generated")
            .says("Verdict: passed");
    }
    sandbox.run("merge 0.jsonl 1.jsonl").exits(0);
    let whole = sandbox.read("1.jsonl");
    sandbox.write("1.jsonl", &whole[..whole.trim_end().rfind('\n').unwrap() + 1]);
    sandbox
        .run("merge 0.jsonl 1.jsonl")
        .exits(4)
        .says("1.jsonl was cut short");
}

#[test]
#[ignore = "long"]
fn what_it_cannot_do_is_refused() {
    let sandbox = Sandbox::new();
    for words in [
        "",
        "--cases 0",
        "--for soon",
        "--cases 5 --for 1s",
        "--for 1s --list",
        "--cases 5 --set M=1",
    ] {
        sandbox.run(&format!("explore {words}")).exits(2);
    }
    for extent in ["--cases 5", "--for 1s"] {
        sandbox
            .run(&format!("explore {extent} --filter nothing"))
            .exits(4)
            .says("nothing was checked");
    }
}
