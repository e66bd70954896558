//! A routine's parameters: the fields of a case that it reads, each with its domain.
//!
//! A routine never sees its record. It is given `Fields` once, takes what it needs into a struct of its own, and runs
//! from that. So it cannot read a field that it has not declared, and what it declares cannot drift from what it reads.

mod typed;

use strum::EnumCount;

use crate::api::call::Algorithm;
use crate::api::function::{Variant, Width};
use crate::api::param::Choice;
use crate::data::options::{Action, Batching, Partition};
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, Value};
use crate::suite::field::{Field, Role};
use crate::suite::library::Library;
use crate::suite::record::{FieldValue, Record};
use strum::VariantArray;

/// The values that a routine takes in a field.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Domain {
    #[strum(to_string = "0 or more")]
    Size,
    #[strum(to_string = "1 or more")]
    Positive,
    /// Where it is invalid as an argument, the case is about the library's refusal.
    #[strum(to_string = "any integer")]
    Integer,
    #[strum(to_string = "any number")]
    Real,
    #[strum(to_string = "on or off")]
    Flag,
    #[strum(to_string = "a member of its enum")]
    Choice,
    #[strum(to_string = "a type")]
    Type,
    #[strum(to_string = "a matrix file")]
    File,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Declaration {
    pub field: Field,
    pub domain: Domain,
}

/// What a routine makes of a record, short of running it.
pub struct Outline {
    pub declared: Vec<Declaration>,
    /// The fields that hold the rows and the columns of a generated sparse matrix.
    pub sparse_sides: Option<[Field; 2]>,
    /// The routine takes the fields, and the library must not refuse them.
    pub is_valid: bool,
}

impl Outline {
    pub fn reads(&self, field: Field) -> bool {
        self.declared.iter().any(|declaration| declaration.field == field)
    }
}

/// What a suite's `function` and the command line say of a case, beside its fields.
#[derive(Clone, Copy)]
pub struct Circumstances {
    pub batching: Batching,
    /// A small valid problem, in which each call is first tried with each bad argument.
    pub is_bad_arg: bool,
    /// `--matrix` replaces the case's own.
    pub has_given_matrix: bool,
}

/// Reads a record on a routine's behalf. A value outside its domain reads as some value inside it, and the case is
/// then not run.
pub struct Fields<'a> {
    record: &'a Record<'a>,
    pub circumstances: Circumstances,
    declared: Vec<Declaration>,
    obstacle: Option<String>,
    sparse_sides: Option<[Field; 2]>,
    is_refused: bool,
}

impl<'a> Fields<'a> {
    pub fn new(record: &'a Record<'a>, circumstances: Circumstances) -> Self {
        let declared = Vec::with_capacity(48);
        Self {
            record,
            circumstances,
            declared,
            obstacle: None,
            sparse_sides: None,
            is_refused: false,
        }
    }

    /// The fields are in the order of their first reading.
    pub fn outline(mut self) -> Outline {
        let mut is_listed = [false; Field::COUNT];
        self.declared
            .retain(|own| !std::mem::replace(&mut is_listed[own.field as usize], true));
        let is_valid = self.obstacle.is_none() && !self.is_refused;
        Outline {
            declared: self.declared,
            sparse_sides: self.sparse_sides,
            is_valid,
        }
    }

    /// The first reason why the routine cannot take these fields.
    pub fn obstacle(self) -> Option<String> {
        self.obstacle
    }

    /// A rule for a valid combination of fields.
    pub fn require(&mut self, holds: bool, otherwise: &str) {
        if !holds && self.obstacle.is_none() {
            self.obstacle = Some(otherwise.into());
        }
    }

    /// Marks a combination that a library may refuse. A suite can ask for it, but `explore` does not draw it.
    pub fn invalid_if(&mut self, is_invalid: bool) {
        self.is_refused |= is_invalid;
    }

    /// The rows and the columns of the case's generated sparse matrix.
    pub fn sparse_shape(&mut self, rows: Field, cols: Field) -> (usize, usize) {
        self.sparse_sides.get_or_insert([rows, cols]);
        (self.size(rows), self.size(cols))
    }

    fn declare(&mut self, field: Field, domain: Domain) -> &'a Record<'a> {
        self.declared.push(Declaration { field, domain });
        self.record
    }

    fn usable<T>(&mut self, field: Field, value: Option<T>, substitute: impl FnOnce() -> T) -> T {
        value.unwrap_or_else(|| {
            self.require(
                false,
                &format!("the suite gives `{field}` a value that this routine cannot use"),
            );
            substitute()
        })
    }

    /// Whether the suite's `Arguments` have the field at all. One that they lack reads as 0.
    pub fn has(&self, field: Field) -> bool {
        self.record.has(field)
    }

    pub fn library(&self) -> Library {
        self.record.library()
    }

    pub fn integer(&mut self, field: Field) -> i64 {
        self.declare(field, Domain::Integer).int(field)
    }

    pub fn size(&mut self, field: Field) -> usize {
        let size = usize::try_from(self.declare(field, Domain::Size).int(field)).ok();
        self.usable(field, size, || 0)
    }

    /// A size that may not be 0, such as a block's.
    pub fn positive(&mut self, field: Field) -> usize {
        let size = usize::try_from(self.declare(field, Domain::Positive).int(field)).ok();
        self.usable(field, size.filter(|&size| size > 0), || 1)
    }

    pub fn real(&mut self, field: Field) -> f64 {
        self.declare(field, Domain::Real).float(field)
    }

    pub fn flag(&mut self, field: Field) -> bool {
        self.declare(field, Domain::Flag).flag(field)
    }

    /// On, where the suite's `Arguments` lack it.
    pub fn flag_on_by_default(&mut self, field: Field) -> bool {
        self.flag(field) || !self.has(field)
    }

    pub fn choice<C: Choice>(&mut self, field: Field) -> C {
        let choice = self
            .declare(field, Domain::Choice)
            .choice_key(field)
            .and_then(C::of_key);
        self.usable(field, choice, || {
            (0..)
                .find_map(C::of_key)
                .expect("the search ends at the enum's first member")
        })
    }

    pub fn algorithm(&mut self, field: Field) -> Algorithm {
        Algorithm(self.declare(field, Domain::Choice).int(field))
    }

    /// For a field with no enum of its own, whose valid algorithms are numbered from 0 to `last`.
    pub fn algorithm_up_to(&mut self, field: Field, last: i64) -> Algorithm {
        let algorithm = self.algorithm(field);
        let is_valid = (0..=last).contains(&algorithm.0);
        self.invalid_if(!is_valid);
        if self.circumstances.is_bad_arg {
            // Only the argument that is being tried may be bad.
            self.usable(field, is_valid.then_some(algorithm), || Algorithm(0))
        } else {
            algorithm
        }
    }

    pub fn data_type(&mut self, field: Field) -> DataType {
        let ty = self.optional_type(field);
        self.usable(field, ty, || DataType::F32)
    }

    /// `None` for a type that no routine here takes.
    pub fn optional_type(&mut self, field: Field) -> Option<DataType> {
        self.declare(field, Domain::Type).data_type(field)
    }

    /// The case's main element type.
    pub fn ty(&mut self) -> DataType {
        let field = self.library().descriptor().main_type;
        self.optional_type(field).unwrap_or(Variant::PLAIN.ty)
    }

    /// Which of a function's symbols the case calls.
    pub fn variant(&mut self) -> Variant {
        let width = Width::of_api(self.declare(Field::Api, Domain::Choice).int(Field::Api));
        Variant {
            ty: self.ty(),
            batching: self.circumstances.batching,
            width,
        }
    }

    /// A scalar as `ty` holds it.
    pub fn scalar(&mut self, ty: DataType, re: Field, im: Field) -> Value {
        self.real(re);
        self.real(im);
        ty.round(self.record.scalar(re, im))
    }

    /// In the main type.
    pub fn alpha(&mut self) -> Value {
        let ty = self.ty();
        self.scalar(ty, Field::Alpha, Field::Alphai)
    }

    /// In the main type.
    pub fn beta(&mut self) -> Value {
        let ty = self.ty();
        self.scalar(ty, Field::Beta, Field::Betai)
    }

    pub fn data_kind(&mut self) -> DataKind {
        self.declare(Field::Initialization, Domain::Choice).data_kind()
    }

    /// The name of an enum's member, where that means more than its number.
    pub fn label(&mut self, field: Field) -> Option<&'a str> {
        match self.declare(field, Domain::Choice).value(field) {
            FieldValue::Enum(_, label) => label.map(|label| label.name.as_str()),
            _ => None,
        }
    }

    pub fn matrix_name(&mut self) -> Option<&'a str> {
        self.declare(Field::Filename, Domain::File).matrix_name()
    }
}

/// Sets the problem of a bad-argument case, whose suite gives only its types: valid, and with nothing empty or zero.
///
/// Every part of every scalar is set. A NaN left in one would read as a zero scalar, and a library need not check the
/// operands that a zero multiplies.
pub fn make_small_and_valid(case: &mut Record) {
    for &field in Field::VARIANTS {
        let value = match (field, field.role()) {
            (Field::M | Field::N | Field::K, _) => 8,
            (Field::Nnz, _) => 4,
            (Field::Alpha | Field::Beta, _) | (_, Role::Dimension) => 2,
            (Field::C | Field::S | Field::Boostval, _) | (_, Role::Increment) => 1,
            // A threshold of 0 is below most values of either kind, so that pruning leaves a result.
            (_, Role::Scalar) => 0,
            (_, Role::LeadingDimension) => 20,
            (_, Role::Stride) => 200,
            (Field::Action, _) => Action::Numeric.key(),
            (Field::Part, _) => Partition::Auto.key(),
            (Field::Pivot | Field::SolutionIndex | Field::Threads | Field::Streams, _) => 0,
            (Field::GraphTest | Field::RepeatabilityCheck, _) => 0,
            _ => continue,
        };
        case.set(field, value);
    }
    let letters = [
        (Field::TransA, b'N'),
        (Field::TransB, b'N'),
        (Field::Uplo, b'L'),
        (Field::Diag, b'N'),
        (Field::Side, b'L'),
    ];
    for (field, letter) in letters {
        if case.choice_key(field).is_none() {
            case.set(field, letter.into());
        }
    }
}
