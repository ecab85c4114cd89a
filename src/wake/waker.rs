//! The part of a server that hears from its client's hooks, and wakes the agent.

use std::{
    collections::BTreeSet,
    future::pending,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
    time::{Duration, Instant, SystemTime},
};

use anyhow::Result;
use tokio::{sync::mpsc, time::sleep};
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::{CodexReport, claude, codex, process::ClientProcess, turn::Turn};
use crate::{agent::Agent, model::*, project::Scope, protocol::*, relay::WakeConnection};

/// While a turn runs and no hook reports, its state is checked this often.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// No hook reports a Codex turn that fails. After this long a silence the message is queued anyway,
/// and Codex holds it if the turn is still running.
const CODEX_SILENCE: Duration = Duration::from_secs(30);

/// Dropping it ends the waking.
pub struct Waker {
    inputs: mpsc::UnboundedSender<Input>,
    _task: AbortOnDropHandle<()>,
}

enum Input {
    Client(String),
    Codex(Box<CodexReport>),
}

impl Waker {
    /// `text` is all that a wake-up says. `on_context_lost` is called when the agent has forgotten
    /// what it was sent.
    pub fn start(
        agent: &Agent,
        text: String,
        on_context_lost: Arc<dyn Fn() + Send + Sync>,
    ) -> Self {
        let (inputs, received) = mpsc::unbounded_channel();
        let session = Session {
            agent: agent.clone(),
            text,
            on_context_lost,
            started: SystemTime::now(),
            process: LazyLock::new(ClientProcess::find),
            is_cursor: false,
            client: None,
            turn: Turn::default(),
            last_report: Instant::now(),
            named_for: Vec::new(),
        };
        // A server with no socket has logged that already, and tells its agent.
        let task = tokio::spawn(async move { _ = session.run(received).await });
        Self { inputs, _task: AbortOnDropHandle::new(task) }
    }

    /// Takes the name that the client gives in MCP, once.
    pub fn introduce(&self, client: &str) {
        _ = self.inputs.send(Input::Client(client.to_lowercase()));
    }

    pub fn report(&self, report: CodexReport) {
        _ = self.inputs.send(Input::Codex(report.into()));
    }
}

/// A client whose hooks work, with the means to wake it.
enum Client {
    Claude {
        waiter: Option<WakeConnection>,
    },
    Codex {
        thread: Uuid,
    },
    /// It can be told only in answer to the hook that ends a turn.
    Other,
}

struct Session {
    agent: Agent,
    text: String,
    on_context_lost: Arc<dyn Fn() + Send + Sync>,
    started: SystemTime,
    process: LazyLock<Option<ClientProcess>>,
    is_cursor: bool,
    client: Option<Client>,
    turn: Turn,
    last_report: Instant,
    /// The unclaimed notes for which the toolbar named this agent.
    named_for: Vec<NoteId>,
}

impl Session {
    async fn run(mut self, mut inputs: mpsc::UnboundedReceiver<Input>) -> Result<()> {
        let (mut changes, mut requests) = (self.agent.changes()?, self.agent.wake_requests()?);
        loop {
            let is_in_turn = self.client.is_some() && self.turn.state != TurnState::Idle;
            let may_have_news = tokio::select! {
                Some(input) = inputs.recv() => self.receive(input),
                Some((request, from)) = requests.recv() => self.answer(request, from).await,
                changed = changes.changed() => changed.map(|()| true)?,
                () = waiter_exit(&mut self.client) => false,
                () = sleep(CHECK_INTERVAL), if is_in_turn => self.check_state(),
            };
            if may_have_news && self.client.is_some() {
                self.look_for_feedback().await;
            }
            if !self.turn.untold().is_empty() {
                self.wake().await;
            }
            self.agent.set_activity(self.activity());
        }
    }

    /// Says whether it concerned this session, as do `answer` and `check_state`.
    fn receive(&mut self, input: Input) -> bool {
        let may_be_woken = || self.process.as_ref().is_some_and(|own| !codex::is_script(own));
        match input {
            Input::Client(name) => {
                self.is_cursor = name.starts_with("cursor");
                if codex::is_codex(&name)
                    && may_be_woken()
                    && let Some(thread) = codex::new_thread(self.started)
                {
                    self.client = Some(Client::Codex { thread });
                    self.apply(HookEvent::Opened, None);
                }
            }
            Input::Codex(report) => {
                let CodexReport { input, thread } = *report;
                let own =
                    thread.filter(|id| input.session_id.as_ref() == Some(id) && may_be_woken());
                self.client = own.and_then(|id| Some(Client::Codex { thread: id.parse().ok()? }));
                if let Some(event) = input.event() {
                    self.apply(event, input.directory());
                }
            }
        }
        true
    }

    async fn answer(&mut self, request: WakeRequest, from: WakeConnection) -> bool {
        let HookReport { client, directory, event, waits, .. } = match request {
            WakeRequest::Hook(report) if self.is_own(&report) => report,
            WakeRequest::Hook(_) => return false,
            WakeRequest::Notes(notes) => {
                let session = self.session();
                self.named_for.retain(|id| !notes.contains_key(id));
                let own = notes.into_iter().filter(|(_, named)| Some(named) == session.as_ref());
                self.named_for.extend(own.map(|(id, _)| id));
                return true;
            }
        };
        let ends_turn = event == HookEvent::TurnEnded;
        self.apply(event, directory);
        if client == HookClient::Claude {
            from.reply(&WakeReply::Accepted);
            let client = self.client.get_or_insert(Client::Claude { waiter: None });
            if let Client::Claude { waiter } = client
                && let Some(older) = waits.then(|| waiter.replace(from)).flatten()
            {
                older.reply(&WakeReply::Replaced);
            }
            return true;
        }
        self.client = Some(Client::Other);
        self.look_for_feedback().await;
        if ends_turn && !self.turn.untold().is_empty() {
            self.turn.wake();
            from.reply(&WakeReply::Wake(self.text.clone()));
        } else {
            from.reply(&WakeReply::Accepted);
        }
        false
    }

    fn is_own(&self, report: &HookReport) -> bool {
        // Cursor's editor runs hooks and servers from different processes.
        let is_in_project = || {
            let scope = report.directory.as_deref().and_then(|own| Scope::of(own).ok());
            scope.is_some_and(|scope| scope == self.agent.scope())
        };
        match report.client {
            HookClient::Cursor => self.is_cursor && is_in_project(),
            _ => self.process.as_ref().is_some_and(|own| own.id == report.process),
        }
    }

    fn apply(&mut self, event: HookEvent, directory: Option<PathBuf>) {
        if let Some(directory) = directory.filter(|_| !self.agent.knows_project()) {
            _ = self.agent.move_to(&directory);
        }
        if matches!(event, HookEvent::Opened | HookEvent::Compacted) {
            (self.on_context_lost)();
        }
        self.turn.apply(event, now());
        self.last_report = Instant::now();
        let agent = self.agent.clone();
        tokio::task::spawn_blocking(move || agent.keep_claims());
    }

    /// Makes up for the hooks that Claude Code does not have.
    fn check_state(&mut self) -> bool {
        let is_claude = matches!(self.client, Some(Client::Claude { .. }));
        match self.process.as_ref().filter(|_| is_claude).and_then(claude::recorded_state) {
            Some(TurnState::Idle) => self.turn.end(),
            Some(state) => self.turn.state = state,
            None => {}
        }
        false
    }

    async fn look_for_feedback(&mut self) {
        let named_for = self.named_for.clone();
        let look =
            move |agent: &Agent| agent.store().unfetched(agent.id(), &agent.scope(), &named_for);
        match self.agent.blocking(look).await {
            Ok(waiting) => {
                // This includes its own, whose reservation may end before a long turn does.
                let waiting = BTreeSet::from_iter(waiting);
                self.named_for = waiting.iter().map(|(id, _)| id.clone()).collect();
                self.turn.set_waiting(waiting);
            }
            Err(error) => tracing::warn!("Cannot tell whether to wake the agent: {error:#}"),
        }
    }

    fn can_wake(&self) -> bool {
        match &self.client {
            // One that is busy gets a new waiting hook by the end of its turn.
            Some(Client::Claude { waiter }) => {
                waiter.is_some() || self.turn.state != TurnState::Idle
            }
            // After Escape, Codex holds its queue until the person's next prompt.
            Some(Client::Codex { .. }) => !self.turn.was_interrupted,
            Some(Client::Other) | None => false,
        }
    }

    async fn wake(&mut self) {
        let is_idle = self.turn.state == TurnState::Idle;
        let is_silent =
            self.turn.state == TurnState::Busy && self.last_report.elapsed() > CODEX_SILENCE;
        match (self.can_wake(), &mut self.client, &*self.process) {
            (true, Some(Client::Claude { waiter }), _) if is_idle => {
                self.turn.wake();
                waiter.take().inspect(|hook| hook.reply(&WakeReply::Wake(self.text.clone())));
            }
            (true, Some(Client::Codex { thread }), Some(process)) if is_idle || is_silent => {
                self.last_report = Instant::now();
                match codex::queue(process, *thread, &self.text).await {
                    Ok(()) => self.turn.wake(),
                    Err(error) => {
                        tracing::warn!("Codex was not woken: {error:#}");
                        // The toolbar then says that it must be told, until its next turn.
                        self.turn.apply(HookEvent::Interrupted, now());
                    }
                }
            }
            _ => {}
        }
    }

    /// The same for all servers that accept the same hooks.
    fn session(&self) -> Option<String> {
        Some(match self.client.as_ref()? {
            Client::Codex { thread } => thread.to_string(),
            _ if self.is_cursor => format!("cursor {:?}", self.agent.scope().root()),
            _ => self.process.as_ref()?.id.to_string(),
        })
    }

    fn activity(&self) -> Option<Activity> {
        let Turn { state, used_at, editing, woken_for, .. } = &self.turn;
        Some(Activity {
            session: self.session()?,
            state: *state,
            can_wake: self.can_wake(),
            used_at: *used_at,
            editing: editing.as_ref().map(|file| shown_path(file, self.agent.scope().root())),
            queued: self.turn.untold(),
            woken_for: woken_for.clone(),
        })
    }
}

/// Returns when the waiting hook has gone, and forgets it.
async fn waiter_exit(client: &mut Option<Client>) {
    let Some(Client::Claude { waiter: waiter @ Some(_) }) = client else { return pending().await };
    if let Some(hook) = waiter {
        hook.next_reply().await;
    }
    *waiter = None;
}

/// Relative to the project. Of a file elsewhere, the browser is told only the name.
fn shown_path(file: &Path, root: Option<&Path>) -> PageLine {
    let inside = root.and_then(|root| file.strip_prefix(root).ok());
    let relative = inside.or(Some(file).filter(|file| file.is_relative()));
    relative.map(Path::as_os_str).or(file.file_name()).unwrap_or_default().to_string_lossy()[..]
        .into()
}
