//! The engine that runs one case inside a worker, and the interface that routines are written against.
//!
//! # A routine
//!
//! A routine reads its parameters from [`parameters::Fields`] into a struct that implements [`Test`]. It then generates
//! data with [`Inputs`], makes its calls in a [`Session`] that the [`Runner`] opens, and compares the results through
//! [`Checks`]:
//!
//! ```ignore
//! impl Test for Scal {
//!     fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
//!         let x = Operand::new(inputs, "x", self.ty, View::vector(self.n, 1), Content::Random)?;
//!         let outputs = runner.run(|session| {
//!             let alpha = session.scalar("alpha", self.ty, self.alpha)?;
//!             let x = x.upload(session, Role::Output)?;
//!             session.compute(self.call(session.handle, alpha, x))?;
//!             session.read(x)
//!         })?;
//!         checks.compare_formula(&x, &outputs, |batch_index| {
//!             Formula::of(x.at(batch_index)).scaled(self.alpha).within(self.ty)
//!         })
//!     }
//! }
//! ```
//!
//! # The life of a case
//!
//! [`Harness::run`] takes a record through these steps. One pass through them is an *attempt*.
//!
//! 1. **Declare** (`declare`, `parameters`). The routine reads its fields. A value that it cannot use makes the case a
//!    skip.
//! 2. **Set up** (`inputs`, `operand`, `matrix_source`). The routine generates its data from the case's seed.
//! 3. **Call** (`runner`, `session`). The runner takes the device and opens a session for each pointer mode, thread,
//!    repetition and further device (`repetitions`, `device_set`). Each session uploads guarded buffers, makes the
//!    calls, reads the outputs and checks the guards.
//! 4. **Compare** (`checks`, `comparison`). With the device released, the routine computes its reference and compares.
//! 5. **Decide** (`executor`). How the routine ended and what the sessions found go to `verdict::judge::decide`.
//!
//! A case may get a second attempt (`follow_ups`): alone on the device if it failed beside other cases, with the
//! workarounds of the known bugs that it met, or to be timed.
//!
//! # Variations
//!
//! The steps above are the same for every attempt, and routines cannot tell the variations apart:
//!
//! - A dry run (`dry_run`) replaces the `Caller`, which makes the calls, and the `Comparator`, which judges results.
//! - An [`observer::Observer`] is told what happens at a few hook points. Fault injection is one. The others, in
//!   `reproduce`, record the case as a C program and dump its data. An ordinary attempt has no observers.
//!
//! # Invariants
//!
//! - A routine never decides a verdict. It returns a [`CaseResult`], and damage to the device is kept by the runner, so
//!   that a routine cannot lose it.
//! - A case's data depend only on its seed and on the order in which it asks for random values, and never on the number
//!   of threads.
//! - The [`Monitor`] hears of each stage and call before it starts, so that a crash can be charged to it.
//! - A fault that a known bug explains is recorded (`bug_matcher`), and the case goes on to its other checks.
//!
//! # Locks
//!
//! A worker runs several cases at once, one on each thread. A case takes these locks, in this order:
//!
//! 1. The memory budget (`memory`), from the time that it needs much memory to the end of its attempt. Small cases
//!    never take it.
//! 2. A slot of the device, or the whole device (`device_lock`), for the whole of [`Runner::run`]. If the device can no
//!    longer be trusted, it is never released, so that no other case is blamed for its state.
//! 3. In a slot, the library (`library_lock`), from a call that may start work on the device until just before the
//!    next wait or large copy.
//!
//! The locks of the matrix cache (`matrices`) and of `bug_matcher` are brief, and nothing is taken while they are held.

mod attempt;
mod bug_matcher;
mod caller;
mod case_error;
mod checks;
mod comparison;
mod declare;
mod device_lock;
mod device_set;
mod dry_run;
mod environment;
mod execution;
mod executor;
pub mod fault_injection;
mod fault_injector;
mod follow_ups;
mod inputs;
mod leaks;
mod library_lock;
pub mod matrices;
mod matrix_source;
mod memory;
pub mod observer;
mod operand;
mod output;
pub mod parameters;
mod progress;
mod repetitions;
pub mod routine;
mod runner;
mod scaling;
mod session;
mod settings;
mod step_outputs;

pub use case_error::{BadMatrixFile, CaseError, CaseResult};
pub use checks::Checks;
pub use comparison::tolerance_remark;
pub use declare::{declarations, declared_fields};
pub use environment::Environment;
pub use execution::{Devices, Execution};
pub use executor::Harness;
pub use inputs::Inputs;
pub use matrix_source::{MatrixSource, PatternUnit, reserve_blocks, reserve_whole_blocks};
pub use operand::{Batch, Content, Operand};
pub use output::{Output, OutputDetails, Part, Positions, ReadId};
pub use progress::{Monitor, Stage};
pub use runner::Runner;
pub use scaling::Homogeneity;
pub use session::Session;
pub use settings::{Instructions, ProgramPurpose, ProgramRequest, Risk, Settings};

/// A case of a routine, with its parameters read.
pub trait Test {
    /// Generates the inputs, calls the library, and compares its outputs with the reference.
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult;
}
