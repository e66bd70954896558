//! Operations on a sparse vector `x` and a dense one `y`.

use super::dense::{DenseOperand, Described, Shape};
use super::sequence::workspace;
use super::sparse_vector::{SparseVector, VectorParameters, has_index_type, vector_routine};
use super::types::{NARROW, required, takes_any_values, vector_types};
use crate::api::sparse::generic::{
    hipsparseAxpby, hipsparseGather, hipsparseRot, hipsparseScatter, hipsparseSpVV, hipsparseSpVV_bufferSize,
};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::{Operation, PointerMode};
use crate::data::scalar::{DataType, Value, real};
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Output, OutputDetails, Runner, Session, Test};
use crate::reference::compare::Expected;
use crate::reference::deviation::{Deviations, Update};
use crate::reference::sums::Sums;
use crate::reference::tolerance::{Arithmetic, Precision};
use crate::reference::upstream::Rule;
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{
    self, Alpha, Alphai, BaseA, Beta, Betai, GraphTest, IndexTypeI, Nnz, TransA, XType, YType,
};
use crate::suite::name::Name;

pub const AXPBY: Routine = vector_routine("axpby", Axpby::declare)
    .accepting(|case| has_index_type(case) && vector_types(case).is_some_and(|types| !types.input.is_integer()))
    .named(|name| {
        typed(
            name.fields(&[IndexTypeI, XType, YType]),
            &[Field::N, Nnz, Alpha, Alphai, Beta, Betai, BaseA, GraphTest],
        )
    });
pub const GATHER: Routine = vector_routine("gather", |fields| Box::new(Gather(VectorParameters::declare(fields))))
    .accepting(|case| has_index_type(case) && takes_any_values(case))
    .named(|name| vector_name(name, &[Field::N, Nnz, BaseA]));
pub const SCATTER: Routine = vector_routine("scatter", |fields| Box::new(Scatter(VectorParameters::declare(fields))))
    .accepting(|case| has_index_type(case) && takes_any_values(case))
    .named(|name| vector_name(name, &[Field::N, Nnz, BaseA, GraphTest]));
pub const ROT: Routine = vector_routine("rot", Rot::declare)
    .named(|name| vector_name(name, &[Field::N, Nnz, Field::S, Field::C, BaseA, GraphTest]));
pub const SPVV: Routine = vector_routine("spvv", Spvv::declare)
    .accepting(|case| has_index_type(case) && vector_types(case).is_some())
    .named(|name| {
        vector_name(name, &[Field::M, Field::N, TransA, BaseA, GraphTest]);
        name.field_if(name.record.has_type(XType, NARROW), XType);
    });

fn vector_name(name: &mut Name, fields: &[Field]) {
    typed(name.field(IndexTypeI), fields);
}

struct Vectors {
    x: SparseVector,
    y: DenseOperand,
}

impl Vectors {
    fn new(parameters: &VectorParameters, inputs: &mut Inputs, y: Content) -> CaseResult<Self> {
        let x = SparseVector::new(parameters, inputs)?;
        Ok(Self {
            y: DenseOperand::new(inputs, "y", parameters.ty, Shape::Vector { size: x.size }, y)?,
            x,
        })
    }

    fn upload_x(&self, session: &mut Session, role: Role) -> CaseResult<Described> {
        let creation = self.x.upload(session, role)?;
        Ok(Described {
            descr: session.create(creation)?,
            values: creation.values,
        })
    }

    fn upload_y(&self, session: &mut Session, role: Role) -> CaseResult<Described> {
        self.y.upload_and_describe(session, role)
    }

    fn x_entries(&self) -> Dense {
        Dense::column(self.x.values.values())
    }

    /// The elements of `y` at the indices of `x`.
    fn y_entries(&self) -> Dense {
        Dense::column(
            self.x
                .indices
                .iter()
                .map(|&index| self.y.operand.array.get(index))
                .collect(),
        )
    }

    /// `y` must be `expected` at the indices of `x`, and elsewhere as it was.
    fn compare_y(&self, checks: &mut Checks, y: &Output, expected: &Expected) -> CaseResult {
        checks.compare_at(y, &self.y.operand.array, &self.x.indices, expected)
    }
}

/// `y = alpha * x + beta * y`
struct Axpby {
    vectors: VectorParameters,
    compute_type: DataType,
    alpha: Value,
    beta: Value,
}

impl Axpby {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let types = required(
            vector_types(&mut *fields).filter(|types| !types.input.is_integer()),
            fields,
        );
        let vectors = VectorParameters::declare_of_type(fields, types.input);
        Box::new(Self {
            vectors,
            compute_type: types.compute,
            alpha: fields.alpha(),
            beta: fields.beta(),
        })
    }
}

impl Test for Axpby {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = Vectors::new(&self.vectors, inputs, Content::unless_zero(self.beta))?;
        let outputs = device.run(|session| {
            let (x, y) = (
                vectors.upload_x(session, Role::Input)?,
                vectors.upload_y(session, Role::Output)?,
            );
            let call = hipsparseAxpby {
                handle: session.handle,
                alpha: session.scalar("alpha", self.compute_type, self.alpha)?,
                vecX: x.descr,
                beta: session.beta(self.compute_type, self.beta)?,
                vecY: y.descr,
            };
            session.compute(call)?;
            session.read(y.values)
        })?;
        let Vectors { x, y } = &vectors;
        let mut spread = Dense::zeros(x.size, 1);
        x.indices
            .iter()
            .zip(x.values.values())
            .for_each(|(&index, value)| spread[(index, 0)] = value);
        // The scaled `y` may be stored before `x` is added, so both steps round to the stored type.
        let (alpha, beta, arithmetic) = (self.alpha, self.beta, Arithmetic::from(self.vectors.ty));
        let expected = Sums::of(spread.clone())
            .update(alpha, beta, y.values_at(0))
            .within(arithmetic);
        let variants = |deviations: Deviations| {
            deviations.update_variant(
                Sums::of(spread.clone()),
                Update {
                    alpha,
                    beta,
                    old: y.values_at(0),
                    arithmetic,
                },
            )
        };
        let data = OutputDetails {
            variants: Some(&variants),
            ..OutputDetails::default()
        };
        outputs.iter().try_for_each(|y| checks.compare_with(y, &expected, data))
    }
}

/// `x = y` where `x` has an entry
struct Gather(VectorParameters);

impl Test for Gather {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let mut vectors = Vectors::new(&self.0, inputs, Content::Random)?;
        vectors.x.values = Array::poisoned(self.0.ty, vectors.x.indices.len());
        let outputs = device.run(|session| {
            let (x, y) = (
                vectors.upload_x(session, Role::Output)?,
                vectors.upload_y(session, Role::Input)?,
            );
            session.compute(hipsparseGather {
                handle: session.handle,
                vecY: y.descr,
                vecX: x.descr,
            })?;
            session.read(x.values)
        })?;
        let gathered = vectors.y_entries();
        outputs
            .iter()
            .try_for_each(|x| checks.compare_exactly(x, &gathered.values))
    }
}

/// `y = x` where `x` has an entry
struct Scatter(VectorParameters);

impl Test for Scatter {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        checks.upstream = Rule::Ulps;
        let vectors = Vectors::new(&self.0, inputs, Content::Unread)?;
        let outputs = device.run(|session| {
            let (x, y) = (
                vectors.upload_x(session, Role::Input)?,
                vectors.upload_y(session, Role::Output)?,
            );
            session.compute(hipsparseScatter {
                handle: session.handle,
                vecX: x.descr,
                vecY: y.descr,
            })?;
            session.read(y.values)
        })?;
        let scattered = Expected::exactly(vectors.x_entries());
        outputs
            .iter()
            .try_for_each(|y| vectors.compare_y(checks, y, &scattered))
    }
}

/// `(x, y) = (c * x + s * y, c * y - s * x)` where `x` has an entry
struct Rot {
    vectors: VectorParameters,
    c: Value,
    s: Value,
}

impl Rot {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let vectors = VectorParameters::declare(fields);
        let mut scalar = |field| vectors.ty.round(real(fields.real(field)));
        Box::new(Self {
            vectors,
            c: scalar(Field::C),
            s: scalar(Field::S),
        })
    }
}

impl Test for Rot {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (ty, c, s) = (self.vectors.ty, self.c, self.s);
        let vectors = Vectors::new(&self.vectors, inputs, Content::Random)?;
        let outputs = device.run(|session| {
            let (x, y) = (
                vectors.upload_x(session, Role::Output)?,
                vectors.upload_y(session, Role::Output)?,
            );
            let call = hipsparseRot {
                handle: session.handle,
                c_coeff: session.scalar("c", ty, c)?,
                s_coeff: session.scalar("s", ty, s)?,
                vecX: x.descr,
                vecY: y.descr,
            };
            session.compute(call)?;
            Ok((session.read(x.values)?, session.read(y.values)?))
        })?;
        let (x, y) = (vectors.x_entries(), vectors.y_entries());
        let new_x = Sums::of(x.clone()).update(c, s, y.clone()).within(ty);
        let new_y = Sums::of(y).update(c, -s, x).within(ty);
        outputs.iter().try_for_each(|(x, y)| {
            checks.compare(x, &new_x)?;
            vectors.compare_y(checks, y, &new_y)
        })
    }
}

/// The dot product of `op(x)` and `y`.
struct Spvv {
    vectors: VectorParameters,
    precision: Precision,
    operation: Operation,
}

impl Spvv {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let precision = required(vector_types(&mut *fields), fields);
        let vectors = VectorParameters::declare_of_type(fields, precision.input);
        Box::new(Self {
            vectors,
            precision,
            operation: fields.choice(TransA),
        })
    }
}

impl Test for Spvv {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (operation, compute_type) = (self.operation, self.precision.compute);
        let vectors = Vectors::new(&self.vectors, inputs, Content::Random)?;
        // A result on the host needs a wait, which a graph cannot hold.
        let modes: &[PointerMode] = if device.execution.is_captured {
            &[PointerMode::Device]
        } else {
            &[PointerMode::Host, PointerMode::Device]
        };
        let outputs = device.run_in(modes, |session| {
            let (x, y) = (
                vectors.upload_x(session, Role::Input)?,
                vectors.upload_y(session, Role::Input)?,
            );
            let (handle, result) = (session.handle, session.result("result", compute_type, 1)?);
            let buffer = workspace(session, |size| hipsparseSpVV_bufferSize {
                handle,
                opX: operation,
                vecX: x.descr,
                vecY: y.descr,
                result,
                computeType: compute_type,
                pBufferSizeInBytes: size,
            })?;
            session.compute(hipsparseSpVV {
                handle,
                opX: operation,
                vecX: x.descr,
                vecY: y.descr,
                result,
                computeType: compute_type,
                externalBuffer: buffer,
            })?;
            session.read(result)
        })?;
        let to_row = if operation == Operation::ConjugateTranspose {
            operation
        } else {
            Operation::Transpose
        };
        let product = Sums::product(&vectors.x_entries().apply(to_row), &vectors.y_entries());
        let expected = product.within(device.sum_of_products(self.precision));
        outputs.iter().try_for_each(|result| checks.compare(result, &expected))
    }
}
