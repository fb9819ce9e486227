//! The `aog` command: arguments and the console. The work is that of the crate `aog`, and `docs/cli.md` explains it.

mod arguments;
mod commands;
mod console;
pub mod figures;
mod summary;

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::sync::Arc;

use aog::Session;
use aog::pretrained::Source;
use clap::Parser;

use crate::arguments::{Arguments, Common};
use crate::console::Console;

const FAILED: u8 = 1;
const INPUTS_SKIPPED: u8 = 3;

/// Runs the command and returns its exit status. The first word is the program's name. Wrong usage ends the process,
/// with status 2.
pub fn main(words: Vec<OsString>) -> u8 {
    let Arguments { command, common } = Arguments::parse_from(words);
    keep_freed_memory();
    let console = Arc::new(Console::new(common.json, common.quiet));
    let session = session(&common, console.clone());
    let summary = commands::run(&command, common.seed, &session, &console);
    let skipped = session.skipped();
    match summary.and_then(|summary| console.finish(summary, &skipped)) {
        Ok(()) if skipped.is_empty() => 0,
        Ok(()) => INPUTS_SKIPPED,
        Err(error) => {
            console.fail(&error, &skipped);
            FAILED
        }
    }
}

fn session(common: &Common, console: Arc<Console>) -> Session {
    let mut session = Session::new(move |event| {
        console.show(event);
        ControlFlow::Continue(())
    });
    session.threads = common.threads.map_or(session.threads, usize::from);
    session.force = common.force;
    session.reading.max_pixels = common.max_pixels;
    session.weights = Source::from_variables(|name| std::env::var_os(name));
    session.weights.folder = common.weights.clone().or(session.weights.folder);
    session
}

/// glibc returns freed memory to the system at once, and faulting it in again takes a tenth of a parse. After it has freed
/// one large block, it keeps twice that much. The block is never touched, so elsewhere this costs nothing.
pub fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
