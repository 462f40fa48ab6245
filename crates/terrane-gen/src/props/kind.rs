//! Kinds of prop, with every default filled in.

use std::sync::Arc;

use terrane_raster::art::{Art, OwnModel};
use terrane_recipe::{Colour, PropModel, PropSettings, Recipe, kind_tag};

/// A kind of prop. Lengths are in metres, for a prop of scale 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropKind {
    /// Unique in its world.
    pub name: String,
    /// The built-in model that stands for it.
    pub model: PropModel,
    /// Of its leaves, its stone or its roof.
    pub colour: Colour,
    /// From its foot to its top.
    pub height: f64,
    /// The radius of the upright cylinder that blocks bodies and paths. With 0, nothing does. A built-in
    /// building blocks with its walls instead.
    pub footprint: f64,
    /// How many different shapes it has.
    pub variants: u32,
    /// It is streamed within this distance of an observer.
    pub draw_distance: f64,
    pub(crate) spacing: f64,
    pub(crate) scale: [f64; 2],
    pub(crate) lean: f64,
    /// In degrees.
    pub(crate) tilt: f64,
    /// What ids hold of its name.
    #[doc(hidden)]
    pub tag: u32,
    /// From the recipe's `mesh`, if that could be read.
    #[doc(hidden)]
    pub own_model: Option<Arc<OwnModel>>,
}

impl PropKind {
    /// Whether it is a built-in building, which blocks with its walls and its roof in place of a cylinder.
    #[doc(hidden)]
    pub fn is_structure(&self) -> bool {
        self.model.is_building() && self.own_model.is_none() && self.footprint > 0.0
    }

    /// Every kind of a recipe, sorted by name.
    pub(super) fn all(recipe: &Recipe, art: &Art) -> Vec<Self> {
        let resolve = |name: &str| {
            let own = recipe.props.iter().find(|kind| kind.name == name);
            let kind = Self::new(name, own.unwrap_or(&PropSettings::default()), recipe.generator);
            Self { own_model: art.models.get(name).cloned(), ..kind }
        };
        recipe.prop_names().into_iter().map(resolve).collect()
    }

    fn new(name: &str, own: &PropSettings, generator: u32) -> Self {
        // In generator 1, a kind that is named `house` has always been a bush by default.
        let buildings = PropModel::BUILDINGS.into_iter().filter(|_| generator > 1);
        let namesake = PropModel::NAMED.into_iter().chain(buildings).find(|own| own.0 == name);
        let model = own.model.or(namesake.map(|(_, model)| model)).unwrap_or(PropModel::Bush);
        let (colour, scale, [height, footprint, spacing, lean, tilt, draw_distance]) = match model {
            PropModel::Bush => ([0x58, 0x72, 0x3a], [0.6, 1.4], [1.5, 0.0, 2.0, 0.5, 6.0, 300.0]),
            PropModel::Grass => ([0x88, 0xa2, 0x48], [0.7, 1.4], [0.7, 0.0, 1.2, 0.7, 8.0, 120.0]),
            PropModel::Pine => ([0x3a, 0x58, 0x38], [0.6, 1.3], [13.0, 0.3, 3.5, 0.0, 3.0, 1000.0]),
            PropModel::Rock => ([0x8d, 0x89, 0x82], [0.5, 1.6], [1.1, 0.8, 3.0, 1.0, 14.0, 400.0]),
            PropModel::Cactus => ([0x5c, 0x7a, 0x48], [0.6, 1.3], [4.5, 0.3, 5.0, 0.0, 3.0, 500.0]),
            PropModel::Palm => ([0x4e, 0x7c, 0x34], [0.7, 1.3], [10.0, 0.3, 4.0, 0.0, 9.0, 1000.0]),
            PropModel::Reed => ([0x8c, 0x9a, 0x4e], [0.7, 1.3], [2.0, 0.0, 0.9, 0.0, 6.0, 160.0]),
            PropModel::House => {
                ([0x9a, 0x52, 0x3c], [0.9, 1.15], [7.0, 3.8, 12.0, 0.0, 0.0, 2500.0])
            }
            PropModel::Tower => {
                ([0x55, 0x5c, 0x66], [0.9, 1.15], [22.0, 3.6, 12.0, 0.0, 0.0, 4000.0])
            }
            PropModel::Tent => ([0xd8, 0xcc, 0xae], [0.85, 1.2], [2.4, 1.6, 5.5, 0.0, 0.0, 600.0]),
            // A tree.
            _ => ([0x58, 0x78, 0x36], [0.7, 1.3], [9.0, 0.35, 4.0, 0.0, 4.0, 1000.0]),
        };
        let growth = own.height.map_or(1.0, |own| own / height);
        Self {
            name: name.into(),
            model,
            colour: own.colour.unwrap_or(Colour(colour)),
            height: own.height.unwrap_or(height),
            footprint: own.footprint.unwrap_or((footprint * growth).min(32.0)),
            variants: own.variants.unwrap_or(4),
            draw_distance: own.draw_distance.unwrap_or(draw_distance),
            spacing: own.spacing.unwrap_or(spacing),
            scale: own.scale.unwrap_or(scale),
            lean: own.lean.unwrap_or(lean),
            tilt: own.tilt.unwrap_or(tilt),
            tag: kind_tag(name),
            own_model: None,
        }
    }
}
