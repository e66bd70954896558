//! Makes a case independent of its suite.
//!
//! A case can either move into the record of a built-in common file, or be written as a suite that needs no other file.

use std::sync::LazyLock;

use serde_yaml::{Mapping, Value as Yaml};

use super::document::Document;
use super::field::Field;
use super::library::Library;
use super::record::{Catalog, FieldValue, Record};
use super::schema::{FieldType, Schema, Strings};
use super::source::{Input, Source};
use super::yaml::Documents;

/// The `filename` of a case whose matrix is given as a file, and is not named by any suite.
pub const LOOSE_MATRIX: &str = "matrix";

/// The schemas of the built-in common files, in the order of `Library::ALL`.
pub static COMMON: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Catalog::default();
    catalog.add_built_in();
    catalog
});

fn built_in_schema(library: Library, strings: &mut Strings) -> Option<Schema> {
    let text = format!("include: {}\nTests: [{{}}]\n", library.descriptor().common_file);
    let input = Input::Text {
        name: String::new(),
        text,
    };
    let source = Source::load(&input, &[]).ok()?;
    let root = Documents::new(&source.text).next().ok()??;
    Some(Document::read(&root, false, strings).ok()??.schema)
}

/// The indices of what [`Catalog::add_built_in`] added to a catalog.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    sparse: usize,
    blas: usize,
    /// The interned number of [`LOOSE_MATRIX`], as a value for `filename`.
    pub loose_matrix: i64,
}

impl BuiltIn {
    /// Returns the record that holds the defaults of `library`'s built-in common file.
    pub fn record(self, catalog: &Catalog, library: Library) -> Record<'_> {
        catalog.defaults(match library {
            Library::Sparse => self.sparse,
            Library::Blas => self.blas,
        })
    }
}

impl Catalog {
    /// Adds the schemas of the built-in common files, so that the catalog can hold their records whatever its suites
    /// include.
    pub fn add_built_in(&mut self) -> BuiltIn {
        let [sparse, blas] = [Library::Sparse, Library::Blas].map(|library| {
            let schema = built_in_schema(library, &mut self.strings).expect("the built-in common files are valid");
            self.add_schema(&schema)
        });
        BuiltIn {
            sparse,
            blas,
            loose_matrix: self.strings.intern(LOOSE_MATRIX) as i64,
        }
    }
}

/// Writes `case` as a suite that includes nothing. The suite declares the same record, so the case keeps its name.
///
/// If `filename` or `seed` is given, it overrides the case's matrix file or data seed.
pub fn standalone(case: &Record, filename: Option<&str>, seed: Option<u64>) -> String {
    serde_yaml::to_string(&suite_of(case, filename, seed)).expect("maps of plain values can be written")
}

fn map<const N: usize>(pairs: [(&str, Yaml); N]) -> Mapping {
    pairs.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

fn suite_of(case: &Record, filename: Option<&str>, seed: Option<u64>) -> Mapping {
    let mut datatypes = Vec::new();
    let mut arguments = Vec::new();
    let mut test = Mapping::new();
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
    if let Some(filename) = filename {
        test.insert(Field::Filename.to_string().into(), filename.into());
    }
    if let Some(seed) = seed {
        let name = Field::DataSeed.to_string();
        if !case.has(Field::DataSeed) {
            added.push(map([(&name, "c_int64".into())]));
        }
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
