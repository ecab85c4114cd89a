//! Starts the installed host, server and hook as a browser and an agent would, and checks their answers.

use std::{path::Path, process::Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{Child, Command},
    time::timeout,
};

use super::{files, process::TIMEOUT};
use crate::{
    bundle,
    home::{HOME_VARIABLE, Home},
    model::BrowserId,
    protocol::{FromExtension, TEST_EVENT, ToExtension, VERSION, frame},
};

/// A host for which this process plays the browser, with no tabs.
pub struct Host(Child);

impl Host {
    pub async fn start(home: &Home, browser: &BrowserId) -> Result<Self> {
        let hello = FromExtension::Hello {
            protocol: VERSION,
            browser: browser.clone(),
            browser_name: "doctor".into(),
        };
        let tabs = FromExtension::Tabs { tabs: Vec::new(), focused_at: 0 };
        let launcher = files::launcher(home);
        let mut command = Command::new(&launcher);
        command.env_remove(HOME_VARIABLE);
        let mut host =
            start(command, &[frame::encode(&hello), frame::encode(&tabs)].concat()).await?;
        let mut reader = frame::Reader::new(host.stdout.as_mut().expect("it is piped"));
        let Ok(Some(json)) = timeout(TIMEOUT, reader.next()).await else {
            return Err(no_answer(&launcher, host).await);
        };
        match json.and_then(|json| frame::decode(&json)) {
            Ok(ToExtension::Welcome { protocol, version, build, .. }) => {
                let is_ours = protocol == VERSION && build == bundle::build();
                ensure!(is_ours, "{} starts another build, of {version}", launcher.display());
                Ok(Self(host))
            }
            Ok(ToExtension::Error { failure }) => Err(failure.into()),
            _ => bail!("{} did not answer as a host does", launcher.display()),
        }
    }

    /// Ends it as a browser does, so that it removes its files.
    pub async fn stop(self) {
        _ = timeout(TIMEOUT, self.0.wait_with_output()).await;
    }
}

/// Says how the server answered `initialize`.
pub async fn server(home: &Home) -> Result<String> {
    let client = json!({ "name": "doctor", "version": env!("CARGO_PKG_VERSION") });
    let params =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
    let program = files::program(home);
    let mut command = Command::new(&program);
    command.arg("server").env(HOME_VARIABLE, home.variable().unwrap_or("".as_ref()));
    let mut server = start(command, format!("{request}\n").as_bytes()).await?;
    let mut lines = BufReader::new(server.stdout.as_mut().expect("it is piped")).lines();
    let Ok(Ok(Some(line))) = timeout(TIMEOUT, lines.next_line()).await else {
        return Err(no_answer(&program, server).await);
    };
    _ = timeout(TIMEOUT, server.wait_with_output()).await;
    let answer: Value = serde_json::from_str(&line).unwrap_or_default();
    let version = answer["result"]["serverInfo"]["version"].as_str();
    let version = version.with_context(|| format!("{} answered {line:?}", program.display()))?;
    Ok(format!("{version} starts and answers"))
}

/// Runs a hook's shell command. Which shell an agent uses on Windows is not known here.
pub async fn hook(script: &str) -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]);
    let event = json!({ "hook_event_name": TEST_EVENT }).to_string();
    let hook = start(command, event.as_bytes()).await?.wait_with_output();
    let output = timeout(TIMEOUT, hook).await.context("The hook did not end")??;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let has_answered = output.stdout.trim_ascii() == TEST_EVENT.as_bytes();
    ensure!(has_answered, "The hook did not answer. {}", stderr.trim());
    Ok(())
}

async fn start(mut command: Command, first_message: &[u8]) -> Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let started = command.spawn();
    let program = command.as_std().get_program().display();
    let mut child = started.with_context(|| format!("Cannot start {program}"))?;
    // If it has exited already, the caller reports the missing answer.
    _ = child.stdin.as_mut().expect("it is piped").write_all(first_message).await;
    Ok(child)
}

async fn no_answer(program: &Path, mut child: Child) -> anyhow::Error {
    _ = child.start_kill();
    let output = timeout(TIMEOUT, child.wait_with_output()).await.ok().and_then(Result::ok);
    let stderr = output.map(|output| output.stderr).unwrap_or_default();
    let stderr = String::from_utf8_lossy(&stderr);
    anyhow::anyhow!("{} did not answer. {}", program.display(), stderr.trim())
}
