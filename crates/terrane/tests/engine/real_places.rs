//! Elevation data with the detail, rivers and props of a preset.

use std::path::Path;

use terrane::{Area, OpenSettings, ReachEnd, World};

use crate::drainage::{assert_drains, faults, on_map};
use crate::files::open_file;

const PIXEL: f64 = 60.0;

/// Of the valley's floor, which winds down to the south.
fn middle(z: f64) -> f64 {
    2400.0 + 500.0 * (z / 700.0).sin()
}

fn true_height(x: f64, z: f64) -> f64 {
    900.0 - 0.03 * z + 0.25 * (x - middle(z)).hypot(40.0)
}

fn valley(like: Option<&str>) -> terrane::Result<World> {
    let pixels = (0..81 * 81).map(|at| [at % 81, at / 81].map(|c| PIXEL * f64::from(c)));
    let heights = Vec::from_iter(pixels.map(|[x, z]| format!("{:.2}", true_height(x, z))));
    let grid = format!(
        "ncols 81\nnrows 81\nxllcorner 0\nyllcorner 0\ncellsize {PIXEL}\n{}",
        heights.join(" ")
    );
    open_file("a.asc", grid.as_bytes(), |settings| settings.like = like.map(Into::into))
}

/// The mean of how far a sample stands from the middle of its neighbours, 2 m away.
fn roughness(world: &World, at: [f64; 2]) -> f32 {
    let height = |step: i32| world.height([at[0] + 2.0 * f64::from(step), at[1]]).unwrap().unwrap();
    let bends = (0..200).map(|step| height(step - 1) + height(step + 1) - 2.0 * height(step));
    bends.map(f64::abs).sum::<f64>() as f32 / 400.0
}

#[test]
fn a_valley_keeps_its_shape_and_gets_its_river_and_rough_ground() {
    let (bare, world) = (valley(None).unwrap(), valley(Some("sierra")).unwrap());
    assert_eq!((world.bounds(), world.spacing()), (bare.bounds(), 1.0));
    let patch = world.patch(world.bounds().unwrap(), PIXEL).unwrap();
    let errors = Vec::from_iter(patch.heights.iter().enumerate().map(|(at, &height)| {
        let [x, z] = [at % 81, at / 81].map(|c| PIXEL * c as f64);
        (f64::from(height) - true_height(x, z)).abs()
    }));
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(mean < 5.0 && errors.iter().all(|&error| error < 20.0), "{mean}");
    let slope = [500.0, 2000.0];
    assert!(roughness(&world, slope) > 0.01 + 5.0 * roughness(&bare, slope));
    assert!(world.props(Area::around(slope, 400.0), Some("pine")).unwrap().len() > 100);

    let rivers = world.features(world.bounds().unwrap()).unwrap().rivers;
    let points = Vec::from_iter(rivers.iter().flat_map(|reach| &reach.points));
    let widest = points.iter().map(|point| point.width).fold(0.0, f64::max);
    let trunk =
        Vec::from_iter(points.iter().filter(|own| own.width > 0.7 * widest).map(|own| on_map(own)));
    assert!(trunk.len() > 20 && trunk.iter().all(|&[x, z]| (x - middle(z)).abs() < 1.5 * PIXEL));
    assert!(rivers.iter().any(|reach| reach.ends == ReachEnd::Edge));
    assert_drains(&world, Area::around([2400.0; 2], 1000.0));
}

#[test]
fn only_elevation_data_can_be_like_a_preset_of_generator_2() {
    for (like, words) in [("siera", "did you mean `sierra`?"), ("alpine", "generator 2")] {
        assert!(valley(Some(like)).unwrap_err().to_string().contains(words));
    }
    let mut settings = OpenSettings::default();
    settings.like = Some("sierra".into());
    let error = World::open_with("highlands", &settings).unwrap_err();
    assert!(error.to_string().contains("only elevation data"), "{error}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_white_mountains_keep_their_shape_and_drain() {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/heightmaps/N44W072.hgt");
    let mut settings = OpenSettings::default();
    settings.like = Some("sierra".into());
    let (bare, world) = (World::open(&path).unwrap(), World::open_with(&path, &settings).unwrap());
    let centre = bare.bounds().unwrap().centre();
    let errors = (0..900).map(|at| {
        let point = [0, 1].map(|i| centre[i] + 997.0 * f64::from([at % 30, at / 30][i] - 15));
        let [bare, own] = [&bare, &world].map(|world| world.height(point).unwrap().unwrap());
        (bare - own).abs()
    });
    assert!(errors.sum::<f64>() / 900.0 < 5.0);
    let (faults, checked) = faults(&world, Area::around(centre, 4000.0));
    assert!(checked > 1000 && faults.is_empty(), "{faults:?} among {checked}");
}
