//! Runs the program on a real pseudo-terminal, and renders the screen that it leaves.

use std::fs::File;
use std::io::Read;
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::Command;
use std::ptr::{null, null_mut};

use regex::Regex;

pub const COLUMNS: u16 = 100;
pub const ROWS: u16 = 40;

/// What a person sees after a command.
pub struct Terminal {
    /// The text on the screen. A line that the terminal itself wrapped is one line here.
    pub screen: String,
    /// Everything that was written, with its escape sequences and what has scrolled away.
    pub written: String,
}

impl Terminal {
    /// Runs `command` with its output on a terminal of 100 by 40, and requires this exit status.
    #[track_caller]
    pub fn after(mut command: Command, status: i32) -> Self {
        let (mut controller, device) = open_pseudo_terminal();
        command
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .env_remove("COLUMNS")
            .stdout(device.try_clone().unwrap())
            .stderr(device);
        let mut child = command.spawn().unwrap();
        drop(command);
        // The read ends with an error once no process has the device open.
        let mut bytes = Vec::new();
        let _ = controller.read_to_end(&mut bytes);

        let [rows, columns] = [ROWS, COLUMNS].map(|size| size.try_into().unwrap());
        let mut parser = vt100::Parser::new(rows, columns, 0);
        parser.process(&bytes);
        let screen = parser.screen().contents();
        assert_eq!(child.wait().unwrap().code(), Some(status), "{screen}");
        Self {
            screen,
            written: String::from_utf8_lossy(&bytes).into_owned(),
        }
    }

    /// Returns the screen without what differs between runs and machines.
    pub fn redacted(&self) -> String {
        let mut text = self.screen.replace(env!("CARGO_PKG_VERSION"), "VERSION");
        for (pattern, replacement) in [
            (r"(?m)^(sparse-test VERSION).* on .*$", "$1 on HOST"),
            (r"(?m)^(Library: .* from)\s+/.*$", "$1 PATH"),
            (r"(?m)^Device: .*$", "Device: DEVICE"),
            (r"\d+ known bugs and \d+ limits", "N known bugs and N limits"),
            (r"in \d+\.\d s", "in TIME"),
            (r"(rerun: )\S*sparse-test'?", "${1}sparse-test"),
            (r"'?/\S*/(\w+\.(yaml|so))'?", "$1"),
        ] {
            text = Regex::new(pattern)
                .unwrap()
                .replace_all(&text, replacement)
                .into_owned();
        }
        text
    }
}

fn open_pseudo_terminal() -> (File, OwnedFd) {
    let size = libc::winsize {
        ws_row: ROWS,
        ws_col: COLUMNS,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    let (mut controller, mut device) = (-1, -1);
    // SAFETY: the descriptors and the size are valid for the call, and the name and the settings may be null.
    let status = unsafe {
        libc::openpty(
            &raw mut controller,
            &raw mut device,
            null_mut(),
            null(),
            &raw const size,
        )
    };
    assert_eq!(status, 0, "{}", std::io::Error::last_os_error());
    // SAFETY: `openpty` has just opened both descriptors, and nothing else owns them.
    let [controller, device] = [controller, device].map(|descriptor| unsafe { OwnedFd::from_raw_fd(descriptor) });
    // A clone is closed by `exec`, so that the children of other tests do not keep the device open.
    (controller.try_clone().unwrap().into(), device.try_clone().unwrap())
}
