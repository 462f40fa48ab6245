//! The unedited ground and its water on a small grid. Places are in metres from a cave's anchor.

use glam::Vec2;
use terrane_base::grid::{Rect, triangle};
use terrane_base::jobs::lanes;

use crate::field::Field;
use crate::gen2::Buffers;
use crate::samples::Channel;

pub(super) struct Survey {
    /// The first node and the last.
    pub corners: [Vec2; 2],
    /// Between nodes.
    pub step: f32,
    /// Columns and rows, at least two of each.
    pub size: [usize; 2],
    heights: Vec<f32>,
    /// The nodes that are in or beside water, each with the height that a floor near it must be over.
    pub wet: Vec<(Vec2, f32)>,
}

impl Survey {
    /// Of as much of `rect` as nodes about `step` metres apart span. `rect` and `anchor` are in steps.
    /// `None` if `rect` is narrower than that, or if one of the game's stages has failed.
    pub fn new(field: &Field, anchor: [i64; 2], rect: &Rect, step: f64) -> Option<Self> {
        let stride = ((step / field.spacing) as i64).max(1);
        let size = rect.cells().map(|steps| (steps / stride) as usize + 1);
        size.iter().all(|&nodes| nodes > 1).then_some(())?;
        let first = [0, 1].map(|i| ((rect.min[i] - anchor[i]) as f64 * field.spacing) as f32);
        let (first, step) = (Vec2::from(first), (stride as f64 * field.spacing) as f32);
        let place = |column: usize, row: usize| first + Vec2::new(column as f32, row as f32) * step;
        Buffers::with(|Buffers { axes, scratch, samples, .. }| {
            axes.lay_out(rect.min, stride, size, rect, lanes(field.simd));
            field.fill(axes.grid(), scratch, samples).ok()?;
            let (mut heights, mut wet) = (Vec::with_capacity(size[0] * size[1]), Vec::new());
            let distances = &*samples.channels[Channel::WaterDistance as usize];
            for row in 0..size[1] {
                let start = row * axes.grid().pitch();
                heights.extend_from_slice(&samples.heights[start..][..size[0]]);
                for (at, &distance) in (start..).zip(&distances[start..][..size[0]]) {
                    let (height, level) = (samples.heights[at], samples.water_level(at));
                    // A stream may pass between the nodes, and a pool is not in the distances.
                    if distance < 0.75 * step || level > height - 0.3 {
                        wet.push((place(at - start, row), level.max(height)));
                    }
                }
            }
            let corners = [first, place(size[0] - 1, size[1] - 1)];
            Some(Self { corners, step, size, heights, wet })
        })
    }

    /// Whether a place is at least `margin` metres inside it.
    pub fn holds(&self, at: Vec2, margin: f32) -> bool {
        at.cmpge(self.corners[0] + margin).all() && at.cmple(self.corners[1] - margin).all()
    }

    /// The heights at the corners of the nearest cell, and the place in it.
    #[inline]
    fn cell(&self, at: Vec2) -> ([f32; 4], [f64; 2]) {
        let nodes = (at - self.corners[0]) * (1.0 / self.step);
        let (column, row) = (nodes.x as u32 as usize, nodes.y as u32 as usize);
        let (column, row) = (column.min(self.size[0] - 2), row.min(self.size[1] - 2));
        let (heights, width) = (&self.heights[row * self.size[0] + column..], self.size[0]);
        let within = (nodes - Vec2::new(column as f32, row as f32)).clamp(Vec2::ZERO, Vec2::ONE);
        ([heights[0], heights[1], heights[width], heights[width + 1]], within.as_dvec2().into())
    }

    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        let (corners, within) = self.cell(at);
        triangle::interpolate(corners, within) as f32
    }

    /// The upward part of the unit normal.
    pub fn flatness(&self, at: Vec2) -> f32 {
        let (corners, within) = self.cell(at);
        triangle::normal(corners, within, self.step.into())[1] as f32
    }

    /// The nodes that have neighbours all round, each with its height and its rise in a metre along x and z.
    pub fn slopes(&self) -> impl Iterator<Item = (Vec2, f32, Vec2)> {
        let ([width, rows], heights) = (self.size, &self.heights);
        (1..rows - 1).flat_map(move |row| {
            (1..width - 1).map(move |column| {
                let at = row * width + column;
                let rise = |by: usize| (heights[at + by] - heights[at - by]) * (0.5 / self.step);
                let place = self.corners[0] + Vec2::new(column as f32, row as f32) * self.step;
                (place, heights[at], Vec2::new(rise(1), rise(width)))
            })
        })
    }

    /// Whether a floor at `height` is over all the water within `reach` metres of a place.
    pub fn is_dry(&self, at: Vec2, reach: f32, height: f32) -> bool {
        // They are in rows.
        let rest = &self.wet[self.wet.partition_point(|own| own.0.y < at.y - reach)..];
        let mut near = rest.iter().take_while(|own| own.0.y <= at.y + reach);
        near.all(|&(place, level)| height > level || place.distance_squared(at) > reach * reach)
    }
}

/// Places from corner to corner of a rectangle, at most `pitch` apart along each axis.
pub(super) fn spread([min, max]: [Vec2; 2], pitch: f32) -> impl Iterator<Item = Vec2> {
    let gaps = ((max - min) / pitch).as_uvec2() + 1;
    let step = (max - min) / gaps.as_vec2();
    (0..=gaps.y).flat_map(move |row| {
        (0..=gaps.x).map(move |column| min + step * Vec2::new(column as f32, row as f32))
    })
}
