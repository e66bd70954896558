//! Checks filters and shards against real GoogleTest running tests of the same names.

use crate::requirements::{Missing, tool};
use crate::support::{Dice, Run, Sandbox, blas_suite, sparse_suite};
use crate::test_list::{Test, long};

pub const TESTS: &[Test] = &[long!(random_filters_and_shards_select_what_googletest_selects)];

const ORACLE: &str = r#"
#include <fstream>
#include <gtest/gtest.h>
struct Named : testing::Test {
    void TestBody() override {
        auto* info = testing::UnitTest::GetInstance()->current_test_info();
        printf("ran %s.%s\n", info->test_suite_name(), info->name());
    }
};
int main(int count, char** words) {
    testing::InitGoogleTest(&count, words);
    std::ifstream names("names.txt");
    for (std::string suite, test; std::getline(names, suite, '.') && std::getline(names, test);)
        testing::RegisterTest(suite.c_str(), test.c_str(), nullptr, nullptr, __FILE__, __LINE__, [] { return new Named; });
    return RUN_ALL_TESTS();
}"#;

fn random_filters_and_shards_select_what_googletest_selects() -> Result<(), Missing> {
    let compiler = tool("g++")?;
    let sandbox = Sandbox::new();
    sandbox.write("oracle.cpp", ORACLE);
    let built = sandbox
        .command_of(compiler, "oracle.cpp -o oracle -lgtest -pthread")
        .run();
    if built.status != Some(0) {
        return Err(Missing::Tool("libgtest-dev"));
    }
    let categories = "category: [quick, pre_checkin, known_bug]";
    let sparse = sparse_suite(&format!(
        "function: [identity, coo2csr], N: [1, 10], baseA: [0b, 1b], {categories}"
    ));
    let blas = blas_suite(&format!(
        "function: [axpy, axpy_batched], N: [-1, 10], alpha: [1, 1.5], {categories}"
    ));
    sandbox.write("suite.yaml", sparse + &blas);
    let names = sandbox.run("--yaml suite.yaml --list").exits(0).lines();
    sandbox.write("names.txt", names.join("\n") + "\n");

    let mut dice = Dice(0);
    let mut proper_subsets = 0;
    let fixed = [
        "",
        "-",
        ":",
        "*",
        "*-",
        "-*",
        "--gtest_filter=*quick*:-known_bug*:*axpy*",
    ]
    .map(String::from);
    for filter in fixed
        .into_iter()
        .chain(Vec::from_iter((0..300).map(|_| dice.filter(&names))))
    {
        let total = 1 + dice.below(4);
        let shard = [
            ("GTEST_TOTAL_SHARDS", total.to_string()),
            ("GTEST_SHARD_INDEX", dice.below(total).to_string()),
        ];
        let [theirs, ours] = [
            sandbox.command_of(sandbox.path("oracle"), ""),
            sandbox.command("--yaml suite.yaml --list"),
        ]
        .map(|mut command| {
            command
                .arg(format!("--gtest_filter={filter}"))
                .envs(shard.clone())
                .run()
                .lines()
        });
        let theirs: Vec<&str> = theirs.iter().filter_map(|line| line.strip_prefix("ran ")).collect();
        assert_eq!(ours, theirs, "{filter} with {shard:?}");
        proper_subsets += usize::from((1..names.len() / total).contains(&ours.len()));
    }
    assert!(
        proper_subsets > 100,
        "only {proper_subsets} filters chose some cases and not others"
    );
    Ok(())
}
