//! The ground under one tile of water, and the rivers, lakes and sea on it.

use terrane_base::Result;
use terrane_base::grid::Axes;
use terrane_base::jobs::lanes;
use terrane_gen::field::{Samples, Scratch};

use super::pipes::role;
use crate::ground::Sampler;
use crate::sparse::kinds::water::{MAX_DEPTH, Place, SIDE, UNITS};

/// Samples along the side of a tile with an apron of one.
pub const PITCH: usize = SIDE + 2;
pub const PADDED: usize = PITCH * PITCH;

/// Where a sample of a tile is in a plane that has the apron.
#[inline(always)]
pub fn padded(at: usize) -> usize {
    (at / SIDE + 1) * PITCH + at % SIDE + 1
}

/// Its planes have the apron.
pub struct Bed {
    /// In metres, with edits.
    pub grounds: [f32; PADDED],
    pub roles: [i32; PADDED],
    /// The depth of each source, in units.
    pub sources: [i32; PADDED],
    /// As in a tile of water.
    pub natural: [u32; SIDE],
    pub is_dug: bool,
    /// Whether dry land was dug to under the recipe's water level. It takes a record to keep that dry.
    pub is_sunken: bool,
}

/// Working memory.
#[derive(Default)]
pub struct Surveyor {
    axes: Axes,
    scratch: Scratch,
    samples: Samples,
}

impl Surveyor {
    pub fn bed(&mut self, ground: &Sampler, place: Place) -> Result<Bed> {
        let (Self { axes, scratch, samples }, rect) = (self, place.rect().grown(1));
        axes.lay_out(rect.min, 1, [PITCH; 2], &ground.reachable, lanes(ground.field.simd));
        let grid = axes.grid();
        ground.field.fill(grid, scratch, samples)?;
        let window = ground.tiles().window(rect)?;
        let mut bed = Bed {
            grounds: [0.0; PADDED],
            roles: [role::WALL; PADDED],
            sources: [0; PADDED],
            natural: [0; SIDE],
            is_dug: false,
            is_sunken: false,
        };
        for (at, (sample, edit)) in window.samples().zip(&window.edits).enumerate() {
            let [column, row] = [at % PITCH, at / PITCH];
            if sample != [grid.xs[column], grid.zs[row]] {
                continue;
            }
            let from = row * grid.pitch() + column;
            let (unedited, level) = (samples.heights[from], samples.water_level(from));
            let (height, is_natural) = (edit.height(unedited), level > unedited);
            bed.grounds[at] = height;
            bed.roles[at] = if edit.offset < 0 { role::DUG } else { role::GROUND };
            if is_natural && level > height {
                bed.roles[at] = role::SOURCE;
                bed.sources[at] = (((level - height) * UNITS) as i32).min(MAX_DEPTH);
            }
            if (1..=SIDE).contains(&column) && (1..=SIDE).contains(&row) {
                bed.natural[row - 1] |= u32::from(is_natural) << (column - 1);
                bed.is_dug |= bed.roles[at] == role::DUG;
                bed.is_sunken |= !is_natural && level > height;
            }
        }
        Ok(bed)
    }
}
