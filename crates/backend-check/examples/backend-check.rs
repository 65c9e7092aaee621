fn main() -> std::process::ExitCode {
    ptx_load_opt_backend_check::main()
}
