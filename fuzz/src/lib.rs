//! What the targets share. Any input may be refused; none may panic, hang or exhaust memory.

pub mod patch;
pub mod texts;

use std::time::Duration;

use terrane::side::{self, Shape, Terrain};
use terrane::{Area, Change, Edit, Files, Observer, OpenSettings, Recipe, Runtime, Simd};
use terrane::{Stream, StreamSettings, World};

pub fn alone() -> OpenSettings {
    let mut settings = OpenSettings::default();
    settings.runtime = Runtime::new(0, Simd::Auto).ok();
    settings
}

/// Opens `bytes` as a file of that name, under further keys of `[heightmap]`.
pub fn open_raster(name: &str, keys: &str, bytes: &[u8]) {
    open_among(&[(name, bytes)], keys);
}

/// Likewise for the first of some files, with the others beside it.
pub fn open_among(files: &[(&str, &[u8])], keys: &str) {
    let name = files[0].0;
    let recipe = Recipe::from_toml(&format!("scatter = []\n[heightmap]\nfile = '{name}'\n{keys}"));
    let mut settings = alone();
    settings.files =
        Some(files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect::<Files>());
    if let Ok(world) = recipe.and_then(|recipe| World::from_recipe_with(recipe, &settings)) {
        ask(&world);
    }
}

/// Whatever opens must have finite ground.
pub fn ask(world: &World) {
    let area = world.bounds().unwrap_or(Area::around([0.0; 2], 50.0));
    for point in [area.min, area.centre(), area.max] {
        if let Ok(Some(ground)) = world.ground(point) {
            assert!(ground.height.is_finite(), "{ground:?}");
            assert!(ground.normal.iter().all(|part| part.is_finite()), "{ground:?}");
        }
    }
}

/// Whatever was dug, only what is solid has a material, and a floor is never overhead.
pub fn ask_underground(world: &World) {
    for position in [[66.0, -1.0, 62.0], [75.0, -6.0, 66.0], [88.0, 9.0, 20.0]] {
        if let (Ok(is_solid), Ok(material)) =
            (world.is_solid(position), world.material_at(position))
        {
            assert!(is_solid || material.is_none());
        }
        assert!(world.floor(position).ok().flatten().is_none_or(|own| own < position[1] + 0.01));
    }
}

/// Also builds a mesh and a collider, lists props and digs.
pub fn play(world: &World) {
    ask(world);
    let mut settings = StreamSettings::default();
    (settings.lod_distances, settings.view_range) = (Some(Vec::new()), Some(world.spacing()));
    (settings.prop_detail, settings.volumes) = (0.0, true);
    let at = 30.0 * world.spacing();
    let _ = world.props(Area::around([30.0; 2], 1.0), None);
    let _ = world.apply(Edit::Raise { at: [at; 2], radius: 3.0 * world.spacing(), height: 1.0 });
    let Ok(mut stream) = Stream::new(world, settings) else { return };
    let _ = stream.add_observer(Observer::camera([at, 0.0, at]));
    for change in stream.update(Duration::MAX) {
        if let Change::AddChunk { mesh, .. } = change {
            assert!(mesh.positions().as_flattened().iter().all(|part| part.is_finite()));
        }
    }
}

/// Whatever opens must take edits, and survive a snapshot.
pub fn play_side(mut terrain: Terrain) {
    if terrain.size().iter().any(|&side| side > 1024) {
        return;
    }
    let _ = terrain.apply(side::Edit::carve(Shape::circle([40.0, 40.0], 15.0)));
    let _ = terrain.apply(side::Edit::Step { count: 3 });
    terrain.whole_outline(1.0, &mut side::Outline::default());
    terrain.fragments().for_each(|fragment| drop(fragment.convex_parts(1.0)));
    let copy = Terrain::from_snapshot(&terrain.snapshot()).expect("its own snapshot");
    assert_eq!(copy.hash(), terrain.hash());
}

/// A small world with props.
pub fn small_world() -> World {
    let recipe = "size = [100, 90]\nscatter = [{ prop = 'tree' }]\nnoise = [{ octaves = 2 }]";
    Recipe::from_toml(recipe)
        .and_then(|recipe| World::from_recipe_with(recipe, &alone()))
        .expect("a sound recipe")
}

/// The same, with every kind of edit.
pub fn edited_world() -> World {
    let world = small_world();
    for line in include_str!("../seeds/edits.jsonl").lines() {
        let _ = serde_json::from_str::<Edit>(line).map(|edit| world.apply(edit));
    }
    world
}

/// A small map with a fragment, and sand and water on the move.
pub fn edited_terrain() -> Terrain {
    let mut terrain = Terrain::empty([130, 100], side::Settings::default()).expect("a sound size");
    for line in include_str!("../seeds/edits.jsonl").lines() {
        let _ = serde_json::from_str::<side::Edit>(line).map(|edit| terrain.apply(edit));
    }
    assert!(terrain.fragments().len() > 0);
    terrain
}
