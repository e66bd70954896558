//! Calls a C function whose parameters are known only at run time.
//!
//! In the 64-bit C calling conventions of Linux and Windows every integer and pointer takes one
//! 8-byte slot and the caller clears the stack, so one signature with spare slots fits them all.
//! The tests check this against functions that a C compiler built from the true prototypes.

#[cfg(not(any(
    all(
        target_os = "linux",
        target_pointer_width = "64",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ),
    all(windows, target_arch = "x86_64"),
)))]
compile_error!("one signature reaches every function only on x86-64 Linux and Windows, and on AArch64 Linux");

use crate::data::scalar::{DataType, Value};

const SLOTS: usize = 32;
const FLOAT_REGISTERS: usize = 4;

/// Windows passes a 16-byte value as a pointer to an aligned copy.
#[repr(align(16))]
struct Spilled([u64; 2]);

#[derive(Default)]
pub struct Frame {
    words: [u64; SLOTS],
    word_count: usize,
    floats: [f64; FLOAT_REGISTERS],
    float_count: usize,
    spilled: std::collections::LinkedList<Spilled>,
}

impl Frame {
    pub fn push_word(&mut self, word: u64) {
        self.words[self.word_count] = word;
        self.word_count += 1;
    }

    fn push_float_register(&mut self, bits: u64) {
        self.floats[self.float_count] = f64::from_bits(bits);
        self.float_count += 1;
    }

    /// A real or complex float passed by value.
    pub fn push_value(&mut self, ty: DataType, value: Value) {
        let mut parts = [0u64; 2];
        ty.encode(value, &mut bytemuck::cast_slice_mut(&mut parts)[..ty.size()]);
        if cfg!(windows) {
            assert!(self.word_count >= 4, "Windows would pass this float in a register");
            self.spilled.push_back(Spilled(parts));
            let copy = self
                .spilled
                .back()
                .map_or(0, |copy| copy.0.as_ptr().expose_provenance() as u64);
            return self.push_word(if ty == DataType::C64 { copy } else { parts[0] });
        }
        self.push_float_register(parts[0]);
        match ty {
            DataType::C64 => self.push_float_register(parts[1]),
            DataType::C32 if cfg!(target_arch = "aarch64") => self.push_float_register(parts[0] >> 32),
            _ => {}
        }
    }

    /// # Safety
    /// `address` is a C function that returns an `int` and takes exactly the pushed arguments,
    /// and those are valid for it.
    #[rustfmt::skip]
    pub unsafe fn call(&self, address: usize) -> i32 {
        type W = u64;
        type Wide = unsafe extern "C" fn(
            W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W,
            f64, f64, f64, f64,
        ) -> i32;
        let (w, f) = (&self.words, &self.floats);
        // SAFETY: the caller vouches for the function; the module's comment says why `Wide` reaches it.
        unsafe {
            std::mem::transmute::<*const (), Wide>(std::ptr::with_exposed_provenance(address))(
                w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15],
                w[16], w[17], w[18], w[19], w[20], w[21], w[22], w[23], w[24], w[25], w[26], w[27], w[28], w[29],
                w[30], w[31], f[0], f[1], f[2], f[3],
            )
        }
    }
}
