//! The `opening` command. The Python package carries the same one.

fn main() -> std::process::ExitCode {
    opening_cli::main(std::env::args_os()).into()
}
