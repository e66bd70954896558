//! Formats a call on one line, for `--trace` and for failure reports.
//!
//! Every call of every case is formatted, so this code must be cheap.

use std::fmt::Write;

use super::backend::Symbol;
use super::scope::Scope;
use crate::api::call::{Arg, BufferId, Call, Object, Pointer, Target};
use crate::api::function::Variant;
use crate::api::param::{Element, Kind};
use crate::api::vendor::Vendor;
use crate::data::scalar::Value;

impl Scope<'_> {
    /// Appends the call to `text`, as in `name(m=3, alpha=&2, x=x[3], descr=#1)`.
    ///
    /// An array is shown by its name and length, a scalar by its value, and an object by its number.
    pub fn describe(&self, call: &Call, symbol: Symbol, variant: Variant, text: &mut String) {
        let function = call.function();
        text.extend([symbol.name, "("]);
        for (index, (position, param)) in function.params_of(symbol.vendor, variant.batching).enumerate() {
            if index > 0 {
                text.push_str(", ");
            }
            let arg = call.args()[position];
            if matches!(param.kind, Kind::Handle) && !arg.is_null() {
                text.push_str("handle");
                continue;
            }
            text.extend([function.header_names[position], "="]);
            match arg {
                Arg::Int(number) => push_integer(number, param.kind, symbol.vendor, text),
                Arg::Number(value) => push_value(value, text),
                Arg::Pointer(pointer) => self.push_pointer(pointer, text),
                Arg::Object(Object::NULL) => text.push_str("NULL"),
                Arg::Object(object) => match self.objects().get(object) {
                    Some(live) => push_numbered("#", live.number, text),
                    None => text.push_str("stream"),
                },
                Arg::Created => push_numbered("&#", self.objects().next_number(), text),
                Arg::ReportsInt(_) | Arg::ReportsPointer(_) => text.push_str("&result"),
            }
        }
        text.push(')');
    }

    fn push_pointer(&self, pointer: Pointer, text: &mut String) {
        match pointer.target() {
            Target::Null | Target::Empty(_) => text.push_str("NULL"),
            Target::Placeholder | Target::Address(_) => text.push_str("&unused"),
            Target::Buffer { id, offset }
            | Target::Batch {
                id,
                first: offset,
                pointers: None,
                ..
            } => self.push_array(id, offset, text),
            Target::Batch {
                id, pointers: Some(_), ..
            } => {
                text.push_str("pointers into ");
                self.push_array(id, 0, text);
            }
        }
    }

    fn push_array(&self, id: BufferId, offset: usize, text: &mut String) {
        let buffer = self.buffer(id);
        if let Some(value) = buffer.scalar {
            text.push('&');
            push_value(value, text);
            return;
        }
        text.push_str(buffer.name);
        push_numbered("[", buffer.byte_count() / buffer.ty.size(), text);
        text.push(']');
        if offset > 0 {
            push_numbered("+", offset / buffer.ty.size(), text);
        }
    }
}

fn push_int(number: i64, text: &mut String) {
    text.push_str(itoa::Buffer::new().format(number));
}

fn push_numbered(prefix: &str, number: usize, text: &mut String) {
    text.push_str(prefix);
    push_int(number as i64, text);
}

/// Appends an integer argument. A member of an enum is shown by its name in `vendor`'s header.
pub fn push_integer(number: i64, kind: Kind, vendor: Vendor, text: &mut String) {
    match kind {
        Kind::Choice(choices) | Kind::Pointer(Element::Choice(choices))
            if let Some((name, _)) = choices.member(number).and_then(|member| member.of(vendor)) =>
        {
            text.extend([choices.spelling(vendor).prefix, name]);
        }
        _ => push_int(number, text),
    }
}

fn push_value(value: Value, text: &mut String) {
    if value.im == 0.0 {
        push_real(value.re, text);
    } else {
        text.push('{');
        push_real(value.re, text);
        text.push_str(", ");
        push_real(value.im, text);
        text.push('}');
    }
}

/// Appends the shortest digits that identify `number`. Most scalars are `f32`, and would look noisy as `f64`.
fn push_real(number: f64, text: &mut String) {
    if number == f64::from(number as i32) {
        push_int(number as i64, text);
    } else if number == f64::from(number as f32) {
        let _ = write!(text, "{:?}", number as f32);
    } else {
        let _ = write!(text, "{number:?}");
    }
}
