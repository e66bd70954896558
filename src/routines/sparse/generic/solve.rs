//! The routines of SpSV and SpSM: one triangular solve, or several on one descriptor.

use super::dense::DensePair;
use super::format::{Csr, FixedFormat, indexed, matrix_routine};
use super::sequence::{Method, in_turn, in_turn_twice};
use super::sparse_matrix::{Encoding, SparseMatrix};
use super::sparse_setters::Triangle;
use super::system::{SolveOptions, Solver, System};
use crate::api::call::Algorithm;
use crate::api::sparse::descriptors::Format;
use crate::data::options::{Diagonal, Fill};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Runner, Test};
use crate::routines::Routine;
use crate::routines::sparse::triangular::{Triangular, TriangularParameters};
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, DiagType, FillMode, OrderB, OrderC, TransA, TransB};
use crate::suite::name::Name;

/// The triangle of each turn of a reused descriptor. With `op(A)` changing at every turn, all four pairs occur.
const TURNS: [Fill; 4] = [Fill::Lower, Fill::Upper, Fill::Upper, Fill::Lower];
const OPTIONS: [Field; 9] = [Alpha, Alphai, TransA, TransB, OrderB, OrderC, DiagType, FillMode, BaseA];

pub const fn spsv<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| {
        Box::new(Single::declare(fields, F::FORMAT, Solver::SpSV))
    })
    .named(|name| {
        indexed(name, F::FORMAT, &[Field::M, Field::N]);
        name.fields(&OPTIONS).field(Field::SpsvAlg);
    })
}

pub const fn spsm<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| {
        Box::new(Single::declare(fields, F::FORMAT, Solver::SpSM))
    })
    .named(spsm_name::<F>)
}

pub const fn spsm_ex<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| {
        Box::new(Single::declare(fields, F::FORMAT, Solver::SpSMEx))
    })
    .named(spsm_name::<F>)
}

fn spsm_name<F: FixedFormat>(name: &mut Name) {
    indexed(name, F::FORMAT, &[Field::M, Field::N, Field::K]);
    name.fields(&OPTIONS).field(Field::SpsmAlg);
}

pub const SPSV_REUSE: Routine =
    matrix_routine::<Csr>("spsv_csr_reuse_descr", |fields| Reuse::declare(fields, Solver::SpSV))
        .named(|name| indexed(name, Format::Csr, &[Field::M, Field::N, Alpha, Alphai, BaseA]));
pub const SPSM_REUSE: Routine =
    matrix_routine::<Csr>("spsm_csr_reuse_descr", |fields| Reuse::declare(fields, Solver::SpSM))
        .named(|name| indexed(name, Format::Csr, &[Field::M, Field::N, Field::K, Alpha, Alphai, BaseA]));

struct SolveParameters {
    encoding: Encoding,
    options: SolveOptions,
    algorithm: Algorithm,
}

impl SolveParameters {
    fn declare(fields: &mut Fields, format: Format, solver: Solver) -> Self {
        let (dense, algorithm) = match solver {
            Solver::SpSV => (DensePair::Vectors, fields.algorithm(Field::SpsvAlg)),
            Solver::SpSM | Solver::SpSMEx => (
                DensePair::declare_matrices(fields, Field::K),
                fields.algorithm(Field::SpsmAlg),
            ),
        };
        let options = SolveOptions {
            solver,
            ty: fields.ty(),
            dense,
            alpha: fields.alpha(),
        };
        Self {
            encoding: Encoding::declare(fields, format, options.ty, BaseA).in_declared_order(fields),
            options,
            algorithm,
        }
    }
}

/// One solve, with the case's own triangle and method.
pub struct Single {
    triangular: TriangularParameters,
    encoding: Encoding,
    options: SolveOptions,
    method: Method,
}

impl Single {
    pub fn declare(fields: &mut Fields, format: Format, solver: Solver) -> Self {
        let triangular = TriangularParameters::declare(fields);
        let SolveParameters {
            encoding,
            options,
            algorithm,
        } = SolveParameters::declare(fields, format, solver);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: options.dense.declare_operation(fields),
            algorithm,
        };
        Self {
            triangular,
            encoding,
            options,
            method,
        }
    }

    pub fn matrix(&self, inputs: &mut Inputs, device: &Runner) -> CaseResult<SparseMatrix> {
        let stored = Triangular::new(&self.triangular, inputs, 1)?.stored;
        SparseMatrix::new(inputs, device, &self.encoding, stored)
    }

    pub fn system(&self, inputs: &mut Inputs, a: &SparseMatrix) -> CaseResult<System> {
        let TriangularParameters { fill, diagonal, .. } = self.triangular;
        System::new(inputs, a, Triangle { fill, diagonal }, self.options, self.method)
    }
}

impl Test for Single {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let a = self.matrix(inputs, device)?;
        let system = self.system(inputs, &a)?;
        in_turn(device, checks, &a, &[system])
    }
}

/// Both triangles of one matrix, which share its diagonal.
struct Reuse {
    lower: TriangularParameters,
    parameters: SolveParameters,
}

impl Reuse {
    fn declare(fields: &mut Fields, solver: Solver) -> Box<dyn Test> {
        let lower = TriangularParameters::declare_shaped(fields, Fill::Lower, Diagonal::NonUnit);
        Box::new(Self {
            lower,
            parameters: SolveParameters::declare(fields, Format::Csr, solver),
        })
    }
}

impl Test for Reuse {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let SolveParameters {
            ref encoding,
            options,
            algorithm,
        } = self.parameters;
        let lower = Triangular::new(&self.lower, inputs, 1)?.stored;
        let upper = Triangular::new(
            &TriangularParameters {
                fill: Fill::Upper,
                ..self.lower.clone()
            },
            inputs,
            1,
        )?
        .stored;
        let entries = lower
            .entries()
            .filter(|(row, col, _)| row >= col)
            .chain(upper.entries().filter(|(row, col, _)| row < col));
        let a = SparseMatrix::new(
            inputs,
            device,
            encoding,
            Sparse::from_entries(lower.rows, lower.cols, entries.collect()),
        )?;
        let system = |(turn, fill)| {
            let method = Method::of_turn(turn, options.ty.into(), &[algorithm]);
            System::new(
                inputs,
                &a,
                Triangle {
                    fill,
                    diagonal: Diagonal::NonUnit,
                },
                options,
                method,
            )
        };
        let systems = TURNS
            .into_iter()
            .enumerate()
            .map(system)
            .collect::<CaseResult<Vec<_>>>()?;
        in_turn_twice(device, checks, &a, &systems)
    }
}
