//! Tests of `hipsparseXcsrgemm2`. The routine `csrgemm2_a` passes only the product, and `csrgemm2_b` only the addend.

use super::matrix_name;
use super::product_factors::{ProductFactors, ProductParameters};
use crate::api::call::{Created, Pointer};
use crate::api::sparse::A;
use crate::api::sparse::extra::{
    hipsparseCreateCsrgemm2Info, hipsparseXcsrgemm2, hipsparseXcsrgemm2_bufferSizeExt, hipsparseXcsrgemm2Nnz,
};
use crate::api::sparse::typed::{B, D};
use crate::data::options::{Base, Operation};
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Session, Test};
use crate::reference::combine::Combination;
use crate::routines::Routine;
use crate::routines::sparse::common::csr_matrix::{CsrArrays, DeviceCsr};
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::routine;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, BaseB, BaseC, BaseD, Beta, Betai, TransA, TransB};

pub const CSRGEMM2_A: Routine = routine("csrgemm2_a", "extra", |fields| Csrgemm2::declare(fields, Term::Product))
    .named(|name| matrix_name(name, &[Field::K, Alpha, Alphai, TransA, TransB, BaseA, BaseB, BaseC]));

pub const CSRGEMM2_B: Routine = routine("csrgemm2_b", "extra", |fields| Csrgemm2::declare(fields, Term::Addend))
    .named(|name| matrix_name(name, &[Beta, Betai, BaseA, BaseB, BaseC]));

/// The term of the sum that a case passes.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    Product,
    Addend,
}

/// Checks `C = alpha * A * B + beta * D` for four matrices in CSR. A null scalar leaves its term out.
struct Csrgemm2 {
    ty: DataType,
    product: Option<ProductTerm>,
    addend: Option<AddendTerm>,
    base_c: Base,
}

/// The parameters of `alpha * A * B`.
struct ProductTerm {
    alpha: Value,
    factors: ProductParameters,
}

/// The parameters of `beta * D`.
struct AddendTerm {
    beta: Value,
    d: MatrixSource,
    base: Base,
}

/// The generated term `beta * D`.
struct Addend {
    beta: Value,
    d: Sparse,
    csr_d: CsrArrays,
}

impl Addend {
    fn new(parameters: &AddendTerm, inputs: &mut Inputs, ty: DataType) -> CaseResult<Self> {
        let d = parameters.d.matrix(inputs, ty)?;
        Ok(Self {
            beta: parameters.beta,
            csr_d: CsrArrays::new(inputs, ty, &d, parameters.base),
            d,
        })
    }
}

/// The arguments that describe both terms. An absent term has a null scalar, and descriptors without arrays.
struct Csrgemm2Arguments {
    m: usize,
    n: usize,
    k: usize,
    alpha: Pointer,
    a: DeviceCsr,
    b: DeviceCsr,
    beta: Pointer,
    d: DeviceCsr,
}

impl Csrgemm2 {
    /// Reads the parameters of `term`. A bad-argument case gets both terms, because the library does not validate the
    /// arguments of an absent one.
    fn declare(fields: &mut Fields, term: Term) -> Box<dyn Test> {
        let has_both = fields.context.is_bad_arg;
        let product = if term == Term::Product || has_both {
            Some(ProductTerm {
                alpha: fields.alpha(),
                factors: ProductParameters::declare(fields, Operation::None, Operation::None),
            })
        } else {
            None
        };
        let addend = if term == Term::Addend || has_both {
            Some(AddendTerm {
                beta: fields.beta(),
                d: MatrixSource::declare(fields, Field::M, Field::N),
                base: fields.choice(BaseD),
            })
        } else {
            None
        };
        Box::new(Self {
            ty: fields.ty(),
            product,
            addend,
            base_c: fields.choice(BaseC),
        })
    }
}

impl Test for Csrgemm2 {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ty = self.ty;
        let product = match &self.product {
            Some(ProductTerm { alpha, factors }) => Some((*alpha, ProductFactors::new(factors, inputs)?)),
            None => None,
        };
        let addend = match &self.addend {
            Some(term) => Some(Addend::new(term, inputs, ty)?),
            None => None,
        };
        let sum = checks.reference(|| {
            let product = product
                .as_ref()
                .map(|(alpha, factors)| factors.product().scaled(*alpha));
            let addend = addend
                .as_ref()
                .map(|addend| Combination::of(&addend.d).scaled(addend.beta));
            match (product, addend) {
                (Some(product), Some(addend)) => product.plus(addend),
                (Some(term), None) | (None, Some(term)) => term,
                (None, None) => unreachable!("each form of the routine has a term"),
            }
        });
        let m = sum.pattern.rows;
        let n = sum.pattern.cols;
        let k = product.as_ref().map_or(0, |(_, factors)| factors.op_a.cols);
        let expected = ExpectedCsr::combination_variant(ty, sum, self.base_c);

        expected.check(runner, checks, |session| {
            let absent = |session: &mut Session| DeviceCsr::without_arrays(session, Base::Zero);
            let (alpha, a, b) = match &product {
                Some((alpha, ProductFactors { csr_a, csr_b, .. })) => (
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
            let arguments = Csrgemm2Arguments {
                m,
                n,
                k,
                alpha,
                a,
                b,
                beta,
                d,
            };
            csrgemm2(session, arguments, &expected)
        })
    }
}

/// Counts the entries of C, allocates them and fills them in.
fn csrgemm2(session: &mut Session, arguments: Csrgemm2Arguments, expected: &ExpectedCsr) -> CaseResult<DeviceCsr> {
    let Csrgemm2Arguments {
        m,
        n,
        k,
        alpha,
        a,
        b,
        beta,
        d,
    } = arguments;
    let handle = session.handle;
    let c = expected.allocate_row_ptr(session)?;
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
}
