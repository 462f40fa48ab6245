//! What roads, pads and sites are paved with.

use terrane_recipe::Colour;

use crate::generator::View;
use crate::kernels::shading::{Shading, tinted};
use crate::pipeline::Setup;

const PACKED_EARTH: Colour = Colour([0xa3, 0x90, 0x70]);

#[derive(Clone, Copy)]
pub(crate) struct Paving {
    /// `None` only in a world that has none.
    pub material: Option<usize>,
    pub colour: Colour,
}

impl Paving {
    /// Without a material of its own, it counts as the recipe's first.
    pub fn new(setup: &Setup, material: Option<&str>, colour: Option<Colour>) -> Self {
        let number = |name: &str| setup.materials.iter().position(|own| own.name == name);
        let own = material.and_then(number);
        Self {
            material: own.or_else(|| number(&setup.inputs.recipe.materials.first()?.name)),
            colour: colour.or(own.map(|at| setup.materials[at].colour)).unwrap_or(PACKED_EARTH),
        }
    }

    /// Lays it over finished shading. `cover` has a share for each sample of the view's rows.
    pub fn lay_over(&self, cover: &[f32], view: &View, out: &mut Shading) {
        let colours = out.colours[view.span()].iter_mut().zip(cover);
        for (colour, &share) in colours.filter(|(_, share)| **share > 0.0) {
            *colour = tinted(*colour, self.colour.0, share);
        }
        let Some(material) = self.material else { return };
        for plane in out.materials.planes_mut() {
            plane[view.span()].iter_mut().zip(cover).for_each(|(own, share)| *own *= 1.0 - share);
        }
        let own = &mut out.materials.plane_mut(material, view.rows.clone())[view.span()];
        own.iter_mut().zip(cover).for_each(|(own, share)| *own += share);
    }
}
