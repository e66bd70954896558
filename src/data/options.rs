//! Options that both libraries share. The discriminants are hipSPARSE's numbers.

use strum::FromRepr;

/// The transpose operation that a routine applies to a matrix, written `op(A)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Operation {
    None,
    Transpose,
    ConjugateTranspose,
}

impl Operation {
    /// Returns the shape of `op(A)` for a `rows` by `cols` matrix A. It equally gives A's shape from that of `op(A)`.
    pub fn shape<T>(self, rows: T, cols: T) -> (T, T) {
        if self == Self::None { (rows, cols) } else { (cols, rows) }
    }
}

/// The triangle of a matrix that is stored or used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Fill {
    Lower,
    Upper,
}

impl Fill {
    /// Returns whether this triangle, with its diagonal, contains the element at `row` and `col`.
    pub fn holds(self, row: usize, col: usize) -> bool {
        if self == Self::Lower { row >= col } else { row <= col }
    }

    pub fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// Returns the triangle that `op(A)` fills if A fills this one.
    pub fn after(self, operation: Operation) -> Self {
        if operation == Operation::None {
            self
        } else {
            self.opposite()
        }
    }
}

/// The diagonal of a triangular matrix: either read from memory, or assumed to be all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Diagonal {
    NonUnit,
    Unit,
}

/// The side from which a BLAS routine applies its square matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Side {
    Left,
    Right,
}

/// The number from which a sparse matrix's indices count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Base {
    Zero,
    One,
}

impl Base {
    pub fn offset(self) -> usize {
        self as usize
    }
}

/// The order of the elements inside a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Direction {
    Row,
    Column,
}

/// The storage order of a dense matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Order {
    Column = 1,
    Row = 2,
}

/// The memory that holds scalar arguments and scalar results.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    FromRepr,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum PointerMode {
    Host,
    Device,
}

/// The work that a conversion does: only the indices (`Symbolic`), or the values too (`Numeric`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Action {
    Symbolic,
    Numeric,
}

/// The way in which the width of a HYB matrix's ELL part is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Partition {
    Auto,
    User,
    /// The width is the length of the longest row.
    Max,
}

/// The way in which a routine takes a batch of problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Batching {
    /// There is only one problem.
    Plain,
    /// Each operand is an array of pointers.
    Batched,
    /// Each operand is one array, in which the matrices lie a fixed stride apart.
    Strided,
}

impl Batching {
    pub const ALL: &[Self] = &[Self::Plain, Self::Batched, Self::Strided];

    /// Returns the name of this form of the routine `name`, as rocBLAS spells it: `axpy_batched`, `axpy_batched_ex`.
    pub fn spell(self, name: &str) -> String {
        const TAILS: [&str; 3] = ["_ex", "_workspace_canary", "_ilp64_chunk"];
        let stem_len = TAILS.iter().find_map(|tail| name.find(tail)).unwrap_or(name.len());
        let (stem, tail) = name.split_at(stem_len);
        format!("{stem}{}{tail}", ["", "_batched", "_strided_batched"][self as usize])
    }
}
