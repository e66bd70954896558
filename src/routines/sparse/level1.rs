//! Level 1: a sparse vector x, and the elements of a dense vector y that it has entries for.

use super::typed_prelude::*;
use crate::data::generate::distinct_below;
use crate::data::scalar::{ONE, real};
use crate::device::api::sparse::level1::*;
use crate::device::param::Param;
use crate::reference::sums::Sums;
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("axpyi", "level1", axpyi).named(|name| vector_name(name, &[Alpha, Alphai, BaseA, GraphTest])),
    &routine("doti", "level1", |trial| dot(trial, &DOTI, Operation::Transpose))
        .named(|name| vector_name(name, &[BaseA])),
    &routine("dotci", "level1", |trial| dot(trial, &DOTCI, Operation::ConjugateTranspose))
        .named(|name| vector_name(name, &[BaseA]))
        .accepting(|case| case.has_type(Field::ComputeType, DataType::COMPLEX_FLOATS)),
    &routine("gthr", "level1", gthr).named(|name| vector_name(name, &[BaseA, GraphTest])),
    &routine("gthrz", "level1", gthrz).named(|name| vector_name(name, &[BaseA, GraphTest])),
    &routine("roti", "level1", roti)
        .named(|name| vector_name(name, &[Field::C, Field::S, BaseA, GraphTest]))
        .accepting(takes_real),
    &routine("sctr", "level1", sctr).named(|name| vector_name(name, &[BaseA, GraphTest])),
];

fn vector_name(name: &mut Name, rest: &[Field]) {
    typed(name, &[Field::N, Field::Nnz]);
    name.fields(rest);
}

/// Where a sparse vector has its entries.
pub struct Places {
    pub places: Vec<usize>,
    indices: Array,
    base: Base,
}

impl Places {
    /// As many as the case says, if the vector is that long.
    pub fn new(trial: &mut Trial, len: usize) -> Step<Self> {
        let (nnz, base) = (trial.size(Field::Nnz)?.min(len), trial.choice::<Base>(BaseA)?);
        trial.reserve(DataType::I32, nnz, nnz)?;
        let places = distinct_below(len, nnz, &mut trial.random);
        Ok(Self { indices: Array::of_indices(DataType::I32, &places, base.offset()), places, base })
    }

    pub fn bind(&self, session: &mut Session) -> Step {
        session.set(X_NNZ, self.places.len()).set(BASE, self.base).input(X_INDICES, &self.indices)
    }
}

/// What a routine does with one of the vectors.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Reads,
    Writes,
    Updates,
}

struct Vectors {
    places: Places,
    /// The entries of x, and the elements of y at the same places.
    values: [Dense; 2],
    arrays: [Array; 2],
    uses: [Use; 2],
}

impl Vectors {
    /// Whatever the routine must not read is poison.
    fn new(trial: &mut Trial, uses: [Use; 2]) -> Step<Self> {
        let (ty, len) = (trial.ty(), trial.size(Field::N)?);
        trial.reserve(ty, len, 0)?;
        let places = Places::new(trial, len)?;
        let (x, y) = (trial.values(ty, places.places.len())?, trial.values(ty, places.places.len())?);
        let x_array = if uses[0] == Use::Writes { Array::poisoned(ty, x.len()) } else { Array::of_values(ty, &x) };
        let mut y_array = Array::poisoned(ty, len);
        if uses[1] != Use::Writes {
            places.places.iter().zip(&y).for_each(|(&place, &value)| y_array.set(place, value));
        }
        Ok(Self { places, values: [x, y].map(Dense::column), arrays: [x_array, y_array], uses })
    }

    fn bind(&self, session: &mut Session) -> Step {
        for ((param, array), usage) in [X, Y].into_iter().zip(&self.arrays).zip(self.uses) {
            session.buffer(
                param,
                array,
                if usage == Use::Reads { Role::Input } else { Role::Output },
                PointerMode::Device,
            )?;
        }
        self.places.bind(session)
    }

    /// `a * x + b * y`, element by element.
    fn combined(&self, a: Value, b: Value) -> Expected {
        Sums::of(self.values[0].clone()).update(a, b, self.values[1].clone()).within(self.arrays[0].ty)
    }

    /// Calls `function`, and holds the new x and y to `expected`, unless they are only read.
    fn check(
        &self,
        trial: &mut Trial,
        function: &'static Function,
        scalars: &[(Param, Value)],
        expected: impl Fn() -> [Expected; 2],
    ) -> Step {
        let outputs = trial.on_device(|session| {
            self.bind(session)?;
            scalars.iter().try_for_each(|&(param, value)| session.scalar(param, session.variant.ty, value))?;
            session.compute(function)?;
            let mut read = |param, usage| (usage != Use::Reads).then(|| session.read(param)).transpose();
            Ok((read(X, self.uses[0])?, read(Y, self.uses[1])?))
        })?;
        let [new_x, new_y] = expected();
        outputs.iter().try_for_each(|(x, y)| {
            x.iter().try_for_each(|x| trial.compare(x, &new_x))?;
            y.iter().try_for_each(|y| trial.compare_at(y, &self.arrays[1], &self.places.places, &new_y))
        })
    }

    fn x(&self) -> Expected {
        Expected::exactly(self.values[0].clone())
    }

    fn y(&self) -> Expected {
        Expected::exactly(self.values[1].clone())
    }
}

fn axpyi(trial: &mut Trial) -> Step {
    let (vectors, alpha) = (Vectors::new(trial, [Use::Reads, Use::Updates])?, trial.alpha());
    vectors.check(trial, &AXPYI, &[(ALPHA, alpha)], || [vectors.x(), vectors.combined(alpha, ONE)])
}

fn gthr(trial: &mut Trial) -> Step {
    let vectors = Vectors::new(trial, [Use::Writes, Use::Reads])?;
    vectors.check(trial, &GTHR, &[], || [vectors.y(), vectors.y()])
}

fn gthrz(trial: &mut Trial) -> Step {
    let vectors = Vectors::new(trial, [Use::Writes, Use::Updates])?;
    vectors.check(trial, &GTHRZ, &[], || [vectors.y(), vectors.combined(ZERO, ZERO)])
}

fn sctr(trial: &mut Trial) -> Step {
    let vectors = Vectors::new(trial, [Use::Reads, Use::Writes])?;
    vectors.check(trial, &SCTR, &[], || [vectors.x(), vectors.x()])
}

fn roti(trial: &mut Trial) -> Step {
    let vectors = Vectors::new(trial, [Use::Updates; 2])?;
    let [c, s] = [Field::C, Field::S].map(|field| trial.ty().round(real(trial.case.float(field))));
    vectors.check(trial, &ROTI, &[(COSINE, c), (SINE, s)], || [vectors.combined(c, s), vectors.combined(-s, c)])
}

fn dot(trial: &mut Trial, function: &'static Function, operation: Operation) -> Step {
    let (ty, vectors) = (trial.ty(), Vectors::new(trial, [Use::Reads; 2])?);
    let outputs = trial.on_device(|session| {
        vectors.bind(session)?;
        session.result(RESULT, ty, 1)?;
        session.compute(function)?;
        session.read(RESULT)
    })?;
    let [x, y] = vectors.values;
    let expected = Sums::product(&x.apply(operation), &y).within(ty);
    outputs.iter().try_for_each(|output| trial.compare(output, &expected))
}
