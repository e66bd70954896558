//! Routines that drop a CSR matrix's small entries: compress, prune, and prune by percentage.

use crate::data::scalar::{modulus, real};
use crate::device::api::sparse::conversion::*;
use crate::device::function::Function;
use crate::reference::prune;
use crate::routines::sparse::prelude::*;
use crate::routines::sparse::stored::{Returned, describe};

pub const COMPRESS_ROUTINE: Routine = routine("csr2csr_compress", "conversion", compress)
    .named(|name| typed(name, &[Field::M, Field::N, Field::Alpha, Field::BaseA]));
pub const PRUNE_ROUTINE: Routine = routine("prune_csr2csr", "conversion", by_threshold)
    .named(|name| typed(name, &[Field::M, Field::N, Field::Threshold, Field::BaseA, Field::BaseB]))
    .accepting(takes_real);
pub const PRUNE_BY_PERCENTAGE_ROUTINE: Routine = routine("prune_csr2csr_by_percentage", "conversion", by_percentage)
    .named(|name| typed(name, &[Field::M, Field::N, Field::Percentage, Field::BaseA, Field::BaseB]))
    .accepting(takes_real);

fn compress(trial: &mut Trial) -> Step {
    let (ty, base) = (trial.ty(), trial.choice(Field::BaseA)?);
    let tolerance = if trial.is_probing { ZERO } else { real(trial.alpha().re) };
    // A complex modulus is rounded, so one that all but equals the tolerance could fall on either side.
    let is_borderline = |value: Value| value.im != 0.0 && (modulus(value) - tolerance.re).abs() < 1e-5 * tolerance.re;
    let matrix = trial
        .matrix(ty, Field::M, Field::N)?
        .map(|(_, _, value)| if is_borderline(value) { value * 2.0 } else { value });
    let stored = Stored::csr(trial, &matrix, base);
    let kept = trial.reference(|| prune::compressed(&matrix, tolerance.re));

    let outputs = trial.on_device(|session| {
        stored.bind(session, A)?;
        session.set(M, matrix.rows).set(N, matrix.cols).set(TOLERANCE, tolerance);
        session.output(NNZ_PER_ROW, DataType::I32, matrix.rows)?;
        session.result(NNZ_TOTAL, DataType::I32, 1)?;
        session.call(&NNZ_COMPRESS)?;
        session.expect_integer(NNZ_TOTAL, kept.nnz() as i64)?;
        session.output(C.offsets, DataType::I32, matrix.rows + 1)?;
        Returned::make_room(session, C, kept.nnz())?;
        session.compute(&CSR2CSR_COMPRESS)?;
        Ok((session.read(NNZ_PER_ROW)?, Returned::read(session, C)?))
    })?;
    let lengths: Vec<usize> = (0..kept.rows).map(|row| kept.span(row).len()).collect();
    for (per_row, returned) in &outputs {
        trial.compare_indices(per_row, &lengths, 0)?;
        returned.compare_exactly(trial, &kept, base)?;
    }
    Ok(())
}

fn by_threshold(trial: &mut Trial) -> Step {
    let (ty, threshold) = (trial.ty(), trial.ty().round(real(trial.case.float(Field::Threshold))));
    let functions = [&PRUNE_CSR_BUFFER_SIZE, &PRUNE_CSR_NNZ, &PRUNE_CSR];
    run_pruning(trial, functions, |_| vec![threshold.re], |session| session.scalar(THRESHOLD, ty, threshold))
}

fn by_percentage(trial: &mut Trial) -> Step {
    let percentage = trial.ty().round(real(trial.case.float(Field::Percentage)));
    let functions = [&PRUNE_CSR_BY_PERCENTAGE_BUFFER_SIZE, &PRUNE_CSR_BY_PERCENTAGE_NNZ, &PRUNE_CSR_BY_PERCENTAGE];
    let bind = |session: &mut Session| {
        session.set(PERCENTAGE, percentage).create(PRUNE_INFO, &CREATE_PRUNE_INFO, &DESTROY_PRUNE_INFO)
    };
    run_pruning(trial, functions, |matrix| prune::percentile_thresholds(&matrix.values, percentage.re), bind)
}

/// `thresholds` gives each threshold that is right; the library's count of entries tells which it took.
fn run_pruning(
    trial: &mut Trial,
    [buffer_size, count, fill]: [&'static Function; 3],
    thresholds: impl Fn(&Sparse) -> Vec<f64>,
    bind: impl Fn(&mut Session) -> Step + Sync,
) -> Step {
    let (matrix, base_c) = (trial.matrix(trial.ty(), Field::M, Field::N)?, trial.choice(Field::BaseB)?);
    let stored = Stored::csr(trial, &matrix, trial.choice(Field::BaseA)?);
    let right: Vec<Sparse> =
        trial.reference(|| thresholds(&matrix).iter().map(|&limit| prune::above(&matrix, limit)).collect());

    let outputs = trial.on_device(|session| {
        stored.bind(session, A)?;
        describe(session, C, base_c)?;
        bind(session)?;
        session.set(M, matrix.rows).set(N, matrix.cols).output(C.offsets, DataType::I32, matrix.rows + 1)?;
        Returned::make_room(session, C, 0)?;
        session.workspace(buffer_size)?;
        session.result(NNZ_TOTAL, DataType::I32, 1)?;
        session.call(count)?;
        let nnz = session.integer(NNZ_TOTAL)?;
        let kept = right.iter().find(|kept| kept.nnz() as i64 == nnz).unwrap_or(&right[0]);
        session.expect_integer(NNZ_TOTAL, kept.nnz() as i64)?;
        Returned::make_room(session, C, kept.nnz())?;
        session.compute(fill)?;
        Ok((kept, Returned::read(session, C)?))
    })?;
    outputs.iter().try_for_each(|(kept, returned)| returned.compare_exactly(trial, kept, base_c))
}
