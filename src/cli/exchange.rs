//! `export` and `import`.

use std::{
    fs::File,
    io::{self, BufWriter, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand, ValueEnum};
use serde::Serialize;

use super::output::{Printer, Readable, inert};
use crate::{
    exchange::{self, Format, OriginMap},
    home::Home,
    model::{SessionId, Status},
    project::Scope,
    store::{Filter, Imported, Store},
};

const STANDARD_STREAM: &str = "-";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write this project's notes as JSON, Markdown or a one-file HTML report
    Export(Export),
    /// Add the notes of an exported JSON file, or the standalone script's, to this project
    Import(Import),
}

#[derive(Debug, Args)]
pub struct Export {
    /// A .json, .md or .html file, or - for stdout
    #[arg(default_value = STANDARD_STREAM)]
    file: PathBuf,
    /// The format [default: the file's, and JSON on stdout]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Only notes in these states, separated by commas
    #[arg(long, value_delimiter = ',')]
    status: Vec<Status>,
    /// Only this page's notes
    #[arg(long, value_name = "ID")]
    session: Option<SessionId>,
    /// Include other projects' notes
    #[arg(long, conflicts_with = "project")]
    all: bool,
    /// Replace the file, whatever it holds
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    place: Place,
}

#[derive(Debug, Args)]
pub struct Import {
    /// A JSON file, or - for stdin
    file: PathBuf,
    #[command(flatten)]
    place: Place,
    /// Move the notes of one origin to another, such as from staging to localhost
    #[arg(long, value_name = "FROM=TO")]
    map_origin: Vec<OriginMap>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Args)]
struct Place {
    /// A directory in the project [default: the working directory]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

impl Place {
    fn scope(&self) -> Result<Scope> {
        Scope::of(self.project.as_deref().unwrap_or(Path::new(".")))
    }
}

impl Command {
    pub fn run(self, home: &Home) -> Result<()> {
        match self {
            Self::Export(export) => export.run(home),
            Self::Import(import) => import.run(home),
        }
    }
}

impl Export {
    fn run(self, home: &Home) -> Result<()> {
        let to_stdout = self.file == Path::new(STANDARD_STREAM);
        let format = match self.format {
            Some(format) => format,
            None if to_stdout => Format::Json,
            None => format_of(&self.file)?,
        };
        let scope = if self.all { Scope::Everything } else { self.place.scope()? };
        let statuses = Status::value_variants().iter().copied();
        let statuses = statuses.filter(|one| self.status.is_empty() || self.status.contains(one));
        let filter = Filter { scope, session: self.session.clone(), statuses: statuses.collect() };
        let store = Store::new(home);
        let export = exchange::Export::of(&store, filter)?;
        let count = if to_stdout {
            export.write(format, BufWriter::new(io::stdout().lock()))?
        } else {
            let count = export.save(format, &self.file, self.force)?;
            eprintln!("{}", inert(&format!("Wrote {} to {}.", notes(count), self.file.display())));
            count
        };
        if let Some(warning) = store.warning() {
            bail!("This export may be incomplete. {warning}");
        }
        if count == 0 && !self.all {
            eprintln!("No note matched. --all includes other projects' notes.");
        }
        Ok(())
    }
}

fn format_of(file: &Path) -> Result<Format> {
    match Format::from_str(&file.extension().unwrap_or_default().to_string_lossy(), true) {
        Ok(format) => Ok(format),
        Err(_) => bail!(
            "The name {} gives no format. End it in .json, .md or .html, or add --format.",
            file.display()
        ),
    }
}

#[derive(Serialize)]
struct Summary {
    ok: bool,
    #[serde(flatten)]
    imported: Imported,
    project: Option<PathBuf>,
}

impl Import {
    fn run(self, home: &Home) -> Result<()> {
        let project = self.place.scope()?.root().map(Path::to_owned);
        let imported = if self.file == Path::new(STANDARD_STREAM) {
            ensure!(!io::stdin().is_terminal(), "Pipe the JSON in, or name its file.");
            exchange::import(home, io::stdin().lock(), project.as_deref(), &self.map_origin)
                .context("Cannot import from stdin")?
        } else {
            let import = || {
                let file = File::open(&self.file)?;
                exchange::read::check_size(file.metadata()?.len())?;
                exchange::import(home, file, project.as_deref(), &self.map_origin)
            };
            import().with_context(|| format!("Cannot import {}", self.file.display()))?
        };
        Printer { json: self.json }.print(&Summary { ok: true, imported, project })
    }
}

impl Readable for Summary {
    fn lines(&self) -> Vec<String> {
        let Imported { added, updated, moved, unchanged } = self.imported;
        let place = match &self.project {
            Some(project) => format!("to {}", project.display()),
            None => "for any agent".into(),
        };
        let known =
            [(updated, "updated"), (moved, "moved"), (unchanged, "already here")].into_iter();
        let known = known.filter(|(count, _)| *count > 0);
        let known: String = known.map(|(count, state)| format!(", {count} {state}")).collect();
        vec![format!("Added {} {place}{known}.", notes(added))]
    }
}

fn notes(count: usize) -> String {
    format!("{count} note{}", if count == 1 { "" } else { "s" })
}
