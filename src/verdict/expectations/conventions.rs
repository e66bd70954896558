//! Lists the points on which the vendors define one function in different ways, both of them right.

use crate::api::param::BadArgument;
use crate::api::status::Status;

/// One vendor's reading of the points on which the APIs differ.
#[derive(Clone, Copy)]
pub struct Conventions {
    pub blocked_ell: BlockedEllLayout,
    /// True if an operand that a whole batch shares is given the batch count and a stride of 0, and not a count of 1.
    pub counts_shared_operand_as_batch: bool,
    /// True if DenseToSparse sorts the entries within each row or column.
    pub sorts_converted_entries: bool,
    /// True if a BLAS call never reads what it does not need: the scalars of a quick return, and the operands that a
    /// zero alpha multiplies. cuBLAS promises this only for the operand that a zero beta multiplies.
    pub skips_unneeded_reads: bool,
    /// True if csric02 reports a negative pivot. hipSPARSE promises to report only a pivot of exactly 0, and takes the
    /// root of a negative pivot's magnitude.
    pub csric02_reports_negative_pivots: bool,
    /// True if a function that only sizes a workspace checks its arguments too.
    pub checks_size_queries: bool,
    /// Returns whether the library promises to answer this bad argument with this status.
    pub refuses: fn(BadArgument, Status) -> bool,
}

/// The order in which a blocked-ELL matrix is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockedEllLayout {
    /// The first block of every block row comes first, then the second of each. A block is contiguous and column-major.
    SlotBySlot,
    /// The indices are stored block row by block row, and the values are one row-major matrix.
    RowByRow,
}

impl Conventions {
    pub const AMD: Self = Self {
        blocked_ell: BlockedEllLayout::SlotBySlot,
        counts_shared_operand_as_batch: false,
        sorts_converted_entries: true,
        skips_unneeded_reads: true,
        csric02_reports_negative_pivots: false,
        checks_size_queries: true,
        refuses: |_, _| true,
    };

    pub const CUSPARSE: Self = Self {
        blocked_ell: BlockedEllLayout::RowByRow,
        counts_shared_operand_as_batch: true,
        sorts_converted_entries: false,
        skips_unneeded_reads: false,
        csric02_reports_negative_pivots: true,
        checks_size_queries: false,
        // Its manual names a negative size as its one example of an invalid value.
        refuses: |misuse, _| misuse == BadArgument::Negative,
    };

    pub const CUBLAS: Self = Self {
        // Its manual lists sizes, leading dimensions and increments for each function, but not null operands.
        refuses: |_, status| matches!(status, Status::InvalidHandle | Status::InvalidSize),
        ..Self::CUSPARSE
    };
}
