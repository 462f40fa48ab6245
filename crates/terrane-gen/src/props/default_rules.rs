//! What grows on a heightmap or a picture whose recipe says nothing of props.

use terrane_raster::DefaultProps;
use terrane_recipe::{LayerRole, Recipe, Scatter, from_default};

use crate::field::Field;

/// Larger worlds are strewn more thinly, so that all their props can be listed and drawn.
const MOST_PROPS: f64 = 250_000.0;
/// In hectares. Elevation data of a whole region stays bare, as so few props would not be seen.
const LARGEST_HEIGHTMAP: f64 = 10_000.0;

/// In metres. Trees would dwarf hills lower than this, which get bushes.
const LOWEST_WOODED: f64 = 24.0;

pub(super) fn rules(recipe: &Recipe, field: &Field) -> Vec<Scatter> {
    let (layers, Some(extent)) = (&field.rasters, field.extent) else { return Vec::new() };
    let has_own = recipe.scatter.is_some()
        || !recipe.biomes.is_empty()
        || recipe
            .layers
            .iter()
            .any(|layer| matches!(layer.role, LayerRole::Props | LayerRole::Vegetation));
    let hectares = extent.area(field.spacing).size().iter().product::<f64>() / 10_000.0;
    let rule = |prop: &str, density, clumping, clump_size, steepest| {
        from_default!(Scatter {
            prop: prop.into(),
            density,
            clumping,
            clump_size,
            slopes: [0.0, steepest]
        })
    };
    let mut rules = match (layers.default_props, &layers.elevation) {
        _ if has_own => Vec::new(),
        (DefaultProps::OnPicture, _) => {
            vec![rule("tree", 7.0, 0.9, 70.0, 40.0), rule("grass", 400.0, 0.8, 18.0, 50.0)]
        }
        (DefaultProps::OnHeights, Some(elevation)) if hectares <= LARGEST_HEIGHTMAP => {
            let [low, high] = elevation.height_range().map(f64::from);
            // Low hills are wooded all over. On mountains, pines take over and then give out.
            let rise = |share: f64| low + share * (high - low).max(400.0);
            let shore = layers.sea.map_or(low - 1.0, |level| f64::from(level) + 0.5);
            let woody = if high - low < LOWEST_WOODED { "bush" } else { "tree" };
            let between = |from, to, mut rule: Scatter| {
                rule.heights = Some([from, to]);
                rule
            };
            vec![
                between(shore, rise(0.4), rule(woody, 14.0, 1.0, 90.0, 26.0)),
                between(rise(0.06), rise(0.7), rule("pine", 22.0, 1.0, 140.0, 34.0)),
                between(shore, rise(0.8), rule("grass", 200.0, 0.7, 25.0, 35.0)),
                between(shore, rise(2.0), rule("rock", 5.0, 1.0, 45.0, 42.0)),
            ]
        }
        _ => Vec::new(),
    };
    let total = hectares * rules.iter().map(|rule| rule.density).sum::<f64>();
    if total > MOST_PROPS {
        // Grass gives way first, as it is the most of them and the least seen.
        let share = MOST_PROPS / hectares / rules.len() as f64;
        rules.iter_mut().for_each(|rule| rule.density = rule.density.min(share));
    }
    rules
}
