//! Tests that syrk and herk stay within the workspace that they ask for, when a batch needs several launches.

use super::syrk_herk_syr2k_her2k::RankK;
use crate::api::blas::Conjugation;
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::harness::parameters::Fields;
use crate::harness::routine::{Declare, Routine};
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::blas::routine;
use crate::suite::field::Field::{self, AType, Alpha, Beta, K, Lda, Ldc, N, StrideA, StrideC, TransA, Uplo};

/// The canaries. Each has the type that its name stands for, whatever its suite says.
pub const CANARY_ROUTINES: &[&Routine] = &[
    &canary("syrk_workspace_canary", |fields| Canary::declare(fields, DataType::F32)),
    &canary("herk_workspace_canary", |fields| Canary::declare(fields, DataType::C32)),
    &canary("dsyrk_workspace_canary", |fields| {
        Canary::declare(fields, DataType::F64)
    }),
    &canary("zherk_workspace_canary", |fields| {
        Canary::declare(fields, DataType::C64)
    }),
];

const fn canary(name: &'static str, declare: Declare) -> Routine {
    routine(name, "pre_checkin", declare)
        .in_test_suite("syrk_herk_workspace_gtest")
        .forms(&[Batching::Batched, Batching::Strided])
        .unexplored()
        .named(|name| {
            name.field(Field::Function);
        })
}

/// Runs an update in which all problems of the batch share A, with a guarded workspace of the exact size.
struct Canary {
    update: Box<dyn Test>,
}

impl Canary {
    fn declare(fields: &mut Fields, ty: DataType) -> Box<dyn Test> {
        let (conjugation, operation) = if ty.is_complex() {
            (Conjugation::Conjugate, b'C')
        } else {
            (Conjugation::Plain, b'T')
        };
        let n = fields.integer(N);
        let k = fields.integer(K);
        fields.fix_type(AType, ty);
        fields.fix(TransA, operation);
        fields.fix(Uplo, b'U');
        for (field, value) in [
            (Alpha, 1),
            (Beta, 1),
            (Lda, k),
            (Ldc, n),
            (StrideA, 0),
            (StrideC, n.saturating_mul(n)),
        ] {
            fields.fix(field, value);
        }
        Box::new(Self {
            update: RankK::declare_with_shared_factor(fields, conjugation),
        })
    }
}

impl Test for Canary {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        runner.execution.has_exact_workspace = true;
        runner.execution.wants_device_mode = false;
        self.update.run(inputs, runner, checks)
    }
}
