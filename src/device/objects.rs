//! The library's objects that are alive in a scope, each with the calls that made it what it is.

use super::call::{Arg, Call, Object};
use super::function::Function;
use super::param::{Element, Kind, Param};

pub struct LiveObject {
    object: Object,
    /// The call that created it, then each that succeeded with it as the first argument.
    calls: Vec<Call>,
}

impl LiveObject {
    pub fn creator(&self) -> &'static Function {
        self.calls[0].function()
    }

    /// What it was last told for `param`, by its creator or a setter.
    pub fn property(&self, param: Param) -> Option<Arg> {
        let is_told = |arg: &Arg| !matches!(arg, Arg::ReportsInt(_) | Arg::ReportsPointer(_));
        self.calls.iter().rev().find_map(|call| call.get(param).filter(is_told))
    }

    /// Whether C would take it for a parameter of this kind.
    fn suits(&self, kind: Kind) -> bool {
        let plain = |c_type: &'static str| c_type.trim_start_matches("hipsparse").trim_start_matches("Const");
        match (self.creator().params[0].kind, kind) {
            (Kind::Pointer(Element::Named(own)), Kind::Object(wanted)) => plain(own) == plain(wanted),
            (Kind::Pointer(Element::Named(own)), Kind::Handle) => {
                ["hipsparseHandle_t", "rocblas_handle"].contains(&own)
            }
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct Objects(Vec<LiveObject>);

impl Objects {
    pub fn get(&self, object: Object) -> Option<&LiveObject> {
        self.0.iter().find(|live| live.object == object)
    }

    pub fn newest(&self) -> Option<Object> {
        self.0.last().map(|live| live.object)
    }

    /// The call that destroys `object`, if it is alive.
    pub fn destruction(&self, object: Object) -> Option<Call> {
        let destructor = self.get(object)?.creator().destructor?;
        Some(Call::new(destructor, vec![Arg::Object(object)]))
    }

    pub(super) fn is_alive_as(&self, object: Object, kind: Kind) -> bool {
        self.get(object).is_some_and(|live| live.suits(kind))
    }

    pub(super) fn add(&mut self, object: Object, creation: Call) {
        self.0.push(LiveObject { object, calls: vec![creation] });
    }

    /// Notes a call whose first argument is an object. One that was handed to its destructor is gone, whatever
    /// the status.
    pub(super) fn record(&mut self, call: &Call, has_succeeded: bool) {
        let Some(&Arg::Object(object)) = call.args().first() else { return };
        let Some(place) = self.0.iter().position(|live| live.object == object) else { return };
        if self.0[place].creator().destructor.is_some_and(|destructor| std::ptr::eq(destructor, call.function())) {
            self.0.remove(place);
        } else if has_succeeded && !matches!(call.function().params[0].kind, Kind::Handle) {
            self.0[place].calls.push(call.clone());
        }
    }
}
