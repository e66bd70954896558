//! Tests GoogleTest's XML and JSON, GitHub's annotations and the HTML page. Text must stay text in each.

use crate::support::hostile_text::hostile_run;
use crate::support::{Run, Sandbox, sparse_suite, text};

#[test]
fn xml_and_json_are_valid_whatever_names_and_output_hold() {
    let sandbox = hostile_run();
    sandbox.run("report run.jsonl --gtest_output=xml:out/").exits(0);
    let xml = sandbox.read("out/sparse-test.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let root = document.root_element();
    assert_eq!(
        ["tests", "failures", "skipped"].map(|name| root.attribute(name).unwrap()),
        ["3", "1", "1"]
    );
    let failure = document
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    assert!(failure.text().unwrap().contains("<img id=planted"));
    assert!(
        failure
            .parent()
            .unwrap()
            .attribute("name")
            .unwrap()
            .starts_with("blas3_tensile/quick_<b>&\"_f32_r")
    );

    sandbox.run("report run.jsonl --gtest_output=json").exits(0);
    let json: serde_json::Value = serde_json::from_str(&sandbox.read("test_detail.json")).unwrap();
    assert_eq!(
        (&json["tests"], &json["testsuites"][0]["name"]),
        (&3.into(), &"_/gemm".into())
    );
    assert!(text(&json["testsuites"][0]["testsuite"][0]["failures"][0], "failure").contains("]]>&'\u{1}"));
}

#[test]
fn a_run_that_checks_nothing_is_red_in_its_xml_too() {
    let sandbox = Sandbox::with_tiny_suite(1);
    sandbox
        .run("--yaml tiny.yaml --filter nothing --gtest_output=xml")
        .exits(4);
    assert!(sandbox.read("test_detail.xml").contains("failures=\"1\""));
}

#[test]
fn github_gets_one_annotation_for_a_group_and_none_from_a_library() {
    let sandbox = hostile_run();
    let variables = [("GITHUB_ACTIONS", "true"), ("GITHUB_STEP_SUMMARY", "summary.md")];
    let lines = sandbox
        .command("merge run.jsonl")
        .envs(variables)
        .run()
        .exits(1)
        .lines();
    let commands: Vec<&String> = lines.iter().filter(|line| line.starts_with("::")).collect();
    assert!(
        commands.len() == 1 && commands[0].starts_with("::error title=gemm%3A mismatch in 1 case::"),
        "{commands:?}"
    );
    let summary = sandbox.read("summary.md");
    assert!(summary.contains("1 passed, 1 failed, 1 skipped") && !summary.contains("<b>&"));
}

#[test]
#[ignore = "long"]
fn the_page_does_not_grow_with_the_cases() {
    let sandbox = Sandbox::with_tiny_suite(3000);
    sandbox.journal_of("--yaml tiny.yaml --reruns 0 --gtest_brief --inject no-op@*axpy*", 1);
    sandbox.run("report journal.jsonl --html page.html").exits(0);
    let page = sandbox.read("page.html");
    assert!(page.len() < 50_000 && page.contains("and 2990 more"));
}

#[test]
fn an_unwritable_report_is_refused_before_the_run() {
    let sandbox = Sandbox::with_tiny_suite(1);
    let suite = sandbox.read("tiny.yaml");
    for flag in [
        "--results tiny.yaml/j",
        "--gtest_output=xml:tiny.yaml/x",
        "--results tiny.yaml",
    ] {
        sandbox
            .run(&format!("--yaml tiny.yaml {flag}"))
            .exits(2)
            .never_says("[ RUN");
    }
    assert_eq!(sandbox.read("tiny.yaml"), suite);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_not_a_green_run() {
    Sandbox::with_tiny_suite(1)
        .run("--yaml tiny.yaml --results /dev/full")
        .exits(2)
        .says("No space left");
}

#[test]
fn a_journal_of_only_the_documented_fields_reads() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plain.jsonl",
        r#"{"type":"run","version":1,"selected":2,"backend":"cuda","host":"a","library":"b","later":true}
{"type":"case","name":"quick/x.y/1","outcome":"passed","values":500,"error_ratio":0.12}
{"type":"something_new"}
{"type":"attempt","name":"quick/x.y/2","outcome":"failed","cause":"crash","phase":"library"}
{"type":"ca"#,
    );
    sandbox.run("merge plain.jsonl").exits(1).says("x: crash in 1 case");
    sandbox.write("newer.jsonl", "{\"type\":\"run\",\"version\":2}\n");
    sandbox.run("merge newer.jsonl").exits(2).says("version 2");
}

#[test]
fn a_fault_says_what_its_cases_share_and_the_passing_ones_do_not() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "suite.yaml",
        sparse_suite("function: csrmv, precision: *floats, M: [8, 9], N: 7, transA: [NT, T], pattern: half_full"),
    );
    let words = "--yaml suite.yaml --reruns 1 --bench --results j --inject wrong-element@*f64_c*_T_*";
    sandbox
        .run(words)
        .exits(1)
        .says("2 of 16 that ran; all f64_c, transposed\n");
    sandbox
        .run("report j --html page.html")
        .exits(0)
        .says("all f64_c, transposed");
    let page = sandbox.read("page.html");
    let closed_row = page
        .split("<summary>")
        .nth(1)
        .unwrap()
        .split("</summary>")
        .next()
        .unwrap();
    for words in [
        "2 of 16",
        "all f64_c, transposed",
        "the library's fault",
        "recurs always",
    ] {
        assert!(closed_row.contains(words), "{closed_row}");
    }
    assert!(page.contains("GB/s"));
}

#[test]
fn a_list_is_written_as_googletest_writes_it() {
    let sandbox = Sandbox::with_tiny_suite(2);
    for format in ["xml", "json"] {
        sandbox
            .run(&format!(
                "--yaml tiny.yaml --gtest_list_tests --gtest_output={format}:list.{format}"
            ))
            .exits(0)
            .says("quick/identity.");
    }
    let json: serde_json::Value = serde_json::from_str(&sandbox.read("list.json")).unwrap();
    let suite = &json["testsuites"][0];
    let xml = sandbox.read("list.xml");
    assert_eq!(
        (&json["tests"], &suite["tests"], text(suite, "name")),
        (&4.into(), &2.into(), "quick/identity")
    );
    assert_eq!(
        (text(&suite["testsuite"][1], "name"), &suite["testsuite"][1]["line"]),
        ("conversion/f32_r_2", &4.into())
    );
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.has_tag_name("testcase") && !node.has_attribute("result"))
            .count(),
        4
    );
}

#[test]
fn throwing_on_a_failure_ends_the_run_there() {
    let words = "--yaml tiny.yaml --jobs 1 --in-process --gtest_throw_on_failure --inject no-op@*identity*_2";
    assert_eq!(Sandbox::with_tiny_suite(3).journal_of(words, 1).counts(), [1, 1, 0, 4]);
}
