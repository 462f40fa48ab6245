//! Erosion by running water and by falling rock, from a coarse grid to ever finer ones.
//!
//! Streams cut by the implicit scheme of Braun and Willett ("A very efficient O(n), implicit and
//! parallel method to solve the stream power equation", 2013), and slopes shed as in Musgrave, Kolb
//! and Mace's thermal erosion (1989). Passes over rows run on all workers, each reading one buffer
//! and writing another, so threads change no bit. The two sweeps along the streams run on one.

use terrane_base::Result;
use terrane_base::jobs::Runtime;
use terrane_base::noise::hash::Seed;
use terrane_base::noise::value_noise;
use terrane_recipe::Simulation;

use super::coarse::bilinear;
use super::priority_flood::{Flow, NEIGHBOURS, flood, is_edge};
use super::ramp::{greater, lesser};

/// The first grid has no more nodes than this along its longer side.
const COARSEST: usize = 48;
/// Rounds of thermal erosion in each step. Rock moves only one cell in each.
const SLIDES: usize = 4;
/// Rows that one task takes.
const BAND: usize = 16;
/// The least fall of a stream, so that every node always has a lower neighbour.
const LEAST_GRADE: f32 = 0.0001;
/// In metres: this much of every hollow silts up, at each resolution.
const SILT: f32 = 1.5;

pub(crate) struct Eroder<'a> {
    pub settings: &'a Simulation,
    pub seed: Seed,
    /// Ground no higher than this is left alone.
    pub sea: f32,
    pub runtime: &'a Runtime,
    /// Is told the share that is done, and may end the work.
    pub report: &'a (dyn Fn(f64) -> Result<()> + Sync),
}

/// One resolution, while it erodes.
struct Terrain {
    size: [usize; 2],
    /// In metres.
    cell: f32,
    heights: Vec<f32>,
    spare: Vec<f32>,
    flow: Flow,
    /// Square cells that drain through each node, and then how far it erodes in this step.
    areas: Vec<f32>,
    donors: Vec<u8>,
}

impl Eroder<'_> {
    /// What erosion adds to each of `heights`, which are `cell` metres apart.
    pub fn changes(&self, heights: &[f32], size: [usize; 2], cell: f64) -> Result<Vec<f32>> {
        self.erode(heights, size, cell as f32, 1.0)
    }

    /// `share` of all the work is done when this returns.
    fn erode(&self, before: &[f32], size: [usize; 2], cell: f32, share: f64) -> Result<Vec<f32>> {
        let mut ground = before.to_vec();
        if size[0].max(size[1]) > COARSEST && size[0].min(size[1]) > 8 {
            let half = size.map(|side| side / 2 + 1);
            let pick = |at: usize| {
                let [column, row] = [at % half[0], at / half[0]].map(|line| 2 * line);
                before[row.min(size[1] - 1) * size[0] + column.min(size[0] - 1)]
            };
            let halved: Vec<f32> = (0..half[0] * half[1]).map(pick).collect();
            let changes = self.erode(&halved, half, 2.0 * cell, share / 4.0)?;
            self.refine(&changes, half, &mut ground, size);
        }
        let mut flows = [Flow::default(), Flow::default()];
        let floods = flows.iter_mut().zip([&ground[..], before]);
        self.runtime.for_each(floods, |(flow, heights)| *flow = flood(heights, size, self.sea));
        let [flow, first_flow] = flows;
        // Pits that coarser grids left are filled, but the hollows of the first ground are kept.
        let spills = first_flow.filled(before).into_iter().zip(before);
        let hollows: Vec<bool> = spills.map(|(spill, floor)| spill - floor > SILT).collect();
        drop(first_flow);
        let mut terrain = Terrain::flooded(&ground, size, cell, flow);
        for step in 0..self.settings.steps {
            self.route(&mut terrain, self.seed.with(size[0] as u64).with(step.into()));
            terrain.gather();
            (0..SLIDES).for_each(|_| self.shed(&mut terrain));
            self.cut(&mut terrain);
            let done = f64::from(step + 1) / f64::from(self.settings.steps);
            (self.report)(share * (0.25 + 0.75 * done))?;
        }
        let mut changes = terrain.heights;
        for (node, change) in changes.iter_mut().enumerate() {
            let floor = if hollows[node] { ground[node] + SILT } else { f32::MAX };
            *change = change.min(floor) - before[node];
        }
        // The edge did not erode, and would stand as a wall.
        for node in (0..changes.len()).filter(|&node| is_edge(node, size)) {
            let [column, row] = [node % size[0], node / size[0]];
            changes[node] =
                changes[row.clamp(1, size[1] - 2) * size[0] + column.clamp(1, size[0] - 2)];
        }
        Ok(changes)
    }

    /// Adds the changes of the grid before, pushed about by noise. So valleys wind at every scale,
    /// and none keeps the straight line that it had on that grid.
    fn refine(&self, changes: &[f32], half: [usize; 2], ground: &mut [f32], size: [usize; 2]) {
        /// In cells of the coarser grid.
        const BEND: f64 = 3.1;
        const PUSH: f64 = 0.95;
        let seeds = [0, 1].map(|axis| self.seed.named("bends").with(size[0] as u64).with(axis));
        self.rows(ground, size, |row, line| {
            for (column, height) in line.iter_mut().enumerate() {
                let at @ [x, z] = [column, row].map(|line| line as f64 / 2.0);
                let turned = [0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x].map(|c| c / BEND);
                let [(west, east), (north, south)] = [0, 1].map(|axis| {
                    let moved = at[axis] + PUSH * value_noise(seeds[axis], turned);
                    let before = (moved as usize).min(half[axis] - 2);
                    (before, (moved - before as f64).clamp(0.0, 1.0) as f32)
                });
                let corners =
                    [0, 1, half[0], half[0] + 1].map(|step| north * half[0] + west + step);
                *height += bilinear(corners.map(|node| changes[node]), [east, south]);
            }
        });
    }

    fn rows<T: Send>(
        &self,
        values: &mut [T],
        size: [usize; 2],
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        self.runtime.for_each(values.chunks_mut(BAND * size[0]).enumerate(), |(band, lines)| {
            let lines = lines.chunks_exact_mut(size[0]).enumerate();
            lines.for_each(|(row, line)| work(band * BAND + row, line));
        });
    }

    /// Sends each node's water to one lower neighbour. Chance favours a different one at each step,
    /// so that valleys do not follow the grid's eight directions.
    fn route(&self, terrain: &mut Terrain, seed: Seed) {
        let Terrain { size, heights, flow, .. } = terrain;
        let (offsets, [width, height]) = (offsets(size[0]), *size);
        self.rows(&mut flow.receivers, *size, |row, line| {
            for column in (1..width - 1).filter(|_| row > 0 && row < height - 1) {
                let node = row * width + column;
                let (own, luck) = (heights[node], seed.with(node as u64).0.to_le_bytes());
                let (mut best, mut steepest) = (node, 0.0);
                for (way, offset) in offsets.into_iter().enumerate() {
                    let other = node.wrapping_add_signed(offset);
                    let nearness = if way < 4 { 1.0 } else { std::f32::consts::FRAC_1_SQRT_2 };
                    let fall = (own - heights[other]) * nearness * (40.0 + f32::from(luck[way]));
                    (best, steepest) =
                        if fall > steepest { (other, fall) } else { (best, steepest) };
                }
                line[column] = if own <= self.sea { node } else { best } as u32;
            }
        });
    }

    /// Moves what is steeper than the talus slope onto lower neighbours, and lets soil creep.
    fn shed(&self, terrain: &mut Terrain) {
        const RATE: f32 = 0.1;
        const CREEP: f32 = 0.002;
        let Terrain { size, cell, heights, spare, .. } = terrain;
        let talus = libm::tan(self.settings.talus_slope.to_radians()) as f32 * *cell;
        let [width, height] = *size;
        self.rows(spare, *size, |row, line| {
            let own = &heights[row * width..][..width];
            line.copy_from_slice(own);
            for (way, [east, south]) in NEIGHBOURS.into_iter().enumerate() {
                let (other, most) =
                    (row.wrapping_add_signed(south), if way < 4 { 1.0 } else { 1.414 } * talus);
                if [row, other].iter().all(|row| (1..height - 1).contains(row)) {
                    let (first, last) =
                        (1 + usize::from(east < 0), width - 1 - usize::from(east > 0));
                    let others = &heights[other * width + first.wrapping_add_signed(east)..];
                    for ((out, own), other) in
                        line[first..last].iter_mut().zip(&own[first..]).zip(others)
                    {
                        let rise = other - own;
                        let held = lesser(greater(rise, -most), most);
                        *out += RATE * (rise - held) + CREEP * held;
                    }
                }
            }
        });
        std::mem::swap(heights, spare);
    }

    /// From the outlets up, lowers each node towards the slope at which its stream stops cutting.
    fn cut(&self, terrain: &mut Terrain) {
        let Terrain { size, cell, heights, spare: rises, flow, areas, .. } = terrain;
        let (cell, width) = (*cell, size[0]);
        let grade = libm::tan(self.settings.stream_slope.to_radians()) as f32;
        let power = (1.2 * self.settings.strength / f64::from(self.settings.steps)) as f32;
        self.rows(rises, *size, |row, line| {
            for (node, rise) in (row * width..).zip(line) {
                let gap = node.abs_diff(flow.receivers[node] as usize);
                let run = if gap == 1 || gap == width { cell } else { 1.414 * cell };
                // The area in square kilometres, to the power of 3/8.
                let fourth_root = (areas[node] * (cell * cell * 1e-6)).sqrt().sqrt();
                *rise = run * grade / (fourth_root * fourth_root.sqrt());
            }
        });
        // A node that drains only itself is a ridge, which finer grids will carve.
        self.rows(areas, *size, |_, line| {
            line.iter_mut()
                .for_each(|area| *area = 1.0 - 1.0 / (1.0 + power * (area.sqrt() - 1.0)));
        });
        for (node, receiver) in flow.downstream().rev() {
            let (own, below) = (heights[node], greater(heights[receiver], self.sea));
            let cut = own - greater(own - (below + rises[node]), 0.0) * areas[node];
            heights[node] = greater(cut, just_above(below, cell));
        }
    }
}

impl Terrain {
    /// With every hollow filled, and tilted a little towards where it spills.
    fn flooded(ground: &[f32], size: [usize; 2], cell: f32, flow: Flow) -> Self {
        let mut heights = ground.to_vec();
        for (node, receiver) in flow.downstream().rev() {
            heights[node] = greater(heights[node], just_above(heights[receiver], cell));
        }
        let len = heights.len();
        Self {
            size,
            cell,
            spare: heights.clone(),
            heights,
            flow,
            areas: vec![0.0; len],
            donors: vec![0; len],
        }
    }

    /// Orders the nodes and sums their catchments, by walking down from each source until a
    /// stream that is not yet counted joins. That stays near in memory, as a sort would not.
    fn gather(&mut self) {
        const DONE: u8 = u8::MAX;
        let Self { flow: Flow { receivers, order }, areas, donors, .. } = self;
        donors.fill(0);
        areas.fill(1.0);
        for (node, &receiver) in receivers.iter().enumerate() {
            donors[receiver as usize] += u8::from(receiver as usize != node);
        }
        order.clear();
        for source in 0..receivers.len() {
            let mut node = source;
            while node <= source && donors[node] == 0 {
                donors[node] = DONE;
                order.push(node as u32);
                let receiver = receivers[node] as usize;
                if receiver != node {
                    areas[receiver] += areas[node];
                    donors[receiver] -= 1;
                    node = receiver;
                }
            }
        }
    }
}

fn offsets(width: usize) -> [isize; 8] {
    NEIGHBOURS.map(|[east, south]| south * width as isize + east)
}

/// Strictly higher, even where floats are coarser than the least fall.
#[inline]
fn just_above(height: f32, cell: f32) -> f32 {
    height + greater(LEAST_GRADE * cell, height.abs() * 2.5e-7)
}
