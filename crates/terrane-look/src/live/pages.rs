//! Pages of planes that shade chunks more finely than their vertices.
//!
//! Until a chunk's page arrives it is shaded by an ancestor's, so ground never blurs as it splits.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use terrane_base::Result;

use super::chunk::Key;
use super::{FinePlanes, LiveChunk, Stage, Task, collect};

/// Past this, the pages of the farthest chunks are left out.
const MAX_BYTES: usize = 160 << 20;
/// A host may name a page in ten bits.
const MAX_PAGES: usize = 900;
/// The most levels above a chunk that its page may be. Its place there takes as many bits along each axis.
const MAX_DEPTH: u8 = 9;
const IN_FLIGHT: usize = 12;
/// Out of 255: how much more of a new page shows in each frame.
const FADE_STEP: u8 = 26;
/// In frames: how long a page may show water where it used to be. Water can move in every frame.
const WATER_LAG: u64 = 300;

/// The page that shades a chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Page {
    pub slot: usize,
    /// The levels that it is above the chunk, and the chunk's column and row in it.
    pub depth: u8,
    pub place: [u32; 2],
}

impl Page {
    /// The x and z of the chunk's corner, and its side, as shares of the page's side.
    pub fn square(self) -> [f32; 3] {
        let ([x, z], share) = (self.place, 0.5_f32.powi(self.depth.into()));
        [x as f32 * share, z as f32 * share, share]
    }
}

/// Where a host keeps pages. A slot is never given back, but is written again.
pub trait PageSlots {
    /// How many it has memory for, and whether all of those are taken.
    fn capacity(&self) -> (usize, bool);
    fn take(&mut self) -> Option<usize>;
    fn write(&mut self, slot: usize, planes: FinePlanes);
}

#[derive(Default)]
struct Entry {
    slot: Option<usize>,
    task: Option<Task<Result<FinePlanes>>>,
    /// Made, and not yet written.
    planes: Option<FinePlanes>,
    /// Whether what it has, or is making, has every edit.
    is_current: bool,
    /// The first frame whose water it lacks.
    flooded: Option<u64>,
    fade: u8,
    /// The last frame that wanted it.
    used: u64,
}

impl Entry {
    fn is_busy(&self) -> bool {
        self.task.is_some() || self.planes.is_some()
    }
}

/// Start a new one, with empty slots, whenever the stage is new.
#[derive(Default)]
pub struct Pages {
    pages: FxHashMap<Key, Entry>,
    frame: u64,
}

impl Pages {
    /// Of a page's two squares, in texels.
    pub fn side(stage: &Stage) -> usize {
        (64 << stage.quality.finer) + 1
    }

    /// Gives the shown chunks their pages, and makes those that are missing.
    pub fn update<'a>(
        &mut self,
        stage: &mut Stage,
        shown: impl Iterator<Item = &'a mut LiveChunk>,
        slots: &mut impl PageSlots,
    ) {
        let Some(packer) = stage.shown.as_ref().map(|own| Arc::clone(&own.packer)) else { return };
        let (spacing, finer) = (packer.world().spacing(), stage.quality.finer);
        self.frame += 1;
        let mut wanted = self.assign(stage, shown);
        let is_fading = self.age(stage, spacing);
        let mut busy = self.pages.values().filter(|page| page.is_busy()).count();
        stage.is_refining |= !wanted.is_empty() || busy > 0 || is_fading;
        self.write(stage, slots);

        // What was edited comes first, and then what fills most of the view.
        let urgency = |key: &Key| {
            let area = key.area(spacing);
            (
                self.pages.get(key).is_none_or(|page| page.slot.is_none()),
                (64.0 * stage.distance_to(&area) / area.size()[0]) as u64,
                key.level,
            )
        };
        wanted.retain(|_| stage.has_ground && busy < IN_FLIGHT);
        wanted.sort_by_cached_key(urgency);
        for key in wanted {
            let page = self.pages.get_mut(&key).filter(|page| !page.is_busy() && busy < IN_FLIGHT);
            if let Some(page) = page {
                let packer = Arc::clone(&packer);
                let make = move || packer.fine(key.area(spacing).min, key.level, finer);
                (page.task, page.is_current) = (Some(stage.spawner.spawn(make)), true);
                busy += 1;
            }
        }
    }

    /// The nearest page at least `levels` above a chunk, and how far it has faded in.
    fn find(&mut self, chunk: Key, levels: u8) -> Option<(Page, u8)> {
        (levels..=MAX_DEPTH).find_map(|depth| {
            let page = self.pages.get_mut(&chunk.up(depth))?;
            let (place, slot) =
                (chunk.place.map(|own| (own & ((1 << depth) - 1)) as u32), page.slot?);
            page.used = self.frame;
            Some((Page { slot, depth, place }, page.fade))
        })
    }

    /// Gives the pages that are wanted, and neither current nor on their way.
    fn assign<'a>(
        &mut self,
        stage: &Stage,
        shown: impl Iterator<Item = &'a mut LiveChunk>,
    ) -> Vec<Key> {
        let mut wanted = Vec::new();
        for chunk in shown {
            // Finer chunks share the first page that has every sample. Level 0 has those itself.
            let key = chunk.key;
            let [first, second] =
                [0, 1].map(|levels| stage.quality.finer.saturating_sub(key.level).max(levels));
            let [own, parents] =
                [first, second].map(|levels| self.find(key, levels).filter(|_| stage.is_natural));
            let own = own.filter(|_| key.level > 0);
            chunk.fade = own.filter(|own| own.0.depth < second).map_or(u8::MAX, |own| own.1);
            chunk.pages = [own, parents].map(|own| Some(own?.0));
            wanted.push(key.up(first));
            wanted.extend((chunk.morph != [0; 4]).then_some(key.up(second)));
        }
        wanted.retain(|&key| {
            let page = self.pages.entry(key).or_default();
            page.used = self.frame;
            !page.is_current && !page.is_busy()
        });
        wanted
    }

    /// Follows edits, water and finished work, and says whether a page is fading in.
    fn age(&mut self, stage: &Stage, spacing: f64) -> bool {
        let (frame, mut is_fading) = (self.frame, false);
        self.pages.retain(|&key, page| {
            let area = key.area(spacing);
            let step = spacing * (1_u64 << (key.level - stage.quality.finer)) as f64;
            page.is_current &= !stage.edits.iter().any(|edit| edit.shows_in(&area, step));
            if stage.flooded.is_some_and(|own| own.overlap(&area).is_some()) {
                page.flooded.get_or_insert(frame);
            }
            page.is_current &= page.flooded.take_if(|since| frame > *since + WATER_LAG).is_none();
            if page.slot.is_some() {
                is_fading |= page.fade < u8::MAX;
                page.fade = page.fade.saturating_add(FADE_STEP);
            }
            // The stream reports what went wrong.
            if let Some(Ok(planes)) = collect(&mut page.task) {
                page.planes = Some(planes);
            }
            page.used == frame || page.slot.is_some()
        });
        is_fading
    }

    fn write(&mut self, stage: &Stage, slots: &mut impl PageSlots) {
        let most = MAX_PAGES.min(MAX_BYTES / (8 * Self::side(stage).pow(2)));
        let made = self.pages.iter().filter(|own| own.1.planes.is_some()).map(|own| *own.0);
        for key in Vec::from_iter(made).into_iter().take_while(|_| stage.may_upload()) {
            let Some(known) = self.pages.get(&key).map(|page| page.slot) else { continue };
            let (capacity, is_full) = slots.capacity();
            let spare =
                self.pages.iter().filter(|own| own.1.used < self.frame && own.1.slot.is_some());
            let spare = spare.min_by_key(|own| own.1.used).map(|own| *own.0).filter(|_| is_full);
            let slot = known
                .or_else(|| self.pages.remove(&spare?)?.slot)
                .or_else(|| (capacity < most || !is_full).then(|| slots.take())?);
            let page = self.pages.entry(key).or_default();
            page.slot = slot;
            if let Some((slot, planes)) = slot.zip(page.planes.take()) {
                slots.write(slot, planes);
            }
        }
    }
}
