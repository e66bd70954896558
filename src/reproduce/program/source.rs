//! The whole file: its heading, its includes, its helpers, and `main` around the sessions.

use std::collections::BTreeSet;

use super::block::{Block, Body};
use super::helpers::Helper;
use super::transcript::Transcript;
use super::{Order, Purpose};
use crate::api::call::Object;
use crate::api::vendor::Vendor;
use crate::data::options::PointerMode;
use crate::data::scalar::DataType;
use crate::device::buffers::{Placement, Role};
use crate::suite::library::Library;
use crate::verdict::Cause;

pub struct Written {
    pub text: String,
    /// The arrays that are too large for the text.
    pub data: Vec<u8>,
}

/// `None` if there is no session.
pub fn write(sessions: &[Transcript], order: &Order) -> Option<Written> {
    let last = sessions.last()?;
    let is_guard = matches!(
        order.purpose,
        Purpose::Fault {
            cause: Cause::Guard,
            ..
        }
    );
    let has_margins = is_guard || sessions.iter().any(|session| session.placement != Placement::Aligned);
    let mut body = Body::new(last.runtime, has_margins);
    write_main(sessions, order.purpose, &mut body);

    let mut text = heading(&order.heading);
    let libraries = BTreeSet::from_iter(sessions.iter().flat_map(library_includes));
    let mut standard = vec!["math", "stdint", "stdio", "stdlib"];
    standard.extend(has_margins.then_some("string"));
    standard.extend(body.helpers.contains(&Helper::Died).then_some("signal"));
    standard.extend(
        matches!(
            order.purpose,
            Purpose::Fault {
                cause: Cause::Timeout,
                ..
            }
        )
        .then_some("unistd"),
    );
    standard.sort_unstable();
    text.extend(standard.iter().map(|name| format!("#include <{name}.h>\n")));
    text += match last.runtime {
        Vendor::Amd => "\n#include <hip/hip_runtime_api.h>\n",
        Vendor::Nvidia => "\n#include <cuda_runtime_api.h>\n",
    };
    text.extend(libraries);
    let outputs = last
        .buffers
        .iter()
        .filter(|buffer| buffer.role == Role::Output && !buffer.ty.is_integer());
    let poison = outputs.map(|buffer| buffer.ty).next().unwrap_or(DataType::F32);
    text.extend(body.helpers.iter().map(|helper| helper.text(body.runtime, poison)));
    text += match body.data.is_empty() {
        true => "\nint main(void) {\n",
        false => "\nint main(int argc, char **argv) {\n    if (argc > 1) data_file = argv[1];\n",
    };
    text.extend([&body.text, "}\n"]);
    Some(Written { text, data: body.data })
}

fn heading(lines: &[String]) -> String {
    let exits = "It exits with 1 while the fault shows, with 0 on a right library, and with 2 if it cannot run.";
    // No line may end the comment, open another, or hold a trigraph.
    let inert = |line: &str| {
        line.replace("*/", "* /")
            .replace("/*", "/ *")
            .replace("??", "? ?")
            .replace(char::is_control, " ")
    };
    let lines = lines
        .iter()
        .map(String::as_str)
        .chain([exits])
        .map(|line| format!(" * {}\n", inert(line)));
    format!("/*\n{} */\n", String::from_iter(lines))
}

fn library_includes(session: &Transcript) -> Option<String> {
    let is_beta = session.calls().any(|step| step.symbol.name.contains("get_solutions"));
    let (quiet, header) = match (session.library, session.handle.create.symbol.vendor) {
        (Library::Sparse, Vendor::Amd) => ("", "hipsparse/hipsparse.h"),
        (Library::Sparse, Vendor::Nvidia) => ("#define DISABLE_CUSPARSE_DEPRECATED\n", "cusparse.h"),
        (Library::Blas, Vendor::Amd) if is_beta => (
            "#define ROCBLAS_BETA_FEATURES_API\n#define ROCBLAS_NO_DEPRECATED_WARNINGS\n",
            "rocblas/rocblas.h",
        ),
        (Library::Blas, Vendor::Amd) => ("#define ROCBLAS_NO_DEPRECATED_WARNINGS\n", "rocblas/rocblas.h"),
        (Library::Blas, Vendor::Nvidia) => ("", "cublas_v2.h"),
    };
    Some(format!("{quiet}#include <{header}>\n"))
}

fn write_main(sessions: &[Transcript], purpose: Purpose, body: &mut Body) {
    let runtime = body.runtime;
    body.line(&format!(
        "if ({runtime}SetDevice(0) != {runtime}Success) return fputs(\"no device\\n\", stderr), 2;"
    ));
    match purpose {
        // A runtime may abort when a kernel faults.
        Purpose::Fault {
            cause: Cause::Crash | Cause::DeviceLost | Cause::OutOfMemory,
            ..
        } => {
            body.helpers.insert(Helper::Died);
            body.line("signal(SIGSEGV, died), signal(SIGABRT, died), signal(SIGFPE, died), signal(SIGILL, died);");
        }
        Purpose::Fault {
            cause: Cause::Timeout,
            timeout_seconds,
            ..
        } => {
            body.helpers.insert(Helper::Died);
            body.line(&format!("signal(SIGALRM, died), alarm({timeout_seconds});"));
        }
        Purpose::Fault { .. } | Purpose::Pass | Purpose::Predecessor => {}
    }
    if sessions.iter().any(|session| session.stream != Object::NULL) {
        body.line(&format!("{runtime}Stream_t stream;"));
        body.check(&format!(
            "{runtime}StreamCreateWithFlags(&stream, {runtime}StreamNonBlocking)"
        ));
    }
    let firsts = Library::ALL
        .iter()
        .filter_map(|&library| sessions.iter().find(|session| session.library == library));
    let firsts = Vec::from_iter(firsts);
    let handle = |session: &Transcript| match session.library {
        Library::Blas if firsts.len() > 1 => "blas_handle",
        Library::Blas | Library::Sparse => "handle",
    };
    firsts
        .iter()
        .for_each(|first| Block::new(first, handle(first), body).call(&first.handle.create));

    for (place, session) in sessions.iter().enumerate() {
        let before = sessions[..place]
            .iter()
            .rfind(|earlier| earlier.library == session.library);
        let (mode, stream) = before.map_or((PointerMode::Host, Object::NULL), |before| (before.mode, before.stream));
        let is_alone = sessions.len() == 1;
        if !is_alone {
            body.open("{");
        }
        let mut block = Block::new(session, handle(session), body);
        (session.mode != mode).then(|| block.call(&session.handle.set_mode));
        (session.stream != stream).then(|| block.call(&session.handle.set_stream));
        block.write_steps();
        if !is_alone {
            body.close();
        }
    }
    if body.helpers.contains(&Helper::Margins) {
        body.line("check_margins();");
    }
    firsts
        .iter()
        .for_each(|first| Block::new(first, handle(first), body).call(&first.handle.destroy));
    body.line("return wrong != 0;");
}
