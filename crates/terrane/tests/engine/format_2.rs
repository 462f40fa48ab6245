//! The frozen files of save format 2 and generator 2, and the encoding of the edits that came with them.
//!
//! With `TERRANE_WRITE_FIXTURES=1` these tests first write the two saves, the region and `format-2.txt` again.
//! That must never be done once they are released.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Once;

use serde_json::Value;
use terrane::{
    Anchor, Area, Edit, MAX_COORDINATE, Marker, MarkerId, OpenSettings, Ray, Recipe, Simd,
    StructureId, World,
};

use crate::edits::appearance;
use crate::saves::place;
use crate::support::{loaded, lod, settings_for, swell};

const SHELVES: &str = "attached brick built cache cover data numbered plot reader recipe simulation source tile water";
const NEAR: Area = Area { min: [-700.0; 2], max: [700.0; 2] };

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn fixture(name: &str) -> Vec<u8> {
    static WRITTEN: Once = Once::new();
    if std::env::var_os("TERRANE_WRITE_FIXTURES").is_some() {
        WRITTEN.call_once(write_fixtures);
    }
    std::fs::read(path(name)).unwrap()
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

fn settings() -> OpenSettings {
    let mut settings = settings_for(1, Simd::Auto);
    settings.stages.push(swell());
    settings
}

/// Its picture is handed over by name, so that a save records no folder.
fn unedited(recipe: &str) -> World {
    let (mut settings, picture) = (settings(), std::fs::read(path("format-1.png")).unwrap());
    settings.files = Some([("format-1.png".into(), picture.into())].into());
    World::from_recipe_with(Recipe::from_toml(&text(recipe)).unwrap(), &settings).unwrap()
}

/// They use every shelf that holds edits, in any world with a material named `dirt`.
pub fn edits() -> Vec<Edit> {
    text("format-2.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// It also loses one of the recipe's bridges and one of its houses, if it has any.
fn edited(recipe: &str) -> World {
    let world = unedited(recipe);
    let own = world.structures(NEAR).unwrap();
    let first = |name: &str| own.iter().find(|structure| *structure.model_name == *name);
    let removals = ["bridge", "house"].into_iter().filter_map(first);
    for edit in removals.map(|own| Edit::RemoveStructure(own.id)).chain(edits()) {
        world.apply(edit).unwrap();
    }
    world
}

/// The one chunk that the saves keep.
fn explored(world: &World) -> Vec<[f32; 3]> {
    loaded(world, lod(&[], Some(1.0)), [32.0, 0.0, 32.0]).0.shown()[0].mesh.positions().into()
}

fn write_fixtures() {
    for name in ["format-2", "format-2-simulated"] {
        let (world, save) = (edited(&format!("{name}.toml")), path(&format!("{name}.terrane")));
        world.set_data("player", Some(b"Ada")).unwrap();
        world.keep_explored(1 << 20);
        explored(&world);
        let _ = std::fs::remove_file(&save);
        world.save_as(save).unwrap();
        if name == "format-2" {
            let region = world.region(Area::around([0.0; 2], MAX_COORDINATE)).unwrap();
            std::fs::write(path("region-2.bin"), region).unwrap();
            std::fs::write(path("format-2.txt"), survey(&world)).unwrap();
        }
    }
}

/// What generator 2 made, and what edits have left of its props and structures.
fn survey(world: &World) -> String {
    let (mut out, found) = (String::new(), world.features(NEAR).unwrap());
    let mut say = |line: String| writeln!(out, "{line}").unwrap();
    for [x, z] in [[-50.0, -50.0], [-50.0, 70.0], [0.0, 125.0], [333.3, -410.0], [1e9, -1e9]] {
        let (ground, depth) = (world.ground([x, z]).unwrap().unwrap(), world.water_depth([x, z]));
        say(format!("ground at {x}, {z}: {} under {} of water", ground.height, depth.unwrap()));
        say(format!("  biomes {:?}, materials {:?}", ground.biomes, ground.materials));
        let under = (1..12).map(|step| [x, ground.height - 1.5 * f64::from(step), z]);
        let names = under.map(|at| world.material_at(at).unwrap().map_or("air", |own| &own.name));
        say(format!("  over {}", Vec::from_iter(names).join(" ")));
    }
    let (sites, roads) = (world.sites(NEAR, None).unwrap(), world.site_roads(NEAR).unwrap());
    say(format!("{} reaches and {} lakes", found.rivers.len(), found.lakes.len()));
    sites.iter().for_each(|site| say(format!("site {} at {:?}", site.id, site.position)));
    roads.iter().for_each(|road| say(format!("road {} of {} points", road.id, road.points.len())));
    found.caves.iter().for_each(|cave| say(format!("cave {} at {:?}", cave.id, cave.mouth)));
    let structures = world.structures(NEAR).unwrap();
    structures
        .iter()
        .for_each(|own| say(format!("{} {} at {:?}", own.model_name, own.id, own.position)));
    for kind in ["tree", "reed"] {
        let props = world.props(Area::around([0.0; 2], 250.0), Some(kind)).unwrap();
        let sum = props.iter().fold(0, |sum, prop| sum ^ prop.id.to_bits());
        say(format!("{} of {kind}, whose ids come to {sum:x}", props.len()));
    }
    assert!(!sites.is_empty() && !roads.is_empty() && !found.caves.is_empty(), "{out}");
    out
}

/// Every value here follows from `format-2.jsonl` alone.
fn assert_has_the_edits(world: &World) {
    let millimetres = |height: Option<f64>| height.map(|own| (1000.0 * own).round() as i64);
    let heights = [[20.0; 2], [48.0; 2], [52.0, 12.0]].map(|at| world.height(at).unwrap());
    assert_eq!(heights.map(millimetres), [Some(30_000), Some(28_000), None]);
    let &[(painted, 1.0)] = &world.ground([12.0; 2]).unwrap().unwrap().materials[..] else {
        panic!("the paint is gone")
    };
    assert_eq!(world.materials()[painted].name, "dirt");
    let stain = world.patch(Area::around([20.0, 12.0], 1.0), 1.0).unwrap().colours[4];
    assert_eq!(stain[..3], [0xc8, 0xb0, 0x70]);

    let name_at = |at| world.material_at(at).unwrap().map(|own| own.name.as_str());
    let places = [[15.0, 24.0, 28.0], [25.0, 24.0, 28.0], [12.0, 34.0, 44.0], [22.0, 32.0, 44.0]];
    assert_eq!(places.map(name_at), [None, None, Some("dirt"), Some("rock")]);
    for (from, floor) in [([25.5, 24.0, 28.0], 22.0), ([22.0, 40.0, 44.0], 34.0)] {
        assert!((world.floor(from).unwrap().unwrap() - floor).abs() < 0.05);
    }
    let depths = world.patch(Area::around([48.0; 2], 8.0), 1.0).unwrap().water_depths;
    assert!((depths.iter().sum::<f32>() - 40.0).abs() < 0.5);

    let props = world.props(Area::new([6.0; 2], [58.0; 2]), None).unwrap();
    let mut listed = Vec::from_iter(props.iter().map(|own| (own.on_map(), own.scale)));
    listed.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert_eq!(listed, [([30.0, 8.0], 1.0), ([34.0, 8.0], 2.0)]);

    let [ramp, block, gone] = [1, 2, 3].map(|id| world.structure(StructureId::new(id)).unwrap());
    let (ramp, block) = (ramp.unwrap(), block.unwrap());
    assert_eq!((block.bounds, block.walkable), ([[43.0, 30.0, 29.0], [45.0, 33.0, 31.0]], false));
    assert_eq!((ramp.model.colours(), gone), (&[[200, 10, 30]][..], None));
    assert_eq!(world.model("ramp"), Some(ramp.model));
    let hit =
        world.raycast(&Ray::new([38.0, 50.0, 21.0], [0.0, -1.0, 0.0], 30.0)).unwrap().unwrap();
    assert_eq!((hit.structure, millimetres(Some(hit.position[1]))), (Some(ramp.id), Some(31_000)));

    let [Some(Marker::Link(link)), Some(Marker::Door(door)), Some(Marker::Zone(zone)), None] =
        [11, 12, 13, 14].map(|id| world.marker(MarkerId(id)))
    else {
        panic!("the markers are wrong")
    };
    assert_eq!((&*link.kind, link.to), ("ladder", [22.0, 34.0, 44.0]));
    assert_eq!((door.size, door.open_to), ([2.0, 3.0, 0.25], 5));
    assert_eq!((&*zone.name, zone.points[2]), ("fire", [8.0, 56.0]));

    let tree = Anchor::Prop("p169d3ef3_0_0_e000004d".parse().unwrap());
    let anchors = [Anchor::Structure(block.id), Anchor::Ground([9.0, 20.0]), tree];
    let data = anchors.map(|anchor| world.attached(anchor).unwrap().unwrap());
    assert_eq!(data, [vec![1, 2, 3], vec![4, 5], vec![6]]);
}

/// Opens a copy at `copy`, and also gives its format and its shelves.
fn open_save(name: &str, copy: &Path) -> (World, u8, String) {
    let bytes = fixture(name);
    std::fs::write(copy, &bytes).unwrap();
    let all =
        "SELECT group_concat(shelf, ' ') FROM (SELECT DISTINCT shelf FROM records ORDER BY 1)";
    let shelves = rusqlite::Connection::open(copy).unwrap().query_row(all, [], |row| row.get(0));
    (World::open_with(copy, &settings()).unwrap(), bytes[63], shelves.unwrap())
}

#[test]
fn the_frozen_saves_open_whole() {
    let unsimulated = SHELVES.replace(" simulation", "");
    for (name, expected) in [("format-2", &*unsimulated), ("format-2-simulated", SHELVES)] {
        let (_folder, copy) = place();
        let (saved, format, shelves) = open_save(&format!("{name}.terrane"), &copy);
        let replayed = edited(&format!("{name}.toml"));
        assert_eq!((format, &*shelves), (2, expected));
        assert!(explored(&saved) == explored(&replayed) && saved.stats().tiles_recalled == 1);
        assert_has_the_edits(&saved);
        assert_eq!(saved.data("player"), Some(b"Ada".into()));
        assert_eq!(saved.recipe(), replayed.recipe());
        assert!(appearance(&saved, [32.0; 2]) == appearance(&replayed, [32.0; 2]));
    }
}

#[test]
fn the_frozen_recipe_save_and_region_give_the_stated_world() {
    let stated = String::from_utf8(fixture("format-2.txt")).unwrap();
    let (_folder, copy) = place();
    let (saved, joiner) = (open_save("format-2.terrane", &copy).0, unedited("format-2.toml"));
    let region = fixture("region-2.bin");
    joiner.apply_region(&region).unwrap();
    assert_eq!((&region[..4], joiner.hash()), (&b"TRG\x02"[..], saved.hash()));
    assert!(saved.region(Area::around([0.0; 2], MAX_COORDINATE)).unwrap() == region);
    for world in [saved, joiner, edited("format-2.toml")] {
        assert_has_the_edits(&world);
        assert_eq!(survey(&world), stated);
    }
}

/// Each line has an edit as a person writes it, as JSON in full, and in postcard.
#[test]
fn edits_keep_their_encoding() {
    let mut variants = HashSet::new();
    for line in text("edits-2.tsv").lines() {
        let [typed, json, hex] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let binary = Vec::from_iter(hex.split(' ').map(|own| u8::from_str_radix(own, 16).unwrap()));
        let edit: Edit = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::from_str::<Edit>(typed).unwrap(), edit);
        assert_eq!(serde_json::to_value(&edit).unwrap(), json.parse::<Value>().unwrap());
        assert_eq!(postcard::to_stdvec(&edit).unwrap(), binary, "{json}");
        assert_eq!(postcard::from_bytes::<Edit>(&binary).unwrap(), edit);
        variants.insert(binary[0]);
    }
    // The first twelve are in `frozen/`. A variant past these would only lack its fields.
    assert_eq!(variants, HashSet::from_iter(12..32));
    assert_ne!(postcard::from_bytes::<Edit>(&[32]), Err(postcard::Error::DeserializeUnexpectedEnd));
}
