//! What a routine is written against. It declares its parameters from `Fields`, and then has three things:
//! `Inputs` makes its data, a `Runner` gives it a `Session` on the device, and `Checks` compares.

mod attempt;
mod bad_arguments;
mod bug_matcher;
mod call_log;
mod calls;
mod case_error;
mod checks;
mod content;
mod devices;
mod dump;
mod execution;
mod fast_comparison;
pub mod fault_injection;
mod foresight;
mod inputs;
pub mod matrices;
mod memory;
mod mismatch;
mod operand;
mod output;
pub mod parameters;
mod progress;
pub mod routine;
mod runner;
mod session;
mod settings;
mod source;
mod timing;
mod unused_memory;
mod wrong_values;

pub use attempt::{Harness, declarations, outline};
pub use case_error::{BadMatrixFile, CaseError, CaseResult};
pub use checks::Checks;
pub use content::Content;
pub use foresight::Places;
pub use inputs::Inputs;
pub use operand::{Batch, Operand};
pub use output::{Output, Part};
pub use progress::{Monitor, Stage};
pub use runner::Runner;
pub use session::Session;
pub use settings::{Instructions, Risk, Settings};
pub use source::{MatrixSource, Seeds, reserve_blocks};
pub use wrong_values::SymptomData;

/// A case of a routine, with its parameters read.
pub trait Test {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult;
}
