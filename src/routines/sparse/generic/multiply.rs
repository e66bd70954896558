//! SpMV and SpMM: `y = alpha * op(A) * op(x) + beta * y`, for a dense vector or matrix.

use super::described::{DnOperand, Format, SpMat};
use crate::device::api::sparse::generic::*;
use crate::device::buffers::Role;
use crate::device::function::Function;
use crate::device::param::Param;
use crate::reference::sums::Sums;
use crate::reference::tolerance::Precision;
use crate::routines::harness::Content;
use crate::routines::sparse::prelude::*;
use crate::suite::field::Field::{AType, Alpha, Alphai, BaseA, Beta, Betai, ComputeType, TransA, TransB, XType, YType};
use crate::suite::name::Name;
use crate::suite::record::Record;

pub const SPMV_CSR: Routine = routine("spmv_csr", "generic", |trial| Product::vector(trial, Format::Csr)?.run(trial))
    .named(|name| spmv_name(name, Format::Csr))
    .accepting(|case| takes_spmv_types(case, Format::Csr));
pub const SPMV_COO: Routine = routine("spmv_coo", "generic", |trial| Product::vector(trial, Format::Coo)?.run(trial))
    .named(|name| spmv_name(name, Format::Coo))
    .accepting(|case| takes_spmv_types(case, Format::Coo));
pub const SPMM_CSR: Routine = routine("spmm_csr", "generic", |trial| Product::matrix(trial, Format::Csr)?.run(trial))
    .named(|name| spmm_name(name, Format::Csr))
    .accepting(|case| takes_floats(case, Format::Csr));

fn spmv_name(name: &mut Name, format: Format) {
    name.fields(format.index_fields()).fields(&[AType, XType, YType]);
    typed(name, &[Field::M, Field::N, Alpha, Alphai, Beta, Betai, TransA, BaseA, Field::SpmvAlg]);
    name.field_if(name.record.has(Field::CallPreprocess), Field::CallPreprocess);
}

fn spmm_name(name: &mut Name, format: Format) {
    typed(
        name.fields(format.index_fields()),
        &[Field::M, Field::N, Field::K, Alpha, Alphai, Beta, Betai, TransA, TransB],
    );
    name.fields(&[Field::OrderB, Field::OrderC, BaseA, Field::SpmmAlg, Field::GraphTest]);
}

pub fn takes_floats(case: &Record, format: Format) -> bool {
    format.takes_indices(case) && case.has_type(ComputeType, DataType::FLOATS)
}

fn takes_spmv_types(case: &Record, format: Format) -> bool {
    use DataType::*;
    let [Some(a), Some(x), Some(y), Some(compute)] =
        [AType, XType, YType, ComputeType].map(|field| case.data_type(field))
    else {
        return false;
    };
    let is_taken = match (a, compute) {
        (I8, I32 | F32) => x == a && y == compute,
        (F16 | BF16, F32) => x == a && (y == a || y == compute),
        (F32, F32 | F64 | C32) | (F64, F64 | C64) | (C32, C32 | C64) | (C64, C64) => x == compute && y == compute,
        _ => false,
    };
    is_taken && format.takes_indices(case)
}

/// The functions and parameters by which SpMV and SpMM differ.
pub struct Calls {
    pub buffer_size: &'static Function,
    preprocess: &'static Function,
    pub compute: &'static Function,
    pub input: Param,
    pub output: Param,
    algorithm: (Param, Field),
}

static VECTOR: Calls = Calls {
    buffer_size: &SPMV_BUFFER_SIZE,
    preprocess: &SPMV_PREPROCESS,
    compute: &SPMV,
    input: VEC_X,
    output: VEC_Y,
    algorithm: (SPMV_ALG, Field::SpmvAlg),
};
static MATRIX: Calls = Calls {
    buffer_size: &SPMM_BUFFER_SIZE,
    preprocess: &SPMM_PREPROCESS,
    compute: &SPMM,
    input: DENSE_B,
    output: DENSE_C,
    algorithm: (SPMM_ALG, Field::SpmmAlg),
};

pub struct Product {
    pub calls: &'static Calls,
    pub matrix: Sparse,
    pub a: SpMat,
    pub x: DnOperand,
    pub y: DnOperand,
    operations: (Operation, Operation),
    scalars: (Value, Value),
    algorithm: i64,
    precision: Precision,
}

impl Product {
    pub fn vector(trial: &mut Trial, format: Format) -> Step<Self> {
        let matrix = trial.matrix(trial.data_type(AType)?, Field::M, Field::N)?;
        Self::with_vector(trial, format, matrix, trial.choice(TransA)?)
    }

    pub fn with_vector(trial: &mut Trial, format: Format, matrix: Sparse, operation: Operation) -> Step<Self> {
        let (rows, cols) = operation.shape(matrix.rows, matrix.cols);
        let x = DnOperand::vector(trial, X, trial.data_type(XType)?, cols, Content::Random)?;
        let y = DnOperand::vector(trial, Y, trial.data_type(YType)?, rows, Content::unless_zero(trial.beta()))?;
        let a = SpMat::new(trial, &matrix, format, trial.data_type(AType)?, trial.choice(BaseA)?)?;
        Ok(Self::of(trial, &VECTOR, matrix, a, [x, y], (operation, Operation::None)))
    }

    /// Here `M` and `K` are the sizes of `op(A)`.
    pub fn matrix(trial: &mut Trial, format: Format) -> Step<Self> {
        let (ty, op_a, op_b): (_, Operation, Operation) = (trial.ty(), trial.choice(TransA)?, trial.choice(TransB)?);
        let (rows, cols) = op_a.shape(Field::M, Field::K);
        let matrix = trial.matrix(ty, rows, cols)?;
        let ((m, k), n) = (op_a.shape(matrix.rows, matrix.cols), trial.size(Field::N)?);
        let b_layout = (trial.choice(Field::OrderB)?, trial.size(Field::Ldb)?);
        let c_layout = (trial.choice(Field::OrderC)?, trial.size(Field::Ldc)?);
        let x = DnOperand::matrix(trial, X, ty, op_b.shape(k, n), b_layout, Content::Random)?;
        let y = DnOperand::matrix(trial, Y, ty, (m, n), c_layout, Content::unless_zero(trial.beta()))?;
        let a = SpMat::new(trial, &matrix, format, ty, trial.choice(BaseA)?)?;
        Ok(Self::of(trial, &MATRIX, matrix, a, [x, y], (op_a, op_b)))
    }

    fn of(
        trial: &Trial,
        calls: &'static Calls,
        matrix: Sparse,
        a: SpMat,
        [x, y]: [DnOperand; 2],
        operations: (Operation, Operation),
    ) -> Self {
        let precision = Precision { input: x.operand.array.ty, compute: trial.ty(), output: y.operand.array.ty };
        let (scalars, algorithm) = ((trial.alpha(), trial.beta()), trial.case.int(calls.algorithm.1));
        Self { calls, matrix, a, x, y, operations, scalars, algorithm, precision }
    }

    pub fn bind_options(&self, session: &mut Session) -> Step {
        session.set(OP_A, self.operations.0).set(OP_B, self.operations.1);
        session.set(COMPUTE_TYPE, self.precision.compute).set(self.calls.algorithm.0, self.algorithm);
        session.scalar(ALPHA, self.precision.compute, self.scalars.0)?;
        session.scalar(BETA, self.precision.compute, self.scalars.1)
    }

    pub fn bind_dense(&self, session: &mut Session) -> Step {
        self.x.bind(session, self.calls.input, Role::Input)?;
        self.y.bind(session, self.calls.output, Role::Output)
    }

    /// The whole sequence, on whatever `MAT_A` is bound to.
    pub fn multiply(&self, session: &mut Session, preprocesses: bool) -> Step<Output> {
        self.bind_options(session)?;
        self.bind_dense(session)?;
        session.workspace(self.calls.buffer_size)?;
        if preprocesses {
            session.call(self.calls.preprocess)?;
        }
        session.compute(self.calls.compute)?;
        session.read(Y)
    }

    fn run(&self, trial: &mut Trial) -> Step {
        let preprocesses = !trial.case.has(Field::CallPreprocess) || trial.case.flag(Field::CallPreprocess);
        let outputs = trial.on_device(|session| {
            self.a.bind(session, MAT_A)?;
            self.multiply(session, preprocesses)
        })?;
        self.compare(trial, &outputs)
    }

    pub fn compare(&self, trial: &mut Trial, outputs: &[Output]) -> Step {
        let ((op_a, op_b), (alpha, beta)) = (self.operations, self.scalars);
        trial.compare_operand(&self.y.operand, outputs, |_| {
            let product = Sums::sparse_product(&self.matrix.apply(op_a), &self.x.operand.member(0).apply(op_b));
            product.update(alpha, beta, self.y.operand.member(0)).within(self.precision)
        })
    }
}
