//! What a `GetParam()` record leaves out. Each program prints only what is off its own defaults.

use super::call::{Call, Notation};
use super::entry::{ARGUMENTS, LAYOUT};
use crate::harness::declarations;
use crate::routines::Form;
use crate::suite::field::Field;
use crate::suite::library::Library;
use crate::suite::portable::COMMON;
use crate::suite::record::Record;

#[derive(Clone, Copy, PartialEq)]
pub enum Printer {
    /// This program, for a suite on our common files.
    Ours,
    /// An old program, or this one for a suite of upstream's.
    Upstream,
}

impl Printer {
    /// Those that may have printed `call`, the likeliest first.
    pub fn candidates(call: &Call, library: Library) -> &'static [Self] {
        let schema = &COMMON.schemas[library as usize];
        let slots = Vec::from_iter(call.fields.iter().map(|(key, _)| schema.slot_named(key)));
        let is_quoted = matches!(&call.notation, Notation::Record(text) if text.contains("function: \""));
        let could_be_ours = is_quoted && slots.iter().all(Option::is_some) && slots.is_sorted();
        if could_be_ours && !is_from_rocblas_test(call) {
            &[Self::Ours, Self::Upstream]
        } else {
            &[Self::Upstream]
        }
    }

    /// `is_whole` if nobody can have trimmed the record. Otherwise a missing leading dimension or increment is not taken
    /// for 0, which would make the case a test of a refusal.
    pub fn fill(self, call: &mut Call, library: Library, is_whole: bool) {
        let is_old = is_from_rocblas_test(call);
        // ROCm 7 dropped the one field, and turned atomics off.
        let is_of_rocm_7 = is_old && call.has("flush_batch_count") && !call.has("composite_compute_type");
        let compute_type = call.get("compute_type").unwrap_or("f32_r").to_owned();
        let a_type = call.get("a_type").unwrap_or(&compute_type).to_owned();
        let has_vector_types = call.has("x_type") || call.has("y_type");
        let mut fill = |is_wanted: bool, keys: &[&str], value: &str| {
            keys.iter()
                .filter(|_| is_wanted)
                .for_each(|key| call.set_if_absent(key, value));
        };
        let is_upstream = self == Self::Upstream;
        match library {
            Library::Blas => {
                fill(is_whole, &LAYOUT.map(Into::into), "0");
                fill(is_upstream, &["M", "N", "K", "KL", "KU"], "128");
                fill(is_upstream && is_whole, &["incx", "incy"], "0");
                fill(is_upstream && is_whole, &["name"], "rocblas-bench");
                fill(is_old, &["initialization"], "hpl");
                fill(is_of_rocm_7, &["atomics_mode"], "atomics_not_allowed");
            }
            Library::Sparse => {
                fill(true, &["category"], "quick");
                fill(is_upstream && is_whole, &["M", "N", "K", "batch_count"], "-1");
                fill(
                    is_upstream && !has_vector_types,
                    &["a_type", "x_type", "y_type"],
                    &compute_type,
                );
                fill(is_upstream, &["b_type"], &a_type);
                fill(is_upstream, &["c_type"], &compute_type);
            }
        }
    }
}

/// It prints its strings even where they are empty.
pub fn is_from_rocblas_test(call: &Call) -> bool {
    call.get("known_bug_platforms") == Some("") || call.get("gpu_arch") == Some("")
}

/// A text from which `--from` makes this very record, with the same data. `None` if it is not of our common files.
pub fn self_contained(form: Option<&Form>, record: &Record) -> Option<String> {
    let (library, own) = (record.library(), record.schema);
    let common = &COMMON.schemas[library as usize];
    let added = common.first_added..;
    if own.columns != common.columns || own.defaults[added.clone()] != common.defaults[added] {
        return None;
    }
    let read = Vec::from_iter(
        declarations(form?, record, false)
            .iter()
            .map(|declaration| declaration.field),
    );
    let is_always_shown = |field: Field| {
        (library.descriptor().has_exact_layout && LAYOUT.contains(&field))
            || (ARGUMENTS.contains(&field) && read.contains(&field))
    };
    let defaults = COMMON.record(library as usize, common.defaults.clone());
    let shown = record
        .columns()
        .zip(defaults.columns())
        .filter(|((name, value), (_, default))| {
            value.to_string() != default.to_string() || name.parse().is_ok_and(is_always_shown)
        });
    Some(format!(
        "{{ {} }}",
        Vec::from_iter(shown.map(|((name, value), _)| format!("{name}: {value}"))).join(", ")
    ))
}
