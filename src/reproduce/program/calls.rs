//! Writes a call as a C statement that checks its status.

use super::arrays::literal;
use super::block::Block;
use super::transcript::CallStep;
use crate::api::c_types::CTypes;
use crate::api::call::{Arg, Object, Pointer, Target};
use crate::api::function::Prototype;
use crate::api::param::{Element, Kind};
use crate::api::status::{Status, StatusCode};
use crate::data::options::Batching;
use crate::device::call_text::push_integer;
use crate::device::native::value_type;

impl CallStep {
    /// Returns the C types that this call's vendor and variant use.
    pub(super) fn types(&self) -> CTypes {
        CTypes {
            vendor: self.symbol.vendor,
            api: self.call.function().api,
            variant: self.variant,
        }
    }
}

/// A variable that a getter writes, and an expression for the value that it must then hold.
struct ReportedValue {
    name: String,
    expected: String,
}

fn status_name(status_code: StatusCode) -> String {
    status_code.name().unwrap_or_else(|| status_code.code.to_string())
}

impl Block<'_> {
    /// Writes a call, after the declarations of the objects that it creates and the values that it reports.
    pub fn call(&mut self, step: &CallStep) {
        let mut types = step.types();
        if step.symbol.looped {
            types.variant.batching = Batching::Plain;
        }
        let mut arguments = Vec::new();
        let mut reported = Vec::new();
        for (position, _) in step.call.function().params_of(types.vendor, types.variant.batching) {
            arguments.push(self.argument(step, position, types, &mut reported));
        }
        self.check_status(step, &format!("{}({})", step.symbol.name, arguments.join(", ")));
        if step.expected.is(Status::Success) {
            if self.body.checks_last_error {
                self.body.check(&format!("{}GetLastError()", self.body.runtime));
            }
            for ReportedValue { name, expected } in reported {
                self.body.line(&format!(
                    "if ({name} != {expected}) wrong++, puts(\"{name} is not as it was set\");"
                ));
            }
        }
        self.is_busy |= step.takes_handle();
    }

    /// Returns the expression for one argument. If it is an out-parameter of a getter, it is added to `reported`.
    fn argument(
        &mut self,
        step: &CallStep,
        position: usize,
        types: CTypes,
        reported: &mut Vec<ReportedValue>,
    ) -> String {
        let function = step.call.function();
        let name = function.header_names[position];
        let kind = function.params[position].kind;
        let c_type = types.of_kind(kind);
        match (step.call.args()[position], kind) {
            (Arg::Int(number), Kind::Choice(choices)) if choices.member(number).is_none() => {
                format!("({c_type}){number}")
            }
            (Arg::Int(number), _) => integer(number, kind, types),
            (Arg::Number(value), Kind::Value(element)) => {
                let ty = value_type(element, step.variant);
                if ty.is_complex() {
                    format!("({c_type}){}", literal(ty, value))
                } else {
                    literal(ty, ty.round(value))
                }
            }
            (Arg::Number(value), _) => value.re.to_string(),
            (Arg::Pointer(pointer), _) => self.pointer(pointer, &c_type, step.symbol.looped),
            (Arg::Object(object), _) => self.object(object),
            (Arg::Created, _) => self.declare_object(step.created, name, &c_type),
            (Arg::ReportsInt(number), _) => {
                let name = self.new_name(name);
                let is_untyped = matches!(kind, Kind::Pointer(Element::Void));
                let pointee = if is_untyped {
                    "int64_t"
                } else {
                    c_type.trim_end_matches('*')
                };
                self.body.line(&format!("{pointee} {name} = -99;"));
                let address = format!("&{name}");
                reported.push(ReportedValue {
                    name,
                    expected: integer(number, kind, types),
                });
                address
            }
            (Arg::ReportsPointer(pointer), _) => {
                let name = self.new_name(name);
                self.body.line(&format!("void *{name} = &{name};"));
                let address = format!("(void *)&{name}");
                reported.push(ReportedValue {
                    name,
                    expected: self.address(pointer).0,
                });
                address
            }
        }
    }

    /// Writes `call` with the check of its status. A batched call that the library lacks becomes a loop.
    fn check_status(&mut self, step: &CallStep, call: &str) {
        let statement = match step.tolerated {
            Some(tolerated) => {
                let status = self.new_name("status");
                self.body.line(&format!("int {status} = {call};"));
                format!("if ({status} != {}) CHECK({status});", status_name(tolerated))
            }
            None if step.call.function().prototype == Prototype::ReturnsNothing => format!("{call};"),
            None if step.expected.is(Status::Success) => format!("CHECK({call});"),
            None => format!("EXPECT({}, {call});", status_name(step.expected)),
        };
        let mut params = step.call.function().params.iter().zip(step.call.args());
        match params.find(|(param, _)| matches!(param.kind, Kind::BatchCount)) {
            Some((_, &Arg::Int(count))) if step.symbol.looped && step.tolerated.is_none() => {
                self.body.repeat("member", count.max(0) as usize, &statement);
            }
            _ => self.body.line(&statement),
        }
    }

    /// Returns the expression for a pointer argument, with a cast if its type is not `c_type`.
    fn pointer(&self, pointer: Pointer, c_type: &str, is_looped: bool) -> String {
        let (address, element) = match pointer.target() {
            Target::Batch { id, first, step, .. } if is_looped && self.variables[id.number()].is_some() => {
                let (address, element) = self.address_within(id, first);
                let stride = step / self.session.buffers[id.number()].ty.size() as i64;
                (format!("{address} + member * {stride}"), element)
            }
            _ => self.address(pointer),
        };
        match c_type.strip_suffix('*') {
            Some(wanted) if element == "void" || wanted == "void" || wanted == element => address,
            _ if address.contains(' ') => format!("(void *)({address})"),
            _ => format!("(void *){address}"),
        }
    }

    /// Returns the variable that holds `object`. The only object that no call creates is the stream.
    fn object(&self, object: Object) -> String {
        match object {
            Object::NULL => "NULL".into(),
            Object::STAND_IN => self.handle.into(),
            _ => self
                .objects
                .iter()
                .find(|(created, _)| *created == object)
                .map_or("stream".into(), |(_, name)| name.clone()),
        }
    }

    /// Declares the variable for a new object, and returns its address.
    ///
    /// It is named after the parameter of the first call that computes with it: `matA`, and not `spMatDescr`.
    fn declare_object(&mut self, object: Object, default_name: &str, c_type: &str) -> String {
        let used_as = self
            .session
            .calls()
            .filter(|step| step.takes_handle() && object != Object::NULL)
            .find_map(|step| {
                let position = step.call.args().iter().position(|arg| *arg == Arg::Object(object))?;
                Some(step.call.function().header_names[position])
            });
        let name = if object == Object::STAND_IN {
            self.handle.into()
        } else {
            self.new_name(used_as.unwrap_or(default_name))
        };
        self.body.line(&format!("{} {name};", c_type.trim_end_matches('*')));
        self.objects.push((object, name.clone()));
        format!("&{name}")
    }
}

fn integer(number: i64, kind: Kind, types: CTypes) -> String {
    let mut text = String::new();
    push_integer(number, kind, types.vendor, &mut text);
    text
}
