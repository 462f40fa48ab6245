//! What hosts are sent.

use std::time::Duration;

use terrane::{Area, Change, Edit, Observer, Stream};

use super::*;
use crate::support::{HILLS, world};

/// The camera leaps about, so the digs are at every LOD and on every kind of border, with work queued.
fn fly_and_dig(recipe: &str, workers: usize, morph: bool, seed: u64) {
    let (world, mut random) = (world(recipe, workers), Random(seed));
    let (unit, middle) = (world.spacing(), [0.0; 2]);
    let mut settings = with_volumes(&[20.0 * unit, 60.0 * unit], 300.0 * unit);
    settings.morph = morph;
    let (mut stream, camera, mut screen) = watch(&world, settings.clone(), [0.0; 3]);
    let area = Area::around(middle, 34.0);
    for frame in 0..90 {
        let [x, _, z] = random_vector(&mut random, 12.0).into();
        let edit = match frame % 9 {
            0 => Some(Edit::Raise { at: [x, z], radius: 9.0, height: 3.0 }),
            1 => Some(Edit::crater([x, z], 7.0)),
            2 => Some(Edit::SmoothVolume {
                at: near_ground(&world, &mut random, middle, [9.0, 4.0]).into(),
                radius: 6.0,
                strength: 1.0,
            }),
            3..6 => Some(random_edit(&world, &mut random, middle, 12.0)),
            6 => world.undo().map(|_| None).unwrap(),
            _ => None,
        };
        edit.into_iter().for_each(|edit| drop(world.apply(edit).unwrap()));
        if frame % 3 == 0 {
            let position = near_ground(&world, &mut random, middle, [110.0 * unit, 0.0]).into();
            stream.move_observer(camera, position).unwrap();
        }
        screen.apply(if frame % 6 == 5 {
            stream.load()
        } else {
            stream.update(Duration::from_millis(4))
        });
        screen.assert_watertight(area);
    }

    // It ends as a stream of a world that has cached nothing.
    let position = near_ground(&world, &mut random, middle, [0.0; 2]).into();
    stream.move_observer(camera, position).unwrap();
    screen.apply(stream.load());
    let twin = crate::support::world(recipe, 0);
    twin.take_over_from(&world).unwrap();
    let listed = |screen: &Screen| {
        let mut all = Vec::from_iter(screen.volumes.values().map(|(_, own)| {
            format!(
                "{:?}",
                (own.origin(), own.positions(), own.triangles(), own.colours(), own.daylight())
            )
        }));
        all.sort();
        all
    };
    assert!(
        listed(&screen) == listed(&watch(&twin, settings, position).2)
            && !screen.volumes.is_empty()
    );
}

#[test]
fn what_is_shown_is_watertight_at_every_lod_under_constant_digging() {
    fly_and_dig(HILLS, 0, true, 1);
    fly_and_dig(CLIFFS, 2, false, 2);
}

#[test]
fn likewise_where_a_cell_is_several_voxels_wide() {
    fly_and_dig(&format!("spacing = 4\n{HILLS}"), 1, true, 3);
}

#[test]
fn a_host_that_has_not_asked_gets_the_uncut_ground() {
    let (world, camera) = (world(HILLS, 0), [0.0; 3]);
    let mut stream = Stream::new(&world, lod(&[], Some(50.0))).unwrap();
    stream.add_observer(Observer::camera(camera)).unwrap();
    stream.add_observer(Observer::body(camera)).unwrap();
    stream.load().for_each(drop);
    world.apply(dig([0.0, 90.0, 0.0], [0.0, -90.0, 0.0], 5.0)).unwrap();
    for change in stream.load() {
        match change {
            Change::AddCollider { shape, .. } => {
                assert!(shape.holes().is_empty() && shape.volumes().is_empty())
            }
            Change::RemoveCollider { .. } => {}
            other => panic!("{other:?}"),
        }
    }
    assert!(stream.shown().iter().all(|own| own.mesh.indices(own.stitch).shared().is_some()));
}

#[test]
fn a_dig_underground_sends_only_its_own_bricks() {
    let world = world(PLAIN, 0);
    world.apply(dig([4.0, -8.0, 8.0], [60.0, -8.0, 8.0], 3.0)).unwrap();
    let (mut stream, _, screen) = watch(&world, with_volumes(&[], 50.0), [30.0, 0.0, 8.0]);
    assert_eq!(screen.volumes.len(), 4);
    world.apply(dig([24.0, -8.0, 10.0], [24.0, -8.0, 10.0], 2.0)).unwrap();
    let changes = Vec::from_iter(stream.load());
    assert!(
        matches!(changes[..], [Change::RemoveVolume { .. }, Change::AddVolume { .. }]),
        "{changes:?}"
    );
}

#[test]
fn tunnels_are_dark_and_pits_are_not_and_the_rim_looks_like_the_ground() {
    let world = world(PLAIN, 0);
    world
        .apply(Edit::DigBox { at: [16.0, 8.0, 32.0], size: [16.0, 16.0, 16.0], rotation: None })
        .unwrap();
    world.apply(dig([20.0, 2.0, 32.0], [58.0, 2.0, 32.0], 2.0)).unwrap();
    let (stream, ..) = watch(&world, with_volumes(&[], 20.0), [32.0; 3]);
    let [chunk] = &stream.shown()[..] else { panic!() };
    let mut seen = [0; 3];
    for mesh in &chunk.volumes {
        for (at, &[x, y, z]) in mesh.positions().iter().enumerate() {
            if y == 10.0 && x.fract() == 0.0 && z.fract() == 0.0 && mesh.ground_shares()[at] == 255
            {
                let own = z as usize * 65 + x as usize;
                assert_eq!(
                    (mesh.colours()[at], mesh.normals()[at]),
                    (chunk.mesh.colours()[own], chunk.mesh.normals()[own])
                );
                seen[0] += 1;
            } else if x < 24.0 {
                assert!(mesh.daylight()[at] > 180, "{:?}", [x, y, z]);
                seen[1] += 1;
            } else if x > 38.0 {
                assert_eq!(mesh.daylight()[at], 0);
                seen[2] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&own| own > 30), "{seen:?}");
}

#[test]
fn a_camera_far_under_the_ground_has_the_walls_around_it() {
    let world = world(PLAIN, 0);
    world.apply(dig([-30.0, -2000.0, 8.0], [30.0, -2000.0, 8.0], 3.0)).unwrap();
    let (.., screen) =
        watch(&world, with_volumes(&[192.0, 384.0, 768.0], 800.0), [0.0, -2000.0, 8.0]);
    assert!(
        screen.volumes.len() >= 4
            && screen.volumes.values().all(|own| screen.chunks[&own.0].0.level() == 0)
    );
}

#[test]
fn a_dig_sends_only_its_own_meshes_after_its_tile_has_left_the_cache() {
    let mut open = terrane::OpenSettings::default();
    open.memory.volumes = 1 << 16;
    let world = World::from_recipe_with(terrane::Recipe::from_toml(PLAIN).unwrap(), &open).unwrap();
    let others = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|tile| [1000.0 * tile + 30.0, -20.0, 30.0]);
    for z in [8.0, 24.0, 40.0, 56.0] {
        world.apply(dig([4.0, -24.0, z], [60.0, -24.0, z], 3.0)).unwrap();
    }
    others.iter().for_each(|&at| drop(world.apply(dig(at, at, 8.0)).unwrap()));
    let (mut stream, _, screen) = watch(&world, with_volumes(&[90.0], 200.0), [32.0, 0.0, 32.0]);
    assert_eq!(screen.volumes.len(), 16);

    let wall = [24.0, -24.0, 26.0];
    world.apply(dig(wall, wall, 2.0)).unwrap();
    for at in std::iter::once(wall).chain(others) {
        assert!(world.raycast(&terrane::Ray::new(at, [0.0, -1.0, 0.0], 20.0)).unwrap().is_some());
    }
    assert_eq!(stream.load().filter(|own| matches!(own, Change::AddVolume { .. })).count(), 1);
}
