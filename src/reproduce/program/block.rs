//! The statements of `main`, and the part of them that one session becomes.

use std::collections::BTreeSet;

use super::helpers::Helper;
use super::transcript::{Held, Step, Transcript};
use crate::api::call::{Arg, Object, Pointer, Target};
use crate::api::vendor::Vendor;

const WIDTH: usize = 120;
const INDENT: &str = "    ";

pub struct Body {
    pub text: String,
    pub data: Vec<u8>,
    pub helpers: BTreeSet<Helper>,
    /// How the names of the runtime's functions start.
    pub runtime: &'static str,
    /// Device arrays lie between margins, which are checked at the end.
    pub has_margins: bool,
    depth: usize,
}

impl Body {
    pub fn new(runtime: Vendor, has_margins: bool) -> Self {
        let runtime = match runtime {
            Vendor::Amd => "hip",
            Vendor::Nvidia => "cuda",
        };
        Self {
            text: String::new(),
            data: Vec::new(),
            helpers: [Helper::Check].into(),
            runtime,
            has_margins,
            depth: 1,
        }
    }

    /// Breaks a long one after its commas.
    pub fn line(&mut self, statement: &str) {
        let mut line = INDENT.repeat(self.depth);
        for piece in statement.split_inclusive(", ") {
            if line.len() + piece.trim_end().len() > WIDTH && !line.trim().is_empty() {
                self.text.extend([line.trim_end(), "\n"]);
                line = INDENT.repeat(self.depth + 1);
            }
            line += piece;
        }
        self.text.extend([&line, "\n"]);
    }

    pub fn check(&mut self, call: &str) {
        self.line(&format!("CHECK({call});"));
    }

    pub fn blank(&mut self) {
        if !self.text.ends_with("\n\n") && !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    pub fn open(&mut self, start: &str) {
        self.line(start);
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// `statement` for each `variable` below `count`.
    pub fn repeat(&mut self, variable: &str, count: usize, statement: &str) {
        self.open(&format!(
            "for (long long {variable} = 0; {variable} < {count}; {variable}++)"
        ));
        self.line(statement);
        self.depth -= 1;
    }
}

/// What stands for a buffer in the program.
#[derive(Clone)]
pub struct Variable {
    /// An expression for the address of its first element.
    pub address: String,
    /// The C type of an element.
    pub element: String,
}

pub struct Block<'a> {
    pub session: &'a Transcript,
    pub body: &'a mut Body,
    /// By the number of the buffer. `None` until it is declared, and for one that is empty or never used.
    pub variables: Vec<Option<Variable>>,
    pub objects: Vec<(Object, String)>,
    pub handle: &'static str,
    /// The library may still be at work.
    pub is_busy: bool,
    taken: BTreeSet<String>,
}

impl<'a> Block<'a> {
    pub fn new(session: &'a Transcript, handle: &'static str, body: &'a mut Body) -> Self {
        let reserved = Helper::NAMES.into_iter().chain(["handle", "blas_handle", "stream"]);
        let (variables, taken) = (vec![None; session.buffers.len()], reserved.map(String::from).collect());
        Self {
            session,
            body,
            variables,
            objects: Vec::new(),
            handle,
            is_busy: false,
            taken,
        }
    }

    /// An identifier like `wanted` that is not yet in use.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let stem = wanted.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let numbered = (1..).map(|number| {
            if number == 1 {
                stem.clone()
            } else {
                format!("{stem}_{number}")
            }
        });
        numbered
            .into_iter()
            .find(|name| self.taken.insert(name.clone()))
            .expect("there is no last number")
    }

    /// Waits for the library as the case does: on its stream alone.
    pub fn wait(&mut self) {
        if std::mem::take(&mut self.is_busy) {
            let stream = if self.session.stream == Object::NULL {
                "NULL"
            } else {
                "stream"
            };
            self.body
                .check(&format!("{}StreamSynchronize({stream})", self.body.runtime));
        }
    }

    pub fn write_steps(&mut self) {
        let (runtime, used) = (self.body.runtime, used_buffers(self.session));
        if self.session.follows_refusal {
            self.body
                .line("/* This is refused, and nobody asks for the last error. */");
            self.body.line(&format!("(void){runtime}SetDevice(1 << 20);"));
        }
        self.body.blank();
        for step in &self.session.steps {
            match step {
                Step::Buffer(number) if used.contains(number) => self.declare_buffer(*number),
                Step::Buffer(_) => {}
                Step::Call(call) => self.call(call),
                Step::BeginCapture => self.body.check(&format!(
                    "{runtime}StreamBeginCapture(stream, {runtime}StreamCaptureModeGlobal)"
                )),
                Step::LaunchCapture => self.launch_capture(),
                Step::Read(buffer, foreseen) => self.compare_output(*buffer, foreseen),
                Step::ExpectInteger(buffer, expected) => self.compare_integer(*buffer, *expected),
            }
        }
        self.wait();
    }

    fn launch_capture(&mut self) {
        let (runtime, graph, executable) = (self.body.runtime, self.fresh("graph"), self.fresh("executable"));
        self.body.line(&format!("{runtime}Graph_t {graph};"));
        self.body.line(&format!("{runtime}GraphExec_t {executable};"));
        self.body.check(&format!("{runtime}StreamEndCapture(stream, &{graph})"));
        self.body.check(&format!(
            "{runtime}GraphInstantiateWithFlags(&{executable}, {graph}, 0)"
        ));
        self.body.check(&format!("{runtime}GraphLaunch({executable}, stream)"));
    }
}

/// Declaring any other would draw a warning.
fn used_buffers(session: &Transcript) -> BTreeSet<usize> {
    let mut used = BTreeSet::new();
    for step in session.calls() {
        for (position, _) in step
            .call
            .function()
            .params_of(step.symbol.vendor, step.variant.batching)
        {
            if let Arg::Pointer(pointer) | Arg::ReportsPointer(pointer) = step.call.args()[position] {
                mark_used(session, pointer, step.symbol.looped, &mut used);
            }
        }
    }
    used
}

fn mark_used(session: &Transcript, pointer: Pointer, is_looped: bool, used: &mut BTreeSet<usize>) {
    let id = match pointer.target() {
        Target::Batch {
            pointers: Some(pointers),
            ..
        } if !is_looped => pointers,
        Target::Batch { id, .. } | Target::Buffer { id, .. } | Target::Empty(id) => id,
        Target::Null | Target::Placeholder | Target::Address(_) => return,
    };
    if used.insert(id.number())
        && let Held::Pointers(targets) = &session.buffers[id.number()].held
    {
        targets
            .iter()
            .for_each(|&target| mark_used(session, target, false, used));
    }
}
