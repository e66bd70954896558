//! Implements gemm, gemmt, symm, hemm, syrk, syrkx, syr2k, herk, herkx, her2k, geam and dgmm, with their `_ex` forms.

use half::f16;
use num_complex::{Complex32, Complex64};
use num_traits::Zero;

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::Conjugation::{Conjugate, Plain};
use crate::api::blas::choices::Semiring;
use crate::api::blas::level3::{
    DGMM, GEAM, GEAM_EX, GEMM, GEMMT, HEMM, HER2K, HERK, HERK_EX, HERKX, SEMIRING, SYMM, SYR2K, SYRK, SYRK_EX, SYRKX,
};
use crate::api::blas::{A, B, C, Conjugation, D, K, LDC, LDD, M, N, Operand, SIDE, TRANS_A, TRANS_B, UPLO, X};
use crate::api::status::Status;
use crate::cpu_backend::context::{CallResult, Context};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Fill, Operation, Side};
use crate::data::scalar::DataType;

pub const TABLE: &[Entry] = &[
    (&GEMM, TYPED_GEMM),
    (&GEMMT, typed!(gemm)),
    (&GEAM_EX, typed!(geam_ex: f32, f64, f16)),
    (&SYMM, typed!(symm(Plain))),
    (&HEMM, typed!(symm(Conjugate))),
    (&SYRK, typed!(rank_k((Plain, Rank::One)))),
    (&SYRKX, typed!(rank_k((Plain, Rank::One)))),
    (&SYR2K, typed!(rank_k((Plain, Rank::Two)))),
    (&HERK, typed!(rank_k((Conjugate, Rank::One)))),
    (&HERKX, typed!(rank_k((Conjugate, Rank::One)))),
    (&HER2K, typed!(rank_k((Conjugate, Rank::Two)))),
    (&SYRK_EX, typed!(rank_k((Plain, Rank::One)))),
    (&HERK_EX, typed!(rank_k((Conjugate, Rank::One)))),
    (&GEAM, typed!(geam)),
    (&DGMM, typed!(dgmm)),
];

const TYPED_GEMM: fn(&mut Context) -> CallResult = typed!(gemm: f32, f64, Complex32, Complex64, f16);

/// Implements gemm in any compute type, including `i32`.
pub fn gemm_of_any_type(context: &mut Context) -> CallResult {
    // Integers are multiplied as f64. Any sum that fits an i32 is exact there, and one that does not cannot panic.
    if context.ty()? == DataType::I32 {
        gemm::<f64>(context)
    } else {
        TYPED_GEMM(context)
    }
}

/// Checks the arguments of a gemm, without computing anything.
pub fn check_gemm(context: &mut Context) -> CallResult {
    if GemmSetup::check(context)?.is_none() {
        return Ok(());
    }
    let (alpha, beta) = context.scalars::<Complex64>()?;
    for (operand, is_unread) in [
        (A, alpha.is_zero()),
        (B, alpha.is_zero()),
        (C, beta.is_zero()),
        (D, false),
    ] {
        if !is_unread && context.takes(operand.data) {
            context.require_non_null(operand.data)?;
        }
    }
    Ok(())
}

impl Context<'_> {
    /// Checks the leading dimensions, and returns whether the result, which is the last operand, has any elements.
    pub fn has_work(&self, operands: &[(Operand, Shape)]) -> Result<bool, Status> {
        self.check_spacing(operands)?;
        let has_elements = operands
            .last()
            .is_some_and(|(_, shape)| shape.rows > 0 && shape.cols > 0);
        Ok(self.batch_count()? > 0 && has_elements)
    }

    /// Returns the `side` argument, the shape of the m by n operands, and the shape of the square matrix on that side.
    pub fn sided_shapes(&self) -> Result<(Side, Shape, Shape), Status> {
        let side = self.choice(SIDE)?;
        let m = self.size(M)?;
        let n = self.size(N)?;
        Ok((
            side,
            Shape::full((m, n)),
            Shape::full(if side == Side::Left { (m, m) } else { (n, n) }),
        ))
    }

    /// Returns alpha and beta. If k is 0, alpha is taken as zero and is not read.
    fn scalars<T: Element>(&mut self) -> Result<(T, T), Status> {
        Ok((if self.int(K) == 0 { T::zero() } else { self.alpha()? }, self.beta()?))
    }

    /// Loads `op(operand)`, which has the given shape.
    fn fetch_as<T: Element>(
        &mut self,
        operand: Operand,
        op: Operation,
        (rows, cols): (usize, usize),
        batch_index: usize,
    ) -> Result<Matrix<T>, Status> {
        Ok(self
            .fetch::<T>(operand, Shape::full(op.shape(rows, cols)), batch_index)?
            .apply(op))
    }
}

/// The checked arguments of `op(A) * op(B)`.
struct GemmSetup {
    op_a: Operation,
    op_b: Operation,
    k: usize,
    result: Shape,
}

impl GemmSetup {
    /// Checks the arguments. Returns `None` for a quick return.
    fn check(context: &mut Context) -> Result<Option<Self>, Status> {
        context.check_options()?;
        let op_a: Operation = context.choice(TRANS_A)?;
        let op_b: Operation = context.choice(TRANS_B)?;
        let n = context.size(N)?;
        let k = context.size(K)?;
        let result = if context.takes(UPLO) {
            Shape::full((n, n)).triangle(context.choice(UPLO)?)
        } else {
            Shape::full((context.size(M)?, n))
        };
        let a = Shape::full(op_a.shape(result.rows, k));
        let b = Shape::full(op_b.shape(k, n));
        if !context.has_work(&[(A, a), (B, b), (C, result), (D, result)])? {
            return Ok(None);
        }
        if context.takes(D.data) && context.int(C.data) == context.int(D.data) && context.int(LDC) != context.int(LDD) {
            return Err(Status::InvalidSize);
        }
        Ok(Some(Self { op_a, op_b, k, result }))
    }

    /// Loads `op(A)` and `op(B)`.
    fn operands<T: Element>(
        &self,
        context: &mut Context,
        batch_index: usize,
    ) -> Result<(Matrix<T>, Matrix<T>), Status> {
        let a = context.fetch_as(A, self.op_a, (self.result.rows, self.k), batch_index)?;
        Ok((
            a,
            context.fetch_as(B, self.op_b, (self.k, self.result.cols), batch_index)?,
        ))
    }
}

fn gemm<T: Element>(context: &mut Context) -> CallResult {
    let Some(product) = GemmSetup::check(context)? else {
        return Ok(());
    };
    let to = if context.takes(D.data) { D } else { C };
    let scalars = context.scalars::<T>()?;
    context.accumulate((C, to, product.result), scalars, &|context, batch_index| {
        product.operands::<T>(context, batch_index).map(|(a, b)| a.times(&b))
    })
}

fn geam_ex<T: Element + PartialOrd>(context: &mut Context) -> CallResult {
    let is_conjugated = |param| context.choice(param) == Ok(Operation::ConjugateTranspose);
    if is_conjugated(TRANS_A) || is_conjugated(TRANS_B) {
        return Err(Status::InvalidValue);
    }
    let Some(product) = GemmSetup::check(context)? else {
        return Ok(());
    };
    let semiring = context.choice(SEMIRING)?;
    let (alpha, beta) = context.scalars::<T>()?;
    let shape = product.result;
    let zeros = || {
        (
            Matrix::zeros(shape.rows, product.k),
            Matrix::zeros(product.k, shape.cols),
        )
    };
    let (a, b) = if alpha.is_zero() {
        zeros()
    } else {
        product.operands::<T>(context, 0)?
    };
    let c = if beta.is_zero() {
        None
    } else {
        Some(context.fetch::<T>(C, shape, 0)?)
    };
    let min = |x: T, y: T| if y < x { y } else { x };
    let d = Matrix::build(shape.rows, shape.cols, |row, col| {
        let pairs = (0..product.k).map(|inner| (a.at(row, inner), b.at(inner, col)));
        pairs.fold(
            c.as_ref().map_or(T::zero(), |c| beta * c.at(row, col)),
            |d, (a, b)| match semiring {
                Semiring::MinPlus => min(d, alpha * (a + b)),
                Semiring::PlusMin => d + min(alpha * a, alpha * b),
            },
        )
    });
    context.locate(D, 0)?.store(context, shape, &d.values)
}

fn symm<T: Element>(context: &mut Context, conjugation: Conjugation) -> CallResult {
    context.check_options()?;
    let (side, shape, square) = context.sided_shapes()?;
    let fill = context.choice(UPLO)?;
    if !context.has_work(&[(A, square), (B, shape), (C, shape)])? {
        return Ok(());
    }
    let scalars = (context.alpha::<T>()?, context.beta()?);
    context.accumulate((C, C, shape), scalars, &|context, batch_index| {
        let a = context
            .fetch::<T>(A, square.triangle(fill), batch_index)?
            .expand_triangle(fill, conjugation);
        let b = context.fetch(B, shape, batch_index)?;
        Ok(if side == Side::Left { a.times(&b) } else { b.times(&a) })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    One,
    Two,
}

/// Implements the symmetric and Hermitian rank-k and rank-2k updates.
fn rank_k<T: Element>(context: &mut Context, (conjugation, rank): (Conjugation, Rank)) -> CallResult {
    context.check_options()?;
    let fill: Fill = context.choice(UPLO)?;
    let operation: Operation = context.choice(TRANS_A)?;
    if conjugation.rejects(operation, T::TYPE) {
        return Err(Status::InvalidValue);
    }
    let n = context.size(N)?;
    let k = context.size(K)?;
    let stored = Shape::full(operation.shape(n, k));
    let shape = Shape::full((n, n)).triangle(fill);
    if !context.has_work(&[(A, stored), (B, stored), (C, shape)])? {
        return Ok(());
    }
    let (alpha, beta) = context.scalars::<T>()?;
    let second = if context.takes(B.data) { B } else { A };
    if alpha.is_zero() && beta.is_one() {
        return Ok(());
    }
    for batch_index in 0..context.batch_count()? {
        let mut sums = Matrix::zeros(n, n);
        if !alpha.is_zero() {
            let a = context.fetch_as(A, operation, (n, k), batch_index)?;
            let b = context.fetch_as(second, operation, (n, k), batch_index)?;
            sums = Matrix::rank_update(alpha, (&a, &b), conjugation, rank == Rank::Two);
        }
        let mut c = context.fetch::<T>(C, shape, batch_index)?;
        c.update(T::one(), &sums, beta);
        context
            .locate(C, batch_index)?
            .store(context, shape, &c.expand_triangle(fill, conjugation).values)?;
    }
    Ok(())
}

fn geam<T: Element>(context: &mut Context) -> CallResult {
    context.check_options()?;
    let m = context.size(M)?;
    let n = context.size(N)?;
    let terms: [(Operand, Operation); 2] = [(A, context.choice(TRANS_A)?), (B, context.choice(TRANS_B)?)];
    let aliases_c_badly = |&(term, operation): &(Operand, Operation)| {
        let has_same_layout = operation == Operation::None && context.int(term.ld_or_inc) == context.int(LDC);
        context.int(term.data) == context.int(C.data) && !has_same_layout
    };
    if terms.iter().any(aliases_c_badly) {
        return Err(Status::InvalidSize);
    }
    let [a, b] = terms.map(|(term, op)| (term, Shape::full(op.shape(m, n))));
    let shape = Shape::full((m, n));
    if !context.has_work(&[a, b, (C, shape)])? {
        return Ok(());
    }
    let scalars = [context.alpha::<T>()?, context.beta()?];
    for batch_index in 0..context.batch_count()? {
        let mut c = Matrix::zeros(m, n);
        for ((term, operation), factor) in terms.into_iter().zip(scalars).filter(|(_, factor)| !factor.is_zero()) {
            c.update(
                factor,
                &context.fetch_as(term, operation, (m, n), batch_index)?,
                T::one(),
            );
        }
        context.locate(C, batch_index)?.store(context, shape, &c.values)?;
    }
    Ok(())
}

fn dgmm<T: Element>(context: &mut Context) -> CallResult {
    context.check_options()?;
    let (side, shape, square) = context.sided_shapes()?;
    if !context.has_work(&[(A, shape), (C, shape)])? {
        return Ok(());
    }
    for batch_index in 0..context.batch_count()? {
        let a = context.fetch::<T>(A, shape, batch_index)?;
        let x = context.fetch::<T>(X, Shape::vector(square.rows), batch_index)?;
        let c = Matrix::build(a.rows, a.cols, |row, col| {
            a.at(row, col) * x.values[if side == Side::Left { row } else { col }]
        });
        context.locate(C, batch_index)?.store(context, shape, &c.values)?;
    }
    Ok(())
}
