//! Sequences of calls on one descriptor or info object, as an application makes them that keeps its objects.
//!
//! A case lists its steps in the fields `step1` to `step16`. Each step changes one thing, computes a result, and checks
//! it. `steps` is the state machine: it works out the matrix of each turn, and whether the headers ask for a new analysis.
//! So every list of steps is valid, which lets `explore` draw them at random and `shrink` remove any of them.
//!
//! | File | The object that is kept |
//! |---|---|
//! | `descriptor` | A sparse matrix descriptor, with the dense and solver descriptors of SpMV, SpMM, SpSV and SpSM |
//! | `info` | The info object of a typed solver or of a factorisation |

mod descriptor;
mod info;
mod steps;
mod versions;

use steps::Turn;

use super::generic::common::formats::{Coo, Csc, Csr};
use super::level2::{
    bsrsv2::{BSRSV2, Bsrsv2},
    csrsv2::{CSRSV2, Csrsv2},
};
use super::level3::{
    bsrsm2::{BSRSM2, Bsrsm2},
    csrsm2::{CSRSM2, Csrsm2},
};
use super::precond::csric02_bsric02::{BSRIC02, CSRIC02, Cholesky};
use super::precond::csrilu02_bsrilu02::{BSRILU02, CSRILU02, Lu};
use super::{routine, typed};
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Output, Runner, Session};
use crate::routines::Routine;
use crate::suite::field::{Field, Role};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &descriptor::entry::<Csr>("spmat_csr_sequence"),
    &descriptor::entry::<Csc>("spmat_csc_sequence"),
    &descriptor::entry::<Coo>("spmat_coo_sequence"),
    &info_entry("csrsv2_sequence", &CSRSV2, |fields| info::solves(fields, &Csrsv2)),
    &info_entry("bsrsv2_sequence", &BSRSV2, |fields| info::solves(fields, &Bsrsv2)),
    &info_entry("csrsm2_sequence", &CSRSM2, |fields| info::solves(fields, &Csrsm2)),
    &info_entry("bsrsm2_sequence", &BSRSM2, |fields| info::solves(fields, &Bsrsm2)),
    &info_entry("csric02_sequence", &CSRIC02, |fields| {
        info::factorisations(fields, Cholesky::csr)
    }),
    &info_entry("bsric02_sequence", &BSRIC02, |fields| {
        info::factorisations(fields, Cholesky::bsr)
    }),
    &info_entry("csrilu02_sequence", &CSRILU02, |fields| {
        info::factorisations(fields, Lu::csr)
    }),
    &info_entry("bsrilu02_sequence", &BSRILU02, |fields| {
        info::factorisations(fields, Lu::bsr)
    }),
];

const fn info_entry(name: &'static str, single: &Routine, declare: Declare) -> Routine {
    routine(name, single.group, declare)
        .sequence_of(single.name)
        .ours()
        .named(write_name)
}

fn write_name(name: &mut Name) {
    typed(name, &[Field::M]);
    for field in Role::Step.fields() {
        name.field_if(name.record.flag(field), field);
    }
}

/// The operands of one turn, and the calls that it makes on the objects `Kept`.
trait Computation<Kept>: Sync {
    /// Makes the turn's calls. Returns the result, unless a zero pivot leaves none.
    fn run(&self, session: &mut Session, turn: &Turn, kept: &mut Kept) -> CaseResult<Option<Output>>;

    fn compare(&self, runner: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult;
}

/// Runs the computation of each turn on the objects that `create` returns, and checks the results.
fn run_turns<Kept>(
    runner: &mut Runner,
    checks: &mut Checks,
    turns: &[Turn],
    computations: &[impl Computation<Kept>],
    create: impl Fn(&mut Session) -> CaseResult<Kept> + Sync,
) -> CaseResult {
    let place = |index: usize| {
        format!(
            "\nthis is in step {} of the sequence, `{}`",
            index + 1,
            turns[index].step
        )
    };
    let calls = |session: &mut Session| {
        let mut kept = create(session)?;
        for (index, (turn, computation)) in turns.iter().zip(computations).enumerate() {
            let output = computation.run(session, turn, &mut kept);
            if let Some(output) = output.map_err(|error| error.with_suffix(&place(index)))? {
                session.keep_step_output(index, output);
            }
        }
        Ok(())
    };
    runner.run_steps(calls, |runner, index, outputs| {
        let compared = computations[index].compare(runner, checks, outputs);
        compared.map_err(|error| error.with_suffix(&place(index)))
    })?;
    // A sequence whose matrices are all singular has checked only their pivots.
    checks.check_each_output([], |_, _| Ok(()))
}
