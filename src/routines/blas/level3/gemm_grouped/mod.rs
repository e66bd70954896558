//! Tests gemm_grouped_batched and its `_ex` form, which compute several batches of products with different shapes.
//!
//! As in upstream's suites, a case describes the first group, and its `stride_x` gives the number of groups. `groups`
//! derives the other groups, and packs them into the arrays that the functions take.

mod groups;

use groups::{Group, GroupArrays, GroupMatrices};

use super::TENSILE;
use super::gemm_problem::{GEMM_FIELDS, GEMM_TYPE_FIELDS, GemmProblem, declare_flags};
use crate::api::blas::grouped::{
    rocblas_dgemm_grouped_batched, rocblas_gemm_grouped_batched_ex, rocblas_sgemm_grouped_batched,
};
use crate::api::blas::types::GEMM_TYPES;
use crate::api::call::{Algorithm, Call, Object, Pointer};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine};
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Runner, Test};
use crate::reference::formula::Formula;
use crate::reference::tolerance::Arithmetic;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::Matrix;
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sum_of_products::SumOfProducts;
use crate::routines::blas::{Typing, has_real_type, has_types, routine};
use crate::suite::field::Field::{self, BType, BatchCount, CType, ComputeType, DType, Ldd, StrideX, TransA, TransB};

pub const GEMM_GROUPED_BATCHED: Routine = routine("gemm_grouped_batched", TENSILE, |fields| {
    GroupedGemm::declare(fields, Typing::ByLetter)
})
.unbatched()
.accepting(has_real_type)
.named(|name| {
    name.main_type().concatenated(&[TransA, TransB]);
    name.fields(GEMM_FIELDS).field(BatchCount).unmute().field(StrideX);
})
.cost_factor(COST_FACTOR)
.log(LOG_RULES);

pub const GEMM_GROUPED_BATCHED_EX: Routine = routine("gemm_grouped_batched_ex", TENSILE, |fields| {
    GroupedGemm::declare(fields, Typing::Ex)
})
.unbatched()
.accepting(|record| has_types(record, &GEMM_TYPE_FIELDS, GEMM_TYPES))
.named(|name| {
    name.main_type()
        .omit_separator()
        .concatenated(&[BType, CType, DType, ComputeType])
        .concatenated(&[TransA, TransB]);
    name.fields(GEMM_FIELDS)
        .fields(&[Ldd, BatchCount])
        .unmute()
        .field(StrideX);
})
.cost_factor(COST_FACTOR)
.log(LogRules {
    types: None,
    ..LOG_RULES
});

/// The cost of a case over that of its first group. It has a few groups, each larger than the last.
const COST_FACTOR: f64 = 64.0;

/// The log rules of both functions. Their dimensions are arrays, of which a log has only the addresses.
const LOG_RULES: LogRules = LogRules {
    is_replayable: false,
    ..LogRules::DEFAULT
};

/// The approximate host memory that a group takes without its matrices, counted in decoded values.
const GROUP_OVERHEAD: usize = 32;

/// The parameters that only the `_ex` function has.
#[derive(Clone, Copy)]
struct ExParameters {
    d_type: DataType,
    algo: Algorithm,
    flags: i64,
}

/// Computes `D = alpha * op(A) * op(B) + beta * C` for each problem of each group.
///
/// `problem`, `group_size`, `alpha` and `beta` describe the first group.
struct GroupedGemm {
    setup: Setup,
    ex: Option<ExParameters>,
    group_count: i64,
    problem: GemmProblem,
    group_size: i64,
    alpha: Scalar,
    beta: Scalar,
    /// The result of a call that is out of place. Otherwise C is passed as D too.
    d: Option<Matrix>,
    /// The type of the elements in the arrays of dimensions.
    integer_type: DataType,
    sums: SumOfProducts,
}

/// The data of a case.
struct GroupedOperands {
    a: GroupMatrices,
    b: GroupMatrices,
    c: GroupMatrices,
    d: Option<GroupMatrices>,
}

impl GroupedGemm {
    fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [a_type, b_type, c_type, d_type, compute_type] = typing.types(fields, GEMM_TYPE_FIELDS);
        let is_ex = typing == Typing::Ex;
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, mut setup| {
            // An alpha of 0 in one group does not allow a null pointer for an array that all groups share.
            setup.omits_unread = false;
            Self {
                setup,
                ex: is_ex.then(|| ExParameters {
                    d_type,
                    algo: fields.algorithm(Field::Algo),
                    flags: declare_flags(fields),
                }),
                group_count: if setup.is_bad_arg {
                    2
                } else {
                    fields.integer(StrideX).max(-1)
                },
                problem: GemmProblem::declare(fields, &setup, Field::M, [a_type, b_type, c_type]),
                group_size: fields.integer(BatchCount),
                alpha: Scalar::alpha(fields, &setup, compute_type),
                beta: Scalar::beta(fields, &setup, compute_type),
                d: (is_ex && fields.flag(Field::Outofplace)).then(|| Matrix::d(fields, &setup, d_type)),
                integer_type: fields.variant().width.integer_type(),
                sums: SumOfProducts::declare(fields, a_type, compute_type, c_type),
            }
        })
    }

    fn call(&self, handle: Object, arrays: GroupArrays, [a, b, c, d]: [Pointer; 4]) -> Call {
        let problem = &self.problem;
        let group_count = self.group_count;
        if let Some(ExParameters { d_type, algo, flags }) = self.ex {
            return rocblas_gemm_grouped_batched_ex(rocblas_gemm_grouped_batched_ex {
                handle,
                transa_array: arrays.transa,
                transb_array: arrays.transb,
                m_array: arrays.m,
                n_array: arrays.n,
                k_array: arrays.k,
                alpha_array: arrays.alpha,
                Aarray: a,
                a_type: problem.a.ty(),
                lda_array: arrays.lda,
                Barray: b,
                b_type: problem.b.ty(),
                ldb_array: arrays.ldb,
                beta_array: arrays.beta,
                Carray: c,
                c_type: problem.c.ty(),
                ldc_array: arrays.ldc,
                Darray: d,
                d_type,
                ldd_array: arrays.ldd,
                group_count,
                group_size: arrays.size,
                compute_type: self.alpha.ty,
                algo,
                flags,
            });
        }
        let arguments = rocblas_sgemm_grouped_batched {
            handle,
            transa_array: arrays.transa,
            transb_array: arrays.transb,
            m_array: arrays.m,
            n_array: arrays.n,
            k_array: arrays.k,
            alpha_array: arrays.alpha,
            Aarray: a,
            lda_array: arrays.lda,
            Barray: b,
            ldb_array: arrays.ldb,
            beta_array: arrays.beta,
            Carray: c,
            ldc_array: arrays.ldc,
            group_count,
            group_size: arrays.size,
        };
        match problem.a.ty() {
            DataType::F32 => rocblas_sgemm_grouped_batched(arguments),
            _ => rocblas_dgemm_grouped_batched(arguments),
        }
    }

    /// Derives every group from the first.
    fn groups(&self, inputs: &mut Inputs) -> CaseResult<Vec<Group>> {
        let group_count = self.group_count as usize;
        inputs.reserve(DataType::I8, 0, group_count.saturating_mul(GROUP_OVERHEAD))?;
        let d = self.d.as_ref().unwrap_or(&self.problem.c);
        let group = |index| {
            Group::new(
                index,
                &self.problem,
                d,
                self.group_size,
                self.alpha.value,
                self.beta.value,
            )
        };
        Ok((0..group_count).map(group).collect())
    }

    fn generate_operands(&self, inputs: &mut Inputs, runner: &Runner, groups: &[Group]) -> CaseResult<GroupedOperands> {
        let max_k = groups.iter().map(|group| group.k).max().unwrap_or(0);
        let a_content = self
            .alpha
            .factor_content(inputs, runner, max_k, self.sums.arithmetic(runner));
        let b_content = self.alpha.operand_content(runner);
        let c_content = Content::unless_zero(self.beta.value);
        let a = GroupMatrices::generate(inputs, &self.problem.a, groups, |group| group.a, a_content)?;
        let b = GroupMatrices::generate(inputs, &self.problem.b, groups, |group| group.b, b_content)?;
        let c = GroupMatrices::generate(inputs, &self.problem.c, groups, |group| group.c, c_content)?;
        let d = match &self.d {
            Some(d) => Some(GroupMatrices::generate(
                inputs,
                d,
                groups,
                |group| group.d,
                Content::Unread,
            )?),
            None => None,
        };
        Ok(GroupedOperands { a, b, c, d })
    }
}

impl GroupedOperands {
    /// Compares each group's part of `outputs` with its reference.
    fn compare(&self, checks: &mut Checks, groups: &[Group], arithmetic: Arithmetic, outputs: &[Output]) -> CaseResult {
        let results = &self.d.as_ref().unwrap_or(&self.c).groups;
        let mut start = 0;
        for (index, (group, result)) in groups.iter().zip(results).enumerate() {
            let bytes = start..start + result.array.bytes.len();
            start = bytes.end;
            let parts: Vec<Output> = outputs.iter().map(|output| output.slice(bytes.clone())).collect();
            let terms = [&self.a, &self.b, &self.c].map(|matrices| &matrices.groups[index]);
            checks.compare_formula(result, &parts, |batch_index| {
                let [a, b, c] = terms.map(|operand| operand.at(batch_index));
                Formula::product(a.apply(group.trans_a), b.apply(group.trans_b))
                    .update(group.alpha, group.beta, c)
                    .within(arithmetic)
            })?;
        }
        Ok(())
    }
}

impl Test for GroupedGemm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        if let Some(early) = self.setup.early_return(&[self.group_count], false) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                let arrays = GroupArrays {
                    alpha: self.alpha.placeholder(session)?,
                    beta: self.beta.placeholder(session)?,
                    ..GroupArrays::NULL
                };
                Ok(self.call(session.handle, arrays, [Pointer::NULL; 4]))
            });
        }
        let groups = self.groups(inputs)?;
        if !groups.iter().all(Group::is_valid) {
            return self
                .setup
                .expect_early_return(runner, checks, EarlyReturn::InvalidSize, |session| {
                    let arrays = GroupArrays::upload(session, &groups, self.integer_type, self.alpha.ty)?;
                    // The library checks the groups in order, and a valid one needs pointers that are not null.
                    let [a, b, c, d] = ["A", "B", "C", "D"].map(|name| session.scratch(name, 1));
                    Ok(self.call(session.handle, arrays, [a?, b?, c?, d?]))
                });
        }

        let operands = self.generate_operands(inputs, runner, &groups)?;
        let outputs = self.setup.run(inputs, runner, |session| {
            let arrays = GroupArrays::upload(session, &groups, self.integer_type, self.alpha.ty)?;
            let a = operands.a.upload(session, Role::Input)?;
            let b = operands.b.upload(session, Role::Input)?;
            let c_role = if operands.d.is_some() {
                Role::Input
            } else {
                Role::Output
            };
            let c = operands.c.upload(session, c_role)?;
            let d = match &operands.d {
                Some(d) => d.upload(session, Role::Output)?,
                None => c,
            };
            let pointers = [a, b, c, d].map(|matrices| matrices.pointers);
            self.setup
                .compute(session, self.call(session.handle, arrays, pointers))?;
            session.read(d.elements)
        })?;
        operands.compare(checks, &groups, self.sums.arithmetic(runner), &outputs)
    }
}
