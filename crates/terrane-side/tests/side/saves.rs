//! `.terrane` files of side views.

use terrane::ErrorKind;
use terrane::side::*;

use super::plain::*;
use super::snapshots::{assert_twins, battle, fought};

#[test]
fn a_save_follows_every_edit_and_writes_only_what_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.terrane");
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    terrain.save_as(&path).unwrap();
    let file = rusqlite::Connection::open(&path).unwrap();
    let log = "CREATE TABLE log (shelf);
        CREATE TRIGGER logged AFTER INSERT ON records BEGIN INSERT INTO log VALUES (new.shelf); END";
    file.execute_batch(log).unwrap();
    carve(&mut terrain, Shape::circle([20.0, 182.0], 4.0));
    terrain.save().unwrap();
    let written = file.query_row("SELECT group_concat(shelf) FROM log", [], |row| row.get(0));
    assert_eq!(written, Ok(String::from("state,tile")));
    for edit in battle().into_iter().chain([Edit::Discard { fragment: FragmentId(1) }]) {
        terrain.apply(&edit).unwrap();
        terrain.save().unwrap();
        assert_eq!(Terrain::open(&path).unwrap().hash(), terrain.hash(), "{edit:?}");
    }
    for other in [Terrain::empty([9, 9], Settings::default()).unwrap(), fought()] {
        terrain.restore(&other.snapshot()).unwrap();
        terrain.save().unwrap();
        assert_twins(Terrain::open(&path).unwrap(), other);
    }
}

#[test]
fn saves_off_the_frame_hold_the_moment_that_they_were_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.terrane", "b.terrane"].map(|name| folder.path().join(name));
    let mut terrain = mushroom().terrain(Anchoring::Largest);
    assert!(terrain.save().unwrap_err().to_string().contains("call `save_as` first"));
    let (mut savings, mut hashes) = (Vec::new(), Vec::new());
    for (round, path) in [Some(&first), None, Some(&second), None].into_iter().enumerate() {
        terrain.set_data("round", Some(&[round as u8])).unwrap();
        terrain.set_data("opening", (round == 0).then_some(b"yes")).unwrap();
        savings.push(path.map_or_else(|| terrain.start_save(), |path| terrain.start_save_as(path)));
        hashes.push(terrain.hash());
        carve(&mut terrain, Shape::circle([20.0 + 70.0 * round as f64, 190.0], 4.0));
    }
    savings.into_iter().for_each(|saving| saving.unwrap().wait().unwrap());
    for (path, round) in [(&first, 1), (&second, 3)] {
        let loaded = Terrain::open(path).unwrap();
        assert_eq!((loaded.hash(), loaded.data("round")), (hashes[round], Some(vec![round as u8])));
        assert_eq!(loaded.data_keys(), ["round"]);
    }
    assert!(terrain.save_path().unwrap().ends_with("b.terrane"));
    assert_eq!(terrain.clone().save_path(), None);
}

#[test]
fn the_next_save_makes_up_for_one_that_failed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut terrain) = (folder.path().join("a.terrane"), fought());
    terrain.save_as(&path).unwrap();
    carve(&mut terrain, Shape::circle([100.0, 190.0], 6.0));
    terrain.set_data("score", Some(b"12")).unwrap();
    assert!(terrain.save_as(folder.path().join("missing/b.terrane")).is_err());
    terrain.save().unwrap();
    let loaded = Terrain::open(&path).unwrap();
    assert_eq!((loaded.hash(), loaded.data("score")), (terrain.hash(), Some(b"12".into())));
}

#[test]
fn a_second_writer_is_refused_and_can_save_elsewhere_with_its_data() {
    let folder = tempfile::tempdir().unwrap();
    let [path, elsewhere] = ["a.terrane", "b.terrane"].map(|name| folder.path().join(name));
    let mut first = fought();
    first.set_data("round'; --", Some(b"3")).unwrap();
    first.save_as(&path).unwrap();
    let [mut ours, mut theirs] = [0; 2].map(|_| Terrain::open(&path).unwrap());
    carve(&mut theirs, Shape::circle([200.0, 190.0], 6.0));
    theirs.save().unwrap();

    carve(&mut ours, Shape::circle([100.0, 190.0], 6.0));
    ours.set_data("score", Some(b"12")).unwrap();
    assert_eq!(ours.save().unwrap_err().kind(), ErrorKind::Conflict);
    ours.save_as(&elsewhere).unwrap();
    assert_eq!(Terrain::open(&path).unwrap().hash(), theirs.hash());
    let copy = Terrain::open(&elsewhere).unwrap();
    assert_eq!(copy.hash(), ours.hash());
    assert_eq!(["round'; --", "score"].map(|key| copy.data(key).unwrap()), [&b"3"[..], b"12"]);
}

#[test]
fn a_damaged_save_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.terrane");
    fought().save_as(&path).unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    bytes.truncate(bytes.len() - 5000);
    std::fs::write(&path, &bytes).unwrap();
    for error in [Terrain::open(&path).unwrap_err(), fought().save_as(&path).unwrap_err()] {
        assert!(error.to_string().contains("a.terrane: the save is damaged"), "{error}");
    }
    assert!(std::fs::read(&path).unwrap() == bytes);
}

/// It was written by the first release, and is never written again.
#[test]
fn the_frozen_save_of_format_1_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.terrane");
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../terrane/tests/fixtures/side-1.terrane"),
        &path,
    )
    .unwrap();
    let terrain = Terrain::open(&path).unwrap();
    assert_eq!(format!("{:016x}", terrain.hash()), "33b6d870bf11561f");
    let pose = terrain.fragment(FragmentId(1)).unwrap().pose();
    assert_eq!(pose, Pose { position: [140.25, -90.0], angle: 0.3 });
    assert_eq!(terrain.settings(), &settings(Anchoring::Largest));
}
