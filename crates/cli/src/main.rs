//! The `aog` command: arguments, progress and output files. `docs/cli.md` explains it.

mod arguments;
mod backgrounds;
mod commands;
mod console;
mod data;
mod guard;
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
    keep_freed_memory();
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

/// glibc returns freed memory to the system at once, and faulting it in again takes a tenth of a parse. After it has freed
/// one large block, it keeps twice that much. The block is never touched, so elsewhere this costs nothing.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
