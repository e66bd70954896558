//! A case that the search can change and run. It depends on nothing of its run, since it has its own seed and matrix.

use std::path::PathBuf;

use super::SourceRun;
use crate::cases::plan::Plan;
use crate::harness::fault_injection::InjectedFault;
use crate::harness::matrices::{self, Location};
use crate::harness::parameters::Declaration;
use crate::harness::{Instructions, declarations};
use crate::report::event::CaseId;
use crate::routines::Form;
use crate::run::{Job, instructions_for};
use crate::suite::field::Field;
use crate::suite::record::{FieldValue, Record};

/// The fields that a routine reads as the default of our common files, and not as 0, if a suite lacks them.
const DEFAULT_WHEN_ABSENT: [Field; 8] = [
    Field::Turns,
    Field::PointerModeHost,
    Field::PointerModeDevice,
    Field::Iters,
    Field::ColdIters,
    Field::UseHipblaslt,
    Field::FormatA,
    Field::CallPreprocess,
];

/// A self-contained version of a case.
#[derive(Clone)]
pub struct Candidate<'a> {
    /// The index in the plan of the case that this was made from.
    pub index: usize,
    pub form: &'static Form,
    /// The parameters, in the record of our own common file if that can hold them.
    pub record: Record<'a>,
    /// The seed of the case's data. `record` holds it too, if it has a field for it.
    pub seed: u64,
    /// The matrix's file, unless the matrix is generated or built in.
    pub matrix: Option<PathBuf>,
    /// The faults that are injected into the case.
    pub faults: Vec<InjectedFault>,
}

impl<'a> Candidate<'a> {
    /// Returns the case at `index` in the plan, with the seed, matrix and injected faults that it had in its run.
    pub fn of(run: &SourceRun<'a>, index: usize) -> Self {
        let case = run.plan.case(index);
        let settings = &run.options.settings;
        let form = case.target.form().expect("a case that ran has a routine");
        let common = run.built_in.record(&run.plan.catalog, case.target.library);
        let record = to_common_record(form, &case.record, common).unwrap_or_else(|| case.record.clone());
        let faults = instructions_for(&case, run.options, true).faults;
        let mut candidate = Self {
            index,
            form,
            record,
            seed: 0,
            matrix: None,
            faults,
        };
        candidate.set_seed(case.record.data_seed(settings.seed));
        if candidate.reads(Field::Filename) {
            let named = case
                .record
                .matrix_name()
                .and_then(|name| matrices::locate(name, &settings.matrix_directories));
            if let Some(given) = case.given {
                candidate.set_matrix(run, given.path.clone());
            } else if let Some(Location::File(path)) = named {
                candidate.set_matrix(run, path);
            }
        }
        candidate
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.record.set(Field::DataSeed, seed as i64);
    }

    pub fn set_matrix(&mut self, run: &SourceRun, path: PathBuf) {
        self.record.set(Field::Filename, run.built_in.loose_matrix);
        self.matrix = Some(path);
    }

    /// Returns the fields that the routine reads and the record has.
    pub fn declarations(&self) -> Vec<Declaration> {
        let mut declared = declarations(self.form, &self.record, false);
        declared.retain(|declaration| self.record.has(declaration.field));
        declared
    }

    pub fn reads(&self, field: Field) -> bool {
        self.declarations().iter().any(|declaration| declaration.field == field)
    }

    /// Returns the job that runs this candidate.
    pub fn job(&self, plan: &Plan) -> Job {
        let instructions = Instructions {
            faults: self.faults.clone(),
            matrix_file: self.matrix.clone(),
            ..Instructions::default()
        };
        Job {
            id: CaseId::first(self.index),
            instructions,
            variation: Some(plan.catalog.packed(&self.record)),
        }
    }
}

/// Copies the values of `record` into `common`, which holds the defaults of our common file. Returns `None` if the
/// routine could tell the two records apart.
fn to_common_record<'a>(form: &Form, record: &Record, mut common: Record<'a>) -> Option<Record<'a>> {
    let declared = declarations(form, record, false);
    let is_read = |field| declared.iter().any(|declaration| declaration.field == field);
    let fields: Vec<Field> = common.columns().filter_map(|(name, _)| name.parse().ok()).collect();
    for field in fields {
        let default = common.int(field);
        let keeps_default = !record.has(field) && (!is_read(field) || DEFAULT_WHEN_ABSENT.contains(&field));
        if field == Field::Initialization {
            common.set_data_kind(record.data_kind());
        } else if !keeps_default {
            match record.value(field) {
                FieldValue::Float(number) => common.set_float(field, number),
                _ => common.set(field, record.int(field)),
            }
        }
        match common.value(field) {
            FieldValue::Enum(_, None) if is_read(field) => return None,
            FieldValue::Enum(_, None) => common.set(field, default),
            _ => {}
        }
    }
    let is_lost = |declaration: &Declaration| !common.has(declaration.field) && record.flag(declaration.field);
    // A BLAS case's name shows whether its record has a `name`.
    let keeps_name = !record.library().descriptor().names_show_test_name || record.has(Field::Name);
    (form.accepts(&common) && keeps_name && !declared.iter().any(is_lost)).then_some(common)
}
