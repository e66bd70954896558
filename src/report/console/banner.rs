//! The lines that start a run: the machine, the libraries and the selection.

use super::printer::{Printer, Tag};
use crate::cases::shard::Shard;
use crate::report::counted;
use crate::report::event::RunInfo;
use crate::report::run_summary::NO_GPU_WARNING;

/// Prints everything up to GoogleTest's `Running N tests` line.
pub fn print(printer: &mut Printer, run: &RunInfo) {
    printer.line(&format!("{} on {}", run.program, run.host));
    print_machine(printer, run);
    print_selection(printer, run);
}

fn print_machine(printer: &mut Printer, run: &RunInfo) {
    if run.is_on_host() {
        printer.line(&format!("Backend: host; {NO_GPU_WARNING}"));
    } else {
        if let Some(backend) = run.backend {
            printer.line(&format!("Backend: {backend}"));
        }
        for device in &run.devices {
            let gibibytes = device.memory as f64 / f64::from(1 << 30);
            printer.line(&format!(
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
            printer.line(&format!("Library: {} {} from {path}", library.name, library.version));
        }
    }
}

fn print_selection(printer: &mut Printer, run: &RunInfo) {
    printer.line(&format!("Suites: {}; seed {}", run.suites, run.seed));
    // The rest are GoogleTest's own lines.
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
