//! Undo and redo, under a cap in bytes.

use std::collections::VecDeque;

use terrane_base::Result;
use terrane_base::jobs::lock;
use terrane_base::store::Spill;

use super::kinds::props::Serials;
use super::kinds::water::Flowed;
use super::players::Players;
use super::revert::{Reverted, revert};
use super::step::Step;
use super::{Changed, Delta, Edits};

/// For the steps in the temporary file, before compression. One step counts for at most half of
/// it, so that none pushes out all the others.
pub(super) const MOST_SPILLED_BYTES: usize = 1 << 30;

/// Who can take an edit back.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    /// It happened in the world by itself.
    Nobody,
    Anyone,
    /// Anyone, and this player out of turn.
    Player(u32),
}

#[derive(Clone)]
pub(crate) struct History {
    /// Oldest first.
    undo: VecDeque<Step>,
    /// The next to redo is last.
    redo: VecDeque<Step>,
    /// In memory, besides those of `players`.
    bytes: usize,
    spilled_bytes: usize,
    cap: usize,
    spill: Spill,
    serials: Serials,
    players: Players,
    /// It joins the next step of undo and of redo, so that both put the water back too.
    flowed: Flowed,
}

impl History {
    pub fn new(cap: usize) -> Self {
        Self {
            undo: VecDeque::new(),
            redo: VecDeque::new(),
            bytes: 0,
            spilled_bytes: 0,
            cap,
            spill: Spill::default(),
            serials: Serials::default(),
            players: Players::new(cap / 2),
            flowed: Flowed::default(),
        }
    }

    /// The memory that counts against the cap.
    pub fn bytes(&self) -> usize {
        self.bytes + self.players.bytes + self.flowed.bytes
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
        self.end_flow();
        self.spill_if_large(&mut inverse);
        self.keep(inverse, false);
    }

    /// Undoes or redoes one edit, and says whether there was one.
    pub fn step(&mut self, edits: &Edits, forwards: bool) -> Result<bool> {
        self.end_flow();
        let Some(step) = self.stack(forwards).pop_back() else { return Ok(false) };
        let outcome = self.commit_parts(edits, step.parts());
        let Ok((mut inverse, _)) = outcome else {
            self.stack(forwards).push_back(step);
            return outcome.map(|_| false);
        };
        self.uncount(&step);
        inverse.ticket = step.ticket.and_then(|ticket| self.players.turn_over(ticket));
        // The way back can be far larger than the way there, and must not push other steps out.
        if self.bytes + inverse.held_bytes() > self.cap {
            inverse.spill(&mut self.spill);
        }
        self.spill_if_large(&mut inverse);
        self.keep(inverse, !forwards);
        Ok(true)
    }

    /// Puts `parts` in place, in order: all of them, or on an error none. One
    /// is in memory at a time. Returns what would undo them, and where the world changed.
    pub fn commit_parts(
        &mut self,
        edits: &Edits,
        parts: impl Iterator<Item = Result<Delta>>,
    ) -> Result<(Step, Vec<Changed>)> {
        let _unfinished = lock(&edits.unfinished);
        let (mut step, mut all) = (Step::default(), Vec::new());
        for part in parts {
            self.spill_if_large(&mut step);
            match part.and_then(|delta| edits.commit(&delta)) {
                Ok((inverse, changes)) => {
                    self.serials.note(&inverse);
                    step.push(inverse);
                    all.extend(changes);
                }
                Err(error) => {
                    step.parts().try_for_each(|part| edits.commit(&part?).map(drop))?;
                    return Err(error);
                }
            }
        }
        Ok((step, all))
    }

    /// Puts one edit in place, and returns where the world changed.
    pub fn commit(&mut self, edits: &Edits, delta: &Delta, author: Author) -> Result<Vec<Changed>> {
        let (inverse, changes) = edits.commit(delta)?;
        if author != Author::Nobody {
            let mut step = Step::from(inverse.clone());
            if let Author::Player(player) = author {
                self.players.forget_redo(player);
                step.ticket =
                    self.players.push(player, false, [delta.clone(), inverse], &mut self.spill);
            }
            self.push(step);
        } else if let Some(amendment) = self.serials.make_way_for(delta) {
            self.players.amend(&amendment);
            self.undo.iter_mut().chain(&mut self.redo).for_each(|step| step.amend(&amendment));
        }
        Ok(changes)
    }

    /// Puts a flow of water in place, and returns where the world changed. It is no step of its own.
    pub fn commit_flow(&mut self, edits: &Edits, delta: &Delta) -> Result<Vec<Changed>> {
        let (inverse, changes) = edits.commit(delta)?;
        if self.steps() != [0, 0] {
            self.flowed.add(&inverse);
        }
        if self.bytes() > self.cap {
            self.hand_over_flow();
        }
        Ok(changes)
    }

    fn end_flow(&mut self) {
        self.hand_over_flow();
        self.flowed = Flowed::default();
    }

    fn hand_over_flow(&mut self) {
        let Some(delta) = self.flowed.take() else { return };
        for redo in [false, true] {
            let Some(mut step) = self.stack(redo).pop_back() else { continue };
            self.uncount(&step);
            step.push(delta.clone());
            self.spill_if_large(&mut step);
            self.keep(step, redo);
        }
    }

    /// Undoes or redoes one player's edit, as a new edit. `complete` adds what must go with it. Returns
    /// where the world changed, or `None` if the player has no such edit.
    pub fn step_as(
        &mut self,
        edits: &Edits,
        player: u32,
        forwards: bool,
        complete: impl FnOnce(&mut Delta, Reverted) -> Result<()>,
    ) -> Result<Option<Vec<Changed>>> {
        let Some([done, back]) = self.players.last(player, forwards)? else { return Ok(None) };
        let (mut delta, data) = revert(edits, &done, &back)?;
        complete(&mut delta, data)?;
        let (inverse, changes) = edits.commit(&delta)?;
        self.serials.note(&inverse);
        self.players.pop(player, forwards);
        let mut step = Step::from(inverse.clone());
        step.ticket = self.players.push(player, !forwards, [delta, inverse], &mut self.spill);
        self.push(step);
        Ok(Some(changes))
    }

    fn stack(&mut self, redo: bool) -> &mut VecDeque<Step> {
        if redo { &mut self.redo } else { &mut self.undo }
    }

    fn spill_if_large(&mut self, step: &mut Step) {
        /// In bytes. A step of this size would push out many small ones.
        const LARGE: usize = 1 << 20;
        let held = step.held_bytes();
        if held > self.cap / 2 || (held >= LARGE && self.bytes + held > self.cap) {
            step.spill(&mut self.spill);
        }
    }

    /// Past a cap, the steps furthest from the present go first.
    fn keep(&mut self, step: Step, redo: bool) {
        self.bytes += step.held_bytes();
        self.spilled_bytes += step.spilled_bytes().min(MOST_SPILLED_BYTES / 2);
        self.stack(redo).push_back(step);
        while (self.bytes() > self.cap || self.spilled_bytes > MOST_SPILLED_BYTES)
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
