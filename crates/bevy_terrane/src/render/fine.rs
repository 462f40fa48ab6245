//! Pages of planes that shade chunks more finely than their vertices.
//!
//! Until a chunk's page arrives it is shaded by an ancestor's, so ground never blurs as it splits.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::Task;
use rustc_hash::FxHashMap;
use terrane_look::live::FinePlanes;

use super::atlas::Atlas;
use super::chunks::{ChunkTable, Key};
use super::gpu::{Sheet, Uploads};
use super::stage::{Stage, collect, spawn};
use super::uniform::Scene;

/// Past this, the pages of the farthest chunks are left out.
const MAX_BYTES: usize = 160 << 20;
/// A page is named to the shader in ten bits.
const MAX_PAGES: usize = 900;
/// The most levels above a chunk that its page may be. Its place there takes as many bits along each axis.
const MAX_DEPTH: u8 = 9;
const IN_FLIGHT: usize = 12;
/// Out of 255: how much more of a new page shows in each frame.
const FADE_STEP: u8 = 26;
/// In frames: how long a page may show water where it used to be. Water can move in every frame.
const WATER_LAG: u64 = 300;

#[derive(Default)]
struct Page {
    slot: Option<usize>,
    task: Option<Task<terrane::Result<FinePlanes>>>,
    /// Whether what it has, or is making, has every edit.
    is_current: bool,
    /// The first frame whose water it lacks.
    flooded: Option<u64>,
    fade: u8,
    /// The last frame that wanted it.
    used: u64,
}

#[derive(Default)]
pub(super) struct Pages {
    atlas: Option<Atlas>,
    pages: FxHashMap<Key, Page>,
    frame: u64,
}

impl Pages {
    /// The nearest page at least `levels` above a chunk, as the shader takes it, with how many that is.
    fn find(&mut self, chunk: Key, levels: u8) -> Option<(u32, u8, u8)> {
        (levels..=MAX_DEPTH).find_map(|depth| {
            let page = self.pages.get_mut(&chunk.up(depth))?;
            let ([x, z], slot) =
                (chunk.place.map(|own| (own & ((1 << depth) - 1)) as u32), page.slot? as u32);
            page.used = self.frame;
            Some(((slot + 1) | u32::from(depth) << 10 | x << 14 | z << 23, depth, page.fade))
        })
    }
}

pub(super) fn update(
    (mut stage, mut table): (ResMut<Stage>, ResMut<ChunkTable>),
    (mut scene, mut uploads): (ResMut<Scene>, ResMut<Uploads>),
    mut own: Local<Pages>,
) {
    let (own, finer) = (&mut *own, stage.quality.limits().finer);
    let side = (64 << finer) + 1;
    if stage.is_new {
        own.pages.clear();
        own.atlas.take().into_iter().for_each(|mut old| old.clear(&mut uploads));
    }
    let Some(shown) = &stage.shown else { return };
    let (spacing, frame) = (shown.world.spacing(), own.frame + 1);
    own.frame = frame;
    let mut wanted = Vec::new();
    for row in table.shown_mut() {
        // Finer chunks share the first page that has every sample. Level 0 has those itself.
        let key = row.key;
        let [first, second] = [0, 1].map(|levels| finer.saturating_sub(key.level).max(levels));
        let [mine, parents] =
            [first, second].map(|levels| own.find(key, levels).filter(|_| stage.is_natural));
        let mine = mine.filter(|_| key.level > 0);
        let fade = mine.filter(|&(_, depth, _)| depth < second).map_or(u8::MAX, |(.., fade)| fade);
        row.pages = [mine.map_or(0, |own| own.0), parents.map_or(0, |own| own.0), fade.into()];
        wanted.extend(
            [Some(first), (row.morph != [0; 4]).then_some(second)]
                .into_iter()
                .flatten()
                .map(|levels| key.up(levels)),
        );
    }
    wanted.retain(|&key| {
        let page = own.pages.entry(key).or_default();
        page.used = frame;
        !page.is_current && page.task.is_none()
    });

    let atlas = own.atlas.get_or_insert_with(|| Atlas::new(Sheet::Fine, [2 * side, side]));
    let [columns, rows] = atlas.counts();
    scene.fine[..3].copy_from_slice(&[side, columns, rows].map(|own| own as f32));
    let (mut finished, mut busy, mut is_fading) = (Vec::new(), 0, false);
    own.pages.retain(|&key, page| {
        let step = spacing * (1_u64 << (key.level - finer)) as f64;
        page.is_current &= !stage.edits.iter().any(|edit| edit.shows_in(&key.area(spacing), step));
        if stage.flooded.is_some_and(|own| own.overlap(&key.area(spacing)).is_some()) {
            page.flooded.get_or_insert(frame);
        }
        page.is_current &= page.flooded.take_if(|since| frame > *since + WATER_LAG).is_none();
        if page.slot.is_some() {
            is_fading |= page.fade < u8::MAX;
            page.fade = page.fade.saturating_add(FADE_STEP);
        }
        // The stream reports what went wrong.
        finished.extend(collect(&mut page.task).and_then(Result::ok).map(|planes| (key, planes)));
        busy += usize::from(page.task.is_some());
        page.used == frame || page.slot.is_some()
    });
    let is_refining = !wanted.is_empty() || busy > 0 || is_fading || !finished.is_empty();
    for (key, planes) in finished {
        let Some(known) = own.pages.get(&key).map(|page| page.slot) else { continue };
        let spare = own.pages.iter().filter(|(_, page)| page.used < frame && page.slot.is_some());
        let spare = spare
            .min_by_key(|(_, page)| page.used)
            .map(|(&key, _)| key)
            .filter(|_| known.is_none() && atlas.is_full());
        let slot = known.or_else(|| own.pages.remove(&spare?)?.slot).or_else(|| {
            let has_room = atlas.capacity() < MAX_PAGES.min(MAX_BYTES / (8 * side * side));
            (has_room || !atlas.is_full()).then(|| atlas.take(&mut uploads))?
        });
        own.pages.entry(key).and_modify(|page| page.slot = slot);
        slot.into_iter()
            .zip([planes])
            .for_each(|(slot, planes)| atlas.write(slot, &mut uploads, || planes.rgba));
    }

    // What was edited comes first, and then what fills most of the view.
    let urgency = |key: &Key| {
        let area = key.area(spacing);
        (
            own.pages.get(key).is_none_or(|page| page.slot.is_none()),
            (64.0 * stage.distance_to(&area) / area.size()[0]) as u64,
            key.level,
        )
    };
    wanted.retain(|_| stage.has_ground && busy < IN_FLIGHT);
    wanted.sort_by_cached_key(urgency);
    for key in wanted {
        if let Some(page) =
            own.pages.get_mut(&key).filter(|page| page.task.is_none() && busy < IN_FLIGHT)
        {
            let packer = Arc::clone(&shown.packer);
            page.task = Some(spawn(move || packer.fine(key.area(spacing).min, key.level, finer)));
            (page.is_current, busy) = (true, busy + 1);
        }
    }
    stage.is_refining |= is_refining;
}
