//! hipSPARSE's enums that several groups of functions take.

use crate::api::param::{Choices, Member, choices};
use crate::data::scalar::DataType;

#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum SolvePolicy {
    NoLevel,
    UseLevel,
}
choices!(SolvePolicy);

pub const POINTER_MODES: Choices = Choices::new(
    ["hipsparsePointerMode_t", "HIPSPARSE_POINTER_MODE_"],
    ["cusparsePointerMode_t", "CUSPARSE_POINTER_MODE_"],
    &[Member::same("HOST", 0), Member::same("DEVICE", 1)],
);
pub const OPERATIONS: Choices = Choices::new(
    ["hipsparseOperation_t", "HIPSPARSE_OPERATION_"],
    ["cusparseOperation_t", "CUSPARSE_OPERATION_"],
    &[
        Member::same("NON_TRANSPOSE", 0),
        Member::same("TRANSPOSE", 1),
        Member::same("CONJUGATE_TRANSPOSE", 2),
    ],
);
pub const BASES: Choices = Choices::new(
    ["hipsparseIndexBase_t", "HIPSPARSE_INDEX_BASE_"],
    ["cusparseIndexBase_t", "CUSPARSE_INDEX_BASE_"],
    &[Member::same("ZERO", 0), Member::same("ONE", 1)],
);
pub const FILLS: Choices = Choices::new(
    ["hipsparseFillMode_t", "HIPSPARSE_FILL_MODE_"],
    ["cusparseFillMode_t", "CUSPARSE_FILL_MODE_"],
    &[Member::same("LOWER", 0), Member::same("UPPER", 1)],
);
pub const DIAGONALS: Choices = Choices::new(
    ["hipsparseDiagType_t", "HIPSPARSE_DIAG_TYPE_"],
    ["cusparseDiagType_t", "CUSPARSE_DIAG_TYPE_"],
    &[Member::same("NON_UNIT", 0), Member::same("UNIT", 1)],
);
pub const DIRECTIONS: Choices = Choices::new(
    ["hipsparseDirection_t", "HIPSPARSE_DIRECTION_"],
    ["cusparseDirection_t", "CUSPARSE_DIRECTION_"],
    &[Member::same("ROW", 0), Member::same("COLUMN", 1)],
);
pub const POLICIES: Choices = Choices::new(
    ["hipsparseSolvePolicy_t", "HIPSPARSE_SOLVE_POLICY_"],
    ["cusparseSolvePolicy_t", "CUSPARSE_SOLVE_POLICY_"],
    &[Member::same("NO_LEVEL", 0), Member::same("USE_LEVEL", 1)],
);
pub const ORDERS: Choices = Choices::new(
    ["hipsparseOrder_t", "HIPSPARSE_ORDER_"],
    ["cusparseOrder_t", "CUSPARSE_ORDER_"],
    &[Member::same("COL", 1), Member::same("ROW", 2)],
);
pub const INDEX_TYPES: Choices = Choices::new(
    ["hipsparseIndexType_t", "HIPSPARSE_INDEX_"],
    ["cusparseIndexType_t", "CUSPARSE_INDEX_"],
    &[
        Member::differing(DataType::I32 as u8, ("32I", 2), ("32I", 2)),
        Member::differing(DataType::I64 as u8, ("64I", 3), ("64I", 3)),
    ],
);
pub const DATA_TYPES: Choices = Choices::new(
    ["hipDataType", "HIP_"],
    ["cudaDataType", "CUDA_"],
    &[
        Member::same("R_32F", 0),
        Member::same("R_64F", 1),
        Member::same("R_16F", 2),
        Member::same("R_8I", 3),
        Member::same("C_32F", 4),
        Member::same("C_64F", 5),
        Member::same("R_32I", 10),
        Member::same("R_16BF", 14),
    ],
);
