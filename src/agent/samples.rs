//! An agent with notes of every kind and state, for tests.

use super::{Agent, AgentOptions};
use crate::{exchange::import, home::Home};

const FILES: [&str; 2] = [
    include_str!("../../tests/exchange/sample.json"),
    include_str!("../../tests/stores/1/exported.json"),
];

pub struct Shelf {
    pub agent: Agent,
    pub notes: usize,
    _folder: tempfile::TempDir,
}

impl Shelf {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path()).unwrap();
        let add = |file: &str| import(&home, file.as_bytes(), None).unwrap().added;
        let notes = FILES.into_iter().map(add).sum();
        let options = AgentOptions { name: None, project: Some(folder.path().into()) };
        Self { agent: Agent::command(&home, options).unwrap(), notes, _folder: folder }
    }
}
