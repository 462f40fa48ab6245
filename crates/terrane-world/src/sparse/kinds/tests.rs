//! One more kind, which gets everything from `Kind`'s defaults.

use std::collections::BTreeMap;
use std::sync::Arc;

use terrane_base::grid::Area;
use terrane_base::jobs::lock;
use terrane_base::noise::hash::Seed;
use terrane_recipe::Recipe;

use crate::edit::Edit;
use crate::sparse::{Author, Delta, Kind, Replace};
use crate::world::{OpenSettings, World};

/// Bytes for each square of 10 m.
pub(super) struct Notes;

impl Kind for Notes {
    const SHELF: &str = "note";
    const FORMAT: i64 = 2;
    const PAGES: bool = true;
    const MAX_BYTES: usize = 5000;

    type Key = [i32; 2];
    type Value = Vec<u8>;
    type Diff = Replace<Self>;
    type Bounds = ();
    type Index = ();

    fn area(key: [i32; 2], _: f64) -> Area {
        Area::around(key.map(|c| 10.0 * f64::from(c) + 5.0), 5.0)
    }

    fn encode(note: &Vec<u8>) -> Vec<u8> {
        note.clone()
    }

    fn decode(_: [i32; 2], bytes: &[u8]) -> Option<Vec<u8>> {
        Some(bytes.into())
    }

    fn bytes(note: &Vec<u8>) -> usize {
        note.len()
    }
}

type Model = BTreeMap<[i32; 2], Vec<u8>>;

const EVERYWHERE: Area = Area { min: [-200.0; 2], max: [200.0; 2] };

/// Few notes fit in memory, and a step with one goes to the temporary file.
fn cramped() -> OpenSettings {
    let mut settings = OpenSettings::default();
    (settings.memory.edits, settings.memory.undo) = (30_000, 8000);
    settings
}

fn new_world() -> World {
    World::from_recipe_with(Recipe::default(), &cramped()).unwrap()
}

fn write(world: &World, key: [i32; 2], note: Option<Vec<u8>>) {
    let delta = Delta::of::<Notes>(vec![(key, Replace(note.map(Arc::new)))]);
    lock(world.history()).commit(world.edits(), &delta, Author::Anyone).unwrap();
}

fn read(world: &World) -> Model {
    let table = world.edits().table::<Notes>();
    let keys = Vec::from_iter(table.records().keys());
    keys.into_iter().map(|key| (key, table.get(key, None).unwrap().unwrap().to_vec())).collect()
}

#[test]
fn a_new_kind_is_paged_undone_hashed_sent_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.terrane");
    let (world, joiner, mut states) = (new_world(), new_world(), vec![Model::new()]);
    world.save_as(&path).unwrap();
    for step in 0..150 {
        let draw = |salt, range| Seed(step).with(salt).0 % range;
        let (key, mut model) =
            ([0, 1].map(|axis| draw(axis, 5) as i32 - 2), states.last().unwrap().clone());
        match draw(2, 8) {
            0 if states.len() > 1 && world.undo().unwrap() => drop(states.pop()),
            0 => {}
            choice => {
                if choice == 1 {
                    world.apply(Edit::crater([draw(3, 50) as f64, 0.0], 4.0)).unwrap();
                } else if choice == 2 {
                    model.remove(&key);
                } else {
                    model.insert(key, vec![step as u8; 4500]);
                }
                if choice != 1 {
                    write(&world, key, model.get(&key).cloned());
                }
                states.push(model);
            }
        }
        let model = states.last().unwrap();
        assert!(
            read(&world) == *model && world.edits().paged_bytes::<Notes>() <= 30_000,
            "at step {step}"
        );
        if step % 10 == 9 {
            world.save().unwrap();
            let (opened, heir) = (World::open_with(&path, &cramped()).unwrap(), new_world());
            joiner.apply_region(&world.region(EVERYWHERE).unwrap()).unwrap();
            heir.take_over_from(&world).unwrap();
            for twin in [&opened, &joiner, &heir] {
                assert!(read(twin) == *model && twin.hash() == world.hash(), "at step {step}");
            }
        }
    }
    assert!(states.last().unwrap().len() > 10 && world.hash() != new_world().hash());
}

#[test]
fn only_what_holds_a_new_kind_is_format_2() {
    let folder = tempfile::tempdir().unwrap();
    let (world, path) = (new_world(), folder.path().join("notes.terrane"));
    let formats = || {
        world.save_as(&path).unwrap();
        // The last byte of SQLite's `user_version`.
        [std::fs::read(&path).unwrap()[63], world.region(EVERYWHERE).unwrap()[3]]
    };
    world.apply(Edit::crater([0.0; 2], 4.0)).unwrap();
    let plain = world.region(EVERYWHERE).unwrap();
    assert_eq!(formats(), [1, 1]);
    write(&world, [0, 0], Some(vec![1]));
    assert_eq!(formats(), [2, 2]);
    world.apply_region(&plain).unwrap();
    assert_eq!(formats(), [1, 1]);
}
