//! Opens the HTML report in a real browser.

use crate::requirements::{Missing, tool};
use crate::support::Run;
use crate::support::hostile_text::hostile_run;
use crate::test_list::{Test, quick};

pub const TESTS: &[Test] = &[quick!(a_browser_shows_the_page_with_its_text_as_text)];

fn a_browser_shows_the_page_with_its_text_as_text() -> Result<(), Missing> {
    let chromium = tool("chromium")?;
    let sandbox = hostile_run();
    sandbox.run("report run.jsonl --html page.html").exits(0);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile --dump-dom";
    let mut browser = sandbox.command_of(chromium, flags);
    // SAFETY: `geteuid` has no precondition.
    browser.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    let shown = browser
        .arg(sandbox.path("page.html"))
        .run()
        .exits(0)
        .says("<title>sparse-test: FAILED");
    let shown = shown
        .says("&lt;img id=planted")
        .never_says("<img")
        .says("1 passed, 1 failed, 1 skipped");
    // Only the page's script shows the search box.
    let shown = shown
        .says("1 failed, in 1 distinct fault")
        .says("aria-label=\"Search\">");
    shown
        .says("Where the wrong elements lie: 1 of 40 × 30")
        .says("unknown routine")
        .says("--inject");
    Ok(())
}
