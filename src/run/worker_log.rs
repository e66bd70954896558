//! Reads the file that collects whatever a worker and its libraries print.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::os;

const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// A piece of a worker's log.
#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// The number of bytes of the file that `text` stands for, including any that were left out.
    pub bytes: u64,
}

/// Reads the log from its current position to its end. If that is too much, only the end is kept.
pub fn read_log(log: &mut File) -> Printed {
    // Nearly always there is nothing to read, which takes only one system call to learn.
    if !matches!(log.read(&mut [0]), Ok(1)) {
        return Printed::default();
    }
    read_from_previous_byte(log).unwrap_or_default()
}

fn read_from_previous_byte(log: &mut File) -> io::Result<Printed> {
    let start = log.stream_position()? - 1;
    let end = log.metadata()?.len();
    let kept_from = log.seek(SeekFrom::Start(start.max(end.saturating_sub(MAX_OUTPUT_BYTES))))?;
    let mut bytes = Vec::new();
    if kept_from > start {
        bytes = format!("[{} bytes left out]\n", kept_from - start).into_bytes();
    }
    log.take(end - kept_from).read_to_end(&mut bytes)?;
    Ok(Printed {
        text: String::from_utf8_lossy(&bytes).into_owned(),
        bytes: end - start,
    })
}

/// Removes the backtrace of a fault from `output`, and returns the frames that are in libraries.
///
/// The frames of our signal handler, and those from our own call into the library outwards, are dropped.
pub fn take_frames(output: &mut String) -> Vec<String> {
    let Some(start) = output.find(os::BACKTRACE_MARKER) else {
        return Vec::new();
    };
    let after_mark = output.split_off(start);
    let mut frames = Vec::new();
    for line in after_mark[os::BACKTRACE_MARKER.len()..].lines() {
        if line.ends_with(']') && line.contains("[0x") {
            frames.push(line);
        } else {
            output.push('\n');
            output.push_str(line);
        }
    }
    let this_program = frames.first().map(|handler| file_of(handler));
    let is_ours = |frame: &&str| Some(file_of(frame)) == this_program;
    // The first frame after the handler's is where the kernel returns from a signal.
    let after_signal = frames.into_iter().skip_while(is_ours).skip(1);
    after_signal.take_while(|frame| !is_ours(frame)).map(shorten).collect()
}

/// Appends to `message` the library's frames of the backtrace in a worker's `output`, and then the rest of that output.
pub fn with_frames_and_output(mut message: String, output: &str) -> String {
    let mut output = output.to_owned();
    for frame in take_frames(&mut output) {
        message += &format!("\n  {frame}");
    }
    format!("{message}\n{output}").trim_end().into()
}

/// Returns the path in a frame, which has the form `path(symbol+offset)[address]`.
fn file_of(frame: &str) -> &str {
    frame.split(['(', '[']).next().unwrap_or_default()
}

/// Returns a frame without its directory and its address.
fn shorten(frame: &str) -> String {
    let location = frame.rsplit_once('[').map_or(frame, |(location, _)| location);
    location.rsplit('/').next().unwrap_or(location).trim_end().to_owned()
}

#[cfg(test)]
#[test]
fn only_the_librarys_frames_are_kept() {
    let frames = "/bin/worker(+0x1)[0x51]\n/lib/libc.so.6(+0x2)[0x72]\n/lib/libsparse.so.1(+0x3)[0x73]\n\
                  /lib/libsparse.so.1(solve+0x4)[0x74]\n/bin/worker(+0x5)[0x55]\n/lib/libc.so.6(+0x6)[0x76]\n";
    let mut output = format!("said before{}{frames}said after\n", os::BACKTRACE_MARKER);
    assert_eq!(
        take_frames(&mut output),
        ["libsparse.so.1(+0x3)", "libsparse.so.1(solve+0x4)"]
    );
    assert_eq!(output, "said before\nsaid after");
}
