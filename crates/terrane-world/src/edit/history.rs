//! Undo and redo, under a cap in bytes.

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use terrane_base::Result;
use terrane_base::jobs::lock;
use terrane_gen::props::{Plot, PropId};

use super::step::{Spill, Step};
use super::{Changed, Delta, Layer, SpillFactory};

/// For the steps in the temporary file, before compression. One step counts for at most half of
/// it, so that none pushes out all the others.
const MOST_SPILLED_BYTES: usize = 1 << 30;

#[derive(Clone)]
pub(crate) struct History {
    /// Oldest first.
    undo: VecDeque<Step>,
    /// The next to redo is last.
    redo: VecDeque<Step>,
    /// In memory.
    pub bytes: usize,
    spilled_bytes: usize,
    cap: usize,
    spill: Spill,
    /// For each plot whose next serial number has fallen, the highest that it was. Steps may name
    /// props below that which are no longer in the world.
    serials: FxHashMap<Plot, u32>,
}

impl History {
    pub fn new(cap: usize, make_spill: SpillFactory) -> Self {
        Self {
            undo: VecDeque::new(),
            redo: VecDeque::new(),
            bytes: 0,
            spilled_bytes: 0,
            cap,
            spill: Spill::new(make_spill),
            serials: FxHashMap::default(),
        }
    }

    /// How many steps can be undone, and how many redone.
    pub fn steps(&self) -> [usize; 2] {
        [self.undo.len(), self.redo.len()]
    }

    /// Remembers how to undo a new edit. If it changed anything, forgets what could be redone.
    pub fn push(&mut self, mut inverse: Step) {
        if self.cap == 0 {
            return;
        }
        if !inverse.is_empty() {
            std::mem::take(&mut self.redo).iter().for_each(|step| self.uncount(step));
        }
        self.spill_if_large(&mut inverse);
        self.keep(inverse, false);
    }

    /// Undoes or redoes one edit, and says whether there was one.
    pub fn step(&mut self, layer: &Layer, forwards: bool) -> Result<bool> {
        let Some(step) = self.stack(forwards).pop_back() else { return Ok(false) };
        let outcome = self.commit(layer, step.parts());
        let Ok((mut inverse, _)) = outcome else {
            self.stack(forwards).push_back(step);
            return outcome.map(|_| false);
        };
        self.uncount(&step);
        // The way back can be far larger than the way there, and must not push other steps out.
        if self.bytes + inverse.held_bytes() > self.cap {
            inverse.spill(&mut self.spill);
        }
        self.spill_if_large(&mut inverse);
        self.keep(inverse, !forwards);
        Ok(true)
    }

    /// Puts `parts`, which share no tile or plot, in place: all of them, or on an error none. One
    /// is in memory at a time. Returns what would undo them, and where the world changed.
    pub fn commit<'a>(
        &mut self,
        layer: &Layer,
        parts: impl Iterator<Item = Result<Cow<'a, Delta>>>,
    ) -> Result<(Step, Vec<Changed>)> {
        let _unfinished = lock(&layer.unfinished);
        let (mut step, mut all) = (Step::default(), Vec::new());
        for part in parts {
            self.spill_if_large(&mut step);
            match part.and_then(|delta| layer.commit(&delta, None)) {
                Ok((inverse, changes)) => {
                    self.note_serials(&inverse);
                    step.push(inverse);
                    all.extend(changes);
                }
                Err(error) => {
                    step.parts().try_for_each(|part| layer.commit(&*part?, None).map(drop))?;
                    return Err(error);
                }
            }
        }
        Ok((step, all))
    }

    /// Call when a prop was added outside the history. Its id may be one that an undo gave back.
    pub fn make_way_for(&mut self, id: PropId) {
        let Some(highest) = self.serials.get_mut(&id.plot) else { return };
        if id.serial() < *highest {
            *highest = highest.saturating_add(1);
            self.undo.iter_mut().chain(&mut self.redo).for_each(|step| step.make_way_for(id));
        }
    }

    fn note_serials(&mut self, inverse: &Delta) {
        for (plot, edit) in &inverse.plots {
            if let Some([_, before]) = edit.serial.filter(|[now, before]| before > now) {
                let highest = self.serials.entry(*plot).or_default();
                *highest = before.max(*highest);
            }
        }
    }

    fn stack(&mut self, redo: bool) -> &mut VecDeque<Step> {
        if redo { &mut self.redo } else { &mut self.undo }
    }

    fn spill_if_large(&mut self, step: &mut Step) {
        if step.held_bytes() > self.cap / 2 {
            step.spill(&mut self.spill);
        }
    }

    /// Past a cap, the steps furthest from the present go first.
    fn keep(&mut self, step: Step, redo: bool) {
        self.bytes += step.held_bytes();
        self.spilled_bytes += step.spilled_bytes().min(MOST_SPILLED_BYTES / 2);
        self.stack(redo).push_back(step);
        while (self.bytes > self.cap || self.spilled_bytes > MOST_SPILLED_BYTES)
            && let Some(furthest) = self.undo.pop_front().or_else(|| self.redo.pop_front())
        {
            self.uncount(&furthest);
        }
    }

    fn uncount(&mut self, step: &Step) {
        self.bytes -= step.held_bytes();
        self.spilled_bytes -= step.spilled_bytes().min(MOST_SPILLED_BYTES / 2);
    }
}
