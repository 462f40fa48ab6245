use fearless_simd::Level;
use proptest::prelude::*;

use super::*;
use crate::World;
use crate::grid::Axes;
use crate::jobs::lanes;

/// Flat biomes at very different heights, so that the ground is the blend and nothing else.
fn plateaus(biomes: usize, size: f64, blend: f64, wander: f64) -> World {
    let mut text = format!("[biome_map]\nsize = {size}\nblend = {blend}\nwander = {wander}\n");
    for index in 0..biomes {
        text +=
            &format!("[[biome]]\nname = 'b{index}'\nheight = {}\nnoise = []\n", index * 37 % 101);
    }
    World::from_recipe(Recipe::from_toml(&text).unwrap()).unwrap()
}

/// Heights, and each sample's biomes with their weights.
fn sample(
    world: &World,
    first: [i64; 2],
    stride: i64,
    side: usize,
) -> Vec<(f32, Vec<(usize, f32)>)> {
    let (mut axes, mut samples) = (Axes::default(), Samples::default());
    axes.lay_out(first, stride, [side; 2], &Rect::ENDLESS, lanes(Level::new()));
    world.field().fill(axes.grid(), &mut FieldScratch::default(), &mut samples);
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
        let world = blend.map_or_else(|| World::open("highlands").unwrap(), |blend| plateaus(9, 300.0, 300.0 * blend, 1.0));
        let stride = 1 << level;
        for (at, expected) in sample(&world, first, stride, 41).into_iter().enumerate().step_by(13) {
            let alone = [first[0] + stride * (at as i64 % 41), first[1] + stride * (at as i64 / 41)];
            prop_assert_eq!(&sample(&world, alone, 1, 1)[0], &expected);
            prop_assert!((expected.1.iter().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-5);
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
    let (world, blend) = (plateaus(2, 4000.0, 200.0, 0.0), 200.0);
    let mut widths = Vec::new();
    for row in 0..60 {
        let line: Vec<_> =
            (0..1500).flat_map(|x| sample(&world, [x * 10, row * 3000], 1, 1)).collect();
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
    let before = Recipe::preset("highlands").unwrap();
    let mut after = before.clone();
    after.biomes.reverse();
    after.biomes.insert(1, recipe::Biome { name: "bog".into(), share: 1.0, ..Default::default() });
    let share = 1.0 / after.biomes.iter().map(|biome| biome.share).sum::<f64>();
    let [before, after] = [before, after]
        .map(|recipe| sample(&World::from_recipe(recipe).unwrap(), [0, 0], 1500, 60));
    let mut bog = 0.0;
    for (old, new) in before.iter().zip(&after) {
        match new.1[0] {
            (0, weight) => bog += f64::from(weight) / before.len() as f64,
            _ => assert!((old.0 - new.0).abs() < 1e-3, "{old:?} became {new:?}"),
        }
    }
    assert!((bog - share).abs() < 0.04, "{bog} for a share of {share}");
}
