//! One case's parameters, and the compact form in which a million of them are stored.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::field::Field;
use super::library::Library;
use super::schema::{FieldType, Label, Schema, Strings};

/// The schemas and interned strings that records refer to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Catalog {
    pub schemas: Vec<Schema>,
    pub strings: Strings,
}

impl Catalog {
    /// Returns the index of `schema`, and adds it first if it is new.
    pub(super) fn add_schema(&mut self, schema: &Schema) -> usize {
        if let Some(index) = self.schemas.iter().position(|known| known == schema) {
            return index;
        }
        self.schemas.push(schema.clone());
        self.schemas.len() - 1
    }

    /// Appends a record to `out` in packed form.
    ///
    /// That is the schema's index, then the index and the value of each column that differs from its default, and then
    /// an end marker. The schema's index and the values are variable-length integers.
    pub fn pack(&self, schema: usize, words: &[u64], out: &mut Vec<u8>) {
        put_varint(schema as u64, out);
        let Schema { columns, defaults, .. } = &self.schemas[schema];
        for (slot, (&word, &default)) in words.iter().zip(defaults).enumerate() {
            if word != default {
                out.push(slot as u8);
                put_varint(to_compact(word, &columns[slot].ty), out);
            }
        }
        out.push(END);
    }

    /// Returns the record that holds the defaults of a schema.
    pub fn defaults(&self, schema: usize) -> Record<'_> {
        let schema = &self.schemas[schema];
        Record {
            schema,
            strings: &self.strings,
            words: schema.defaults.clone(),
        }
    }

    /// Returns `record` in packed form. It must belong to this catalog.
    pub fn packed(&self, record: &Record) -> Vec<u8> {
        let schema = self
            .schemas
            .iter()
            .position(|schema| std::ptr::eq(schema, record.schema));
        let mut bytes = Vec::new();
        self.pack(
            schema.expect("the record belongs to this catalog"),
            &record.words,
            &mut bytes,
        );
        bytes
    }

    /// Returns the schema index of the packed record at the start of `bytes`.
    pub fn schema_of(&self, mut bytes: &[u8]) -> usize {
        take_varint(&mut bytes) as usize
    }

    /// Builds a record from `words`, which must have one word for each column of the schema.
    pub fn record(&self, schema: usize, words: Vec<u64>) -> Record<'_> {
        Record {
            schema: &self.schemas[schema],
            strings: &self.strings,
            words,
        }
    }

    /// Unpacks the record that [`Self::pack`] wrote at the start of `bytes`. Also returns the bytes that it occupies.
    pub fn unpack<'b>(&self, bytes: &'b [u8]) -> (Record<'_>, &'b [u8]) {
        let mut rest = bytes;
        let schema = &self.schemas[take_varint(&mut rest) as usize];
        let mut words = schema.defaults.clone();
        while let [slot, tail @ ..] = rest
            && *slot != END
        {
            rest = tail;
            let slot = usize::from(*slot);
            words[slot] = from_compact(take_varint(&mut rest), &schema.columns[slot].ty);
        }
        let record = Record {
            schema,
            strings: &self.strings,
            words,
        };
        let packed_len = bytes.len() - rest.len() + 1;
        (record, &bytes[..packed_len])
    }
}

/// The byte that ends a packed record. No column has this index.
const END: u8 = u8::MAX;

/// Maps common values to small numbers, which make short varints.
///
/// Round floats end in zero bytes, so their bytes are reversed. Integers get zigzag encoding.
fn to_compact(word: u64, ty: &FieldType) -> u64 {
    if matches!(ty, FieldType::Float) {
        word.swap_bytes()
    } else {
        (word << 1) ^ (word as i64 >> 63) as u64
    }
}

fn from_compact(small: u64, ty: &FieldType) -> u64 {
    if matches!(ty, FieldType::Float) {
        small.swap_bytes()
    } else {
        (small >> 1) ^ (small & 1).wrapping_neg()
    }
}

fn put_varint(mut value: u64, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn take_varint(bytes: &mut &[u8]) -> u64 {
    let mut value = 0;
    let mut shift = 0;
    while let Some(&byte) = bytes.split_off_first() {
        value |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    value
}

/// The parameters of one case. A field that the suite does not declare reads as zero, false or empty.
#[derive(Clone)]
pub struct Record<'a> {
    pub schema: &'a Schema,
    strings: &'a Strings,
    words: Vec<u64>,
}

/// A field's value, decoded according to its declared type.
#[derive(Clone, Copy)]
pub enum FieldValue<'a> {
    Int(i64),
    Float(f64),
    Bool(bool),
    Letter(char),
    Text(&'a str),
    /// An enum's number, with its label if the suite declares one.
    Enum(i64, Option<&'a Label>),
}

impl<'a> Record<'a> {
    pub fn library(&self) -> Library {
        self.schema.library
    }

    /// Returns whether the suite declares `field`.
    pub fn has(&self, field: Field) -> bool {
        self.schema.slot(field).is_some()
    }

    /// Returns the value of the column with index `slot`.
    #[inline]
    pub fn value_at(&self, slot: usize) -> FieldValue<'a> {
        let word = self.words[slot];
        match &self.schema.columns[slot].ty {
            FieldType::Integer { .. } => FieldValue::Int(word as i64),
            FieldType::Float => FieldValue::Float(f64::from_bits(word)),
            FieldType::Bool => FieldValue::Bool(word != 0),
            FieldType::Letter => FieldValue::Letter(char::from(word as u8)),
            FieldType::Text { .. } => FieldValue::Text(self.strings.get(word)),
            FieldType::Enum(labels) => FieldValue::Enum(word as i64, labels.iter().find(|l| l.number == word as i64)),
        }
    }

    #[inline]
    pub fn value(&self, field: Field) -> FieldValue<'a> {
        self.schema
            .slot(field)
            .map_or(FieldValue::Int(0), |slot| self.value_at(slot))
    }

    /// Returns every column's name and value, in the order of `Arguments`.
    pub fn columns(&self) -> impl Iterator<Item = (&'a str, FieldValue<'a>)> {
        self.schema
            .columns
            .iter()
            .enumerate()
            .map(|(slot, column)| (column.name.as_str(), self.value_at(slot)))
    }

    /// Returns the name of a field that differs from its default, and whose meaning this program does not know.
    pub fn unknown_field_in_use(&self) -> Option<&'a str> {
        let schema = self.schema;
        let is_in_use = |&&slot: &&usize| self.words[slot] != schema.defaults[slot];
        let slot = *schema.unknown_slots.iter().find(is_in_use)?;
        Some(&schema.columns[slot].name)
    }

    /// Returns the labels of an enum field. Any other field has none.
    pub fn labels(&self, field: Field) -> &'a [Label] {
        match self.schema.slot(field).map(|slot| &self.schema.columns[slot].ty) {
            Some(FieldType::Enum(labels)) => labels,
            _ => &[],
        }
    }

    /// Returns the record that holds the suite's `Defaults`.
    pub fn defaults(&self) -> Self {
        Self {
            words: self.schema.defaults.clone(),
            ..*self
        }
    }

    /// Returns the value of an integer field, or the number of an enum field.
    #[inline]
    pub fn int(&self, field: Field) -> i64 {
        self.schema.slot(field).map_or(0, |slot| self.words[slot] as i64)
    }

    pub fn ints<const N: usize>(&self, fields: [Field; N]) -> [i64; N] {
        fields.map(|field| self.int(field))
    }

    pub fn float(&self, field: Field) -> f64 {
        match self.value(field) {
            FieldValue::Float(value) => value,
            _ => self.int(field) as f64,
        }
    }

    pub fn flag(&self, field: Field) -> bool {
        self.int(field) != 0
    }

    /// Returns the value of a letter field, in upper case.
    pub fn letter(&self, field: Field) -> char {
        char::from(self.int(field) as u8).to_ascii_uppercase()
    }

    pub fn text(&self, field: Field) -> &'a str {
        self.schema
            .slot(field)
            .map_or("", |slot| self.strings.get(self.words[slot]))
    }

    /// Overwrites a number, a flag, a letter or an enum.
    pub fn set(&mut self, field: Field, value: i64) {
        if let Some(slot) = self.schema.slot(field) {
            let is_float = self.schema.columns[slot].ty == FieldType::Float;
            self.words[slot] = if is_float {
                (value as f64).to_bits()
            } else {
                value as u64
            };
        }
    }

    pub fn set_float(&mut self, field: Field, value: f64) {
        match self.schema.slot(field) {
            Some(slot) if self.schema.columns[slot].ty == FieldType::Float => self.words[slot] = value.to_bits(),
            _ => self.set(field, value as i64),
        }
    }

    /// Returns one word for each column, as [`Catalog::pack`] takes them.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Returns the seed for this case's data.
    ///
    /// That is its `data_seed` field if it is set. Otherwise it is a hash of `run_seed` and the parameters, without the
    /// fields that only label the case. A column of `Added arguments` counts only if it differs from its default, so
    /// that adding one does not change the data of existing cases.
    pub fn data_seed(&self, run_seed: u64) -> u64 {
        if self.flag(Field::DataSeed) {
            return self.int(Field::DataSeed) as u64;
        }
        let labels = [Field::Category, Field::Name, Field::KnownBugPlatforms].map(|field| self.schema.slot(field));
        let Schema {
            columns,
            defaults,
            first_added,
            ..
        } = self.schema;
        let mut hash = Xxh3::new();
        let mut words = self.words[..*first_added].to_vec();
        for (slot, column) in columns[..*first_added].iter().enumerate() {
            if let FieldType::Text { .. } = column.ty {
                // A string's number depends on what else was loaded; its text does not.
                let text = self.strings.get(std::mem::take(&mut words[slot]));
                if !labels.contains(&Some(slot)) {
                    hash.update(text.as_bytes());
                }
            }
        }
        words.push(run_seed);
        hash.update(bytemuck::cast_slice(&words));
        for slot in (*first_added..columns.len()).filter(|&slot| self.words[slot] != defaults[slot]) {
            hash.update(format!("{}: {},", columns[slot].name, self.value_at(slot)).as_bytes());
        }
        hash.digest()
    }
}

/// Formats the value as YAML that reads back as the same value.
impl fmt::Display for FieldValue<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Int(value) | Self::Enum(value, None) => write!(out, "{value}"),
            Self::Float(value) if value.is_nan() => out.write_str(".NaN"),
            Self::Float(value) if value.is_infinite() => out.write_str(if value < 0.0 { "-.inf" } else { ".inf" }),
            Self::Float(value) => write!(out, "{value:?}"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Letter(letter) => write_quoted(&letter.to_string(), out),
            Self::Text(text) => write_quoted(text, out),
            Self::Enum(_, Some(label)) => out.write_str(&label.name),
        }
    }
}

/// Writes `text` as a double-quoted YAML scalar on one line.
fn write_quoted(text: &str, out: &mut fmt::Formatter) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        // Rust escapes exactly the characters that do not print, but not in YAML's notation.
        let is_printable = character == '\'' || character.escape_debug().len() == 1;
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            _ if is_printable => out.write_char(character)?,
            '\0'..='\u{ffff}' => write!(out, "\\u{:04x}", u32::from(character))?,
            _ => write!(out, "\\U{:08x}", u32::from(character))?,
        }
    }
    out.write_char('"')
}

/// Formats the fields that differ from the suite's `Defaults`, as a YAML map that a suite accepts as a test.
impl fmt::Display for Record<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shown = self
            .columns()
            .enumerate()
            .filter(|(slot, _)| self.words[*slot] != self.schema.defaults[*slot]);
        let pairs: Vec<String> = shown.map(|(_, (name, value))| format!("{name}: {value}")).collect();
        write!(out, "{{ {} }}", pairs.join(", "))
    }
}
