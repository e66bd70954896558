//! Strided batches of products.

use crate::harness::parameters::Fields;
use crate::suite::field::Field;
use crate::verdict::expectations::Conventions;

/// What upstream's batched routines use, whatever their suites say.
const DEFAULT_BATCH_COUNT: usize = 3;

#[derive(Clone, Copy)]
pub struct BatchParameters {
    count: usize,
    /// The members of a sparse operand differ in their offsets too.
    permutes: bool,
}

impl BatchParameters {
    pub fn declare(fields: &mut Fields) -> Self {
        let count = usize::try_from(fields.integer(Field::BatchCount))
            .ok()
            .filter(|&count| count > 1);
        Self {
            count: count.unwrap_or(DEFAULT_BATCH_COUNT),
            permutes: fields.flag(Field::Permute),
        }
    }

    /// Each way of batching a product: with the left factor shared, the right one, or neither.
    pub fn batches(self, conventions: Conventions) -> [ProductBatch; 3] {
        let Self { count, permutes } = self;
        let counts_shared_operand = conventions.counts_shared_operand_as_batch;
        let unshared = ProductBatch {
            left: count,
            right: count,
            permutes,
            counts_shared_operand,
        };
        [
            ProductBatch { left: 1, ..unshared },
            ProductBatch { right: 1, ..unshared },
            unshared,
        ]
    }
}

#[derive(Clone, Copy)]
pub struct ProductBatch {
    /// The members of the left factor; 1 if all products share it.
    pub left: usize,
    pub right: usize,
    pub permutes: bool,
    counts_shared_operand: bool,
}

impl ProductBatch {
    /// One product, and no batch.
    pub const SINGLE: Self = Self {
        left: 1,
        right: 1,
        permutes: false,
        counts_shared_operand: false,
    };

    pub fn products(self) -> usize {
        self.left.max(self.right)
    }

    /// The batch count that the descriptor of an operand with so many members is told, if it is told any.
    pub fn count_for(self, members: usize) -> Option<usize> {
        (self.products() > 1).then_some(if self.counts_shared_operand {
            self.products()
        } else {
            members
        })
    }
}
