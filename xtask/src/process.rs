//! Running other programs.

use std::process::{Command, ExitCode, Stdio};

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

/// Runs a command on this program's streams, and passes on how it ended.
pub(crate) fn exit_code(command: &mut Command) -> Result<ExitCode> {
    let status = command.status().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
