//! The local process that serves a page. It is looked up in the system's tables: nothing connects.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::PathBuf,
};

use listeners::{Protocol, SocketState};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use url::{Host, Url};

use super::ProjectDir;

/// These pass a port on from elsewhere, so their own directory says nothing of the page.
const FORWARDERS: &str = "apache2 autossh caddy cloudflared code com.docker cursor docker dockerd \
    envoy gh gvproxy haproxy httpd kubectl limactl ncat nginx ngrok orbstack pasta podman \
    rootlesskit rootlessport slirp4netns socat ssh sshd traefik vpnkit wslrelay";
/// Of those, the ones whose other end is another machine.
const TUNNELS: &str = "autossh code cursor gh ssh wslrelay";

/// The port of a page that this machine serves.
pub fn local_port(url: &str) -> Option<u16> {
    let url = Url::parse(url).ok()?;
    let local = match url.host()? {
        Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
        Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
        Host::Ipv6(address) => address.is_loopback(),
    };
    url.port_or_known_default().filter(|_| local)
}

/// Whether a page has an address that no public site can have.
pub fn is_private(url: &str) -> bool {
    const ENDINGS: [&str; 4] = [".test", ".local", ".internal", ".home.arpa"];
    let named_so = |url: Url| match url.host() {
        Some(Host::Domain(name)) => {
            !name.contains('.') || ENDINGS.iter().any(|end| name.ends_with(end))
        }
        Some(Host::Ipv4(address)) => address.is_private(),
        Some(Host::Ipv6(address)) => address.is_unique_local(),
        None => false,
    };
    local_port(url).is_some() || Url::parse(url).is_ok_and(named_so)
}

/// The process that listens on a port.
#[derive(Debug, Clone)]
pub struct PortOwner {
    /// Unknown for another user's process, as Docker's is.
    pid: Option<u32>,
    name: String,
    sockets: Option<Vec<String>>,
    pub project: Option<ProjectDir>,
}

impl PortOwner {
    /// Reads every process's open files, which takes some milliseconds.
    pub fn find(port: u16) -> Option<Self> {
        let sockets = listening_sockets(port);
        if sockets.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let listeners = listeners::get_all().ok()?.into_iter().filter(|listener| {
            (listener.socket.port(), listener.protocol, listener.state)
                == (port, Protocol::TCP, SocketState::Listen)
        });
        let Some(listeners::Process { pid, name, .. }) =
            listeners.map(|listener| listener.process).min_by_key(|process| process.pid)
        else {
            let name = "another user's process".into();
            return Some(Self { pid: None, name, sockets: Some(sockets?), project: None });
        };
        let directory = working_directory(pid).filter(|_| !is_among(FORWARDERS, &name));
        let project = directory.and_then(|directory| ProjectDir::of(&directory).ok()?);
        Some(Self { pid: Some(pid), name, sockets, project })
    }

    /// True only if that is certain, and much quicker than finding the owner again.
    pub fn still_has(&self, port: u16) -> bool {
        self.sockets.is_some() && self.sockets == listening_sockets(port)
    }

    pub fn is_forwarder(&self) -> bool {
        self.pid.is_none() || is_among(FORWARDERS, &self.name)
    }

    pub fn is_tunnel(&self) -> bool {
        is_among(TUNNELS, &self.name)
    }

    pub fn is_running(&self) -> bool {
        self.pid.is_none_or(|pid| working_directory(pid).is_some())
    }

    /// The same after a restart of the same dev server, and different for another project's.
    pub fn identity(&self) -> String {
        let root = self.project.as_ref().map(|project| project.root().display().to_string());
        root.unwrap_or_else(|| self.name.clone())
    }
}

fn is_among(programs: &str, process: &str) -> bool {
    let process = process.to_lowercase();
    let names = |forwarder: &str| {
        let rest = process.strip_prefix(forwarder);
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    programs.split(' ').any(names)
}

fn working_directory(pid: u32) -> Option<PathBuf> {
    let (pid, mut system) = (Pid::from_u32(pid), System::new());
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cwd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    system.process(pid)?.cwd().map(PathBuf::from)
}

/// The inodes of the sockets that listen on `port`, whoever owns them. Only Linux tells.
fn listening_sockets(port: u16) -> Option<Vec<String>> {
    const LISTEN: &str = "0A";
    let ending = format!(":{port:04X}");
    let table = |name| {
        let rows = BufReader::new(File::open(name).ok()?).lines().map_while(Result::ok).skip(1);
        let columns = rows.map(|row| row.split_whitespace().map(String::from).collect::<Vec<_>>());
        // Listeners come first, and the rest of the table is slow to read.
        let listening = columns.take_while(|columns| columns.len() > 9 && columns[3] == LISTEN);
        Some(
            listening
                .filter(|columns| columns[1].ends_with(&ending))
                .map(|mut columns| columns.swap_remove(9)),
        )
    };
    Some(table("/proc/net/tcp")?.chain(table("/proc/net/tcp6").into_iter().flatten()).collect())
}
