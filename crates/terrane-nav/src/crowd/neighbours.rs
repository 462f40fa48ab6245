//! Finding the agents near one, through a hashed grid that is sorted afresh at each step.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::orca::Body;

/// Only this many of the nearest agents are avoided.
const MAX_NEIGHBOURS: usize = 8;
/// Agents tested in one cell. It bounds the cost of a pile of agents on one point.
const MAX_IN_CELL: usize = 64;

#[derive(Default)]
pub(super) struct Neighbours {
    /// The side of a cell, and the farthest that a neighbour can be, in metres.
    range: f64,
    /// Where each bucket starts in `members`.
    starts: Vec<u32>,
    members: Vec<(DVec2, u32)>,
}

impl Neighbours {
    fn cell(&self, position: DVec2) -> I64Vec2 {
        (position / self.range).floor().as_i64vec2()
    }

    /// Cells along x have buckets in a row, so that neighbours are near in memory.
    fn bucket(&self, cell: I64Vec2) -> usize {
        let row = (cell.y as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        (row.wrapping_add(cell.x as u64) as usize) & (self.starts.len() - 2)
    }

    pub fn sort(&mut self, bodies: &[Body], range: f64) {
        self.range = range;
        self.starts.clear();
        self.starts.resize((2 * bodies.len()).next_power_of_two().max(16) + 1, 0);
        self.members.resize(bodies.len(), Default::default());
        for body in bodies {
            let bucket = self.bucket(self.cell(body.position));
            self.starts[bucket] += 1;
        }
        for bucket in 1..self.starts.len() {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        for (number, body) in bodies.iter().enumerate().rev() {
            let bucket = self.bucket(self.cell(body.position));
            self.starts[bucket] -= 1;
            self.members[self.starts[bucket] as usize] = (body.position, number as u32);
        }
    }

    fn members_of(&self, buckets: Range<usize>) -> Option<&[(DVec2, u32)]> {
        let (first, end) = (self.starts[buckets.start], *self.starts.get(buckets.end)?);
        Some(&self.members[first as usize..end as usize])
    }

    /// Visits those in three cells along x, from `west` on. In a pile it visits only those whose
    /// numbers are next to `own`.
    fn visit_row(&self, west: I64Vec2, own: usize, mut visit: impl FnMut(&(DVec2, u32))) {
        // One run has a third of the branches that no processor can guess.
        let first = self.bucket(west);
        if let Some(all) = self.members_of(first..first + 3).filter(|all| all.len() <= MAX_IN_CELL)
        {
            return all.iter().for_each(visit);
        }
        for east in 0..3 {
            let bucket = self.bucket(west + I64Vec2::X * east);
            let members = self.members_of(bucket..bucket + 1).unwrap_or_default();
            let first = match members.len() > MAX_IN_CELL {
                true => members
                    .partition_point(|&(_, number)| (number as usize) < own)
                    .saturating_sub(MAX_IN_CELL / 2),
                false => 0,
            };
            members[first..].iter().take(MAX_IN_CELL).for_each(&mut visit);
        }
    }

    /// Of those on its storey: the squares of their distances and their numbers, nearest first.
    pub fn nearest(&self, own: usize, bodies: &[Body], found: &mut Vec<(f64, u32)>) {
        let position = bodies[own].position;
        found.clear();
        let (home, mut farthest) = (self.cell(position), self.range * self.range);
        for south in [0, -1, 1] {
            self.visit_row(home + I64Vec2::new(-1, south), own, |&(other, number)| {
                let squared = other.distance_squared(position);
                if (squared < farthest) & (number as usize != own)
                    && bodies[own].is_level_with(&bodies[number as usize])
                    && !found.contains(&(squared, number))
                {
                    found.insert(
                        found.partition_point(|&(nearer, _)| nearer <= squared),
                        (squared, number),
                    );
                    found.truncate(MAX_NEIGHBOURS);
                    farthest =
                        found.get(MAX_NEIGHBOURS - 1).map_or(farthest, |&(squared, _)| squared);
                }
            });
        }
    }
}
