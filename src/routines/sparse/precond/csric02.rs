//! csric02: the incomplete Cholesky factor of a Hermitian matrix, in place of its lower triangle.

use crate::data::generate::positive_definite;
use crate::data::scalar::real;
use crate::device::api::sparse::precond::*;
use crate::reference::compare::Expected;
use crate::reference::factor;
use crate::routines::sparse::prelude::*;
use crate::routines::sparse::triangular::with_pivot;

pub const ROUTINE: Routine = routine("csric02", "precond", csric02)
    .named(|name| typed(name, &[Field::M, Field::DirA, Field::SolvePolicy, Field::BaseA]));

fn csric02(trial: &mut Trial) -> Step {
    let (ty, base, policy) = (trial.ty(), trial.choice::<Base>(Field::BaseA)?, trial.case.int(Field::SolvePolicy));
    let matrix = match trial.square_file_matrix(ty)? {
        Some(file) => file,
        None => {
            let pattern = trial.pattern(ty, trial.size(Field::M)?, trial.size(Field::M)?)?;
            positive_definite(&pattern, ty, trial.kind, &mut trial.random)
        }
    };
    let matrix = with_pivot(&matrix, trial.choice(Field::Pivot)?, 1);
    let matrix = matrix.map(|(row, col, value)| if row < col { real(f64::NAN) } else { value });
    let stored = Stored::csr(trial, &matrix, base);
    let lower = matrix.triangle(Fill::Lower, Diagonal::NonUnit);
    let reference = trial.reference(|| factor::cholesky(&lower));

    let outputs = trial.on_device(|session| {
        stored.bind_pattern(session, A)?;
        session.set(M, matrix.rows).set(POLICY, policy).in_out(A.values, &stored.values)?;
        session.create(CSRIC02_INFO, &CREATE_CSRIC02_INFO, &DESTROY_CSRIC02_INFO)?;
        session.workspace(&CSRIC02_BUFFER_SIZE)?;
        session.call(&CSRIC02_ANALYSIS)?;
        session.compute(&CSRIC02)?;
        session.expect_pivot(&CSRIC02_ZERO_PIVOT, reference.as_ref().err().copied(), base.offset())?;
        reference.is_ok().then(|| session.read(A.values)).transpose()
    })?;
    let Ok(reference) = reference else { return trial.nothing_to_compare() };
    for output in outputs.iter().flatten() {
        let returned = matrix.with_values(output.array.values());
        let factor = returned.triangle(Fill::Lower, Diagonal::NonUnit);
        let residual = factor::residual(&lower, &factor, &factor, ty);
        trial.compare_residual(output, &factor.values, &residual, || Dense::column(reference.values.clone()))?;
        // The residual cannot tell a factor from its negative.
        let negative = (0..factor.rows).find(|&row| factor.get(row, row).is_none_or(|pivot| pivot.re <= 0.0));
        trial.require(negative.is_none(), || {
            format!("the factor's diagonal is not positive in row {}", negative.unwrap_or(0))
        })?;
        let upper = |matrix: &Sparse| matrix.filter(|(row, col, _)| row < col).values;
        trial.compare_values(output, &upper(&returned), &Expected::exactly(Dense::column(upper(&matrix))))?;
    }
    Ok(())
}
