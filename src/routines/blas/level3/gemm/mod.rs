//! Tests gemm, gemmt and gemm_ex, which multiply two matrices.
//!
//! This file has the registry entries, the operands and the calls. `comparison` checks a result, `solutions`
//! chooses among the kernels of gemm_ex, and `get_solutions` tests the functions that list them.

mod comparison;
mod get_solutions;
mod solutions;

pub use get_solutions::GET_SOLUTIONS;
use solutions::{SolutionChoice, list_solutions};

use super::TENSILE;
use super::gemm_problem::{GEMM_BATCH_FIELDS, GEMM_FIELDS, GEMM_TYPE_FIELDS, GemmProblem, declare_flags, name_gemm_ex};
use crate::api::blas::choices::MathMode;
use crate::api::blas::level3::{ALTERNATIVE_HALF_FLAG, rocblas_Xgemm, rocblas_Xgemmt, rocblas_gemm_ex};
use crate::api::blas::types::GEMM_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::api::param::Choice;
use crate::data::options::Fill;
use crate::data::random::{DataKind, Random};
use crate::data::scalar::DataType;
use crate::data::view::Structure;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, OutOfPlace, Routine};
use crate::harness::{CaseResult, Checks, Content, Inputs, Operand, Output, Runner, Session, Test};
use crate::reference::tolerance::Arithmetic;
use crate::reference::upstream::Rule;
use crate::routines::blas::operands::{Matrix, MatrixArguments, Shape};
use crate::routines::blas::scalar::Scalar;
use crate::routines::blas::setup::{CaptureMode, Setup};
use crate::routines::blas::sum_of_products::{Subnormal, SumOfProducts};
use crate::routines::blas::{Typing, has_float_or_half_type, has_types, routine};
use crate::routines::leading_dimensions::product_ld;
use crate::suite::field::Field::{self, Alpha, Beta, K, Lda, Ldb, Ldc, M, N, Outofplace, TransA, TransB, Uplo};
use crate::suite::name::Name;

pub const GEMM: Routine = routine("gemm", TENSILE, Gemm::declare)
    .accepting(has_float_or_half_type)
    .named(|name| {
        name.main_type().concatenated(&[TransA, TransB]);
        name.fields(GEMM_FIELDS).form_fields(GEMM_BATCH_FIELDS);
        name_math_mode(name);
    })
    .log(LogRules {
        bench_raises_layout: true,
        ..LogRules::DEFAULT
    });

pub const GEMM_EX: Routine = routine("gemm_ex", TENSILE, Gemm::declare_ex)
    .accepting(|record| has_types(record, &GEMM_TYPE_FIELDS, GEMM_TYPES))
    .named(|name| {
        name_math_mode(name_gemm_ex(name));
        name.word_if(name.record.flag(Outofplace), "out");
    })
    .log(LogRules {
        out_of_place: Some(OutOfPlace {
            addresses: ("C", "D"),
            layout: [("ldc", "ldd"), ("stride_c", "stride_d")],
            may_omit_result_layout: false,
        }),
        bench_raises_layout: true,
        has_flags_argument: true,
        ..LogRules::EX
    });

pub const GEMMT: Routine = routine("gemmt", "blas_ex", Gemm::declare_gemmt)
    .leading_dimensions(|ld, values| match ld {
        Lda | Ldb | Ldc => product_ld(ld, values, N),
        _ => None,
    })
    .named(|name| {
        name.main_type().concatenated(&[Uplo, TransA, TransB]).word("");
        name.fields(&[N, K, Alpha, Lda, Ldb, Beta, Ldc]);
        if name.is_batched() {
            name.fields(GEMM_BATCH_FIELDS);
        }
    });

fn name_math_mode(name: &mut Name) {
    name.word_if(name.record.int(Field::MathMode) == MathMode::Xf32.key(), "xf32");
}

#[derive(Clone, Copy)]
enum GemmKind {
    Gemm,
    Gemmt(Fill),
    Ex(ExParameters),
}

/// The parameters that only gemm_ex has.
#[derive(Clone, Copy)]
struct ExParameters {
    d: Matrix,
    /// True if D is an array of its own. Otherwise C is passed as D too.
    is_out_of_place: bool,
    choice: SolutionChoice,
}

impl ExParameters {
    fn declare(fields: &mut Fields, setup: &Setup, d_type: DataType) -> Self {
        Self {
            d: Matrix::d(fields, setup, d_type),
            choice: SolutionChoice::declare(fields),
            // `c_noalias_d` is the older name of `outofplace`. Both are always read, so that both are declared.
            is_out_of_place: fields.flag(Outofplace) | fields.flag(Field::CNoaliasD),
        }
    }
}

/// Computes `C = alpha * op(A) * op(B) + beta * C`.
///
/// gemmt computes only one triangle of C. gemm_ex takes mixed types, and writes the result to D.
pub struct Gemm {
    setup: Setup,
    kind: GemmKind,
    problem: GemmProblem,
    alpha: Scalar,
    beta: Scalar,
    sums: SumOfProducts,
    flags: i64,
}

/// The data of a case.
struct Operands {
    a: Operand,
    b: Operand,
    c: Operand,
    /// The result of a gemm_ex that is out of place.
    d: Option<Operand>,
}

impl Operands {
    fn result(&self) -> &Operand {
        self.d.as_ref().unwrap_or(&self.c)
    }
}

/// The arguments of a call that differ from session to session.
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
    /// Declares a case of the plain gemm.
    pub fn declare(fields: &mut Fields) -> Box<dyn Test> {
        Self::declare_with(fields, Typing::ByLetter, M, |_, _, _| GemmKind::Gemm)
    }

    fn declare_gemmt(fields: &mut Fields) -> Box<dyn Test> {
        Self::declare_with(fields, Typing::ByLetter, N, |fields, _, _| {
            GemmKind::Gemmt(fields.choice(Uplo))
        })
    }

    fn declare_ex(fields: &mut Fields) -> Box<dyn Test> {
        Self::declare_with(fields, Typing::Ex, M, |fields, setup, d_type| {
            GemmKind::Ex(ExParameters::declare(fields, setup, d_type))
        })
    }

    /// Reads a case. `rows` is the field that gives the rows of C, and `declare_kind` is given the type of D.
    fn declare_with(
        fields: &mut Fields,
        typing: Typing,
        rows: Field,
        declare_kind: fn(&mut Fields, &Setup, DataType) -> GemmKind,
    ) -> Box<dyn Test> {
        let types = typing.types(fields, GEMM_TYPE_FIELDS);
        let [.., d_type, _] = types;
        Setup::declare_with_alpha(fields, CaptureMode::Host, |fields, setup| {
            let kind = declare_kind(fields, &setup, d_type);
            Self::new(fields, setup, kind, rows, types)
        })
    }

    fn new(fields: &mut Fields, setup: Setup, kind: GemmKind, rows: Field, types: [DataType; 5]) -> Self {
        let [a_type, b_type, c_type, _, compute_type] = types;
        Self {
            setup,
            kind,
            problem: GemmProblem::declare(fields, &setup, rows, [a_type, b_type, c_type]),
            alpha: Scalar::alpha(fields, &setup, compute_type),
            beta: Scalar::beta(fields, &setup, compute_type),
            sums: SumOfProducts::declare(fields, a_type, compute_type, c_type),
            flags: declare_flags(fields),
        }
    }

    fn ex_parameters(&self) -> Option<&ExParameters> {
        match &self.kind {
            GemmKind::Ex(ex) => Some(ex),
            GemmKind::Gemm | GemmKind::Gemmt(_) => None,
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
        let problem = &self.problem;
        let batch_count = self.setup.batch_count;
        match self.kind {
            GemmKind::Gemm => rocblas_Xgemm(rocblas_Xgemm {
                handle,
                transA: problem.trans_a,
                transB: problem.trans_b,
                m: problem.m,
                n: problem.n,
                k: problem.k,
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
            GemmKind::Gemmt(uplo) => rocblas_Xgemmt(rocblas_Xgemmt {
                handle,
                uplo,
                transA: problem.trans_a,
                transB: problem.trans_b,
                n: problem.n,
                k: problem.k,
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
            GemmKind::Ex(ex) => self.ex_call(arguments, &ex).into(),
        }
    }

    fn ex_call(&self, arguments: Arguments, ex: &ExParameters) -> rocblas_gemm_ex {
        let Arguments {
            handle,
            alpha,
            a,
            b,
            beta,
            c,
            d,
        } = arguments;
        let problem = &self.problem;
        rocblas_gemm_ex {
            handle,
            transA: problem.trans_a,
            transB: problem.trans_b,
            m: problem.m,
            n: problem.n,
            k: problem.k,
            alpha,
            a: a.data,
            a_type: problem.a.ty(),
            lda: a.ld,
            stride_a: a.stride,
            b: b.data,
            b_type: problem.b.ty(),
            ldb: b.ld,
            stride_b: b.stride,
            beta,
            c: c.data,
            c_type: problem.c.ty(),
            ldc: c.ld,
            stride_c: c.stride,
            d: d.data,
            d_type: ex.d.ty(),
            ldd: d.ld,
            stride_d: d.stride,
            batch_count: self.setup.batch_count,
            compute_type: self.sums.precision.compute,
            algo: ex.choice.algo,
            solution_index: ex.choice.solution_index,
            flags: self.flags,
        }
    }

    fn generate_factor(
        &self,
        inputs: &mut Inputs,
        matrix: &Matrix,
        shape: Shape,
        content: Content,
    ) -> CaseResult<Operand> {
        match self.kind {
            GemmKind::Gemm | GemmKind::Ex(_) => matrix.generate(inputs, shape, content),
            GemmKind::Gemmt(_) => matrix.generate_disjoint(inputs, shape, content),
        }
    }

    fn generate_operands(&self, inputs: &mut Inputs, runner: &Runner, arithmetic: Arithmetic) -> CaseResult<Operands> {
        let problem = &self.problem;
        if self.setup.handle.math_mode == MathMode::Xf32 || self.flags & ALTERNATIVE_HALF_FLAG != 0 {
            // These modes keep only the leading bits of each factor.
            inputs.kind = DataKind::Integers;
        }
        // In a case with subnormals, one factor is subnormal in f16, and the other brings the products back near 1.
        let [tiny, huge] = [-16, 14].map(|exponent| {
            move |_, _, random: &mut Random| random.value(DataType::F16, DataKind::Integers) * 2f64.powi(exponent)
        });
        let (a_content, b_content) = match self.sums.subnormal.filter(|_| problem.a.ty() == DataType::F16) {
            Some(Subnormal::First) => (Content::FromFn(&tiny), Content::FromFn(&huge)),
            Some(Subnormal::Second) => (Content::FromFn(&huge), Content::FromFn(&tiny)),
            None => (
                self.alpha.factor_content(inputs, runner, problem.k, arithmetic),
                self.alpha.operand_content(runner),
            ),
        };
        self.generate_with(inputs, a_content, b_content)
    }

    /// Generates the operands, with the given contents for the two factors.
    fn generate_with(&self, inputs: &mut Inputs, a_content: Content, b_content: Content) -> CaseResult<Operands> {
        let problem = &self.problem;
        let a = self.generate_factor(inputs, &problem.a, problem.a_shape(), a_content)?;
        let b = self.generate_factor(inputs, &problem.b, problem.b_shape(), b_content)?;
        let structure = match self.kind {
            GemmKind::Gemmt(uplo) => Structure::Symmetric(uplo),
            GemmKind::Gemm | GemmKind::Ex(_) => Structure::General,
        };
        let view = problem.c.view(problem.c_shape()).with(structure);
        let c = problem
            .c
            .spec
            .generate_disjoint(inputs, view, Content::unless_zero(self.beta.value))?;
        let d = match self.ex_parameters() {
            Some(ex) if ex.is_out_of_place => {
                Some(ex.d.generate_disjoint(inputs, problem.c_shape(), Content::Unread)?)
            }
            _ => None,
        };
        Ok(Operands { a, b, c, d })
    }

    /// Uploads the scalars and the operands. The result, which is D or else C, gets `result_role`.
    fn upload(&self, session: &mut Session, operands: &Operands, result_role: Role) -> CaseResult<Arguments> {
        let alpha = self.alpha.upload(session)?;
        let beta = self.beta.upload(session)?;
        let a = self.problem.a.upload(session, &operands.a, Role::Input)?;
        let b = self.problem.b.upload(session, &operands.b, Role::Input)?;
        let c_role = if operands.d.is_some() { Role::Input } else { result_role };
        let c = self.problem.c.upload(session, &operands.c, c_role)?;
        let d = match (self.ex_parameters(), &operands.d) {
            (Some(ex), Some(d)) => ex.d.upload(session, d, result_role)?,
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

    /// Runs and checks gemm_ex with each solution that the library lists for the problem.
    fn try_every_solution(
        &self,
        inputs: &mut Inputs,
        runner: &mut Runner,
        checks: &mut Checks,
        ex: &ExParameters,
        operands: &Operands,
    ) -> CaseResult {
        // Listing the solutions computes nothing, so even the result is an input that must not change.
        let indices = list_solutions(runner, |session| {
            self.setup.handle.set_modes(session, session.handle)?;
            Ok(self.ex_call(self.upload(session, operands, Role::Input)?, ex))
        })?;
        let mut checked: Vec<Output> = Vec::new();
        for choice in indices.into_iter().map(SolutionChoice::by_index) {
            let outputs = self.setup.run(inputs, runner, |session| {
                let arguments = self.upload(session, operands, Role::Output)?;
                self.setup
                    .compute(session, self.ex_call(arguments, &ExParameters { choice, ..*ex }))?;
                session.read(arguments.d.data)
            });
            let outputs = outputs.map_err(|error| choice.annotate(error))?;
            // Most solutions agree to the bit, and the reference is expensive.
            let arrays = outputs.iter().map(|output| &output.array);
            if arrays.eq(checked.iter().map(|output| &output.array)) {
                let result = operands.result();
                checks.count_checked(result.view.referenced_count() * result.count * outputs.len());
            } else {
                self.compare(checks, operands, self.sums.arithmetic(runner), &outputs)
                    .map_err(|error| choice.annotate(error))?;
                checked = outputs;
            }
        }
        Ok(())
    }
}

impl Test for Gemm {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let problem = &self.problem;
        let d = self.ex_parameters().map(|ex| &ex.d);
        if let Some(early) = problem.early_return(&self.setup, d) {
            return self.setup.expect_early_return(runner, checks, early, |session| {
                let handle = session.handle;
                let alpha = self.alpha.placeholder(session)?;
                let beta = self.beta.placeholder(session)?;
                let [a, b, c, d] = [&problem.a, &problem.b, &problem.c, d.unwrap_or(&problem.c)].map(Matrix::null);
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

        let arithmetic = self.sums.arithmetic(runner);
        if !arithmetic.adder.adds_exactly() {
            checks.upstream = Rule::Gfx11(problem.a.ty());
        }
        let operands = self.generate_operands(inputs, runner, arithmetic)?;
        if let Some(ex) = self.ex_parameters()
            && ex.choice.is_every_solution()
            && !self.setup.is_bad_arg
        {
            return self.try_every_solution(inputs, runner, checks, ex, &operands);
        }
        let outputs = self.setup.run(inputs, runner, |session| {
            let arguments = self.upload(session, &operands, Role::Output)?;
            self.setup.compute(session, self.call(arguments))?;
            session.read(arguments.d.data)
        })?;
        self.compare(checks, &operands, arithmetic, &outputs)
    }
}
