//! The world: `riverlands`, with a stage of the game's own for the craters of fallen stars.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use terrane::stage::{HeightGrid, Places, Stage};
use terrane::{OpenSettings, Recipe, World};

/// In metres: a star has fallen somewhere in each square of this side.
const SPACING: f64 = 1500.0;
/// In metres, to the outer foot of a crater's rim.
const RADIUS: f64 = 170.0;
const RIM_HEIGHT: f32 = 22.0;

/// The middle of the crater in a square, which is counted from the origin's.
fn crater_in(square: I64Vec2, seed: u64) -> DVec2 {
    let mix = |bits: u64, with: i64| {
        (bits ^ bits >> 29 ^ with as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    let bits = mix(mix(mix(seed, square.x), square.y), 1);
    let share = DVec2::from([48, 32].map(|shift| f64::from((bits >> shift) as u16) / 65_536.0));
    square.as_dvec2() * SPACING + RADIUS + share * (SPACING - 2.0 * RADIUS)
}

fn square_of(point: [f64; 2]) -> I64Vec2 {
    (DVec2::from(point) / SPACING).floor().as_i64vec2()
}

/// From 1 in the middle of a crater to 0 outside it.
fn blight(point: [f64; 2], seed: u64) -> f32 {
    (1.0 - crater_in(square_of(point), seed).distance(point.into()) / RADIUS).max(0.0) as f32
}

/// Most of the ground is far from any crater, so only the samples in a box around each are visited.
fn raise_rims(grid: &mut HeightGrid) {
    let Places { xs, zs, seed, .. } = grid.places;
    let squares = |line: &[f64]| BTreeSet::from_iter(line.iter().map(|&c| square_of([c; 2]).x));
    let near = |line: &[f64], middle: f64| {
        line.partition_point(|&c| c < middle - RADIUS)
            ..line.partition_point(|&c| c < middle + RADIUS)
    };
    let (columns, rows) = (squares(xs), squares(zs));
    for square in rows.iter().flat_map(|&z| columns.iter().map(move |&x| I64Vec2::new(x, z))) {
        let middle = crater_in(square, seed);
        for row in near(zs, middle.y) {
            for column in near(xs, middle.x) {
                let at = row * xs.len() + column;
                let rim = (1.0 - (blight([xs[column], zs[row]], seed) / 0.4 - 1.0).abs()).max(0.0);
                // Rivers keep their courses, so the rim gives way to them.
                let dry = (grid.water_distances[at] / 80.0).clamp(0.0, 1.0);
                grid.heights[at] += RIM_HEIGHT * rim * rim * dry;
            }
        }
    }
}

fn starfalls() -> Stage {
    let nearness = |position: [f64; 3], seed| blight(DVec3::from(position).xz().into(), seed);
    Stage::new("starfalls", 1)
        .heights([0.0, RIM_HEIGHT], raise_rims)
        .field("blight", blight)
        .sites(move |site| f32::from(nearness(site.position, site.seed) == 0.0))
        .props(move |prop| f32::from(nearness(prop.position, prop.seed) < 0.1))
}

/// What every world of the game is opened with, saves too.
pub fn settings() -> OpenSettings {
    let mut settings = OpenSettings::default();
    settings.stages.push(starfalls());
    // The game has no undo, and without it flowing water is never copied.
    settings.memory.undo = 0;
    settings
}

/// The unedited world of a seed.
pub fn create(seed: u64) -> terrane::Result<World> {
    let text = [Recipe::preset_toml("riverlands")?, include_str!("land.toml")].concat();
    let mut recipe = Recipe::from_toml(&text)?;
    recipe.seed = seed;
    World::from_recipe_with(recipe, &settings())
}
