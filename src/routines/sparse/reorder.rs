//! csrcolor: no two neighbours in a symmetric pattern may share a colour.

use super::csr::CsrParameters;
use super::{routine, typed};
use crate::api::call::Created;
use crate::api::sparse::A;
use crate::api::sparse::precond::{hipsparseCreateColorInfo, hipsparseXcsrcolor};
use crate::data::generate::with_full_diagonal;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, ONE, ZERO};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, Output, Runner, Test};
use crate::reference::coloring;
use crate::routines::Routine;
use crate::suite::field::Field::{self, BaseA};

pub const ROUTINES: &[&Routine] =
    &[&routine("csrcolor", "reorder", Csrcolor::declare).named(|name| typed(name, &[Field::M, Field::N, BaseA]))];

struct Csrcolor {
    a: CsrParameters,
}

struct Outputs {
    ncolors: Output,
    coloring: Output,
    reordering: Output,
}

impl Csrcolor {
    fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Box::new(Self {
            a: CsrParameters::declare(fields, Field::M, Field::M),
        })
    }

    /// The case's pattern, made symmetric and given a diagonal.
    fn graph(&self, inputs: &mut Inputs) -> CaseResult<Sparse> {
        let CsrParameters { ty, ref source, .. } = self.a;
        let pattern = match source.generated_shape() {
            Some((rows, cols)) => source.pattern(inputs, ty, rows, cols)?,
            None => source.square(inputs, ty)?,
        };
        let size = pattern.rows;
        let both_ways = pattern
            .entries()
            .flat_map(|(row, col, _)| [(row, col, ONE), (col, row, ONE)]);
        let symmetric = with_full_diagonal(&Sparse::from_entries(size, size, both_ways.collect()), size);
        inputs.note_change(
            symmetric.nnz() > pattern.nnz(),
            "its pattern was made symmetric, with a full diagonal",
        );
        Ok(symmetric.map(|_| inputs.random.value(ty, inputs.kind)))
    }
}

impl Test for Csrcolor {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let graph = self.graph(inputs)?;
        let (size, arrays) = (graph.rows, self.a.encode(inputs, &graph));

        // rocSPARSE reads the fraction and writes the count on the host, whatever the pointer mode.
        let runs = device.run_in(&[PointerMode::Host], |session| {
            let a = arrays.upload(session, A)?;
            let call = hipsparseXcsrcolor {
                handle: session.handle,
                m: size,
                nnz: a.nnz,
                descrA: a.descr,
                csrValA: a.values,
                csrRowPtrA: a.row_ptr,
                csrColIndA: a.col_ind,
                fractionToColor: session.scalar("fractionToColor", self.a.ty.real_part(), ONE)?,
                ncolors: session.result("ncolors", DataType::I32, 1)?,
                coloring: session.output("coloring", DataType::I32, size)?,
                reordering: session.output("reordering", DataType::I32, size)?,
                info: session.create(hipsparseCreateColorInfo { info: Created })?,
            };
            session.compute(call)?;
            if size == 0 {
                return Ok(None);
            }
            Ok(Some(Outputs {
                ncolors: session.read(call.ncolors)?,
                coloring: session.read_labels(call.coloring)?,
                reordering: session.read(call.reordering)?,
            }))
        })?;

        checks.count_checked(0);
        for outputs in runs.iter().flatten() {
            // cuSPARSE counts colours and rows from the matrix's base, and rocSPARSE from 0.
            let first = if outputs.reordering.array.values().contains(&ZERO) {
                0
            } else {
                self.a.base.offset() as i64
            };
            let numbers =
                |output: &Output| Vec::from_iter(output.array.values().iter().map(|value| value.re as i64 - first));
            let ncolors = outputs.ncolors.array.get(0).re as i64;
            let fault = coloring::fault(
                &graph,
                ncolors,
                &numbers(&outputs.coloring),
                &numbers(&outputs.reordering),
            );
            checks.require(fault.is_none(), || fault.unwrap_or_default())?;
            checks.count_checked(1 + 2 * size);
        }
        Ok(())
    }
}
