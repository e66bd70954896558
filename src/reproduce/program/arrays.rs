//! Declares a session's buffers, with their values in the text or in the data file.

use super::block::{Block, Variable};
use super::helpers::Helper;
use super::transcript::{Buffer, Held, WhenEmpty};
use crate::api::c_types::CTypes;
use crate::api::call::{Arg, BufferId, Pointer, Target};
use crate::api::function::Variant;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value};
use crate::device::buffers::{BufferLayout, Role};

/// An array of more numbers goes into the data file.
const MAX_IN_TEXT: usize = 48;
/// Of more pointers, evenly spaced ones are set in a loop.
const MAX_POINTERS_IN_TEXT: usize = 4;
const MARGIN_ELEMENTS: usize = 64;

/// An array on the host.
pub struct HostArray {
    pub name: String,
    /// An expression for its size.
    bytes: String,
}

/// The shortest digits that give the value back.
pub fn literal(ty: DataType, value: Value) -> String {
    let part = |part: f64| match part {
        _ if part.is_nan() => "NAN".into(),
        _ if part.is_infinite() => if part < 0.0 { "-INFINITY" } else { "INFINITY" }.into(),
        _ if ty.is_integer() || (part.fract() == 0.0 && part.abs() < 1e9 && part.to_bits() != (-0.0f64).to_bits()) => {
            (part as i64).to_string()
        }
        _ if ty.real_part() == DataType::F64 => format!("{part:?}"),
        _ => format!("{:?}f", part as f32),
    };
    if ty.is_complex() {
        format!("{{{}, {}}}", part(value.re), part(value.im))
    } else {
        part(value.re)
    }
}

impl Block<'_> {
    pub fn c_type(&self, ty: DataType) -> &'static str {
        let (vendor, api) = (self.session.handle.create.symbol.vendor, self.session.library.api());
        match ty {
            DataType::I8 => "int8_t",
            DataType::I32 => "int",
            DataType::I64 => "int64_t",
            // C has no such types.
            DataType::F16 | DataType::BF16 => "uint16_t",
            _ => CTypes {
                vendor,
                api,
                variant: Variant::PLAIN,
            }
            .of_type(ty),
        }
    }

    pub fn declare_values(&mut self, wanted: &str, array: &Array) -> HostArray {
        let (name, element, len) = (self.fresh(wanted), self.c_type(array.ty), array.len());
        if array.bytes.len() / array.ty.real_part().size() > MAX_IN_TEXT {
            let bytes = format!("{len} * sizeof({element})");
            self.body.helpers.insert(Helper::Load);
            self.body
                .line(&format!("{element} *{name} = load({}, {bytes});", self.body.data.len()));
            self.body.data.extend_from_slice(&array.bytes);
            return HostArray { name, bytes };
        }
        let item = |index: usize| match (array.ty, array.element(index)) {
            (DataType::F16 | DataType::BF16, &[low, high]) => {
                format!(
                    "{:#06x} /* {} */",
                    u16::from_ne_bytes([low, high]),
                    array.get(index).re as f32
                )
            }
            _ => literal(array.ty, array.get(index)),
        };
        self.body.line(&format!(
            "{element} {name}[] = {{{}}};",
            Vec::from_iter((0..len).map(item)).join(", ")
        ));
        HostArray {
            bytes: format!("sizeof {name}"),
            name,
        }
    }

    pub fn declare_buffer(&mut self, number: usize) {
        let buffer = &self.session.buffers[number];
        let element = self.c_type(buffer.ty).to_owned();
        self.variables[number] = match (&buffer.held, buffer.place) {
            (Held::Workspace(sizes, when_empty), _) => Some(self.declare_workspace(buffer, sizes, *when_empty)),
            _ if buffer.len() == 0 => None,
            (Held::Values(array), PointerMode::Host) if array.len() == 1 && array.ty.size() != 2 => {
                Some(self.declare_scalar(number, array))
            }
            (Held::Values(array), _) => {
                let host = self.declare_values(buffer.name, array);
                Some(Variable {
                    address: self.place(buffer, &element, host),
                    element,
                })
            }
            (Held::Unwritten(len), PointerMode::Host) => Some(Variable {
                address: self.declare_values(buffer.name, &Array::poisoned(buffer.ty, *len)).name,
                element,
            }),
            (Held::Unwritten(len), PointerMode::Device) => {
                let (name, bytes) = (
                    self.fresh(&format!("d_{}", buffer.name)),
                    format!("{len} * sizeof({element})"),
                );
                let allocation = self.unwritten(buffer, &bytes);
                self.body.line(&format!("{element} *{name} = {allocation};"));
                Some(Variable { address: name, element })
            }
            (Held::Pointers(targets), _) => {
                let host = self.declare_pointers(targets);
                let element = if buffer.place == PointerMode::Host {
                    "void *"
                } else {
                    "void"
                };
                Some(Variable {
                    address: self.place(buffer, element, host),
                    element: element.into(),
                })
            }
        };
    }

    /// A size has the type that the library writes, which is `int` in some functions and `size_t` in others.
    fn declare_scalar(&mut self, number: usize, array: &Array) -> Variable {
        let buffer = &self.session.buffers[number];
        let is_it =
            |arg: Arg| matches!(arg, Arg::Pointer(pointer) if pointer.buffer().is_some_and(|id| id.number() == number));
        let as_passed = self
            .session
            .calls()
            .filter(|_| buffer.role == Role::Workspace)
            .find_map(|step| {
                let mut params = step
                    .call
                    .function()
                    .params_of(step.symbol.vendor, step.variant.batching);
                let (_, param) = params.find(|(position, _)| is_it(step.call.args()[*position]))?;
                Some(step.types().of_kind(param.kind).strip_suffix('*')?.to_owned())
            });
        let (name, element) = (
            self.fresh(buffer.name),
            as_passed.unwrap_or_else(|| self.c_type(array.ty).into()),
        );
        self.body
            .line(&format!("{element} {name} = {};", literal(array.ty, array.get(0))));
        Variable {
            address: format!("&{name}"),
            element,
        }
    }

    fn declare_pointers(&mut self, targets: &[Pointer]) -> HostArray {
        let owner = targets[0]
            .buffer()
            .map_or("null", |id| self.session.buffers[id.number()].name);
        let name = self.fresh(&format!("{owner}_members"));
        let place = |pointer: &Pointer| match pointer.target() {
            Target::Buffer { id, offset } => Some((id, offset as i64)),
            _ => None,
        };
        let spacing = |pair: &[Pointer]| {
            place(&pair[0])
                .zip(place(&pair[1]))
                .filter(|(a, b)| a.0 == b.0)
                .map(|(a, b)| (a.0, b.1 - a.1))
        };
        let even = targets
            .windows(2)
            .map(spacing)
            .reduce(|a, b| a.filter(|_| a == b))
            .flatten();
        let Some((id, step)) = even.filter(|_| targets.len() > MAX_POINTERS_IN_TEXT) else {
            let items = Vec::from_iter(targets.iter().map(|&target| self.address(target).0));
            self.body.line(&format!("void *{name}[] = {{{}}};", items.join(", ")));
            return HostArray {
                bytes: format!("sizeof {name}"),
                name,
            };
        };
        let (bytes, first) = (
            format!("{} * sizeof(void *)", targets.len()),
            self.address(targets[0]).0,
        );
        self.body.line(&format!("void **{name} = malloc({bytes});"));
        let step = step / self.session.buffers[id.number()].ty.size() as i64;
        self.body
            .repeat("i", targets.len(), &format!("{name}[i] = {first} + i * {step};"));
        HostArray { name, bytes }
    }

    fn declare_workspace(&mut self, buffer: &Buffer, sizes: &[BufferId], when_empty: WhenEmpty) -> Variable {
        let known = sizes.iter().filter_map(|size| self.variables[size.number()].as_ref());
        let sizes = Vec::from_iter(known.map(|size| size.address.trim_start_matches('&').to_owned()));
        let size = match &sizes[..] {
            [] => "0".into(),
            [only] => only.clone(),
            [first, others @ ..] => {
                let largest = self.fresh("largest");
                self.body.line(&format!("size_t {largest} = {first};"));
                others.iter().for_each(|size| {
                    self.body
                        .line(&format!("if ((size_t){size} > {largest}) {largest} = {size};"))
                });
                largest
            }
        };
        let allocation = match (when_empty, self.body.has_margins) {
            (WhenEmpty::Null, true) => format!("{size} ? {} : NULL", self.unwritten(buffer, &size)),
            (WhenEmpty::HasAddress, false) => self.unwritten(buffer, &format!("{size} ? {size} : 1")),
            (WhenEmpty::Null, false) | (WhenEmpty::HasAddress, true) => self.unwritten(buffer, &size),
        };
        let name = self.fresh(&format!("d_{}", buffer.name));
        self.body.line(&format!("void *{name} = {allocation};"));
        Variable {
            address: name,
            element: "void".into(),
        }
    }

    /// Copies `host` to where the buffer belongs, and gives the address there.
    fn place(&mut self, buffer: &Buffer, element: &str, HostArray { name: host, bytes }: HostArray) -> String {
        if buffer.place == PointerMode::Host {
            return host;
        }
        let allocation = if self.body.has_margins {
            self.within_margins(buffer, &host, &bytes)
        } else {
            self.body.helpers.insert(Helper::ToDevice);
            format!("to_device({host}, {bytes})")
        };
        let name = self.fresh(&format!("d_{host}"));
        self.body.line(&format!("{element} *{name} = {allocation};"));
        name
    }

    /// An expression for device memory that holds NaN, or no valid index.
    fn unwritten(&mut self, buffer: &Buffer, bytes: &str) -> String {
        if self.body.has_margins {
            return self.within_margins(buffer, "NULL", bytes);
        }
        self.body.helpers.insert(Helper::Filled);
        format!(
            "filled({}, {bytes})",
            if buffer.ty.is_integer() { "0xa5" } else { "0xff" }
        )
    }

    fn within_margins(&mut self, buffer: &Buffer, host: &str, bytes: &str) -> String {
        self.body.helpers.insert(Helper::Margins);
        let layout = BufferLayout {
            guard_elements: MARGIN_ELEMENTS,
            placement: self.session.placement,
            keeps_initial: false,
        };
        let (before, after) = layout.guards(buffer.ty, buffer.len() * buffer.ty.size(), buffer.role);
        let usage = if buffer.role == Role::Input { "INPUT" } else { "OUTPUT" };
        format!(
            "to_device(\"{}\", {usage}, {host}, {bytes}, {before}, {after})",
            buffer.name
        )
    }

    /// An expression for `pointer`, and the C type that it points to.
    pub fn address(&self, pointer: Pointer) -> (String, &str) {
        let (id, offset) = match pointer.target() {
            Target::Null | Target::Address(_) => return ("NULL".into(), "void"),
            Target::Placeholder => return ("(void *)16 /* never followed */".into(), "void"),
            Target::Empty(id) | Target::Batch { pointers: Some(id), .. } => (id, 0),
            Target::Buffer { id, offset } | Target::Batch { id, first: offset, .. } => (id, offset),
        };
        self.address_within(id, offset)
    }

    pub fn address_within(&self, id: BufferId, bytes: usize) -> (String, &str) {
        match (
            &self.variables[id.number()],
            bytes / self.session.buffers[id.number()].ty.size(),
        ) {
            (None, _) => ("NULL".into(), "void"),
            (Some(Variable { address, element }), 0) => (address.clone(), element),
            (Some(Variable { address, element }), offset) => (format!("{address} + {offset}"), element),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_gives_its_value_back() {
        let of = |ty, re, im| literal(ty, Value::new(re, im));
        assert_eq!(of(DataType::F32, f64::from(0.1f32), 0.0), "0.1f");
        assert_eq!(of(DataType::F64, f64::from(0.1f32), 0.0), "0.10000000149011612");
        assert_eq!(of(DataType::F32, -0.0, 0.0), "-0.0f");
        assert_eq!(of(DataType::F64, 1e300, 0.0), "1e300");
        assert_eq!(of(DataType::C32, 2.0, f64::NEG_INFINITY), "{2, -INFINITY}");
    }
}
