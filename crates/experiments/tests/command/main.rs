//! The program, as its users run it, and the experiments behind it.

mod accuracy;
mod figures;
mod outcomes;
mod prepare;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn chore(name: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_aog-experiments"));
    command.arg(name);
    command
}

/// Runs a chore in a folder. Returns whether it succeeded, and all that it printed.
fn run(folder: &Path, name: &str, arguments: &str) -> (bool, String) {
    let output = chore(name).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The path of a file to write, whose folder is made.
fn new_file(root: &Path, name: &str) -> PathBuf {
    fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    root.join(name)
}
