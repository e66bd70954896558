//! Assembles the whole C file: its heading, its includes, its helpers, and `main` around the sessions.

use std::collections::BTreeSet;

use super::block::{Block, Body};
use super::helpers::Helper;
use super::transcript::Transcript;
use crate::api::binding::Binding;
use crate::api::call::Object;
use crate::api::vendor::Vendor;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::device::buffers::{Placement, Role};
use crate::device::runtime::MemoryKind;
use crate::harness::{ProgramPurpose, ProgramRequest};
use crate::suite::library::Library;
use crate::verdict::Cause;

/// The contents of a program's two files.
pub struct Program {
    pub text: String,
    /// The arrays that are too large for the text.
    pub data: Vec<u8>,
}

/// Returns the program that runs `sessions` in order, or `None` if there are none.
pub fn write(sessions: &[Transcript], request: &ProgramRequest) -> Option<Program> {
    let last = sessions.last()?;
    let cause = match request.purpose {
        ProgramPurpose::Fault { cause, .. } => Some(cause),
        ProgramPurpose::Pass | ProgramPurpose::Predecessor => None,
    };
    let has_margins = match cause {
        Some(Cause::Guard) => true,
        // The margins are checked at the end, but each repeat frees its arrays.
        Some(Cause::Leak) => false,
        _ => sessions.iter().any(|session| session.placement != Placement::Aligned),
    };
    let mut body = Body::new(last.runtime, has_margins);
    body.checks_last_error = cause == Some(Cause::RuntimeError);
    write_main(sessions, request.purpose, &mut body);

    let mut text = heading(&request.heading);
    if !last.variables.is_empty() {
        text += "#define _POSIX_C_SOURCE 200809L /* for setenv */\n";
    }
    text += &standard_includes(&body, cause);
    text += match last.runtime {
        Vendor::Amd => "\n#include <hip/hip_runtime_api.h>\n",
        Vendor::Nvidia => "\n#include <cuda_runtime_api.h>\n",
    };
    text.extend(sessions.iter().map(library_include).collect::<BTreeSet<String>>());
    if last.memory == MemoryKind::Managed && cause != Some(Cause::Leak) {
        text += "\n/* The case keeps its arrays in managed memory. */\n";
        text += "#define hipMalloc(pointer, bytes) hipMallocManaged(pointer, bytes, hipMemAttachGlobal)\n";
    }
    let float_output = last
        .buffers
        .iter()
        .find(|buffer| buffer.role == Role::Output && !buffer.ty.is_integer());
    let poison = float_output.map_or(DataType::F32, |buffer| buffer.ty);
    for helper in &body.helpers {
        text += &helper.text(body.runtime, poison);
    }
    text += if body.data.is_empty() {
        "\nint main(void) {\n"
    } else {
        "\nint main(int argc, char **argv) {\n    if (argc > 1) data_file = argv[1];\n"
    };
    text += &body.text;
    text += "}\n";
    Some(Program { text, data: body.data })
}

fn standard_includes(body: &Body, cause: Option<Cause>) -> String {
    let mut headers = vec!["math", "stdint", "stdio", "stdlib"];
    if body.has_margins || body.helpers.contains(&Helper::Far) {
        headers.push("string");
    }
    if body.helpers.contains(&Helper::Died) {
        headers.push("signal");
    }
    if cause == Some(Cause::Leak) {
        headers.push("malloc");
    }
    if cause == Some(Cause::Timeout) {
        headers.push("unistd");
    }
    headers.sort_unstable();
    headers.iter().map(|name| format!("#include <{name}.h>\n")).collect()
}

/// Returns the comment at the top of the program.
fn heading(lines: &[String]) -> String {
    let exits = "It exits with 1 while the fault shows, with 0 on a right library, and with 2 if it cannot run.";
    // No line may end the comment, open another, or hold a trigraph.
    let escape = |line: &str| {
        line.replace("*/", "* /")
            .replace("/*", "/ *")
            .replace("??", "? ?")
            .replace(char::is_control, " ")
    };
    let lines = lines
        .iter()
        .map(String::as_str)
        .chain([exits])
        .map(|line| format!(" * {}\n", escape(line)));
    format!("/*\n{} */\n", lines.collect::<String>())
}

/// Returns the lines that include the header of a session's library, without its deprecation warnings.
fn library_include(session: &Transcript) -> String {
    let uses_beta_api = session.calls().any(|step| step.symbol.name.contains("get_solutions"));
    let build = &Binding::of(session.library, session.handle.create.symbol.vendor).c_build;
    let macros = [build.beta_macro.filter(|_| uses_beta_api), build.no_deprecation_macro];
    let defines: String = macros
        .into_iter()
        .flatten()
        .map(|name| format!("#define {name}\n"))
        .collect();
    format!("{defines}#include <{}>\n", build.header)
}

fn write_main(sessions: &[Transcript], purpose: ProgramPurpose, body: &mut Body) {
    let runtime = body.runtime;
    // The cases of a sequence ran in one worker, and so have the same variables.
    for (name, value) in sessions[0].variables {
        body.line(&format!("setenv(\"{name}\", \"{value}\", 1);"));
    }
    body.line(&format!(
        "if ({runtime}SetDevice(0) != {runtime}Success) return fputs(\"no device\\n\", stderr), 2;"
    ));
    write_signal_handlers(purpose, body);
    if sessions.iter().any(|session| session.stream != Object::NULL) {
        body.line(&format!("{runtime}Stream_t stream;"));
        body.check(&format!(
            "{runtime}StreamCreateWithFlags(&stream, {runtime}StreamNonBlocking)"
        ));
    }
    // Each library gets one handle, which its first session knows how to create and destroy.
    let first_sessions: Vec<&Transcript> = Library::ALL
        .iter()
        .filter_map(|&library| sessions.iter().find(|session| session.library == library))
        .collect();
    let handle_of = |session: &Transcript| match session.library {
        Library::Blas if first_sessions.len() > 1 => "blas_handle",
        Library::Blas | Library::Sparse => "handle",
    };
    for first in &first_sessions {
        Block::new(first, handle_of(first), body).call(&first.handle.create);
    }

    let is_leak = matches!(purpose, ProgramPurpose::Fault { cause: Cause::Leak, .. });
    if is_leak {
        body.helpers.insert(Helper::Leaks);
        body.open("for (int repeat = 0;; repeat++) {");
    }
    let needs_braces = sessions.len() > 1;
    for (index, session) in sessions.iter().enumerate() {
        if needs_braces {
            body.open("{");
        }
        let previous = sessions[..index]
            .iter()
            .rfind(|earlier| earlier.library == session.library);
        let mut block = Block::new(session, handle_of(session), body);
        if session.mode != previous.map_or(PointerMode::Host, |previous| previous.mode) {
            block.call(&session.handle.set_mode);
        }
        if session.stream != previous.map_or(Object::NULL, |previous| previous.stream) {
            block.call(&session.handle.set_stream);
        }
        block.write_steps();
        if needs_braces {
            body.close();
        }
    }

    if is_leak {
        body.line("if (end_repeat(repeat)) break;");
        body.close();
    }
    if body.helpers.contains(&Helper::Margins) {
        body.line("check_margins();");
    }
    for first in &first_sessions {
        Block::new(first, handle_of(first), body).call(&first.handle.destroy);
    }
    body.line("return wrong != 0;");
}

/// Makes the program exit with 1, and not by a signal, if its fault is a crash or a hang.
fn write_signal_handlers(purpose: ProgramPurpose, body: &mut Body) {
    let ProgramPurpose::Fault {
        cause, timeout_seconds, ..
    } = purpose
    else {
        return;
    };
    match cause {
        // A runtime may abort when a kernel faults.
        Cause::Crash | Cause::DeviceLost | Cause::OutOfMemory => {
            body.line("signal(SIGSEGV, died), signal(SIGABRT, died), signal(SIGFPE, died), signal(SIGILL, died);");
        }
        Cause::Timeout => body.line(&format!("signal(SIGALRM, died), alarm({timeout_seconds});")),
        Cause::Mismatch | Cause::Status | Cause::Guard | Cause::RuntimeError | Cause::NotRepeatable | Cause::Leak => {
            return;
        }
    }
    body.helpers.insert(Helper::Died);
}
