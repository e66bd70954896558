//! The layout of a record: the columns that a document's `Arguments` declares, and their types.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::field::{Field, IGNORED_FIELDS};
use super::library::Library;

/// The largest number of columns. A packed record stores a column's index in one byte, and reserves the last value.
pub(super) const MAX_FIELDS: usize = 255;

/// One named value of an enum type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// The spelling that case names use.
    pub short: String,
    pub number: i64,
}

/// The type of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FieldType {
    Integer { bits: u32, signed: bool },
    Float,
    Bool,
    Letter,
    Text { capacity: usize },
    Enum(Vec<Label>),
}

/// One field of a record, as `Arguments` declares it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub ty: FieldType,
}

/// The columns of a record, with their defaults. The index of a column is called its *slot*.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub library: Library,
    pub columns: Vec<Column>,
    /// The slot of the first column that comes from `Added arguments`.
    pub first_added: usize,
    /// The default of each column. A packed record holds only its differences from these.
    pub defaults: Vec<u64>,
    /// The slot of each [`Field`] that the suite declares.
    slots: Vec<Option<u8>>,
    /// The slots of the columns whose meaning this program does not know.
    pub(super) unknown_slots: Vec<usize>,
}

impl Schema {
    /// Returns a schema whose defaults are all 0. There must be at most [`MAX_FIELDS`] columns.
    pub(super) fn new(library: Library, columns: Vec<Column>, first_added: usize) -> Self {
        let mut slots = vec![None; Field::COUNT];
        let mut unknown_slots = Vec::new();
        for (slot, column) in columns.iter().enumerate() {
            if let Ok(field) = column.name.parse::<Field>() {
                slots[field as usize] = Some(slot as u8);
            } else if !IGNORED_FIELDS.contains(&column.name.as_str()) {
                unknown_slots.push(slot);
            }
        }
        Self {
            library,
            defaults: vec![0; columns.len()],
            columns,
            first_added,
            slots,
            unknown_slots,
        }
    }

    /// Returns the slot of `field`, or `None` if the suite does not declare it.
    #[inline]
    pub fn slot(&self, field: Field) -> Option<usize> {
        self.slots[field as usize].map(usize::from)
    }

    /// Returns the slot of the column with this name, which need not be a [`Field`].
    pub fn slot_named(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }
}

/// A table of interned strings, which lets a record hold each text value as a number.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Strings {
    texts: Vec<String>,
    #[serde(skip)]
    numbers: FxHashMap<String, u64>,
}

impl Strings {
    /// Returns the number of `text`, and adds it first if it is new.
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
