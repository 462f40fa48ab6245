//! Cuts, fills and paves the roads. Under a bridge the ground stays as it is.

use fearless_simd::Level;
use terrane_base::grid::Grid;
use terrane_base::jobs::vectorised;

use super::Roads;
use super::profile::DEEPEST_CUT;
use crate::gen2::sites::WIDEST_BLUR;
use crate::gen2::stages::land::is_too_wide;
use crate::gen2::stages::waterside::Waterside;
use crate::generator::View;
use crate::kernels::corridor::coverage;
use crate::kernels::near_lines::{Crossings, NearLines};
use crate::kernels::ramp::{lesser, smooth};
use crate::kernels::shading::Shading;
use crate::pipeline::{Pass, Probes, Stage};
use crate::samples::{Samples, Scratch};

/// In metres: the narrowest shoulder, and the widest.
const SHOULDERS: [f32; 2] = [3.0, 20.0];
/// The metres of shoulder for each metre of cut or fill.
const BATTER: f32 = 1.3;

#[derive(Default)]
struct NearRoads(NearLines);

impl Roads {
    /// In metres. It is a few samples at least, or the level surface would miss them.
    pub(super) fn widest_shoulder(&self) -> f32 {
        SHOULDERS[1] + 2.0 * self.units.spacing as f32
    }

    /// Does `work` only if a road on the ground is within `reach` metres of a sample.
    fn measure(
        &self,
        (simd, grid): (Level, Grid),
        reach: f32,
        scratch: &mut Scratch,
        work: impl FnOnce(&mut NearLines, &mut Scratch),
    ) {
        let (samples, mut is_near) = (Crossings::of(grid), false);
        self.visit(samples, reach, |piece| is_near |= !piece.is_bridge);
        if is_near {
            scratch.with(|NearRoads(near), scratch| {
                if near.measure((simd, grid), self.units.spacing, reach, |measure| {
                    self.visit(samples, reach, |own| {
                        measure(if own.is_bridge { &[] } else { &own.nodes })
                    });
                }) {
                    work(near, scratch);
                }
            });
        }
    }
}

impl Stage for Roads {
    fn apply(&self, Pass { simd, grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        let (widest, verge) = (self.widest_shoulder(), 0.7 * self.units.spacing as f32);
        self.measure((simd, grid), widest, scratch, |near, scratch| {
            Waterside::with(&self.units, scratch, |water, _| {
                let inputs = near.edges.iter().zip(&*near.levels);
                let each = samples.heights.iter_mut().zip(inputs).enumerate();
                for (at, (height, (edge, level))) in each.filter(|own| *own.1.1.0 < widest) {
                    let change = level - *height;
                    let shoulder = lesser(SHOULDERS[0] + BATTER * change.abs(), widest - verge);
                    *height +=
                        water.allowed(at, change * (1.0 - smooth((edge - verge) / shoulder)));
                }
            });
        });
    }

    fn bounds(&self, Probes { rect, .. }: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        let [mut low, mut high] = before;
        if is_too_wide(&self.sites.land.plans, rect) {
            // The bounds so far are the whole world's. No road is far below or above those.
            return [low - f64::from(DEEPEST_CUT), high + f64::from(DEEPEST_CUT)];
        }
        let (reach, step) = (self.widest_shoulder(), self.units.steps(self.widest_shoulder()));
        let lines = Crossings::lines_over(rect, step);
        self.visit(Crossings([&lines[0], &lines[1]]), reach, |piece| {
            for ends in piece.nodes.windows(2) {
                // A leg's slope carries on past its ends.
                let [from, to] = [ends[0].level, ends[1].level].map(f64::from);
                let rise = (to - from).abs();
                (low, high) = (low.min(from.min(to) - rise), high.max(from.max(to) + rise));
            }
        });
        [low, high]
    }

    fn paint(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        let (simd, grid) = (self.ground.simd, view.grid.rows(view.rows.clone()));
        // Even at the finest, its edges are worn.
        let blur = (view.stride.min(WIDEST_BLUR) as f64 * self.units.spacing) as f32 + 0.5;
        let half_width = 0.5 * self.settings.width as f32;
        self.measure((simd, grid), 0.5 * blur, scratch, |near, _| {
            let cover = &mut near.edges[..grid.len()];
            vectorised!(
                simd,
                cover.iter_mut().for_each(|own| *own = coverage(*own, half_width, blur))
            );
            self.paving.lay_over(cover, view, out);
        });
    }
}
