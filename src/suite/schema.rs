//! The record that a document's `Datatypes` and `Arguments` declare, and how a YAML value enters it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::field::Field;
pub use super::library::Library;
use super::library::TypedField;
use super::source::Mark;
use super::yaml::{Kind, Map, Node, Scalar};
use super::{Mistake, spelling, suggestion};

const MAX_FIELDS: usize = 255;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// As case names spell it.
    pub short: String,
    pub number: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FieldType {
    Integer { bits: u32, signed: bool },
    Float,
    Bool,
    Letter,
    Text { capacity: usize },
    Enum(Vec<Label>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub ty: FieldType,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub library: Library,
    pub columns: Vec<Column>,
    /// Where the columns of `Added arguments` start.
    pub first_added: usize,
    /// Each column's usual value. A stored case holds only its differences from these.
    pub defaults: Vec<u64>,
    /// The column of each `Field`.
    slots: Vec<Option<u8>>,
}

impl Schema {
    #[inline]
    pub fn slot(&self, field: Field) -> Option<usize> {
        self.slots[field as usize].map(usize::from)
    }

    /// The place of the column with this name, which need not be a `Field`.
    pub fn slot_named(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }
}

/// Text values, so that a record can hold each as a number.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Strings {
    texts: Vec<String>,
    #[serde(skip)]
    numbers: FxHashMap<String, u64>,
}

impl Strings {
    pub fn intern(&mut self, text: &str) -> u64 {
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        self.texts.push(text.into());
        self.numbers.insert(text.into(), self.texts.len() as u64 - 1);
        self.texts.len() as u64 - 1
    }

    pub fn get(&self, number: u64) -> &str {
        &self.texts[number as usize]
    }
}

/// What `Datatypes` declares. Labels of all enums share one namespace.
#[derive(Default)]
pub struct Datatypes {
    types: BTreeMap<String, FieldType>,
    labels: BTreeMap<String, i64>,
}

impl Datatypes {
    pub(super) fn declare(&mut self, declarations: &Node) -> Result<(), Mistake> {
        for declaration in declarations.list("`Datatypes`")? {
            for (name, (_, value)) in declaration.map("an item of `Datatypes`")? {
                match &value.kind {
                    Kind::Map(parts) => self.declare_enum(name, parts.get("attr").map(|(_, labels)| &**labels))?,
                    _ => self.declare_alias(name, value)?,
                }
            }
        }
        Ok(())
    }

    fn declare_enum(&mut self, name: &str, attributes: Option<&Node>) -> Result<(), Mistake> {
        let mut labels = Vec::new();
        for (label, (_, value)) in attributes
            .map(|node| node.map("`attr`"))
            .transpose()?
            .into_iter()
            .flatten()
        {
            let Kind::Scalar(Scalar::Int(number)) = value.kind else {
                return Err(Mistake::new(value.at, "the value of an enum label must be an integer"));
            };
            self.labels.insert(label.clone(), number as i64);
            labels.push(Label {
                name: label.clone(),
                short: spelling::short(label),
                number: number as i64,
            });
        }
        self.types.insert(name.into(), FieldType::Enum(labels));
        Ok(())
    }

    fn declare_alias(&mut self, name: &str, value: &Node) -> Result<(), Mistake> {
        match self.labels.get(value.text("an alias")?) {
            Some(&number) => drop(self.labels.insert(name.into(), number)),
            None => drop(self.types.insert(name.into(), self.field_type(value)?)),
        }
        Ok(())
    }

    fn field_type(&self, node: &Node) -> Result<FieldType, Mistake> {
        let name = node.text("a type")?;
        let integer = |bits| {
            Some(FieldType::Integer {
                bits,
                signed: !name.starts_with("c_u") && name != "c_size_t",
            })
        };
        let built_in = match name {
            "c_int8" | "c_uint8" | "c_byte" | "c_ubyte" => integer(8),
            "c_int16" | "c_uint16" | "c_short" | "c_ushort" => integer(16),
            "c_int32" | "c_uint32" | "c_int" | "c_uint" => integer(32),
            "c_int64" | "c_uint64" | "c_long" | "c_ulong" | "c_longlong" | "c_ulonglong" | "c_size_t" => integer(64),
            "c_double" | "c_float" => Some(FieldType::Float),
            "c_bool" => Some(FieldType::Bool),
            "c_char" => Some(FieldType::Letter),
            _ => name
                .strip_prefix("c_char")
                .and_then(|rest| rest.trim().strip_prefix('*')?.trim().parse().ok())
                .map(|capacity| FieldType::Text { capacity }),
        };
        built_in.or_else(|| self.types.get(name).cloned()).ok_or_else(|| {
            let known = self
                .types
                .keys()
                .map(String::as_str)
                .chain(["c_int", "c_int64", "c_double", "c_bool"]);
            Mistake::new(node.at, format!("unknown type `{name}`{}", suggestion(name, known)))
        })
    }

    /// A suite may replace the `Arguments` or `Defaults` of a common file, knowing nothing of what that file has
    /// `added`. So an added field counts only if it is new and has a default.
    pub(super) fn schema(&self, arguments: &Node, added: Option<&Node>, defaults: &Map) -> Result<Schema, Mistake> {
        let mut declared = declarations(arguments, "`Arguments`")?;
        let library = self.library_of(&declared, arguments.at)?;
        let first_added = declared.len();
        for field in added
            .map(|node| declarations(node, "`Added arguments`"))
            .transpose()?
            .unwrap_or_default()
        {
            if defaults.contains_key(field.name) && declared.iter().all(|known| known.name != field.name) {
                declared.push(field);
            }
        }
        let (mut columns, mut slots) = (Vec::new(), vec![None; Field::COUNT]);
        for Declaration { name, at, ty } in declared {
            if columns.len() == MAX_FIELDS {
                return Err(Mistake::new(
                    at,
                    format!("`Arguments` passes the limit of {MAX_FIELDS} fields"),
                ));
            }
            let column = Column {
                name: name.into(),
                ty: self.field_type(ty)?,
            };
            if let Ok(field) = name.parse::<Field>() {
                if is_text(field) != matches!(column.ty, FieldType::Text { .. }) {
                    let rule = if is_text(field) { "must" } else { "cannot" };
                    return Err(Mistake::new(ty.at, format!("`{name}` {rule} be a string (c_char*N)")));
                }
                slots[field as usize] = Some(columns.len() as u8);
            }
            columns.push(column);
        }
        let lacks = |field: &Field| slots[*field as usize].is_none();
        if let Some(field) = [Field::Function, Field::Category].into_iter().find(lacks) {
            return Err(Mistake::new(
                arguments.at,
                format!("`Arguments` lacks the field `{field}`"),
            ));
        }
        Ok(Schema {
            library,
            defaults: vec![0; columns.len()],
            columns,
            first_added,
            slots,
        })
    }

    fn library_of(&self, declared: &[Declaration], at: Mark) -> Result<Library, Mistake> {
        let mut fields = Vec::new();
        for Declaration { name, ty, .. } in declared {
            fields.push(TypedField {
                name,
                type_name: ty.text("a type")?,
            });
        }
        Library::of_suite(&fields, |name| self.types.contains_key(name))
            .map_err(|foreign| Mistake::new(at, foreign.to_string()))
    }

    /// `value` as `column` holds it, or why it cannot.
    pub(super) fn word(
        &self,
        value: &Scalar,
        at: Mark,
        column: &Column,
        library: Library,
        strings: &mut Strings,
    ) -> Result<u64, Mistake> {
        let word = match (&column.ty, value) {
            (FieldType::Bool, value) => Some(u64::from(is_true(value))),
            (&FieldType::Integer { bits, signed }, &Scalar::Int(number)) => Some(wrap(number, bits, signed)),
            // In quotes, a number is taken only if the field holds it just as it is written.
            (&FieldType::Integer { bits, signed }, Scalar::Text(text)) => {
                let word = text.parse().ok().map(|number| wrap(number, bits, signed));
                word.filter(|&word| (word as i64).to_string() == *text)
            }
            (FieldType::Integer { .. } | FieldType::Enum(_), &Scalar::Bool(flag)) => Some(flag.into()),
            (FieldType::Float, &Scalar::Int(number)) => Some((number as f64).to_bits()),
            (FieldType::Float, &Scalar::Bool(flag)) => Some(f64::from(u8::from(flag)).to_bits()),
            (FieldType::Float, Scalar::Float(number)) => Some(number.to_bits()),
            // YAML 1.1 reads `1e-5` as text, but nobody who types it means that.
            (FieldType::Float, Scalar::Text(text)) => {
                text.parse().ok().filter(|v: &f64| v.is_finite()).map(f64::to_bits)
            }
            (FieldType::Letter, Scalar::Text(text)) if text.len() == 1 => Some(text.as_bytes()[0].into()),
            (&FieldType::Text { capacity }, Scalar::Text(text)) if text.len() <= capacity => Some(strings.intern(text)),
            (FieldType::Enum(labels), Scalar::Text(text)) => self.label(text, labels).map(|number| number as u64),
            (FieldType::Enum(_), &Scalar::Int(number)) if library.descriptor().enums_take_numbers => {
                Some(wrap(number, 32, true))
            }
            _ => None,
        };
        word.ok_or_else(|| Mistake::new(at, refusal(value, column)))
    }

    /// How `column` holds something else than `value` says, if it does. Upstream is silent about each of these.
    pub(super) fn distortion(&self, value: &Scalar, word: u64, Column { name, ty }: &Column) -> Option<String> {
        match (ty, value) {
            (&FieldType::Integer { signed, bits }, &Scalar::Int(number)) => {
                let held = if signed { i128::from(word as i64) } else { word.into() };
                (held != number).then(|| format!("`{name}` has {bits} bits, so {number} becomes {held}"))
            }
            (FieldType::Bool, Scalar::Text(text)) => Some(format!(
                "`{name}` takes true or false without quotes; \"{text}\" becomes {}",
                word != 0
            )),
            (FieldType::Enum(own), Scalar::Text(text)) => {
                let has = |labels: &[Label]| labels.iter().any(|label| label.name == *text);
                let is_foreign = !has(own)
                    && self
                        .types
                        .values()
                        .any(|ty| matches!(ty, FieldType::Enum(labels) if has(labels)));
                let is_own_spelling = own.iter().any(|label| label.short == *text);
                (is_foreign && !is_own_spelling)
                    .then(|| format!("`{text}` is no value of `{name}`, but of another enum; its number is taken"))
            }
            _ => None,
        }
    }

    fn label(&self, text: &str, own: &[Label]) -> Option<i64> {
        let loosely = |label: &&Label| label.name.eq_ignore_ascii_case(text) || label.short.eq_ignore_ascii_case(text);
        let exact = own
            .iter()
            .find(|label| label.name == text || label.short == text)
            .map(|label| label.number);
        exact
            .or_else(|| self.labels.get(text).copied())
            .or_else(|| own.iter().find(loosely).map(|label| label.number))
    }
}

/// A field as a suite declares it.
struct Declaration<'a> {
    name: &'a str,
    at: Mark,
    ty: &'a Node,
}

fn declarations<'a>(section: &'a Node, title: &str) -> Result<Vec<Declaration<'a>>, Mistake> {
    let mut declared = Vec::new();
    for item in section.list(title)? {
        let fields = item.map(&format!("an item of {title}"))?;
        declared.extend(fields.iter().map(|(name, (at, ty))| Declaration { name, at: *at, ty }));
    }
    Ok(declared)
}

fn is_text(field: Field) -> bool {
    use Field::{Category, Filename, Function, GpuArch, KnownBugPlatforms, Name};
    matches!(
        field,
        Function | Category | Name | KnownBugPlatforms | GpuArch | Filename
    )
}

fn is_true(value: &Scalar) -> bool {
    match value {
        Scalar::Null => false,
        Scalar::Bool(flag) => *flag,
        Scalar::Int(number) => *number != 0,
        Scalar::Float(number) => *number != 0.0,
        Scalar::Text(text) => !text.is_empty(),
    }
}

fn wrap(number: i128, bits: u32, signed: bool) -> u64 {
    let shifted = (number as u64) << (64 - bits);
    if signed {
        (shifted as i64 >> (64 - bits)) as u64
    } else {
        shifted >> (64 - bits)
    }
}

fn refusal(value: &Scalar, Column { name, ty }: &Column) -> String {
    match (ty, value) {
        (FieldType::Enum(labels), Scalar::Text(text)) => {
            let spellings = labels
                .iter()
                .flat_map(|label| [label.name.as_str(), label.short.as_str()]);
            format!("`{text}` is not a value of `{name}`{}", suggestion(text, spellings))
        }
        (FieldType::Enum(labels), _) => {
            let names: Vec<&str> = labels.iter().map(|label| label.name.as_str()).collect();
            format!("`{name}` takes one of {}", names.join(", "))
        }
        (FieldType::Text { capacity }, Scalar::Text(_)) => format!("`{name}` holds at most {capacity} characters"),
        (FieldType::Text { .. }, _) => format!("`{name}` takes text; put quotes around a number"),
        (FieldType::Letter, _) => format!("`{name}` takes one letter"),
        (FieldType::Float, _) => format!("`{name}` takes a number"),
        _ => format!("`{name}` takes an integer"),
    }
}
