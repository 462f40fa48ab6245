use terrane::{Recipe, World, side};

use crate::driver::Desktop;

const ISLET: &str = r##"# A small world.
size = [128, 128] # Quick to draw.

[[biome]]
name = "meadow"
colour = "#40a030"

[[biome.noise]]
wavelength = 90
amplitude = 2 # Nearly flat.
octaves = 2

[[biome.scatter]]
prop = "tree"
density = 8
"##;

/// From 40 m above the middle of the islet, straight down.
const FROM_ABOVE: [&str; 4] = ["--at", "64,64", "--look", "0,-89,40"];

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan"]
fn a_slider_a_crater_a_save_a_crash_and_a_blast() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("islet.toml"), ISLET).unwrap();
    std::fs::write(desktop.path("broken.toml"), "seed = 'one'").unwrap();
    let mut studio = desktop.start(&[&["islet.toml"], &FROM_ABOVE[..]].concat());
    let first = studio.changed_from(0);
    assert_eq!(first, World::open(desktop.path("islet.toml")).unwrap().hash());

    studio.click_at("Amplitude", [0.15, 0.5]);
    let tuned = studio.changed_from(first);
    studio.write_recipe("islet.toml");
    let text = std::fs::read_to_string(desktop.path("islet.toml")).unwrap();
    let amplitude =
        Recipe::from_toml(&text).unwrap().biomes[0].noise.as_ref().unwrap()[0].amplitude;
    assert!(amplitude > 3.0, "the slider left it at {amplitude}");
    assert_eq!(text, ISLET.replace("amplitude = 2", &format!("amplitude = {amplitude}")));
    let undug = World::open(desktop.path("islet.toml")).unwrap();
    assert_eq!(undug.hash(), tuned);

    studio.key("2");
    studio.click("view");
    let dug = studio.changed_from(tuned);
    studio.key("ctrl+z");
    studio.shows("islet", tuned);
    studio.click("Redo");
    studio.shows("islet", dug);
    studio.key("ctrl+s");
    studio.answer("dug");
    studio.until("the save", |status| status["unsaved"] == false);
    let saved = World::open(desktop.path("dug.terrane")).unwrap();
    let [before, after] =
        [&undug, &saved].map(|world| world.height([64.0, 63.0]).unwrap().unwrap());
    assert!(saved.hash() == dug && (4.0..5.0).contains(&(before - after)), "{before} to {after}");

    studio.click("Export");
    studio.click("Write the files");
    studio.until("the export", |status| status["widgets"]["Instructions"].is_array());
    let manifest = std::fs::read_to_string(desktop.path("dug-export/import.json")).unwrap();
    assert_eq!(manifest.parse::<serde_json::Value>().unwrap()["tiles"][0]["samples"][0], 129);
    studio.click("Export");

    studio.key("ctrl+o");
    studio.answer("broken.toml");
    let status = studio.until("a message", |status| status["problems"][0].is_string());
    assert!(status["problems"][0].as_str().unwrap().contains("broken.toml: line 1"));
    studio.shows("dug", dug);
    studio.click("Dismiss");

    studio.click_at("view", [0.3, 0.3]);
    let dug_twice = studio.changed_from(dug);
    studio.until("a backup", |status| status["unsaved"] == true && status["backed_up"] == true);
    drop(studio);

    let mut studio = desktop.start(&[]);
    studio.click("Recover");
    studio.shows("dug", dug_twice);
    assert_eq!(World::open(desktop.path("dug.terrane")).unwrap().hash(), dug);
    studio.click("Save");
    studio.until("the save", |status| status["unsaved"] == false);
    assert_eq!(desktop.unsaved_work(), 0);

    let rock = side::Shape::block([0, 0], [400, 300]);
    let mut map = side::Terrain::empty([400, 300], side::Settings::default()).unwrap();
    map.apply(side::Edit::fill(rock, 0)).unwrap();
    map.save_as(desktop.path("rock.terrane")).unwrap();
    for (name, hash) in [("rock", map.hash()), ("dug", dug_twice), ("rock", map.hash())] {
        studio.key("ctrl+o");
        studio.answer(&format!("{name}.terrane"));
        studio.shows(name, hash);
    }
    studio.click("view");
    studio.changed_from(map.hash());
    assert!(studio.quit().success());
    let blasted = side::Terrain::open(desktop.path("rock.terrane")).unwrap();
    let removed = map.solid_count() - blasted.solid_count();
    // A circle of radius 40 has 5027 pixels.
    assert!(blasted.pixel([200, 150]).is_none() && (4950..5100).contains(&removed), "{removed}");
    assert_eq!(desktop.unsaved_work(), 0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan"]
fn the_land_follows_a_slider_and_a_guide() {
    let desktop = Desktop::new();
    std::fs::write(
        desktop.path("plot.toml"),
        "preset = 'riverlands'\nsize = [128, 128]\nscatter = []\n",
    )
    .unwrap();
    let mut studio = desktop.start(&[&["plot.toml"], &FROM_ABOVE[..]].concat());
    let first = studio.changed_from(0);
    studio.click_at("Peak height", [0.1, 0.5]);
    let lowered = studio.changed_from(first);
    for widget in ["Land", "Guides", "Add sea"] {
        studio.click(widget);
        // A section takes some frames to fold.
        studio.frames(6);
    }
    let flooded = studio.changed_from(lowered);
    studio.write_recipe("plot.toml");
    let world = World::open(desktop.path("plot.toml")).unwrap();
    assert_eq!((world.hash(), &world.recipe().guides[0].points), (flooded, &vec![[64.0; 2]]));
    assert!(world.recipe().land.as_ref().unwrap().peak_height < 1000.0);
    assert!(world.water_depth([64.0; 2]).unwrap() > 5.0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan"]
fn a_site_is_added_under_the_camera() {
    let desktop = Desktop::new();
    let recipe = "preset = 'riverlands'\nsize = [400, 400]\nscatter = []\nsite = []
        guide = [{ kind = 'plain', width = 9000 }]\nwater.rivers = 1e5\nbiome = [{}]\nmaterial = [{ name = 'road' }]";
    std::fs::write(desktop.path("plot.toml"), recipe).unwrap();
    let mut studio = desktop.start(&[&["plot.toml"], &FROM_ABOVE[..]].concat());
    let first = studio.changed_from(0);
    for widget in ["Land", "Sites", "Add one here"] {
        studio.click(widget);
        studio.frames(6);
    }
    let settled = studio.changed_from(first);
    studio.write_recipe("plot.toml");
    let world = World::open(desktop.path("plot.toml")).unwrap();
    assert_eq!(world.hash(), settled);
    assert!(world.nearest_site([64.0; 2], 200.0, Some("site 1")).unwrap().is_some());
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan"]
fn a_screenshot_shows_sky_ground_and_water_with_every_shader_sound() {
    let desktop = Desktop::new();
    let shore = "size = [64, 64]\n[water]\nsea_level = 5\ncolour = '#0020a0'\n\
        [[biome]]\ncolour = '#40a030'\n[[biome.noise]]\nwavelength = 40\namplitude = 14\noctaves = 1";
    std::fs::write(desktop.path("shore.toml"), shore).unwrap();
    let view = ["--size", "240,160", "--at", "32,90", "--look", "0,-18,30", "--quality", "high"];
    let mut command = desktop.command(&["shore.toml", "--no-panels", "--screenshot", "shot.png"]);
    let output = command.args(view).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains("ERROR"), "{log}");
    let shot = image::open(desktop.path("shot.png")).unwrap().into_rgb8();
    let count = |is_it: fn([i32; 3]) -> bool| {
        shot.pixels().filter(|own| is_it(own.0.map(i32::from))).count()
    };
    let counts = [
        count(|[red, _, blue]| red > 120 && blue > red + 15),
        count(|[red, green, blue]| green > red + 25 && green > blue + 25),
        count(|[red, green, blue]| red < 90 && blue > green + 25),
    ];
    assert!(
        shot.dimensions() == (240, 160) && counts.iter().all(|&count| count > 300),
        "{counts:?}"
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan"]
fn a_house_is_built_and_walkers_climb_to_its_balcony() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("lawn.toml"), "size = [64, 64]\n[[biome]]\nnoise = []").unwrap();
    let mut studio = desktop.start(&["lawn.toml", "--at", "32,32", "--look", "0,-89,30"]);
    let first = studio.changed_from(0);
    studio.key("b");
    studio.click("view");
    studio.changed_from(first);
    studio.click("Walkers");
    studio.click_at("view", [0.5, 0.8]);
    // The balcony is 5.3 m south of the house's middle.
    studio.click_at("view", [0.5, 0.705]);
    studio.until("a walker on the balcony", |status| {
        let walkers: Vec<[f64; 3]> = serde_json::from_value(status["walkers"].clone()).unwrap();
        walkers.iter().any(|&[_, y, z]| (y - 3.45).abs() < 0.1 && z > 35.6)
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and Vulkan"]
fn a_walker_digs_pours_into_a_trench_and_adds_a_vein() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("lawn.toml"), "size = [64, 64]\n[[biome]]\nnoise = []").unwrap();
    let mut studio = desktop.start(&["lawn.toml", "--at", "32,32", "--look", "0,-30,1.7"]);
    let first = studio.changed_from(0);
    ["g", "t"].into_iter().for_each(|key| studio.key(key));
    studio.click("view");
    let dug = studio.changed_from(first);
    studio.until("the tally", |status| status["dug"]["dirt"].as_f64() > Some(5.0));
    studio.key("ctrl+z");
    studio.shows("lawn", first);
    studio.key("ctrl+y");
    studio.shows("lawn", dug);

    studio.key("p");
    studio.click("Level");
    studio.click_at("Sunk by", [0.25, 0.5]);
    [[0.2, 0.1], [0.8, 0.1]].into_iter().for_each(|at| studio.click_at("view", at));
    studio.key("Return");
    let cut = studio.changed_from(dug);
    studio.click("Pour");
    studio.click_at("view", [0.5, 0.1]);
    let poured = studio.changed_from(cut);
    for widget in ["Biomes", "Underground", "Soil, strata and ore", "Add vein"] {
        studio.click(widget);
        studio.frames(6);
    }
    studio.changed_from(poured);
    studio.key("ctrl+s");
    studio.answer("dug");
    studio.until("the save", |status| status["unsaved"] == false);
    let world = World::open(desktop.path("dug.terrane")).unwrap();
    assert_eq!(world.is_solid([32.0, -1.0, 29.0]), Ok(false));
    assert!((10..29).any(|z| world.water_depth([32.0, z.into()]).unwrap() > 0.05));
    assert_eq!(world.recipe().underground.as_ref().unwrap().veins.len(), 1);
}
