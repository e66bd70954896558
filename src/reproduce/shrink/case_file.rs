//! Writes `case.yaml`, a suite of a few lines that gives the same data on any machine, and the matrices that it needs.

use std::path::Path;
use std::{fs, io};

use super::candidate::Candidate;
use super::{CASE_FILE, SourceRun};
use crate::cases::plan::{Plan, Selection};
use crate::cases::replay::self_contained_record;
use crate::harness::Instructions;
use crate::report::event::CaseId;
use crate::run::Job;
use crate::suite::field::{Field, Role};
use crate::suite::library::Library;
use crate::suite::portable;
use crate::suite::source::Input;

/// The roles of the fields that a suite works out for a BLAS case that leaves them out. A later one may depend on an
/// earlier.
const DERIVED_ROLES: [Role; 2] = [Role::LeadingDimension, Role::Stride];

/// The choice of a case's fields to write.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// All of them, so that the case keeps its name.
    Whole,
    /// Only the fields that the routine reads are written.
    Read,
}

/// A suite that has been written.
pub struct CaseFile {
    /// The plan that the written text expands to.
    pub plan: Plan,
    /// The name and value of each written field of the last case. It is empty if our common files cannot hold that
    /// case.
    pub last_fields: Vec<(Field, String)>,
    /// The names of the matrix files that were copied beside the suite.
    pub matrices: Vec<String>,
}

fn plan_of(text: &str) -> io::Result<Plan> {
    let inputs = vec![Input::Text {
        name: CASE_FILE.into(),
        text: text.into(),
    }];
    Plan::build(&Selection::all_of(inputs)).map_err(io::Error::other)
}

impl CaseFile {
    /// Writes the cases of `sequence`, and their matrices, into `folder`.
    pub fn write(run: &SourceRun, sequence: &[Candidate], extent: Extent, folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let mut documents = Vec::new();
        let mut matrices = Vec::new();
        let mut last_fields = Vec::new();
        for candidate in sequence {
            let filename = candidate
                .matrix
                .as_deref()
                .map(|path| copy_matrix(path, folder))
                .transpose()?;
            let common = run.built_in.record(&run.plan.catalog, candidate.record.library());
            if std::ptr::eq(common.schema, candidate.record.schema) {
                last_fields = fields_of(candidate, filename.as_deref(), extent)?;
                documents.push(document(candidate.record.library(), &last_fields));
            } else {
                last_fields.clear();
                documents.push(portable::standalone(
                    &candidate.record,
                    filename.as_deref(),
                    Some(candidate.seed),
                ));
            }
            if let Some(filename) = filename {
                matrices.push(filename);
            }
        }
        let text = documents.join("---\n");
        fs::write(folder.join(CASE_FILE), &text)?;
        Ok(Self {
            plan: plan_of(&text)?,
            last_fields,
            matrices,
        })
    }

    /// Returns the jobs that run the written cases, in the order of the file.
    pub fn jobs(&self, sequence: &[Candidate]) -> Vec<Job> {
        let job = |index| {
            let faults = sequence[self.plan.entry_of(index)].faults.clone();
            Job::new(
                CaseId::first(index),
                Instructions {
                    faults,
                    ..Instructions::default()
                },
            )
        };
        self.in_order().into_iter().map(job).collect()
    }

    /// Returns the indices of the plan's cases, in the order of the file.
    fn in_order(&self) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.plan.len()).collect();
        indices.sort_by_key(|&index| self.plan.entry_of(index));
        indices
    }

    /// Returns the records to give to `--from`, if running the suite would change their order. A run takes a suite's
    /// cases routine by routine.
    pub fn records_if_reordered(&self) -> Option<Vec<String>> {
        let indices = self.in_order();
        if indices.is_sorted() {
            return None;
        }
        let cases = indices.into_iter().map(|index| self.plan.case(index));
        cases
            .map(|case| self_contained_record(case.target.form(), &case.record))
            .collect()
    }

    /// Returns the name of the file's last case.
    pub fn last_name(&self) -> String {
        self.in_order()
            .last()
            .map(|&index| self.plan.case(index).name())
            .unwrap_or_default()
    }

    pub fn remove_matrices(&self, folder: &Path) -> io::Result<()> {
        for name in &self.matrices {
            let path = folder.join(name);
            if path.exists() {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

/// Copies a matrix file into `folder`, and returns the copy's name. That name holds a hash of the contents, so that no
/// file in a directory of matrices can be mistaken for it.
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
    fs::write(folder.join(&name), bytes)?;
    Ok(name)
}

fn document(library: Library, fields: &[(Field, String)]) -> String {
    format!(
        "include: {}\n\nTests:\n{}\n",
        library.descriptor().common_file,
        list_item(fields)
    )
}

/// Formats `fields` as a YAML map that is an item of a list, in lines that fit a screen.
pub fn list_item(fields: &[(Field, String)]) -> String {
    const WIDTH: usize = 100;
    let mut text = String::from("- {");
    for (index, (field, value)) in fields.iter().enumerate() {
        let pair = format!("{field}: {value}");
        let column = text.len() - text.rfind('\n').unwrap_or(0);
        text += if index == 0 {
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

/// Returns whether YAML reads `text` as a string without quotes.
fn needs_no_quotes(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !["true", "false", "yes", "no", "on", "off", "null"].contains(&text.to_lowercase().as_str())
}

/// Returns the fields to write: the dimensions, and every field that differs from its default.
///
/// To learn whether a derived field or the seed must be written, it reads the text back.
fn fields_of(candidate: &Candidate, filename: Option<&str>, extent: Extent) -> io::Result<Vec<(Field, String)>> {
    let record = &candidate.record;
    let declared = candidate.declarations();
    let matters = |field: Field| {
        let is_naming = [Field::Function, Field::Category].contains(&field) || Field::TYPES.contains(&field);
        extent == Extent::Whole || is_naming || declared.iter().any(|declaration| declaration.field == field)
    };
    let derived_roles: &[Role] = if record.library().descriptor().has_exact_layout {
        &DERIVED_ROLES
    } else {
        &[]
    };
    let is_derived = |field: Field| derived_roles.contains(&field.role());
    let pair = |field| match (field, filename) {
        (Field::Filename, Some(name)) => (field, name.to_owned()),
        (Field::Function | Field::Category, _) if needs_no_quotes(record.text(field)) => {
            (field, record.text(field).into())
        }
        _ => (field, record.value(field).to_string()),
    };
    let all = record.columns().filter_map(|(name, _)| name.parse().ok());
    let defaults = record.defaults();
    let is_written = |&field: &Field| {
        let is_dimension = [Field::M, Field::N, Field::K].contains(&field) && candidate.reads(field);
        let is_set = is_dimension || field == Field::Category || record.int(field) != defaults.int(field);
        is_set && matters(field) && !is_derived(field) && field != Field::DataSeed
    };
    let mut fields: Vec<(Field, String)> = all.filter(is_written).map(pair).collect();
    for role in derived_roles {
        let plan = plan_of(&document(record.library(), &fields))?;
        let differs = |&field: &Field| matters(field) && plan.case(0).record.int(field) != record.int(field);
        fields.extend(role.fields().filter(differs).map(pair));
    }
    let plan = plan_of(&document(record.library(), &fields))?;
    if plan.case(0).record.data_seed(0) != candidate.seed {
        fields.push(pair(Field::DataSeed));
    }
    Ok(fields)
}
