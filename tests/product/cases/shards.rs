//! Tests how shards are cut, and that `merge` proves that they add up.

use crate::support::{Run, Sandbox, identity, text};

fn three_shards(words: &str) -> Sandbox {
    let sandbox = Sandbox::with_tiny_suite(10);
    for index in 0..3 {
        sandbox.run(&format!(
            "--yaml tiny.yaml --shard {index}/3 --results {index}.jsonl {words}"
        ));
    }
    sandbox
}

#[test]
fn merged_shards_equal_the_whole_run_and_end_as_it_does() {
    for (words, status) in [("", 0), ("--inject no-op@*identity*4", 1)] {
        let sandbox = three_shards(words);
        let merged = sandbox.journal_of("merge 2.jsonl 0.jsonl 1.jsonl", status).verdicts();
        assert_eq!(
            merged,
            sandbox
                .journal_of(&format!("--yaml tiny.yaml {words}"), status)
                .verdicts()
        );
    }
}

#[test]
fn a_missing_doubled_or_cut_shard_is_incomplete() {
    let sandbox = three_shards("");
    sandbox
        .run("merge 0.jsonl 2.jsonl")
        .exits(4)
        .says("shard 1/3 is missing");
    sandbox
        .run("merge 0.jsonl 1.jsonl 1.jsonl 2.jsonl")
        .exits(4)
        .says("shard 1/3 is given 2 times");
    sandbox.write(
        "cut.jsonl",
        sandbox
            .read("1.jsonl")
            .split_inclusive('\n')
            .take(4)
            .collect::<String>(),
    );
    sandbox
        .run("merge 0.jsonl cut.jsonl 2.jsonl")
        .exits(4)
        .says("no journal has a verdict for 4 cases");
}

#[test]
fn journals_of_different_selections_are_refused() {
    let sandbox = three_shards("");
    for (words, what) in [("--filter *axpy*", "selection of cases"), ("--seed 4", "seed")] {
        sandbox
            .run(&format!("--yaml tiny.yaml --shard 1/3 --results other.jsonl {words}"))
            .exits(0);
        sandbox.run("merge 0.jsonl other.jsonl 2.jsonl").exits(2).says(what);
    }
}

#[test]
fn the_slowest_of_six_balanced_shards_is_near_the_mean() {
    // Every sixth case is a hundred times as long, which is the worst for dealing in turn.
    let cost = |name: &str| {
        name.rsplit('_')
            .next()
            .unwrap()
            .parse::<u64>()
            .map(|n| if n % 6 == 0 { 100 * n * n } else { n * n })
    };
    let sandbox = Sandbox::with_tiny_suite(200);
    let words = "--yaml tiny.yaml --filter *identity*";
    let mut journal = sandbox.journal_of(words, 0);
    for case in journal.0.iter_mut().filter(|line| line["type"] == "case") {
        case["micros"]["library"] = cost(text(case, "name")).unwrap().into();
    }
    sandbox.write(
        "timed.jsonl",
        journal.0.iter().map(|line| format!("{line}\n")).collect::<String>(),
    );
    let load = |index| {
        let shard = format!("{words} --balance timed.jsonl --shard {index}/6 --results {index}.jsonl");
        sandbox.run(&shard).exits(0);
        sandbox
            .journal(&format!("{index}.jsonl"))
            .cases()
            .map(|case| cost(text(case, "name")).unwrap())
            .sum::<u64>()
    };
    let loads: Vec<u64> = (0..6).map(load).collect();
    assert!(
        loads.iter().max().unwrap() * 60 <= loads.iter().sum::<u64>() * 11,
        "{loads:?}"
    );
    sandbox
        .run("merge 0.jsonl 1.jsonl 2.jsonl 3.jsonl 4.jsonl 5.jsonl")
        .exits(0)
        .says("[  PASSED  ] 200 tests");
}

#[test]
fn a_slurm_array_may_count_from_one() {
    let sandbox = Sandbox::with_tiny_suite(2);
    let task = [("ID", "2"), ("MIN", "1"), ("MAX", "4"), ("COUNT", "4")]
        .map(|(part, value)| (format!("SLURM_ARRAY_TASK_{part}"), value));
    assert_eq!(
        sandbox
            .command("--yaml tiny.yaml --list --shard slurm")
            .envs(task)
            .run()
            .lines(),
        [identity(2)]
    );
    sandbox.run("--yaml tiny.yaml --shard slurm").exits(2).says("job array");
}

#[test]
fn several_devices_share_the_cases_and_a_fault_stays_one() {
    let journal = Sandbox::with_tiny_suite(100)
        .journal_of("--yaml tiny.yaml --device 0,1,2 --inject device-lost@*identity*_50", 1);
    assert_eq!(
        (journal.counts(), journal.0[0]["devices"].as_array().unwrap().len()),
        ([199, 1, 0, 0], 3)
    );
}

#[test]
fn a_merged_failure_names_its_runner_and_no_shards_command_stands_for_the_run() {
    let sandbox = Sandbox::with_tiny_suite(2);
    for index in 0..2 {
        let words = format!(
            "--shard {index}/2 --runner node-{index} --results {index}.jsonl --inject no-op@{}",
            identity(2)
        );
        sandbox.run(&format!("--yaml tiny.yaml {words}"));
    }
    let ran = sandbox
        .run("merge 0.jsonl 1.jsonl")
        .exits(1)
        .says("runner: node-1")
        .says("1 of 2 that ran; on node-1");
    ran.says("merge 0.jsonl 1.jsonl\n").never_says("--shard 0/2");
}

#[test]
fn googletests_shard_flags_override_its_variables() {
    let sandbox = Sandbox::with_tiny_suite(10);
    let listed = |words: &str| {
        let mut command = sandbox.command(&format!("--yaml tiny.yaml --list {words}"));
        command.envs([("GTEST_SHARD_INDEX", "0"), ("GTEST_TOTAL_SHARDS", "5")]);
        command.run().exits(0).lines()
    };
    assert_eq!(
        listed("--gtest_shard_index=1 --gtest_total_shards=3"),
        listed("--shard 1/3")
    );
    assert_eq!(listed("--gtest_shard_index=1"), listed("--shard 1/5"));
    assert_eq!(listed("--gtest_shard_index=-1 --gtest_total_shards=-1").len(), 20);
}

#[test]
fn an_empty_shard_fails_only_if_googletests_flag_asks_for_that() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let without_effect = "--gtest_fail_if_no_test_linked --gtest_recreate_environments_when_repeating \
        --gtest_death_test_style=threadsafe --gtest_death_test_use_fork --gtest_stack_trace_depth=5 \
        --gtest_show_internal_stack_frames --gtest_install_failure_signal_handler=0";
    sandbox
        .run(&format!("--yaml tiny.yaml --shard 2/3 {without_effect}"))
        .exits(0);
    sandbox
        .run("--yaml tiny.yaml --shard 1/3 --gtest_fail_if_no_test_selected")
        .exits(0);
    sandbox
        .run("--yaml tiny.yaml --shard 2/3 --gtest_fail_if_no_test_selected")
        .exits(4)
        .says("this shard has none of the selected cases");
}
