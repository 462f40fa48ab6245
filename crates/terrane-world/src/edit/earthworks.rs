//! What every edit of the heightfield shares: the floor, the count of what it moves, and the paint that
//! it digs away.

use terrane_base::Result;
use terrane_base::grid::Rect;
use terrane_gen::underground::{Overhead, Underground};

use super::{EditReport, Target};
use crate::ground::Sampler;
use crate::sparse::Delta;
use crate::sparse::kinds::cover::CoverDraft;
use crate::sparse::kinds::ground::{GroundEdits, SampleEdit, TileDiffs, Window};

/// In metres. Digging this deep at once takes all of a painted material away.
const PAINT_DEPTH: f64 = 0.5;
/// About the most tests of the underground that one edit makes. A larger edit takes thicker slices.
const MOST_SLICES: usize = 1 << 20;

/// How an edit changes its samples.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// Whether it needs the unedited heights.
    pub reads_heights: bool,
    pub may_lower: bool,
    /// Whether painted materials go with the ground that it lowers.
    pub digs_paint: bool,
    /// Over all its rectangles.
    pub samples: usize,
}

pub(super) fn sample_count(rect: &Rect) -> usize {
    rect.cells().iter().map(|&cells| cells as usize + 1).product()
}

/// An edit of the heightfield that is not yet part of the world.
pub(super) struct Earthworks<'a> {
    ground: &'a Sampler,
    manner: Manner,
    tiles: TileDiffs,
    pub cover: CoverDraft<'a>,
    /// In units of height times sixths of a cell: each triangle at a sample gains a third of its own area.
    added: i64,
    removed: i64,
    /// In proportion to what was removed of each of the underground's materials.
    materials: Vec<f64>,
}

impl<'a> Earthworks<'a> {
    pub fn new(ground: &'a Sampler, manner: Manner) -> Self {
        let (cover, count) =
            (CoverDraft::new(&ground.edits), ground.field.underground.materials.len());
        Self {
            ground,
            manner,
            tiles: Vec::new(),
            cover,
            added: 0,
            removed: 0,
            materials: vec![0.0; count],
        }
    }

    /// Lets `change` work on the samples of `rect`, which is within the world and shares no edit tile with
    /// an earlier one. It is given the unedited heights if it reads them.
    pub fn reshape(&mut self, rect: Rect, change: impl FnOnce(&mut Window, &[f32])) -> Result<()> {
        let (ground, Manner { reads_heights, may_lower, digs_paint, .. }) =
            (self.ground, self.manner);
        let (underground, mut window) = (&ground.field.underground, ground.tiles().window(rect)?);
        let before: Vec<i32> = window.edits.iter().map(|edited| edited.offset).collect();
        // With no strata and no floor, only depth counts, and the offsets give that.
        let is_layered = underground.is_in_recipe && may_lower;
        let mut overheads = if reads_heights { ground.unedited_ground(&rect)? } else { Vec::new() };
        change(&mut window, &Vec::from_iter(overheads.iter().map(|own| own.height)));
        if is_layered && !reads_heights {
            overheads = self.over_lowered(&window, &before)?;
        }
        if is_layered && underground.has_floor() {
            keep_above_floor(underground, &overheads, before.iter().copied(), &mut window.edits);
        }
        self.count(&window, &before, if is_layered { &overheads } else { &[] });
        if is_layered && digs_paint {
            self.cover.paint(&rect, None, |sample| {
                let at = window.index(sample);
                (SampleEdit::metres(before[at] - window.edits[at].offset) / PAINT_DEPTH).min(1.0)
            })?;
        }
        self.tiles.extend(ground.tiles().diffs(&window)?);
        Ok(())
    }

    /// For each sample of the window, but true only around those that were lowered, since the field is
    /// dear to sample. Empty if none was.
    fn over_lowered(&self, window: &Window, before: &[i32]) -> Result<Vec<Overhead>> {
        let each = window.samples().zip(&window.edits).zip(before);
        let lowered = each.filter(|((_, edit), before)| edit.offset < **before);
        let places = lowered.map(|((at, _), _)| Rect { min: at, max: at });
        let Some(rect) = places.reduce(|a, b| a.joined(&b)) else { return Ok(Vec::new()) };
        let (mut all, width) =
            (vec![Overhead::default(); before.len()], rect.cells()[0] as usize + 1);
        for (z, row) in (rect.min[1]..).zip(self.ground.unedited_ground(&rect)?.chunks(width)) {
            all[window.index([rect.min[0], z])..][..width].copy_from_slice(row);
        }
        Ok(all)
    }

    fn count(&mut self, window: &Window, before: &[i32], overheads: &[Overhead]) {
        let (extent, spacing) = (self.ground.extent(), self.ground.spacing());
        let (underground, Rect { min, max }) = (&self.ground.field.underground, window.rect);
        let (slices, mut at) = ((MOST_SLICES / self.manner.samples.max(1)).max(1), 0);
        for z in min[1]..=max[1] {
            let (north, south) = (i64::from(z > extent.min[1]), i64::from(z < extent.max[1]));
            for x in min[0]..=max[0] {
                let (before, after, overhead) =
                    (before[at], window.edits[at].offset, overheads.get(at));
                at += 1;
                if before == after {
                    continue;
                }
                let (west, east) = (i64::from(x > extent.min[0]), i64::from(x < extent.max[0]));
                let triangles = west * north + east * south + 2 * (east * north + west * south);
                if after > before {
                    self.added += i64::from(after - before) * triangles;
                    continue;
                }
                self.removed += i64::from(before - after) * triangles;
                underground.weigh_column(
                    [x as f64 * spacing, z as f64 * spacing],
                    overhead.copied().unwrap_or_default(),
                    [before, after].map(|offset| -SampleEdit::metres(offset)),
                    slices,
                    |material, metres| self.materials[material] += metres * triangles as f64,
                );
            }
        }
    }

    pub fn finish(self, delta: &mut Delta, report: &mut EditReport) -> Result<()> {
        let unit = SampleEdit::metres(1) * self.ground.spacing() * self.ground.spacing() / 6.0;
        (report.volume_added, report.volume_removed) =
            (self.added as f64 * unit, self.removed as f64 * unit);
        let total: f64 = self.materials.iter().sum();
        let each = self.ground.field.underground.materials.iter().zip(self.materials);
        report.removed = (each.filter(|own| own.1 > 0.0))
            .map(|(material, part)| (material.name.clone(), part / total * report.volume_removed))
            .collect();
        report.removed.sort_by(|a, b| a.0.cmp(&b.0));
        delta.set::<GroundEdits>(self.tiles);
        self.cover.finish(delta)
    }
}

/// Ground that is under the floor already, as after a change of recipe, may stay there.
fn keep_above_floor(
    underground: &Underground,
    overheads: &[Overhead],
    before: impl Iterator<Item = i32>,
    edits: &mut [SampleEdit],
) {
    for ((edit, before), overhead) in edits.iter_mut().zip(before).zip(overheads) {
        if let Some(floor) = underground.floor(overhead.height).filter(|_| edit.offset < before) {
            // The cast rounds towards 0, which is upwards.
            let least = ((floor - f64::from(overhead.height)) / SampleEdit::metres(1)) as i32;
            edit.offset = edit.offset.max(least.min(before));
        }
    }
}

impl Target<'_> {
    /// Taking back a mound that another player has since dug through must not sink the pit past the floor.
    pub(crate) fn stop_at_floor(&self, delta: &mut Delta) -> Result<()> {
        let (ground, mut tiles) = (self.ground, TileDiffs::new());
        if !ground.field.underground.has_floor() {
            return Ok(());
        }
        for diff in delta.get::<GroundEdits>() {
            let Some(rect) = diff.0.rect().shared(&ground.extent()) else {
                tiles.push(diff.clone());
                continue;
            };
            let (now, mut new) = (ground.tiles().window(rect)?, Window::of_diff(rect, diff)?);
            let (overheads, before) =
                (ground.unedited_ground(&rect)?, now.edits.iter().map(|own| own.offset));
            keep_above_floor(&ground.field.underground, &overheads, before, &mut new.edits);
            tiles.extend(ground.tiles().diffs(&new)?);
        }
        delta.set::<GroundEdits>(tiles);
        Ok(())
    }
}
