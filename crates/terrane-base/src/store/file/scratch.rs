//! A store in a temporary file, for what does not fit in memory.

use std::sync::Mutex;

use rusqlite::Connection;

use super::database;
use super::failure::{Attempt, Failure};
use crate::jobs::lock;
use crate::store::{RecordStream, Store};
use crate::{Error, Result};

/// With its digest. The system removes the file however the program ends.
pub(super) struct Scratch(Mutex<(Connection, i64)>);

fn explain(failure: Failure) -> Error {
    failure.explain("the temporary file of unsaved edits".as_ref())
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let attempt = || -> Attempt<Self> {
            let connection = Connection::open("")?;
            connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")?;
            database::lay_out(&connection, "scratch")?;
            Ok(Self::over(connection, 0))
        };
        attempt().map_err(explain)
    }

    /// `connection` is to a database that no other has.
    pub fn over(connection: Connection, digest: i64) -> Self {
        Self(Mutex::new((connection, digest)))
    }
}

impl Store for Scratch {
    fn read(&self, shelf: &'static str, key: &[u8]) -> Result<Option<Vec<u8>>> {
        database::read(&lock(&self.0).0, shelf, key).map_err(explain)
    }

    fn write(&self, records: RecordStream) -> Result<()> {
        let (connection, digest) = &mut *lock(&self.0);
        *digest = database::commit(connection, &[], *digest, false, records).map_err(explain)?;
        Ok(())
    }
}
