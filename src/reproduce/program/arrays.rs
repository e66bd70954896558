//! Declares a session's buffers, with their values in the text or in the data file.

use super::block::{Block, Variable};
use super::helpers::Helper;
use super::transcript::{InitialContents, RecordedBuffer, WhenEmpty};
use crate::api::c_types::CTypes;
use crate::api::call::{Arg, BufferId, Pointer, Target};
use crate::api::function::Variant;
use crate::data::array::Array;
use crate::data::options::PointerMode;
use crate::data::scalar::{DataType, Value};
use crate::device::buffers::{BufferLayout, Role};

/// The maximum size of an array that is written in the source. A larger one goes into the data file.
const MAX_NUMBERS_IN_TEXT: usize = 48;
/// The maximum number of evenly spaced pointers that are listed. More are set in a loop.
const MAX_POINTERS_IN_TEXT: usize = 4;
const MARGIN_ELEMENTS: usize = 64;

/// An array that the program has declared on the host.
pub struct HostArray {
    pub name: String,
    /// An expression for its size in bytes.
    bytes: String,
}

/// Returns the shortest C literal of type `ty` that reads back as `value`.
pub fn literal(ty: DataType, value: Value) -> String {
    if ty.is_complex() {
        format!("{{{}, {}}}", real_literal(ty, value.re), real_literal(ty, value.im))
    } else {
        real_literal(ty, value.re)
    }
}

fn real_literal(ty: DataType, number: f64) -> String {
    let is_negative_zero = number == 0.0 && number.is_sign_negative();
    if number.is_nan() {
        "NAN".into()
    } else if number.is_infinite() {
        if number < 0.0 { "-INFINITY" } else { "INFINITY" }.into()
    } else if ty.is_integer() || (number.fract() == 0.0 && number.abs() < 1e9 && !is_negative_zero) {
        (number as i64).to_string()
    } else if ty.real_part() == DataType::F64 {
        format!("{number:?}")
    } else {
        format!("{:?}f", number as f32)
    }
}

/// Returns the buffer of `targets` and the bytes from each to the next, if they are evenly spaced in one buffer.
fn even_spacing(targets: &[Pointer]) -> Option<(BufferId, i64)> {
    let mut spacings = targets
        .windows(2)
        .map(|pair| match (pair[0].target(), pair[1].target()) {
            (
                Target::Buffer { id, offset },
                Target::Buffer {
                    id: next_id,
                    offset: next,
                },
            ) if id == next_id => Some((id, next as i64 - offset as i64)),
            _ => None,
        });
    let first = spacings.next()??;
    spacings.all(|spacing| spacing == Some(first)).then_some(first)
}

impl Block<'_> {
    /// Declares the variable for the buffer with this number. An empty array gets none, and is passed as null.
    pub fn declare_buffer(&mut self, number: usize) {
        let buffer = &self.session.buffers[number];
        let element = self.c_type(buffer.ty);
        let is_on_host = buffer.location == PointerMode::Host;
        let variable = match &buffer.contents {
            InitialContents::Workspace(sizes, when_empty) => self.declare_workspace(buffer, sizes, *when_empty),
            _ if buffer.len() == 0 => return,
            InitialContents::Values(array) if is_on_host && array.len() == 1 && array.ty.size() != 2 => {
                self.declare_scalar(number, array)
            }
            InitialContents::Values(array) => {
                let host = self.declare_values(buffer.name, array);
                self.upload_if_needed(buffer, element, host)
            }
            InitialContents::Far(array, spread) => self.declare_far(buffer, element, array, spread),
            InitialContents::Unwritten(len) if is_on_host => {
                let host = self.declare_values(buffer.name, &Array::poisoned(buffer.ty, *len));
                Variable::array(host.name, element)
            }
            InitialContents::Unwritten(len) => {
                let name = self.new_name(&format!("d_{}", buffer.name));
                let allocation = self.allocate_poisoned(buffer, &format!("{len} * sizeof({element})"));
                self.body.line(&format!("{element} *{name} = {allocation};"));
                Variable::array(name, element)
            }
            InitialContents::Pointers(targets) => {
                let host = self.declare_pointers(targets);
                self.upload_if_needed(buffer, if is_on_host { "void *" } else { "void" }, host)
            }
        };
        self.variables[number] = Some(variable);
    }

    /// Declares a host array with the values of `array`, and with a name like `wanted`.
    pub fn declare_values(&mut self, wanted: &str, array: &Array) -> HostArray {
        let name = self.new_name(wanted);
        let element = self.c_type(array.ty);
        if array.bytes.len() / array.ty.real_part().size() > MAX_NUMBERS_IN_TEXT {
            let bytes = format!("{} * sizeof({element})", array.len());
            self.body.helpers.insert(Helper::Load);
            self.body
                .line(&format!("{element} *{name} = load({}, {bytes});", self.body.data.len()));
            self.body.data.extend_from_slice(&array.bytes);
            return HostArray { name, bytes };
        }
        let item = |index: usize| match (array.ty, array.element(index)) {
            (DataType::F16 | DataType::BF16, &[low, high]) => {
                let bits = u16::from_ne_bytes([low, high]);
                format!("{bits:#06x} /* {} */", array.get(index).re as f32)
            }
            _ => literal(array.ty, array.get(index)),
        };
        let items: Vec<String> = (0..array.len()).map(item).collect();
        self.body
            .line(&format!("{element} {name}[] = {{{}}};", items.join(", ")));
        HostArray {
            bytes: format!("sizeof {name}"),
            name,
        }
    }

    /// Returns the C type that the program uses for elements of `ty`.
    fn c_type(&self, ty: DataType) -> &'static str {
        let types = CTypes {
            vendor: self.session.handle.create.symbol.vendor,
            api: self.session.library.api(),
            variant: Variant::PLAIN,
        };
        match ty {
            DataType::I8 => "int8_t",
            DataType::I32 => "int",
            DataType::I64 => "int64_t",
            // C has no 16-bit floats, so their bits are stored.
            DataType::F16 | DataType::BF16 => "uint16_t",
            _ => types.of_type(ty),
        }
    }

    fn declare_scalar(&mut self, number: usize, array: &Array) -> Variable {
        let buffer = &self.session.buffers[number];
        // A size has the type that the library writes, which is `int` in some functions and `size_t` in others.
        let size_type = if buffer.role == Role::Workspace {
            self.type_as_passed(number)
        } else {
            None
        };
        let element = size_type.unwrap_or_else(|| self.c_type(array.ty).into());
        let name = self.new_name(buffer.name);
        self.body
            .line(&format!("{element} {name} = {};", literal(array.ty, array.get(0))));
        Variable {
            name,
            element,
            is_scalar: true,
        }
    }

    /// Returns the C type of an element of a buffer, according to the first call that takes it.
    fn type_as_passed(&self, number: usize) -> Option<String> {
        let is_buffer = |arg: Arg| match arg {
            Arg::Pointer(pointer) => pointer.buffer().is_some_and(|id| id.number() == number),
            _ => false,
        };
        self.session.calls().find_map(|step| {
            let mut params = step
                .call
                .function()
                .params_of(step.symbol.vendor, step.variant.batching);
            let (_, param) = params.find(|(position, _)| is_buffer(step.call.args()[*position]))?;
            Some(step.types().of_kind(param.kind).strip_suffix('*')?.to_owned())
        })
    }

    /// Declares a host array that holds the addresses of `targets`.
    fn declare_pointers(&mut self, targets: &[Pointer]) -> HostArray {
        let owner = targets[0]
            .buffer()
            .map_or("null", |id| self.session.buffers[id.number()].name);
        let name = self.new_name(&format!("{owner}_members"));
        if targets.len() > MAX_POINTERS_IN_TEXT
            && let Some((id, spacing)) = even_spacing(targets)
        {
            let bytes = format!("{} * sizeof(void *)", targets.len());
            let first = self.address(targets[0]).0;
            let stride = spacing / self.session.buffers[id.number()].ty.size() as i64;
            self.body.line(&format!("void **{name} = malloc({bytes});"));
            self.body
                .repeat("i", targets.len(), &format!("{name}[i] = {first} + i * {stride};"));
            return HostArray { name, bytes };
        }
        let items: Vec<String> = targets.iter().map(|&target| self.address(target).0).collect();
        self.body.line(&format!("void *{name}[] = {{{}}};", items.join(", ")));
        HostArray {
            bytes: format!("sizeof {name}"),
            name,
        }
    }

    /// Declares a workspace as large as the largest of `sizes`, which the program learns from the library.
    fn declare_workspace(&mut self, buffer: &RecordedBuffer, sizes: &[BufferId], when_empty: WhenEmpty) -> Variable {
        let declared = sizes.iter().filter_map(|size| self.variables[size.number()].as_ref());
        let sizes: Vec<String> = declared.map(|size| size.name.clone()).collect();
        let size = match &sizes[..] {
            [] => "0".into(),
            [only] => only.clone(),
            [first, others @ ..] => {
                let largest = self.new_name("largest");
                self.body.line(&format!("size_t {largest} = {first};"));
                for size in others {
                    self.body
                        .line(&format!("if ((size_t){size} > {largest}) {largest} = {size};"));
                }
                largest
            }
        };
        let allocation = match (when_empty, self.body.has_margins) {
            (WhenEmpty::Null, true) => format!("{size} ? {} : NULL", self.allocate_poisoned(buffer, &size)),
            (WhenEmpty::HasAddress, false) => self.allocate_poisoned(buffer, &format!("{size} ? {size} : 1")),
            (WhenEmpty::Null, false) | (WhenEmpty::HasAddress, true) => self.allocate_poisoned(buffer, &size),
        };
        let name = self.new_name(&format!("d_{}", buffer.name));
        self.body.line(&format!("void *{name} = {allocation};"));
        Variable::array(name, "void")
    }

    /// Returns the variable for a buffer whose contents are in `host`. A device buffer gets a copy on the device.
    fn upload_if_needed(&mut self, buffer: &RecordedBuffer, element: &str, host: HostArray) -> Variable {
        if buffer.location == PointerMode::Host {
            return Variable::array(host.name, element);
        }
        let allocation = if self.body.has_margins {
            self.allocate_with_margins(buffer, &host.name, &host.bytes)
        } else {
            self.body.helpers.insert(Helper::ToDevice);
            format!("to_device({}, {})", host.name, host.bytes)
        };
        let name = self.new_name(&format!("d_{}", host.name));
        self.body.line(&format!("{element} *{name} = {allocation};"));
        Variable::array(name, element)
    }

    /// Returns an expression that allocates device memory, filled with NaN or with an invalid index.
    fn allocate_poisoned(&mut self, buffer: &RecordedBuffer, bytes: &str) -> String {
        if self.body.has_margins {
            return self.allocate_with_margins(buffer, "NULL", bytes);
        }
        self.body.helpers.insert(Helper::Filled);
        let byte = if buffer.ty.is_integer() { "0xa5" } else { "0xff" };
        format!("filled({byte}, {bytes})")
    }

    /// Returns an expression that copies `host` to the device, between margins that `check_margins` checks.
    fn allocate_with_margins(&mut self, buffer: &RecordedBuffer, host: &str, bytes: &str) -> String {
        self.body.helpers.insert(Helper::Margins);
        let (before, after) = self.margins(buffer, buffer.len());
        let name = buffer.name;
        let usage = if buffer.role == Role::Input { "INPUT" } else { "OUTPUT" };
        format!("to_device(\"{name}\", {usage}, {host}, {bytes}, {before}, {after})")
    }

    /// Returns the sizes in bytes of the margins before and after a buffer that spans `len` elements.
    pub fn margins(&self, buffer: &RecordedBuffer, len: usize) -> (usize, usize) {
        let layout = BufferLayout {
            guard_elements: MARGIN_ELEMENTS,
            placement: self.session.placement,
            memory: crate::device::runtime::MemoryKind::Device,
            keeps_initial: false,
        };
        layout.guards(buffer.ty, len * buffer.ty.size(), buffer.role)
    }

    /// Returns an expression for `pointer`, and the C type that it points to.
    pub fn address(&self, pointer: Pointer) -> (String, &str) {
        let (id, offset) = match pointer.target() {
            Target::Null | Target::Address(_) => return ("NULL".into(), "void"),
            Target::Placeholder => return ("(void *)16 /* never followed */".into(), "void"),
            Target::Empty(id) | Target::Batch { pointers: Some(id), .. } => (id, 0),
            Target::Buffer { id, offset } | Target::Batch { id, first: offset, .. } => (id, offset),
        };
        self.address_within(id, offset)
    }

    /// Returns an expression for the address `bytes` into a buffer, and the C type that it points to.
    pub fn address_within(&self, id: BufferId, bytes: usize) -> (String, &str) {
        let Some(variable) = &self.variables[id.number()] else {
            return ("NULL".into(), "void");
        };
        let address = match bytes / self.session.buffers[id.number()].ty.size() {
            0 => variable.address(),
            offset => format!("{} + {offset}", variable.address()),
        };
        (address, &variable.element)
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
