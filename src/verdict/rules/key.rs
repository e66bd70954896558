//! Defines the keys that a rule's conditions can test, and the values that each key takes.

use strum::VariantNames;

use super::names::Names;
use super::tree::{Parsed, Value};
use crate::api;
use crate::api::param::{Kind, Param};
use crate::api::sparse::descriptors::Format;
use crate::suite::field::Field;
use crate::suite::filter::Glob;
use crate::suite::library::Library;
use crate::suite::portable::COMMON;
use crate::suite::schema::FieldType;
use crate::suite::suggestion;

/// The name that stands for a call's first sparse matrix descriptor, in `arg.sparse_matrix.PROPERTY`.
pub const SPARSE_MATRIX: &str = "sparse_matrix";
/// The property of a descriptor that its creator's name decides, and no parameter.
pub const FORMAT: &str = "format";

/// Something that a condition can ask about.
#[derive(Clone)]
pub enum Key {
    Computed(Computed),
    Field(Field),
    /// The distance in elements from the first of `count` lines to the last, if they lie `step` apart.
    LastOffset {
        count: Field,
        step: Field,
    },
    /// An argument of a call, or a property of the descriptor that it passes.
    Argument {
        name: String,
        property: Option<String>,
    },
}

/// The keys that are not simply a field of a suite.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Computed {
    Os,
    Architecture,
    Runner,
    Driver,
    KernelDriver,
    WaveSize,

    Function,
    Alpha,
    Beta,
    Batching,
    IndexWidth,
    Data,
    #[strum(serialize = "data.max_power")]
    DataMaxPower,
    Sequence,
    #[strum(serialize = "matrix.from_file")]
    MatrixFromFile,
    #[strum(serialize = "trsm.workspace_is_short")]
    TrsmWorkspaceIsShort,

    #[strum(serialize = "matrix.nnz")]
    MatrixNnz,
    #[strum(serialize = "matrix.longest_row")]
    MatrixLongestRow,
    #[strum(serialize = "matrix.longest_column")]
    MatrixLongestColumn,
    #[strum(serialize = "matrix.is_real")]
    MatrixIsReal,
    #[strum(serialize = "matrix.has_negative")]
    MatrixHasNegative,

    PointerMode,
    Graph,
    AnySize,

    Row,
    Col,
    BatchIndex,
    RowNnz,
    DiagonalBlock,
}

/// The thing that a key describes, which decides when its value is known.
#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum Subject {
    #[strum(to_string = "the machine")]
    Machine,
    #[strum(to_string = "the case")]
    Case,
    #[strum(to_string = "the case's matrix")]
    Matrix,
    #[strum(to_string = "one call")]
    Call,
    #[strum(to_string = "one element of an output")]
    Element,
}

/// A value that a key is compared with.
pub enum Literal {
    Number(f64),
    /// A field's value as a record holds it, for each of `Library::ALL` that has such a value.
    Stored([Option<f64>; 2]),
    /// The name of an option or of an enum constant. Case does not count.
    Word(String),
    Pattern(Glob),
    Null,
}

impl Key {
    /// Parses a key's name. `at` is where it was written.
    pub(super) fn parse(name: &str, at: &Value, names: &Names) -> Parsed<Self> {
        if let Some(path) = name.strip_prefix("arg.") {
            let (name, property) = match path.split_once('.') {
                Some((name, property)) => (name, Some(property)),
                None => (path, None),
            };
            let parts = [
                Some(name).filter(|&name| name != SPARSE_MATRIX || property.is_none()),
                property,
            ];
            for part in parts.into_iter().flatten().filter(|_| names.are_checked) {
                if parameters_named(part).next().is_none() {
                    let known = api::all().flat_map(|function| function.header_names).copied();
                    return Err(at.error(format!(
                        "no function has a parameter `{part}`{}",
                        suggestion(part, known)
                    )));
                }
            }
            return Ok(Self::Argument {
                name: name.into(),
                property: property.map(String::from),
            });
        }
        if let Some(path) = name.strip_prefix("last_offset.") {
            let fields = path.split_once('.').map(|(count, step)| (count.parse(), step.parse()));
            let Some((Ok(count), Ok(step))) = fields else {
                return Err(at.error(format!("`{name}` must name two fields, as `last_offset.N.incx` does")));
            };
            return Ok(Self::LastOffset { count, step });
        }
        name.parse()
            .map(Self::Computed)
            .or_else(|_| name.parse().map(Self::Field))
            .map_err(|_| {
                let fields = COMMON
                    .schemas
                    .iter()
                    .flat_map(|schema| &schema.columns)
                    .map(|column| column.name.as_str());
                let known = Computed::VARIANTS.iter().copied().chain(fields);
                at.error(format!("unknown key `{name}`{}", suggestion(name, known)))
            })
    }

    pub fn subject(&self) -> Subject {
        use Computed as C;
        match self {
            Self::Computed(C::Os | C::Architecture | C::Runner | C::Driver | C::KernelDriver | C::WaveSize) => {
                Subject::Machine
            }
            Self::Field(_)
            | Self::LastOffset { .. }
            | Self::Computed(C::Function | C::Alpha | C::Beta | C::Batching | C::IndexWidth | C::Data)
            | Self::Computed(C::DataMaxPower | C::Sequence | C::MatrixFromFile | C::TrsmWorkspaceIsShort) => {
                Subject::Case
            }
            Self::Computed(C::MatrixNnz | C::MatrixLongestRow | C::MatrixLongestColumn)
            | Self::Computed(C::MatrixIsReal | C::MatrixHasNegative) => Subject::Matrix,
            Self::Argument { .. } | Self::Computed(C::PointerMode | C::Graph | C::AnySize) => Subject::Call,
            Self::Computed(C::Row | C::Col | C::BatchIndex | C::RowNnz | C::DiagonalBlock) => Subject::Element,
        }
    }

    /// Parses a value of this key.
    pub(super) fn literal(&self, value: &Value, names: &Names) -> Parsed<Literal> {
        let one_of = |words: &[&str]| {
            let text = value.text()?;
            if words.iter().any(|word| word.eq_ignore_ascii_case(text)) {
                Ok(Literal::Word(text.into()))
            } else {
                Err(value.not_one_of(words))
            }
        };
        match self {
            Self::Computed(Computed::Os) => one_of(&["linux", "windows"]),
            Self::Computed(Computed::Batching) => one_of(&["plain", "batched", "strided_batched"]),
            Self::Computed(Computed::Data) => one_of(&["integers", "fractions"]),
            Self::Computed(Computed::PointerMode) => one_of(&["host", "device"]),
            Self::Computed(Computed::Architecture | Computed::Runner | Computed::Driver | Computed::KernelDriver)
            | Self::Computed(Computed::Sequence) => Ok(Literal::Pattern(Glob::new(&value.text()?.to_lowercase()))),
            Self::Computed(Computed::Function) => names.routine_pattern(value).map(Literal::Pattern),
            Self::Computed(_) | Self::LastOffset { .. } => number(value).map(Literal::Number),
            Self::Field(field) => field_literal(*field, value, names.family),
            Self::Argument {
                property: Some(property),
                ..
            } if property == FORMAT => one_of(Format::VARIANTS),
            Self::Argument { .. } if value.is_null() && value.spelling() != Some("") => Ok(Literal::Null),
            Self::Argument { name, property } => match value.as_number() {
                Some(number) => Ok(Literal::Number(number)),
                None if names.are_checked => one_of(&constants_of(property.as_ref().unwrap_or(name))),
                None => Ok(Literal::Word(value.text()?.into())),
            },
        }
    }
}

pub(super) fn number(value: &Value) -> Parsed<f64> {
    let text = value.text()?;
    value
        .as_number()
        .ok_or_else(|| value.error(format!("`{}` takes a number, true or false, not `{text}`", value.key)))
}

/// Returns every parameter that the function table, or a header, calls `name`.
fn parameters_named(name: &str) -> impl Iterator<Item = &'static Param> {
    let all = api::all().flat_map(|function| function.params.iter().zip(function.header_names));
    all.filter(move |(param, header_name)| param.name == name || **header_name == name)
        .map(|(param, _)| param)
}

/// Returns the words that a parameter of this name can be compared with.
fn constants_of(parameter: &str) -> Vec<&'static str> {
    let mut words = vec!["null"];
    for param in parameters_named(parameter) {
        if let Kind::Choice(choices) = param.kind {
            words.extend(choices.members.iter().map(|member| member.amd.0));
        }
    }
    words.sort_unstable();
    words.dedup();
    words
}

/// Parses a field's value as a suite would write it. `family` is that of the rule's library, if it names one.
pub(super) fn field_literal(field: Field, value: &Value, family: Option<Library>) -> Parsed<Literal> {
    let text = value.text()?;
    let mut stored = [None; 2];
    let mut choices = Vec::new();
    for schema in COMMON
        .schemas
        .iter()
        .filter(|schema| family.is_none_or(|family| family == schema.library))
    {
        let Some(slot) = schema.slot(field) else { continue };
        stored[schema.library as usize] = match &schema.columns[slot].ty {
            FieldType::Text { .. } => return Ok(Literal::Pattern(Glob::new(text))),
            FieldType::Integer { .. } | FieldType::Float | FieldType::Bool => Some(number(value)?),
            FieldType::Letter => {
                let letters = letters_of(field);
                choices.extend(letters);
                let letter = letters.iter().find(|letter| letter.eq_ignore_ascii_case(text));
                letter.map(|letter| letter.as_bytes()[0].into())
            }
            FieldType::Enum(labels) => {
                choices.extend(labels.iter().map(|label| label.short.as_str()));
                let is_spelt = |spelling: &str| spelling.eq_ignore_ascii_case(text);
                let label = labels
                    .iter()
                    .find(|label| is_spelt(&label.name) || is_spelt(&label.short));
                label.map(|label| label.number as f64).or(value.as_number())
            }
        };
    }
    if stored.iter().any(Option::is_some) {
        Ok(Literal::Stored(stored))
    } else if choices.is_empty() {
        // Only upstream's suites have this field.
        Ok(Literal::Stored([Some(number(value)?); 2]))
    } else {
        Err(value.not_one_of(&choices))
    }
}

fn letters_of(field: Field) -> &'static [&'static str] {
    match field {
        Field::Side => &["L", "R"],
        Field::Uplo => &["L", "U"],
        Field::Diag => &["N", "U"],
        _ => &["N", "T", "C"],
    }
}
