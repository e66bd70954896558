//! One case's parameters, and the compact form in which a million of them are stored.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::field::Field;
use super::schema::{FieldType, Label, Library, Schema, Strings};

/// What stored records refer to.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Catalog {
    pub schemas: Vec<Schema>,
    pub strings: Strings,
}

impl Catalog {
    /// Appends the schema's number, then each column that differs from its default, then an end mark.
    pub fn pack(&self, schema: usize, words: &[u64], out: &mut Vec<u8>) {
        put_varint(schema as u64, out);
        let Schema { columns, defaults, .. } = &self.schemas[schema];
        for (slot, (&word, &default)) in words.iter().zip(defaults).enumerate() {
            if word != default {
                out.push(slot as u8);
                put_varint(squeeze(word, &columns[slot].ty), out);
            }
        }
        out.push(END);
    }

    pub fn defaults(&self, schema: usize) -> Record<'_> {
        let schema = &self.schemas[schema];
        Record {
            schema,
            strings: &self.strings,
            words: schema.defaults.clone(),
        }
    }

    /// `record` must be of this catalog.
    pub fn packed(&self, record: &Record) -> Vec<u8> {
        let schema = self
            .schemas
            .iter()
            .position(|schema| std::ptr::eq(schema, record.schema));
        let mut bytes = Vec::new();
        self.pack(
            schema.expect("the record is of this catalog"),
            &record.words,
            &mut bytes,
        );
        bytes
    }

    /// The number of the schema of the record at the start of `bytes`.
    pub fn schema_of(&self, mut bytes: &[u8]) -> usize {
        take_varint(&mut bytes) as usize
    }

    /// `words` has one for each column of that schema.
    pub fn record(&self, schema: usize, words: Vec<u64>) -> Record<'_> {
        Record {
            schema: &self.schemas[schema],
            strings: &self.strings,
            words,
        }
    }

    /// The record that `pack` wrote at the start of `bytes`, and the bytes that it takes.
    pub fn unpack<'b>(&self, bytes: &'b [u8]) -> (Record<'_>, &'b [u8]) {
        let mut rest = bytes;
        let schema = &self.schemas[take_varint(&mut rest) as usize];
        let mut words = schema.defaults.clone();
        while let [slot, tail @ ..] = rest
            && *slot != END
        {
            rest = tail;
            let slot = usize::from(*slot);
            words[slot] = stretch(take_varint(&mut rest), &schema.columns[slot].ty);
        }
        (
            Record {
                schema,
                strings: &self.strings,
                words,
            },
            &bytes[..bytes.len() - rest.len() + 1],
        )
    }
}

const END: u8 = u8::MAX;

/// Makes the usual values small: round floats end in zero bytes, and negative integers are near zero.
fn squeeze(word: u64, ty: &FieldType) -> u64 {
    if matches!(ty, FieldType::Float) {
        word.swap_bytes()
    } else {
        (word << 1) ^ (word as i64 >> 63) as u64
    }
}

fn stretch(small: u64, ty: &FieldType) -> u64 {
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
    let (mut value, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        value |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    value
}

/// A field that the suite does not declare reads as zero, false or empty.
#[derive(Clone)]
pub struct Record<'a> {
    pub schema: &'a Schema,
    strings: &'a Strings,
    words: Vec<u64>,
}

/// A field's value by its declared type.
#[derive(Clone, Copy)]
pub enum FieldValue<'a> {
    Int(i64),
    Float(f64),
    Bool(bool),
    Letter(char),
    Text(&'a str),
    Enum(i64, Option<&'a Label>),
}

impl<'a> Record<'a> {
    pub fn library(&self) -> Library {
        self.schema.library
    }

    pub fn has(&self, field: Field) -> bool {
        self.schema.slot(field).is_some()
    }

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

    /// Every column's name and value, in the order of `Arguments`.
    pub fn columns(&self) -> impl Iterator<Item = (&'a str, FieldValue<'a>)> {
        self.schema
            .columns
            .iter()
            .enumerate()
            .map(|(slot, column)| (column.name.as_str(), self.value_at(slot)))
    }

    /// Empty unless the field is an enum.
    pub fn labels(&self, field: Field) -> &'a [Label] {
        match self.schema.slot(field).map(|slot| &self.schema.columns[slot].ty) {
            Some(FieldType::Enum(labels)) => labels,
            _ => &[],
        }
    }

    /// The record of the suite's `Defaults`.
    pub fn defaults(&self) -> Self {
        Self {
            words: self.schema.defaults.clone(),
            ..*self
        }
    }

    /// An integer, or an enum's number.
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

    /// In upper case.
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

    /// One for each column, as `Catalog::pack` takes them.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The seed of this case's data: its `data_seed` if it has one, and else a hash of its parameters, but not of what only labels it.
    /// An added column counts only off its default, so that adding one changes the data of no earlier case.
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
        let (mut hash, mut words) = (Xxh3::new(), self.words[..*first_added].to_vec());
        for (slot, column) in columns[..*first_added].iter().enumerate() {
            if let FieldType::Text { .. } = column.ty {
                // A string's number depends on what else was loaded; its text does not.
                let text = self.strings.get(std::mem::take(&mut words[slot]));
                hash.update(if labels.contains(&Some(slot)) {
                    &[]
                } else {
                    text.as_bytes()
                });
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

/// A YAML value that reads back as the same one.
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

/// The fields that differ from the suite's `Defaults`, as a YAML map that a suite accepts as a test.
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
