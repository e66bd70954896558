//! Supplies the facts that conditions test: a machine, and perhaps a case, its matrix, a call and an element.

use super::condition::Truth;
use super::key::{Computed, FORMAT, Key, SPARSE_MATRIX};
use crate::api::call::{Arg, Call};
use crate::api::function::{Variant, Width};
use crate::api::param::{BadArgument, Choice, Kind};
use crate::api::sparse::descriptors::Format;
use crate::data::options::{Batching, PointerMode, Side};
use crate::data::random::DataKind;
use crate::data::scalar::Value;
use crate::data::sparse::Summary;
use crate::device::objects::{LiveObject, Objects};
use crate::reference::range::max_power_of_scaled;
use crate::suite::field::{Field, Role};
use crate::suite::library::Library;
use crate::suite::portable::COMMON;
use crate::suite::record::{FieldValue, Record};

/// The machine that a case runs on. All of its text is in lower case.
#[derive(Clone, Default)]
pub struct Platform {
    pub architecture: String,
    pub runner: String,
    pub driver: String,
    pub kernel_driver: String,
}

impl Platform {
    /// Returns the number of lanes in a wave. Of AMD's GPUs, only GCN and CDNA, which are `gfx9` and older, have 64.
    fn wave_size(&self) -> u32 {
        if self.architecture.starts_with("gfx") && !self.architecture.starts_with("gfx1") {
            64
        } else {
            32
        }
    }
}

/// A case's parameters.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// The routine's name in the registry, which its batched forms and its bad-argument case share.
    pub routine: &'static str,
    /// The routine whose calls this one repeats, if it is a sequence of them.
    pub sequence_of: Option<&'static str>,
    /// The name of this form of it, such as `gemv_batched`.
    pub form: &'a str,
    pub batching: Batching,
    pub record: &'a Record<'a>,
    /// True if `--matrix` replaces the record's own matrix.
    pub has_given_matrix: bool,
}

/// A call that is about to be made, and its circumstances.
pub struct Usage<'a> {
    pub call: &'a Call,
    /// The library's objects that its arguments may name.
    pub objects: &'a Objects,
    pub variant: Variant,
    pub mode: PointerMode,
    /// True if the case's work is captured into a graph.
    pub is_captured: bool,
}

/// The position of one element of an output, counted from 0.
#[derive(Clone, Copy)]
pub struct Element {
    pub row: usize,
    pub col: usize,
    pub batch_index: usize,
}

/// Everything that is known at one stage of a run.
#[derive(Clone, Copy, Default)]
pub struct Facts<'a> {
    pub platform: Option<&'a Platform>,
    pub case: Option<&'a Case<'a>>,
    pub matrix: Option<&'a Summary>,
    pub call: Option<&'a Usage<'a>>,
    pub element: Option<Element>,
}

/// The value of one key.
#[derive(Clone, Copy)]
pub(super) enum Fact<'a> {
    Number(f64),
    /// alpha or beta.
    Scalar(Value),
    /// A field of a record of this family.
    Stored(f64, Library),
    Text(&'a str),
    Argument(Kind, Arg),
}

impl Fact<'_> {
    pub fn as_number(self) -> Option<f64> {
        match self {
            Self::Number(number) | Self::Stored(number, _) => Some(number),
            Self::Scalar(value) | Self::Argument(_, Arg::Number(value)) => Some(value.re),
            Self::Argument(_, Arg::Int(number)) => Some(number as f64),
            Self::Text(_) | Self::Argument(..) => None,
        }
    }
}

fn flag<'a>(is_set: bool) -> Fact<'a> {
    Fact::Number(u8::from(is_set).into())
}

fn count<'a>(number: usize) -> Fact<'a> {
    Fact::Number(number as f64)
}

impl<'a> Facts<'a> {
    pub fn of_machine(platform: &'a Platform) -> Self {
        Self {
            platform: Some(platform),
            ..Self::default()
        }
    }

    /// Applies `test` to the value of `key`. A key with several values passes if one does. An argument that the call
    /// lacks fails every test.
    pub(super) fn test(&self, key: &Key, test: &dyn Fn(Fact) -> Truth) -> Truth {
        let any = |facts: &mut dyn Iterator<Item = Fact>| facts.map(test).max().unwrap_or(Truth::False);
        let truth = match key {
            Key::Computed(Computed::Function) => self.case.map(|case| {
                let single = case.sequence_of.unwrap_or(case.routine);
                let names = [single, case.routine, case.form, case.record.text(Field::Function)];
                let distinct = (0..names.len()).filter(|&place| place == 0 || names[place] != names[place - 1]);
                any(&mut distinct.map(|place| Fact::Text(names[place])))
            }),
            Key::Computed(Computed::Sequence) => self.case.map(|case| {
                let steps = Role::Step.fields().filter(|&field| case.record.flag(field));
                let labels: Vec<String> = steps.map(|field| case.record.value(field).to_string()).collect();
                test(Fact::Text(&labels.join(" ")))
            }),
            Key::Computed(Computed::AnySize) => self.call.map(|usage| {
                let arguments = usage.call.function().params.iter().zip(usage.call.args());
                let sizes = arguments.filter(|(param, _)| param.bad_arguments == [BadArgument::Negative]);
                any(&mut sizes.map(|(param, &argument)| Fact::Argument(param.kind, argument)))
            }),
            Key::Computed(key) => self.computed(*key).map(test),
            Key::Field(field) => self.case.map(|case| test(case.field(*field))),
            Key::LastOffset { count, step } => self.case.map(|case| {
                let [count, step] = [count, step].map(|field| case.field(*field).as_number().unwrap_or(0.0));
                test(Fact::Number((count - 1.0).max(0.0) * step.abs()))
            }),
            Key::Argument { name, property } => self
                .call
                .map(|usage| usage.argument(name, property.as_deref()).map_or(Truth::False, test)),
        };
        truth.unwrap_or(Truth::Unknown)
    }

    /// Returns the value of a key that has only one, or `None` if it is not known yet.
    fn computed(&self, key: Computed) -> Option<Fact<'a>> {
        // Within a batched case, the calls that have no batched form are plain.
        let variant = self.call.map(|usage| usage.variant);
        Some(match key {
            Computed::Os => self
                .platform
                .map(|_| Fact::Text(if cfg!(windows) { "windows" } else { "linux" }))?,
            Computed::Architecture => Fact::Text(&self.platform?.architecture),
            Computed::Runner => Fact::Text(&self.platform?.runner),
            Computed::Driver => Fact::Text(&self.platform?.driver),
            Computed::KernelDriver => Fact::Text(&self.platform?.kernel_driver),
            Computed::WaveSize => Fact::Number(self.platform?.wave_size().into()),

            Computed::Alpha => self.case?.scalar(Field::Alpha, Field::Alphai),
            Computed::Beta => self.case?.scalar(Field::Beta, Field::Betai),
            Computed::Batching => Fact::Text(match variant.map_or(self.case?.batching, |variant| variant.batching) {
                Batching::Plain => "plain",
                Batching::Batched => "batched",
                Batching::Strided => "strided_batched",
            }),
            Computed::IndexWidth => {
                let of_case = Width::from_api_field(self.case?.record.int(Field::Api));
                count(8 * variant.map_or(of_case, |variant| variant.width).integer_type().size())
            }
            Computed::Data => Fact::Text(match self.case?.record.data_kind() {
                DataKind::Integers => "integers",
                DataKind::Full => "fractions",
            }),
            Computed::DataMaxPower => Fact::Number(self.case?.max_power()),
            Computed::MatrixFromFile => flag(self.case?.has_given_matrix || self.case?.record.matrix_name().is_some()),
            Computed::TrsmWorkspaceIsShort => flag(self.case?.has_short_trsm_workspace()),

            Computed::MatrixNnz => count(self.matrix?.entries),
            Computed::MatrixLongestRow => count(self.matrix?.longest_row),
            Computed::MatrixLongestColumn => count(self.matrix?.longest_column),
            Computed::MatrixIsReal => flag(self.matrix?.is_real),
            Computed::MatrixHasNegative => flag(self.matrix?.has_negative),

            Computed::PointerMode => Fact::Text(match self.call?.mode {
                PointerMode::Host => "host",
                PointerMode::Device => "device",
            }),
            Computed::Graph => flag(self.call?.is_captured),

            Computed::Row => count(self.element?.row),
            Computed::Col => count(self.element?.col),
            Computed::BatchIndex => count(self.element?.batch_index),
            Computed::RowNnz => count(*self.matrix?.row_lengths.get(self.element?.row)?),
            Computed::DiagonalBlock => count(((self.element?.row ^ self.element?.col) + 1).next_power_of_two()),

            Computed::Function | Computed::Sequence | Computed::AnySize => return None,
        })
    }
}

impl<'a> Case<'a> {
    /// Returns a field's value. If the case's suite lacks the field, it has the default of our own common file.
    fn field(&self, field: Field) -> Fact<'a> {
        let family = self.record.library();
        let value = if self.record.has(field) {
            self.record.value(field)
        } else {
            COMMON.defaults(family as usize).value(field)
        };
        let number = match value {
            FieldValue::Text(text) => return Fact::Text(text),
            FieldValue::Int(number) | FieldValue::Enum(number, _) => number as f64,
            FieldValue::Float(number) => number,
            FieldValue::Bool(flag) => u8::from(flag).into(),
            FieldValue::Letter(letter) => u32::from(letter.to_ascii_uppercase()).into(),
        };
        Fact::Stored(number, family)
    }

    /// Returns a scalar as the library is given it, so a real type has no imaginary part.
    fn scalar(&self, re: Field, im: Field) -> Fact<'a> {
        let value = self.record.scalar(re, im);
        Fact::Scalar(
            self.record
                .data_type(Field::ComputeType)
                .map_or(value, |ty| ty.round(value)),
        )
    }

    /// Returns the highest power of the case's values that its type can hold, after `data_exponent` has scaled them.
    fn max_power(&self) -> f64 {
        let ty = self.record.data_type(self.record.library().descriptor().main_type);
        match (self.record.int(Field::DataExponent), ty) {
            (0, _) | (_, None) => f64::INFINITY,
            (exponent, Some(ty)) => max_power_of_scaled(exponent, ty),
        }
    }

    /// Returns whether the caller's workspace holds trsm's inverted blocks and one column, but not a whole strip of B.
    fn has_short_trsm_workspace(&self) -> bool {
        /// The order of the diagonal blocks that trsm inverts.
        const BLOCK: i64 = 128;
        let record = self.record;
        let [m, n] = record.ints([Field::M, Field::N]);
        let is_left = record.choice_key(Field::Side) == Some(Side::Left.key());
        let (order, right_hand_sides) = if is_left { (m, n) } else { (n, m) };
        let element_size = record.data_type(Field::AType).map_or(1, |ty| ty.size() as i64);
        let batch_count = if self.batching == Batching::Plain {
            1
        } else {
            record.int(Field::BatchCount).max(1)
        };
        let columns = record.int(Field::UserAllocatedWorkspace) / (BLOCK * element_size) / batch_count;
        order > 0 && order % BLOCK == 0 && columns > order && columns - order < right_hand_sides
    }
}

impl Usage<'_> {
    fn argument(&self, name: &str, property: Option<&str>) -> Option<Fact<'static>> {
        let Some(property) = property else {
            return self
                .call
                .named(name)
                .map(|(kind, argument)| Fact::Argument(kind, argument));
        };
        let descriptor = if name == SPARSE_MATRIX {
            let mut objects = self.call.args().iter().filter_map(|&argument| self.object(argument));
            objects.find(|object| Format::created_by(object.creator()).is_some())?
        } else {
            self.object(self.call.named(name)?.1)?
        };
        if property == FORMAT {
            return Format::created_by(descriptor.creator()).map(|format| Fact::Text(format.into()));
        }
        descriptor
            .property(property)
            .map(|(kind, argument)| Fact::Argument(kind, argument))
    }

    fn object(&self, argument: Arg) -> Option<&LiveObject> {
        if let Arg::Object(object) = argument {
            self.objects.get(object)
        } else {
            None
        }
    }
}
