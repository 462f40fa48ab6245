//! Saves, undo, regions and hashes.

use terrane::{Area, Edit, OpenSettings, Recipe, World};

use super::*;
use crate::support::{HILLS, world};

/// What a game could tell of the ground around the origin.
fn soundings(world: &World) -> Vec<(Option<f64>, Option<String>)> {
    let mut random = Random(9);
    let sound = |_| {
        let point = near_ground(world, &mut random, [0.0; 2], [25.0, 10.0]).into();
        (world.floor(point).unwrap(), world.material_at(point).unwrap().map(|own| own.name.clone()))
    };
    (0..300).map(sound).collect()
}

fn random_edits(world: &World, seed: u64) -> Vec<Edit> {
    let mut random = Random(seed);
    (0..20).map(|_| random_edit(world, &mut random, [0.0; 2], 20.0)).collect()
}

#[test]
fn heightfield_edits_and_volume_edits_give_the_same_in_either_order() {
    let [first, second] = [0; 2].map(|_| world(HILLS, 0));
    let (volumes, heights) = (
        random_edits(&first, 1),
        [Edit::crater([5.0; 2], 14.0), Edit::Raise { at: [-9.0; 2], radius: 15.0, height: 7.0 }],
    );
    for edit in volumes.iter().chain(&heights) {
        first.apply(edit).unwrap();
        first.floor([0.0, 99.0, 0.0]).unwrap();
    }
    heights.iter().chain(&volumes).for_each(|edit| drop(second.apply(edit).unwrap()));
    assert!(first.hash() == second.hash() && soundings(&first) == soundings(&second));
}

#[test]
fn volumes_page_and_are_saved_shared_and_undone() {
    let mut settings = OpenSettings::default();
    settings.memory.volumes = 200_000;
    let small = World::from_recipe_with(Recipe::from_toml(HILLS).unwrap(), &settings).unwrap();
    let (plain, joiner, folder) = (world(HILLS, 0), world(HILLS, 0), tempfile::tempdir().unwrap());
    let (undug, path) = ((plain.hash(), soundings(&plain)), folder.path().join("mine.terrane"));
    for (at, edit) in random_edits(&plain, 2).iter().enumerate() {
        let sent: Edit = serde_json::from_str(&serde_json::to_string(edit).unwrap()).unwrap();
        assert_eq!(small.apply(sent).unwrap(), plain.apply(edit).unwrap());
        if at == 9 {
            small.save_as(&path).unwrap();
        }
    }
    assert!(small.stats().volume_bytes < 200_000 && plain.stats().volume_bytes > 400_000);
    small.save().unwrap();
    for area in small.edited_areas() {
        joiner.apply_region(&small.region(area).unwrap()).unwrap();
    }
    let dug = (plain.hash(), soundings(&plain));
    assert!(dug.0 != undug.0 && dug.1 != undug.1);
    for other in [&small, &joiner, &World::open_with(&path, &settings).unwrap()] {
        assert!((other.hash(), soundings(other)) == dug);
    }
    while small.undo().unwrap() {}
    assert!((small.hash(), soundings(&small)) == undug && small.edited_areas().is_empty());
    while small.redo().unwrap() {}
    assert!((small.hash(), soundings(&small)) == dug);

    // Half of a dig is still a closed surface.
    let half = world(HILLS, 0);
    half.apply_region(&plain.region(Area::new([-60.0; 2], [-1.0, 60.0])).unwrap()).unwrap();
    watch(&half, with_volumes(&[], 60.0), [0.0; 3])
        .2
        .assert_watertight(Area::around([0.0; 2], 40.0));
}

#[test]
fn a_player_takes_back_a_tunnel_and_leaves_what_another_dug_from_it() {
    let world = world(PLAIN, 0);
    world.apply_as(1, dig([-20.0, 0.0, 0.0], [20.0, 0.0, 0.0], 3.0)).unwrap();
    world.apply_as(2, dig([0.0, 0.0, -20.0], [0.0, 0.0, 20.0], 3.5)).unwrap();
    world.undo_as(1).unwrap().unwrap();
    let is_solid = |point| world.is_solid(point).unwrap();
    assert_eq!(
        [[12.0, 0.0, 0.0], [0.0, 0.0, 4.0], [0.0, 0.0, 12.0]].map(is_solid),
        [true, false, false]
    );
    watch(&world, with_volumes(&[], 60.0), [0.0; 3])
        .2
        .assert_watertight(Area::around([0.0; 2], 40.0));
}
