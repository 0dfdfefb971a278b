//! The `unmaze` command.

fn main() -> std::process::ExitCode {
    unmaze::cli::main()
}
