//! The `sparse-test` program. All of its code is in the library, which the tests use too.

// The system allocator unmaps each large array when it is freed, and faulting the pages in again dominates a run.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sparse_test::main()
}
