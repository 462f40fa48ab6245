//! Keeps the light on the land in step with the first eye, the sun and edits.

use glam::Vec3;
use terrane_base::Result;

use super::{Edited, Land, LandLevel, Scene, Stage, Task, collect};

/// Past this many edits that wait, they are taken as one.
const MAX_EDITS: usize = 256;
/// In radians. A sun that has moved less since the light was worked out is only creeping.
const LEAP: f32 = 0.1;

/// What to do to the two texture arrays of a [`LandLevel`].
pub enum LandUpload {
    Resize { side: usize, layers: usize },
    Write { side: usize, level: LandLevel },
}

#[derive(Default)]
pub struct Lighting {
    /// It goes with the task while there is one.
    land: Option<Land>,
    task: Option<Task<(Land, Result<Vec<LandLevel>>)>>,
    /// Made, and not yet uploaded. Each has its step in metres.
    waiting: Vec<(LandLevel, f64)>,
    edits: Vec<Edited>,
    /// What the last task was started for, and whether more has changed than a creeping sun.
    sun: Vec3,
    is_behind: bool,
    /// Of the textures: their side, and each level's first sample and step, in metres.
    side: usize,
    levels: Vec<Option<([f64; 2], f64)>>,
}

impl Lighting {
    /// The sun is the scene's `light`.
    pub fn update(
        &mut self,
        (stage, scene): (&mut Stage, &mut Scene),
        origin: [f64; 3],
        mut upload: impl FnMut(LandUpload),
    ) {
        let side = stage.quality.land_side;
        if stage.is_new {
            // The old light stays until the new is there.
            let shown = stage.shown.as_ref();
            self.land = shown.map(|own| Land::new(&own.world, side, own.range, own.has_props));
            (self.task, self.waiting) = Default::default();
            if self.land.is_none() {
                *self = Self::default();
                upload(LandUpload::Resize { side: 1, layers: 1 });
            }
        }
        // After a failure, which the stream reports, the light stays as it is.
        if let Some((land, Ok(levels))) = collect(&mut self.task) {
            let layers = land.level_count();
            if (self.side, self.levels.len()) != (side, layers) {
                (self.side, self.levels) = (side, vec![None; layers]);
                upload(LandUpload::Resize { side, layers });
            }
            let steps = Vec::from_iter(levels.iter().map(|own| land.step(own.level)));
            self.waiting = levels.into_iter().zip(steps).collect();
            scene.land[1] = (land.reach() * land.step(0)) as f32;
            self.land = Some(land);
        }
        while let Some((level, step)) = self.waiting.pop_if(|_| stage.may_upload()) {
            self.levels[level.level] = Some((level.corner, step));
            upload(LandUpload::Write { side, level });
        }
        self.relight(stage, Vec3::from_slice(&scene.light));

        scene.land[0] = self.levels.len() as f32;
        for (out, level) in scene.land_levels.iter_mut().zip(&self.levels) {
            *out = level.map_or([0.0; 4], |([x, z], step)| {
                let corner = [x - step / 2.0 - origin[0], z - step / 2.0 - origin[2]];
                [corner[0], corner[1], (step * self.side as f64).recip(), 0.0].map(|own| own as f32)
            });
        }
    }

    fn relight(&mut self, stage: &mut Stage, sun: Vec3) {
        self.edits.extend(stage.edits.iter().filter(|edit| edit.step > 0.0));
        if self.edits.len() > MAX_EDITS {
            let join = |a: Edited, b: Edited| Edited {
                area: a.area.joined(&b.area),
                step: a.step.max(b.step),
            };
            let joined = self.edits.drain(..).reduce(join);
            self.edits.extend(joined);
        }
        let Some(&[x, _, z]) = stage.eyes.first() else { return };
        let is_edited = !self.edits.is_empty();
        // A sun that creeps along would otherwise keep the view from ever being refined.
        let has_leapt = self.sun.distance(sun) > LEAP;
        let is_under_way = self.task.is_some() || !self.waiting.is_empty();
        self.is_behind = is_under_way && (self.is_behind || has_leapt || is_edited)
            || self
                .land
                .as_ref()
                .is_some_and(|own| has_leapt || is_edited || !own.is_around([x, z]));
        stage.is_refining |= self.is_behind;
        let is_stale = |land: &Land| is_edited || !land.is_current([x, z], sun.into());
        if let Some(mut land) =
            self.land.take_if(|land| stage.has_ground && !is_under_way && is_stale(land))
        {
            self.sun = sun;
            let edits = std::mem::take(&mut self.edits);
            self.task = Some(stage.spawner.spawn(move || {
                let levels = land.update([x, z], sun.into(), &edits);
                (land, levels)
            }));
        }
    }
}
