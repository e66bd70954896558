//! The statements that hold an output to its expected values.

use std::collections::BTreeMap;

use super::block::Block;
use super::helpers::Helper;
use super::transcript::Foreseen;
use crate::api::call::BufferId;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value, ZERO, modulus, real};
use crate::reference::range::largest;

impl Foreseen {
    /// Near the end of its type's range, a right library may give an infinity or a NaN for it.
    pub(super) fn is_checked(&self, ty: DataType) -> bool {
        match ty.is_complex() {
            _ if self.value.re.is_nan() => true,
            false if self.value.re.is_infinite() => true,
            _ => ty.is_integer() || modulus(self.value) + self.bound <= largest(ty),
        }
    }
}

/// Upwards, to three digits.
fn rounded(bound: f64) -> f64 {
    if bound.is_normal() {
        format!("{:.2e}", bound * 1.005).parse().unwrap_or(bound)
    } else {
        bound
    }
}

impl Block<'_> {
    /// The name of an array on the host that holds what the buffer does now. `None` if it has no elements.
    fn fetch(&mut self, id: BufferId) -> Option<String> {
        let (buffer, variable) = (&self.session.buffers[id.number()], self.variables[id.number()].clone()?);
        self.wait();
        if buffer.place == PointerMode::Host {
            let address = variable.address;
            return Some(if address.starts_with('&') {
                format!("({address})")
            } else {
                address
            });
        }
        self.body.helpers.insert(Helper::ToHost);
        let (name, element) = (self.fresh(&format!("{}_got", buffer.name)), variable.element);
        self.body.line(&format!(
            "{element} *{name} = to_host({}, {} * sizeof({element}));",
            variable.address,
            buffer.len()
        ));
        Some(name)
    }

    pub fn compare_integer(&mut self, id: BufferId, expected: i64) {
        let Some(got) = self.fetch(id) else { return };
        let got = got
            .strip_prefix("(&")
            .map_or(format!("{got}[0]"), |scalar| scalar.trim_end_matches(')').into());
        self.body.helpers.insert(Helper::Compare);
        self.body.line(&format!(
            "compare(\"{}\", 0, {got}, {expected}, 0);",
            self.session.buffers[id.number()].name
        ));
        // Later arrays are only as long as this should have been.
        self.body.line("if (wrong) return 1;");
    }

    pub fn compare_output(&mut self, id: BufferId, foreseen: &BTreeMap<usize, Foreseen>) {
        let buffer = &self.session.buffers[id.number()];
        let (name, ty, len) = (buffer.name, buffer.ty, buffer.len());
        let checked = |index| foreseen.get(&index).filter(|one| one.is_checked(ty));
        if self.variables[id.number()].is_none() || (0..len).all(|index| checked(index).is_none()) {
            return;
        }
        self.body.blank();
        let Some(got) = self.fetch(id) else { return };
        let own_part = |value: Value| if ty.is_complex() { value } else { real(value.re) };
        let values = Vec::from_iter((0..len).map(|index| checked(index).map_or(ZERO, |one| own_part(one.value))));
        let is_held = ty.size() != 2
            && values
                .iter()
                .all(|&value| value.is_nan() && !ty.is_integer() || ty.round(value) == value);
        let wide = if ty.is_complex() { DataType::C64 } else { DataType::F64 };
        let expected = Array::of_values(if is_held { ty } else { wide }, &values);
        let expected = self.declare_values(&format!("{name}_expected"), &expected).name;

        let bound_of = |one: &Foreseen| if one.bound.is_finite() { rounded(one.bound) } else { 0.0 };
        let bounds = Vec::from_iter((0..len).map(|index| real(checked(index).map_or(f64::INFINITY, bound_of))));
        if bounds.iter().any(|bound| bound.is_infinite()) {
            self.body.line("/* Where the bound is infinite, any value is right. */");
        }
        let bound = match bounds.iter().all(|bound| *bound == bounds[0]) {
            true => super::arrays::literal(DataType::F64, bounds[0]),
            false => {
                self.declare_values(&format!("{name}_bound"), &Array::of_values(DataType::F64, &bounds))
                    .name
                    + "[i]"
            }
        };
        let (helpers, call): (&[Helper], _) = match ty {
            DataType::C32 | DataType::C64 => (
                &[Helper::CompareComplex],
                format!("compare_complex(\"{name}\", i, {got}[i].x, {got}[i].y, {expected}[i].x, {expected}[i].y"),
            ),
            DataType::F16 => (
                &[Helper::Compare, Helper::FromF16],
                format!("compare(\"{name}\", i, from_f16({got}[i]), {expected}[i]"),
            ),
            DataType::BF16 => (
                &[Helper::Compare, Helper::FromBf16],
                format!("compare(\"{name}\", i, from_bf16({got}[i]), {expected}[i]"),
            ),
            _ => (
                &[Helper::Compare],
                format!("compare(\"{name}\", i, {got}[i], {expected}[i]"),
            ),
        };
        self.body.helpers.extend(helpers);
        self.body.repeat("i", len, &format!("{call}, {bound});"));
        self.body.blank();
    }
}
