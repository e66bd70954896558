//! Turns a fully expanded case into a record: computed values first, then known bugs.

use super::Mistake;
use super::document::Document;
use super::field::Field;
use super::item::{Item, Value};
use super::schema::Strings;
use super::source::Mark;
use super::strides::{Draft, StrideRule, Strides, TightRule};
use super::yaml::Scalar;

pub const KNOWN_BUG: &str = "known_bug";

/// Buffers that are kept from case to case.
#[derive(Default)]
pub struct Finisher {
    draft: Vec<Option<u64>>,
    pub words: Vec<u64>,
}

pub struct Expanded<'a> {
    pub document: &'a Document,
    pub items: &'a [Option<&'a Item>],
    /// Replaces the `function` field.
    pub function: u64,
    pub strides: Option<StrideRule>,
    pub tight: Option<TightRule>,
    pub entry: Mark,
}

impl Finisher {
    pub fn finish(&mut self, case: &Expanded, strings: &mut Strings) -> Result<(), Mistake> {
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
                Some(Item::Value(Value { word: Err(mistake), .. })) => return Err((**mistake).clone()),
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
            if let Some(rule) = case.tight.filter(|_| case.document.has_tight_defaults) {
                draft.set_tight(rule);
            }
            if let (Some(rule), Some(scale)) = (case.strides, stride_scale(case)?) {
                rule(&mut Strides {
                    draft: &mut draft,
                    scale,
                });
            }
            default_layout(&mut draft);
            draft.apply_scan();
        }

        if let Some(unset) = self.draft.iter().position(Option::is_none) {
            return Err(Mistake::new(
                case.entry,
                format!("this test gives `{}` no value", schema.columns[unset].name),
            ));
        }
        self.words.clear();
        self.words.extend(self.draft.iter().map(|word| word.unwrap_or(0)));
        self.mark_known_bug(case, strings);
        Ok(())
    }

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
        let left_alone = (schema.library.descriptor().is_exempt_from_known_bugs)(category);
        let (field, word) = match bug.platforms {
            Some(platforms) => (Field::KnownBugPlatforms, platforms),
            None => (Field::Category, strings.intern(KNOWN_BUG)),
        };
        if let (false, Some(slot)) = (left_alone, schema.slot(field)) {
            self.words[slot] = word;
        }
    }
}

fn stride_scale(case: &Expanded) -> Result<Option<f64>, Mistake> {
    let Some(Item::Value(value)) = case.items[case.document.stride_scale_key] else {
        return Ok(None);
    };
    match value.scalar {
        Scalar::Int(scale) => Ok(Some(scale as f64)),
        Scalar::Float(scale) => Ok(Some(scale)),
        _ => Err(Mistake::new(value.at, "`stride_scale` takes a number")),
    }
}

/// Leading dimensions and strides that the suite left unset: a tight gemm's, or else 0.
fn default_layout(draft: &mut Draft) {
    let [m, n, k, batches] =
        [Field::M, Field::N, Field::K, Field::BatchCount].map(|field| draft.get(field).unwrap_or(0));
    let [op_a, op_b] = [Field::TransA, Field::TransB].map(|field| draft.get(field).map_or(b'*', |letter| letter as u8));
    let is_product = op_a != b'*' && op_b != b'*';
    let shape = |op: u8, rows, cols| {
        if op.eq_ignore_ascii_case(&b'N') {
            (rows, cols)
        } else {
            (cols, rows)
        }
    };
    let operands: [(Field, Field, (i64, i64)); 4] = [
        (Field::Lda, Field::StrideA, shape(op_a, m, k)),
        (Field::Ldb, Field::StrideB, shape(op_b, k, n)),
        (Field::Ldc, Field::StrideC, (m, n)),
        (Field::Ldd, Field::StrideD, (m, n)),
    ];
    for (leading, stride, (rows, cols)) in operands {
        let tight = if rows == 0 { 1 } else { rows };
        draft.set_if_unset(leading, if is_product { tight } else { 0 });
        let size = draft.get(leading).unwrap_or(0).wrapping_mul(cols);
        draft.set_if_unset(stride, if is_product && batches > 0 { size } else { 0 });
    }
    draft.set_if_unset(Field::StrideX, 0);
    draft.set_if_unset(Field::StrideY, 0);
}
