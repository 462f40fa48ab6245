use bevy::prelude::*;
use bevy_terrane::prelude::*;
use bevy_terrane::{MapDrawn, TerrainMap};
use terrane::Area;
use terrane::map::{Map, MapSettings};

use crate::support::{Game, HILLS, recipe};

/// Waits for the next map, which must be the library's.
#[track_caller]
fn redraws(game: &mut Game, entity: Entity) -> Map {
    let drawn = game.next::<MapDrawn>();
    let TerrainMap { settings, image, .. } = game.get::<TerrainMap>(entity).clone();
    let map = Map::draw(&game.ground(), settings).unwrap();
    let image = game.world().resource::<Assets<Image>>().get(&image).unwrap();
    assert_eq!((drawn.map, drawn.area, image.size().to_array()), (entity, settings.area, map.size));
    assert!(image.data.as_ref() == Some(&map.rgba));
    map
}

fn stays_quiet(game: &mut Game) {
    for _ in 0..100 {
        game.update();
        std::thread::sleep(std::time::Duration::from_millis(3));
    }
    assert!(game.heard::<MapDrawn>().is_empty() && game.heard::<TerrainFailed>().is_empty());
}

#[test]
fn a_map_follows_its_settings_near_edits_and_the_recipe() {
    let mut game =
        Game::with(|app| _ = app.add_plugins(AssetPlugin::default()).init_asset::<Image>());
    game.listen::<MapDrawn>();
    let image = game.world().resource::<Assets<Image>>().reserve_handle();
    let settings = MapSettings::new(Area::new([-40.0, 0.0], [40.0, 40.0]), 40);
    let entity = game.spawn(TerrainMap::new(settings, image));
    let terrain = game.spawn(Terrain::from_recipe(recipe(HILLS)));
    let first = redraws(&mut game, entity);

    game.send(EditTerrain::from(Edit::crater([5000.0, 0.0], 8.0)));
    game.send(EditTerrain::from(Edit::Attach {
        to: terrane::Anchor::Ground([0.0, 20.0]),
        data: Some(vec![1]),
    }));
    stays_quiet(&mut game);
    game.ground().apply(Edit::crater([0.0, 20.0], 8.0)).unwrap();
    assert!(redraws(&mut game, entity) != first);
    game.send(EditTerrain::Undo);
    assert!(redraws(&mut game, entity) == first);
    game.get_mut::<Terrain>(terrain).set_recipe(recipe(&format!("seed = 9\n{HILLS}")));
    assert!(redraws(&mut game, entity) != first);

    game.get_mut::<TerrainMap>(entity).settings.area.max[0] = f64::NAN;
    assert!(game.next::<TerrainFailed>().reason.contains("not finite"));
    stays_quiet(&mut game);
    game.get_mut::<TerrainMap>(entity).settings.area.max[0] = -20.0;
    assert_eq!(redraws(&mut game, entity).size, [20, 40]);
}
