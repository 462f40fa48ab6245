//! Gullies, and simulated erosion.

use terrane::{Area, ErrorKind, OpenSettings, Patch, Progress, Recipe, Simd, World};

use crate::support::{settings_for, world};

/// A cone: every gully on it should run straight out from the middle.
const CONE: &str = "
spacing = 4
noise = []
[[falloff]]
points = [[0, 0]]
distances = [0, 2400]
inside = true
height = 900
wander = 0
";

const MASSIF: &str = "
spacing = 4
size = [1600, 1200]
noise = [{ wavelength = 900, amplitude = 150, octaves = 2 }, { wavelength = 9, amplitude = 0.4, octaves = 1 }]
[simulation]
cell = 12
";

fn whole(world: &World, step: f64) -> Patch {
    world.patch(world.bounds().unwrap(), step).unwrap()
}

#[test]
fn gullies_run_down_the_slope_and_leave_level_ground_alone() {
    let eroded = world(&format!("{CONE}[erosion]\nsize = 200\noctaves = 1\nsediment = 0"), 0);
    let (bare, area) = (world(CONE, 0), Area::around([0.0; 2], 3000.0));
    let [eroded, bare] = [eroded, bare].map(|world| world.patch(area, 12.0).unwrap());
    let cut = |at: usize| f64::from(eroded.heights[at] - bare.heights[at]);
    let (side, mut along, mut across) = (bare.size[0], 0.0, 0.0);
    for at in side..bare.heights.len() - side {
        let [x, z] = [at % side, at / side].map(|line| line as f64 * 12.0 - 3000.0);
        let radius = (x * x + z * z).sqrt();
        let [east, south] = [1, side].map(|step| cut(at + step) - cut(at - step));
        if (700.0..1700.0).contains(&radius) {
            along += (east * x + south * z).abs() / radius;
            across += (south * x - east * z).abs() / radius;
        }
        assert!(radius < 2600.0 || cut(at) == 0.0, "{} at {radius}", cut(at));
    }
    assert!(across > 2.5 * along && along > 0.0, "{across} across, {along} along");
}

/// At a step, the worst difference would stay the same however near the samples are.
#[test]
fn no_landform_has_a_step() {
    for preset in ["alpine", "canyon", "dunes", "archipelago"] {
        for centre in [[2500.0, -2000.0], [-1500.0, 900.0]] {
            // The worst step along a line, and how far along it is.
            let worst = |spacing: f64, [from, to]: [f64; 2]| {
                let world = world(&format!("preset = '{preset}'\nspacing = {spacing}"), 0);
                let area = Area::new([from, centre[1]], [to, centre[1] + spacing]);
                let patch = world.patch(area, spacing).unwrap();
                let steps =
                    patch.heights[..patch.size[0]].windows(2).map(|two| (two[1] - two[0]).abs());
                let (at, step) = steps.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
                (step, from + at as f64 * spacing)
            };
            let (coarse, x) = worst(0.25, [centre[0], centre[0] + 2500.0]);
            let (fine, _) = worst(1.0 / 64.0, [x - 20.0, x + 20.0]);
            assert!(fine < coarse / 4.0, "{preset}: {coarse} m, then {fine} m");
        }
    }
}

#[test]
fn the_simulation_cuts_valleys_that_drain_and_keeps_fine_detail() {
    let (eroded, bare) = (world(MASSIF, 1), world(MASSIF.split("[sim").next().unwrap(), 1));
    let [after, before] = [&eroded, &bare].map(|world| whole(world, 4.0));
    let changes: Vec<f32> = after.heights.iter().zip(&before.heights).map(|(a, b)| a - b).collect();
    assert!(changes.iter().any(|&change| change < -20.0));
    assert!(changes.iter().sum::<f32>() < 0.0);
    // Without the finest noise, the same is cut.
    let smooth = whole(&world(&MASSIF.replace("0.4", "0"), 1), 4.0);
    let grain = after.heights.iter().zip(&smooth.heights).map(|(a, b)| (a - b).abs());
    assert!((0.3..0.8).contains(&grain.fold(0.0, f32::max)));

    // Valleys are creases: far more ground lies well below both its neighbours than did before.
    let creases = |patch: &Patch| {
        patch.heights.windows(13).filter(|run| run[6] + 2.0 < run[0].min(run[12])).count()
    };
    assert!(
        creases(&after) > 2 * creases(&before) + 100,
        "{} from {}",
        creases(&after),
        creases(&before)
    );
}

#[test]
fn thermal_erosion_brings_a_cliff_to_its_talus_slope_with_scree_at_its_foot() {
    let tower = "spacing = 4\nsize = [400, 400]\nnoise = []
        [[falloff]]\npoints = [[200, 200]]\ndistances = [50, 86]\ninside = true\nheight = 40\nwander = 0\n";
    let simulation = "[simulation]\ncell = 4\nstrength = 0\ntalus_slope = 30\nsteps = 60";
    let [before, after] = [tower.into(), format!("{tower}{simulation}")]
        .map(|text: String| whole(&world(&text, 0), 8.0));
    let least_up = |patch: &Patch| patch.normals.iter().map(|normal| normal[1]).fold(1.0, f32::min);
    assert!(least_up(&before) < 0.6 && least_up(&after) > 0.82, "{}", least_up(&after));
    // 48 m and 88 m east of its middle.
    let [brink, foot] =
        [31, 36].map(|column| after.heights[25 * 51 + column] - before.heights[25 * 51 + column]);
    assert!(brink < -3.0 && foot > 3.0, "{brink} and {foot}");
}

#[test]
fn the_simulation_is_kept_in_a_save_and_reused_while_the_ground_is_the_same() {
    let (folder, first) = (tempfile::tempdir().unwrap(), world(MASSIF, 0));
    let path = folder.path().join("massif.terrane");
    first.save_as(&path).unwrap();
    assert_eq!(whole(&World::open(&path).unwrap(), 20.0), whole(&first, 20.0));
    // Cancelled from the start, an opening stops at its first count: 1 if it simulates nothing.
    let stops_at = |open: &dyn Fn(&mut OpenSettings) -> terrane::Result<World>| {
        let (mut settings, progress) = (settings_for(0, Simd::Auto), Progress::default());
        progress.cancel();
        settings.progress = Some(progress.clone());
        assert_eq!(open(&mut settings).unwrap_err().kind(), ErrorKind::Cancelled);
        progress.fraction()
    };
    let after_first = |text: &str| {
        stops_at(&|settings| {
            settings.previous = Some(first.clone());
            World::from_recipe_with(Recipe::from_toml(text).unwrap(), settings)
        })
    };
    assert_eq!(stops_at(&|settings| World::open_with(&path, settings)), 1.0);
    assert_eq!(after_first(&format!("{MASSIF}[[pad]]\npoints = [[0, 0], [9, 0], [0, 9]]")), 1.0);
    assert!((0.001..0.5).contains(&after_first(&MASSIF.replace("150", "151"))));
    assert!(after_first(&format!("{MASSIF}strength = 2")) < 0.5);
}

#[test]
fn settings_that_would_take_hours_or_gigabytes_are_refused_with_their_limit() {
    for (text, kind, hint) in [
        ("size = [1e5, 1e5]\n[simulation]\ncell = 1", ErrorKind::Limit, "4097²"),
        ("size = [4000, 4000]\n[simulation]\ncell = 1\nsteps = 999", ErrorKind::Limit, "2e9"),
        ("[[road]]\npoints = [[0, 0], [1e9, 0]]", ErrorKind::Limit, "250000 segments"),
        ("[simulation]", ErrorKind::Recipe, "bounded world"),
        ("[water]\nrivers = 10", ErrorKind::Recipe, "bounded world"),
        ("[erosion]\noctaves = 40", ErrorKind::Recipe, "from 1 to 12"),
    ] {
        let error = Recipe::from_toml(text).and_then(World::from_recipe).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(hint), "{text}: {error}");
    }
}
