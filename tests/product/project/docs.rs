//! Tests that the commands and the code in the manual are real.

use crate::support::{PROGRAM, Run, Sandbox};
use std::fs;
use std::path::{Path, PathBuf};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs each page's `sh` blocks in order in one directory. A `yaml` block that opens with `# NAME` becomes that file.
/// Commands that need a GPU, a ROCm tree or a build are in `console` blocks.
#[test]
#[ignore = "long"]
fn the_commands_in_the_docs_run() {
    let pages = fs::read_dir(in_project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut scripts = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([in_project("README.md")])
    {
        let sandbox = Sandbox::new();
        let markdown = fs::read_to_string(&page).unwrap();
        for (language, body) in markdown
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
        {
            match (language, body.lines().next().and_then(|line| line.strip_prefix("# "))) {
                ("yaml", Some(name)) => drop(sandbox.write(name, body)),
                ("sh", _) => {
                    let script = body
                        .replace("cargo run --release --", "sparse-test")
                        .replace("cargo test", ":");
                    let path = format!(
                        "{}:{}",
                        Path::new(PROGRAM).parent().unwrap().display(),
                        std::env::var("PATH").unwrap()
                    );
                    eprintln!("{}:\n{script}", page.display());
                    sandbox
                        .command_of("sh", "-ec")
                        .arg(script)
                        .env("PATH", path)
                        .run()
                        .exits(0);
                    scripts += 1;
                }
                _ => {}
            }
        }
    }
    assert!(scripts > 0);
}

#[test]
fn the_code_that_the_architecture_page_shows_is_the_real_code() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let sources = [
        include_str!("../../../src/routines/sparse/level1/axpyi.rs"),
        include_str!("../../../src/api/sparse/level1.rs"),
    ];
    let blocks = Vec::from_iter(include_str!("../../../docs/architecture.md").split("```rust").skip(1));
    assert!(!blocks.is_empty());
    for block in blocks.iter().map(|rest| rest.split("```").next().unwrap()) {
        assert!(
            sources.iter().any(|source| squeezed(source).contains(&squeezed(block))),
            "{block}"
        );
    }
}
