fn main() -> std::process::ExitCode {
    goldpath::main()
}
