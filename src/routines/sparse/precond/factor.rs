//! IC(0) and ILU(0), in place. Those of a matrix of blocks are those of all its blocks' elements.

use crate::data::formats::Blocks;
use crate::data::generate::{diagonally_dominant, positive_definite, with_full_diagonal};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::real;
use crate::device::api::sparse::precond::*;
use crate::reference::factor::{self, Boost};
use crate::routines::harness::Pivot;
use crate::routines::sparse::solve::Square;
use crate::routines::sparse::triangular::with_pivot;
use crate::routines::sparse::typed_prelude::*;
use crate::suite::field::Field::{Boosttol, Boostval, Boostvali, Numericboost};

pub const ROUTINES: &[&Routine] = &[
    &routine("csric02", "precond", |trial| cholesky(trial, &CSRIC02_STEPS, 1))
        .named(|name| typed(name, &[Field::M, DirA, SolvePolicy, BaseA])),
    &routine("bsric02", "precond", |trial| cholesky(trial, &BSRIC02_STEPS, trial.positive(BlockDim)?))
        .named(|name| typed(name, &[Field::M, BlockDim, DirA, SolvePolicy, BaseA])),
    &routine("csrilu02", "precond", |trial| lu(trial, &CSRILU02_STEPS, &CSRILU02_BOOST, 1))
        .named(|name| typed(name, &[Field::M, Numericboost, Boosttol, Boostval, Boostvali, DirA, SolvePolicy, BaseA])),
    &routine("bsrilu02", "precond", |trial| lu(trial, &BSRILU02_STEPS, &BSRILU02_BOOST, trial.positive(BlockDim)?))
        .named(|name| {
            typed(name, &[Field::M, BlockDim, Numericboost, Boosttol, Boostval, Boostvali, DirA, SolvePolicy, BaseA])
        }),
];

/// The case's file, or a generated pattern with values from `solvable`, in whole blocks and with the case's pivot.
pub(super) fn matrix(
    trial: &mut Trial,
    block: usize,
    solvable: fn(&Sparse, DataType, DataKind, &mut Random) -> Sparse,
) -> Step<Sparse> {
    let ty = trial.ty();
    let sound = match trial.square_file_matrix(ty)? {
        Some(file) => with_full_diagonal(&file, file.rows.next_multiple_of(block)),
        None => {
            let size = trial.size(Field::M)?.next_multiple_of(block);
            let pattern = with_full_diagonal(&trial.pattern(ty, size, size)?, size);
            solvable(&trial.filled(ty, &pattern, (block, block))?, ty, trial.kind, &mut trial.random)
        }
    };
    let pivot = trial.choice(Field::Pivot)?;
    let faulty = with_pivot(&sound, pivot, block);
    // A zero on the diagonal stays one only if nothing is eliminated from its row.
    let stays_zero = |row| pivot == Pivot::Numerical && faulty.get(row, row) == Some(ZERO);
    let faulty = faulty.map(|(row, col, value)| if col < row && stays_zero(row) { ZERO } else { value });
    trial.filled(ty, &faulty, (block, block))
}

/// The matrix that each output holds, and that output. There are none if `breakdown`, a row of elements, is due.
fn factorise(
    trial: &mut Trial,
    (matrix, block): (&Sparse, usize),
    steps: &Solver,
    breakdown: Option<usize>,
    configure: &(dyn Fn(&mut Session) -> Step + Sync),
) -> Step<Vec<(Sparse, Output)>> {
    let square = Square::new(trial, matrix, block)?;
    let outputs = trial.on_device(|session| {
        square.bind_pattern(session, steps)?;
        session.in_out(A.values, &square.stored.values)?;
        configure(session)?;
        square.run(session, steps, breakdown.map(|row| row / block))?;
        breakdown.is_none().then(|| session.read(A.values)).transpose()
    })?;
    if breakdown.is_some() {
        trial.nothing_to_compare()?;
    }
    let blocks = Blocks::of(matrix, (block, block), square.direction);
    let decode = |output: &Output| blocks.expand(&output.array.values(), (block, block), square.direction);
    Ok(outputs.into_iter().flatten().map(|output| (decode(&output), output)).collect())
}

fn cholesky(trial: &mut Trial, steps: &Solver, block: usize) -> Step {
    let is_unread = |row: usize, col: usize| row / block < col / block;
    let matrix = matrix(trial, block, positive_definite)?
        .map(|(row, col, value)| if is_unread(row, col) { real(f64::NAN) } else { value });
    let lower = matrix.triangle(Fill::Lower, Diagonal::NonUnit);
    let reference = trial.reference(|| factor::cholesky(&lower));

    for (returned, output) in factorise(trial, (&matrix, block), steps, reference.as_ref().err().copied(), &|_| Ok(()))?
    {
        let factor = returned.triangle(Fill::Lower, Diagonal::NonUnit);
        let residual = factor::residual(&lower, &factor, &factor, trial.ty());
        trial.compare_residual(&output, &factor.values, &residual, || values_of(&reference))?;
        // The residual cannot tell a factor from its negative.
        let negative = (0..factor.rows).find(|&row| factor.get(row, row).is_none_or(|pivot| pivot.re <= 0.0));
        trial.require(negative.is_none(), || {
            format!("the factor's diagonal is not positive in row {}", negative.unwrap_or(0))
        })?;
        let upper = |matrix: &Sparse| matrix.filter(|(row, col, _)| row < col).values;
        trial.compare_values(&output, &upper(&returned), &Expected::exactly(Dense::column(upper(&matrix))))?;
    }
    Ok(())
}

fn lu(trial: &mut Trial, steps: &Solver, set_boost: &'static Function, block: usize) -> Step {
    let (ty, matrix) = (trial.ty(), matrix(trial, block, diagonally_dominant)?);
    let offered = Boost { tolerance: trial.case.float(Boosttol), value: trial.scalar(ty, Boostval, Boostvali) };
    let boost = (trial.case.flag(Numericboost) || trial.is_probing).then_some(offered);
    let reference = trial.reference(|| factor::lu(&matrix, boost));
    let configure = |session: &mut Session| {
        session.set(ENABLE_BOOST, usize::from(boost.is_some())).scalar(
            BOOST_TOLERANCE,
            DataType::F64,
            real(offered.tolerance),
        )?;
        session.scalar(BOOST_VALUE, ty, offered.value)?;
        session.call(set_boost)
    };

    for (factors, output) in factorise(trial, (&matrix, block), steps, reference.as_ref().err().copied(), &configure)? {
        match factor::lu_residual(&matrix, &factors, boost, ty) {
            Ok(residual) => trial.compare_residual(&output, &factors.values, &residual, || values_of(&reference))?,
            Err(row) => trial
                .require(false, || format!("the pivot of row {row} is within the tolerance, but was not boosted"))?,
        }
    }
    Ok(())
}

fn values_of(reference: &Result<Sparse, usize>) -> Dense {
    Dense::column(reference.iter().flat_map(|factor| &factor.values).copied().collect())
}
