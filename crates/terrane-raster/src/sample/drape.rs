//! A picture laid over the ground, filtered to the scale that it is seen at.

use terrane_base::grid::Grid;

use super::Fit;
use crate::{Pixels, Raster};

pub struct Drape {
    /// Mipmaps, from the picture itself down to one pixel.
    mipmaps: Vec<(Raster, Fit)>,
    /// Whether any alpha is ignored.
    solid: bool,
    opacity: f32,
}

impl Drape {
    /// `mask` has a byte for each pixel, which multiplies its alpha.
    pub(crate) fn new(mut picture: Raster, fit: Fit, mask: Option<&[u8]>, opacity: f64) -> Self {
        if let Some(mask) = mask {
            let pixels = mask.iter().enumerate().flat_map(|(at, &shown)| {
                let [red, green, blue, alpha] = picture.rgba(at);
                [red, green, blue, (u16::from(alpha) * u16::from(shown) / 255) as u8]
            });
            picture =
                Raster { size: picture.size, channels: 4, pixels: Pixels::U8(pixels.collect()) };
        }
        Self::with_mipmaps(picture, fit, false, opacity as f32)
    }

    /// Ignores the picture's alpha.
    pub(crate) fn opaque(picture: Raster, fit: Fit) -> Self {
        Self::with_mipmaps(picture, fit, true, 1.0)
    }

    fn with_mipmaps(picture: Raster, fit: Fit, solid: bool, opacity: f32) -> Self {
        let solid = solid || !picture.has_alpha();
        let mut mipmaps = vec![(picture, fit)];
        while let Some((finer, fit)) = mipmaps.last().filter(|(finer, _)| finer.len() > 1) {
            mipmaps.push((halve(finer, solid), fit.in_blocks(2)));
        }
        Self { mipmaps, solid, opacity }
    }

    pub fn fit(&self) -> &Fit {
        &self.mipmaps[0].1
    }

    /// Premultiplied red, green and blue from 0 to 255, and coverage from 0 to 1. They are averaged
    /// over about `blur` steps around a point given in steps.
    pub fn at(&self, point: [f64; 2], blur: f64) -> [f32; 4] {
        if (0..2).any(|axis| self.fit().line_at(point[axis], axis).is_none()) {
            return [0.0; 4];
        }
        let pixels = blur * self.fit().rate[0].min(self.fit().rate[1]);
        let level = ((pixels * 1.4) as u64).max(1).ilog2() as usize;
        let (picture, fit) = &self.mipmaps[level.min(self.mipmaps.len() - 1)];
        let [(columns, east), (rows, south)] = [0, 1].map(|axis| fit.between(point[axis], axis));
        let mut sum = [0.0; 4];
        for (row, down) in [(rows[0], 1.0 - south), (rows[1], south)] {
            for (column, share) in [(columns[0], (1.0 - east) * down), (columns[1], east * down)] {
                if share > 0.0 {
                    let [red, green, blue, alpha] =
                        picture.rgba(row * picture.size[0] + column).map(f32::from);
                    let share = share * self.opacity * if self.solid { 1.0 } else { alpha / 255.0 };
                    sum = [
                        sum[0] + red * share,
                        sum[1] + green * share,
                        sum[2] + blue * share,
                        sum[3] + share,
                    ];
                }
            }
        }
        sum
    }

    /// Lays it over the colours of a grid whose samples are nominally `stride` steps apart.
    pub fn paint(&self, grid: Grid, stride: i64, colours: &mut [u32]) {
        for (&z, colours) in grid.zs.iter().zip(colours.chunks_exact_mut(grid.pitch())) {
            for (&x, colour) in grid.xs[..grid.width].iter().zip(colours) {
                let over = self.at([x as f64, z as f64], stride as f64);
                *colour = u32::from_le_bytes(lay_over(colour.to_le_bytes(), over));
            }
        }
    }
}

/// Blends a premultiplied colour, as [`Drape::at`] gives it, over `under`.
#[inline]
pub fn lay_over(under: [u8; 4], over: [f32; 4]) -> [u8; 4] {
    let [red, green, blue] =
        [0, 1, 2].map(|i| (f32::from(under[i]) * (1.0 - over[3]) + over[i] + 0.5) as u8);
    [red, green, blue, under[3]]
}

/// Unless it is `solid`, clear pixels add no colour to their block.
fn halve(picture: &Raster, solid: bool) -> Raster {
    let ([width, height], size) = (picture.size, picture.size.map(|side| side.div_ceil(2)));
    let kept: &[usize] = [&[0][..], &[0, 3], &[0, 1, 2], &[0, 1, 2, 3]][picture.channels - 1];
    let mut values = Vec::with_capacity(size[0] * size[1] * kept.len());
    for row in (0..height).step_by(2) {
        let (top, bottom) = (row * width, (row + 1).min(height - 1) * width);
        for left in (0..width).step_by(2) {
            let (right, mut sums) = ((left + 1).min(width - 1), [0; 4]);
            for at in [top + left, top + right, bottom + left, bottom + right] {
                let [red, green, blue, alpha] = picture.rgba(at).map(u32::from);
                let weight = if solid { 255 } else { alpha };
                sums = [
                    sums[0] + red * weight,
                    sums[1] + green * weight,
                    sums[2] + blue * weight,
                    sums[3] + weight,
                ];
            }
            let share = 1.0 / sums[3].max(1) as f32;
            let shares = [share, share, share, 0.25];
            values.extend(
                kept.iter().map(|&channel| (sums[channel] as f32 * shares[channel] + 0.5) as u8),
            );
        }
    }
    Raster { size, channels: kept.len(), pixels: Pixels::U8(values) }
}
