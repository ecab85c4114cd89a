//! `install`, `uninstall` and `doctor`: registration with browsers and agents.

mod agents;
pub(crate) mod browsers;
mod changes;
mod doctor;
mod edit;
mod files;
mod install;
mod manifest;
mod process;
#[cfg(windows)]
mod registry;
pub mod remotes;
mod self_test;
mod skills;
mod state;

pub use {
    changes::FileChanges,
    doctor::{confirm, diagnose, doctor, how_to_load},
    files::{ensure_ours, program},
    install::{Effect, Step, install, install_if_missing, install_profile, uninstall},
};
