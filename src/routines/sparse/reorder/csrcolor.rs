//! Tests of `hipsparseXcsrcolor`.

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
use crate::routines::sparse::common::csr_matrix::CsrParameters;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{self, BaseA};

pub const CSRCOLOR: Routine =
    routine("csrcolor", "reorder", Csrcolor::declare).named(|name| typed(name, &[Field::M, Field::N, BaseA]));

/// Checks the colouring of a graph: `color[i] != color[j]` for every entry `(i, j)` off the diagonal.
///
/// Many colourings are valid, so the result is checked for this property and not against a reference.
struct Csrcolor {
    a: CsrParameters,
}

struct ColoringOutputs {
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

    /// Generates the graph: the case's pattern, made symmetric and given a full diagonal.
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

    fn check_coloring(&self, checks: &mut Checks, graph: &Sparse, outputs: &ColoringOutputs) -> CaseResult {
        // cuSPARSE numbers colours and rows from the matrix's index base, and rocSPARSE from 0.
        let first = if outputs.reordering.array.values().contains(&ZERO) {
            0
        } else {
            self.a.base.offset() as i64
        };
        let zero_based = |output: &Output| -> Vec<i64> {
            output
                .array
                .values()
                .iter()
                .map(|value| value.re as i64 - first)
                .collect()
        };
        let ncolors = outputs.ncolors.array.get(0).re as i64;
        let fault = coloring::fault(
            graph,
            ncolors,
            &zero_based(&outputs.coloring),
            &zero_based(&outputs.reordering),
        );
        checks.require(fault.is_none(), || fault.unwrap_or_default())?;
        checks.count_checked(1 + 2 * graph.rows);
        Ok(())
    }
}

impl Test for Csrcolor {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let graph = self.graph(inputs)?;
        let size = graph.rows;
        let arrays = self.a.encode(inputs, &graph);

        // rocSPARSE reads the fraction and writes the count on the host, whatever the pointer mode.
        let runs = runner.run_in(&[PointerMode::Host], |session| {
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
            Ok(Some(ColoringOutputs {
                ncolors: session.read(call.ncolors)?,
                coloring: session.read_labels(call.coloring)?,
                reordering: session.read(call.reordering)?,
            }))
        })?;

        // An empty graph has nothing to compare, and still counts as checked.
        checks.count_checked(0);
        for outputs in runs.iter().flatten() {
            self.check_coloring(checks, &graph, outputs)?;
        }
        Ok(())
    }
}
