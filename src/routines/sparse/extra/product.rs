//! csrgemm and csrgemm2: the product of two sparse matrices.

use crate::api::call::{Created, Pointer};
use crate::api::sparse::A;
use crate::api::sparse::extra::{
    hipsparseCreateCsrgemm2Info, hipsparseXcsrgemm, hipsparseXcsrgemm2, hipsparseXcsrgemm2_bufferSizeExt,
    hipsparseXcsrgemm2Nnz, hipsparseXcsrgemmNnz,
};
use crate::api::sparse::typed::{B, D};
use crate::data::options::{Base, Operation};
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Session, Test};
use crate::reference::combine::{Combination, product_terms};
use crate::routines::sparse::csr::{CsrArrays, CsrParameters, DeviceCsr};
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::suite::field::Field::{self, BaseB, BaseC, BaseD, TransA, TransB};

struct FactorParameters {
    a: CsrParameters,
    b: MatrixSource,
    base_b: Base,
    trans_a: Operation,
    trans_b: Operation,
}

impl FactorParameters {
    fn declare(fields: &mut Fields, trans_a: Operation, trans_b: Operation) -> Self {
        let a = CsrParameters::declare(fields, Field::M, Field::K);
        Self {
            a,
            b: MatrixSource::declare(fields, Field::K, Field::N),
            base_b: fields.choice(BaseB),
            trans_a,
            trans_b,
        }
    }
}

struct Factors {
    op_a: Sparse,
    op_b: Sparse,
    csr_a: CsrArrays,
    csr_b: CsrArrays,
}

impl Factors {
    /// A file is multiplied by its transpose.
    fn new(parameters: &FactorParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let (ty, op_a) = (parameters.a.ty, parameters.a.matrix(inputs)?);
        let op_b = match parameters.b.generated_shape() {
            Some(_) => parameters.b.matrix(inputs, ty)?,
            None => op_a.apply(Operation::Transpose),
        };
        let entries = product_terms(&op_a, &op_b).min(op_a.rows.saturating_mul(op_b.cols));
        inputs.reserve(ty, entries, entries.saturating_mul(2))?;
        let csr_a = parameters.a.encode(inputs, &op_a.apply(parameters.trans_a));
        let csr_b = CsrArrays::new(inputs, ty, &op_b.apply(parameters.trans_b), parameters.base_b);
        Ok(Self {
            op_a,
            op_b,
            csr_a,
            csr_b,
        })
    }

    fn product(&self) -> Combination {
        Combination::product(&self.op_a, &self.op_b)
    }
}

/// `C = op(A) * op(B)`
pub struct Csrgemm {
    factors: FactorParameters,
    base_c: Base,
}

impl Csrgemm {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let (trans_a, trans_b) = (fields.choice(TransA), fields.choice(TransB));
        Box::new(Self {
            factors: FactorParameters::declare(fields, trans_a, trans_b),
            base_c: fields.choice(BaseC),
        })
    }
}

impl Test for Csrgemm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let FactorParameters { trans_a, trans_b, .. } = self.factors;
        let factors = Factors::new(&self.factors, inputs)?;
        let (m, n, k) = (factors.op_a.rows, factors.op_b.cols, factors.op_a.cols);
        let expected =
            ExpectedCsr::combination_variant(self.factors.a.ty, checks.reference(|| factors.product()), self.base_c);
        expected.check(device, checks, |session| {
            let (a, b) = (factors.csr_a.upload(session, A)?, factors.csr_b.upload(session, B)?);
            let (handle, c) = (session.handle, expected.allocate_row_ptr(session)?);
            expected.expect_nnz(session, |nnz| hipsparseXcsrgemmNnz {
                handle,
                transA: trans_a,
                transB: trans_b,
                m,
                n,
                k,
                descrA: a.descr,
                nnzA: a.nnz,
                csrRowPtrA: a.row_ptr,
                csrColIndA: a.col_ind,
                descrB: b.descr,
                nnzB: b.nnz,
                csrRowPtrB: b.row_ptr,
                csrColIndB: b.col_ind,
                descrC: c.descr,
                csrRowPtrC: c.row_ptr,
                nnzTotalDevHostPtr: nnz,
            })?;
            let c = expected.allocate_entries(session, c)?;
            session.compute(hipsparseXcsrgemm {
                handle,
                transA: trans_a,
                transB: trans_b,
                m,
                n,
                k,
                descrA: a.descr,
                nnzA: a.nnz,
                csrValA: a.values,
                csrRowPtrA: a.row_ptr,
                csrColIndA: a.col_ind,
                descrB: b.descr,
                nnzB: b.nnz,
                csrValB: b.values,
                csrRowPtrB: b.row_ptr,
                csrColIndB: b.col_ind,
                descrC: c.descr,
                csrValC: c.values,
                csrRowPtrC: c.row_ptr,
                csrColIndC: c.col_ind,
            })?;
            Ok(c)
        })
    }
}

/// Which of its terms csrgemm2 is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Product,
    Addend,
}

/// `C = alpha * A * B + beta * D`, where a null scalar leaves its term out.
pub struct Csrgemm2 {
    ty: DataType,
    product: Option<ProductParameters>,
    addend: Option<AddendParameters>,
    base_c: Base,
}

struct ProductParameters {
    alpha: Value,
    factors: FactorParameters,
}

struct AddendParameters {
    beta: Value,
    d: MatrixSource,
    base: Base,
}

struct Addend {
    beta: Value,
    d: Sparse,
    csr_d: CsrArrays,
}

impl Addend {
    fn new(parameters: &AddendParameters, inputs: &mut Inputs, ty: DataType) -> CaseResult<Self> {
        let d = parameters.d.matrix(inputs, ty)?;
        Ok(Self {
            beta: parameters.beta,
            csr_d: CsrArrays::new(inputs, ty, &d, parameters.base),
            d,
        })
    }
}

impl Csrgemm2 {
    /// A bad-argument case has both terms, since the arguments of an absent one are not checked.
    pub fn declare(fields: &mut Fields, term: Term) -> Box<dyn Test> {
        let has_both = fields.context.is_bad_arg;
        let product = (term == Term::Product || has_both).then(|| ProductParameters {
            alpha: fields.alpha(),
            factors: FactorParameters::declare(fields, Operation::None, Operation::None),
        });
        let addend = (term == Term::Addend || has_both).then(|| AddendParameters {
            beta: fields.beta(),
            d: MatrixSource::declare(fields, Field::M, Field::N),
            base: fields.choice(BaseD),
        });
        Box::new(Self {
            ty: fields.ty(),
            product,
            addend,
            base_c: fields.choice(BaseC),
        })
    }
}

impl Test for Csrgemm2 {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.ty;
        let product = match &self.product {
            Some(ProductParameters { alpha, factors }) => Some((*alpha, Factors::new(factors, inputs)?)),
            None => None,
        };
        let addend = self
            .addend
            .as_ref()
            .map(|addend| Addend::new(addend, inputs, ty))
            .transpose()?;
        let sum = checks.reference(|| {
            let product = product.iter().map(|(alpha, factors)| factors.product().scaled(*alpha));
            let addend = addend
                .iter()
                .map(|Addend { beta, d, .. }| Combination::of(d).scaled(*beta));
            product
                .chain(addend)
                .reduce(Combination::plus)
                .expect("each form of the routine has a term")
        });
        let (m, n) = (sum.pattern.rows, sum.pattern.cols);
        let k = product.as_ref().map_or(0, |(_, factors)| factors.op_a.cols);
        let expected = ExpectedCsr::combination_variant(ty, sum, self.base_c);

        expected.check(device, checks, |session| {
            let absent = |session: &mut Session| DeviceCsr::without_arrays(session, Base::Zero);
            let (alpha, a, b) = match &product {
                Some((alpha, Factors { csr_a, csr_b, .. })) => (
                    session.scalar("alpha", ty, *alpha)?,
                    csr_a.upload(session, A)?,
                    csr_b.upload(session, B)?,
                ),
                None => (Pointer::NULL, absent(session)?, absent(session)?),
            };
            let (beta, d) = match &addend {
                Some(Addend { beta, csr_d, .. }) => (session.beta(ty, *beta)?, csr_d.upload(session, D)?),
                None => (Pointer::NULL, absent(session)?),
            };
            let (handle, c) = (session.handle, expected.allocate_row_ptr(session)?);
            let info = session.create(hipsparseCreateCsrgemm2Info { info: Created })?;
            let buffer = session.workspace(|size| hipsparseXcsrgemm2_bufferSizeExt {
                handle,
                m,
                n,
                k,
                alpha,
                descrA: a.descr,
                nnzA: a.nnz,
                csrRowPtrA: a.row_ptr,
                csrColIndA: a.col_ind,
                descrB: b.descr,
                nnzB: b.nnz,
                csrRowPtrB: b.row_ptr,
                csrColIndB: b.col_ind,
                beta,
                descrD: d.descr,
                nnzD: d.nnz,
                csrRowPtrD: d.row_ptr,
                csrColIndD: d.col_ind,
                info,
                pBufferSizeInBytes: size,
            })?;
            expected.expect_nnz(session, |nnz| hipsparseXcsrgemm2Nnz {
                handle,
                m,
                n,
                k,
                descrA: a.descr,
                nnzA: a.nnz,
                csrRowPtrA: a.row_ptr,
                csrColIndA: a.col_ind,
                descrB: b.descr,
                nnzB: b.nnz,
                csrRowPtrB: b.row_ptr,
                csrColIndB: b.col_ind,
                descrD: d.descr,
                nnzD: d.nnz,
                csrRowPtrD: d.row_ptr,
                csrColIndD: d.col_ind,
                descrC: c.descr,
                csrRowPtrC: c.row_ptr,
                nnzTotalDevHostPtr: nnz,
                info,
                pBuffer: buffer,
            })?;
            let c = expected.allocate_entries(session, c)?;
            session.compute(hipsparseXcsrgemm2 {
                handle,
                m,
                n,
                k,
                alpha,
                descrA: a.descr,
                nnzA: a.nnz,
                csrValA: a.values,
                csrRowPtrA: a.row_ptr,
                csrColIndA: a.col_ind,
                descrB: b.descr,
                nnzB: b.nnz,
                csrValB: b.values,
                csrRowPtrB: b.row_ptr,
                csrColIndB: b.col_ind,
                beta,
                descrD: d.descr,
                nnzD: d.nnz,
                csrValD: d.values,
                csrRowPtrD: d.row_ptr,
                csrColIndD: d.col_ind,
                descrC: c.descr,
                csrValC: c.values,
                csrRowPtrC: c.row_ptr,
                csrColIndC: c.col_ind,
                info,
                pBuffer: buffer,
            })?;
            Ok(c)
        })
    }
}
