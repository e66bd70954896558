//! Sums and products of two sparse matrices, whose result is sparse.

use super::typed_prelude::*;
use crate::device::api::sparse::extra::*;
use crate::device::call::Arg;
use crate::reference::combine::{Combination, product_terms};
use crate::suite::field::Field::BaseD;
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("csrgeam", "extra", |trial| add(trial, None, &CSRGEAM_NNZ, &CSRGEAM)).named(sum_name),
    &routine("csrgeam2", "extra", |trial| add(trial, Some(&CSRGEAM2_BUFFER_SIZE), &CSRGEAM2_NNZ, &CSRGEAM2))
        .named(sum_name),
    &routine("csrgemm", "extra", csrgemm).named(|name| sized(name, &[Field::K, TransA, TransB, BaseA, BaseB, BaseC])),
    &routine("csrgemm2_a", "extra", |trial| csrgemm2(trial, Terms::Product))
        .named(|name| sized(name, &[Field::K, Alpha, Alphai, TransA, TransB, BaseA, BaseB, BaseC])),
    &routine("csrgemm2_b", "extra", |trial| csrgemm2(trial, Terms::Addend))
        .named(|name| sized(name, &[Beta, Betai, BaseA, BaseB, BaseC])),
];

/// Upstream spells `N` where `M` is meant, so cases that differ only in `M` are told apart by their `_tN`.
fn sized(name: &mut Name, fields: &[Field]) {
    typed(name, &[Field::N, Field::N]);
    name.fields(fields);
}

fn sum_name(name: &mut Name) {
    sized(name, &[Alpha, Alphai, Beta, Betai, BaseA, BaseB, BaseC]);
}

fn wanted(trial: &mut Trial, result: impl FnOnce() -> Combination) -> Step<Wanted> {
    let Combination { pattern, sums } = trial.reference(result);
    Ok(Wanted::csr(pattern, trial.choice(BaseC)?).within(sums.within(trial.ty())))
}

/// `C = alpha * A + beta * B`.
fn add(
    trial: &mut Trial,
    buffer_size: Option<&'static Function>,
    count: &'static Function,
    fill: &'static Function,
) -> Step {
    let (ty, alpha, beta) = (trial.ty(), trial.alpha(), trial.beta());
    let a = trial.matrix(ty, Field::M, Field::N)?;
    let b = trial.random_matrix(ty, a.rows, a.cols)?;
    let (stored_a, stored_b) =
        (Stored::csr(trial, &a, trial.choice(BaseA)?), Stored::csr(trial, &b, trial.choice(BaseB)?));
    let c = wanted(trial, || Combination::of(&a).scaled(alpha).plus(Combination::of(&b).scaled(beta)))?;
    c.check(trial, fill, &|session| {
        stored_a.bind(session.set(M, a.rows).set(N, a.cols), A)?;
        stored_b.bind(session, B)?;
        session.scalar(ALPHA, ty, alpha)?;
        session.scalar(BETA, ty, beta)?;
        buffer_size.into_iter().try_for_each(|query| session.workspace(query))?;
        c.count(session, count)
    })
}

/// `op(A)` and `op(B)`, and how they are stored.
struct Factors {
    a: Sparse,
    b: Sparse,
    stored: [Stored; 2],
}

impl Factors {
    /// A file is multiplied by its transpose.
    fn new(trial: &mut Trial, [op_a, op_b]: [Operation; 2]) -> Step<Self> {
        let ty = trial.ty();
        let (a, b) = match trial.file_matrix(ty)? {
            Some(file) => (file.clone(), file.apply(Operation::Transpose)),
            None => (trial.matrix(ty, Field::M, Field::K)?, trial.matrix(ty, Field::K, Field::N)?),
        };
        let entries = product_terms(&a, &b).min(a.rows.saturating_mul(b.cols));
        trial.reserve(ty, entries, entries.saturating_mul(2))?;
        let stored = [
            Stored::csr(trial, &a.apply(op_a), trial.choice(BaseA)?),
            Stored::csr(trial, &b.apply(op_b), trial.choice(BaseB)?),
        ];
        Ok(Self { a, b, stored })
    }

    fn bind(&self, session: &mut Session) -> Step {
        self.stored[0].bind(session.set(M, self.a.rows).set(K, self.a.cols).set(N, self.b.cols), A)?;
        self.stored[1].bind(session, B)
    }
}

/// `C = op(A) * op(B)`.
fn csrgemm(trial: &mut Trial) -> Step {
    let operations = [trial.choice(TransA)?, trial.choice(TransB)?];
    let factors = Factors::new(trial, operations)?;
    let c = wanted(trial, || Combination::product(&factors.a, &factors.b))?;
    c.check(trial, &CSRGEMM, &|session| {
        factors.bind(session.set(OP_A, operations[0]).set(OP_B, operations[1]))?;
        c.count(session, &CSRGEMM_NNZ)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Terms {
    Product,
    Addend,
}

/// `C = alpha * A * B + beta * D`, where a null scalar leaves its term out.
///
/// A bad-argument case has both terms, since the arguments of an absent one are not checked.
fn csrgemm2(trial: &mut Trial, terms: Terms) -> Step {
    let (ty, alpha, beta) = (trial.ty(), trial.alpha(), trial.beta());
    let factors =
        (terms == Terms::Product || trial.is_probing).then(|| Factors::new(trial, [Operation::None; 2])).transpose()?;
    let d = (terms == Terms::Addend || trial.is_probing).then(|| trial.matrix(ty, Field::M, Field::N)).transpose()?;
    let base_d = trial.choice(BaseD)?;
    let addend = d.as_ref().map(|d| (d, Stored::csr(trial, d, base_d)));
    let c = wanted(trial, || {
        let product = factors.iter().map(|factors| Combination::product(&factors.a, &factors.b).scaled(alpha));
        let terms = product.chain(d.iter().map(|d| Combination::of(d).scaled(beta)));
        terms.reduce(Combination::plus).expect("each form of the routine has a term")
    })?;

    let absent = Stored::of(ty, Base::Zero, &[], &[], &[]);
    c.check(trial, &CSRGEMM2, &|session| {
        [A, B, D].into_iter().try_for_each(|params| absent.bind(session, params))?;
        session.set(ALPHA, Arg::NULL).set(BETA, Arg::NULL).set(K, 0usize);
        if let Some(factors) = &factors {
            factors.bind(session)?;
            session.scalar(ALPHA, ty, alpha)?;
        }
        if let Some((d, stored)) = &addend {
            stored.bind(session.set(M, d.rows).set(N, d.cols), D)?;
            session.scalar(BETA, ty, beta)?;
        }
        bind_info(session, &CREATE_CSRGEMM2_INFO, &DESTROY_CSRGEMM2_INFO)?;
        session.workspace(&CSRGEMM2_BUFFER_SIZE)?;
        c.count(session, &CSRGEMM2_NNZ)
    })
}
