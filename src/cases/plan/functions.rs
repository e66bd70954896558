//! Selects cases by the C functions that they call, for `--function`.
//!
//! Sizes and data do not choose a function, so one dry run of a small problem answers for many cases.

use rustc_hash::{FxHashMap, FxHashSet};
use strum::VariantArray;

use super::editing::Step;
use super::{Case, Plan, naming_threads};
use crate::api;
use crate::api::vendor::Vendor;
use crate::cases::call_finder::CallFinder;
use crate::harness::Instructions;
use crate::harness::parameters::make_small_and_valid;
use crate::os::parallel::parallel_map;
use crate::routines::Form;
use crate::suite::field::{Field, Role};
use crate::suite::filter::Glob;
use crate::suite::library::Library;
use crate::suite::record::{FieldValue, Record};
use crate::suite::suggestion;
use crate::verdict::rules::Rules;

/// A pattern of `--function` that matches no function in the table.
#[derive(Debug, thiserror::Error)]
#[error("--function {pattern}: this program calls no such function of the libraries{suggestion}")]
pub struct UnknownFunction {
    pattern: String,
    suggestion: String,
}

/// The functions that `--function` asks for.
#[derive(Default)]
struct Wanted {
    /// Their names in the CPU backend, which are AMD's.
    symbols: FxHashSet<String>,
    libraries: FxHashSet<Library>,
}

impl Wanted {
    /// Adds the functions that either vendor exports under a name that matches `pattern`.
    fn add(&mut self, pattern: &str) -> Result<(), UnknownFunction> {
        let glob = Glob::new(pattern.trim());
        let mut is_known = false;
        for function in api::all() {
            let Some(library) = function.api.family() else { continue };
            for variant in function.variants() {
                let [amd, nvidia] = [Vendor::Amd, Vendor::Nvidia].map(|vendor| function.symbols(vendor, variant));
                if amd.iter().chain(&nvidia).any(|symbol| glob.matches(symbol)) {
                    is_known = true;
                    self.symbols.extend(amd);
                    self.libraries.insert(library);
                }
            }
        }
        if is_known {
            return Ok(());
        }
        let is_of_a_library =
            |symbol: &&str| api::function_exported_as(symbol).is_some_and(|function| function.api.family().is_some());
        let mut suggestion = suggestion(pattern, api::symbols().filter(is_of_a_library));
        if suggestion.is_empty() {
            suggestion = "; give a whole C name or a glob, such as hipsparseSpMV or 'rocblas_?gemm'".into();
        }
        let pattern = pattern.into();
        Err(UnknownFunction { pattern, suggestion })
    }
}

impl Plan {
    /// Keeps the cases that call a function which one of `patterns` matches.
    pub fn keep_callers_of(&mut self, patterns: &[String], rules: &'static Rules) -> Result<(), UnknownFunction> {
        let mut wanted = Wanted::default();
        for pattern in patterns {
            wanted.add(pattern)?;
        }
        let small_problem = |case: &Case| {
            let form = case.target.form()?;
            let may_call = wanted.libraries.contains(&case.target.library) && form.accepts(&case.record);
            may_call.then(|| (form, self.catalog.packed(&small_record(&case.record))))
        };
        let mut problems: FxHashMap<Vec<u8>, (&Form, Vec<u32>)> = FxHashMap::default();
        for &packed_case in &self.cases {
            if let Some((form, packed)) = small_problem(&self.unpack(packed_case)) {
                let (_, starts) = problems.entry(packed).or_insert((form, Vec::new()));
                starts.push(packed_case.start);
            }
        }

        let problems: Vec<_> = problems.into_iter().collect();
        let dry_run = Instructions {
            is_dry: true,
            ..Instructions::default()
        };
        let threads = naming_threads();
        let callers = parallel_map(0..threads, threads, |thread| {
            let finder = CallFinder::new(rules);
            let mut callers: Vec<u32> = Vec::new();
            for (packed, (form, starts)) in problems.iter().skip(thread).step_by(threads) {
                let called = finder.symbols_called(form, self.catalog.unpack(packed).0, &dry_run);
                if called.iter().flatten().any(|symbol| wanted.symbols.contains(symbol)) {
                    callers.extend(starts);
                }
            }
            callers
        });
        self.keep_starts(callers.into_iter().flatten().collect());
        self.steps.push(Step::Function);
        Ok(())
    }
}

/// Returns a small valid problem that calls the same functions as `record`, on any machine.
fn small_record<'a>(record: &Record<'a>) -> Record<'a> {
    let mut small = record.defaults();
    make_small_and_valid(&mut small);
    for &field in Field::VARIANTS {
        let is_kept = match (field, field.role()) {
            (Field::Function | Field::Pivot, _) | (_, Role::Step) => true,
            // These ask something of the machine.
            (Field::Devices | Field::Hmm | Field::UseHipblaslt, _) => false,
            (_, role) => matches!(
                role,
                Role::ElementType | Role::Option | Role::Execution | Role::UnusualCall | Role::Setting
            ),
        };
        // A letter that a suite leaves out keeps the valid value that it has just been given.
        let is_left_out = matches!(record.value(field), FieldValue::Letter(_)) && record.choice_key(field).is_none();
        if is_kept && !is_left_out {
            small.set(field, record.int(field));
        }
    }
    small
}
