//! The colours of a material that an edit lays, where those are the biomes'.

use std::ops::Range;

use terrane_base::grid::Grid;

use crate::field::Field;
use crate::generator::View;
use crate::kernels::shading::Shading;
use crate::samples::{Samples, Scratch};

impl Field {
    /// Whether a material has no colour of its own.
    pub fn shows_biomes(&self, material: usize) -> bool {
        self.generator.surface().materials.is_colourless(material)
    }

    /// The packed colours of such a material on some rows of a grid. `shading` holds their normals, and
    /// is left as it was.
    pub fn biome_colours(
        &self,
        grid: Grid,
        stride: i64,
        rows: Range<usize>,
        samples: &Samples,
        scratch: &mut Scratch,
        shading: &mut Shading,
    ) -> Vec<u32> {
        let (view, kept) =
            (View { grid, stride, rows, samples }, std::mem::take(&mut shading.colours));
        let colours = &self.generator.surface().colours;
        scratch.with(|patches, scratch| colours.paint(self.simd, &view, patches, scratch, shading));
        std::mem::replace(&mut shading.colours, kept)
    }
}
