//! `case.yaml`: a suite of a few lines that gives the same data on any machine, and the matrices that it needs.

use std::path::Path;
use std::{fs, io};

use super::specimen::Specimen;
use super::{CASE_FILE, Origin};
use crate::cases::plan::{Plan, Selection};
use crate::cases::replay::self_contained;
use crate::harness::Instructions;
use crate::report::event::CaseId;
use crate::run::Job;
use crate::suite::field::{Field, Role};
use crate::suite::filter::Filter;
use crate::suite::library::Library;
use crate::suite::portable;
use crate::suite::source::Input;

/// What a suite works out for a BLAS case that leaves them out. The later may follow from the earlier.
const DERIVED: [Role; 2] = [Role::LeadingDimension, Role::Stride];

/// Which of a case's fields are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// So that it keeps its name.
    Whole,
    /// Those that its routine reads.
    Read,
}

pub struct CaseFile {
    /// Of the text that was written.
    pub plan: Plan,
    /// The fields of the last case, each as `name: value`. Empty if our common files cannot hold it.
    pub last_fields: Vec<(Field, String)>,
    pub matrices: Vec<String>,
}

fn plan_of(text: &str) -> io::Result<Plan> {
    let inputs = vec![Input::Text {
        name: CASE_FILE.into(),
        text: text.into(),
    }];
    let selection = Selection {
        inputs,
        include_directories: Vec::new(),
        filter: Filter::new("*", None),
        library: None,
    };
    Plan::build(&selection).map_err(io::Error::other)
}

impl CaseFile {
    pub fn write(origin: &Origin, sequence: &[Specimen], extent: Extent, folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let (mut documents, mut matrices, mut last_fields) = (Vec::new(), Vec::new(), Vec::new());
        for specimen in sequence {
            let filename = specimen
                .matrix
                .as_deref()
                .map(|path| copy_matrix(path, folder))
                .transpose()?;
            let own = origin.built_in.record(&origin.plan.catalog, specimen.record.library());
            if std::ptr::eq(own.schema, specimen.record.schema) {
                last_fields = fields_of(specimen, filename.as_deref(), extent)?;
                documents.push(document(specimen.record.library(), &last_fields));
            } else {
                last_fields.clear();
                documents.push(portable::standalone(
                    &specimen.record,
                    filename.as_deref(),
                    Some(specimen.seed),
                ));
            }
            matrices.extend(filename);
        }
        let text = documents.join("---\n");
        fs::write(folder.join(CASE_FILE), &text)?;
        Ok(Self {
            plan: plan_of(&text)?,
            last_fields,
            matrices,
        })
    }

    /// In the order of the file.
    pub fn jobs(&self, sequence: &[Specimen]) -> Vec<Job> {
        let job = |index| {
            let drills = sequence[self.plan.entry_of(index)].drills.clone();
            Job::new(
                CaseId::first(index),
                Instructions {
                    drills,
                    ..Instructions::default()
                },
            )
        };
        self.in_order().into_iter().map(job).collect()
    }

    fn in_order(&self) -> Vec<usize> {
        let mut indices = Vec::from_iter(0..self.plan.len());
        indices.sort_by_key(|&index| self.plan.entry_of(index));
        indices
    }

    /// A run takes a suite's cases routine by routine. Where that is not the file's order, these are its records, for `--from`.
    pub fn records_out_of_turn(&self) -> Option<Vec<String>> {
        let indices = Some(self.in_order()).filter(|indices| !indices.is_sorted())?;
        let cases = indices.into_iter().map(|index| self.plan.case(index));
        cases
            .map(|case| self_contained(case.target.form(), &case.record))
            .collect()
    }

    pub fn last_name(&self) -> String {
        self.in_order()
            .last()
            .map(|&index| self.plan.case(index).name())
            .unwrap_or_default()
    }

    pub fn remove_matrices(&self, folder: &Path) -> io::Result<()> {
        self.matrices
            .iter()
            .map(|name| folder.join(name))
            .filter(|path| path.exists())
            .try_for_each(fs::remove_file)
    }
}

/// It is named by its contents, so that no file in a directory of matrices can be taken for it.
fn copy_matrix(path: &Path, folder: &Path) -> io::Result<String> {
    let bytes = fs::read(path)?;
    let extension = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "bin" => "bin",
        Some(extension) if extension == "gz" => "mtx.gz",
        _ => "mtx",
    };
    let name = format!(
        "{}_{:08x}.{extension}",
        portable::LOOSE_MATRIX,
        xxhash_rust::xxh3::xxh3_64(&bytes) as u32
    );
    fs::write(folder.join(&name), bytes).map(|()| name)
}

fn document(library: Library, fields: &[(Field, String)]) -> String {
    format!(
        "include: {}\n\nTests:\n{}\n",
        library.descriptor().common_file,
        list_item(fields)
    )
}

/// A YAML map as an item of a list, in lines that fit a screen.
pub fn list_item(fields: &[(Field, String)]) -> String {
    const WIDTH: usize = 100;
    let mut text = String::from("- {");
    for (place, (field, value)) in fields.iter().enumerate() {
        let pair = format!("{field}: {value}");
        let column = text.len() - text.rfind('\n').unwrap_or(0);
        text += if place == 0 {
            ""
        } else if column + pair.len() > WIDTH {
            ",\n   "
        } else {
            ", "
        };
        text += &pair;
    }
    text + "}"
}

/// Whether YAML takes it for text without quotes.
fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !["true", "false", "yes", "no", "on", "off", "null"].contains(&text.to_lowercase().as_str())
}

/// Its sides, and those that are off their default. Whether a derived field or the seed must be written is learnt by reading the text back.
fn fields_of(specimen: &Specimen, filename: Option<&str>, extent: Extent) -> io::Result<Vec<(Field, String)>> {
    let (record, declared) = (&specimen.record, specimen.declarations());
    let matters = |field: Field| {
        let is_naming = [Field::Function, Field::Category].contains(&field) || Field::TYPES.contains(&field);
        extent == Extent::Whole || is_naming || declared.iter().any(|declaration| declaration.field == field)
    };
    let derived_roles: &[Role] = if record.library().descriptor().has_exact_layout {
        &DERIVED
    } else {
        &[]
    };
    let is_derived = |field: Field| derived_roles.contains(&field.role());
    let pair = |field| match (field, filename) {
        (Field::Filename, Some(name)) => (field, name.to_owned()),
        (Field::Function | Field::Category, _) if is_word(record.text(field)) => (field, record.text(field).into()),
        _ => (field, record.value(field).to_string()),
    };
    let (all, defaults) = (
        record.columns().filter_map(|(name, _)| name.parse().ok()),
        record.defaults(),
    );
    let is_written = |&field: &Field| {
        let is_side = [Field::M, Field::N, Field::K].contains(&field) && specimen.reads(field);
        let is_set = is_side || field == Field::Category || record.int(field) != defaults.int(field);
        is_set && matters(field) && !is_derived(field) && field != Field::DataSeed
    };
    let mut fields = Vec::from_iter(all.filter(is_written).map(pair));
    for role in derived_roles {
        let plan = plan_of(&document(record.library(), &fields))?;
        let differs = |&field: &Field| matters(field) && plan.case(0).record.int(field) != record.int(field);
        fields.extend(role.fields().filter(differs).map(pair));
    }
    if plan_of(&document(record.library(), &fields))?
        .case(0)
        .record
        .data_seed(0)
        != specimen.seed
    {
        fields.push(pair(Field::DataSeed));
    }
    Ok(fields)
}
