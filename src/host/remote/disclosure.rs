//! All that a machine is told of this browser. These read the store and the system's tables.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Host;
use crate::{
    model::{Machine, Millis, Project},
    project::origin_of,
    protocol::OpenedTab,
};

#[derive(Clone, Default, PartialEq)]
pub struct Disclosure {
    /// The opened tabs that are routed to it.
    pub tabs: Vec<OpenedTab>,
    /// Their origins, with the projects there.
    pub origins: Vec<(String, Option<Project>)>,
    /// The ports of the pages that it may be serving.
    pub ports: Vec<u16>,
    pub focused_at: Millis,
}

impl Disclosure {
    pub fn of(host: &Host, machine: &Machine) -> Result<Self> {
        let Some(browser) = host.browser.borrow().clone() else { return Ok(Self::default()) };
        let mut disclosure = Self::default();
        let mut pages = host.store.origins_with_unrouted_notes()?;
        for tab in browser.tabs.into_iter().map(|routed| routed.tab) {
            pages.push(tab.url.to_string());
            if let Some(project) =
                host.router.project(&tab.url)?.filter(|own| machine.has(Some(own)))
            {
                disclosure.origins.push((origin_of(&tab.url), project.on_own_machine()));
                disclosure.tabs.push(tab);
                disclosure.focused_at = browser.focused_at;
            }
        }
        let ports = pages.iter().filter_map(|url| host.router.port_on(machine, url));
        disclosure.ports = ports.collect::<BTreeSet<_>>().into_iter().collect();
        Ok(disclosure)
    }
}

/// Sends it the notes that were left with no project, from pages that are now routed to it.
pub fn route_waiting_notes(host: &Host, machine: &Machine) -> Result<()> {
    for origin in host.store.origins_with_unrouted_notes()? {
        if let Some(project) = host.router.project(&origin)?.filter(|own| machine.has(Some(own))) {
            host.store.route_notes(&origin, &project)?;
            host.notify_commit();
        }
    }
    Ok(())
}
