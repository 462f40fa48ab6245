//! Bringing another machine, or another recipe, into step.

use std::path::Path;

use terrane::{Area, Edit, ErrorKind, MAX_COORDINATE, NewProp, OpenSettings, Recipe, World};

use crate::edits::{FLAT, WOODS, any_edit, appearance};
use crate::saves::{cramped, place};
use crate::support::{Random, world};

const EVERYWHERE: Area = Area { min: [-MAX_COORDINATE; 2], max: [MAX_COORDINATE; 2] };

fn dug(world: World) -> World {
    world.apply(Edit::crater([20.0; 2], 15.0)).unwrap();
    world
}

/// A world of a heightmap and a picture that drapes it, with one pixel of each as given.
fn pictured(folder: &Path, name: &str, pixels: [u8; 2]) -> World {
    for (role, pixel) in ["height", "drape"].into_iter().zip(pixels) {
        let mut picture = image::GrayImage::from_fn(90, 70, |x, y| [(x * y / 25) as u8].into());
        picture.put_pixel(1, 1, [pixel].into());
        picture.save(folder.join(format!("{name}-{role}.png"))).unwrap();
    }
    let recipe = format!(
        "[heightmap]\nfile = '{name}-height.png'\nheight_range = [0, 50]\n[[layer]]\nfile = '{name}-drape.png'"
    );
    std::fs::write(folder.join("my.toml"), recipe).unwrap();
    World::open(folder.join("my.toml")).unwrap()
}

#[test]
fn a_region_of_another_recipe_seed_or_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |pixels| pictured(folder.path(), "a", pixels);
    let changed = |from, to| world(&WOODS.replace(from, to), 0);
    for (server, player, words) in [
        (world(WOODS, 0), world(&format!("seed = 2\n{WOODS}"), 0), "seed"),
        (world(WOODS, 0), world(FLAT, 0), "recipe"),
        (world(WOODS, 0), changed("amplitude = 9", "amplitude = 9.000001"), "recipe"),
        (world(WOODS, 0), changed("'tree'", "'pine'"), "recipe"),
        (world(WOODS, 0), world(&format!("{WOODS}\n[erosion]"), 0), "recipe"),
        (picture([0, 0]), picture([1, 0]), "files"),
        (picture([0, 0]), picture([0, 1]), "files"),
    ] {
        let (bytes, hash) = (dug(server).region(EVERYWHERE).unwrap(), player.hash());
        let error = player.apply_region(&bytes).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Argument && error.to_string().contains(words),
            "{error}"
        );
        assert!(player.hash() == hash && !player.undo().unwrap());
    }
}

#[test]
fn a_region_applies_however_the_recipe_was_written_and_wherever_its_files_are() {
    let ((folder, path), elsewhere) = (place(), tempfile::tempdir().unwrap());
    let reworded =
        "seed = 1\nnoise = [{ octaves = 4, amplitude = 9.0, gain = 0.45, wavelength = 9e1 }]
        scatter = [{ density = 150, prop = 'tree' }]\n[biome_map]";
    pictured(folder.path(), "b", [7, 7]).save_as(&path).unwrap();
    for (server, player) in [
        (world(WOODS, 0), world(reworded, 0)),
        (pictured(folder.path(), "a", [7, 7]), pictured(elsewhere.path(), "other", [7, 7])),
        (pictured(folder.path(), "a", [7, 7]), World::open(&path).unwrap()),
    ] {
        let server = dug(server);
        player.apply_region(&server.region(EVERYWHERE).unwrap()).unwrap();
        assert_eq!(player.try_hash().unwrap(), server.hash());
    }
}

/// `region-1.bin` was written by the first release, and `region-1-identified.bin` by the first that
/// says which world a region is of. Neither is ever written again.
#[test]
fn the_frozen_regions_still_apply() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let saved = World::open(fixtures.join("format-1.terrane")).unwrap();
    let [released, identified] = ["region-1.bin", "region-1-identified.bin"]
        .map(|name| std::fs::read(fixtures.join(name)).unwrap());
    for bytes in [&released, &identified] {
        let player = World::open(fixtures.join("format-1.toml")).unwrap();
        player.apply_region(bytes).unwrap();
        assert_eq!(player.region_hash(EVERYWHERE), saved.region_hash(EVERYWHERE));
    }
    let stranger = world(&format!("spacing = {:?}\n{FLAT}", saved.spacing()), 0);
    assert!(
        stranger.apply_region(&identified).is_err() && stranger.apply_region(&released).is_ok()
    );
    // The first release ignores what follows its own contents, so it takes today's bytes too.
    assert!(saved.region(EVERYWHERE).unwrap().starts_with(&released[..released.len() - 8]));
}

/// Stored regions hold these bytes, so they must never change.
#[test]
fn the_identity_of_a_world_from_a_file_is_frozen() {
    let mut settings = OpenSettings::default();
    let heights = (0..40 * 30_u16).flat_map(|at| (at % 40 * (at / 40) * 50).to_le_bytes());
    settings.files = Some([("a.r16".into(), heights.collect())].into());
    let recipe = "seed = 7\n[heightmap]\nfile = 'a.r16'\nraw_size = [40, 30]\nraw_order = 'little'
        height_range = [0, 90]\npixel_size = 2";
    let world = World::from_recipe_with(Recipe::from_toml(recipe).unwrap(), &settings).unwrap();
    let bytes = world.region(EVERYWHERE).unwrap();
    let checksum = u64::from_le_bytes(*bytes.last_chunk().unwrap());
    assert_eq!(format!("{checksum:016x}"), "860368ec05b5a310");
}

#[test]
fn a_hash_that_cannot_read_a_source_file_fails() {
    let folder = tempfile::tempdir().unwrap();
    let [path, away] = ["large.r32", "away"].map(|name| folder.path().join(name));
    // Past 64 MiB, so the world does not hold it.
    std::fs::File::create(&path).unwrap().set_len(4097 * 4097 * 4).unwrap();
    let [server, player] = [(); 2].map(|()| World::open(&path).unwrap());
    let hash = player.try_hash().unwrap();
    std::fs::rename(&path, &away).unwrap();
    assert!(server.try_hash().unwrap_err().to_string().contains("large.r32"));
    assert_ne!(server.hash(), hash);
    assert_eq!(player.apply_region(&server.region(EVERYWHERE).unwrap()), Ok(None));
    std::fs::rename(&away, &path).unwrap();
    assert_eq!((server.try_hash(), server.hash()), (Ok(hash), hash));
}

#[test]
fn a_late_joiner_is_served_and_edits_are_taken_over_past_16384_tiles() {
    let server = world(FLAT, 0);
    // Each lies on the corner of four tiles.
    let corners = || (0..65 * 64).map(|at| [at % 64, at / 64].map(|line| f64::from(line) * 64.0));
    for at in corners() {
        server.apply(Edit::Raise { at, radius: 3.0, height: 1.0 }).unwrap();
    }
    let player = dug(world(FLAT, 0));
    let own = player.hash();
    player.apply_region(&server.region(EVERYWHERE).unwrap()).unwrap();
    assert!(player.hash() == server.hash() && player.stats().edit_bytes <= 64 << 20);
    assert!(player.undo().unwrap() && player.hash() == own);

    let higher = dug(world(&FLAT.replace("10", "20"), 0));
    higher.take_over_from(&server).unwrap();
    assert!(corners().all(|at| higher.height(at) == Ok(Some(21.0))));
    assert_eq!(higher.region_hash(EVERYWHERE), server.region_hash(EVERYWHERE));
    assert_eq!(server.edited_areas().len(), 5 * 6);
}

#[test]
fn the_edited_areas_hold_every_edit_and_serve_a_joiner_in_parts() {
    for spacing in [0.3, 1.0, 7.0] {
        let recipe = format!("spacing = {spacing}\n{WOODS}");
        let ([server, player], random) = ([(); 2].map(|()| world(&recipe, 0)), &mut Random(3));
        assert_eq!(server.edited_areas(), []);
        let centres = [[0.0; 2], [1024.0 * spacing, -9000.0], [70.0 - MAX_COORDINATE; 2]];
        let lone = [[5e4, 64.0], [MAX_COORDINATE - 1.0; 2]];
        for (centre, _) in centres.into_iter().cycle().zip(0..24) {
            server.apply(any_edit(random, centre, 30.0)).unwrap();
        }
        for at in lone {
            server.apply(Edit::AddProp(NewProp::new("rock", at))).unwrap();
        }
        let areas = server.edited_areas();
        for &area in &areas {
            assert!(area.size().iter().all(|&side| side <= 1024.0 * spacing + 65.0), "{area:?}");
            assert_ne!(server.region_hash(area), Ok(0));
            player.apply_region(&server.region(area).unwrap()).unwrap();
        }
        assert!(lone.iter().all(|&at| areas.iter().any(|area| area.contains(at))));
        assert_eq!(player.hash(), server.hash());
        while server.undo().unwrap() {}
        assert_eq!(server.edited_areas(), []);
    }
}

#[test]
fn edits_ride_on_the_ground_of_another_recipe() {
    let (old, random) = (world(WOODS, 0), &mut Random(21));
    (0..25).for_each(|_| drop(old.apply(any_edit(random, [0.0; 2], 60.0)).unwrap()));
    let (new, plain) = (dug(world(FLAT, 0)), world(WOODS, 0));
    new.take_over_from(&old).unwrap();
    let near = Area::around([0.0; 2], 150.0);
    let [ridden, edited, plain] =
        [&new, &old, &plain].map(|own| own.patch(near, 3.0).unwrap().heights);
    assert!((0..plain.len()).all(|at| (ridden[at] - 10.0 - (edited[at] - plain[at])).abs() < 1e-4));
    assert!((0..25).all(|_| new.undo().unwrap()) && new.region_hash(EVERYWHERE) == Ok(0));
    assert!(world(&format!("spacing = 2\n{FLAT}"), 0).take_over_from(&old).is_err());
    old.take_over_from(&old).unwrap();
}

#[test]
fn a_take_over_that_fails_part_way_changes_nothing() {
    let ((_folder, path), writer) = (place(), world(FLAT, 0));
    // More tiles than are put in place at once. The last row is the one to be lost.
    let at = |number: i32| [number % 64, number / 64].map(|line| f64::from(line) * 32.0 + 15.0);
    let raise = |number| Edit::Raise { at: at(number), radius: 0.9, height: 1.0 };
    (0..70 * 64).for_each(|number| drop(writer.apply(raise(number)).unwrap()));
    writer.save_as(&path).unwrap();
    let old = World::open_with(&path, &cramped()).unwrap();
    writer.apply(raise(69 * 64)).unwrap();
    writer.save().unwrap();
    let mut settings = cramped();
    settings.memory.undo = 0;
    let new = dug(World::from_recipe_with(Recipe::from_toml(WOODS).unwrap(), &settings).unwrap());
    let (hash, seen) = (new.hash(), appearance(&new, [0.0; 2]));
    assert_eq!(new.take_over_from(&old).unwrap_err().kind(), ErrorKind::Conflict);
    assert!(new.hash() == hash && appearance(&new, [0.0; 2]) == seen);
}
