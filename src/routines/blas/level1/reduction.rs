//! What dot, asum, nrm2, iamax and iamin share: one number from each member of a batch.

use crate::api::call::{Call, Pointer};
use crate::data::dense::Dense;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::data::view::View;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{Batch, CaseResult, Checks, Content, Inputs, Operand, Output, Runner, Session};
use crate::reference::compare::Expected;
use crate::routines::blas::early::Early;
use crate::routines::blas::setup::{CaptureMode, Setup};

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

    /// They lie side by side in every form.
    fn results(&self, inputs: &mut Inputs) -> CaseResult<Operand> {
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

    /// `call` is given the place for the results.
    pub fn run(
        &self,
        inputs: &mut Inputs,
        device: &mut Runner,
        checks: &mut Checks,
        call: impl Fn(&mut Session, Pointer) -> CaseResult<Call> + Sync,
        expected: impl Fn(usize) -> Expected + Sync,
    ) -> CaseResult {
        let (results, outputs) = self.compute(inputs, device, call)?;
        checks.compare_operand(&results, &outputs, expected)
    }

    /// As `run`, but gives the results' place and what each run left there.
    pub fn compute(
        &self,
        inputs: &mut Inputs,
        device: &mut Runner,
        call: impl Fn(&mut Session, Pointer) -> CaseResult<Call> + Sync,
    ) -> CaseResult<(Operand, Vec<Output>)> {
        let results = self.results(inputs)?;
        let outputs = self.setup.run(inputs, device, |session| {
            let results = results.upload_to(session, Role::Output, session.mode)?;
            let call = call(session, results)?;
            self.setup.compute(session, call)?;
            session.read(results)
        })?;
        Ok((results, outputs))
    }

    /// Empty vectors may be null, and give zero. An empty batch gives nothing, though its place may not be null.
    pub fn run_on_nothing(
        &self,
        inputs: &mut Inputs,
        device: &mut Runner,
        checks: &mut Checks,
        call: impl Fn(&mut Session, Pointer) -> CaseResult<Call> + Sync,
    ) -> CaseResult {
        if self.setup.batch_count > 0 {
            return self.run(inputs, device, checks, call, |_| Expected::exactly(Dense::zeros(1, 1)));
        }
        let results = self.results(inputs)?;
        self.setup.returns_early(device, checks, Early::QuickReturn, |session| {
            let results = results.upload_to(session, Role::Input, session.mode)?;
            call(session, results)
        })
    }
}
