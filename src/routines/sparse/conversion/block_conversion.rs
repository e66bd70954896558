//! The test that all conversions between CSR, BSR and GEBSR share.
//!
//! Each conversion changes the shape of the blocks: single elements in CSR, squares in BSR, and rectangles in GEBSR. A
//! routine's file supplies only its formats and its calls.

use crate::api::sparse::A;
use crate::data::formats::Blocks;
use crate::data::options::{Base, Direction};
use crate::data::sparse::Sparse;
use crate::harness::parameters::Fields;
use crate::harness::{CaseResult, Checks, Inputs, PatternUnit, Runner, Session, Test, reserve_blocks};
use crate::routines::sparse::common::csr_matrix::{CsrArrays, CsrParameters, DeviceCsr};
use crate::routines::sparse::common::expected_csr::ExpectedCsr;
use crate::routines::sparse::typed;
use crate::suite::field::Field::{
    self, BaseA, BaseB, BlockDim, ColBlockDimA, ColBlockDimB, DirA, RowBlockDimA, RowBlockDimB,
};
use crate::suite::name::Name;

/// A function that allocates the result C and makes the calls that fill it.
pub type BlockCalls = fn(&mut Session, BlockArguments, &ExpectedCsr) -> CaseResult<DeviceCsr>;

/// The dimensions of a block, in elements.
#[derive(Clone, Copy, PartialEq)]
pub struct BlockShape {
    pub height: usize,
    pub width: usize,
}

impl BlockShape {
    pub const ELEMENT: Self = Self { height: 1, width: 1 };

    pub fn dimensions(self) -> (usize, usize) {
        (self.height, self.width)
    }
}

/// The arguments of a conversion from A to C.
pub struct BlockArguments {
    pub a: DeviceCsr,
    /// The number of block rows of A. In CSR, this is the number of rows.
    pub block_rows: usize,
    pub block_cols: usize,
    pub shape_a: BlockShape,
    pub shape_c: BlockShape,
    pub direction: Direction,
}

/// The format of a conversion's input or result.
#[derive(Clone, Copy, PartialEq)]
pub enum SparseFormat {
    Csr,
    Bsr,
    /// General BSR, with the fields that give the dimensions of a block.
    Gebsr {
        height: Field,
        width: Field,
    },
}

impl SparseFormat {
    fn declare_shape(self, fields: &mut Fields) -> BlockShape {
        match self {
            Self::Csr => BlockShape::ELEMENT,
            Self::Bsr => BlockShape {
                height: fields.positive(BlockDim),
                width: fields.positive(BlockDim),
            },
            Self::Gebsr { height, width } => BlockShape {
                height: fields.positive(height),
                width: fields.positive(width),
            },
        }
    }
}

/// General BSR with the suite's first pair of block dimensions.
pub const GEBSR_A: SparseFormat = SparseFormat::Gebsr {
    height: RowBlockDimA,
    width: ColBlockDimA,
};

/// General BSR with the suite's second pair of block dimensions.
pub const GEBSR_B: SparseFormat = SparseFormat::Gebsr {
    height: RowBlockDimB,
    width: ColBlockDimB,
};

/// Writes a conversion's case name. `dimensions` are the fields that give its block dimensions.
pub fn block_name(name: &mut Name, dimensions: &[Field]) {
    typed(name, &[Field::M, Field::N]);
    name.fields(dimensions).fields(&[BaseA, BaseB, DirA]);
}

/// Checks that a matrix A is converted to the same matrix C in blocks of another shape.
pub struct BlockConversion {
    format_a: SparseFormat,
    format_c: SparseFormat,
    shape_a: BlockShape,
    shape_c: BlockShape,
    direction: Direction,
    a: CsrParameters,
    base_c: Base,
    calls: BlockCalls,
}

impl BlockConversion {
    pub fn declare(
        fields: &mut Fields,
        format_a: SparseFormat,
        format_c: SparseFormat,
        calls: BlockCalls,
    ) -> Box<dyn Test> {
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

    /// Returns the arrays of A, its numbers of block rows and block columns, and the expected C.
    fn operands(&self, inputs: &mut Inputs, checks: &Checks) -> CaseResult<(CsrArrays, (usize, usize), ExpectedCsr)> {
        let CsrParameters { ty, source, base } = &self.a;
        let shape = self.shape_a.dimensions();
        let unit = match self.format_a {
            SparseFormat::Csr => {
                let matrix = source.matrix(inputs, *ty)?;
                let arrays = self.a.encode(inputs, &matrix);
                let size = (matrix.rows, matrix.cols);
                return Ok((arrays, size, self.blocked(inputs, checks, matrix)?));
            }
            SparseFormat::Bsr => PatternUnit::Elements,
            SparseFormat::Gebsr { .. } => PatternUnit::Blocks,
        };
        let (pattern, values) = source.typed_blocks(inputs, *ty, shape, self.direction, unit)?;
        let expanded = || pattern.expand(&values.values(), shape, self.direction);
        if inputs.wants_matrices() {
            inputs.register_matrix("matrix", &expanded());
        }
        let expected = match self.format_c {
            SparseFormat::Csr => {
                checks.reference(|| ExpectedCsr::of_elements(&pattern, &values, shape, self.direction, self.base_c))
            }
            SparseFormat::Bsr | SparseFormat::Gebsr { .. } => self.blocked(inputs, checks, expanded())?,
        };
        let arrays = CsrArrays::encode(*base, &pattern.offsets, &pattern.columns, values);
        Ok((arrays, (pattern.block_rows, pattern.block_cols), expected))
    }

    /// Returns the expected C, which is `matrix` in C's blocks.
    fn blocked(&self, inputs: &mut Inputs, checks: &Checks, matrix: Sparse) -> CaseResult<ExpectedCsr> {
        let ty = self.a.ty;
        let shape = self.shape_c.dimensions();
        reserve_blocks(inputs, ty, &matrix, shape)?;
        Ok(checks.reference(|| match self.shape_c {
            BlockShape::ELEMENT => ExpectedCsr::new(ty, matrix, self.base_c),
            _ => ExpectedCsr::of_blocks(ty, Blocks::of(&matrix, shape, self.direction), self.base_c),
        }))
    }
}

impl Test for BlockConversion {
    fn run(&self, inputs: &mut Inputs, runner: &mut Runner, checks: &mut Checks) -> CaseResult {
        let Self {
            shape_a,
            shape_c,
            direction,
            ..
        } = *self;
        let (arrays, (block_rows, block_cols), expected) = self.operands(inputs, checks)?;
        expected.check(runner, checks, |session| {
            let a = arrays.upload(session, A)?;
            let arguments = BlockArguments {
                a,
                block_rows,
                block_cols,
                shape_a,
                shape_c,
                direction,
            };
            (self.calls)(session, arguments, &expected)
        })
    }
}
