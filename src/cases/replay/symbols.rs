//! What the name of a rocBLAS function says of its call: the routine, the batching, the types and the integer width.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Call, Problem, pattern};
use crate::api::blas::{self, level1, level2};
use crate::api::function::{Function, Variant, Width};
use crate::api::vendor::Vendor;
use crate::data::scalar::DataType;
use crate::suite::suggestion;

pub const PREFIX: &str = "rocblas_";

#[derive(Clone, Copy)]
pub struct Symbol {
    pub function: &'static Function,
    pub variant: Variant,
}

/// Without their prefix, which rocBLAS leaves out of some.
static SYMBOLS: LazyLock<FxHashMap<String, Symbol>> = LazyLock::new(|| {
    let mut symbols = FxHashMap::default();
    for function in blas::all().filter(|function| function.takes(blas::BATCH_COUNT) || function.name.ends_with("_ex")) {
        for variant in function.variants() {
            let names = function.symbols(Vendor::Amd, variant);
            symbols.extend(
                names
                    .iter()
                    .map(|name| (name.replace(PREFIX, ""), Symbol { function, variant })),
            );
        }
    }
    // Its sizes are arrays, of which a log has only the addresses.
    symbols.retain(|name: &String, _| !name.contains("grouped"));
    symbols
});

static TRSM: LazyLock<Regex> = LazyLock::new(|| pattern("^((?:strided_)?batched)_(.trsm)"));

impl Symbol {
    pub fn find(name: &str) -> Result<Self, Problem> {
        let bare = name.trim_start_matches(PREFIX);
        // The logs put trsm's batching first: `rocblas_batched_strsm_64`.
        let reordered = TRSM.replace(bare, "${2}_${1}");
        SYMBOLS
            .get(&*reordered)
            .copied()
            .ok_or_else(|| Problem::UnknownFunction {
                name: name.into(),
                suggestion: suggestion(bare, SYMBOLS.keys().map(String::as_str)),
            })
    }

    /// The plain form's name in a suite.
    pub fn routine(self) -> String {
        self.function
            .name
            .trim_start_matches(PREFIX)
            .replace('?', "")
            .replace("dotu", "dot")
    }

    pub fn describe(self, call: &mut Call) {
        let Self {
            function,
            variant: Variant { ty, batching, width },
        } = self;
        call.set("function", &batching.spell(&self.routine()));
        if width == Width::Bits64 {
            call.set("api", "C_64");
        }
        if !function.is_typed() {
            return;
        }
        let is = |other: &Function| std::ptr::eq(function, other);
        call.set("a_type", label(ty));
        call.set(
            "b_type",
            label(if is(&level1::SCAL_BY_REAL) { ty.real_part() } else { ty }),
        );
        let is_c_real = is(&level1::ROT_BY_REAL);
        let c_type = if is_c_real { ty.real_part() } else { ty };
        call.set(
            "c_type",
            label(if is(&level2::GEMV_TO_FLOAT) {
                DataType::F32
            } else {
                c_type
            }),
        );
    }
}

fn label(ty: DataType) -> &'static str {
    match ty {
        DataType::F16 => "f16_r",
        DataType::BF16 => "bf16_r",
        DataType::F64 => "f64_r",
        DataType::C32 => "f32_c",
        DataType::C64 => "f64_c",
        _ => "f32_r",
    }
}

/// Whether a function only manages a handle or a stream, and so is no case.
pub fn is_housekeeping(name: &str) -> bool {
    let verb = name.trim_start_matches(PREFIX).split('_').next().unwrap_or_default();
    [
        "create",
        "destroy",
        "set",
        "get",
        "query",
        "start",
        "stop",
        "is",
        "initialize",
        "status",
    ]
    .contains(&verb)
}
