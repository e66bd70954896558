//! Handles the result of dot, asum, nrm2, iamax and iamin, which is one number for each problem of a batch.

use crate::api::call::{Call, Pointer};
use crate::data::dense::Dense;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{Batch, CaseResult, Checks, Content, Inputs, Operand, Output, Runner, Session};
use crate::reference::compare::Expected;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::setup::{CaptureMode, Setup};

/// The setup and the result type of a reduction.
pub struct Reduction {
    pub setup: Setup,
    pub result_type: DataType,
}

impl Reduction {
    pub fn declare(fields: &mut Fields, result_type: DataType) -> Self {
        Self {
            setup: Setup::declare(fields, CaptureMode::Device),
            result_type,
        }
    }

    /// Generates the array for the results, which is contiguous in every form.
    fn generate_results(&self, inputs: &mut Inputs) -> CaseResult<Operand> {
        let batch = Batch {
            batching: Batching::Strided,
            count: self.setup.batch_count.max(1) as usize,
            stride: 1,
        };
        Operand::batch(
            inputs,
            "result",
            self.result_type,
            View::vector(1, 1),
            Content::Unread,
            batch,
        )
    }

    /// Makes the call that `call` builds, and returns the array for the results and what each session left in it.
    ///
    /// `call` is given the pointer to that array.
    pub fn compute(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        call: impl Fn(&mut Session, Pointer) -> CaseResult<Call> + Sync,
    ) -> CaseResult<(Operand, Vec<Output>)> {
        let results = self.generate_results(inputs)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let results = results.upload_to(session, Role::Output, session.mode)?;
            let call = call(session, results)?;
            self.setup.compute(session, call)?;
            session.read(results)
        })?;
        Ok((results, outputs))
    }

    /// Checks a call with empty vectors or an empty batch.
    ///
    /// Empty vectors may be null, and give zero. An empty batch writes no result, but its pointer may not be null.
    pub fn run_empty(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
        call: impl Fn(&mut Session, Pointer) -> CaseResult<Call> + Sync,
    ) -> CaseResult {
        if self.setup.batch_count > 0 {
            let (results, outputs) = self.compute(inputs, runner, call)?;
            return checks.compare_operand(&results, &outputs, |_| Expected::exactly(Dense::zeros(1, 1)));
        }
        let results = self.generate_results(inputs)?;
        self.setup
            .expect_early_return(runner, checks, EarlyReturn::QuickReturn, |session| {
                let results = results.upload_to(session, Role::Input, session.mode)?;
                call(session, results)
            })
    }
}
