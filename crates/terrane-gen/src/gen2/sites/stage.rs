//! Levels and paves the sites.

use terrane_base::grid::{Grid, Plane};

use super::{Placed, Sites};
use crate::gen2::stages::land::is_too_wide;
use crate::gen2::stages::waterside::Waterside;
use crate::generator::View;
use crate::kernels::corridor::between;
use crate::kernels::near_lines::Crossings;
use crate::kernels::ramp::{smooth, unit};
use crate::kernels::shading::Shading;
use crate::pipeline::{Pass, Probes, Stage};
use crate::samples::{FREEBOARD, Samples, Scratch};

/// In steps. Paving is blurred over no more than this, which bounds how far a chunk looks for it.
pub(in crate::gen2) const WIDEST_BLUR: i64 = 128;

#[derive(Default)]
struct Cover(Plane);

impl Sites {
    /// The samples within `reach` steps of a site along each axis, with their offsets from it.
    fn around(
        &self,
        site: &Placed,
        reach: i64,
        grid: Grid,
        mut visit: impl FnMut(usize, [f32; 2]),
    ) {
        let [columns, rows] = [(grid.xs, 0), (grid.zs, 1)]
            .map(|(line, i)| between(line, site.middle[i] - reach, site.middle[i] + reach));
        for row in rows {
            for column in columns.clone() {
                let point = [grid.xs[column] as f64, grid.zs[row] as f64];
                visit(row * grid.pitch() + column, self.offset(site, point));
            }
        }
    }
}

impl Stage for Sites {
    fn apply(&self, Pass { grid, .. }: Pass, scratch: &mut Scratch, samples: &mut Samples) {
        self.visit(Crossings::of(grid), 0, |kind, site| {
            let (heights, per_shoulder) =
                (&mut *samples.heights, 1.0 / kind.settings.shoulder_width() as f32);
            Waterside::with(&self.units, scratch, |water, _| {
                self.around(site, kind.reach, grid, |at, offset| {
                    let share = 1.0 - smooth(site.outside(kind, offset) * per_shoulder);
                    if share > 0.0 {
                        heights[at] +=
                            water.allowed(at, share * (site.height(kind, offset) - heights[at]));
                    }
                });
            });
        });
    }

    fn bounds(&self, Probes { rect, .. }: Probes, _: &mut Scratch, before: [f64; 2]) -> [f64; 2] {
        let widen =
            |[low, high]: [f64; 2], [least, most]: [f64; 2]| [low.min(least), high.max(most)];
        let numbered = self.kinds.iter().zip(0..);
        if is_too_wide(&self.land.plans, rect) {
            // The bounds so far are the whole world's, which hold every site's level.
            let each = numbered.map(|(kind, _)| kind.departures(kind.steepest_terraces()));
            let [least, most] = each.fold([0.0; 2], widen);
            return [before[0] + least, before[1] + most + f64::from(FREEBOARD)];
        }
        let near = numbered.flat_map(|(kind, number)| {
            self.within(number, rect.grown(kind.reach)).map(|site| site.height_range(kind))
        });
        near.fold(before, widen)
    }

    fn paint(&self, view: &View, scratch: &mut Scratch, out: &mut Shading) {
        let (grid, margin) = (view.grid.rows(view.rows.clone()), view.stride.min(WIDEST_BLUR));
        // Even at the finest, its edge is worn.
        let blur = (margin as f64 * self.units.spacing) as f32 + 1.5;
        self.visit(Crossings::of(grid), margin, |kind, site| {
            if kind.settings.paved == 0.0 {
                return;
            }
            // A site that is smaller than the blur fades.
            let most = unit(2.0 * (kind.settings.paved * kind.settings.radius) as f32 / blur);
            scratch.with(|Cover(cover), _| {
                let cover = cover.filled(grid.len(), 0.0);
                self.around(site, kind.reach + margin, grid, |at, offset| {
                    cover[at] = most * unit(0.5 - site.outside_paving(kind, offset) / blur);
                });
                kind.paving.lay_over(cover, view, out);
            });
        });
    }
}
