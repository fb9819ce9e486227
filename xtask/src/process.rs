//! Running other programs.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// What a command prints. Its messages are shown only if it fails, unless it was given a stream for them.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_owned();
    let result = command.stdin(Stdio::null()).output();
    let result = result.with_context(|| format!("cannot start {}; is it installed?", program.display()))?;
    let messages = String::from_utf8_lossy(&result.stderr);
    ensure!(result.status.success(), "{command:?} ended with {}\n{}", result.status, messages.trim_end());
    Ok(String::from_utf8(result.stdout)?.trim().to_owned())
}
