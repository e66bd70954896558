//! Level 1: a sparse vector x, and the elements of a dense vector y that it has entries for.

use super::sparse_vector::{Places, SparseVectorParameters};
use super::{routine, takes_real, typed};
use crate::api::call::Call;
use crate::api::sparse::level1::{
    hipsparseXaxpyi, hipsparseXdotci, hipsparseXdoti, hipsparseXgthr, hipsparseXgthrz, hipsparseXroti, hipsparseXsctr,
};
use crate::data::array::Array;
use crate::data::dense::Dense;
use crate::data::options::{Base, Operation};
use crate::data::scalar::{DataType, ONE, Value, ZERO, real};
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Runner, Test};
use crate::reference::compare::Expected;
use crate::reference::sums::Sums;
use crate::routines::Routine;
use crate::suite::field::Field::{self, Alpha, Alphai, BaseA, GraphTest};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("axpyi", "level1", Axpyi::declare).named(|name| vector_name(name, &[Alpha, Alphai, BaseA, GraphTest])),
    &routine("doti", "level1", |fields| {
        Dot::declare(fields, hipsparseXdoti, Operation::Transpose)
    })
    .named(|name| vector_name(name, &[BaseA])),
    &routine("dotci", "level1", |fields| {
        Dot::declare(fields, hipsparseXdotci, Operation::ConjugateTranspose)
    })
    .named(|name| vector_name(name, &[BaseA]))
    .accepting(|case| case.has_type(Field::ComputeType, DataType::COMPLEX_FLOATS)),
    &routine("gthr", "level1", |fields| {
        Box::new(Gthr(SparseVectorParameters::declare(fields)))
    })
    .named(|name| vector_name(name, &[BaseA, GraphTest])),
    &routine("gthrz", "level1", |fields| {
        Box::new(Gthrz(SparseVectorParameters::declare(fields)))
    })
    .named(|name| vector_name(name, &[BaseA, GraphTest])),
    &routine("roti", "level1", Roti::declare)
        .named(|name| vector_name(name, &[Field::C, Field::S, BaseA, GraphTest]))
        .accepting(takes_real),
    &routine("sctr", "level1", |fields| {
        Box::new(Sctr(SparseVectorParameters::declare(fields)))
    })
    .named(|name| vector_name(name, &[BaseA, GraphTest])),
];

fn vector_name(name: &mut Name, rest: &[Field]) {
    typed(name, &[Field::N, Field::Nnz]);
    name.fields(rest);
}

struct Vectors {
    ty: DataType,
    nnz: usize,
    base: Base,
    places: Places,
    /// The entries of x.
    x: Dense,
    x_array: Array,
    /// The elements of y at the places of x.
    y: Dense,
    /// All of y, with poison at every other place.
    y_array: Array,
}

impl Vectors {
    fn new(parameters: &SparseVectorParameters, inputs: &mut Inputs) -> CaseResult<Self> {
        let SparseVectorParameters { ty, len, nnz, base } = *parameters;
        inputs.reserve(ty, len, 0)?;
        let places = Places::new(inputs, len, nnz, base)?;
        let nnz = places.places.len();
        let (x, y) = (inputs.values(ty, nnz)?, inputs.values(ty, nnz)?);
        let (x_array, mut y_array) = (Array::from_values(ty, &x), Array::poisoned(ty, len));
        places
            .places
            .iter()
            .zip(&y)
            .for_each(|(&place, &value)| y_array.set(place, value));
        Ok(Self {
            ty,
            nnz,
            base,
            places,
            x: Dense::column(x),
            x_array,
            y: Dense::column(y),
            y_array,
        })
    }

    /// `a * x + b * y`, element by element.
    fn combined(&self, a: Value, b: Value) -> Expected {
        Sums::of(self.x.clone()).update(a, b, self.y.clone()).within(self.ty)
    }

    /// The rest of y must be as it was.
    fn compare_y(&self, checks: &mut Checks, y: &Output, expected: &Expected) -> CaseResult {
        checks.compare_at(y, &self.y_array, &self.places.places, expected)
    }
}

/// `y += alpha * x`
struct Axpyi {
    vectors: SparseVectorParameters,
    alpha: Value,
}

impl Axpyi {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            vectors: SparseVectorParameters::declare(fields),
            alpha: fields.alpha(),
        })
    }
}

impl Test for Axpyi {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = Vectors::new(&self.vectors, inputs)?;
        let outputs = device.run(|session| {
            let call = hipsparseXaxpyi {
                handle: session.handle,
                nnz: vectors.nnz,
                alpha: session.scalar("alpha", vectors.ty, self.alpha)?,
                xVal: session.input("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.places.indices)?,
                y: session.in_out("y", &vectors.y_array)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            session.read(call.y)
        })?;
        let expected = vectors.combined(self.alpha, ONE);
        outputs.iter().try_for_each(|y| vectors.compare_y(checks, y, &expected))
    }
}

/// `op(x) * y`
struct Dot {
    vectors: SparseVectorParameters,
    function: fn(hipsparseXdoti) -> Call,
    operation: Operation,
}

impl Dot {
    fn declare(fields: &mut Fields, function: fn(hipsparseXdoti) -> Call, operation: Operation) -> Box<dyn Test> {
        Box::new(Self {
            vectors: SparseVectorParameters::declare(fields),
            function,
            operation,
        })
    }
}

impl Test for Dot {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = Vectors::new(&self.vectors, inputs)?;
        let outputs = device.run(|session| {
            let call = hipsparseXdoti {
                handle: session.handle,
                nnz: vectors.nnz,
                xVal: session.input("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.places.indices)?,
                y: session.input("y", &vectors.y_array)?,
                result: session.result("result", vectors.ty, 1)?,
                idxBase: vectors.base,
            };
            session.compute((self.function)(call))?;
            session.read(call.result)
        })?;
        let expected = Sums::product(&vectors.x.apply(self.operation), &vectors.y).within(vectors.ty);
        outputs.iter().try_for_each(|result| checks.compare(result, &expected))
    }
}

/// `x = y`
struct Gthr(SparseVectorParameters);

impl Test for Gthr {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = Vectors::new(&self.0, inputs)?;
        let outputs = device.run(|session| {
            let call = hipsparseXgthr {
                handle: session.handle,
                nnz: vectors.nnz,
                y: session.input("y", &vectors.y_array)?,
                xVal: session.output("x", vectors.ty, vectors.nnz)?,
                xInd: session.input("xInd", &vectors.places.indices)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            session.read(call.xVal)
        })?;
        outputs
            .iter()
            .try_for_each(|x| checks.compare_exactly(x, &vectors.y.values))
    }
}

/// `x = y`, and then `y = 0`
struct Gthrz(SparseVectorParameters);

impl Test for Gthrz {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = Vectors::new(&self.0, inputs)?;
        let outputs = device.run(|session| {
            let call = hipsparseXgthr {
                handle: session.handle,
                nnz: vectors.nnz,
                y: session.in_out("y", &vectors.y_array)?,
                xVal: session.output("x", vectors.ty, vectors.nnz)?,
                xInd: session.input("xInd", &vectors.places.indices)?,
                idxBase: vectors.base,
            };
            session.compute(hipsparseXgthrz(call))?;
            Ok((session.read(call.xVal)?, session.read(call.y)?))
        })?;
        let zeros = vectors.combined(ZERO, ZERO);
        outputs.iter().try_for_each(|(x, y)| {
            checks.compare_exactly(x, &vectors.y.values)?;
            vectors.compare_y(checks, y, &zeros)
        })
    }
}

/// `y = x`
struct Sctr(SparseVectorParameters);

impl Test for Sctr {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let mut vectors = Vectors::new(&self.0, inputs)?;
        vectors.y_array = Array::poisoned(vectors.ty, self.0.len);
        let outputs = device.run(|session| {
            let call = hipsparseXsctr {
                handle: session.handle,
                nnz: vectors.nnz,
                xVal: session.input("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.places.indices)?,
                y: session.in_out("y", &vectors.y_array)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            session.read(call.y)
        })?;
        let expected = Expected::exactly(vectors.x.clone());
        outputs.iter().try_for_each(|y| vectors.compare_y(checks, y, &expected))
    }
}

/// `(x, y) = (c * x + s * y, c * y - s * x)`
struct Roti {
    vectors: SparseVectorParameters,
    c: Value,
    s: Value,
}

impl Roti {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        let vectors = SparseVectorParameters::declare(fields);
        let [c, s] = [Field::C, Field::S].map(|field| vectors.ty.round(real(fields.real(field))));
        Box::new(Self { vectors, c, s })
    }
}

impl Test for Roti {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let vectors = Vectors::new(&self.vectors, inputs)?;
        let outputs = device.run(|session| {
            let call = hipsparseXroti {
                handle: session.handle,
                nnz: vectors.nnz,
                xVal: session.in_out("x", &vectors.x_array)?,
                xInd: session.input("xInd", &vectors.places.indices)?,
                y: session.in_out("y", &vectors.y_array)?,
                c: session.scalar("c", vectors.ty, self.c)?,
                s: session.scalar("s", vectors.ty, self.s)?,
                idxBase: vectors.base,
            };
            session.compute(call)?;
            Ok((session.read(call.xVal)?, session.read(call.y)?))
        })?;
        let (new_x, new_y) = (vectors.combined(self.c, self.s), vectors.combined(-self.s, self.c));
        outputs.iter().try_for_each(|(x, y)| {
            checks.compare(x, &new_x)?;
            vectors.compare_y(checks, y, &new_y)
        })
    }
}
