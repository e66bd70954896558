//! What the dense triangular solvers share: a solvable matrix, and the judging of a solution.

use super::prelude::*;
use crate::data::generate::SolvableTriangle;
use crate::data::sparse::Sparse;
use crate::reference::solve::TriangularSystem;
use crate::reference::upstream::Rule;
use crate::routines::harness::Part;

/// The case's stored triangle.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub fill: Fill,
    diagonal: Diagonal,
}

impl Triangle {
    pub fn structure(self) -> Structure {
        Structure::Triangular(self.fill, self.diagonal)
    }
}

impl Problem<'_, '_> {
    pub fn triangle(&self) -> Step<Triangle> {
        Ok(Triangle { fill: self.choice(Field::Uplo)?, diagonal: self.choice(Field::Diag)? })
    }

    /// The operand A, with values that every algorithm solves well.
    pub fn solvable(&mut self, view: View) -> Step<Bound> {
        let (ty, kind, Triangle { diagonal, .. }) = (self.type_of(A), self.kind, self.triangle()?);
        self.reserve(DataType::I8, view.rows, 0)?;
        let values = SolvableTriangle::new(view.rows, view.longest_line(), ty, kind, diagonal, &mut self.random);
        self.distinct(A, view, Content::By(&|row, col, random| values.value(row, col, random)))
    }

    /// Holds each of `solutions` to `matrix * solution = alpha * right`, where `matrix` fills the triangle `fill`.
    pub fn compare_solutions<'o>(
        &mut self,
        (matrix, fill): (&Dense, Fill),
        right: &Dense,
        solutions: impl Iterator<Item = (Part<'o>, Dense)>,
    ) -> Step {
        self.upstream = Rule::Norm;
        let (matrix, ty) = (&Sparse::of_dense(matrix), self.type_of(A));
        let system = TriangularSystem { matrix, fill, block: matrix.rows, alpha: self.factors().0, right };
        let mut judged = None;
        for (part, solution) in solutions {
            // The runs of a case mostly agree to the bit, and a residual is dear.
            let known = judged.take().filter(|(known, _)| *known == solution).map(|(_, residual)| residual);
            let residual = known.unwrap_or_else(|| system.residual_dividing_by_alpha(&solution, ty));
            self.compare_residual(part, &solution.values, &residual, || system.solution())?;
            judged = Some((solution, residual));
        }
        Ok(())
    }

    /// Judges a solver that overwrote `b` with the X of `op(A) * X = alpha * B`, or on the right of
    /// `X * op(A) = alpha * B`, which is judged as its transpose.
    pub fn compare_solved(&mut self, side: Side, a: &Bound, b: &Bound, outputs: &[Output]) -> Step {
        let turn = if side == Side::Left { Operation::None } else { Operation::Transpose };
        let operation = self.choice(Field::TransA)?;
        let fill = self.triangle()?.fill.after(operation).after(turn);
        self.check_gaps(b, outputs)?;
        (0..b.count).try_for_each(|batch| {
            let (matrix, right) = (a.member(batch).apply(operation).apply(turn), b.member(batch).apply(turn));
            let solution = |output| (b.part(output, batch), b.member_after(output, batch).apply(turn));
            self.compare_solutions((&matrix, fill), &right, outputs.iter().map(solution))
        })
    }
}
