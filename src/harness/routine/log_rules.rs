//! What is special about a routine in rocBLAS's trace, bench and profile logs.
//!
//! These types only state facts. `cases::replay` applies them when it turns a logged call into a case.

use crate::data::options::Batching;

/// The ways in which a routine's logged calls differ from its prototype, or from the same keys in a suite.
#[derive(Clone, Copy)]
pub struct LogRules {
    /// False if a log does not hold enough to repeat a call.
    pub is_replayable: bool,
    /// A second name that the routine's C functions go by, without prefix and type letter.
    pub function_alias: Option<&'static str>,
    /// The rule that completes a call's types, or `None` if the log states them all.
    pub types: Option<TypeRule>,
    /// Returns the argument lists that the trace log may have in place of the prototype's, the likeliest first.
    pub trace_layouts: fn(Batching) -> &'static [TraceLayout],
    /// The keys that show whether the result overwrites an input, if the caller may choose.
    pub out_of_place: Option<OutOfPlace>,
    /// Pairs of keys of which the first defaults to the second, and so is dropped if the two are equal.
    pub redundant_keys: &'static [(&'static str, &'static str)],
    /// True if releases before ROCm 6 logged the order of the matrix as `M`.
    pub had_order_in_m: bool,
    /// True if passing one vector as both x and y selects another kernel, which a suite asks for with `algo: 1`.
    pub has_same_vector_kernel: bool,
    /// True if rocblas-bench raises leading dimensions and strides that are too small, even those that are given.
    pub bench_raises_layout: bool,
    /// True if `flags` is an argument, so that a log which lacks it deserves a remark.
    pub has_flags_argument: bool,
}

impl LogRules {
    /// The rules for a function with a type letter, which is logged as it is declared.
    pub const DEFAULT: Self = Self {
        is_replayable: true,
        function_alias: None,
        types: Some(|types| [types.a; 3]),
        trace_layouts: |_| &[],
        out_of_place: None,
        redundant_keys: &[],
        had_order_in_m: false,
        has_same_vector_kernel: false,
        bench_raises_layout: false,
        has_flags_argument: false,
    };

    /// The rules for an `_ex` function, whose types are arguments.
    pub const EX: Self = Self {
        types: None,
        ..Self::DEFAULT
    };
}

/// A function that returns a case's `b_type`, `c_type` and `compute_type`, given the types of the logged call.
pub type TypeRule = for<'a> fn(LoggedTypes<'a>) -> [&'a str; 3];

/// The types of a logged call, as labels such as `f32_c`.
#[derive(Clone, Copy)]
pub struct LoggedTypes<'a> {
    pub a: &'a str,
    pub b: &'a str,
    pub c: &'a str,
    /// The real type with the precision of `a`.
    pub real_a: &'a str,
}

impl<'a> LoggedTypes<'a> {
    /// Returns the type of a scalar that was logged as `label`. It has the precision of `a`, and may be real.
    pub fn scalar(self, label: &str) -> &'a str {
        if label.ends_with("_r") { self.real_a } else { self.a }
    }
}

/// A list of arguments in the trace log that differs from the function's prototype.
#[derive(Clone, Copy)]
pub enum TraceLayout {
    /// The prototype's parameters without these.
    Without(&'static [&'static str]),
    /// The prototype's parameters without `batch_count`, and with an offset of 0 inserted at this position.
    OffsetWithoutBatchCount(usize),
    /// Exactly these parameters, separated by spaces.
    Exactly(&'static str),
}

/// The keys of an input and of the result that may overwrite it. Each pair has the input first.
#[derive(Clone, Copy)]
pub struct OutOfPlace {
    /// The two pointers, which only the trace log has.
    pub addresses: (&'static str, &'static str),
    /// The two leading dimensions, and the two strides.
    pub layout: [(&'static str, &'static str); 2],
    /// True if a call in place may be logged without the result's layout, which is then the input's.
    pub may_omit_result_layout: bool,
}
