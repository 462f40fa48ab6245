//! All of a world's edits, and snapshots of them that later edits do not disturb.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;
use terrane_base::grid::{Area, Rect};
use terrane_base::jobs::lock;
use terrane_base::store::Store;
use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::props::{Plot, PlotChanges, PlotEdit, kind_bit};

use super::journal::Journal;
use super::pager::{Lookup, Pager};
use super::plots::Plots;
use super::pyramid::{self, Draft, TOP_LEVEL};
use super::salvage::is_loss;
use super::tile::SIDE;
use super::{Changed, EditKey, Mark, News, SpillFactory, Summary, Tile, Window};

/// A snapshot that may expire does so rather than hold more old tiles than this: 25 MB.
const MOST_KEPT_TILES: usize = 2048;

/// Tiles of the finest level to put in place of the world's, where `None` is unedited, and props to
/// add and remove.
#[derive(Clone, Default)]
pub struct Delta {
    pub tiles: Vec<(EditKey, Option<Arc<Tile>>)>,
    pub plots: Vec<(Plot, PlotEdit)>,
}

/// The tiles as they were at one revision. Whatever an edit replaces is kept here for it.
pub struct Snapshot {
    pub revision: u64,
    may_expire: bool,
    /// `None` once it has expired.
    kept: Mutex<Option<FxHashMap<EditKey, Option<Arc<Tile>>>>>,
}

impl Snapshot {
    pub fn has_expired(&self) -> bool {
        lock(&self.kept).is_none()
    }
}

pub(super) struct State {
    pub pager: Pager,
    pub plots: Plots,
    /// For each square of `2^level` finest tiles that has been edited, bounds on its offsets.
    /// They only ever widen.
    spread: FxHashMap<EditKey, [i32; 2]>,
    /// Of the finest tiles, in any order.
    hash: u64,
    /// Finest tiles that another program overwrote in the save, and that have been replaced.
    pub lost: BTreeSet<EditKey>,
    pub journal: Journal,
    snapshots: Vec<Weak<Snapshot>>,
}

/// What a save must hold.
pub struct Backlog {
    pub snapshot: Arc<Snapshot>,
    pub tiles: Vec<(EditKey, Option<Summary>)>,
    pub plots: Vec<(Plot, Option<Arc<PlotChanges>>)>,
}

pub struct Layer {
    pub(super) state: Mutex<State>,
    /// Held while a change of several commits is under way, so that no save takes half of it.
    pub(super) unfinished: Mutex<()>,
    /// The journal's, to be read without the lock.
    revision: AtomicU64,
    pub(super) spacing: f64,
}

impl Layer {
    /// Tiles past `bytes` page out.
    pub fn new(spacing: f64, bytes: usize, make_spill: SpillFactory) -> Self {
        let state = State {
            pager: Pager::new(bytes, make_spill),
            plots: Plots::default(),
            spread: FxHashMap::default(),
            hash: 0,
            lost: BTreeSet::new(),
            journal: Journal::default(),
            snapshots: Vec::new(),
        };
        Self {
            state: Mutex::new(state),
            unfinished: Mutex::default(),
            revision: AtomicU64::new(0),
            spacing,
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Acquire)
    }

    /// Lets those who poll see the changes in the journal.
    pub(super) fn publish(&self, state: &State) {
        self.revision.store(state.journal.revision, Ordering::Release);
    }

    pub fn hash(&self) -> u64 {
        let mut state = lock(&self.state);
        state.hash ^ state.plots.hash()
    }

    pub fn resident_bytes(&self) -> usize {
        lock(&self.state).pager.resident.len() * Tile::BYTES
    }

    /// What changed after revision `from`, up to and including `to`.
    pub fn news(&self, from: u64, to: u64) -> News {
        lock(&self.state).journal.between(from, to)
    }

    /// What has changed since `cursor`, which is moved on to now; `None` if nothing has.
    pub fn poll(&self, cursor: &mut u64) -> Option<News> {
        let now = self.revision();
        (now != *cursor).then(|| self.news(std::mem::replace(cursor, now), now))
    }

    /// One that may expire suits a holder that might stop calling while edits go on.
    pub fn snapshot(&self, may_expire: bool) -> Arc<Snapshot> {
        lock(&self.state).snapshot(may_expire)
    }

    pub fn plot(&self, plot: Plot) -> Option<Arc<PlotChanges>> {
        lock(&self.state).plots.changes.get(&plot).cloned()
    }

    /// The largest scale that a prop of the kind with this tag was ever added at.
    pub fn largest_added(&self, kind: u32) -> Option<f32> {
        lock(&self.state).plots.largest.get(&kind).copied()
    }

    /// Bounds, in metres, on the offsets in and near `rect`; `None` if nothing there was edited.
    pub fn offset_bounds(&self, rect: &Rect) -> Option<[f64; 2]> {
        let longest = rect.cells()[0].max(rect.cells()[1]);
        let level =
            (0..TOP_LEVEL).find(|level| (2 * SIDE) << level >= longest).unwrap_or(TOP_LEVEL);
        let state = lock(&self.state);
        if state.spread.is_empty() {
            return None;
        }
        let squares = EditKey::covering(&rect.coarser(level), level);
        let spreads = squares.filter_map(|key| state.spread.get(&key).copied());
        spreads
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .map(|offsets| offsets.map(Mark::metres))
    }

    /// A tile as it is now, or as it was for `snapshot`.
    pub fn tile(&self, key: EditKey, snapshot: Option<&Snapshot>) -> Result<Option<Arc<Tile>>> {
        self.fetch(key, snapshot, true)
    }

    /// Like `tile`, for a pass over many: it pushes none of the tiles in use out of memory.
    pub fn tile_once(
        &self,
        key: EditKey,
        snapshot: Option<&Snapshot>,
    ) -> Result<Option<Arc<Tile>>> {
        self.fetch(key, snapshot, false)
    }

    fn fetch(
        &self,
        key: EditKey,
        snapshot: Option<&Snapshot>,
        keep: bool,
    ) -> Result<Option<Arc<Tile>>> {
        loop {
            let mut state = lock(&self.state);
            if let Some(snapshot) = snapshot {
                let kept = lock(&snapshot.kept);
                let kept = kept
                    .as_ref()
                    .ok_or_else(|| Error::new(ErrorKind::StaleId, "the snapshot has expired"))?;
                if let Some(tile) = kept.get(&key) {
                    return Ok(tile.clone());
                }
            }
            let (store, summary) = match state.pager.look_up(key, keep)? {
                Lookup::Found(tile) => return Ok(tile),
                Lookup::InSave(store, summary) => (store, summary),
            };
            let revision = state.journal.revision;
            drop(state);
            let bytes = store.read(EditKey::SHELF, &key.to_bytes());
            let mut tile = bytes.and_then(|bytes| key.expect(summary, bytes));
            let is_rebuilt = key.level > 0 && tile.as_ref().is_err_and(is_loss);
            if is_rebuilt {
                let rebuilt = pyramid::rebuild(key, |finer| self.tile(finer, None));
                tile = rebuilt.and_then(|new| key.expect(summary, new.map(|new| new.encode())));
            }
            let mut state = lock(&self.state);
            // Otherwise an edit, and perhaps a save of it, came between: look again.
            if state.pager.index.get(&key) == Some(&summary)
                && (tile.is_ok() || state.journal.revision == revision)
            {
                let tile = tile?;
                if is_rebuilt {
                    state.set_tile(key, Some((Arc::clone(&tile), summary)));
                } else if keep {
                    state.pager.admit(key, Arc::clone(&tile));
                }
                return Ok(Some(tile));
            }
        }
    }

    /// The finest marks in `rect`, as they are now.
    pub fn window(&self, rect: Rect) -> Result<Window> {
        Window::read(0, rect, |key| self.tile(key, None))
    }

    /// Puts `delta` and `window` in place, all at once, or on an error not at all. Returns what
    /// would undo that, and where the world changed. The caller lets only one thread in at a time.
    pub fn commit(&self, delta: &Delta, window: Option<&Window>) -> Result<(Delta, Vec<Changed>)> {
        let mut draft = Draft::new(|key| self.tile(key, None));
        delta.tiles.iter().try_for_each(|(key, tile)| draft.set(*key, tile.clone()))?;
        window.map(|window| draft.write(window)).transpose()?;
        let mut changes = draft.finish()?;
        let summarise = |(&key, [_, after]): (&EditKey, &[Option<Arc<Tile>>; 2])| {
            after.as_ref().map(|tile| tile.summary(key))
        };
        let summaries: Vec<_> = draft.tiles.iter().map(summarise).collect();

        let (mut state, mut inverse) = (lock(&self.state), Delta::default());
        for (plot, edit) in &delta.plots {
            let (undo, props) = state.plots.apply(*plot, edit);
            if undo == PlotEdit::default() {
                continue;
            }
            let kinds = props.iter().fold(0, |kinds, &(_, tag)| kinds | kind_bit(tag));
            let boxes = props.into_iter().map(|(point, _)| Area::around(point, 0.01));
            let area = boxes.reduce(|a, b| a.joined(&b)).unwrap_or(plot.area());
            changes.push(Changed {
                rect: Rect::covering(&area, self.spacing),
                top_level: None,
                kinds,
            });
            inverse.plots.push((*plot, undo));
        }
        inverse.plots.shrink_to_fit();
        changes.iter().for_each(|&changed| state.journal.record(changed));
        let clock = state.journal.revision;
        state.plots.unsaved.extend(inverse.plots.iter().map(|(plot, _)| (*plot, clock)));
        state.snapshots.retain(|snapshot| {
            let Some(snapshot) = snapshot.upgrade() else { return false };
            let mut kept = lock(&snapshot.kept);
            if let Some(kept) = &mut *kept {
                for (key, [before, _]) in &draft.tiles {
                    kept.entry(*key).or_insert_with(|| before.clone());
                }
            }
            kept.take_if(|kept| snapshot.may_expire && kept.len() > MOST_KEPT_TILES).is_none()
        });
        for ((key, [before, after]), summary) in draft.tiles.into_iter().zip(summaries) {
            state.set_tile(key, after.zip(summary));
            if key.level == 0 {
                inverse.tiles.push((key, before));
            }
        }
        self.publish(&state);
        Ok((inverse, changes))
    }

    /// All that differs from the last save, or with `whole` all that a new save needs.
    pub fn backlog(&self, whole: bool) -> Backlog {
        let (_unfinished, mut state) = (lock(&self.unfinished), lock(&self.state));
        let snapshot = state.snapshot(false);
        let State { pager, plots: Plots { changes: plots, unsaved, .. }, .. } = &*state;
        let all_tiles = pager.index.keys().take(if whole { usize::MAX } else { 0 });
        let all_plots = plots.keys().take(if whole { usize::MAX } else { 0 });
        let keys: BTreeSet<EditKey> = pager.unsaved.keys().chain(all_tiles).copied().collect();
        let places: BTreeSet<Plot> = unsaved.keys().chain(all_plots).copied().collect();
        Backlog {
            snapshot,
            tiles: keys.into_iter().map(|key| (key, pager.index.get(&key).copied())).collect(),
            plots: places.into_iter().map(|plot| (plot, plots.get(&plot).cloned())).collect(),
        }
    }

    /// Notes that `store` holds everything up to `revision`.
    pub fn mark_saved(&self, revision: u64, store: Arc<dyn Store>) {
        let mut state = lock(&self.state);
        state.pager.unsaved.retain(|_, unsaved| unsaved.changed_at > revision);
        state.plots.unsaved.retain(|_, changed_at| *changed_at > revision);
        state.pager.saved = Some(store);
    }

    pub fn is_unsaved(&self, key: EditKey) -> bool {
        lock(&self.state).pager.unsaved.contains_key(&key)
    }

    pub fn has_unsaved(&self) -> bool {
        let state = lock(&self.state);
        !(state.pager.unsaved.is_empty() && state.plots.unsaved.is_empty())
    }

    /// Takes in what a save holds, and as many of its tiles as fit in memory. Call on a new layer.
    pub fn restore(
        &self,
        tiles: Vec<(EditKey, Summary)>,
        plots: Vec<(Plot, PlotChanges)>,
        store: &dyn Store,
    ) -> Result<()> {
        let mut state = lock(&self.state);
        for (key, summary) in tiles.into_iter().rev() {
            state.pager.index.insert(key, summary);
            state.count(key, summary);
            if state.pager.resident.len() < state.pager.capacity {
                state
                    .pager
                    .admit(key, key.expect(summary, store.read(EditKey::SHELF, &key.to_bytes())?)?);
            }
        }
        plots.into_iter().for_each(|(plot, changes)| state.plots.restore(plot, changes));
        Ok(())
    }
}

impl State {
    pub fn snapshot(&mut self, may_expire: bool) -> Arc<Snapshot> {
        let kept = Mutex::new(Some(FxHashMap::default()));
        let snapshot = Arc::new(Snapshot { revision: self.journal.revision, may_expire, kept });
        self.snapshots.retain(|snapshot| snapshot.strong_count() > 0);
        self.snapshots.push(Arc::downgrade(&snapshot));
        snapshot
    }

    /// Ends the snapshots that may expire, so that their holders start afresh.
    pub fn expire_snapshots(&mut self) {
        let live = self.snapshots.iter().filter_map(Weak::upgrade);
        live.filter(|snapshot| snapshot.may_expire)
            .for_each(|snapshot| *lock(&snapshot.kept) = None);
    }

    /// Replaces a tile, as of the journal's latest change.
    pub fn set_tile(&mut self, key: EditKey, tile: Option<(Arc<Tile>, Summary)>) {
        let summary = tile.as_ref().map(|(_, summary)| *summary);
        let replaced = self.pager.set(key, tile, self.journal.revision);
        [replaced, summary].into_iter().flatten().for_each(|summary| self.count(key, summary));
    }

    /// Toggles a tile in the hash, and widens the bounds above it.
    fn count(&mut self, mut key: EditKey, Summary { hash, offsets: [low, high] }: Summary) {
        if key.level > 0 {
            return;
        }
        self.hash ^= hash;
        while key.level <= TOP_LEVEL {
            let known = self.spread.get(&key).copied();
            let wider = known.map_or([low, high], |known| [known[0].min(low), known[1].max(high)]);
            if known == Some(wider) {
                return;
            }
            self.spread.insert(key, wider);
            key = key.parent();
        }
    }

    /// The finest tiles that have marks and touch `rect`, sorted. The cost follows their number.
    pub fn tiles_in(&self, rect: &Rect) -> Vec<EditKey> {
        let (mut found, mut squares): (Vec<_>, Vec<_>) =
            (Vec::new(), EditKey::covering(&rect.coarser(TOP_LEVEL), TOP_LEVEL).collect());
        while let Some(key) = squares.pop() {
            let Some(shared) = rect
                .coarser(key.level)
                .shared(&key.rect())
                .filter(|_| self.spread.contains_key(&key))
            else {
                continue;
            };
            match key.level.checked_sub(1) {
                Some(finer) => squares.extend(EditKey::covering(
                    &Rect { min: shared.min.map(|c| 2 * c), max: shared.max.map(|c| 2 * c + 1) },
                    finer,
                )),
                None => found.extend(self.pager.index.contains_key(&key).then_some(key)),
            }
        }
        found.sort_unstable();
        found
    }
}
