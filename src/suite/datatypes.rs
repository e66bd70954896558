//! Reads a document's `Datatypes` and `Arguments` into a schema, and converts YAML values to its columns' types.

use std::collections::BTreeMap;

use super::error::{ParseError, Position, suggestion};
use super::field::Field;
use super::library::{Library, TypedField};
use super::schema::{Column, FieldType, Label, MAX_FIELDS, Schema, Strings};
use super::spelling;
use super::yaml::{Kind, Map, Node, Scalar};

/// The types that a document's `Datatypes` section declares. The labels of all enums share one namespace.
#[derive(Default)]
pub struct Datatypes {
    types: BTreeMap<String, FieldType>,
    labels: BTreeMap<String, i64>,
}

impl Datatypes {
    /// Adds the enums and aliases of a `Datatypes` section.
    pub(super) fn declare(&mut self, declarations: &Node) -> Result<(), ParseError> {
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

    fn declare_enum(&mut self, name: &str, attributes: Option<&Node>) -> Result<(), ParseError> {
        let mut labels = Vec::new();
        let attributes = match attributes {
            Some(node) => node.map("`attr`")?,
            None => &Map::new(),
        };
        for (label, (_, value)) in attributes {
            let Kind::Scalar(Scalar::Int(number)) = value.kind else {
                return Err(ParseError::new(
                    value.at,
                    "the value of an enum label must be an integer",
                ));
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

    /// Declares `name` as another name for an enum label or for a type.
    fn declare_alias(&mut self, name: &str, value: &Node) -> Result<(), ParseError> {
        if let Some(&number) = self.labels.get(value.text("an alias")?) {
            self.labels.insert(name.into(), number);
        } else {
            self.types.insert(name.into(), self.field_type(value)?);
        }
        Ok(())
    }

    /// Resolves the name of a type, which is either one of Python's `ctypes` or a declared one.
    fn field_type(&self, node: &Node) -> Result<FieldType, ParseError> {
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
            ParseError::new(node.at, format!("unknown type `{name}`{}", suggestion(name, known)))
        })
    }

    /// Builds the schema from the sections `Arguments`, `Added arguments` and `Defaults`.
    ///
    /// A suite may replace a common file's `Arguments` or `Defaults` without knowing about its `Added arguments`. So an
    /// added field counts only if it is new and has a default.
    pub(super) fn schema(&self, arguments: &Node, added: Option<&Node>, defaults: &Map) -> Result<Schema, ParseError> {
        let mut declared = declarations(arguments, "`Arguments`")?;
        let library = self.library_of(&declared, arguments.at)?;
        let first_added = declared.len();
        if let Some(added) = added {
            for field in declarations(added, "`Added arguments`")? {
                if defaults.contains_key(field.name) && declared.iter().all(|known| known.name != field.name) {
                    declared.push(field);
                }
            }
        }
        let mut columns = Vec::new();
        for Declaration { name, at, ty } in declared {
            if columns.len() == MAX_FIELDS {
                return Err(ParseError::new(
                    at,
                    format!("`Arguments` passes the limit of {MAX_FIELDS} fields"),
                ));
            }
            let column = Column {
                name: name.into(),
                ty: self.field_type(ty)?,
            };
            if let Ok(field) = name.parse::<Field>()
                && is_text(field) != matches!(column.ty, FieldType::Text { .. })
            {
                let rule = if is_text(field) { "must" } else { "cannot" };
                return Err(ParseError::new(
                    ty.at,
                    format!("`{name}` {rule} be a string (c_char*N)"),
                ));
            }
            columns.push(column);
        }
        let schema = Schema::new(library, columns, first_added);
        for field in [Field::Function, Field::Category] {
            if schema.slot(field).is_none() {
                return Err(ParseError::new(
                    arguments.at,
                    format!("`Arguments` lacks the field `{field}`"),
                ));
            }
        }
        Ok(schema)
    }

    fn library_of(&self, declared: &[Declaration], at: Position) -> Result<Library, ParseError> {
        let mut fields = Vec::new();
        for Declaration { name, ty, .. } in declared {
            fields.push(TypedField {
                name,
                type_name: ty.text("a type")?,
            });
        }
        Library::of_suite(&fields, |name| self.types.contains_key(name))
            .map_err(|foreign| ParseError::new(at, foreign.to_string()))
    }

    /// Converts `value` to the word that `column` stores.
    pub(super) fn word(
        &self,
        value: &Scalar,
        at: Position,
        column: &Column,
        library: Library,
        strings: &mut Strings,
    ) -> Result<u64, ParseError> {
        let word = match (&column.ty, value) {
            (FieldType::Bool, value) => Some(u64::from(is_true(value))),
            (&FieldType::Integer { bits, signed }, &Scalar::Int(number)) => Some(wrap(number, bits, signed)),
            // A quoted number is accepted only if the field can hold it exactly as written.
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
        word.ok_or_else(|| ParseError::new(at, invalid_value_message(value, column)))
    }

    /// Returns a warning if `word`, the converted `value`, is not what the suite wrote. Upstream converts these
    /// silently.
    pub(super) fn conversion_warning(&self, value: &Scalar, word: u64, Column { name, ty }: &Column) -> Option<String> {
        match (ty, value) {
            (&FieldType::Integer { signed, bits }, &Scalar::Int(number)) => {
                let held = if signed { i128::from(word as i64) } else { word.into() };
                (held != number).then(|| format!("`{name}` has {bits} bits, so {number} becomes {held}"))
            }
            (FieldType::Bool, Scalar::Text(text)) => Some(format!(
                "`{name}` takes true or false without quotes; \"{text}\" becomes {}",
                word != 0
            )),
            (FieldType::Enum(field_labels), Scalar::Text(text)) => {
                let has = |labels: &[Label]| labels.iter().any(|label| label.name == *text);
                let is_foreign = !has(field_labels)
                    && self
                        .types
                        .values()
                        .any(|ty| matches!(ty, FieldType::Enum(labels) if has(labels)));
                let is_short_spelling = field_labels.iter().any(|label| label.short == *text);
                (is_foreign && !is_short_spelling)
                    .then(|| format!("`{text}` is a label of another enum, not of `{name}`; its number is used"))
            }
            _ => None,
        }
    }

    /// Returns the number of an enum label. It tries the field's labels, then those of every enum, and then the field's
    /// labels in any letter case.
    fn label(&self, text: &str, field_labels: &[Label]) -> Option<i64> {
        let loosely = |label: &&Label| label.name.eq_ignore_ascii_case(text) || label.short.eq_ignore_ascii_case(text);
        let exact = field_labels
            .iter()
            .find(|label| label.name == text || label.short == text)
            .map(|label| label.number);
        exact
            .or_else(|| self.labels.get(text).copied())
            .or_else(|| field_labels.iter().find(loosely).map(|label| label.number))
    }
}

/// A field as a suite declares it.
struct Declaration<'a> {
    name: &'a str,
    at: Position,
    ty: &'a Node,
}

fn declarations<'a>(section: &'a Node, title: &str) -> Result<Vec<Declaration<'a>>, ParseError> {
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

/// Returns whether Python would treat `value` as true.
fn is_true(value: &Scalar) -> bool {
    match value {
        Scalar::Null => false,
        Scalar::Bool(flag) => *flag,
        Scalar::Int(number) => *number != 0,
        Scalar::Float(number) => *number != 0.0,
        Scalar::Text(text) => !text.is_empty(),
    }
}

/// Truncates `number` to an integer type of `bits` bits, as `ctypes` does.
fn wrap(number: i128, bits: u32, signed: bool) -> u64 {
    let shifted = (number as u64) << (64 - bits);
    if signed {
        (shifted as i64 >> (64 - bits)) as u64
    } else {
        shifted >> (64 - bits)
    }
}

fn invalid_value_message(value: &Scalar, Column { name, ty }: &Column) -> String {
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
