//! The library's objects that are alive in a scope, each with the calls that made it what it is.

use crate::api::call::{Arg, Call, Object};
use crate::api::function::Function;
use crate::api::param::{Element, Kind};

pub struct LiveObject {
    object: Object,
    /// A scope's objects are numbered from 1, in the order of their making.
    pub(super) number: usize,
    /// The call that created it, then each that succeeded with it as the first argument.
    calls: Vec<Call>,
}

impl LiveObject {
    pub fn creator(&self) -> &'static Function {
        self.calls[0].function()
    }

    /// Returns what it was last told for the parameter `name`, by its creator or a setter.
    pub fn property(&self, name: &str) -> Option<(Kind, Arg)> {
        let is_told = |(_, arg): &(Kind, Arg)| !matches!(arg, Arg::ReportsInt(_) | Arg::ReportsPointer(_));
        self.calls
            .iter()
            .rev()
            .find_map(|call| call.named(name).filter(is_told))
    }

    /// Whether C would take it for a parameter of this kind.
    fn suits(&self, kind: Kind) -> bool {
        let plain = |c_type: &'static str| {
            c_type
                .strip_prefix("hipsparseConst")
                .or(c_type.strip_prefix("hipsparse"))
                .unwrap_or(c_type)
        };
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
pub struct Objects {
    live: Vec<LiveObject>,
    made: usize,
}

impl Objects {
    pub fn get(&self, object: Object) -> Option<&LiveObject> {
        self.live.iter().find(|live| live.object == object)
    }

    pub fn newest(&self) -> Option<Object> {
        self.live.last().map(|live| live.object)
    }

    /// The call that destroys `object`, if it is alive.
    pub fn destruction(&self, object: Object) -> Option<Call> {
        let destructor = self.get(object)?.creator().destructor?;
        Some(Call::new(destructor, vec![Arg::Object(object)]))
    }

    pub(super) fn next_number(&self) -> usize {
        self.made + 1
    }

    pub(super) fn is_alive_as(&self, object: Object, kind: Kind) -> bool {
        self.get(object).is_some_and(|live| live.suits(kind))
    }

    pub(super) fn add(&mut self, object: Object, creation: Call) {
        self.made += 1;
        self.live.push(LiveObject {
            object,
            number: self.made,
            calls: vec![creation],
        });
    }

    /// Notes a call whose first argument is an object. One that was handed to its destructor is gone, whatever
    /// the status.
    pub(super) fn record(&mut self, call: &Call, has_succeeded: bool) {
        let Some(&Arg::Object(object)) = call.args().first() else {
            return;
        };
        let Some(place) = self.live.iter().position(|live| live.object == object) else {
            return;
        };
        if self.live[place]
            .creator()
            .destructor
            .is_some_and(|destructor| std::ptr::eq(destructor, call.function()))
        {
            self.live.remove(place);
        } else if has_succeeded && !matches!(call.function().params[0].kind, Kind::Handle) {
            self.live[place].calls.push(call.clone());
        }
    }
}
