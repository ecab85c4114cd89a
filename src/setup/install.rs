//! The steps of `install` and `uninstall`. One that fails does not stop the others.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    agents,
    browsers::{self, Browser},
    disk::{self, Disk},
    files, manifest,
    record::{self, Record},
    remotes,
};
use crate::{home::Home, launch, relay, settings::Settings, store};

/// What became of one part.
#[derive(Debug)]
pub struct Step {
    pub name: String,
    pub path: PathBuf,
    pub effect: Effect,
}

#[derive(Debug)]
pub enum Effect {
    /// In a dry run: would be changed.
    Changed,
    Unchanged,
    Failed(anyhow::Error),
}

impl Step {
    fn of(name: &str, path: &Path, result: Result<()>, disk: &mut Disk) -> Self {
        let effect = match (result, std::mem::take(&mut disk.changed)) {
            (Err(error), _) => Effect::Failed(error),
            (Ok(()), true) => Effect::Changed,
            (Ok(()), false) => Effect::Unchanged,
        };
        Self { name: name.to_owned(), path: path.to_owned(), effect }
    }
}

/// Registers with every browser and agent that is here, and with each custom profile.
pub async fn install(home: &Home, profiles: &[PathBuf], dry_run: bool) -> Result<Vec<Step>> {
    let disk = &mut Disk { dry_run, ..Disk::default() };
    let mut record: Record = record::load(&Record::path(home))?;
    record.profiles.retain(|profile| profile.exists());
    for profile in profiles {
        record.profiles.insert(std::path::absolute(profile)?);
    }
    files::install(home, disk)?;
    let mut steps = vec![Step::of("Program", home.data(), Ok(()), disk)];
    for browser in covered_browsers(&record) {
        let result = manifest::register(home, &browser, disk);
        steps.push(Step::of(&browser.name, &manifest::path(home, &browser), result, disk));
    }
    for agent in agents::found() {
        let result = agent.register(home, &mut record, disk).await;
        steps.push(Step::of(agent.name, &agent.settings, result, disk));
    }
    let is_outside = |path: &PathBuf| !path.starts_with(home.data());
    record.created.extend(std::mem::take(&mut disk.created).into_iter().filter(is_outside));
    record::save(&Record::path(home), &record, disk)?;
    if !dry_run {
        // A running host then finds that it has been replaced.
        relay::ring(home);
    }
    Ok(steps)
}

/// Writes the program and the extension, and registers with nothing.
pub fn install_files(home: &Home) -> Result<()> {
    files::install(home, &mut Disk::default())
}

/// Lets a browser with this profile start the host.
pub fn install_profile(home: &Home, profile: &Path) -> Result<()> {
    manifest::register(home, &Browser::with_profile(profile), &mut Disk::default())
}

/// Takes away all but the notes and settings, and with `purge` those too.
pub async fn uninstall(home: &Home, purge: bool, dry_run: bool) -> Result<Vec<Step>> {
    files::ensure_ours(home)?;
    let disk = &mut Disk { dry_run, ..Disk::default() };
    let record: Record = record::load(&Record::path(home))?;
    let mut steps = Vec::new();
    for agent in agents::found() {
        let result = agent.unregister(home, &record, disk).await;
        steps.push(Step::of(agent.name, &agent.settings, result, disk));
    }
    for browser in covered_browsers(&record) {
        let result = manifest::unregister(home, &browser, disk);
        steps.push(Step::of(&browser.name, &manifest::path(home, &browser), result, disk));
    }
    if !dry_run {
        launch::close(home).await?;
    }
    // Only these are ours: ANNOTATION_OVERLAY_HOME may name a directory that holds more.
    let mut ours = Vec::from_iter(files::all(home));
    ours.push(remotes::path(home));
    // A second try needs the record.
    if !steps.iter().any(|step| matches!(step.effect, Effect::Failed(_))) {
        ours.push(Record::path(home));
    }
    let result = (ours.iter().try_for_each(|path| disk.remove(path)))
        .and_then(|()| disk.remove_own(&files::program(home).with_file_name(""), disk::is_retired))
        .and_then(|()| disk.remove_own(&home.run(), relay::owns))
        .and_then(|()| disk.remove_own(&launch::directory(home), launch::owns));
    steps.push(Step::of("Program", home.data(), result, disk));
    if purge {
        let mut result = disk.remove_own(&home.store(), store::owns);
        // Other programs have a file of this name too.
        if home.variable().is_none() || Settings::load(home).is_ok() {
            result = result.and_then(|()| disk.remove(&home.settings()));
        }
        steps.push(Step::of("Notes", &home.store(), result, disk));
    }
    if !dry_run {
        let own = [files::program(home), home.settings(), Record::path(home)];
        let own = own.iter().filter_map(|file| file.parent());
        for directory in own.chain(record.created.iter().rev().map(PathBuf::as_path)) {
            // This leaves any that holds something.
            fs::remove_dir(directory).ok();
        }
    }
    Ok(steps)
}

/// The browsers that are here, and the custom profiles.
pub(super) fn covered_browsers(record: &Record) -> Vec<Browser> {
    let custom = record.profiles.iter().map(|profile| Browser::with_profile(profile));
    browsers::found().into_iter().chain(custom).collect()
}
