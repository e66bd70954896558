//! The lines that start a run: the machine, the libraries and the selection.

use crate::cases::shard::Shard;
use crate::report::console::printer::{Printer, Tag};
use crate::report::counted;
use crate::report::event::RunInfo;
use crate::report::run_summary::NO_GPU_WARNING;

/// Prints everything up to GoogleTest's `Running N tests` line.
pub fn print(printer: &mut Printer, run: &RunInfo) {
    for line in describe_run(run) {
        printer.line(&line);
    }
    print_selection(printer, run);
}

/// Returns the lines that name the program, the machine, the libraries and the suites.
pub fn describe_run(run: &RunInfo) -> Vec<String> {
    let mut lines = vec![format!("{} on {}", run.program, run.host)];
    if run.is_on_host() {
        lines.push(format!("Backend: host; {NO_GPU_WARNING}"));
    } else {
        if let Some(backend) = run.backend {
            lines.push(format!("Backend: {backend}"));
        }
        for device in &run.devices {
            let gibibytes = device.memory as f64 / f64::from(1 << 30);
            lines.push(format!(
                "Device: {} ({}), {gibibytes:.1} GiB, {}",
                device.name,
                device.architecture,
                device.versions()
            ));
        }
    }
    for library in &run.libraries {
        if let Some(path) = &library.path {
            let path = path.display();
            lines.push(format!("Library: {} {} from {path}", library.name, library.version));
        }
    }
    lines.push(format!("Suites: {}; seed {}", run.suites, run.seed));
    lines
}

/// Prints GoogleTest's own lines about the selection.
fn print_selection(printer: &mut Printer, run: &RunInfo) {
    if run.filter != "*" {
        printer.line(&format!("Note: Google Test filter = {}", run.filter));
    }
    if run.shard != Shard::WHOLE {
        let number = run.shard.index + 1;
        printer.line(&format!("Note: This is test shard {number} of {}.", run.shard.total));
    }
    if let Some(seed) = run.shuffle_seed {
        printer.line(&format!("Note: Randomizing tests' orders with a seed of {seed} ."));
    }
    let tests = if run.is_open_ended {
        "tests".into()
    } else {
        counted(run.selected, "test")
    };
    let test_suites = counted(run.test_suites, "test suite");
    printer.tagged(Tag::SEPARATOR, &format!("Running {tests} from {test_suites}."));
}
