//! Decodes the name of a rocBLAS function into its routine, its batching, its types and its integer width.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::call::LoggedCall;
use super::{UnusableReason, pattern};
use crate::api::blas::log_format::type_label;
use crate::api::blas::{self, level1, level2};
use crate::api::function::Function;
use crate::api::function::{Variant, Width};
use crate::api::vendor::Vendor;
use crate::data::scalar::DataType;
use crate::routines;
use crate::routines::Routine;
use crate::suite::suggestion;

const PREFIX: &str = "rocblas_";

/// One exported function of rocBLAS.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub function: &'static Function,
    pub variant: Variant,
    pub routine: &'static Routine,
}

/// The functions that can be replayed, by their names without the prefix, which rocBLAS leaves out of some.
static SYMBOLS: LazyLock<FxHashMap<String, Symbol>> = LazyLock::new(|| {
    let mut symbols = FxHashMap::default();
    for function in blas::all() {
        let Some(routine) = routines::find_by_blas_function(function).filter(|routine| routine.log.is_replayable)
        else {
            continue;
        };
        for variant in function.variants() {
            for name in function.symbols(Vendor::Amd, variant) {
                symbols.insert(
                    name.replace(PREFIX, ""),
                    Symbol {
                        function,
                        variant,
                        routine,
                    },
                );
            }
        }
    }
    symbols
});

/// A name with the batching before the type letter, as the logs write trsm's: `rocblas_batched_strsm_64`.
static BATCHING_FIRST: LazyLock<Regex> = LazyLock::new(|| pattern("^((?:strided_)?batched)_(.trsm)"));

impl Symbol {
    /// Returns the function that a log calls `name`.
    pub fn find(name: &str) -> Result<Self, UnusableReason> {
        let bare = name.trim_start_matches(PREFIX);
        let reordered = BATCHING_FIRST.replace(bare, "${2}_${1}");
        SYMBOLS
            .get(&*reordered)
            .copied()
            .ok_or_else(|| UnusableReason::UnknownFunction {
                name: name.into(),
                suggestion: suggestion(bare, SYMBOLS.keys().map(String::as_str)),
            })
    }

    /// Sets the fields of `call` that the function's name implies.
    pub fn describe(self, call: &mut LoggedCall) {
        let Variant { ty, batching, width } = self.variant;
        call.set("function", &batching.spell(self.routine.name));
        if width == Width::Bits64 {
            call.set("api", "C_64");
        }
        if !self.function.is_typed() {
            return;
        }
        let is = |function: &Function| std::ptr::eq(self.function, function);
        let b_type = if is(&level1::SCAL_BY_REAL) { ty.real_part() } else { ty };
        let c_type = if is(&level2::GEMV_TO_FLOAT) {
            DataType::F32
        } else if is(&level1::ROT_BY_REAL) {
            ty.real_part()
        } else {
            ty
        };
        call.set("a_type", type_label(ty));
        call.set("b_type", type_label(b_type));
        call.set("c_type", type_label(c_type));
    }
}

/// Returns whether a function only manages a handle or a stream, and so gives no case.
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
