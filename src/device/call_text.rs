//! A call in one line, as `--trace` and a failure show it. Every call of every case gets one, so it must be cheap.

use std::fmt::Write;

use super::backend::Symbol;
use super::scope::Scope;
use crate::api::call::{Arg, BufferId, Call, Object, Pointer, Target};
use crate::api::function::Variant;
use crate::api::param::{Element, Kind};
use crate::api::vendor::Vendor;
use crate::data::scalar::Value;

impl Scope<'_> {
    /// Appends `name(m=3, alpha=&2, x=x[3], descr=#1)`: an array by its name and length, one of a single element by
    /// its value, and an object by its number.
    pub fn describe(&self, call: &Call, symbol: Symbol, variant: Variant, text: &mut String) {
        let function = call.function();
        text.extend([symbol.name, "("]);
        for (place, (position, param)) in function.params_of(symbol.vendor, variant.batching).enumerate() {
            text.push_str(if place == 0 { "" } else { ", " });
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
            return push_value(value, text);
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

/// An enum's member by the header's name for it.
pub fn push_integer(number: i64, kind: Kind, vendor: Vendor, text: &mut String) {
    match kind {
        Kind::Choice(choices) | Kind::Pointer(Element::Choice(choices))
            if let Some((name, _)) = choices.member(number).and_then(|member| member.of(vendor)) =>
        {
            text.extend([choices.spelling(vendor).prefix, name])
        }
        _ => push_int(number, text),
    }
}

fn push_value(value: Value, text: &mut String) {
    // The shortest digits that give the value back. Most scalars are of 32 bits.
    let push_part = |part: f64, text: &mut String| match part {
        _ if part == f64::from(part as i32) => push_int(part as i64, text),
        _ if part == f64::from(part as f32) => _ = write!(text, "{:?}", part as f32),
        _ => _ = write!(text, "{part:?}"),
    };
    if value.im == 0.0 {
        return push_part(value.re, text);
    }
    text.push('{');
    push_part(value.re, text);
    text.push_str(", ");
    push_part(value.im, text);
    text.push('}');
}
