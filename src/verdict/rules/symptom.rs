//! Parses a rule's `expect`, which says exactly what goes wrong in a known bug, or what a library does beyond a limit.

use std::fmt;

use strum::VariantNames;

use super::Response;
use super::condition::{Condition, Parser};
use super::key::Subject;
use super::names::Names;
use super::tree::{Entries, Parsed, Value};
use crate::api;
use crate::api::status::{Status, StatusCode};
use crate::data::options::PointerMode;
use crate::device::buffers::BufferSide;
use crate::reference::deviation::Deviation;
use crate::suite::filter::Glob;
use crate::verdict::{LeakedMemory, WrongContents};

const SYMPTOM_FORMS: &str = "a symptom is {call: FUNCTION, status: STATUS}, {call: FUNCTION, signal: SIGNAL}, \
    {stray_write: BUFFER, side: SIDE}, {output: NAME, holds: WHAT}, {device_fault: FUNCTION}, \
    {endless_kernel: FUNCTION}, {leak: MEMORY} or not_repeatable";

/// One way in which a known bug shows.
pub enum Symptom {
    /// A call returns the wrong status.
    Status {
        calls: CallPattern,
        statuses: Vec<WrongStatus>,
        when: Condition,
    },
    /// The process dies in a call.
    Crash { calls: CallPattern, signals: Vec<Glob> },
    /// The library writes outside an output.
    StrayWrite { buffers: Vec<Glob>, sides: Vec<BufferSide> },
    /// Some elements of an output are wrong.
    Values {
        outputs: Vec<Glob>,
        mode: Option<PointerMode>,
        elements: Condition,
        holds: Holds,
    },
    /// A kernel may take the device down, so its call is made only on request.
    DeviceFault {
        calls: CallPattern,
        when: Condition,
        kind: KernelFault,
    },
    /// Results differ in their bits between repeats, though each is within its bounds.
    NotRepeatable,
    /// Each repeat of the calls loses some of these memories, and at most `max_bytes` of any one.
    Leak {
        memories: Vec<LeakedMemory>,
        max_bytes: u64,
    },
}

/// The way in which a kernel may take the device down.
#[derive(Clone, Copy, PartialEq)]
pub enum KernelFault {
    /// It goes outside its memory, so wrong values, a stray write or a lost device may follow.
    OutOfBounds,
    /// It never ends.
    Endless,
}

impl KernelFault {
    /// Returns the key that names this symptom in a rule.
    fn key(self) -> &'static str {
        match self {
            Self::OutOfBounds => "device_fault",
            Self::Endless => "endless_kernel",
        }
    }
}

/// The contents that a symptom expects in the wrong elements of an output.
#[derive(Clone, PartialEq)]
pub enum Holds {
    Contents(WrongContents),
    /// The result of a variant of the reference that has all of these deviations.
    Variant(Vec<Deviation>),
    /// The symptom cannot be stated, so its cases are counted apart as unchecked.
    Anything,
}

impl Holds {
    const ANYTHING: &str = "anything";

    /// Describes a finding of this symptom.
    pub fn seen_in(&self, output: &str, mode: PointerMode) -> String {
        format!("`{output}` holds {self} in {mode} pointer mode")
    }

    fn parse(value: &Value) -> Parsed<Self> {
        match value.spelling() {
            Some(Self::ANYTHING) => return Ok(Self::Anything),
            Some(text) if let Ok(contents) = text.parse() => return Ok(Self::Contents(contents)),
            _ => {}
        }
        let choices = [WrongContents::VARIANTS, Deviation::VARIANTS, &[Self::ANYTHING]].concat();
        value
            .one_or_more(|item| item.text()?.parse().map_err(|_| item.not_one_of(&choices)))
            .map(Self::Variant)
    }
}

impl fmt::Display for Holds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Contents(contents) => contents.fmt(out),
            Self::Variant(deviations) => {
                let names: Vec<String> = deviations.iter().map(Deviation::to_string).collect();
                write!(out, "the result of {}", names.join(" and "))
            }
            Self::Anything => out.write_str(Self::ANYTHING),
        }
    }
}

/// The response of a call that does not return the status that its case expects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WrongStatus {
    Named(Status),
    Code(i32),
    /// The call reports success, but leaves its graph capture invalid.
    BreaksCapture,
    /// The call reports success, but leaves an error in the runtime.
    LeavesError,
}

impl WrongStatus {
    const BREAKS_CAPTURE: &str = "breaks_capture";
    pub const LEAVES_ERROR: &str = "leaves_error";

    pub fn describes(self, status_code: StatusCode) -> bool {
        match self {
            Self::Named(status) => status_code.is(status),
            Self::Code(code) => status_code.code == code,
            Self::BreaksCapture | Self::LeavesError => false,
        }
    }

    fn parse(value: &Value) -> Parsed<Self> {
        let text = value.text()?;
        if text == Self::BREAKS_CAPTURE {
            return Ok(Self::BreaksCapture);
        }
        if text == Self::LEAVES_ERROR {
            return Ok(Self::LeavesError);
        }
        text.parse()
            .map(Self::Code)
            .or_else(|_| value.variant().map(Self::Named))
    }
}

/// The C functions that a rule is about.
pub struct CallPattern(Vec<Glob>);

impl CallPattern {
    pub(super) fn every_function() -> Self {
        Self(vec![Glob::new("*")])
    }

    pub(super) fn parse(value: &Value, names: &Names) -> Parsed<Self> {
        value.one_or_more(|item| names.function_pattern(item)).map(Self)
    }

    /// Returns whether a pattern matches one of a call's names, as `Function::names_in_rules` gives them.
    pub fn matches(&self, names: &[String]) -> bool {
        names
            .iter()
            .any(|name| self.0.iter().any(|pattern| pattern.matches(name)))
    }

    /// Returns whether a pattern matches a call of which only the symbol is known.
    pub fn matches_symbol(&self, symbol: &str) -> bool {
        api::function_exported_as(symbol).is_some_and(|function| self.matches(&function.names_in_rules(symbol)))
    }
}

impl fmt::Display for CallPattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&either(self.0.iter().map(|pattern| &pattern.text)))
    }
}

fn either(items: impl IntoIterator<Item = impl ToString>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(" or ")
}

impl fmt::Display for Symptom {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = |patterns: &[Glob]| either(patterns.iter().map(|pattern| &pattern.text));
        match self {
            Self::Status { calls, statuses, .. } => {
                let outcomes = statuses.iter().map(|status| match status {
                    WrongStatus::Named(status) => format!("returns {status}"),
                    WrongStatus::Code(code) => format!("returns {code}"),
                    WrongStatus::BreaksCapture => "breaks the capture".into(),
                    WrongStatus::LeavesError => "leaves an error in the runtime".into(),
                });
                write!(out, "{calls} {}", either(outcomes))
            }
            Self::Crash { calls, signals } => write!(out, "{calls} dies of {}", names(signals)),
            Self::StrayWrite { buffers, sides } => {
                write!(out, "a stray write to {} ({})", names(buffers), either(sides))
            }
            Self::Values {
                outputs, mode, holds, ..
            } => {
                write!(out, "{} holds {holds}", names(outputs))?;
                mode.map_or(Ok(()), |mode| write!(out, " in {mode} pointer mode"))
            }
            Self::DeviceFault {
                calls,
                kind: KernelFault::Endless,
                ..
            } => write!(out, "{calls} may never end"),
            Self::DeviceFault { calls, .. } => write!(out, "{calls} may take the device down"),
            Self::NotRepeatable => out.write_str("the same call gives different bits"),
            Self::Leak { memories, .. } => write!(out, "the calls leak {} memory", either(memories)),
        }
    }
}

fn patterns(value: &Value) -> Parsed<Vec<Glob>> {
    value.one_or_more(|item| item.text().map(Glob::new))
}

impl Symptom {
    pub const NOT_REPEATABLE: &str = "not_repeatable";

    pub fn is_endless_kernel(&self) -> bool {
        matches!(
            self,
            Self::DeviceFault {
                kind: KernelFault::Endless,
                ..
            }
        )
    }

    /// Returns whether this symptom is of wrong values in the output `name`, in this pointer mode.
    pub fn is_about(&self, name: &str, pointer_mode: PointerMode) -> bool {
        matches!(self, Self::Values { outputs, mode, .. }
            if mode.is_none_or(|mode| mode == pointer_mode) && outputs.iter().any(|output| output.matches(name)))
    }

    pub(super) fn parse(value: &Value, names: &Names) -> Parsed<Self> {
        if value.spelling() == Some(Self::NOT_REPEATABLE) {
            return Ok(Self::NotRepeatable);
        }
        if !value.is_map() {
            return Err(value.error(format!("`expect` must say exactly what goes wrong: {SYMPTOM_FORMS}")));
        }
        let entries = value.entries()?;
        let allow = |keys: &[&str]| entries.allow_only(&[keys], "this symptom");
        let require = |key| entries.require(key, "this symptom");
        let call_condition = || {
            let subjects = &[Subject::Machine, Subject::Case, Subject::Matrix, Subject::Call];
            Parser {
                names,
                subjects,
                place: "a symptom's `when`",
            }
            .optional(entries.get("when"))
        };
        let kernel_fault = [KernelFault::OutOfBounds, KernelFault::Endless]
            .into_iter()
            .find_map(|kind| Some((kind, entries.get(kind.key())?)));
        if let Some(statuses) = entries.get("status") {
            allow(&["call", "status", "when"])?;
            let calls = CallPattern::parse(require("call")?, names)?;
            Ok(Self::Status {
                calls,
                statuses: statuses.one_or_more(WrongStatus::parse)?,
                when: call_condition()?,
            })
        } else if let Some(signals) = entries.get("signal") {
            allow(&["call", "signal"])?;
            Ok(Self::Crash {
                calls: CallPattern::parse(require("call")?, names)?,
                signals: patterns(signals)?,
            })
        } else if let Some(buffers) = entries.get("stray_write") {
            allow(&["stray_write", "side"])?;
            Ok(Self::StrayWrite {
                buffers: patterns(buffers)?,
                sides: require("side")?.one_or_more(Value::variant)?,
            })
        } else if let Some((kind, calls)) = kernel_fault {
            allow(&[kind.key(), "when"])?;
            Ok(Self::DeviceFault {
                kind,
                calls: CallPattern::parse(calls, names)?,
                when: call_condition()?,
            })
        } else if let Some(memories) = entries.get("leak") {
            allow(&["leak", "at_most"])?;
            let bytes = |value: &Value| {
                value
                    .text()?
                    .parse()
                    .map_err(|_| value.error("`at_most` is a number of bytes"))
            };
            Ok(Self::Leak {
                memories: memories.one_or_more(Value::variant)?,
                max_bytes: entries.get("at_most").map_or(Ok(u64::MAX), bytes)?,
            })
        } else if entries.get("output").is_some() || entries.get("holds").is_some() {
            allow(&["output", "holds", "pointer_mode", "elements"])?;
            Self::parse_values(&entries, names)
        } else {
            Err(value.error(SYMPTOM_FORMS))
        }
    }

    fn parse_values(entries: &Entries, names: &Names) -> Parsed<Self> {
        let outputs = patterns(entries.require("output", "this symptom")?)?;
        let holds = Holds::parse(entries.require("holds", "this symptom")?)?;
        let mode = entries.get("pointer_mode").map(Value::variant).transpose()?;
        let subjects = &[Subject::Machine, Subject::Case, Subject::Matrix, Subject::Element];
        let elements = Parser {
            names,
            subjects,
            place: "`elements`",
        }
        .optional(entries.get("elements"))?;
        Ok(Self::Values {
            outputs,
            mode,
            elements,
            holds,
        })
    }
}

impl Response {
    pub(super) fn parse(value: &Value, names: &Names) -> Parsed<Self> {
        const FORMS: &str =
            "a limit's `expect` is undefined, missing_symbol, {status: STATUS} or {missing_constant: NAME}";
        match value.spelling() {
            Some("undefined") => return Ok(Self::Undefined),
            Some("missing_symbol") => return Ok(Self::MissingSymbol),
            Some(_) => return Err(value.error(FORMS)),
            None => {}
        }
        match &value.entries()?.values[..] {
            [statuses] if &*statuses.key == "status" => statuses.one_or_more(WrongStatus::parse).map(Self::Returns),
            [constants] if &*constants.key == "missing_constant" => constants
                .one_or_more(|name| names.constant(name))
                .map(Self::MissingConstants),
            _ => Err(value.error(FORMS)),
        }
    }
}
