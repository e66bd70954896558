//! Finds the C functions that a case calls, by running it on the CPU backend.
//!
//! No table says what a case calls, because that depends on its types and options.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::cpu_backend::CpuBackend;
use crate::data::options::PointerMode;
use crate::device::backend::BackendKind;
use crate::device::buffers::LateWrite;
use crate::device::gpu::Device;
use crate::harness::{BadMatrixFile, Harness, Instructions, Monitor, Settings, Stage};
use crate::routines::Form;
use crate::suite::record::Record;
use crate::verdict::expectations::{Installation, LibraryExpectations};
use crate::verdict::rules::Rules;

/// A harness on the CPU backend, which runs cases only to see their calls.
pub struct CallFinder(Harness);

impl CallFinder {
    pub fn new(rules: &'static Rules) -> Self {
        let device = Device::open(Arc::new(CpuBackend::default()), 0).expect("the CPU backend always opens");
        let machine = Installation {
            backend: BackendKind::Host,
            libraries: &[],
            device: &device.info,
            runner: "",
        };
        let expectations = LibraryExpectations::new(rules, machine);
        let settings = Settings {
            memory: crate::os::available_memory(),
            threads: 1,
            ..Settings::default()
        };
        Self(Harness::new(device, expectations, settings))
    }

    /// Runs a case, and returns the symbols that it called, whatever its verdict. It fails if a matrix cannot be read.
    pub fn symbols_called(
        &self,
        form: &Form,
        record: Record,
        instructions: &Instructions,
    ) -> Result<BTreeSet<String>, BadMatrixFile> {
        let symbols = Symbols::default();
        self.0.run(form, record, instructions, &symbols)?;
        Ok(symbols.0.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The monitor that collects the symbol of each call.
#[derive(Default)]
struct Symbols(Mutex<BTreeSet<String>>);

impl Monitor for Symbols {
    fn calling(&self, line: &str) {
        let symbol = line.split_once('(').map_or(line, |(symbol, _)| symbol);
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(symbol.into());
    }

    fn enter(&self, _: Stage) {}

    fn open_session(&self, _: PointerMode) {}

    fn take_output(&self) -> String {
        String::new()
    }

    fn report_late_write(&self, _: LateWrite) {}
}
