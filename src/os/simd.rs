//! Lets a hot loop use the processor's wide instructions, although the program is built for any processor.

/// `work()`. What is inlined into it is also compiled for AVX2, which changes no result: Rust never fuses or reorders
/// floating-point operations.
#[inline(always)]
pub fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "avx2,bmi2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: this processor has just been found to have both.
        return unsafe { with_avx2(work) };
    }
    work()
}
