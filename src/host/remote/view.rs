//! All that a machine is told of this browser. These read the store and the system's tables.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::Result;

use super::Host;
use crate::{
    model::Millis,
    project::{Remote, origin_of},
    protocol::OpenedTab,
};

#[derive(Clone, Default, PartialEq)]
pub struct View {
    /// The opened tabs that are routed to it.
    pub tabs: Vec<OpenedTab>,
    /// Their origins, with the projects there.
    pub origins: Vec<(String, Option<PathBuf>)>,
    /// The ports of the pages that it may be serving.
    pub ports: Vec<u16>,
    pub focused_at: Millis,
}

impl View {
    pub fn of(host: &Host, remote: &Remote) -> Result<Self> {
        let Some(browser) = host.browser.borrow().clone() else { return Ok(Self::default()) };
        let mut view = Self::default();
        let mut pages = host.store.origins_with_strays()?;
        for tab in browser.tabs.into_iter().map(|routed| routed.tab) {
            pages.push(tab.url.to_string());
            if let Some(project) =
                host.router.project(&tab.url)?.filter(|own| remote.has(Some(own)))
            {
                view.origins.push((origin_of(&tab.url), Remote::path_of(&project).map(Into::into)));
                view.tabs.push(tab);
                view.focused_at = browser.focused_at;
            }
        }
        let ports = pages.iter().filter_map(|url| host.router.port_on(remote, url));
        view.ports = ports.collect::<BTreeSet<_>>().into_iter().collect();
        Ok(view)
    }
}

/// Sends it the notes that were left with no project, from pages that are now routed to it.
pub fn route_waiting_notes(host: &Host, remote: &Remote) -> Result<()> {
    for origin in host.store.origins_with_strays()? {
        if let Some(project) = host.router.project(&origin)?.filter(|own| remote.has(Some(own))) {
            host.store.route_strays(&origin, &project)?;
            host.tell_of_commit();
        }
    }
    Ok(())
}
