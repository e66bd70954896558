//! The minimum leading dimensions of a case, and the parts from which routines build their rules for them.
//!
//! A routine's rule is in its registry entry. Where it has none, the rule of a matrix product applies, as upstream's
//! default does.

use crate::harness::routine::Routine;
use crate::suite::field::Field::{self, Lda, Ldb, Ldc, Ldd, M, TransA, TransB};
use crate::suite::record::Record;
use crate::suite::strides::{LeadingDimensionRule, stored_operand_shape};

/// A function that returns the value of each of a case's fields. The case may still be under construction.
pub(super) type FieldValues<'a> = &'a dyn Fn(Field) -> i64;

/// Returns the minimum value of the leading dimension `ld` that `routine` takes with the dimensions of `record`.
///
/// Returns `None` if the routine has no such matrix. It also does for hipSPARSE's routines, which raise a leading
/// dimension that is too small.
pub fn min_leading_dimension(routine: &Routine, record: &Record, ld: Field) -> Option<i64> {
    min_by_rule(routine.leading_dimensions, record, ld)
}

/// Gives each leading dimension of `changed` the padding that it has in `original`, so that the case stays valid.
///
/// A leading dimension that was itself changed, or was too small before, is left as it is. `routine` is `None` if the
/// record's routine is unknown.
pub fn keep_padding(routine: Option<&Routine>, original: &Record, changed: &mut Record) {
    let rule = routine.and_then(|routine| routine.leading_dimensions);
    for ld in [Lda, Ldb, Ldc, Ldd] {
        if let Some(min_before) = min_by_rule(rule, original, ld)
            && let Some(min_after) = min_by_rule(rule, changed, ld)
            && original.int(ld) == changed.int(ld)
            && original.int(ld) >= min_before
        {
            changed.set(ld, min_after.saturating_add(original.int(ld) - min_before));
        }
    }
}

fn min_by_rule(rule: Option<LeadingDimensionRule>, record: &Record, ld: Field) -> Option<i64> {
    if !record.library().descriptor().has_exact_layout {
        return None;
    }
    let values: FieldValues = &|field| record.int(field);
    // A suite leaves an operation that the routine does not take as `*`.
    let is_product = !has_letter(values, TransA, b'*') && !has_letter(values, TransB, b'*');
    let min = match rule.and_then(|rule| rule(ld, values)) {
        Some(min) => min,
        None if is_product => product_ld(ld, values, M)?,
        None => return None,
    };
    Some(min.max(1))
}

/// Returns the minimum leading dimensions of `D = op(A) * op(B) + C`, where the field `rows` gives the rows of C.
pub(super) fn product_ld(ld: Field, values: FieldValues, rows: Field) -> Option<i64> {
    stored_operand_shape(ld, values, rows).map(|(stored_rows, _)| stored_rows)
}

/// Returns the rows of a matrix as it is stored, given that `operation` turns it into `rows` by `cols`.
pub(super) fn stored_rows(values: FieldValues, operation: Field, rows: Field, cols: Field) -> i64 {
    if has_letter(values, operation, b'N') {
        values(rows)
    } else {
        values(cols)
    }
}

/// Returns whether `field` holds `letter`, in upper or lower case.
pub(super) fn has_letter(values: FieldValues, field: Field, letter: u8) -> bool {
    (values(field) as u8).eq_ignore_ascii_case(&letter)
}
