//! Tridiagonal and pentadiagonal solves, in place of the right-hand sides.

use crate::data::generate::dominant_band;
use crate::data::scalar::real;
use crate::device::api::sparse::banded::{DIAGONALS, *};
use crate::device::param::Param;
use crate::reference::banded::BandedSystem;
use crate::routines::harness::{Part, Pivot};
use crate::routines::sparse::typed_prelude::*;
use crate::suite::field::Field::{BatchCount, GpsvAlg, GtsvAlg};
use crate::suite::name::Name;

pub const ROUTINES: &[&Routine] = &[
    &routine("gtsv2", "precond", |trial| PIVOTING.generated(trial, ZERO)).named(sides_name),
    &routine("gtsv2_nopivot", "precond", |trial| NO_PIVOT.generated(trial, ZERO)).named(sides_name),
    &routine("gtsv2_strided_batch", "precond", |trial| STRIDED.generated(trial, ZERO)).named(batch_name),
    &routine("gtsv_interleaved_batch", "precond", |trial| INTERLEAVED.generated(trial, ZERO))
        .named(|name| typed(name, &[Field::M, BatchCount, GtsvAlg])),
    &routine("gpsv_interleaved_batch", "precond", |trial| FIVE_INTERLEAVED.generated(trial, ZERO))
        .named(|name| typed(name, &[Field::M, BatchCount, GpsvAlg])),
    &routine("gtsv2_garbage", "precond", |trial| PIVOTING.generated(trial, GARBAGE)).named(sides_name).ours(),
    &routine("gtsv2_strided_batch_garbage", "precond", |trial| STRIDED.generated(trial, GARBAGE))
        .named(batch_name)
        .ours(),
    &routine("gtsv2_pivoting", "precond", pivoting_example).ours(),
];

/// What an application may leave in the elements of the diagonals that lie outside the matrix.
const GARBAGE: Value = Value::new(1e9, -1e9);

fn sides_name(name: &mut Name) {
    typed(name, &[Field::M, Field::N]);
}

fn batch_name(name: &mut Name) {
    typed(name, &[Field::M, BatchCount]);
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// One matrix, and several right-hand sides.
    Shared,
    /// One system after another, `ldb` apart.
    Strided,
    /// The systems' elements take turns. The field chooses an algorithm, which may overwrite the diagonals.
    Interleaved(Field),
}

struct BandSolver {
    buffer_size: &'static Function,
    compute: &'static Function,
    layout: Layout,
    /// Diagonals on each side of the main one.
    reach: usize,
}

static PIVOTING: BandSolver =
    BandSolver { buffer_size: &GTSV2_BUFFER_SIZE, compute: &GTSV2, layout: Layout::Shared, reach: 1 };
static NO_PIVOT: BandSolver =
    BandSolver { buffer_size: &GTSV2_NOPIVOT_BUFFER_SIZE, compute: &GTSV2_NOPIVOT, layout: Layout::Shared, reach: 1 };
static STRIDED: BandSolver =
    BandSolver { buffer_size: &GTSV2_STRIDED_BUFFER_SIZE, compute: &GTSV2_STRIDED, layout: Layout::Strided, reach: 1 };
static INTERLEAVED: BandSolver = BandSolver {
    buffer_size: &GTSV_INTERLEAVED_BUFFER_SIZE,
    compute: &GTSV_INTERLEAVED,
    layout: Layout::Interleaved(GtsvAlg),
    reach: 1,
};
static FIVE_INTERLEAVED: BandSolver = BandSolver {
    buffer_size: &GPSV_INTERLEAVED_BUFFER_SIZE,
    compute: &GPSV_INTERLEAVED,
    layout: Layout::Interleaved(GpsvAlg),
    reach: 2,
};

/// Elimination without exchanges meets a zero pivot in the second row. The solution is (8, -3.5, 0, -4).
fn pivoting_example(trial: &mut Trial) -> Step {
    let rows = [[1.0, 2.0, 0.0, 0.0], [2.0, 4.0, -1.0, 0.0], [0.0, -2.0, 1.0, 1.0], [0.0, 0.0, 3.0, -1.0]];
    let matrix = Sparse::of_dense(&Dense::from_fn(4, 4, |row, col| real(rows[row][col])));
    PIVOTING.solve(trial, &[matrix], (4, 1), Content::By(&|row, _, _| real(row as f64 + 1.0)), ZERO)
}

impl BandSolver {
    /// With `pivot: numerical_zero` the matrices have zeros on their diagonals, which a solver that pivots gets past.
    fn generated(&self, trial: &mut Trial, outside: Value) -> Step {
        let (ty, size, is_shared) = (trial.ty(), trial.positive(Field::M)?, self.layout == Layout::Shared);
        let count = trial.size(if is_shared { Field::N } else { BatchCount })?;
        let (systems, needs_pivoting) =
            (if is_shared { 1 } else { count }, trial.choice::<Pivot>(Field::Pivot)? == Pivot::Numerical);
        trial.reserve(ty, 0, size.saturating_mul(systems).saturating_mul(self.reach + 1))?;
        let matrix = |_| dominant_band((size, self.reach), needs_pivoting, ty, trial.kind, &mut trial.random);
        let matrices: Vec<Sparse> = (0..systems).map(matrix).collect();
        self.solve(trial, &matrices, (size, count), Content::Random, outside)
    }

    /// An array with a column for each system or right-hand side.
    fn array(&self, trial: &mut Trial, values: Param, shape: (usize, usize), content: Content) -> Step<Full> {
        match self.layout {
            Layout::Shared if values.id == X.id => Full::matrix(trial, FULL_B, shape, Ldb, content),
            Layout::Shared => Full::vector(trial, Columns { values, ..VECTOR_X }, shape.0, content),
            Layout::Strided => Full::matrix(trial, Columns { values, leading: SYSTEM_STRIDE }, shape, Ldb, content),
            Layout::Interleaved(_) => {
                Full::new(trial, Columns { values, ..VECTOR_X }, shape, (Order::Row, shape.1), content)
            }
        }
    }

    fn solve(
        &self,
        trial: &mut Trial,
        matrices: &[Sparse],
        (size, count): (usize, usize),
        right: Content,
        outside: Value,
    ) -> Step {
        let (ty, reach, mut diagonals) = (trial.ty(), self.reach, Vec::new());
        for (place, &param) in DIAGONALS[2 - reach..=2 + reach].iter().enumerate() {
            let element = |row: usize, system: usize| matrices[system].get(row, (row + place).wrapping_sub(reach));
            let is_inside = |row: usize| (reach..size + reach).contains(&(row + place));
            let content = Content::By(&|row, system, _| {
                if is_inside(row) { element(row, system).unwrap_or(ZERO) } else { outside }
            });
            diagonals.push(self.array(trial, param, (size, matrices.len()), content)?);
        }
        let x = self.array(trial, X, (size, count), right)?;
        let (algorithm, role) = match self.layout {
            Layout::Interleaved(field) => (trial.case.int(field), Role::Output),
            Layout::Shared | Layout::Strided => (0, Role::Input),
        };

        let outputs = trial.on_device(|session| {
            diagonals.iter().try_for_each(|diagonal| diagonal.bind(session, role))?;
            x.bind(session.set(M, size).set(N, count).set(SYSTEMS, count).set(ALGO, algorithm), Role::Output)?;
            session.workspace(self.buffer_size)?;
            session.compute(self.compute)?;
            x.read(session)
        })?;

        trial.check_gaps(&x.operand, &outputs)?;
        let (right, each) = (x.given(), size * count.checked_div(matrices.len()).unwrap_or(0));
        let share = |all: &Dense, system: usize| Dense {
            rows: size,
            cols: each / size,
            values: all.values[system * each..][..each].to_vec(),
        };
        for output in &outputs {
            let solutions = x.operand.member_after(output, 0);
            for (index, matrix) in matrices.iter().enumerate() {
                let (system, solution) =
                    (BandedSystem { matrix, reach, right: share(&right, index) }, share(&solutions, index));
                let part = Part { output, member: (matrices.len() > 1).then_some(index) };
                trial
                    .compare_residual(part, &solution.values, &system.residual(&solution, ty), || system.solution())?;
            }
        }
        Ok(())
    }
}
