//! Registers the product with browsers and agents, takes that away again, and checks it.

mod agents;
pub(crate) mod browsers;
mod disk;
mod doctor;
mod edit;
mod files;
mod install;
mod manifest;
mod probe;
mod process;
mod record;
#[cfg(windows)]
mod registry;
pub mod remotes;
mod skills;

pub use {
    doctor::{confirm, diagnose, doctor, how_to_load},
    files::program,
    install::{Effect, Step, install, install_files, install_profile, uninstall},
};
