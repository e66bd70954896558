//! Options that both libraries share. The discriminants are hipSPARSE's numbers.

use strum::FromRepr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Operation {
    None,
    Transpose,
    ConjugateTranspose,
}

impl Operation {
    /// The shape of `op(A)` for a `rows` by `cols` matrix, or the reverse.
    pub fn shape<T>(self, rows: T, cols: T) -> (T, T) {
        if self == Self::None { (rows, cols) } else { (cols, rows) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Fill {
    Lower,
    Upper,
}

impl Fill {
    pub fn holds(self, row: usize, col: usize) -> bool {
        if self == Self::Lower { row >= col } else { row <= col }
    }

    pub fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// The triangle that `op(A)` fills.
    pub fn after(self, operation: Operation) -> Self {
        if operation == Operation::None {
            self
        } else {
            self.opposite()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Diagonal {
    NonUnit,
    Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Side {
    Left,
    Right,
}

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

/// How the elements inside a block are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Direction {
    Row,
    Column,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Order {
    Column = 1,
    Row = 2,
}

/// Where scalar arguments and scalar results live.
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

/// Whether a conversion moves the values, or only the indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Action {
    Symbolic,
    Numeric,
}

/// How the width of a HYB matrix's ELL part is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Partition {
    Auto,
    User,
    /// That of the longest row.
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Batching {
    Plain,
    /// Arrays of pointers.
    Batched,
    Strided,
}

impl Batching {
    pub const ALL: &[Self] = &[Self::Plain, Self::Batched, Self::Strided];

    /// `name` in this form, as rocBLAS spells it: `axpy_batched`, `axpy_batched_ex`.
    pub fn spell(self, name: &str) -> String {
        let (stem, tail) = name.split_at(name.find("_ex").unwrap_or(name.len()));
        format!("{stem}{}{tail}", ["", "_batched", "_strided_batched"][self as usize])
    }
}
