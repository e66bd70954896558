//! SDDMM: `C = alpha * op(A) * op(B) + beta * C` for dense factors, at the entries of a sparse `C` only.

use super::prelude::*;
use super::sequence::{Calls, Options, Problem, batch_modes, in_turn, in_turn_twice};
use super::signature::{product_types, taken, with_extras};
use crate::reference::sampled::sampled_product;
use crate::routines::harness::Part;
use crate::suite::field::Field::{BaseC, OrderA, OrderB, SddmmAlg};

/// One for each pair of operations.
const TURNS: usize = 4;
const SIZES_AND_SCALARS: [Field; 7] = [Field::M, Field::N, Field::K, Alpha, Alphai, Beta, Betai];

pub const fn sddmm(name: &'static str) -> Routine {
    sddmm_by(name, |trial| once(trial, [1, 1]))
}

pub const SDDMM_BATCHED: Routine =
    sddmm_by("sddmm_batched_csr", |trial| batch_modes(trial).into_iter().try_for_each(|counts| once(trial, counts)));

pub const SDDMM_REUSE: Routine = sddmm_by("sddmm_csr_reuse_descr", reuse).named(|name| {
    indexed(name, &SIZES_AND_SCALARS);
    with_extras(name.field(BaseC));
});

const fn sddmm_by(name: &'static str, run: fn(&mut Trial) -> Step) -> Routine {
    generic(name, run).accepting(|case| product_types(case).is_some_and(|types| !types.input.is_integer())).named(
        |name| {
            indexed(name, &SIZES_AND_SCALARS);
            with_extras(name.fields(&[TransA, TransB, OrderA, OrderB, BaseC, SddmmAlg, GraphTest]));
        },
    )
}

static CALLS: Calls = Calls {
    buffer_size: &SDDMM_BUFFER_SIZE,
    prepare: &SDDMM_PREPROCESS,
    compute: &SDDMM,
    is_preparing_optional: true,
    sparse: MAT_C,
    dense: [DENSE_A, DENSE_B],
    arrangements: Some([(OrderA, Field::Lda), (OrderB, Field::Ldb)]),
    result: VALUES,
    algorithm: (SDDMM_ALG, SddmmAlg),
};

fn operands(trial: &mut Trial, count: usize) -> Step<(Options, SpMat)> {
    let options = Options::of(trial, &CALLS, taken(product_types(&trial.case))?)?;
    let matrix = trial.matrix(options.precision.output, Field::M, Field::N)?;
    Ok((options, SpMat::batch(trial, matrix, count, options.precision.output, BaseC)?))
}

/// With `counts` members in the factors.
fn once(trial: &mut Trial, counts: [usize; 2]) -> Step {
    let (options, c) = operands(trial, counts[0].max(counts[1]))?;
    let sample = Sample::new(trial, &c, options.batched(counts))?;
    in_turn(trial, &c, &[&sample])
}

fn reuse(trial: &mut Trial) -> Step {
    let ((options, c), algorithm) = (operands(trial, 1)?, trial.case.int(SddmmAlg));
    let samples = (0..TURNS).map(|turn| Sample::new(trial, &c, options.for_turn(turn, &[algorithm])));
    let samples = samples.collect::<Step<Vec<_>>>()?;
    in_turn_twice(trial, &c, &samples)
}

struct Sample<'a> {
    a: DnOperand,
    b: DnOperand,
    c: &'a SpMat,
    /// What `C` holds before the call.
    old: Array,
    options: Options,
}

impl<'a> Sample<'a> {
    fn new(trial: &mut Trial, c: &'a SpMat, options: Options) -> Step<Self> {
        let Options { operations: [op_a, op_b], arrangements: [of_a, of_b], precision, .. } = options;
        let (m, n, k) = (c.members[0].rows, c.members[0].cols, trial.size(Field::K)?);
        let a = DnOperand::new(trial, (X, precision.input), op_a.shape(m, k), of_a, Content::Random)?;
        let b = DnOperand::new(trial, (Y, precision.input), op_b.shape(k, n), of_b, Content::Random)?;
        let [.., values] = &c.arrays;
        let old = if options.beta == ZERO { Array::poisoned(values.ty, values.len()) } else { values.clone() };
        Ok(Self { a, b, c, old, options })
    }
}

impl Problem for Sample<'_> {
    fn options(&self) -> &Options {
        &self.options
    }

    fn bind(&self, session: &mut Session) -> Step {
        self.options.bind_dense(session, [&self.a, &self.b], Role::Input)?;
        // Each use of the descriptor gets values of its own to overwrite.
        session.in_out(VALUES, &self.old)?;
        if self.old.bytes.is_empty() { Ok(()) } else { session.alias(SP_MAT, MAT_C).call(&SP_MAT_SET_VALUES) }
    }

    fn compare(&self, trial: &mut Trial, outputs: &[Output]) -> Step {
        let Options { operations: [op_a, op_b], alpha, beta, precision, .. } = self.options;
        for (member, c) in self.c.members.iter().enumerate() {
            let mut places: Vec<(usize, usize)> = c.entries().map(|(row, col, _)| (row, col)).collect();
            if self.c.storage.format == Format::Csc {
                places.sort_by_key(|&(_, col)| col);
            }
            let own =
                |array: &Array| (member * c.nnz()..).take(c.nnz()).map(|index| array.get(index)).collect::<Vec<_>>();
            let product =
                sampled_product(&self.a.member(member).apply(op_a), &self.b.member(member).apply(op_b), &places);
            let expected =
                product.update(alpha, beta, Dense::column(own(&self.old))).within(trial.sum_of_products(precision));
            for output in outputs {
                let part = Part { output, member: (self.c.members.len() > 1).then_some(member) };
                trial.compare_values(part, &own(&output.array), &expected)?;
            }
        }
        Ok(())
    }
}
