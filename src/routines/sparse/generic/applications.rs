//! Operations called the way applications call them, which upstream's tests never do.

use super::dense::{Arrangement, DensePair};
use super::format::{Csr, FixedFormat, matrix_routine};
use super::multiply::{self, ProductParameters, declare_spmm_source};
use super::product::{Product, ProductOptions};
use super::sequence::{Descriptors, Method, Problem, Workspaces, in_turn, workspace};
use super::solve;
use super::sparse_matrix::{Encoding, SparsePointers};
use super::system::Solver;
use super::types::{ProductTypes, matrix_product_types, required, spmv_types};
use crate::api::call::{Algorithm, Pointer};
use crate::api::sparse::descriptors::Format;
use crate::data::options::{Base, Operation, Order, PointerMode};
use crate::data::scalar::{ONE, ZERO};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Test};
use crate::reference::tolerance::Precision;
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{self, TransA};

pub const fn jax_spmv<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| AsJax::declare_spmv(fields, F::FORMAT))
        .ours()
        .named(|name| typed(name, &[Field::M, Field::N, TransA]))
}

pub const fn jax_spmm<F: FixedFormat>(name: &'static str) -> Routine {
    matrix_routine::<F>(name, |fields| AsJax::declare_spmm(fields, F::FORMAT))
        .ours()
        .named(|name| typed(name, &[Field::M, Field::N, Field::K, TransA]))
}

pub const BOTH_WAYS: Routine = matrix_routine::<Csr>("spmv_csr_both_ways", BothWays::declare)
    .ours()
    .named(|name| {
        typed(
            name,
            &[Field::M, Field::N, TransA, Field::SpmvAlg, Field::CallPreprocess],
        )
    });
pub const SPSV_RECREATED: Routine =
    matrix_routine::<Csr>("spsv_csr_recreated", |fields| Recreated::declare(fields, Solver::SpSV))
        .ours()
        .named(|name| typed(name, &[Field::M, TransA, Field::FillMode]));
pub const SPSM_RECREATED: Routine =
    matrix_routine::<Csr>("spsm_csr_recreated", |fields| Recreated::declare(fields, Solver::SpSM))
        .ours()
        .named(|name| typed(name, &[Field::M, Field::K, TransA, Field::FillMode]));

/// JAX sizes the workspace while it compiles, before any array exists, and later runs on a stream of its own
/// with new descriptors and no preprocessing. Its scalars, base, orders and algorithm are fixed.
struct AsJax {
    parameters: ProductParameters,
    method: Method,
}

impl AsJax {
    fn declare_spmv(fields: &mut Fields, format: Format) -> Box<dyn Test> {
        let types = required(spmv_types(&mut *fields), fields);
        let source = MatrixSource::declare(fields, Field::M, Field::N);
        Self::declare(fields, format, types, source, DensePair::Vectors)
    }

    fn declare_spmm(fields: &mut Fields, format: Format) -> Box<dyn Test> {
        let precision: Precision = required(matrix_product_types(&mut *fields), fields);
        let source = declare_spmm_source(fields);
        let dense = DensePair::Matrices {
            input: Arrangement {
                order: Order::Row,
                ld: fields.size(Field::Ldb),
            },
            output: Arrangement {
                order: Order::Row,
                ld: fields.size(Field::Ldc),
            },
            cols: fields.size(Field::N),
        };
        Self::declare(
            fields,
            format,
            ProductTypes {
                matrix: precision.input,
                precision,
            },
            source,
            dense,
        )
    }

    fn declare(
        fields: &mut Fields,
        format: Format,
        types: ProductTypes,
        source: MatrixSource,
        dense: DensePair,
    ) -> Box<dyn Test> {
        let encoding = Encoding::declare_with_base(fields, format, types.matrix, Base::Zero);
        let options = ProductOptions {
            precision: types.precision,
            dense,
            alpha: ONE,
            beta: ZERO,
            preprocesses: false,
        };
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: Operation::None,
            algorithm: Algorithm::default(),
        };
        Box::new(Self {
            parameters: ProductParameters {
                source,
                encoding,
                options,
            },
            method,
        })
    }
}

impl Test for AsJax {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.parameters.matrix(inputs, device)?;
        let product = Product::new(inputs, &matrix, self.parameters.options, self.method)?;
        device.execution.has_own_stream = true;
        let outputs = device.run_in(&[PointerMode::Host], |session| {
            let placeholders = Descriptors {
                a: matrix.describe(session, SparsePointers::all(Pointer::PLACEHOLDER))?,
                x: product.x.describe(session, Pointer::PLACEHOLDER)?,
                y: product.y.describe(session, Pointer::PLACEHOLDER)?,
            };
            let (handle, scalars) = (session.handle, product.scalars(session)?);
            let buffer = workspace(session, |size| product.size_query(handle, scalars, placeholders, size))?;
            placeholders.destroy(session)?;

            let a = matrix.upload_and_describe(session)?;
            let x = product.x.upload_and_describe(session, Role::Input)?;
            let y = product.y.upload_and_describe(session, Role::Output)?;
            product.multiply(
                session,
                scalars,
                Descriptors {
                    a,
                    x: x.descr,
                    y: y.descr,
                },
                buffer,
            )?;
            session.read(y.values)
        })?;
        product.compare(device, checks, &outputs)
    }
}

/// One matrix descriptor, used plain and then with the case's operation, as an iterative solver does.
struct BothWays(multiply::Single);

impl BothWays {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self(multiply::Single::declare_spmv(fields, Format::Csr)))
    }
}

impl Test for BothWays {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let multiply::Single { ref parameters, method } = self.0;
        let a = parameters.matrix(inputs, device)?;
        let plain = Product::new(
            inputs,
            &a,
            parameters.options,
            Method {
                op_a: Operation::None,
                ..method
            },
        )?;
        let transposed = Product::new(inputs, &a, parameters.options, method)?;
        in_turn(device, checks, &a, &[plain, transposed])
    }
}

/// A solver that keeps only the analysis, and describes the same arrays anew for each solve.
struct Recreated(solve::Single);

impl Recreated {
    fn declare(fields: &mut Fields, solver: Solver) -> Box<dyn Test> {
        Box::new(Self(solve::Single::declare(fields, Format::Csr, solver)))
    }
}

impl Test for Recreated {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let matrix = self.0.matrix(inputs, device)?;
        let system = self.0.system(inputs, &matrix)?;
        let outputs = device.run(|session| {
            let arrays = matrix.upload(session)?;
            let a = matrix.describe(session, arrays)?;
            let mut analysed = system.analyse(session, a, &mut Workspaces::default())?;
            analysed.descriptors.destroy(session)?;

            let a = matrix.describe(session, arrays)?;
            system.triangle.set_attributes(session, a)?;
            let x = system.x.describe(session, analysed.x_values)?;
            let y = system.y.describe(session, analysed.y_values)?;
            analysed.descriptors = Descriptors { a, x, y };
            system.solve(session, analysed)
        })?;
        system.compare(device, checks, &outputs)
    }
}
