//! Routines that drop a matrix's small entries: compress, prune, and prune by percentage.

use crate::data::scalar::{modulus, real};
use crate::device::api::sparse::conversion::*;
use crate::reference::prune;
use crate::routines::sparse::typed_prelude::*;
use crate::suite::field::Field::{Percentage, Threshold};

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2csr_compress", "conversion", compress).named(|name| typed(name, &[Field::M, Field::N, Alpha, BaseA])),
    &routine("prune_csr2csr", "conversion", |trial| {
        run(trial, Source::Csr, Threshold, [&PRUNE_CSR_BUFFER_SIZE, &PRUNE_CSR_NNZ, &PRUNE_CSR])
    })
    .named(|name| typed(name, &[Field::M, Field::N, Threshold, BaseA, BaseB]))
    .accepting(takes_real),
    &routine("prune_csr2csr_by_percentage", "conversion", |trial| {
        let functions = [&PRUNE_CSR_BY_PERCENTAGE_BUFFER_SIZE, &PRUNE_CSR_BY_PERCENTAGE_NNZ, &PRUNE_CSR_BY_PERCENTAGE];
        run(trial, Source::Csr, Percentage, functions)
    })
    .named(|name| typed(name, &[Field::M, Field::N, Percentage, BaseA, BaseB]))
    .accepting(takes_real),
    &routine("prune_dense2csr", "conversion", |trial| {
        run(trial, Source::Dense, Threshold, [&PRUNE_DENSE_BUFFER_SIZE, &PRUNE_DENSE_NNZ, &PRUNE_DENSE])
    })
    .named(|name| typed(name, &[Field::M, Field::N, Lda, Threshold, BaseA]))
    .accepting(takes_real),
    &routine("prune_dense2csr_by_percentage", "conversion", |trial| {
        let functions =
            [&PRUNE_DENSE_BY_PERCENTAGE_BUFFER_SIZE, &PRUNE_DENSE_BY_PERCENTAGE_NNZ, &PRUNE_DENSE_BY_PERCENTAGE];
        run(trial, Source::Dense, Percentage, functions)
    })
    .named(|name| typed(name, &[Field::M, Field::N, Lda, Percentage, BaseA]))
    .accepting(takes_real),
];

/// Generated real values are tried as magnitudes first, as hipsparse-test's are, so that a library which loses
/// negative ones is still checked for every other fault.
fn compress(trial: &mut Trial) -> Step {
    let ty = trial.ty();
    let tolerance = if trial.is_probing { ZERO } else { real(trial.alpha().re) };
    // A complex modulus is rounded, so one that all but equals the tolerance could fall on either side.
    let is_borderline = |value: Value| value.im != 0.0 && (modulus(value) - tolerance.re).abs() < 1e-5 * tolerance.re;
    let matrix = trial.matrix(ty, Field::M, Field::N)?;
    let matrix = matrix.map(|(_, _, value)| if is_borderline(value) { value * 2.0 } else { value });
    if !ty.is_complex() && trial.case.matrix_name().is_none() {
        compress_matrix(trial, &matrix.map(|(_, _, value)| real(value.re.abs())), tolerance)?;
    }
    compress_matrix(trial, &matrix, tolerance)
}

fn compress_matrix(trial: &mut Trial, matrix: &Sparse, tolerance: Value) -> Step {
    let base = trial.choice(BaseA)?;
    let stored = Stored::csr(trial, matrix, base);
    let kept = trial.reference(|| prune::compressed(matrix, tolerance.re));
    let (lengths, c) = (kept.row_lengths(), Wanted::csr(kept, base));

    let outputs = trial.on_device(|session| {
        stored.bind(session.set(M, matrix.rows).set(N, matrix.cols).set(TOLERANCE, tolerance), A)?;
        session.output(NNZ_PER_ROW, DataType::I32, matrix.rows)?;
        c.count(session, &NNZ_COMPRESS)?;
        c.bind_offsets(session)?;
        Ok((c.fill(session, &CSR2CSR_COMPRESS)?, session.read(NNZ_PER_ROW)?))
    })?;
    outputs.iter().try_for_each(|(returned, per_row)| {
        trial.compare_indices(per_row, &lengths, 0)?;
        c.compare(trial, returned)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Csr,
    Dense,
}

/// `limit` is the threshold or the percentage. A percentage may have several right thresholds, and the library's
/// count of entries tells which it took.
fn run(trial: &mut Trial, source: Source, limit: Field, [buffer_size, count, fill]: [&'static Function; 3]) -> Step {
    let (ty, value) = (trial.ty(), trial.ty().round(real(trial.case.float(limit))));
    let matrix = trial.matrix(ty, Field::M, Field::N)?;
    let dense = (source == Source::Dense).then(|| Full::of_sparse(trial, &matrix)).transpose()?;
    let (stored, base) = (
        Stored::csr(trial, &matrix, trial.choice(BaseA)?),
        trial.choice(if source == Source::Dense { BaseA } else { BaseB })?,
    );
    let right: Vec<Wanted> = trial.reference(|| {
        let thresholds = match &dense {
            _ if limit == Threshold => vec![value.re],
            Some(dense) => prune::percentile_thresholds(&dense.given().values, value.re),
            None => prune::percentile_thresholds(&matrix.values, value.re),
        };
        thresholds.into_iter().map(|threshold| Wanted::csr(prune::above(&matrix, threshold), base)).collect()
    });

    let outputs = trial.on_device(|session| {
        right[0].bind_offsets(session.set(M, matrix.rows).set(N, matrix.cols))?;
        match &dense {
            Some(dense) => dense.bind(session, Role::Input)?,
            None => stored.bind(session, A)?,
        }
        if limit == Threshold {
            session.scalar(THRESHOLD, ty, value)?;
        } else {
            bind_info(session.set(PERCENTAGE, value), &CREATE_PRUNE_INFO, &DESTROY_PRUNE_INFO)?;
        }
        session.workspace(buffer_size)?;
        session.result(NNZ_TOTAL, DataType::I32, 1)?;
        session.call(count)?;
        let nnz = session.integer(NNZ_TOTAL)?;
        let c = right.iter().find(|c| c.nnz() as i64 == nnz).unwrap_or(&right[0]);
        session.expect_integer(NNZ_TOTAL, c.nnz() as i64)?;
        Ok((c, c.fill(session, fill)?))
    })?;
    outputs.iter().try_for_each(|(c, returned)| c.compare(trial, returned))
}
