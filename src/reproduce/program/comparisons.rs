//! Writes the statements that compare an output with its expected values.

use std::collections::BTreeMap;

use super::arrays::literal;
use super::block::{Block, Variable};
use super::helpers::Helper;
use super::transcript::{ExpectedElement, InitialContents};
use crate::api::call::BufferId;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, ZERO, real};

impl Block<'_> {
    /// Writes the check that a buffer holds the integer `expected`.
    pub fn compare_integer(&mut self, id: BufferId, expected: i64) {
        let Some(variable) = self.download(id, "got") else {
            return;
        };
        let got = if variable.is_scalar {
            variable.name
        } else {
            format!("{}[0]", variable.name)
        };
        let name = self.session.buffers[id.number()].name;
        self.body.helpers.insert(Helper::Compare);
        self.body
            .line(&format!("compare(\"{name}\", 0, {got}, {expected}, 0);"));
        // Later arrays are sized for the expected value, so the program cannot go on after a wrong one.
        self.body.line("if (wrong) return 1;");
    }

    /// Writes the loop that compares a buffer with its `expected` elements. It writes nothing if none can be checked.
    pub fn compare_output(&mut self, id: BufferId, expected: &BTreeMap<usize, ExpectedElement>) {
        let buffer = &self.session.buffers[id.number()];
        let name = buffer.name;
        let ty = buffer.ty;
        let elements: Vec<Option<&ExpectedElement>> = (0..buffer.len())
            .map(|index| expected.get(&index).filter(|element| element.is_checkable(ty)))
            .collect();
        if self.variables[id.number()].is_none() || elements.iter().all(Option::is_none) {
            return;
        }
        self.body.blank();
        let Some(variable) = self.download(id, "got") else {
            return;
        };
        let got = if variable.is_scalar {
            format!("({})", variable.address())
        } else {
            variable.name
        };
        let expected = self.declare_expected(name, ty, &elements);
        let bound = self.declare_bounds(name, &elements);

        let i = self.offset_of_element(id);
        let (helpers, call): (&[Helper], _) = match ty {
            DataType::C32 | DataType::C64 => (
                &[Helper::CompareComplex],
                format!("compare_complex(\"{name}\", {i}, {got}[i].x, {got}[i].y, {expected}[i].x, {expected}[i].y"),
            ),
            DataType::F16 => (
                &[Helper::Compare, Helper::FromF16],
                format!("compare(\"{name}\", {i}, from_f16({got}[i]), {expected}[i]"),
            ),
            DataType::BF16 => (
                &[Helper::Compare, Helper::FromBf16],
                format!("compare(\"{name}\", {i}, from_bf16({got}[i]), {expected}[i]"),
            ),
            _ => (
                &[Helper::Compare],
                format!("compare(\"{name}\", {i}, {got}[i], {expected}[i]"),
            ),
        };
        self.body.helpers.extend(helpers);
        self.body.repeat("i", elements.len(), &format!("{call}, {bound});"));
        self.body.blank();
    }

    /// Returns a host variable that holds the buffer's present contents, or `None` if the buffer has no elements.
    /// A new variable's name ends in `suffix`.
    pub fn download(&mut self, id: BufferId, suffix: &str) -> Option<Variable> {
        let buffer = &self.session.buffers[id.number()];
        let variable = self.variables[id.number()].clone()?;
        self.wait();
        if matches!(buffer.contents, InitialContents::Far(..)) {
            return Some(self.download_far(buffer, &variable, suffix));
        }
        if buffer.location == PointerMode::Host {
            return Some(variable);
        }
        self.body.helpers.insert(Helper::ToHost);
        let name = self.new_name(&format!("{}_{suffix}", buffer.name));
        let element = &variable.element;
        let bytes = format!("{} * sizeof({element})", buffer.len());
        self.body.line(&format!(
            "{element} *{name} = to_host({}, {bytes});",
            variable.address()
        ));
        Some(Variable::array(name, element))
    }

    /// Declares the array of expected values, and returns its name. Its type is `ty` if that holds them exactly.
    fn declare_expected(&mut self, name: &str, ty: DataType, elements: &[Option<&ExpectedElement>]) -> String {
        let value_of = |element: &ExpectedElement| {
            if ty.is_complex() {
                element.value
            } else {
                real(element.value.re)
            }
        };
        let values: Vec<Value> = elements.iter().map(|element| element.map_or(ZERO, value_of)).collect();
        let is_exact = |&value: &Value| (value.is_nan() && !ty.is_integer()) || ty.round(value) == value;
        let stored_type = if ty.size() != 2 && values.iter().all(is_exact) {
            ty
        } else if ty.is_complex() {
            DataType::C64
        } else {
            DataType::F64
        };
        self.declare_values(&format!("{name}_expected"), &Array::from_values(stored_type, &values))
            .name
    }

    /// Returns an expression for the bound of element `i`. It declares an array, unless all the bounds are equal.
    fn declare_bounds(&mut self, name: &str, elements: &[Option<&ExpectedElement>]) -> String {
        let bound_of = |element: &ExpectedElement| {
            if element.bound.is_finite() {
                round_up(element.bound)
            } else {
                0.0
            }
        };
        let bounds: Vec<Value> = elements
            .iter()
            .map(|element| real(element.map_or(f64::INFINITY, bound_of)))
            .collect();
        if bounds.iter().any(|bound| bound.is_infinite()) {
            self.body.line("/* Where the bound is infinite, any value is right. */");
        }
        if bounds.iter().all(|bound| *bound == bounds[0]) {
            return literal(DataType::F64, bounds[0]);
        }
        let array = self.declare_values(&format!("{name}_bound"), &Array::from_values(DataType::F64, &bounds));
        format!("{}[i]", array.name)
    }
}

/// Rounds a bound up to three significant digits.
fn round_up(bound: f64) -> f64 {
    if bound.is_normal() {
        format!("{:.2e}", bound * 1.005).parse().unwrap_or(bound)
    } else {
        bound
    }
}
