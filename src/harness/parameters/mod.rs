//! A routine's parameters: the fields of a case that it reads, each with its domain.
//!
//! A routine never sees its record. It is given `Fields` once, takes what it needs into a struct of its own, and runs
//! from that. So it cannot read a field that it has not declared, and what it declares cannot drift from what it reads.

mod typed;

use std::borrow::Cow;

use strum::{EnumCount, VariantArray};

use crate::api::call::Algorithm;
use crate::api::function::{Variant, Width};
use crate::api::param::Choice;
use crate::data::options::{Action, Batching, Partition};
use crate::data::random::DataKind;
use crate::data::scalar::{DataType, Value};
use crate::suite::field::{Field, Role};
use crate::suite::library::Library;
use crate::suite::record::{FieldValue, Record};

/// The values that a routine takes in a field.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Domain {
    #[strum(to_string = "0 or more")]
    Size,
    #[strum(to_string = "1 or more")]
    Positive,
    /// Any integer. If it is invalid as an argument, the case checks the library's error status.
    #[strum(to_string = "any integer")]
    Integer,
    #[strum(to_string = "any number")]
    Real,
    #[strum(to_string = "on or off")]
    Flag,
    #[strum(to_string = "a member of its enum")]
    Choice,
    /// The members of an enum whose numbers are the set bits.
    #[strum(to_string = "some members of its enum")]
    Subset(u64),
    #[strum(to_string = "a type")]
    Type,
    #[strum(to_string = "a matrix file")]
    File,
}

/// A field that a routine reads, and the values that it allows there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Declaration {
    pub field: Field,
    pub domain: Domain,
}

/// The fields that a routine reads of one record, and whether their values are valid.
pub struct DeclaredFields {
    /// The fields, in the order in which they were first read.
    pub declared: Vec<Declaration>,
    /// The fields that hold the rows and the columns of a generated sparse matrix.
    pub sparse_dimensions: Option<[Field; 2]>,
    /// True if the routine can use the values, and the library must accept them.
    pub is_valid: bool,
}

impl DeclaredFields {
    /// Returns whether the routine reads `field`.
    pub fn reads(&self, field: Field) -> bool {
        self.declared.iter().any(|declaration| declaration.field == field)
    }
}

/// The facts about a case that come from its `function` and the command line, and not from its fields.
#[derive(Clone, Copy)]
pub struct CaseContext {
    pub batching: Batching,
    /// True for a bad-argument case: a small valid problem in which each call is first tried with each bad argument.
    pub is_bad_arg: bool,
    /// True if `--matrix` replaces the case's matrix.
    pub has_given_matrix: bool,
}

/// Reads a record for a routine. Reading a field also registers it, with its allowed values.
///
/// A value outside its domain reads as some value inside it, and the case is then skipped.
pub struct Fields<'a> {
    record: Cow<'a, Record<'a>>,
    pub context: CaseContext,
    /// The fields to which the routine has given values of its own.
    fixed: Vec<Field>,
    declared: Vec<Declaration>,
    skip_reason: Option<String>,
    sparse_dimensions: Option<[Field; 2]>,
    may_be_rejected: bool,
}

impl<'a> Fields<'a> {
    pub fn new(record: &'a Record<'a>, context: CaseContext) -> Self {
        Self {
            record: Cow::Borrowed(record),
            context,
            fixed: Vec::new(),
            declared: Vec::with_capacity(48),
            skip_reason: None,
            sparse_dimensions: None,
            may_be_rejected: false,
        }
    }

    /// Returns the fields that were read, each once.
    pub fn into_declared(mut self) -> DeclaredFields {
        let mut is_listed = [false; Field::COUNT];
        self.declared
            .retain(|declaration| !std::mem::replace(&mut is_listed[declaration.field as usize], true));
        let is_valid = self.skip_reason.is_none() && !self.may_be_rejected;
        DeclaredFields {
            declared: self.declared,
            sparse_dimensions: self.sparse_dimensions,
            is_valid,
        }
    }

    /// Returns the first reason why the routine cannot use these fields, if there is one.
    pub fn into_skip_reason(self) -> Option<String> {
        self.skip_reason
    }

    /// Skips the case with the reason `otherwise`, unless the condition `holds`.
    pub fn require(&mut self, holds: bool, otherwise: &str) {
        if !holds && self.skip_reason.is_none() {
            self.skip_reason = Some(otherwise.into());
        }
    }

    /// Marks a combination that a library may reject. A suite can ask for it, but `explore` does not generate it.
    pub fn invalid_if(&mut self, is_invalid: bool) {
        self.may_be_rejected |= is_invalid;
    }

    /// Reads the numbers of rows and columns of the case's generated sparse matrix.
    pub fn sparse_shape(&mut self, rows: Field, cols: Field) -> (usize, usize) {
        self.sparse_dimensions.get_or_insert([rows, cols]);
        (self.size(rows), self.size(cols))
    }

    /// Makes `field` read as `value`, whatever the suite says. The case then does not depend on that field.
    ///
    /// A test of one fixed problem uses this, and then declares an ordinary routine.
    pub fn fix(&mut self, field: Field, value: impl Into<i64>) {
        self.record.to_mut().set(field, value.into());
        self.fixed.push(field);
    }

    /// Makes `field` read as the type `ty`, like `fix`.
    pub fn fix_type(&mut self, field: Field, ty: DataType) {
        let number = self.record.number_of(ty);
        let number = self.or_skip(field, number, || 0);
        self.fix(field, number);
    }

    fn declare(&mut self, field: Field, domain: Domain) -> &Record<'a> {
        if !self.fixed.contains(&field) {
            self.declared.push(Declaration { field, domain });
        }
        &self.record
    }

    /// Returns `value`. If there is none, it skips the case and returns `substitute()`.
    fn or_skip<T>(&mut self, field: Field, value: Option<T>, substitute: impl FnOnce() -> T) -> T {
        value.unwrap_or_else(|| {
            self.require(
                false,
                &format!("the suite gives `{field}` a value that this routine cannot use"),
            );
            substitute()
        })
    }

    /// Returns whether the suite's `Arguments` have the field at all. A field that they lack reads as 0.
    pub fn has(&self, field: Field) -> bool {
        self.record.has(field)
    }

    pub fn library(&self) -> Library {
        self.record.library()
    }

    /// Reads any integer.
    pub fn integer(&mut self, field: Field) -> i64 {
        self.declare(field, Domain::Integer).int(field)
    }

    /// Reads a size, which must not be negative.
    pub fn size(&mut self, field: Field) -> usize {
        let size = usize::try_from(self.declare(field, Domain::Size).int(field)).ok();
        self.or_skip(field, size, || 0)
    }

    /// Reads a size that must be at least 1, such as a block's.
    pub fn positive(&mut self, field: Field) -> usize {
        let size = usize::try_from(self.declare(field, Domain::Positive).int(field)).ok();
        self.or_skip(field, size.filter(|&size| size > 0), || 1)
    }

    pub fn real(&mut self, field: Field) -> f64 {
        self.declare(field, Domain::Real).float(field)
    }

    pub fn flag(&mut self, field: Field) -> bool {
        self.declare(field, Domain::Flag).flag(field)
    }

    /// Reads a flag that is on if the suite's `Arguments` lack it.
    pub fn flag_on_by_default(&mut self, field: Field) -> bool {
        self.flag(field) || !self.has(field)
    }

    /// Reads a value of the enum `C`.
    pub fn choice<C: Choice>(&mut self, field: Field) -> C {
        let choice = self
            .declare(field, Domain::Choice)
            .choice_key(field)
            .and_then(C::of_key);
        self.or_skip(field, choice, || {
            (0..)
                .find_map(C::of_key)
                .expect("the search ends at the enum's first value")
        })
    }

    /// Reads a value of the enum `C` that must be one of `allowed`.
    pub fn choice_among<C: Choice>(&mut self, field: Field, allowed: &[C]) -> C {
        let bits = allowed.iter().map(|choice| 1 << choice.key()).sum();
        let key = self.declare(field, Domain::Subset(bits)).int(field);
        let choice = allowed.iter().copied().find(|choice| choice.key() == key);
        self.or_skip(field, choice, || allowed[0])
    }

    /// Reads the number of an algorithm, valid or not.
    pub fn algorithm(&mut self, field: Field) -> Algorithm {
        Algorithm(self.declare(field, Domain::Choice).int(field))
    }

    /// Reads an algorithm from a field that has no enum. The valid ones are numbered from 0 to `last`.
    pub fn algorithm_up_to(&mut self, field: Field, last: i64) -> Algorithm {
        let algorithm = self.algorithm(field);
        let is_valid = (0..=last).contains(&algorithm.0);
        self.invalid_if(!is_valid);
        if self.context.is_bad_arg {
            // Only the argument that is being tried may be bad.
            self.or_skip(field, is_valid.then_some(algorithm), || Algorithm(0))
        } else {
            algorithm
        }
    }

    /// Reads an element type, and skips the case if no routine supports it.
    pub fn data_type(&mut self, field: Field) -> DataType {
        let ty = self.optional_type(field);
        self.or_skip(field, ty, || DataType::F32)
    }

    /// Reads an element type, or returns `None` if no routine supports it.
    pub fn optional_type(&mut self, field: Field) -> Option<DataType> {
        self.declare(field, Domain::Type).data_type(field)
    }

    /// Reads the case's main element type.
    pub fn ty(&mut self) -> DataType {
        let field = self.library().descriptor().main_type;
        self.optional_type(field).unwrap_or(Variant::PLAIN.ty)
    }

    /// Reads which of a function's symbols the case calls.
    pub fn variant(&mut self) -> Variant {
        let width = Width::from_api_field(self.declare(Field::Api, Domain::Choice).int(Field::Api));
        Variant {
            ty: self.ty(),
            batching: self.context.batching,
            width,
        }
    }

    /// Reads a scalar from its real and imaginary parts, rounded to `ty`.
    pub fn scalar(&mut self, ty: DataType, re: Field, im: Field) -> Value {
        self.real(re);
        self.real(im);
        ty.round(self.record.scalar(re, im))
    }

    /// Returns whether alpha or beta is NaN, by which a rocBLAS suite asks for NaN in the operand that it multiplies.
    pub fn has_nan_scalar(&self) -> bool {
        let parts = [Field::Alpha, Field::Alphai, Field::Beta, Field::Betai];
        parts.into_iter().any(|part| self.record.float(part).is_nan())
    }

    /// Reads alpha, rounded to the main type.
    pub fn alpha(&mut self) -> Value {
        let ty = self.ty();
        self.scalar(ty, Field::Alpha, Field::Alphai)
    }

    /// Reads beta, rounded to the main type.
    pub fn beta(&mut self) -> Value {
        let ty = self.ty();
        self.scalar(ty, Field::Beta, Field::Betai)
    }

    /// Reads the kind of random values that the case uses.
    pub fn data_kind(&mut self) -> DataKind {
        self.declare(Field::Initialization, Domain::Choice).data_kind()
    }

    /// Reads the name of an enum's value, for a field whose names mean more than their numbers.
    pub fn label(&mut self, field: Field) -> Option<&'a str> {
        match self.declare(field, Domain::Choice).value(field) {
            FieldValue::Enum(_, label) => label.map(|label| label.name.as_str()),
            _ => None,
        }
    }

    /// Reads the name of the case's matrix file, if it has one.
    pub fn matrix_name(&mut self) -> Option<&'a str> {
        self.declare(Field::Filename, Domain::File).matrix_name()
    }
}

/// Sets the problem of a bad-argument case, whose suite gives only its types: valid, and with nothing empty or zero.
///
/// Every part of every scalar is set. A NaN left in one would read as a zero scalar, and a library need not check the
/// operands that a zero multiplies.
pub fn make_small_and_valid(record: &mut Record) {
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
        record.set(field, value);
    }
    let letters = [
        (Field::TransA, b'N'),
        (Field::TransB, b'N'),
        (Field::Uplo, b'L'),
        (Field::Diag, b'N'),
        (Field::Side, b'L'),
    ];
    for (field, letter) in letters {
        if record.choice_key(field).is_none() {
            record.set(field, letter.into());
        }
    }
}
