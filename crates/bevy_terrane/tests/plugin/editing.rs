use std::time::Duration;

use bevy::prelude::*;
use bevy_terrane::TerrainSaved;
use bevy_terrane::prelude::*;

use crate::support::{Game, HILLS, recipe, small_view};

const SPOT: Vec2 = vec2(12.3, 7.45);
const AT: [f64; 2] = [SPOT.x as f64, SPOT.y as f64];

fn drawn_height(game: &mut Game) -> f32 {
    let drawn = game.drawn_heights(SPOT);
    assert_eq!(drawn.len(), 1, "the ground should be drawn exactly once");
    drawn[0]
}

#[test]
fn a_crater_reaches_meshes_and_props_and_can_be_undone() {
    let (mut game, ..) = Game::looking_at(HILLS);
    game.listen::<TerrainEdited>();
    let (before, props) = (drawn_height(&mut game), game.shown::<TerrainProp>());
    game.send(EditTerrain::from(Edit::crater(AT, 30.0)));
    let removed = game.next::<TerrainEdited>().report.props_removed;
    game.settle();
    assert!((drawn_height(&mut game) - (before - 12.0)).abs() < 0.1);
    let left = game.shown::<TerrainProp>();
    assert!(!removed.is_empty() && left.len() == props.len() - removed.len());
    assert!(left.iter().all(|prop| props.contains(prop)), "the others should keep their entities");

    game.send(EditTerrain::Undo);
    game.settle();
    assert_eq!((drawn_height(&mut game), game.shown::<TerrainProp>().len()), (before, props.len()));
    game.send(EditTerrain::Redo);
    game.settle();
    assert!(drawn_height(&mut game) < before - 11.0);
}

#[test]
fn a_hole_as_wide_as_a_chunk_is_not_drawn() {
    let (mut game, ..) = Game::looking_at(HILLS);
    game.send(EditTerrain::from(Edit::CutHole { at: [32.0; 2], radius: 60.0 }));
    game.settle();
    assert!(game.drawn_heights(SPOT).is_empty());
    game.send(EditTerrain::Undo);
    game.settle();
    assert_eq!(game.drawn_heights(SPOT).len(), 1);
}

#[test]
fn a_save_names_the_edits_that_another_program_overwrote() {
    let folder = tempfile::tempdir().unwrap();
    let [slot, copy] = ["slot.terrane", "copy.terrane"].map(|name| folder.path().join(name));
    let other = terrane::World::from_recipe(recipe(HILLS)).unwrap();
    other.apply(Edit::crater([9000.0; 2], 5.0)).unwrap();
    other.save_as(&slot).unwrap();
    let (mut game, mut settings) = (Game::with(|_| {}), small_view());
    settings.open.memory.edits = 0;
    game.listen::<TerrainSaved>();
    game.spawn((Terrain::open(&slot), settings));
    game.settle();
    other.apply(Edit::crater([9000.0; 2], 5.0)).unwrap();
    other.save().unwrap();

    game.send(SaveTerrain::To(copy));
    let lost = game.next::<TerrainSaved>().lost_areas;
    assert!(lost.iter().any(|area| area.contains([9000.0; 2])));
    game.send(SaveTerrain::InPlace);
    assert_eq!(game.next::<TerrainSaved>().lost_areas, []);
}

#[test]
fn refusals_are_reported_and_change_nothing() {
    let mut game = Game::with(|_| {});
    game.send(EditTerrain::from(Edit::crater(AT, 5.0)));
    assert!(game.next::<TerrainFailed>().reason.contains("no open terrain"));
    let missing = game.spawn(Terrain::open("missing.terrane"));
    assert!(game.next::<TerrainFailed>().reason.contains("missing.terrane"));
    assert!(!game.terrain().is_opening());
    game.world_mut().despawn(missing);

    game.spawn(Terrain::from_recipe(recipe(HILLS)));
    game.settle();
    let hash = game.ground().hash();
    game.send(EditTerrain::from(Edit::crater(AT, f64::NAN)));
    assert!(game.next::<TerrainFailed>().reason.contains("radius"));
    game.send(SaveTerrain::InPlace);
    assert!(game.next::<TerrainFailed>().reason.contains("no save yet"));
    assert_eq!(game.ground().hash(), hash);
}

#[test]
fn the_view_never_blanks_while_the_recipe_changes_and_edits_ride_along() {
    let (mut game, terrain, _) = Game::looking_at(HILLS);
    game.get_mut::<TerrainSettings>(terrain).budget = Duration::from_millis(3);
    let (raised, before) =
        (format!("{HILLS}[[biome]]\nheight = 40\nnoise = []"), drawn_height(&mut game));
    let lower = || EditTerrain::from(Edit::Lower { at: AT, radius: 40.0, depth: 2.0 });
    game.send(lower());
    game.get_mut::<Terrain>(terrain).set_recipe(recipe(&raised));
    let (props, mut frames) = (game.shown::<TerrainProp>().len(), 0);
    game.run_until(|game| {
        frames += 1;
        if frames == 3 {
            assert!(game.terrain().is_opening());
            game.send(lower());
        }
        drawn_height(game);
        assert!(game.shown::<TerrainProp>().len() >= props * 3 / 4);
        game.terrain().is_complete().then_some(())
    });
    assert!((drawn_height(&mut game) - (before + 36.0)).abs() < 0.05);
    game.send(EditTerrain::Undo);
    game.send(EditTerrain::Undo);
    game.settle();
    assert_eq!(game.ground().hash(), terrane::World::from_recipe(recipe(&raised)).unwrap().hash());
}

#[test]
fn a_recipe_that_would_lose_the_edits_is_refused() {
    let (mut game, terrain, _) = Game::looking_at(HILLS);
    game.send(EditTerrain::from(Edit::crater(AT, 5.0)));
    game.settle();
    let hash = game.ground().hash();
    game.get_mut::<Terrain>(terrain).set_recipe(recipe(&format!("spacing = 2\n{HILLS}")));
    assert!(game.next::<TerrainFailed>().reason.contains("spacing"));
    game.get_mut::<TerrainSettings>(terrain).stream.detail = -1.0;
    assert!(game.next::<TerrainFailed>().reason.contains("detail"));
    game.settle();
    assert_eq!(game.ground().hash(), hash);
    drawn_height(&mut game);
}

#[test]
fn a_save_holds_early_edits_and_outlives_a_change_of_recipe() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut game) = (folder.path().join("slot.terrane"), Game::with(|_| {}));
    game.listen::<TerrainSaved>();
    let terrain = game.spawn((Terrain::from_recipe(recipe(HILLS)), small_view()));
    game.send(EditTerrain::from(Edit::crater(AT, 5.0)));
    game.settle();
    game.ground().set_data("player", Some(b"here")).unwrap();
    game.send(SaveTerrain::To(path.clone()));
    assert_eq!(game.next::<TerrainSaved>().path, path);
    let reseeded = recipe(&format!("seed = 9\n{HILLS}"));
    game.get_mut::<Terrain>(terrain).set_recipe(reseeded.clone());
    game.settle();
    game.send(SaveTerrain::InPlace);
    game.next::<TerrainSaved>();

    let twin = terrane::World::from_recipe(reseeded).unwrap();
    game.world_mut().entity_mut(terrain).insert(Terrain::open(&path));
    game.settle();
    let depth = twin.height(AT).unwrap().unwrap() - game.ground().height(AT).unwrap().unwrap();
    assert!((depth - 2.0).abs() < 0.1, "the crater is {depth} m deep");
    assert_eq!(game.ground().data("player").unwrap(), b"here");
}
