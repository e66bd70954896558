//! Lints the manual's example of a GitHub workflow.

use crate::requirements::{Missing, tool};
use crate::support::{Run, Sandbox};
use crate::test_list::{Test, quick};

pub const TESTS: &[Test] = &[quick!(the_example_workflow_passes_actionlint)];

fn the_example_workflow_passes_actionlint() -> Result<(), Missing> {
    let actionlint = tool("actionlint")?;
    Sandbox::new()
        .command_of(actionlint, "")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/shards.workflow.yml"))
        .run()
        .exits(0);
    Ok(())
}
