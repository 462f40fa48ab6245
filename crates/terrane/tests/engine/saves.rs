//! Nothing lost.

use std::path::{Path, PathBuf};

use terrane::{
    Area, Change, Edit, ErrorKind, NewProp, Observer, OpenSettings, Recipe, Simd, Stream, World,
};

use crate::edits::{FLAT, WOODS, any_edit, appearance};
use crate::support::{HILLS, Random, loaded, lod, settings_for, world};

pub fn place() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.terrane");
    (folder, path)
}

/// Room for four tiles, so that nearly everything pages.
pub fn cramped() -> OpenSettings {
    let mut settings = settings_for(1, Simd::Auto);
    settings.memory.edits = 50_000;
    settings
}

pub fn sql(path: &Path, statement: &str) {
    rusqlite::Connection::open(path).unwrap().execute_batch(statement).unwrap();
}

#[test]
fn an_edited_region_that_is_evicted_is_not_saved_flat() {
    let ((folder, path), random) = (place(), &mut Random(1));
    let (twin, mut world) = (
        world(WOODS, 0),
        World::from_recipe_with(Recipe::from_toml(WOODS).unwrap(), &cramped()).unwrap(),
    );
    assert_eq!(world.save().unwrap_err().kind(), ErrorKind::Argument);
    for round in 0..6 {
        for edit in (0..15)
            .map(|_| any_edit(random, [0.0; 2], 100.0))
            .chain([Edit::AddProp(NewProp::new("rock", [150.0, 9.0]))])
        {
            assert_eq!(world.apply(edit.clone()), twin.apply(edit));
        }
        assert!(world.undo().unwrap() && twin.undo().unwrap() && world.has_unsaved_changes());
        match round % 3 {
            0 => world.save_as(&path).unwrap(),
            1 => world.save().unwrap(),
            _ => world.save_as(folder.path().join("other.terrane")).unwrap(),
        }
        assert!(!world.has_unsaved_changes());
        if round % 2 == 1 {
            world = World::open_with(world.save_path().unwrap(), &cramped()).unwrap();
        }
        assert!(
            world.hash() == twin.hash()
                && appearance(&world, [0.0; 2]) == appearance(&twin, [0.0; 2])
        );
        assert!(world.stats().edit_bytes <= 50_000);
    }
}

#[test]
fn a_save_opens_when_its_recipe_and_pictures_are_gone() {
    let ((_folder, path), sources) = (place(), tempfile::tempdir().unwrap());
    image::GrayImage::from_fn(90, 70, |x, y| [(x * y / 25) as u8].into())
        .save(sources.path().join("hills.png"))
        .unwrap();
    std::fs::write(sources.path().join("my.toml"), "[heightmap]\nfile = 'hills.png'").unwrap();
    let world = World::open(sources.path().join("my.toml")).unwrap();
    let elsewhere = sources.path().join("copy");
    std::fs::create_dir(&elsewhere).unwrap();
    ["my.toml", "hills.png"]
        .into_iter()
        .for_each(|name| drop(std::fs::copy(sources.path().join(name), elsewhere.join(name))));
    assert_eq!(World::open(elsewhere.join("my.toml")).unwrap().hash(), world.hash());
    drop(sources);
    world.apply(Edit::crater([80.0, 60.0], 15.0)).unwrap();
    world.save_as(&path).unwrap();
    let reopened = World::open(&path).unwrap();
    assert!(
        reopened.hash() == world.hash()
            && appearance(&reopened, [40.0; 2]) == appearance(&world, [40.0; 2])
    );
    let down = terrane::Ray::new([3.3, 500.0, 60.1], [0.0, -1.0, 0.0], 600.0);
    assert!(reopened.raycast(&down).unwrap().is_some());
}

#[test]
fn a_save_off_the_frame_holds_the_moment_that_it_was_asked_for() {
    let ((_folder, path), random) = (place(), &mut Random(2));
    let world = World::from_recipe_with(Recipe::from_toml(HILLS).unwrap(), &cramped()).unwrap();
    let mut play =
        || (0..12).for_each(|_| drop(world.apply(any_edit(random, [0.0; 2], 90.0)).unwrap()));
    let mut saves = Vec::new();
    for round in 0..5 {
        play();
        world.set_data("hash", Some(&world.hash().to_le_bytes())).unwrap();
        world.set_data("'; DROP TABLE records; --", (round < 4).then_some(b"gone")).unwrap();
        saves.push((
            if round == 0 { world.start_save_as(&path) } else { world.start_save() }.unwrap(),
            world.hash(),
        ));
    }
    play();
    let last = saves[4].1;
    // Save, and quit at once.
    drop(saves);
    let reopened = World::open(&path).unwrap();
    assert_eq!((reopened.hash(), reopened.data("hash")), (last, Some(last.to_le_bytes().into())));
    assert!(reopened.data_keys() == ["hash"] && world.has_unsaved_changes());
    world.start_save().unwrap().wait().unwrap();
    assert!(appearance(&World::open(&path).unwrap(), [0.0; 2]) == appearance(&world, [0.0; 2]));
}

#[test]
fn saving_writes_only_what_changed() {
    let ((_folder, path), world) = (place(), world(FLAT, 0));
    world.apply(Edit::crater([0.0; 2], 250.0)).unwrap();
    world.save_as(&path).unwrap();
    let before = std::fs::read(&path).unwrap();
    world.save().unwrap();
    assert!(std::fs::read(&path).unwrap() == before);
    world.apply(Edit::crater([40.0; 2], 3.0)).unwrap();
    world.save().unwrap();
    let pages = before
        .chunks(4096)
        .zip(std::fs::read(&path).unwrap().chunks(4096))
        .filter(|(a, b)| a != b)
        .count();
    assert!(before.len() > 200 * 4096 && pages < 30, "{pages} of {}", before.len() / 4096);
}

#[test]
fn a_second_writer_is_refused_and_can_save_elsewhere() {
    let (folder, path) = place();
    let start = world(FLAT, 0);
    start.apply(Edit::crater([0.0; 2], 10.0)).unwrap();
    start.save_as(&path).unwrap();
    let [first, second] = [5.0, -5.0].map(|x| {
        let world = World::open(&path).unwrap();
        world.apply(Edit::crater([x * 20.0, 0.0], 10.0)).map(|_| world).unwrap()
    });
    first.apply(Edit::crater([0.0; 2], 10.0)).unwrap();
    first.save().unwrap();
    assert_eq!(second.save().unwrap_err().kind(), ErrorKind::Conflict);
    second.save_as(folder.path().join("mine.terrane")).unwrap();
    assert_eq!(
        [path, second.save_path().unwrap()].map(|path| World::open(path).unwrap().hash()),
        [first.hash(), second.hash()]
    );
}

#[test]
fn ground_that_cannot_be_paged_in_is_an_error_and_never_flat() {
    let ((_folder, path), other) = (place(), world(FLAT, 0));
    other.apply(Edit::crater([0.0; 2], 90.0)).unwrap();
    other.save_as(&path).unwrap();
    let world = World::open_with(&path, &cramped()).unwrap();
    other.apply(Edit::crater([0.0; 2], 90.0)).unwrap();
    other.save().unwrap();
    assert_eq!(world.height([0.0; 2]).unwrap_err().kind(), ErrorKind::Conflict);
    let mut stream = Stream::new(&world, lod(&[], Some(10.0))).unwrap();
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    assert!(
        matches!(stream.load().last(), Some(Change::Failed { .. })) && stream.shown().is_empty()
    );
}

#[test]
fn damaged_and_newer_files_are_refused_and_left_untouched() {
    let ((_folder, path), world) = (place(), world(FLAT, 0));
    world.apply(Edit::crater([0.0; 2], 40.0)).unwrap();
    world.save_as(&path).unwrap();
    let sound = std::fs::read(&path).unwrap();
    let harms: [(&dyn Fn(), &str); 6] = [
        (&|| sql(&path, "PRAGMA user_version = 3"), "newer release"),
        (&|| sql(&path, "DELETE FROM records WHERE rowid = 3"), "damaged"),
        (&|| sql(&path, "UPDATE records SET body = zeroblob(99) WHERE rowid = 4"), "damaged"),
        (&|| std::fs::write(&path, &sound[..sound.len() / 2]).unwrap(), "damaged"),
        (&|| std::fs::write(&path, "").unwrap(), "not a Terrane save"),
        (&|| std::fs::write(&path, "seed = 1\n".repeat(99)).unwrap(), "not a Terrane save"),
    ];
    for (harm, words) in harms {
        std::fs::write(&path, &sound).unwrap();
        harm();
        let harmed = std::fs::read(&path).unwrap();
        for error in [
            World::open(&path).unwrap_err(),
            crate::support::world(FLAT, 0).save_as(&path).unwrap_err(),
        ] {
            assert!(
                error.kind() == ErrorKind::Format
                    && error.to_string().contains(words)
                    && error.to_string().contains("world.terrane"),
                "{error}"
            );
        }
        assert!(std::fs::read(&path).unwrap() == harmed);
    }
}

#[test]
fn explored_ground_is_recalled_capped_and_safe_to_lose() {
    let ((folder, path), first) = (place(), world(HILLS, 1));
    first.keep_explored(usize::MAX);
    first.apply(Edit::crater([0.0; 2], 20.0)).unwrap();
    let (seen, tiles) = (appearance(&first, [0.0; 2]), first.stats().tiles_computed);
    first.save_as(folder.path().join("first.terrane")).unwrap();
    World::open(first.save_path().unwrap()).unwrap().save_as(&path).unwrap();
    assert!(first.stats().explored_bytes < tiles * 69 * 69 * 4 * 2);
    let revisit = || {
        let world = World::open(&path).unwrap();
        assert!(appearance(&world, [0.0; 2]) == seen && world.hash() == first.hash());
        (world.stats().tiles_computed, world.stats().tiles_recalled)
    };
    assert_eq!(revisit(), (0, tiles));
    sql(
        &path,
        "UPDATE records SET body = zeroblob(50) WHERE rowid = (SELECT max(rowid) FROM records WHERE shelf = 'cache')",
    );
    assert_eq!(revisit(), (1, tiles - 1));

    let world = World::open(&path).unwrap();
    world.keep_explored(200_000);
    for x in 1..4 {
        loaded(&world, lod(&[60.0], Some(150.0)), [f64::from(x) * 5000.0, 0.0, 0.0]);
        world.save().unwrap();
        assert!(
            world.stats().explored_bytes <= 200_000
                && std::fs::metadata(&path).unwrap().len() < 330_000
        );
    }
    sql(&path, "DELETE FROM records WHERE shelf = 'cache'");
    assert_eq!(revisit(), (tiles, 0));
}

/// These files were written by format 1 and generator 1. They are never written again once released.
#[test]
fn the_frozen_save_and_recipe_open_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let replayed = World::open(fixtures.join("format-1.toml")).unwrap();
    for line in std::fs::read_to_string(fixtures.join("format-1.jsonl")).unwrap().lines() {
        replayed.apply(serde_json::from_str::<Edit>(line).unwrap()).unwrap();
    }
    let saved = World::open(fixtures.join("format-1.terrane")).unwrap();
    let everywhere = Area::around([0.0; 2], 1e6);
    assert!(
        saved.region_hash(everywhere) == replayed.region_hash(everywhere)
            && appearance(&saved, [0.0; 2]) == appearance(&replayed, [0.0; 2])
    );
    assert_eq!(
        [[0.0, 0.0], [30.0, 12.0], [-40.0, -40.0]].map(|point| saved.height(point).unwrap()),
        [Some(5.160979270935059), Some(18.518230438232422), None]
    );
}

#[test]
fn a_save_opens_from_its_bytes_and_then_saves_to_a_file() {
    let ((folder, path), random) = (place(), &mut Random(4));
    let twin = world(WOODS, 0);
    (0..20).for_each(|_| _ = twin.apply(any_edit(random, [0.0; 2], 100.0)));
    twin.set_data("player", Some(b"here")).unwrap();
    twin.save_as(&path).unwrap();
    let sound = std::fs::read(&path).unwrap();
    let open = |bytes: &[u8]| {
        let mut settings = cramped();
        settings.files = Some([("slot".into(), bytes.into())].into());
        World::open_with("slot", &settings)
    };
    assert_eq!(open(&sound[..sound.len() - 5000]).unwrap_err().kind(), ErrorKind::Format);

    let held = open(&sound).unwrap();
    assert_eq!((held.hash(), held.save_path()), (twin.hash(), None));
    assert_eq!(held.save().unwrap_err().kind(), ErrorKind::Argument);
    for own in [&held, &twin] {
        own.apply(Edit::crater([5.0, 5.0], 30.0)).unwrap();
    }
    held.save_as(folder.path().join("again.terrane")).unwrap();
    let again = World::open(folder.path().join("again.terrane")).unwrap();
    assert_eq!((again.hash(), again.data("player")), (twin.hash(), Some(b"here".to_vec())));
}
