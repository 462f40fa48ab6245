use std::path::Path;

use bevy::prelude::*;
use bevy_terrane::prelude::*;

use crate::support::{Game, small_view};

fn watching(folder: &Path) -> Game {
    let file_path = folder.to_string_lossy().into();
    let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
    let mut game = Game::with(|app| _ = app.add_plugins(assets));
    game.listen::<TerrainOpened>();
    game
}

fn write_grey(path: &Path, level: u8) {
    image::GrayImage::from_pixel(65, 65, [level].into()).save(path).unwrap();
}

fn reaches(game: &mut Game, height: f32) {
    game.run_until(|game| {
        let drawn = game.drawn_heights(vec2(12.3, 7.45));
        (drawn.len() == 1 && (drawn[0] - height).abs() < 0.01).then_some(())
    });
}

#[test]
fn recipes_and_their_pictures_reload_and_a_broken_one_keeps_the_world() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("worlds/maps")).unwrap();
    let [recipe, picture] =
        ["worlds/a.toml", "worlds/maps/a.png"].map(|own| folder.path().join(own));
    let text = |top: &str| format!("[heightmap]\nfile = 'maps\\a.png'\nheight_range = [0, {top}]");
    write_grey(&picture, 51);
    std::fs::write(&recipe, text("100")).unwrap();
    let mut game = watching(folder.path());
    let handle = game.world().load_asset("worlds/a.toml");
    game.spawn((Terrain::new(handle), small_view()));
    game.spawn(TerrainObserver);
    reaches(&mut game, 20.0);

    std::fs::write(&recipe, text("200")).unwrap();
    reaches(&mut game, 40.0);
    write_grey(&picture, 102);
    reaches(&mut game, 80.0);

    std::fs::write(&recipe, text("'high'")).unwrap();
    let reason = game.next::<TerrainFailed>().reason;
    assert!(reason.contains("a.toml") && reason.contains("line 3"), "{reason}");
    reaches(&mut game, 80.0);
    std::fs::write(&recipe, text("50")).unwrap();
    reaches(&mut game, 20.0);

    std::fs::write(&picture, "not a picture").unwrap();
    game.run_until(|game| {
        game.heard::<TerrainFailed>().into_iter().find(|own| own.reason.contains("a.png"))
    });
    reaches(&mut game, 20.0);
}

#[test]
fn the_world_file_beside_an_asset_gives_its_size() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    write_grey(&folder.path().join("maps/a.png"), 9);
    std::fs::write(folder.path().join("maps/a.pgw"), "3 0 0 -3 500000 5000000").unwrap();
    std::fs::write(folder.path().join("a.toml"), "[heightmap]\nfile = 'maps/a.png'").unwrap();
    for name in ["maps/a.png", "a.toml"] {
        let mut game = watching(folder.path());
        let handle = game.world().load_asset(name);
        game.spawn(Terrain::new(handle));
        game.next::<TerrainOpened>();
        assert_eq!(game.ground().bounds().unwrap().size(), [192.0; 2]);
    }
}

#[test]
fn a_picture_is_an_asset_of_either_kind() {
    let folder = tempfile::tempdir().unwrap();
    write_grey(&folder.path().join("map.png"), 9);
    write_grey(&folder.path().join("sprite.png"), 9);
    let mut game = watching(folder.path());
    let (map, sprite) = (game.world().load_asset("map.png"), game.world().load_asset("sprite.png"));
    game.spawn(Terrain::new(map));
    let side = game.spawn(SideSource(sprite));
    game.next::<TerrainOpened>();
    assert_eq!(game.ground().bounds().unwrap().size(), [64.0; 2]);
    let solid =
        |game: &mut Game| game.world().get::<SideTerrain>(side).map(|map| map.solid_count());
    assert_eq!(game.run_until(solid), 65 * 65);
    image::GrayImage::new(10, 20).save(folder.path().join("sprite.png")).unwrap();
    game.run_until(|game| solid(game).filter(|&count| count == 200));
}

#[test]
fn a_missing_recipe_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = watching(folder.path());
    let handle = game.world().load_asset("missing.toml");
    game.spawn(Terrain::new(handle));
    assert!(game.next::<TerrainFailed>().reason.contains("missing.toml"));
    assert!(!game.terrain().is_opening());
}
