//! Sequences of products and solves on one sparse matrix descriptor.
//!
//! Each usage also keeps its dense descriptors, which later turns point at new arrays, and its solver's descriptor.

use super::steps::{self, Delivery, Step, Turn, Usage, User};
use super::{Computation, run_turns, write_name};
use crate::api::call::{Algorithm, Object, Pointer};
use crate::api::sparse::descriptors::{Format, hipsparseSpMatSetValues};
use crate::data::options::{Diagonal, Operation};
use crate::data::scalar::Value;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Runner, Session, Test};
use crate::routines::Routine;
use crate::routines::sparse::common::triangular_matrix::TriangularParameters;
use crate::routines::sparse::generic::common::formats::{FixedFormat, matrix_routine};
use crate::routines::sparse::generic::common::generic_dense::{DensePair, GenericDense};
use crate::routines::sparse::generic::common::multiplication::{Multiplication, MultiplyCalls, MultiplyOptions};
use crate::routines::sparse::generic::common::sequence::{Descriptors, Method, Step as _};
use crate::routines::sparse::generic::common::solve_step::{Analysis, SolveOptions, SolveStep, Solver};
use crate::routines::sparse::generic::common::sparse_descriptor::Triangle;
use crate::routines::sparse::generic::common::sparse_matrix::{Encoding, SparseMatrix, SparsePointers};
use crate::routines::sparse::generic::common::workspaces::{Workspaces, workspace};
use crate::routines::sparse::generic::spmm::{SpmmCalls, spmm_algorithms};
use crate::routines::sparse::generic::spmv::{SpmvCalls, spmv_algorithms};
use crate::routines::sparse::generic::spsm::Spsm;
use crate::routines::sparse::generic::spsv::Spsv;
use crate::suite::field::Field;

/// Returns the registry entry for descriptors of the format `F`.
pub const fn entry<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| Box::new(DescriptorSequence::declare(fields, F::FORMAT)))
        .ours()
        .named(write_name)
}

/// Checks the product or the solution of each turn.
struct DescriptorSequence {
    turns: Vec<Turn>,
    matrix: TriangularParameters,
    encoding: Encoding,
    /// The dense operands of SpMM and SpSM.
    matrices: DensePair,
    alpha: Value,
    beta: Value,
    preprocesses: bool,
}

impl DescriptorSequence {
    fn declare(fields: &mut Fields, format: Format) -> Self {
        let turns = steps::declare(fields, User::Spmv);
        let matrix = TriangularParameters::declare(fields);
        // A descriptor cannot be pointed at the null array of an empty matrix.
        fields.positive(Field::K);
        Self {
            turns,
            encoding: Encoding::declare(fields, format, matrix.ty, Field::BaseA),
            matrix,
            matrices: DensePair::declare_matrices(fields, Field::K),
            alpha: fields.alpha(),
            beta: fields.beta(),
            preprocesses: fields.flag_on_by_default(Field::CallPreprocess),
        }
    }

    /// Generates the dense operands of `turn`, whose matrix is `a`.
    fn work<'a>(&self, inputs: &mut Inputs, turn: &Turn, a: &'a SparseMatrix) -> CaseResult<Work<'a>> {
        let format = self.encoding.layout.format;
        let (ty, alpha) = (self.matrix.ty, self.alpha);
        let method = |algorithms: &[i64]| Method {
            op_a: turn.usage.op_a,
            op_b: Operation::None,
            algorithm: Algorithm(algorithms[turn.usage.algorithm]),
        };
        let product = |inputs: &mut Inputs, calls: &'static dyn MultiplyCalls, dense, algorithms| {
            let options = MultiplyOptions {
                precision: ty.into(),
                dense,
                calls,
                alpha,
                beta: self.beta,
                preprocesses: self.preprocesses,
            };
            Multiplication::new(inputs, a, options, method(algorithms)).map(Work::Product)
        };
        let solve = |inputs: &mut Inputs, solver: &'static dyn Solver, dense| {
            let triangle = Triangle {
                fill: turn.fill,
                diagonal: Diagonal::NonUnit,
            };
            let options = SolveOptions {
                solver,
                ty,
                dense,
                alpha,
            };
            SolveStep::new(inputs, a, triangle, options, method(&[0])).map(Work::Solve)
        };
        match turn.usage.user {
            User::Spmm => product(inputs, &SpmmCalls, self.matrices, spmm_algorithms(format)),
            User::Spsv => solve(inputs, &Spsv, DensePair::Vectors),
            User::Spsm => solve(inputs, &Spsm::Solve, self.matrices),
            User::Spmv | User::TypedSolver | User::Factorisation => {
                product(inputs, &SpmvCalls, DensePair::Vectors, spmv_algorithms(format))
            }
        }
    }
}

impl Test for DescriptorSequence {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let first = self.matrix.with_both_triangles(inputs, 1)?;
        let mut matrices = Vec::new();
        for turn in &self.turns {
            let matrix = turn.version.of(inputs, &first);
            matrices.push(SparseMatrix::new(inputs, runner, &self.encoding, matrix)?);
        }
        let mut computations = Vec::new();
        for (turn, a) in self.turns.iter().zip(&matrices) {
            computations.push((a, self.work(inputs, turn, a)?));
        }
        run_turns(runner, checks, &self.turns, &computations, |session| {
            let arrays = matrices[0].upload(session)?;
            Ok(Kept {
                a: matrices[0].describe(session, arrays)?,
                arrays,
                usages: Vec::new(),
            })
        })
    }
}

/// The product or the solve of one turn.
enum Work<'a> {
    Product(Multiplication<'a>),
    Solve(SolveStep),
}

/// The objects and arrays that last from one turn to the next.
struct Kept {
    a: Object,
    arrays: SparsePointers,
    usages: Vec<KeptUsage>,
}

/// The objects of one usage.
struct KeptUsage {
    usage: Usage,
    descriptors: Descriptors,
    /// The workspace of the latest analysis, and the solver's descriptor. Each is null until it is needed.
    analysis: Analysis,
}

impl Kept {
    /// Gives the library the matrix `a`.
    fn deliver(&mut self, session: &mut Session, delivery: Delivery, a: &SparseMatrix) -> CaseResult {
        match delivery {
            Delivery::Unchanged => Ok(()),
            Delivery::OverwriteValues => session.overwrite(self.arrays.values, &a.values),
            Delivery::NewValueArray => {
                self.arrays.values = session.input("values", &a.values)?;
                session.call(hipsparseSpMatSetValues {
                    spMatDescr: self.a,
                    values: self.arrays.values,
                })
            }
            Delivery::NewArrays => {
                self.arrays = a.upload(session)?;
                session.call(
                    a.pointer_setter(self.a, self.arrays)
                        .expect("CSR, CSC and COO have a setter"),
                )
            }
        }
    }

    /// Uploads `x` and `y` for the descriptors of `usage`. Returns that usage's objects, and the pointer to `y`.
    fn upload_dense(
        &mut self,
        session: &mut Session,
        usage: Usage,
        [x, y]: [&GenericDense; 2],
    ) -> CaseResult<(&mut KeptUsage, Pointer)> {
        if let Some(index) = self.usages.iter().position(|kept| kept.usage == usage) {
            let kept = &mut self.usages[index];
            x.upload_into(session, Role::Input, kept.descriptors.x)?;
            let y = y.upload_into(session, Role::Output, kept.descriptors.y)?;
            return Ok((kept, y.values));
        }
        let x = x.upload_and_describe(session, Role::Input)?;
        let y = y.upload_and_describe(session, Role::Output)?;
        let kept = self.usages.push_mut(KeptUsage {
            usage,
            descriptors: Descriptors {
                a: self.a,
                x: x.descr,
                y: y.descr,
            },
            analysis: Analysis {
                descr: Object::NULL,
                buffer: Pointer::NULL,
            },
        });
        Ok((kept, y.values))
    }
}

impl Computation<Kept> for (&SparseMatrix, Work<'_>) {
    fn run(&self, session: &mut Session, turn: &Turn, kept: &mut Kept) -> CaseResult<Option<Output>> {
        let (a, work) = self;
        let handle = session.handle;
        kept.deliver(session, turn.delivery, a)?;
        let (call, y) = match work {
            Work::Product(product) => {
                let MultiplyOptions {
                    calls, preprocesses, ..
                } = product.options;
                let scalars = product.upload_scalars(session)?;
                let (kept, y) = kept.upload_dense(session, turn.usage, [&product.x, &product.y])?;
                let arguments = product.arguments(handle, scalars, kept.descriptors);
                if turn.analyses {
                    kept.analysis.buffer = workspace(session, |size| calls.buffer_size(arguments, size))?;
                    if preprocesses {
                        session.call(calls.preprocess(arguments, kept.analysis.buffer))?;
                    }
                }
                (calls.multiply(arguments, kept.analysis.buffer), y)
            }
            Work::Solve(solve) => {
                let SolveOptions { solver, ty, alpha, .. } = solve.options;
                let alpha = session.scalar("alpha", ty, alpha)?;
                let (kept, y) = kept.upload_dense(session, turn.usage, [&solve.x, &solve.y])?;
                let arguments = solve.arguments(handle, alpha, kept.descriptors);
                if turn.analyses {
                    solve.triangle.set_attributes(session, kept.descriptors.a)?;
                    let descr = match kept.analysis.descr {
                        Object::NULL => session.create(solver.create_descriptor())?,
                        descr => descr,
                    };
                    kept.analysis = solver.analyse(session, arguments, descr, &mut Workspaces::default())?;
                }
                (solver.solve(arguments, kept.analysis), y)
            }
        };
        if turn.step == Step::Refusal {
            session.provoke_refusals(&call)?;
        }
        session.compute(call)?;
        session.read(y).map(Some)
    }

    fn compare(&self, runner: &Runner, checks: &mut Checks, outputs: &[Output]) -> CaseResult {
        match &self.1 {
            Work::Product(product) => product.compare(runner, checks, outputs),
            Work::Solve(solve) => solve.compare(runner, checks, outputs),
        }
    }
}
