//! Builds the statements of `main`. Each session becomes one block of them.

use std::collections::{BTreeMap, BTreeSet};

use super::helpers::Helper;
use super::transcript::{InitialContents, Step, Transcript};
use crate::api::call::{Arg, Object, Pointer, Target};
use crate::api::vendor::Vendor;

const MAX_LINE_WIDTH: usize = 120;
const INDENT: &str = "    ";

/// The text of `main` so far, and what it needs around it.
pub struct Body {
    pub text: String,
    /// The contents of the data file.
    pub data: Vec<u8>,
    /// The helpers that the text uses.
    pub helpers: BTreeSet<Helper>,
    /// The prefix of the runtime's functions: `hip` or `cuda`.
    pub runtime: &'static str,
    /// True if device arrays lie between margins, which are checked at the end.
    pub has_margins: bool,
    /// True if each call that succeeds is followed by a check that it left no error in the runtime.
    pub checks_last_error: bool,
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
            checks_last_error: false,
            depth: 1,
        }
    }

    /// Adds a statement. A long one is broken after its commas.
    pub fn line(&mut self, statement: &str) {
        let mut line = INDENT.repeat(self.depth);
        for piece in statement.split_inclusive(", ") {
            if line.len() + piece.trim_end().len() > MAX_LINE_WIDTH && !line.trim().is_empty() {
                self.text.extend([line.trim_end(), "\n"]);
                line = INDENT.repeat(self.depth + 1);
            }
            line += piece;
        }
        self.text.extend([&line, "\n"]);
    }

    /// Adds a call that must succeed.
    pub fn check(&mut self, call: &str) {
        self.line(&format!("CHECK({call});"));
    }

    /// Adds an empty line, unless one is there already or a block has just opened.
    pub fn blank(&mut self) {
        if !self.text.ends_with("\n\n") && !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    /// Adds the line `start`, and indents what follows.
    pub fn open(&mut self, start: &str) {
        self.line(start);
        self.depth += 1;
    }

    /// Ends the block that `open` began.
    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// Adds a loop that runs `statement` for each value of `variable` below `count`.
    pub fn repeat(&mut self, variable: &str, count: usize, statement: &str) {
        self.open(&format!(
            "for (long long {variable} = 0; {variable} < {count}; {variable}++)"
        ));
        self.line(statement);
        self.depth -= 1;
    }
}

/// The C variable that stands for a buffer.
#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// The C type of an element.
    pub element: String,
    /// True if the variable is the buffer's only element, and not an array or a pointer.
    pub is_scalar: bool,
}

impl Variable {
    /// Returns a variable that is an array of `element`, or a pointer to one.
    pub fn array(name: String, element: &str) -> Self {
        Self {
            name,
            element: element.into(),
            is_scalar: false,
        }
    }

    /// Returns an expression for the address of the first element.
    pub fn address(&self) -> String {
        if self.is_scalar {
            format!("&{}", self.name)
        } else {
            self.name.clone()
        }
    }
}

/// Writes the statements of one session.
pub struct Block<'a> {
    pub session: &'a Transcript,
    pub body: &'a mut Body,
    /// The variable of each buffer, by its number. It is `None` before the declaration, and for an empty or unused
    /// buffer.
    pub variables: Vec<Option<Variable>>,
    /// The objects that calls have created, each with the name of its variable.
    pub objects: Vec<(Object, String)>,
    /// The name of the latest copy of each buffer that was saved, by the buffer's number.
    pub saved_copies: BTreeMap<usize, String>,
    /// The name of the latest graph's variable.
    pub graph: String,
    /// The name of the handle's variable.
    pub handle: &'static str,
    /// True if the library may still be at work.
    pub is_busy: bool,
    used_names: BTreeSet<String>,
}

impl<'a> Block<'a> {
    pub fn new(session: &'a Transcript, handle: &'static str, body: &'a mut Body) -> Self {
        let reserved = Helper::NAMES.into_iter().chain(["handle", "blas_handle", "stream"]);
        Self {
            session,
            body,
            variables: vec![None; session.buffers.len()],
            objects: Vec::new(),
            saved_copies: BTreeMap::new(),
            graph: String::new(),
            handle,
            is_busy: false,
            used_names: reserved.map(String::from).collect(),
        }
    }

    /// Reserves and returns an identifier like `wanted` that is not yet in use.
    pub fn new_name(&mut self, wanted: &str) -> String {
        let stem = wanted.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let mut name = stem.clone();
        let mut number = 1;
        while self.used_names.contains(&name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        self.used_names.insert(name.clone());
        name
    }

    /// Waits for the library if it may be busy. Like the case, it waits only for its own stream.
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

    /// Writes all steps of the session.
    pub fn write_steps(&mut self) {
        let runtime = self.body.runtime;
        let used = used_buffers(self.session);
        if self.session.follows_runtime_error {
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
                Step::BeginCapture => self.begin_capture(),
                Step::EndCapture => self.end_capture(),
                Step::LaunchGraph => self.launch_graph(),
                Step::DestroyGraph => self.destroy_graph(),
                Step::Save(buffer) => self.save_buffer(*buffer),
                Step::Restore(buffer) => self.restore_buffer(*buffer),
                Step::Overwrite(buffer, contents) => self.overwrite_buffer(*buffer, contents),
                Step::Read(buffer, expected) => self.compare_output(*buffer, expected),
                Step::ExpectInteger(buffer, expected) => self.compare_integer(*buffer, *expected),
            }
        }
        self.wait();
        self.check_far_arrays();
    }
}

/// Returns the numbers of the buffers that some call uses. Declaring any other would cause a compiler warning.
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
        && let InitialContents::Pointers(targets) = &session.buffers[id.number()].contents
    {
        for &target in targets {
            mark_used(session, target, false, used);
        }
    }
}
