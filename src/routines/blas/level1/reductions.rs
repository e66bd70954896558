//! dot, asum, nrm2, iamax and iamin: one number from each member of a batch.

use crate::data::random::{DataKind, Random};
use crate::device::api::blas::level1::RESULT;
use crate::device::function::Batching;
use crate::reference::sums::{Extreme, absolute_sum, norm};
use crate::routines::blas::binding::share;
use crate::routines::blas::prelude::*;

impl Problem<'_, '_> {
    /// A place for each member's result. They lie side by side in every form.
    fn results(&mut self) -> Step<Bound> {
        let (ty, layout) = (self.type_of(RESULT), (Batching::Strided, self.batch_count().max(1) as usize, 1));
        let operand = self.batch(RESULT.data, ty, View::vector(1, 1), Content::Unread, layout)?;
        Ok(Bound { params: RESULT, operand, is_unread: true, follows_mode: true })
    }

    fn reduce(&mut self, inputs: &[&Bound], expected: &dyn Fn(usize) -> Expected) -> Step {
        let results = self.results()?;
        let outputs = self.call(inputs, &results)?;
        self.compare_operand(&results, &outputs, expected)
    }

    /// Empty vectors may be null, and give zero. An empty batch gives nothing, though its place may not be null.
    fn reduce_nothing(&mut self) -> Step {
        if self.batch_count() > 0 {
            return self.reduce(&[], &|_| Expected::exactly(Dense::zeros(1, 1)));
        }
        let results = self.results()?;
        self.returns_early_with(Early::QuickReturn, &|session| {
            results.bind(session, crate::device::buffers::Role::Input)
        })
    }
}

pub fn dot(problem: &mut Problem, mirror: Mirror) -> Step {
    let Some(n) = problem.length() else { return problem.reduce_nothing() };
    let precision = problem.precision(X, RESULT);
    let content = problem.factor_content(n, precision);
    let x = problem.input(X, problem.vector(X, n), content)?;
    // With `algo`, y is x itself, for which rocBLAS has a kernel of its own.
    let is_square = problem.case.flag(Field::Algo);
    let y = (!is_square).then(|| problem.input(Y, problem.vector(Y, n), Content::Random)).transpose()?;
    let results = problem.results()?;
    let [outputs] = match &y {
        Some(y) => problem.call_with(&[&x, y], [&results], &|_| Ok(()))?,
        None => problem.call_with(&[&x], [&results], &|session| share(session, Y, X))?,
    };
    problem.compare_operand(&results, &outputs, |batch| {
        let mut left = x.member(batch);
        if mirror == Mirror::Conjugate {
            left.values.iter_mut().for_each(|value| *value = value.conj());
        }
        Sums::of(left).times_each(&y.as_ref().unwrap_or(&x).member(batch)).total().within(precision)
    })
}

pub fn asum(problem: &mut Problem) -> Step {
    let Some(n) = problem.forward_length() else { return problem.reduce_nothing() };
    let (ty, content) = (problem.ty(), problem.factor_content(n, problem.precision(X, RESULT)));
    let x = problem.input(X, problem.vector(X, n), content)?;
    problem.reduce(&[&x], &|batch| absolute_sum(&x.member(batch), ty))
}

pub fn nrm2(problem: &mut Problem) -> Step {
    let Some(n) = problem.forward_length() else { return problem.reduce_nothing() };
    let (precision, kind) = (problem.precision(X, RESULT), problem.kind);
    let places = if let Content::OneIn(places) = problem.factor_content(n, precision) { places } else { 1 };
    let element = |_, _, random: &mut Random| match random.value(precision.input, kind) {
        _ if random.below(places) > 0 => ZERO,
        // Powers of two, so that the sum is exact even in a library that scales by one of the elements.
        value if kind == DataKind::Integers => Value::new(value.re.clamp(-2.0, 2.0), value.im.clamp(-2.0, 2.0)),
        value => value,
    };
    let x = problem.input(X, problem.vector(X, n), Content::By(&element))?;
    problem.reduce(&[&x], &|batch| norm(&x.member(batch), precision))
}

pub fn extreme(problem: &mut Problem, extreme: Extreme) -> Step {
    // Planted beyond all other values, so that no rounding decides. Each size comes twice, since the first must
    // win, and the modulus would order the complex ones the other way round.
    const PLANTED: [Value; 4] =
        [Value::new(3.0, 3.0), Value::new(-5.0, 0.0), Value::new(-3.0, 3.0), Value::new(5.0, 0.0)];
    let Some(n) = problem.forward_length() else { return problem.reduce_nothing() };
    let scale = if extreme == Extreme::Largest { 4.0 } else { 1.0 / 256.0 };
    let mut x = problem.distinct(X, problem.vector(X, n), Content::Random)?;
    for batch in 0..x.count {
        for value in PLANTED {
            x.operand.set(batch, (problem.random.below(n as usize), 0), value * scale);
        }
    }
    problem.reduce(&[&x], &|batch| extreme.place(&x.member(batch)))
}
