//! Calls a C function whose parameters are known only at run time.
//!
//! Every function is called through one signature, which has 32 integer and 4 floating-point parameters. By Rust's
//! rules, a call through the wrong signature is undefined behaviour. It works on the three targets that are allowed
//! below, for two reasons. In their calling conventions every integer and pointer takes one 8-byte slot and the caller
//! cleans up the stack, so a function ignores extra arguments. And the callee is loaded at run time, so the optimiser
//! never sees the mismatch. Any other target would need `libffi`.
//!
//! `Function::taking` checks at compile time that each entry of the table fits this signature. The tests check the
//! calls against functions that a C compiler built from the real prototypes.

#[cfg(not(any(
    all(
        target_os = "linux",
        target_pointer_width = "64",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ),
    all(windows, target_arch = "x86_64"),
)))]
compile_error!("one signature reaches every function only on x86-64 Linux and Windows, and on AArch64 Linux");

use crate::api::function::{MAX_FLOAT_ARGS, MAX_WORD_ARGS};
use crate::data::scalar::{DataType, Value};

/// An aligned copy of a 16-byte value, which Windows passes by pointer.
#[repr(align(16))]
struct Spilled([u64; 2]);

/// The arguments of one C call, sorted into integer slots and floating-point registers.
#[derive(Default)]
pub struct Frame {
    words: [u64; MAX_WORD_ARGS],
    word_count: usize,
    floats: [f64; MAX_FLOAT_ARGS],
    float_count: usize,
    /// A linked list, so that the copies keep their addresses when the frame grows or moves.
    spilled: std::collections::LinkedList<Spilled>,
}

impl Frame {
    /// Appends an integer or a pointer.
    pub fn push_word(&mut self, word: u64) {
        self.words[self.word_count] = word;
        self.word_count += 1;
    }

    fn push_float_register(&mut self, bits: u64) {
        self.floats[self.float_count] = f64::from_bits(bits);
        self.float_count += 1;
    }

    /// Appends a real or complex float that is passed by value.
    pub fn push_value(&mut self, ty: DataType, value: Value) {
        let mut parts = [0u64; 2];
        ty.encode(value, &mut bytemuck::cast_slice_mut(&mut parts)[..ty.size()]);
        if cfg!(windows) {
            if ty == DataType::C64 {
                let copy = self.spilled.push_back_mut(Spilled(parts));
                let address = copy.0.as_ptr().expose_provenance() as u64;
                self.push_word(address);
            } else {
                self.push_word(parts[0]);
            }
            return;
        }
        self.push_float_register(parts[0]);
        match ty {
            DataType::C64 => self.push_float_register(parts[1]),
            DataType::C32 if cfg!(target_arch = "aarch64") => self.push_float_register(parts[0] >> 32),
            _ => {}
        }
    }

    /// Calls the function at `address`, and returns its result.
    ///
    /// # Safety
    /// `address` must be a C function that returns an `int` and takes exactly the pushed arguments, and those must be
    /// valid for it.
    #[rustfmt::skip]
    pub unsafe fn call(&self, address: usize) -> i32 {
        type W = u64;
        type Wide = unsafe extern "C" fn(
            W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W,
            f64, f64, f64, f64,
        ) -> i32;
        let w: &[W; 32] = &self.words;
        let f: &[f64; 4] = &self.floats;
        // SAFETY: `Wide` is not the function's real signature, so this call is not sound by Rust's rules. It relies on
        // the calling conventions described at the top of this file. The caller guarantees the rest.
        unsafe {
            std::mem::transmute::<*const (), Wide>(std::ptr::with_exposed_provenance(address))(
                w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15],
                w[16], w[17], w[18], w[19], w[20], w[21], w[22], w[23], w[24], w[25], w[26], w[27], w[28], w[29],
                w[30], w[31], f[0], f[1], f[2], f[3],
            )
        }
    }
}

/// Returns the text in `bytes`, up to the first NUL.
pub(super) fn c_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}
