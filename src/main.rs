fn main() -> std::process::ExitCode {
    sparse_test::main()
}
