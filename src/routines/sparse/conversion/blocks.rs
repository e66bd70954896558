//! Conversions between CSR, BSR and GEBSR. Each changes the shape of the blocks, which in CSR are single elements.

use super::block_calls::{BlockShape, Calls, Conversion, bsr2csr, csr2bsr, csr2gebsr, gebsr2csr, gebsr2gebsr};
use crate::api::sparse::A;
use crate::data::formats::Blocks;
use crate::data::options::{Base, Direction};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, PatternUnit, Runner, Test, reserve_blocks};
use crate::routines::Routine;
use crate::routines::sparse::csr::{CsrArrays, CsrParameters};
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{
    self, BaseA, BaseB, BlockDim, ColBlockDimA, ColBlockDimB, DirA, RowBlockDimA, RowBlockDimB,
};
use crate::suite::name::Name;

const GEBSR_A: Format = Format::Gebsr {
    height: RowBlockDimA,
    width: ColBlockDimA,
};
const GEBSR_B: Format = Format::Gebsr {
    height: RowBlockDimB,
    width: ColBlockDimB,
};

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2bsr", "conversion", |fields| {
        Reblock::declare(fields, Format::Csr, Format::Bsr, csr2bsr)
    })
    .named(|name| block_name(name, &[BlockDim])),
    &routine("bsr2csr", "conversion", |fields| {
        Reblock::declare(fields, Format::Bsr, Format::Csr, bsr2csr)
    })
    .named(|name| block_name(name, &[BlockDim])),
    &routine("csr2gebsr", "conversion", |fields| {
        Reblock::declare(fields, Format::Csr, GEBSR_A, csr2gebsr)
    })
    .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA])),
    &routine("gebsr2csr", "conversion", |fields| {
        Reblock::declare(fields, GEBSR_A, Format::Csr, gebsr2csr)
    })
    .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA])),
    &routine("gebsr2gebsr", "conversion", |fields| {
        Reblock::declare(fields, GEBSR_A, GEBSR_B, gebsr2gebsr)
    })
    .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA, RowBlockDimB, ColBlockDimB])),
];

fn block_name(name: &mut Name, sides: &[Field]) {
    typed(name, &[Field::M, Field::N]);
    name.fields(sides).fields(&[BaseA, BaseB, DirA]);
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csr,
    Bsr,
    /// With the fields that give the sides of a block.
    Gebsr {
        height: Field,
        width: Field,
    },
}

impl Format {
    fn declare_shape(self, fields: &mut Fields) -> BlockShape {
        match self {
            Self::Csr => BlockShape::ELEMENT,
            Self::Bsr => Self::Gebsr {
                height: BlockDim,
                width: BlockDim,
            }
            .declare_shape(fields),
            Self::Gebsr { height, width } => BlockShape {
                height: fields.positive(height),
                width: fields.positive(width),
            },
        }
    }
}

struct Reblock {
    format_a: Format,
    format_c: Format,
    shape_a: BlockShape,
    shape_c: BlockShape,
    direction: Direction,
    a: CsrParameters,
    base_c: Base,
    calls: Calls,
}

impl Reblock {
    fn declare(fields: &mut Fields, format_a: Format, format_c: Format, calls: Calls) -> Box<dyn Test> {
        Box::new(Self {
            format_a,
            format_c,
            shape_a: format_a.declare_shape(fields),
            shape_c: format_c.declare_shape(fields),
            direction: fields.choice(DirA),
            a: CsrParameters::declare(fields, Field::M, Field::N),
            base_c: fields.choice(BaseB),
            calls,
        })
    }

    /// A as the library is given it, its rows and columns of blocks, and C.
    fn operands(&self, inputs: &mut Inputs, checks: &Checks) -> CaseResult<(CsrArrays, (usize, usize), ExpectedCsr)> {
        let (CsrParameters { ty, source, base }, shape) = (&self.a, self.shape_a.sides());
        let seeds = match self.format_a {
            Format::Csr => {
                let matrix = source.matrix(inputs, *ty)?;
                return Ok((
                    self.a.encode(inputs, &matrix),
                    (matrix.rows, matrix.cols),
                    self.blocked(inputs, checks, matrix)?,
                ));
            }
            Format::Bsr => PatternUnit::Elements,
            Format::Gebsr { .. } => PatternUnit::Blocks,
        };
        let (pattern, values) = source.typed_blocks(inputs, *ty, shape, self.direction, seeds)?;
        let expanded = || pattern.expand(&values.values(), shape, self.direction);
        if inputs.wants_matrices() {
            inputs.register_matrix("matrix", &expanded());
        }
        let expected = match self.format_c {
            Format::Csr => {
                checks.reference(|| ExpectedCsr::of_elements(&pattern, &values, shape, self.direction, self.base_c))
            }
            Format::Bsr | Format::Gebsr { .. } => self.blocked(inputs, checks, expanded())?,
        };
        let arrays = CsrArrays::encode(*base, &pattern.offsets, &pattern.columns, values);
        Ok((arrays, (pattern.block_rows, pattern.block_cols), expected))
    }

    /// `matrix` in C's blocks.
    fn blocked(&self, inputs: &mut Inputs, checks: &Checks, matrix: Sparse) -> CaseResult<ExpectedCsr> {
        let (ty, shape) = (self.a.ty, self.shape_c.sides());
        reserve_blocks(inputs, ty, &matrix, shape)?;
        Ok(checks.reference(|| match self.shape_c {
            BlockShape::ELEMENT => ExpectedCsr::new(ty, matrix, self.base_c),
            _ => ExpectedCsr::of_blocks(ty, Blocks::of(&matrix, shape, self.direction), self.base_c),
        }))
    }
}

impl Test for Reblock {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            shape_a,
            shape_c,
            direction,
            ..
        } = *self;
        let (arrays, (block_rows, block_cols), expected) = self.operands(inputs, checks)?;
        expected.check(device, checks, |session| {
            let a = arrays.upload(session, A)?;
            (self.calls)(
                session,
                Conversion {
                    a,
                    block_rows,
                    block_cols,
                    shape_a,
                    shape_c,
                    direction,
                },
                &expected,
            )
        })
    }
}
