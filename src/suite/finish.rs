//! Turns a fully expanded case into a record. It fills in the derived fields, and then applies `Known bugs`.

use super::document::Document;
use super::error::{ParseError, Position};
use super::field::Field;
use super::item::{Item, Value};
use super::schema::Strings;
use super::strides::{Draft, LeadingDimensionRule, NO_OPERATION, StrideRule, Strides, product_operand_shape};
use super::yaml::Scalar;

/// The category to which `Known bugs` moves a case.
pub const KNOWN_BUG: &str = "known_bug";

/// The buffers in which records are completed. They are reused, so that a case needs no allocation.
#[derive(Default)]
pub struct Finisher {
    draft: Vec<Option<u64>>,
    /// The record that [`Self::finish`] completed last.
    pub words: Vec<u64>,
}

/// A case in which every list and bundle has been expanded.
pub struct Expanded<'a> {
    pub document: &'a Document,
    pub items: &'a [Option<&'a Item>],
    /// The interned name that replaces the `function` field.
    pub function: u64,
    pub strides: Option<StrideRule>,
    pub min_leading: Option<LeadingDimensionRule>,
    pub entry: Position,
}

impl Finisher {
    /// Completes `case`, and leaves its record in `self.words`.
    pub fn finish(&mut self, case: &Expanded, strings: &mut Strings) -> Result<(), ParseError> {
        let schema = &case.document.schema;
        let mut is_complex = false;
        self.draft.clear();
        for item in &case.items[..schema.columns.len()] {
            self.draft.push(match item {
                Some(Item::Value(Value {
                    word: Ok(word),
                    is_complex_label,
                    ..
                })) => {
                    is_complex |= is_complex_label;
                    Some(*word)
                }
                Some(Item::Value(Value { word: Err(error), .. })) => return Err((**error).clone()),
                _ => None,
            });
        }

        let mut draft = Draft {
            schema,
            words: &mut self.draft,
        };
        draft.set(Field::Function, case.function as i64);
        if let Some(slot) = schema.slot(Field::KnownBugPlatforms) {
            draft.words[slot] = Some(schema.defaults[slot]);
        }
        let library = schema.library.descriptor();
        if library.drops_imaginary_parts && !is_complex {
            for field in [Field::Alphai, Field::Betai, Field::Boostvali] {
                draft.set(field, 0);
            }
        }
        if library.has_exact_layout {
            derive_layout(case, &mut draft)?;
        }

        if let Some(unset) = self.draft.iter().position(Option::is_none) {
            return Err(ParseError::new(
                case.entry,
                format!("this test gives `{}` no value", schema.columns[unset].name),
            ));
        }
        self.words.clear();
        self.words.extend(self.draft.iter().map(|word| word.unwrap_or(0)));
        self.mark_known_bug(case, strings);
        Ok(())
    }

    /// Applies the first known bug that matches: it changes the category, or records the GPUs that have the bug.
    fn mark_known_bug(&mut self, case: &Expanded, strings: &mut Strings) {
        let Document { schema, known_bugs, .. } = case.document;
        let Some(bug) = known_bugs
            .iter()
            .find(|bug| bug.matches(schema, strings, &self.words, case.items))
        else {
            return;
        };
        let category = schema
            .slot(Field::Category)
            .map_or("", |slot| strings.get(self.words[slot]));
        let is_exempt = (schema.library.descriptor().is_exempt_from_known_bugs)(category);
        let (field, word) = match bug.platforms {
            Some(platforms) => (Field::KnownBugPlatforms, platforms),
            None => (Field::Category, strings.intern(KNOWN_BUG)),
        };
        if !is_exempt && let Some(slot) = schema.slot(field) {
            self.words[slot] = word;
        }
    }
}

/// Fills in the leading dimensions and strides that the suite left unset, and applies `scan`.
fn derive_layout(case: &Expanded, draft: &mut Draft) -> Result<(), ParseError> {
    if case.document.has_tight_defaults
        && let Some(rule) = case.min_leading
    {
        draft.set_min_leading_dimensions(rule);
    }
    let scale = stride_scale(case)?;
    if let (Some(rule), Some(scale)) = (case.strides, scale) {
        rule(&mut Strides { draft, scale });
    }
    default_layout(draft);
    draft.apply_scan();
    Ok(())
}

fn stride_scale(case: &Expanded) -> Result<Option<f64>, ParseError> {
    let Some(Item::Value(value)) = case.items[case.document.stride_scale_key] else {
        return Ok(None);
    };
    match value.scalar {
        Scalar::Int(scale) => Ok(Some(scale as f64)),
        Scalar::Float(scale) => Ok(Some(scale)),
        _ => Err(ParseError::new(value.at, "`stride_scale` takes a number")),
    }
}

/// Applies upstream's defaults to the leading dimensions and strides that are still unset.
///
/// A case with two transpose operations gets the layout of a gemm without padding. Any other case gets 0.
fn default_layout(draft: &mut Draft) {
    let is_batched = draft.get(Field::BatchCount).unwrap_or(0) > 0;
    for (leading, stride) in [
        (Field::Lda, Field::StrideA),
        (Field::Ldb, Field::StrideB),
        (Field::Ldc, Field::StrideC),
        (Field::Ldd, Field::StrideD),
    ] {
        let shape = product_operand_shape(leading, |field| match field {
            Field::TransA | Field::TransB => draft.get(field).unwrap_or(NO_OPERATION.into()),
            _ => draft.get(field).unwrap_or(0),
        });
        let Some((rows, cols)) = shape else {
            draft.set_if_unset(leading, 0);
            draft.set_if_unset(stride, 0);
            continue;
        };
        draft.set_if_unset(leading, if rows == 0 { 1 } else { rows });
        let size = draft.get(leading).unwrap_or(0).wrapping_mul(cols);
        draft.set_if_unset(stride, if is_batched { size } else { 0 });
    }
    draft.set_if_unset(Field::StrideX, 0);
    draft.set_if_unset(Field::StrideY, 0);
}
