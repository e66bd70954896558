//! Conversions between CSR, BSR and GEBSR. Each changes the shape of the blocks, which in CSR are single elements.

use super::block_calls::{BlockShape, Calls, Conversion, bsr2csr, csr2bsr, csr2gebsr, gebsr2csr, gebsr2gebsr};
use crate::data::formats::Blocks;
use crate::data::options::{Base, Direction};
use crate::data::sparse::Sparse;
use crate::device::api::sparse::A;
use crate::parameters::Fields;
use crate::routines::Routine;
use crate::routines::harness::{Checks, Inputs, Runner, Seeds, Step, Test, reserve_blocks};
use crate::routines::sparse::csr::{CsrArrays, CsrParameters};
use crate::routines::sparse::expected_csr::ExpectedCsr;
use crate::routines::sparse::{routine, typed};
use crate::suite::field::Field::{
    self, BaseA, BaseB, BlockDim, ColBlockDimA, ColBlockDimB, DirA, RowBlockDimA, RowBlockDimB,
};
use crate::suite::name::Name;

const GEBSR_A: Format = Format::Gebsr { height: RowBlockDimA, width: ColBlockDimA };
const GEBSR_B: Format = Format::Gebsr { height: RowBlockDimB, width: ColBlockDimB };

pub const ROUTINES: &[&Routine] = &[
    &routine("csr2bsr", "conversion", |fields| Reblock::declare(fields, Format::Csr, Format::Bsr, csr2bsr))
        .named(|name| block_name(name, &[BlockDim])),
    &routine("bsr2csr", "conversion", |fields| Reblock::declare(fields, Format::Bsr, Format::Csr, bsr2csr))
        .named(|name| block_name(name, &[BlockDim])),
    &routine("csr2gebsr", "conversion", |fields| Reblock::declare(fields, Format::Csr, GEBSR_A, csr2gebsr))
        .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA])),
    &routine("gebsr2csr", "conversion", |fields| Reblock::declare(fields, GEBSR_A, Format::Csr, gebsr2csr))
        .named(|name| block_name(name, &[RowBlockDimA, ColBlockDimA])),
    &routine("gebsr2gebsr", "conversion", |fields| Reblock::declare(fields, GEBSR_A, GEBSR_B, gebsr2gebsr))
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
            Self::Bsr => Self::Gebsr { height: BlockDim, width: BlockDim }.declare_shape(fields),
            Self::Gebsr { height, width } => {
                BlockShape { height: fields.positive(height), width: fields.positive(width) }
            }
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

    /// A, with every element of its blocks as an entry, and as the library is given it.
    fn source(&self, inputs: &mut Inputs) -> Step<(Sparse, CsrArrays)> {
        let CsrParameters { ty, ref source, base } = self.a;
        let seeds = match self.format_a {
            Format::Csr => {
                let matrix = source.matrix(inputs, ty)?;
                let arrays = self.a.encode(inputs, &matrix);
                return Ok((matrix, arrays));
            }
            Format::Bsr => Seeds::Elements,
            Format::Gebsr { .. } => Seeds::Blocks,
        };
        let blocks = source.blocks(inputs, ty, self.shape_a.sides(), self.direction, seeds)?;
        let matrix = blocks.expand(&blocks.values, self.shape_a.sides(), self.direction);
        inputs.keep("matrix", &matrix);
        Ok((matrix, CsrArrays::of_blocks(ty, &blocks, base)))
    }
}

impl Test for Reblock {
    fn run(&self, inputs: &mut Inputs, device: &mut Runner, checks: &mut Checks) -> Step {
        let Self { shape_a, shape_c, direction, base_c, .. } = *self;
        let (ty, (matrix, arrays)) = (self.a.ty, self.source(inputs)?);
        if self.format_c != Format::Csr {
            reserve_blocks(inputs, ty, &matrix, shape_c.sides())?;
        }
        let (block_rows, block_cols) = (matrix.rows / shape_a.height, matrix.cols / shape_a.width);
        let expected = checks.reference(|| match shape_c {
            BlockShape::ELEMENT => ExpectedCsr::new(ty, matrix, base_c),
            _ => ExpectedCsr::of_blocks(ty, Blocks::of(&matrix, shape_c.sides(), direction), base_c),
        });
        expected.check(device, checks, |session| {
            let a = arrays.upload(session, A)?;
            (self.calls)(session, Conversion { a, block_rows, block_cols, shape_a, shape_c, direction }, &expected)
        })
    }
}
