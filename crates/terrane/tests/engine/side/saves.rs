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
    let mut save = Save::create(&path, &terrain).unwrap();
    carve(&mut terrain, Shape::circle([20.0, 182.0], 4.0));
    assert_eq!(save.write(&terrain).unwrap(), 2, "the state and one tile");
    for edit in battle().into_iter().chain([Edit::Discard { fragment: FragmentId(1) }]) {
        terrain.apply(&edit).unwrap();
        save.write(&terrain).unwrap();
        assert_eq!(Terrain::open(&path).unwrap().hash(), terrain.hash(), "{edit:?}");
    }
    for other in [Terrain::empty([9, 9], Settings::default()).unwrap(), fought()] {
        save.write(&other).unwrap();
        assert_twins(Terrain::open(&path).unwrap(), other);
    }
}

#[test]
fn a_second_writer_is_refused_and_can_save_elsewhere_with_its_data() {
    let folder = tempfile::tempdir().unwrap();
    let [path, elsewhere] = ["a.terrane", "b.terrane"].map(|name| folder.path().join(name));
    let mut first = Save::create(&path, &fought()).unwrap();
    first.set_data("round'; --", Some(b"3")).unwrap();
    first.commit().unwrap();
    let [(mut ours, mut save), (mut theirs, mut rival)] =
        [0; 2].map(|_| Save::open(&path).unwrap());
    carve(&mut theirs, Shape::circle([200.0, 190.0], 6.0));
    rival.stage(&theirs);
    std::thread::spawn(move || rival.commit()).join().unwrap().unwrap();

    carve(&mut ours, Shape::circle([100.0, 190.0], 6.0));
    save.set_data("score", Some(b"12")).unwrap();
    assert_eq!(save.write(&ours).unwrap_err().kind(), ErrorKind::Conflict);
    save.save_as(&elsewhere, &ours).unwrap();
    assert_eq!(Terrain::open(&path).unwrap().hash(), theirs.hash());
    let (copy, save) = Save::open(&elsewhere).unwrap();
    assert_eq!(copy.hash(), ours.hash());
    assert_eq!(
        ["round'; --", "score"].map(|key| save.data(key).unwrap().unwrap()),
        [&b"3"[..], b"12"]
    );
}

#[test]
fn a_damaged_save_is_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.terrane");
    Save::create(&path, &fought()).unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    bytes.truncate(bytes.len() - 5000);
    std::fs::write(&path, &bytes).unwrap();
    for error in [Terrain::open(&path).unwrap_err(), Save::create(&path, &fought()).unwrap_err()] {
        assert!(error.to_string().contains("a.terrane: the save is damaged"), "{error}");
    }
    assert!(std::fs::read(&path).unwrap() == bytes);
}

/// It was written by the first release, and is never written again.
#[test]
fn the_frozen_save_of_format_1_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.terrane");
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/side-1.terrane"), &path)
        .unwrap();
    let terrain = Terrain::open(&path).unwrap();
    assert_eq!(format!("{:016x}", terrain.hash()), "33b6d870bf11561f");
    let pose = terrain.fragment(FragmentId(1)).unwrap().pose();
    assert_eq!(pose, Pose { position: [140.25, -90.0], angle: 0.3 });
    assert_eq!(terrain.settings(), &settings(Anchoring::Largest));
}
