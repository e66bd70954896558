//! Operations on a sparse vector `x` and a dense one `y`.

use super::prelude::*;
use super::sequence::workspace;
use super::signature::{NARROW, is_widening, taken, takes_any_values, takes_indices};
use super::sparse::SpVec;
use crate::reference::upstream::Rule;
use crate::suite::field::Field::{ComputeType, IndexTypeI, Nnz, XType, YType};

pub const AXPBY_ROUTINE: Routine = generic("axpby", axpby)
    .accepting(|case| types(case).is_some_and(|types| !types.input.is_integer()))
    .named(|name| {
        typed(name.fields(&[IndexTypeI, XType, YType]), &[Field::N, Nnz, Alpha, Alphai, Beta, Betai, BaseA, GraphTest])
    });
pub const GATHER_ROUTINE: Routine =
    generic("gather", gather).accepting(takes_any_values).named(|name| named(name, &[Field::N, Nnz, BaseA]));
pub const SCATTER_ROUTINE: Routine = generic("scatter", scatter)
    .accepting(takes_any_values)
    .named(|name| named(name, &[Field::N, Nnz, BaseA, GraphTest]));
pub const ROT_ROUTINE: Routine =
    generic("rot", rot).named(|name| named(name, &[Field::N, Nnz, Field::S, Field::C, BaseA, GraphTest]));
pub const SPVV_ROUTINE: Routine = generic("spvv", spvv).accepting(|case| types(case).is_some()).named(|name| {
    named(name, &[Field::M, Field::N, TransA, BaseA, GraphTest]);
    name.field_if(name.record.has_type(XType, NARROW), XType);
});

fn named(name: &mut Name, fields: &[Field]) {
    typed(name.field(IndexTypeI), fields);
}

/// Both vectors have the compute type, unless the case gives them a narrow one.
fn types(case: &Record) -> Option<Precision> {
    let compute = case.data_type(ComputeType).filter(|_| takes_indices(case))?;
    let Some(input) = case.data_type(XType).filter(|ty| NARROW.contains(ty)) else {
        return DataType::FLOATS.contains(&compute).then(|| compute.into());
    };
    let precision = Precision { input, compute, output: compute };
    (case.data_type(YType) == Some(input) && is_widening(precision)).then_some(precision)
}

struct Vectors {
    x: SpVec,
    y: DnOperand,
}

impl Vectors {
    fn new(trial: &mut Trial, ty: DataType, y: Content) -> Step<Self> {
        let x = SpVec::new(trial, ty)?;
        Ok(Self { y: DnOperand::new(trial, (Y, ty), (x.size, 1), None, y)?, x })
    }

    fn bind(&self, session: &mut Session, [x, y]: [Role; 2]) -> Step {
        self.x.upload(session, x)?;
        session.create(SPARSE_X, &CREATE_SP_VEC, &DESTROY_SP_VEC)?;
        self.y.bind(session, VEC_Y, y)
    }

    /// The values of `x`, and the elements of `y` that lie opposite them.
    fn pairs(&self) -> [Dense; 2] {
        let opposite = self.x.indices.iter().map(|&index| self.y.operand.array.get(index)).collect();
        [self.x.values.values(), opposite].map(Dense::column)
    }

    /// `y` must be `expected` opposite the entries of `x`, and elsewhere as it was.
    fn compare_opposite(&self, trial: &mut Trial, y: &Output, expected: &Expected) -> Step {
        trial.compare_at(y, &self.y.operand.array, &self.x.indices, expected)
    }
}

/// `y = alpha * x + beta * y`.
fn axpby(trial: &mut Trial) -> Step {
    let (Precision { input, compute, .. }, alpha, beta) = (taken(types(&trial.case))?, trial.alpha(), trial.beta());
    let vectors = Vectors::new(trial, input, Content::unless_zero(beta))?;
    let outputs = trial.on_device(|session| {
        vectors.bind(session, [Role::Input, Role::Output])?;
        session.scalar(ALPHA, compute, alpha)?;
        session.scalar(BETA, compute, beta)?;
        session.compute(&AXPBY)?;
        session.read(Y)
    })?;
    let Vectors { x, y } = &vectors;
    let mut spread = Dense::zeros(x.size, 1);
    x.indices.iter().zip(x.values.values()).for_each(|(&index, value)| spread[(index, 0)] = value);
    // The scaled `y` may be stored before `x` is added, so both steps round to the stored type.
    let expected = Sums::of(spread).update(alpha, beta, y.member(0)).within(input);
    outputs.iter().try_for_each(|output| trial.compare(output, &expected))
}

fn gather(trial: &mut Trial) -> Step {
    trial.upstream = Rule::Ulps;
    let mut vectors = Vectors::new(trial, trial.ty(), Content::Random)?;
    vectors.x.values = Array::poisoned(trial.ty(), vectors.x.indices.len());
    let outputs = trial.on_device(|session| {
        vectors.bind(session, [Role::Output, Role::Input])?;
        session.compute(&GATHER)?;
        session.read(VALUES)
    })?;
    let [_, gathered] = vectors.pairs();
    outputs.iter().try_for_each(|x| trial.compare_exactly(x, &gathered.values))
}

fn scatter(trial: &mut Trial) -> Step {
    trial.upstream = Rule::Ulps;
    let vectors = Vectors::new(trial, trial.ty(), Content::Unread)?;
    let outputs = trial.on_device(|session| {
        vectors.bind(session, [Role::Input, Role::Output])?;
        session.compute(&SCATTER)?;
        session.read(Y)
    })?;
    let [scattered, _] = vectors.pairs().map(Expected::exactly);
    outputs.iter().try_for_each(|y| vectors.compare_opposite(trial, y, &scattered))
}

/// `(x, y) = (c * x + s * y, c * y - s * x)` where `x` has an entry.
fn rot(trial: &mut Trial) -> Step {
    let ty = trial.ty();
    let [c, s] = [Field::C, Field::S].map(|field| ty.round(trial.case.float(field).into()));
    let vectors = Vectors::new(trial, ty, Content::Random)?;
    let outputs = trial.on_device(|session| {
        vectors.bind(session, [Role::Output; 2])?;
        session.scalar(COSINE, ty, c)?;
        session.scalar(SINE, ty, s)?;
        session.compute(&ROT)?;
        Ok((session.read(VALUES)?, session.read(Y)?))
    })?;
    let [x, y] = vectors.pairs();
    let (new_x, new_y) =
        (Sums::of(x.clone()).update(c, s, y.clone()).within(ty), Sums::of(y).update(c, -s, x).within(ty));
    outputs.iter().try_for_each(|(x, y)| {
        trial.compare(x, &new_x)?;
        vectors.compare_opposite(trial, y, &new_y)
    })
}

/// The dot product of `op(x)` and `y`.
fn spvv(trial: &mut Trial) -> Step {
    let (precision, operation): (_, Operation) = (taken(types(&trial.case))?, trial.choice(TransA)?);
    let vectors = Vectors::new(trial, precision.input, Content::Random)?;
    // A result on the host needs a wait, which a graph cannot hold.
    let modes = &[PointerMode::Host, PointerMode::Device][usize::from(trial.case.flag(GraphTest))..];
    let outputs = trial.on_device_in(modes, |session| {
        vectors.bind(session, [Role::Input; 2])?;
        session.set(OP_A, operation).set(COMPUTE_TYPE, precision.compute).result(RESULT, precision.compute, 1)?;
        workspace(session, &SPVV_BUFFER_SIZE)?;
        session.compute(&SPVV)?;
        session.read(RESULT)
    })?;
    let [x, y] = vectors.pairs();
    let row = x.apply(if operation == Operation::ConjugateTranspose { operation } else { Operation::Transpose });
    let expected = Sums::product(&row, &y).within(trial.sum_of_products(precision));
    outputs.iter().try_for_each(|result| trial.compare(result, &expected))
}
