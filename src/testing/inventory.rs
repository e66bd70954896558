//! Lists the registry's routines, for `docs/routines.md`.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::cases::plan::{Plan, Selection};
use crate::cpu_backend::CpuBackend;
use crate::data::options::{Batching, PointerMode};
use crate::device::backend::BackendKind;
use crate::device::gpu::Device;
use crate::harness::{Harness, Instructions, Monitor, Settings, Stage};
use crate::routines::{Body, FORMS, read_rules, split_bad_arg, types_of};
use crate::suite::field::Field;
use crate::suite::filter::Filter;
use crate::suite::source::Input;
use crate::verdict::expectations::{Installation, LibraryExpectations};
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

/// Collects the names of the functions that cases call.
#[derive(Default)]
struct Calls(Mutex<BTreeSet<String>>);

impl Monitor for Calls {
    fn report_late_write(&self, _: crate::device::buffers::LateWrite) {}

    fn open_session(&self, _: PointerMode) {}

    fn enter(&self, _: Stage) {}

    fn calling(&self, line: &str) {
        let symbol = line.split_once('(').map_or(line, |(symbol, _)| symbol);
        self.0
            .lock()
            .expect("no thread panics with the lock")
            .insert(symbol.into());
    }

    fn take_output(&self) -> String {
        String::new()
    }
}

/// Runs one quick case of each routine, form and type on the CPU backend, to see what it calls.
pub fn routines() -> Vec<Row> {
    let inputs = built_in_suites().map(Input::Embedded).collect();
    let filter = Filter::new("quick/*:_/*/quick_*", None);
    let plan = Plan::build(&Selection {
        inputs,
        include_directories: Vec::new(),
        filter,
        library: None,
    })
    .expect("our suites expand");
    let device = Device::open(Arc::new(CpuBackend::default()), 0).expect("the host always opens");
    let machine = Installation {
        backend: BackendKind::Host,
        libraries: &[],
        device: &device.info,
        runner: "",
    };
    let library_expectations =
        LibraryExpectations::new(read_rules(&[]).expect("the built-in rules are valid"), machine);
    let harness = Harness::new(
        device,
        library_expectations,
        Settings {
            memory: u64::MAX,
            threads: 1,
            ..Settings::default()
        },
    );

    let mut rows = Vec::new();
    for forms in FORMS.chunk_by(|a, b| std::ptr::eq(a.routine, b.routine)) {
        let routine = forms[0].routine;
        let calls = Calls::default();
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
                harness
                    .run(form, record, &Instructions::default(), &calls)
                    .expect("our suites use built-in matrices");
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
            symbols: calls.0.into_inner().expect("no thread panics with the lock"),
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
