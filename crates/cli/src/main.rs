//! The `aog` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(aog_cli::main(std::env::args_os().collect()))
}
