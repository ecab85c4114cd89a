//! The host's end of the relay: a link to every running server.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use anyhow::Result;
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{Host, Peer, remote};
use crate::{
    model::*,
    project::Remote,
    protocol::*,
    relay::{self, Directory, Outlet},
};

static NEXT_REQUEST: AtomicU32 = AtomicU32::new(1);

/// A request that the extension has yet to answer.
pub struct Relayed {
    asker: Asker,
    deadline: Millis,
}

enum Asker {
    Server { server: Outlet, id: u32 },
    Task(oneshot::Sender<Outcome>),
}

/// Keeps a link to every server. Returns once this program has been replaced by an upgrade, so
/// that the browser starts the new one.
pub async fn follow(host: &Arc<Host>) -> Result<()> {
    let program = std::env::current_exe()?;
    let built = || program.metadata().and_then(|file| file.modified()).ok();
    let running = built();
    let mut links: HashMap<AgentId, AbortOnDropHandle<()>> = HashMap::new();
    let mut remotes = remote::Links::default();
    loop {
        let record = host.announce()?;
        let directory = Directory::watch(&host.home)?;
        while record.exists() {
            if built() != running {
                return Ok(());
            }
            links.retain(|_, link| !link.is_finished());
            for id in relay::live_servers(&host.home) {
                let link = || AbortOnDropHandle::new(tokio::spawn(link(host.clone(), id.clone())));
                links.entry(id.clone()).or_insert_with(link);
            }
            if host.peer == Peer::Extension {
                remotes.update(host);
            }
            host.look.notify_one();
            directory.changed().await;
        }
        sleep(Directory::REMOVAL_TIME).await;
        if !host.home.data().exists() {
            return Ok(());
        }
        // The servers listen on new sockets now.
        links.clear();
        host.agents
            .send_modify(|all| all.retain(|_, own| Remote::of(own.project.as_deref()).is_some()));
    }
}

async fn link(host: Arc<Host>, socket: AgentId) {
    let Ok(stream) = relay::socket::connect(&host.home, &socket).await else { return };
    let (input, output) = tokio::io::split(stream);
    let server = Outlet::new(output);
    tokio::select! {
        () = tell(&host, &server) => {}
        () = listen(&host, &socket, &server, frame::Reader::new(input)) => {}
    }
    host.agents.send_if_modified(|agents| agents.remove(&socket).is_some());
    // A dying process may close its socket before it drops its lock.
    relay::wait_until_gone(&host.home, &socket).await;
    host.look.notify_one();
}

/// Only the latest state waits for a server, so a suspended one costs nothing and misses nothing.
async fn tell(host: &Host, server: &Outlet) {
    let (mut browser, mut committed) = (host.browser.subscribe(), host.committed.subscribe());
    browser.mark_changed();
    server.send(&FromHost::Hello { protocol: VERSION }).await;
    loop {
        let message = tokio::select! {
            _ = browser.changed() => browser.borrow().clone().map(|browser| FromHost::Browser { browser }),
            _ = committed.changed() => Some(FromHost::Changed),
        };
        if let Some(message) = message {
            server.send(&message).await;
        }
    }
}

async fn listen(
    host: &Host,
    socket: &AgentId,
    server: &Outlet,
    mut reader: frame::Reader<impl tokio::io::AsyncRead + Unpin>,
) {
    let mut understood = true;
    while let Some(json) = reader.next().await {
        match json.and_then(|json| frame::decode(&json)) {
            // The server has our version too, and tells its agent what to update.
            Ok(FromServer::Hello { protocol }) => understood = protocol == VERSION,
            _ if !understood => {}
            Ok(FromServer::Agent { agent }) => {
                host.agents.send_modify(|agents| _ = agents.insert(socket.clone(), agent));
            }
            Ok(FromServer::Request { id, deadline, request }) => {
                let asker = Asker::Server { server: server.clone(), id };
                host.pass_on(Relayed { asker, deadline }, request).await;
            }
            Err(failure) => tracing::warn!("From a server: {failure}"),
        }
    }
}

impl Host {
    /// Servers number their requests alike, so each gets a new number here.
    async fn pass_on(&self, relayed: Relayed, request: Box<TabRequest>) {
        let (id, deadline) = (NEXT_REQUEST.fetch_add(1, Ordering::Relaxed), relayed.deadline);
        if let Ok(mut requests) = self.requests.lock() {
            requests.retain(|_, waiting| waiting.deadline > now());
            requests.insert(id, relayed);
        }
        self.extension.send(&ToExtension::Request { id, deadline, request }).await;
    }

    /// Asks the extension, for an agent that is not on one of our sockets.
    pub(super) async fn ask_extension(
        &self,
        deadline: Millis,
        request: TabRequest,
    ) -> Result<serde_json::Value> {
        let (sender, answer) = oneshot::channel();
        self.pass_on(Relayed { asker: Asker::Task(sender), deadline }, Box::new(request)).await;
        let late =
            || FailureCode::Timeout.because("The browser did not answer in time. Try again.");
        let outcome = timeout(until(deadline), answer).await.ok().and_then(Result::ok);
        Ok(outcome.ok_or_else(late)?.into_result()?)
    }

    pub(super) async fn pass_back(&self, id: u32, outcome: Outcome) {
        match self.requests.lock().ok().and_then(|mut requests| requests.remove(&id)) {
            Some(Relayed { asker: Asker::Server { server, id }, deadline }) => {
                // A server that has just resumed may still have a full queue, and must not stall us.
                let send = async move { server.send(&FromHost::Reply { id, outcome }).await };
                tokio::spawn(timeout(until(deadline), send));
            }
            Some(Relayed { asker: Asker::Task(answer), .. }) => _ = answer.send(outcome),
            // Late answers are common, and harmless.
            None if id < NEXT_REQUEST.load(Ordering::Relaxed) => {}
            None => {
                let message =
                    format!("No request has the id {id}. Answer with a request's own id.");
                self.complain(FailureCode::NotFound.because(message)).await;
            }
        }
    }
}
