//! A case that depends on nothing of its run: it has its own seed and its own matrix.

use std::path::PathBuf;

use super::Origin;
use crate::cases::plan::Plan;
use crate::harness::fault_injection::Drill;
use crate::harness::matrices::{self, Location};
use crate::harness::parameters::Declaration;
use crate::harness::{Instructions, declarations};
use crate::report::event::CaseId;
use crate::routines::Form;
use crate::run::{Job, instructions_for};
use crate::suite::field::Field;
use crate::suite::record::{FieldValue, Record};

/// Where a suite lacks one of these, a routine takes what our common files have for a default, and not 0.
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

#[derive(Clone)]
pub struct Specimen<'a> {
    /// The place in the plan of the case that it was made from.
    pub index: usize,
    pub form: &'static Form,
    /// In our own common file's record, if that can hold it.
    pub record: Record<'a>,
    /// `record` holds this too, if it has a field for it.
    pub seed: u64,
    /// The file of its matrix, unless that is generated or built in.
    pub matrix: Option<PathBuf>,
    pub drills: Vec<Drill>,
}

impl<'a> Specimen<'a> {
    pub fn of(origin: &Origin<'a>, index: usize) -> Self {
        let (case, settings) = (origin.plan.case(index), &origin.options.settings);
        let form = case.target.form().expect("a case that ran has a routine");
        let own = origin.built_in.record(&origin.plan.catalog, case.target.library);
        let record = translated(form, &case.record, own).unwrap_or_else(|| case.record.clone());
        let drills = instructions_for(&case, origin.options, true).drills;
        let mut specimen = Self {
            index,
            form,
            record,
            seed: 0,
            matrix: None,
            drills,
        };
        specimen.set_seed(case.record.data_seed(settings.seed));
        let named = case
            .record
            .matrix_name()
            .and_then(|name| matrices::locate(name, &settings.matrix_directories));
        match (case.given, named) {
            _ if !specimen.reads(Field::Filename) => {}
            (Some(given), _) => specimen.set_matrix(origin, given.path.clone()),
            (None, Some(Location::File(path))) => specimen.set_matrix(origin, path),
            (None, Some(Location::Embedded(_)) | None) => {}
        }
        specimen
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.record.set(Field::DataSeed, seed as i64);
    }

    pub fn set_matrix(&mut self, origin: &Origin, path: PathBuf) {
        self.record.set(Field::Filename, origin.built_in.loose_matrix);
        self.matrix = Some(path);
    }

    pub fn declarations(&self) -> Vec<Declaration> {
        let mut declared = declarations(self.form, &self.record, false);
        declared.retain(|declaration| self.record.has(declaration.field));
        declared
    }

    pub fn reads(&self, field: Field) -> bool {
        self.declarations().iter().any(|declaration| declaration.field == field)
    }

    pub fn job(&self, plan: &Plan) -> Job {
        let (drills, matrix_file) = (self.drills.clone(), self.matrix.clone());
        let instructions = Instructions {
            drills,
            matrix_file,
            ..Instructions::default()
        };
        Job {
            id: CaseId::first(self.index),
            instructions,
            variation: Some(plan.catalog.packed(&self.record)),
        }
    }
}

/// `own`, which holds our common file's defaults, with the values of `record`. `None` if a routine could tell them apart.
fn translated<'a>(form: &Form, record: &Record, mut own: Record<'a>) -> Option<Record<'a>> {
    let declared = declarations(form, record, false);
    let is_read = |field| declared.iter().any(|declaration| declaration.field == field);
    for field in Vec::from_iter(own.columns().filter_map(|(name, _)| name.parse::<Field>().ok())) {
        let default = own.int(field);
        match record.value(field) {
            _ if field == Field::Initialization => own.set_data_kind(record.data_kind()),
            _ if !record.has(field) && (!is_read(field) || DEFAULT_WHEN_ABSENT.contains(&field)) => {}
            FieldValue::Float(number) => own.set_float(field, number),
            _ => own.set(field, record.int(field)),
        }
        match own.value(field) {
            FieldValue::Enum(_, None) if is_read(field) => return None,
            FieldValue::Enum(_, None) => own.set(field, default),
            _ => {}
        }
    }
    let is_lost = |declaration: &Declaration| !own.has(declaration.field) && record.flag(declaration.field);
    // A BLAS case's name shows whether its record has a `name`.
    let keeps_name = !record.library().descriptor().names_show_test_name || record.has(Field::Name);
    (form.accepts(&own) && keeps_name && !declared.iter().any(is_lost)).then_some(own)
}
