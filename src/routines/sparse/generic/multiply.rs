//! The routines of SpMV and SpMM: one product, a batch of them, or several on one descriptor.

use super::batch::BatchParameters;
use super::dense::DensePair;
use super::format::{Csr, FixedFormat, index_fields, indexed, matrix_routine, takes_indices};
use super::product::{Product, ProductOptions};
use super::sequence::{Method, in_turn, in_turn_twice};
use super::sparse_matrix::{Encoding, SparseMatrix};
use super::types::{ProductTypes, matrix_product_types, required, spmv_types, with_extras};
use crate::api::call::Algorithm;
use crate::api::sparse::descriptors::Format;
use crate::api::sparse::generic::{SPMM_CSR_ALGORITHMS, SPMV_CSR_ALGORITHMS};
use crate::data::options::Operation;
use crate::harness::parameters::Fields;
use crate::harness::routine::Declare;
use crate::harness::{CaseResult, Checks, Inputs, MatrixSource, Runner, Test};
use crate::reference::tolerance::Precision;
use crate::routines::Routine;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{
    self, Alpha, Alphai, BaseA, Beta, Betai, BlockDim, CallPreprocess, DirA, GraphTest, OrderB, OrderC, SpmmAlg,
    SpmvAlg, TransA, TransB,
};
use crate::suite::name::Name;

/// Enough for each of three algorithms to meet both `op(A)`.
const TURNS: usize = 6;
const SCALARS: [Field; 4] = [Alpha, Alphai, Beta, Betai];

pub const fn spmv<F: FixedFormat>(name: &'static str) -> Routine {
    spmv_routine::<F>(name, |fields| Box::new(Single::declare_spmv(fields, F::FORMAT))).named(|name| {
        spmv_name(name, F::FORMAT);
        name.field_if(
            matches!(F::FORMAT, Format::Csr | Format::Coo | Format::CooAos),
            CallPreprocess,
        );
    })
}

pub const SPMV_REUSE: Routine = spmv_routine::<Csr>("spmv_csr_reuse_descr", |fields| {
    Reuse::declare(
        ProductParameters::declare_spmv(fields, Format::Csr),
        &SPMV_CSR_ALGORITHMS,
        fields,
    )
});

const fn spmv_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare)
        .named(|name| spmv_name(name, F::FORMAT))
        .accepting(|case| takes_indices(case, F::FORMAT) && spmv_types(case).is_some())
}

fn spmv_name(name: &mut Name, format: Format) {
    typed(
        name.fields(index_fields(format))
            .fields(&[Field::AType, Field::XType, Field::YType]),
        &[Field::M, Field::N],
    );
    name.field_if(format == Format::SlicedEll, Field::SliceSize)
        .fields(&SCALARS)
        .fields(&[TransA, BaseA, SpmvAlg]);
    name.fields(if format == Format::Bsr { &[BlockDim, DirA] } else { &[] });
}

pub const fn spmm<F: FixedFormat>(name: &'static str) -> Routine {
    spmm_routine::<F>(name, |fields| Box::new(Single::declare_spmm(fields, F::FORMAT)))
}

pub const fn spmm_batched<F: FixedFormat>(name: &'static str) -> Routine {
    spmm_routine::<F>(name, |fields| {
        Box::new(Batched {
            product: Single::declare_spmm(fields, F::FORMAT),
            batch: BatchParameters::declare(fields),
        })
    })
}

pub const SPMM_REUSE: Routine = spmm_routine::<Csr>("spmm_csr_reuse_descr", |fields| {
    Reuse::declare(
        ProductParameters::declare_spmm(fields, Format::Csr),
        &SPMM_CSR_ALGORITHMS,
        fields,
    )
})
.named(|name| {
    indexed(name, Format::Csr, &[Field::M, Field::N, Field::K]);
    with_extras(name.fields(&SCALARS).field(BaseA));
});

const fn spmm_routine<F: FixedFormat>(name: &'static str, declare: Declare) -> Routine {
    matrix_routine::<F>(name, declare)
        .named(|name| spmm_name(name, F::FORMAT))
        .accepting(|case| takes_indices(case, F::FORMAT) && matrix_product_types(case).is_some())
}

fn spmm_name(name: &mut Name, format: Format) {
    indexed(name, format, &[Field::M, Field::N, Field::K]);
    name.field_if(format == Format::BlockedEll, BlockDim).fields(&SCALARS);
    name.fields(&[TransA, TransB, OrderB, OrderC, BaseA])
        .fields(match format {
            Format::BlockedEll => &[DirA, SpmmAlg, GraphTest],
            Format::Bsr => &[SpmmAlg, BlockDim, DirA],
            Format::Csr | Format::Csc | Format::Coo | Format::CooAos | Format::SlicedEll => &[SpmmAlg, GraphTest],
        });
    with_extras(name);
}

/// In SpMM, `M` and `K` are the sizes of `op(A)`.
pub fn declare_spmm_source(fields: &mut Fields) -> MatrixSource {
    let (rows, cols) = fields.choice::<Operation>(TransA).shape(Field::M, Field::K);
    MatrixSource::declare(fields, rows, cols)
}

pub struct ProductParameters {
    pub source: MatrixSource,
    pub encoding: Encoding,
    pub options: ProductOptions,
}

impl ProductParameters {
    fn declare_spmv(fields: &mut Fields, format: Format) -> Self {
        let types = required(spmv_types(&mut *fields), fields);
        let source = MatrixSource::declare(fields, Field::M, Field::N);
        Self::declare(fields, format, types, source, DensePair::Vectors)
    }

    fn declare_spmm(fields: &mut Fields, format: Format) -> Self {
        let precision: Precision = required(matrix_product_types(&mut *fields), fields);
        let (source, dense) = (
            declare_spmm_source(fields),
            DensePair::declare_matrices(fields, Field::N),
        );
        Self::declare(
            fields,
            format,
            ProductTypes {
                matrix: precision.input,
                precision,
            },
            source,
            dense,
        )
    }

    fn declare(
        fields: &mut Fields,
        format: Format,
        types: ProductTypes,
        source: MatrixSource,
        dense: DensePair,
    ) -> Self {
        let options = ProductOptions {
            precision: types.precision,
            dense,
            alpha: fields.alpha(),
            beta: fields.beta(),
            preprocesses: fields.flag_on_by_default(CallPreprocess),
        };
        Self {
            source,
            encoding: Encoding::declare(fields, format, types.matrix, BaseA).in_declared_order(fields),
            options,
        }
    }

    pub fn matrix(&self, inputs: &mut Inputs, device: &Runner) -> CaseResult<SparseMatrix> {
        let matrix = self.encoding.matrix(&self.source, inputs)?;
        SparseMatrix::new(inputs, device, &self.encoding, matrix)
    }
}

/// The default, and those that are named after the format.
fn spmv_algorithms(format: Format) -> &'static [i64] {
    match format {
        Format::Coo | Format::CooAos => &[0, 1, 4],
        Format::Csr | Format::Csc => &[0, 2, 3],
        Format::SlicedEll => &[0, 5],
        Format::Bsr | Format::BlockedEll => &[0],
    }
}

fn spmm_algorithms(format: Format) -> &'static [i64] {
    match format {
        Format::Coo => &[0, 1, 2, 3, 5],
        Format::Csr | Format::Csc => &[0, 4, 6, 12],
        Format::BlockedEll => &[0, 13],
        Format::Bsr | Format::CooAos | Format::SlicedEll => &[0],
    }
}

/// One product, by the case's own method.
pub struct Single {
    pub parameters: ProductParameters,
    pub method: Method,
}

impl Single {
    pub fn declare_spmv(fields: &mut Fields, format: Format) -> Self {
        let parameters = ProductParameters::declare_spmv(fields, format);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: Operation::None,
            algorithm: fields.algorithm(SpmvAlg),
        };
        fields.invalid_if(!spmv_algorithms(format).contains(&method.algorithm.0));
        Self { parameters, method }
    }

    fn declare_spmm(fields: &mut Fields, format: Format) -> Self {
        let parameters = ProductParameters::declare_spmm(fields, format);
        let method = Method {
            op_a: fields.choice(TransA),
            op_b: fields.choice(TransB),
            algorithm: fields.algorithm(SpmmAlg),
        };
        fields.invalid_if(!spmm_algorithms(format).contains(&method.algorithm.0));
        Self { parameters, method }
    }
}

impl Test for Single {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let a = self.parameters.matrix(inputs, device)?;
        let product = Product::new(inputs, &a, self.parameters.options, self.method)?;
        in_turn(device, checks, &a, &[product])
    }
}

struct Batched {
    product: Single,
    batch: BatchParameters,
}

impl Test for Batched {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let ProductParameters {
            source,
            encoding,
            options,
        } = &self.product.parameters;
        self.batch
            .batches(device.conventions())
            .into_iter()
            .try_for_each(|batch| {
                let first = encoding.matrix(source, inputs)?;
                let a = SparseMatrix::batch(inputs, device, encoding, first, batch.left, batch.permutes)?;
                let product = Product::batch(inputs, &a, *options, self.product.method, batch)?;
                in_turn(device, checks, &a, &[product])
            })
    }
}

/// Products by several methods on one descriptor.
struct Reuse {
    parameters: ProductParameters,
    algorithms: &'static [Algorithm],
    turns: usize,
}

impl Reuse {
    fn declare(parameters: ProductParameters, algorithms: &'static [Algorithm], fields: &mut Fields) -> Box<dyn Test> {
        let turns = if fields.has(Field::Turns) {
            fields.positive(Field::Turns)
        } else {
            TURNS
        };
        fields.require(turns <= TURNS, "`turns` is over the limit of 6");
        Box::new(Self {
            parameters,
            algorithms,
            turns,
        })
    }
}

impl Test for Reuse {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let (a, options) = (self.parameters.matrix(inputs, device)?, self.parameters.options);
        let product = |turn| {
            Product::new(
                inputs,
                &a,
                options,
                Method::of_turn(turn, options.precision, self.algorithms),
            )
        };
        let products = (0..self.turns).map(product).collect::<CaseResult<Vec<_>>>()?;
        in_turn_twice(device, checks, &a, &products)
    }
}
