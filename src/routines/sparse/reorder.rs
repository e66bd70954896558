//! csrcolor: no two neighbours in a symmetric pattern may share a colour.

use super::typed_prelude::*;
use crate::data::generate::with_full_diagonal;
use crate::data::scalar::ONE;
use crate::device::api::sparse::precond::*;
use crate::reference::coloring;

pub const ROUTINES: &[&Routine] =
    &[&routine("csrcolor", "reorder", csrcolor).named(|name| typed(name, &[Field::M, Field::N, BaseA]))];

fn csrcolor(trial: &mut Trial) -> Step {
    let (ty, kind) = (trial.ty(), trial.kind);
    let pattern = match trial.square_file_matrix(ty)? {
        Some(file) => file,
        None => trial.pattern(ty, trial.size(Field::M)?, trial.size(Field::M)?)?,
    };
    let size = pattern.rows;
    let both_ways = pattern.entries().flat_map(|(row, col, _)| [(row, col, ONE), (col, row, ONE)]);
    let graph = with_full_diagonal(&Sparse::of_entries(size, size, both_ways.collect()), size)
        .map(|_| trial.random.value(ty, kind));
    let stored = Stored::csr(trial, &graph, trial.choice(BaseA)?);
    let fraction = Array::of_values(ty.real_part(), &[ONE]);

    // rocSPARSE reads the fraction and writes the count on the host, whatever the pointer mode.
    let outputs = trial.on_device_in(&[PointerMode::Host], |session| {
        stored.bind(session.set(M, size), A)?;
        session.by_mode(FRACTION, &fraction, Role::Input)?;
        session.result(COLOR_COUNT, DataType::I32, 1)?;
        [COLORING, REORDERING].into_iter().try_for_each(|param| session.output(param, DataType::I32, size))?;
        bind_info(session, &CREATE_COLOR_INFO, &DESTROY_COLOR_INFO)?;
        session.compute(&CSRCOLOR)?;
        (size > 0)
            .then(|| Ok([session.read(COLOR_COUNT)?, session.read_labels(COLORING)?, session.read(REORDERING)?]))
            .transpose()
    })?;

    trial.count_checked(0);
    for outputs in outputs.iter().flatten() {
        // cuSPARSE counts colours and rows from the matrix's base, and rocSPARSE from 0.
        let first = if outputs[2].array.values().contains(&ZERO) { 0 } else { stored.base.offset() as i64 };
        let numbers =
            |output: &Output| output.array.values().iter().map(|value| value.re as i64 - first).collect::<Vec<_>>();
        let fault =
            coloring::fault(&graph, outputs[0].array.get(0).re as i64, &numbers(&outputs[1]), &numbers(&outputs[2]));
        trial.require(fault.is_none(), || fault.unwrap_or_default())?;
        trial.count_checked(1 + 2 * size);
    }
    Ok(())
}
