//! Where a call in any of rocBLAS's three logs means something else than the same keys in a suite.

use super::call::{Call, Notation};

/// Makes `call` a test of `routine`. Gives remarks on what the log leaves in doubt.
pub fn complete(routine: &str, call: &mut Call) -> Vec<String> {
    let mut remarks = Vec::new();
    call.set("category", "quick");
    call.set("name", "logged");
    if !routine.ends_with("_ex") {
        complete_types(routine, call);
    }
    for [real, imaginary] in [["alpha", "alphai"], ["beta", "betai"]] {
        // It stands for a null pointer, and in a suite would mean 0.
        if call.get(real).is_some_and(|value| value.to_lowercase().contains("nan")) {
            call.take(real);
            call.take(imaginary);
        }
        if call.notation == Notation::Profile && call.get(real).is_some_and(|value| value.parse() == Ok(2.0)) {
            remarks.push(format!(
                "a profile has 2 for any `{real}` but 0, 1 and -1, so 2 is taken"
            ));
        }
    }
    match routine {
        // An inverse is laid out as A is, unless a case says otherwise.
        "trtri" => {
            for (of_a, own) in [("lda", "ldinvA"), ("stride_a", "stride_invA")] {
                if !call.tells_apart(of_a, own) {
                    call.take(own);
                }
            }
        }
        "gemm_ex" if call.tells_apart("ldc", "ldd") || call.tells_apart("stride_c", "stride_d") => {
            call.set("outofplace", "true")
        }
        "trmm" if call.tells_apart("ldb", "ldc") || call.tells_apart("stride_b", "stride_c") => {
            call.set("outofplace", "true")
        }
        "trmm" if !call.has("outofplace") => {
            copy_if_absent(call, "ldb", "ldc");
            copy_if_absent(call, "stride_b", "stride_c");
        }
        "trsv" | "trmv" | "tbmv" | "tpmv" if call.has("M") && !call.has("N") => {
            copy_if_absent(call, "M", "N");
            remarks.push("`M` is taken for the order of the matrix, as before ROCm 6".into());
        }
        _ => {}
    }
    if ["gemm_ex", "trmm"].contains(&routine) && call.notation != Notation::Trace && !call.has("outofplace") {
        remarks.push("only a trace says whether the result has an array of its own, so it is computed in place".into());
    }
    remarks
}

fn copy_if_absent(call: &mut Call, from: &str, to: &str) {
    if let Some(value) = call.get(from).map(String::from) {
        call.set_if_absent(to, &value);
    }
}

/// A function with a type letter has that type throughout, but for a few scalars and results.
fn complete_types(routine: &str, call: &mut Call) {
    let [a, b, c] = ["a_type", "b_type", "c_type"].map(|key| call.get(key).unwrap_or("f32_r").to_owned());
    let real = a.replace("_c", "_r");
    let real_if = |logged: &str| if logged.ends_with("_r") { &*real } else { &*a };
    let [b, c, compute] = match routine {
        "scal" => [real_if(&b), &a, &a],
        "rot" => [&real, real_if(&c), real_if(&c)],
        "rotg" => [&*real, &a, &a],
        "gemv" if a.ends_with("f16_r") => [&a, &c, "f32_r"],
        _ => [&*a; 3],
    };
    for (key, label) in [("b_type", b), ("c_type", c), ("d_type", c), ("compute_type", compute)] {
        call.set(key, label);
    }
}
