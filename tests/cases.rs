fn main() -> std::process::ExitCode {
    goldpath::test_cases(env!("CARGO_MANIFEST_DIR"))
}
