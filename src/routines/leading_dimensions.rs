//! The least leading dimensions of rocBLAS's routines, for a test that leaves them out.

use crate::suite::field::Field::{self, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, M, N, Side, TransA, TransB};
use crate::suite::record::Record;
use crate::suite::strides::LeadingDimensionRule;

type Case<'a> = &'a dyn Fn(Field) -> i64;

/// gemm needs none: upstream's own default is tight for it.
const RULES: &[(&[&str], LeadingDimensionRule)] = &[
    (&["gemv", "ger", "geru", "gerc"], |leading, case| {
        (leading == Lda).then(|| case(M))
    }),
    (&["gbmv"], |leading, case| {
        (leading == Lda).then(|| case(Kl).saturating_add(case(Ku)).saturating_add(1))
    }),
    (&["sbmv", "hbmv", "tbmv", "tbsv"], |leading, case| {
        (leading == Lda).then(|| case(K).saturating_add(1))
    }),
    (
        &["symv", "hemv", "syr", "syr2", "her", "her2", "trmv", "trsv", "trtri"],
        |leading, case| (leading == Lda).then(|| case(N)),
    ),
    (&["symm", "hemm", "trmm"], |leading, case| {
        one_sided(leading, case).or((leading == Ldc).then(|| case(M)))
    }),
    (&["trsm", "trsm_ex"], one_sided),
    (&["syrk", "herk", "syrk_ex", "herk_ex"], |leading, case| {
        rank_k(leading, case).filter(|_| leading != Ldb)
    }),
    (&["syr2k", "her2k", "syrkx", "herkx"], rank_k),
    (&["gemmt"], |leading, case| {
        if leading == Ldb {
            Some(rows(case, TransB, K, N))
        } else {
            rank_k(leading, case)
        }
    }),
    (&["geam"], |leading, case| match leading {
        Lda => Some(rows(case, TransA, M, N)),
        Ldb => Some(rows(case, TransB, M, N)),
        _ => None,
    }),
    (&["dgmm"], |leading, case| {
        [Lda, Ldc].contains(&leading).then(|| case(M))
    }),
    (&["set_get_matrix", "set_get_matrix_async"], |leading, case| {
        [Lda, Ldb, Ldd].contains(&leading).then(|| case(M))
    }),
];

pub fn rule(routine: &str) -> Option<LeadingDimensionRule> {
    RULES
        .iter()
        .find(|(routines, _)| routines.contains(&routine))
        .map(|(_, rule)| *rule)
}

/// The least value of the field `leading` that `routine` takes with `record`'s sizes. `None` if it has no such operand,
/// or is hipSPARSE's, whose routines raise a leading dimension that is too small.
pub fn least_leading(routine: &str, record: &Record, leading: Field) -> Option<i64> {
    let case: Case = &|field| record.int(field);
    let is_product =
        record.library().descriptor().has_exact_layout && !is(case, TransA, b'*') && !is(case, TransB, b'*');
    let of_product = || match leading {
        Lda => Some(rows(case, TransA, M, K)),
        Ldb => Some(rows(case, TransB, K, N)),
        Ldc | Ldd => Some(case(M)),
        _ => None,
    };
    let own = rule(routine)
        .filter(|_| record.library().descriptor().has_exact_layout)
        .and_then(|rule| rule(leading, case));
    own.or_else(|| of_product().filter(|_| is_product))
        .map(|least| least.max(1))
}

/// Gives each leading dimension of `changed` the padding that it has in `original`, so that a case stays valid with
/// other sizes. One that was changed itself, or was too small, is left as it is.
pub fn keep_padding(routine: &str, original: &Record, changed: &mut Record) {
    for leading in [Lda, Ldb, Ldc, Ldd] {
        if let Some(before) = least_leading(routine, original, leading)
            && let Some(after) = least_leading(routine, changed, leading)
            && original.int(leading) == changed.int(leading)
            && original.int(leading) >= before
        {
            changed.set(leading, after.saturating_add(original.int(leading) - before));
        }
    }
}

fn is(case: Case, field: Field, letter: u8) -> bool {
    (case(field) as u8).eq_ignore_ascii_case(&letter)
}

/// Of a matrix that `operation` turns into `rows` by `cols`.
fn rows(case: Case, operation: Field, rows: Field, cols: Field) -> i64 {
    case(if is(case, operation, b'N') { rows } else { cols })
}

/// A is square, and on one side of B.
fn one_sided(leading: Field, case: Case) -> Option<i64> {
    match leading {
        Lda => Some(case(if is(case, Side, b'L') { M } else { N })),
        Ldb => Some(case(M)),
        _ => None,
    }
}

fn rank_k(leading: Field, case: Case) -> Option<i64> {
    match leading {
        Lda | Ldb => Some(rows(case, TransA, N, K)),
        Ldc => Some(case(N)),
        _ => None,
    }
}
