//! Fills in the fields that a `GetParam()` record leaves out, and prints records that leave out nothing of use.
//!
//! Each program prints only the fields that differ from its own defaults, so the filling depends on the program.

use super::call::{ARGUMENTS, LAYOUT, LoggedCall, Notation};
use crate::harness::declared_fields;
use crate::routines::Form;
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::portable::COMMON;
use crate::suite::record::Record;

/// The kind of program that printed a record.
#[derive(Clone, Copy, PartialEq)]
pub enum Printer {
    /// This program, running a suite that includes our common files.
    Ours,
    /// One of AMD's test programs, or this program running a suite of upstream's.
    Upstream,
}

impl Printer {
    /// Returns the programs that may have printed `call`, the likeliest first.
    pub fn candidates(call: &LoggedCall, library: Library) -> &'static [Self] {
        let schema = &COMMON.schemas[library as usize];
        let slots: Vec<_> = call.fields.iter().map(|(key, _)| schema.slot_named(key)).collect();
        let is_quoted = matches!(&call.notation, Notation::Record(text) if text.contains("function: \""));
        let could_be_ours = is_quoted && slots.iter().all(Option::is_some) && slots.is_sorted();
        if could_be_ours && !is_from_rocblas_test(call) {
            &[Self::Ours, Self::Upstream]
        } else {
            &[Self::Upstream]
        }
    }

    /// Adds this program's defaults for the fields that `call` lacks.
    ///
    /// `is_complete` is true if nobody can have shortened the record. Otherwise a missing leading dimension or
    /// increment is not taken for 0, which would make the case a test of an invalid size.
    pub fn fill(self, call: &mut LoggedCall, library: Library, is_complete: bool) {
        match library {
            Library::Blas => self.fill_blas(call, is_complete),
            Library::Sparse => self.fill_sparse(call, is_complete),
        }
    }

    fn fill_blas(self, call: &mut LoggedCall, is_complete: bool) {
        let is_rocblas_test = is_from_rocblas_test(call);
        if is_complete {
            set_defaults(call, &LAYOUT.map(Into::into), "0");
        }
        if self == Self::Upstream {
            set_defaults(call, &["M", "N", "K", "KL", "KU"], "128");
            if is_complete {
                set_defaults(call, &["incx", "incy"], "0");
                call.set_if_absent("name", "rocblas-bench");
            }
        }
        if is_rocblas_test {
            call.set_if_absent("initialization", "hpl");
            // ROCm 7 dropped `composite_compute_type`, and turned atomics off by default.
            if call.has("flush_batch_count") && !call.has("composite_compute_type") {
                call.set_if_absent("atomics_mode", "atomics_not_allowed");
            }
        }
    }

    fn fill_sparse(self, call: &mut LoggedCall, is_complete: bool) {
        call.set_if_absent("category", "quick");
        if self == Self::Ours {
            return;
        }
        let compute_type = call.get("compute_type").unwrap_or("f32_r").to_owned();
        let a_type = call.get("a_type").unwrap_or(&compute_type).to_owned();
        if is_complete {
            set_defaults(call, &["M", "N", "K", "batch_count"], "-1");
        }
        if !call.has("x_type") && !call.has("y_type") {
            set_defaults(call, &["a_type", "x_type", "y_type"], &compute_type);
        }
        call.set_if_absent("b_type", &a_type);
        call.set_if_absent("c_type", &compute_type);
    }
}

fn set_defaults(call: &mut LoggedCall, keys: &[&str], value: &str) {
    for key in keys {
        call.set_if_absent(key, value);
    }
}

/// Returns whether rocblas-test printed the record. Only that program prints strings that are empty.
pub fn is_from_rocblas_test(call: &LoggedCall) -> bool {
    call.get("known_bug_platforms") == Some("") || call.get("gpu_arch") == Some("")
}

/// Returns a text from which `--from` makes exactly this record, with the same data.
///
/// Returns `None` if the routine is unknown, or the record's suite does not use our common files.
pub fn self_contained_record(form: Option<&Form>, record: &Record) -> Option<String> {
    let library = record.library();
    let schema = record.schema;
    let common = &COMMON.schemas[library as usize];
    let added = common.first_added..;
    if schema.columns != common.columns || schema.defaults[added.clone()] != common.defaults[added] {
        return None;
    }
    let declared = declared_fields(form?, record, false);
    let is_always_shown = |field: Field| {
        (library.descriptor().has_exact_layout && LAYOUT.contains(&field))
            || (ARGUMENTS.contains(&field) && declared.reads(field))
    };
    let defaults = COMMON.record(library as usize, common.defaults.clone());
    let shown = record
        .columns()
        .zip(defaults.columns())
        .filter(|((name, value), (_, default))| {
            value.to_string() != default.to_string() || name.parse().is_ok_and(is_always_shown)
        });
    let pairs: Vec<String> = shown.map(|((name, value), _)| format!("{name}: {value}")).collect();
    Some(format!("{{ {} }}", pairs.join(", ")))
}
