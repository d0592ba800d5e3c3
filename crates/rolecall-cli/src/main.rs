use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(rolecall_cli::run(std::env::args_os()))
}
