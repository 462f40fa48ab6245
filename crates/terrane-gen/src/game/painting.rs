//! Lets a stage change the weights of materials, and makes the colours follow.

use super::{Game, MaterialGrid, Unpadded, shown, unpad};
use crate::generator::{Material, View};
use crate::kernels::shading::{Shading, tinted};

impl Game {
    /// Writes what a stage makes of the weights in `grid.others` to `grid.results`, unscaled. False
    /// if it changed none.
    pub(super) fn weigh(&self, number: usize, names: &[String], grid: &mut Unpadded) -> bool {
        let Unpadded { lines, heights, others: before, results } = grid;
        let (stage, places) = (&self.stages[number].1, self.places(lines));
        results.clone_from(before);
        let Some(change) = &stage.materials else { return false };
        let outcome = self.call(stage, places.point(0), || {
            change(&mut MaterialGrid { places, heights, names, weights: results });
            if results == before {
                return Ok(false);
            }
            let count = heights.len();
            if let Some(at) = results.iter().position(|own| !(0.0..=1e30).contains(own)) {
                let (name, place) = (&names[at / count], shown(places.point(at % count)));
                return Err(format!(
                    "gave `{name}` a weight of {:?} at {place}; use 0 to 1",
                    results[at]
                ));
            }
            match (0..count).find(|&at| results[at..].iter().step_by(count).all(|&own| own == 0.0))
            {
                Some(at) => Err(format!("left no material at {}", shown(places.point(at)))),
                None => Ok(true),
            }
        });
        outcome == Some(true)
    }

    /// `names` are those of `materials`.
    pub fn paint(
        &self,
        number: usize,
        (materials, names): (&[Material], &[String]),
        view: &View,
        own: &mut Unpadded,
        out: &mut Shading,
    ) {
        if self.stages[number].1.materials.is_none() {
            return;
        }
        let (grid, span) = (view.grid.rows(view.rows.clone()), view.span());
        own.lay_out(grid, [0; 2], self.spacing);
        unpad(grid, &view.samples.heights[span.clone()], &mut own.heights);
        let count = own.heights.len();
        for material in 0..materials.len() {
            if let Some(plane) = out.materials.plane(material) {
                unpad(grid, &plane[span.clone()], &mut own.others);
            }
            own.others.resize((material + 1) * count, 0.0);
        }
        if !self.weigh(number, names, own) {
            return;
        }
        for sample in 0..count {
            let [before, after] =
                [&own.others, &own.results].map(|all| all[sample..].iter().step_by(count));
            if before.clone().eq(after.clone()) {
                continue;
            }
            let at = span.start + sample / grid.width * grid.pitch() + sample % grid.width;
            let (total, mut gained, mut colour) = (after.clone().sum::<f32>(), 0.0, [0.0; 3]);
            for (material, (before, after)) in before.zip(after).enumerate() {
                let (weight, own) = (after / total, materials[material].colour.0);
                if weight != *before {
                    out.materials.plane_mut(material, view.rows.clone())[at] = weight;
                }
                let gain = (weight - before).max(0.0);
                gained += gain;
                (0..3).for_each(|i| colour[i] += gain * f32::from(own[i]));
            }
            let colour = colour.map(|sum| (sum / gained.max(1e-9) + 0.5) as u8);
            out.colours[at] = tinted(out.colours[at], colour, gained.min(1.0));
        }
    }
}
