//! A stage of a game's own: volcanoes of black ash, where nothing grows and nobody lives.
//!
//!     cargo run --release -p terrane --example volcanoes -- volcanoes.png

use terrane::map::{Map, MapSettings};
use terrane::stage::Stage;
use terrane::{Area, OpenSettings, Recipe, World};

/// In metres: one stands somewhere in each square of this side.
const SPACING: f64 = 7000.0;
const RADIUS: f64 = 1300.0;
const HEIGHT: f32 = 420.0;

/// From 1 at the middle of a volcano to 0 at its foot. It depends on the point and the seed alone.
fn nearness(point: [f64; 2], seed: u64) -> f32 {
    let cell = point.map(|c| (c / SPACING).floor());
    let mix = |bits: u64, cell: f64| {
        (bits ^ bits >> 29 ^ cell as i64 as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    let bits = mix(cell.into_iter().fold(seed, mix), 1.0);
    let [x, z] = [0, 1].map(|axis| {
        let share = f64::from((bits >> (48 - 16 * axis)) as u16) / 65_536.0;
        point[axis] - cell[axis] * SPACING - RADIUS - share * (SPACING - 2.0 * RADIUS)
    });
    (1.0 - (x * x + z * z).sqrt() / RADIUS).max(0.0) as f32
}

fn volcanoes() -> Stage {
    Stage::new("volcanoes", 1)
        .heights([0.0, HEIGHT], |grid| {
            for (at, point) in grid.places.points().enumerate() {
                let near = nearness(point, grid.places.seed);
                let crater = 4.0 * (near - 0.88).max(0.0);
                // Rivers keep their courses, so the cone gives way to them.
                let dry = (grid.water_distances[at] / 350.0 - 0.1).clamp(0.0, 1.0);
                grid.heights[at] += HEIGHT * (near * near - crater) * dry * dry * (3.0 - 2.0 * dry);
            }
        })
        .materials(|grid| {
            let ash = grid.material("ash").expect("the recipe has it");
            for (at, point) in grid.places.points().enumerate() {
                grid.paint(
                    at,
                    ash,
                    (5.0 * nearness(point, grid.places.seed) - 1.5).clamp(0.0, 1.0),
                );
            }
        })
        .field("heat", nearness)
        .props(|prop| {
            1.0 - 2.5 * nearness([prop.position[0], prop.position[2]], prop.seed).min(0.4)
        })
}

const ADDITIONS: &str = r##"
[[stage]]
name = "volcanoes"
version = 1
after = "land" # So that gullies run down the cones.

[[material]]
name = "ash"
colour = "#4a4446"
share = 0 # Only the stage lays it.
"##;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut recipe =
        Recipe::from_toml(&format!("{}{ADDITIONS}", Recipe::preset_toml("riverlands")?))?;
    for kind in &mut recipe.sites {
        kind.fields.insert("heat".into(), [0.0, 0.0]);
    }
    let mut settings = OpenSettings::default();
    settings.stages.push(volcanoes());
    let (world, area) =
        (World::from_recipe_with(recipe, &settings)?, Area::around([0.0; 2], SPACING));
    world.check_stages(area)?;

    let map = Map::draw(&world, MapSettings::new(area, 1200))?;
    let path = std::env::args().nth(1).unwrap_or("volcanoes.png".into());
    image::save_buffer(&path, &map.rgba, map.size[0], map.size[1], image::ColorType::Rgba8)?;
    println!("wrote {path}");
    Ok(())
}
