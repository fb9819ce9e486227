//! The chores that need the library, which `aog-experiments` does.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::process::exit_code;

/// The program checks its own arguments and gives its own help, since only it knows the experiments.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    passed_on: Vec<OsString>,
}

pub(crate) fn run(chore: &str, arguments: &Arguments) -> Result<ExitCode> {
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--release", "--package", "aog-experiments", "--", chore]).args(&arguments.passed_on);
    exit_code(&mut command)
}
