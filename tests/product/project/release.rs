//! Tests what a release has beside its tests: its version, its changelog, its manual page and its completions.

use regex::Regex;

use crate::support::Sandbox;
#[cfg(target_os = "linux")]
use crate::support::{PROGRAM, Run};

#[test]
fn every_version_flag_gives_the_version_the_commit_and_the_target() {
    let expected = format!(
        r"^sparse-test {} \(commit ([0-9a-f]{{9}}|unknown), {}-\S*{}\S*\)\n$",
        regex::escape(env!("CARGO_PKG_VERSION")),
        std::env::consts::ARCH,
        std::env::consts::OS
    );
    for flag in ["--version", "-V", "-v"] {
        let version = Sandbox::new().run(flag).exits(0).stdout;
        assert!(Regex::new(&expected).unwrap().is_match(&version), "{version}");
    }
}

#[test]
fn the_changelog_has_a_section_for_this_version() {
    let heading = concat!("## ", env!("CARGO_PKG_VERSION"));
    assert!(
        include_str!("../../../CHANGELOG.md")
            .lines()
            .any(|line| line == heading)
    );
}

#[test]
fn the_manual_page_has_every_command_and_every_flag() {
    let sandbox = Sandbox::new();
    let page = sandbox.run("man").exits(0).stdout.replace("\\-", "-");
    let help = sandbox.run("--help").exits(0).stdout;
    let (_, rest) = help.split_once("Commands:\n").unwrap();
    let (list, _) = rest.split_once("\n\n").unwrap();
    let command = Regex::new(r"(?m)^  ([a-z-]+)").unwrap();
    let flag = Regex::new(r"(?m)^ {2,6}(?:-\w, )?(--[\w-]+)").unwrap();
    let commands = command.captures_iter(list).map(|found| found.extract::<1>().1[0]);
    for command in commands
        .filter(|&command| command != "help")
        .chain(["", "matrices fetch"])
    {
        assert!(page.contains(&format!("\\fBsparse-test {command}")), "{command}");
        for found in flag.captures_iter(&sandbox.run(&format!("{command} --help")).exits(0).stdout) {
            assert!(
                page.contains(&format!("\\fB{}\\fR", &found[1])),
                "{command} {}",
                &found[1]
            );
        }
    }
}

/// Returns what bash offers for the last word of `line`, whose first word is the program's name.
#[cfg(target_os = "linux")]
fn offered_by_bash(sandbox: &Sandbox, line: &str) -> Vec<String> {
    const SCRIPT: &str = r#"
        source completions.bash
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        function=$(complete -p "$1" | sed 's/.* -F \([^ ]*\) .*/\1/')
        "$function" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        printf '%s\n' "${COMPREPLY[@]}"
    "#;
    let mut bash = sandbox.command_of("bash", "-c");
    bash.args([SCRIPT, PROGRAM])
        .args(line.split(' '))
        .run()
        .exits(0)
        .lines()
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_before_and_after_a_subcommand_under_every_name() {
    let sandbox = Sandbox::new();
    for name in ["sparse-test", "rocblas-test"] {
        let script = sandbox.command_as(name, "completions bash").run().exits(0).stdout;
        sandbox.write("completions.bash", script);
        for (typed, offered) in [
            ("self-", "self-check"),
            ("--gtest_filt", "--gtest_filter"),
            ("install --pre", "--prefix"),
            ("known-bugs --wri", "--write"),
            ("doctor --backend cu", "cuda"),
            ("matrices fe", "fetch"),
            ("matrices fetch --mir", "--mirror"),
        ] {
            assert_eq!(offered_by_bash(&sandbox, &format!("{name} {typed}")), [offered]);
        }
    }
}
