//! The file that takes whatever a worker and its libraries print.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::os;

const MAX_OUTPUT: u64 = 1 << 20;

#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// How much of the file it stands for.
    pub bytes: u64,
}

/// The text from the file's position on. Of a flood, the end is kept.
pub fn read_log(log: &mut File) -> Printed {
    let mut first = [0];
    if !matches!(log.read(&mut first), Ok(1)) {
        return Printed::default();
    }
    let mut read_rest = || -> io::Result<Printed> {
        let (start, end) = (log.stream_position()? - 1, log.metadata()?.len());
        let from = log.seek(SeekFrom::Start(start.max(end.saturating_sub(MAX_OUTPUT))))?;
        let mut bytes = if from > start {
            format!("[{} bytes left out]\n", from - start).into_bytes()
        } else {
            Vec::new()
        };
        log.take(end - from).read_to_end(&mut bytes)?;
        Ok(Printed {
            text: String::from_utf8_lossy(&bytes).into_owned(),
            bytes: end - start,
        })
    };
    read_rest().unwrap_or_default()
}

/// Takes the frames of a fault out of what its worker printed. Those of the handler, and those from this program's
/// innermost on, say nothing about a library and are dropped.
pub fn take_frames(output: &mut String) -> Vec<String> {
    let Some(start) = output.find(os::FRAMES_MARK) else {
        return Vec::new();
    };
    let printed = output.split_off(start);
    let (frames, others): (Vec<&str>, _) = printed[os::FRAMES_MARK.len()..]
        .lines()
        .partition(|line| line.ends_with(']') && line.contains("[0x"));
    output.extend(others.into_iter().flat_map(|line| ["\n", line]));
    let file = |frame: &str| frame.split(['(', '[']).next().unwrap_or_default().to_owned();
    let own = frames.first().map(|handler| file(handler));
    let is_own = |frame: &&&str| Some(file(frame)) == own;
    // The first after the handler's own is where the kernel returns from a signal.
    let library = frames
        .iter()
        .skip_while(is_own)
        .skip(1)
        .take_while(|frame| !is_own(frame));
    let short = |frame: &&str| {
        let place = frame.rsplit_once('[').map_or(*frame, |(place, _)| place);
        place.rsplit('/').next().unwrap_or(place).trim_end().to_owned()
    };
    library.map(short).collect()
}

#[cfg(test)]
#[test]
fn only_the_librarys_frames_are_kept() {
    let frames = "/bin/worker(+0x1)[0x51]\n/lib/libc.so.6(+0x2)[0x72]\n/lib/libsparse.so.1(+0x3)[0x73]\n\
                  /lib/libsparse.so.1(solve+0x4)[0x74]\n/bin/worker(+0x5)[0x55]\n/lib/libc.so.6(+0x6)[0x76]\n";
    let mut output = format!("said before{}{frames}said after\n", os::FRAMES_MARK);
    assert_eq!(
        take_frames(&mut output),
        ["libsparse.so.1(+0x3)", "libsparse.so.1(solve+0x4)"]
    );
    assert_eq!(output, "said before\nsaid after");
}
