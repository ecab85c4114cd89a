//! The other end: what a host does for the host on the person's machine.

use super::Host;
use crate::{model::now, project::PortOwner, protocol::*, source};

impl Host {
    pub(in crate::host) fn run_errand(&self, errand: Errand) -> Outcome {
        match errand {
            Errand::Survey { origins, ports } => {
                self.router.dictate(origins);
                let served = |port| Some((port, PortOwner::find(port)?.project?.root().into()));
                let served = ports.into_iter().filter_map(served).collect();
                Outcome::of(Ok(Survey { served, now: now() }))
            }
            Errand::Keep { picture } => Outcome::of(self.store.pictures().receive(&[picture])),
            Errand::Hand { bundle } => Outcome::of(self.store.receive(bundle)),
            Errand::Recall { note } => Outcome::of(self.store.give_up(&note)),
            Errand::Report { notes } => Outcome::of(self.store.standings(&notes)),
            Errand::Place { project, element } => {
                let location = source::locate(&project, &[&element]).pop();
                Outcome::of(Ok(location.unwrap_or_default()))
            }
        }
    }
}
