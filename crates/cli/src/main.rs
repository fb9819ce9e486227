//! The `aog` command: arguments, progress and output files. `docs/cli.md` is its reference.

mod arguments;
mod commands;
mod console;
mod data;
mod output;
mod pages;
mod session;
mod stream;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::session::Session;

const FAILED: u8 = 1;
const INPUTS_SKIPPED: u8 = 3;

fn main() -> ExitCode {
    // Wrong usage ends here, with status 2.
    let Arguments { command, common } = Arguments::parse();
    let session = Session::new(common);
    match commands::run(&command, &session).and_then(|summary| session.console.finish(summary)) {
        Ok(()) if session.console.skipped() == 0 => ExitCode::SUCCESS,
        Ok(()) => ExitCode::from(INPUTS_SKIPPED),
        Err(error) => {
            session.console.fail(&error);
            ExitCode::from(FAILED)
        }
    }
}
