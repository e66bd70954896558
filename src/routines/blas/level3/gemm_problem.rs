//! The dimensions, options and matrices of `op(A) * op(B)`, which gemm shares with its relatives.

use crate::api::blas::level3::CHECK_SOLUTION_INDEX_FLAG;
use crate::data::options::Operation;
use crate::data::scalar::DataType;
use crate::harness::Operand;
use crate::harness::parameters::Fields;
use crate::reference::matrix_ref::MatrixRef;
use crate::routines::blas::early_return::EarlyReturn;
use crate::routines::blas::operands::{Matrix, Shape};
use crate::routines::blas::setup::Setup;
use crate::suite::field::Field::{
    self, AType, Alpha, BType, BatchCount, Beta, CType, ComputeType, DType, K, Lda, Ldb, Ldc, Ldd, M, N, StrideA,
    StrideB, StrideC, TransA, TransB,
};
use crate::suite::name::Name;

/// The fields that hold the types of A, B, C and D, and the compute type.
pub const GEMM_TYPE_FIELDS: [Field; 5] = [AType, BType, CType, DType, ComputeType];
/// The fields that every case of gemm shows in its name.
pub const GEMM_FIELDS: &[Field] = &[M, N, K, Alpha, Lda, Ldb, Beta, Ldc];
/// The fields that a batched case adds to its name.
pub const GEMM_BATCH_FIELDS: &[Field] = &[BatchCount, StrideA, StrideB, StrideC];

/// Writes the name of a case of gemm_ex, without the suffixes for its modes.
pub fn name_gemm_ex<'n, 'a>(name: &'n mut Name<'a>) -> &'n mut Name<'a> {
    name.main_type()
        .omit_separator()
        .concatenated(&[BType, CType, DType, ComputeType])
        .concatenated(&[TransA, TransB]);
    name.fields(GEMM_FIELDS).field(Ldd).form_fields(GEMM_BATCH_FIELDS)
}

/// Reads the `flags` of a product, and skips a case whose flags keep the library from computing.
pub fn declare_flags(fields: &mut Fields) -> i64 {
    let flags = fields.integer(Field::Flags);
    fields.require(
        flags & CHECK_SOLUTION_INDEX_FLAG == 0,
        "with the flag check_solution_index, a gemm computes nothing",
    );
    flags
}

/// The parameters of a product of an m by k matrix `op(A)` and a k by n matrix `op(B)`, and of the m by n matrix C.
pub struct GemmProblem {
    pub trans_a: Operation,
    pub trans_b: Operation,
    pub m: i64,
    pub n: i64,
    pub k: i64,
    pub a: Matrix,
    pub b: Matrix,
    pub c: Matrix,
}

impl GemmProblem {
    /// Reads the parameters. `rows` is the field that gives the rows of C.
    pub fn declare(fields: &mut Fields, setup: &Setup, rows: Field, [a_type, b_type, c_type]: [DataType; 3]) -> Self {
        Self {
            trans_a: fields.choice(TransA),
            trans_b: fields.choice(TransB),
            m: fields.integer(rows),
            n: fields.integer(N),
            k: fields.integer(K),
            a: Matrix::a(fields, setup, a_type),
            b: Matrix::b(fields, setup, b_type),
            c: Matrix::c(fields, setup, c_type),
        }
    }

    /// Returns the shape of A as it is stored.
    pub fn a_shape(&self) -> Shape {
        self.trans_a.shape(self.m, self.k)
    }

    /// Returns the shape of B as it is stored.
    pub fn b_shape(&self) -> Shape {
        self.trans_b.shape(self.k, self.n)
    }

    pub fn c_shape(&self) -> Shape {
        (self.m, self.n)
    }

    /// Returns why the call must return early, if it must. `d` is the result, if the function has one beside C.
    pub fn early_return(&self, setup: &Setup, d: Option<&Matrix>) -> Option<EarlyReturn> {
        let has_short_ld = self.a.has_short_ld(self.a_shape())
            || self.b.has_short_ld(self.b_shape())
            || self.c.has_short_ld(self.c_shape())
            || d.is_some_and(|d| d.has_short_ld(self.c_shape()));
        setup.early_return(&[self.m, self.n], self.k < 0 || has_short_ld)
    }

    /// Returns `op(A)` and `op(B)` for one problem of the batch.
    pub fn factors<'a>(&self, a: &'a Operand, b: &'a Operand, batch_index: usize) -> (MatrixRef<'a>, MatrixRef<'a>) {
        (
            a.at(batch_index).apply(self.trans_a),
            b.at(batch_index).apply(self.trans_b),
        )
    }
}
