//! The world: `riverlands`, with a stage of the game's own for the craters of fallen stars.

use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane::stage::Stage;
use terrane::{OpenSettings, Recipe, World};

/// In metres: a star has fallen somewhere in each square of this side.
const SPACING: f64 = 1500.0;
/// In metres, to the outer foot of a crater's rim.
const RADIUS: f64 = 170.0;
const RIM_HEIGHT: f32 = 22.0;

/// From 1 in the middle of a crater to 0 outside it.
fn blight(point: [f64; 2], seed: u64) -> f32 {
    let cell = (DVec2::from(point) / SPACING).floor();
    let mix = |bits: u64, cell: f64| {
        (bits ^ bits >> 29 ^ cell as i64 as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    let bits = mix(mix(mix(seed, cell.x), cell.y), 1.0);
    let share = DVec2::from([48, 32].map(|shift| f64::from((bits >> shift) as u16) / 65_536.0));
    let middle = cell * SPACING + RADIUS + share * (SPACING - 2.0 * RADIUS);
    (1.0 - middle.distance(point.into()) / RADIUS).max(0.0) as f32
}

fn starfalls() -> Stage {
    let nearness = |position: [f64; 3], seed| blight(DVec3::from(position).xz().into(), seed);
    Stage::new("starfalls", 1)
        .heights([0.0, RIM_HEIGHT], |grid| {
            for (at, point) in grid.places.points().enumerate() {
                let rim = (1.0 - (blight(point, grid.places.seed) / 0.4 - 1.0).abs()).max(0.0);
                // Rivers keep their courses, so the rim gives way to them.
                let dry = (grid.water_distances[at] / 80.0).clamp(0.0, 1.0);
                grid.heights[at] += RIM_HEIGHT * rim * rim * dry;
            }
        })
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
