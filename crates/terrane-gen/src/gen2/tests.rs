use terrane_base::grid::Axes;
use terrane_base::jobs::finish;
use terrane_base::jobs::{Progress, Runtime, lanes};
use terrane_raster::Rasters;
use terrane_recipe::Recipe;

use super::network::{Frame, TILE};
use super::plans::Source;
use super::setup::add_land;
use super::*;
use crate::field::{Field, Means};
use crate::game::Game;

/// Every stage at once, on small and crowded land.
const EVERYTHING: &str = "
preset = 'riverlands'
spacing = 2
land = { scale = 0.6, plateaus = 0.4 }
water = { sea_level = 20, lake_density = 30, rivers = 20 }
guide = [{ kind = 'sea', points = [[900, 0], [2000, 900]], width = 700 }]
terraces = { step = 9 }
dunes = [{ wavelength = 50, height = 4 }]
pad = [{ points = [[600, 400], [760, 420], [680, 560]] }]
site = [{ name = 'a', spacing = 500, radius = 30, terrace_step = 2, roads = true, slopes = [0, 20] }]
road = [{ points = [[50, 650], [400, 100], [850, 300]] }]
";

fn with_inputs<R>(text: &str, work: impl FnOnce(Inputs) -> R) -> R {
    let (recipe, rasters) = (Recipe::from_toml(text).unwrap(), Arc::default());
    let (runtime, progress) = (&Runtime::default(), &Progress::default());
    work(Inputs {
        recipe: &recipe,
        rasters: &rasters,
        game: &Arc::new(Game::new(&recipe, &[]).unwrap()),
        extent: None,
        known: None,
        plan_bytes: 64 << 20,
        runtime,
        progress,
    })
}

fn plans(text: &str) -> Arc<Plans> {
    with_inputs(text, |inputs| {
        let (seed, ground) = (
            Seed(inputs.recipe.seed),
            Pipeline::new(inputs.runtime.simd_level(), Default::default()),
        );
        let mut setup = Setup { inputs, seed, biomes: &[], materials: &[], ground };
        add_land(&mut setup).unwrap();
        let land: Arc<Land> = setup.ground.find().next().unwrap();
        Arc::clone(&land.plans)
    })
}

#[test]
fn every_apron_is_wide_enough() {
    for text in [EVERYTHING, "preset = 'sierra'\nwater.lake_density = 50", "preset = 'badlands'"] {
        let plans = plans(text);
        let Source::Country(pyramid) = &plans.source else { unreachable!() };
        for level in 0..=pyramid.finest {
            let whole = Frame { level, origin: [-(TILE as i64); 2], side: 2 * TILE };
            let make = |frame| {
                finish(
                    pyramid
                        .tile(frame, pyramid.above(frame).map(|above| finish(plans.window(above)))),
                )
            };
            let window = network::Window { frame: whole, nodes: make(whole) };
            for origin in [[-40, -36], [-8, -30], [-34, 2], [4, 6]] {
                let part = Frame { level, origin, side: 32 };
                assert!(make(part) == window.part(part), "{text} at level {level}");
            }
        }
    }
}

#[test]
fn no_link_rises_or_crosses_another_and_no_river_shrinks() {
    for (seed, preset) in ["riverlands", "sierra", "badlands", "fjords"].into_iter().enumerate() {
        let plans = plans(&format!("preset = '{preset}'\nseed = {seed}\nwater.lake_density = 30"));
        for level in 0..=plans.units.finest {
            let window = finish(plans.window(Frame { level, origin: [-96; 2], side: 192 }));
            for at in window.frame.inner(1) {
                let (node, place) = (
                    window.nodes[at],
                    format!("{preset}, level {level}, {:?}", window.frame.cell_of(at)),
                );
                let Some(below) = window.receiver(at).map(|at| window.nodes[at]) else {
                    assert!(node.height < 0.0, "{place}");
                    continue;
                };
                assert!(below.height <= node.height.max(0.0), "{place}: {node:?} to {below:?}");
                let has_outflow =
                    plans.settings.is_river(&node) && !below.is_sink() && below.height > 0.0;
                assert!(
                    !has_outflow || below.catchment >= node.catchment,
                    "{place}: {node:?} to {below:?}"
                );
                let way = usize::from(node.way);
                let across = |side: usize, turn: usize| {
                    usize::from(window.neighbour(at, (way + side) % 8).way) == (way + turn) % 8
                };
                assert!(way % 2 == 0 || !(across(1, 6) || across(7, 2)), "{place}");
            }
        }
    }
}

#[test]
fn a_sample_is_the_same_on_any_grid_and_within_its_bounds() {
    let (mut axes, mut scratch) = <(Axes, Scratch)>::default();
    for text in [EVERYTHING, "preset = 'sierra'", "preset = 'badlands'"] {
        let field = with_inputs(text, |own| {
            let Inputs { plan_bytes, runtime, progress, .. } = own;
            let means = Means { known: None, stages: &[], plan_bytes, runtime, progress };
            Field::new(own.recipe, Rasters::default(), means).unwrap()
        });
        let mut fill = |first: [i64; 2], stride: i64, side: usize| {
            let mut samples = Samples::default();
            axes.lay_out(first, stride, [side; 2], &Rect::ENDLESS, lanes(field.simd));
            field.fill(axes.grid(), &mut scratch, &mut samples).unwrap();
            let [low, high] = field.height_bounds(&axes.grid().rect(), &mut scratch);
            assert!(
                samples.heights.iter().all(|&height| (low..=high).contains(&height.into())),
                "{text} at {first:?}"
            );
            let values = |at: usize| {
                let planes = [&samples.heights].into_iter().chain(&samples.channels);
                let weights = samples
                    .weights
                    .reaches()
                    .map(|(biome, _, plane)| (biome, plane[at]))
                    .filter(|own| own.1 > 0.0);
                (
                    Vec::from_iter(planes.map(|plane| plane.get(at).copied())),
                    Vec::from_iter(weights),
                )
            };
            Vec::from_iter(
                (0..side * side).map(|at| values(at / side * axes.grid().pitch() + at % side)),
            )
        };
        for run in 0..45_u64 {
            let (first, stride) =
                ([0, 1].map(|axis| (Seed(run).with(axis).0 % 4000) as i64 - 3000), 1 << (run % 9));
            for (at, expected) in fill(first, stride, 30).into_iter().enumerate().step_by(7) {
                let alone =
                    [first[0] + stride * (at as i64 % 30), first[1] + stride * (at as i64 / 30)];
                assert_eq!(fill(alone, 1, 1)[0], expected, "{text} at {alone:?}");
            }
        }
    }
}
