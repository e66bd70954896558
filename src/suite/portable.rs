//! Takes a case out of its suite: into the record of our own common file, or into a suite that needs no other file.

use std::sync::LazyLock;

use serde_yaml::{Mapping, Value as Yaml};

use super::document::Document;
use super::field::Field;
use super::library::Library;
use super::record::{Catalog, FieldValue, Record};
use super::schema::{FieldType, Schema, Strings};
use super::source::{Input, Source};
use super::yaml::Documents;

/// What a case's `filename` is while its matrix is a file with no place in any suite.
pub const LOOSE_MATRIX: &str = "matrix";

/// The schemas of our common files, in the order of `Library::ALL`.
pub static COMMON: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    catalog.add_built_in();
    catalog
});

fn built_in_schema(library: Library, strings: &mut Strings) -> Option<Schema> {
    let text = format!("include: {}\nTests: [{{}}]\n", library.descriptor().common_file);
    let source = Source::load(
        &Input::Text {
            name: String::new(),
            text,
        },
        &[],
    )
    .ok()?;
    let root = Documents::new(&source.text).next().ok()??;
    Some(Document::read(&root, false, strings).ok()??.schema)
}

/// The places in a catalog of what `add_built_in` added.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    sparse: usize,
    blas: usize,
    /// The value of `filename` that is `LOOSE_MATRIX`.
    pub loose_matrix: i64,
}

impl BuiltIn {
    /// The record of our common file's defaults.
    pub fn record(self, catalog: &Catalog, library: Library) -> Record<'_> {
        catalog.defaults(match library {
            Library::Sparse => self.sparse,
            Library::Blas => self.blas,
        })
    }
}

impl Catalog {
    /// Lets it hold records of our common files, whatever its suites include.
    pub fn add_built_in(&mut self) -> BuiltIn {
        let [sparse, blas] = [Library::Sparse, Library::Blas].map(|library| {
            let schema = built_in_schema(library, &mut self.strings).expect("the built-in common files are valid");
            self.schemas
                .iter()
                .position(|known| *known == schema)
                .unwrap_or_else(|| {
                    self.schemas.push(schema);
                    self.schemas.len() - 1
                })
        });
        BuiltIn {
            sparse,
            blas,
            loose_matrix: self.strings.intern(LOOSE_MATRIX) as i64,
        }
    }
}

/// A suite that includes nothing. It declares the same record, so its case has the same name.
pub fn standalone(case: &Record, filename: Option<&str>, seed: Option<u64>) -> String {
    serde_yaml::to_string(&suite_of(case, filename, seed)).expect("maps of plain values can be written")
}

fn map<const N: usize>(pairs: [(&str, Yaml); N]) -> Mapping {
    pairs.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

fn suite_of(case: &Record, filename: Option<&str>, seed: Option<u64>) -> Mapping {
    let (mut datatypes, mut arguments, mut test) = (Vec::new(), Vec::new(), Mapping::new());
    let prefix = case.library().descriptor().dumped_type_prefix;
    for (column, (name, value)) in case.schema.columns.iter().zip(case.columns()) {
        let ty = match &column.ty {
            FieldType::Integer { bits, signed } => format!("c_{}int{bits}", if *signed { "" } else { "u" }),
            FieldType::Float => "c_double".into(),
            FieldType::Bool => "c_bool".into(),
            FieldType::Letter => "c_char".into(),
            FieldType::Text { capacity } => format!("c_char*{capacity}"),
            FieldType::Enum(labels) => {
                let attributes: Mapping = labels
                    .iter()
                    .map(|label| (label.name.as_str().into(), label.number.into()))
                    .collect();
                let declaration = map([("bases", vec!["c_int"].into()), ("attr", attributes.into())]);
                datatypes.push(map([(&format!("{prefix}{name}"), declaration.into())]));
                format!("{prefix}{name}")
            }
        };
        arguments.push(map([(name, ty.into())]));
        test.insert(name.into(), yaml_value(value));
    }
    let mut added = arguments.split_off(case.schema.first_added);
    let defaults = case.defaults();
    let defaults = defaults.columns().skip(case.schema.first_added);
    let mut defaults: Mapping = defaults.map(|(name, value)| (name.into(), yaml_value(value))).collect();
    test.extend(filename.map(|name| (Field::Filename.to_string().into(), name.into())));
    if let Some(seed) = seed {
        let name = Field::DataSeed.to_string();
        added.extend((!case.has(Field::DataSeed)).then(|| map([(&name, "c_int64".into())])));
        defaults.insert(name.as_str().into(), 0.into());
        test.insert(name.into(), (seed as i64).into());
    }
    map([
        ("Datatypes", datatypes.into()),
        ("Arguments", arguments.into()),
        ("Added arguments", added.into()),
        ("Defaults", defaults.into()),
        ("Tests", vec![test].into()),
    ])
}

fn yaml_value(value: FieldValue) -> serde_yaml::Value {
    match value {
        FieldValue::Int(number) | FieldValue::Enum(number, None) => number.into(),
        FieldValue::Float(number) => number.into(),
        FieldValue::Bool(flag) => flag.into(),
        FieldValue::Letter(letter) => letter.to_string().into(),
        FieldValue::Text(text) => text.into(),
        FieldValue::Enum(_, Some(label)) => label.name.as_str().into(),
    }
}
