//! Levels or ramps the ground along a line or inside a polygon.

use std::f64::consts::SQRT_2;

use glam::DVec2;
use terrane_base::grid::{Rect, check_position};
use terrane_base::{Error, Result};
use terrane_gen::props::Prop;

use super::brush::fade;
use super::check::{HEIGHTS, MAX_RADIUS, within};
use super::earthworks::{Earthworks, Manner, sample_count};
use super::outline::{Outline, Piece, Segment};
use super::{Edit, EditReport, Level, Target};
use crate::sparse::Delta;
use crate::sparse::kinds::ground::SampleEdit;

const MAX_POINTS: usize = 1024;

/// A `Level` whose values are in range. Lengths are in steps, and heights in metres.
struct Grade {
    outline: Outline,
    half_width: f64,
    edge: f64,
    /// At the start and at the end.
    heights: [f64; 2],
    /// What a polygon's ramp climbs along.
    diameter: Segment,
}

impl Grade {
    /// How far from the outline a sample can change.
    fn reach(&self) -> f64 {
        self.half_width + self.edge.max(SQRT_2)
    }

    /// For each sample of a piece, row by row: the share of the way that it moves, and to what height.
    fn goals(&self, Piece { rect, segments }: &Piece) -> Vec<[f64; 2]> {
        let (mut goals, mut crossings) = (Vec::new(), Vec::new());
        for z in (rect.min[1]..=rect.max[1]).map(|z| z as f64) {
            if !segments.is_empty() {
                crossings.clear();
                crossings.extend(self.outline.crossings(z));
                crossings.sort_by(f64::total_cmp);
            }
            for sample in (rect.min[0]..=rect.max[0]).map(|x| DVec2::new(x as f64, z)) {
                let is_inside =
                    segments.is_empty() || crossings.partition_point(|&x| x <= sample.x) % 2 == 1;
                let distance = if is_inside { 0.0 } else { nearest(segments, sample) };
                let share = self.share(segments, sample, distance);
                goals.push([
                    share,
                    if share > 0.0 { self.height(segments, sample, distance) } else { 0.0 },
                ]);
            }
        }
        goals
    }

    /// Every corner of a triangle that reaches into the shape moves all the way, so that no point of the
    /// shape is left on a slope.
    fn share(&self, segments: &[Segment], sample: DVec2, distance: f64) -> f64 {
        let outside = distance - self.half_width;
        let reaches = |own: &Segment| {
            own.distance(sample) < self.half_width + SQRT_2
                && own.reaches_star(sample, self.half_width)
        };
        if outside <= 0.0 || outside < SQRT_2 && segments.iter().any(reaches) {
            1.0
        } else if outside < self.edge {
            fade(SQRT_2.min(self.edge / 2.0), self.edge, outside)
        } else {
            0.0
        }
    }

    fn height(&self, segments: &[Segment], sample: DVec2, distance: f64) -> f64 {
        let [start, end] = self.heights;
        if start == end {
            return start;
        }
        if self.outline.is_closed {
            // The plane runs on under the whole shape, and no further.
            let (length, margin) = (self.diameter.length, self.half_width + SQRT_2);
            let along = self.diameter.along(sample).clamp(-length - margin, length + margin);
            return start + (end - start) * (along / length);
        }
        // Segments that are nearly as near as the nearest count too, or the inside of a bend would have a step.
        let (mut sum, mut weights, length) = (0.0, 0.0, self.outline.length());
        for segment in segments {
            let weight = (1.0 - (segment.distance(sample) - distance) / (distance + 1e-9)).max(0.0);
            sum += weight * weight * segment.along(sample).clamp(0.0, length);
            weights += weight * weight;
        }
        start + (end - start) * (sum / weights / length)
    }

    /// With the cells along its edge, which move too.
    fn holds(&self, piece: &Piece, point: DVec2) -> bool {
        piece.segments.is_empty()
            || nearest(&piece.segments, point) <= self.half_width + SQRT_2
            || self.outline.contains(point)
    }
}

fn nearest(segments: &[Segment], point: DVec2) -> f64 {
    segments.iter().map(|own| own.distance(point)).fold(f64::MAX, f64::min)
}

impl Target<'_> {
    pub(super) fn level(
        &self,
        edit: &Edit,
        delta: &mut Delta,
        report: &mut EditReport,
    ) -> Result<()> {
        let Edit::Level(level @ Level { keep_props, material, .. }) = edit else { return Ok(()) };
        let grade = self.grade(level)?;
        let tag = material.as_deref().map(|name| self.material_tag(name)).transpose()?;
        let pieces = grade.outline.pieces(grade.reach(), &self.ground.extent())?;
        let samples = pieces.iter().map(|own| sample_count(&own.rect)).sum();
        if !keep_props && self.has_props() {
            Self::check_blast(samples as f64 * self.ground.spacing() * self.ground.spacing())?;
            pieces
                .iter()
                .try_for_each(|own| self.find_cleared(&grade, own, &mut report.props_removed))?;
        }
        let manner = Manner { reads_heights: true, may_lower: true, digs_paint: true, samples };
        let mut works = Earthworks::new(self.ground, manner);
        for piece in &pieces {
            let (Rect { min, max }, goals) = (piece.rect, grade.goals(piece));
            if goals.iter().all(|&[share, _]| share == 0.0) {
                continue;
            }
            works.reshape(piece.rect, |window, field| {
                for ((own, &unedited), [share, goal]) in
                    window.edits.iter_mut().zip(field).zip(&goals)
                {
                    own.raise(
                        (goal - f64::from(unedited) - SampleEdit::metres(own.offset)) * share,
                    );
                }
            })?;
            if tag.is_some() {
                let share = |[x, z]: [i64; 2]| {
                    goals[((z - min[1]) * (max[0] - min[0] + 1) + x - min[0]) as usize][0]
                };
                works.cover.paint(&piece.rect, tag, share)?;
            }
        }
        works.finish(delta, report)
    }

    fn grade(&self, level: &Level) -> Result<Grade> {
        let &Level { ref points, width, height, end_height, polygon, edge, .. } = level;
        let (spacing, least) = (self.ground.spacing(), if polygon { 3 } else { 1 });
        if !(least..=MAX_POINTS).contains(&points.len()) {
            let problem = format!(
                "the edit has {} points; give {least} to {MAX_POINTS}, like [[0, 0], [40, 0], [40, 30]]",
                points.len()
            );
            return Err(if points.len() < least {
                Error::argument(problem)
            } else {
                Error::limit(problem)
            });
        }
        points.iter().try_for_each(|point| check_position(point))?;
        within("width", width, 0.0..=2.0 * MAX_RADIUS * spacing)?;
        within("edge", edge, 0.0..=MAX_RADIUS * spacing)?;
        within("height", height.unwrap_or(0.0), HEIGHTS)?;
        within("end_height", end_height.unwrap_or(0.0), HEIGHTS)?;
        if width == 0.0 && !polygon {
            return Err(Error::argument(
                "the edit's width is 0; give a line a width above 0, or make it a `polygon`",
            ));
        }
        let start = match height {
            Some(height) => height,
            None => self.ground.height(points[0])?.ok_or_else(|| {
                let first = points[0];
                Error::argument(format!(
                    "there is no ground at {first:?} to level to; give a `height`"
                ))
            })?,
        };
        let outline =
            Outline::new(points.iter().map(|&own| DVec2::from(own) / spacing).collect(), polygon);
        let (diameter, heights) = (outline.diameter(), [start, end_height.unwrap_or(start)]);
        if heights[0] != heights[1] && diameter.length < 1.0 {
            return Err(Error::argument(
                "the ramp has no length; give it points that are at least a spacing apart",
            ));
        }
        Ok(Grade {
            outline,
            half_width: width / spacing / 2.0,
            edge: edge / spacing,
            heights,
            diameter,
        })
    }

    /// Adds the props that stand within the shape, on the cells of a piece.
    fn find_cleared(&self, grade: &Grade, piece: &Piece, removed: &mut Vec<Prop>) -> Result<()> {
        let (spacing, Rect { min, max }) = (self.ground.spacing(), piece.rect);
        let props = self.props_in(Rect { min, max: max.map(|c| c + 1) }.area(spacing))?;
        removed.extend(props.into_iter().filter(|prop| {
            let cell = self.ground.extent().locate(prop.on_map(), spacing).map(|own| own.0);
            cell.is_some_and(|cell| piece.rect.shared(&Rect { min: cell, max: cell }).is_some())
                && grade.holds(piece, DVec2::from(prop.on_map()) / spacing)
        }));
        Ok(())
    }
}
