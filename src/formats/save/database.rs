//! The tables of a world file, and all SQL.

use std::{
    hash::{BuildHasher, RandomState},
    io::ErrorKind,
    path::Path,
};

use rusqlite::{
    Connection, ErrorCode, OpenFlags, OptionalExtension, Transaction, TransactionBehavior,
    config::DbConfig, params,
};

use crate::ColumnPos;

/// `voxl` in ASCII.
const APPLICATION_ID: i32 = 0x766f_786c;
/// Raised whenever an earlier release would misread a file.
const VERSION: i32 = 3;

const SCHEMA: &str = "
CREATE TABLE world(stamp INTEGER NOT NULL, has_sky INTEGER NOT NULL, spawn_x INTEGER, spawn_y INTEGER, spawn_z INTEGER, generator INTEGER, seed INTEGER);
CREATE TABLE names(id INTEGER PRIMARY KEY, name BLOB NOT NULL);
CREATE TABLE columns(position INTEGER PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE crowds(id INTEGER PRIMARY KEY, model BLOB NOT NULL, entities BLOB NOT NULL);";
/// What versions 2 and 3 have added.
const LATER_SCHEMA: &str = "
CREATE TABLE IF NOT EXISTS manifest(record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS host(record BLOB NOT NULL)";

/// Why a file cannot be used, with the remedy.
#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("it is not a voxlean world; make one with `voxlean convert`")]
    Foreign,
    #[error(
        "its {what} is of version {found}, and this voxlean knows up to {known}; update voxlean"
    )]
    Newer { what: &'static str, found: i64, known: i64 },
    #[error("it is damaged ({0}); restore it from a copy")]
    Damaged(String),
    #[error("it holds {held}, and was opened {opened}; open it in the program that made it")]
    OtherSource { held: String, opened: String },
    #[error("another program is writing to it; try again")]
    Busy,
    #[error("another program has saved it since; save under another name")]
    Overtaken,
    #[error("another program has changed it since it was opened; open it again")]
    Replaced,
    #[error(
        "it cannot be read or written ({0}); check the path, its permissions and the free space"
    )]
    Storage(String),
    #[error(transparent)]
    World(#[from] crate::Error),
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(NotADatabase) => Self::Foreign,
            Some(DatabaseBusy | DatabaseLocked) => Self::Busy,
            Some(DiskFull | SystemIoFailure | CannotOpen | ReadOnly | PermissionDenied) => {
                Self::Storage(error.to_string())
            }
            _ => Self::Damaged(error.to_string()),
        }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Storage(error.to_string())
    }
}

pub(super) type Result<T, E = Problem> = std::result::Result<T, E>;

/// Differs for every save, so that one by another program is noticed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp(i64);

impl Stamp {
    pub fn fresh() -> Self {
        Self(RandomState::new().hash_one(()).cast_signed())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub stamp: Stamp,
    pub has_sky: bool,
    pub spawn: Option<[i32; 3]>,
    /// The version and the seed of what supplies the columns that are not stored. Version 0 is a host's.
    pub generator: Option<(u32, u64)>,
}

/// The records of one model, and of its entities.
#[derive(Clone)]
pub(super) struct Crowd {
    pub model: Vec<u8>,
    pub entities: Vec<u8>,
}

pub(super) struct Database(Connection);

/// A column's position, as its row has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(pub i64);

impl Key {
    pub fn of(position: ColumnPos) -> Self {
        Self(i64::from(position.z) << 32 | i64::from(position.x.cast_unsigned()))
    }

    pub fn position(self) -> ColumnPos {
        ColumnPos::new(self.0 as i32, (self.0 >> 32) as i32)
    }
}

impl Database {
    /// Also takes back a save that was cut off.
    pub fn open(path: &Path) -> Result<Self> {
        let database = Self::connect(path)?;
        match [database.pragma("application_id")?, database.pragma("user_version")?] {
            [APPLICATION_ID, 1..=VERSION] => database.check_tables().map(|()| database),
            [APPLICATION_ID, newer] if newer > VERSION => {
                Err(Problem::Newer { what: "format", found: newer.into(), known: VERSION.into() })
            }
            _ => Err(Problem::Foreign),
        }
    }

    /// In an empty file that is thrown away if anything fails, and so needs no journal.
    pub fn create(path: &Path) -> Result<Self> {
        let database = Self::connect(path)?;
        // With larger pages, a column's last one wastes a tenth of the file.
        database.0.execute_batch(&format!(
            "PRAGMA page_size = 1024; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            PRAGMA application_id = {APPLICATION_ID}; {SCHEMA}"
        ))?;
        Ok(database)
    }

    /// Before another file takes its place. SQLite finds a journal by its name alone, so that of a
    /// save that was cut off must be spent on the old file or, if that is gone or broken, removed.
    pub fn retire(path: &Path) -> Result<()> {
        drop(Self::open(path));
        let mut journal = path.as_os_str().to_owned();
        journal.push("-journal");
        match std::fs::remove_file(journal) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Runs `reads` on one state of the file.
    pub fn at_once<T>(&self, reads: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, reads)
    }

    /// Keeps all of `writes`, or none.
    pub fn all_or_nothing<T>(&self, writes: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, writes)
    }

    /// SQLite trusts the pages that it has read for as long as the file's size and count of changes
    /// are the same, which they may be in another file that was copied over it.
    pub fn forget_cached_pages(&self) -> Result<()> {
        Ok(self.0.execute_batch("PRAGMA shrink_memory")?)
    }

    pub fn bytes(&self) -> Result<u64> {
        let [pages, page_bytes] = [self.pragma("page_count")?, self.pragma("page_size")?];
        Ok(u64::from(pages.cast_unsigned()) * u64::from(page_bytes.cast_unsigned()))
    }

    pub fn header(&self) -> Result<Header> {
        let sql = "SELECT stamp, has_sky, spawn_x, spawn_y, spawn_z, generator, seed FROM world";
        let (stamp, has_sky, x, y, z, version, seed): (
            _,
            _,
            Option<_>,
            Option<_>,
            Option<_>,
            Option<_>,
            Option<i64>,
        ) = self.0.query_one(sql, [], |row| row.try_into())?;
        let spawn = x.zip(y).zip(z).map(|((x, y), z)| [x, y, z]);
        Ok(Header {
            stamp: Stamp(stamp),
            has_sky,
            spawn,
            generator: version.zip(seed.map(i64::cast_unsigned)),
        })
    }

    pub fn set_header(&self, Header { stamp, has_sky, spawn, generator }: Header) -> Result<()> {
        let [x, y, z] = [0, 1, 2].map(|axis| spawn.map(|spawn| spawn[axis]));
        let (version, seed) = generator.unzip();
        let sql = "REPLACE INTO world(rowid, stamp, has_sky, spawn_x, spawn_y, spawn_z, generator, seed) VALUES (1, ?, ?, ?, ?, ?, ?, ?)";
        self.execute(sql, params![stamp.0, has_sky, x, y, z, version, seed.map(u64::cast_signed)])
    }

    /// Those from the id `first` on.
    pub fn names(&self, first: usize) -> Result<Vec<Vec<u8>>> {
        let sql = "SELECT id, name FROM names WHERE id >= ? ORDER BY id";
        let rows: Vec<(i64, Vec<u8>)> = self.rows(sql, [first as i64], |row| row.try_into())?;
        match rows.iter().zip(first as i64..).all(|((id, _), expected)| *id == expected) {
            true => Ok(rows.into_iter().map(|(_, name)| name).collect()),
            false => Err(Problem::Damaged("a name is missing".into())),
        }
    }

    pub fn add_name(&self, id: u32, name: &[u8]) -> Result<()> {
        self.execute("INSERT INTO names VALUES (?, ?)", params![id, name])
    }

    pub fn for_each_key(&self, mut visit: impl FnMut(Key)) -> Result<()> {
        let visit = |row: &rusqlite::Row| row.get(0).map(Key).map(&mut visit);
        self.rows("SELECT position FROM columns", [], visit).map(drop)
    }

    pub fn column(&self, Key(key): Key) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT CAST(record AS BLOB) FROM columns WHERE position = ?";
        Ok(self.0.prepare_cached(sql)?.query_row([key], |row| row.get(0)).optional()?)
    }

    pub fn set_column(&self, Key(key): Key, record: &[u8]) -> Result<()> {
        self.execute("REPLACE INTO columns VALUES (?, ?)", params![key, record])
    }

    pub fn remove_column(&self, Key(key): Key) -> Result<()> {
        self.execute("DELETE FROM columns WHERE position = ?", [key])
    }

    /// `None` in a file of version 1.
    pub fn manifest(&self) -> Result<Option<Vec<u8>>> {
        self.sole_record("manifest", 2)
    }

    pub fn set_manifest(&self, record: &[u8]) -> Result<()> {
        self.execute("REPLACE INTO manifest(rowid, record) VALUES (1, ?)", [record])
    }

    /// `None` before version 3.
    pub fn host(&self) -> Result<Option<Vec<u8>>> {
        self.sole_record("host", 3)
    }

    pub fn set_host(&self, record: &[u8]) -> Result<()> {
        self.execute("REPLACE INTO host(rowid, record) VALUES (1, ?)", [record])
    }

    /// Makes the file one of the present version, which must be given a manifest and a host's record.
    pub fn upgrade(&self) -> Result<()> {
        Ok(self.0.execute_batch(&format!("{LATER_SCHEMA}; PRAGMA user_version = {VERSION}"))?)
    }

    pub fn crowds(&self) -> Result<Vec<Crowd>> {
        let sql = "SELECT CAST(model AS BLOB), CAST(entities AS BLOB) FROM crowds ORDER BY id";
        self.rows(sql, [], |row| Ok(Crowd { model: row.get(0)?, entities: row.get(1)? }))
    }

    /// Leaves alone those that are the same as before.
    pub fn set_crowds(&self, crowds: &[Crowd]) -> Result<()> {
        let sql = "INSERT INTO crowds VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET model = ?2, entities = ?3 WHERE model != ?2 OR entities != ?3";
        for (id, crowd) in (0..).zip(crowds) {
            self.execute(sql, params![id, crowd.model, crowd.entities])?;
        }
        self.execute("DELETE FROM crowds WHERE id >= ?", [crowds.len() as i64])
    }

    fn sole_record(&self, table: &str, since_version: i32) -> Result<Option<Vec<u8>>> {
        if self.pragma("user_version")? < since_version {
            return Ok(None);
        }
        Ok(Some(self.0.query_one(&format!("SELECT record FROM {table}"), [], |row| row.get(0))?))
    }

    /// A computed column or a virtual table could make any amount of data out of nothing.
    fn check_tables(&self) -> Result<()> {
        let sql = "SELECT EXISTS(SELECT 1 FROM sqlite_schema AS t, pragma_table_xinfo(t.name)
            WHERE t.type = 'table' AND (hidden OR NOT t.rootpage))";
        match self.0.query_one(sql, [], |row| row.get(0))? {
            true => Err(Problem::Damaged("a table is computed, not stored".into())),
            false => Ok(()),
        }
    }

    fn connect(path: &Path) -> Result<Self> {
        // SQLite gives some relative names, such as `:memory:`, a meaning of their own.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path.canonicalize()?, flags)?;
        // A file from anywhere must not run queries of its own.
        for code in [
            DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW,
            DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER,
            DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA,
        ] {
            connection.set_db_config(code, false)?;
        }
        // On macOS a plain sync leaves the data in the drive's cache.
        connection.pragma_update(None, "fullfsync", true)?;
        Ok(Self(connection))
    }

    fn pragma(&self, name: &str) -> Result<i32> {
        Ok(self.0.pragma_query_value(None, name, |row| row.get(0))?)
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.0, behavior)?;
        let outcome = work()?;
        Ok(transaction.commit().map(|()| outcome)?)
    }

    fn execute(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        Ok(self.0.prepare_cached(sql)?.execute(values).map(drop)?)
    }

    fn rows<T>(
        &self,
        sql: &str,
        values: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
    }
}
