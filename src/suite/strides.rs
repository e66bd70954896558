//! A case whose fields are still being computed, and the means by which a routine derives its strides.

use super::field::Field;
use super::schema::Schema;

/// Fills in a strided-batched routine's strides from `stride_scale`.
pub type StrideRule = fn(&mut Strides);

/// The least value that a routine takes for a leading dimension, if it has that one.
pub type TightRule = fn(leading: Field, case: &dyn Fn(Field) -> i64) -> Option<i64>;

pub(super) struct Draft<'a> {
    pub schema: &'a Schema,
    pub words: &'a mut [Option<u64>],
}

impl Draft<'_> {
    pub fn get(&self, field: Field) -> Option<i64> {
        self.words[self.schema.slot(field)?].map(|word| word as i64)
    }

    pub fn set(&mut self, field: Field, value: i64) {
        if let Some(slot) = self.schema.slot(field) {
            self.words[slot] = Some(value as u64);
        }
    }

    /// rocblas-test gives the value of `scan` to each size that a suite sets to -999.
    pub fn apply_scan(&mut self) {
        use Field::{BatchCount, Incx, Incy, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, M, N, Scan};
        use Field::{StrideA, StrideB, StrideC, StrideD, StrideX, StrideY};
        const MARK: i64 = -999;
        let Some(scan) = self.get(Scan).filter(|&scan| scan != MARK) else {
            return;
        };
        let sizes = [M, N, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, Incx, Incy, BatchCount];
        for field in sizes
            .into_iter()
            .chain([StrideA, StrideB, StrideC, StrideD, StrideX, StrideY])
        {
            if self.get(field) == Some(MARK) {
                self.set(field, scan);
            }
        }
    }

    pub fn set_tight(&mut self, rule: TightRule) {
        for leading in [Field::Lda, Field::Ldb, Field::Ldc, Field::Ldd] {
            if let Some(least) = rule(leading, &|field| self.get(field).unwrap_or(0)) {
                self.set_if_unset(leading, least.max(1));
            }
        }
    }

    pub fn set_if_unset(&mut self, field: Field, value: i64) {
        if self.get(field).is_none() {
            self.set(field, value);
        }
    }
}

pub struct Strides<'a, 'b> {
    pub(super) draft: &'a mut Draft<'b>,
    /// The case's `stride_scale`.
    pub scale: f64,
}

impl Strides<'_, '_> {
    pub fn get(&self, field: Field) -> Option<i64> {
        self.draft.get(field)
    }

    /// As written: some rules tell the cases apart.
    pub fn letter(&self, field: Field) -> char {
        char::from(self.get(field).unwrap_or(0) as u8)
    }

    /// Overwrites `stride` with |first * second * scale|, unless a factor is unset.
    pub fn product(&mut self, stride: Field, first: Field, second: Field) -> &mut Self {
        if let (Some(first), Some(second)) = (self.get(first), self.get(second)) {
            self.draft
                .set(stride, (first as f64 * second as f64 * self.scale).abs() as i64);
        }
        self
    }

    /// Gives `stride` the truncated `value` only if the suite left it unset.
    pub fn suggest(&mut self, stride: Field, value: f64) -> &mut Self {
        self.draft.set_if_unset(stride, value as i64);
        self
    }
}
