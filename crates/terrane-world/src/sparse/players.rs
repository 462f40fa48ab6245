//! Each player's own undo and redo, under one cap in bytes.

use std::collections::{BTreeMap, VecDeque};

use terrane_base::Result;
use terrane_base::store::Spill;

use super::Delta;
use super::history::MOST_SPILLED_BYTES;
use super::step::{Amendment, Step};

/// Names an entry, and the stack that it is on.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    player: u32,
    redo: bool,
    serial: u64,
}

#[derive(Clone)]
struct Entry {
    serial: u64,
    /// What was done, and what would have undone it then.
    steps: [Step; 2],
}

#[derive(Clone, Default)]
pub(super) struct Players {
    /// By player, and whether it is for redo. None is empty, and the next to take is last.
    stacks: BTreeMap<(u32, bool), VecDeque<Entry>>,
    pub bytes: usize,
    spilled_bytes: usize,
    cap: usize,
    pushed: u64,
}

impl Players {
    pub fn new(cap: usize) -> Self {
        Self { cap, ..Self::default() }
    }

    /// `deltas` are what was done, and its inverse. Past a cap, the oldest entries of all go first.
    pub fn push(
        &mut self,
        player: u32,
        redo: bool,
        deltas: [Delta; 2],
        spill: &mut Spill,
    ) -> Option<Ticket> {
        if self.cap == 0 {
            return None;
        }
        let mut steps = deltas.map(Step::from);
        steps
            .iter_mut()
            .filter(|step| step.held_bytes() > self.cap / 8)
            .for_each(|step| step.spill(spill));
        self.pushed += 1;
        let ticket = self.put(player, redo, Entry { serial: self.pushed, steps });
        while (self.bytes > self.cap || self.spilled_bytes > MOST_SPILLED_BYTES)
            && let Some((&key, _)) = self.stacks.iter().min_by_key(|(_, stack)| stack[0].serial)
        {
            self.take(key, VecDeque::pop_front);
        }
        Some(ticket)
    }

    pub fn last(&self, player: u32, redo: bool) -> Result<Option<[Delta; 2]>> {
        let Some(entry) = self.stacks.get(&(player, redo)).and_then(VecDeque::back) else {
            return Ok(None);
        };
        let [done, back] = entry.steps.each_ref().map(|step| step.parts().next().transpose());
        Ok(Some([done?, back?].map(Option::unwrap_or_default)))
    }

    pub fn pop(&mut self, player: u32, redo: bool) {
        self.take((player, redo), VecDeque::pop_back);
    }

    pub fn forget_redo(&mut self, player: u32) {
        while self.take((player, true), VecDeque::pop_back).is_some() {}
    }

    /// Moves an entry to the player's other stack, since the common history has taken its edit back.
    pub fn turn_over(&mut self, Ticket { player, redo, serial }: Ticket) -> Option<Ticket> {
        let mut entry =
            self.take((player, redo), |stack| stack.pop_back_if(|own| own.serial == serial))?;
        entry.steps.reverse();
        Some(self.put(player, !redo, entry))
    }

    pub fn amend(&mut self, amendment: &Amendment) {
        let entries = self.stacks.values_mut().flatten();
        entries.flat_map(|entry| &mut entry.steps).for_each(|step| step.amend(amendment));
    }

    fn put(&mut self, player: u32, redo: bool, entry: Entry) -> Ticket {
        for step in &entry.steps {
            self.bytes += step.held_bytes();
            self.spilled_bytes += step.spilled_bytes();
        }
        let ticket = Ticket { player, redo, serial: entry.serial };
        self.stacks.entry((player, redo)).or_default().push_back(entry);
        ticket
    }

    fn take(
        &mut self,
        key: (u32, bool),
        pop: impl FnOnce(&mut VecDeque<Entry>) -> Option<Entry>,
    ) -> Option<Entry> {
        let stack = self.stacks.get_mut(&key)?;
        let entry = pop(stack)?;
        if stack.is_empty() {
            self.stacks.remove(&key);
        }
        for step in &entry.steps {
            self.bytes -= step.held_bytes();
            self.spilled_bytes -= step.spilled_bytes();
        }
        Some(entry)
    }
}
