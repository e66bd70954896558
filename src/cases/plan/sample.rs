//! Finds small, ordinary cases of each routine and type, which together show whether an installation computes.

use std::collections::BTreeMap;

use super::{Case, Plan};
use crate::api::param::Choice;
use crate::cases::cost;
use crate::data::generate::Pattern;
use crate::data::options::Batching;
use crate::harness::parameters::DeclaredFields;
use crate::harness::{Environment, declared_fields};
use crate::routines::{Form, split_bad_arg, types_of};
use crate::suite::expand::KNOWN_BUG;
use crate::suite::field::{Field, Role};
use crate::suite::library::Library;

/// The cost of the case that is preferred. Such a case is quick, but needs more than one wave of threads.
const PREFERRED_COST: f64 = 2000.0;
/// The highest cost of a case from outside the quick tier.
const MAX_COST: u64 = 100_000;

/// The cases that can stand for one variant of a routine, by their indices in the plan. The most ordinary is first.
pub struct Candidates {
    pub cases: Vec<usize>,
    /// True if they are bad-argument cases, which need every symbol of their routine, but compute little.
    pub are_bad_arg: bool,
}

/// The properties that make two cases run different code, which an installation may have or lack separately.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    form: Option<usize>,
    types: String,
    /// The width of the integers, for a bad-argument case.
    bad_arg_api: Option<i64>,
    /// The operations of a dense product. rocBLAS keeps the kernels of each pair in files of their own.
    operations: Option<[i64; 2]>,
}

/// How far a case is from the ideal one. The earlier fields matter more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_invalid: bool,
    oddities: usize,
    distance_in_cost: u64,
}

impl Plan {
    /// Returns the candidates for each routine and type among the selected cases, in the registry's order.
    ///
    /// They come from the quick tier if any of it is selected. Cases for which `may_meet_bug` is true rank lower.
    pub fn sample(&self, may_meet_bug: impl Fn(&Case) -> bool) -> Vec<Candidates> {
        let is_quick = |case: &Case| case.record.text(Field::Category) == "quick";
        let cases = || (0..self.len()).map(|index| (index, self.case(index)));
        let has_quick_tier = cases().any(|(_, case)| is_quick(&case));

        let mut variants = BTreeMap::<Variant, Vec<(Rank, usize)>>::new();
        for (index, case) in cases() {
            let Some(form) = case.target.form() else { continue };
            let is_in_tier = is_quick(&case) || !has_quick_tier;
            let is_risky = case.record.text(Field::Category) == KNOWN_BUG || case.record.flag(Field::Hmm);
            if !is_in_tier || is_risky || case.unconditional_skip_reason().is_some() {
                continue;
            }
            let declared = declared_fields(form, &case.record, case.given.is_some());
            let cost = cost::estimate(form, &declared, &case.record);
            if is_quick(&case) || cost <= MAX_COST {
                let rank = Rank {
                    is_invalid: !declared.is_valid,
                    oddities: oddities(&case, &declared) + usize::from(may_meet_bug(&case)),
                    distance_in_cost: (100.0 * (cost as f64 / PREFERRED_COST).log2().abs()) as u64,
                };
                let variant = variant_of(&case, form, &declared);
                variants.entry(variant).or_default().push((rank, index));
            }
        }

        let mut sample = Vec::new();
        for (variant, mut ranked) in variants {
            ranked.sort();
            sample.push(Candidates {
                cases: ranked.into_iter().map(|(_, index)| index).collect(),
                are_bad_arg: variant.bad_arg_api.is_some(),
            });
        }
        sample
    }
}

fn variant_of(case: &Case, form: &Form, declared: &DeclaredFields) -> Variant {
    let record = &case.record;
    let (_, is_bad_arg) = split_bad_arg(record.text(Field::Function));
    let is_dense_product = record.library() == Library::Blas
        && form.batching == Batching::Plain
        && !is_bad_arg
        && [Field::TransA, Field::TransB, Field::K]
            .iter()
            .all(|&field| declared.reads(field));
    let operations = [Field::TransA, Field::TransB].map(|field| record.choice_key(field).unwrap_or_default());
    Variant {
        form: case.target.form,
        types: types_of(record),
        bad_arg_api: is_bad_arg.then(|| record.int(Field::Api)),
        operations: is_dense_product.then_some(operations),
    }
}

/// Counts the ways in which a case computes less than an application would, or asks for something special.
fn oddities(case: &Case, declared: &DeclaredFields) -> usize {
    let record = &case.record;
    let defaults = record.defaults();
    let is_odd = |field: Field| match (field, field.role()) {
        (Field::Alpha, _) => !record.float(field).is_normal(),
        (Field::Filename, _) => record.matrix_name().is_some(),
        (Field::Pattern, _) => Pattern::of_key(record.int(field)) == Some(Pattern::NoEntries),
        (_, Role::Dimension) => record.int(field) < 2,
        (Field::Pivot | Field::Placement | Field::Threads | Field::Streams, _)
        | (_, Role::Execution | Role::UnusualCall | Role::Setting) => record.int(field) != defaults.int(field),
        _ => false,
    };
    let fields = declared.declared.iter().map(|declaration| declaration.field);
    fields.filter(|&field| is_odd(field)).count() + usize::from(case.environment() != Environment::USUAL)
}
