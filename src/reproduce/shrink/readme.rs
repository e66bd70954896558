//! `README.md`: a case's fault, ready to paste into a bug report.

use std::path::Path;
use std::{fs, io};

use super::case_file::CaseFile;
use super::rule::Rule;
use super::specimen::Specimen;
use super::{CASE_FILE, Origin};
use crate::device::backend::BackendKind;
use crate::os::quote;
use crate::report::event::{CaseEvent, RunInfo};
use crate::report::failure_text::{attribution, calls_and_frames};
use crate::reproduce::program::{DATA_FILE, SOURCE_FILE};
use crate::run::variables::command_prefix;
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::verdict::{Cause, Tolerance, Verdict};

pub struct Readme<'a> {
    info: &'a RunInfo,
    sequence: &'a [Specimen<'a>],
    file: &'a CaseFile,
    /// As its run reported it.
    original: &'a CaseEvent,
    /// Of the case that was written.
    verdict: &'a Verdict,
    has_program: bool,
    rule: Option<Rule>,
    remarks: Vec<String>,
}

/// As a block of code, so that nothing in it is taken for Markdown.
fn indented(text: &str) -> String {
    String::from_iter(text.trim_end().split(['\n', '\r']).map(|line| format!("    {line}\n")))
}

impl<'a> Readme<'a> {
    pub fn new(
        origin: &Origin<'a>,
        sequence: &'a [Specimen],
        file: &'a CaseFile,
        original: &'a CaseEvent,
        verdict: &'a Verdict,
    ) -> Self {
        Self {
            info: origin.info,
            sequence,
            file,
            original,
            verdict,
            has_program: false,
            rule: None,
            remarks: Vec::new(),
        }
    }

    fn last(&self) -> &Specimen<'a> {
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

    fn versions(&self) -> Vec<String> {
        let libraries = self
            .info
            .libraries
            .iter()
            .map(|library| format!("{} {}", library.name, library.version));
        let devices = self
            .info
            .devices
            .iter()
            .take(1)
            .map(|device| match self.info.is_on_host() {
                true => "no GPU: the built-in CPU library".into(),
                false => format!("{} ({}), driver {}", device.name, device.architecture, device.driver),
            });
        libraries
            .chain(devices)
            .chain([format!("{} on {}", self.info.program, std::env::consts::OS)])
            .collect()
    }

    /// `write` makes the program from the verdict and a heading, and gives a remark or the reason why it cannot.
    pub fn with_program(mut self, write: impl FnOnce(&Verdict, Vec<String>) -> Result<String, String>) -> Self {
        let heading = vec![
            format!("{}.", self.title()),
            format!("Seen with {}.", self.versions().join("; ")),
        ];
        let remark = write(self.verdict, heading).inspect(|_| self.has_program = true);
        self.remarks
            .push(remark.unwrap_or_else(|reason| format!("There is no {SOURCE_FILE}: {}.", reason.replace('\n', " "))));
        let case = self.last();
        let asks = |field| case.reads(field) && case.record.int(field) > i64::from(field != Field::RepeatabilityCheck);
        let gaps = [
            (
                !case.drills.is_empty(),
                "The fault was injected, and the program does not have it.",
            ),
            (
                asks(Field::Threads) || asks(Field::Streams),
                "The case has several threads, and the program has one.",
            ),
            (
                asks(Field::RepeatabilityCheck),
                "The case compares the bits of repeated calls, and the program does not.",
            ),
            (
                self.info.tolerance != Tolerance::Derived,
                "The program has the derived bounds, and not upstream's.",
            ),
        ];
        let gaps = Vec::from_iter(
            gaps.into_iter()
                .filter(|(holds, _)| *holds && self.has_program)
                .map(|(_, gap)| gap.into()),
        );
        self.remarks.extend(gaps);
        self.remarks.retain(|remark| !remark.is_empty());
        self
    }

    pub fn with_remarks(mut self, remarks: Vec<String>) -> Self {
        self.remarks.splice(0..0, remarks);
        self
    }

    pub fn with_rule(self, rule: Option<Rule>) -> Self {
        Self { rule, ..self }
    }

    fn build_command(&self) -> String {
        let has = |library| self.sequence.iter().any(|case| case.record.library() == library);
        let is_named = |name: &str| self.info.libraries.iter().any(|library| library.name == name);
        let libraries = [
            (Library::Sparse, "cuSPARSE", " -lcusparse", " -lhipsparse"),
            (Library::Blas, "cuBLAS", " -lcublas", " -lrocblas"),
        ];
        let libraries = libraries.into_iter().filter(|(library, ..)| has(*library));
        let libraries =
            String::from_iter(libraries.map(|(_, name, nvidia, amd)| if is_named(name) { nvidia } else { amd }));
        match self.info.backend {
            Some(BackendKind::Cuda) => format!("nvcc {SOURCE_FILE}{libraries} -o repro && ./repro"),
            Some(BackendKind::Hip | BackendKind::Host) | None => format!(
                "rocm=${{ROCM_PATH:-/opt/rocm}}\ncc -D__HIP_PLATFORM_AMD__ -I\"$rocm/include\" {SOURCE_FILE} -L\"$rocm/lib\"{libraries} -lamdhip64 -lm -o repro\n\
                 LD_LIBRARY_PATH=\"$rocm/lib\" ./repro"
            ),
        }
    }

    fn suite_command(&self) -> String {
        let mut words = vec!["sparse-test".to_owned()];
        let mut push = |flag: &str, value: String| words.extend([flag.into(), value]);
        match self.file.records_out_of_turn() {
            Some(records) => {
                records.into_iter().for_each(|record| push("--from", record));
                push("--matrices-dir", ".".into());
            }
            None => push("--yaml", CASE_FILE.into()),
        }
        self.info
            .backend
            .into_iter()
            .for_each(|backend| push("--backend", backend.to_string()));
        self.last()
            .drills
            .iter()
            .for_each(|drill| push("--inject", format!("{drill}@{}", self.file.last_name())));
        (self.info.tolerance != Tolerance::Derived).then(|| push("--tolerance", self.info.tolerance.to_string()));
        (self.sequence.len() > 1).then(|| push("--jobs", "1".into()));
        command_prefix() + &Vec::from_iter(words.iter().map(|word| quote(word))).join(" ")
    }

    /// Gives the remarks.
    pub fn write(self, folder: &Path) -> io::Result<Vec<String>> {
        let mut text = format!("# {}\n\n{}", self.title(), indented(&self.versions().join("\n")));
        if let Some(failure) = self.verdict.failure() {
            // Upstream's tolerance is nothing to the reader of a bug report.
            let message =
                Vec::from_iter(failure.message.lines().filter(|line| !line.starts_with("--tolerance"))).join("\n");
            let details = format!("{message}\n{}\n{}", attribution(failure), calls_and_frames(failure));
            text += &format!("\n## What happens\n\n{}", indented(&details));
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
        let matrices = String::from_iter(self.file.matrices.iter().map(|name| format!(" and `{name}`")));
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
        fs::write(folder.join("README.md"), text).map(|()| self.remarks)
    }
}
