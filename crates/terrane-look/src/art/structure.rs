//! A structure's model, textured as the recipe's buildings are.

use super::{Model, Skin};

/// Colours of the sample models that stand for a material. Any other gets only the grain of plaster.
const SKINS: [([u8; 3], Skin); 2] =
    [([0x9a, 0x52, 0x3c], Skin::Tiles), ([0xa8, 0xa0, 0x90], Skin::Masonry)];

impl Model {
    pub fn of_structure(model: &terrane_world::structure::Model) -> Self {
        let facets = model.facets();
        let mut textured = Self::of_masonry(&facets, false);
        for (corners, colour) in textured.vertices.chunks_mut(3).zip(&facets.colours) {
            let skin = SKINS.iter().find(|own| own.0 == *colour).map_or(Skin::Plaster, |own| own.1);
            for corner in corners {
                // A model's origin need not be on the ground, so what is below it is not shaded.
                (corner.traits[0], corner.colour[3]) = (skin as u8, u8::MAX);
            }
        }
        textured
    }
}
