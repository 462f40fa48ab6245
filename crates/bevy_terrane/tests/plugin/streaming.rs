use std::collections::{HashMap, HashSet};
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::math::DVec3;
use bevy::mesh::{MeshTag, VertexAttributeValues};
use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::{NoOriginShift, OriginShifted, TerrainWater, Tint};

use crate::support::{Game, HILLS, recipe, small_view};

/// Off every edge and diagonal of the lattice.
const SPOT: Vec2 = vec2(12.3, 7.45);

fn attribute<'a>(mesh: &'a Mesh, name: &str) -> &'a VertexAttributeValues {
    mesh.attributes().find(|(own, _)| own.name == name).unwrap().1
}

/// Does what the vertex shader does, and checks that chunks agree wherever they meet.
fn assert_watertight(game: &mut Game) {
    let (mut heights, mut edges) = (HashMap::new(), HashMap::new());
    let chunks = game.shown::<TerrainChunk>();
    for &chunk in &chunks {
        let (mesh, corner) = (game.mesh(chunk), game.get::<GlobalTransform>(chunk).translation());
        let side = game.get::<TerrainChunk>(chunk).mesh().side() as f32;
        let [nw, ne, sw, se] =
            game.get::<MeshTag>(chunk).0.to_le_bytes().map(|own| f32::from(own) / 255.0);
        let positions = attribute(mesh, "Vertex_Position").as_float3().unwrap();
        let VertexAttributeValues::Float32(parents) = attribute(mesh, "ParentHeight") else {
            panic!()
        };
        let mut place = |at: usize| {
            let [x, y, z] = positions[at];
            let share = nw.lerp(ne, x / side).lerp(sw.lerp(se, x / side), z / side);
            let (key, height) =
                ([(corner.x + x) as i32, (corner.z + z) as i32], y.lerp(parents[at], share));
            assert!(
                (*heights.entry(key).or_insert(height) - height).abs() < 1e-4,
                "a crack at {key:?}"
            );
            key
        };
        let Some(bevy::mesh::Indices::U16(indices)) = mesh.indices() else { panic!() };
        for &[a, b, c] in indices.as_chunks().0 {
            for (from, to) in
                [(a as usize, b as usize), (b as usize, c as usize), (c as usize, a as usize)]
            {
                let on_rim = |from: usize, to: usize| from == to && from.is_multiple_of(64);
                if on_rim(from % 65, to % 65) || on_rim(from / 65, to / 65) {
                    let (from, to) = (place(from), place(to));
                    *edges.entry((from.min(to), from.max(to))).or_insert(0) += 1;
                }
            }
        }
    }
    let areas: Vec<_> =
        chunks.iter().map(|&own| game.get::<TerrainChunk>(own).mesh().area()).collect();
    for ((from, to), uses) in edges {
        let middle = [0, 1].map(|axis| f64::from(from[axis] + to[axis]) / 2.0);
        let touching = areas.iter().filter(|area| area.contains(middle)).count();
        assert!(uses == 2 || (uses, touching) == (1, 1), "the edge {from:?} to {to:?} is open");
    }
}

#[test]
fn what_is_drawn_is_the_ground_that_is_asked_about() {
    let (mut game, ..) = Game::looking_at(HILLS);
    let height = game.ask(|ground| ground.height(vec3(SPOT.x, 0.0, SPOT.y))).unwrap();
    let drawn = game.drawn_heights(SPOT);
    assert!(drawn.len() == 1 && (drawn[0] - height).abs() < 1e-4, "{drawn:?} against {height}");
    let down = Ray3d::new(vec3(SPOT.x, 100.0, SPOT.y), Dir3::NEG_Y);
    let hit = game.ask(move |ground| ground.raycast_ground(down, 500.0)).unwrap();
    assert!(
        (hit.position.y - height).abs() < 1e-4 && (hit.distance - (100.0 - height)).abs() < 1e-3
    );
    assert_eq!(game.ask(|ground| ground.height(Vec3::NAN)), None);

    let shown = game.shown::<TerrainChunk>();
    let triangles: usize =
        shown.iter().map(|&chunk| game.mesh(chunk).indices().unwrap().len() / 3).sum();
    let stats = game.terrain().stats();
    assert_eq!((stats.triangles, stats.stream.chunks_shown), (triangles, shown.len()));
}

#[test]
fn no_frame_of_a_flight_has_a_crack_even_on_a_starved_budget() {
    let (mut game, terrain, camera) = Game::looking_at("[[noise]]\nwavelength = 30\noctaves = 3");
    game.get_mut::<TerrainSettings>(terrain).budget = Duration::from_millis(1);
    let mut tags = HashSet::new();
    for frame in 0..120 {
        game.get_mut::<Transform>(camera).translation += vec3(2.5, 0.0, 1.0);
        game.update();
        tags.extend(game.shown::<TerrainChunk>().iter().map(|&own| game.get::<MeshTag>(own).0));
        if frame % 12 == 0 {
            assert_watertight(&mut game);
        }
    }
    assert!(tags.len() > 16, "corners should be part of the way through morphing");
}

#[test]
fn a_tiny_budget_spreads_the_view_over_frames() {
    let (mut game, mut settings) = (Game::with(|_| {}), small_view());
    settings.budget = Duration::ZERO;
    settings.stream.prop_detail = 0.1;
    game.spawn((Terrain::from_recipe(recipe(HILLS)), settings));
    game.spawn(TerrainObserver);
    let mut chunks = 0;
    game.run_until(|game| {
        let before = std::mem::replace(&mut chunks, game.all::<TerrainChunk>().len());
        assert!(chunks <= before + 1, "{} meshes were made in one frame", chunks - before);
        game.terrain().is_complete().then_some(())
    });
    assert!(chunks > 20);
}

#[test]
fn entities_and_assets_do_not_pile_up_in_a_long_flight() {
    let (mut game, _, camera) = Game::looking_at(HILLS);
    game.world_mut().entity_mut(camera).insert((FloatingOrigin::new(500.0), CollisionObserver));
    let (mut peaks, mut chunk_entities) = (Vec::new(), HashSet::new());
    for _ in 0..5 {
        let mut peak = [0; 2];
        for _ in 0..16 {
            game.get_mut::<Transform>(camera).translation += vec3(128.0, 0.0, 64.0);
            game.settle();
            chunk_entities.extend(game.all::<TerrainChunk>());
            let counts =
                [game.all::<Transform>().len(), game.world().resource::<Assets<Mesh>>().len()];
            peak = [0, 1].map(|at| peak[at].max(counts[at]));
        }
        peaks.push(peak);
    }
    assert!((0..2).all(|at| peaks[4][at] < peaks[0][at] * 5 / 4), "entities and meshes: {peaks:?}");
    let stream = game.terrain().stats().stream;
    assert!(
        stream.chunks_built > 800 && chunk_entities.len() < 120,
        "{stream:?}, {}",
        chunk_entities.len()
    );

    let terrain = game.all::<Terrain>()[0];
    game.world_mut().despawn(terrain);
    game.run_until(|game| game.world().resource::<Assets<Mesh>>().is_empty().then_some(()));
    assert_eq!(game.all::<Transform>(), [camera]);
}

#[test]
fn props_stand_where_the_world_says() {
    let (mut game, ..) = Game::looking_at(HILLS);
    let entities: HashMap<_, _> = game
        .shown::<TerrainProp>()
        .into_iter()
        .map(|own| (game.get::<TerrainProp>(own).id, own))
        .collect();
    let props = game.ground().props(terrane::Area::around([10.0; 2], 150.0), None).unwrap();
    assert!(props.len() > 50);
    for prop in props {
        let at = game.get::<GlobalTransform>(entities[&prop.id]).translation();
        assert!(at.as_dvec3().distance(prop.position.into()) < 1e-3);
    }
    let meshes: HashSet<_> = entities.values().map(|&own| game.get::<Mesh3d>(own).id()).collect();
    assert!(
        meshes.len() <= 16,
        "two kinds of four variants, near and distant, should share meshes"
    );
}

#[cfg(feature = "render")]
#[test]
fn props_take_the_games_own_models() {
    let (mut game, terrain, _) = Game::looking_at(HILLS);
    let [near, distant] = [(); 2].map(|()| game.world_mut().add_asset::<Mesh>(Cuboid::default()));
    let mut look = PropLook::new(near.clone(), Handle::default());
    look.distant_mesh = Some(distant.clone());
    game.get_mut::<TerrainSettings>(terrain).distant_props = 5.0;
    game.world_mut()
        .entity_mut(terrain)
        .insert(PropLooks::default().with("tree", [look]).with("rock", []));
    game.settle();
    let (world, mut seen) = (game.ground(), HashSet::new());
    for prop in game.shown::<TerrainProp>() {
        let kind = &world.prop_kinds()[game.get::<TerrainProp>(prop).kind].name;
        let mesh = game.world().get::<Mesh3d>(prop).map(|own| own.id());
        let is_close =
            game.get::<GlobalTransform>(prop).translation().xz().distance(Vec2::splat(10.0)) < 45.0;
        assert!(!is_close || mesh != Some(distant.id()));
        seen.insert((kind.as_str(), mesh));
    }
    assert_eq!(
        seen,
        [("rock", None), ("tree", Some(near.id())), ("tree", Some(distant.id()))].into()
    );
}

#[test]
fn chunks_inherit_the_games_components() {
    #[derive(Component, Clone, Debug, PartialEq)]
    struct Team(u8);

    let (mut game, terrain, camera) = Game::looking_at(HILLS);
    game.inherit_from_terrain::<Team, TerrainChunk>();
    for team in [Some(Team(1)), Some(Team(2)), None] {
        match team.clone() {
            Some(team) => {
                game.world_mut().entity_mut(terrain).insert((team, RenderLayers::layer(3)))
            }
            None => game.world_mut().entity_mut(terrain).remove::<Team>(),
        };
        game.get_mut::<Transform>(camera).translation.x += 300.0;
        game.settle();
        for chunk in game.all::<TerrainChunk>() {
            assert_eq!(game.world().get::<Team>(chunk), team.as_ref());
        }
        for prop in game.all::<TerrainProp>() {
            assert_eq!(game.world().get::<Team>(prop), None);
            assert_eq!(game.get::<RenderLayers>(prop), &RenderLayers::layer(3));
        }
    }
}

#[test]
fn the_origin_follows_a_traveller_and_the_ground_stays_exact() {
    let (mut game, _, camera) = Game::looking_at(HILLS);
    game.listen::<OriginShifted>();
    game.insert_resource(TerrainOrigin(DVec3::new(1e9, 0.0, -1e9)));
    game.world_mut()
        .entity_mut(camera)
        .insert((FloatingOrigin::default(), Transform::from_xyz(3000.0, 9.0, 0.0)));
    let companion = game.spawn(Transform::from_xyz(3005.0, 1.0, 2.0));
    let fixed = game.spawn((Transform::IDENTITY, NoOriginShift));
    assert_eq!(game.next::<OriginShifted>().by, vec3(-3000.0, 0.0, 0.0));
    game.settle();
    let places = [camera, companion, fixed].map(|own| game.get::<Transform>(own).translation);
    assert_eq!(places, [vec3(0.0, 9.0, 0.0), vec3(5.0, 1.0, 2.0), Vec3::ZERO]);
    let truth = game.ground().height([1e9 + 3000.0 + f64::from(SPOT.x), -1e9 + f64::from(SPOT.y)]);
    let drawn = game.drawn_heights(SPOT);
    assert!(drawn.len() == 1 && (f64::from(drawn[0]) - truth.unwrap().unwrap()).abs() < 1e-4);
}

#[test]
fn a_tint_recolours_every_chunk_and_comes_off_again() {
    let (mut game, terrain, _) = Game::looking_at(HILLS);
    for tint in [Tint::Levels, Tint::Natural] {
        game.get_mut::<TerrainSettings>(terrain).tint = tint;
        game.settle();
        for chunk in game.all::<TerrainChunk>() {
            let own = game.get::<TerrainChunk>(chunk).mesh();
            let level = Tint::colour(own.level().into()).to_u8_array();
            let wanted = if tint == Tint::Levels { level } else { own.colours()[0] };
            assert_eq!(attribute(game.mesh(chunk), "Colour").get_bytes()[..4], wanted);
        }
    }
}

#[test]
fn water_rides_on_its_chunks_at_the_sea_level() {
    let (mut game, ..) = Game::looking_at(&format!("{HILLS}[water]\nsea_level = -1"));
    let wet = |game: &Game, chunk: &Entity| game.get::<TerrainChunk>(*chunk).mesh().has_water();
    let wet_chunks = game.shown::<TerrainChunk>().iter().filter(|own| wet(&game, own)).count();
    let waters = game.shown::<TerrainWater>();
    assert!(wet_chunks > 0 && waters.len() == wet_chunks);
    for water in waters {
        let corner = game.get::<GlobalTransform>(water).translation();
        let [triangle, ..] = game.mesh(water).triangles().unwrap().collect::<Vec<_>>()[..] else {
            panic!()
        };
        let points = triangle.vertices.map(|vertex| corner + vertex);
        assert!(points.iter().all(|point| (point.y + 1.0).abs() < 1e-3));
        assert!(
            game.ask(move |ground| points.iter().any(|&point| ground.water_depth(point) > 0.0))
        );
    }
}

#[test]
fn water_on_a_chunk_with_holes_follows_the_stitch() {
    let (mut game, ..) = Game::looking_at(&format!("{HILLS}[water]\nsea_level = 500"));
    for chunk in game.shown::<TerrainChunk>() {
        let mesh = game.get::<TerrainChunk>(chunk).mesh();
        let hole = Edit::CutHole { at: mesh.area().centre(), radius: mesh.side() / 16.0 };
        game.ground().apply(hole).unwrap();
    }
    game.settle();
    let mut stitched = 0;
    for water in game.shown::<TerrainWater>() {
        let chunk = game.get::<ChildOf>(water).parent();
        let [own, ground] = [water, chunk].map(|own| game.mesh(own).indices().unwrap().len());
        assert_eq!(own, ground);
        let plain = game.get::<TerrainChunk>(chunk).mesh().indices(default());
        stitched += usize::from(plain.shared().is_none() && plain.len() != ground);
    }
    assert!(stitched > 0);
}

#[test]
fn vertices_carry_the_weights_of_their_materials() {
    let rules = "[[material]]\nname = 'turf'\n[[material]]\nname = 'snow'\nheights = [2, 900]";
    let (mut game, ..) = Game::looking_at(&format!("{HILLS}{rules}"));
    let (world, mut seen) = (game.ground(), HashSet::new());
    for chunk in game.shown::<TerrainChunk>() {
        let (own, mesh) = (game.get::<TerrainChunk>(chunk).mesh(), game.mesh(chunk));
        let [weights, slots] = ["Weights", "Chunk"].map(|name| attribute(mesh, name).get_bytes());
        for at in (0..65 * 65).step_by(53).filter(|_| own.level() == 0) {
            let [x, _, z] =
                (DVec3::from(own.origin()) + Vec3::from(own.positions()[at]).as_dvec3()).to_array();
            for (material, weight) in world.ground([x, z]).unwrap().unwrap().materials {
                let slot = (0..8).filter(|&slot| usize::from(slots[12 * at + slot]) == material);
                let packed: f64 = slot.map(|slot| f64::from(weights[16 * at + slot])).sum();
                assert!((packed / 255.0 - weight).abs() < 0.02, "{packed} against {weight}");
                seen.insert(material);
            }
        }
    }
    assert_eq!(seen.len(), 2);
}
