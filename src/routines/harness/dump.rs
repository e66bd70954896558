//! `--dump`: a failed case's data as Matrix Market files, with a suite that holds only that case.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::PathBuf;

use serde_yaml::{Mapping, Value as Yaml};

use super::Order;
use crate::data::dense::Dense;
use crate::data::market;
use crate::data::scalar::Value;
use crate::data::sparse::Sparse;
use crate::suite::record::{FieldValue, Record};
use crate::suite::schema::{FieldType, Library};

/// Does nothing, and costs nothing, unless a directory was asked for.
#[derive(Default)]
pub(super) struct Dump {
    target: Option<(PathBuf, Mapping)>,
    matrices: Vec<(String, Sparse)>,
}

impl Dump {
    pub fn new(order: &Order, case: &Record) -> Self {
        Self { target: order.dump.clone().map(|directory| (directory, suite_of(case))), matrices: Vec::new() }
    }

    /// The first matrix kept under a name is the one written.
    pub fn keep(&mut self, name: &str, matrix: impl FnOnce() -> Sparse) {
        if self.target.is_some() && self.matrices.iter().all(|(own, _)| own != name) {
            self.matrices.push((name.into(), matrix()));
        }
    }

    pub fn keep_dense(&mut self, name: &str, matrix: impl FnOnce() -> Dense) {
        self.keep(name, || Sparse::of_dense(&matrix()));
    }

    pub fn keep_column(&mut self, name: &str, values: impl FnOnce() -> Vec<Value>) {
        self.keep_dense(name, || Dense::column(values()));
    }

    pub fn write(&self) -> io::Result<()> {
        let Some((directory, suite)) = &self.target else { return Ok(()) };
        fs::create_dir_all(directory)?;
        serde_yaml::to_writer(File::create(directory.join("case.yaml"))?, suite).map_err(io::Error::other)?;
        let write = |(name, matrix): &(String, Sparse)| {
            market::write(
                matrix,
                BufWriter::new(File::create(directory.join(format!("{}.mtx", name.replace(' ', "-"))))?),
            )
        };
        self.matrices.iter().try_for_each(write)
    }
}

fn map<const N: usize>(pairs: [(&str, Yaml); N]) -> Mapping {
    pairs.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// A suite that includes nothing. It declares the same record, so its case has the same name and data.
fn suite_of(case: &Record) -> Mapping {
    let (mut datatypes, mut arguments, mut test) = (Vec::new(), Vec::new(), Mapping::new());
    let prefix = if case.library() == Library::Blas { "rocblas_" } else { "hipsparse_" };
    for (column, (name, value)) in case.schema.columns.iter().zip(case.columns()) {
        let ty = match &column.ty {
            FieldType::Integer { bits, signed } => format!("c_{}int{bits}", if *signed { "" } else { "u" }),
            FieldType::Float => "c_double".into(),
            FieldType::Bool => "c_bool".into(),
            FieldType::Letter => "c_char".into(),
            FieldType::Text { capacity } => format!("c_char*{capacity}"),
            FieldType::Enum(labels) => {
                let attributes: Mapping =
                    labels.iter().map(|label| (label.name.as_str().into(), label.number.into())).collect();
                let declaration = map([("bases", vec!["c_int"].into()), ("attr", attributes.into())]);
                datatypes.push(map([(&format!("{prefix}{name}"), declaration.into())]));
                format!("{prefix}{name}")
            }
        };
        arguments.push(map([(name, ty.into())]));
        test.insert(name.into(), yaml_value(value));
    }
    let added = arguments.split_off(case.schema.first_added);
    let defaults = case.defaults();
    let defaults = defaults.columns().skip(case.schema.first_added);
    let defaults: Mapping = defaults.map(|(name, value)| (name.into(), yaml_value(value))).collect();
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
