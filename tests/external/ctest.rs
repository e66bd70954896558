//! Runs real CTest on an installed tree, started as ROCm's CI starts it.

use std::path::Path;

use crate::requirements::{Missing, tool};
use crate::support::source_trees::write_source_trees;
use crate::support::{Run, Sandbox, text};
use crate::test_list::{Test, long};

pub const TESTS: &[Test] = &[
    long!(every_label_of_hipsparse_runs_each_case_of_both_sets_once_over_six_shards),
    long!(every_label_of_rocblas_runs_each_case_of_both_sets_once_over_six_shards),
    long!(ctest_drives_both_installed_names_over_three_shards),
];

const SHARDS: usize = 6;

/// The labels of each tier, in the order of `Component::filters`.
const LABELS: [&[&str]; 6] = [
    &["quick", "pre-commit", "smoke"],
    &["standard", "pr", "precheckin"],
    &["comprehensive", "nightly", "extended"],
    &["full", "weekly", "stress"],
    &["ffm-quick", "emulation-quick"],
    &["ffm-full", "emulation-full"],
];

/// One library's part of a ROCm tree.
struct Component {
    name: &'static str,
    /// The filter for the cases that each tier must select, apart from known bugs.
    filters: [&'static str; 6],
}

const HIPSPARSE: Component = Component {
    name: "hipsparse",
    filters: [
        "quick/*",
        "quick/*:pre_checkin/*",
        "quick/*:pre_checkin/*:nightly/*",
        "quick/*:pre_checkin/*:nightly/*:stress/*",
        "quick/*.level1*:quick/*.level2*:quick/spmv_csr*:quick/spmv_coo*:quick/spsv_csr*:quick/spsv_coo*:quick/spsv_csc*",
        "quick/*.level?*:quick/*.conversion*:quick/spmv_csr*:quick/spmv_coo*:quick/spsv_csr*:quick/spsv_coo*:quick/spsv_csc*",
    ],
};
const ROCBLAS: Component = Component {
    name: "rocblas",
    filters: [
        "*quick*",
        "*quick*:*pre_checkin*",
        "*quick*:*pre_checkin*:*nightly*",
        "*quick*:*pre_checkin*:*nightly*",
        "*.blas1*/quick*",
        "*.blas1*/quick*",
    ],
};

/// Returns a sandbox with a tree in `rocm`, which has been moved since it was installed.
fn installed_tree() -> Sandbox {
    let sandbox = Sandbox::outside_the_checkout();
    write_source_trees(&sandbox);
    sandbox
        .run("install --prefix built --suites hipsparse --suites rocblas")
        .exits(0);
    std::fs::rename(sandbox.path("built"), sandbox.path("rocm")).unwrap();
    // A skip is a verdict too, so this saves hours and hides no lost case.
    sandbox.write(
        "slow.yaml",
        "rules:\n- {pattern: '*_builtin-quick/axpyi.*:_/axpy.*quick*', reason: slow}\n",
    );
    sandbox
}

/// Returns the sorted names that a tier must run: upstream's and the built-in ones, each set listed alone.
fn expected_names(sandbox: &Sandbox, component: &Component, tier: usize) -> Vec<String> {
    let program = sandbox.path(&format!("rocm/bin/{}-test", component.name));
    let list = |words: &str| {
        sandbox
            .command_of(&program, &format!("--list {words}"))
            .run()
            .exits(0)
            .lines()
    };
    let filter = format!("--filter {}-*known_bug*", component.filters[tier]);
    let is_smoke = component.name == "rocblas" && tier == 0;
    let mut names = list(if is_smoke { "--yaml rocblas_smoke.yaml" } else { &filter });
    names.extend(
        list(&format!("--embedded {filter}"))
            .into_iter()
            .map(|name| name + "_builtin"),
    );
    names.sort();
    names
}

/// Runs one label over all shards, and checks that the merged journal and the XML files hold exactly `expected`.
fn check_label(ctest: &Path, sandbox: &Sandbox, component: &Component, label: &str, expected: &[String]) {
    let mut merge = sandbox.command("merge --results merged.jsonl");
    let mut cases_in_xml = 0;
    for shard in 0..SHARDS {
        let reports = sandbox.path(&format!("{}/{label}/{shard}", component.name));
        let words = format!(
            "-L ^{label}$ --tests-information {},,{SHARDS} --output-on-failure",
            shard + 1
        );
        let mut command = sandbox.command_of(ctest, &words);
        command.current_dir(sandbox.path(&format!("rocm/bin/{}", component.name)));
        command
            .env("GTEST_SHARD_INDEX", shard.to_string())
            .env("GTEST_TOTAL_SHARDS", SHARDS.to_string());
        command.env("SPARSE_TEST_RESULTS", reports.join("run.jsonl"));
        command.env("GTEST_OUTPUT", format!("xml:{}", reports.join("run.xml").display()));
        command
            .env("SPARSE_TEST_EXCLUSIONS", sandbox.path("slow.yaml"))
            .env("GTEST_BRIEF", "1");
        command.run().exits(0).says("0 tests failed out of 1");

        let entries = walkdir::WalkDir::new(reports)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let files = Vec::from_iter(entries.filter(|entry| entry.file_type().is_file()));
        let [journal, xml] = &files[..] else {
            panic!("{label} wrote {files:?}")
        };
        merge.arg(journal.path());
        cases_in_xml += std::fs::read_to_string(xml.path())
            .unwrap()
            .matches("<testcase ")
            .count();
    }
    merge.run().exits(0);
    let mut names = Vec::from_iter(
        sandbox
            .journal("merged.jsonl")
            .cases()
            .map(|case| text(case, "name").to_owned()),
    );
    names.sort();
    assert!(
        names == expected,
        "{label} ran {} cases, not {}",
        names.len(),
        expected.len()
    );
    assert_eq!(cases_in_xml, expected.len(), "{label}");
}

fn check_every_label(component: &Component) -> Result<(), Missing> {
    let ctest = tool("ctest")?;
    let sandbox = installed_tree();
    for (tier, labels) in LABELS.into_iter().enumerate() {
        let expected = expected_names(&sandbox, component, tier);
        for label in labels {
            check_label(&ctest, &sandbox, component, label, &expected);
        }
    }
    Ok(())
}

fn every_label_of_hipsparse_runs_each_case_of_both_sets_once_over_six_shards() -> Result<(), Missing> {
    check_every_label(&HIPSPARSE)?;
    Ok(())
}

fn every_label_of_rocblas_runs_each_case_of_both_sets_once_over_six_shards() -> Result<(), Missing> {
    check_every_label(&ROCBLAS)?;
    Ok(())
}

fn ctest_drives_both_installed_names_over_three_shards() -> Result<(), Missing> {
    let ctest = tool("ctest")?;
    let sandbox = Sandbox::outside_the_checkout();
    sandbox.run("install --prefix rocm").exits(0);
    std::fs::rename(sandbox.path("rocm"), sandbox.path("moved tree")).unwrap();
    for component in ["hipsparse", "rocblas"] {
        let drive = |index: usize, total: usize| {
            let mut command = sandbox.command_of(&ctest, "-L quick -V --no-tests=error");
            command.current_dir(sandbox.path(&format!("moved tree/bin/{component}")));
            command.env("SPARSE_TEST_RESULTS", sandbox.path(&format!("{index}of{total}.jsonl")));
            command
                .env("GTEST_SHARD_INDEX", index.to_string())
                .env("GTEST_TOTAL_SHARDS", total.to_string());
            command.run().exits(0).says(&format!("{component}-test_quick_suite"));
        };
        for (index, total) in [(0, 1), (0, 3), (1, 3), (2, 3)] {
            drive(index, total);
        }
        let merged = sandbox
            .journal_of("merge 0of3.jsonl 1of3.jsonl 2of3.jsonl", 0)
            .verdicts();
        assert!(merged.len() > 1000 && merged == sandbox.journal("0of1.jsonl").verdicts());
        sandbox.run("merge 0of3.jsonl 2of3.jsonl").exits(4);
        sandbox
            .run("merge 0of3.jsonl 1of3.jsonl 2of3.jsonl 2of3.jsonl")
            .exits(4);
    }
    Ok(())
}
