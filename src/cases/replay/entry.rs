//! From a logged call to a test of our common files, with a remark wherever the two may differ.

use super::call::{Call, Notation};
use super::printed::{Printer, is_from_rocblas_test};
use super::{Problem, bench, logged};
use crate::harness::declarations;
use crate::routines::{self, FORMS, Form};
use crate::suite::field::Field::{
    self, Alpha, AtomicsMode, BatchCount, Beta, Diag, Flags, Incx, Incy, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, M, N, Side,
    StrideA, StrideB, StrideC, StrideD, StrideX, StrideY, TransA, TransB, Uplo,
};
use crate::suite::library::Library;
use crate::suite::portable::COMMON;
use crate::suite::record::{Catalog, Record};
use crate::suite::suggestion;

/// The fields that a suite computes where a test leaves them out.
pub const LAYOUT: [Field; 10] = [Lda, Ldb, Ldc, Ldd, StrideA, StrideB, StrideC, StrideD, StrideX, StrideY];
/// Those whose absence from a log gets a remark.
pub const ARGUMENTS: [Field; 25] = [
    M, N, K, Kl, Ku, Lda, Ldb, Ldc, Ldd, StrideA, StrideB, StrideC, StrideD, StrideX, StrideY, Incx, Incy, BatchCount,
    Alpha, Beta, TransA, TransB, Side, Uplo, Diag,
];
/// Upstream's fields that change no call.
const IDLE_KEYS: &str = "unit_check norm_check res_check timing flush_batch_count flush_memory_size cleanup scan os_flags \
    gpu_arch stochastic_rounding composite_compute_type formatB any_stride HMM devices";

pub struct Entry {
    pub library: Library,
    /// An item of `Tests`.
    pub test: String,
    pub remarks: Vec<String>,
    printer: Option<Printer>,
    words: Vec<u64>,
    /// By column, whether `test` gives it.
    is_stated: Vec<bool>,
}

pub struct Entries(Catalog);

impl Entries {
    pub fn new() -> Self {
        Self(COMMON.clone())
    }

    /// `name` is the one that the log gives the case.
    pub fn of(&mut self, call: &Call, name: Option<&str>) -> Result<Entry, Problem> {
        let form = form_of(call, name)?;
        if call.get("HMM").is_some_and(|value| !["0", "false"].contains(&value)) {
            return Err(Problem::Unsupported("managed memory"));
        }
        if call
            .get("devices")
            .is_some_and(|value| value.parse().is_ok_and(|devices: u32| devices > 1))
        {
            return Err(Problem::Unsupported("a case on several devices"));
        }
        match call.notation {
            Notation::Record(_) => self.of_record(form, call, name),
            Notation::Trace | Notation::Bench | Notation::Profile => self.of_call(form, call),
        }
    }

    fn of_record(&mut self, form: &Form, call: &Call, name: Option<&str>) -> Result<Entry, Problem> {
        let (library, is_whole) = (form.routine.library, name.is_some() || is_from_rocblas_test(call));
        let mut readings = Vec::new();
        for &printer in Printer::candidates(call, library) {
            let mut filled = call.clone();
            printer.fill(&mut filled, library, is_whole);
            readings.push(Entry {
                printer: Some(printer),
                ..self.convert(library, &filled)?
            });
        }
        // The name holds most of the values that the record leaves out.
        let fitting = readings
            .iter()
            .position(|entry| name.is_none_or(|name| self.has_name(form, entry, name)));
        let mut entry = readings.swap_remove(fitting.unwrap_or(0));
        if fitting.is_none() {
            entry
                .remarks
                .push("the record gives another name than the log's, and may be another case".into());
        }
        if !is_whole {
            let lacking = self
                .read_fields(form, &entry)
                .into_iter()
                .filter(|field| ARGUMENTS.contains(field));
            entry.remarks.extend(lacks(lacking, call));
        }
        Ok(self.written(entry))
    }

    fn of_call(&mut self, form: &Form, call: &Call) -> Result<Entry, Problem> {
        let (mut call, routine) = (call.clone(), form.routine.name);
        let mut remarks = logged::complete(routine, &mut call);
        let mut filled = call.clone();
        filled.set_if_absent("atomics_mode", "atomics_not_allowed");
        // The profile of syrk_ex lacks it.
        filled.set_if_absent("uplo", "U");
        for (keys, value) in bench::DEFAULTS.iter().filter(|_| call.notation == Notation::Bench) {
            keys.iter().for_each(|key| filled.set_if_absent(key, value));
        }
        let mut entry = self.convert(Library::Blas, &filled)?;
        let (read, schema) = (self.read_fields(form, &entry), &self.0.schemas[Library::Blas as usize]);
        // What the routine does not read must not tell equal calls apart.
        for (slot, column) in schema.columns.iter().enumerate() {
            let is_label = ["function", "category", "name"].contains(&&*column.name) || column.name.ends_with("_type");
            if !is_label && !column.name.parse().is_ok_and(|field| read.contains(&field)) {
                (entry.is_stated[slot], entry.words[slot]) = (false, schema.defaults[slot]);
            }
        }
        if call.notation == Notation::Bench {
            let mut record = self.record(&entry);
            let raised = bench::raise_layout(routine, &call, &mut record).into_iter();
            let raised = raised.filter(|field| read.contains(field));
            remarks.extend(raised.map(|field| format!("`{field}` is too small, and is raised as by rocblas-bench")));
            entry.words = record.words().into();
        }
        let is_argument = |field: &Field| {
            ARGUMENTS.contains(field) || *field == AtomicsMode || (*field == Flags && routine == "gemm_ex")
        };
        entry.remarks.extend(
            remarks
                .into_iter()
                .chain(lacks(read.into_iter().filter(is_argument), &call)),
        );
        Ok(self.written(entry))
    }

    fn convert(&mut self, library: Library, call: &Call) -> Result<Entry, Problem> {
        let Catalog { schemas, strings } = &mut self.0;
        let schema = &schemas[library as usize];
        let (words, is_stated) = (schema.defaults.clone(), vec![false; schema.columns.len()]);
        let mut entry = Entry {
            library,
            test: String::new(),
            remarks: Vec::new(),
            printer: None,
            words,
            is_stated,
        };
        for (key, value) in call
            .fields
            .iter()
            .filter(|(key, _)| !IDLE_KEYS.split_whitespace().any(|own| own == key))
        {
            let Some(slot) = schema.slot_named(key) else {
                let nearest = suggestion(key, schema.columns.iter().map(|column| column.name.as_str()));
                entry
                    .remarks
                    .push(format!("the unknown key `{key}` is ignored{nearest}"));
                continue;
            };
            let value = match (key.as_str(), value.as_str()) {
                ("initialization", "trig_float") => "hpl",
                ("initialization", "rand_int_zero_one" | "denorm" | "denorm2" | "zero") => "rand_int",
                (_, value) => value,
            };
            (entry.words[slot], entry.is_stated[slot]) = (schema.columns[slot].read(value, library, strings)?, true);
        }
        Ok(entry)
    }

    fn record(&self, entry: &Entry) -> Record<'_> {
        self.0.record(entry.library as usize, entry.words.clone())
    }

    fn read_fields(&self, form: &Form, entry: &Entry) -> Vec<Field> {
        declarations(form, &self.record(entry), false)
            .iter()
            .map(|declaration| declaration.field)
            .collect()
    }

    fn written(&self, entry: Entry) -> Entry {
        let record = self.record(&entry);
        let stated = record
            .columns()
            .zip(&entry.is_stated)
            .filter(|(_, is_stated)| **is_stated);
        let pairs = Vec::from_iter(stated.map(|((name, value), _)| format!("{name}: {value}")));
        Entry {
            test: format!("{{{}}}", pairs.join(", ")),
            ..entry
        }
    }

    fn has_name(&self, form: &Form, entry: &Entry, name: &str) -> bool {
        let mut own = String::new();
        routines::write_name(Some(form), &self.record(entry), &mut own);
        let without_twin = name.rsplit_once("_t").filter(|(_, twin)| twin.parse::<u32>().is_ok());
        name.ends_with(&own) || without_twin.is_some_and(|(stem, _)| stem.ends_with(&own))
    }

    /// Whether a suite's case makes the calls of a logged record. `entry` is of that record, if it has one.
    pub fn is_same(&mut self, form: Option<&Form>, case: &Record, call: &Call, entry: Option<&Entry>) -> bool {
        if matches!(&call.notation, Notation::Record(text) if *text == case.to_string()) {
            return true;
        }
        if entry.is_some_and(|entry| entry.printer == Some(Printer::Ours)) {
            return false;
        }
        let read = form.map(|form| declarations(form, case, false)).unwrap_or_default();
        read.iter()
            .filter_map(|own| Some((own.field, case.schema.slot(own.field)?)))
            .all(|(field, slot)| {
                let word = case.words()[slot];
                match (call.get(field.into()), entry) {
                    (Some(logged), _) if field == Field::Filename => logged == case.text(field),
                    (Some(logged), _) => {
                        case.schema.columns[slot]
                            .read(logged, case.library(), &mut self.0.strings)
                            .ok()
                            == Some(word)
                    }
                    (None, Some(entry)) if field != AtomicsMode => {
                        let implied = self.record(entry);
                        let is_implied = implied.schema.slot(field).is_some_and(|own| entry.is_stated[own]);
                        let expected = if is_implied {
                            implied.value(field)
                        } else {
                            case.defaults().value(field)
                        };
                        expected.to_string() == case.value(field).to_string()
                    }
                    (None, _) => true,
                }
            })
    }
}

fn lacks(fields: impl Iterator<Item = Field>, call: &Call) -> impl Iterator<Item = String> {
    let absent = fields.filter(|&field| !call.has(field.into()));
    absent.map(|field| format!("the log lacks `{field}`, so a default is taken"))
}

/// Both libraries have a `rot`. The case's name tells which, or else its keys.
fn form_of(call: &Call, name: Option<&str>) -> Result<&'static Form, Problem> {
    let function = call.function();
    let could_be = |library: &&Library| match call.notation {
        Notation::Record(_) => name
            .filter(|name| name.contains('.'))
            .is_none_or(|name| library.could_name(name)),
        Notation::Trace | Notation::Bench | Notation::Profile => **library == Library::Blas,
    };
    let known_keys = |form: &&Form| {
        let schema = &COMMON.schemas[form.routine.library as usize];
        call.fields
            .iter()
            .filter(|(key, _)| schema.slot_named(key).is_some())
            .count()
    };
    let forms = Library::ALL
        .iter()
        .filter(could_be)
        .filter_map(|&library| routines::find(library, function));
    forms
        .map(|form| &FORMS[form])
        .max_by_key(known_keys)
        .ok_or_else(|| Problem::UnknownFunction {
            name: function.into(),
            suggestion: suggestion(function, FORMS.iter().map(|form| form.name.as_str())),
        })
}
