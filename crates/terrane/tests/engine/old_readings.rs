//! A save decodes its source files again, so it must be read by the reader that made it.

use std::collections::BTreeMap;
use std::path::Path;

use terrane::{Edit, OpenSettings, Recipe, World};

use crate::surveys::fixture;

/// What release 0.1.0 said of a save.
#[derive(serde::Deserialize)]
struct Answer {
    hash: String,
    size: [f64; 2],
    /// As `[x, z, height]`.
    points: Vec<[f64; 3]>,
}

fn format_of(save: &Path) -> i64 {
    let file = rusqlite::Connection::open(save).unwrap();
    file.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

/// From its recipe and its sources, with no edits.
fn unedited(world: &World) -> World {
    let mut settings = OpenSettings::default();
    settings.files =
        Some(world.sources().iter().map(|own| (own.path().into(), own.bytes().unwrap())).collect());
    World::from_recipe_with(
        Recipe::from_toml(&world.recipe().to_toml().unwrap()).unwrap(),
        &settings,
    )
    .unwrap()
}

/// `reader-1.zip` holds the saves that release 0.1.0 made, each with one crater, from the files of
/// `fixtures/surveys` and from EXR, PNG and raw files that it misread. It must never be made again.
#[test]
fn saves_from_misread_files_keep_their_ground_and_their_format() {
    let folder = tempfile::tempdir().unwrap();
    let packed = std::fs::File::open(fixture("../reader-1.zip")).unwrap();
    zip::ZipArchive::new(packed).unwrap().extract(folder.path()).unwrap();
    let answers: BTreeMap<String, Answer> =
        serde_json::from_slice(&std::fs::read(folder.path().join("answers.json")).unwrap())
            .unwrap();
    assert_eq!(answers.len(), 40);
    for (name, answer) in answers {
        let check = |world: &World| {
            assert_eq!(world.bounds().unwrap().size(), answer.size, "{name}");
            for &[x, z, height] in &answer.points {
                assert_eq!(world.height([x, z]).unwrap().unwrap() as f32, height as f32, "{name}");
            }
            assert_eq!(format!("{:016x}", world.hash()), answer.hash, "{name}");
        };
        let world = World::open(folder.path().join(&name)).unwrap();
        check(&world);
        let source = fixture(name.trim_end_matches(".terrane"));
        let again = unedited(&world);
        if source.exists() {
            let was_read_well =
                ["utm.", "nad27-", "bands-"].iter().any(|start| name.starts_with(start));
            assert_eq!(
                again.hash() == World::open(source).unwrap().hash(),
                was_read_well,
                "{name}"
            );
        }
        again.take_over_from(&world).unwrap();
        for (world, copy) in [(again, "again"), (world, "copy")] {
            let copy = folder.path().join(format!("{copy}-{name}"));
            world.save_as(&copy).unwrap();
            drop(world);
            check(&World::open(&copy).unwrap());
            assert_eq!(format_of(&copy), 1, "{name}");
        }
    }
}

#[test]
fn a_new_save_is_format_2_only_if_the_release_would_read_it_differently() {
    let folder = tempfile::tempdir().unwrap();
    for (name, nodata, format) in [
        ("utm.tif", None, 1),
        ("nad27-degrees.tif", None, 1),
        ("utm.tif", Some(500.0), 2),
        ("feet-by-code.tif", None, 2),
        ("min-is-white.tif", None, 2),
        ("mask-beside.tif", None, 2),
        ("world-file.tif", None, 2),
        ("auxiliary.png", None, 2),
        ("esri.bil", None, 2),
        ("points.xyz", None, 2),
    ] {
        let mut settings = OpenSettings::default();
        settings.nodata = nodata;
        let world = World::open_with(fixture(name), &settings).unwrap();
        world.apply(Edit::Raise { at: [50.0; 2], radius: 30.0, height: 4.0 }).unwrap();
        // One slot, so that each save also replaces one of the other format.
        let (area, hash, slot) =
            (world.bounds().unwrap(), world.hash(), folder.path().join("a.terrane"));
        let (ground, recipe) = (world.patch(area, 5.0), world.recipe().clone());
        world.save_as(&slot).unwrap();
        drop(world);
        assert_eq!(format_of(&slot), format, "{name}");
        let opened = World::open(&slot).unwrap();
        assert!(opened.hash() == hash && opened.patch(area, 5.0) == ground, "{name}");
        assert_eq!(opened.recipe(), &recipe);
    }
}
