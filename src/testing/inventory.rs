//! Lists the registry's routines, for `docs/routines.md`.

use std::collections::BTreeSet;

use crate::cases::call_finder::CallFinder;
use crate::cases::plan::{Plan, Selection};
use crate::data::options::Batching;
use crate::harness::Instructions;
use crate::routines::{Body, FORMS, read_rules, split_bad_arg, types_of};
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::source::Input;
use crate::verdict::rules::examples::built_in_suites;

/// One routine's row of the page.
pub struct Row {
    pub library: String,
    pub group: &'static str,
    /// The names of its forms, starting with the unbatched one.
    pub forms: Vec<&'static str>,
    /// The kinds of its forms, in words.
    pub batchings: String,
    /// The word that stands for it in case names, if that is not the name of each form.
    pub test_suite: Option<&'static str>,
    /// True if its cases run only in a worker that is started for them, so that `symbols` may lack their calls.
    pub needs_own_worker: bool,
    pub is_ours: bool,
    /// The reason why its cases never run, if they do not.
    pub skip: Option<&'static str>,
    /// The element types of its quick cases.
    pub types: BTreeSet<String>,
    /// The functions that its quick cases called.
    pub symbols: BTreeSet<String>,
}

/// Runs one quick case of each routine, form and type on the CPU backend, to see what it calls.
pub fn routines() -> Vec<Row> {
    let inputs = built_in_suites().map(Input::Embedded).collect();
    let filter = Filter::new("quick/*:_/*/quick_*", None);
    let plan = Plan::build(&Selection {
        filter,
        ..Selection::all_of(inputs)
    })
    .expect("our suites expand");
    let finder = CallFinder::new(read_rules(&[]).expect("the built-in rules are valid"));

    let mut rows = Vec::new();
    for forms in FORMS.chunk_by(|a, b| std::ptr::eq(a.routine, b.routine)) {
        let routine = forms[0].routine;
        let mut symbols = BTreeSet::new();
        let mut types = BTreeSet::new();
        let mut tried = BTreeSet::new();
        let mut needs_own_worker = false;
        for index in 0..plan.len() {
            let Some(form) = plan
                .target_of(index)
                .form()
                .filter(|form| std::ptr::eq(form.routine, routine))
            else {
                continue;
            };
            let record = plan.case(index).record;
            let is_bad_arg = split_bad_arg(record.text(Field::Function)).1;
            types.insert(types_of(&record));
            needs_own_worker |= (routine.environment)(&record).missing_variable().is_some();
            if tried.insert((&form.name, types_of(&record), record.int(Field::Api), is_bad_arg)) {
                let called = finder.symbols_called(form, record, &Instructions::default());
                symbols.extend(called.expect("our suites use built-in matrices"));
            }
        }
        rows.push(Row {
            library: routine.library.to_string(),
            group: routine.group,
            forms: forms.iter().map(|form| form.name.as_str()).collect(),
            batchings: describe(routine.forms),
            test_suite: routine.test_suite,
            needs_own_worker,
            is_ours: routine.is_ours,
            skip: if let Body::OutOfScope(reason) = routine.body {
                Some(reason)
            } else {
                None
            },
            types,
            symbols,
        });
    }
    rows
}

fn describe(batchings: &[Batching]) -> String {
    if batchings == Batching::ALL {
        return "all three".into();
    }
    let word = |batching: &Batching| match batching {
        Batching::Plain => "plain",
        Batching::Batched => "batched",
        Batching::Strided => "strided",
    };
    batchings.iter().map(word).collect::<Vec<_>>().join(", ")
}
