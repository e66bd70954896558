//! Tests dot, dotu, dotc and their `_ex` forms, which compute the dot product of two vectors.

use super::reduction::Reduction;
use super::{FOUR_TYPES, TWO_VECTORS, level1, level1_ex, name_two_ex_vectors};
use crate::api::blas::Conjugation;
use crate::api::blas::level1::{rocblas_Xdot, rocblas_Xdotc, rocblas_Xdotu, rocblas_dot_ex, rocblas_dotc_ex};
use crate::api::blas::types::DOT_TYPES;
use crate::api::call::{Call, Object, Pointer};
use crate::data::scalar::DataType;
use crate::device::buffers::Role;
use crate::harness::parameters::Fields;
use crate::harness::routine::{LogRules, Routine};
use crate::harness::{CaseResult, Checks, Content, Inputs, Runner, Test};
use crate::reference::formula::Formula;
use crate::routines::blas::operands::{Vector, VectorArguments};
use crate::routines::blas::sum_of_products::{SumOfProducts, factor_content};
use crate::routines::blas::{Typing, has_complex_type, has_float_type, has_types};
use crate::suite::field::Field::{AType, Algo, Incx, Incy, N};
use crate::suite::name::Name;

pub const DOT: Routine = level1("dot", |fields| {
    Dot::declare(fields, Typing::ByLetter, Conjugation::Plain)
})
.accepting(|record| has_float_type(record) || record.has_type(AType, &[DataType::F16, DataType::BF16]))
.named(name_dot)
.log(LogRules {
    function_alias: Some("dotu"),
    ..LOG_RULES
});

pub const DOTC: Routine = level1("dotc", |fields| {
    Dot::declare(fields, Typing::ByLetter, Conjugation::Conjugate)
})
.accepting(has_complex_type)
.named(name_dot)
.log(LOG_RULES);

pub const DOT_EX: Routine = level1_ex("dot_ex", |fields| Dot::declare(fields, Typing::Ex, Conjugation::Plain))
    .accepting(|record| has_types(record, &FOUR_TYPES, DOT_TYPES))
    .named(name_two_ex_vectors)
    .log(EX_LOG_RULES);

pub const DOTC_EX: Routine = level1_ex("dotc_ex", |fields| {
    Dot::declare(fields, Typing::Ex, Conjugation::Conjugate)
})
.accepting(|record| has_types(record, &FOUR_TYPES, DOT_TYPES))
.named(name_dotc_ex)
.log(EX_LOG_RULES);

const LOG_RULES: LogRules = LogRules {
    has_same_vector_kernel: true,
    ..LogRules::DEFAULT
};

const EX_LOG_RULES: LogRules = LogRules {
    has_same_vector_kernel: true,
    ..LogRules::EX
};

fn name_dot(name: &mut Name) {
    name.main_type().field(N).form_fields(TWO_VECTORS).field(Algo);
}

fn name_dotc_ex(name: &mut Name) {
    // Before ROCm 7, upstream's names for the batched forms have no strides and no batch count.
    let vectors = if name.is_rocm_7_suite() {
        TWO_VECTORS
    } else {
        &[Incx, Incy]
    };
    name.ex_types(&FOUR_TYPES).field(N).form_fields(vectors);
}

/// Computes `x^T * y`, or `x^H * y` for dotc.
pub struct Dot {
    reduction: Reduction,
    typing: Typing,
    conjugation: Conjugation,
    n: i64,
    x: Vector,
    y: Vector,
    /// True if x is also passed as y, for which rocBLAS has a separate kernel.
    is_y_x: bool,
    sums: SumOfProducts,
}

impl Dot {
    pub fn declare(fields: &mut Fields, typing: Typing, conjugation: Conjugation) -> Box<dyn Test> {
        let [x_type, y_type, result_type, execution_type] = typing.types(fields, FOUR_TYPES);
        let execution_type = match (typing, x_type) {
            (Typing::ByLetter, DataType::BF16) => DataType::F32,
            _ => execution_type,
        };
        let reduction = Reduction::declare(fields, result_type);
        Box::new(Self {
            typing,
            conjugation,
            n: fields.integer(N),
            x: Vector::x(fields, &reduction.setup, x_type),
            y: Vector::y(fields, &reduction.setup, y_type),
            is_y_x: fields.flag(Algo),
            sums: SumOfProducts::declare(fields, x_type, execution_type, result_type),
            reduction,
        })
    }

    fn call(&self, handle: Object, x: VectorArguments, y: VectorArguments, result: Pointer) -> Call {
        let n = self.n;
        let batch_count = self.reduction.setup.batch_count;
        let by_letter = rocblas_Xdot {
            handle,
            n,
            x: x.data,
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
            result,
        };
        let ex = rocblas_dot_ex {
            handle,
            n,
            x: x.data,
            x_type: self.x.ty(),
            incx: x.inc,
            stride_x: x.stride,
            y: y.data,
            y_type: self.y.ty(),
            incy: y.inc,
            stride_y: y.stride,
            batch_count,
            result,
            result_type: self.reduction.result_type,
            execution_type: self.sums.precision.compute,
        };
        match (self.typing, self.conjugation) {
            (Typing::ByLetter, Conjugation::Plain) if self.x.ty().is_complex() => rocblas_Xdotu(by_letter),
            (Typing::ByLetter, Conjugation::Plain) => rocblas_Xdot(by_letter),
            (Typing::ByLetter, Conjugation::Conjugate) => rocblas_Xdotc(by_letter),
            (Typing::Ex, Conjugation::Plain) => rocblas_dot_ex(ex),
            (Typing::Ex, Conjugation::Conjugate) => rocblas_dotc_ex(ex),
        }
    }
}

impl Test for Dot {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        if self.n <= 0 || self.reduction.setup.batch_count <= 0 {
            return self.reduction.run_empty(inputs, runner, checks, |session, result| {
                Ok(self.call(session.handle, self.x.null(), self.y.null(), result))
            });
        }

        let arithmetic = self.sums.arithmetic(runner);
        let x = self
            .x
            .generate(inputs, self.n, factor_content(inputs, self.n, arithmetic))?;
        let y = if self.is_y_x {
            None
        } else {
            Some(self.y.generate(inputs, self.n, Content::Random)?)
        };
        let (results, outputs) = self.reduction.compute(inputs, runner, |session, result| {
            let x = self.x.upload(session, &x, Role::Input)?;
            let y = match &y {
                Some(y) => self.y.upload(session, y, Role::Input)?,
                None => x,
            };
            Ok(self.call(session.handle, x, y, result))
        })?;

        let y = y.as_ref().unwrap_or(&x);
        checks.compare_formula(&results, &outputs, |batch_index| {
            let row = x.at(batch_index).apply(self.conjugation.operation());
            Formula::product(row, y.at(batch_index)).within(arithmetic)
        })
    }
}
