// The system's allocator unmaps each large array as it is freed, and faulting the pages in again takes most of the time.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    sparse_test::main()
}
