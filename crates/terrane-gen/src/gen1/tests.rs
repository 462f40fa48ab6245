use fearless_simd::Level;
use proptest::prelude::*;
use terrane_base::grid::Axes;
use terrane_base::jobs::{Progress, Runtime, lanes};

use terrane_raster::Rasters;
use terrane_recipe::{Recipe, from_default};

use super::*;
use crate::field::{Field, Means};

fn prepared(recipe: Recipe) -> Field {
    let (runtime, progress) = (&Runtime::default(), &Progress::default());
    let means = Means { known: None, stages: &[], plan_bytes: 0, runtime, progress };
    Field::new(&recipe, Rasters::default(), means).unwrap()
}

/// Flat biomes at very different heights, so that the ground is the blend and nothing else.
fn plateaus(biomes: usize, size: f64, blend: f64, wander: f64) -> Field {
    let mut text = format!("[biome_map]\nsize = {size}\nblend = {blend}\nwander = {wander}\n");
    for index in 0..biomes {
        text +=
            &format!("[[biome]]\nname = 'b{index}'\nheight = {}\nnoise = []\n", index * 37 % 101);
    }
    prepared(Recipe::from_toml(&text).unwrap())
}

/// Heights, and each sample's biomes with their weights.
fn sample(
    field: &Field,
    first: [i64; 2],
    stride: i64,
    side: usize,
) -> Vec<(f32, Vec<(usize, f32)>)> {
    let (mut axes, mut samples) = (Axes::default(), Samples::default());
    axes.lay_out(first, stride, [side; 2], &Rect::ENDLESS, lanes(Level::new()));
    field.fill(axes.grid(), &mut Scratch::default(), &mut samples).unwrap();
    let places = (0..side * side).map(|at| at / side * axes.grid().pitch() + at % side);
    let weights =
        |at: usize| samples.weights.reaches().map(move |(biome, _, plane)| (biome, plane[at]));
    places
        .map(|at| (samples.heights[at], weights(at).filter(|&(_, weight)| weight > 0.0).collect()))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_sample_does_not_depend_on_its_grid(
        first in prop::array::uniform2(prop_oneof![-9000..9000_i64, -4_000_000_000..4_000_000_000_i64]),
        level in 0..9_u32,
        blend in prop_oneof![Just(None), (0.001..1.0).prop_map(Some)],
    ) {
        let field = blend.map_or_else(|| prepared(Recipe::preset("highlands").unwrap()), |blend| plateaus(9, 300.0, 300.0 * blend, 1.0));
        let stride = 1 << level;
        for (at, expected) in sample(&field, first, stride, 41).into_iter().enumerate().step_by(13) {
            let alone = [first[0] + stride * (at as i64 % 41), first[1] + stride * (at as i64 / 41)];
            prop_assert_eq!(&sample(&field, alone, 1, 1)[0], &expected);
            prop_assert!((expected.1.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn a_draw_outside_its_bounds_never_gives_a_biome() {
    let (mut scratch, mut ruled_out) = (Scratch::default(), 0.0);
    let fields = [
        prepared(Recipe::preset("highlands").unwrap()),
        plateaus(9, 300.0, 2.0, 1.0),
        plateaus(5, 900.0, 600.0, 1.0),
    ];
    // They take turns, and each comes back near where it was, as a thread's working memory sees them.
    for (run, field) in (0..300).zip(fields.iter().cycle()) {
        let first = [0, 1].map(|axis| (Seed(run / 6).with(axis).0 % 90_000 + run) as i64);
        let near =
            field.biomes_reaching(&Rect { min: first, max: first.map(|c| c + 70) }, &mut scratch);
        ruled_out += near.iter().map(|own| 1.0 - (own.draws[1] - own.draws[0])).sum::<f64>();
        for (_, weights) in sample(field, first, 7, 11) {
            let mut before = 0.0;
            for (biome, weight) in weights {
                let [least, most] = near.iter().find(|own| own.biome == biome).unwrap().draws;
                assert!(least <= before && before + f64::from(weight) <= most, "run {run}");
                before += f64::from(weight);
            }
        }
    }
    assert!(ruled_out > 200.0, "{ruled_out}");
}

/// Every kind of layer at once, small enough to be quick.
const EVERYTHING: &str = "
size = [900, 700]
curve = [[-60, -20], [0, 10], [60, 90]]
noise = [{ wavelength = 400, amplitude = 60, octaves = 4 }]
continents = { size = 900, land = 0.8, coast = 100 }
falloff = [{ points = [[200, 200], [500, 300]], distances = [20, 150], inside = true, height = 9 }]
simulation = { cell = 9, steps = 4 }
erosion = { size = 90, octaves = 4, crags = 0.5 }
terraces = { step = 9 }
dunes = [{ wavelength = 50, height = 4, heights = [0, 15] }]
water = { sea_level = 0, rivers = 1, lakes = 0.05 }
pad = [{ points = [[600, 400], [760, 420], [680, 560]], height = 150 }]
road = [{ points = [[50, 650], [400, 100], [850, 300]], max_grade = 0.01 }]
material = [{ name = 'a' }, { name = 'b', curvature = [0, 1], wetness = [0, 0.5], sediment = [0.5, 1] }]
";

#[test]
fn every_stage_is_the_same_on_any_grid_and_within_its_bounds() {
    let endless =
        ["alpine", "canyon", "dunes", "archipelago"].map(|name| format!("preset = '{name}'"));
    let (mut axes, mut scratch) = <(Axes, Scratch)>::default();
    for text in endless.iter().map(String::as_str).chain([EVERYTHING]) {
        let field = prepared(Recipe::from_toml(text).unwrap());
        let extent = field.extent.unwrap_or(Rect::ENDLESS);
        let mut fill = |first: [i64; 2], stride: i64, side: usize| {
            let mut samples = Samples::default();
            axes.lay_out(first, stride, [side; 2], &extent, lanes(field.simd));
            field.fill(axes.grid(), &mut scratch, &mut samples).unwrap();
            let bounds = field.height_bounds(&axes.grid().rect(), &mut scratch);
            assert!(
                samples
                    .heights
                    .iter()
                    .all(|&height| (bounds[0]..=bounds[1]).contains(&height.into())),
                "{text}"
            );
            let planes = [&samples.heights].into_iter().chain(&samples.channels);
            let places = (0..side * side).map(|at| at / side * axes.grid().pitch() + at % side);
            places
                .map(|at| planes.clone().map(|plane| plane.get(at).copied()).collect())
                .collect::<Vec<Vec<_>>>()
        };
        for run in 0..40_u64 {
            let place = |axis| (Seed(run).with(axis).0 % 700) as i64;
            let first = [0, 1].map(|axis| {
                if field.extent.is_some() { place(axis) } else { (place(axis) - 350) << (run % 20) }
            });
            let stride = 1 << (run % 10);
            for (at, expected) in fill(first, stride, 20).into_iter().enumerate().step_by(29) {
                let alone =
                    [first[0] + stride * (at as i64 % 20), first[1] + stride * (at as i64 / 20)];
                assert_eq!(fill(alone, 1, 1)[0], expected, "{text} at {alone:?}");
            }
        }
    }
}

/// Halving the step divides the worst third difference by 8 on smooth ground, by 2 at a crease,
/// and not at all at a step.
#[test]
fn no_border_has_a_step_or_a_crease_even_where_many_biomes_meet() {
    const SIDE: usize = 700;
    // The second world's blend is as wide as its regions, so every biome is a narrow one.
    for (size, blend) in [(260.0, 120.0), (150.0, 150.0)] {
        let samples = sample(&plateaus(12, size, blend, 0.5), [-350, -350], 1, SIDE);
        assert!(samples.iter().any(|(_, weights)| weights.len() >= 4));
        let worst = |step: usize| {
            let starts = (0..SIDE * (SIDE - 6)).filter(|at| at % SIDE < SIDE - 6);
            let third = |at: usize| {
                let [a, b, c, d] = [0, 1, 2, 3].map(|i| samples[at + i * step].0);
                (a - 3.0 * b + 3.0 * c - d).abs()
            };
            starts.map(third).fold(0.0, f32::max)
        };
        for step in [1, SIDE] {
            assert!(worst(2 * step) > 6.5 * worst(step), "{} and {}", worst(2 * step), worst(step));
        }
    }
}

#[test]
fn the_blend_has_the_set_width() {
    let (field, blend) = (plateaus(2, 4000.0, 200.0, 0.0), 200.0);
    let mut widths = Vec::new();
    for row in 0..60 {
        let line: Vec<_> =
            (0..1500).flat_map(|x| sample(&field, [x * 10, row * 3000], 1, 1)).collect();
        let runs: Vec<_> = line.chunk_by(|a, b| a.1.len() == b.1.len()).collect();
        let crossings =
            runs.windows(3).filter(|run| run[1][0].1.len() == 2 && run[0][0].0 != run[2][0].0);
        widths.extend(crossings.map(|run| run[1].len() as f64 * 10.0));
    }
    // A line that crosses a border at a slant takes longer.
    let narrowest = widths.into_iter().fold(f64::MAX, f64::min);
    assert!((0.9 * blend..=1.05 * blend).contains(&narrowest), "{narrowest}");
}

#[test]
fn a_new_biome_takes_its_share_and_moves_nothing_else() {
    let mut before = Recipe::preset("highlands").unwrap();
    // Gullies follow the slope, so they feel a new biome from a little way off.
    before.erosion = None;
    let mut after = before.clone();
    after.biomes.reverse();
    after.biomes.insert(1, from_default!(terrane_recipe::Biome { name: "bog".into(), share: 1.0 }));
    let share = 1.0 / after.biomes.iter().map(|biome| biome.share).sum::<f64>();
    let [before, after] = [before, after].map(|recipe| sample(&prepared(recipe), [0, 0], 1500, 60));
    let mut bog = 0.0;
    for (old, new) in before.iter().zip(&after) {
        match new.1[0] {
            (0, weight) => bog += f64::from(weight) / before.len() as f64,
            _ => assert!((old.0 - new.0).abs() < 1e-3, "{old:?} became {new:?}"),
        }
    }
    assert!((bog - share).abs() < 0.04, "{bog} for a share of {share}");
}
