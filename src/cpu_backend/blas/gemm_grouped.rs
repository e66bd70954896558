//! Implements gemm_grouped_batched and its `_ex` form, as one batched gemm for each group.

use super::level3::{check_gemm, gemm_of_any_type};
use crate::api::blas::choices::OPERATIONS;
use crate::api::blas::grouped::{
    DGEMM_GROUPED, GEMM_GROUPED_EX, GROUP_COUNT, GROUP_SIZE, K_ARRAY, LDA_ARRAY, LDB_ARRAY, LDC_ARRAY, LDD_ARRAY,
    M_ARRAY, N_ARRAY, SGEMM_GROUPED, TRANS_A_ARRAY, TRANS_B_ARRAY,
};
use crate::api::blas::level3::{GEMM, GEMM_EX};
use crate::api::blas::{A, ALPHA, B, BATCH_COUNT, BETA, C, D, K, LDA, LDB, LDC, LDD, M, N, TRANS_A, TRANS_B};
use crate::api::function::{Function, Variant};
use crate::api::param::{Choices, Param};
use crate::api::status::Status;
use crate::api::vendor::Vendor;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{CallResult, Context, MemorySpace};
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::device::raw::{RawArg, RawCall};

pub const TABLE: &[Entry] = &[(&SGEMM_GROUPED, gemm), (&DGEMM_GROUPED, gemm), (&GEMM_GROUPED_EX, gemm)];

/// Each array of integers, with the parameter of gemm that one of its elements supplies.
#[rustfmt::skip]
const INTEGER_ARRAYS: &[(Param, Param)] = &[
    (M_ARRAY, M), (N_ARRAY, N), (K_ARRAY, K), (GROUP_SIZE, BATCH_COUNT),
    (LDA_ARRAY, LDA), (LDB_ARRAY, LDB), (LDC_ARRAY, LDC), (LDD_ARRAY, LDD),
];

fn gemm(context: &mut Context) -> CallResult {
    context.handle()?;
    let function = if context.is(&GEMM_GROUPED_EX) { &GEMM_EX } else { &GEMM };
    let mut groups = Vec::new();
    let mut first_matrix = 0;
    for group in 0..context.size(GROUP_COUNT)? {
        groups.push(group_arguments(context, function, group, &mut first_matrix)?);
    }
    let variant = Variant {
        batching: Batching::Batched,
        ..context.call().variant
    };
    // Nothing is written unless every group is valid.
    for step in [check_gemm, gemm_of_any_type] {
        for args in &groups {
            let call = RawCall {
                function,
                variant,
                args,
            };
            // SAFETY: the only host pointers are to this group's scalars, within arrays that the caller guaranteed.
            step(&mut unsafe { Context::new(&call, context.device) })?;
        }
    }
    Ok(())
}

/// Returns the arguments of one group's batched gemm, and advances `first_matrix` to the next group's first matrix.
fn group_arguments(
    context: &mut Context,
    gemm: &Function,
    group: usize,
    first_matrix: &mut u64,
) -> Result<Vec<RawArg>, Status> {
    let shared = |&param: &Param| {
        if context.takes(param) {
            context.call().arg(param)
        } else {
            RawArg::Int(0)
        }
    };
    let mut args: Vec<RawArg> = gemm.params.iter().map(shared).collect();
    let mut set = |param, arg| {
        if let Some(position) = gemm.position(param) {
            args[position] = arg;
        }
    };
    for (array, param) in [(TRANS_A_ARRAY, TRANS_A), (TRANS_B_ARRAY, TRANS_B)] {
        let number = read_integer(context, array, DataType::I32, group)?;
        set(
            param,
            RawArg::Int(OPERATIONS.key_of(Vendor::Amd, number).unwrap_or(Choices::UNKNOWN)),
        );
    }
    let integer = context.call().variant.width.integer_type();
    for &(array, param) in INTEGER_ARRAYS {
        if context.takes(array) {
            set(param, RawArg::Int(read_integer(context, array, integer, group)?));
        }
    }
    let scalar_offset = (group * context.ty()?.size()) as u64;
    let scalars = [ALPHA, BETA].map(|param| (param, scalar_offset));
    let matrices = [A, B, C, D].map(|operand| (operand.data, *first_matrix * size_of::<u64>() as u64));
    for (param, offset) in scalars.into_iter().chain(matrices) {
        if context.takes(param) {
            let address = context.address(param);
            set(param, RawArg::Address(if address == 0 { 0 } else { address + offset }));
        }
    }
    *first_matrix +=
        u64::try_from(read_integer(context, GROUP_SIZE, integer, group)?).map_err(|_| Status::InvalidSize)?;
    Ok(args)
}

fn read_integer(context: &mut Context, array: Param, ty: DataType, index: usize) -> Result<i64, Status> {
    let bytes = context.input(MemorySpace::Host, array, (index + 1) * ty.size())?;
    Ok(ty.decode(&bytes[index * ty.size()..]).re as i64)
}
