//! Opening and migrating the SQLite file, and explaining its errors.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Error, Result, anyhow, bail};
use rusqlite::{Connection, ErrorCode, config::DbConfig};
use rusqlite_migration::{M, Migrations};

use super::recovery;
use crate::{
    home::{Home, RUNNING_EXTENSION, create_private_dir, ensure_unclaimed},
    model::Millis,
};

/// In order. Never edit one that was released: add the next.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/001_notes.sql")),
    M::up(include_str!("migrations/002_claims.sql")),
];
/// The file whose modification time is that of the last expiry.
pub const EXPIRY_MARKER: &str = "expired";
pub(super) const FILE_NAME: &str = "notes.sqlite";
/// A writer needs milliseconds, so a longer wait means that it is suspended.
const BUSY_TIMEOUT: Duration = Duration::from_secs(3);
/// In KiB. The system caches the file too, and an idle process should stay small.
const CACHE_SIZE: i32 = 256;

pub struct Database {
    pub connection: Connection,
    path: PathBuf,
    identity: Option<u64>,
}

impl Database {
    pub fn open(home: &Home) -> Result<Self> {
        create_private_dir(home.data())?;
        create_private_dir(&home.store())?;
        let path = home.store().join(FILE_NAME);
        if !lock_of(&path).exists() {
            // A capture can come before the first note.
            ensure_unclaimed(&home.pictures(), |file| {
                let name = file.file_stem().unwrap_or_default().as_encoded_bytes();
                name.len() == 12 && name.iter().all(u8::is_ascii_hexdigit)
            })?;
        }
        let opened = lock(&path).and_then(|_lock| {
            // SQLite would take an empty file for a new store.
            let damage = if path.exists() && identity(&path).is_none() {
                anyhow!("its file is empty")
            } else {
                match Self::connect(&path) {
                    Err(error) if is_damage(&error) => error,
                    result => return result,
                }
            };
            let report = recovery::replace(&path, damage);
            tracing::warn!("{report:#}");
            if identity(&path).is_none() { Err(report) } else { Self::connect(&path) }
        });
        opened.map_err(|error| explain(error, home))
    }

    fn connect(path: &Path) -> Result<Self> {
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(48);
        // Otherwise a statement is planned again whenever a value that it tests is bound.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        let version = version(&connection)?;
        if version > MIGRATIONS.len() {
            bail!(
                "The store at {} was written by a newer annotation-overlay, and is left as it is. \
                 Restart this agent or browser to use the newer program, or upgrade this one.",
                path.display()
            );
        }
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "cache_size", -CACHE_SIZE)?;
        connection.pragma_update(None, "foreign_keys", true)?;
        // Overwrites what is deleted.
        connection.pragma_update(None, "secure_delete", true)?;
        if version < MIGRATIONS.len() {
            migrate(&mut connection, None)?;
        }
        if version == 1 {
            // That format left deleted text in unused parts of the file.
            _ = connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
        }
        Ok(Self { connection, path: path.to_owned(), identity: identity(path) })
    }

    /// False once another process has moved the file, or migrated it to a newer format.
    pub fn is_current(&self) -> bool {
        version(&self.connection).is_ok_and(|version| version == MIGRATIONS.len())
            && identity(&self.path) == self.identity
    }

    /// Replaces a damaged file, unless another process has done so. Gives the error to report.
    pub fn recover(self, damage: Error) -> Error {
        let Self { connection, path, identity: ours } = self;
        drop(connection);
        match lock(&path) {
            Ok(_lock) if identity(&path) == ours => recovery::replace(&path, damage),
            _ => damage,
        }
    }
}

/// Processes that start together race on the migration, and the switch to WAL ignores the busy
/// timeout.
fn lock(database: &Path) -> Result<File> {
    let path = lock_of(database);
    let file = File::create(&path).and_then(|file| file.lock().map(|()| file));
    file.with_context(|| format!("Cannot write {}. Make its folder writable", path.display()))
}

fn lock_of(database: &Path) -> PathBuf {
    database.with_extension("lock")
}

/// Brings a store to the format `version`, or to the latest.
pub(super) fn migrate(connection: &mut Connection, version: Option<usize>) -> Result<()> {
    super::upgrade::add_functions(connection)?;
    let version = version.unwrap_or(usize::MAX).min(MIGRATIONS.len());
    Ok(Migrations::from_slice(MIGRATIONS).to_version(connection, version)?)
}

pub(super) fn version(connection: &Connection) -> Result<usize> {
    let mut select = connection.prepare_cached("PRAGMA user_version")?;
    Ok(select.query_one([], |row| row.get::<_, u32>(0))? as usize)
}

/// Which file is at `path`. None if there is none, or it has been emptied.
fn identity(path: &Path) -> Option<u64> {
    let file = fs::metadata(path).ok().filter(|file| file.len() > 0)?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(&file));
    // Windows lets nobody move a file that SQLite has open.
    #[cfg(windows)]
    file.is_file().then_some(0)
}

/// Whether something in the store's folder is ours.
pub fn owns(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let lock = lock_of(&path.with_file_name(FILE_NAME));
    name.starts_with(FILE_NAME)
        || path.extension().is_some_and(|extension| extension == RUNNING_EXTENSION)
        || name
            .strip_prefix(recovery::FOLDER_PREFIX)
            .is_some_and(|time| time.parse::<Millis>().is_ok())
        || (path == lock || ["pictures", EXPIRY_MARKER].contains(&&*name)) && lock.exists()
}

fn code(error: &Error) -> Option<ErrorCode> {
    error.chain().find_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code())
}

pub fn is_damage(error: &Error) -> bool {
    matches!(code(error), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

pub(super) fn is_disk_error(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure))
}

/// Adds the next step to SQLite's own words.
pub fn explain(error: Error, home: &Home) -> Error {
    let advice = match code(&error) {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "is locked by another process, perhaps a suspended one. Resume or end it, and try again"
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "cannot be written. Free some disk space, and try again"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "is read-only. Make it writable, and try again"
        }
        _ => return error,
    };
    anyhow!("The store in {} {advice} ({error}).", home.store().display())
}
