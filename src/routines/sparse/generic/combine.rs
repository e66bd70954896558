//! SpGEMM and SpGEAM: products and sums of sparse matrices, whose pattern the library works out.

use super::format::{Csr, indexed, matrix_routine};
use super::sequence::workspace;
use super::sparse_matrix::{Encoding, SparseMatrix, SparsePointers};
use super::sparse_result::{EmptyResult, Offsets, SparseOutput, compare_sparse};
use super::spgemm_calls::{spgemm, spgemm_reuse};
use crate::api::call::{Algorithm, Created, Object, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{
    ONLY_SPGEAM_ALGORITHM, hipsparseSpGEAM, hipsparseSpGEAM_bufferSize, hipsparseSpGEAM_createDescr,
    hipsparseSpGEAM_nnz, hipsparseSpGEMM_copy, hipsparseSpGEMM_createDescr,
};
use crate::data::options::Operation;
use crate::data::scalar::{DataType, Value, ZERO};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Session, Test};
use crate::reference::combine::{Combination, product_terms};
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BaseB, BaseC, Beta, Betai, SpgemmAlg};
use crate::suite::name::Name;

pub const SPGEAM: Routine = matrix_routine::<Csr>("spgeam_csr", Sum::declare).named(|name| {
    typed(
        name,
        &[Field::M, Field::N, Alpha, Alphai, Beta, Betai, BaseA, BaseB, BaseC],
    )
});
pub const SPGEMM: Routine =
    matrix_routine::<Csr>("spgemm_csr", |fields| Product::declare(fields, spgemm)).named(product_name);
pub const SPGEMM_REUSE: Routine =
    matrix_routine::<Csr>("spgemmreuse_csr", |fields| Product::declare(fields, spgemm_reuse)).named(product_name);

fn product_name(name: &mut Name) {
    indexed(
        name,
        Format::Csr,
        &[Field::M, Field::K, Alpha, Alphai, BaseA, BaseB, BaseC, SpgemmAlg],
    );
}

struct CombinationParameters {
    ty: DataType,
    a: Encoding,
    b: Encoding,
    c: Encoding,
    offsets: Offsets,
    alpha: Value,
    beta: Value,
}

/// A and B, and what must come of them.
struct Matrices {
    a: Sparse,
    b: Sparse,
    c: Combination,
}

/// What the calls of a sum or a product are given.
struct Operands<'a> {
    a: Object,
    b: Object,
    c: EmptyResult<'a>,
    alpha: Pointer,
    beta: Pointer,
}

impl CombinationParameters {
    fn declare(fields: &mut Fields, beta: Value, offsets: Offsets) -> Self {
        let ty = fields.ty();
        Self {
            ty,
            a: Encoding::declare(fields, Format::Csr, ty, BaseA),
            b: Encoding {
                name: "second-matrix",
                ..Encoding::declare(fields, Format::Csr, ty, BaseB)
            },
            c: Encoding::declare(fields, Format::Csr, ty, BaseC),
            offsets,
            alpha: fields.alpha(),
            beta,
        }
    }

    /// Runs `calls`, which give the arrays of the result, and compares those.
    fn check(
        &self,
        inputs: &mut Inputs,
        device: &mut Runner,
        checks: &mut Checks,
        Matrices {
            a,
            b,
            c: Combination { pattern, sums },
        }: Matrices,
        calls: impl Fn(&mut Session, Operands) -> CaseResult<SparsePointers> + Sync,
    ) -> CaseResult {
        let a = SparseMatrix::new(inputs, device, &self.a, a)?;
        let b = SparseMatrix::new(inputs, device, &self.b, b)?;
        let c = SparseMatrix::new(inputs, device, &self.c, pattern)?;
        let results = device.run(|session| {
            let operands = Operands {
                a: a.upload_and_describe(session)?,
                b: b.upload_and_describe(session)?,
                c: EmptyResult::describe(session, &c, self.offsets)?,
                alpha: session.scalar("alpha", self.ty, self.alpha)?,
                beta: session.beta(self.ty, self.beta)?,
            };
            let arrays = calls(session, operands)?;
            SparseOutput::read(session, &c, arrays)
        })?;
        compare_sparse(checks, &results, &c, &sums.within(self.ty))
    }
}

/// `alpha * A + beta * B`. An operand whose scalar is zero is left out, pattern and all.
struct Sum {
    source: MatrixSource,
    parameters: CombinationParameters,
}

impl Sum {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let (source, beta) = (MatrixSource::declare(fields, Field::M, Field::N), fields.beta());
        Box::new(Self {
            source,
            parameters: CombinationParameters::declare(fields, beta, Offsets::FromTheStart),
        })
    }
}

impl Test for Sum {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let CombinationParameters { ty, alpha, beta, .. } = self.parameters;
        let a = self.source.matrix(inputs, ty)?;
        let b = self.source.random(inputs, ty, a.rows, a.cols)?;
        let term = |matrix: &Sparse, scalar: Value| Combination::of(&matrix.filter(|_| scalar != ZERO)).scaled(scalar);
        let c = checks.reference(|| term(&a, alpha).plus(term(&b, beta)));
        self.parameters
            .check(inputs, device, checks, Matrices { a, b, c }, |session, operands| {
                let (handle, Operands { a, b, c, alpha, beta }) = (session.handle, operands);
                let descr = session.create(hipsparseSpGEAM_createDescr { descr: Created })?;
                let buffer = workspace(session, |size| hipsparseSpGEAM_bufferSize {
                    handle,
                    opA: Operation::None,
                    opB: Operation::None,
                    alpha,
                    matA: a,
                    beta,
                    matB: b,
                    matC: c.descr,
                    computeType: ty,
                    alg: ONLY_SPGEAM_ALGORITHM,
                    spgeamDescr: descr,
                    bufferSize: size,
                })?;
                let call = hipsparseSpGEAM {
                    handle,
                    opA: Operation::None,
                    opB: Operation::None,
                    alpha,
                    matA: a,
                    beta,
                    matB: b,
                    matC: c.descr,
                    computeType: ty,
                    alg: ONLY_SPGEAM_ALGORITHM,
                    spgeamDescr: descr,
                    externalBuffer: buffer,
                };
                session.call(hipsparseSpGEAM_nnz(call))?;
                let arrays = c.allocate(session)?;
                session.compute(call)?;
                Ok(arrays)
            })
    }
}

/// Makes the calls of a product, given the arguments of the last, and gives the arrays of the result.
type ProductCalls = fn(&mut Session, hipsparseSpGEMM_copy, &EmptyResult) -> CaseResult<SparsePointers>;

/// `alpha * A * B`
struct Product {
    source: MatrixSource,
    /// The columns of B. Where the case names a file or gives no `N`, as upstream's do, B is the transpose of A.
    cols: Option<usize>,
    parameters: CombinationParameters,
    algorithm: Algorithm,
    calls: ProductCalls,
}

impl Product {
    fn declare(fields: &mut Fields, calls: ProductCalls) -> Box<dyn Test> {
        let source = MatrixSource::declare(fields, Field::M, Field::K);
        let offsets = if fields.flag(Field::NullOffsets) {
            Offsets::WithTheEntries
        } else {
            Offsets::FromTheStart
        };
        Box::new(Self {
            cols: if source.generated_shape().is_none() {
                None
            } else {
                usize::try_from(fields.integer(Field::N)).ok()
            },
            source,
            parameters: CombinationParameters::declare(fields, ZERO, offsets),
            algorithm: fields.algorithm(SpgemmAlg),
            calls,
        })
    }
}

impl Test for Product {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let CombinationParameters { ty, alpha, .. } = self.parameters;
        let a = self.source.matrix(inputs, ty)?;
        let b = match self.cols {
            Some(cols) => self.source.random(inputs, ty, a.cols, cols)?,
            None => a.apply(Operation::Transpose),
        };
        inputs.reserve(ty, 0, product_terms(&a, &b).min(a.rows.saturating_mul(b.cols)))?;
        let c = checks.reference(|| Combination::product(&a, &b).scaled(alpha));
        self.parameters
            .check(inputs, device, checks, Matrices { a, b, c }, |session, operands| {
                let Operands { a, b, c, alpha, beta } = operands;
                let last = hipsparseSpGEMM_copy {
                    handle: session.handle,
                    opA: Operation::None,
                    opB: Operation::None,
                    alpha,
                    matA: a,
                    matB: b,
                    beta,
                    matC: c.descr,
                    computeType: ty,
                    alg: self.algorithm,
                    spgemmDescr: session.create(hipsparseSpGEMM_createDescr { descr: Created })?,
                };
                (self.calls)(session, last, &c)
            })
    }
}
