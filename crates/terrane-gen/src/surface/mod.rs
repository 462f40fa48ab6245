//! What the ground looks like and is made of: the biomes' colours, materials and paving.

mod colours;
mod materials;
mod palette;
mod paving;
mod repainting;
mod rule;

use std::sync::Arc;

use fearless_simd::Level;
use terrane_base::grid::Grid;
use terrane_base::jobs::Steps;

use self::colours::BiomeColours;
use self::materials::Materials;
use crate::conditions::Edge;
use crate::generator::View;
use crate::kernels::shading::{Shading, tinted};
use crate::pipeline::{Pipeline, Setup};
use crate::samples::Scratch;
use crate::stages::roads::{Paved, Works};

pub(crate) use self::colours::sorted_biomes;
pub(crate) use self::materials::{CORRECTED_LODS, list as list_materials};
pub(crate) use self::paving::Paving;

/// Coarse samples miss small cliffs, so distant ground would lose its rock.
pub(crate) trait SlopeCorrection: Send + Sync {
    /// Changes edges over the slope to cover as much at `lod` as they do at the finest.
    fn correct(&self, lod: usize, edges: Vec<&mut Edge>);

    /// Does in steps whatever would make that slow.
    fn plan(&self, _lod: usize) -> Steps<'_> {
        Box::pin(async {})
    }
}

pub(crate) struct Surface {
    simd: Level,
    spacing: f64,
    colours: BiomeColours,
    materials: Materials,
    pub works: Option<Arc<Works>>,
    /// Its stages may paint over all that.
    ground: Pipeline,
}

impl Surface {
    /// Of the stages that `setup` has so far.
    pub fn new(setup: &Setup, slopes: Box<dyn SlopeCorrection>) -> Self {
        let (recipe, seed) = (setup.inputs.recipe, setup.seed);
        Self {
            simd: setup.ground.simd,
            spacing: recipe.spacing,
            colours: BiomeColours::new(recipe, setup.biomes, seed.named("patches")),
            materials: Materials::new(setup, slopes),
            works: setup.ground.find().next(),
            ground: setup.ground.clone(),
        }
    }

    /// Does in steps what the first `shade` at a stride would.
    pub async fn plan(&self, stride: i64) {
        self.materials.plan(stride).await;
    }

    /// Writes the colours and the materials' weights. `out` holds the normals.
    pub fn shade(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        let (simd, &View { grid, stride, .. }) = (self.simd, view);
        if self.materials.shows_biomes() {
            scratch.with(|patches, scratch| self.colours.paint(simd, view, patches, scratch, out));
        }
        let blur = (stride as f64 * self.spacing) as f32;
        out.materials.reset(grid.len());
        scratch.with(|near, scratch| {
            if self.materials.is_empty() {
                for paved in self.paved_near(grid, blur) {
                    let cover = paved.cover((simd, grid), blur, near).unwrap_or_default();
                    for (colour, &share) in out.colours.iter_mut().zip(cover) {
                        *colour = tinted(*colour, paved.paving.colour.0, share);
                    }
                }
            } else {
                scratch.with(|own, scratch| {
                    self.lay_materials(view, own, near, &mut scratch.noise, out)
                });
            }
        });
        self.ground.paint(view, scratch, out);
    }

    fn paved_near(&self, grid: Grid, blur: f32) -> impl DoubleEndedIterator<Item = &Paved> {
        let rect = grid.rect();
        self.works.iter().flat_map(move |works| works.near(&rect, blur))
    }
}
