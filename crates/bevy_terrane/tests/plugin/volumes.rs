//! Tunnels as entities and as colliders.

use std::collections::{HashMap, HashSet};

use avian3d::prelude::*;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy_terrane::TerrainVolume;
use bevy_terrane::prelude::*;

use crate::support::{Game, HILLS, recipe, small_view};

const PLAIN: &str = "[[biome]]\nheight = 5\nnoise = []";

/// It dives from the plain, and crosses the border of two chunks.
pub fn tunnel() -> Edit {
    Edit::Dig { from: [40.0, 6.0, 30.0], to: Some([90.0, -14.0, 30.0]), radius: 2.5 }
}

fn digging(text: &str, has_volumes: bool) -> (Game, Entity) {
    let (mut game, mut settings) = (Game::with(|_| {}), small_view());
    settings.stream.volumes = has_volumes;
    game.spawn((Terrain::from_recipe(recipe(text)), settings));
    let place = Transform::from_xyz(60.0, 8.0, 30.0);
    let camera = game.spawn((TerrainObserver, CollisionObserver, place));
    game.send(EditTerrain::from(tunnel()));
    game.settle();
    (game, camera)
}

/// Of the shown meshes, morphed as their tags say, within 45 m of the tunnel's middle.
fn open_edges(game: &mut Game) -> usize {
    let mut edges: HashMap<[IVec3; 2], i32> = HashMap::new();
    for entity in game.shown::<TerrainChunk>().into_iter().chain(game.shown::<TerrainVolume>()) {
        let volume = game.world().get::<TerrainVolume>(entity);
        let owner = volume.map_or(entity, |_| game.get::<ChildOf>(entity).parent());
        let chunk = game.get::<TerrainChunk>(owner).mesh().compact();
        if chunk.area().distance_squared([65.0, 30.0]) > 50.0 * 50.0 {
            continue;
        }
        let targets =
            volume.map_or_else(|| chunk.parent_heights(), |own| own.mesh().parent_heights());
        let factors = game.get::<MeshTag>(entity).0.to_le_bytes().map(|own| f32::from(own) / 255.0);
        let (mesh, corner) = (game.mesh(entity), game.get::<GlobalTransform>(entity).translation());
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let points = Vec::from_iter(mesh.indices().unwrap().iter().map(|at| {
            let own = Vec3::from(positions[at]);
            let y = own.y.lerp(targets[at], chunk.morph_over(positions[at], factors));
            ((corner + own.with_y(y)) * 509.0).round().as_ivec3()
        }));
        for &[a, b, c] in points.as_chunks().0 {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                *edges.entry([from, to]).or_default() += 1;
                *edges.entry([to, from]).or_default() -= 1;
            }
        }
    }
    let is_near = |own: &IVec3| (own.as_vec3().xz() / 509.0).distance(vec2(65.0, 30.0)) < 45.0;
    edges.iter().filter(|(ends, count)| **count != 0 && ends.iter().all(is_near)).count()
}

#[test]
fn a_tunnel_morphs_with_its_chunks_and_leaves_no_crack_at_any_distance() {
    let (mut game, camera) = digging(HILLS, true);
    let (mut levels, mut has_morphed) = (HashSet::new(), false);
    for z in [30.0, 90.0, 120.0, 150.0, 180.0, 220.0, 30.0] {
        game.get_mut::<Transform>(camera).translation.z = z;
        game.settle();
        (0..12).for_each(|_| game.update());
        assert_eq!(open_edges(&mut game), 0, "from {z}");
        for volume in game.shown::<TerrainVolume>() {
            levels.insert(
                game.get::<TerrainChunk>(game.get::<ChildOf>(volume).parent()).mesh().level(),
            );
            has_morphed |= game.get::<MeshTag>(volume).0 != 0;
        }
    }
    assert!(has_morphed && levels.len() == 2, "{levels:?}");
    game.send(EditTerrain::Undo);
    game.settle();
    assert_eq!((game.all::<TerrainVolume>(), game.all::<VolumeCollider>()), (vec![], vec![]));
}

#[test]
fn a_game_that_has_not_asked_for_volumes_gets_whole_ground() {
    let (mut game, _) = digging(PLAIN, false);
    assert_eq!(game.drawn_heights(vec2(43.3, 30.2)), [5.0]);
    let tiles = game.all::<GroundCollider>();
    assert!(!tiles.is_empty());
    assert!(tiles.iter().all(|&own| game.get::<GroundCollider>(own).holes().is_empty()));
    assert_eq!((game.all::<TerrainVolume>(), game.all::<VolumeCollider>()), (vec![], vec![]));
}

#[test]
fn queries_tell_a_tunnel_from_its_rock_under_a_shifted_origin() {
    let (mut game, _) = digging(PLAIN, false);
    game.insert_resource(TerrainOrigin([80.0, -10.0, 30.0].into()));
    let (middle, rock) = (Vec3::ZERO, Vec3::Z * 6.0);
    let answers = game.ask(move |ground| {
        let hit = ground.raycast(Ray3d::new(middle, Dir3::Z), 10.0).unwrap();
        assert!((hit.in_world[2] - 32.5).abs() < 0.2, "{hit:?}");
        // The tunnel falls by 2 in 5.
        assert!((ground.floor(middle).unwrap() + 2.69).abs() < 0.2);
        assert_eq!((ground.height(middle), ground.floor(Vec3::Y * 40.0)), (Some(15.0), Some(15.0)));
        [middle, rock]
            .map(|at| (ground.is_solid(at), ground.material_at(at).map(|own| own.name.clone())))
    });
    assert_eq!(answers, [(false, None), (true, Some("rock".into()))]);
}

#[test]
fn a_dig_replaces_only_the_meshes_and_colliders_beside_it() {
    let (mut game, _) = digging(PLAIN, true);
    game.listen::<TerrainEdited>();
    game.update();
    game.heard::<TerrainEdited>();
    let all = |game: &mut Game| [game.all::<TerrainVolume>(), game.all::<VolumeCollider>()];
    let (before, chunks) = (all(&mut game), game.shown::<TerrainChunk>());
    game.send(EditTerrain::from(Edit::Dig { from: [90.0, -14.0, 32.0], to: None, radius: 2.0 }));
    let removed = game.next::<TerrainEdited>().report.removed;
    assert!(
        matches!(&removed[..], [(name, volume)] if name == "rock" && *volume > 5.0),
        "{removed:?}"
    );
    game.settle();
    for (before, after) in before.iter().zip(all(&mut game)) {
        let kept = before.iter().filter(|own| after.contains(own)).count();
        assert!(kept > before.len() / 2 && kept < before.len(), "{kept} of {}", before.len());
    }
    assert_eq!(game.shown::<TerrainChunk>(), chunks);
    let tiles = game.all::<GroundCollider>();
    let parts: usize =
        tiles.iter().map(|&own| game.get::<GroundCollider>(own).volumes().len()).sum();
    assert_eq!(game.all::<VolumeCollider>().len(), parts);
}

#[test]
fn a_ball_rolls_down_a_tunnel_in_avian_while_its_end_is_dug() {
    let mut game = Game::with(|app| _ = app.add_plugins(crate::avian::plugin));
    let mut settings = small_view();
    settings.stream.collision_reach = 0.02;
    game.spawn((Terrain::from_recipe(recipe(PLAIN)), settings));
    game.send(EditTerrain::from(tunnel()));
    let ball = game.spawn((CollisionObserver, Transform::from_xyz(43.0, 5.8, 30.0)));
    game.settle();
    game.world_mut().entity_mut(ball).insert((RigidBody::Dynamic, Collider::sphere(0.5)));
    let mut frames = 0;
    game.run_until(|game| {
        let here = game.get::<Transform>(ball).translation;
        frames += 1;
        if frames % 60 == 0 {
            let from = [f64::from(here.x) + 3.0, f64::from(here.y) + 3.0, 30.0];
            game.send(EditTerrain::from(Edit::Dig { from, to: None, radius: 1.5 }));
        }
        assert!(!game.ask(move |ground| ground.is_solid(here)), "it fell through at {here}");
        (here.x > 85.0 && here.y < -12.0).then_some(())
    });
}
