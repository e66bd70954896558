//! The rules by which a routine derives the leading dimensions and strides that a test omits.

use super::field::Field;
use super::schema::Schema;

/// A function that fills in a strided-batched routine's strides from `stride_scale`.
pub type StrideRule = fn(&mut Strides);

/// A function that returns a routine's minimum for the field `leading`, or `None` if the routine has no such operand.
/// `case` returns the value of any other field.
pub type LeadingDimensionRule = fn(leading: Field, case: &dyn Fn(Field) -> i64) -> Option<i64>;

/// The value of `transA` or `transB` in a case whose routine has no such argument.
pub(super) const NO_OPERATION: u8 = b'*';

/// Returns the stored rows and columns of the gemm operand that has the leading dimension `leading`.
///
/// Upstream treats every case that has both `transA` and `transB` as a gemm. For any other case, this returns `None`.
pub fn product_operand_shape(leading: Field, case: impl Fn(Field) -> i64) -> Option<(i64, i64)> {
    let is_gemm = [Field::TransA, Field::TransB]
        .iter()
        .all(|&field| case(field) as u8 != NO_OPERATION);
    if is_gemm {
        stored_operand_shape(leading, case, Field::M)
    } else {
        None
    }
}

/// Returns the stored rows and columns of an operand of `D = op(A) * op(B) + C`, chosen by its leading dimension. The
/// field `result_rows` gives the rows of C.
pub fn stored_operand_shape(leading: Field, case: impl Fn(Field) -> i64, result_rows: Field) -> Option<(i64, i64)> {
    let (operation, rows, cols) = match leading {
        Field::Lda => (case(Field::TransA) as u8, result_rows, Field::K),
        Field::Ldb => (case(Field::TransB) as u8, Field::K, Field::N),
        Field::Ldc | Field::Ldd => (b'N', result_rows, Field::N),
        _ => return None,
    };
    if operation.eq_ignore_ascii_case(&b'N') {
        Some((case(rows), case(cols)))
    } else {
        Some((case(cols), case(rows)))
    }
}

/// A record whose fields may still be unset.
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

    /// Gives the value of `scan` to each size that is -999, and that of `scan_2` to each that is -998, as
    /// rocblas-test does.
    pub fn apply_scan(&mut self) {
        use Field::{BatchCount, Incx, Incy, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, M, N, Scan, Scan2};
        use Field::{StrideA, StrideB, StrideC, StrideD, StrideX, StrideY};
        let sizes = [M, N, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, Incx, Incy, BatchCount];
        let strides = [StrideA, StrideB, StrideC, StrideD, StrideX, StrideY];
        for (scan_field, placeholder) in [(Scan, -999), (Scan2, -998)] {
            let Some(scan) = self.get(scan_field).filter(|&scan| scan != placeholder) else {
                continue;
            };
            for field in sizes.into_iter().chain(strides) {
                if self.get(field) == Some(placeholder) {
                    self.set(field, scan);
                }
            }
        }
    }

    /// Gives each leading dimension that is still unset the minimum that `rule` returns, and at least 1.
    pub fn set_min_leading_dimensions(&mut self, rule: LeadingDimensionRule) {
        for leading in [Field::Lda, Field::Ldb, Field::Ldc, Field::Ldd] {
            if let Some(min) = rule(leading, &|field| self.get(field).unwrap_or(0)) {
                self.set_if_unset(leading, min.max(1));
            }
        }
    }

    pub fn set_if_unset(&mut self, field: Field, value: i64) {
        if self.get(field).is_none() {
            self.set(field, value);
        }
    }
}

/// The view of a case that a [`StrideRule`] works on.
pub struct Strides<'a, 'b> {
    pub(super) draft: &'a mut Draft<'b>,
    /// The case's `stride_scale`.
    pub scale: f64,
}

impl Strides<'_, '_> {
    /// Returns the value of `field`, or `None` if it is unset.
    pub fn get(&self, field: Field) -> Option<i64> {
        self.draft.get(field)
    }

    /// Returns a letter field as it was written, since some of upstream's rules depend on the letter case.
    pub fn letter(&self, field: Field) -> char {
        char::from(self.get(field).unwrap_or(0) as u8)
    }

    /// Overwrites `stride` with `|first * second * scale|`, unless a factor is unset.
    pub fn product(&mut self, stride: Field, first: Field, second: Field) -> &mut Self {
        if let (Some(first), Some(second)) = (self.get(first), self.get(second)) {
            self.draft
                .set(stride, (first as f64 * second as f64 * self.scale).abs() as i64);
        }
        self
    }

    /// Sets `stride` to `value`, truncated, unless the suite has set it.
    pub fn suggest(&mut self, stride: Field, value: f64) -> &mut Self {
        self.draft.set_if_unset(stride, value as i64);
        self
    }
}
