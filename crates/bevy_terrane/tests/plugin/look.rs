//! The look's entities and assets, with Bevy's renderer but no adapter.

use std::collections::HashSet;

use bevy::camera::visibility::RenderLayers;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::settings::WgpuSettings;
use bevy_terrane::prelude::*;
use bevy_terrane::{Quality, TerrainSun, TerrainVolume};

use crate::support::{Game, HILLS, recipe, small_view};

fn no_adapter(assets: AssetPlugin) -> Game {
    Game::rendering(WgpuSettings { backends: None, ..default() }, assets)
}

fn low() -> TerrainLook {
    let mut look = TerrainLook::default();
    look.quality = Quality::Low;
    look
}

fn looking_at(text: &str) -> (Game, Entity, Entity) {
    let mut game = no_adapter(default());
    let terrain = game.spawn((Terrain::from_recipe(recipe(text)), small_view(), low()));
    let camera = game.spawn((TerrainObserver, Transform::from_xyz(10.0, 6.0, 10.0)));
    game.refine();
    (game, terrain, camera)
}

#[test]
fn a_flight_with_edits_shares_sixteen_grids_and_piles_nothing_up() {
    let (mut game, terrain, camera) = looking_at(HILLS);
    game.world_mut().entity_mut(camera).insert(FloatingOrigin::new(300.0));
    game.world_mut().entity_mut(terrain).insert(RenderLayers::layer(2));
    let (mut grids, mut peaks) = (HashSet::new(), [[0; 3]; 3]);
    for step in 0..24 {
        game.get_mut::<Transform>(camera).translation += vec3(128.0, 0.0, 64.0);
        let here = game
            .world()
            .resource::<TerrainOrigin>()
            .on_map(game.get::<Transform>(camera).translation);
        game.send(EditTerrain::from(Edit::crater(here, 9.0)));
        game.refine();
        grids.extend(game.shown::<TerrainChunk>().iter().map(|&own| game.get::<Mesh3d>(own).id()));
        let counts = [
            game.all::<Transform>().len(),
            game.world().resource::<Assets<Mesh>>().len(),
            game.terrain().stats().texture_bytes,
        ];
        peaks[step / 8] = [0, 1, 2].map(|at| peaks[step / 8][at].max(counts[at]));
        assert!(
            game.all::<Mesh3d>()
                .iter()
                .all(|&own| game.get::<RenderLayers>(own) == &RenderLayers::layer(2))
        );
    }
    assert!((2..=16).contains(&grids.len()), "{}", grids.len());
    assert!((0..3).all(|at| peaks[2][at] < peaks[0][at] * 5 / 4), "{peaks:?}");

    game.world_mut().despawn(terrain);
    game.update();
    assert_eq!(game.all::<Transform>(), [camera]);
    game.spawn((Terrain::from_recipe(recipe(HILLS)), small_view(), low()));
    game.refine();
    assert!(game.terrain().stats().impostors > 100);
}

#[test]
fn every_tree_keeps_its_entity_and_only_near_ones_have_meshes() {
    let (mut game, terrain, camera) = looking_at(HILLS);
    let world = game.ground();
    let tree = world.prop_kinds().iter().position(|kind| kind.name == "tree").unwrap();
    let farthest_mesh = |game: &mut Game| {
        let (eye, mut farthest, mut nearest_bare) =
            (game.get::<Transform>(camera).translation, 0.0_f32, f32::MAX);
        for prop in game
            .shown::<TerrainProp>()
            .into_iter()
            .filter(|&own| game.get::<TerrainProp>(own).kind == tree)
        {
            let distance = game.get::<GlobalTransform>(prop).translation().distance(eye);
            match game.world().get::<Mesh3d>(prop) {
                Some(_) => farthest = farthest.max(distance),
                None => nearest_bare = nearest_bare.min(distance),
            }
        }
        // A mesh dissolves at 4.5 of its heights on the lowest quality.
        assert!(nearest_bare > 4.5 * 10.0 && nearest_bare < 250.0, "{nearest_bare}");
        farthest
    };
    for _ in 0..30 {
        game.get_mut::<Transform>(camera).translation.x += 5.0;
        game.update();
        assert!(farthest_mesh(&mut game) < 75.0);
    }
    game.get_mut::<TerrainLook>(terrain).quality = Quality::Medium;
    game.refine();
    assert!(farthest_mesh(&mut game) > 90.0);

    let before = game.terrain().stats().impostors;
    let felled = world.nearest_prop([260.0, 10.0], 100.0, Some("tree")).unwrap().unwrap();
    game.send(EditTerrain::from(Edit::RemoveProp(felled.id)));
    game.refine();
    assert_eq!(game.terrain().stats().impostors, before - 1);
    game.world_mut().entity_mut(terrain).insert(PropLooks::default().with("tree", []));
    game.refine();
    assert_eq!(game.terrain().stats().impostors, 0);
}

#[test]
fn props_that_are_given_a_standard_material_get_meshes_for_one_near_and_far() {
    let mut game = no_adapter(default());
    game.add_observer(|added: On<Add, TerrainProp>, mut commands: Commands| {
        commands.entity(added.entity).insert(MeshMaterial3d::<StandardMaterial>::default());
    });
    game.spawn((Terrain::from_recipe(recipe(HILLS)), small_view(), low()));
    let camera = game.spawn(TerrainObserver);
    for x in [0.0, 120.0] {
        game.get_mut::<Transform>(camera).translation.x = x;
        game.settle();
        for prop in game.shown::<TerrainProp>() {
            assert!(game.mesh(prop).contains_attribute(Mesh::ATTRIBUTE_NORMAL));
        }
    }
}

#[test]
fn structures_that_are_given_a_standard_material_share_a_mesh_for_one() {
    let (mut game, ..) = looking_at("[[biome]]\nnoise = []");
    for x in [0.0, 5.0, 10.0] {
        let new = terrane::NewStructure::cuboid([x, 0.0, 0.0], [1.0; 3]);
        game.send(EditTerrain::from(Edit::AddStructure(new)));
    }
    game.settle();
    let all = game.shown::<TerrainStructure>();
    for &own in &all[1..] {
        game.world_mut().entity_mut(own).insert(MeshMaterial3d::<StandardMaterial>::default());
    }
    game.update();
    let is_plain = |&own: &Entity| game.mesh(own).contains_attribute(Mesh::ATTRIBUTE_NORMAL);
    assert_eq!(Vec::from_iter(all.iter().map(is_plain)), [false, true, true]);
    assert_eq!(game.get::<Mesh3d>(all[1]), game.get::<Mesh3d>(all[2]));
}

#[test]
fn a_view_is_refined_under_a_moving_sun_and_beyond_the_edge_of_its_world() {
    let (mut game, mut sky) = (no_adapter(default()), TerrainSky::default());
    sky.day_length = 30.0;
    game.spawn((
        Terrain::from_recipe(recipe(&format!("size = [200, 200]\n{HILLS}"))),
        small_view(),
        low(),
    ));
    let camera = game.spawn((
        Camera3d::default(),
        TerrainObserver,
        sky,
        Transform::from_xyz(9000.0, 0.0, 0.0),
    ));
    game.refine();
    game.get_mut::<Transform>(camera).translation.x = 100.0;
    game.refine();
    assert!(game.terrain().stats().impostors > 10);
}

#[test]
fn a_sky_brings_its_sun_moves_it_and_takes_it_away() {
    let mut game = no_adapter(default());
    let mut sky = TerrainSky::at(6.5);
    sky.day_length = 2.0;
    let camera = game.spawn((Camera3d::default(), sky));
    let sun = game.run_until(|game| game.all::<TerrainSun>().pop());
    assert!(game.get::<Transform>(sun).back().x > 0.9, "it rises in the east");
    (0..52).for_each(|_| game.update());
    assert!(
        game.get::<Transform>(sun).back().x < -0.9
            && game.get::<DirectionalLight>(sun).illuminance > 0.0
    );
    game.world_mut().entity_mut(camera).remove::<TerrainSky>();
    game.update();
    assert_eq!((game.all::<Transform>(), game.all::<DistanceFog>()), (vec![camera], vec![]));
}

#[test]
fn art_that_an_asset_lacks_is_reported_and_the_world_opens() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.toml"),
        format!("{HILLS}[[prop]]\nname = 'tree'\nmesh = 'oak.glb'"),
    )
    .unwrap();
    let mut game =
        no_adapter(AssetPlugin { file_path: folder.path().to_string_lossy().into(), ..default() });
    let handle = game.world().load_asset("a.toml");
    game.spawn((Terrain::new(handle), small_view(), low()));
    game.spawn(TerrainObserver);
    let reason = game.next::<TerrainFailed>().reason;
    assert!(reason.contains("oak.glb") && reason.contains("not found"), "{reason}");
    game.refine();
    assert!(game.terrain().stats().impostors > 100);
}

#[test]
fn the_look_shows_a_tunnel_and_colliders_stay_whole_until_they_are_asked_for() {
    let (mut game, terrain, camera) = looking_at("[[biome]]\nheight = 5\nnoise = []");
    game.inherit_from_terrain::<NotShadowCaster, TerrainChunk>();
    game.world_mut()
        .entity_mut(camera)
        .insert((CollisionObserver, Transform::from_xyz(50.0, 8.0, 30.0)));
    game.send(EditTerrain::from(crate::volumes::tunnel()));
    let counts = |game: &mut Game| {
        game.update();
        game.settle();
        let tiles = game.all::<GroundCollider>();
        let holes = tiles.iter().map(|&own| game.get::<GroundCollider>(own).holes().len()).sum();
        [game.shown::<TerrainVolume>().len(), game.all::<VolumeCollider>().len(), holes]
            .map(|own| own > 0)
    };
    assert_eq!(counts(&mut game), [true, false, false]);
    game.get_mut::<TerrainSettings>(terrain).draw_volumes = false;
    assert_eq!(counts(&mut game), [false; 3]);
    game.get_mut::<TerrainSettings>(terrain).stream.volumes = true;
    assert_eq!(counts(&mut game), [true; 3]);

    for casts in [true, false] {
        let volumes = game.shown::<TerrainVolume>();
        assert!(
            volumes.iter().all(|&own| game.world().get::<NotShadowCaster>(own).is_none() == casts)
        );
        game.world_mut().entity_mut(terrain).insert(NotShadowCaster);
        (0..2).for_each(|_| game.update());
    }
}
