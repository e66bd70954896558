//! Where the vendors define one function in different ways, each of them right.

use crate::api::param::Misuse;
use crate::api::status::Status;

#[derive(Clone, Copy)]
pub struct Conventions {
    pub blocked_ell: BlockedEllLayout,
    /// An operand that all products of a batch share is told the batch's count, with a stride of 0, and not a count of 1.
    pub counts_shared_operand_as_batch: bool,
    /// DenseToSparse orders the entries within each row or column.
    pub sorts_converted_entries: bool,
    /// A BLAS call does not look at what it does not need: the scalars of a call that ends early, and what a zero
    /// alpha multiplies. cuBLAS promises that only of what a zero beta multiplies.
    pub spares_unneeded: bool,
    /// csric02 reports a negative pivot. hipSPARSE's promises to report only one that is exactly 0, and takes the root of
    /// a negative one's magnitude.
    pub csric02_reports_negative_pivots: bool,
    /// A function that only sizes a workspace checks its arguments too.
    pub checks_size_queries: bool,
    /// Whether it promises to refuse this bad argument with this status.
    pub refuses: fn(Misuse, Status) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockedEllLayout {
    /// The first block of every block row, then the second of each, and so on. A block is contiguous and column-major.
    SlotBySlot,
    /// Indices block row by block row; the values are one row-major matrix.
    RowByRow,
}

impl Conventions {
    pub const AMD: Self = Self {
        blocked_ell: BlockedEllLayout::SlotBySlot,
        counts_shared_operand_as_batch: false,
        sorts_converted_entries: true,
        spares_unneeded: true,
        csric02_reports_negative_pivots: false,
        checks_size_queries: true,
        refuses: |_, _| true,
    };

    pub const CUSPARSE: Self = Self {
        blocked_ell: BlockedEllLayout::RowByRow,
        counts_shared_operand_as_batch: true,
        sorts_converted_entries: false,
        spares_unneeded: false,
        csric02_reports_negative_pivots: true,
        checks_size_queries: false,
        // Its manual names a negative size as its one example of an invalid value.
        refuses: |misuse, _| misuse == Misuse::Negative,
    };

    pub const CUBLAS: Self = Self {
        // Its manual lists sizes, leading dimensions and increments for each function, but not null operands.
        refuses: |_, status| matches!(status, Status::InvalidHandle | Status::InvalidSize),
        ..Self::CUSPARSE
    };
}
