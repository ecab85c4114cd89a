//! A browser, driven over its debugging pipe: JSON messages that each end in a zero byte.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write},
    process::Stdio,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tokio::{
    process::{Child, Command},
    sync::mpsc,
    time::sleep,
};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
const GONE: &str = "The browser has exited";

pub struct DevTools {
    process: Child,
    input: PipeWriter,
    messages: mpsc::UnboundedReceiver<Value>,
    /// Events that came while a call was awaited.
    events: VecDeque<Value>,
    last_id: u64,
}

impl DevTools {
    /// Starts the browser, which exits when the pipe closes.
    pub fn start(mut command: Command) -> io::Result<Self> {
        let (its_input, input) = io::pipe()?;
        let (output, its_output) = io::pipe()?;
        command.arg("--remote-debugging-pipe").stdin(Stdio::null()).stdout(Stdio::null());
        pass_pipes(&mut command, &its_input, &its_output)?;
        let process = command.kill_on_drop(true).spawn()?;
        let (sender, messages) = mpsc::unbounded_channel();
        // Windows cannot poll an anonymous pipe.
        thread::spawn(move || {
            let frames = BufReader::new(output).split(0).map_while(Result::ok);
            let mut messages = frames.filter_map(|frame| serde_json::from_slice(&frame).ok());
            messages.try_for_each(|message| sender.send(message))
        });
        Ok(Self { process, input, messages, events: VecDeque::new(), last_id: 0 })
    }

    /// Calls a method of the browser.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.exchange(json!({ "method": method, "params": params })).await
    }

    /// Calls a method of an attached target.
    pub async fn call_in(&mut self, session: &Value, method: &str, params: Value) -> Result<Value> {
        self.exchange(json!({ "sessionId": session, "method": method, "params": params })).await
    }

    /// The parameters of the next such event, of the browser if `session` is null.
    pub async fn event(&mut self, session: &Value, method: &str) -> Result<Value> {
        loop {
            let mut event = match self.events.pop_front() {
                Some(event) => event,
                None => self.messages.recv().await.context(GONE)?,
            };
            if event["method"] == method && event["sessionId"] == *session {
                return Ok(event["params"].take());
            }
        }
    }

    /// Starts a debugging session with a target.
    pub async fn attach(&mut self, target: &Value) -> Result<Value> {
        let target = json!({ "targetId": target, "flatten": true });
        Ok(self.call("Target.attachToTarget", target).await?["sessionId"].take())
    }

    pub async fn detach(&mut self, session: &Value) -> Result<()> {
        self.call("Target.detachFromTarget", json!({ "sessionId": session })).await.map(drop)
    }

    /// The value of a script in a target, once its promise has settled.
    pub async fn evaluate(&mut self, session: &Value, script: &str) -> Result<Value> {
        let script = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        Ok(self.call_in(session, "Runtime.evaluate", script).await?["result"]["value"].take())
    }

    /// Waits until a script's `condition` holds in a target. It asks again and again, since the
    /// target may not have its document yet, or may move on to another.
    pub async fn until(&mut self, session: &Value, condition: &str) -> Result<()> {
        let script = format!("Boolean({condition})");
        loop {
            match self.evaluate(session, &script).await {
                Ok(Value::Bool(true)) => return Ok(()),
                Err(error) if self.messages.is_closed() => return Err(error),
                _ => sleep(POLL_INTERVAL).await,
            }
        }
    }

    /// The session of the first target inside another: a tab's page, or a page's foreign frame.
    pub async fn attach_within(&mut self, session: &Value) -> Result<Value> {
        let all = json!({ "autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false });
        self.call_in(session, "Target.setAutoAttach", all).await?;
        Ok(self.event(session, "Target.attachedToTarget").await?["sessionId"].take())
    }

    /// Drops the events so far, so that the next one awaited is a new one.
    pub fn clear_events(&mut self) {
        self.events.clear();
    }

    /// Returns once the browser has let go of its profile.
    pub async fn close(mut self) -> io::Result<()> {
        // It may exit before it answers.
        _ = self.call("Browser.close", json!({})).await;
        drop(self.input);
        self.process.wait().await.map(drop)
    }

    async fn exchange(&mut self, mut request: Value) -> Result<Value> {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.input.write_all(format!("{request}\0").as_bytes()).ok().context(GONE)?;
        loop {
            let mut message = self.messages.recv().await.context(GONE)?;
            if message["id"] != request["id"] {
                self.events.push_back(message);
            } else if let Some(error) = message["error"]["message"].as_str() {
                bail!("The browser refused {}: {error}", request["method"]);
            } else {
                return Ok(message["result"].take());
            }
        }
    }
}

/// The browser reads descriptor 3 and writes descriptor 4.
#[cfg(unix)]
fn pass_pipes(command: &mut Command, input: &PipeReader, output: &PipeWriter) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    let checked = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    let ends = [input.as_raw_fd(), output.as_raw_fd()];
    // SAFETY: `fcntl` and `dup2` may be called between fork and exec, and both ends stay open
    // until the browser has been spawned.
    unsafe {
        command.pre_exec(move || {
            // Either end may be 3 or 4 already, so both first move out of the way.
            let [input, output] = ends.map(|end| libc::fcntl(end, libc::F_DUPFD_CLOEXEC, 5));
            checked(libc::dup2(checked(input)?, 3))?;
            checked(libc::dup2(checked(output)?, 4)).map(drop)
        });
    }
    Ok(())
}

/// The browser inherits the two handles, and is told their numbers.
#[cfg(windows)]
fn pass_pipes(command: &mut Command, input: &PipeReader, output: &PipeWriter) -> io::Result<()> {
    use std::os::windows::io::AsRawHandle;

    let ends = [input.as_raw_handle(), output.as_raw_handle()];
    ends.iter().try_for_each(|&end| super::detach::set_inherited(end, true))?;
    command.arg(format!("--remote-debugging-io-pipes={},{}", ends[0].addr(), ends[1].addr()));
    Ok(())
}
