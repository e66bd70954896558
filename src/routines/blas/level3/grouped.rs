//! gemm_grouped_batched and its `_ex`. As upstream has it, `stride_x` counts the groups.

use super::groups::{Group, GroupArrays, Matrices};
use super::product::{Product, TYPES};
use crate::api::blas::grouped::{
    rocblas_dgemm_grouped_batched, rocblas_gemm_grouped_batched_ex, rocblas_sgemm_grouped_batched,
};
use crate::api::call::{Algorithm, Call, Object, Pointer};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Runner, Test};
use crate::reference::sums::Sums;
use crate::routines::blas::Typing;
use crate::routines::blas::early::Early;
use crate::routines::blas::operands::Matrix;
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sums::SumOfProducts;
use crate::suite::field::Field;

/// About what a group costs on the host, without its matrices, in decoded values.
const GROUP_OVERHEAD: usize = 32;

/// What only the `_ex` function has.
#[derive(Clone, Copy)]
struct Extension {
    d_type: DataType,
    algo: Algorithm,
    flags: i64,
}

pub struct Grouped {
    setup: Setup,
    extension: Option<Extension>,
    group_count: i64,
    /// Of the first group, as are the size and the scalars.
    product: Product,
    size: i64,
    alpha: Scalar,
    beta: Scalar,
    /// Without it, D is C.
    d: Option<Matrix>,
    integer_type: DataType,
    sums: SumOfProducts,
}

impl Grouped {
    pub fn declare(fields: &mut Fields, typing: Typing) -> Box<dyn Test> {
        let [a_type, b_type, c_type, d_type, compute_type] = typing.types(fields, TYPES);
        let is_ex = typing == Typing::Ex;
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, mut setup| {
            // One group's zero alpha says nothing about the arrays that all groups share.
            setup.omits_unread = false;
            Self {
                setup,
                extension: is_ex.then(|| Extension {
                    d_type,
                    algo: fields.algorithm(Field::Algo),
                    flags: super::solutions::declare_flags(fields),
                }),
                group_count: if setup.is_bad_arg {
                    2
                } else {
                    fields.integer(Field::StrideX).max(-1)
                },
                product: Product::declare(fields, &setup, Field::M, [a_type, b_type, c_type]),
                size: fields.integer(Field::BatchCount),
                alpha: Scalar::alpha(fields, &setup, compute_type),
                beta: Scalar::beta(fields, &setup, compute_type),
                d: (is_ex && fields.flag(Field::Outofplace)).then(|| Matrix::d(fields, &setup, d_type)),
                integer_type: fields.variant().width.integer_type(),
                sums: SumOfProducts::declare(fields, a_type, compute_type, c_type),
            }
        })
    }

    fn call(&self, handle: Object, arrays: GroupArrays, [a, b, c, d]: [Pointer; 4]) -> Call {
        let (product, group_count) = (&self.product, self.group_count);
        if let Some(Extension { d_type, algo, flags }) = self.extension {
            return rocblas_gemm_grouped_batched_ex(rocblas_gemm_grouped_batched_ex {
                handle,
                transa_array: arrays.transa,
                transb_array: arrays.transb,
                m_array: arrays.m,
                n_array: arrays.n,
                k_array: arrays.k,
                alpha_array: arrays.alpha,
                Aarray: a,
                a_type: product.a.ty(),
                lda_array: arrays.lda,
                Barray: b,
                b_type: product.b.ty(),
                ldb_array: arrays.ldb,
                beta_array: arrays.beta,
                Carray: c,
                c_type: product.c.ty(),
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
        match product.a.ty() {
            DataType::F32 => rocblas_sgemm_grouped_batched(arguments),
            _ => rocblas_dgemm_grouped_batched(arguments),
        }
    }
}

impl Test for Grouped {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (product, alpha, beta) = (&self.product, &self.alpha, &self.beta);
        if let Some(early) = self.setup.early(&[self.group_count], false) {
            return self.setup.returns_early(device, checks, early, |session| {
                let arrays = GroupArrays {
                    alpha: alpha.unneeded(session)?,
                    beta: beta.unneeded(session)?,
                    ..GroupArrays::NULL
                };
                Ok(self.call(session.handle, arrays, [Pointer::NULL; 4]))
            });
        }
        inputs.reserve(
            DataType::I8,
            0,
            (self.group_count as usize).saturating_mul(GROUP_OVERHEAD),
        )?;
        let group = |index| {
            Group::new(
                index,
                product,
                self.d.as_ref().unwrap_or(&product.c),
                self.size,
                alpha.value,
                beta.value,
            )
        };
        let groups = Vec::from_iter((0..self.group_count as usize).map(group));
        if !groups.iter().all(Group::is_valid) {
            return self.setup.returns_early(device, checks, Early::InvalidSize, |session| {
                let arrays = GroupArrays::pass(session, &groups, self.integer_type, alpha.ty)?;
                // Groups are checked in order, and a valid one needs its matrices.
                let [a, b, c, d] = ["A", "B", "C", "D"].map(|name| session.scratch(name, 1));
                Ok(self.call(session.handle, arrays, [a?, b?, c?, d?]))
            });
        }

        let (arithmetic, longest_sum) = (
            self.sums.on(device),
            groups.iter().map(|group| group.k).max().unwrap_or(0),
        );
        let a_content = alpha.multiplies_sums(inputs, device, longest_sum, arithmetic);
        let a = Matrices::new(inputs, &product.a, &groups, |group| group.a, a_content)?;
        let b = Matrices::new(inputs, &product.b, &groups, |group| group.b, alpha.multiplies(device))?;
        let c = Matrices::new(
            inputs,
            &product.c,
            &groups,
            |group| group.c,
            Content::unless_zero(beta.value),
        )?;
        let d = self
            .d
            .map(|d| Matrices::new(inputs, &d, &groups, |group| group.d, Content::Unread))
            .transpose()?;
        let outputs = self.setup.run(inputs, device, |session| {
            let arrays = GroupArrays::pass(session, &groups, self.integer_type, alpha.ty)?;
            let (a, b) = (a.pass(session, Role::Input)?, b.pass(session, Role::Input)?);
            let c = c.pass(session, if d.is_some() { Role::Input } else { Role::Output })?;
            let d = d.as_ref().map_or(Ok(c), |d| d.pass(session, Role::Output))?;
            self.setup.compute(
                session,
                self.call(session.handle, arrays, [a, b, c, d].map(|passed| passed.pointers)),
            )?;
            session.read(d.elements)
        })?;

        let mut start = 0;
        for (index, (group, operand)) in groups.iter().zip(&d.as_ref().unwrap_or(&c).groups).enumerate() {
            let bytes = start..start + operand.array.bytes.len();
            start = bytes.end;
            let part = |output: &Output| output.slice(bytes.clone());
            checks.compare_operand(operand, &Vec::from_iter(outputs.iter().map(part)), |member| {
                let [a, b, c] = [&a, &b, &c].map(|matrices| matrices.groups[index].values_at(member));
                Sums::product(&a.apply(group.trans_a), &b.apply(group.trans_b))
                    .update(group.alpha, group.beta, c)
                    .within(arithmetic)
            })?;
        }
        Ok(())
    }
}
