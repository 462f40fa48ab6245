use std::collections::BTreeMap;

use glam::Vec3;
use terrane_base::grid::Area;
use terrane_look::art::KindArt;
use terrane_look::live::{
    CHUNK_TEXELS, Daylight, Forest, ForestTile, Land, LandLevel, Packer, Watcher,
};
use terrane_world::edit::Edit;
use terrane_world::mesh::ChunkMesh;
use terrane_world::stream::{Observer, Stream, StreamSettings};
use terrane_world::world::World;

use crate::world;

const HILLS: &str = "
noise = [{ wavelength = 400, amplitude = 60, octaves = 4 }]
material = [{ name = 'grass', colour = '#6a9040' }, { name = 'rock', slopes = [35, 90] }]
scatter = [{ prop = 'pine', density = 60, slopes = [0, 20] }]
";

fn chunks(world: &World) -> Vec<ChunkMesh> {
    let mut settings = StreamSettings::default();
    (settings.view_range, settings.lod_distances, settings.prop_detail) =
        (Some(300.0), Some(vec![60.0, 150.0]), 0.0);
    let mut stream = Stream::new(world, settings).unwrap();
    stream
        .add_observer(Observer::camera([30.0, world.height([30.0; 2]).unwrap().unwrap(), 30.0]))
        .unwrap();
    stream.load().for_each(drop);
    stream.shown().into_iter().map(|own| own.mesh).collect()
}

#[test]
fn texels_hold_a_chunks_own_heights_and_its_shadow_grid_lies_under_them() {
    let world = world(HILLS);
    world.apply(Edit::crater([70.0, 20.0], 9.0)).unwrap();
    for mesh in chunks(&world) {
        let texels = Packer::new(&world).chunk(&mesh, None).0;
        assert_eq!(texels.len(), CHUNK_TEXELS[0] * CHUNK_TEXELS[1]);
        let coarse = |x: usize, z: usize| {
            f32::from_bits(texels[2 * 65 * 65 + 1..].as_flattened()[z * 17 + x])
        };
        for (at, (own, &parent)) in mesh.positions().iter().zip(mesh.parent_heights()).enumerate() {
            assert_eq!(texels[2 * at][..2], [own[1].to_bits(), parent.to_bits()]);
            let [(x, u), (z, v)] = [at % 65, at / 65]
                .map(|own| (own.min(63) / 4, (own - own.min(63) / 4 * 4) as f32 / 4.0));
            let (east, south) = (coarse(x + 1, z), coarse(x, z + 1));
            let shadow = match u + v <= 1.0 {
                true => coarse(x, z) * (1.0 - u - v) + east * u + south * v,
                false => {
                    coarse(x + 1, z + 1) * (u + v - 1.0) + east * (1.0 - v) + south * (1.0 - u)
                }
            };
            assert!(
                (-1e-3..25.0).contains(&(own[1].min(parent) - shadow)),
                "{shadow} under {own:?}"
            );
        }
    }
}

#[test]
fn blades_keep_off_craters_trenches_holes_and_water() {
    let world = world(
        "[[biome]]\nnoise = []\n[[material]]\nname = 'grass'\ncolour = '#6a9040'\n[water]\nsea_level = -4\nbeach = 0",
    );
    let lawn = Some(terrane_recipe::Colour([60, 160, 40]));
    for edit in [
        Edit::crater([10.0, 10.0], 4.0),
        Edit::Lower { at: [30.0, 10.0], radius: 5.0, depth: 1.0 },
        Edit::CutHole { at: [50.0, 10.0], radius: 3.0 },
        Edit::Raise { at: [10.0, 40.0], radius: 8.0, height: 1.0 },
        Edit::Lower { at: [30.0, 40.0], radius: 5.0, depth: 1.0 },
        Edit::Paint { at: [30.0, 40.0], radius: 6.0, colour: lawn, strength: 1.0 },
        Edit::Lower { at: [50.0, 40.0], radius: 9.0, depth: 6.0 },
        Edit::Paint { at: [50.0, 40.0], radius: 6.0, colour: lawn, strength: 1.0 },
    ] {
        world.apply(edit).unwrap();
    }
    let mesh = chunks(&world)
        .into_iter()
        .find(|own| own.level() == 0 && own.origin() == [0.0; 3])
        .unwrap();
    let texels = Packer::new(&world).chunk(&mesh, None).0;
    let grows = |[x, z]: [usize; 2]| texels[2 * (z * 65 + x)][2] >> 24;
    assert_eq!([[10, 10], [30, 10], [50, 10], [50, 40]].map(grows), [0; 4]);
    assert_eq!([[20, 25], [10, 40], [30, 40]].map(grows), [255; 3]);
}

#[test]
fn fine_planes_are_the_worlds_own_samples_also_at_its_edge() {
    let world = world(&format!("size = [700, 700]\n{HILLS}"));
    world.apply(Edit::Raise { at: [600.0, 90.0], radius: 30.0, height: 9.0 }).unwrap();
    let fine = Packer::new(&world).fine([512.0, 0.0], 3, 2).unwrap();
    let patch = world.patch(Area::new([512.0, 0.0], [700.0, 512.0]), 2.0).unwrap();
    for (at, (colour, normal)) in patch.colours.iter().zip(&patch.normals).enumerate() {
        let first = at / patch.size[0] * 2 * fine.side + at % patch.size[0];
        assert_eq!(fine.rgba[first][..3], colour[..3]);
        assert!(
            (f32::from(fine.rgba[first + fine.side][0]) - 128.0 - 127.0 * normal[0]).abs() <= 0.51
        );
    }
}

#[test]
fn near_impostors_are_the_true_trees_and_far_ones_are_as_dense() {
    let world = world(HILLS);
    let forest = Forest::new(&world, &KindArt::all(&world, |_| true), Area::around([0.0; 2], 1e6));
    let tile = ForestTile { level: 0, place: [-1, 2] };
    let felled = world.props(tile.area().grown(-5.0), Some("pine")).unwrap()[0];
    world.apply(Edit::RemoveProp(felled.id)).unwrap();
    let [west, north] = tile.area().min;
    let mut drawn = Vec::from_iter(forest.trees(tile).unwrap().iter().map(|own| own.foot));
    let props = world.props(tile.area(), Some("pine")).unwrap();
    let mut truth = Vec::from_iter(props.iter().map(|own| {
        [own.position[0] - west, own.position[1], own.position[2] - north].map(|c| c as f32)
    }));
    [&mut drawn, &mut truth].into_iter().for_each(|own| own.sort_by(|a, b| a[0].total_cmp(&b[0])));
    assert!(truth.len() > 30 && drawn == truth);

    let tile = ForestTile { level: 1, place: [0, 0] };
    let (stand_ins, truth) =
        (forest.trees(tile).unwrap(), world.props(tile.area(), Some("pine")).unwrap());
    let drawn: f32 = stand_ins.iter().map(|own| own.scale[0] * own.scale[0]).sum();
    let truth: f32 = truth.iter().map(|own| own.scale * own.scale).sum();
    assert!((0.75..1.35).contains(&(drawn / truth)), "crowns of {drawn} against {truth}");
    for tree in stand_ins.iter().step_by(20) {
        let ground = world.height([tree.foot[0].into(), tree.foot[2].into()]).unwrap().unwrap();
        assert!((ground as f32 - tree.foot[1]).abs() < 2.0);
    }
}

#[test]
fn the_land_is_shaded_where_rays_to_the_sun_are_blocked() {
    let (world, sun) = (
        world(&HILLS.replace("density = 60", "density = 0")),
        Vec3::new(-0.8, 0.13, 0.5).normalize(),
    );
    let mut land = Land::new(&world, 256, 1200.0, true);
    let finest = land.update([0.0; 2], sun.into(), &[]).unwrap().pop().unwrap();
    let mut counts = [[0; 2]; 2];
    for at in (0..256 * 256).step_by(97) {
        let [x, z] =
            [0, 1].map(|i| finest.corner[i] + [at % 256, at / 256][i] as f64 * land.step(0));
        let from = glam::dvec3(x, world.height([x, z]).unwrap().unwrap() + 1.0, z);
        let is_lit =
            world.line_of_sight(from.into(), (from + sun.as_dvec3() * 700.0).into()).unwrap();
        counts[usize::from(is_lit)][usize::from(finest.light[at][0] > 100)] += 1;
    }
    let [[shaded, too_bright], [too_dark, lit]] = counts;
    assert!(shaded > 100 && lit > 100 && too_bright + too_dark < 35, "{counts:?}");
}

#[test]
fn the_land_is_the_same_after_moves_edits_and_a_moving_sun_as_afresh() {
    let world = world(&format!("size = [1500, 900]\n{HILLS}"));
    let (mut land, mut watcher) = (Land::new(&world, 256, 1800.0, true), Watcher::new(&world));
    let (mut shown, mut last) = (BTreeMap::new(), Default::default());
    for turn in 0..5 {
        let eye = [256.0 * f64::from(turn), 512.0];
        world
            .apply(Edit::Raise { at: [eye[0] + 90.0, 400.0], radius: 150.0, height: 70.0 })
            .unwrap();
        last = (eye, Daylight::at(7.0 + (turn / 2) as f32, 0.0).sun);
        shown.extend(
            land.update(eye, last.1, &watcher.poll(&world))
                .unwrap()
                .into_iter()
                .map(|own| (own.level, own)),
        );
        assert!(land.is_current(eye, last.1));
    }
    for LandLevel { level, corner, light, skyline } in
        Land::new(&world, 256, 1800.0, true).update(last.0, last.1, &[]).unwrap()
    {
        let own = &shown[&level];
        assert!(
            own.corner == corner && own.light == light && own.skyline == skyline,
            "level {level}"
        );
    }
}

#[test]
fn daylight_never_jumps_and_never_comes_from_below() {
    let at = |minute: u32| Daylight::at(minute as f32 / 60.0, 0.0);
    let light = |day: Daylight| Vec3::from(day.towards_light) * Vec3::from(day.light).length();
    for minute in 0..24 * 60 {
        let (now, next) = (at(minute), at(minute + 1));
        assert!(
            light(now).distance(light(next)) < 0.3 && light(now).y > -0.01,
            "at minute {minute}"
        );
    }
    assert!(
        at(6 * 60).sun[0] > 0.99
            && at(12 * 60).sun[2] > 0.5
            && Daylight::at(6.0, 90.0).sun[2] > 0.99
    );
}

#[test]
fn blades_follow_painted_materials_and_pits() {
    let flat = "biome = [{ noise = [] }]\nmaterial = [{ name = 'grass' }, { name = 'dirt', share = 0, colour = '#705030' }]";
    for text in [flat.into(), format!("{flat}\n[underground]")] {
        let (world, at) = (world(&text), [30.0; 2]);
        let blades = |edit: Edit| {
            world.apply(edit).unwrap();
            let is_home = |own: &ChunkMesh| own.level() == 0 && own.area().min == [0.0; 2];
            let mesh = chunks(&world).into_iter().find(is_home).unwrap();
            Packer::new(&world).chunk(&mesh, None).0[2 * (30 * 65 + 30)][2] >> 24
        };
        let paint = |name: &str| Edit::PaintMaterial {
            at,
            radius: 4.0,
            material: Some(name.into()),
            strength: 1.0,
        };
        assert_eq!(blades(Edit::Lower { at, radius: 20.0, depth: 5.0 }), 0);
        assert_eq!(blades(paint("grass")), 255);
        assert_eq!(blades(paint("dirt")), 0);
    }
}
