//! Tracks the library objects that are alive in a scope, and the calls that configured each one.

use crate::api::binding::Binding;
use crate::api::call::{Arg, Call, Object};
use crate::api::function::Function;
use crate::api::param::{CREATED, Element, Kind};

/// A handle or a descriptor that has been created and not yet destroyed.
pub struct LiveObject {
    object: Object,
    /// The object's number in its scope. Objects are numbered from 1, in the order of creation.
    pub(super) number: usize,
    /// The call that created the object, then each successful call that had it as the first argument.
    calls: Vec<Call>,
}

impl LiveObject {
    /// Returns the function that created the object.
    pub fn creator(&self) -> &'static Function {
        self.calls[0].function()
    }

    /// Returns the latest argument for the parameter `name`, from the object's creator or from a setter.
    pub fn property(&self, name: &str) -> Option<(Kind, Arg)> {
        let is_input = |(_, arg): &(Kind, Arg)| !matches!(arg, Arg::ReportsInt(_) | Arg::ReportsPointer(_));
        self.calls
            .iter()
            .rev()
            .find_map(|call| call.named(name).filter(is_input))
    }

    /// Returns whether C would accept this object for a parameter of this kind.
    fn has_type(&self, kind: Kind) -> bool {
        let without_prefix = |c_type: &'static str| {
            c_type
                .strip_prefix("hipsparseConst")
                .or(c_type.strip_prefix("hipsparse"))
                .unwrap_or(c_type)
        };
        let creator = self.creator();
        let created_kind = creator.position(CREATED).map(|position| creator.params[position].kind);
        let Some(Kind::Pointer(Element::Named(c_type))) = created_kind else {
            return false;
        };
        match kind {
            Kind::Object(wanted) => without_prefix(c_type) == without_prefix(wanted),
            Kind::Handle => Binding::ALL.iter().any(|binding| binding.handle_type == c_type),
            _ => false,
        }
    }
}

/// The live objects of one scope.
#[derive(Default)]
pub struct Objects {
    live: Vec<LiveObject>,
    created_count: usize,
}

impl Objects {
    pub fn get(&self, object: Object) -> Option<&LiveObject> {
        self.live.iter().find(|live| live.object == object)
    }

    /// Returns the live object that was created last.
    pub fn newest(&self) -> Option<Object> {
        self.live.last().map(|live| live.object)
    }

    /// Returns the live objects whose creators take no argument, oldest first. They get their contents from later calls.
    pub fn created_empty(&self) -> impl Iterator<Item = Object> {
        let is_empty = |live: &&LiveObject| live.creator().params.len() == 1;
        self.live.iter().filter(is_empty).map(|live| live.object)
    }

    /// Returns the call that destroys `object`, if it is alive.
    pub fn destruction(&self, object: Object) -> Option<Call> {
        let destructor = self.get(object)?.creator().destructor?;
        Some(Call::new(destructor, vec![Arg::Object(object)]))
    }

    pub(super) fn next_number(&self) -> usize {
        self.created_count + 1
    }

    pub(super) fn is_alive_as(&self, object: Object, kind: Kind) -> bool {
        self.get(object).is_some_and(|live| live.has_type(kind))
    }

    pub(super) fn add(&mut self, object: Object, creation: Call) {
        self.created_count += 1;
        self.live.push(LiveObject {
            object,
            number: self.created_count,
            calls: vec![creation],
        });
    }

    /// Records a call whose first argument is an object. A destructor removes the object, whatever it returned.
    pub(super) fn record(&mut self, call: &Call, has_succeeded: bool) {
        let Some(&Arg::Object(object)) = call.args().first() else {
            return;
        };
        let Some(index) = self.live.iter().position(|live| live.object == object) else {
            return;
        };
        let destructor = self.live[index].creator().destructor;
        if destructor.is_some_and(|destructor| std::ptr::eq(destructor, call.function())) {
            self.live.remove(index);
        } else if has_succeeded && !matches!(call.function().params[0].kind, Kind::Handle) {
            self.live[index].calls.push(call.clone());
        }
    }
}
