//! Runs another program with a timeout, and returns its output.

use std::{ffi::OsStr, process::Stdio, time::Duration};

use anyhow::{Context, Result, ensure};
use tokio::{process::Command, time::timeout};

/// Long enough for an agent's cold start or a slow SSH login.
pub const TIMEOUT: Duration = Duration::from_secs(30);

/// What the program prints, if it succeeds in time.
pub async fn output(program: impl AsRef<OsStr>, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
    let name = program.as_ref().display();
    let mut command = Command::new(&program);
    command.args(arguments).stdin(Stdio::null()).kill_on_drop(true);
    let output = timeout(TIMEOUT, command.output())
        .await
        .with_context(|| format!("{name} gave no answer in {} s", TIMEOUT.as_secs()))?
        .with_context(|| format!("Cannot start {name}"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed ({}): {}", output.status, stderr.trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
