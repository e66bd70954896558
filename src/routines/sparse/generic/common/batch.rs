//! Strided batches of products, for SpMM and SDDMM.

use crate::harness::parameters::Fields;
use crate::suite::field::Field;
use crate::verdict::expectations::Conventions;

/// The batch count if the suite gives none above 1. Upstream's batched routines always use this count.
const DEFAULT_BATCH_COUNT: usize = 3;

/// The parameters of a batched routine.
#[derive(Clone, Copy)]
pub struct BatchParameters {
    count: usize,
    /// True if the sparse matrices of a batch differ in their offsets, and not only in their indices and values.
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

    /// Returns the three ways to batch a product: with a shared left factor, a shared right factor, or neither.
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

/// One way to batch a product.
#[derive(Clone, Copy)]
pub struct ProductBatch {
    /// The number of left factors, which is 1 if all products share one.
    pub left: usize,
    /// The number of right factors, which is 1 if all products share one.
    pub right: usize,
    pub permutes: bool,
    /// True if the library wants a shared factor described as a full batch with a stride of 0.
    counts_shared_operand: bool,
}

impl ProductBatch {
    /// A single product, which is not batched.
    pub const SINGLE: Self = Self {
        left: 1,
        right: 1,
        permutes: false,
        counts_shared_operand: false,
    };

    pub fn products(self) -> usize {
        self.left.max(self.right)
    }

    /// Returns the batch count to set on the descriptor of an operand with this many `matrices`, or `None` for a single
    /// product.
    pub fn descriptor_count(self, matrices: usize) -> Option<usize> {
        if self.products() <= 1 {
            None
        } else if self.counts_shared_operand {
            Some(self.products())
        } else {
            Some(matrices)
        }
    }
}
