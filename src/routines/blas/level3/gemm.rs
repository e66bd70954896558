//! `alpha * op(A) * op(B) + beta * C`: gemm, gemmt for one triangle, and gemm_ex with mixed types and a D of its own.

use super::product::{Product, TYPES};
use super::solutions::{self, Choice};
use crate::api::blas::choices::MathMode;
use crate::api::blas::level3::{ALTERNATIVE_HALF_FLAG, rocblas_Xgemm, rocblas_Xgemmt, rocblas_gemm_ex};
use crate::api::call::{Call, Object, Pointer};
use crate::data::dense::Dense;
use crate::data::options::{Batching, Fill, Operation};
use crate::data::random::{DataKind, Random};
use crate::data::scalar::{DataType, ZERO};
use crate::data::view::Structure;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, Runner, Session, Test};
use crate::os::parallel::{columns_per_thread, parallel_map};
use crate::reference::deviation::Update;
use crate::reference::subnormal::{Alternatives, flushed};
use crate::reference::sums::{Fingerprint, Sums};
use crate::reference::tolerance::{Adder, Arithmetic};
use crate::reference::upstream::Rule;
use crate::routines::blas::Typing;
use crate::routines::blas::operands::{Matrix, MatrixArguments, Shape};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sums::{Subnormal, SumOfProducts};
use crate::suite::field::Field;

#[derive(Clone, Copy)]
enum Function {
    Gemm,
    Gemmt(Fill),
    Ex(Extension),
}

/// What only gemm_ex has.
#[derive(Clone, Copy)]
struct Extension {
    d: Matrix,
    /// Otherwise D is C.
    is_apart: bool,
    choice: Choice,
}

pub struct Gemm {
    setup: Setup,
    function: Function,
    product: Product,
    alpha: Scalar,
    beta: Scalar,
    sums: SumOfProducts,
    flags: i64,
}

struct Operands {
    a: Operand,
    b: Operand,
    c: Operand,
    d: Option<Operand>,
}

impl Operands {
    fn result(&self) -> &Operand {
        self.d.as_ref().unwrap_or(&self.c)
    }
}

#[derive(Clone, Copy)]
struct Arguments {
    handle: Object,
    alpha: Pointer,
    a: MatrixArguments,
    b: MatrixArguments,
    beta: Pointer,
    c: MatrixArguments,
    d: MatrixArguments,
}

impl Gemm {
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Self::declare_with(fields, Typing::ByLetter, Field::M, |_, _, _| Function::Gemm)
    }

    pub fn declare_gemmt(fields: &mut Fields) -> Box<dyn Test> {
        Self::declare_with(fields, Typing::ByLetter, Field::N, |fields, _, _| {
            Function::Gemmt(fields.choice(Field::Uplo))
        })
    }

    pub fn declare_ex(fields: &mut Fields) -> Box<dyn Test> {
        Self::declare_with(fields, Typing::Ex, Field::M, |fields, setup, d_type| {
            let (d, choice) = (Matrix::d(fields, setup, d_type), Choice::declare(fields));
            // The second is the first's older name.
            let is_apart = [Field::Outofplace, Field::CNoaliasD]
                .map(|field| fields.flag(field))
                .contains(&true);
            Function::Ex(Extension { d, is_apart, choice })
        })
    }

    fn declare_with(
        fields: &mut Fields,
        typing: Typing,
        rows: Field,
        function: fn(&mut Fields, &Setup, DataType) -> Function,
    ) -> Box<dyn Test> {
        let [a_type, b_type, c_type, d_type, compute_type] = typing.types(fields, TYPES);
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| Self {
            setup,
            function: function(fields, &setup, d_type),
            product: Product::declare(fields, &setup, rows, [a_type, b_type, c_type]),
            alpha: Scalar::alpha(fields, &setup, compute_type),
            beta: Scalar::beta(fields, &setup, compute_type),
            sums: SumOfProducts::declare(fields, a_type, compute_type, c_type),
            flags: solutions::declare_flags(fields),
        })
    }

    fn extension(&self) -> Option<&Extension> {
        if let Function::Ex(extension) = &self.function {
            Some(extension)
        } else {
            None
        }
    }

    fn call(&self, arguments: Arguments) -> Call {
        let Arguments {
            handle,
            alpha,
            a,
            b,
            beta,
            c,
            ..
        } = arguments;
        let Product {
            trans_a,
            trans_b,
            m,
            n,
            k,
            ..
        } = self.product;
        let batch_count = self.setup.batch_count;
        match self.function {
            Function::Gemm => rocblas_Xgemm(rocblas_Xgemm {
                handle,
                transA: trans_a,
                transB: trans_b,
                m,
                n,
                k,
                alpha,
                A: a.data,
                lda: a.ld,
                stride_a: a.stride,
                B: b.data,
                ldb: b.ld,
                stride_b: b.stride,
                beta,
                C: c.data,
                ldc: c.ld,
                stride_c: c.stride,
                batch_count,
            }),
            Function::Gemmt(uplo) => rocblas_Xgemmt(rocblas_Xgemmt {
                handle,
                uplo,
                transA: trans_a,
                transB: trans_b,
                n,
                k,
                alpha,
                A: a.data,
                lda: a.ld,
                stride_a: a.stride,
                B: b.data,
                ldb: b.ld,
                stride_b: b.stride,
                beta,
                C: c.data,
                ldc: c.ld,
                stride_c: c.stride,
                batch_count,
            }),
            Function::Ex(extension) => self.ex_call(arguments, &extension).into(),
        }
    }

    fn ex_call(
        &self,
        Arguments {
            handle,
            alpha,
            a,
            b,
            beta,
            c,
            d,
        }: Arguments,
        extension: &Extension,
    ) -> rocblas_gemm_ex {
        let product = &self.product;
        rocblas_gemm_ex {
            handle,
            transA: product.trans_a,
            transB: product.trans_b,
            m: product.m,
            n: product.n,
            k: product.k,
            alpha,
            a: a.data,
            a_type: product.a.ty(),
            lda: a.ld,
            stride_a: a.stride,
            b: b.data,
            b_type: product.b.ty(),
            ldb: b.ld,
            stride_b: b.stride,
            beta,
            c: c.data,
            c_type: product.c.ty(),
            ldc: c.ld,
            stride_c: c.stride,
            d: d.data,
            d_type: extension.d.ty(),
            ldd: d.ld,
            stride_d: d.stride,
            batch_count: self.setup.batch_count,
            compute_type: self.sums.precision.compute,
            algo: extension.choice.algo,
            solution_index: extension.choice.solution_index,
            flags: self.flags,
        }
    }

    fn factor(&self, inputs: &mut Inputs, matrix: &Matrix, shape: Shape, content: Content) -> CaseResult<Operand> {
        match self.function {
            Function::Gemm | Function::Ex(_) => matrix.shared(inputs, shape, content),
            Function::Gemmt(_) => matrix.distinct(inputs, shape, content),
        }
    }

    fn operands(&self, inputs: &mut Inputs, device: &Runner, arithmetic: Arithmetic) -> CaseResult<Operands> {
        let product = &self.product;
        if self.setup.handle.math_mode == MathMode::Xf32 || self.flags & ALTERNATIVE_HALF_FLAG != 0 {
            // These modes keep only the leading bits of each factor.
            inputs.kind = DataKind::Integers;
        }
        // One factor is subnormal in f16, and the other brings the products back near 1.
        let [tiny, huge] = [-16, 14].map(|exponent| {
            move |_, _, random: &mut Random| random.value(DataType::F16, DataKind::Integers) * 2f64.powi(exponent)
        });
        let (a_content, b_content) = match self.sums.subnormal.filter(|_| product.a.ty() == DataType::F16) {
            Some(Subnormal::First) => (Content::FromFn(&tiny), Content::FromFn(&huge)),
            Some(Subnormal::Second) => (Content::FromFn(&huge), Content::FromFn(&tiny)),
            None => (
                self.alpha.multiplies_sums(inputs, device, product.k, arithmetic),
                self.alpha.multiplies(device),
            ),
        };
        let a = self.factor(inputs, &product.a, product.a_shape(), a_content)?;
        let b = self.factor(inputs, &product.b, product.b_shape(), b_content)?;
        let structure = if let Function::Gemmt(uplo) = self.function {
            Structure::Symmetric(uplo)
        } else {
            Structure::General
        };
        let view = product.c.view(product.c_shape()).with(structure);
        let c = product
            .c
            .members
            .distinct(inputs, view, Content::unless_zero(self.beta.value))?;
        let apart = self.extension().filter(|extension| extension.is_apart);
        let d = apart
            .map(|extension| extension.d.distinct(inputs, product.c_shape(), Content::Unread))
            .transpose()?;
        Ok(Operands { a, b, c, d })
    }

    /// `role` is the result's.
    fn pass(&self, session: &mut Session, operands: &Operands, role: Role) -> CaseResult<Arguments> {
        let (alpha, beta) = (self.alpha.pass(session)?, self.beta.pass(session)?);
        let a = self.product.a.pass(session, &operands.a, Role::Input)?;
        let b = self.product.b.pass(session, &operands.b, Role::Input)?;
        let c = self.product.c.pass(
            session,
            &operands.c,
            if operands.d.is_some() { Role::Input } else { role },
        )?;
        let d = match (self.extension(), &operands.d) {
            (Some(extension), Some(d)) => extension.d.pass(session, d, role)?,
            _ => c,
        };
        Ok(Arguments {
            handle: session.handle,
            alpha,
            a,
            b,
            beta,
            c,
            d,
        })
    }

    fn compare(
        &self,
        inputs: &mut Inputs,
        checks: &mut Checks,
        operands: &Operands,
        arithmetic: Arithmetic,
        outputs: &[Output],
    ) -> CaseResult {
        let result = operands.result();
        if checks.try_shortcut(|| self.is_exactly_right(inputs, operands, outputs)) {
            let elements = result.view.rows * result.view.cols * result.count;
            let terms = self.product.k as u64 + u64::from(self.beta.value != ZERO);
            checks.count_checked(elements * outputs.len());
            checks.count_products(arithmetic.output, elements as u64 * terms);
            return checks.check_gaps(result, outputs);
        }
        let expected = |a: &Dense, b: &Dense, member| {
            Sums::product(a, b)
                .update(self.alpha.value, self.beta.value, operands.c.values_at(member))
                .within(arithmetic)
        };
        if !self.may_flush_factors(arithmetic) {
            let factors = |member| self.product.factors(&operands.a, &operands.b, member);
            let right = |member| {
                let (a, b) = factors(member);
                expected(&a, &b, member)
            };
            return checks.compare_operand_with(result, outputs, right, |deviations, member| {
                let (a, b) = factors(member);
                let old = operands.c.values_at(member);
                let update = Update {
                    alpha: self.alpha.value,
                    beta: self.beta.value,
                    old,
                    arithmetic,
                };
                deviations.update_variant(Sums::product(&a, &b), update)
            });
        }
        checks.compare_operand_with_either(result, outputs, |member| {
            let (a, b) = self.product.factors(&operands.a, &operands.b, member);
            Alternatives {
                kept: expected(&a, &b, member),
                flushed: expected(&flushed(a, arithmetic.input), &flushed(b, arithmetic.input), member),
            }
        })
    }

    /// Returns whether the case has subnormal factors that the library may read as zero.
    ///
    /// rocBLAS's manual offers one way to keep them on gfx90a: a flag of gemm_ex and gemm_strided_batched_ex, for f16
    /// matrices that are computed in f32.
    fn may_flush_factors(&self, arithmetic: Arithmetic) -> bool {
        let takes_flag = self.extension().is_some()
            && self.setup.batching != Batching::Batched
            && arithmetic.compute == DataType::F32
            && arithmetic.output == DataType::F16;
        let must_keep = takes_flag && self.flags & ALTERNATIVE_HALF_FLAG != 0;
        arithmetic.adder == Adder::Gfx90a && self.sums.subnormal.is_some() && !must_keep
    }

    /// Tries to show it in quadratic time, where the full reference would be slow.
    fn is_exactly_right(&self, inputs: &mut Inputs, operands: &Operands, outputs: &[Output]) -> bool {
        const SHORTEST_SIDE: i64 = 32;
        let (result, factors) = (operands.result(), (self.alpha.value, self.beta.value));
        let Product {
            trans_a,
            trans_b,
            m,
            n,
            k,
            ..
        } = self.product;
        // bf16 holds no odd number beyond 256, so such a result is hardly ever exact.
        let may_be_exact = inputs.kind == DataKind::Integers && result.array.ty != DataType::BF16;
        if m.min(n).min(k) < SHORTEST_SIDE || !may_be_exact || matches!(self.function, Function::Gemmt(_)) {
            return false;
        }
        let mut arrays = Vec::from_iter(outputs.iter().map(|output| &output.array));
        arrays.dedup();
        let confirms = |member, random: &mut Random| {
            let terms = [
                (&operands.a, trans_a),
                (&operands.b, trans_b),
                (&operands.c, Operation::None),
            ];
            let terms = terms.map(|(operand, operation)| operand.stored(&operand.array, member, operation));
            Fingerprint::of(terms, factors, random).is_some_and(|fingerprint| {
                arrays
                    .iter()
                    .all(|array| fingerprint.confirms(result.stored(array, member, Operation::None)))
            })
        };
        let share = columns_per_thread(result.count, 4 * (m * k + k * n + m * n) as usize);
        let shares = (0..result.count)
            .step_by(share)
            .map(|first| (first, Random::new(inputs.random.bits())));
        let confirms_share = |(first, mut random)| {
            (first..result.count)
                .take(share)
                .all(|member| confirms(member, &mut random))
        };
        !parallel_map(shares, inputs.threads, confirms_share).contains(&false)
    }

    fn try_every_solution(
        &self,
        inputs: &mut Inputs,
        device: &mut Runner,
        checks: &mut Checks,
        extension: &Extension,
        operands: &Operands,
    ) -> CaseResult {
        // Listing computes nothing, so even the result must stay as it is.
        let indices = solutions::list(device, |session| {
            self.setup.handle.set_modes(session, session.handle)?;
            Ok(self.ex_call(self.pass(session, operands, Role::Input)?, extension))
        })?;
        let mut checked: Vec<Output> = Vec::new();
        for choice in indices.into_iter().map(Choice::of_index) {
            let outputs = self.setup.run(inputs, device, |session| {
                let arguments = self.pass(session, operands, Role::Output)?;
                self.setup
                    .compute(session, self.ex_call(arguments, &Extension { choice, ..*extension }))?;
                session.read(arguments.d.data)
            });
            let outputs = outputs.map_err(|stop| choice.named_in(stop))?;
            // Most solutions agree to the bit, and the reference is dear.
            if outputs
                .iter()
                .map(|output| &output.array)
                .eq(checked.iter().map(|output| &output.array))
            {
                let result = operands.result();
                checks.count_checked(result.view.referenced_count() * result.count * outputs.len());
            } else {
                self.compare(inputs, checks, operands, self.sums.on(device), &outputs)
                    .map_err(|stop| choice.named_in(stop))?;
                checked = outputs;
            }
        }
        Ok(())
    }
}

impl Test for Gemm {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (product, d) = (&self.product, self.extension().map(|extension| &extension.d));
        if let Some(early) = product.early(&self.setup, d) {
            return self.setup.returns_early(device, checks, early, |session| {
                let (handle, alpha, beta) = (
                    session.handle,
                    self.alpha.unneeded(session)?,
                    self.beta.unneeded(session)?,
                );
                let [a, b, c, d] = [&product.a, &product.b, &product.c, d.unwrap_or(&product.c)].map(Matrix::null);
                Ok(self.call(Arguments {
                    handle,
                    alpha,
                    a,
                    b,
                    beta,
                    c,
                    d,
                }))
            });
        }
        let arithmetic = self.sums.on(device);
        if !arithmetic.adder.adds_exactly() {
            checks.upstream = Rule::Gfx11(product.a.ty());
        }
        let operands = self.operands(inputs, device, arithmetic)?;
        if let Some(extension) = self
            .extension()
            .filter(|extension| extension.choice.is_every_solution() && !self.setup.is_bad_arg)
        {
            return self.try_every_solution(inputs, device, checks, extension, &operands);
        }
        let outputs = self.setup.run(inputs, device, |session| {
            let arguments = self.pass(session, &operands, Role::Output)?;
            self.setup.compute(session, self.call(arguments))?;
            session.read(arguments.d.data)
        })?;
        self.compare(inputs, checks, &operands, arithmetic, &outputs)
    }
}
