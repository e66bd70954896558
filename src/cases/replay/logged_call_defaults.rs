//! Completes a call from any of rocBLAS's three logs, where its keys mean something else than they would in a suite.

use super::call::{LoggedCall, Notation};
use crate::harness::routine::{LogRules, LoggedTypes, OutOfPlace, TypeRule};

/// Turns `call` into a test of the routine that `rules` belong to. Returns remarks on what the log leaves in doubt.
pub fn complete(rules: &LogRules, call: &mut LoggedCall) -> Vec<String> {
    let mut remarks = Vec::new();
    call.set("category", "quick");
    call.set("name", "logged");
    if let Some(rule) = rules.types {
        complete_types(rule, call);
    }
    for [real, imaginary] in [["alpha", "alphai"], ["beta", "betai"]] {
        // In a log, NaN stands for a null pointer. In a suite it would mean 0.
        if call.get(real).is_some_and(|value| value.to_lowercase().contains("nan")) {
            call.take(real);
            call.take(imaginary);
        }
        if call.notation == Notation::Profile && call.get(real).is_some_and(|value| value.parse() == Ok(2.0)) {
            remarks.push(format!(
                "a profile log shows 2 for any `{real}` other than 0, 1 and -1, so 2 is used"
            ));
        }
    }
    for &(key, default_key) in rules.redundant_keys {
        if !call.has_different(default_key, key) {
            call.take(key);
        }
    }
    if rules.had_order_in_m && call.has("M") && !call.has("N") {
        copy_if_absent(call, "M", "N");
        remarks.push("`M` is taken for the order of the matrix, as before ROCm 6".into());
    }
    if let Some(keys) = &rules.out_of_place {
        complete_placement(keys, call);
        if call.notation != Notation::Trace && !call.has("outofplace") {
            remarks.push("only a trace log shows whether a call is out of place, so it is replayed in place".into());
        }
    }
    remarks
}

/// Marks the call as out of place if its result is laid out differently from the input that it could overwrite.
fn complete_placement(keys: &OutOfPlace, call: &mut LoggedCall) {
    if keys
        .layout
        .iter()
        .any(|(input, result)| call.has_different(input, result))
    {
        call.set("outofplace", "true");
    } else if keys.may_omit_result_layout && !call.has("outofplace") {
        for (input, result) in keys.layout {
            copy_if_absent(call, input, result);
        }
    }
}

fn copy_if_absent(call: &mut LoggedCall, from: &str, to: &str) {
    if let Some(value) = call.get(from).map(String::from) {
        call.set_if_absent(to, &value);
    }
}

/// Sets every type of a call to a function with a type letter.
fn complete_types(rule: TypeRule, call: &mut LoggedCall) {
    let [a, b, c] = ["a_type", "b_type", "c_type"].map(|key| call.get(key).unwrap_or("f32_r").to_owned());
    let real_a = a.replace("_c", "_r");
    let [b, c, compute] = rule(LoggedTypes {
        a: &a,
        b: &b,
        c: &c,
        real_a: &real_a,
    });
    for (key, label) in [("b_type", b), ("c_type", c), ("d_type", c), ("compute_type", compute)] {
        call.set(key, label);
    }
}
