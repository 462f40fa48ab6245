//! One step of one tile. It reads only that tile and its four neighbours as they were before the step, so
//! tiles can be stepped in any order.

use std::ops::Range;

use super::bed::{Bed, PADDED, PITCH, padded};
use super::pipes::{self, Ends, FILM, Rates, role};
use crate::sparse::kinds::water::{
    MAX_DEPTH, MAX_REMOTENESS, SAMPLES, SIDE, UNITS, WaterTile, unburied,
};

/// In units: 1 cm. Thinner water soaks away while it runs.
const THIN: i32 = 655;
/// In millimetres a second: how fast that does, and how fast a film does that nothing feeds.
const RUNNING_SOAK: u32 = 1;
const FILM_SOAK: u32 = 1;
/// Water runs if more than one part in this many leaves its sample in a step.
const RUNNING: i32 = 128;
/// From this remoteness on all water soaks away: 1 mm a second, and four times as much in each further tile.
const REMOTE: u8 = 4;
/// In units: 2 mm. The depths that a tile shows are brought up to date when one is this far out.
const MOST_LAG: i32 = 128;

/// For the west, east, north and south: a tile's first sample along that side, the step to the next, and
/// the step out of the tile in a plane with an apron.
const SIDES: [(usize, usize, isize); 4] = [
    (0, SIDE, -1),
    (SIDE - 1, SIDE, 1),
    (0, 1, -(PITCH as isize)),
    (SAMPLES - SIDE, 1, PITCH as isize),
];

/// A tile as a step finds it.
#[derive(Clone, Copy)]
pub struct Before<'a> {
    pub bed: &'a Bed,
    pub own: Option<&'a WaterTile>,
    /// In the order of `Place::neighbours`.
    pub neighbours: [Option<&'a WaterTile>; 4],
}

/// A tile that a step has changed.
pub struct After {
    pub tile: Option<Box<WaterTile>>,
    /// Whether anything that each neighbour reads has changed.
    pub wakes: [bool; 4],
}

/// Working memory. Its planes have the apron, and a pipe is at its western or northern end.
pub struct Stepper {
    depths: [i32; PADDED],
    speeds: [[i32; PADDED]; 2],
    moved: [[i32; PADDED]; 2],
    is_wet: [[i32; PADDED]; 2],
}

impl Stepper {
    pub fn new() -> Self {
        let planes = [[0; PADDED]; 2];
        Self { depths: [0; PADDED], speeds: planes, moved: planes, is_wet: planes }
    }

    /// `None` if the tile stays as it is.
    #[inline(always)]
    pub fn step(&mut self, rates: &Rates, before: Before) -> Option<After> {
        let Before { bed, own, .. } = before;
        self.gather(before);
        let (rows, mut tile) = (self.rows_near_water(), WaterTile::dry(bed.natural));
        self.run_pipes(rates, bed, &rows);
        tile.remoteness = self.remoteness(before, &rows);
        self.pool(rates, bed, rows, &mut tile);

        let is_still =
            own.is_some_and(|own| own.depths == tile.depths && own.speeds == tile.speeds);
        let shown = own.map_or(&[0; SAMPLES], |own| &own.shown);
        let lag = shown.iter().zip(&tile.depths).fold(0, |most, (a, b)| most.max((a - b).abs()));
        tile.shown = if is_still || lag > MOST_LAG { tile.depths } else { *shown };
        let is_dry = !any(&tile.depths) && !any(tile.speeds.as_flattened());
        if is_dry {
            (tile.shown, tile.remoteness) = ([0; SAMPLES], None);
        }
        for (row, beds) in tile.beds.chunks_exact_mut(SIDE).enumerate() {
            let (depths, shown) = (&tile.depths[row * SIDE..], &tile.shown[row * SIDE..]);
            let inputs = bed.grounds[padded(row * SIDE)..].iter().zip(depths.iter().zip(shown));
            for (out, (&ground, (depth, shown))) in beds.iter_mut().zip(inputs) {
                *out = if depth | shown != 0 { ground } else { 0.0 };
            }
        }
        let tile = (!is_dry || bed.is_sunken).then_some(tile);
        (own != tile.as_deref()).then(|| After { wakes: wakes([own, tile.as_deref()]), tile })
    }

    #[inline(always)]
    fn gather(&mut self, Before { bed, own, neighbours }: Before) {
        (self.depths, self.speeds) = ([0; PADDED], [[0; PADDED]; 2]);
        for (own, first) in own.iter().flat_map(|own| (0..SIDE).map(move |row| (own, row * SIDE))) {
            let (from, to) = (first..first + SIDE, padded(first)..padded(first) + SIDE);
            self.speeds[0][to.clone()].copy_from_slice(&own.speeds[0][from.clone()]);
            self.speeds[1][to.clone()].copy_from_slice(&own.speeds[1][from.clone()]);
            let (depths, grounds) = (&mut self.depths[to.clone()], &bed.grounds[to]);
            depths.copy_from_slice(&own.depths[from.clone()]);
            let pairs = own.beds[from].iter().zip(grounds);
            let is_buried = |any, (&depth, (bed, ground))| any | ((depth > 0) & (ground > bed));
            if depths.iter().zip(pairs.clone()).fold(false, is_buried) {
                for (depth, (&bed, &ground)) in depths.iter_mut().zip(pairs) {
                    *depth = unburied(*depth, bed, ground);
                }
            }
        }
        for (side, neighbour) in neighbours.into_iter().enumerate() {
            let Some(neighbour) = neighbour else { continue };
            let ((first, step, out), (facing, ..)) = (SIDES[side], SIDES[side ^ 1]);
            for along in (0..SIDE).map(|along| along * step) {
                let (from, to) = (facing + along, padded(first + along).wrapping_add_signed(out));
                self.depths[to] =
                    unburied(neighbour.depths[from], neighbour.beds[from], bed.grounds[to]);
                self.speeds[side / 2][to] = neighbour.speeds[side / 2][from];
            }
        }
        for (depth, (&role, &source)) in
            self.depths.iter_mut().zip(bed.roles.iter().zip(&bed.sources))
        {
            *depth = role::held(role, *depth) + source;
        }
    }

    /// The tile's own rows that have water, or are next to one that has.
    #[inline(always)]
    fn rows_near_water(&self) -> Range<usize> {
        let rows = || self.depths.chunks_exact(PITCH);
        match (rows().position(any), rows().rposition(any)) {
            (Some(first), Some(last)) => first.saturating_sub(2)..(last + 1).min(SIDE),
            _ => 0..0,
        }
    }

    /// Runs every pipe that ends in `rows`.
    #[inline(always)]
    fn run_pipes(&mut self, rates: &Rates, bed: &Bed, rows: &Range<usize>) {
        let (start, end) = ((rows.start + 1) * PITCH, (rows.end + 1) * PITCH);
        for (axis, step) in [1, PITCH].into_iter().enumerate() {
            let ends = [start - step, start].map(|first| Ends {
                grounds: &bed.grounds[first..],
                depths: &self.depths[first..],
                roles: &bed.roles[first..],
            });
            pipes::run(
                rates,
                ends,
                &mut self.speeds[axis][start - step..end],
                &mut self.moved[axis][start - step..],
                &mut self.is_wet[axis][start - step..],
            );
        }
    }

    /// The least that any water in the tile has, counting what comes in now.
    #[inline(always)]
    fn remoteness(&self, before: Before, rows: &Range<usize>) -> Option<u8> {
        let (bed, mut least) = (before.bed, before.own.and_then(|own| own.remoteness));
        if least == Some(0) || rows.is_empty() {
            return least;
        }
        let comes_in = |at: usize, out: isize| {
            let moved = &self.moved[usize::from(out.abs() > 1)];
            if out < 0 { moved[at.wrapping_add_signed(out)] > 0 } else { moved[at] < 0 }
        };
        for ((first, step, out), neighbour) in SIDES.into_iter().zip(before.neighbours) {
            let Some(theirs) = neighbour.and_then(|own| own.remoteness) else { continue };
            let offered = (theirs + 1).min(MAX_REMOTENESS);
            let mut side = (0..SIDE).map(|along| first + along * step);
            if least.is_none_or(|least| offered < least)
                && side.any(|at| rows.contains(&(at / SIDE)) && comes_in(padded(at), out))
            {
                least = Some(offered);
            }
        }
        let is_fed = |at: usize| {
            let is_source = |out| bed.roles[at.wrapping_add_signed(out)] == role::SOURCE;
            bed.roles[at] == role::DUG
                && SIDES.iter().any(|&(.., out)| is_source(out) && comes_in(at, out))
        };
        let is_near = bed.is_dug
            && (least.is_some()
                || bed.roles.contains(&role::SOURCE)
                    && (rows.start * SIDE..rows.end * SIDE).map(padded).any(is_fed));
        if is_near { Some(0) } else { least }
    }

    /// Writes the depths and the speeds of `rows`.
    #[inline(always)]
    fn pool(&self, rates: &Rates, bed: &Bed, rows: Range<usize>, tile: &mut WaterTile) {
        let a_step = |millimetres: u32| {
            ((millimetres * UNITS as u32 / (1000 * rates.steps_a_second)) as i32).max(1)
        };
        let [running_soak, film_soak] = [RUNNING_SOAK, FILM_SOAK].map(a_step);
        let remote_soak = match tile.remoteness {
            Some(MAX_REMOTENESS) => 2 * MAX_DEPTH,
            Some(tiles @ REMOTE..) => a_step(1 << (2 * (tiles - REMOTE))),
            _ => 0,
        };
        for first in rows.map(|row| row * SIDE) {
            let at = padded(first);
            let [depths, roles] = [run_of(&self.depths, at), run_of(&bed.roles, at)];
            let [west, east, north, south] = around(&self.moved, at);
            let is_wet = around(&self.is_wet, at);
            let out = &mut tile.depths[first..first + SIDE];
            for i in 0..SIDE {
                let depth = depths[i] + west[i] - east[i] + north[i] - south[i];
                let left = east[i].max(0) + south[i].max(0) - west[i].min(0) - north[i].min(0);
                let is_fed = is_wet[0][i] | is_wet[1][i] | is_wet[2][i] | is_wet[3][i] != 0;
                let is_running = (depth < THIN) & (left * RUNNING > depth);
                let soaked = remote_soak
                    + if is_running { running_soak } else { 0 }
                    + if (depth <= FILM) & !is_fed { film_soak } else { 0 };
                out[i] = role::held(roles[i], (depth - soaked).clamp(0, MAX_DEPTH));
            }
            for (to, from) in tile.speeds.iter_mut().zip(&self.speeds) {
                to[first..first + SIDE].copy_from_slice(run_of(from, at));
            }
        }
    }
}

#[inline(always)]
fn any(values: &[i32]) -> bool {
    values.iter().fold(0, |all, value| all | value) != 0
}

#[inline(always)]
fn run_of(plane: &[i32; PADDED], first: usize) -> &[i32] {
    &plane[first..first + SIDE]
}

/// The pipes to the west, east, north and south of a row.
#[inline(always)]
fn around([across, down]: &[[i32; PADDED]; 2], at: usize) -> [&[i32]; 4] {
    [run_of(across, at - 1), run_of(across, at), run_of(down, at - PITCH), run_of(down, at)]
}

fn wakes(versions: [Option<&WaterTile>; 2]) -> [bool; 4] {
    std::array::from_fn(|side| {
        let (first, step, _) = SIDES[side];
        let read = |tile: Option<&WaterTile>, at: usize| {
            let tile = tile.filter(|tile| tile.depths[at] | tile.speeds[side / 2][at] != 0)?;
            Some((tile.depths[at], tile.beds[at], tile.speeds[side / 2][at], tile.remoteness))
        };
        let mut samples = (0..SIDE).map(|along| first + along * step);
        samples.any(|at| read(versions[0], at) != read(versions[1], at))
    })
}
