//! Level 3: products, sums and rank updates of matrices.

use half::f16;
use num_complex::{Complex32, Complex64};

use super::matrix::Matrix;
use super::shape::Shape;
use crate::api::blas::Mirror::{Conjugate, Plain};
use crate::api::blas::choices::Semiring;
use crate::api::blas::level3::{
    DGMM, GEAM, GEAM_EX, GEMM, GEMM_EX, GEMMT, GET_SOLUTIONS, HEMM, HER2K, HERK, HERK_EX, HERKX, SEMIRING,
    SOLUTION_COUNT, SOLUTIONS, SYMM, SYR2K, SYRK, SYRK_EX, SYRKX,
};
use crate::api::blas::{A, B, C, D, K, LDC, LDD, M, Mirror, N, Operand, SIDE, TRANS_A, TRANS_B, UPLO, X};
use crate::api::status::Status;
use crate::cpu_backend::context::{Context, Done};
use crate::cpu_backend::element::Element;
use crate::cpu_backend::{Entry, typed};
use crate::data::options::{Fill, Operation, Side};
use crate::data::scalar::DataType;

pub const TABLE: &[Entry] = &[
    (&GEMM, GEMM_IN_ITS_TYPE),
    (&GEMM_EX, gemm_of_any_type),
    (&GET_SOLUTIONS, list_solutions),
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

const GEMM_IN_ITS_TYPE: fn(&mut Context) -> Done = typed!(gemm: f32, f64, Complex32, Complex64, f16);

pub fn gemm_of_any_type(context: &mut Context) -> Done {
    // Sums that fit an i32 are exact in f64 too, where the others cannot trap.
    if context.ty()? == DataType::I32 {
        gemm::<f64>(context)
    } else {
        GEMM_IN_ITS_TYPE(context)
    }
}

/// Checks the options and sizes of a gemm.
pub fn check_gemm(context: &mut Context) -> Done {
    Product::of(context).map(drop)
}

/// There is one kernel here, which answers to every index.
fn list_solutions(context: &mut Context) -> Done {
    const INDICES: [i32; 2] = [1, 2];
    check_gemm(context)?;
    if context.address(SOLUTIONS) == 0 {
        return context.write_host(SOLUTION_COUNT, INDICES.len() as i32);
    }
    let room: i32 = bytemuck::pod_read_unaligned(context.host_bytes(SOLUTION_COUNT, size_of::<i32>())?);
    let listed: &[u8] = bytemuck::cast_slice(&INDICES[..INDICES.len().min(room.max(0) as usize)]);
    context.host_bytes(SOLUTIONS, listed.len())?.copy_from_slice(listed);
    Ok(())
}

impl Context<'_> {
    /// Checks the leading dimensions, and tells whether the result, which is the last operand, has any element.
    pub fn has_work(&self, operands: &[(Operand, Shape)]) -> Result<bool, Status> {
        self.check_spacing(operands)?;
        Ok(self.batches()? > 0
            && operands
                .last()
                .is_some_and(|(_, shape)| shape.rows > 0 && shape.cols > 0))
    }

    /// The shape of the m by n operands, and of the square one on the call's side of them.
    pub fn sided_shapes(&self) -> Result<(Side, Shape, Shape), Status> {
        let (side, m, n) = (self.choice(SIDE)?, self.size(M)?, self.size(N)?);
        Ok((
            side,
            Shape::full((m, n)),
            Shape::full(if side == Side::Left { (m, m) } else { (n, n) }),
        ))
    }

    /// Alpha is not looked at where the sums are empty.
    fn factors<T: Element>(&mut self) -> Result<(T, T), Status> {
        Ok((if self.int(K) == 0 { T::zero() } else { self.alpha()? }, self.beta()?))
    }

    /// `op(member)`, which has the shape given.
    fn fetch_as<T: Element>(
        &mut self,
        of: Operand,
        op: Operation,
        (rows, cols): (usize, usize),
        batch: usize,
    ) -> Result<Matrix<T>, Status> {
        Ok(self.fetch::<T>(of, Shape::full(op.shape(rows, cols)), batch)?.apply(op))
    }
}

/// The checked arguments of `op(A) * op(B)`.
struct Product {
    op_a: Operation,
    op_b: Operation,
    k: usize,
    result: Shape,
}

impl Product {
    /// `None` if there is nothing to do.
    fn of(context: &mut Context) -> Result<Option<Self>, Status> {
        context.check_options()?;
        let (op_a, op_b): (Operation, Operation) = (context.choice(TRANS_A)?, context.choice(TRANS_B)?);
        let (n, k) = (context.size(N)?, context.size(K)?);
        let result = match context.takes(UPLO) {
            true => Shape::full((n, n)).triangle(context.choice(UPLO)?),
            false => Shape::full((context.size(M)?, n)),
        };
        let (a, b) = (Shape::full(op_a.shape(result.rows, k)), Shape::full(op_b.shape(k, n)));
        if !context.has_work(&[(A, a), (B, b), (C, result), (D, result)])? {
            return Ok(None);
        }
        if context.takes(D.data) && context.int(C.data) == context.int(D.data) && context.int(LDC) != context.int(LDD) {
            return Err(Status::InvalidSize);
        }
        Ok(Some(Self { op_a, op_b, k, result }))
    }

    fn factors<T: Element>(&self, context: &mut Context, batch: usize) -> Result<(Matrix<T>, Matrix<T>), Status> {
        let a = context.fetch_as(A, self.op_a, (self.result.rows, self.k), batch)?;
        Ok((a, context.fetch_as(B, self.op_b, (self.k, self.result.cols), batch)?))
    }
}

fn gemm<T: Element>(context: &mut Context) -> Done {
    let Some(product) = Product::of(context)? else {
        return Ok(());
    };
    let (to, factors) = (if context.takes(D.data) { D } else { C }, context.factors::<T>()?);
    context.accumulate((C, to, product.result), factors, &|context, batch| {
        product.factors::<T>(context, batch).map(|(a, b)| a.times(&b))
    })
}

fn geam_ex<T: Element + PartialOrd>(context: &mut Context) -> Done {
    if [TRANS_A, TRANS_B]
        .iter()
        .any(|&param| context.choice(param) == Ok(Operation::ConjugateTranspose))
    {
        return Err(Status::InvalidValue);
    }
    let Some(product) = Product::of(context)? else {
        return Ok(());
    };
    let (semiring, (alpha, beta), shape) = (context.choice(SEMIRING)?, context.factors::<T>()?, product.result);
    let zeros = || {
        (
            Matrix::zeros(shape.rows, product.k),
            Matrix::zeros(product.k, shape.cols),
        )
    };
    let (a, b) = if alpha.is_zero() {
        zeros()
    } else {
        product.factors::<T>(context, 0)?
    };
    let c = (!beta.is_zero()).then(|| context.fetch::<T>(C, shape, 0)).transpose()?;
    let least = |x: T, y: T| if y < x { y } else { x };
    let d = Matrix::build(shape.rows, shape.cols, |row, col| {
        let pairs = (0..product.k).map(|inner| (a.at(row, inner), b.at(inner, col)));
        pairs.fold(
            c.as_ref().map_or(T::zero(), |c| beta * c.at(row, col)),
            |d, (a, b)| match semiring {
                Semiring::MinPlus => least(d, alpha * (a + b)),
                Semiring::PlusMin => d + least(alpha * a, alpha * b),
            },
        )
    });
    context.member(D, 0)?.store(context, shape, &d.values)
}

fn symm<T: Element>(context: &mut Context, mirror: Mirror) -> Done {
    context.check_options()?;
    let ((side, shape, square), fill) = (context.sided_shapes()?, context.choice(UPLO)?);
    if !context.has_work(&[(A, square), (B, shape), (C, shape)])? {
        return Ok(());
    }
    let factors = (context.alpha::<T>()?, context.beta()?);
    context.accumulate((C, C, shape), factors, &|context, batch| {
        let a = context
            .fetch::<T>(A, square.triangle(fill), batch)?
            .mirrored(fill, mirror);
        let b = context.fetch(B, shape, batch)?;
        Ok(if side == Side::Left { a.times(&b) } else { b.times(&a) })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    One,
    Two,
}

fn rank_k<T: Element>(context: &mut Context, (mirror, rank): (Mirror, Rank)) -> Done {
    context.check_options()?;
    let (fill, operation): (Fill, Operation) = (context.choice(UPLO)?, context.choice(TRANS_A)?);
    if mirror.refuses(operation, T::TYPE) {
        return Err(Status::InvalidValue);
    }
    let (n, k) = (context.size(N)?, context.size(K)?);
    let (stored, shape) = (Shape::full(operation.shape(n, k)), Shape::full((n, n)).triangle(fill));
    if !context.has_work(&[(A, stored), (B, stored), (C, shape)])? {
        return Ok(());
    }
    let ((alpha, beta), second) = (context.factors::<T>()?, if context.takes(B.data) { B } else { A });
    for batch in (0..context.batches()?).filter(|_| !(alpha.is_zero() && beta.is_one())) {
        let mut sums = Matrix::zeros(n, n);
        if !alpha.is_zero() {
            let (a, b) = (
                context.fetch_as(A, operation, (n, k), batch)?,
                context.fetch_as(second, operation, (n, k), batch)?,
            );
            sums = Matrix::rank_update(alpha, (&a, &b), mirror, rank == Rank::Two);
        }
        let mut c = context.fetch::<T>(C, shape, batch)?;
        c.update(T::one(), &sums, beta);
        context
            .member(C, batch)?
            .store(context, shape, &c.mirrored(fill, mirror).values)?;
    }
    Ok(())
}

fn geam<T: Element>(context: &mut Context) -> Done {
    context.check_options()?;
    let (m, n) = (context.size(M)?, context.size(N)?);
    let terms: [(Operand, Operation); 2] = [(A, context.choice(TRANS_A)?), (B, context.choice(TRANS_B)?)];
    let clashes = |&(term, operation): &(Operand, Operation)| {
        let is_alike = operation == Operation::None && context.int(term.ld_or_inc) == context.int(LDC);
        context.int(term.data) == context.int(C.data) && !is_alike
    };
    if terms.iter().any(clashes) {
        return Err(Status::InvalidSize);
    }
    let ([a, b], shape) = (
        terms.map(|(term, op)| (term, Shape::full(op.shape(m, n)))),
        Shape::full((m, n)),
    );
    if !context.has_work(&[a, b, (C, shape)])? {
        return Ok(());
    }
    let factors = [context.alpha::<T>()?, context.beta()?];
    for batch in 0..context.batches()? {
        let mut c = Matrix::zeros(m, n);
        for ((term, operation), factor) in terms.into_iter().zip(factors).filter(|(_, factor)| !factor.is_zero()) {
            c.update(factor, &context.fetch_as(term, operation, (m, n), batch)?, T::one());
        }
        context.member(C, batch)?.store(context, shape, &c.values)?;
    }
    Ok(())
}

fn dgmm<T: Element>(context: &mut Context) -> Done {
    context.check_options()?;
    let (side, shape, square) = context.sided_shapes()?;
    if !context.has_work(&[(A, shape), (C, shape)])? {
        return Ok(());
    }
    for batch in 0..context.batches()? {
        let (a, x) = (
            context.fetch::<T>(A, shape, batch)?,
            context.fetch::<T>(X, Shape::vector(square.rows), batch)?,
        );
        let c = Matrix::build(a.rows, a.cols, |row, col| {
            a.at(row, col) * x.values[if side == Side::Left { row } else { col }]
        });
        context.member(C, batch)?.store(context, shape, &c.values)?;
    }
    Ok(())
}
