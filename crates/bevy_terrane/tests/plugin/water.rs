//! Water that flows.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_terrane::TerrainWater;
use bevy_terrane::prelude::*;

use crate::support::{Game, recipe};

const PLAIN: &str = "[[biome]]\nheight = 5\nnoise = []";

/// 2 m deep, across the border of two chunks.
fn trench() -> Edit {
    let points = vec![[-12.0, 20.0], [12.0, 20.0]];
    Edit::Level(terrane::Level { points, width: 4.0, height: Some(3.0), ..default() })
}

#[test]
fn poured_water_runs_along_a_trench_replaces_no_chunk_and_replays_elsewhere() {
    let (mut game, terrain, _) = Game::looking_at(PLAIN);
    game.listen::<TerrainEdited>();
    game.send(EditTerrain::from(trench()));
    game.settle();
    let meshes = |game: &mut Game| {
        HashSet::from_iter(
            game.shown::<TerrainChunk>().iter().map(|&own| (own, game.get::<Mesh3d>(own).id())),
        )
    };
    let ground: HashSet<_> = meshes(&mut game);
    game.send(EditTerrain::from(Edit::Pour { at: [10.0, 20.0], volume: 80.0 }));
    game.settle();
    let far_depth = |game: &mut Game| game.ask(|ground| ground.water_depth(vec3(-10.0, 0.0, 20.0)));
    assert!(far_depth(&mut game) == 0.0 && !game.shown::<TerrainWater>().is_empty());

    game.world_mut().entity_mut(terrain).insert(WaterFlow::new(20.0));
    game.run_until(|game| (far_depth(game) > 0.2).then_some(()));
    game.get_mut::<WaterFlow>(terrain).speed = 0.0;
    game.update();
    game.settle();
    let (world, mut wet) = (game.ground(), 0);
    for water in game.shown::<TerrainWater>() {
        let corner = game.get::<GlobalTransform>(water).translation();
        let positions = game.mesh(water).attribute(Mesh::ATTRIBUTE_POSITION).unwrap();
        for point in positions.as_float3().unwrap().iter().map(|&own| corner + Vec3::from(own)) {
            let depth = world.water_depth([point.x.into(), point.z.into()]).unwrap() as f32;
            if depth > 0.05 && point.z == 20.0 && point.x.abs() < 12.0 {
                assert!((point.y - 3.0 - depth).abs() < 0.01, "{point} over {depth}");
                wet += 1;
            }
        }
    }
    assert!(wet >= 20, "{wet}");
    assert_eq!(meshes(&mut game), ground);

    let replica = terrane::World::from_recipe(recipe(PLAIN)).unwrap();
    game.heard::<TerrainEdited>().iter().for_each(|own| _ = replica.apply(&own.edit).unwrap());
    assert_eq!(replica.hash(), world.hash());
    game.send(EditTerrain::Undo);
    game.settle();
    assert_eq!(game.all::<TerrainWater>(), []);
}
