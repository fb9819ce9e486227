//! `cargo xtask api-check`.

use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::checkout::Checkout;
use crate::process::{exit_code, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The release to stay compatible with: a tag, a branch or a commit
    revision: String,
    /// Check only this crate; may be repeated
    #[arg(long, short, value_name = "NAME")]
    package: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let here = Checkout::working_tree()?;
    let release = here.revision(&arguments.revision)?;
    output(semver_checks().arg("--version")).context("this needs `cargo install --locked cargo-semver-checks`")?;
    let mut command = semver_checks();
    // No later version may break a program, so a raised version number must not excuse anything.
    command.current_dir(&here.root).args(["--release-type", "minor", "--baseline-root"]).arg(&release.root);
    match arguments.package.is_empty() {
        true => command.args(["--workspace", "--exclude", "aog-cli"]),
        false => command.args(arguments.package.iter().flat_map(|name| ["--package", name])),
    };
    exit_code(&mut command)
}

fn semver_checks() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.arg("semver-checks");
    command
}
