//! Turns a logged call into a test entry on our common suites, with a remark wherever the two may differ.

use super::UnusableReason;
use super::call::{ARGUMENTS, LoggedCall, Notation};
use super::printed_record::{Printer, is_from_rocblas_test};
use super::{bench, logged_call_defaults};
use crate::harness::declarations;
use crate::routines;
use crate::routines::{FORMS, Form};
use crate::suite::field::Field::{self, AtomicsMode, Flags};
use crate::suite::field::IGNORED_FIELDS;
use crate::suite::library::Library;
use crate::suite::portable::COMMON;
use crate::suite::record::{Catalog, Record};
use crate::suite::suggestion;

/// The keys that change no call of a logged case, beside the fields that every suite may ignore.
const IGNORED_KEYS: [&str; 8] = [
    "scan",
    "scan_2",
    "os_flags",
    "gpu_arch",
    "composite_compute_type",
    "any_stride",
    "incb",
    "incd",
];

/// A logged call as an item of a suite's `Tests`.
pub struct TestEntry {
    pub library: Library,
    /// The item's text.
    pub yaml: String,
    /// The ways in which the case may differ from the logged call.
    pub remarks: Vec<String>,
    /// The program that is assumed to have printed the record, or `None` for a call that rocBLAS logged.
    printer: Option<Printer>,
    /// The value of each column of the library's common schema.
    words: Vec<u64>,
    /// A flag for each column, which is true if `yaml` gives that column.
    is_stated: Vec<bool>,
}

/// Makes test entries. It holds the common schemas, and the strings that the entries refer to.
pub struct EntryBuilder {
    catalog: Catalog,
}

impl EntryBuilder {
    pub fn new() -> Self {
        Self {
            catalog: COMMON.clone(),
        }
    }

    /// Returns the test entry for `call`. `name` is the name that the log gives the case, if any.
    pub fn build(&mut self, call: &LoggedCall, name: Option<&str>) -> Result<TestEntry, UnusableReason> {
        let form = form_of(call, name)?;
        match call.notation {
            Notation::Record(_) => self.build_from_record(form, call, name),
            Notation::Trace | Notation::Bench | Notation::Profile | Notation::TensileProblem => {
                self.build_from_call(form, call)
            }
        }
    }

    /// Returns the entry for a `GetParam()` record, whose missing fields depend on which program printed it.
    fn build_from_record(
        &mut self,
        form: &Form,
        call: &LoggedCall,
        name: Option<&str>,
    ) -> Result<TestEntry, UnusableReason> {
        let library = form.routine.library;
        let is_complete = name.is_some() || is_from_rocblas_test(call);
        let mut readings = Vec::new();
        for &printer in Printer::candidates(call, library) {
            let mut filled = call.clone();
            printer.fill(&mut filled, library, is_complete);
            readings.push(TestEntry {
                printer: Some(printer),
                ..self.convert(library, &filled)?
            });
        }
        // The name shows most of the values that the record leaves out, and so tells which reading is right.
        let fitting = readings
            .iter()
            .position(|entry| name.is_none_or(|name| self.has_name(form, entry, name)));
        let mut entry = readings.swap_remove(fitting.unwrap_or(0));
        if fitting.is_none() {
            entry
                .remarks
                .push("the record does not match the name in the log, so it may be of another case".into());
        }
        if !is_complete {
            let lacking = self
                .read_fields(form, &entry)
                .into_iter()
                .filter(|field| ARGUMENTS.contains(field));
            entry.remarks.extend(remarks_on_missing(lacking, call));
        }
        Ok(self.with_yaml(entry))
    }

    /// Returns the entry for a call in one of rocBLAS's logs.
    fn build_from_call(&mut self, form: &Form, call: &LoggedCall) -> Result<TestEntry, UnusableReason> {
        let routine = form.routine;
        let mut call = call.clone();
        let mut remarks = logged_call_defaults::complete(&routine.log, &mut call);
        let mut filled = call.clone();
        filled.set_if_absent("atomics_mode", "atomics_not_allowed");
        // The profile log of syrk_ex has no `uplo`.
        filled.set_if_absent("uplo", "U");
        if call.notation == Notation::Bench {
            for (keys, value) in bench::DEFAULTS {
                for key in keys {
                    filled.set_if_absent(key, value);
                }
            }
        }
        let mut entry = self.convert(Library::Blas, &filled)?;
        let declared = self.read_fields(form, &entry);
        self.reset_unread_fields(&mut entry, &declared);
        if call.notation == Notation::Bench {
            let mut record = self.record(&entry);
            for field in bench::raise_layout(routine, &call, &mut record) {
                if declared.contains(&field) {
                    remarks.push(format!("`{field}` is too small, and is raised as by rocblas-bench"));
                }
            }
            entry.words = record.words().into();
        }
        let is_argument = |field: &Field| {
            ARGUMENTS.contains(field) || *field == AtomicsMode || (*field == Flags && routine.log.has_flags_argument)
        };
        remarks.extend(remarks_on_missing(declared.into_iter().filter(is_argument), &call));
        entry.remarks.extend(remarks);
        Ok(self.with_yaml(entry))
    }

    /// Gives the fields that the routine does not read their defaults, so that they cannot tell equal calls apart.
    fn reset_unread_fields(&self, entry: &mut TestEntry, declared: &[Field]) {
        let schema = &self.catalog.schemas[entry.library as usize];
        for (slot, column) in schema.columns.iter().enumerate() {
            let is_label = ["function", "category", "name"].contains(&&*column.name) || column.name.ends_with("_type");
            if !is_label && !column.name.parse().is_ok_and(|field| declared.contains(&field)) {
                entry.is_stated[slot] = false;
                entry.words[slot] = schema.defaults[slot];
            }
        }
    }

    /// Parses the values of `call` into an entry that has no text yet.
    fn convert(&mut self, library: Library, call: &LoggedCall) -> Result<TestEntry, UnusableReason> {
        let Catalog { schemas, strings } = &mut self.catalog;
        let schema = &schemas[library as usize];
        let mut entry = TestEntry {
            library,
            yaml: String::new(),
            remarks: Vec::new(),
            printer: None,
            words: schema.defaults.clone(),
            is_stated: vec![false; schema.columns.len()],
        };
        for (key, value) in &call.fields {
            if IGNORED_KEYS.contains(&key.as_str()) || IGNORED_FIELDS.contains(&key.as_str()) {
                continue;
            }
            let Some(slot) = schema.slot_named(key) else {
                let nearest = suggestion(key, schema.columns.iter().map(|column| column.name.as_str()));
                entry
                    .remarks
                    .push(format!("the unknown key `{key}` is ignored{nearest}"));
                continue;
            };
            let value = match (key.as_str(), value.as_str()) {
                // Early versions of rocblas-test print the number.
                ("initialization", "trig_float" | "222" | "333") => "hpl",
                ("initialization", "111") => "rand_int",
                ("initialization", "rand_int_zero_one" | "denorm" | "denorm2" | "zero") => "rand_int",
                (_, value) => value,
            };
            entry.words[slot] = schema.columns[slot].read(value, library, strings)?;
            entry.is_stated[slot] = true;
        }
        Ok(entry)
    }

    fn record(&self, entry: &TestEntry) -> Record<'_> {
        self.catalog.record(entry.library as usize, entry.words.clone())
    }

    /// Returns the fields that the routine reads of `entry`.
    fn read_fields(&self, form: &Form, entry: &TestEntry) -> Vec<Field> {
        declarations(form, &self.record(entry), false)
            .iter()
            .map(|declaration| declaration.field)
            .collect()
    }

    /// Returns `entry` with its stated fields written as YAML.
    fn with_yaml(&self, entry: TestEntry) -> TestEntry {
        let record = self.record(&entry);
        let stated = record
            .columns()
            .zip(&entry.is_stated)
            .filter(|(_, is_stated)| **is_stated);
        let pairs: Vec<_> = stated.map(|((name, value), _)| format!("{name}: {value}")).collect();
        TestEntry {
            yaml: format!("{{{}}}", pairs.join(", ")),
            ..entry
        }
    }

    /// Returns whether `name` ends with the parameters of `entry`, with or without a `_tN` after them.
    fn has_name(&self, form: &Form, entry: &TestEntry, name: &str) -> bool {
        let mut parameters = String::new();
        let record = self.record(entry);
        routines::write_name(Some(form), &record, &mut parameters);
        let numbered = name
            .rsplit_once("_t")
            .filter(|(_, number)| number.parse::<u32>().is_ok());
        // Early versions of rocblas-test did not put the test's `name` first.
        let label = format!("{}_", record.text(Field::Name));
        let early = format!("/{}", parameters.strip_prefix(&label).unwrap_or(&parameters));
        let fits = |name: &str| name.ends_with(&parameters) || name.ends_with(&early);
        fits(name) || numbered.is_some_and(|(stem, _)| fits(stem))
    }

    /// Returns whether a suite's `case` makes the same calls as a logged record.
    ///
    /// `entry` is what [`Self::build`] made of that record, if it succeeded.
    pub fn is_same(
        &mut self,
        form: Option<&Form>,
        case: &Record,
        call: &LoggedCall,
        entry: Option<&TestEntry>,
    ) -> bool {
        if matches!(&call.notation, Notation::Record(text) if *text == case.to_string()) {
            return true;
        }
        // This program prints a record exactly as the comparison above does, so any difference is a real one.
        if entry.is_some_and(|entry| entry.printer == Some(Printer::Ours)) {
            return false;
        }
        let declared = form.map(|form| declarations(form, case, false)).unwrap_or_default();
        declared
            .iter()
            .all(|declaration| self.has_same_value(declaration.field, case, call, entry))
    }

    /// Returns whether `field` has the same value in a suite's `case` as the logged record gives or implies.
    fn has_same_value(&mut self, field: Field, case: &Record, call: &LoggedCall, entry: Option<&TestEntry>) -> bool {
        let Some(slot) = case.schema.slot(field) else {
            return true;
        };
        match (call.get(field.into()), entry) {
            (Some(logged), _) if field == Field::Filename => logged == case.text(field),
            (Some(logged), _) => {
                let word = case.schema.columns[slot].read(logged, case.library(), &mut self.catalog.strings);
                word.is_ok_and(|word| word == case.words()[slot])
            }
            (None, Some(entry)) if field != AtomicsMode => {
                let implied = self.record(entry);
                let is_implied = implied.schema.slot(field).is_some_and(|slot| entry.is_stated[slot]);
                let expected = if is_implied {
                    implied.value(field)
                } else {
                    case.defaults().value(field)
                };
                expected.to_string() == case.value(field).to_string()
            }
            (None, _) => true,
        }
    }
}

/// Returns a remark for each of `fields` that `call` lacks.
fn remarks_on_missing(fields: impl Iterator<Item = Field>, call: &LoggedCall) -> impl Iterator<Item = String> {
    let absent = fields.filter(|&field| !call.has(field.into()));
    absent.map(|field| format!("the log lacks `{field}`, so a default is taken"))
}

/// Returns the form that `call` is for.
///
/// Both libraries have a `rot`. The group in the case's name tells which one is meant, or else the keys of the record
/// do. The name's shape comes last, because early versions of rocblas-test named their cases as hipsparse-test does.
fn form_of(call: &LoggedCall, name: Option<&str>) -> Result<&'static Form, UnusableReason> {
    let function = call.function();
    let libraries = match call.notation {
        Notation::Record(_) => Library::ALL,
        Notation::Trace | Notation::Bench | Notation::Profile | Notation::TensileProblem => &[Library::Blas],
    };
    let known_keys = |form: &&Form| {
        let schema = &COMMON.schemas[form.routine.library as usize];
        call.fields
            .iter()
            .filter(|(key, _)| schema.slot_named(key).is_some())
            .count()
    };
    let likelihood = |form: &&Form| {
        let has_group = name.is_some_and(|name| name.split(['.', '/']).any(|part| part == form.routine.group));
        let has_shape = name.is_none_or(|name| form.routine.library.could_name(name));
        (has_group, known_keys(form), has_shape)
    };
    let forms = libraries
        .iter()
        .filter_map(|&library| routines::find(library, function));
    forms.map(|form| &FORMS[form]).max_by_key(likelihood).ok_or_else(|| {
        let candidates = FORMS.iter().filter(|form| libraries.contains(&form.routine.library));
        UnusableReason::UnknownFunction {
            name: function.into(),
            suggestion: suggestion(function, candidates.map(|form| form.name.as_str())),
        }
    })
}
