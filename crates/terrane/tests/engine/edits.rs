//! What edits do, and that everything follows them.

use std::time::Duration;

use terrane::recipe::Colour;
use terrane::{
    Area, Change, Edit, ErrorKind, NewProp, Observer, Recipe, Simd, Stamp, Stream, World,
};

use crate::host::Host;
use crate::support::{HILLS, Random, loaded, lod, settings_for, world};

pub const FLAT: &str = "[[biome]]\nheight = 10\nnoise = []";
pub const WOODS: &str = "[[scatter]]\nprop = 'tree'\ndensity = 150\n[[noise]]\nwavelength = 90\namplitude = 9\noctaves = 4";

pub fn any_edit(random: &mut Random, centre: [f64; 2], reach: f64) -> Edit {
    let (at, radius) =
        (centre.map(|c| c + random.between(-reach, reach)), random.between(0.5, 25.0));
    let amount = random.between(0.0, 6.0);
    match random.bits() % 10 {
        0 => Edit::Raise { at, radius, height: amount },
        1 => Edit::Lower { at, radius, depth: amount },
        2 => Edit::Smooth { at, radius, strength: 0.8 },
        3 => Edit::Flatten { at, radius, height: None, strength: 1.0 },
        4 => {
            let picture = Stamp::new([3, 2], vec![0, 9000, 65_535, 40_000, 0, 20_000]).unwrap();
            Edit::Stamp {
                at,
                size: 2.0 * radius,
                height: amount - 3.0,
                angle: 60.0 * amount,
                picture,
            }
        }
        5 => Edit::Paint {
            at,
            radius,
            colour: (amount > 1.0).then_some(Colour([200, 30, 90])),
            strength: 0.7,
        },
        6 => Edit::CutHole { at, radius: radius / 3.0 },
        7 => Edit::CloseHole { at, radius },
        _ => Edit::crater(at, radius),
    }
}

fn height(world: &World, point: [f64; 2]) -> f64 {
    world.height(point).unwrap().unwrap()
}

/// Everything that a fresh stream and queries can see near `centre`.
pub fn appearance(world: &World, [x, z]: [f64; 2]) -> impl PartialEq + use<> {
    let (stream, _) = loaded(world, lod(&[30.0, 60.0], Some(100.0)), [x, 0.0, z]);
    let look = |chunk: terrane::ShownChunk| {
        let mesh = chunk.mesh;
        (
            mesh.positions().to_vec(),
            mesh.colours().to_vec(),
            mesh.parent_colours().to_vec(),
            mesh.indices(chunk.stitch),
        )
    };
    (
        stream.shown().into_iter().map(look).collect::<Vec<_>>(),
        world.props(Area::around([x, z], 120.0), None).unwrap(),
    )
}

#[test]
fn a_crater_has_a_bowl_a_rim_and_a_scorch_and_reports_them() {
    let world = world(FLAT, 0);
    let clean = world.patch(Area::around([-64.0, 0.0], 20.0), 1.0).unwrap();
    let report = world.apply(Edit::crater([-64.0, 0.0], 10.0)).unwrap();
    assert_eq!([-64.0, -77.0].map(|x| height(&world, [x, 0.0])), [6.0, 10.0]);
    assert!((height(&world, [-64.0, -10.0]) - 10.8).abs() < 1e-3);
    let after = world.patch(clean.area, 1.0).unwrap();
    let moved = |sign: f32| {
        after.heights.iter().map(|height| f64::from((sign * (height - 10.0)).max(0.0))).sum::<f64>()
    };
    assert!(
        (report.volume_added - moved(1.0)).abs() < 1e-6
            && (report.volume_removed - moved(-1.0)).abs() < 1e-6
    );
    assert!(report.volume_removed > 400.0 && report.volume_added > 100.0);
    assert!(after.colours[20 * 41 + 20][1] < clean.colours[20 * 41 + 20][1] / 2);
    assert_eq!(report.area, Some(Area::around([-64.0, 0.0], 13.0)));
}

#[test]
fn a_brush_across_a_negative_border_is_the_same_brush_once() {
    let around = |centre: f64| {
        let world = world(FLAT, 0);
        world.apply(Edit::Raise { at: [centre; 2], radius: 40.0, height: 5.0 }).unwrap();
        world.patch(Area::around([centre; 2], 200.0), 1.0).unwrap().heights
    };
    assert!([0.0, -31.0, -64.0, -1e9].into_iter().all(|centre| around(centre) == around(1000.0)));
}

#[test]
fn each_brush_does_what_its_name_says() {
    let (world, at) = (world(HILLS, 1), [-20.0, 3.0]);
    let roughness = || {
        let heights = world.patch(Area::around(at, 15.0), 1.0).unwrap().heights;
        heights
            .chunks(31)
            .flat_map(|row| row.windows(3))
            .map(|three| (three[0] - 2.0 * three[1] + three[2]).abs())
            .sum::<f32>()
    };
    let (start, rough) = (height(&world, at), roughness());
    world.apply(Edit::Raise { at, radius: 9.0, height: 3.0 }).unwrap();
    assert!((height(&world, at) - start - 3.0).abs() < 1e-4);
    world.apply(Edit::Lower { at, radius: 9.0, depth: 3.0 }).unwrap();
    assert_eq!((height(&world, at), world.region_hash(Area::around(at, 500.0))), (start, Ok(0)));
    world.apply(Edit::Smooth { at, radius: 40.0, strength: 1.0 }).unwrap();
    assert!(roughness() < rough / 2.5);
    world.apply(Edit::Flatten { at, radius: 40.0, height: Some(7.0), strength: 1.0 }).unwrap();
    assert!(
        world
            .patch(Area::around(at, 15.0), 1.0)
            .unwrap()
            .heights
            .iter()
            .all(|height| (height - 7.0).abs() < 1e-3)
    );

    // White at its top; turned a quarter clockwise, that is east.
    let picture = Stamp::new([1, 2], vec![65_535, 0]).unwrap();
    world.apply(Edit::Stamp { at, size: 20.0, height: 4.0, angle: 90.0, picture }).unwrap();
    let raised = [[5.0, 0.0], [-5.0, 0.0], [0.0, 6.0]]
        .map(|[x, z]| (height(&world, [at[0] + x, at[1] + z]) - 7.0).round());
    assert_eq!(raised, [3.0, 1.0, 0.0]);

    let colour = || world.patch(Area::around(at, 1.0), 1.0).unwrap().colours[4];
    let bare = colour();
    world
        .apply(Edit::Paint { at, radius: 5.0, colour: Some(Colour([1, 2, 250])), strength: 1.0 })
        .unwrap();
    assert_eq!(colour(), [1, 2, 250, 255]);
    world.apply(Edit::Paint { at, radius: 9.0, colour: None, strength: 1.0 }).unwrap();
    assert_eq!(colour(), bare);
}

#[test]
fn a_hole_has_no_ground_mesh_or_collider_until_it_is_closed() {
    let (world, at) = (world(FLAT, 0), [0.0, 0.0]);
    let (mut stream, mut host) =
        (Stream::new(&world, lod(&[], Some(10.0))).unwrap(), Host::default());
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    stream.add_observer(Observer::body([0.0; 3])).unwrap();
    // Twelve cells have their centres within two metres of a sample.
    for (edit, cells) in
        [(Edit::CutHole { at, radius: 2.0 }, 12), (Edit::CloseHole { at, radius: 2.0 }, 0)]
    {
        world.apply(edit).unwrap();
        host.apply(stream.load());
        let drawn: usize =
            host.shown().map(|(mesh, stitch, _)| mesh.indices(stitch).len() / 3).sum();
        let solid: usize =
            host.colliders.values().map(|collider| collider.triangle_mesh().1.len()).sum();
        assert_eq!([drawn, solid], [2 * (128 * 128 - cells); 2]);
        assert_eq!(
            [
                world.height([-0.5, 1.5]).unwrap().is_none(),
                world.ground([0.5, 0.5]).unwrap().is_none()
            ],
            [cells > 0; 2]
        );
    }
}

#[test]
fn props_go_with_a_crater_and_ride_on_other_edits() {
    let (world, area) = (world(WOODS, 1), Area::around([0.0; 2], 60.0));
    let before = world.props(area, None).unwrap();
    let report = world.apply(Edit::crater([0.0; 2], 25.0)).unwrap();
    let (inside, outside): (Vec<terrane::Prop>, Vec<_>) =
        before.iter().partition(|prop| prop.on_map().iter().map(|c| c * c).sum::<f64>() < 625.0);
    assert!(inside.len() > 5 && report.props_removed == inside);
    world.apply(Edit::Raise { at: [30.0, 0.0], radius: 40.0, height: 9.0 }).unwrap();
    let after = world.props(area, None).unwrap();
    assert!(after.iter().map(|prop| prop.id).eq(outside.iter().map(|prop| prop.id)));
    assert!(
        after.iter().all(|prop| (prop.position[1] - height(&world, prop.on_map())).abs() < 1e-4)
    );
    assert!(world.undo().unwrap() && world.undo().unwrap());
    assert_eq!(world.props(area, None).unwrap(), before);
}

/// After every update the surface is whole; in the end it is what a fresh stream would show.
#[test]
fn streams_follow_constant_edits_with_no_crack() {
    for (seed, size, centre) in
        [(1, "", [0.0; 2]), (2, "size = [301, 203]\n", [230.0, 150.0]), (3, "", [-1e9, 1e9])]
    {
        let (world, random) =
            (world(&format!("{size}{WOODS}"), seed as usize - 1), &mut Random(seed));
        let settings = lod(&[40.0, 80.0], Some(200.0));
        let (mut stream, mut host) =
            (Stream::new(&world, settings.clone()).unwrap(), Host::default());
        let mut eye = [centre[0], 0.0, centre[1]];
        let observers = [Observer::camera(eye), Observer::body(eye)]
            .map(|observer| stream.add_observer(observer).unwrap());
        host.apply(stream.load());
        for _ in 0..200 {
            match random.bits() % 8 {
                0 => drop(world.undo().unwrap()),
                1 => drop(world.redo().unwrap()),
                2 => {
                    eye = [
                        centre[0] + random.between(-150.0, 150.0),
                        0.0,
                        centre[1] + random.between(-150.0, 150.0),
                    ]
                }
                _ => drop(world.apply(any_edit(random, centre, 140.0)).unwrap()),
            }
            observers.iter().for_each(|&observer| stream.move_observer(observer, eye).unwrap());
            host.apply(
                stream.update(Duration::from_micros(
                    [0, 300, 2000, 20_000][random.bits() as usize % 4],
                )),
            );
            host.assert_watertight(1.0, 256.0, world.bounds());
        }
        // Far away and back, so that hidden parents and cached meshes are shown too.
        for eye in [eye, [centre[0], 300.0, centre[1]], [centre[0], 0.0, centre[1]]] {
            observers.iter().for_each(|&observer| stream.move_observer(observer, eye).unwrap());
            host.apply(stream.load());
            assert!(stream.is_complete());
            for (mesh, ..) in host.shown() {
                let (mut settings, level) =
                    (lod(&vec![0.0; mesh.level().into()], Some(0.0)), mesh.area().centre());
                settings.prop_detail = 0.0;
                let fresh = loaded(&world, settings, [level[0], 0.0, level[1]]).0.shown();
                let fresh =
                    &fresh.iter().find(|chunk| chunk.mesh.area() == mesh.area()).unwrap().mesh;
                assert!(
                    fresh.positions() == mesh.positions() && fresh.normals() == mesh.normals(),
                    "{mesh:?}"
                );
                assert!(
                    fresh.colours() == mesh.colours()
                        && fresh.parent_colours() == mesh.parent_colours(),
                    "{mesh:?}"
                );
                assert!(
                    fresh.parent_normals() == mesh.parent_normals()
                        && fresh.indices(Default::default()) == mesh.indices(Default::default())
                );
                for (&[x, y, z], _) in
                    mesh.positions().iter().zip(0..).filter(|(_, at)| at % 97 == 0)
                {
                    let ground = world
                        .ground([mesh.origin()[0] + f64::from(x), mesh.origin()[2] + f64::from(z)])
                        .unwrap();
                    assert!(ground.is_none_or(|ground| ground.height == f64::from(y)));
                }
            }
            for collider in host.colliders.values() {
                assert!(collider.heights() == world.patch(collider.area(), 1.0).unwrap().heights);
                assert!(
                    collider.footprints().iter().all(|print| world
                        .prop(print.prop)
                        .unwrap()
                        .unwrap()
                        .position
                        == print.foot)
                );
            }
            let shown = stream.shown_props();
            assert!(shown.iter().flat_map(|batch| batch.props()).step_by(7).all(|prop| {
                (world.prop(prop.id).unwrap().unwrap().position[1] - prop.position[1]).abs() < 1e-3
            }));
        }
    }
}

#[test]
fn a_brush_that_never_rests_starves_neither_itself_nor_detail() {
    let world = world(FLAT, 0);
    let (mut stream, camera) = loaded(&world, lod(&[40.0, 80.0], Some(10.0)), [30.0, 500.0, 30.0]);
    stream.move_observer(camera, [30.0, 10.0, 30.0]).unwrap();
    for _ in 0..1500 {
        world.apply(Edit::Raise { at: [32.0; 2], radius: 6.0, height: 0.01 }).unwrap();
        stream.update(Duration::ZERO).for_each(drop);
    }
    let mesh = stream
        .shown()
        .into_iter()
        .find(|chunk| chunk.mesh.area().contains([32.0; 2]))
        .unwrap()
        .mesh;
    assert!(mesh.level() == 0 && mesh.height_range()[1] > 20.0, "{mesh:?}");
}

#[test]
fn an_edit_rebuilds_only_what_it_touches() {
    let world = world(HILLS, 0);
    let (mut stream, _) = loaded(&world, Default::default(), [0.0, 30.0, 0.0]);
    for (at, chunks) in [([32.0, 32.0], 1), ([0.0, 0.0], 4), ([5000.5, 5000.5], 1), ([1e6, 0.0], 0)]
    {
        world.apply(Edit::crater(at, 4.0)).unwrap();
        assert_eq!(
            stream.load().filter(|change| matches!(change, Change::AddChunk { .. })).count(),
            chunks
        );
    }
}

#[test]
fn a_stream_that_sleeps_through_many_edits_catches_up() {
    let world = world(FLAT, 1);
    let (mut stream, mut host) =
        (Stream::new(&world, lod(&[40.0], Some(50.0))).unwrap(), Host::default());
    stream.add_observer(Observer::camera([0.0; 3])).unwrap();
    host.apply(stream.load());
    for at in 0..4200 {
        world
            .apply(Edit::Raise { at: [f64::from(at) * 32.0 + 1.0, 1.0], radius: 0.9, height: 2.0 })
            .unwrap();
        if at == 0 {
            host.apply(stream.update(Duration::ZERO));
        }
    }
    host.apply(stream.load());
    host.assert_watertight(1.0, 128.0, None);
    assert_eq!(
        host.shown()
            .flat_map(|(mesh, ..)| mesh.positions())
            .filter(|position| position[1] == 12.0)
            .count(),
        4
    );
}

#[test]
fn the_same_list_gives_the_same_bits_through_any_format() {
    let random = &mut Random(11);
    let mut edits: Vec<_> = (0..60).map(|_| any_edit(random, [0.0; 2], 70.0)).collect();
    edits.insert(0, Edit::AddProp(NewProp::new("rock", [110.0, -3.5])));
    let as_json: Vec<Edit> = serde_json::from_str(&serde_json::to_string(&edits).unwrap()).unwrap();
    let as_bytes: Vec<Edit> = postcard::from_bytes(&postcard::to_stdvec(&edits).unwrap()).unwrap();
    let worlds = [(edits, 0, Simd::Auto), (as_json, 3, Simd::Scalar), (as_bytes, 1, Simd::Auto)]
        .map(|(edits, workers, simd)| {
            let world = World::from_recipe_with(
                Recipe::from_toml(WOODS).unwrap(),
                &settings_for(workers, simd),
            )
            .unwrap();
            edits.into_iter().for_each(|edit| drop(world.apply(edit).unwrap()));
            world
        });
    assert!(worlds.iter().all(|world| world.hash() == worlds[0].hash()
        && appearance(world, [0.0; 2]) == appearance(&worlds[0], [0.0; 2])));
    // Pins the arithmetic of generator 1.
    assert_eq!(
        format!("{:#018x}", worlds[0].region_hash(Area::around([0.0; 2], 1e6)).unwrap()),
        "0x7f42fc13ea93aa65"
    );
    assert_ne!(world(WOODS, 0).hash(), world(&format!("seed = 2\n{WOODS}"), 0).hash());
}

#[test]
fn undo_and_redo_retrace_every_state() {
    let (world, random) = (world(WOODS, 0), &mut Random(5));
    let (untouched, mut hashes) = (appearance(&world, [0.0; 2]), vec![world.hash()]);
    for _ in 0..40 {
        world.apply(any_edit(random, [0.0; 2], 60.0)).unwrap();
        hashes.push(world.hash());
    }
    let edited = appearance(&world, [0.0; 2]);
    assert!(hashes.iter().rev().skip(1).all(|&hash| world.undo().unwrap() && world.hash() == hash));
    assert!(!world.undo().unwrap() && appearance(&world, [0.0; 2]) == untouched);
    assert!(hashes.iter().skip(1).all(|&hash| world.redo().unwrap() && world.hash() == hash));
    assert!(!world.redo().unwrap() && appearance(&world, [0.0; 2]) == edited);
    world.undo().unwrap();
    world.apply(Edit::crater([0.0; 2], 3.0)).unwrap();
    assert!(!world.redo().unwrap());
}

#[test]
fn memory_does_not_grow_under_constant_editing() {
    let mut settings = settings_for(0, Simd::Auto);
    (settings.memory.edits, settings.memory.undo, settings.memory.ground) =
        (300_000, 200_000, 400_000);
    let (capped, free) = (
        World::from_recipe_with(Recipe::from_toml(WOODS).unwrap(), &settings).unwrap(),
        world(WOODS, 0),
    );
    let random = &mut Random(8);
    for _ in 0..300 {
        let edit = any_edit(random, [0.0; 2], 200.0);
        assert_eq!(capped.apply(edit.clone()), free.apply(edit));
        let stats = capped.stats();
        assert!(
            stats.edit_bytes <= 300_000
                && stats.undo_bytes <= 200_000
                && stats.ground_bytes <= 400_000
        );
    }
    assert!(
        free.stats().edit_bytes > 2_000_000
            && appearance(&capped, [0.0; 2]) == appearance(&free, [0.0; 2])
    );
    assert!((1..20).contains(&std::iter::from_fn(|| capped.undo().unwrap().then_some(())).count()));
}

#[test]
fn a_region_brings_a_player_into_step() {
    let ([server, player], random) = ([(); 2].map(|()| world(WOODS, 0)), &mut Random(21));
    for (world, centre) in [(&server, [0.0; 2]), (&player, [0.0; 2]), (&server, [-7e8, 9000.0])] {
        (0..25).for_each(|_| drop(world.apply(any_edit(random, centre, 60.0)).unwrap()));
    }
    let (near, all) =
        (Area::around([0.0; 2], 150.0), Area::around([0.0; 2], terrane::MAX_COORDINATE));
    let (bytes, own) = (server.region(near).unwrap(), player.hash());
    assert!(bytes.len() < 60_000 && server.region_hash(near) != player.region_hash(near));
    for damaged in [&bytes[..bytes.len() - 1], &bytes[1..], &[]] {
        assert_eq!(player.apply_region(damaged).unwrap_err().kind(), ErrorKind::Format);
    }
    assert_eq!(player.hash(), own);
    player.apply_region(&bytes).unwrap();
    assert!(server.region_hash(near) == player.region_hash(near) && server.hash() != player.hash());
    assert!(appearance(&server, [0.0; 2]) == appearance(&player, [0.0; 2]));
    player.apply_region(&server.region(all).unwrap()).unwrap();
    assert_eq!(server.hash(), player.hash());
}

#[test]
fn bad_edits_are_refused_and_change_nothing() {
    let (world, at) = (world(WOODS, 0), [0.0; 2]);
    let (hash, broken) =
        (world.hash(), serde_json::from_str(r#"{"size": [2, 2], "values": [1]}"#).unwrap());
    for (edit, kind) in [
        (Edit::crater([f64::NAN, 0.0], 3.0), ErrorKind::Argument),
        (Edit::crater(at, f64::NAN), ErrorKind::Argument),
        (Edit::crater(at, -1.0), ErrorKind::Argument),
        (Edit::crater(at, 1e7), ErrorKind::Limit),
        (Edit::crater([1e300, 0.0], 1.0), ErrorKind::Limit),
        (Edit::Raise { at, radius: 5.0, height: f64::INFINITY }, ErrorKind::Argument),
        (Edit::Smooth { at, radius: 5.0, strength: 2.0 }, ErrorKind::Argument),
        (
            Edit::Stamp { at, size: 5.0, height: 1.0, angle: 0.0, picture: broken },
            ErrorKind::Argument,
        ),
        (Edit::RemoveProp(terrane::PropId::from_bits(7)), ErrorKind::StaleId),
    ] {
        assert_eq!(world.apply(edit.clone()).unwrap_err().kind(), kind, "{edit:?}");
    }
    assert!(world.hash() == hash && !world.undo().unwrap() && !world.has_unsaved_changes());
}
