//! Grouped gemm, as one batched gemm for each group.

use super::level3::{check_gemm, gemm_of_any_type};
use crate::api::blas::choices::OPERATIONS;
use crate::api::blas::grouped::{
    DGEMM_GROUPED, GEMM_GROUPED_EX, GROUP_COUNT, GROUP_SIZE, K_ARRAY, LDA_ARRAY, LDB_ARRAY, LDC_ARRAY, LDD_ARRAY,
    M_ARRAY, N_ARRAY, SGEMM_GROUPED, TRANS_A_ARRAY, TRANS_B_ARRAY,
};
use crate::api::blas::level3::{GEMM, GEMM_EX};
use crate::api::blas::{A, ALPHA, B, BATCH_COUNT, BETA, C, D, K, LDA, LDB, LDC, LDD, M, N, TRANS_A, TRANS_B};
use crate::api::function::{Function, Variant, Width};
use crate::api::param::{Choices, Param};
use crate::api::status::Status;
use crate::api::vendor::Vendor;
use crate::cpu_backend::Entry;
use crate::cpu_backend::context::{Context, Done};
use crate::data::options::Batching;
use crate::data::scalar::DataType;
use crate::device::raw::{RawArg, RawCall};

pub const TABLE: &[Entry] = &[(&SGEMM_GROUPED, gemm), (&DGEMM_GROUPED, gemm), (&GEMM_GROUPED_EX, gemm)];

/// Each array of integers, and the parameter of gemm that one of its elements stands for.
#[rustfmt::skip]
const INTEGERS: &[(Param, Param)] = &[
    (M_ARRAY, M), (N_ARRAY, N), (K_ARRAY, K), (GROUP_SIZE, BATCH_COUNT),
    (LDA_ARRAY, LDA), (LDB_ARRAY, LDB), (LDC_ARRAY, LDC), (LDD_ARRAY, LDD),
];

fn gemm(context: &mut Context) -> Done {
    context.handle()?;
    let function = if context.is(&GEMM_GROUPED_EX) { &GEMM_EX } else { &GEMM };
    let (mut groups, mut first_member) = (Vec::new(), 0);
    for group in 0..context.size(GROUP_COUNT)? {
        groups.push(arguments(context, function, group, &mut first_member)?);
    }
    let variant = Variant {
        batching: Batching::Batched,
        ..context.call.variant
    };
    // Nothing is written unless every group is valid.
    for step in [check_gemm, gemm_of_any_type] {
        for args in &groups {
            let call = RawCall {
                function,
                variant,
                args,
            };
            // SAFETY: its only host pointers are to this group's scalars, within arrays that the caller vouched for.
            step(&mut unsafe { Context::new(&call, context.machine) })?;
        }
    }
    Ok(())
}

/// Those of one group's batched gemm. Moves `first_member` on to the next group's.
fn arguments(
    context: &mut Context,
    gemm: &Function,
    group: usize,
    first_member: &mut u64,
) -> Result<Vec<RawArg>, Status> {
    let shared = |&param: &Param| {
        if context.takes(param) {
            context.call.arg(param)
        } else {
            RawArg::Int(0)
        }
    };
    let mut args: Vec<RawArg> = gemm.params.iter().map(shared).collect();
    let mut set = |param, arg| {
        gemm.position(param)
            .into_iter()
            .for_each(|position| args[position] = arg)
    };
    for (array, param) in [(TRANS_A_ARRAY, TRANS_A), (TRANS_B_ARRAY, TRANS_B)] {
        let number = element(context, array, DataType::I32, group)?;
        set(
            param,
            RawArg::Int(OPERATIONS.key_of(Vendor::Amd, number).unwrap_or(Choices::UNKNOWN)),
        );
    }
    let integer = if context.call.variant.width == Width::Bits64 {
        DataType::I64
    } else {
        DataType::I32
    };
    for &(array, param) in INTEGERS {
        if context.takes(array) {
            set(param, RawArg::Int(element(context, array, integer, group)?));
        }
    }
    let scalar_offset = (group * context.ty()?.size()) as u64;
    let scalars = [ALPHA, BETA].map(|param| (param, scalar_offset));
    let matrices = [A, B, C, D].map(|operand| (operand.data, *first_member * size_of::<u64>() as u64));
    for (param, offset) in scalars
        .into_iter()
        .chain(matrices)
        .filter(|(param, _)| context.takes(*param))
    {
        let address = context.address(param);
        set(param, RawArg::Address(if address == 0 { 0 } else { address + offset }));
    }
    *first_member += u64::try_from(element(context, GROUP_SIZE, integer, group)?).map_err(|_| Status::InvalidSize)?;
    Ok(args)
}

fn element(context: &mut Context, array: Param, ty: DataType, index: usize) -> Result<i64, Status> {
    let bytes = context.host_bytes(array, (index + 1) * ty.size())?;
    Ok(ty.decode(&bytes[index * ty.size()..]).re as i64)
}
