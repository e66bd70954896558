//! Products of levels 2 and 3, which update a dense vector or matrix: `y = alpha * a * x + beta * y`.

mod bsr;
mod csrmv;
mod matrices;
mod vectors;

use bsr::{Bsrmm, Bsrmv, Bsrxmv};
use csrmv::Csrmv;
use matrices::{Csrmm, Gemmi};
use vectors::{Gemvi, Hybmv};

use super::dense::{DenseOperand, Storage};
use super::{routine, typed};
use crate::api::call::Pointer;
use crate::data::options::Operation;
use crate::data::scalar::{DataType, Value};
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, Session};
use crate::reference::compare::Expected;
use crate::reference::sums::Sums;
use crate::routines::Routine;
use crate::suite::field::Field::{
    self, Alpha, Alphai, BaseA, Beta, Betai, BlockDim, DirA, GraphTest, Ldb, Ldc, TransA, TransB,
};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("csrmv", "level2", Csrmv::declare).named(|name| product_name(name, &[], &[TransA, BaseA, GraphTest])),
    &routine("bsrmv", "level2", Bsrmv::declare).named(|name| product_name(name, &[BlockDim], &[DirA, BaseA])),
    &routine("bsrxmv", "level2", Bsrxmv::declare).named(|name| product_name(name, &[BlockDim], &[DirA, BaseA])),
    &routine("hybmv", "level2", Hybmv::declare).named(|name| product_name(name, &[], &[Field::Part, BaseA])),
    &routine("gemvi", "level2", Gemvi::declare).named(|name| product_name(name, &[Field::Nnz], &[TransA, BaseA])),
    &routine("csrmm", "level3", Csrmm::declare)
        .named(|name| product_name(name, &[Field::K], &[TransA, TransB, DirA, BaseA])),
    &routine("bsrmm", "level3", Bsrmm::declare)
        .named(|name| product_name(name, &[Field::K, BlockDim], &[TransA, TransB, DirA, BaseA])),
    &routine("gemmi", "level3", Gemmi::declare).named(|name| product_name(name, &[Field::K], &[])),
];

fn product_name(name: &mut Name, sizes: &[Field], options: &[Field]) {
    typed(name, &[Field::M, Field::N]);
    name.fields(sizes).fields(&[Alpha, Alphai, Beta, Betai]).fields(options);
}

#[derive(Clone, Copy)]
struct Scalars {
    ty: DataType,
    alpha: Value,
    beta: Value,
}

impl Scalars {
    fn declare(fields: &mut Fields) -> Self {
        Self {
            ty: fields.ty(),
            alpha: fields.alpha(),
            beta: fields.beta(),
        }
    }
}

/// The fields of a product of level 3 that describe B and C.
struct DenseParameters {
    trans_b: Operation,
    /// The columns of C.
    n: usize,
    b: Storage,
    c: Storage,
}

impl DenseParameters {
    fn declare(fields: &mut Fields) -> Self {
        Self {
            trans_b: fields.choice(TransB),
            n: fields.size(Field::N),
            b: Storage::column_major(fields, Ldb),
            c: Storage::column_major(fields, Ldc),
        }
    }
}

/// The terms of `y = alpha * a * op(x) + beta * y`. In level 3, x is B and y is C.
struct Product {
    scalars: Scalars,
    /// With its operation applied.
    a: Sparse,
    x: DenseOperand,
    op_x: Operation,
    y: DenseOperand,
}

/// The scalars and the dense operands, as arguments.
struct DeviceProduct {
    alpha: Pointer,
    beta: Pointer,
    x: Pointer,
    y: Pointer,
}

impl Product {
    fn with_vectors(inputs: &mut Inputs, scalars: Scalars, a: Sparse) -> CaseResult<Self> {
        let x = DenseOperand::vector(inputs, "x", scalars.ty, a.cols, Content::Random)?;
        let y = DenseOperand::vector(inputs, "y", scalars.ty, a.rows, Content::unless_zero(scalars.beta))?;
        Ok(Self {
            scalars,
            a,
            x,
            op_x: Operation::None,
            y,
        })
    }

    fn with_matrices(inputs: &mut Inputs, scalars: Scalars, a: Sparse, dense: &DenseParameters) -> CaseResult<Self> {
        let (Scalars { ty, beta, .. }, &DenseParameters { trans_b, n, b, c }) = (scalars, dense);
        let x = DenseOperand::matrix(inputs, "B", ty, trans_b.shape(a.cols, n), b, Content::Random)?;
        let y = DenseOperand::matrix(inputs, "C", ty, (a.rows, n), c, Content::unless_zero(beta))?;
        Ok(Self {
            scalars,
            a,
            x,
            op_x: trans_b,
            y,
        })
    }

    fn upload(&self, session: &mut Session) -> CaseResult<DeviceProduct> {
        let Scalars { ty, alpha, beta } = self.scalars;
        Ok(DeviceProduct {
            alpha: session.scalar("alpha", ty, alpha)?,
            beta: session.beta(ty, beta)?,
            x: self.x.upload(session, Role::Input)?,
            y: self.y.upload(session, Role::Output)?,
        })
    }

    fn expected(&self) -> Expected {
        let Scalars { ty, alpha, beta } = self.scalars;
        Sums::sparse_product(&self.a, &self.x.given().apply(self.op_x))
            .sparse_update(alpha, beta, self.y.given())
            .within(ty)
    }

    fn compare(&self, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        self.y.compare(checks, outputs, &self.expected())
    }
}
