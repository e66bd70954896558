//! Lets a hot loop use the processor's wide instructions, although the program is built for any processor.

/// Calls `work`, using a copy that is compiled for AVX2 if the processor has it.
///
/// Only code that is inlined into `work` benefits, so mark the closure `#[inline(always)]`. No result changes, because
/// Rust never fuses or reorders floating-point operations.
#[inline(always)]
pub fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "avx2,bmi2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the check above found both features on this processor.
        return unsafe { with_avx2(work) };
    }
    work()
}
