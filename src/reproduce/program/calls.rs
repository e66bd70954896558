//! A call as a statement, with its status checked.

use super::arrays::literal;
use super::block::Block;
use super::transcript::CallStep;
use crate::api::c_types::CTypes;
use crate::api::call::{Arg, Object, Pointer, Target};
use crate::api::param::{Element, Kind};
use crate::api::status::{Reply, Status};
use crate::data::options::Batching;
use crate::device::call_text::push_integer;
use crate::device::native::value_type;

impl CallStep {
    pub(super) fn types(&self) -> CTypes {
        CTypes {
            vendor: self.symbol.vendor,
            api: self.call.function().api,
            variant: self.variant,
        }
    }
}

fn status_name(reply: Reply) -> String {
    reply.name().unwrap_or_else(|| reply.code.to_string())
}

impl Block<'_> {
    pub fn call(&mut self, step: &CallStep) {
        let (function, args) = (step.call.function(), step.call.args());
        let mut types = step.types();
        if step.symbol.looped {
            types.variant.batching = Batching::Plain;
        }
        let (mut arguments, mut reports) = (Vec::new(), Vec::new());
        for (position, param) in function.params_of(types.vendor, types.variant.batching) {
            let (name, c_type) = (function.header_names[position], types.of_kind(param.kind));
            arguments.push(match (args[position], param.kind) {
                (Arg::Int(number), Kind::Choice(choices)) if choices.member(number).is_none() => {
                    format!("({c_type}){number}")
                }
                (Arg::Int(number), kind) => integer(number, kind, types),
                (Arg::Number(value), Kind::Value(element)) => match value_type(element, step.variant) {
                    ty if ty.is_complex() => format!("({c_type}){}", literal(ty, value)),
                    ty => literal(ty, ty.round(value)),
                },
                (Arg::Number(value), _) => value.re.to_string(),
                (Arg::Pointer(pointer), _) => self.pointer(pointer, &c_type, step.symbol.looped),
                (Arg::Object(object), _) => self.object(object),
                (Arg::Created, _) => self.declare_object(step.created, name, &c_type),
                (Arg::ReportsInt(number), kind) => {
                    let name = self.fresh(name);
                    let untyped = matches!(kind, Kind::Pointer(Element::Void));
                    self.body.line(&format!(
                        "{} {name} = -99;",
                        if untyped {
                            "int64_t"
                        } else {
                            c_type.trim_end_matches('*')
                        }
                    ));
                    reports.push((name.clone(), integer(number, kind, types)));
                    format!("&{name}")
                }
                (Arg::ReportsPointer(pointer), _) => {
                    let name = self.fresh(name);
                    self.body.line(&format!("void *{name} = &{name};"));
                    reports.push((name.clone(), self.address(pointer).0));
                    format!("(void *)&{name}")
                }
            });
        }
        self.check_status(step, &format!("{}({})", step.symbol.name, arguments.join(", ")));
        for (name, expected) in reports.into_iter().filter(|_| step.expected.is(Status::Success)) {
            self.body.line(&format!(
                "if ({name} != {expected}) wrong++, puts(\"{name} is not as it was set\");"
            ));
        }
        self.is_busy |= function.params.iter().any(|param| matches!(param.kind, Kind::Handle));
    }

    fn check_status(&mut self, step: &CallStep, call: &str) {
        let statement = match step.also {
            Some(also) => {
                let status = self.fresh("status");
                self.body.line(&format!("int {status} = {call};"));
                format!("if ({status} != {}) CHECK({status});", status_name(also))
            }
            None if step.expected.is(Status::Success) => format!("CHECK({call});"),
            None => format!("EXPECT({}, {call});", status_name(step.expected)),
        };
        let mut params = step.call.function().params.iter().zip(step.call.args());
        match params.find(|(param, _)| matches!(param.kind, Kind::BatchCount)) {
            Some((_, &Arg::Int(count))) if step.symbol.looped && step.also.is_none() => {
                self.body.repeat("member", count.max(0) as usize, &statement)
            }
            _ => self.body.line(&statement),
        }
    }

    fn pointer(&self, pointer: Pointer, c_type: &str, is_looped: bool) -> String {
        let (address, element) = match pointer.target() {
            Target::Batch { id, first, step, .. } if is_looped && self.variables[id.number()].is_some() => {
                let (address, element) = self.address_within(id, first);
                (
                    format!(
                        "{address} + member * {}",
                        step / self.session.buffers[id.number()].ty.size() as i64
                    ),
                    element,
                )
            }
            _ => self.address(pointer),
        };
        match c_type.strip_suffix('*') {
            Some(wanted) if element == "void" || wanted == "void" || wanted == element => address,
            _ if address.contains(' ') => format!("(void *)({address})"),
            _ => format!("(void *){address}"),
        }
    }

    fn object(&self, object: Object) -> String {
        match object {
            Object::NULL => "NULL".into(),
            Object::STAND_IN => self.handle.into(),
            _ => self
                .objects
                .iter()
                .find(|(own, _)| *own == object)
                .map_or("stream".into(), |(_, name)| name.clone()),
        }
    }

    /// It is named as the first call that computes with it names it, so `matA` and not `spMatDescr`.
    fn declare_object(&mut self, object: Object, own_name: &str, c_type: &str) -> String {
        let takes_handle = |step: &&CallStep| {
            step.call
                .function()
                .params
                .iter()
                .any(|param| matches!(param.kind, Kind::Handle))
        };
        let used_as = self
            .session
            .calls()
            .filter(takes_handle)
            .filter(|_| object != Object::NULL)
            .find_map(|step| {
                let position = step.call.args().iter().position(|arg| *arg == Arg::Object(object))?;
                Some(step.call.function().header_names[position])
            });
        let name = if object == Object::STAND_IN {
            self.handle.into()
        } else {
            self.fresh(used_as.unwrap_or(own_name))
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
