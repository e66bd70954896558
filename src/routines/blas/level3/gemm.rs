//! gemm and its relatives: gemm_ex with mixed types, gemmt for one triangle, and geam_ex with minima.

use crate::data::random::{DataKind, Random};
use crate::device::api::blas::choices::{MathMode, Semiring};
use crate::device::api::blas::level3::ALTERNATIVE_HALF_FLAG;
use crate::reference::sums::Fingerprint;
use crate::routines::blas::binding::share;
use crate::routines::blas::prelude::*;
use crate::routines::harness::Session;
use crate::suite::record::FieldValue;

/// The sizes and options of `op(A) * op(B)`.
struct Product {
    operations: [Operation; 2],
    k: i64,
    /// A, B and C, as they are stored.
    shapes: [(i64, i64); 3],
}

impl Product {
    fn of(problem: &Problem) -> Step<Self> {
        let operations: [Operation; 2] = [problem.choice(Field::TransA)?, problem.choice(Field::TransB)?];
        let [m, n, k] = problem.ints([if problem.takes(M) { M } else { N }, N, K]);
        Ok(Self { operations, k, shapes: [operations[0].shape(m, k), operations[1].shape(k, n), (m, n)] })
    }

    fn early(&self, problem: &Problem) -> Option<Early> {
        let [a, b, c] = self.shapes;
        let is_cramped = problem.is_cramped(&[(A, a), (B, b), (C, c), (D, c)]);
        problem.early(&[c.0, c.1], self.k < 0 || is_cramped)
    }

    /// Tries to show it in quadratic time, where the full reference would be slow.
    fn is_exactly_right(
        &self,
        problem: &mut Problem,
        [a, b, c]: [&Bound; 3],
        result: &Bound,
        outputs: &[Output],
    ) -> bool {
        const SHORTEST_SIDE: i64 = 192;
        let (m, n) = self.shapes[2];
        if m.min(n).min(self.k) < SHORTEST_SIDE || problem.kind != DataKind::Integers || problem.takes(UPLO) {
            return false;
        }
        let (factors, threads) = (problem.factors(), problem.threads());
        (0..result.count).all(|batch| {
            let operands = [(a, self.operations[0]), (b, self.operations[1]), (c, Operation::None)];
            let operands = operands.map(|(operand, operation)| operand.stored(&operand.array, batch, operation));
            Fingerprint::of(operands, factors, &mut problem.random, threads).is_some_and(|fingerprint| {
                outputs.iter().all(|output| fingerprint.confirms(result.stored(&output.array, batch, Operation::None)))
            })
        })
    }

    fn factors(&self, [a, b]: [&Bound; 2], batch: usize) -> (Dense, Dense) {
        (a.member(batch).apply(self.operations[0]), b.member(batch).apply(self.operations[1]))
    }
}

/// `alpha * op(A) * op(B) + beta * C`, into C or a D of its own.
pub fn gemm(problem: &mut Problem) -> Step {
    let product = Product::of(problem)?;
    if let Some(early) = product.early(problem) {
        return problem.returns_early(early);
    }
    let ((alpha, beta), precision) = (problem.factors(), problem.precision(A, C));
    let (a, b) = gemm_factors(problem, &product)?;
    let view = problem.matrix(C, product.shapes[2]).with(problem.mirrored(Mirror::Plain)?);
    let c = problem.distinct(C, view, Content::unless_zero(beta))?;
    let is_apart = problem.takes(D.data) && problem.case.flag(Field::Outofplace);
    let d = is_apart.then(|| problem.distinct(D, problem.matrix(D, product.shapes[2]), Content::Unread)).transpose()?;
    let result = d.as_ref().unwrap_or(&c);
    let inputs: Vec<&Bound> = [&a, &b].into_iter().chain(is_apart.then_some(&c)).collect();
    let place = |session: &mut Session| if is_apart { Ok(()) } else { share(session, D, C) };
    let check = |problem: &mut Problem, outputs: &[Output]| {
        if product.is_exactly_right(problem, [&a, &b, &c], result, outputs) {
            let elements = view.rows * view.cols * result.count;
            problem.count_checked(elements * outputs.len());
            problem.count_products(precision.output, elements as u64 * (product.k as u64 + u64::from(beta != ZERO)));
            return problem.check_gaps(result, outputs);
        }
        problem.compare_operand(result, outputs, |batch| {
            let (a, b) = product.factors([&a, &b], batch);
            Sums::product(&a, &b).update(alpha, beta, c.member(batch)).within(precision)
        })
    };
    if problem.tries_every_solution() {
        return problem.check_every_solution(&inputs, result, &place, &check);
    }
    let [outputs] = problem.call_with(&inputs, [result], &place)?;
    check(problem, &outputs)
}

fn gemm_factors(problem: &mut Problem, product: &Product) -> Step<(Bound, Bound)> {
    let case = &problem.case;
    if case.int(Field::MathMode) == MathMode::Xf32 as i64 || case.int(Field::Flags) & ALTERNATIVE_HALF_FLAG != 0 {
        // These modes keep only the leading bits of each factor.
        problem.kind = DataKind::Integers;
    }
    let (precision, alpha) = (problem.precision(A, C), problem.factors().0);
    let [a_view, b_view] = [(A, 0), (B, 1)].map(|(params, place)| problem.matrix(params, product.shapes[place]));
    // One factor is subnormal in f16, and the other brings the products back near 1.
    let exponents = match problem.case.value(Field::Initialization) {
        FieldValue::Enum(_, Some(label)) if label.name == "denorm" => Some([-16, 14]),
        FieldValue::Enum(_, Some(label)) if label.name == "denorm2" => Some([14, -16]),
        _ => None,
    };
    if let Some(exponents) = exponents.filter(|_| precision.input == DataType::F16) {
        let [a, b] = exponents.map(|exponent| {
            move |_, _, random: &mut Random| random.value(DataType::F16, DataKind::Integers) * 2f64.powi(exponent)
        });
        return Ok((problem.input(A, a_view, Content::By(&a))?, problem.input(B, b_view, Content::By(&b))?));
    }
    let content = problem.factor_content(product.k, precision);
    Ok((problem.input(A, a_view, content)?, problem.input(B, b_view, problem.multiplied_by(alpha))?))
}

/// `D = min(alpha * (A + B), beta * C)` over k, or `D = beta * C` plus the sum of `min(alpha * A, alpha * B)`.
pub fn geam_ex(problem: &mut Problem) -> Step {
    let (product, semiring) = (Product::of(problem)?, problem.choice(Field::GeamOp)?);
    let is_conjugated = product.operations.contains(&Operation::ConjugateTranspose);
    if let Some(early) = is_conjugated.then_some(Early::InvalidValue).or(product.early(problem)) {
        return problem.returns_early_apart(early, D);
    }
    let ((alpha, beta), ty) = (problem.factors(), problem.type_of(D));
    let mut input = |params, place: usize, factor| {
        problem.input(params, problem.matrix(params, product.shapes[place]), problem.multiplied_by(factor))
    };
    let (a, b, c) = (input(A, 0, alpha)?, input(B, 1, alpha)?, input(C, 2, beta)?);
    let d = problem.distinct(D, problem.matrix(D, product.shapes[2]), Content::Unread)?;
    let outputs = problem.call(&[&a, &b, &c], &d)?;
    problem.compare_operand(&d, &outputs, |batch| {
        let (a, b) = product.factors([&a, &b], batch);
        let (a, b, c) = (Sums::of(a).scaled(alpha), Sums::of(b).scaled(alpha), Sums::of(c.member(batch)).scaled(beta));
        match semiring {
            Semiring::MinPlus => c.min_plus(&a, &b),
            Semiring::PlusMin => c.plus_min(&a, &b),
        }
        .within(ty)
    })
}
