//! The records of both kinds of save, under checksums made as `docs/reference/saves.md` says.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use rusqlite::{Connection, params};
use terrane::World;
use terrane::side::Terrain;
use xxhash_rust::xxh3::xxh3_64;

/// A shelf, then a key, a summary and an unpacked body.
type Record = (String, [Vec<u8>; 3]);

/// Each kind of save, whole and as its records.
static SOUND: LazyLock<[(Vec<u8>, Vec<Record>); 2]> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["world.terrane", "side.terrane"].map(|name| folder.path().join(name));
    terrane_fuzz::world_to_save().save_as(&paths[0]).unwrap();
    let records = read(&paths[0]).unwrap();
    let shelves = std::collections::BTreeSet::from_iter(records.iter().map(|(shelf, _)| shelf));
    // One byte picks a part of a record.
    assert!(shelves.len() == 14 && 3 * records.len() <= 256, "{shelves:?} {}", records.len());
    terrane_fuzz::edited_terrain().save_as(&paths[1]).unwrap();
    paths.map(|path| (std::fs::read(&path).unwrap(), read(&path).unwrap()))
});

fn read(path: &Path) -> rusqlite::Result<Vec<Record>> {
    let connection = Connection::open(path)?;
    let mut query = connection.prepare("SELECT shelf, key, summary, body FROM records")?;
    let records = query.query_map([], |row| {
        let body = lz4_flex::decompress_size_prepended(&row.get::<_, Vec<u8>>(3)?).unwrap();
        Ok((row.get(0)?, [row.get(1)?, row.get(2)?, body]))
    })?;
    records.collect()
}

fn write(path: &Path, records: &[Record]) -> rusqlite::Result<()> {
    let (connection, mut digest) = (Connection::open(path)?, 0);
    connection.execute_batch("PRAGMA synchronous = OFF; BEGIN; DELETE FROM records")?;
    for (shelf, [key, summary, body]) in records {
        let body = lz4_flex::compress_prepend_size(body);
        let hash = xxh3_64(&body) as i64;
        let hashed = hash.to_le_bytes();
        let parts = [shelf.as_bytes(), key, summary, &hashed];
        let sealed = parts.map(|part| [&(part.len() as u64).to_le_bytes(), part].concat());
        digest ^= if shelf == "cache" { 0 } else { xxh3_64(&sealed.concat()) as i64 };
        let values = params![shelf, key, summary, hash, body];
        connection.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", values)?;
    }
    connection.execute("UPDATE header SET digest = ?", [digest])?;
    connection.execute_batch("COMMIT")
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&kind, input)) = input.split_first() else { return };
    let ((file, records), folder) = (&SOUND[usize::from(kind % 2)], tempfile::tempdir().unwrap());
    let (mut records, path) = (records.clone(), folder.path().join("a.terrane"));
    let mut parts = Vec::from_iter(records.iter_mut().flat_map(|(_, parts)| parts));
    terrane_fuzz::patch::apply(&mut parts, input);
    std::fs::write(&path, file).unwrap();
    // Two keys may have become the same.
    if write(&path, &records).is_ok() {
        let opened = match kind % 2 {
            0 => World::open_with(&path, &terrane_fuzz::alone()).map(|world| {
                terrane_fuzz::play(&world);
                terrane_fuzz::read_everything(&world);
            }),
            _ => Terrain::open(&path).map(terrane_fuzz::play_side),
        };
        assert!(opened.is_ok() || input.len() >= 6, "the unchanged save is refused");
    }
});
