//! Sequences on the info object of a typed solver or of a factorisation.

use super::steps::{self, Delivery, Step, Turn, User};
use super::{Computation, run_turns};
use crate::api::call::{Call, Object, Pointer};
use crate::api::sparse::A;
use crate::data::options::PointerMode;
use crate::data::sparse::Sparse;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Runner, Session, Test};
use crate::reference::solve::zero_pivot;
use crate::routines::sparse::common::csr_matrix::{CsrArrays, DeviceCsr};
use crate::routines::sparse::common::triangular_matrix::TriangularMatrix;
use crate::routines::sparse::common::triangular_solve::{Solve, SolverCalls, System};
use crate::routines::sparse::precond::factor_calls::ExpectedPivot;
use crate::routines::sparse::precond::factor_matrix::Factoriser;

/// The objects and arrays that last from one turn to the next.
struct Kept {
    info: Object,
    a: DeviceCsr,
    /// The use that the library makes of A's values.
    values_role: Role,
    /// The workspace of the latest analysis.
    buffer: Pointer,
}

impl Kept {
    fn create(session: &mut Session, create_info: Call, first: &CsrArrays, values_role: Role) -> CaseResult<Self> {
        Ok(Self {
            a: first.upload_with_values_as(session, A, values_role)?,
            info: session.create(create_info)?,
            values_role,
            buffer: Pointer::NULL,
        })
    }

    /// Gives the library the matrix in `arrays`.
    fn deliver(&mut self, session: &mut Session, delivery: Delivery, arrays: &CsrArrays) -> CaseResult {
        match delivery {
            Delivery::Unchanged => {}
            Delivery::OverwriteValues => session.overwrite(self.a.values, &arrays.values)?,
            Delivery::NewValueArray => {
                self.a.values = session.buffer(A.values.name, &arrays.values, self.values_role, PointerMode::Device)?;
            }
            Delivery::NewArrays => self.a = arrays.upload_for(session, self.a.descr, A, self.values_role)?,
        }
        Ok(())
    }
}

/// Declares a sequence of solves.
pub fn solves(fields: &mut Fields, calls: &'static dyn SolverCalls) -> Box<dyn Test> {
    let turns = steps::declare(fields, User::TypedSolver);
    let solve = Solve::declare(fields, calls);
    fields.require(solve.has_right_hand_side(), "a sequence needs a right-hand side");
    Box::new(Solves { turns, solve })
}

/// Checks the solution and the reported pivot of each turn.
struct Solves {
    turns: Vec<Turn>,
    solve: Solve,
}

impl Test for Solves {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let block = self.solve.format.dim;
        let first = self.solve.triangle.with_both_triangles(inputs, block)?;
        let mut systems = Vec::new();
        for turn in &self.turns {
            let mut solve = self.solve.clone();
            solve.trans_a = turn.usage.op_a;
            solve.triangle.fill = turn.fill;
            let triangular = TriangularMatrix::of(&solve.triangle, turn.version.of(inputs, &first), block);
            let system = System::new(solve, inputs, triangular)?;
            systems.push((system, self.solve.calls));
        }
        run_turns(runner, checks, &self.turns, &systems, |session| {
            let (system, calls) = &systems[0];
            let kept = Kept::create(session, calls.create_info(), &system.arrays, Role::Input)?;
            system.select_triangle(session, kept.a)?;
            Ok(kept)
        })
    }
}

impl Computation<Kept> for (System, &dyn SolverCalls) {
    fn run(&self, session: &mut Session, turn: &Turn, kept: &mut Kept) -> CaseResult<Option<Output>> {
        let (system, calls) = self;
        kept.deliver(session, turn.delivery, &system.arrays)?;
        if turn.step == Step::OtherTriangle {
            system.select_triangle(session, kept.a)?;
        }
        let arguments = system.upload_operands(session, kept.a, kept.info)?;
        if turn.analyses {
            kept.buffer = system.analyse(session, arguments)?;
        }
        if turn.step == Step::Refusal {
            session.provoke_refusals(&calls.solve(arguments, kept.buffer))?;
        }
        system.solve(session, arguments, kept.buffer)
    }

    fn compare(&self, _: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        self.0.compare(checks, outputs)
    }
}

/// Declares a sequence of the factorisations that `declare` reads.
pub fn factorisations<F: Factoriser + 'static>(fields: &mut Fields, declare: fn(&mut Fields) -> F) -> Box<dyn Test> {
    Box::new(Factorisations {
        turns: steps::declare(fields, User::Factorisation),
        factoriser: Box::new(declare(fields)),
    })
}

/// Checks the factors and the reported pivot of each turn.
struct Factorisations {
    turns: Vec<Turn>,
    factoriser: Box<dyn Factoriser>,
}

/// The matrix of one turn's factorisation.
struct FactorTurn<'a> {
    factoriser: &'a dyn Factoriser,
    matrix: Sparse,
    arrays: CsrArrays,
    expected_pivot: ExpectedPivot,
}

impl<'a> FactorTurn<'a> {
    fn new(inputs: &mut Inputs, factoriser: &'a dyn Factoriser, matrix: Sparse) -> CaseResult<Self> {
        Ok(Self {
            factoriser,
            arrays: factoriser.parameters().encode(inputs, &matrix)?,
            expected_pivot: zero_pivot(&matrix).map_or(ExpectedPivot::NoZero, ExpectedPivot::ZeroAt),
            matrix,
        })
    }
}

impl Test for Factorisations {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let factoriser = &*self.factoriser;
        let first = factoriser.matrix(inputs)?;
        let mut factor_turns = Vec::new();
        for turn in &self.turns {
            let matrix = turn.version.of(inputs, &first);
            factor_turns.push(FactorTurn::new(inputs, factoriser, matrix)?);
        }
        run_turns(runner, checks, &self.turns, &factor_turns, |session| {
            Kept::create(
                session,
                factoriser.calls().create_info(),
                &factor_turns[0].arrays,
                Role::Output,
            )
        })
    }
}

impl Computation<Kept> for FactorTurn<'_> {
    fn run(&self, session: &mut Session, turn: &Turn, kept: &mut Kept) -> CaseResult<Option<Output>> {
        let calls = self.factoriser.calls();
        kept.deliver(session, turn.delivery, &self.arrays)?;
        let parameters = self.factoriser.parameters();
        let factorisation = parameters.factorisation(kept.a, self.matrix.rows, self.expected_pivot);
        if turn.analyses {
            kept.buffer = factorisation.analyse(session, calls, kept.info)?;
        }
        if turn.step == Step::Refusal {
            let arguments = factorisation.arguments(session.handle, kept.info);
            session.provoke_refusals(&calls.factorise(arguments, kept.buffer))?;
        }
        let outcome = factorisation.factorise(session, calls, kept.info, kept.buffer)?;
        factorisation.read_factors(session, outcome)
    }

    fn compare(&self, _: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        self.factoriser
            .compare(checks, &self.matrix, self.expected_pivot, outputs)
    }
}
