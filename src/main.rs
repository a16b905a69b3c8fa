fn main() -> std::process::ExitCode {
    policy_studio::cli::main()
}
