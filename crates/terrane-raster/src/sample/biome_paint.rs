//! Biomes where a picture says, with soft borders.

use terrane_base::grid::{Grid, Weights};

use super::Fit;

/// The default width of a border, as a share of the picture's longer side.
const USUAL_BLEND: f64 = 1.0 / 48.0;

pub struct BiomePaint {
    fit: Fit,
    /// The fit of the planes.
    coarse: Fit,
    /// Each painted biome's number, in rising order, and its share from 0 to 255.
    planes: Vec<(usize, Vec<u8>)>,
}

impl BiomePaint {
    /// Mark `i + 1` is the biome `names[i]`, one of the sorted `biomes`. `blend` is in steps.
    pub(crate) fn new(
        marks: &[u8],
        fit: Fit,
        names: &[String],
        biomes: &[&str],
        blend: Option<f64>,
    ) -> Self {
        let longest = fit.size[0].max(fit.size[1]) as f64;
        let blend = blend.map_or(longest * USUAL_BLEND, |steps| steps * fit.rate[0]).min(longest);
        // Blocks a third of a border wide, blurred over three.
        let block = ((blend / 3.0).round() as usize).max(1);
        let coarse = fit.in_blocks(block);
        let numbers: Vec<_> =
            names.iter().map(|name| biomes.binary_search(&name.as_str()).ok()).collect();
        let mut painted: Vec<usize> = numbers.iter().flatten().copied().collect();
        painted.sort_unstable();
        painted.dedup();
        let plane = |biome: usize| {
            let is_own = |&&mark: &&u8| mark > 0 && numbers[usize::from(mark) - 1] == Some(biome);
            let reach = if blend >= 2.0 { block } else { 0 };
            let share = |at: usize| {
                let [columns, rows] =
                    [(at % coarse.size[0], 0), (at / coarse.size[0], 1)].map(|(index, axis)| {
                        (index * block).saturating_sub(reach)
                            ..((index + 1) * block + reach).min(fit.size[axis])
                    });
                let all = columns.len() * rows.len();
                let own: usize = rows
                    .map(|row| {
                        marks[row * fit.size[0]..][columns.clone()].iter().filter(is_own).count()
                    })
                    .sum();
                ((own as u64 * 255 + all as u64 / 2) / all as u64) as u8
            };
            (biome, (0..coarse.size[0] * coarse.size[1]).map(share).collect())
        };
        Self { fit, coarse, planes: painted.into_iter().map(plane).collect() }
    }

    /// 1 on the picture, falling to 0 over a border's width beyond its edge.
    fn presence(&self, step: i64, axis: usize) -> f32 {
        let pixels = self.fit.to_pixels(step as f64, axis);
        let beyond = (-0.5 - pixels).max(pixels + 0.5 - self.fit.size[axis] as f64).max(0.0);
        (1.0 - beyond * self.coarse.rate[axis] / self.fit.rate[axis] / 3.0).max(0.0) as f32
    }

    /// Gives the painted biomes their weights, and scales the others into what is left.
    pub fn paint(&self, grid: Grid, weights: &mut Weights) {
        let lines = |steps: &[i64], axis| -> Vec<_> {
            steps
                .iter()
                .map(|&step| (self.coarse.between(step as f64, axis), self.presence(step, axis)))
                .collect()
        };
        let (columns, rows) = (lines(grid.xs, 0), lines(grid.zs, 1));
        if [&columns, &rows].iter().any(|lines| lines.iter().all(|line| line.1 == 0.0)) {
            return;
        }
        let (mut shares, mut totals) = (Vec::new(), vec![0.0_f32; grid.len()]);
        for (biome, plane) in &self.planes {
            let own = rows.iter().flat_map(|&((rows, south), row_presence)| {
                columns.iter().map(move |&((columns, east), presence)| {
                    let [north_row, south_row] = rows.map(|row| {
                        let [west, east_end] = columns
                            .map(|column| f32::from(plane[row * self.coarse.size[0] + column]));
                        west + (east_end - west) * east
                    });
                    let t = (north_row + (south_row - north_row) * south) / 255.0
                        * presence
                        * row_presence;
                    t * t * (3.0 - 2.0 * t)
                })
            });
            let own: Vec<f32> = own.collect();
            if own.iter().any(|&share| share > 0.0) {
                totals.iter_mut().zip(&own).for_each(|(total, share)| *total += share);
                shares.push((*biome, own));
            }
        }
        weights.unshare();
        let others: Vec<_> = weights.reaches().map(|(biome, rows, _)| (biome, rows)).collect();
        for (biome, rows) in others {
            let plane = weights.plane_mut(biome, rows);
            plane
                .iter_mut()
                .zip(&totals)
                .for_each(|(weight, total)| *weight *= (1.0 - total).max(0.0));
        }
        for (biome, own) in shares {
            let plane = weights.plane_mut(biome, 0..grid.zs.len());
            for ((weight, share), total) in plane.iter_mut().zip(own).zip(&totals) {
                *weight += share / total.max(1.0);
            }
        }
    }
}
