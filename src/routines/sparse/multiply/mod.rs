//! Products of levels 2 and 3: `y = alpha * a * op(x) + beta * y`, for dense vectors or matrices x and y.

mod matrices;
mod vectors;

use super::typed_prelude::*;
use crate::device::param::Param;
use crate::reference::sums::Sums;
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("csrmv", "level2", vectors::csrmv).named(|name| product_name(name, &[], &[TransA, BaseA, GraphTest])),
    &routine("bsrmv", "level2", vectors::bsrmv).named(|name| product_name(name, &[BlockDim], &[DirA, BaseA])),
    &routine("bsrxmv", "level2", vectors::bsrxmv).named(|name| product_name(name, &[BlockDim], &[DirA, BaseA])),
    &routine("hybmv", "level2", vectors::hybmv).named(|name| product_name(name, &[], &[Field::Part, BaseA])),
    &routine("gemvi", "level2", vectors::gemvi).named(|name| product_name(name, &[Field::Nnz], &[TransA, BaseA])),
    &routine("csrmm", "level3", matrices::csrmm)
        .named(|name| product_name(name, &[Field::K], &[TransA, TransB, DirA, BaseA])),
    &routine("bsrmm", "level3", matrices::bsrmm)
        .named(|name| product_name(name, &[Field::K, BlockDim], &[TransA, TransB, DirA, BaseA])),
    &routine("gemmi", "level3", matrices::gemmi).named(|name| product_name(name, &[Field::K], &[])),
];

fn product_name(name: &mut Name, sizes: &[Field], options: &[Field]) {
    typed(name, &[Field::M, Field::N]);
    name.fields(sizes).fields(&[Alpha, Alphai, Beta, Betai]).fields(options);
}

struct Product {
    /// With its operation applied.
    a: Sparse,
    x: Full,
    op_x: Operation,
    y: Full,
}

impl Product {
    /// `preparation` binds the matrix, and makes every call before `function`.
    fn run(
        &self,
        trial: &mut Trial,
        function: &'static Function,
        preparation: &(dyn Fn(&mut Session) -> Step + Sync),
    ) -> Step<Vec<Output>> {
        let (ty, alpha, beta) = (trial.ty(), trial.alpha(), trial.beta());
        trial.on_device(|session| {
            preparation(session)?;
            session.scalar(ALPHA, ty, alpha)?;
            session.scalar(BETA, ty, beta)?;
            self.x.bind(session, Role::Input)?;
            self.y.bind(session, Role::Output)?;
            session.compute(function)?;
            self.y.read(session)
        })
    }

    fn expected(&self, trial: &Trial) -> Expected {
        let product = Sums::sparse_product(&self.a, &self.x.given().apply(self.op_x));
        product.update(trial.alpha(), trial.beta(), self.y.given()).within(trial.ty())
    }

    fn check(
        &self,
        trial: &mut Trial,
        function: &'static Function,
        preparation: &(dyn Fn(&mut Session) -> Step + Sync),
    ) -> Step {
        let outputs = self.run(trial, function, preparation)?;
        let expected = self.expected(trial);
        trial.compare_operand(&self.y.operand, &outputs, |_| expected.clone())
    }
}

/// A matrix of square blocks.
struct Blocked {
    matrix: Sparse,
    stored: Stored,
    dim: usize,
    direction: Direction,
}

impl Blocked {
    fn new(trial: &mut Trial, cols: Field) -> Step<Self> {
        let (dim, direction) = (trial.positive(BlockDim)?, trial.choice(DirA)?);
        let matrix = trial.block_matrix(trial.ty(), [Field::M, cols], (dim, dim), Seeds::Elements)?;
        let stored = Stored::bsr(trial, &matrix, (dim, dim), direction, trial.choice(BaseA)?)?;
        Ok(Self { matrix, stored, dim, direction })
    }

    /// `cols` is the parameter that counts the columns of blocks.
    fn bind(&self, session: &mut Session, cols: Param) -> Step {
        session.set(MB, self.matrix.rows / self.dim).set(cols, self.matrix.cols / self.dim);
        self.stored.bind(session.set(BLOCK_DIM, self.dim).set(DIRECTION, self.direction), A)
    }
}
