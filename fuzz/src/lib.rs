//! What the targets share. Any input may be refused; none may panic, hang or exhaust memory.

pub mod patch;
pub mod texts;

use std::time::Duration;

use terrane::nav::{NavSettings, Navmesh, PathQuery};
use terrane::side::{self, Shape, Terrain};
use terrane::stage::Stage;
use terrane::{Area, Change, Edit, Files, Observer, OpenSettings, Recipe, Runtime, Simd};
use terrane::{Ray, Stream, StreamSettings, World};

pub fn alone() -> OpenSettings {
    let mut settings = OpenSettings::default();
    settings.runtime = Runtime::new(0, Simd::Auto).ok();
    settings
}

/// With the stage and the picture that the frozen recipes of format 2 name.
pub fn with_fixtures() -> OpenSettings {
    let picture = include_bytes!("../../crates/terrane/tests/fixtures/format-1.png");
    let mut settings = alone();
    settings.stages.push(Stage::new("swell", 1).field("crest", |_, _| 0.7));
    settings.files = Some(Files::from([("format-1.png".into(), picture[..].into())]));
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

/// Uses each kind of record in an [`edited_world`], since most are decoded only when they are needed.
pub fn read_everything(world: &World) {
    let all = Area::new([0.0; 2], [100.0, 90.0]);
    ask_underground(world);
    let _ = world.patch(all, 4.0);
    let _ = world.markers(all);
    world.anchors(all).into_iter().flatten().for_each(|anchor| drop(world.attached(anchor)));
    for structure in world.structures(all).into_iter().flatten() {
        let [x, y, z] = structure.position;
        let _ = world.raycast(&Ray::new([x, y + 9.0, z], [0.0, -1.0, 0.0], 20.0));
    }
    let _ = world.apply(Edit::Flow { seconds: 0.1 });
    if let Ok(mut nav) = Navmesh::new(world, NavSettings::default()) {
        let _ = nav.find_path(PathQuery::new([12.0, 58.0], [30.0, 58.0]));
    }
    let _ = world.region(all);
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

/// A small world with props, and materials to paint with.
pub fn small_world() -> World {
    world_with("")
}

fn world_with(keys: &str) -> World {
    let ground = "size = [100, 90]\nnoise = [{ amplitude = 2, octaves = 2 }]\nunderground = {}";
    let cover = "material = [{ name = 'grass' }]\nscatter = [{ prop = 'tree' }]";
    Recipe::from_toml(&format!("{ground}\n{cover}\n{keys}"))
        .and_then(|recipe| World::from_recipe_with(recipe, &with_fixtures()))
        .expect("a sound recipe")
}

/// The same, with every kind of edit.
pub fn edited_world() -> World {
    edited(small_world())
}

/// Its save has a record on every shelf.
pub fn world_to_save() -> World {
    let world = edited(world_with("simulation.cell = 10\nlayer = [{ file = 'format-1.png' }]"));
    world.keep_explored(1 << 20);
    world.set_data("key", Some(b"value")).expect("a short key");
    play(&world);
    world
}

fn edited(world: World) -> World {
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
