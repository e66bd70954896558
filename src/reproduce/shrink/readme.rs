//! Writes `README.md`, which describes a case's fault and is ready to paste into a bug report.

use std::path::Path;
use std::{fs, io};

use super::candidate::Candidate;
use super::case_file::CaseFile;
use super::rule::Rule;
use super::{CASE_FILE, SourceRun};
use crate::api::binding::Binding;
use crate::api::vendor::Vendor;
use crate::device::backend::BackendKind;
use crate::harness::tolerance_remark;
use crate::report::event::{CaseEvent, RunInfo};
use crate::report::failure_text::{attribution, calls_and_frames};
use crate::reproduce::program::{DATA_FILE, SOURCE_FILE};
use crate::run::variables::shell_command;
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::verdict::{Cause, Failure, Tolerance, Verdict};

/// The contents of the README for one case.
pub struct Readme<'a> {
    info: &'a RunInfo,
    sequence: &'a [Candidate<'a>],
    file: &'a CaseFile,
    /// The case as its run reported it.
    original: &'a CaseEvent,
    /// The verdict of the case that was written.
    verdict: &'a Verdict,
    has_program: bool,
    /// The rule that sets the fault aside, if it needs one.
    pub rule: Option<Rule>,
    /// The notes for the reader, one sentence each.
    pub remarks: Vec<String>,
}

/// Formats `text` as a block of code, so that nothing in it is read as Markdown.
fn indented(text: &str) -> String {
    let lines = text.trim_end().split(['\n', '\r']);
    lines.map(|line| format!("    {line}\n")).collect()
}

impl<'a> Readme<'a> {
    pub fn new(
        run: &SourceRun<'a>,
        sequence: &'a [Candidate],
        file: &'a CaseFile,
        original: &'a CaseEvent,
        verdict: &'a Verdict,
    ) -> Self {
        Self {
            info: run.info,
            sequence,
            file,
            original,
            verdict,
            has_program: false,
            rule: None,
            remarks: Vec::new(),
        }
    }

    fn last(&self) -> &Candidate<'a> {
        &self.sequence[self.sequence.len() - 1]
    }

    fn title(&self) -> String {
        let routine = &self.last().form.name;
        let Some(failure) = self.verdict.failure() else {
            return format!("A case of {routine} that passes");
        };
        let what = match failure.cause {
            Cause::Mismatch => "gives a wrong result",
            Cause::Status => "returns the wrong status",
            Cause::Guard => "writes outside its output",
            Cause::RuntimeError => "leaves an error in the runtime",
            Cause::NotRepeatable => "gives different bits when repeated",
            Cause::Leak => "leaks memory",
            Cause::Crash => "crashes",
            Cause::DeviceLost => "makes the device fault",
            Cause::Timeout => "does not return",
            Cause::OutOfMemory => "runs out of memory",
        };
        match &failure.call {
            Some(call) => format!("{call} {what}"),
            None => format!("sparse-test's own code for {routine} {what}"),
        }
    }

    /// Returns a line for each library, for the first device, and for this program.
    fn versions(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for library in &self.info.libraries {
            lines.push(format!("{} {}", library.name, library.version));
        }
        if let Some(device) = self.info.devices.first() {
            lines.push(if self.info.is_on_host() {
                "no GPU: the built-in CPU library".into()
            } else {
                format!("{} ({}), {}", device.name, device.architecture, device.versions())
            });
        }
        lines.push(format!("{} on {}", self.info.program, std::env::consts::OS));
        lines
    }

    /// Returns the lines for the comment at the top of the C program.
    pub fn program_heading(&self) -> Vec<String> {
        vec![
            format!("{}.", self.title()),
            format!("Seen with {}.", self.versions().join("; ")),
        ]
    }

    /// Adds the outcome of writing the C program: a remark, which may be empty, or the reason why there is no program.
    pub fn add_program(&mut self, written: Result<String, String>) {
        match written {
            Ok(remark) => {
                self.has_program = true;
                if !remark.is_empty() {
                    self.remarks.push(remark);
                }
                self.note_what_program_lacks();
            }
            Err(reason) => {
                let reason = reason.replace('\n', " ");
                self.remarks.push(format!("There is no {SOURCE_FILE}: {reason}."));
            }
        }
    }

    fn note_what_program_lacks(&mut self) {
        let case = self.last();
        let value = |field| if case.reads(field) { case.record.int(field) } else { 0 };
        let differences = [
            (
                !case.faults.is_empty(),
                "The fault was injected, and the program does not have it.",
            ),
            (
                value(Field::Threads) > 1 || value(Field::Streams) > 1,
                "The case has several threads, and the program has one.",
            ),
            (
                value(Field::RepeatabilityCheck) > 0,
                "The case compares the bits of repeated calls, and the program does not.",
            ),
            (
                self.info.tolerance != Tolerance::Derived,
                "The program has the derived bounds, and not upstream's.",
            ),
        ];
        for (applies, remark) in differences {
            if applies {
                self.remarks.push(remark.into());
            }
        }
    }

    /// Returns the shell commands that build and run the C program.
    fn build_command(&self) -> String {
        let mut flags = String::new();
        for &family in Library::ALL {
            if self.sequence.iter().any(|case| case.record.library() == family) {
                let mut loaded = self.info.libraries.iter().filter_map(|library| library.binding());
                let binding = loaded
                    .find(|binding| binding.family == family)
                    .unwrap_or(Binding::of(family, Vendor::Amd));
                flags += &format!(" {}", binding.c_build.link_flag);
            }
        }
        match self.info.backend {
            Some(BackendKind::Cuda) => format!("nvcc {SOURCE_FILE}{flags} -o repro && ./repro"),
            Some(BackendKind::Hip | BackendKind::Host) | None => format!(
                "rocm=${{ROCM_PATH:-/opt/rocm}}\n\
                 cc -D__HIP_PLATFORM_AMD__ -I\"$rocm/include\" {SOURCE_FILE} \
                 -L\"$rocm/lib\"{flags} -lamdhip64 -lm -o repro\n\
                 LD_LIBRARY_PATH=\"$rocm/lib\" ./repro"
            ),
        }
    }

    /// Returns the command that runs the written suite.
    fn suite_command(&self) -> String {
        let mut words = vec!["sparse-test".to_owned()];
        let mut add = |flag: &str, value: String| words.extend([flag.into(), value]);
        if let Some(records) = self.file.records_if_reordered() {
            for record in records {
                add("--from", record);
            }
            add("--matrices-dir", ".".into());
        } else {
            add("--yaml", CASE_FILE.into());
        }
        if let Some(backend) = self.info.backend {
            add("--backend", backend.to_string());
        }
        for fault in &self.last().faults {
            add("--inject", format!("{fault}@{}", self.file.last_name()));
        }
        if self.info.tolerance != Tolerance::Derived {
            add("--tolerance", self.info.tolerance.to_string());
        }
        if self.sequence.len() > 1 {
            add("--jobs", "1".into());
        }
        shell_command(&words)
    }

    /// Writes the README and the rule into `folder`, and returns the remarks.
    pub fn write(self, folder: &Path) -> io::Result<Vec<String>> {
        let mut text = format!("# {}\n\n{}", self.title(), indented(&self.versions().join("\n")));
        if let Some(failure) = self.verdict.failure() {
            text += &format!("\n## What happens\n\n{}", indented(&describe(failure)));
        }
        text += "\n## To see it\n\n";
        if self.has_program {
            let data = if folder.join(DATA_FILE).exists() {
                format!(", with its arrays in `{DATA_FILE}`,")
            } else {
                String::new()
            };
            text += &format!(
                "`{SOURCE_FILE}`{data} exits with 1 while the fault shows, and with 0 on a right library:\n\n"
            );
            text += &format!("{}\n", indented(&self.build_command()));
        }
        let matrices: String = self.file.matrices.iter().map(|name| format!(" and `{name}`")).collect();
        text += &format!(
            "With sparse-test, from `{CASE_FILE}`{matrices}:\n\n{}",
            indented(&self.suite_command())
        );
        if !self.remarks.is_empty() {
            text += &format!("\nNotes:\n\n{}", indented(&self.remarks.join("\n")));
        }
        text += &format!(
            "\nIt comes from this case, with seed {}:\n\n{}",
            self.info.seed,
            indented(&self.original.name)
        );

        if let Some(rule) = &self.rule {
            rule.write(folder)?;
            text += &format!(
                "\n## To set it aside\n\n{}\n\n{}",
                Rule::usage(),
                indented(&rule.text())
            );
        }
        fs::write(folder.join("README.md"), text)?;
        Ok(self.remarks)
    }
}

/// Returns a failure's message, with its attribution, its calls and its backtrace.
fn describe(failure: &Failure) -> String {
    let mut message = failure.message.clone();
    if let Some(mismatch) = &failure.mismatch {
        // Our other tolerance means nothing to the reader of a bug report.
        message = message.replace(&tolerance_remark(mismatch), "");
    }
    format!(
        "{}\n{}\n{}",
        message.trim_end_matches('\n'),
        attribution(failure),
        calls_and_frames(failure)
    )
}
